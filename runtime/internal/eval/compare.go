package eval

import (
	"rules/lang/model"
	"rules/stdlib/dice"
	"rules/stdlib/num"
)

// Comparing or printing a value makes nothing new, but takes as long as the value is large, so it is charged too.

// sizeOf prices one pass over a value.
func sizeOf(value any) (size int) {
	switch v := value.(type) {
	case *num.Num:
		return 2 * v.Words()
	case *dice.Dice:
		return costOfOutcome * (len(v.Groups) + v.Plus.Words())
	case string:
		return len(v) / 64
	case *model.List:
		for _, item := range v.Items {
			size += 1 + sizeOf(item)
		}
	}
	return size
}

func (m *machine) compare(x, y *num.Num) int {
	if !x.Small() || !y.Small() {
		m.budget -= sizeOf(x) + sizeOf(y)
	}
	return num.Cmp(x, y)
}

// extreme returns the higher number if direction is 1, and the lower if it is -1.
func (m *machine) extreme(x, y *num.Num, direction int) *num.Num {
	if !x.Small() || !y.Small() {
		m.budget -= sizeOf(x) + sizeOf(y)
	}
	if num.Cmp(y, x) == direction {
		return y
	}
	return x
}

func (m *machine) same(x, y any) bool {
	switch x.(type) {
	case *model.Row, bool:
		return x == y
	}
	m.budget -= sizeOf(x) + sizeOf(y)
	return model.Same(x, y)
}

// handOver charges for a list that leaves the evaluator, to be printed.
func (m *machine) handOver(value any) any {
	if _, isList := value.(*model.List); isList {
		return m.handOverList(value)
	}
	return value
}

func (m *machine) handOverList(list any) any {
	if m.world == nil && (m.budget < 0 || m.spend(costOfItem*sizeOf(list)) != nil) {
		return m.exhausted()
	}
	return list
}

// Afford charges for work that the caller does, and reports whether any budget is left.
func (s Session) Afford(steps int) bool {
	s.m.budget = max(s.m.budget-steps, -1)
	return s.m.budget >= 0
}
