package syntax

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"rules/lang/source"
)

// Limits on what is parsed, so that no file can exhaust the stack.
const (
	MaxNesting    = 100     // brackets in a formula, or blocks in a file
	MaxTokens     = 20_000  // in one statement
	MaxStatements = 100_000 // in a design, or in all the layers loaded together
)

// ParseFormula parses the text at a place as one formula.
func ParseFormula(at source.Place) (e Expr, mistake *source.Diagnostic) {
	defer recoverBailout(at.File, &mistake)
	c := cursorOver(at.Text(), at.Start)
	formula := c.formula()
	c.end()
	return formula, nil
}

func cursorOver(text string, offset int) *cursor {
	tokens := Scan(text)
	if len(tokens) > MaxTokens {
		panic(bailout{at: source.Span{Start: offset, End: offset + 1}, message: tooLong})
	}
	kept := tokens[:0]
	for _, t := range tokens {
		if t.Kind != Newline && t.Kind != Comment {
			kept = append(kept, t)
		}
	}
	return &cursor{PeekingLexer: upgrade(text, offset, kept)}
}

const tooLong = "this has more than 20,000 words and signs, which is the limit for one statement"

func (c *cursor) end() {
	if !c.Peek().EOF() {
		c.expected("an operator or the end of the formula")
	}
}

// parseFormula is the production that participle calls for an Expr. Nested grammar
// structs would be ten times slower, and would blame the wrong token.
func parseFormula(lex *lexer.PeekingLexer) (Expr, error) {
	return (&cursor{PeekingLexer: lex}).formula(), nil
}

// Binding powers, loosest first.
const (
	bindOr = iota + 1
	bindAnd
	bindNot
	bindCompare
	bindInterval
	bindSum
	bindProduct
	bindSign
	bindPower
)

func binding(op string) int {
	switch op {
	case "or":
		return bindOr
	case "and":
		return bindAnd
	case "==", "!=", "<", "<=", ">", ">=", "in", "not":
		return bindCompare
	case "..":
		return bindInterval
	case "+", "-":
		return bindSum
	case "*", "/":
		return bindProduct
	case "^":
		return bindPower
	}
	return 0
}

func (c *cursor) formula() Expr { return c.binary(bindOr) }

func (c *cursor) binary(least int) Expr {
	if c.depth++; c.depth > 3*MaxNesting {
		panic(bailout{at: spanOf(c.Peek()), message: "this formula is nested more than 300 deep, which is the limit"})
	}
	defer func() { c.depth-- }()
	x := c.prefix()
	for compared := false; ; {
		op := strings.ToLower(c.Peek().Value)
		power := binding(op)
		if power < least {
			return x
		}
		c.next()
		switch power {
		case bindInterval:
			x = c.interval(x, x.Range())
			continue
		case bindCompare:
			if compared {
				panic(bailout{c.last, "comparisons do not chain", "write `a < b and b < c`, or `b in 2..5`"})
			}
			if compared = true; op == "not" {
				c.require("in")
				op = "not in"
			}
		case bindPower:
			power = bindSign - 1
		}
		y := c.binary(power + 1)
		x = &Binary{x.Range().Through(y.Range()), op, x, y}
	}
}

func (c *cursor) interval(low Expr, start source.Span) Expr {
	var high Expr
	if kind := kindOf(c.Peek()); kind == Digits || kind == Word && !c.atLinkWord() || c.at("(") || c.at("-") || c.at("+") || low == nil {
		high = c.binary(bindSum)
	}
	return &Interval{start.Through(c.last), low, high}
}

func (c *cursor) prefix() Expr {
	start, op := spanOf(c.Peek()), c.Peek().Value
	switch {
	case c.accept("not"):
		x := c.binary(bindNot)
		return &Unary{start.Through(c.last), "not", x}
	case c.accept("-"), c.accept("+"):
		x := c.binary(bindSign)
		return &Unary{start.Through(c.last), op, x}
	case c.accept(".."):
		return c.interval(nil, start)
	case c.accept("if"):
		return c.conditional(start)
	}
	return c.postfix(c.operand())
}

