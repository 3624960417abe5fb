package format

import (
	"reflect"
	"strings"
	"unicode"

	"rules/lang/source"
	"rules/lang/syntax"
)

// gaps decides the space between two tokens of a line. The tree settles what the tokens alone
// cannot: whether a minus is a sign, and which text stands alone. Its keys are offsets in the text.
type gaps struct {
	text          string
	statements    map[int]bool   // where they start
	before, after map[int]string // the gap before a token's start, and after a token's end
	asWritten     []bool         // a value that stands alone may be a name, such as AC/5
}

func gapsOf(parsed *syntax.File) *gaps {
	text := parsed.Source.Text
	g := &gaps{text, map[int]bool{}, map[int]string{}, map[int]string{}, make([]bool, len(text)+1)}
	g.noteStatements(parsed.Stmts)
	return g
}

func (g *gaps) noteStatements(stmts []*syntax.Stmt) {
	for _, stmt := range stmts {
		g.statements[stmt.Start] = true
		walk(reflect.ValueOf(stmt.Head), g.note)
		g.noteStatements(stmt.Body)
	}
}

// walk visits a pointer to every struct under v, so that a new kind of node needs no case here.
func walk(v reflect.Value, visit func(node any)) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		walk(v.Elem(), visit)
	case reflect.Slice:
		for i := range v.Len() {
			walk(v.Index(i), visit)
		}
	case reflect.Struct:
		if !v.CanAddr() || !v.CanInterface() {
			return
		}
		visit(v.Addr().Interface())
		for i := range v.NumField() {
			walk(v.Field(i), visit)
		}
	default:
	}
}

func (g *gaps) note(node any) {
	switch n := node.(type) {
	case *syntax.Raw:
		g.keep(n.Span)
	case *syntax.RawList:
		for _, item := range n.Items {
			g.keep(item)
		}
	case *syntax.Binary:
		if x, y := n.X.Range(), n.Y.Range(); !g.isFraction(x.End, y.Start) {
			g.after[x.End], g.before[y.Start] = " ", " "
		}
	case *syntax.Unary:
		if n.Op != "not" {
			g.before[n.X.Range().Start] = ""
		}
	case *syntax.Call:
		g.after[n.Of.Range().End] = ""
	case *syntax.Index:
		g.after[n.Of.Range().End] = ""
	case *syntax.Choose:
		if n.First != nil {
			g.before[n.First.Start] = " "
		}
	}
}

func (g *gaps) keep(s source.Span) {
	for i := s.Start + 1; i < s.End; i++ {
		g.asWritten[i] = true
	}
}

// isFraction reports whether the text between two operands is the bare slash of 1/3.
func (g *gaps) isFraction(end, start int) bool {
	return g.text[end:start] == "/" && unicode.IsDigit(rune(g.text[end-1])) && unicode.IsDigit(rune(g.text[start]))
}

func (g *gaps) join(tokens []syntax.Token) string {
	var code strings.Builder
	for i, t := range tokens {
		if i > 0 {
			code.WriteString(g.between(tokens[i-1], t))
		}
		code.WriteString(g.text[t.Start:t.End])
	}
	return code.String()
}

func (g *gaps) between(a, b syntax.Token) string {
	written := g.text[a.End:b.Start]
	if g.asWritten[b.Start] {
		return written
	}
	if gap, settled := g.after[int(a.End)]; settled {
		return gap
	}
	if gap, settled := g.before[int(b.Start)]; settled {
		return gap
	}
	switch left, right := a.In(g.text), b.In(g.text); {
	case left == "{" && right == "}":
		return ""
	case right == ",":
		return ""
	case standsApart(left) || standsApart(right) || left == "," || left == ":":
		return " "
	case left == "(" || left == "[" || left == "." || right == ")" || right == "]" || right == "." || right == ":" || right == "%":
		return ""
	case written != "", isOperatorWord(left), isOperatorWord(right):
		return " "
	case b.Kind != syntax.Symbol && (a.Kind != syntax.Symbol && !syntax.IsCurrency(left) || left == ")" || left == "]" || left == "%"):
		return " "
	}
	return ""
}

func standsApart(symbol string) bool {
	switch symbol {
	case "{", "}", "=", "+=", "-=", "*=", "/=", "~":
		return true
	}
	return false
}

func isOperatorWord(word string) bool {
	switch strings.ToLower(word) {
	case "and", "or", "not", "if", "then", "else", "for", "in":
		return true
	}
	return false
}
