package lint

import (
	"slices"

	"rules/lang/load"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/lang/walk"
)

// usage is what a ruleset makes use of. Declarations go by their place, which a part's copies share.
type usage struct {
	rules *model.Ruleset
	layer *load.Layer

	read     map[source.Place]bool
	expected map[string]bool       // the folded words of the examples' expectations
	shown    map[*model.Scope]bool // parts whose own sheet appears
	rows     map[*model.Row]bool
	open     map[*model.Table]bool // any row can be chosen, listed or found by name
}

func usageOf(rules *model.Ruleset, layer *load.Layer) *usage {
	u := &usage{rules, layer, map[source.Place]bool{}, map[string]bool{}, map[*model.Scope]bool{}, map[*model.Row]bool{}, map[*model.Table]bool{}}
	written := u.noteStatements()
	for _, use := range rules.Uses {
		u.rows[use.Row] = true
		for def := use.Def; def != nil && !written[use.Place]; def = def.Below {
			u.read[def.Place] = true
		}
	}
	for _, scope := range walk.Scopes(rules) {
		u.noteScope(scope)
	}
	for _, table := range rules.Tables {
		u.noteCells(table)
	}
	walk.Formulas(rules, func(f *model.Formula, _ *model.Def) {
		f.Root.Walk(func(e *model.Expr) bool {
			if e.Op == model.Named || e.Op == model.Const && e.Table != nil {
				u.open[e.Table] = true
			}
			return true
		})
	})
	return u
}

// noteStatements notes what examples expect, and returns the mentions that change a value rather than read it.
func (u *usage) noteStatements() map[source.Place]bool {
	written := map[source.Place]bool{}
	for _, file := range u.layer.Files {
		for _, stmt := range walk.Statements(file.Stmts) {
			switch head := stmt.Head.(type) {
			case *syntax.Modifier:
				written[stmt.File.At(head.Target.Last().Span)] = true
			case *syntax.Set:
				written[stmt.File.At(head.Name.Span)] = true
			case *syntax.Expect:
				for _, t := range syntax.Scan(stmt.Text()) {
					u.expected[source.Fold(syntax.Unquote(t.In(stmt.Text())))] = true
				}
			}
		}
	}
	return written
}

func (u *usage) noteScope(scope *model.Scope) {
	for _, def := range slices.Concat(scope.Inputs, scope.Params) {
		u.open[def.Type.Table] = true
	}
	u.shown[scope] = u.shown[scope] || scope.Parent == u.rules.Top
	for _, item := range walk.Items(scope) {
		u.shown[item.Part] = u.shown[item.Part] || item.Columns == nil
	}
}

func (u *usage) noteCells(table *model.Table) {
	for _, column := range table.Columns {
		if column.Type.Table == nil {
			continue
		}
		u.read[column.Type.Table.Place] = true
		for _, row := range table.Rows {
			values := []any{row.Cells[column.Index].Value}
			if list, isList := values[0].(*model.List); isList {
				values = list.Items
			}
			for _, value := range values {
				if named, isRow := value.(*model.Row); isRow {
					u.rows[named] = true
				}
			}
		}
	}
}

// isResult reports whether a declaration is an end in itself: shown, described, or there to be rolled.
func (u *usage) isResult(def *model.Def) bool {
	owner := def.Scope.Def
	switch {
	case def.Label != "" || def.Doc != "" || u.expected[source.Fold(def.Name)]:
		return true
	case def.Kind == model.Function:
		return def.Inner.Scope.Result == nil || def.Inner.Scope.Result.Random
	case owner != nil && owner.Kind == model.Function:
		return true
	}
	return def.Random || owner != nil && !def.Scope.OwnSheet && u.shown[def.Scope]
}

func (u *usage) warnOfDefs(log *source.Log) {
	defs := walk.Defs(u.rules.Top.Block)
	for _, def := range defs {
		chosen := def.Kind == model.Input || def.Kind == model.Ruling
		if chosen && (def == def.Scope.Key || def.Type.Kind == model.Text) || !chosen && u.isResult(def) {
			u.read[def.Place] = true
		}
	}
	for _, def := range defs {
		if overrides := def.Below != nil && def.Kind != model.Ruling; def.Layer != u.layer || overrides || u.read[def.Place] {
			continue
		}
		switch def.Kind {
		case model.Input, model.Ruling:
			log.Warnf(def.Place, "nothing uses the %s `%s`", def.Kind, def.Name).Hintf("choosing it changes nothing: read it in a formula, a rule or the sheet, or remove it")
		case model.Value, model.Function, model.TableName:
			log.Warnf(def.Place, "nothing uses the %s `%s`", def.Kind, def.Name).Hintf("use it or remove it; if it is there to be looked up, say so in a `##` line above it")
		default:
		}
	}
}

func (u *usage) warnOfRows(log *source.Log) {
	for _, table := range u.rules.Tables {
		// A table that nothing uses is one warning, or is there to be read by people.
		if len(table.Keys) > 0 || u.open[table] || !slices.ContainsFunc(table.Rows, func(row *model.Row) bool { return u.rows[row] }) {
			continue
		}
		for _, row := range table.Rows {
			if row.Layer == u.layer && !u.rows[row] && !u.expected[source.Fold(row.Name)] {
				log.Warnf(row.Place, "nothing uses the row `%s` of `%s`", row.Name, table.Name).Hintf("no input can choose it, and no formula, table or `expect` names it")
			}
		}
	}
}
