package rulebook

import (
	"encoding/json"
	"slices"
	"strings"

	"rules/lang/model"
	"rules/stdlib/num"
)

// cellText prints a cell's value, or else its formula.
func cellText(row *model.Row, column *model.Column) string {
	cell := row.Cells[column.Index]
	switch {
	case cell.Formula != nil && cell.Written != nil:
		return layered(cell.Written, column)
	case cell.Formula != nil:
		return textOf(cell.Formula)
	case column.Index == 0 && len(row.Table.Keys) == 0:
		return row.Name
	case column.Index < len(row.Table.Keys):
		return row.KeyText(column)
	}
	return model.Show(cell.Value, column.Type, model.Format{})
}

// rowsOf leaves out the pieces of cut rows that no name falls in.
func rowsOf(t *model.Table) []*model.Row {
	return slices.DeleteFunc(slices.Clone(t.Rows), func(row *model.Row) bool {
		return slices.ContainsFunc(t.Keys, func(key *model.Column) bool { return row.KeyText(key) == "" })
	})
}

// layered writes a cell with the one below in place of `original`.
func layered(cell *model.WrittenCell, column *model.Column) string {
	text := cell.Place.Text()
	if cell.Below != nil {
		below := layered(cell.Below, column)
		if _, bare := num.Parse(below); bare {
			below = column.Type.Unit.Attach(below)
		} else if strings.Contains(below, " ") {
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
