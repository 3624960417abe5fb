package runtime

import (
	"slices"

	"rules/lang/model"
	"rules/lang/source"
	"rules/runtime/internal/eval"
)

// Sweep evaluates a design again and again as a few of its inputs change, and works out
// afresh only what they reach. It is for one goroutine at a time. A number that it gives
// is valid until the next Put, unless kept with Value.Keep.
type Sweep struct {
	design   *Design
	inputs   []*Input
	varied   []eval.Varied
	result   Result
	machines eval.Pool // its own, since sweeps on other cores would contend for the ruleset's
	started  bool
	changed  eval.Causes
	causes   eval.Causes
}

// Sweep starts on a copy of the design. Each input's part is picked now, as the design stands.
func (d *Design) Sweep(inputs ...*Input) (*Sweep, error) {
	s := &Sweep{design: d.Clone(), inputs: inputs}
	for _, in := range inputs {
		if in.part != d.root().Scope {
			return nil, in.failure(errOtherInput())
		}
		v, mistake := s.design.find(in)
		if mistake == nil && slices.Contains(s.varied, v) {
			mistake = source.Errorf(source.Place{}, "this is varied twice")
		}
		if mistake != nil {
			return nil, in.failure(mistake)
		}
		s.varied = append(s.varied, v)
	}
	return s, nil
}

// Put sets the i'th input.
func (s *Sweep) Put(i int, value Value) error {
	in, v := s.inputs[i], s.varied[i]
	if !in.takes(value) {
		return in.failure(errOtherInput())
	}
	if v.Def != nil && (value.v == nil || v.Held.Given[v.Def.Slot] == nil) {
		s.started = false
	}
	s.changed |= eval.CauseOf(i)
	return in.failure(s.design.store(v, value.v))
}

// Design returns a copy of the design as it is now.
func (s *Sweep) Design() *Design { return s.design.Clone() }

func (s *Sweep) current() *Result {
	r := &s.result
	switch {
	case !s.started:
		r.evaluation.StartVaried(&s.machines, s.design.top, s.varied)
	case s.changed != 0:
		r.evaluation.Revise(s.changed)
	default:
		return r
	}
	r.design, r.problems, r.judged, s.started, s.changed = s.design, nil, false, true, 0
	return r
}

func (s *Sweep) close(session eval.Session) {
	s.causes = session.Causes()
	session.Close()
}

// Passes reports whether the design breaks no rule, and stops at the first that it does.
// Unlike Legal it leaves out the sheet, which can have an error too.
func (s *Sweep) Passes() bool {
	session := s.current().evaluation.Open()
	defer s.close(session)
	return session.Passes(func(f eval.Finding) bool {
		severity, _ := s.result.severity(f)
		return severity == SeverityWarning || severity == SeverityWaived
	})
}

// Legal is Result.Legal.
func (s *Sweep) Legal() bool { return s.current().Legal() }

// Get is Result.Get.
func (s *Sweep) Get(f *Formula) Value {
	session := s.current().evaluation.Open()
	defer s.close(session)
	return s.result.get(session, f)
}

// Allowed returns the range that the rules declare for the i'th input, as the design is now:
// its ends, where it has them, or else a list of values. It gives neither if the part is not held.
func (s *Sweep) Allowed(i int) (low, high, list Value) {
	e, in := &s.current().evaluation, s.inputs[i]
	session := e.Open()
	defer s.close(session)
	frame := slices.IndexFunc(e.Frames, func(f *eval.Frame) bool { return f.Held == s.varied[i].Held })
	if frame < 0 || in.def == nil || in.def.Range == nil {
		return low, high, list
	}
	end := func(v any) Value {
		if v == false {
			return Value{}
		}
		return Value{v, in.typ()}.Keep()
	}
	switch among := session.Formula(in.def.Range, e.Frames[frame]).(type) {
	case *eval.Interval:
		low, high = end(among.Low), end(among.High)
	case *model.List:
		list = Value{among, new(in.typ().ListOf())}
	}
	return low, high, list
}

// Needed reports whether the i'th input went into the last answer of Get or Allowed, or the last no of
// Passes. That answer stays the same while only the other inputs change.
func (s *Sweep) Needed(i int) bool { return s.causes&eval.CauseOf(i) != 0 }
