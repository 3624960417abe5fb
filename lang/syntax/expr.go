package syntax

import (
	"rules/lang/source"
	"rules/stdlib/num"
)

// Expr is a formula: a pointer to one of the types in this file, or to a Name.
type Expr interface{ Range() source.Span }

// Number is a number as written, with its unit.
type Number struct {
	source.Span
	Value   *num.Num
	Unit    []UnitTerm
	Percent bool
	Places  int // decimals written; two more for a percentage
}

// UnitTerm is one unit of a product such as usd per m^2.
type UnitTerm struct {
	Name  Name
	Power int
}

// Dice is dice as written: 2d6.
type Dice struct {
	source.Span
	Count, Sides *num.Num
}

// Text is a quoted text. It has one more piece than it has holes.
type Text struct {
	source.Span
	Pieces []string
	Holes  []Item
}

// Item is a formula with a way to show it, on a sheet or in a text.
type Item struct {
	source.Span
	Formula  Expr
	Label    *String
	Places   int // -1 if not given
	Signed   bool
	Headline bool
	If       Expr
}

// Field is Of.Name.
type Field struct {
	source.Span
	Of   Expr
	Name Name
}

// Index is Of[Keys].
type Index struct {
	source.Span
	Of   Expr
	Keys []Expr
}

// Call is Of(Args). An argument is an *Item only in a sheet's table of parts.
type Call struct {
	source.Span
	Of   Expr
	Args []Expr
}

// Unary is -X, +X or not X.
type Unary struct {
	source.Span
	Op string
	X  Expr
}

// Binary is X Op Y.
type Binary struct {
	source.Span
	Op   string
	X, Y Expr
}

// Interval is Low..High, where an open end is nil.
type Interval struct {
	source.Span
	Low, High Expr
}

// If is if Cond then Then else Else.
type If struct {
	source.Span
	Cond, Then, Else Expr
}

// List is [Items].
type List struct {
	source.Span
	Items []Expr
}

// For is Body for Var in In if If.
type For struct {
	source.Span
	Body, In, If Expr
	Var          Name
}

// Paren is (X).
type Paren struct {
	source.Span
	X Expr
}
