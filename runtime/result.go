package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/runtime/internal/eval"
)

// Result is one evaluation of a design. Each value is computed when first asked for,
// so the design must not change while its Result is in use.
type Result struct {
	design     *Design
	evaluation eval.Evaluation
	tracing    *eval.Evaluation // made when something is first explained
	problems   []Problem
	judged     bool
}

// Evaluate evaluates the design as it is now.
func (d *Design) Evaluate() *Result { return d.EvaluateInto(&Result{}) }

// EvaluateInto is Evaluate for many designs in turn: it reuses r's memory, and nothing else of it.
// Values that r gave before are then no longer valid, unless kept with Value.Keep.
func (d *Design) EvaluateInto(r *Result) *Result {
	r.design, r.tracing, r.problems, r.judged = d, nil, nil, false
	r.evaluation.Start(&d.rules.machines, d.top, false)
	return r
}

// Design returns the design that was evaluated.
func (r *Result) Design() *Design { return r.design }

// Eval evaluates a formula as if it stood in the part designed: "cost", "firepower(beam) / 2".
func (r *Result) Eval(formula string) (Value, error) {
	f, err := r.design.Formula(formula)
	if err != nil {
		return Value{}, err
	}
	value := r.Get(f)
	return value, value.Err()
}

// Get evaluates a formula that was checked before. See Value.Err.
func (r *Result) Get(f *Formula) Value {
	s := r.evaluation.Open()
	defer s.Close()
	return r.get(s, f)
}

func (r *Result) get(s eval.Session, f *Formula) Value {
	if failure := r.refuse(f); failure != nil {
		return Value{v: &model.Absent{Cause: failure}}
	}
	return Value{s.Formula(f.formula, r.evaluation.Root()), &f.formula.Root.Type}
}

func (r *Result) refuse(f *Formula) error {
	switch t := &f.formula.Root.Type; {
	case f.formula.Scope.Parent != r.evaluation.Root().Scope:
		return errOtherRules
	case f.Random():
		return source.Errorf(f.formula.Place, "this depends on a roll, so it has no one value").Hintf("ask for its odds, or for `mean(…)` or `chance(…)` of it")
	case t.Kind == model.PartOf && t.Scope.Def.Kind == model.Function:
		return source.Errorf(f.formula.Place, "`%s` gives several named values", t.Name()).Hintf("add a dot and one of their names")
	}
	return nil
}

var errOtherRules = errors.New("this formula was checked for another part or other rules")

// Values returns the part's inputs and values, but for those that depend on a roll.
func (r *Result) Values() []Named { return r.AppendValues(nil) }

// AppendValues appends what Values returns.
func (r *Result) AppendValues(values []Named) []Named {
	s, root := r.evaluation.Open(), r.evaluation.Root()
	defer s.Close()
	defs := r.design.rules.listing(root.Scope)
	values = slices.Grow(values, len(defs))[:len(values)+len(defs)]
	for i, def := range defs {
		named := &values[len(values)-len(defs)+i] // filled in place, which is much quicker than append
		named.Name, named.Value.t, named.Value.v = def.Path, &def.Type, s.Read(root, def)
	}
	return values
}

// Passes reports whether the design breaks no rule, and stops at the first that it does.
// Unlike Legal it leaves out the sheet, which can have an error too.
func (r *Result) Passes() bool {
	s := r.evaluation.Open()
	defer s.Close()
	return s.Judge(func(f eval.Finding) bool {
		severity, _ := r.severity(f)
		return severity == SeverityWarning || severity == SeverityWaived
	})
}

// Legal reports whether the design has no error and breaks no rule.
func (r *Result) Legal() bool {
	return !slices.ContainsFunc(r.Problems(), func(p Problem) bool { return p.Severity == SeverityError || p.Severity == SeverityBroken })
}

// Problems returns every error, broken rule, warning and waived rule.
func (r *Result) Problems() []Problem {
	if r.judged {
		return r.problems
	}
	r.judged, r.problems = true, slices.Clone(r.design.Warnings)
	s := r.evaluation.Open()
	defer s.Close()
	outOfRange, broken := "", false
	s.Judge(func(f eval.Finding) bool {
		if f.Fault == eval.Failure {
			r.fail(f.Frame, f.Cause)
			return true
		}
		if len(r.problems) > maxProblems { // only one that changes the verdict is still worth listing
			if severity, _ := r.severity(f); severity != SeverityBroken || broken {
				return !broken
			}
		}
		p := r.problem(s, f)
		broken = broken || p.Severity == SeverityBroken
		if r.problems = append(r.problems, p); p.Severity == SeverityBroken && (f.Fault == eval.OutOfRange || f.Fault == eval.Fractional) {
			outOfRange = cmp.Or(outOfRange, p.Rule)
		}
		return true
	})
	for f := range s.Distinct {
		for _, note := range f.Scope.Notes {
			if r.shown(s, f, note.Guard, nil) {
				r.need(s, f, note.Text)
			}
		}
	}
	r.needSheet(s, r.evaluation.Root())
	// Rules need not work for an input outside its range, so a failure then is the design's fault and not theirs.
	for i, p := range r.problems {
		if p.Severity == SeverityError && outOfRange != "" {
			r.problems[i].Severity, r.problems[i].Rule = SeverityBroken, outOfRange
		}
	}
	return r.problems
}

