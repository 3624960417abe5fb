package compare

import (
	"slices"

	"rules/lang/model"
	"rules/runtime"
)

func (f *finder) tables(was, now []*model.Table) {
	named := func(tables []*model.Table, name string) int {
		return slices.IndexFunc(tables, func(t *model.Table) bool { return t.Name == name })
	}
	for _, t := range now {
		if i := named(was, t.Name); t.Implied {
			continue
		} else if i < 0 {
			f.add("table "+t.Name, t.Place, nil, rowsOf(t))
		} else {
			f.table(was[i], t)
		}
	}
	for _, t := range was {
		if named(now, t.Name) < 0 && !t.Implied {
			f.add("table "+t.Name, t.Place, rowsOf(t), nil)
		}
	}
}

func rowsOf(t *model.Table) []any {
	rows := []any{}
	for _, row := range t.Rows {
		rows = append(rows, row)
	}
	return rows
}

func (f *finder) table(was, now *model.Table) {
	// An amendment may split a row of ranges: the pieces have new names, and the text of the row that they came from.
	byName, byText, kept := map[string]*model.Row{}, map[string]*model.Row{}, map[string]bool{}
	for _, row := range was.Rows {
		if byName[row.Name] = row; len(was.Keys) > 0 {
			byText[lineOf(row)] = row
		}
	}
	columns := make([]*model.Column, len(now.Columns))
	for i, column := range now.Columns {
		if j := slices.IndexFunc(was.Columns, func(c *model.Column) bool { return c.Name == column.Name }); j >= 0 {
			columns[i] = was.Columns[j]
			continue
		}
		cells := []any{}
		for _, row := range now.Rows {
			cells = append(cells, runtime.Cell{Row: row, Column: column})
		}
		f.add("column "+now.Name+"."+column.Name, column.Place, nil, cells)
	}
	for _, row := range now.Rows {
		old := byName[row.Name]
		if old == nil {
			old = byText[lineOf(row)]
		}
		if old == nil {
			f.add("row "+now.Name+"["+row.Name+"]", row.Place, nil, []any{row})
			continue
		}
		kept[old.Name] = true
		for i := max(len(now.Keys), 1); i < len(columns); i++ {
			if columns[i] != nil {
				f.cell(runtime.Cell{Row: old, Column: columns[i]}, runtime.Cell{Row: row, Column: now.Columns[i]})
			}
		}
	}
	for _, row := range was.Rows {
		if !kept[row.Name] {
			f.add("row "+was.Name+"["+row.Name+"]", row.Place, []any{row}, nil)
		}
	}
}

func lineOf(row *model.Row) string {
	before, within, after := row.Place.Line()
	return before + within + after
}

func (f *finder) cell(was, now runtime.Cell) {
	old, cell := was.Row.Cells[was.Column.Index], now.Row.Cells[now.Column.Index]
	if written(old) == written(cell) && (cell.Written != nil && old.Written != nil || shown(was) == shown(now)) {
		return
	}
	at, what := now.Column.Place, "cell "+now.Row.Table.Name+"["+now.Row.Name+"]"
	if cell.Written != nil {
		at = cell.Written.Place
	}
	if !now.Row.Table.Grid {
		what += "." + now.Column.Name
	}
	f.add(what, at, []any{was}, []any{now})
}

// written returns the text of a cell and of those that it replaced.
func written(cell model.CellValue) (text string) {
	for w := cell.Written; w != nil; w = w.Below {
		text += w.Place.Text() + "\n"
	}
	return text
}

func shown(c runtime.Cell) string {
	cell := c.Row.Cells[c.Column.Index]
	if cell.Formula != nil {
		return textOf(cell.Formula)
	}
	return model.Show(cell.Value, c.Column.Type, model.Format{})
}
