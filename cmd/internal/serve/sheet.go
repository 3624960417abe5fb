package serve

import (
	"slices"
	"strings"

	"rules/cmd/internal/report"
	"rules/lang/model"
	"rules/runtime"
)

// sheet is a design's sheet, in which each value has a key. The key asks for the value's
// explanation, and lets the page see which values have changed.
type sheet struct {
	*runtime.Sheet
	Sections  []section
	Headlines []line
	Findings  []finding
	Layers    []runtime.Layer

	lines []line // in order, with the cells of tables
}

type section struct {
	Title  string
	Lines  []line
	Tables []table
}

type line struct {
	runtime.Line
	Key string
}

type table struct {
	Columns           []line // the cells of the first row, for their labels
	Rows              []row
	Counted, Optioned bool
}

type row struct {
	runtime.Row
	Cells []line
}

func newSheet(result *runtime.Result, f *form) *sheet {
	s := &sheet{Sheet: result.Sheet(), Findings: f.findings(result.Problems()), Layers: result.Design().Ruleset().Layers()}
	taken := map[string]bool{}
	keyed := func(place string, lines []runtime.Line) (all []line) {
		for _, l := range lines {
			key := place + "\n" + l.Label
			for taken[key] {
				key += "\n"
			}
			taken[key], all = true, append(all, line{l, key})
		}
		s.lines = append(s.lines, all...)
		return all
	}
	var loose []line
	for _, from := range s.Sheet.Sections {
		to := section{Title: from.Title, Lines: keyed("line\n"+from.Title, from.Lines)}
		for _, parts := range from.Tables {
			t := table{Counted: len(parts.Columns) == 0}
			for _, r := range parts.Rows {
				t.Rows = append(t.Rows, row{r, keyed("cell\n"+from.Title+"\n"+r.Part, r.Cells)})
				t.Counted, t.Optioned, t.Columns = t.Counted || r.Count > 1, t.Optioned || r.Options != nil, t.Rows[0].Cells
			}
			to.Tables = append(to.Tables, t)
		}
		s.Sections, loose = append(s.Sections, to), append(loose, to.Lines...)
	}
	for _, headline := range s.Sheet.Headlines() {
		same := func(l line) bool {
			return l.Label == headline.Label && l.Text == headline.Text && l.Headline == headline.Headline
		}
		s.Headlines = append(s.Headlines, loose[slices.IndexFunc(loose, same)])
	}
	return s
}

// Wide reports whether a section needs the sheet's whole width.
func (s section) Wide() bool {
	const columnWidth, gap = 50, 2 // in characters
	return slices.ContainsFunc(s.Tables, func(t table) bool {
		return slices.ContainsFunc(t.Rows, func(r row) bool {
			width := report.Width(strings.Join(r.Options, ", "))
			if t.Counted {
				width += len("Qty") + gap
			}
			for _, cell := range r.Cells {
				width += max(report.Width(cell.Label), report.Width(cell.Text)) + gap
			}
			return width > columnWidth
		})
	})
}

// Heading turns a ruling's name into words.
func (*sheet) Heading(name string) string { return model.Heading(name) }
