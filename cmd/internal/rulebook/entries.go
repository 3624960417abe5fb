package rulebook

import (
	"slices"
	"strings"

	"rules/cmd/internal/report"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/runtime"
)

// Entry is something in a ruleset that has a name.
type Entry struct {
	Kind    string   `json:"kind"` // part, input, option, ruling, value, when, function, rule, advice, table or row
	In      string   `json:"in"`   // its part or table
	Name    string   `json:"name"`
	Label   string   `json:"label,omitempty"`
	Takes   string   `json:"takes,omitempty"` // an input's type and range, or a table's size
	Default string   `json:"default,omitempty"`
	Aliases []string `json:"aliases,omitempty"`
	Doc     string   `json:"doc,omitempty"`
	File    string   `json:"file"`
	Line    int      `json:"line"`

	Cells map[string]any `json:"cells,omitempty"` // of a row

	row *model.Row
}

func entryAt(kind, in, name, label string, origin model.Origin) Entry {
	e := Entry{Kind: kind, In: in, Name: name, Label: label, Doc: origin.Doc}
	if e.Line, _ = origin.Place.Position(); origin.Place.File != nil {
		e.File = origin.Place.File.Name
	}
	return e
}

// Entries lists every name in a ruleset: each part with its own, then its inner parts; then each table with its rows.
func Entries(rules *runtime.Ruleset) []Entry {
	entries := scopeEntries(rules.Model().Top)
	for _, table := range tablesOf(rules.Model()) {
		e := entryAt("table", "", table.Name, table.Label, table.Origin)
		e.Takes = report.Count(len(rowsOf(table)), "row")
		entries = append(entries, e)
		for _, row := range rowsOf(table) {
			e := entryAt("row", table.Name, row.Name, "", row.Origin)
			e.Aliases, e.row = row.Aliases, row
			entries = append(entries, e)
		}
	}
	return entries
}

func tablesOf(rules *model.Ruleset) []*model.Table {
	tables := slices.DeleteFunc(slices.Clone(rules.Tables), func(t *model.Table) bool { return t.Implied })
	slices.SortFunc(tables, func(a, b *model.Table) int { return strings.Compare(a.Name, b.Name) })
	return tables
}

// partPath names a part from the top of its ruleset: vehicle.weapon.
func partPath(scope *model.Scope) string {
	if scope.Def == nil {
		return ""
	}
	return strings.TrimPrefix(partPath(scope.Parent)+"."+scope.Def.Path, ".")
}

func scopeEntries(scope *model.Scope) (entries []Entry) {
	in := partPath(scope)
	var inner []Entry
	for _, def := range declarations(scope.Block) {
		e := entryAt(def.Kind.String(), in, Signature(def), def.Label, def.Origin)
		switch def.Kind {
		case model.TableName:
			continue
		case model.Part:
			if def.Inner != nil {
				inner = append(append(inner, e), scopeEntries(def.Inner.Scope)...)
			}
			continue
		case model.Input, model.Ruling:
			e.Takes, e.Default = Takes(def), Default(def)
		default:
		}
		entries = append(entries, e)
	}
	for _, check := range scope.Checks {
		e := entryAt("rule", in, check.Path, check.Label, check.Origin)
		if e.Takes = textOf(check.Cond); check.Warn {
			e.Kind = "advice"
		}
		entries = append(entries, e)
	}
	return append(entries, inner...)
}

func textOf(f *model.Formula) string {
	if f == nil {
		return ""
	}
	return syntax.OneLine(f.Place.Text())
}

// Takes says what a design may write for an input.
func Takes(def *model.Def) string {
	const few = 8
	name, table := def.Type.Name(), def.Type.Table
	switch {
	case def.Type.Is(model.Bool):
		return "yes or no"
	case def.Range != nil && def.Type.Is(model.RowOf) && def.Range.Root.Op == model.Const:
		return model.Show(def.Range.Root.Value, def.Type, model.Format{})
	case def.Range != nil && strings.Count(textOf(def.Range), "..") == 1:
		return strings.Replace(name, "whole", "whole number", 1) + ", " + interval(textOf(def.Range))
	case def.Range != nil:
		return name + " in " + textOf(def.Range)
	case def.Type.Is(model.RowOf) && len(table.Rows) <= few:
		return strings.Join(table.RowNames(), ", ")
	case def.Type.Is(model.RowOf):
		return "a row of " + name
	}
	return name
}

func interval(text string) string {
	switch low, high, _ := strings.Cut(text, ".."); {
	case high == "":
		return low + " or more"
	case low == "":
		return "at most " + high
	default:
		return "from " + strings.TrimSpace(low) + " to " + strings.TrimSpace(high)
	}
}

// Default returns an input's default as a design would write it or, if it is worked out, its formula. It is "" if there is none.
func Default(def *model.Def) string {
	formula := def.Unmodified().Formula
	if value, isConst := constant(formula); isConst && value != any(model.None) && def.Type.Is(model.RowOf) {
		return model.Show(value, def.Type, model.Format{})
	}
	return textOf(formula)
}

func constant(f *model.Formula) (any, bool) {
	if f == nil || f.Root.Op != model.Const {
		return nil, false
	}
	return f.Root.Value, true
}

// Search returns the entries whose name, label or an alias has a word in it, whatever its case, spaces and hyphens.
func Search(entries []Entry, words ...string) (found []Entry) {
	for _, e := range entries {
		text := source.Fold(e.Name + "|" + e.Label + "|" + strings.Join(e.Aliases, "|"))
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, source.Fold(word)) }) {
			found = append(found, e)
		}
	}
	return found
}

// Row returns the entry of the row with just this name or alias, if there is one.
func Row(entries []Entry, name string) []Entry {
	if i := slices.IndexFunc(entries, func(e Entry) bool { return e.row != nil && e.row.Table.Find(name) == e.row }); i >= 0 {
		return entries[i : i+1]
	}
	return nil
}

// Within returns the entries of the parts or the table with a name. An inner part needs only its own.
func Within(entries []Entry, name string) (found []Entry) {
	name = source.Fold(name)
	for _, inner := range []bool{false, true} {
		for _, e := range entries {
			if in := source.Fold(e.In); in != "" && (in == name || inner && strings.HasSuffix(in, "."+name)) {
				found = append(found, e)
			}
		}
		if found != nil {
			break
		}
	}
	return found
}

// Choices returns the entries that a design chooses among: parts, their inputs and options, and tables.
func Choices(entries []Entry) []Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return !slices.Contains([]string{"part", "input", "option", "table"}, e.Kind) })
}
