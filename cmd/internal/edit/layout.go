package edit

import (
	"slices"
	"strings"

	"rules/lang/source"
	"rules/lang/syntax"
)

// maxLine is how long a line with braces may grow before it is opened out.
const maxLine = 100

// document is a parsed text. It knows where lines go, and nothing of what they mean.
type document struct {
	text    string
	stmts   []*syntax.Stmt
	parents map[*syntax.Stmt]*syntax.Stmt
}

func parse(text string) *document {
	var mistakes source.Log // they are the runtime's to report
	doc := &document{text, syntax.ParseDesign(&source.File{Text: text}, &mistakes).Stmts, map[*syntax.Stmt]*syntax.Stmt{}}
	for pending := slices.Clone(doc.stmts); len(pending) > 0; pending = append(pending[1:], pending[0].Body...) {
		for _, inner := range pending[0].Body {
			doc.parents[inner] = pending[0]
		}
	}
	return doc
}

func is[Head any](stmt *syntax.Stmt) bool {
	_, ok := stmt.Head.(Head)
	return ok
}

func isHeader(stmt *syntax.Stmt) bool {
	return is[*syntax.Design](stmt) || is[*syntax.Use](stmt) || is[*syntax.Set](stmt)
}

func anyLine(*syntax.Stmt) bool { return true }

func last(stmts []*syntax.Stmt, wanted func(*syntax.Stmt) bool) *syntax.Stmt {
	for _, stmt := range slices.Backward(stmts) {
		if wanted(stmt) {
			return stmt
		}
	}
	return nil
}

// around returns the rest of the lines that a statement starts and ends on.
func (d *document) around(stmt *syntax.Stmt) (before, after string) {
	after, _, _ = strings.Cut(d.text[stmt.End:], "\n")
	return d.text[strings.LastIndexByte(d.text[:stmt.Start], '\n')+1 : stmt.Start], after
}

func (d *document) indent(stmt *syntax.Stmt) string {
	before, _ := d.around(stmt)
	return before[:len(before)-len(strings.TrimLeft(before, " \t"))]
}

// alone reports whether a statement shares its lines with no other, nor with a brace.
func (d *document) alone(stmt *syntax.Stmt) bool {
	before, after := d.around(stmt)
	after = strings.TrimLeft(after, " \t,")
	return syntax.Trim(before) == "" && (after == "" || after[0] == '#')
}

// after puts a line straight after a statement.
func (d *document) after(stmt *syntax.Stmt, line string) change {
	if _, rest := d.around(stmt); d.alone(stmt) {
		return insert(stmt.End+len(rest), "\n"+d.indent(stmt)+line)
	}
	return insert(stmt.End, ", "+line)
}

// addLine puts a line in a statement's braces or, with none, at the top of the file.
// It goes after the last that is alike, and otherwise at the end.
func (d *document) addLine(within *syntax.Stmt, alike func(*syntax.Stmt) bool, line string) change {
	if within == nil {
		if stmt := last(d.stmts, alike); stmt != nil {
			return d.after(stmt, line)
		}
		end := len(strings.TrimRight(d.text, " \t\n"))
		return change{source.Span{Start: end, End: len(d.text)}, "\n\n" + line + "\n"}
	}
	if !within.Braces {
		return insert(within.End, " { "+line+" }")
	}
	if len(within.Body) == 0 {
		return d.fill(within, line)
	}
	before, _ := d.around(within)
	if text := within.Text(); !strings.Contains(text, "\n") && d.alone(within) && len(before)+len(text)+len(line) > maxLine {
		return d.openOut(within, line)
	}
	stmt := last(within.Body, alike)
	if stmt == nil {
		stmt = last(within.Body, anyLine)
	}
	return d.after(stmt, line)
}

// fill puts the first line in a pair of braces, which may hold comments.
func (d *document) fill(within *syntax.Stmt, line string) change {
	closing := within.End - 1
	inner := strings.TrimRight(d.text[:closing], " \t")
	if indent := d.indent(within); strings.HasSuffix(inner, "\n") {
		return insert(len(inner), indent+"  "+line+"\n")
	}
	return change{source.Span{Start: len(inner), End: closing}, " " + line + " "}
}

// openOut gives each statement in a one-line pair of braces a line of its own, and adds one.
func (d *document) openOut(within *syntax.Stmt, line string) change {
	var b strings.Builder
	indent := "\n" + d.indent(within)
	for _, stmt := range within.Body {
		b.WriteString(indent + "  " + stmt.Text())
	}
	start := len(strings.TrimRight(d.text[:within.Body[0].Start], " \t"))
	return change{source.Span{Start: start, End: within.End}, b.String() + indent + "  " + line + indent + "}"}
}

// removal takes a statement out, with its comma and with braces that it leaves empty. A comment beside it stays.
func (d *document) removal(stmt *syntax.Stmt) change {
	const blank = " \t\n,"
	span := stmt.Span
	earlier, later := strings.TrimRight(d.text[:span.Start], blank), strings.TrimLeft(d.text[span.End:], blank)
	if parent := d.parents[stmt]; parent != nil && len(parent.Body) == 1 && !strings.Contains(d.text[parent.Start:span.Start], "#") && strings.HasPrefix(later, "}") {
		return change{source.Span{Start: len(strings.TrimRight(strings.TrimSuffix(earlier, "{"), blank)), End: parent.End}, ""}
	}
	before, after := d.around(stmt)
	rest := strings.TrimLeft(after, blank)
	switch {
	case d.alone(stmt) && rest == "":
		span.Start, span.End = span.Start-len(before), min(span.End+len(after)+1, len(d.text))
		if strings.HasSuffix(d.text[:span.Start], "\n\n") && (span.End == len(d.text) || d.text[span.End] == '\n') {
			span.Start-- // it stood between blank lines
		}
	case !d.alone(stmt) && (rest == "" || rest[0] == '}' || rest[0] == '#'):
		span.Start -= len(before) - len(strings.TrimRight(before, blank))
	default:
		span.End += len(after) - len(rest)
	}
	return change{span, ""}
}
