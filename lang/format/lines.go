package format

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"rules/lang/source"
	"rules/lang/syntax"
)

// step is the indent of one level, in spaces.
const step = 2

// maxAligned is the widest code or cell that others are padded to match.
const maxAligned = 120

// line is a line of the output. With neither code nor comment, it is blank.
type line struct {
	indent        int
	code, comment string
	opens, closes bool // it ends with `{`; it starts with `}`

	isRow bool
	cells []source.Place
}

func (l line) blank() bool { return l.code == "" && l.comment == "" && !l.isRow }

// linesOf spaces and indents each line of a file.
func linesOf(parsed *syntax.File) (lines []line) {
	file, gaps := parsed.Source, gapsOf(parsed)
	depth, headWas, headIs := 0, 0, 0 // the old and new indent of the line that the statement opens on
	for _, tokens := range splitLines(syntax.Scan(file.Text)) {
		l := line{indent: depth * step}
		if last := len(tokens) - 1; last >= 0 && tokens[last].Kind == syntax.Comment {
			l.comment, tokens = tokens[last].In(file.Text), tokens[:last]
		}
		switch {
		case len(tokens) == 0:
		case tokens[0].Kind == syntax.Row:
			l.isRow = true
			l.cells, l.comment = syntax.SplitRow(file.At(tokens[0].Span()))
		default:
			first, was := tokens[0].In(file.Text), indentOf(file.At(tokens[0].Span()))
			l.code, l.closes, l.opens = gaps.join(tokens), first == "}", tokens[len(tokens)-1].In(file.Text) == "{"
			if l.closes {
				l.indent -= step
			}
			// A line that runs on keeps its distance from the first, so `else` stays under its `if`.
			switch {
			case l.closes || first == "{" || gaps.statements[int(tokens[0].Start)]:
				headWas, headIs = was, l.indent
			case first == ")" || first == "]":
				l.indent = headIs + max(was-headWas, 0)
			default:
				l.indent = headIs + max(was-headWas, step)
			}
			depth += braceBalance(file.Text, tokens)
		}
		l.comment = strings.TrimRight(l.comment, " \t")
		lines = append(lines, l)
	}
	return lines
}

func splitLines(tokens []syntax.Token) (lines [][]syntax.Token) {
	start := 0
	for i, t := range tokens {
		if t.Kind == syntax.Newline {
			lines, start = append(lines, tokens[start:i]), i+1
		}
	}
	return append(lines, tokens[start:])
}

func indentOf(first source.Place) int {
	before, _, _ := first.Line()
	return len([]rune(before)) + (step-1)*strings.Count(before, "\t")
}

func braceBalance(text string, tokens []syntax.Token) (balance int) {
	for _, t := range tokens {
		switch t.In(text) {
		case "{":
			balance++
		case "}":
			balance--
		}
	}
	return balance
}

func render(lines []line) string {
	lines = dropSpareBlanks(lines)
	alignTables(lines)
	indentComments(lines)
	var out strings.Builder
	for len(lines) > 0 && out.Len() <= source.MaxSize {
		run, column := commentRun(lines)
		for _, l := range run {
			text := strings.Repeat(" ", l.indent) + l.code
			if l.code != "" && l.comment != "" {
				text = pad(text, column) + " "
			}
			if !l.blank() {
				out.WriteString(text + l.comment)
			}
			out.WriteByte('\n')
		}
		lines = lines[len(run):]
	}
	return out.String()
}

// dropSpareBlanks leaves at most one blank line in a row, and none at either end of a file or block.
func dropSpareBlanks(lines []line) (kept []line) {
	for i, l := range lines {
		spare := len(kept) == 0 || kept[len(kept)-1].opens || i == len(lines)-1 || lines[i+1].blank() || lines[i+1].closes
		if !l.blank() || !spare {
			kept = append(kept, l)
		}
	}
	return kept
}

// indentComments puts a comment that has a line to itself above the code that follows.
func indentComments(lines []line) {
	for i := len(lines) - 2; i >= 0; i-- {
		if lines[i].code == "" {
			lines[i].indent = max(lines[i].indent, lines[i+1].indent)
		}
	}
}

// commentRun returns the first line, with those after it if all end in a comment, and the width of their code.
func commentRun(lines []line) (run []line, column int) {
	end := 0
	for ; end < len(lines) && lines[end].code != "" && lines[end].comment != ""; end++ {
		column = widen(column, strings.Repeat(" ", lines[end].indent)+lines[end].code)
	}
	return lines[:max(end, 1)], column
}

func widen(column int, text string) int {
	if width := ansi.StringWidth(text); width <= maxAligned {
		return max(column, width)
	}
	return column
}

func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(width-ansi.StringWidth(text), 0))
}
