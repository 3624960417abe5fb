package rulebook

import (
	"fmt"
	"slices"
	"strings"

	"rules/lang/model"
	"rules/lang/syntax"
	"rules/lang/walk"
	"rules/runtime"
)

// NewLayer writes a house-rule layer that changes nothing yet. Its comments
// hold one change of each kind, in the names of the rules that it extends.
func NewLayer(rules *runtime.Ruleset, title, extends, file string) string {
	var w strings.Builder
	fmt.Fprintf(&w, "ruleset %s\nextends %s\n\n", syntax.Quote(title), syntax.Quote(extends))
	fmt.Fprintf(&w, "# Each block below is a kind of house rule. Remove the # from its lines to use it, or delete it.\n")
	fmt.Fprintf(&w, "#   See the names:  rules list %s\n#   See the effect: rules diff DESIGN --with %s\n", extends, file)
	suggest := func(purpose, text string) {
		fmt.Fprintf(&w, "\n# -- %s\n", purpose)
		for line := range strings.Lines(text) {
			w.WriteString("# " + line)
		}
	}
	top := rules.Model().Top
	if row, column := sampleCell(rules.Model()); row != nil {
		table, key := row.Table, row.Table.Columns[0].Name
		suggest("Change a number in a table.", "amend table "+table.Name+" {\n"+pipeRows([]string{key, column.Name}, []string{row.Name, "original * 2"})+"}\n")
		header, cells := []string{key}, []string{"Our " + row.Name}
		for _, c := range shownColumns(table)[1:] {
			if written := row.Cells[c.Index].Written; written != nil && written.Place.String() == row.Place.String() && written.Place.Text() != "" {
				header, cells = append(header, c.Name), append(cells, written.Place.Text())
			}
		}
		suggest("Add a row of your own.", "extend table "+table.Name+" {\n"+pipeRows(header, cells)+"}\n")
	}
	if len(top.Parts) > 0 {
		part := slices.MaxFunc(top.Parts, func(a, b *model.Def) int { return len(a.Inner.Scope.Slots) - len(b.Inner.Scope.Slots) })
		amend := func(line string) string { return "amend part " + part.Name + " {\n  " + line + "\n}\n" }
		if value := sampleValue(part.Inner.Scope); value != nil {
			suggest("Change a formula. `original` is the one that it replaces.", amend("override "+value.Name+" = original * 2"))
			suggest("Add an option, which a design then chooses by name.", amend(`option our_special "Our special" { raise `+value.Name+" by 10% }"))
		}
		if i := slices.IndexFunc(part.Inner.Scope.Checks, func(c *model.Check) bool { return !c.Warn && part.Inner.Scope.ByPath[syntax.Key(c.Path)] == nil }); i >= 0 {
			suggest("Lift a rule.", amend("remove "+part.Inner.Scope.Checks[i].Path))
		}
	}
	for _, ruling := range top.Inputs {
		if on, _ := constant(ruling.Formula); ruling.Kind == model.Ruling && ruling.Type.Is(model.Bool) {
			suggest("Change a ruling. See them all: rules rulings "+extends, "set "+ruling.Name+" = "+model.Show(on != true, ruling.Type, model.Format{})+"\n")
			break
		}
	}
	return w.String()
}

// sampleCell picks a number in the longest table of named rows.
func sampleCell(rules *model.Ruleset) (row *model.Row, column *model.Column) {
	for _, t := range tablesOf(rules) {
		i := slices.IndexFunc(t.Columns, func(c *model.Column) bool { return c.Type.Is(model.Number) })
		if i > 0 && len(t.Keys) == 0 && len(t.Rows) > 0 && (row == nil || len(t.Rows) > len(row.Table.Rows)) {
			row, column = t.Rows[0], t.Columns[i]
		}
	}
	return row, column
}

// sampleValue picks a number that the part works out, from its sheet if it can.
func sampleValue(scope *model.Scope) (found *model.Def) {
	suits := func(def *model.Def) bool {
		return def != nil && def.Kind == model.Value && def.Scope == scope && def.Guard == nil && def.Type.Is(model.Number) && !def.Type.Whole
	}
	for _, item := range walk.Items(scope) {
		if def := item.Formula.Root.Def; suits(def) && item.Headline {
			return def
		} else if suits(def) {
			found = def
		}
	}
	return found
}

func pipeRows(header, cells []string) string {
	var rows [2]string
	for i := range header {
		width := max(len([]rune(header[i])), len([]rune(cells[i])))
		rows[0], rows[1] = rows[0]+fmt.Sprintf(" %-*s |", width, header[i]), rows[1]+fmt.Sprintf(" %-*s |", width, cells[i])
	}
	return "  |" + rows[0] + "\n  |" + rows[1] + "\n"
}
