package eval

import (
	"errors"
	"slices"

	"github.com/expr-lang/expr/ast"

	"rules/lang/model"
	"rules/lang/syntax"
	"rules/stdlib/dice"
	"rules/stdlib/num"
)

// This file lowers what rolls. Each operator has a plain form, which also serves
// for a single roll, and a form for counting: see world.go.

// mergeable reports whether equal outcomes of e can be told: not so for a call's unread values.
func mergeable(e *model.Expr) bool { return e.Type.Kind != model.PartOf }

func (m *machine) keyOf(e *model.Expr) memoKey {
	if e.Shared {
		return memoKey{}
	}
	return memoKey{what: e, frame: m.frame}
}

// merged lowers e so that, if it rolls on its own, it is one choice of its distinct results.
func (m *machine) merged(e *model.Expr) ast.Node {
	if !e.Random || e.Shared || !mergeable(e) || e.Is("roll", "repeat", "carry") {
		return m.lower(e)
	}
	p := &piece{expr: e}
	// The operator of e may collapse too, and must not be mistaken for this site.
	wrapper := &model.Expr{}
	return call(func() any {
		f := m.frame
		if !m.counting() {
			return m.piece(p, f)
		}
		return m.collapse(wrapper, memoKey{what: wrapper, frame: f}, func(*world) any { return m.piece(p, f) })
	})
}

// randomCall lowers the reading of one random value of a call.
func (m *machine) randomCall(e *model.Expr, field *model.Def) ast.Node {
	return m.withArguments(e, func(args ...any) any {
		f, absent := m.enter(e, args)
		if absent != nil {
			return absent
		}
		if !m.counting() {
			return m.member(f, field)
		}
		m.key = m.key[:0]
		for _, arg := range args[1:] {
			m.key = appendKey(m.key, arg)
		}
		m.budget -= costOfOutcome + len(m.key)
		return m.collapse(e, memoKey{field, f.Parent, string(m.key)}, func(w *world) any {
			f.world = w
			return m.member(f, field)
		})
	})
}

func (m *machine) roll(e *model.Expr, value any) any {
	d, ok := value.(*dice.Dice)
	switch {
	case !ok:
		return value
	case m.world == nil:
		return m.failed(e, errors.New("this depends on a roll, so it has no one value"))
	case m.sampling():
		return m.rollOnce(d)
	}
	key := memoKey{what: d}
	if e.Args[0].Op != model.Const {
		key = memoKey{what: e, args: d.String()}
	}
	return m.collapse(e, key, func(*world) any { return m.countDice(d) })
}

func (m *machine) rollOnce(d *dice.Dice) any {
	total, faces := d.Plus, []int(nil)
	for _, g := range d.Groups {
		if failure := m.spend(costOfItem * g.Count); failure != nil {
			return failure
		}
		sum := 0
		for range g.Count {
			face := m.world.rng.IntN(g.Sides) + 1
			sum, faces = sum+face, append(faces, face)
		}
		total = m.number().Add(total, m.number().Mul(num.Int(int64(sum)), g.Times))
	}
	if m.trace != nil {
		m.trace.current().Args, m.trace.current().Faces = []any{d}, faces
	}
	return total
}

func (m *machine) countDice(d *dice.Dice) any {
	totals := certain(d.Plus)
	for _, g := range d.Groups {
		if g.Count*(g.Sides-1) >= MaxOutcomes {
			return m.failed(&model.Expr{}, errTooManyOutcomes)
		}
		if failure := m.spend(g.Count * g.Count * g.Sides * (8 + g.Count/50)); failure != nil {
			return failure
		}
		var group []Outcome
		for i, chance := range g.Chances() {
			group = append(group, Outcome{m.number().Mul(num.Int(int64(g.Count+i)), g.Times), m.number().SetRat(chance)})
		}
		totals = m.cross(totals, group, func(total, rolled any) any { return m.number().Add(total.(*num.Num), rolled.(*num.Num)) })
	}
	return spread(totals)
}

// cross combines each outcome of a with each of b, which is independent of it.
func (m *machine) cross(a, b []Outcome, combine func(x, y any) any) []Outcome {
	var merged outcomes
	for _, x := range a {
		for i := 0; i < len(b) && merged.failure == nil; i++ {
			value := worse(x.Value, b[i].Value)
			if value == nil {
				value = combine(x.Value, b[i].Value)
			}
			m.merge(&merged, value, m.number().Mul(x.Chance, b[i].Chance))
		}
	}
	return merged.result()
}

func ended(outcomes []Outcome) bool { return len(outcomes) == 1 && isAbsent(outcomes[0].Value) }

