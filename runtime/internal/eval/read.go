package eval

import (
	"fmt"

	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/stdlib/num"
)

func (m *machine) read(f *Frame, def *model.Def) any {
	if v := f.slots[def.Slot]; v != nil {
		m.depend(f, def.Slot)
		return v
	}
	return m.compute(f, def)
}

func (m *machine) compute(f *Frame, def *model.Def) (v any) {
	switch {
	case m.world != nil:
		return m.computeInWorld(f, def)
	case def.Random:
		return fail(def.Place, "`%s` depends on a roll, so it has no one value", def.Name)
	case m.trace == nil && !m.revising: // saves a call on the usual path
		v = m.derive(f, def)
	default:
		v = m.define(f, def)
	}
	f.slots[def.Slot] = v
	return v
}

func (m *machine) define(f *Frame, def *model.Def) any {
	switch {
	case m.trace != nil:
		return m.traceDef(f, def)
	case m.revising:
		return m.deriveCaused(f, def)
	}
	return m.derive(f, def)
}

// derive works out a value that the design has not given.
func (m *machine) derive(f *Frame, def *model.Def) (v any) {
	if def.Guard != nil {
		if on := m.read(f, def.Guard); on == false && def.Kind != model.Option && def.Kind != model.When {
			return model.None
		} else if on != true {
			return on
		}
	}
	switch {
	case def.Base != nil:
		v = m.modified(f, def)
	case def.Formula != nil:
		v = m.formula(def.Formula, f)
	case def.Kind == model.Option:
		return false
	case def.Kind == model.Part:
		return noItems
	default:
		return missing
	}
	if (def.Kind == model.When || def.Kind == model.Option) && v == any(model.None) {
		return false
	}
	if def.Type.Whole && def.Kind != model.Input && !def.IsBase {
		return whole(v, def.Name, def.Place)
	}
	return v
}

func whole(v any, name string, at source.Place) any {
	if n, ok := v.(*num.Num); ok && !n.Whole() {
		return fail(at, "`%s` must be a whole number, but it comes to %s", name, n.Short())
	}
	return v
}

func (m *machine) on(f *Frame, guard *model.Def) any {
	if guard == nil {
		return true
	}
	return m.read(f, guard)
}

func (f *Frame) out(levels int) *Frame {
	for range levels {
		f = f.Parent
	}
	return f
}

// counterpart finds def in a part that is only like the one that declares it.
func counterpart(f *Frame, def *model.Def) (*model.Def, any) {
	own := f.Scope.ByPath[syntax.Key(def.Path)]
	if own != nil && def.IsBase {
		own = own.Unmodified()
	}
	if own == nil || own.Random && !def.Random || (own.Kind == model.Function) != (def.Kind == model.Function) || own.Type.Kind != model.Any && !model.Interchangeable(own.Type, def.Type) ||
		own.Kind == model.Function && !sameParams(own.Inner.Scope, def.Inner.Scope) {
		return nil, fail(f.Scope.Def.Place, "`%s` is used as a `%s`, but it has removed `%s` or changed its type", f.Scope.Def.Name, def.Scope.Def.Name, def.Path)
	}
	return own, nil
}

func sameParams(a, b *model.Scope) bool {
	for i, p := range a.Params {
		if i >= len(b.Params) || !model.Interchangeable(p.Type, b.Params[i].Type) {
			return false
		}
	}
	return len(a.Params) == len(b.Params) && (a.Result == nil) == (b.Result == nil) && (a.Result == nil || b.Result.Random || !a.Result.Random)
}

func (m *machine) member(of any, def *model.Def) any {
	f, ok := of.(*Frame)
	if !ok {
		return of
	}
	if f.Scope != def.Scope {
		var failure any
		if def, failure = counterpart(f, def); failure != nil {
			return failure
		}
	}
	if m.trace != nil {
		m.trace.reads(f, def)
	}
	return m.read(f, def)
}

