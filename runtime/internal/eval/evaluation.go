// Package eval is the one evaluator. It lowers each checked formula to a program for
// expr's virtual machine, whose operators are calls on our exact numbers.
//
// Values live in frames, one for each part held and each function called, and are computed
// when first read. Nothing panics: none, a missing input and a failure all travel as a
// *model.Absent, which every operator passes on.
package eval

import (
	"math/rand/v2"
	"sync"

	"rules/lang/model"
	"rules/stdlib/num"
)

// Held is a part as a design chooses it.
type Held struct {
	Scope *model.Scope
	Given []any // by slot; nil where the design is silent
	Parts []*Held
	Count int
}

// NewHeld returns one part with nothing chosen.
func NewHeld(scope *model.Scope) *Held {
	return &Held{Scope: scope, Given: make([]any, len(scope.Slots)), Count: 1}
}

// Frame holds the values of one part or one call.
type Frame struct {
	Scope  *model.Scope
	Parent *Frame
	Held   *Held // nil for a call
	Serial int   // for a part, its index in Frames
	Twin   bool  // it, or a holder, is a second or later copy of one line of the design

	slots   []any
	world   *world // in which it was made
	settled bool   // all its values are fixed, rolled or not
	copy    int    // which of the parts that its line holds, from 0

	// For an evaluation that is revised:
	causes   []Causes // by slot
	verdicts []any    // by test; true once it has passed
	gone     bool     // it is no longer held
}

// String names a part by its first input, or else by its kind.
func (f *Frame) String() string {
	if first := f.Scope.FirstInput(); first != nil && f.Held != nil {
		if given := f.Held.Given[first.Unmodified().Slot]; given != nil && (first.Type.Kind != model.Number || first == f.Scope.Key) {
			return model.Show(given, first.Type, model.Format{})
		}
	}
	return f.Scope.Def.Title()
}

// Pool keeps the machines of one ruleset. It is safe for concurrent use.
type Pool struct {
	mu   sync.Mutex
	idle [2][]*machine // plain and tracing
}

// Evaluation is the state of one design being evaluated. It is for one goroutine at a time.
type Evaluation struct {
	Frames []*Frame // the top of the ruleset, then each part before those that it holds

	pool     *Pool
	memory   memory
	trace    *trace // nil unless tracing
	revision revision
}

// memory is what an evaluation has allocated and spent. A machine borrows it while it works.
type memory struct {
	numbers   slab[num.Num]
	slots     slab[any]
	frames    slab[Frame]
	lists     slab[model.List]
	causes    slab[Causes]
	revising  bool
	budget    int
	serial    int
	memo      map[memoKey][]Outcome
	memoReads Causes // all that may have gone into memo
}

// slab hands out pieces of a chunk. A full chunk is left to those who point into it.
type slab[T any] struct {
	chunk []T
	used  int
}

func (s *slab[T]) take(n int) []T {
	if s.used+n > len(s.chunk) {
		s.grow(n)
	}
	s.used += n
	return s.chunk[s.used-n : s.used : s.used]
}

const largestChunk = 16 << 10

func (s *slab[T]) grow(n int) {
	s.chunk, s.used = make([]T, max(n, min(2*len(s.chunk)+16, largestChunk))), 0
}

// nearlyFull reports whether starting afresh would soon save a new chunk.
func (m *memory) nearlyFull() bool {
	return max(m.numbers.used, m.slots.used, m.causes.used, m.lists.used, 8*m.frames.used) > largestChunk*7/8
}

// Start begins on a design, held by top. It reuses e's memory, so values from before are lost.
func (e *Evaluation) Start(pool *Pool, top *Held, tracing bool) { e.start(pool, top, tracing, false) }

func (e *Evaluation) start(pool *Pool, top *Held, tracing, revising bool) {
	e.pool, e.Frames, e.trace = pool, e.Frames[:0], nil
	m := &e.memory
	m.numbers.used, m.slots.used, m.frames.used, m.lists.used, m.causes.used = 0, 0, 0, 0, 0
	m.budget, m.serial, m.memo, m.revising = MaxSteps, 0, nil, revising
	if tracing {
		e.trace = newTrace()
	}
	e.hold(top, nil, 0)
}

func (m *memory) newFrame(scope *model.Scope, parent *Frame) *Frame {
	f := &m.frames.take(1)[0]
	*f = Frame{}
	f.Scope, f.Parent, f.Serial, f.slots = scope, parent, m.serial, m.slots.take(len(scope.Slots))
	m.serial, m.budget = m.serial+1, m.budget-costOfFrame-costOfItem*len(f.slots)
	if m.revising {
		f.causes = m.causes.take(len(f.slots))
		clear(f.causes)
	}
	return f
}

