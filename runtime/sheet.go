package runtime

import (
	"slices"
	"strings"

	"rules/lang/model"
	"rules/runtime/internal/eval"
	"rules/stdlib/num"
)

// Sheet is what a design's rules say to show of it.
type Sheet struct {
	Sections []Section
	Options  []string // the labels of the part's options that are on
	Rulings  []Named  // those that the design sets
	Notes    []Note
}

// Section is a titled run of lines, then tables of inner parts.
type Section struct {
	Title  string
	Lines  []Line
	Tables []Table
}

// Line is one item of a sheet, or one cell of its tables.
type Line struct {
	Label    string
	Text     string // the value as the sheet asks to print it; empty in a cell that is not shown
	Value    Value
	Numeric  bool
	Headline bool

	origin origin
}

// Explain shows how the line's value came about.
func (l Line) Explain() *Explanation { return l.origin.explain() }

// Table lists inner parts of one kind.
type Table struct {
	Label   string
	Columns []string
	Rows    []Row
}

// Row is one or more held parts that show the same.
type Row struct {
	Part    string // the address of the first
	Count   int
	Cells   []Line
	Options []string
}

// Note is a piece of rule text that applies.
type Note struct {
	About string // the inner part or option that brings it, or ""
	Text  string
}

// Sheet lays the design out.
func (r *Result) Sheet() *Sheet {
	s, top, root := r.evaluation.Open(), r.evaluation.Frames[0], r.evaluation.Root()
	defer s.Close()
	l := layout{r, s}
	sheet := &Sheet{Sections: l.sections(root, ""), Options: l.options(root, nil)}
	for _, ruling := range top.Scope.Inputs {
		if given := top.Held.Given[ruling.Slot]; given != nil {
			sheet.Rulings = append(sheet.Rulings, Named{ruling.Name, Value{given, &ruling.Type}})
		}
	}
	seen := map[Note]bool{}
	for f := range s.Distinct {
		for _, note := range f.Scope.Notes {
			if n := l.note(f, note); n.Text != "" && !seen[n] {
				seen[n], sheet.Notes = true, append(sheet.Notes, n)
			}
		}
	}
	return sheet
}

// Headlines returns the figures that stand for the design in a list: the lines
// marked `headline` or, if there are none, the last few numbers of the sheet.
func (s *Sheet) Headlines() []Line {
	const unmarked = 5
	var marked, numbers []Line
	for _, section := range s.Sections {
		for _, line := range section.Lines {
			if line.Part() != "" {
				continue
			} else if line.Headline {
				marked = append(marked, line)
			} else if line.Numeric {
				numbers = append(numbers, line)
			}
		}
	}
	if marked != nil {
		return marked
	}
	return numbers[max(len(numbers)-unmarked, 0):]
}

type layout struct {
	result *Result
	eval.Session
}

func (l layout) note(f *eval.Frame, note *model.Note) (n Note) {
	if l.On(f, note.Guard) != true {
		return n
	}
	var about []string
	if f.Scope.Depth > 1 {
		about = append(about, f.String())
	}
	for guard := note.Guard; guard != nil; guard = guard.Guard {
		if guard.Kind == model.Option || guard.Label != "" {
			about = append(about, guard.Title())
			break
		}
	}
	n.Text, _ = l.Formula(note.Text, f).(string)
	n.About = strings.Join(about, ", ")
	return n
}

func (l layout) shown(f *eval.Frame, item *model.Item) bool {
	return l.On(f, item.Guard) == true && (item.If == nil || l.Formula(item.If, f) == true)
}

func (l layout) line(f *eval.Frame, item *model.Item) Line {
	t := &item.Formula.Root.Type
	line := Line{Label: item.Label, Numeric: t.Is(model.Number), Headline: item.Headline}
	if l.shown(f, item) {
		value := l.Formula(item.Formula, f)
		line.Text, line.Value, line.origin = model.Show(value, *t, item.Format), Value{value, t}, origin{l.result, item.Formula, f.Serial}
		if list, isList := value.(*model.List); isList && len(list.Items) == 0 {
			line.Text = model.Dash
		}
	}
	return line
}

