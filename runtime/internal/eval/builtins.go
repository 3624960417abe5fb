package eval

import (
	"errors"
	"fmt"

	"github.com/expr-lang/expr/ast"

	"rules/lang/model"
	"rules/stdlib/dice"
	"rules/stdlib/num"
)

var roundings = map[string]num.Direction{"round": num.Nearest, "round_up": num.Up, "round_down": num.Down}

func (m *machine) builtin(e *model.Expr) ast.Node {
	switch name := e.Value.(string); name {
	case "round", "round_up", "round_down":
		return binary(m, e, m.rounding(e, roundings[name]))
	case "^":
		return m.ofNumbers(e, func(x, y *num.Num) any { return m.irrational(e, (*num.Num).Pow, x, y) })
	case "log":
		return m.ofNumbers(e, func(x, base *num.Num) any { return m.irrational(e, (*num.Num).Log, x, base) })
	case "mod":
		return m.ofNumbers(e, func(x, divisor *num.Num) any { return m.mod(e, x, divisor) })
	case "..":
		return m.ofNumbers(e, func(low, high *num.Num) any { return m.wholeNumbers(e, low, high) })
	case "dice":
		return m.ofNumbers(e, func(count, sides *num.Num) any {
			d, err := dice.New(count, sides)
			if err != nil {
				return m.failed(e, err)
			}
			return d
		})
	case "abs":
		return call(func(x any) any {
			if n, ok := x.(*num.Num); ok && n.Sign() < 0 {
				return m.number().Neg(n)
			}
			return x
		}, m.lower(e.Args[0]))
	case "clamp":
		return m.withArguments(e, func(args ...any) any { return m.clamp(e, args[0], args[1], args[2]) })
	case "exists", "otherwise":
		return m.lowerPresence(e)
	case "sum", "product", "min", "max", "count", "any", "all":
		fold := folder{e, name}
		if e.Args[0].Random {
			return m.randomFold(fold)
		}
		return unary(m, e.Args[0], func(list any) any { return m.finish(fold, m.takeIn(fold, fold.start(), m.load(list))) })
	case "distinct":
		return m.ofList(e, func(items, _ []any) any { return m.distinct(items) })
	case "highest", "lowest":
		return m.ofList(e, func(items, args []any) any { return m.pick(e, items, args[0]) })
	case "join":
		return m.ofList(e, func(items, args []any) any { return m.join(e, items, args[0].(string)) })
	case "only":
		return m.ofList(e, func(items, _ []any) any { return m.only(e, items) })
	case "roll":
		return call(func(d any) any { return m.roll(e, d) }, m.lower(e.Args[0]))
	case "repeat":
		return m.lowerRepeat(e)
	case "carry":
		return m.lowerCarry(e)
	}
	return m.lowerExpectation(e)
}

func (m *machine) ofNumbers(e *model.Expr, f func(x, y *num.Num) any) ast.Node {
	return binary(m, e, func(a, b any) any {
		x, y, absent := m.operands(a, b)
		if absent != nil {
			return absent
		}
		return f(x, y)
	})
}

func (m *machine) irrational(e *model.Expr, f func(z, x, y *num.Num) (*num.Num, error), x, y *num.Num) any {
	const costOfRoot = 150
	m.budget -= costOfRoot + costOf(x)*x.Words()
	z, err := f(m.number(), x, y)
	if err != nil {
		return m.failed(e, err)
	}
	return m.checked(e, z)
}

func (m *machine) mod(e *model.Expr, x, divisor *num.Num) any {
	z := m.number().Div(x, divisor)
	if z != nil {
		z.Sub(x, z.Mul(z.Round(z, num.One, num.Down), divisor))
	}
	return m.checked(e, z)
}

func (m *machine) clamp(e *model.Expr, x, low, high any) any {
	if absent := worse(worse(x, low), high); absent != nil {
		return absent
	}
	if m.compare(low.(*num.Num), high.(*num.Num)) > 0 {
		return m.failed(e, errors.New("these limits cross: the low one is above the high one"))
	}
	return m.extreme(m.extreme(x.(*num.Num), low.(*num.Num), 1), high.(*num.Num), -1)
}

func (m *machine) only(e *model.Expr, items []any) any {
	switch len(items) {
	case 0:
		return model.None
	case 1:
		return items[0]
	}
	return m.failed(e, fmt.Errorf("`only` expects one item at most, but there are %d", len(items)))
}

func (m *machine) lowerPresence(e *model.Expr) ast.Node {
	if e.Is("exists") {
		return unary(m, e.Args[0], func(x any) any {
			if x = m.load(x); isAbsent(x) && x != any(model.None) {
				return x
			}
			return x != any(model.None)
		})
	}
	fallback := &piece{expr: e.Args[1]}
	return unary(m, e.Args[0], func(x any) any {
		if x = m.load(x); x == any(model.None) {
			return m.piece(fallback, m.frame)
		}
		return x
	})
}
