package eval

import (
	"rules/lang/model"
	"rules/stdlib/num"
)

// Fault says what is wrong with a design.
type Fault uint8

// The faults.
const (
	Fails       Fault = iota // a Check's condition is not yes
	Failure                  // a formula could not be evaluated: see Cause
	Omitted                  // a required Input has no value
	OutOfRange               // an Input is not in its range
	Fractional               // a whole Input has a fraction
	Unavailable              // an Input or option is chosen inside a block that is off
)

// Finding is one thing wrong with one part.
type Finding struct {
	Fault Fault
	Frame *Frame
	Check *model.Check
	Input *model.Def
	Cause error
}

// Judge tests every input and rule of every part, until found returns false. It reports whether it got to the end.
// Of several parts held by one line of the design, only the first is tested, since they are the same.
func (s Session) Judge(found func(Finding) bool) bool {
	for f := range s.Distinct {
		for i := range f.tests() {
			if finding, wrong := s.m.judge(test{f, i}); wrong && !found(finding) {
				return false
			}
		}
	}
	return true
}

// test is one of the inputs and checks of a part, by its place among them.
type test struct {
	frame *Frame
	index int
}

func (f *Frame) tests() int { return len(f.Scope.Inputs) + len(f.Scope.Checks) }

func (m *machine) judge(t test) (Finding, bool) {
	f, inputs := t.frame, t.frame.Scope.Inputs
	if t.index < len(inputs) {
		return m.judgeInput(f, inputs[t.index])
	}
	check := f.Scope.Checks[t.index-len(inputs)]
	holds := m.on(f, check.Guard)
	switch holds {
	case false:
		return Finding{}, false
	case true:
		holds = m.formula(check.Cond, f)
	}
	return findingOf(holds, Finding{Frame: f, Check: check})
}

// Distinct yields the frames of the design's parts, one for each line that holds any.
func (s Session) Distinct(yield func(*Frame) bool) {
	for _, f := range s.m.evaluation.Frames {
		if !f.Twin && !yield(f) {
			return
		}
	}
}

// findingOf judges a condition. One that waits on a missing input is not judged: that input is at fault.
func findingOf(holds any, finding Finding) (Finding, bool) {
	if absent, ok := holds.(*model.Absent); ok && absent != model.None {
		finding.Fault, finding.Cause = Failure, absent.Cause
	}
	return finding, holds != true && holds != any(missing)
}

func (m *machine) judgeInput(f *Frame, input *model.Def) (Finding, bool) {
	finding, base := Finding{Frame: f, Input: input}, input.Unmodified()
	if input.Guard != nil {
		if on := m.read(f, input.Guard); on != true {
			m.depend(f, base.Slot)
			given := f.Held.Given[base.Slot]
			finding.Fault = Unavailable
			return finding, on == false && given != nil && given != false && given != any(model.None)
		}
	}
	if input.Kind == model.Option {
		return finding, false
	}
	value := m.read(f, base)
	switch n, isNumber := value.(*num.Num); {
	case value == any(missing):
		finding.Fault = Omitted
		return finding, base.Formula == nil
	case value == any(model.None):
		return finding, false
	case isNumber && input.Type.Whole && !n.Whole():
		finding.Fault = Fractional
		return finding, true
	case input.Range == nil:
		return finding, false
	}
	finding.Fault = OutOfRange
	among := m.formula(input.Range, f)
	if list, isList := value.(*model.List); isList {
		for _, item := range list.Items {
			if holds := m.contains(among, item); holds != true {
				return findingOf(holds, finding)
			}
		}
		return finding, false
	}
	return findingOf(m.contains(among, value), finding)
}
