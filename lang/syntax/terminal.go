package syntax

import (
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
	"golang.org/x/text/unicode/norm"

	"rules/lang/source"
)

// The types in this file parse themselves, since participle's own captures keep no spans.

// Name is a word. Names are compared by Key, which ignores case.
type Name struct {
	source.Span
	Text, Key string
}

// Key returns the form in which names are compared.
func Key(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// Reserved reports whether the word with this key cannot be a name.
func Reserved(key string) bool {
	switch key {
	case "and", "or", "not", "if", "then", "else", "for", "in", "yes", "no", "none", "original":
		return true
	}
	return false
}

// Parse implements participle.Parseable.
func (n *Name) Parse(lex *lexer.PeekingLexer) error {
	if kindOf(lex.Peek()) != Word {
		return participle.NextMatch
	}
	*n = nameOf(lex.Next())
	return nil
}

func nameOf(t *lexer.Token) Name { return Name{spanOf(t), t.Value, Key(t.Value)} }

// Path is names joined by dots.
type Path struct {
	source.Span
	Names []Name
}

// Parse implements participle.Parseable.
func (p *Path) Parse(lex *lexer.PeekingLexer) error {
	if kindOf(lex.Peek()) != Word {
		return participle.NextMatch
	}
	c := cursor{PeekingLexer: lex}
	for more := true; more; more = c.accept(".") {
		p.Names = append(p.Names, c.name())
	}
	p.Span = p.Names[0].Through(c.last)
	return nil
}

// Last returns the name that the path leads to.
func (p Path) Last() Name { return p.Names[len(p.Names)-1] }

// Key returns the form in which paths are compared.
func (p Path) Key() string {
	keys := make([]string, len(p.Names))
	for i, n := range p.Names {
		keys[i] = n.Key
	}
	return strings.Join(keys, ".")
}

// String is a quoted text in which braces mean nothing.
type String struct {
	source.Span
	Text string
}

// Parse implements participle.Parseable.
func (s *String) Parse(lex *lexer.PeekingLexer) error {
	if kindOf(lex.Peek()) != Quoted {
		return participle.NextMatch
	}
	t := lex.Next()
	*s = String{spanOf(t), Unquote(t.Value)}
	return nil
}

// Or returns the text, or fallback if s is nil.
func (s *String) Or(fallback string) string {
	if s == nil {
		return fallback
	}
	return s.Text
}

// Raw is the rest of a statement: a value that stands alone, read once its type is known.
type Raw struct{ source.Span }

// Parse implements participle.Parseable.
func (r *Raw) Parse(lex *lexer.PeekingLexer) error {
	if lex.Peek().EOF() {
		return participle.NextMatch
	}
	for r.Span = spanOf(lex.Peek()); !lex.Peek().EOF(); {
		r.Span = r.Through(spanOf(lex.Next()))
	}
	return nil
}

// RawList is such values between commas, up to a closing bracket.
type RawList struct {
	source.Span
	Items []source.Span
}

// Parse implements participle.Parseable.
func (l *RawList) Parse(lex *lexer.PeekingLexer) error {
	c := cursor{PeekingLexer: lex}
	ends := func() bool { return lex.Peek().EOF() || c.at(",") || c.at("]") }
	for more := true; more; more = c.accept(",") {
		if ends() {
			c.expected("a name")
		}
		item := spanOf(c.next())
		for !ends() {
			item = item.Through(spanOf(c.next()))
		}
		l.Items = append(l.Items, item)
	}
	l.Span = l.Items[0].Through(c.last)
	return nil
}

// TypeName is a type as written. A single term may name a type, a table or a part as well as a unit.
type TypeName struct {
	source.Span
	List  bool
	Terms []UnitTerm
}

// Parse implements participle.Parseable.
func (t *TypeName) Parse(lex *lexer.PeekingLexer) error {
	c := cursor{PeekingLexer: lex}
	start, before := spanOf(lex.Peek()), lex.MakeCheckpoint()
	if t.List = c.accept("list") && c.accept("of"); !t.List {
		lex.LoadCheckpoint(before)
	}
	if kindOf(lex.Peek()) != Word || Reserved(Key(lex.Peek().Value)) {
		c.expected("a type, such as `number`, `bool`, a unit or a table")
	}
	t.Terms = c.unit(true)
	t.Span = start.Through(c.last)
	return nil
}

// Parse implements participle.Parseable, for digits alone.
func (n *Number) Parse(lex *lexer.PeekingLexer) error {
	if kindOf(lex.Peek()) != Digits {
		return participle.NextMatch
	}
	*n = *(&cursor{PeekingLexer: lex}).digits()
	return nil
}

// Parse implements participle.Parseable.
func (i *Item) Parse(lex *lexer.PeekingLexer) error {
	c := cursor{PeekingLexer: lex, inSheet: true}
	*i = c.item(c.formula())
	return nil
}
