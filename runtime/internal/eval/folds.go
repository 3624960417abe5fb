package eval

import (
	"math/big"

	"github.com/expr-lang/expr/ast"

	"rules/lang/model"
	"rules/stdlib/num"
)

// randomFold lowers a sum or the like of a random list. It folds the independent
// items in one at a time, so only the distinct totals are ever held.
func (m *machine) randomFold(fold folder) ast.Node {
	whole, sources := &piece{expr: fold.Args[0]}, m.sources(fold.Args[0])
	return call(func() any {
		f := m.frame
		if !m.counting() {
			return m.finish(fold, m.takeIn(fold, fold.start(), m.piece(whole, f)))
		}
		return m.collapse(fold.Expr, m.keyOf(fold.Expr), func(*world) any {
			totals := certain(fold.start())
			for _, source := range sources {
				source(f, func(item []Outcome) bool {
					totals = m.cross(totals, m.weights(item), func(total, value any) any { return m.takeIn(fold, total, value) })
					return !ended(totals)
				})
			}
			return spread(m.cross(totals, m.perWeight(totals), func(total, _ any) any { return m.finish(fold, total) }))
		})
	})
}

// weights scales chances to whole numbers, which a long fold adds without reducing a fraction each time.
func (m *machine) weights(chances []Outcome) []Outcome {
	scale := num.One
	for _, o := range chances {
		if scaled := m.number().Mul(o.Chance, scale); !scaled.Whole() {
			scale = m.number().Mul(scale, m.number().SetRat(new(big.Rat).SetInt(scaled.Rat().Denom())))
		}
	}
	weights := make([]Outcome, len(chances))
	for i, o := range chances {
		weight := m.number().Mul(o.Chance, scale)
		weights[i], m.budget = Outcome{o.Value, weight.Round(weight, num.One, num.Down)}, m.budget-costOfItem-costOf(o.Chance)
	}
	return weights
}

// perWeight returns one outcome that, crossed with weights, turns them back into chances.
func (m *machine) perWeight(weights []Outcome) []Outcome {
	total := m.number().SetInt(0)
	for _, o := range weights {
		total.Add(total, o.Chance)
	}
	return []Outcome{{true, total.Div(num.One, total)}}
}

// itemSource yields the outcomes of each of a list's independent items.
type itemSource func(f *Frame, yield func([]Outcome) bool)

func (m *machine) sources(e *model.Expr) (sources []itemSource) {
	switch {
	case e.Op == model.MakeList:
		for _, arg := range e.Args {
			sources = append(sources, m.sources(arg)...)
		}
		return sources
	case e.Is("repeat"):
		count, body := &piece{expr: e.Args[0]}, &piece{expr: e.Args[1]}
		return []itemSource{func(f *Frame, yield func([]Outcome) bool) {
			m.yieldTimes(e, m.piece(count, f), yield, func() any { return m.piece(body, f) })
		}}
	case e.Op == model.For && e.Args[0].Is("repeat") && !e.Args[0].Args[1].Type.List:
		return m.repeatedLoop(e)
	case e.Op == model.For:
		over, l := &piece{expr: e.Args[0]}, m.newLoop(e)
		return []itemSource{func(f *Frame, yield func([]Outcome) bool) {
			value := m.piece(over, f)
			list, ok := value.(*model.List)
			if !ok {
				yield(certain(value))
				return
			}
			for _, item := range list.Items {
				if !yield(m.outcomesOf(e.Args[1].Random || e.Args[2] != nil && e.Args[2].Random, func() any { return m.each(l, f, item) })) {
					return
				}
			}
		}}
	}
	p := &piece{expr: e}
	return []itemSource{func(f *Frame, yield func([]Outcome) bool) {
		yield(m.outcomesOf(e.Random, func() any { return m.piece(p, f) }))
	}}
}

// repeatedLoop treats `f(x) for x in repeat(n, e)` as n fresh evaluations of f(e).
func (m *machine) repeatedLoop(e *model.Expr) []itemSource {
	count, item, l := &piece{expr: e.Args[0].Args[0]}, &piece{expr: e.Args[0].Args[1]}, m.newLoop(e)
	return []itemSource{func(f *Frame, yield func([]Outcome) bool) {
		m.yieldTimes(e, m.piece(count, f), yield, func() any { return m.each(l, f, m.piece(item, f)) })
	}}
}

func (m *machine) yieldTimes(e *model.Expr, count any, yield func([]Outcome) bool, body func() any) {
	n, failure := m.times(e, count)
	if failure != nil {
		yield(certain(failure))
	} else if n > 0 {
		for one := m.fresh(body); n > 0 && yield(one); {
			n--
		}
	}
}

func (m *machine) outcomesOf(random bool, body func() any) []Outcome {
	if random {
		return m.fresh(body)
	}
	return certain(body())
}

func (m *machine) lowerCarry(e *model.Expr) ast.Node {
	body := &piece{expr: e.Args[2]}
	return call(func(count, value any) any {
		f := m.frame
		n, failure := m.times(e, count)
		if failure != nil {
			return failure
		}
		step := func(previous any) any {
			f.slots[e.Def.Slot] = previous
			return m.piece(body, f)
		}
		if m.counting() && e.Random {
			return m.collapse(e, memoKey{}, func(*world) any { return spread(m.chain(n, value, step)) })
		}
		for ; n > 0 && (!isAbsent(value) || value == any(model.None)); n-- {
			value = step(value)
		}
		return value
	}, m.lower(e.Args[0]), m.lower(e.Args[1]))
}

// chain counts where n random steps lead. Each state's own step is counted once.
func (m *machine) chain(n int, start any, step func(previous any) any) []Outcome {
	states, from := certain(start), map[string][]Outcome{}
	for ; n > 0; n-- {
		var next outcomes
		for _, state := range states {
			key := string(appendKey(nil, state.Value))
			if from[key] == nil {
				from[key] = m.fresh(func() any { return step(state.Value) })
			}
			if m.mergeAll(&next, from[key], state.Chance); next.failure != nil {
				return next.result()
			}
		}
		states = next.list
	}
	return states
}
