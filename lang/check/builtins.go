package check

import (
	"slices"

	"rules/lang/model"
	"rules/lang/syntax"
	"rules/stdlib"
	"rules/stdlib/num"
)

func builtinNamed(key string) *stdlib.Function {
	if i := slices.IndexFunc(stdlib.Functions, func(f stdlib.Function) bool { return f.Name == key }); i >= 0 {
		return &stdlib.Functions[i]
	}
	return nil
}

// builtinCall is a call of a built-in function that is being checked.
type builtinCall struct {
	*checker
	in   env
	name string
	node *syntax.Call
	args []syntax.Expr
	want *model.Type
}

// callBuiltin checks a call by the function's own rule, given that it has from least to most arguments.
func (c *checker) callBuiltin(in env, f *stdlib.Function, node *syntax.Call, want *model.Type) *model.Expr {
	b := builtinCall{c, in, f.Name, node, node.Args, want}
	least, most, rule := 1, 1, b.aggregate
	switch f.Name {
	case "round", "round_up", "round_down":
		most, rule = 2, b.round
	case "abs":
		rule = b.sameUnit
	case "mod":
		least, most, rule = 2, 2, b.sameUnit
	case "clamp":
		least, most, rule = 3, 3, b.sameUnit
	case "sqrt", "cbrt":
		rule = b.root
	case "log", "dice":
		least, most, rule = 2, 2, b.plainPair
	case "highest", "lowest":
		least, most, rule = 2, 2, b.pick
	case "join":
		most, rule = 2, b.join
	case "exists", "roll", "chance", "mean", "base":
		rule = b.single
	case "otherwise":
		least, most, rule = 2, 2, b.otherwise
	case "repeat":
		least, most, rule = 2, 2, b.repeat
	case "carry":
		least, most, rule = 3, 3, b.carry
	default:
		most = syntax.MaxTokens
	}
	if len(b.args) < least || len(b.args) > most {
		c.log.Errorf(in.at(node), "`%s` is written `%s`", f.Name, f.Usage).Hintf("%s", f.Doc)
		return nothing()
	}
	return rule()
}

func (b builtinCall) result(t model.Type, args ...*model.Expr) *model.Expr {
	return &model.Expr{Op: model.Builtin, Value: b.name, Type: t, Args: args}
}

func (b builtinCall) takes(what string, got model.Type) *model.Expr {
	mistake := b.log.Errorf(b.in.at(b.node), "`%s` takes %s, and this is %s", b.name, what, got)
	if got.Kind == model.Dice {
		mistake.Hintf("use `roll(…)` or `mean(…)` of the dice")
	}
	return nothing()
}

func (b builtinCall) sameUnit() *model.Expr {
	args, t := b.alike(b.in, b.args, nil, "the arguments of `"+b.name+"`")
	if !numeric(t) || t.List {
		return b.takes("numbers", t)
	}
	return b.result(t, args...)
}

func (b builtinCall) round() *model.Expr {
	x, step := b.expr(b.in, b.args[0], nil), constant(num.One, number)
	switch {
	case !numeric(x.Type) || x.Type.List:
		return b.takes("a number", x.Type)
	case len(b.args) == 2:
		step = b.expr(b.in, b.args[1], nil)
		b.doubtPlaces(step)
	case len(x.Type.Unit) > 0:
		b.log.Errorf(b.in.at(b.node), "this is %s, so rounding it needs a step", x.Type).Hintf("write `%s(…, %s)`", b.name, x.Type.Unit.Attach("1"))
		return nothing()
	}
	t := common([]*model.Expr{x, step})
	if n := constantNumber(step); n != nil && n.Sign() <= 0 {
		b.log.Errorf(step.Place, "the step must be above zero").Hintf("it is a step, not a number of places: 0.01 rounds to hundredths")
	}
	if !numeric(t) {
		t = number
	}
	return b.result(t, b.convert(b.in, x, t), b.convert(b.in, step, t))
}

func (b builtinCall) root() *model.Expr {
	exponent := num.Fraction(1, 2)
	if b.name == "cbrt" {
		exponent = num.Fraction(1, 3)
	}
	return b.power(b.in, b.node, b.expr(b.in, b.args[0], nil), constant(exponent, number))
}

func (b builtinCall) plainPair() *model.Expr {
	t := number
	if b.name == "dice" {
		t = diceType
	}
	return b.result(t, b.typed(b.in, b.args[0], number), b.typed(b.in, b.args[1], number))
}

