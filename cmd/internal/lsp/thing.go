package lsp

import (
	"slices"

	"rules/lang/load"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/stdlib"
)

// thing is what a name means: a *model.Def, *model.Column, *model.Row, *model.Check,
// *model.UnitName, *load.Layer or stdlib.Function. It is nil for a name that means nothing.
type thing any

// declarations returns where a thing is declared: in the highest layer, then in each that it overrides.
func declarations(t thing) (places []source.Place) {
	switch t := t.(type) {
	case *model.Def:
		for def := t; def != nil; def = def.Below {
			places = append(places, def.Place)
		}
	case *model.Check:
		places = append(places, t.Place)
		for _, below := range t.Replaced {
			places = append(places, below.Place)
		}
	case *model.Column:
		places = append(places, t.Place)
	case *model.Row:
		places = append(places, t.Place)
	case *model.UnitName:
		places = append(places, t.Place)
	case *load.Layer:
		for _, file := range t.Files {
			for _, stmt := range file.Stmts {
				if _, isTitle := stmt.Head.(*syntax.Ruleset); isTitle {
					places = append(places, stmt.Place)
				}
			}
		}
	}
	return places
}

// same reports whether two things, perhaps of different loads or layers, share a declaration.
func same(a, b thing) bool {
	theirs := declarations(b)
	return nameOfThing(a) == nameOfThing(b) && slices.ContainsFunc(declarations(a), func(p source.Place) bool {
		return slices.ContainsFunc(theirs, func(q source.Place) bool { return p.Span == q.Span && sameFile(p.File, q.File) })
	})
}

func nameOfThing(t thing) string {
	switch t := t.(type) {
	case *model.Def:
		return t.Name
	case *model.Check:
		return lastName(t.Path)
	case *model.Column:
		return t.Name
	case *model.Row:
		return t.Name
	case *model.UnitName:
		return t.Name
	case *load.Layer:
		return t.Name
	case stdlib.Function:
		return t.Name
	}
	return ""
}

// typeOf returns what reading, calling or looking up a thing gives.
func typeOf(t thing) model.Type {
	switch t := t.(type) {
	case *model.Def:
		if t.Table != nil && t.Table.Grid && len(t.Table.Columns) > 0 {
			return t.Table.Columns[len(t.Table.Columns)-1].Type
		} else if t.Table != nil {
			return model.Type{Kind: model.RowOf, Table: t.Table}
		}
		return t.Type
	case *model.Column:
		return t.Type
	case *model.Row:
		return model.Type{Kind: model.RowOf, Table: t.Table}
	}
	return model.Type{}
}

// members returns what may follow a dot. After a table's bare name that includes its rows.
func members(t thing, bare bool) (things []thing) {
	def, _ := t.(*model.Def)
	switch typ := typeOf(t); {
	case def != nil && def.Inner != nil && def.Inner.Scope.Result == nil:
		return inBlock(def.Inner)
	case typ.Scope != nil:
		return inBlock(typ.Scope.Block)
	case typ.Table != nil:
		if bare && def != nil && def.Table != nil {
			things = rowsOf(typ)
		}
		return append(things, thingsOf(typ.Table.Columns)...)
	}
	return nil
}

// inBlock returns a block's declarations. Its rules come last, since a value may share a rule's name.
func inBlock(b *model.Block) []thing {
	things := thingsOf(b.Order)
	for _, check := range b.Scope.Checks {
		if check.Guard == b.Guard {
			things = append(things, check)
		}
	}
	return things
}

func rowsOf(t model.Type) []thing {
	if t.Table == nil || len(t.Table.Keys) > 0 {
		return nil
	}
	return thingsOf(t.Table.Rows)
}

func thingsOf[T any](items []T) []thing {
	things := make([]thing, len(items))
	for i, item := range items {
		things[i] = item
	}
	return things
}

// named returns the first of things with a name.
func named(things []thing, name string) thing {
	key := syntax.Key(name)
	for _, t := range things {
		if row, isRow := t.(*model.Row); isRow && row.Table.Find(name) == row || !isRow && syntax.Key(nameOfThing(t)) == key {
			return t
		}
	}
	return nil
}

func keep(things []thing, wanted func(thing) bool) []thing {
	return slices.DeleteFunc(things, func(t thing) bool { return !wanted(t) })
}

func isCheck(t thing) bool {
	_, ok := t.(*model.Check)
	return ok
}

func ofKind(kinds ...model.DefKind) func(thing) bool {
	return func(t thing) bool {
		def, ok := t.(*model.Def)
		return ok && slices.Contains(kinds, def.Kind)
	}
}
