package runtime

import (
	"rules/lang/model"
	"rules/runtime/internal/eval"
)

// Cell is one cell of a table, as Result.Uses names it.
type Cell struct {
	Row    *model.Row
	Column *model.Column
}

// Uses evaluates the design's rules, values and sheet with a trace, and calls used for each thing in
// Ruleset.Model that bore on it, once or more, with what that gave:
//
//   - a *model.Def that was worked out or chosen, an option or `when` that is on, or a part that is held
//   - a *model.Modifier that applied, with its amount
//   - a *model.Check that does not hold, and a *model.Note that is shown
//   - a *model.Row that was chosen or looked up, and a Cell that was read
func (r *Result) Uses(used func(what any, gave Value)) {
	traced := &Result{design: r.design}
	traced.evaluation.Start(&r.design.rules.machines, r.design.top, true)
	s, root := traced.evaluation.Open(), traced.evaluation.Root()
	defer s.Close()
	u := usage{&traced.evaluation, used, map[*eval.Frame]bool{}}
	u.step(s.Traced(func() any {
		s.Judge(func(f eval.Finding) bool {
			if f.Check != nil {
				used(f.Check, Value{v: false})
			}
			return true
		})
		for _, def := range r.design.rules.listing(root.Scope) {
			s.Read(root, def)
		}
		traced.needSheet(s, root)
		for f := range s.Distinct {
			for _, note := range f.Scope.Notes {
				if s.On(f, note.Guard) == true {
					used(note, Value{v: s.Formula(note.Text, f)})
				}
			}
		}
		return nil
	}))
	for f := range s.Distinct {
		u.frame(f)
	}
}

type usage struct {
	evaluation *eval.Evaluation
	used       func(any, Value)
	seen       map[*eval.Frame]bool
}

func (u usage) frame(f *eval.Frame) {
	if f == nil || u.seen[f] {
		return
	}
	u.seen[f] = true
	if f.Scope.Def != nil && f.Scope.Result == nil {
		u.used(f.Scope.Def, Value{})
	}
	for _, def := range f.Scope.Slots {
		value := f.Peek(def)
		if value == nil {
			continue
		}
		if step := u.evaluation.StepOf(f, def); step != nil {
			u.step(step)
		}
		u.rows(value)
		switch off := value == false && (def.Kind == model.Option || def.Kind == model.When); {
		case def == f.Scope.Result:
			u.used(f.Scope.Def, Value{value, &def.Type})
		case !off && def.Kind != model.Part && (def.Guard == nil || f.Peek(def.Guard) == true):
			u.used(def, Value{value, &def.Type})
		}
	}
}

func (u usage) step(step *eval.Step) {
	switch row, isRow := step.Value.(*model.Row); {
	case step.Modifier != nil:
		u.used(step.Modifier, Value{step.Value, &step.Modifier.Amount.Root.Type})
	case step.Row != nil:
		u.used(step.Row, Value{})
		u.used(Cell{step.Row, step.Column}, Value{step.Value, &step.Column.Type})
		u.rows(step.Value)
	case isRow && step.Expr != nil && step.Expr.Op == model.Lookup:
		u.used(row, Value{})
	}
	if step.Frame != nil && step.Frame.Held == nil {
		u.frame(step.Frame)
	}
	for _, inner := range step.Steps {
		u.step(inner)
	}
}

func (u usage) rows(value any) {
	switch value := value.(type) {
	case *model.Row:
		u.used(value, Value{})
	case *model.List:
		for _, item := range value.Items {
			u.rows(item)
		}
	}
}
