package compare

import (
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
	waiting int             // how many are untouched, and could be touched
	extras  map[string]bool // see worthTracing
}

func (c *Comparison) editsBetween(before, after *runtime.Ruleset) *editList {
	c.mu.Lock()
	key := [2]*runtime.Ruleset{before, after}
	if c.edits == nil {
		c.edits = map[[2]*runtime.Ruleset]*editList{}
	}
	if c.edits[key] == nil {
		c.edits[key] = &editList{extras: map[string]bool{}, before: map[any][]int{}, after: map[any][]int{}}
	}
	l := c.edits[key]
	c.mu.Unlock()
	l.find.Do(func() {
		if before != after {
			l.edits = findEdits(before.Model(), after.Model())
		}
		for i, e := range l.edits {
			if !e.InPlay {
				l.waiting++
			}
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

// worthTracing spares most designs a trace, which takes several times as long as an evaluation. One that has not
// changed can be touched only through extras: values and notes that just one side has. Each need be seen only once.
func (l *editList) worthTracing(changed bool, extras []string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, extra := range extras {
		changed, l.extras[extra] = changed || !l.extras[extra], true
	}
	return changed && l.waiting > 0
}

func (l *editList) mark(before, after *runtime.Result) {
	now := l.digests(after, l.after)
	var was []uint64
	if l.needsBefore(now) {
		was = l.digests(before, l.before)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, e := range l.edits {
		if e.inQuestion(now[i]) && (e.before == nil || was[i] != now[i]) {
			e.touched = true
			l.waiting--
		}
	}
}

func (l *editList) needsBefore(now []uint64) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, e := range l.edits {
		if e.inQuestion(now[i]) && e.before != nil {
			return true
		}
	}
	return false
}

// inQuestion reports whether the edit may touch its first design, given the digest of what it gave that design.
func (e *edit) inQuestion(digest uint64) bool {
	return !e.touched && !e.InPlay && (digest != 0 || e.after == nil)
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
	slices.SortFunc(edits, inFileOrder)
	return edits
}
