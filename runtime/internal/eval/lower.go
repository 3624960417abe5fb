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

func (m *machine) operation(e *model.Expr) ast.Node {
	if value := constant(e); value != nil {
		return literal(value)
	}
	switch e.Op {
	case model.Read:
		if m.trace != nil {
			return call(func() any { return m.member(m.frame.out(e.Up), e.Def) })
		}
		n := &name{e.Def.Slot, e.Up, e.Def}
		return call(func() any { return m.loadName(n) })
	case model.Self:
		return call(func() any { return m.frame.out(e.Up) })
	case model.Member:
		if of := e.Args[0]; of.Op == model.Call && of.Def.Inner.Scope.Result == nil && e.Def.Random && mergeable(e) {
			return m.randomCall(of, e.Def)
		}
		return unary(m, e.Args[0], func(of any) any { return m.member(m.load(of), e.Def) })
	case model.Call:
		if result := e.Def.Inner.Scope.Result; result != nil && result.Random && mergeable(e) {
			return m.randomCall(e, result)
		}
		return m.withArguments(e, func(args ...any) any { return m.result(e, args) })
	case model.Cell:
		return m.lowerCell(e)
	case model.Lookup:
		if len(e.Args) == 1 {
			return unary(m, e.Args[0], func(key any) any { return m.lookup(e, m.load(key)) })
		}
		return m.withArguments(e, func(keys ...any) any { return m.lookup(e, keys...) })
	case model.Named:
		return call(func(name any) any { return m.named(e, name) }, m.lower(e.Args[0]))
	case model.Keyed:
		return binary(m, e, func(parts, key any) any { return m.keyed(m.load(parts), m.load(key)) })
	case model.Add, model.Sub, model.Mul, model.Div, model.Min, model.Max:
		if simpler := simplified(e); simpler != e {
			return m.lower(simpler)
		}
		return binary(m, e, m.arithmetic(e))
	case model.DiceMath:
		return binary(m, e, func(x, y any) any { return m.diceMath(e, e.Value.(model.Op), m.load(x), m.load(y)) })
	case model.Compare, model.Equal, model.In, model.Not, model.And, model.Or:
		return choice(m.condition(e), literal(true), call(m.noOrAbsent))
	case model.If:
		return choice(m.condition(e.Args[0]), m.branch(e, true), m.otherwise(e))
	case model.Interval:
		return call(func(low, high any) any { return &Interval{low, high} }, m.end(e.Args[0]), m.end(e.Args[1]))
	case model.MakeList:
		return m.withArguments(e, func(values ...any) any { return m.flatten(e, values) })
	case model.For:
		return m.lowerFor(e)
	case model.MakeText:
		return m.withArguments(e, func(values ...any) any { return m.text(e, values) })
	case model.Const, model.Builtin:
	}
	return m.builtin(e)
}

func (m *machine) lowerCell(e *model.Expr) ast.Node {
	if len(e.Args) > 1 || m.trace != nil {
		return m.withArguments(e, func(args ...any) any { return m.cell(e.Column, args...) })
	}
	index := e.Column.Index
	return unary(m, e.Args[0], func(of any) any {
		of = m.load(of)
		if row, ok := of.(*model.Row); ok && row.Cells[index].Formula == nil {
			return row.Cells[index].Value
		}
		return m.cell(e.Column, m.passing(of)...)
	})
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

// otherwise lowers what an `if` gives when its condition is not yes.
func (m *machine) otherwise(e *model.Expr) ast.Node {
	x := m.leaf(e.Args[2])
	if x == nil || m.trace != nil {
		return choice(call(m.known), m.branch(e, false), call(m.noOrAbsent))
	}
	return call(func() any {
		if m.absent != nil {
			return m.absent
		}
		return m.load(x)
	})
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
		return binary(m, e, m.comparison(e.Value.(string)))
	case model.Equal:
		return binary(m, e, func(x, y any) bool {
			x, y = m.load(x), m.load(y)
			m.absent = worse(x, y)
			return m.absent == nil && m.same(x, y)
		})
	case model.In:
		return binary(m, e, func(x, among any) bool { return m.test(m.contains(m.load(among), m.load(x))) })
	default:
		return unary(m, e, func(value any) bool { return m.test(m.load(value)) })
	}
}

// holds says, for each operator, whether it holds below, at and above equality.
var holds = map[string][3]bool{
	"<": {true, false, false}, "<=": {true, true, false}, "==": {false, true, false},
	">": {false, false, true}, ">=": {false, true, true}, "!=": {true, false, true},
}

//go:noinline
func (m *machine) comparison(op string) func(a, b any) bool {
	when := holds[op]
	return func(a, b any) bool {
		x, y := m.ready(a), m.ready(b)
		if m.absent = nil; x == nil || y == nil {
			x, y, m.absent = m.operands(a, b)
		}
		if m.absent == nil && (!x.Small() || !y.Small()) {
			return when[m.compare(x, y)+1]
		}
		return m.absent == nil && when[num.Cmp(x, y)+1]
	}
}
