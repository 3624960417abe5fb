package rulebook

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"rules/cmd/internal/report"
	"rules/lang/model"
)

// Listing lays entries out, under the part or table that each is in. Tables of rows
// lose the columns that do not fit in width, unless that is 0.
func Listing(entries []Entry, width int) (blocks []report.Block) {
	for len(entries) > 0 {
		first := entries[0]
		size := slices.IndexFunc(entries, func(e Entry) bool { return group(e) != group(first) })
		if size < 0 {
			size = len(entries)
		}
		run := entries[:size]
		entries = entries[size:]
		switch first.Kind {
		case "row":
			blocks = append(append(blocks, report.Heading{Level: 2, Text: "table " + first.In}), rowListing(run, width)...)
		case "table":
			blocks = append(blocks, report.Heading{Level: 2, Text: "Tables"}, nameListing(run))
		default:
			title := strings.TrimSuffix("part "+group(first), "part ")
			if first.Kind == "part" {
				title, run = strings.TrimSuffix(title+": "+first.Label, ": "), run[1:]
			}
			if blocks = append(blocks, report.Heading{Level: 2, Text: cmp.Or(title, "At the top")}); len(run) > 0 {
				blocks = append(blocks, nameListing(run))
			}
		}
	}
	return blocks
}

func group(e Entry) string {
	switch e.Kind {
	case "part":
		return strings.TrimPrefix(e.In+"."+e.Name, ".")
	case "table":
		return "tables:"
	case "row":
		return "rows:" + e.In
	}
	return e.In
}

func nameListing(entries []Entry) (table report.Table) {
	order := []string{"ruling", "input", "option", "value", "when", "function", "rule", "advice"}
	entries = slices.Clone(entries)
	slices.SortStableFunc(entries, func(a, b Entry) int { return slices.Index(order, a.Kind) - slices.Index(order, b.Kind) })
	for _, e := range entries {
		name := report.Line{{Text: e.Kind + " ", Tone: report.Dim}, {Text: e.Name, Tone: report.Strong}}
		var about []string
		if !strings.EqualFold(e.Label, model.Heading(e.Name)) {
			about = append(about, e.Label)
		}
		if about = append(about, e.Takes); e.Default != "" {
			about = append(about, "default "+e.Default)
		} else if e.Kind == "input" {
			about = append(about, "required")
		}
		about = slices.DeleteFunc(about, func(text string) bool { return text == "" })
		table.Rows = append(table.Rows, []report.Line{name, report.Say(strings.Join(about, " · "), report.Plain)})
	}
	return table
}

func rowListing(entries []Entry, width int) []report.Block {
	rows := make([]*model.Row, len(entries))
	for i, e := range entries {
		rows[i] = e.row
	}
	table := rowTable(rows, func(c *model.Column) string { return c.Name }, func(*model.Row, *model.Column) report.Tone { return report.Plain })
	if len(rows) == 1 && width > 0 { // one row reads better down the page
		var down report.Table
		for i, title := range table.Header {
			down.Rows = append(down.Rows, []report.Line{report.Say(title, report.Dim), table.Rows[0][i]})
		}
		if aliases := rows[0].Aliases; len(aliases) > 0 {
			down.Rows = append(down.Rows, []report.Line{report.Say("alias", report.Dim), report.Say(strings.Join(aliases, "; "), report.Plain)})
		}
		return []report.Block{down}
	}
	fit := fitting(table, width)
	if fit == len(table.Header) {
		return []report.Block{table}
	}
	left := table.Header[fit:]
	table.Header = table.Header[:fit]
	for i := range table.Rows {
		table.Rows[i] = table.Rows[i][:fit]
	}
	return []report.Block{table, report.Paragraph(report.Say("No room for "+strings.Join(left, ", ")+". Name one row, or use another --format.", report.Dim))}
}

// fitting returns how many columns fit in a width.
func fitting(table report.Table, width int) int {
	used := 0
	for i, title := range table.Header {
		widest := report.Width(title)
		for _, row := range table.Rows {
			widest = max(widest, report.Width(row[i].String()))
		}
		if used += widest + 2; used > width && width > 0 && i > 0 {
			return i
		}
	}
	return len(table.Header)
}

// rowTable lays out rows of one table.
func rowTable(rows []*model.Row, title func(*model.Column) string, tone func(*model.Row, *model.Column) report.Tone) report.Table {
	table := report.Table{Rows: make([][]report.Line, len(rows))}
	for _, column := range shownColumns(rows[0].Table) {
		table.Header, table.Right = append(table.Header, title(column)), append(table.Right, column.Type.Is(model.Number) && len(column.Scope.Params) == 0)
		for i, row := range rows {
			table.Rows[i] = append(table.Rows[i], report.Say(cellText(row, column), tone(row, column)))
		}
	}
	return table
}

// Spreadsheet returns entries as one table: with the columns of their own table, if they are all rows of one.
func Spreadsheet(entries []Entry) report.Table {
	if len(entries) > 0 && !slices.ContainsFunc(entries, func(e Entry) bool { return e.row == nil || e.In != entries[0].In }) {
		return rowSpreadsheet(WithCells(entries))
	}
	table := report.Table{Header: []string{"kind", "in", "name", "label", "takes", "default", "doc", "file", "line"}}
	for _, e := range entries {
		table.Rows = append(table.Rows, report.Cells(e.Kind, e.In, e.Name, e.Label, e.Takes, e.Default, e.Doc, e.File, e.Line))
	}
	return table
}

func rowSpreadsheet(entries []Entry) report.Table {
	table := report.Table{Rows: make([][]report.Line, len(entries))}
	for _, column := range shownColumns(entries[0].row.Table) {
		table.Header = append(table.Header, strings.TrimSuffix(column.Name+": "+column.Type.Unit.String(), ": "))
		for i, e := range entries {
			cell := e.Cells[column.Name]
			if _, isNumber := cell.(json.Number); cell == nil {
				cell = ""
			} else if !isNumber {
				cell = cellText(e.row, column)
			}
			table.Rows[i] = append(table.Rows[i], report.Cells(cell)...)
		}
	}
	return table
}
