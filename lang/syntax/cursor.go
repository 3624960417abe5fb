package syntax

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"rules/lang/source"
)

// This file joins our scanner to participle. A lexer.Token has no end, so its
// Pos.Offset holds the start and its Pos.Column the end, both in bytes.

type definition struct{}

func (definition) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"EOF": lexer.EOF, "Word": lexer.TokenType(Word)}
}

// Lex is never called: each statement is fed to participle already scanned.
func (definition) Lex(string, io.Reader) (lexer.Lexer, error) { return &feed{}, nil }

// feed hands over tokens of text, which starts at offset in its file.
type feed struct {
	text   string
	offset int
	tokens []Token
	end    int
}

func (f *feed) Next() (lexer.Token, error) {
	if len(f.tokens) == 0 {
		return lexer.EOFToken(lexer.Position{Offset: f.end, Column: f.end}), nil
	}
	t := f.tokens[0]
	f.tokens, f.end = f.tokens[1:], f.offset+int(t.End)
	return lexer.Token{Type: lexer.TokenType(t.Kind), Value: t.In(f.text), Pos: lexer.Position{Offset: f.offset + int(t.Start), Column: f.end}}, nil
}

func upgrade(text string, offset int, tokens []Token) *lexer.PeekingLexer {
	lex, _ := lexer.Upgrade(&feed{text, offset, tokens, offset}) // a feed never fails
	return lex
}

func spanOf(t *lexer.Token) source.Span { return source.Span{Start: t.Pos.Offset, End: t.Pos.Column} }

func kindOf(t *lexer.Token) Kind { return Kind(max(t.Type, 0)) }

// describe names a token in a message.
func describe(t *lexer.Token) string {
	first, _ := utf8.DecodeRuneInString(t.Value)
	switch {
	case t.EOF():
		return "the end of the line"
	case kindOf(t) == Invalid && isQuote(first):
		return "a quote that is never closed"
	case !unicode.IsGraphic(first):
		return "the character " + strconv.QuoteToASCII(t.Value)
	case kindOf(t) == Row:
		return "a table row"
	}
	return fmt.Sprintf("`%.40s`", t.Value)
}

// bailout abandons a statement. It is the only panic that the parser recovers.
type bailout struct {
	at            source.Span
	message, hint string
}

func recoverBailout(file *source.File, mistake **source.Diagnostic) {
	switch r := recover().(type) {
	case nil:
	case bailout:
		*mistake = &source.Diagnostic{Place: file.At(r.at), Message: r.message, Hint: r.hint}
	default:
		panic(r)
	}
}

// cursor is the state of the hand-written productions.
type cursor struct {
	*lexer.PeekingLexer
	last    source.Span // of the token last taken
	depth   int
	inList  bool // between the brackets of a call or list, where a comma separates
	inSheet bool
}

func (c *cursor) next() *lexer.Token {
	t := c.Next()
	c.last = spanOf(t)
	return t
}

func (c *cursor) at(text string) bool {
	value := c.Peek().Value
	return len(value) == len(text) && strings.EqualFold(value, text)
}

func (c *cursor) accept(text string) bool { return c.at(text) && c.next() != nil }

func (c *cursor) require(text string) {
	if !c.accept(text) {
		c.expected("`" + text + "`")
	}
}

func (c *cursor) expected(what string) {
	panic(bailout{spanOf(c.Peek()), "expected " + what + ", but found " + describe(c.Peek()), strayHint(c.Peek())})
}

// strayHint helps with the habits that spreadsheets and other languages teach.
func strayHint(t *lexer.Token) string {
	switch t.Value {
	case "=":
		return "to compare two values, write `==`"
	case "&":
		return "write `and`, or join texts as \"{a}{b}\""
	case "|":
		return "write `or`"
	case "!":
		return "write `not`"
	case "'", "‘", "’":
		return "text goes between double quotes"
	case ";":
		return "separate with a comma or a new line"
	case "x", "X":
		return "to multiply, write `*`"
	case "%":
		return "a percent sign follows a number; for a remainder, write mod(a, b)"
	}
	return ""
}

func (c *cursor) name() Name {
	if kindOf(c.Peek()) != Word {
		c.expected("a name")
	}
	return nameOf(c.next())
}
