package eval

import "rules/lang/model"

// Step is one thing that a tracing evaluation did. It is the evaluation of an Expr, of
// a Loop for one item, of a Modifier, of a Row's cell or, failing all those, of a Def.
type Step struct {
	Value any
	Steps []*Step

	Expr     *model.Expr
	Loop     *model.Expr
	Modifier *model.Modifier
	Row      *model.Row
	Column   *model.Column

	// Def in Frame is the value worked out or, for an Expr, the one that it read.
	Def     *model.Def
	Frame   *Frame
	Formula *model.Formula

	Args  []any // the item of a Loop; a rounding's number and step; the dice rolled
	Faces []int
	Total any // after a Modifier
}

type trace struct {
	stack []*Step
	defs  map[slotKey]*Step
	taken map[Branch]bool
	kept  int
	muted int // while odds are counted, only values that outlast the count are kept
}

func newTrace() *trace {
	return &trace{stack: []*Step{{}}, defs: map[slotKey]*Step{}, taken: map[Branch]bool{}}
}

// traced reports whether an explanation shows e as a step of its own.
func traced(e *model.Expr) bool {
	switch e.Op {
	case model.Read, model.Member, model.Call, model.Cell, model.Lookup, model.Keyed, model.For:
		return true
	case model.Builtin:
		return !e.Is("^", "abs", "mod", "clamp", "log", "dice", "exists", "otherwise", "..")
	default:
		return false
	}
}

func (t *trace) current() *Step { return t.stack[len(t.stack)-1] }

// maxSteps bounds what one trace keeps.
const maxSteps = 300_000

func (t *trace) open(step *Step) *Step {
	if t.kept++; t.muted == 0 && t.kept < maxSteps {
		t.current().Steps = append(t.current().Steps, step)
	}
	t.stack = append(t.stack, step)
	return step
}

func (t *trace) close(value any) any {
	t.current().Value = value
	t.stack = t.stack[:len(t.stack)-1]
	return value
}

// reads notes which value the current step is the reading of.
func (t *trace) reads(f *Frame, def *model.Def) {
	if step := t.current(); step.Expr != nil {
		step.Frame, step.Def = f, def
	}
}

// traceDef keeps a value's working apart from whichever formula happened to need it first.
func (m *machine) traceDef(f *Frame, def *model.Def) any {
	t, step, muted := m.trace, &Step{Def: def, Frame: f}, m.trace.muted
	if def.Base == nil {
		step.Formula = def.Formula
	}
	if (muted == 0 || f.Held != nil && !def.Random) && t.kept < maxSteps {
		t.defs[slotKey{f, def.Slot}], t.muted = step, 0
	}
	t.stack = append(t.stack, step)
	value := t.close(m.derive(f, def))
	t.muted = muted
	m.noteWhen(f, def, value)
	return value
}

func (m *machine) traceCell(row *model.Row, column *model.Column, args []any) any {
	cell := row.Cells[column.Index]
	if m.trace.open(&Step{Row: row, Column: column, Formula: cell.Formula}); cell.Formula == nil {
		return m.trace.close(cell.Value)
	}
	return m.trace.close(m.cellFormula(column, cell.Formula, args))
}

// Traced runs do, on a tracing evaluation, and returns what it did as one step.
func (s Session) Traced(do func() any) *Step {
	step := s.m.trace.open(&Step{})
	s.m.trace.close(do())
	return step
}

// StepOf returns how a value was worked out, or nil if it was given.
func (e *Evaluation) StepOf(f *Frame, def *model.Def) *Step {
	return e.trace.defs[slotKey{f, def.Slot}]
}

// Peek returns a value that was given or is already computed, or nil.
func (f *Frame) Peek(def *model.Def) any { return f.slots[def.Slot] }
