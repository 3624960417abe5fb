package eval

import (
	"reflect"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/compiler"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"rules/lang/model"
	"rules/stdlib/num"
)

// This file builds expr's tree directly, so that neither its parser nor its checker runs.
// expr's own operators never see a number: they would round it, or compare its address.
// Only its jumps are used (?:, and, or), and its typed calls, which skip reflection.

func (m *machine) compile(node ast.Node) *vm.Program {
	program, err := compiler.Compile(&parser.Tree{Node: node}, m.config)
	if err != nil {
		panic(err) // the tree is ours, so this is a bug
	}
	return program
}

var (
	anyType  = reflect.TypeFor[any]()
	boolType = reflect.TypeFor[bool]()
)

func typed[N ast.Node](node N, t reflect.Type) ast.Node {
	node.SetType(t)
	return node
}

func literal(value any) ast.Node { return typed(&ast.ConstantNode{Value: value}, anyType) }

// call calls f, whose type must be one of vm.FuncTypes, or func(...any) any.
func call(f any, args ...ast.Node) ast.Node {
	t := reflect.TypeOf(f)
	return typed(&ast.CallNode{Callee: typed(&ast.ConstantNode{Value: f}, t), Arguments: args}, t.Out(0))
}

// callWith calls f on a slice that it must not keep.
func callWith(f func(args ...any) any, args []ast.Node) ast.Node { return call(f, args...) }

func choice(cond, then, otherwise ast.Node) ast.Node {
	return typed(&ast.ConditionalNode{Cond: cond, Exp1: then, Exp2: otherwise}, anyType)
}

func logic(op string, x, y ast.Node) ast.Node {
	return typed(&ast.BinaryNode{Operator: op, Left: x, Right: y}, boolType)
}

func (m *machine) lower(e *model.Expr) ast.Node {
	if m.trace == nil || !traced(e) {
		return m.operation(e)
	}
	open := func() any { return m.trace.open(&Step{Expr: e}) }
	return call(func(_, value any) any { return m.trace.close(value) }, call(open), m.operation(e))
}

// operand lowers an argument for an operator that calls load. A value of the formula's own
// frame is then passed by name, which saves the call that would read it.
func (m *machine) operand(e *model.Expr) ast.Node {
	if e.Op == model.Read && e.Up == 0 && m.trace == nil {
		return literal(e.Def)
	}
	return m.lower(e)
}

func (m *machine) load(operand any) any {
	def, byName := operand.(*model.Def)
	if !byName {
		return operand
	}
	if v := m.frame.slots[def.Slot]; v != nil {
		m.depend(m.frame, def.Slot)
		return v
	}
	return m.compute(m.frame, def)
}

// pair lowers two operands. Where both are random, each one's outcomes are merged first.
func (m *machine) pair(e *model.Expr) []ast.Node {
	if x, y := e.Args[0], e.Args[1]; x.Random && y.Random {
		return []ast.Node{m.merged(x), m.merged(y)}
	}
	return []ast.Node{m.operand(e.Args[0]), m.operand(e.Args[1])}
}

func (m *machine) arguments(args []*model.Expr) []ast.Node {
	nodes := make([]ast.Node, len(args))
	for i, arg := range args {
		nodes[i] = m.merged(arg)
	}
	return nodes
}

func (m *machine) operation(e *model.Expr) ast.Node {
	switch e.Op {
	case model.Const:
		return literal(e.Value)
	case model.Read:
		if m.trace != nil {
			return call(func() any { return m.member(m.frame.out(e.Up), e.Def) })
		}
		return call(func() any { return m.read(m.frame.out(e.Up), e.Def) })
	case model.Self:
		return call(func() any { return m.frame.out(e.Up) })
	case model.Member:
		if of := e.Args[0]; of.Op == model.Call && of.Def.Inner.Scope.Result == nil && e.Def.Random && mergeable(e) {
			return m.randomCall(of, e.Def)
		}
		return call(func(of any) any { return m.member(m.load(of), e.Def) }, m.operand(e.Args[0]))
	case model.Call:
		if result := e.Def.Inner.Scope.Result; result != nil && result.Random && mergeable(e) {
			return m.randomCall(e, result)
		}
		return m.withArguments(e, func(args ...any) any { return m.result(e, args) })
	case model.Cell:
		return m.lowerCell(e)
	case model.Lookup:
		if len(e.Args) == 1 {
			return call(func(key any) any { return m.lookup(e, m.load(key)) }, m.operand(e.Args[0]))
		}
		return m.withArguments(e, func(keys ...any) any { return m.lookup(e, keys...) })
	case model.Named:
		return call(func(name any) any { return m.named(e, name) }, m.lower(e.Args[0]))
	case model.Keyed:
		return call(func(parts, key any) any { return m.keyed(m.load(parts), m.load(key)) }, m.pair(e)...)
	case model.Add, model.Sub, model.Mul, model.Div, model.Min, model.Max:
		return call(m.arithmetic(e), m.pair(e)...)
	case model.DiceMath:
		return call(func(x, y any) any { return m.diceMath(e, e.Value.(model.Op), m.load(x), m.load(y)) }, m.pair(e)...)
	case model.Compare, model.Equal, model.In, model.Not, model.And, model.Or:
		return choice(m.condition(e), literal(true), call(m.noOrAbsent))
	case model.If:
		return choice(m.condition(e.Args[0]), m.branch(e, true), choice(call(m.known), m.branch(e, false), call(m.noOrAbsent)))
	case model.Interval:
		return call(func(low, high any) any { return &Interval{low, high} }, m.end(e.Args[0]), m.end(e.Args[1]))
	case model.MakeList:
		return callWith(func(values ...any) any { return m.flatten(e, values) }, m.arguments(e.Args))
	case model.For:
		return m.lowerFor(e)
	case model.MakeText:
		return callWith(func(values ...any) any { return m.text(e, values) }, m.arguments(e.Args))
	case model.Builtin:
	}
	return m.builtin(e)
}

