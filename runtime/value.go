package runtime

import (
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"rules/lang/model"
	"rules/lang/syntax"
	"rules/runtime/internal/eval"
	"rules/stdlib/num"
)

// Value is a number with its unit, a yes or no, a text, dice, a row, a part, a list, or none.
// The zero Value is none.
type Value struct {
	v any
	t *model.Type
}

func (v Value) typ() model.Type {
	if v.t == nil {
		return model.Type{}
	}
	return *v.t
}

// String prints the value as a sheet does: 1,250.5 kg.
func (v Value) String() string { return model.Show(v.v, v.typ(), model.Format{}) }

// InFull prints the value as String does, but so that no digit is lost: 6.481% (7/108).
func (v Value) InFull() string {
	n, ok := v.v.(*num.Num)
	if !ok || n.Approximate() || n.Rat().Denom().BitLen() > 64 {
		return v.String()
	}
	if places, ends := n.Places(); !ends {
		return v.String() + " (" + n.String() + ")"
	} else if places > 4 {
		return v.Exact()
	}
	return v.String()
}

// Exact prints the value with nothing rounded, as a design's line takes it: 1/3 t, "AC/5".
func (v Value) Exact() string {
	switch value := v.v.(type) {
	case *num.Num:
		text, suffix := value.String(), ""
		if v.typ().Percent {
			value, suffix = new(num.Num).Mul(value, num.Int(100)), "%"
		}
		if places, ends := value.Places(); ends {
			text = value.Fixed(places) + suffix
		}
		return v.typ().Unit.Attach(text)
	case string:
		return syntax.Quote(value)
	case *model.Row:
		if strings.ContainsAny(value.Name, `,;#"{}[]()`) {
			return syntax.Quote(value.Name)
		}
	case *model.List:
		items := make([]string, len(value.Items))
		for i, item := range v.Items() {
			items[i] = item.Exact()
		}
		return "[" + strings.Join(items, "; ") + "]"
	case *model.Absent, nil:
		return "none"
	}
	return v.String()
}

// Exists reports whether there is a value: it is not none, and nothing is missing or has failed.
func (v Value) Exists() bool {
	_, absent := v.v.(*model.Absent)
	return !absent && v.v != nil
}

// Err returns why the value could not be computed. It is nil for none, and for a value that waits on a missing input.
func (v Value) Err() error {
	if cause := failureOf(v.v); cause != nil {
		return errorOf(cause)
	}
	return nil
}

func failureOf(value any) error {
	if absent, ok := value.(*model.Absent); ok && absent.Cause != error(eval.Missing{}) { //nolint:errorlint // never wrapped
		return absent.Cause
	}
	return nil
}

// IsNumber reports whether the value is a number.
func (v Value) IsNumber() bool {
	_, ok := v.v.(*num.Num)
	return ok
}

// Rat returns a number, in its Unit. An approximate number has 15 digits.
func (v Value) Rat() (*big.Rat, bool) {
	if n, ok := v.v.(*num.Num); ok {
		return new(big.Rat).Set(n.Rat()), true
	}
	return nil, false
}

// Float returns the float64 nearest to a number, in its Unit.
func (v Value) Float() (float64, bool) {
	if n, ok := v.v.(*num.Num); ok {
		return n.Float(), true
	}
	return 0, false
}

// Approximate reports whether the value is a number that came from an irrational root or power.
func (v Value) Approximate() bool {
	n, ok := v.v.(*num.Num)
	return ok && n.Approximate()
}

// Bool returns a yes or no.
func (v Value) Bool() (yes, ok bool) {
	yes, ok = v.v.(bool)
	return yes, ok
}

// Items returns the items of a list, or nil.
func (v Value) Items() []Value {
	list, ok := v.v.(*model.List)
	if !ok {
		return nil
	}
	items, t := make([]Value, len(list.Items)), v.typ().Item()
	for i, item := range list.Items {
		items[i] = Value{item, &t}
	}
	return items
}

// Unit returns the unit of a number, or "".
func (v Value) Unit() string {
	if v.t == nil || len(v.t.Unit) == 0 {
		return ""
	}
	return v.t.Unit.String()
}

// Compare orders values: numbers exactly, others by how they print, and absent ones last.
// It takes no account of units, so it is for values of one formula.
func (v Value) Compare(other Value) int {
	a, aOK := v.v.(*num.Num)
	b, bOK := other.v.(*num.Num)
	switch {
	case aOK && bOK:
		return num.Cmp(a, b)
	case v.Exists() && !other.Exists():
		return -1
	case !v.Exists() && other.Exists():
		return 1
	}
	return strings.Compare(v.String(), other.String())
}

// Keep returns a number that stays valid when its Result is reused.
func (v Value) Keep() Value {
	if n, ok := v.v.(*num.Num); ok {
		v.v = new(*n)
	}
	return v
}

// AppendJSON appends the value as JSON. A number is not rounded for display, and is in its Unit.
func (v Value) AppendJSON(b []byte) []byte {
	switch value := v.v.(type) {
	case *num.Num:
		return value.AppendDecimal(b)
	case bool:
		return strconv.AppendBool(b, value)
	case *model.List:
		b = append(b, '[')
		for i, item := range v.Items() {
			if i > 0 {
				b = append(b, ',')
			}
			b = item.AppendJSON(b)
		}
		return append(b, ']')
	case string:
		return AppendJSONString(b, value)
	case fmt.Stringer:
		return AppendJSONString(b, value.String())
	}
	return append(b, "null"...)
}

// AppendJSONString appends text as a JSON string.
func AppendJSONString(b []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted, _ := json.Marshal(text) // a string always marshals
			return append(b, quoted...)
		}
	}
	return append(append(append(b, '"'), text...), '"')
}

// MarshalJSON implements json.Marshaler.
func (v Value) MarshalJSON() ([]byte, error) { return v.AppendJSON(nil), nil }

// Named is a value with its name.
type Named struct {
	Name  string
	Value Value
}
