package compare

import (
	"rules/lang/model"
	"rules/runtime"
)

// reach is the functions and tables that a design's figures, rules and sheet can draw on. The rest serve only in play.
type reach map[any]bool

func reachOf(rules *model.Ruleset) reach {
	r := reach{}
	r.scope(rules.Top)
	return r
}

func (r reach) scope(scope *model.Scope) {
	if r[scope] {
		return
	}
	r[scope] = true
	for _, def := range scope.Slots {
		if def.Kind == model.Part && def.Inner != nil {
			r.scope(def.Inner.Scope)
		}
		if def.Random && scope.Def != nil && scope.Def.Kind == model.Part {
			continue
		}
		if r.formulas(def.Formula, def.Range); def.Type.Table != nil {
			r[def.Type.Table] = true
		}
		for _, modifier := range def.Modifiers {
			r.formulas(modifier.Amount)
		}
	}
	for _, check := range scope.Checks {
		r.formulas(check.Cond)
	}
	for _, note := range scope.Notes {
		r.formulas(note.Text)
	}
	for _, section := range scope.Sheet {
		r.items(section.Items)
	}
}

func (r reach) items(items []*model.Item) {
	for _, item := range items {
		r.formulas(item.Formula, item.If)
		r.items(item.Columns)
	}
}

func (r reach) formulas(formulas ...*model.Formula) {
	for _, formula := range formulas {
		if formula != nil {
			formula.Root.Walk(r.expr)
		}
	}
}

func (r reach) expr(e *model.Expr) bool {
	if e.Op == model.Call {
		r.scope(e.Def.Inner.Scope)
	}
	if r[e.Table], r[e.Type.Table] = true, true; e.Column != nil && !r[e.Column] {
		r[e.Column] = true
		for _, row := range e.Column.Table.Rows {
			r.formulas(row.Cells[e.Column.Index].Formula)
		}
	}
	return true
}

// onlyInPlay reports whether something, as Result.Uses names it, is out of reach.
func (r reach) onlyInPlay(thing any) bool {
	switch thing := thing.(type) {
	case *model.Def:
		return thing.Random || !r[thing.Scope] || thing.Kind == model.Function && !r[thing.Inner.Scope]
	case *model.Modifier:
		return !r[thing.Block.Scope] || thing.Amount.Root.Random
	case *model.Row:
		return !r[thing.Table]
	case runtime.Cell:
		return !r[thing.Row.Table] || thing.Column.Random
	}
	return false
}