// options lists the options that are on, but for those that have a column of their own.
func (l layout) options(f *eval.Frame, columns []*model.Item) (labels []string) {
	for _, def := range f.Scope.Inputs {
		listed := slices.ContainsFunc(columns, func(c *model.Item) bool { return c.Formula.Root.Op == model.Read && c.Formula.Root.Def == def })
		if def.Kind == model.Option && !def.Random && !listed && l.Read(f, def) == true {
			labels = append(labels, def.Title())
		}
	}
	return labels
}

func (l layout) sections(f *eval.Frame, prefix string) (sections []Section) {
	for _, s := range f.Scope.Sheet {
		section, inner := Section{Title: prefix + s.Title}, []Section(nil)
		for _, item := range s.Items {
			switch {
			case !l.shown(f, item):
			case item.Part == nil:
				section.Lines = append(section.Lines, l.line(f, item))
			case item.Columns == nil && (item.Part.OwnSheet || len(item.Part.Parts) > 0):
				inner = append(inner, l.innerSheets(f, item)...)
			default:
				if table := l.table(f, item); table.Rows != nil {
					section.Tables = append(section.Tables, table)
				}
			}
		}
		if section.Lines != nil || section.Tables != nil {
			sections = append(sections, section)
		}
		sections = append(sections, inner...)
	}
	return sections
}

// innerSheets shows each held part by its own sheet.
func (l layout) innerSheets(f *eval.Frame, item *model.Item) (sections []Section) {
	for _, part := range partsOf(l.Formula(item.Formula, f)) {
		if part.frame.Scope.Depth <= f.Scope.Depth || !l.Afford(0) {
			continue
		}
		title := part.frame.String()
		if part.count > 1 {
			title = num.Int(int64(part.count)).String() + " × " + title
		}
		own := l.sections(part.frame, title+": ")
		if options := l.options(part.frame, nil); options != nil && own != nil {
			own[0].Lines = append(own[0].Lines, Line{Label: "Options", Text: strings.Join(options, ", ")})
		}
		sections = append(sections, own...)
	}
	return sections
}

type heldParts struct {
	frame *eval.Frame
	count int
}

// partsOf groups a list of parts by the line of the design that holds them.
func partsOf(value any) (parts []heldParts) {
	list, _ := value.(*model.List)
	for i := 0; list != nil && i < len(list.Items); i++ {
		f, ok := list.Items[i].(*eval.Frame)
		if last := len(parts) - 1; ok && last >= 0 && parts[last].frame.Held == f.Held {
			parts[last].count++
		} else if ok {
			parts = append(parts, heldParts{f, 1})
		}
	}
	return parts
}

func (l layout) table(f *eval.Frame, item *model.Item) Table {
	columns := item.Columns
	for i := 0; item.Columns == nil && i < len(item.Part.Sheet); i++ {
		columns = append(columns, item.Part.Sheet[i].Items...)
	}
	table, rowOf, used := Table{Label: item.Label}, map[string]int{}, make([]bool, len(columns))
	for _, part := range partsOf(l.Formula(item.Formula, f)) {
		if !l.Afford(0) {
			break
		}
		row := Row{Count: part.count, Options: l.options(part.frame, columns)}
		key := strings.Join(row.Options, "\x00")
		for i, column := range columns {
			cell := l.line(part.frame, column)
			row.Cells, key, used[i] = append(row.Cells, cell), key+"\x00"+cell.Text, used[i] || cell.Text != ""
		}
		if same, seen := rowOf[key]; seen {
			table.Rows[same].Count += row.Count
		} else {
			row.Part = addressOf(part.frame)
			rowOf[key], table.Rows = len(table.Rows), append(table.Rows, row)
		}
	}
	for i := len(columns) - 1; i >= 0; i-- {
		if used[i] {
			table.Columns = slices.Insert(table.Columns, 0, columns[i].Label)
			continue
		}
		for r := range table.Rows {
			table.Rows[r].Cells = slices.Delete(table.Rows[r].Cells, i, i+1)
		}
	}
	return table
}