// call makes the frame of a call, with its first slots filled.
func (m *machine) call(scope *model.Scope, parent *Frame, args ...any) *Frame {
	f := m.newFrame(scope, parent)
	f.world = m.world
	clear(f.slots[copy(f.slots, args):])
	return f
}

// enter starts the call e, whose first argument is the function's holder. It returns the call's frame, or why there is none.
func (m *machine) enter(e *model.Expr, args []any) (*Frame, any) {
	holder, ok := args[0].(*Frame)
	if !ok {
		return nil, args[0]
	}
	def := e.Def
	if holder.Scope != def.Scope {
		var failure any
		if def, failure = counterpart(holder, def); failure != nil {
			return nil, failure
		}
	}
	if on := m.on(holder, def.Guard); on == false {
		return nil, model.None
	} else if on != true {
		return nil, on
	}
	f := m.call(def.Inner.Scope, holder, args[1:]...)
	for i, param := range f.Scope.Params {
		if param.Type.Whole {
			f.slots[i] = whole(f.slots[i], param.Name, e.Place)
		}
	}
	return f, nil
}

// result gives what a call is worth: its formula's value, or else its frame of named values.
func (m *machine) result(e *model.Expr, args []any) any {
	f, absent := m.enter(e, args)
	switch {
	case absent != nil:
		return absent
	case f.Scope.Result != nil:
		return m.member(f, f.Scope.Result)
	}
	return f
}

// cell reads a column of the row that is the first argument.
func (m *machine) cell(column *model.Column, args ...any) any {
	row, ok := args[0].(*model.Row)
	if !ok {
		return args[0]
	}
	cell := &row.Cells[column.Index]
	if m.trace != nil {
		return m.traceCell(row, column, args)
	}
	if cell.Formula == nil {
		return cell.Value
	}
	return m.cellFormula(column, cell.Formula, args)
}

func (m *machine) cellFormula(column *model.Column, formula *model.Formula, args []any) any {
	v := m.formula(formula, m.call(column.Scope, m.evaluation.Frames[0], args...))
	if column.Type.Whole {
		return whole(v, column.Name, formula.Place)
	}
	return v
}

func (m *machine) lookup(e *model.Expr, keys ...any) any {
	level := e.Table.Index
	var absent any
	for _, key := range keys {
		absent = worse(absent, key)
	}
	if absent != nil {
		return absent
	}
	for level != nil && level.Column >= 0 {
		level = level.Find(model.KeyOf(keys[level.Column]))
	}
	if level != nil {
		return e.Table.Rows[level.Row]
	}
	asked := ""
	for i, key := range e.Table.Keys {
		asked += ", " + key.Name + " " + model.Show(keys[i], key.Type, model.Format{})
	}
	return &model.Absent{Cause: source.Errorf(e.Place, "`%s` has no row for %s", e.Table.Name, asked[2:]).Also(e.Table.Place, "the table")}
}

var unlisted = num.Int(-1)

// named finds the row that has the name of a text or of another table's row.
func (m *machine) named(e *model.Expr, name any) any {
	if isAbsent(name) {
		return name
	}
	text := fmt.Sprint(name)
	if n, isNumber := name.(*num.Num); isNumber {
		text = string(n.AppendDecimal(nil))
	}
	m.budget -= costOfOutcome + costOfItem*len(text)
	if row := e.Table.Find(text); row != nil {
		return row
	}
	if e.Table.Implied { // only a wildcard can match it
		return &model.Row{Table: e.Table, Name: text, Number: unlisted}
	}
	return fail(e.Place, "`%s` has no row `%s`", e.Table.Name, text)
}

func (m *machine) keyed(parts, wanted any) any {
	if absent := worse(parts, wanted); absent != nil {
		return absent
	}
	items := parts.(*model.List).Items
	m.budget -= len(items)
	for _, part := range items {
		if f, ok := part.(*Frame); ok && f.Scope.Key != nil && m.same(m.read(f, f.Scope.Key.Unmodified()), wanted) {
			return f
		}
	}
	return model.None
}