// maxProblems bounds what is listed for one design.
const maxProblems = 1000

// fail records an error once, however many values it reaches.
func (r *Result) fail(f *eval.Frame, cause error) {
	if cause == nil || len(r.problems) > maxProblems && !r.Legal() {
		return
	}
	p := problemOf(cause)
	same := func(q Problem) bool {
		return q.Message == p.Message && (q.Location == p.Location || p.Message == eval.ErrTooMuchWork.Error())
	}
	if !slices.ContainsFunc(r.problems, same) {
		p.Part = addressOf(f)
		r.problems = append(r.problems, p)
	}
}

// need evaluates a formula of the sheet, where a failure is the design's error.
func (r *Result) need(s eval.Session, f *eval.Frame, formula *model.Formula) any {
	value := s.Formula(formula, f)
	r.fail(f, failureOf(value))
	return value
}

func (r *Result) shown(s eval.Session, f *eval.Frame, guard *model.Def, cond *model.Formula) bool {
	on := s.On(f, guard)
	r.fail(f, failureOf(on))
	return on == true && (cond == nil || r.need(s, f, cond) == true)
}

func (r *Result) needSheet(s eval.Session, f *eval.Frame) {
	for _, section := range f.Scope.Sheet {
		r.needItems(s, f, section.Items)
	}
}

func (r *Result) needItems(s eval.Session, f *eval.Frame, items []*model.Item) {
	const costOfLine = 100
	for _, item := range items {
		if !s.Afford(costOfLine) {
			r.fail(f, source.Errorf(item.Formula.Place, "%v", eval.ErrTooMuchWork))
			return
		}
		if !r.shown(s, f, item.Guard, item.If) {
			continue
		}
		value := r.need(s, f, item.Formula)
		if item.Part == nil {
			continue
		}
		for _, part := range partsOf(value) {
			if item.Columns != nil {
				r.needItems(s, part.frame, item.Columns)
			} else if part.frame.Scope.Depth > f.Scope.Depth {
				r.needSheet(s, part.frame)
			}
		}
	}
}

func addressOf(f *eval.Frame) string {
	if f.Scope.Depth < 2 {
		return ""
	}
	address := f.Scope.Def.Name + selector(f.Parent.Held, f.Held)
	if f.Scope.Depth > 2 {
		return addressOf(f.Parent) + "." + address
	}
	return address
}

func ruleOf(f eval.Finding) string {
	if f.Check != nil {
		return rulePrefix(f.Frame.Scope) + f.Check.Path
	}
	return rulePrefix(f.Frame.Scope) + f.Input.Path
}

func (r *Result) severity(f eval.Finding) (severity Severity, excuse string) {
	switch {
	case f.Fault == eval.Failure:
		return SeverityError, ""
	case f.Check != nil && f.Check.Warn, f.Fault == eval.Unavailable && f.Input.Kind != model.Option:
		severity = SeverityWarning
	default:
		severity = SeverityBroken
	}
	for _, w := range r.design.waivers {
		for holder := f.Frame; holder != nil && f.Fault != eval.Omitted; holder = holder.Parent {
			if holder.Held == w.held && w.rule == syntax.Key(ruleOf(f)) {
				return SeverityWaived, w.reason
			}
		}
	}
	return severity, ""
}

func (r *Result) problem(s eval.Session, f eval.Finding) Problem {
	p := Problem{Rule: ruleOf(f), Part: addressOf(f.Frame)}
	p.Severity, p.Hint = r.severity(f)
	if f.Check == nil {
		p.Location, p.Message = locate(f.Input.Place), describeInput(s, f)
		return p
	}
	p.Location, p.origin = locate(f.Check.Place), origin{r, f.Check.Cond, f.Frame.Serial}
	if f.Check.Message != nil {
		p.Message, _ = r.need(s, f.Frame, f.Check.Message).(string)
	}
	if p.Message == "" {
		p.Message = "needs " + syntax.OneLine(f.Check.Cond.Place.Text())
	}
	return p
}

func describeInput(s eval.Session, f eval.Finding) string {
	input := f.Input
	show := func(v any) string { return model.Show(v, input.Type, model.Format{}) }
	switch value := s.Read(f.Frame, input.Unmodified()); f.Fault {
	case eval.Omitted:
		if input.Type.Kind == model.RowOf {
			return fmt.Sprintf("`%s` is missing: choose one of %s", input.Path, source.FirstOf(input.Type.Table.RowNames()))
		}
		return fmt.Sprintf("`%s` is missing: it takes %s", input.Path, input.Type)
	case eval.Fractional:
		return fmt.Sprintf("`%s` is %s, but must be a whole number", input.Path, show(value))
	case eval.Unavailable:
		return fmt.Sprintf("`%s` has no effect while `%s` is off", input.Path, input.Guard.Path)
	default:
		among := s.Formula(input.Range, f.Frame)
		allowed := "one of " + show(among)
		if interval, ok := among.(*eval.Interval); ok {
			switch {
			case interval.High == false:
				allowed = "at least " + show(interval.Low)
			case interval.Low == false:
				allowed = "at most " + show(interval.High)
			default:
				allowed = "from " + show(interval.Low) + " to " + show(interval.High)
			}
		}
		return fmt.Sprintf("`%s` is %s, but must be %s", input.Path, show(value), allowed)
	}
}
