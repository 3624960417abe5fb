package eval

import (
	"errors"
	"strings"

	"rules/lang/model"
	"rules/stdlib/dice"
	"rules/stdlib/num"
)

// ready returns an operand that is a number already, as nearly all are, or else nil. It is small enough to inline.
func (m *machine) ready(operand any) *num.Num {
	if n, byName := operand.(*name); byName && n.up == 0 {
		operand = m.frame.slots[n.slot]
		m.depend(m.frame, n.slot)
	}
	x, _ := operand.(*num.Num)
	return x
}

// operands loads two numbers, or else returns what is absent.
func (m *machine) operands(a, b any) (x, y *num.Num, absent any) {
	a, b = m.load(a), m.load(b)
	x, _ = a.(*num.Num)
	y, _ = b.(*num.Num)
	if x == nil || y == nil {
		return nil, nil, worse(a, b)
	}
	return x, y, nil
}

// checked passes on a result, unless it is nil, which is a division by zero, or past the limits.
func (m *machine) checked(e *model.Expr, z *num.Num) any {
	if z != nil && z.Small() {
		return z
	}
	return m.checkSlow(e, z)
}

func (m *machine) checkSlow(e *model.Expr, z *num.Num) any {
	switch {
	case z == nil:
		return m.failed(e, num.ErrDivideByZero)
	case z.TooLarge() && z.Approximate():
		return m.failed(e, num.ErrOutOfReach)
	case z.TooLarge():
		return m.failed(e, num.ErrTooLarge)
	}
	m.budget -= costOf(z)
	return z
}

// costOf prices the step that made z. Reducing a long fraction takes quadratic time.
func costOf(z *num.Num) int {
	if z.Small() {
		return 0
	}
	if !z.Approximate() && z.Whole() {
		return 2*z.Words() + 16
	}
	return (z.Words() + 4) * (z.Words()/4 + 16)
}

// Go inlines nothing into a closure whose maker was itself inlined, so the hottest makers ask not to be.
//
//go:noinline
func (m *machine) arithmetic(e *model.Expr) func(a, b any) any {
	op := e.Op
	return func(a, b any) any {
		x, y := m.ready(a), m.ready(b)
		if x == nil || y == nil {
			var absent any
			if x, y, absent = m.operands(a, b); absent != nil {
				return absent
			}
		}
		z := m.number()
		switch op {
		case model.Add:
			z.Add(x, y)
		case model.Sub:
			z.Sub(x, y)
		case model.Mul:
			z.Mul(x, y)
		case model.Div:
			z = z.Div(x, y)
		case model.Min:
			return m.extreme(x, y, -1)
		default:
			return m.extreme(x, y, 1)
		}
		if z != nil && z.Small() {
			return z
		}
		return m.checkSlow(e, z)
	}
}

func (m *machine) rounding(e *model.Expr, way num.Direction) func(a, b any) any {
	return func(a, b any) any {
		x, step := m.ready(a), m.ready(b)
		if x == nil || step == nil {
			var absent any
			if x, step, absent = m.operands(a, b); absent != nil {
				return absent
			}
		}
		return m.round(e, x, step, way)
	}
}

func (m *machine) round(e *model.Expr, x, step *num.Num, way num.Direction) any {
	if step.Sign() <= 0 {
		return m.failed(e, errors.New("the step to round to must be above zero, but it is "+step.Short()))
	}
	if m.trace != nil && m.trace.current().Expr == e {
		m.trace.current().Args = []any{x, step}
	}
	if !x.Small() {
		m.budget -= costOf(x)
	}
	return m.checked(e, m.number().Round(x, step, way))
}

func (m *machine) diceMath(e *model.Expr, op model.Op, a, b any) any {
	if absent := worse(a, b); absent != nil {
		return absent
	}
	asDice := func(v any) *dice.Dice {
		if n, isNumber := v.(*num.Num); isNumber {
			return dice.Constant(n)
		}
		return v.(*dice.Dice)
	}
	var d *dice.Dice
	if op == model.Mul {
		d = asDice(a).Times(b.(*num.Num))
	} else {
		d = asDice(a).Add(asDice(b))
	}
	if m.budget -= costOfOutcome*(len(d.Groups)+1) + costOf(d.Plus); d.TooLarge() {
		return m.failed(e, errors.New("this is more than 1,000,000 dice, or 100 kinds, which is the limit"))
	}
	return d
}

// contains returns whether x is in a list or an interval: a bool, or what is absent.
func (m *machine) contains(among, x any) any {
	if absent := worse(among, x); absent != nil {
		return absent
	}
	if interval, ok := among.(*Interval); ok {
		if absent := worse(interval.Low, interval.High); absent != nil {
			return absent
		}
		low, hasLow := interval.Low.(*num.Num)
		high, hasHigh := interval.High.(*num.Num)
		return (!hasLow || m.compare(low, x.(*num.Num)) <= 0) && (!hasHigh || m.compare(x.(*num.Num), high) <= 0)
	}
	items := among.(*model.List).Items
	m.budget -= len(items)
	for _, item := range items {
		if m.same(item, x) {
			return true
		} else if m.budget < 0 {
			return m.exhausted()
		}
	}
	return false
}

// text fills a template. A hole that is none prints as a dash, so that a message can still be read.
func (m *machine) text(e *model.Expr, values []any) any {
	template := e.Value.(*model.Template)
	var text strings.Builder
	for i, value := range values {
		if isAbsent(value) && value != any(model.None) {
			return value
		}
		text.WriteString(template.Pieces[i])
		if text.WriteString(m.show(value, e.Args[i].Type, template.Formats[i])); text.Len() > MaxText {
			return m.failed(e, errTooMuchText)
		}
	}
	text.WriteString(template.Pieces[len(values)])
	m.budget -= costOfOutcome*len(values) + text.Len()
	return text.String()
}
