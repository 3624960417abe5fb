package runtime

import (
	"math/big"
	"strings"

	"rules/lang/model"
	"rules/lang/syntax"
	"rules/runtime/internal/eval"
	"rules/stdlib/num"
)

// Form is a part of a design with all that can be chosen for it, for tools that build designs.
type Form struct {
	Address string // as Design.Set takes it; empty for the part designed
	Name    string // its first input or, failing that, its kind
	Scope   *model.Scope
	Count   int
	Fields  []Field
	Parts   []*Form
}

// Field is an input, option or ruling as it stands in one design.
type Field struct {
	Def       *model.Def
	Address   string
	Value     Value // the choice or else the default, before any modifier
	Chosen    bool
	Available bool // no option or `when` around it is off

	Low, High Value    // the ends of its range; none where open
	Among     []Value  // the values allowed, if its range lists them
	Unmet     []string // for an option that is off, what its own rules would say if it were on
}

// Missing reports whether the design has yet to give a value that it must.
func (f Field) Missing() bool {
	return f.Available && !f.Chosen && f.Def.Kind == model.Input && f.Def.Unmodified().Formula == nil
}

// Form returns the part designed, and the rulings.
func (r *Result) Form() (part *Form, rulings []Field) {
	s := r.evaluation.Open()
	defer s.Close()
	forms := map[*eval.Frame]*Form{}
	var trial eval.Evaluation
	for f := range s.Distinct {
		form := &Form{Address: addressOf(f), Scope: f.Scope, Count: f.Held.Count}
		for _, def := range f.Scope.Inputs {
			field := fieldOf(s, f, def)
			field.Address = strings.TrimPrefix(form.Address+"."+def.Path, ".")
			if def.Kind == model.Option && field.Available && field.Value.v == false {
				field.Unmet = r.unmet(&trial, f, def)
			}
			form.Fields = append(form.Fields, field)
		}
		if forms[f] = form; f.Parent != nil {
			form.Name, forms[f.Parent].Parts = f.String(), append(forms[f.Parent].Parts, form)
		}
	}
	return forms[r.evaluation.Root()], forms[r.evaluation.Frames[0]].Fields
}

func fieldOf(s eval.Session, f *eval.Frame, def *model.Def) Field {
	base := def.Unmodified()
	field := Field{Def: def, Value: Value{s.Read(f, base), &def.Type}, Chosen: f.Held.Given[base.Slot] != nil, Available: s.On(f, def.Guard) == true}
	if def.Range == nil || !field.Available {
		return field
	}
	item := def.Type.Item()
	switch among := s.Formula(def.Range, f).(type) {
	case *eval.Interval:
		if among.Low != false {
			field.Low = Value{among.Low, &item}
		}
		if among.High != false {
			field.High = Value{among.High, &item}
		}
	case *model.List:
		field.Among = Value{among, &def.Type}.Items()
	}
	return field
}

// unmet tries the design with an option on. Each trial lays out every part, so a huge design gets none.
func (r *Result) unmet(trial *eval.Evaluation, f *eval.Frame, option *model.Def) (messages []string) {
	const mostParts = 300
	if len(r.evaluation.Frames) > mostParts {
		return nil
	}
	for _, check := range f.Scope.Checks {
		if check.Guard != option || check.Warn {
			continue
		}
		given := &f.Held.Given[option.Unmodified().Slot]
		before := *given
		*given = true
		trial.Start(&r.design.rules.machines, r.design.top, false)
		*given = before // the trial has its own copy

		s, tried := trial.Open(), trial.Frames[f.Serial]
		if holds := s.Formula(check.Cond, tried); holds == false || holds == any(model.None) {
			message := "needs " + syntax.OneLine(check.Cond.Place.Text())
			if check.Message != nil {
				if text, ok := s.Formula(check.Message, tried).(string); ok {
					message = text
				}
			}
			messages = append(messages, message)
		}
		s.Close()
	}
	return messages
}

// Like returns a number that prints as v does, in its Unit.
func (v Value) Like(number *big.Rat) Value { return Value{new(num.Num).SetRat(number), v.t} }
