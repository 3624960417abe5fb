// Package walk lists what a checked ruleset holds, for tools that look at all of it.
// A part that is like another has its own copy of each inherited thing, at the same Place.
package walk

import (
	"rules/lang/model"
	"rules/lang/syntax"
)

// Defs returns every declaration in and under a block.
func Defs(b *model.Block) (defs []*model.Def) {
	for _, def := range b.Order {
		if defs = append(defs, def); def.Inner != nil {
			defs = append(defs, Defs(def.Inner)...)
		}
	}
	return defs
}

// Scopes returns the top of a ruleset, and every part and function.
func Scopes(rules *model.Ruleset) []*model.Scope {
	scopes := []*model.Scope{rules.Top}
	for _, def := range Defs(rules.Top.Block) {
		if def.Inner != nil && def.Inner.Guard == nil {
			scopes = append(scopes, def.Inner.Scope)
		}
	}
	return scopes
}

// Items returns the items of a part's sheet, with the columns of its tables.
func Items(scope *model.Scope) (items []*model.Item) {
	for _, section := range scope.Sheet {
		items = append(items, section.Items...)
	}
	for i := 0; i < len(items); i++ {
		items = append(items, items[i].Columns...)
	}
	return items
}

// Formulas calls visit on every formula, with the option or when that it waits on, which may be nil.
func Formulas(rules *model.Ruleset, visit func(f *model.Formula, guard *model.Def)) {
	seen := map[*model.Formula]bool{nil: true}
	each := func(guard *model.Def, formulas ...*model.Formula) {
		for _, f := range formulas {
			if !seen[f] {
				seen[f] = true
				visit(f, guard)
			}
		}
	}
	scopes := Scopes(rules)
	for _, table := range rules.Tables {
		for _, row := range table.Rows {
			for _, cell := range row.Cells {
				each(nil, cell.Formula)
			}
		}
		for _, column := range table.Columns {
			if column.Scope != nil {
				scopes = append(scopes, column.Scope)
			}
		}
	}
	for _, scope := range scopes {
		for _, def := range scope.Slots {
			each(def.Guard, def.Formula, def.Range)
			for _, m := range def.Modifiers {
				each(m.Block.Guard, m.Amount)
			}
		}
		for _, check := range scope.Checks {
			each(check.Guard, check.Cond, check.Message)
		}
		for _, note := range scope.Notes {
			each(note.Guard, note.Text)
		}
		for _, item := range Items(scope) {
			each(item.Guard, item.Formula, item.If)
		}
	}
}

// Statements returns statements, each followed by all that its braces hold.
func Statements(stmts []*syntax.Stmt) (all []*syntax.Stmt) {
	for _, stmt := range stmts {
		all = append(append(all, stmt), Statements(stmt.Body)...)
	}
	return all
}
