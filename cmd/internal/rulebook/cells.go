package rulebook

import (
	"encoding/json"
	"slices"
	"strings"

	"rules/lang/keys"
	"rules/lang/model"
	"rules/stdlib/num"
)

// cellText prints a cell's value, or else its formula.
func cellText(row *model.Row, column *model.Column) string {
	cell := row.Cells[column.Index]
	switch {
	case cell.Formula != nil && cell.Written != nil:
		return layered(cell.Written)
	case cell.Formula != nil:
		return textOf(cell.Formula)
	case column.Index == 0 && len(row.Table.Keys) == 0:
		return row.Name
	case column.Index < len(row.Table.Keys):
		return keyText(row, column)
	}
	return model.Show(cell.Value, column.Type, model.Format{})
}

// keyText says what a row matches now. That may be less than was written, where a layer has cut the row in pieces.
func keyText(row *model.Row, column *model.Column) string {
	key, t := row.Box[column.Index], column.Type
	if key.From.N == nil && key.To.N == nil {
		return "any"
	}
	if t.Kind != model.Number {
		return strings.Join(namesIn(key.Wholes(), t), "; ")
	}
	show := func(n *num.Num) string { return model.Show(n, t, model.Format{}) }
	if len(t.Unit) == 0 && !key.Bound && (key.From.After || !key.To.After) && wholeKeys(column) { // it was cut beside a whole number
		key = key.Wholes()
	}
	var ends []string
	switch from, to := key.From, key.To; {
	case from.N != nil && to.N != nil && num.Cmp(from.N, to.N) == 0:
		return show(from.N)
	case from.N != nil && to.N != nil && !from.After && to.After:
		return show(from.N) + " to " + show(to.N)
	case to.N == nil && !from.After:
		return show(from.N) + " or more"
	}
	if key.From.N != nil {
		ends = append(ends, map[bool]string{true: "over ", false: "from "}[key.From.After]+show(key.From.N))
	}
	if key.To.N != nil {
		ends = append(ends, map[bool]string{true: "up to ", false: "under "}[key.To.After]+show(key.To.N))
	}
	return strings.Join(ends, ", ")
}

// rowsOf leaves out the pieces of cut rows that no name falls in.
func rowsOf(t *model.Table) []*model.Row {
	return slices.DeleteFunc(slices.Clone(t.Rows), func(row *model.Row) bool {
		return slices.ContainsFunc(t.Keys, func(key *model.Column) bool { return keyText(row, key) == "" })
	})
}

// wholeKeys reports whether a key is counted, as a roll is, and not measured.
func wholeKeys(column *model.Column) bool {
	return !slices.ContainsFunc(column.Table.Rows, func(row *model.Row) bool {
		key := row.Box[column.Index]
		return key.Bound || key.From.N != nil && !key.From.N.Whole() || key.To.N != nil && !key.To.N.Whole()
	})
}

func namesIn(key keys.Range, t model.Type) (names []string) {
	all := []any{false, true}
	if t.Table != nil {
		all = nil
		for _, row := range t.Table.Rows {
			all = append(all, row)
		}
	}
	for _, value := range all {
		if n := model.KeyOf(value); (key.From.N == nil || num.Cmp(key.From.N, n) <= 0) && (key.To.N == nil || num.Cmp(n, key.To.N) <= 0) {
			names = append(names, model.Show(value, t, model.Format{}))
		}
	}
	return names
}

// layered writes a cell with the one below in place of `original`.
func layered(cell *model.WrittenCell) string {
	text := cell.Place.Text()
	if cell.Below != nil {
		below := layered(cell.Below)
		if strings.Contains(below, " ") {
			below = "(" + below + ")"
		}
		text = strings.ReplaceAll(text, "original", below)
	}
	return text
}

// WithCells fills in the Cells of the rows among entries.
func WithCells(entries []Entry) []Entry {
	for i, e := range entries {
		if e.row == nil {
			continue
		}
		entries[i].Cells = map[string]any{}
		for _, column := range shownColumns(e.row.Table) {
			var value any = cellText(e.row, column)
			switch cell := e.row.Cells[column.Index].Value.(type) {
			case *num.Num:
				if column.Index >= len(e.row.Table.Keys) {
					value = json.Number(cell.AppendDecimal(nil))
				}
			case bool:
				value = cell
			case *model.Absent:
				if column.Index >= len(e.row.Table.Keys) {
					value = nil
				}
			}
			entries[i].Cells[column.Name] = value
		}
	}
	return entries
}

func shownColumns(t *model.Table) []*model.Column {
	return slices.DeleteFunc(slices.Clone(t.Columns), func(c *model.Column) bool { return c.Name == "alias" })
}
