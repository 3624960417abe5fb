package model

import (
	"rules/lang/keys"
	"rules/lang/source"
	"rules/stdlib/num"
)

// Table is a table as the layers leave it.
type Table struct {
	Origin
	Name    string
	Label   string
	Keys    []*Column // empty if its rows have names
	Columns []*Column // with the keys or the names first
	Rows    []*Row
	Grid    bool        // a lookup gives the cell of its last column
	Implied bool        // it only gathers the names in another table's key column
	Index   *keys.Index // over Rows, if it has keys

	Names map[string]*Row // by folded name and alias
}

// Find returns the row with a name or alias, or nil.
func (t *Table) Find(name string) *Row { return t.Names[source.Fold(name)] }

// RowNames lists the names of the rows.
func (t *Table) RowNames() []string {
	names := make([]string, len(t.Rows))
	for i, row := range t.Rows {
		names[i] = row.Name
	}
	return names
}

// Column is a column of a table. Its cells' formulas run in a frame of Scope,
// whose first slot holds the row and whose Params follow.
type Column struct {
	Origin
	Table   *Table
	Name    string
	Label   string
	Index   int
	Type    Type
	Scope   *Scope
	Random  bool
	Counted bool // it is a key of plain whole numbers, as a roll is, and not measured
}

// Row is a row of a table, and a value.
type Row struct {
	Origin
	Table   *Table
	Name    string // or its keys as written
	Aliases []string
	Number  *num.Num // its index, which is how it serves as a key
	Box     keys.Box // its keys, with bounds tightened
	Cells   []CellValue
}

// String returns the row's name or, if it has only keys, its first text with those keys: "Singed (4-6)".
func (r *Row) String() string {
	for i := 0; r.Box != nil && i < len(r.Cells); i++ {
		if text, _ := r.Cells[i].Value.(string); text != "" {
			return text + " (" + r.Name + ")"
		}
	}
	return r.Name
}

// CellValue is a cell: a Value, or else a Formula.
type CellValue struct {
	Value   any
	Formula *Formula
	Written *WrittenCell
}

// WrittenCell is where a cell was written, and the cell that it replaced.
type WrittenCell struct {
	Origin
	Below *WrittenCell
}

// KeyOf returns the number by which a value is looked up, or nil if it is no key.
func KeyOf(value any) *num.Num {
	switch v := value.(type) {
	case *num.Num:
		return v
	case *Row:
		return v.Number
	case bool:
		if v {
			return num.One
		}
		return num.Zero
	}
	return nil
}

// Title returns the label or, failing that, the name as a heading.
func (c *Column) Title() string {
	if c.Label != "" {
		return c.Label
	}
	return Heading(c.Name)
}