// withArguments calls f on e's arguments. Up to two go through a typed call, which allocates nothing.
func (m *machine) withArguments(e *model.Expr, f func(args ...any) any) ast.Node {
	switch len(e.Args) {
	case 1:
		return call(func(x any) any { return f(m.passing(m.load(x))...) }, m.operand(e.Args[0]))
	case 2:
		return call(func(x, y any) any { return f(m.passing(m.load(x), m.load(y))...) }, m.pair(e)...)
	}
	return callWith(f, m.arguments(e.Args))
}

// passing copies arguments to the evaluation's memory, so that they do not escape to the heap.
func (m *machine) passing(args ...any) []any {
	passed := m.slots.take(len(args))
	copy(passed, args)
	return passed
}

func (m *machine) lowerCell(e *model.Expr) ast.Node {
	if len(e.Args) > 1 || m.trace != nil {
		return m.withArguments(e, func(args ...any) any { return m.cell(e.Column, args...) })
	}
	index := e.Column.Index
	return call(func(of any) any {
		of = m.load(of)
		if row, ok := of.(*model.Row); ok && row.Cells[index].Formula == nil {
			return row.Cells[index].Value
		}
		return m.cell(e.Column, m.passing(of)...)
	}, m.operand(e.Args[0]))
}

// Interval is the value of a range. An open end is the bool false.
type Interval struct{ Low, High any }

func (m *machine) end(e *model.Expr) ast.Node {
	if e == nil {
		return literal(false)
	}
	return m.lower(e)
}

// A condition may be yes, no or absent, but expr jumps on a bool. So an absent
// condition gives false and leaves itself in m.absent, for the branch to see.

func (m *machine) known() bool { return m.absent == nil }

func (m *machine) noOrAbsent() any {
	if m.absent != nil {
		return m.absent
	}
	return false
}

func (m *machine) test(value any) bool {
	yes, isBool := value.(bool)
	if m.absent = nil; !isBool {
		m.absent = value
	}
	return yes
}

func (m *machine) condition(e *model.Expr) ast.Node {
	switch e.Op {
	case model.And:
		return logic("and", m.condition(e.Args[0]), m.condition(e.Args[1]))
	case model.Or:
		return logic("or", m.condition(e.Args[0]), logic("and", call(m.known), m.condition(e.Args[1])))
	case model.Not:
		return logic("and", typed(&ast.UnaryNode{Operator: "not", Node: m.condition(e.Args[0])}, boolType), call(m.known))
	case model.Compare:
		return call(m.comparison(e.Value.(string)), m.pair(e)...)
	case model.Equal:
		return call(func(x, y any) bool {
			x, y = m.load(x), m.load(y)
			m.absent = worse(x, y)
			return m.absent == nil && model.Same(x, y)
		}, m.pair(e)...)
	case model.In:
		return call(func(x, among any) bool { return m.test(m.contains(m.load(among), m.load(x))) }, m.pair(e)...)
	default:
		return call(func(value any) bool { return m.test(m.load(value)) }, m.operand(e))
	}
}

// holds says, for each operator, whether it holds below, at and above equality.
var holds = map[string][3]bool{
	"<": {true, false, false}, "<=": {true, true, false}, "==": {false, true, false},
	">": {false, false, true}, ">=": {false, true, true}, "!=": {true, false, true},
}

func (m *machine) comparison(op string) func(a, b any) bool {
	when := holds[op]
	return func(a, b any) bool {
		x, y, absent := m.operands(a, b)
		m.absent = absent
		return absent == nil && when[num.Cmp(x, y)+1]
	}
}
