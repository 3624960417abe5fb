package check

import (
	"slices"
	"strings"

	"rules/lang/model"
	"rules/lang/syntax"
	"rules/stdlib/num"
)

var minusOne = num.Int(-1)

func (c *checker) unary(in env, node *syntax.Unary) *model.Expr {
	if node.Op == "not" {
		return operation(model.Not, yesOrNo, c.typed(in, node.X, yesOrNo))
	}
	x := c.expr(in, node.X, nil)
	switch {
	case x.Type.Is(model.Any):
		return x
	case !x.Type.Is(model.Number) && !x.Type.Is(model.Dice):
		return c.fail(in, node, "only a number has a sign, and this is %s", x.Type)
	case node.Op == "+":
		return x
	}
	negative := negate(x)
	negative.Place = in.at(node)
	return negative
}

func negate(x *model.Expr) *model.Expr {
	if x.Type.Kind == model.Dice {
		return diceMath(model.Mul, x, constant(minusOne, number))
	}
	return scaled(x, minusOne, x.Type)
}

func (c *checker) binary(in env, node *syntax.Binary) *model.Expr {
	switch node.Op {
	case "and":
		return operation(model.And, yesOrNo, c.typed(in, node.X, yesOrNo), c.typed(in, node.Y, yesOrNo))
	case "or":
		return operation(model.Or, yesOrNo, c.typed(in, node.X, yesOrNo), c.typed(in, node.Y, yesOrNo))
	case "in":
		return c.membership(in, node)
	case "not in":
		return operation(model.Not, yesOrNo, c.membership(in, node))
	case "==", "!=", "<", "<=", ">", ">=":
		return c.comparison(in, node)
	}
	x, y := c.expr(in, node.X, nil), c.expr(in, node.Y, nil)
	var e *model.Expr
	switch {
	case x.Type.List || y.Type.List:
	case node.Op == "+" || node.Op == "-":
		e = c.sum(in, node.Op, x, y)
	case node.Op == "^":
		return c.power(in, node, x, y)
	default:
		e = c.product(in, node, x, y)
	}
	if e != nil {
		return e
	}
	verb := map[string]string{"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "^": "take a power of"}[node.Op]
	mistake := c.log.Errorf(in.at(node), "cannot %s %s and %s", verb, x.Type, y.Type)
	switch {
	case x.Type.List || y.Type.List:
		mistake.Hintf("make one value of the list with `sum` or `max`, or write `[… for x in LIST]`")
	case x.Type.Kind == model.Text || y.Type.Kind == model.Text:
		mistake.Hintf("join texts as \"{a} {b}\"")
	case node.Op != "/" && node.Op != "*" && (x.Type.Percent || y.Type.Percent):
		mistake.Hintf("a percentage is a plain number: to add 10%%, multiply by 110%%")
	default:
		mistake.Hint = unitHint(x, y)
	}
	return nothing()
}

// unitHint helps where one of two numbers lacks the other's unit.
func unitHint(x, y *model.Expr) string {
	a, b, example := x.Type, y.Type, "5"
	if a.Kind != model.Number || b.Kind != model.Number || len(a.Unit) > 0 && len(b.Unit) > 0 {
		return ""
	}
	for _, e := range []*model.Expr{x, y} {
		if _, isNumber := num.Parse(e.Place.Text()); isNumber {
			example = e.Place.Text()
		}
	}
	return "give the plain number a unit, as in `" + slices.Concat(a.Unit, b.Unit).Attach(example) + "`"
}

func numeric(t model.Type) bool { return t.Kind == model.Number || t.Kind == model.Any }

// sum returns nil if x and y cannot be added.
func (c *checker) sum(in env, op string, x, y *model.Expr) *model.Expr {
	t := common([]*model.Expr{x, y})
	switch {
	case !fits(x.Type, t) || !fits(y.Type, t):
		return nil
	case t.Kind == model.Dice && op == "-":
		return diceMath(model.Add, x, negate(y))
	case t.Kind == model.Dice:
		return diceMath(model.Add, x, y)
	case !numeric(t):
		return nil
	case x.Type.Kind == model.Any || y.Type.Kind == model.Any:
		t = anything
	}
	if op == "-" {
		return operation(model.Sub, t, c.convert(in, x, t), c.convert(in, y, t))
	}
	return operation(model.Add, t, c.convert(in, x, t), c.convert(in, y, t))
}

// product returns nil if x and y cannot be multiplied or divided.
func (c *checker) product(in env, node *syntax.Binary, x, y *model.Expr) *model.Expr {
	op := model.Mul
	if node.Op == "/" {
		op = model.Div
	} else if y.Type.Kind == model.Dice {
		x, y = y, x
	}
	switch {
	case x.Type.Kind == model.Dice && numeric(y.Type) && len(y.Type.Unit) == 0:
		if op == model.Div {
			y = operation(model.Div, number, constant(num.One, number), y)
			y.Place = in.at(node)
		}
		return diceMath(model.Mul, x, y)
	case !numeric(x.Type) || !numeric(y.Type):
		return nil
	case x.Type.Kind == model.Any || y.Type.Kind == model.Any:
		return operation(op, anything, x, y)
	case x.Type.Zero || y.Type.Zero:
		return operation(op, zeroType, x, y)
	}
	right := y.Type.Unit
	if op == model.Div {
		right, _ = right.Pow(-1, 1)
	}
	u, factor := x.Type.Unit.Times(right)
	if _, inRange := u.Pow(1, 1); !inRange {
		return c.fail(in, node, "a unit's power may be at most 12")
	}
	e := operation(op, model.Type{Kind: model.Number, Unit: u}, x, y)
	e.Place = in.at(node)
	return scaled(e, factor, e.Type)
}

func (c *checker) power(in env, node syntax.Expr, x, y *model.Expr) *model.Expr {
	y = c.convert(in, y, number)
	e := &model.Expr{Op: model.Builtin, Value: "^", Type: number, Args: []*model.Expr{x, y}}
	switch {
	case x.Type.Is(model.Any) || y.Type.Kind == model.Any:
		e.Type = anything
	case !x.Type.Is(model.Number):
		return c.fail(in, node, "only a number has a power or a root, and this is %s", x.Type)
	case len(x.Type.Unit) > 0:
		var ok bool
		if exponent := constantNumber(y); exponent != nil && exponent.Rat().Num().BitLen() < 8 && exponent.Rat().Denom().BitLen() < 8 {
			e.Type.Unit, ok = x.Type.Unit.Pow(int(exponent.Rat().Num().Int64()), int(exponent.Rat().Denom().Int64()))
		}
		if !ok {
			c.log.Errorf(in.at(node), "this power or root of %s has no unit", x.Type).Hintf("take the unit off first: divide by `%s`", x.Type.Unit.Attach("1"))
			return nothing()
		}
	}
	return e
}

// constantNumber returns the value of a number or a fraction that is written out, or nil.
func constantNumber(e *model.Expr) *num.Num {
	if e.Op == model.Div && e.Args[0].Op == model.Const && e.Args[1].Op == model.Const {
		if above, below := constantNumber(e.Args[0]), constantNumber(e.Args[1]); above != nil && below != nil {
			return new(num.Num).Div(above, below)
		}
	}
	n, _ := e.Value.(*num.Num)
	return n
}

func (c *checker) comparison(in env, node *syntax.Binary) *model.Expr {
	sides := c.together(in, []syntax.Expr{node.X, node.Y}, nil)
	x, y, t := sides[0], sides[1], common(sides)
	for i, side := range []syntax.Expr{node.X, node.Y} {
		if name, ok := side.(*syntax.Name); ok && name.Key == "none" && sides[i].Type.Kind == model.Any {
			c.log.Errorf(in.at(node), "nothing can be compared with `none`").Hintf("write `exists(…)` or `not exists(…)`")
		}
	}
	ordered := node.Op != "==" && node.Op != "!="
	switch t.List = x.Type.List; {
	case x.Type.Is(model.Any) || y.Type.Is(model.Any):
		t = anything
	case !fits(x.Type, t) || !fits(y.Type, t) || x.Type.List != y.Type.List:
		mistake := c.log.Errorf(in.at(node), "cannot compare %s with %s", x.Type, y.Type)
		if x.Type.List != y.Type.List {
			mistake.Hintf("write `VALUE in LIST`, or `any(… for x in LIST)`")
		} else if hint := unitHint(x, y); hint != "" {
			mistake.Hint = hint
		} else if x.Type.Kind == model.Dice || y.Type.Kind == model.Dice {
			mistake.Hintf("use `roll(…)` or `mean(…)` of the dice")
		}
		return nothing()
	case ordered && !t.Is(model.Number):
		mistake := c.log.Errorf(in.at(node), "only numbers have an order, and this is %s", t)
		switch t.Kind {
		case model.Dice:
			mistake.Hintf("use `roll(…)` or `mean(…)` of the dice")
		case model.RowOf:
			mistake.Hintf("compare one of its columns, or write `in [a, b]`")
		}
		return nothing()
	}
	e := operation(model.Equal, yesOrNo, c.convert(in, x, t), c.convert(in, y, t))
	if ordered || t.Is(model.Number) {
		e.Op, e.Value = model.Compare, node.Op
	} else if node.Op == "!=" {
		return operation(model.Not, yesOrNo, e)
	}
	return e
}

func (c *checker) membership(in env, node *syntax.Binary) *model.Expr {
	var x, among *model.Expr
	if _, isInterval := node.Y.(*syntax.Interval); !isInterval && c.needsHelp(in, node.X) > c.needsHelp(in, node.Y) {
		among = c.expr(in, node.Y, nil)
		among, x = c.amongst(in, among, c.expr(in, node.X, &among.Type), true)
	} else {
		among, x = c.collection(in, node.Y, c.expr(in, node.X, nil), true)
	}
	return operation(model.In, yesOrNo, x, among)
}

// collection checks the range or list that x is to be in. It returns both, in one unit:
// that of x, unless x may give way.
func (c *checker) collection(in env, node syntax.Expr, x *model.Expr, givesWay bool) (among, item *model.Expr) {
	interval, isInterval := node.(*syntax.Interval)
	if !isInterval {
		return c.amongst(in, c.expr(in, node, &x.Type), x, givesWay)
	}
	among = operation(model.Interval, anything, nil, nil)
	among.Place = in.at(node)
	numbers := []*model.Expr{x}
	for i, end := range []syntax.Expr{interval.Low, interval.High} {
		if end != nil {
			among.Args[i] = c.expr(in, end, nil)
			numbers = append(numbers, among.Args[i])
		}
	}
	if among.Type = common(numbers); !numeric(among.Type) || x.Type.List {
		c.log.Errorf(in.at(node), "a range takes numbers: one to test, and one for each end")
		return nothing(), x
	}
	for i, end := range among.Args {
		if end != nil {
			among.Args[i] = c.convert(in, end, among.Type)
		}
	}
	return among, x
}

func (c *checker) amongst(in env, among, x *model.Expr, givesWay bool) (list, item *model.Expr) {
	if !among.Type.List && among.Type.Kind != model.Any {
		mistake := c.log.Errorf(among.Place, "`in` takes a list or a range, and this is %s", among.Type).Hintf("write `==`, or `in [a, b]`")
		if among.Op == model.Sub {
			mistake.Hintf("a range is written `%s`", strings.Replace(among.Place.Text(), "-", "..", 1))
		}
		return nothing(), x
	}
	t := x.Type.Item()
	if givesWay {
		t = common([]*model.Expr{among, x})
	}
	return c.convert(in, among, t.ListOf()), c.convert(in, x, t)
}
