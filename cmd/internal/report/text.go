package report

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

var styles = map[Tone]ansi.Style{
	Strong:  ansi.NewStyle().Bold(),
	Dim:     ansi.NewStyle().Faint(),
	Good:    ansi.NewStyle().Bold().ForegroundColor(ansi.Green),
	Bad:     ansi.NewStyle().Bold().ForegroundColor(ansi.Red),
	Warning: ansi.NewStyle().Bold().ForegroundColor(ansi.Yellow),
	Changed: ansi.NewStyle().Bold().ForegroundColor(ansi.Cyan),
}

// Printable replaces what could move a terminal's cursor or reverse its text.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\n':
			return ' '
		case unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Width returns how many columns text takes.
func Width(text string) int { return ansi.StringWidth(text) }

type textWriter struct {
	out    *strings.Builder
	color  bool
	width  int
	indent string
}

func newTextWriter(out *strings.Builder, p Printer) *textWriter {
	return &textWriter{out: out, color: p.Color, width: cmp.Or(p.Width, 100)}
}

func (w *textWriter) styled(line Line) string {
	var text strings.Builder
	for _, span := range line {
		if style := styles[span.Tone]; w.color && style != nil && span.Text != "" {
			text.WriteString(style.Styled(Printable(span.Text)))
		} else {
			text.WriteString(Printable(span.Text))
		}
	}
	return text.String()
}

func (w *textWriter) line(text string) {
	w.out.WriteString(strings.TrimRight(w.indent+text, " ") + "\n")
}

// wrapped writes text after a lead, and indents what runs on to match.
func (w *textWriter) wrapped(lead, text string) {
	hanging := strings.Repeat(" ", Width(lead))
	for line := range strings.SplitSeq(wrap(text, max(w.width-len(w.indent)-len(hanging), 30)), "\n") {
		w.line(lead + line)
		lead = hanging
	}
}

// wrap breaks at spaces only, so that a path, a negative number or "C-bills" stays whole.
func wrap(text string, width int) string {
	if len(text) <= width {
		return text
	}
	words, used := strings.SplitAfter(text, " "), 0
	for i, word := range words {
		if used += Width(word); used > width+1 && i > 0 {
			words[i], used = "\n"+word, Width(word)
		}
	}
	return strings.Join(words, "")
}

func (w *textWriter) blocks(blocks []Block) {
	for i, block := range blocks {
		if i > 0 {
			if _, underHeading := blocks[i-1].(Heading); !underHeading || isHeading(block) {
				w.out.WriteByte('\n')
			}
		}
		switch b := block.(type) {
		case Heading:
			w.indent = ""
			w.line(w.styled(Say(b.Text, Strong)))
			if b.Level > 1 {
				w.indent = "  "
			}
		case Paragraph:
			w.wrapped("", w.styled(Line(b)))
		case Footer:
			w.indent = ""
			w.wrapped("", w.styled(Line(b)))
		case Table:
			w.table(b)
		case List:
			w.list(b, "")
		case Tree:
			w.tree(List(b), "", true)
		case Code:
			for _, line := range b {
				w.line(w.styled(line))
			}
		case Figure:
			w.blocks(b.Blocks)
		}
	}
}

func isHeading(b Block) bool {
	_, is := b.(Heading)
	return is
}

func (w *textWriter) list(items List, indent string) {
	for _, item := range items {
		w.wrapped(indent+"- ", w.styled(item.Text))
		for _, detail := range item.Details {
			w.wrapped(indent+"  ", w.styled(detail))
		}
		w.list(item.Items, indent+"  ")
	}
}

func (w *textWriter) table(t Table) {
	rows := t.Rows
	if t.Header != nil {
		header := make([]Line, len(t.Header))
		for i, title := range t.Header {
			header[i] = Say(title, Dim)
		}
		rows = append([][]Line{header}, rows...)
	}
	widths := []int{t.LabelWidth}
	cells := make([][]string, len(rows))
	for r, row := range rows {
		for c, cell := range row {
			if cells[r] = append(cells[r], w.styled(cell)); c == len(widths) {
				widths = append(widths, 0)
			}
			widths[c] = max(widths[c], Width(cells[r][c]))
		}
	}
	for _, row := range cells {
		var line strings.Builder
		for c, cell := range row {
			padding := strings.Repeat(" ", min(widths[c]-Width(cell), 200))
			switch {
			case t.right(c):
				line.WriteString(padding + cell + "  ")
			case c == 1 && len(row) == 2:
				w.wrapped(line.String(), cell)
				line.Reset()
			default:
				line.WriteString(cell + padding + "  ")
			}
		}
		if line.Len() > 0 {
			w.line(line.String())
		}
	}
}
