package eval

import (
	"github.com/expr-lang/expr/ast"

	"rules/lang/model"
	"rules/lang/source"
)

// Branch is one way for an `if` or a `when` to go. Its place is that of the whole `if`, or of the when's name.
type Branch struct {
	Place source.Place
	Holds bool
}

// Taken returns the branches that a tracing evaluation has taken so far.
func (e *Evaluation) Taken() map[Branch]bool { return e.trace.taken }

// branch lowers what follows the `then` or the `else` of e.
func (m *machine) branch(e *model.Expr, holds bool) ast.Node {
	arg := e.Args[2]
	if holds {
		arg = e.Args[1]
	}
	if m.trace == nil {
		return m.lower(arg)
	}
	return call(func(value any) any {
		m.trace.taken[Branch{e.Place, holds}] = true
		return value
	}, m.lower(arg))
}

// noteWhen passes over a `when` that is off only because the block around it is.
func (m *machine) noteWhen(f *Frame, def *model.Def, value any) {
	if holds, known := value.(bool); known && def.Kind == model.When && m.on(f, def.Guard) == true {
		m.trace.taken[Branch{def.Place, holds}] = true
	}
}
