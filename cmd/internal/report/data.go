package report

import (
	"encoding/json"
	"fmt"

	"rules/runtime"
)

// PrintJSON writes each item as one line of JSON.
func PrintJSON[T any](p Printer, items ...T) error {
	encoder := json.NewEncoder(p)
	encoder.SetEscapeHTML(false)
	for _, item := range items {
		if err := encoder.Encode(item); err != nil {
			return err
		}
	}
	return nil
}

// Cells makes a row of plain cells. A runtime.Value is written for a spreadsheet: a number in full and without its unit.
func Cells(values ...any) []Line {
	row := make([]Line, len(values))
	for i, value := range values {
		text := ""
		switch v, isValue := value.(runtime.Value); {
		case !isValue:
			text = fmt.Sprint(value)
		case v.IsNumber():
			text = string(v.AppendJSON(nil))
		case v.Exists():
			text = v.String()
		}
		row[i] = Say(text, Plain)
	}
	return row
}
