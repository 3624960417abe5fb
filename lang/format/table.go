package format

import (
	"strings"

	"rules/lang/source"
	"rules/lang/syntax"
)

// alignTables writes the code of every row. Blank lines and comments do not end a table.
func alignTables(lines []line) {
	var rows []*line
	for i := range lines {
		if lines[i].isRow {
			rows = append(rows, &lines[i])
		} else if lines[i].code != "" {
			alignRows(rows)
			rows = nil
		}
	}
}

func alignRows(rows []*line) {
	var widths []int
	for _, row := range rows {
		if syntax.IsRuleLine(row.cells) {
			continue
		}
		if widths == nil {
			widths = make([]int, len(row.cells))
		}
		for i, cell := range row.cells {
			widths[i] = widen(widths[i], cell.Text())
		}
	}
	for _, row := range rows {
		var code strings.Builder
		isRule := syntax.IsRuleLine(row.cells)
		for i, width := range widths {
			if isRule {
				code.WriteString("|" + dashes(row.cells, i, width))
			} else {
				code.WriteString("| " + pad(row.cells[i].Text(), width) + " ")
			}
		}
		row.code = code.String() + "|"
	}
}

// dashes draws the line under a heading, and keeps the colons with which Markdown aligns a column.
func dashes(cells []source.Place, column, width int) string {
	left, right := "-", "-"
	if column < len(cells) && strings.HasPrefix(cells[column].Text(), ":") {
		left = ":"
	}
	if column < len(cells) && strings.HasSuffix(cells[column].Text(), ":") {
		right = ":"
	}
	return left + strings.Repeat("-", width) + right
}
