package eval

import (
	"math/rand/v2"
	"strconv"

	"rules/lang/model"
	"rules/stdlib/dice"
	"rules/stdlib/num"
)

// Odds are counted by running a formula once for every way that its rolls can fall.
// A world is one such count. It replays the formula along a path of choices, moving the
// last choice on each time, like an odometer.
//
// That alone is exponential, so a piece that rolls on its own (a call, a repeat, an operand)
// is collapsed: counted in a world of its own, with equal results merged, and offered to the
// outer world as one choice. If the piece reads a rolled name of an outer frame, that name's
// rolls are chosen in the world that owns the frame, so it keeps its one outcome; the piece's
// count then holds only for that outcome, and is not remembered.

type world struct {
	outer   *world
	barrier bool       // chance and mean roll every name afresh, so they own all older frames
	rng     *rand.Rand // if set, dice are rolled once and nothing is counted

	values map[slotKey]any // the rolled names, on this path
	path   []turn
	at     int
	impure bool // it has read a rolled name that an outer world owns
}

type slotKey struct {
	frame *Frame
	slot  int
}

// turn is a point on a path at which there are several ways to go.
type turn struct {
	site     site
	outcomes []Outcome
	taken    int
}

// site is a piece of a formula in one frame.
type site struct {
	expr  *model.Expr
	frame *Frame
}

// memoKey is all that a collapsed piece's outcomes depend on. The zero key is never remembered.
type memoKey struct {
	what  any
	frame *Frame
	args  string
}

// Outcome is a value with its chance.
type Outcome struct {
	Value  any
	Chance *num.Num
}

// spread is a result that is already a set of outcomes.
type spread []Outcome

func (m *machine) sampling() bool { return m.world != nil && m.world.rng != nil }

func (m *machine) counting() bool { return m.world != nil && m.world.rng == nil }

func (m *machine) computeInWorld(f *Frame, def *model.Def) any {
	inner, owner := m.world, m.world
	for ; !owner.barrier && owner != f.world; owner = owner.outer {
		owner.impure = owner.impure || def.Random
	}
	key := slotKey{f, def.Slot}
	if v, rolled := owner.values[key]; rolled {
		return v
	}
	m.world = owner
	v := m.define(f, def)
	if m.world = inner; !def.Random {
		f.slots[def.Slot] = v
		return v
	}
	if owner.values == nil {
		owner.values = map[slotKey]any{}
	}
	owner.values[key], m.budget = v, m.budget-costOfOutcome
	return v
}

// enumerate runs body along every path of a new world.
func (m *machine) enumerate(w *world, body func() any) []Outcome {
	var merged outcomes
	if w.outer, m.world = m.world, w; m.trace != nil {
		m.trace.muted++
		defer func() { m.trace.muted-- }()
	}
	for more := true; more && merged.failure == nil; more = w.advance() {
		value, chance := body(), num.One
		for _, t := range w.path {
			chance = m.number().Mul(chance, t.outcomes[t.taken].Chance)
			m.budget -= costOfItem + costOf(chance)
		}
		if several, ok := value.(spread); ok {
			m.mergeAll(&merged, several, chance)
		} else {
			m.merge(&merged, value, chance)
		}
	}
	m.world = w.outer
	return merged.result()
}

func (w *world) advance() bool {
	w.at = 0
	clear(w.values)
	for ; len(w.path) > 0; w.path = w.path[:len(w.path)-1] {
		if last := &w.path[len(w.path)-1]; last.taken+1 < len(last.outcomes) {
			last.taken++
			return true
		}
	}
	return false
}

// collapse counts body's outcomes in a world of its own, and gives the one that this path takes.
func (m *machine) collapse(e *model.Expr, key memoKey, body func(*world) any) any {
	w, here := m.world, site{e, m.frame}
	if w.at == len(w.path) || w.path[w.at].site != here {
		outcomes, known := m.memo[key]
		if !known {
			inner := &world{}
			if outcomes = m.enumerate(inner, func() any { return body(inner) }); key.what != nil && !inner.impure {
				if m.memo == nil {
					m.memo = map[memoKey][]Outcome{}
				}
				m.memo[key], m.memoReads = outcomes, m.memoReads|m.reads
			}
		} else {
			m.reads |= m.memoReads
		}
		if w.at == len(w.path) { // even a sure outcome takes a turn, so that replays stay in step
			w.path = append(w.path, turn{site: here, outcomes: outcomes})
		}
	}
	t := &w.path[w.at]
	w.at++
	return t.outcomes[t.taken].Value
}

// outcomes merges equal values.
type outcomes struct {
	list    []Outcome
	index   map[string]int
	failure any // ends the count
}

func (m *machine) merge(o *outcomes, value any, chance *num.Num) {
	if o.failure != nil {
		return
	}
	if isAbsent(value) && value != any(model.None) {
		o.failure = value
		return
	}
	m.key = appendKey(m.key[:0], value)
	if i, seen := o.index[string(m.key)]; seen {
		chance = m.number().Add(o.list[i].Chance, chance)
		o.list[i].Chance = chance
	} else {
		if o.index == nil {
			o.index = map[string]int{}
		}
		o.index[string(m.key)], o.list = len(o.list), append(o.list, Outcome{value, chance})
	}
	if o.failure = m.spend(costOfOutcome + len(m.key) + costOf(chance)); len(o.list) > MaxOutcomes {
		o.failure = m.failed(&model.Expr{}, errTooManyOutcomes)
	}
}

func (m *machine) mergeAll(o *outcomes, several []Outcome, scale *num.Num) {
	for i := 0; i < len(several) && o.failure == nil; i++ {
		m.merge(o, several[i].Value, m.number().Mul(scale, several[i].Chance))
	}
}

func (o *outcomes) result() []Outcome {
	if o.failure != nil {
		return certain(o.failure)
	}
	return o.list
}

func certain(value any) []Outcome { return []Outcome{{value, num.One}} }

// appendKey writes a value so that equal values of one type give equal bytes.
func appendKey(b []byte, value any) []byte {
	switch v := value.(type) {
	case *num.Num:
		b = v.AppendFraction(b)
	case bool:
		b = strconv.AppendBool(b, v)
	case string:
		b = strconv.AppendQuote(b, v)
	case *dice.Dice:
		b = append(b, v.String()...)
	case *model.Row:
		b = v.Number.AppendFraction(append(b, '#'))
	case *model.List:
		b = append(b, '[')
		for _, item := range v.Items {
			b = appendKey(b, item)
		}
		b = append(b, ']')
	case *Frame:
		if !v.settled {
			return append(strconv.AppendInt(append(b, '@'), int64(v.Serial), 10), ' ')
		}
		b = appendKey(append(b, '{'), v.Parent)
		for _, slot := range v.slots {
			b = appendKey(b, slot)
		}
	case *model.Absent:
		if b = append(b, '!'); v.Cause != nil {
			b = append(b, v.Cause.Error()...)
		}
	}
	return append(b, ' ')
}
