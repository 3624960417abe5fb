// Package keys is the geometry of table keys. Every key cell is a range of numbers
// (a name is its row's index), so a row is a box, and one search tree serves to look
// rows up and to find overlaps and holes.
package keys

import (
	"cmp"
	"slices"

	"rules/stdlib/num"
)

// Cut is a point between numbers: just before N, or just after it.
// With no N it is before or after all numbers.
type Cut struct {
	N     *num.Num
	After bool
}

func (c Cut) side() int {
	if c.After {
		return 1
	}
	return -1
}

func compare(a, b Cut) int {
	switch {
	case a.N == nil && b.N == nil:
		return cmp.Compare(a.side(), b.side())
	case a.N == nil:
		return a.side()
	case b.N == nil:
		return -b.side()
	}
	return cmp.Or(num.Cmp(a.N, b.N), cmp.Compare(a.side(), b.side()))
}

// Range is the numbers between two cuts.
type Range struct {
	From, To Cut
	Wild     bool // written as *, so it gives way to a row that names the key
	Bound    bool // written with < or >, so it gives way to a tighter bound
}

// Between returns the range that includes both ends. A nil end is open.
func Between(low, high *num.Num) Range { return Range{From: Cut{low, false}, To: Cut{high, true}} }

// Empty reports whether r holds no number.
func (r Range) Empty() bool { return compare(r.From, r.To) >= 0 }

// Value returns the one number in r, or its bound, or nil.
func (r Range) Value() *num.Num {
	switch {
	case r.Bound:
		return cmp.Or(r.From.N, r.To.N)
	case r.From.N != nil && r.To.N != nil && num.Cmp(r.From.N, r.To.N) == 0:
		return r.From.N
	}
	return nil
}

// Wholes narrows r to the first and last whole numbers in it.
func (r Range) Wholes() Range {
	inward := func(c Cut, way num.Direction, excluded bool, step int64) *num.Num {
		if c.N == nil {
			return nil
		}
		n := new(num.Num).Round(c.N, num.One, way)
		if excluded && c.N.Whole() {
			n.Add(n, num.Int(step))
		}
		return n
	}
	return Between(inward(r.From, num.Up, r.From.After, 1), inward(r.To, num.Down, !r.To.After, -1))
}

// Same reports whether r and s hold the same numbers.
func (r Range) Same(s Range) bool { return compare(r.From, s.From) == 0 && compare(r.To, s.To) == 0 }

// Box is a row's keys.
type Box []Range

// Compare orders boxes by their first key, then by the next.
func Compare(a, b Box) int { return slices.CompareFunc(a, b, compareRanges) }

// Within returns the part of b that is inside region, or nil.
func (b Box) Within(region Box) Box {
	inside, _ := b.Split(region)
	return inside
}

// Split returns the part of b that is inside region, or nil, and the parts that are outside.
func (b Box) Split(region Box) (inside Box, outside []Box) {
	for i, r := range region {
		if compare(b[i].To, r.From) <= 0 || compare(r.To, b[i].From) <= 0 {
			return nil, []Box{b}
		}
	}
	inside = slices.Clone(b)
	for i, r := range region {
		if compare(inside[i].From, r.From) < 0 {
			below := slices.Clone(inside)
			below[i].To, inside[i].From = r.From, r.From
			outside = append(outside, below)
		}
		if compare(r.To, inside[i].To) < 0 {
			above := slices.Clone(inside)
			above[i].From, inside[i].To = r.To, r.To
			outside = append(outside, above)
		}
	}
	return inside, outside
}

// Tighten returns the boxes with each bound cut off where a tighter one takes over,
// among the boxes whose other keys are the same.
func Tighten(boxes []Box) []Box {
	tight := make([]Box, len(boxes))
	for i, b := range boxes {
		tight[i] = slices.Clone(b)
	}
	for column := 0; len(boxes) > 0 && column < len(boxes[0]); column++ {
		var bounded []int
		for i, b := range boxes {
			if b[column].Bound {
				bounded = append(bounded, i)
			}
		}
		others := func(i, j int) (order int) {
			for c := 0; c < len(boxes[i]) && order == 0; c++ {
				if c != column {
					order = compareRanges(boxes[i][c], boxes[j][c])
				}
			}
			return order
		}
		slices.SortFunc(bounded, func(i, j int) int { return cmp.Or(others(i, j), compareRanges(boxes[i][column], boxes[j][column])) })
		for k := 1; k < len(bounded); k++ {
			i, j := bounded[k-1], bounded[k]
			switch lower, upper := boxes[i][column], boxes[j][column]; {
			case others(i, j) != 0 || lower.Same(upper):
			case upper.From.N == nil:
				tight[j][column].From = lower.To
			case lower.To.N == nil:
				tight[i][column].To = upper.From
			}
		}
	}
	for _, b := range tight {
		for i := range b {
			b[i].Bound = false
		}
	}
	return tight
}

func compareRanges(a, b Range) int { return cmp.Or(compare(a.From, b.From), compare(a.To, b.To)) }
