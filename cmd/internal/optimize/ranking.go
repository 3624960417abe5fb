package optimize

import (
	"slices"

	"rules/runtime"
)

// entry is a candidate in brief: the place of each input's value on its axis, and what the goals come to.
type entry struct {
	digits []int64
	scores []runtime.Value
}

// ranking keeps the best entries, best first. Ties go to the earlier values, so
// it ends the same in whatever order, and by however many workers, it is filled.
type ranking struct {
	goals   []Goal
	top     int
	entries []entry
}

// compareOn is below zero if a is the better for one goal.
func (r *ranking) compareOn(goal int, a, b entry) int {
	if r.goals[goal].Maximize {
		return b.scores[goal].Compare(a.scores[goal])
	}
	return a.scores[goal].Compare(b.scores[goal])
}

func (r *ranking) compare(a, b entry) int {
	for goal := range r.goals {
		if order := r.compareOn(goal, a, b); order != 0 {
			return order
		}
	}
	return slices.Compare(a.digits, b.digits)
}

// place returns where an entry would go, and whether it has earned that. Along a front the
// first goal gets worse and the second better, so only the entry before can beat it on both.
func (r *ranking) place(e entry) (at int, earned bool) {
	at, _ = slices.BinarySearchFunc(r.entries, e, r.compare)
	if len(r.goals) == 1 {
		return at, at < r.top
	}
	return at, at == 0 || r.compareOn(1, e, r.entries[at-1]) < 0
}

// insert copies an entry to the place that it has earned, and drops those that it displaces.
func (r *ranking) insert(at int, e entry) {
	e = entry{slices.Clone(e.digits), slices.Clone(e.scores)}
	for i, score := range e.scores {
		e.scores[i] = score.Keep()
	}
	beaten := at
	for len(r.goals) == 2 && beaten < len(r.entries) && r.compareOn(1, e, r.entries[beaten]) <= 0 {
		beaten++
	}
	if r.entries = slices.Replace(r.entries, at, beaten, e); len(r.goals) == 1 {
		r.entries = r.entries[:min(len(r.entries), r.top)]
	}
}
