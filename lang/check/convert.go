package check

import (
	"slices"

	"rules/lang/model"
	"rules/lang/syntax"
	"rules/stdlib/num"
)

// convert brings e to a type, and reports a mistake if it cannot be.
func (c *checker) convert(in env, e *model.Expr, to model.Type) *model.Expr {
	converted := c.tryConvert(in, e, to)
	if converted != nil {
		return converted
	}
	mistake := c.log.Errorf(e.Place, "expected %s, but this is %s", to, e.Type)
	switch from := e.Type; {
	case from.List && !to.List && from.Kind == to.Kind:
		mistake.Hintf("make one value of the list with `sum`, `max`, `any` or the like")
	case from.Is(model.Number) && to.Is(model.Number) && len(from.Unit) == 0:
		mistake.Hintf("give it the unit: `%s`, or multiply by `%s`", to.Unit.Attach("5"), to.Unit.Attach("1"))
	case from.Is(model.Number) && to.Is(model.Number) && len(to.Unit) == 0:
		mistake.Hintf("to take the unit off, divide by `%s`", from.Unit.Attach("1"))
	case from.Is(model.Dice) && to.Is(model.Number):
		mistake.Hintf("use `roll(…)` or `mean(…)` of the dice")
	case from.Is(model.Bool) && to.Is(model.Number):
		mistake.Hintf("write `if … then 1 else 0`, or `count(…)`")
	case from.Is(model.Number) && to.Is(model.Bool):
		mistake.Hintf("compare it with something, as in `… > 0`")
	case to.Is(model.Text):
		mistake.Hintf("put it in a text: \"{…}\"")
	}
	return nothing()
}

// tryConvert returns nil where convert would report a mistake.
func (c *checker) tryConvert(in env, e *model.Expr, to model.Type) *model.Expr {
	from := e.Type
	switch {
	case from.Kind == model.Any && (to.List || !from.List), to.Kind == model.Any && to.List == from.List:
		return e
	case to.Is(model.Any) && c.log.Errors() > 0: // it may stand for a mistake
		return e
	case from.List && !to.List || !fits(from, to):
		return nil
	case to.List && !from.List:
		return operation(model.MakeList, to, c.tryConvert(in, e, to.Item()))
	case from.Kind == model.Number && to.Kind == model.Dice:
		return c.each(in, e, func(n *model.Expr) *model.Expr { return diceMath(model.Add, n, constant(num.Zero, number)) })
	case from.Kind != model.Number || from.Zero:
		return e
	}
	factor, _ := from.Unit.To(to.Unit)
	if num.Cmp(factor, num.One) == 0 {
		return e
	}
	return c.each(in, e, func(n *model.Expr) *model.Expr {
		return scaled(n, factor, model.Type{Kind: model.Number, Unit: to.Unit})
	})
}

// fits reports whether the items of one type convert to those of another.
func fits(from, to model.Type) bool {
	switch {
	case from.Kind == model.Any || to.Kind == model.Any:
		return true
	case from.Kind == model.Number && to.Kind == model.Dice:
		return len(from.Unit) == 0
	case from.Kind != to.Kind || from.Table != to.Table:
		return false
	case from.Kind == model.PartOf:
		return from.Scope.IsLike(to.Scope)
	}
	_, convertible := from.Unit.To(to.Unit)
	return convertible || from.Zero
}

// scaled multiplies by a conversion factor, which no explanation shows as a step.
func scaled(e *model.Expr, factor *num.Num, t model.Type) *model.Expr {
	if n, isNumber := e.Value.(*num.Num); isNumber && e.Op == model.Const {
		converted := constant(new(num.Num).Mul(n, factor), t)
		converted.Place = e.Place
		return converted
	}
	if num.Cmp(factor, num.One) == 0 {
		e.Type = t
		return e
	}
	return operation(model.Mul, t, e, constant(factor, number))
}

func diceMath(op model.Op, x, y *model.Expr) *model.Expr {
	return &model.Expr{Op: model.DiceMath, Type: diceType, Value: op, Args: []*model.Expr{x, y}}
}

// common returns the type of item that all of these fit, if they do: that of the first, unless a later one is wider.
func common(es []*model.Expr) model.Type {
	var t model.Type
	for _, e := range es {
		next := e.Type.Item()
		switch {
		case t.Kind == model.Any, t.Zero && next.Kind == model.Number, !fits(next, t) && fits(t, next):
			t = next
		case next.Kind == model.Number && !next.Zero:
			t.Percent = t.Percent && next.Percent
		}
	}
	t.Whole = false
	return t
}

// needsHelp ranks how much a formula depends on its neighbours to say which table its words are rows of.
func (c *checker) needsHelp(in env, node syntax.Expr) int {
	lowest := func(nodes ...syntax.Expr) int {
		rank := 2
		for _, n := range nodes {
			rank = min(rank, c.needsHelp(in, n))
		}
		return rank
	}
	switch node := node.(type) {
	case *syntax.Name:
		if c.resolve(in, node.Key).found() {
			return 1
		}
		return 2
	case *syntax.Number, *syntax.Text:
		return 2
	case *syntax.Paren:
		return lowest(node.X)
	case *syntax.List:
		return lowest(node.Items...)
	case *syntax.If:
		return lowest(node.Then, node.Else)
	}
	return 0
}

// together checks formulas that must have one type, the surest first, so that it guides the rest.
func (c *checker) together(in env, nodes []syntax.Expr, want *model.Type) []*model.Expr {
	es, ranks := make([]*model.Expr, len(nodes)), make([]int, len(nodes))
	for i, node := range nodes {
		ranks[i] = c.needsHelp(in, node)
	}
	for rank := range 3 {
		for i, node := range nodes {
			if ranks[i] != rank {
				continue
			}
			es[i] = c.expr(in, node, want)
			if t := es[i].Type; want == nil && (t.Kind != model.Any || rank < 2) {
				want = &t
			}
		}
	}
	return es
}

// items checks values and lists that are to be joined into one list, and returns its type of item.
func (c *checker) items(in env, nodes []syntax.Expr, want *model.Type) ([]*model.Expr, model.Type) {
	es := c.together(in, nodes, want)
	t := common(es)
	for i, e := range es {
		t.List = e.Type.List
		es[i] = c.match(in, e, t, "the items of a list")
	}
	return es, t.Item()
}

// alike checks formulas of which any one may be the result.
func (c *checker) alike(in env, nodes []syntax.Expr, want *model.Type, what string) ([]*model.Expr, model.Type) {
	es := c.together(in, nodes, want)
	t := common(es)
	t.List = slices.ContainsFunc(es, func(e *model.Expr) bool { return e.Type.List })
	for i, e := range es {
		es[i] = c.match(in, e, t, what)
	}
	return es, t
}

func (c *checker) match(in env, e *model.Expr, t model.Type, what string) *model.Expr {
	if converted := c.tryConvert(in, e, t); converted != nil {
		return converted
	}
	c.log.Errorf(e.Place, "%s must be alike, but this is %s and another is %s", what, e.Type, t)
	return nothing()
}
