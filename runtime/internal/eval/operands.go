package eval

import (
	"slices"

	"github.com/expr-lang/expr/ast"

	"rules/lang/model"
	"rules/stdlib/num"
)

// Most of an instruction's time goes on expr's stack, so operands stay off it where they can.
// A constant, or the name of a value, is bound into its operator's call, and the operator loads it.

// name is an operand that is still to be read.
type name struct {
	slot, up int
	def      *model.Def
}

func (m *machine) load(operand any) any {
	if n, byName := operand.(*name); byName {
		return m.loadName(n)
	}
	return operand
}

func (m *machine) loadName(n *name) any {
	f := m.frame.out(n.up)
	if v := f.slots[n.slot]; v != nil {
		m.depend(f, n.slot)
		return v
	}
	return m.compute(f, n.def)
}

// leaf returns e as a constant or a name, or nil if it takes instructions. A trace has a step for every reading.
func (m *machine) leaf(e *model.Expr) any {
	if e = simplified(e); e.Op == model.Read && m.trace == nil {
		return &name{e.Def.Slot, e.Up, e.Def}
	}
	return constant(e)
}

// simplified drops the multiplying or dividing by 1 that only changes a unit.
func simplified(e *model.Expr) *model.Expr {
	for e.Op == model.Mul || e.Op == model.Div {
		if factor, _ := constant(e.Args[1]).(*num.Num); factor == nil || !factor.Small() || num.Cmp(factor, num.One) != 0 {
			break
		}
		e = e.Args[0]
	}
	return e
}

// constant returns a literal, or a range or list of literals, or else nil.
func constant(e *model.Expr) any {
	if e.Op == model.Const {
		return e.Value
	}
	varies := func(arg *model.Expr) bool { return arg != nil && (arg.Op != model.Const || arg.Type.List) }
	if e.Op != model.Interval && e.Op != model.MakeList || len(e.Args) > MaxItems || slices.ContainsFunc(e.Args, varies) {
		return nil
	}
	values := make([]any, len(e.Args))
	for i, arg := range e.Args {
		if values[i] = false; arg != nil { // an open end
			values[i] = arg.Value
		}
	}
	if e.Op == model.Interval {
		return &Interval{values[0], values[1]}
	}
	return &model.List{Items: values}
}

// unary calls f on an operand that it must load.
func unary[R any](m *machine, e *model.Expr, f func(x any) R) ast.Node {
	if x := m.leaf(e); x != nil {
		return call(func() R { return f(x) })
	}
	return call(f, m.lower(e))
}

// binary calls f on e's two operands, which it must load. Where both are random, each one's outcomes are merged first.
func binary[R any](m *machine, e *model.Expr, f func(x, y any) R) ast.Node {
	left, right := e.Args[0], e.Args[1]
	switch x, y := m.leaf(left), m.leaf(right); {
	case left.Random && right.Random:
		return call(f, m.merged(left), m.merged(right))
	case x != nil && y != nil:
		return call(func() R { return f(x, y) })
	case x != nil:
		return call(func(y any) R { return f(x, y) }, m.lower(right))
	case y != nil:
		return call(func(x any) R { return f(x, y) }, m.lower(left))
	}
	return call(f, m.lower(left), m.lower(right))
}

// withArguments calls f on e's arguments, in a slice that it must not keep.
// expr would allocate that slice at each run, so a short one is filled through typed calls.
func (m *machine) withArguments(e *model.Expr, f func(args ...any) any) ast.Node {
	const short = 16
	switch count := len(e.Args); {
	case count == 1:
		return unary(m, e.Args[0], func(x any) any { return f(m.passing(m.load(x))...) })
	case count == 2:
		return binary(m, e, func(x, y any) any { return f(m.passing(m.load(x), m.load(y))...) })
	case count > short:
		nodes := make([]ast.Node, count)
		for i, arg := range e.Args {
			nodes[i] = m.merged(arg)
		}
		return call(f, nodes...)
	}
	list := call(func() any { return m.newList(m.slots.take(len(e.Args))) })
	for i, arg := range e.Args {
		put := func(list, x any) any {
			list.(*model.List).Items[i] = x
			return list
		}
		if x := m.leaf(arg); x != nil && !arg.Random {
			list = call(func(list any) any { return put(list, m.load(x)) }, list)
		} else {
			list = call(put, list, m.merged(arg))
		}
	}
	return call(func(list any) any { return f(list.(*model.List).Items...) }, list)
}

// passing copies arguments to the evaluation's memory, so that they do not escape to the heap.
func (m *machine) passing(args ...any) []any {
	passed := m.slots.take(len(args))
	for i, arg := range args { //nolint:staticcheck // copy is slower for so few
		passed[i] = arg
	}
	return passed
}
