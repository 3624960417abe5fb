package syntax

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"rules/lang/source"
	"rules/stdlib/num"
	"rules/stdlib/unit"
)

// IsCurrency reports whether s is one currency sign.
func IsCurrency(s string) bool {
	r, size := utf8.DecodeRuneInString(s)
	return size == len(s) && unicode.Is(unicode.Sc, r)
}

func (c *cursor) parseDigits(digits string) *num.Num {
	n, ok := num.Parse(strings.ReplaceAll(strings.ReplaceAll(digits, "_", ""), ",", ""))
	if !ok {
		panic(bailout{at: c.last, message: num.ErrTooLarge.Error()})
	}
	return n
}

func (c *cursor) digits() *Number {
	if kindOf(c.Peek()) != Digits {
		c.expected("a number")
	}
	text := c.next().Value
	if c.inList && strings.Contains(text, ",") {
		panic(bailout{c.last, "`" + text + "` could be one number or two",
			"write `" + strings.ReplaceAll(text, ",", "_") + "` for one, or put a space after the comma"})
	}
	_, decimals, _ := strings.Cut(text, ".")
	return &Number{Span: c.last, Value: c.parseDigits(text), Places: len(decimals)}
}

func (c *cursor) number() *Number {
	if IsCurrency(c.Peek().Value) {
		sign := c.name()
		n := c.digits()
		n.Unit = []UnitTerm{{sign, 1}}
		if c.at("per") {
			n.Unit = append(n.Unit, c.unit(false)...)
		}
		n.Span = sign.Through(c.last)
		return n
	}
	n := c.digits()
	if c.accept("%") {
		n.Value.Div(n.Value, num.Int(100))
		n.Percent, n.Places = true, n.Places+2
	} else if c.fractionOfUnit(n); c.atUnit() {
		n.Unit = c.unit(false)
	}
	n.End = c.last.End
	return n
}

// fractionOfUnit reads on through the /12 of 1/12 t, which is one literal.
func (c *cursor) fractionOfUnit(n *Number) {
	if !c.at("/") || spanOf(c.Peek()).Start != n.End {
		return
	}
	before := c.MakeCheckpoint()
	if c.next(); kindOf(c.Peek()) == Digits && spanOf(c.Peek()).Start == c.last.End {
		if below := c.digits(); c.atUnit() && below.Value.Sign() != 0 {
			n.Value.Div(n.Value, below.Value)
			return
		}
	}
	c.LoadCheckpoint(before)
	c.last = n.Span
}

func (c *cursor) atUnit() bool { return kindOf(c.Peek()) == Word && !c.atLinkWord() && !c.at("x") }

// unit reads usd per m^2. In a type, where no formula follows, / and * join terms too.
func (c *cursor) unit(inType bool) []UnitTerm {
	var terms []UnitTerm
	for {
		sign := 1
		if c.accept("per") || inType && c.accept("/") {
			sign = -1
		} else if len(terms) > 0 && (!inType || !c.accept("*")) {
			return terms
		}
		term := UnitTerm{c.name(), sign}
		if c.accept("^") {
			term.Power *= c.smallWhole("a unit's power, a whole number up to 12", unit.MaxPower)
		}
		if terms = append(terms, term); len(terms) > unit.MaxPower {
			panic(bailout{at: c.last, message: "a unit may have at most 12 terms"})
		}
	}
}

func (c *cursor) smallWhole(what string, most int) int {
	n, err := strconv.Atoi(c.Peek().Value)
	if err != nil || n > most {
		c.expected(what)
	}
	c.next()
	return n
}

func (c *cursor) dice() *Dice {
	count, sides, _ := strings.Cut(strings.ToLower(c.next().Value), "d")
	if next := c.Peek(); kindOf(next) == Word && spanOf(next).Start == c.last.End && strings.ContainsAny(next.Value[:1], "kKdD") {
		panic(bailout{spanOf(next), "dice cannot be kept or dropped in this way", "for the best three of four, write `sum(highest(repeat(4, roll(1d6)), 3))`"})
	}
	return &Dice{c.last, c.parseDigits(count), c.parseDigits(sides)}
}

func (c *cursor) text() *Text {
	quoted := c.next().Value
	text := &Text{Span: c.last}
	_, open := utf8.DecodeRuneInString(quoted)
	_, shut := utf8.DecodeLastRuneInString(quoted)
	var piece strings.Builder
	for i, end := open, len(quoted)-shut; i < end; i++ {
		switch rest := quoted[i:end]; {
		case strings.HasPrefix(rest, "{{"), strings.HasPrefix(rest, "}}"), strings.HasPrefix(rest, `\"`):
			i++
			piece.WriteByte(quoted[i])
		case rest[0] == '{':
			size, start := closingBrace(rest), text.Start+i
			if size < 0 {
				panic(bailout{source.Span{Start: start, End: start + 1}, "this `{` is never closed", "for the character itself, write `{{`"})
			}
			hole := cursorOver(unescapeQuotes(rest[1:size]), start+1)
			hole.depth = c.depth
			text.Holes = append(text.Holes, hole.item(hole.formula()))
			hole.end()
			text.Pieces = append(text.Pieces, piece.String())
			piece.Reset()
			i += size
		default:
			piece.WriteByte(rest[0])
		}
	}
	text.Pieces = append(text.Pieces, piece.String())
	return text
}

// unescapeQuotes lets a text inside braces be written with \" too. Every byte keeps its offset.
func unescapeQuotes(formula string) string {
	for strings.Count(formula, `\"`) >= 2 {
		formula = strings.Replace(strings.Replace(formula, `\"`, ` "`, 1), `\"`, `" `, 1)
	}
	return formula
}
