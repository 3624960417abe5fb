package lint

import (
	"slices"

	"rules/lang/model"
	"rules/stdlib/dice"
	"rules/stdlib/num"
)

// maxOutcomes bounds a set of numbers, and the pairs tried to make one.
const maxOutcomes = 10_000

// outcomes is every number that a formula can come to, in order, or nil if that is not known.
type outcomes []*num.Num

// guesser works outcomes out without a design. It follows only what is certain.
type guesser struct {
	// unconditional says that nothing has narrowed the inputs, so any value in their ranges can occur.
	unconditional bool
	read          map[*model.Def]bool // a name read twice is one outcome, not two
	budget        *int
}

func (g *guesser) outcomes(e *model.Expr) (all outcomes) {
	defer func() { *g.budget -= 1 + len(all) }()
	switch {
	case *g.budget < 0:
	case e.Op == model.Const:
		if key := model.KeyOf(e.Value); key != nil {
			return outcomes{key}
		}
	case e.Op == model.Read:
		return g.ofName(e.Def)
	case e.Is("roll"):
		if d, isDice := constantOf(e.Args[0]).(*dice.Dice); isDice {
			return totals(d)
		}
	case operators[e.Op] != nil:
		return combine(g.outcomes(e.Args[0]), g.outcomes(e.Args[1]), operators[e.Op])
	case e.Is("clamp"):
		raised := combine(g.outcomes(e.Args[0]), g.outcomes(e.Args[1]), operators[model.Max])
		return combine(raised, g.outcomes(e.Args[2]), operators[model.Min])
	}
	return nil
}

func (g *guesser) ofName(def *model.Def) outcomes {
	if g.read[def] || def.Modifiers != nil {
		return nil
	}
	g.read[def] = true
	switch {
	case def.Kind == model.Value:
		return g.outcomes(def.Formula.Root)
	case def.Kind == model.Input && g.unconditional && def.Type.Whole && def.Range != nil && def.Range.Root.Op == model.Interval:
		low, _ := constantOf(def.Range.Root.Args[0]).(*num.Num)
		high, _ := constantOf(def.Range.Root.Args[1]).(*num.Num)
		if low != nil && high != nil && low.Whole() {
			return steps(low, high)
		}
	}
	return nil
}

// constantOf returns what a formula always is, or nil.
func constantOf(e *model.Expr) any {
	for e != nil && e.Op == model.Read && e.Def.Kind == model.Value && e.Def.Modifiers == nil {
		e = e.Def.Formula.Root
	}
	if e == nil || e.Op != model.Const {
		return nil
	}
	return e.Value
}

func totals(d *dice.Dice) outcomes {
	all := outcomes{d.Plus}
	for _, group := range d.Groups {
		faces := steps(num.Int(int64(group.Count)), num.Int(int64(group.Count)*int64(group.Sides)))
		all = combine(all, combine(faces, outcomes{group.Times}, operators[model.Mul]), operators[model.Add])
	}
	return all
}

func steps(low, high *num.Num) (all outcomes) {
	for n := low; num.Cmp(n, high) <= 0; n = new(num.Num).Add(n, num.One) {
		if all = append(all, n); len(all) > maxOutcomes {
			return nil
		}
	}
	return all
}

var operators = map[model.Op]func(a, b *num.Num) *num.Num{
	model.Add: func(a, b *num.Num) *num.Num { return new(num.Num).Add(a, b) },
	model.Sub: func(a, b *num.Num) *num.Num { return new(num.Num).Sub(a, b) },
	model.Mul: func(a, b *num.Num) *num.Num { return new(num.Num).Mul(a, b) },
	model.Min: func(a, b *num.Num) *num.Num { return slices.MinFunc(outcomes{a, b}, num.Cmp) },
	model.Max: func(a, b *num.Num) *num.Num { return slices.MaxFunc(outcomes{a, b}, num.Cmp) },
}

func combine(xs, ys outcomes, op func(a, b *num.Num) *num.Num) (all outcomes) {
	if len(xs)*len(ys) > maxOutcomes {
		return nil
	}
	for _, x := range xs {
		for _, y := range ys {
			if all = append(all, op(x, y)); !all[len(all)-1].Small() {
				return nil
			}
		}
	}
	slices.SortFunc(all, num.Cmp)
	return slices.CompactFunc(all, func(a, b *num.Num) bool { return num.Cmp(a, b) == 0 })
}
