package model

import (
	"strings"

	"rules/lang/keys"
	"rules/stdlib/num"
)

// Names returns the numbers that stand for the rows of a key, or for no and yes.
func (c *Column) Names() keys.Range {
	if c.Type.Table == nil {
		return keys.Between(num.Zero, num.One)
	}
	return keys.Between(num.Zero, num.Int(int64(len(c.Type.Table.Rows)-1)))
}

// KeyText says what a row matches now, or "" if that is no name or counted number.
// It may be less than was written, where a layer has cut the row in pieces.
func (r *Row) KeyText(column *Column) string {
	key := r.Box[column.Index]
	switch {
	case key.From.N == nil && key.To.N == nil:
		return "any"
	case column.Type.Kind != Number:
		return strings.Join(column.namesIn(key), "; ")
	case column.Counted:
		key = key.Wholes()
	}
	show := func(n *num.Num) string { return Show(n, column.Type, Format{}) }
	switch from, to := key.From, key.To; {
	case key.Empty():
		return ""
	case key.Value() != nil:
		return show(from.N)
	case from.N != nil && to.N != nil && !from.After && to.After:
		return show(from.N) + " to " + show(to.N)
	case to.N == nil && !from.After:
		return show(from.N) + " or more"
	}
	var ends []string
	if key.From.N != nil {
		ends = append(ends, map[bool]string{true: "over ", false: "from "}[key.From.After]+show(key.From.N))
	}
	if key.To.N != nil {
		ends = append(ends, map[bool]string{true: "up to ", false: "under "}[key.To.After]+show(key.To.N))
	}
	return strings.Join(ends, ", ")
}

func (c *Column) namesIn(key keys.Range) (names []string) {
	within := keys.Box{key.Wholes()}.Within(keys.Box{c.Names()})
	if within == nil {
		return nil
	}
	first, _ := within[0].From.N.Int64()
	last, _ := within[0].To.N.Int64()
	for i := first; i <= last; i++ {
		var value any = i == 1
		if c.Type.Table != nil {
			value = c.Type.Table.Rows[i]
		}
		names = append(names, Show(value, c.Type, Format{}))
	}
	return names
}
