package model

import (
	"fmt"
	"slices"
	"strings"

	"rules/stdlib/dice"
	"rules/stdlib/num"
	"rules/stdlib/unit"
)

// A value is a *num.Num, bool, string, *dice.Dice, *Row, *List or *Absent, or the
// evaluator's frame of a part or call. Values are never changed once made.

// List is a list of values, none of which is a list.
type List struct{ Items []any }

// Absent stands where there is no value. Whatever is computed from it is absent too.
type Absent struct {
	Cause error // nil for none
}

// None is the value that does not apply.
var None = &Absent{}

// Kind is the kind of a type.
type Kind uint8

// The kinds. Any fits everywhere: it is the type of none, of the items of an
// empty list, and of a formula whose mistake has been reported.
const (
	Any Kind = iota
	Number
	Bool
	Text
	Dice
	RowOf
	PartOf
)

// Type is what the checker knows of a value.
type Type struct {
	Kind    Kind
	List    bool
	Whole   bool // declared whole
	Percent bool // prints as a percentage
	Zero    bool // a bare 0, which fits any unit
	Unit    unit.Unit
	Table   *Table
	Scope   *Scope // of a part, or of a function's named values
}

// Item returns the type of a list's items.
func (t Type) Item() Type {
	t.List = false
	return t
}

// ListOf returns the type of a list of t.
func (t Type) ListOf() Type {
	t.List = true
	return t
}

// Is reports whether t is a single value of a kind.
func (t Type) Is(kind Kind) bool { return t.Kind == kind && !t.List }

// Interchangeable reports whether a value of type a is, as it stands, one of type b.
func Interchangeable(a, b Type) bool {
	factor, convertible := a.Unit.To(b.Unit)
	return a.Kind == b.Kind && a.List == b.List && a.Table == b.Table && (a.Zero || convertible && num.Cmp(factor, num.One) == 0)
}

// Name returns the type as a declaration writes it.
func (t Type) Name() string {
	switch {
	case t.List:
		return "list of " + t.Item().Name()
	case t.Kind == RowOf:
		return t.Table.Name
	case t.Kind == PartOf:
		return t.Scope.Def.Name
	case len(t.Unit) > 0:
		return t.Unit.String()
	case t.Whole:
		return "whole"
	}
	return [...]string{"none", "number", "bool", "text", "dice"}[t.Kind]
}

// String describes the type in a sentence.
func (t Type) String() string {
	switch {
	case t.List && t.Kind == Any:
		return "a list"
	case t.List:
		return "a " + t.Name()
	case t.Kind == RowOf:
		return "a row of `" + t.Name() + "`"
	case t.Kind == PartOf && t.Scope.Def.Kind == Function:
		return "the named values of `" + t.Name() + "`"
	case t.Kind == PartOf:
		return "the part `" + t.Name() + "`"
	case len(t.Unit) > 0:
		return "a number in " + t.Name()
	}
	return [...]string{"none", "a plain number", "a yes or no", "text", "dice"}[t.Kind]
}

// Format says how a number is printed.
type Format struct {
	Fixed  bool
	Places int
	Signed bool
}

// Dash is how an absent value prints.
const Dash = "—"

// Show prints a value of type t for a person.
func Show(value any, t Type, format Format) string {
	switch v := value.(type) {
	case *num.Num:
		return showNumber(v, t, format)
	case bool:
		if v {
			return "yes"
		}
		return "no"
	case string:
		return v
	case *List:
		items := make([]string, len(v.Items))
		for i, item := range v.Items {
			items[i] = Show(item, t, format)
		}
		if slices.ContainsFunc(items, func(item string) bool { return strings.Contains(item, ",") }) {
			return strings.Join(items, "; ")
		}
		return strings.Join(items, ", ")
	case fmt.Stringer:
		return v.String()
	}
	return Dash
}

func showNumber(n *num.Num, t Type, format Format) string {
	if t.Percent {
		n = new(num.Num).Mul(n, num.Int(100))
	}
	var text string
	if format.Fixed {
		text = num.Group(n.Fixed(format.Places))
	} else {
		text = num.Group(n.Short())
	}
	if format.Signed && n.Sign() > 0 {
		text = "+" + text
	}
	if n.Approximate() && !format.Fixed {
		text = "~" + text
	}
	if t.Percent {
		text += "%"
	}
	return t.Unit.Attach(text)
}

// Same reports whether two values of one type are equal.
func Same(a, b any) bool {
	switch a := a.(type) {
	case *num.Num:
		b, ok := b.(*num.Num)
		return ok && num.Cmp(a, b) == 0
	case *dice.Dice:
		b, ok := b.(*dice.Dice)
		return ok && a.String() == b.String()
	case *List:
		b, ok := b.(*List)
		return ok && slices.EqualFunc(a.Items, b.Items, Same)
	}
	return a == b
}
