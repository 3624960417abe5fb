package eval

import (
	"errors"
	"slices"
	"strings"

	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/vm"

	"rules/lang/model"
	"rules/lang/source"
	"rules/stdlib/num"
)

// Limits on one evaluation. A step is one instruction, and other work is priced to match.
const (
	MaxSteps    = 40_000_000
	MaxDepth    = 20_000  // formulas waiting on other formulas
	MaxItems    = 100_000 // in a list
	MaxOutcomes = 100_000
	MaxText     = 100_000 // bytes

	costOfRun     = 2
	costOfItem    = 4
	costOfFrame   = 16
	costOfOutcome = 30
)

// Missing is the cause of a value that waits on a required input.
type Missing struct{}

func (Missing) Error() string { return "an input is missing" }

var missing = &model.Absent{Cause: Missing{}}

// machine runs formulas. Its programs are bound to it, since expr's fast calls take no context.
type machine struct {
	memory
	evaluation *Evaluation
	trace      *trace

	frame  *Frame // of the formula that is running
	world  *world // nil unless dice may be rolled
	absent any    // why the last condition was neither yes nor no, or nil
	reads  Causes // of the value being worked out, so far

	programs []*vm.Program // by formula
	running  []activation  // VM.Run clears its stack, so each depth has a VM
	depth    int
	config   *conf.Config
	key      []byte
}

type activation struct {
	vm      *vm.VM
	formula *model.Formula // nil for a piece of one
	frame   *Frame
	budget  int // as it began
}

func newMachine() *machine {
	// With no config at all expr calls through reflection. This one has none of its built-ins.
	return &machine{config: &conf.Config{ShortCircuit: true, Optimize: true}}
}

func fail(at source.Place, format string, args ...any) *model.Absent {
	return &model.Absent{Cause: source.Errorf(at, format, args...)}
}

// failed reports an error at the formula that is running.
func (m *machine) failed(e *model.Expr, err error) *model.Absent {
	at := e.Place
	for i := m.depth - 1; at.File == nil && i >= 0; i-- {
		if f := m.running[i].formula; f != nil {
			at = f.Place
		}
	}
	return fail(at, "%v", err)
}

// ErrTooMuchWork ends every formula once the budget is gone.
var ErrTooMuchWork = errors.New("this takes more than 40,000,000 steps to work out, which is the limit")

var (
	errTooManyItems    = errors.New("this list would have more than 100,000 items, which is the limit")
	errTooManyOutcomes = errors.New("these rolls have more than 100,000 different outcomes, which is the limit")
	errTooMuchText     = errors.New("this text would be longer than 100,000 bytes, which is the limit")
)

// spend charges for work, and returns a failure once the budget is gone.
func (m *machine) spend(steps int) any {
	if m.budget -= steps; m.budget >= 0 {
		return nil
	}
	m.budget = -1
	return m.exhausted()
}

// exhausted blames the innermost formula that spent half the budget, or else the outermost.
// The one that is running may only be where the budget happened to end.
func (m *machine) exhausted() any {
	var at source.Place
	for i, a := range m.running[:min(m.depth, 100)] {
		if a.formula != nil && (i == 0 || a.budget > MaxSteps/2) {
			at = a.formula.Place
		}
	}
	return fail(at, "%v", ErrTooMuchWork)
}

// worse returns whichever is absent, a failure before a missing input and that before none, or else nil.
func worse(a, b any) any {
	x, aAbsent := a.(*model.Absent)
	y, bAbsent := b.(*model.Absent)
	switch {
	case aAbsent && (!bAbsent || y == model.None || x != model.None && x != missing):
		return x
	case bAbsent:
		return y
	}
	return nil
}

func isAbsent(v any) bool {
	_, absent := v.(*model.Absent)
	return absent
}

func (m *machine) number() *num.Num {
	s := &m.numbers
	if s.used == len(s.chunk) {
		s.grow(1)
	}
	s.used++
	return &s.chunk[s.used-1]
}

func (m *machine) formula(formula *model.Formula, f *Frame) any {
	if formula.ID < len(m.programs) && m.programs[formula.ID] != nil {
		return m.run(m.programs[formula.ID], formula, f)
	}
	if formula.Root.Op == model.Const {
		return formula.Root.Value
	}
	if formula.ID >= len(m.programs) {
		m.programs = append(m.programs, make([]*vm.Program, formula.ID+1-len(m.programs))...)
	}
	m.programs[formula.ID] = m.compile(m.merged(formula.Root))
	return m.run(m.programs[formula.ID], formula, f)
}

func (m *machine) run(program *vm.Program, formula *model.Formula, f *Frame) any {
	if m.budget -= costOfRun + len(program.Bytecode); m.budget < 0 {
		return m.exhausted()
	}
	const cycleCheck = 256
	if m.depth%cycleCheck == cycleCheck-1 {
		if failure := m.tooDeep(); failure != nil {
			return failure
		}
	}
	if m.depth == len(m.running) {
		m.running = append(m.running, activation{vm: &vm.VM{}})
	}
	a, outer := &m.running[m.depth], m.frame
	a.formula, a.frame, a.budget, m.frame = formula, f, m.budget, f
	m.depth++
	value, err := a.vm.Run(program, nil)
	m.depth--
	if m.frame = outer; err != nil {
		panic(err) // no operator of ours fails in this way, so it is a bug and not the user's mistake
	}
	return value
}

// tooDeep looks for a cycle that ran through a table cell, which the checker leaves to evaluation.
func (m *machine) tooDeep() any {
	seen := map[activation]int{}
	var last source.Place
	for i, a := range slices.Backward(m.running[max(m.depth-1024, 0):m.depth]) {
		if a.vm, a.budget = nil, 0; a.formula == nil {
			continue
		}
		last = a.formula.Place
		if end, again := seen[a]; again && a.frame.Held != nil {
			return cycleFailure(m.running[max(m.depth-1024, 0):][i:end])
		}
		seen[a] = i
	}
	if m.depth >= MaxDepth {
		m.budget = -1
		return fail(last, "formulas wait on each other more than 20,000 deep here, which is the limit; does a cell depend on itself?")
	}
	return nil
}

func cycleFailure(cycle []activation) any {
	cycle = slices.DeleteFunc(slices.Clone(cycle), func(a activation) bool { return a.formula == nil })
	slices.SortFunc(cycle, func(a, b activation) int { return strings.Compare(a.formula.Place.String(), b.formula.Place.String()) })
	mistake := source.Errorf(cycle[0].formula.Place, "this depends on itself, by way of a table cell")
	for _, a := range cycle[1:min(len(cycle), 10)] {
		mistake.Also(a.formula.Place, "through this")
	}
	return &model.Absent{Cause: mistake}
}

// piece is a part of a formula that its operator runs as often as it needs.
type piece struct {
	expr    *model.Expr
	program *vm.Program
}

func (m *machine) piece(p *piece, f *Frame) any {
	if p.program == nil {
		p.program = m.compile(m.lower(p.expr))
	}
	return m.run(p.program, nil, f)
}
