package compare

import (
	"cmp"
	"hash/maphash"
	"slices"
	"sync"

	"rules/runtime"
)

// An edit touches a design if what it gave after differs from what its counterpart gave before,
// where giving nothing counts too. So a new row touches the designs that use it, a removed rule
// those that broke it, and an overridden formula those for which it comes out differently.

// editList is the edits between two rulesets, and which have touched a design.
type editList struct {
	find          sync.Once
	edits         []*edit
	before, after map[any][]int // the edits of each thing

	mu      sync.Mutex
	waiting int // how many are untouched
}

func (c *Comparison) editsBetween(before, after *runtime.Ruleset) *editList {
	c.mu.Lock()
	key := [2]*runtime.Ruleset{before, after}
	if c.edits == nil {
		c.edits = map[[2]*runtime.Ruleset]*editList{}
	}
	if c.edits[key] == nil {
		c.edits[key] = &editList{before: map[any][]int{}, after: map[any][]int{}}
	}
	l := c.edits[key]
	c.mu.Unlock()
	l.find.Do(func() {
		if before != after {
			l.edits = findEdits(before.Model(), after.Model())
		}
		l.waiting = len(l.edits)
		for i, e := range l.edits {
			for _, thing := range e.before {
				l.before[thing] = append(l.before[thing], i)
			}
			for _, thing := range e.after {
				l.after[thing] = append(l.after[thing], i)
			}
		}
	})
	return l
}

var seed = maphash.MakeSeed()

// digests sums up, for each edit, what its things gave in one evaluation.
func (l *editList) digests(result *runtime.Result, editsOf map[any][]int) []uint64 {
	sums := make([]uint64, len(l.edits))
	if len(editsOf) > 0 {
		result.Uses(func(what any, gave runtime.Value) {
			for _, i := range editsOf[what] {
				sums[i] += maphash.String(seed, gave.Exact())
			}
		})
	}
	return sums
}

func (l *editList) mark(before, after *runtime.Result) {
	l.mu.Lock()
	done := l.waiting == 0
	l.mu.Unlock()
	if done {
		return
	}
	was, now := l.digests(before, l.before), l.digests(after, l.after)
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, e := range l.edits {
		if !e.touched && was[i] != now[i] {
			e.touched = true
			l.waiting--
		}
	}
}

// untouched lists each edit once, however many rulesets or parts share it, and leaves out what is inside another.
func (c *Comparison) untouched() (edits []Edit) {
	c.mu.Lock()
	defer c.mu.Unlock()
	touched := map[spot]bool{}
	for _, l := range c.edits {
		for _, e := range l.edits {
			touched[e.spot] = touched[e.spot] || e.touched
		}
	}
	listed := map[spot]Edit{}
	for _, l := range c.edits {
		for _, e := range l.edits {
			if earlier, known := listed[e.spot]; !touched[e.spot] && (e.within == nil || touched[e.within.spot]) && (!known || len(e.What) < len(earlier.What)) {
				listed[e.spot] = e.Edit
			}
		}
	}
	for _, e := range listed {
		edits = append(edits, e)
	}
	slices.SortFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.What, b.What))
	})
	return edits
}
