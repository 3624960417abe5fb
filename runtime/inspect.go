package runtime

import (
	"rules/lang/model"
	"rules/lang/syntax"
	"rules/stdlib/num"
)

// Formula returns the line's formula as the sheet writes it, or "" if it has none.
func (l Line) Formula() string {
	if l.origin.formula == nil {
		return ""
	}
	return syntax.OneLine(l.origin.formula.Place.Text())
}

// Part returns the address of the inner part that the line is about, or "".
func (l Line) Part() string {
	if l.origin.result == nil {
		return ""
	}
	return addressOf(l.origin.result.evaluation.Frames[l.origin.frame])
}

// Minus returns the difference of two numbers in one unit, which may come from different rulesets. Of anything else it is none.
func (v Value) Minus(other Value) Value {
	a, aOK := v.v.(*num.Num)
	b, bOK := other.v.(*num.Num)
	if !aOK || !bOK || v.Unit() != other.Unit() {
		return Value{}
	}
	return Value{new(num.Num).Sub(a, b), v.t}
}

// Same reports whether two values are equal, though they may come from different rulesets.
func (v Value) Same(other Value) bool {
	if v.IsNumber() || other.IsNumber() {
		return model.Same(v.v, other.v) && v.Unit() == other.Unit()
	}
	return v.v == other.v || v.Exact() == other.Exact()
}

// ValueOf wraps a constant of a Ruleset's Model, such as a cell or a default.
func ValueOf(constant any, t model.Type) Value { return Value{constant, &t} }

// IsList reports whether the value is a list.
func (v Value) IsList() bool { return v.typ().List }