func (b builtinCall) aggregate() *model.Expr {
	var want *model.Type
	if b.name == "only" || b.name == "distinct" {
		want = b.want
	}
	items, t := b.items(b.in, b.args, want)
	list := operation(model.MakeList, t.ListOf(), items...)
	if len(items) == 1 && items[0].Type.List {
		list = items[0]
	}
	switch b.name {
	case "min", "max":
		if !numeric(t) {
			return b.takes("numbers", t)
		}
		if !slices.ContainsFunc(items, isList) {
			return b.extreme(items, t)
		}
	case "sum":
		if !numeric(t) && t.Kind != model.Dice {
			return b.takes("numbers or dice", t)
		}
		if t.Kind == model.Any {
			t = zeroType
		}
	case "product":
		list, t = b.convert(b.in, list, number.ListOf()), number
	case "any", "all":
		if !fits(t, yesOrNo) {
			return b.takes("yes/no values", t)
		}
		t = yesOrNo
	case "count":
		if len(items) == 1 && !items[0].Type.List && !fits(t, yesOrNo) {
			return b.takes("a list", t)
		}
		if !fits(t, yesOrNo) && slices.ContainsFunc(items, isList) && slices.ContainsFunc(items, func(e *model.Expr) bool { return !e.Type.List }) {
			b.log.Errorf(b.in.at(b.node), "`count` counts items, and does not look for one in a list").Hintf("write `%s`", elsewhere["countif"])
		}
		t = number
	case "distinct":
		t = t.ListOf()
	}
	return b.result(t, list)
}

func isList(e *model.Expr) bool { return e.Type.List }

// extreme takes the min or max of single values without making a list of them.
func (b builtinCall) extreme(items []*model.Expr, t model.Type) *model.Expr {
	op, e := model.Min, items[0]
	if b.name == "max" {
		op = model.Max
	}
	for _, item := range items[1:] {
		e = operation(op, t, e, item)
	}
	return e
}

func (b builtinCall) pick() *model.Expr {
	list := b.list(b.in, b.args[:1], nil)
	if !numeric(list.Type) {
		return b.takes("a list of numbers", list.Type)
	}
	return b.result(list.Type, list, b.typed(b.in, b.args[1], number))
}

func (b builtinCall) join() *model.Expr {
	separator := constant(", ", textType)
	if len(b.args) == 2 {
		separator = b.typed(b.in, b.args[1], textType)
	}
	return b.result(textType, b.list(b.in, b.args[:1], nil), separator)
}

func (b builtinCall) single() *model.Expr {
	x := b.expr(b.in, b.args[0], nil)
	switch b.name {
	case "exists":
		return b.result(yesOrNo, x)
	case "roll":
		return b.result(number, b.convert(b.in, x, diceType))
	case "chance":
		return b.result(model.Type{Kind: model.Number, Percent: true}, b.convert(b.in, x, yesOrNo))
	case "base":
		return b.base(x)
	}
	switch {
	case x.Type.Is(model.Dice):
		return b.result(number, x)
	case x.Type.List:
		b.log.Errorf(b.in.at(b.node), "`mean` takes dice or a number that depends on rolls, and this is %s", x.Type).Hintf("write `sum(…) / count(…)`")
		return nothing()
	case !numeric(x.Type):
		return b.takes("dice or a number", x.Type)
	}
	return b.result(common([]*model.Expr{x}), x)
}

func (b builtinCall) base(x *model.Expr) *model.Expr {
	read := x
	if x.Op == model.For && x.Def.Name == "" {
		read = x.Args[1]
	}
	if read.Op == model.Read || read.Op == model.Member {
		read.Def, x.Place = read.Def.Unmodified(), b.in.at(b.node)
	} else if x.Type.Kind != model.Any {
		return b.fail(b.in, b.node, "`base` takes the name of a value or an input")
	}
	return x
}

func (b builtinCall) otherwise() *model.Expr {
	args, t := b.alike(b.in, b.args, b.want, "the arguments of `otherwise`")
	return b.result(t, args...)
}

func (b builtinCall) repeat() *model.Expr {
	times, body := b.typed(b.in, b.args[0], number), b.expr(b.in, b.args[1], b.want)
	return b.result(body.Type.ListOf(), times, body)
}

func (b builtinCall) carry() *model.Expr {
	times, start := b.typed(b.in, b.args[0], number), b.expr(b.in, b.args[1], b.want)
	t := start.Type
	if t.Zero, t.Whole = false, false; t.Kind == model.Any && b.log.Errors() == 0 {
		return b.fail(b.in, b.args[1], "`carry` takes its type from the start, and this has none")
	}
	in, previous := b.in, b.in.loopVar("previous", t)
	in.loops = append(slices.Clip(in.loops), previous)
	e := b.result(t, times, start, b.typed(in, b.args[2], t))
	e.Def = previous
	return e
}
