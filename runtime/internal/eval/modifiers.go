package eval

import (
	"slices"

	"rules/lang/model"
	"rules/lang/source"
	"rules/stdlib/dice"
	"rules/stdlib/num"
)

// A value's modifiers come sorted by step, and within a step their order cannot matter:
// sums and products commute, raises are summed before they apply, the tightest limit
// wins, and two that set or round differently are an error.

// tally is a value on its way through its modifiers.
type tally struct {
	def       *model.Def
	value     any
	undecided any // why a modifier could not be told to be on or off, which no `becomes` may hide

	first  *model.Modifier // of the current step
	amount any             // of that modifier
	before any             // the value as the step began
	raised *num.Num        // 100% plus the raises so far

	floor   *num.Num
	floorBy *model.Modifier
}

func (m *machine) modified(f *Frame, def *model.Def) any {
	base := m.read(f, def.Base)
	t := tally{def: def, value: base}
	for _, modifier := range def.Modifiers {
		if t.first != nil && t.first.Step != modifier.Step {
			t.endStep()
		}
		m.applyFrom(f, modifier.Route, modifier, &t)
	}
	t.endStep()
	switch {
	case t.undecided != nil:
		return worse(t.undecided, t.value)
	case def.Type.Whole && def.Kind == model.Input && whole(base, def.Name, def.Place) == base: // a fraction that is chosen is a broken rule instead
		return whole(t.value, def.Name, def.Place)
	}
	return t.value
}

func (t *tally) endStep() {
	if t.first != nil && t.first.Step == model.Raises && t.raised != nil && t.raised.Sign() < 0 {
		t.value = worse(t.value, fail(t.first.Place, "`%s` is lowered by more than 100%% in all", t.def.Name))
	}
	t.first = nil
}

// applyFrom applies a modifier once for each part along its route in which it is on.
func (m *machine) applyFrom(f *Frame, route []*model.Def, modifier *model.Modifier, t *tally) {
	if len(route) > 0 {
		parts := m.read(f, route[0]).(*model.List).Items
		m.budget -= len(parts)
		for _, part := range parts {
			m.applyFrom(part.(*Frame), route[1:], modifier, t)
		}
		return
	}
	switch on := m.on(f, modifier.Block.Guard); {
	case on == false:
	case on != true:
		t.undecided = worse(t.undecided, on)
	case m.trace != nil:
		step := m.trace.open(&Step{Modifier: modifier, Formula: modifier.Amount, Frame: f})
		m.trace.close(m.formula(modifier.Amount, f))
		m.apply(modifier, step.Value, t)
		step.Total = t.value
	default:
		m.apply(modifier, m.formula(modifier.Amount, f), t)
	}
}

func (m *machine) apply(modifier *model.Modifier, amount any, t *tally) {
	if t.first == nil {
		t.first, t.amount, t.before, t.raised = modifier, amount, t.value, num.One
		if modifier.Step == model.Becomes {
			t.value = amount
		}
	}
	if absent := worse(t.value, amount); absent != nil && (modifier.Step != model.Becomes || absent != any(model.None)) {
		t.value = absent
		return
	}
	if (modifier.Step == model.Becomes || modifier.Step == model.Rounds) && (!m.same(t.amount, amount) || t.first.Way != modifier.Way) {
		t.value = t.conflict("these disagree about `%s`", t.first, t.amount, modifier, amount)
		return
	}
	site := model.Expr{Place: modifier.Place}
	switch value := t.value.(type) {
	case *model.List:
		if modifier.Step == model.Adds {
			t.value = m.list(&site, slices.Concat(value.Items, amount.(*model.List).Items))
		}
	case *dice.Dice:
		t.value = m.applyToDice(&site, modifier, value, amount)
	case *num.Num:
		t.value = m.applyToNumber(&site, modifier, value, amount.(*num.Num), t)
	}
}

func (m *machine) applyToNumber(site *model.Expr, modifier *model.Modifier, value, amount *num.Num, t *tally) any {
	combine := (*num.Num).Add
	if modifier.Inverse {
		combine = (*num.Num).Sub
	}
	switch modifier.Step {
	case model.Becomes:
	case model.Adds:
		return m.checked(site, combine(m.number(), value, amount))
	case model.Raises:
		t.raised = combine(m.number(), t.raised, amount)
		return m.checked(site, m.number().Mul(t.before.(*num.Num), t.raised))
	case model.Multiplies:
		if modifier.Inverse {
			return m.checked(site, m.number().Div(value, amount))
		}
		return m.checked(site, m.number().Mul(value, amount))
	case model.AtLeast:
		if t.floor == nil || m.compare(amount, t.floor) > 0 {
			t.floor, t.floorBy = amount, modifier
		}
		return m.extreme(value, amount, 1)
	case model.AtMost:
		if t.floor != nil && m.compare(amount, t.floor) < 0 {
			return t.conflict("these limits on `%s` cross", t.floorBy, t.floor, modifier, amount)
		}
		return m.extreme(value, amount, -1)
	case model.Rounds:
		return m.round(site, value, amount, modifier.Way)
	}
	return value
}

func (m *machine) applyToDice(site *model.Expr, modifier *model.Modifier, value *dice.Dice, amount any) any {
	switch {
	case modifier.Step == model.Adds && modifier.Inverse:
		return m.diceMath(site, model.Add, value, amount.(*dice.Dice).Times(num.Int(-1)))
	case modifier.Step == model.Adds:
		return m.diceMath(site, model.Add, value, amount)
	case modifier.Step == model.Multiplies && modifier.Inverse:
		return m.diceMath(site, model.Mul, value, m.checked(site, m.number().Div(num.One, amount.(*num.Num))))
	case modifier.Step == model.Multiplies:
		return m.diceMath(site, model.Mul, value, amount)
	}
	return value
}

func (t *tally) conflict(message string, a *model.Modifier, aAmount any, b *model.Modifier, bAmount any) any {
	show := func(v any) string { return model.Show(v, t.def.Type, model.Format{}) }
	mistake := source.Errorf(b.Place, message, t.def.Name)
	mistake.Message += ": " + show(aAmount) + " and " + show(bAmount)
	return &model.Absent{Cause: mistake.Also(a.Place, "the other one")}
}
