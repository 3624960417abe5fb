package eval

import (
	"slices"
	"testing"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm"

	"rules/stdlib/num"
)

// These tests pin what lowering assumes of expr's compiler and VM, none of which expr promises.

func run(t *testing.T, node ast.Node) (any, *vm.Program) {
	t.Helper()
	program := newMachine().compile(node)
	value, err := (&vm.VM{}).Run(program, nil)
	if err != nil {
		t.Fatal(err)
	}
	return value, program
}

func TestEverySignatureWeUseIsCalledWithoutReflection(t *testing.T) {
	one := literal(num.One)
	for _, node := range []ast.Node{
		call(func() any { return nil }),
		call(func() bool { return true }),
		call(func(any) any { return nil }, one),
		call(func(any) bool { return true }, one),
		call(func(_, _ any) any { return nil }, one, one),
		call(func(_, _ any) bool { return true }, one, one),
		call(func(...any) any { return nil }, one, one, one),
	} {
		_, program := run(t, node)
		if last := program.Bytecode[len(program.Bytecode)-1]; last != vm.OpCallTyped && last != vm.OpCallFast {
			t.Errorf("compiled to\n%s", program.Disassemble())
		}
	}
}

func TestOurValuesPassThroughUntouched(t *testing.T) {
	half, yes := num.Fraction(1, 2), call(func() bool { return true })
	value, program := run(t, choice(logic("and", yes, logic("or", yes, yes)), call(func(x any) any { return x }, literal(half)), literal(false)))
	if value != any(half) || slices.Contains(program.Bytecode, vm.OpDeref) {
		t.Errorf("got %v from\n%s", value, program.Disassemble())
	}
}

func TestArgumentsRunLeftToRightAndJumpsSkipTheRest(t *testing.T) {
	var order string
	step := func(name string, result bool) ast.Node { return call(func() bool { order += name; return result }) }
	both := call(func(_, _ any) any { return nil }, step("d", true), step("e", true))
	run(t, choice(logic("or", logic("and", step("a", false), step("x", true)), logic("or", step("b", true), step("y", true))), both, step("z", true)))
	if order != "abde" {
		t.Errorf("ran %s", order)
	}
}

func TestClosuresOfOneFunctionAreNotMergedAsConstants(t *testing.T) {
	giving := func(v any) ast.Node { return call(func() any { return v }) }
	if value, _ := run(t, call(func(a, b any) any { return a != b }, giving(1), giving(2))); value != true {
		t.Error("two closures became one")
	}
}

func TestVariadicArgumentsAreNotOverwrittenByTheNextCall(t *testing.T) {
	sum := func(args ...any) any { return args[0].(int) + args[1].(int) + args[2].(int) }
	three := func(n int) ast.Node { return call(sum, literal(n), literal(n), literal(n)) }
	if value, _ := run(t, call(sum, three(1), three(10), three(100))); value != 333 {
		t.Errorf("got %v", value)
	}
}

func TestNoneOfExprsBuiltInsIsOn(t *testing.T) {
	if config := newMachine().config; len(config.Builtins)+len(config.Functions) > 0 {
		t.Error("expr has functions of its own")
	}
}
