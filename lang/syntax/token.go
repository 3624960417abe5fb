// Package syntax parses rule files, design files and tables into a tree with spans.
//
// A file is scanned once and cut into statements, each of which participle parses on
// its own, so that one run reports a mistake in every statement that has one. No word
// is a keyword to the scanner: a statement's first two tokens choose its grammar.
package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"rules/lang/source"
)

// Kind classifies a token.
type Kind uint8

// The kinds of token.
const (
	Word    Kind = iota + 1
	Digits       // 12, 0.5, 1_000, 1,500
	Roll         // 2d6
	Quoted       // "text", with its quotes
	Symbol       // an operator or a bracket
	Row          // a whole line of a table
	Comment      // from # to the end of the line
	Newline
	Invalid
)

// Token is a piece of a file's text.
type Token struct {
	Kind       Kind
	Start, End int32
}

// Span returns where t is.
func (t Token) Span() source.Span { return source.Span{Start: int(t.Start), End: int(t.End)} }

// Scan cuts text into tokens. It never fails: what it cannot read is an Invalid token.
func Scan(text string) []Token {
	tokens := make([]Token, 0, len(text)/8+2)
	lineStart := true
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		kind := Invalid
		switch rest := text[i:]; {
		case r == '\n':
			kind = Newline
		case r == ' ' || isSpace(r):
			i += size
			continue
		case r == '#':
			kind, size = Comment, lineLength(rest)
		case r == '|' && lineStart:
			kind, size = Row, lineLength(rest)
		case isDigit(rest, 0) || r == '.' && isDigit(rest, 1):
			kind, size = scanNumber(rest)
		case unicode.IsLetter(r) || r == '_':
			if kind, size = Word, strings.IndexFunc(rest, endsWord); size < 0 {
				size = len(rest)
			}
		case unicode.Is(unicode.Sc, r):
			kind = Word
		case isQuote(r):
			kind, size = scanQuoted(rest)
		case strings.HasPrefix(rest, "..") || strings.HasPrefix(rest, "<>") ||
			strings.HasPrefix(rest[size:], "=") && strings.ContainsRune("=!<>+-*/−–×÷", r):
			kind, size = Symbol, size+1
		case strings.ContainsRune("=<>+-*/^%~.,:()[]{}−–×÷≤≥≠≈", r):
			kind = Symbol
		}
		tokens = append(tokens, Token{kind, int32(i), int32(i + size)})
		lineStart = kind == Newline
		i += size
	}
	return tokens
}

var plainSymbols = strings.NewReplacer("−", "-", "–", "-", "×", "*", "÷", "/", "≤", "<=", "≥", ">=", "≠", "!=", "<>", "!=", "≈", "~")

// In returns the token's text, with a typographic symbol in its plain form.
func (t Token) In(text string) string {
	s := text[t.Start:t.End]
	if t.Kind == Symbol && (s[0] >= utf8.RuneSelf || s == "<>") {
		return plainSymbols.Replace(s)
	}
	return s
}

// isSpace includes the invisible characters that come along with pasted text.
func isSpace(r rune) bool { return unicode.IsSpace(r) || r > 0x7f && unicode.Is(unicode.Cf, r) }

func isQuote(r rune) bool { return r == '"' || r == '“' || r == '”' || r == '„' }

func isDigit(s string, i int) bool { return i < len(s) && s[i] >= '0' && s[i] <= '9' }

func endsWord(r rune) bool {
	return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) && (r < utf8.RuneSelf || !unicode.IsMark(r))
}

func lineLength(s string) int {
	if i := strings.IndexByte(s, '\n'); i >= 0 {
		return i
	}
	return len(s)
}

func scanNumber(s string) (Kind, int) {
	digits := func(i int) int {
		for isDigit(s, i) || i < len(s) && s[i] == '_' && isDigit(s, i+1) {
			i++
		}
		return i
	}
	end := digits(0)
	if end < len(s) && (s[end] == 'd' || s[end] == 'D') && isDigit(s, end+1) {
		return Roll, digits(end + 1)
	}
	if end <= 3 && s[0] != '0' {
		for end < len(s) && s[end] == ',' && digits(end+1) == end+4 {
			end += 4
		}
	}
	if end < len(s) && s[end] == '.' && isDigit(s, end+1) {
		end = digits(end + 1)
	}
	return Digits, end
}

// scanQuoted reads to the closing quote. Curly quotes inside straight ones are text,
// unless no straight one closes it, as when a word processor changed only one.
func scanQuoted(s string) (Kind, int) {
	line := s[:lineLength(s[:min(len(s), maxQuoted)])]
	_, open := utf8.DecodeRuneInString(line)
	curlyEnd, braces := 0, 0
	for i := open; i < len(line); {
		r, size := utf8.DecodeRuneInString(line[i:])
		switch {
		case r == '\\' && strings.HasPrefix(line[i+1:], `"`), r == '{' && braces == 0 && strings.HasPrefix(line[i+1:], "{"):
			size++
		case r == '{' && (braces > 0 || closingBrace(line[i:]) > 0):
			braces++
		case r == '}' && braces > 0:
			braces--
		case braces == 0 && (r == '"' || isQuote(r) && line[0] != '"'):
			return Quoted, i + size
		case braces == 0 && isQuote(r) && curlyEnd == 0:
			curlyEnd = i + size
		}
		i += size
	}
	if curlyEnd > 0 {
		return Quoted, curlyEnd
	}
	return Invalid, len(line)
}

// maxQuoted bounds a text in quotes, and maxBraced a formula inside one, in bytes.
const (
	maxQuoted = 10_000
	maxBraced = 1_000
)

// closingBrace returns the index of the brace that closes the one at the start of s, or -1.
func closingBrace(s string) int {
	depth := 0
	for i := range min(len(s), maxBraced) {
		switch s[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// Unquote returns the text between the quotes of s, or s itself if it is not one quoted text.
func Unquote(s string) string {
	first, open := utf8.DecodeRuneInString(s)
	if !isQuote(first) {
		return s
	}
	if kind, size := scanQuoted(s); kind != Quoted || size != len(s) {
		return s
	}
	_, shut := utf8.DecodeLastRuneInString(s)
	return strings.ReplaceAll(s[open:len(s)-shut], `\"`, `"`)
}

var quoteEscapes = strings.NewReplacer(`"`, `\"`, "\n", " ", "\r", " ")

// Quote writes text so that Unquote gives it back. A line break becomes a space.
func Quote(text string) string {
	text = quoteEscapes.Replace(text)
	if strings.HasSuffix(text, `\`) {
		text += " "
	}
	return `"` + text + `"`
}

// OneLine joins a formula that runs over several lines, and drops its comments.
func OneLine(text string) string {
	if !strings.ContainsAny(text, "\n#") {
		return text
	}
	var b strings.Builder
	end := int32(0)
	for _, t := range Scan(text) {
		if t.Kind == Comment || t.Kind == Newline {
			continue
		}
		if t.Start > end && b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(text[t.Start:t.End])
		end = t.End
	}
	return b.String()
}