// fresh counts the outcomes of one fresh evaluation.
func (m *machine) fresh(body func() any) []Outcome {
	w := &world{}
	return m.enumerate(w, func() any { return m.settle(body(), w, 0) })
}

// settle fixes all the named values of a call that was made in w, so that they outlast its path.
func (m *machine) settle(value any, w *world, depth int) any {
	if depth > syntax.MaxNesting { // a call that holds itself would never end
		m.budget = -1
	}
	if m.budget < 0 {
		return m.exhausted()
	}
	switch v := value.(type) {
	case *model.List:
		settled := &model.List{Items: make([]any, len(v.Items))}
		for i, item := range v.Items {
			settled.Items[i] = m.settle(item, w, depth)
		}
		m.budget -= costOfItem * len(v.Items)
		return settled
	case *Frame:
		if v.world != w || v.settled {
			return v
		}
		settled := m.call(v.Scope, v.Parent, v.slots[:len(v.Scope.Params)]...)
		settled.settled = true
		for _, def := range v.Scope.Values {
			settled.slots[def.Slot] = m.settle(m.read(v, def), w, depth+1)
			settled.slots[def.Unmodified().Slot] = m.settle(m.read(v, def.Unmodified()), w, depth+1)
		}
		return settled
	}
	return value
}

func (m *machine) lowerRepeat(e *model.Expr) ast.Node {
	body := &piece{expr: e.Args[1]}
	return call(func(count any) any {
		f := m.frame
		n, failure := m.times(e, count)
		if failure != nil {
			return failure
		}
		if m.counting() && e.Random && n > 0 {
			key := m.keyOf(e)
			if key.what != nil {
				key.args = string(appendKey(nil, count))
			}
			return m.collapse(e, key, func(*world) any { return m.mixes(e, n, m.fresh(func() any { return m.piece(body, f) })) })
		}
		var items []any
		for range n {
			if ended := m.gather(e, &items, m.piece(body, f)); ended != nil {
				return ended
			}
		}
		return m.list(e, items)
	}, m.lower(e.Args[0]))
}

// mixes returns every way to draw n of these outcomes, without regard to order.
func (m *machine) mixes(e *model.Expr, n int, one []Outcome) any {
	if ended(one) {
		return one[0].Value
	}
	ways := 1
	for i := 1; i <= min(n, len(one)-1); i++ {
		if ways = ways * (n + len(one) - i) / i; ways > MaxOutcomes {
			return m.failed(e, errors.New(errTooManyOutcomes.Error()+"; `sum`, `max` or `count` taken directly over the `repeat` folds as it goes"))
		}
	}
	if failure := m.spend(ways * n * costOfItem); failure != nil {
		return failure
	}
	var all spread
	drawn := make([]any, n)
	// draw fills from position i with outcomes from least on; run counts the equal ones just before.
	var draw func(i, least, run int, chance *num.Num)
	draw = func(i, least, run int, chance *num.Num) {
		if i == n {
			all = append(all, Outcome{m.flatten(e, drawn), chance})
			return
		}
		for next := least; next < len(one) && m.spend(costOfOutcome+costOf(chance)) == nil; next, run = next+1, 0 {
			drawn[i] = one[next].Value
			z := m.number().Mul(chance, one[next].Chance)
			draw(i+1, next, run+1, z.Div(z.Mul(z, m.number().SetInt(int64(i+1))), m.number().SetInt(int64(run+1))))
		}
	}
	if draw(0, 0, 0, num.One); m.budget < 0 {
		return m.exhausted()
	}
	return all
}

// lowerExpectation lowers chance and mean.
func (m *machine) lowerExpectation(e *model.Expr) ast.Node {
	p := &piece{expr: e.Args[0]}
	return call(func() any {
		f := m.frame
		body := func() any { return m.piece(p, f) }
		if !p.expr.Random {
			return m.expectation(e, certain(body()))
		}
		return m.expectation(e, m.enumerate(&world{barrier: true}, body))
	})
}

func (m *machine) expectation(e *model.Expr, outcomes []Outcome) any {
	if e.Is("chance") && len(outcomes) > 1 { // where it is only sometimes none, it then does not hold
		outcomes = slices.DeleteFunc(outcomes, func(o Outcome) bool { return o.Value == any(model.None) })
	}
	if i := slices.IndexFunc(outcomes, func(o Outcome) bool { return isAbsent(o.Value) }); i >= 0 {
		return outcomes[i].Value
	}
	total := m.number().SetInt(0)
	for _, o := range outcomes {
		worth := model.KeyOf(o.Value)
		if d, isDice := o.Value.(*dice.Dice); isDice {
			worth = d.Mean()
		}
		m.budget -= costOf(total.Add(total, m.number().Mul(worth, o.Chance)))
	}
	return m.checked(e, total)
}