func (m *memory) newList(items []any) *model.List {
	list := &m.lists.take(1)[0]
	list.Items = items
	return list
}

var noItems = &model.List{}

func (e *Evaluation) hold(h *Held, parent *Frame, nth int) *Frame {
	f := e.memory.newFrame(h.Scope, parent)
	f.Held, f.copy, f.Twin, e.Frames = h, nth, nth > 0 || parent != nil && parent.Twin, append(e.Frames, f)
	if copy(f.slots, h.Given); e.memory.revising {
		e.markVaried(f)
	}
	for _, part := range h.Parts {
		if parent == nil {
			e.hold(part, f, 0)
			continue
		}
		slot := &f.slots[part.Scope.Def.Slot]
		if *slot == nil {
			*slot = e.listFor(h, part.Scope)
		}
		e.holdLine(f, part, (*slot).(*model.List), 0)
	}
	return f
}

// listFor returns an empty list with room for all the parts of one kind.
func (e *Evaluation) listFor(holder *Held, kind *model.Scope) *model.List {
	count := 0
	for _, part := range holder.Parts {
		if part.Scope == kind {
			count += part.Count
		}
	}
	return e.memory.newList(e.memory.slots.take(count)[:0])
}

// holdLine adds the parts that one line of the design holds, from the nth on.
func (e *Evaluation) holdLine(holder *Frame, line *Held, list *model.List, nth int) {
	for ; nth < line.Count; nth++ {
		list.Items = append(list.Items, e.hold(line, holder, nth))
	}
}

// Root returns the frame of the part designed or, if there is none, the top.
func (e *Evaluation) Root() *Frame { return e.Frames[min(1, len(e.Frames)-1)] }

func (e *Evaluation) kind() int {
	if e.trace != nil {
		return 1
	}
	return 0
}

// Session is an evaluation with a machine at work on it. It must be closed.
type Session struct{ m *machine }

// Open borrows a machine.
func (e *Evaluation) Open() Session {
	var m *machine
	e.pool.mu.Lock()
	if idle := &e.pool.idle[e.kind()]; len(*idle) > 0 {
		m, *idle = (*idle)[len(*idle)-1], (*idle)[:len(*idle)-1]
	}
	e.pool.mu.Unlock()
	if m == nil {
		m = newMachine()
	}
	m.evaluation, m.memory, m.trace, m.reads = e, e.memory, e.trace, 0
	return Session{m}
}

// Close gives the machine back.
func (s Session) Close() {
	m, e := s.m, s.m.evaluation
	e.memory, m.evaluation, m.memory, m.trace, m.frame = m.memory, nil, memory{}, nil, nil
	e.pool.mu.Lock()
	e.pool.idle[e.kind()] = append(e.pool.idle[e.kind()], m)
	e.pool.mu.Unlock()
}

// Read returns a value of a frame.
func (s Session) Read(f *Frame, def *model.Def) any { return s.m.handOver(s.m.read(f, def)) }

// Member returns a value of what may be a frame, or else what is absent.
func (s Session) Member(of any, def *model.Def) any { return s.m.member(of, def) }

// On returns whether a guard, which may be nil, is on: a bool, or what kept it from being known.
func (s Session) On(f *Frame, guard *model.Def) any { return s.m.on(f, guard) }

// frameFor gives a formula that is no part of the ruleset a frame of its own.
func (m *machine) frameFor(formula *model.Formula, f *Frame) *Frame {
	if formula.Scope != f.Scope {
		return m.call(formula.Scope, f)
	}
	return f
}

// Formula evaluates a formula of f's part.
func (s Session) Formula(formula *model.Formula, f *Frame) any {
	return s.m.handOver(s.m.formula(formula, s.m.frameFor(formula, f)))
}

// Odds returns every outcome of a formula with its chance.
func (s Session) Odds(formula *model.Formula, f *Frame) []Outcome {
	return s.m.enumerate(&world{barrier: true}, func() any { return s.Formula(formula, f) })
}

// FieldOdds returns every outcome of one named value of the function that a formula calls.
func (s Session) FieldOdds(formula *model.Formula, field *model.Def, f *Frame) []Outcome {
	return s.m.enumerate(&world{barrier: true}, func() any { return s.m.member(s.Formula(formula, f), field) })
}

// Rolling has dice fall by rng during do. Each name keeps its outcome throughout.
func (s Session) Rolling(rng *rand.Rand, do func()) {
	s.m.world = &world{barrier: true, rng: rng}
	do()
	s.m.world = nil
}
