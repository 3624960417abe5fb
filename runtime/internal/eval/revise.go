package eval

import (
	"slices"

	"rules/lang/model"
)

// A search evaluates one design again and again, with a few choices changed each time. So that
// it need not start afresh, each value notes its causes: the varied choices that it read, itself
// or through other values. When a choice changes, only the values that it caused are forgotten.
// Causes are noted as formulas run, so they cover cells, calls and odds alike, and leave out
// the branch not taken.

// Causes is a set of varied choices. The last bit serves for all from the 64th on.
type Causes uint64

// CauseOf returns the set that has only the i'th choice.
func CauseOf(i int) Causes { return 1 << min(i, 63) }

// Varied is a choice that changes: an input of Held or, if Def is nil, how many of it Holder holds.
type Varied struct {
	Holder, Held *Held
	Def          *model.Def
}

// revision is what an evaluation keeps in order to be revised.
type revision struct {
	varied   []Varied
	caused   []caused
	suspects []test // that have failed, latest first
}

// caused is a remembered value or verdict that some varied choice went into.
type caused struct {
	slot   *any
	causes Causes
}

// StartVaried is Start for a design that will be revised.
func (e *Evaluation) StartVaried(pool *Pool, top *Held, varied []Varied) {
	r := &e.revision
	r.varied, r.caused, r.suspects = varied, r.caused[:0], r.suspects[:0]
	e.start(pool, top, false, true)
}

// markVaried gives a part's frame room for its verdicts, and marks its varied choices.
func (e *Evaluation) markVaried(f *Frame) {
	f.verdicts = e.memory.slots.take(f.tests())
	clear(f.verdicts)
	for i, v := range e.revision.varied {
		if v.Def != nil && v.Held == f.Held {
			f.causes[v.Def.Slot] |= CauseOf(i)
		} else if v.Def == nil && v.Holder == f.Held {
			f.causes[v.Held.Scope.Def.Slot] |= CauseOf(i)
		}
	}
}

// Revise takes in the new values of the choices that have changed, none of which may be or have been nil.
func (e *Evaluation) Revise(changed Causes) {
	m, r := &e.memory, &e.revision
	if m.budget < 0 || m.nearlyFull() { // only a fresh start frees memory, or forgets a failure to finish
		e.StartVaried(e.pool, e.Frames[0].Held, r.varied)
		return
	}
	m.budget, m.memo, m.memoReads = MaxSteps, nil, 0
	kept := r.caused[:0]
	for _, c := range r.caused {
		if c.causes&changed != 0 {
			*c.slot = nil
		} else {
			kept = append(kept, c)
		}
	}
	r.caused = kept
	for i, v := range r.varied {
		if changed&CauseOf(i) != 0 {
			e.takeIn(v)
		}
	}
}

func (e *Evaluation) takeIn(v Varied) {
	for _, f := range e.Frames {
		if v.Def != nil && f.Held == v.Held {
			f.slots[v.Def.Slot] = v.Held.Given[v.Def.Slot]
		} else if v.Def == nil && f.Held == v.Holder {
			e.recount(f, v.Held.Scope)
		}
	}
	if v.Def == nil {
		e.Frames = slices.DeleteFunc(e.Frames, (*Frame).dropped)
	}
}

// recount lists a frame's parts of one kind again, and keeps the frames of those that it still holds.
func (e *Evaluation) recount(f *Frame, kind *model.Scope) {
	before, list := f.slots[kind.Def.Slot].(*model.List).Items, e.listFor(f.Held, kind)
	for _, line := range f.Held.Parts {
		if line.Scope != kind {
			continue
		}
		had := 0
		for had < len(before) && before[had].(*Frame).Held == line {
			had++
		}
		list.Items, before = append(list.Items, before[:min(had, line.Count)]...), before[had:]
		e.holdLine(f, line, list, had)
	}
	f.slots[kind.Def.Slot] = list
}

// dropped reports whether a part, or a holder of it, is a copy beyond the number now held.
func (f *Frame) dropped() bool {
	f.gone = f.gone || f.copy >= f.Held.Count || f.Parent != nil && f.Parent.gone
	return f.gone
}

// depend notes that what is being worked out has read a slot.
func (m *machine) depend(f *Frame, slot int) {
	if m.revising {
		m.reads |= f.causes[slot]
	}
}

// show prints a value. A part prints as the design names it, which no slot tells.
func (m *machine) show(value any, t model.Type, format model.Format) string {
	if m.revising && t.Kind == model.PartOf {
		m.reads = ^Causes(0)
	}
	return model.Show(value, t, format)
}

// remember notes the causes of what is about to be stored in a slot, and adds them to those of its reader.
func (m *machine) remember(slot *any, causes *Causes, reader Causes) {
	if *causes |= m.reads; *causes != 0 {
		m.evaluation.revision.caused = append(m.evaluation.revision.caused, caused{slot, *causes})
	}
	m.reads = reader | *causes
}

func (m *machine) deriveCaused(f *Frame, def *model.Def) any {
	reader := m.reads
	m.reads = 0
	v := m.derive(f, def)
	if def.Random { // it is kept only for one path, which ends within its reader
		m.reads |= reader
	} else {
		m.remember(&f.slots[def.Slot], &f.causes[def.Slot], reader)
	}
	return v
}

// Causes returns the varied choices that went into what the session has read.
func (s Session) Causes() Causes { return s.m.reads }

// Passes reports whether a varied design breaks no rule that is not excused. If it does not pass,
// Causes are those of the rule that it breaks. Rules that have failed before are tested first.
func (s Session) Passes(excused func(Finding) bool) bool {
	r := &s.m.evaluation.revision
	r.suspects = slices.DeleteFunc(r.suspects, func(t test) bool { return t.frame.gone })
	for i, t := range r.suspects {
		if !s.m.passes(t, excused) {
			copy(r.suspects[1:], r.suspects[:i])
			r.suspects[0] = t
			return false
		}
	}
	for f := range s.Distinct {
		for i, verdict := range f.verdicts {
			if verdict == nil && !s.m.passes(test{f, i}, excused) {
				r.suspects = slices.Insert(r.suspects, 0, test{f, i})
				return false
			}
		}
	}
	return true
}

// passes remembers only a pass, since a failure is asked for its causes.
func (m *machine) passes(t test, excused func(Finding) bool) bool {
	verdict := &t.frame.verdicts[t.index]
	if *verdict != nil {
		return true
	}
	m.reads = 0
	if finding, wrong := m.judge(t); wrong && !excused(finding) {
		return false
	}
	var causes Causes
	m.remember(verdict, &causes, 0)
	*verdict = true
	return true
}
