package keys

import (
	"slices"

	"rules/stdlib/num"
)

// Index is one level of a search tree: the stretches of one key, between cuts.
type Index struct {
	Column int // the key that this level tests, or -1 at a leaf
	Row    int // at a leaf, the box that wins
	cuts   []Cut
	next   []*Index // next[i] follows cuts[i]
}

// Find returns the level below for a key, or nil if no row has it.
func (x *Index) Find(key *num.Num) *Index {
	low, high := 0, len(x.cuts)
	for low < high {
		middle := (low + high) / 2
		cut := x.cuts[middle]
		passed := !cut.After
		if cut.N != nil {
			order := num.Cmp(key, cut.N)
			passed = order > 0 || order == 0 && passed
		}
		if passed {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low == 0 {
		return nil
	}
	return x.next[low-1]
}

// Scale says what lies between the keys of a column.
type Scale uint8

// The scales.
const (
	Named      Scale = iota // nothing, and a name without a row is no hole
	Whole                   // numbers, of which only whole ones make a hole
	Continuous              // numbers
)

// Hole is a stretch between rows that no row covers.
type Hole struct {
	Column int
	Range  Range
	Above  int // a box just above it
}

// Survey is what building an index found.
type Survey struct {
	Index    *Index
	Overlaps [][2]int
	Holes    []Hole
	Reached  []bool // for each box, whether any key leads to it
	TooLarge bool
}

// maxWork bounds the tree, which crossing ranges in many columns would multiply.
const maxWork = 2_000_000

// Build indexes boxes, whose bounds must have been tightened.
// names says how many names each Named column has.
func Build(boxes []Box, scales []Scale, names []int) *Survey {
	b := builder{Survey: &Survey{Reached: make([]bool, len(boxes))}, boxes: boxes, scales: scales, names: names}
	// Names come first, so that holes are sought among the rows for each name.
	var order, all []int
	for column := range scales {
		order = append(order, column)
	}
	slices.SortStableFunc(order, func(i, j int) int { return min(int(scales[i]), 1) - min(int(scales[j]), 1) })
	for i := range boxes {
		all = append(all, i)
	}
	b.Index = b.level(order, all, true)
	return b.Survey
}

type builder struct {
	*Survey
	boxes  []Box
	scales []Scale
	names  []int
	work   int
}

// level indexes rows by the columns in order. Where a wildcard runs past all the names, the key is not listed.
func (b *builder) level(order, rows []int, listed bool) *Index {
	if len(order) == 0 {
		return b.leaf(rows, listed)
	}
	x := &Index{Column: order[0]}
	for _, row := range rows {
		x.cuts = append(x.cuts, b.boxes[row][x.Column].From, b.boxes[row][x.Column].To)
	}
	slices.SortFunc(x.cuts, compare)
	x.cuts = slices.CompactFunc(x.cuts, func(a, b Cut) bool { return compare(a, b) == 0 })
	x.next = make([]*Index, len(x.cuts))
	covering := make([][]int, len(x.cuts))
	for _, row := range rows {
		from, _ := slices.BinarySearchFunc(x.cuts, b.boxes[row][x.Column].From, compare)
		to, _ := slices.BinarySearchFunc(x.cuts, b.boxes[row][x.Column].To, compare)
		if b.work += to - from; b.work > maxWork {
			b.TooLarge = true
			return x
		}
		for i := from; i < to; i++ {
			covering[i] = append(covering[i], row)
		}
	}
	for i := 0; i+1 < len(x.cuts); i++ {
		stretch, scale := Range{From: x.cuts[i], To: x.cuts[i+1]}, b.scales[x.Column]
		if scale != Continuous {
			stretch = stretch.Wholes()
		}
		switch {
		case covering[i] != nil && scale != Named:
			x.next[i] = b.level(order[1:], covering[i], listed)
		case covering[i] != nil && !stretch.Empty():
			named, _ := Box{stretch}.Split(Box{Between(num.Zero, num.Int(int64(b.names[x.Column]-1)))})
			x.next[i] = b.level(order[1:], covering[i], listed && named != nil)
		case listed && scale != Named && !stretch.Empty():
			b.Holes = append(b.Holes, Hole{x.Column, stretch, covering[i+1][0]})
		}
	}
	return x
}

// leaf picks the row that names a key wherever any other does.
func (b *builder) leaf(rows []int, listed bool) *Index {
	best := rows[0]
	for _, row := range rows[1:] {
		if b.beats(row, best) {
			best = row
		}
	}
	for _, row := range rows {
		if row != best && !b.beats(best, row) {
			b.Overlaps = append(b.Overlaps, [2]int{min(best, row), max(best, row)})
			b.Reached[row] = true
		}
	}
	b.Reached[best] = b.Reached[best] || listed
	return &Index{Column: -1, Row: best}
}

func (b *builder) beats(i, j int) (beats bool) {
	for column, r := range b.boxes[i] {
		other := b.boxes[j][column]
		if r.Wild && !other.Wild {
			return false
		}
		beats = beats || other.Wild && !r.Wild
	}
	return beats
}