func (c *cursor) conditional(start source.Span) Expr {
	var e If
	e.Cond = c.formula()
	c.require("then")
	e.Then = c.formula()
	if !c.accept("else") {
		panic(bailout{spanOf(c.Peek()), "this `if` has no `else`: found " + describe(c.Peek()), "write `if CONDITION then A else B`; B may be 0 or none"})
	}
	e.Else = c.formula()
	e.Span = start.Through(c.last)
	return &e
}

func (c *cursor) operand() Expr {
	t := c.Peek()
	switch start := spanOf(t); {
	case kindOf(t) == Digits, IsCurrency(t.Value):
		return c.number()
	case kindOf(t) == Roll:
		return c.dice()
	case kindOf(t) == Quoted:
		return c.text()
	case kindOf(t) == Word && !c.atOperatorWord():
		return new(c.name())
	case c.accept("("):
		outer := c.inList
		c.inList = false
		x := c.element()
		if c.at(",") {
			panic(bailout{spanOf(c.Peek()), "expected `)`, but found `,`", "a list is written [a, b], and a choice `(if CONDITION then A else B)`"})
		}
		c.require(")")
		c.inList = outer
		return &Paren{start.Through(c.last), x}
	case c.accept("["):
		items := c.elements("]")
		return &List{start.Through(c.last), items}
	}
	if c.at("and") || c.at("or") {
		panic(bailout{spanOf(t), "expected a value, but found " + describe(t), "it goes between two conditions: `a " + strings.ToLower(t.Value) + " b`"})
	}
	c.expected("a value")
	return nil
}

func (c *cursor) postfix(x Expr) Expr {
	for start := x.Range(); ; {
		switch {
		case c.accept("."):
			name := c.name()
			x = &Field{start.Through(c.last), x, name}
		case c.accept("["):
			keys := c.elements("]")
			x = &Index{start.Through(c.last), x, keys}
		case c.accept("("):
			args := c.elements(")")
			x = &Call{start.Through(c.last), x, args}
		default:
			return x
		}
	}
}

func (c *cursor) elements(closing string) []Expr {
	outer := c.inList
	c.inList = true
	var items []Expr
	for !c.accept(closing) {
		items = append(items, c.element())
		if !c.accept(",") && !c.at(closing) {
			c.expected("`,` or `" + closing + "`")
		}
	}
	c.inList = outer
	return items
}

func (c *cursor) element() Expr {
	body := c.formula()
	if c.inSheet && (c.at("as") || c.at("to") || c.at("signed") || c.at("if")) {
		return new(c.item(body))
	}
	if !c.accept("for") {
		return body
	}
	loop := For{Body: body, Var: c.name()}
	c.require("in")
	if loop.In = c.formula(); c.accept("if") {
		loop.If = c.formula()
	}
	loop.Span = body.Range().Through(c.last)
	return &loop
}

// item reads the ways to show a formula that follow it.
func (c *cursor) item(formula Expr) Item {
	item := Item{Formula: formula, Places: -1}
	for {
		switch {
		case c.accept("as"):
			if kindOf(c.Peek()) != Quoted {
				c.expected("a label in quotes")
			}
			t := c.next()
			item.Label = &String{c.last, Unquote(t.Value)}
		case c.accept("to"):
			if item.Places = c.smallWhole("a number of places from 0 to 15", 15); !c.accept("place") {
				c.require("places")
			}
		case c.accept("signed"):
			item.Signed = true
		case c.accept("headline"):
			item.Headline = true
		case c.accept("if"):
			item.If = c.formula()
		default:
			item.Span = formula.Range().Through(c.last)
			return item
		}
	}
}

func (c *cursor) atOperatorWord() bool {
	return c.at("and") || c.at("or") || c.at("not") || c.at("if") || c.at("then") || c.at("else") || c.at("for") || c.at("in")
}

// atLinkWord reports whether the next word goes on with the statement, and so is no unit.
func (c *cursor) atLinkWord() bool {
	return c.atOperatorWord() || c.at("as") || c.at("to") || c.at("signed") || c.at("headline") || c.at("printed")
}
