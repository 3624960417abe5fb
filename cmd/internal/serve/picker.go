package serve

import (
	"cmp"
	"slices"
	"strings"

	"rules/lang/model"
	"rules/lang/source"
)

// picker is a table's rows to search and choose from, with their figures.
type picker struct {
	Title       string
	Op, Address string // what a choice does
	Columns     []figure
	Rows        []pickerRow
	Hidden      int
	Total       int
}

type pickerRow struct {
	Name    string
	Cells   []figure
	Current bool
	rank    int
}

// Picker builds the dialog for the view's "address", which is an input's or a kind of part's. It is nil if that is gone.
func (b *bench) Picker() *picker {
	const rowsShown = 60
	v := b.Draft.View
	p, current := &picker{Address: v["address"]}, ""
	var rows []*model.Row
	if c := b.Form.fields[p.Address]; c != nil && c.Def.Type.Kind == model.RowOf {
		p.Title, p.Op, rows, current = c.Label, "set", c.rows(), c.Value.String()
		if c.Def.Type.List {
			p.Op = "append"
		}
	} else if k := b.Form.kinds[p.Address]; k != nil && k.Adding == "picker" {
		p.Title, p.Op, rows = "Add: "+k.Def.Title(), "add", k.Def.Inner.Scope.FirstInput().Type.Table.Rows
	}
	if len(rows) == 0 {
		return nil
	}
	columns := columnsWorthShowing(rows)
	for _, column := range columns {
		p.Columns = append(p.Columns, figure{Label: column.Title(), Numeric: column.Type.Is(model.Number)})
	}
	p.Total = len(rows)
	for _, row := range rows {
		found := pickerRow{Name: row.Name, Current: row.Name == current}
		for _, column := range columns {
			found.Cells = append(found.Cells, figure{Text: cellText(row, column), Numeric: column.Type.Is(model.Number)})
		}
		if found.rank = rank(row, found.Cells, v["search"]); found.rank > 0 {
			p.Rows = append(p.Rows, found)
		}
	}
	slices.SortStableFunc(p.Rows, func(a, b pickerRow) int { return cmp.Compare(b.rank, a.rank) })
	if len(p.Rows) > rowsShown && v["all"] == "" {
		p.Rows, p.Hidden = p.Rows[:rowsShown], len(p.Rows)-rowsShown
	}
	return p
}

// rank says how well a row answers a search, from 0 for not at all.
func rank(row *model.Row, cells []figure, search string) int {
	name, wanted := source.Fold(row.Name), source.Fold(search)
	rest := slices.Concat([]string{row.Name}, row.Aliases)
	for _, cell := range cells {
		rest = append(rest, cell.Text)
	}
	switch {
	case wanted == "" || row.Table.Find(search) == row:
		return 4
	case strings.HasPrefix(name, wanted):
		return 3
	case strings.Contains(name, wanted) || matches(row.Name, search):
		return 2
	case matches(strings.Join(rest, "\n"), search):
		return 1
	}
	return 0
}

// cellText prints a cell that is a plain value. One that is a formula depends on the design.
func cellText(row *model.Row, column *model.Column) string {
	if cell := row.Cells[column.Index]; cell.Formula == nil {
		return model.Show(cell.Value, column.Type, model.Format{})
	}
	return "varies"
}

// columnsWorthShowing returns the first few columns in which the rows have plain values that differ.
func columnsWorthShowing(rows []*model.Row) (columns []*model.Column) {
	const most = 9
	for _, column := range rows[0].Table.Columns[1:] {
		first := cellText(rows[0], column)
		differs := slices.ContainsFunc(rows, func(row *model.Row) bool { return cellText(row, column) != first })
		if differs && len(columns) < most && !strings.EqualFold(column.Name, "alias") {
			columns = append(columns, column)
		}
	}
	return columns
}
