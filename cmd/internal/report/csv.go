package report

import (
	"strings"

	"rules/runtime"
	"rules/stdlib/num"
)

// AppendCSV appends text as one cell. Text that a spreadsheet would run as a formula gets an apostrophe.
func AppendCSV(b []byte, text string) []byte {
	text = Printable(text)
	if start := strings.TrimSpace(text); start != "" && strings.ContainsAny(start[:1], "=+-@") {
		if _, isNumber := num.Parse(strings.ReplaceAll(strings.TrimSuffix(start, "%"), ",", "")); !isNumber {
			text = "'" + text
		}
	}
	if !strings.ContainsAny(text, `",;`) {
		return append(b, text...)
	}
	return append(b, `"`+strings.ReplaceAll(text, `"`, `""`)+`"`...)
}

// AppendCSVValue appends a value as one cell: a number in full and without its unit, and nothing for none.
func AppendCSVValue(b []byte, value runtime.Value) []byte {
	switch {
	case value.IsNumber():
		return value.AppendJSON(b)
	case value.Exists():
		return AppendCSV(b, value.String())
	}
	return b
}

func writeTables(out *strings.Builder, blocks []Block) {
	writeRow := func(cells []string) {
		var b []byte
		for _, cell := range cells {
			b = append(AppendCSV(b, cell), ',')
		}
		out.WriteString(strings.TrimSuffix(string(b), ",") + "\n")
	}
	for _, block := range blocks {
		t, isTable := block.(Table)
		if !isTable {
			continue
		}
		if out.Len() > 0 {
			out.WriteByte('\n')
		}
		if t.Header != nil {
			writeRow(t.Header)
		}
		for _, row := range t.Rows {
			cells := make([]string, len(row))
			for i, cell := range row {
				cells[i] = cell.String()
			}
			writeRow(cells)
		}
	}
}
