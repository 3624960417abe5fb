package runtime

import (
	"math/big"
	"math/rand/v2"
	"slices"

	"rules/lang/model"
	"rules/runtime/internal/eval"
	"rules/stdlib/dice"
	"rules/stdlib/num"
)

// Odds is the exact distribution of one value.
type Odds struct {
	Name     string    // the formula, or one named value of the function that it calls
	Outcomes []Outcome // lowest first, and none last; nil for a function's list that can come out in very many ways
	Mean     Value     // none unless every outcome is a number
}

// Outcome is a value with its chance.
type Outcome struct {
	Value  Value
	Chance *big.Rat
}

// rolled checks a formula for Odds or Roll, where dice by themselves are meant to be rolled.
func (r *Result) rolled(formula string) (*model.Formula, error) {
	f, err := r.design.Formula(formula)
	if err == nil && f.formula.Root.Type.Is(model.Dice) {
		f, err = r.design.Formula("roll(" + formula + "\n)")
	}
	if err != nil {
		return nil, err
	}
	return f.formula, nil
}

// fieldsOf returns the named values of the function that a formula calls, if it has any.
func fieldsOf(f *model.Formula) (fields []*model.Def) {
	if t := f.Root.Type; t.Is(model.PartOf) && t.Scope.Def.Kind == model.Function {
		for _, def := range t.Scope.Values {
			if def.Kind == model.Value && def.Type.Kind != model.PartOf {
				fields = append(fields, def)
			}
		}
	}
	return fields
}

// Odds counts the outcomes of a formula or, if it calls a function with named values, of each of those.
func (r *Result) Odds(formula string) ([]Odds, error) {
	f, err := r.rolled(formula)
	if err != nil {
		return nil, err
	}
	var e eval.Evaluation // its own, for a budget of its own
	e.Start(&r.design.rules.machines, r.design.top, false)
	s := e.Open()
	defer s.Close()
	fields := fieldsOf(f)
	if fields == nil {
		odds, err := oddsOf(formula, &f.Root.Type, s.Odds(f, e.Root()))
		return []Odds{odds}, err
	}
	var all []Odds
	for _, field := range fields {
		if field.Type.List {
			all = append(all, r.listOdds(f, field))
			continue
		}
		odds, err := oddsOf(field.Path, &field.Type, s.FieldOdds(f, field, e.Root()))
		if err != nil {
			return nil, err
		}
		all = append(all, odds)
	}
	return all, nil
}

// listOdds counts a list on a budget of its own, so that a hopeless one does not fail the values beside it.
func (r *Result) listOdds(f *model.Formula, field *model.Def) Odds {
	const few = 40
	var e eval.Evaluation
	e.Start(&r.design.rules.machines, r.design.top, false)
	s := e.Open()
	defer s.Close()
	if odds, err := oddsOf(field.Path, &field.Type, s.FieldOdds(f, field, e.Root())); err == nil && len(odds.Outcomes) <= few {
		return odds
	}
	return Odds{Name: field.Path}
}

func oddsOf(name string, t *model.Type, outcomes []eval.Outcome) (Odds, error) {
	odds, mean := Odds{Name: name}, num.Int(0)
	for _, o := range outcomes {
		if absent, ok := o.Value.(*model.Absent); ok && absent.Cause != nil {
			return odds, errorOf(absent.Cause)
		}
		odds.Outcomes = append(odds.Outcomes, Outcome{Value{o.Value, t}, new(big.Rat).Set(o.Chance.Rat())})
		worth, isNumber := o.Value.(*num.Num)
		if d, isDice := o.Value.(*dice.Dice); isDice {
			worth, isNumber = d.Mean(), true
		}
		if mean != nil && isNumber {
			mean.Add(mean, new(num.Num).Mul(worth, o.Chance))
		} else {
			mean = nil
		}
	}
	slices.SortFunc(odds.Outcomes, func(a, b Outcome) int {
		x, xOK := a.Value.v.(*model.Row)
		y, yOK := b.Value.v.(*model.Row)
		if xOK && yOK {
			return num.Cmp(x.Number, y.Number)
		}
		return a.Value.Compare(b.Value)
	})
	if mean != nil {
		odds.Mean = Value{mean, t}
	}
	return odds, nil
}

// Roll rolls a formula once, and explains the result: each die and table row on the way.
// If it calls a function with named values, the steps are those values. One seed gives one result.
func (r *Result) Roll(formula string, seed uint64) (*Explanation, error) {
	f, err := r.rolled(formula)
	if err != nil {
		return nil, err
	}
	var e eval.Evaluation
	e.Start(&r.design.rules.machines, r.design.top, true)
	s, fields := e.Open(), fieldsOf(f)
	defer s.Close()
	var step *eval.Step
	values := make([]any, len(fields))
	s.Rolling(rand.New(rand.NewPCG(seed, seed)), func() { //nolint:gosec // dice, and meant to repeat
		step = s.Traced(func() any { return s.Formula(f, e.Root()) })
		for i, field := range fields {
			values[i] = s.Member(step.Value, field)
		}
	})
	x := newExplainer(&e)
	explanation := x.formula(step, f, e.Root())
	explanation.Name = formula
	if call, ok := step.Value.(*eval.Frame); ok && fields != nil {
		explanation.Value, explanation.Filled, explanation.Steps = Value{}, "", nil
		for i, field := range fields {
			explanation.Steps = append(explanation.Steps, x.value(call, field, values[i]))
		}
	}
	for _, value := range append(values, step.Value) {
		if absent, ok := value.(*model.Absent); ok && absent.Cause != nil {
			return explanation, errorOf(absent.Cause)
		}
	}
	return explanation, nil
}
