package check

import (
	"slices"

	"rules/lang/model"
	"rules/lang/syntax"
	"rules/stdlib/dice"
	"rules/stdlib/num"
)

// maxDepth bounds formulas within formulas while types are worked out.
const maxDepth = 50_000

// expr checks a formula. want, which may be nil, only tells bare words which table they are rows of.
func (c *checker) expr(in env, node syntax.Expr, want *model.Type) *model.Expr {
	if c.log.Full() {
		return nothing()
	}
	if c.depth++; c.depth > maxDepth {
		c.depth--
		return c.fail(in, node, "values build on each other more than 50,000 steps deep here, which is the limit")
	}
	e := c.exprOf(in, node, want)
	if c.depth--; e.Place.File == nil {
		e.Place = in.at(node)
	}
	return e
}

func (c *checker) exprOf(in env, node syntax.Expr, want *model.Type) *model.Expr {
	switch node := node.(type) {
	case *syntax.Name:
		return c.name(in, node, want)
	case *syntax.Number:
		return c.number(in, node, want)
	case bare:
		return constant(node.Expr.(*syntax.Number).Value, node.as)
	case *syntax.Dice:
		d, err := dice.New(node.Count, node.Sides)
		if err != nil {
			return c.fail(in, node, "%v", err)
		}
		return constant(d, diceType)
	case *syntax.Text:
		return c.text(in, node, want)
	case *syntax.Paren:
		return c.expr(in, node.X, want)
	case *syntax.Field:
		return c.field(in, node, nil)
	case *syntax.Index:
		return c.index(in, node)
	case *syntax.Call:
		return c.call(in, node, want)
	case *syntax.Unary:
		return c.unary(in, node)
	case *syntax.Binary:
		return c.binary(in, node)
	case *syntax.If:
		c.doubtElse(in, node)
		cond := c.typed(in, node.Cond, yesOrNo)
		branches, t := c.alike(in, []syntax.Expr{node.Then, node.Else}, want, "the two branches")
		return operation(model.If, t, cond, branches[0], branches[1])
	case *syntax.List:
		return c.list(in, node.Items, want)
	case *syntax.For:
		return c.loop(in, node, want)
	case *syntax.Interval:
		return c.fail(in, node, "a range stands only after `in`")
	}
	return c.fail(in, node, "`as`, `to`, `signed` and `if` say how to show a column of a table of parts, and do not belong here")
}

func (c *checker) number(in env, node *syntax.Number, want *model.Type) *model.Expr {
	if wantsRow(want) {
		return c.namedRow(in, node, in.at(node).Text(), want.Table)
	}
	u, factor := c.unit(in, node.Unit)
	if factor == nil {
		return nothing()
	}
	t := model.Type{Kind: model.Number, Unit: u, Percent: node.Percent, Zero: node.Unit == nil && !node.Percent && node.Value.Sign() == 0}
	return constant(new(num.Num).Mul(node.Value, factor), t)
}

func (c *checker) namedRow(in env, node syntax.Expr, name string, t *model.Table) *model.Expr {
	row := t.Find(name)
	if row == nil {
		if mistake := noRow(t, name); len(t.Columns) > 0 {
			mistake.Place = in.at(node)
			c.log.Add(mistake)
		}
		return nothing()
	}
	return c.rowConstant(in.at(node), row)
}

func (c *checker) text(in env, node *syntax.Text, want *model.Type) *model.Expr {
	if node.Holes == nil && wantsRow(want) {
		return c.namedRow(in, node, node.Pieces[0], want.Table)
	}
	if node.Holes == nil {
		return constant(node.Pieces[0], textType)
	}
	template := &model.Template{Pieces: node.Pieces}
	e := &model.Expr{Op: model.MakeText, Type: textType, Value: template}
	for _, hole := range node.Holes {
		if hole.Label != nil || hole.If != nil {
			c.log.Errorf(in.file.At(hole.Span), "`as` and `if` belong on a sheet, not in a text").Hintf("write `{if CONDITION then A else \"\"}`")
		}
		e.Args, template.Formats = append(e.Args, c.expr(in, hole.Formula, nil)), append(template.Formats, formatOf(hole))
	}
	return e
}

func formatOf(item syntax.Item) model.Format {
	return model.Format{Fixed: item.Places >= 0, Places: max(item.Places, 0), Signed: item.Signed}
}

func (c *checker) list(in env, nodes []syntax.Expr, want *model.Type) *model.Expr {
	items, t := c.items(in, nodes, want)
	if len(items) == 1 && items[0].Type.List {
		return items[0]
	}
	if slices.ContainsFunc(items, func(e *model.Expr) bool { return e.Op != model.Const || e.Type.List || e.Value == any(model.None) }) {
		return operation(model.MakeList, t.ListOf(), items...)
	}
	list := &model.List{Items: make([]any, len(items))}
	for i, item := range items {
		list.Items[i] = item.Value
	}
	return constant(list, t.ListOf())
}

func (c *checker) loop(in env, node *syntax.For, want *model.Type) *model.Expr {
	var over *model.Expr
	if interval, ok := node.In.(*syntax.Interval); ok && interval.Low != nil && interval.High != nil {
		over = &model.Expr{Op: model.Builtin, Value: "..", Type: number.ListOf(), Place: in.at(interval),
			Args: []*model.Expr{c.typed(in, interval.Low, number), c.typed(in, interval.High, number)}}
	} else if over = c.expr(in, node.In, nil); !over.Type.List && over.Type.Kind != model.Any {
		over = c.fail(in, node.In, "`for` runs over a list, a table or a range of whole numbers, and this is %s", over.Type)
	}
	if syntax.Reserved(node.Var.Key) {
		c.log.Errorf(in.at(node.Var), "`%s` is one of the language's own words, and cannot be a name", node.Var.Text)
	}
	item := in.loopVar(node.Var.Text, over.Type.Item())
	item.Place = in.at(node.Var)
	in.loops = append(slices.Clip(in.loops), item)
	var filter *model.Expr
	if node.If != nil {
		filter = c.typed(in, node.If, yesOrNo)
	}
	body := c.expr(in, node.Body, want)
	return &model.Expr{Op: model.For, Type: body.Type.ListOf(), Def: item, Args: []*model.Expr{over, body, filter}}
}

func (in env) loopVar(name string, t model.Type) *model.Def {
	return addSlot(in.block.Scope, &model.Def{Kind: model.LoopVar, Name: name, Path: name, Type: t})
}

// each applies f to a single value, or to every item of a list.
func (c *checker) each(in env, e *model.Expr, f func(*model.Expr) *model.Expr) *model.Expr {
	if !e.Type.List {
		return f(e)
	}
	if e.Is("repeat") { // kept a repeat, so that its odds still fold
		body := c.each(in, e.Args[1], f)
		return &model.Expr{Op: model.Builtin, Value: "repeat", Type: body.Type.ListOf(), Args: []*model.Expr{e.Args[0], body}}
	}
	item := in.loopVar("", e.Type.Item())
	body := f(c.read(in, item))
	return &model.Expr{Op: model.For, Type: body.Type.ListOf(), Def: item, Args: []*model.Expr{e, body, nil}}
}
