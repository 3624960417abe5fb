package rows

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rules/lang/syntax"
	"rules/runtime"
)

func isJSONLines(file, start string) bool {
	return start[0] == '{' || slices.Contains([]string{".jsonl", ".ndjson"}, strings.ToLower(filepath.Ext(file)))
}

// jsonLines reads one object a line. Each line has its own keys, so an unknown one costs only its row.
type jsonLines struct {
	designs []*runtime.Design
	columns map[string]*column // by key, as far as maxKeys
	last    []*column          // of the row before, which most likely had the same keys in the same order
}

const maxKeys = 10_000

func newJSONLines(designs []*runtime.Design) *jsonLines {
	return &jsonLines{designs: designs, columns: map[string]*column{}}
}

func (j *jsonLines) cut(line string, cells []cell) (_ []cell, err error) {
	if line = syntax.Trim(line); line == "" {
		return cells, nil
	}
	if line[0] != '{' || !gjson.Valid(line) {
		return cells, runtime.Errorf(`write each row on one line, as in {"name": "Skiff", "masts": 2}`, "this line is not a JSON object")
	}
	gjson.Parse(line).ForEach(func(key, value gjson.Result) bool {
		c := cell{}
		if c.column, err = j.column(key.Str, len(cells)); err != nil {
			return false
		}
		if c.text, err = textOf(value); err != nil {
			err = fmt.Errorf("%s: %w", key.Str, err)
		}
		cells = append(cells, c)
		return err == nil
	})
	if len(cells) == 0 { // {} is the design as it stands
		cells = append(cells, cell{column: &column{}})
	}
	return cells, err
}

// column looks up the key that stands at a place in its row.
func (j *jsonLines) column(key string, place int) (c *column, err error) {
	if place < len(j.last) && j.last[place].heading == key {
		return j.last[place], nil
	}
	if c = j.columns[key]; c == nil {
		key = strings.Clone(key)
		if c, err = newColumn(key, j.designs); err != nil {
			return nil, err
		}
		if len(j.columns) < maxKeys {
			j.columns[key] = c
		}
	}
	if slices.ContainsFunc(j.last[:place], c.sameAs) {
		return nil, fmt.Errorf("this row sets `%s` twice", key)
	}
	j.last = append(j.last[:place], c)
	return c, nil
}

// textOf writes a JSON value as a cell. A number keeps its digits, and null is an empty cell.
func textOf(value gjson.Result) (string, error) {
	switch {
	case value.Type == gjson.Null:
		return "", nil
	case value.Type == gjson.String:
		return syntax.Trim(value.Str), nil
	case value.Type != gjson.JSON:
		return value.Raw, nil
	}
	var items []string
	for _, item := range value.Array() {
		switch item.Type {
		case gjson.JSON, gjson.Null:
			return "", errors.New(`expected a value or a list of values; an inner input has a key of its own, as in "gun[1].facing"`)
		case gjson.String:
			items = append(items, syntax.Quote(item.Str))
		default:
			items = append(items, item.Raw)
		}
	}
	return "[" + strings.Join(items, "; ") + "]", nil
}
