package check

import (
	"cmp"
	"slices"
	"strings"

	"rules/lang/keys"
	"rules/lang/layer"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/stdlib/num"
)

// table is a table being built. Tables of names come first, since they are the keys of the others.
type table struct {
	*model.Table
	item    *layer.Item
	grid    *syntax.Grid
	columns []*column
	rows    []*row
	byRow   map[*model.Row]*row
	removed map[string]bool // folded names that a layer took out
}

type row struct {
	*model.Row
	written  *writtenKeys // nil for a row with a name
	box      keys.Box     // as written, or as split
	cells    []*cell      // by column; nil where the row gives none
	extended bool
}

// entry is one row of a statement that declares or changes a table.
type entry struct {
	w     layer.Written
	mark  syntax.DecimalMark
	keys  []source.Place
	cells []*cell // by column
}

// maxCells bounds the cells of all tables together, which defaults, lists of keys and amendments multiply.
const maxCells = 2_000_000

// afford counts cells that are about to be made, and reports whether the work can go on.
func (c *checker) afford(t *table, cells int) bool {
	if c.cells += cells; c.cells > maxCells && !c.log.Full() {
		c.log.Errorf(t.Place, "with `%s`, the tables come to more than 2,000,000 cells, which is the limit", t.Name)
		c.log.Stop()
	}
	return !c.log.Full()
}

// affordRows counts a row as a few cells, and each of its keys too.
func (c *checker) affordRows(t *table, rows int) bool { return c.afford(t, rows*(4+4*len(t.Keys))) }

func (c *checker) buildTables() {
	for _, t := range c.tables {
		c.declareColumns(t)
	}
	for _, keyed := range []bool{false, true} {
		for _, t := range c.tables {
			if len(t.Columns) > 0 && (len(t.Keys) > 0) == keyed {
				c.buildTable(t)
			}
		}
	}
}

// gridOf returns the cells that a statement gives, from wherever it has them, or nil.
func (c *checker) gridOf(w layer.Written) *syntax.Grid {
	if choice, ok := w.Head.(*syntax.Choice); ok {
		grid := &syntax.Grid{}
		for _, name := range choice.Rows.Items {
			grid.Rows = append(grid.Rows, []source.Place{w.File.At(name)})
		}
		return grid
	}
	head, grid := w.Head.(*syntax.Table), w.Grid
	if head.From != nil && grid != nil {
		c.log.Errorf(w.Place, "a table has either rows between braces or a file, not both")
	} else if head.From != nil {
		file, err := w.Layer.ReadTable(head.From.Text)
		if err != nil {
			c.log.Errorf(w.File.At(head.From.Span), "%v", err)
			return nil
		}
		grid = syntax.ParseCSV(file, c.log)
	}
	if grid == nil || len(grid.Header) == 0 {
		c.log.Errorf(w.File.At(head.Name.Span), "this table has no header").Hintf("give it rows such as `| name | cost |` between braces, or `from \"file.csv\"`")
		return nil
	}
	return grid
}

func (c *checker) buildTable(t *table) {
	t.Names, t.byRow, t.removed = map[string]*model.Row{}, map[*model.Row]*row{}, map[string]bool{}
	for _, e := range c.entries(t, t.item.Written, t.grid) {
		c.addRows(t, e)
	}
	for changes := t.item.Changes; len(changes) > 0; {
		end := slices.IndexFunc(changes, func(w layer.Written) bool { return w.Layer != changes[0].Layer })
		if end < 0 {
			end = len(changes)
		}
		c.applyChanges(t, changes[:end])
		changes = changes[end:]
	}
	if !c.afford(t, len(t.rows)*len(t.columns)/2) { // the other half was counted as the rows were read
		t.rows = nil
	}
	if len(t.Keys) > 0 {
		t.dropHidden()
		t.sortPieces()
	}
	for i, r := range t.rows {
		r.Number, r.Cells = num.Int(int64(i)), make([]model.CellValue, len(t.Columns))
		t.Rows = append(t.Rows, r.Row)
	}
	if len(t.Keys) > 0 {
		c.indexRows(t)
	}
}

// entries matches a statement's header to the table's columns, and returns its rows.
func (c *checker) entries(t *table, w layer.Written, grid *syntax.Grid) (entries []entry) {
	if grid == nil {
		return nil
	}
	columns, ok := c.matchHeader(t, w, grid)
	if !ok || !c.afford(t, len(grid.Rows)*max(len(columns), len(t.columns))/2) {
		return nil
	}
	keyCount := max(len(t.Keys), 1)
	blank := func() entry {
		return entry{w, grid.Mark, make([]source.Place, keyCount), make([]*cell, len(t.columns))}
	}
	for _, places := range grid.Rows {
		e := blank()
		for i, at := range places {
			written := newCell(at, w.Layer, grid.Mark)
			switch {
			case columns[i] == nil: // under a key along a grid's header
				across := blank()
				copy(across.keys, e.keys)
				across.keys[keyCount-1], across.cells[keyCount] = grid.Header[i], written
				entries = append(entries, across)
			case columns[i].Index < keyCount:
				e.keys[columns[i].Index] = at
			default:
				e.cells[columns[i].Index] = written
			}
		}
		if !t.Grid {
			entries = append(entries, e)
		}
	}
	return entries
}

func (c *checker) addRows(t *table, e entry) {
	if len(t.Keys) == 0 && !c.affordRows(t, 1) || c.log.Full() {
		return
	}
	add := func(name string) *row {
		r := &row{&model.Row{Origin: model.Origin{Place: e.keys[0], Layer: e.w.Layer}, Table: t.Table, Name: name}, nil, nil, e.cells, e.w.Verb == syntax.Extend}
		t.rows, t.byRow[r.Row] = append(t.rows, r), r
		return r
	}
	if len(t.Keys) == 0 {
		r := add(syntax.Unquote(e.keys[0].Text()))
		c.nameRow(t, r, r.Name, r.Place)
		c.addAliases(t, r, e)
		return
	}
	written := make([]string, len(e.keys))
	for i, at := range e.keys {
		written[i] = at.Text()
	}
	for _, box := range c.boxes(t, e) {
		if !c.affordRows(t, 1) {
			return
		}
		r := add(strings.Join(written, ", "))
		r.written, r.box = &writtenKeys{box, written}, box
	}
}

func (c *checker) nameRow(t *table, r *row, name string, at source.Place) {
	folded := source.Fold(name)
	switch other := t.Names[folded]; {
	case folded == "" || folded == "*" || folded == "-":
		c.log.Errorf(at, "this row needs a name")
	case other != nil && other != r.Row:
		mistake := c.log.Errorf(at, "`%s` already has a row that `%s` names", t.Name, name).Also(other.Place, "this one")
		if other.Layer != r.Layer {
			mistake.Hintf("to change it, write `amend table %s`", t.Name)
		} else if other.Name != name {
			mistake.Hintf("names match whatever their case, spaces, hyphens and underscores")
		}
	default:
		t.Names[folded] = r.Row
	}
}

func (c *checker) addAliases(t *table, r *row, e entry) {
	if column := findColumn(t.Table, "alias"); column != nil && column.Index > 0 && e.cells[column.Index] != nil {
		at := e.cells[column.Index].Place
		for alias := range strings.SplitSeq(at.Text(), ";") {
			if alias = syntax.Trim(alias); alias != "" && !syntax.ReadsAsNone(alias) {
				r.Aliases = append(r.Aliases, alias)
				c.nameRow(t, r, alias, at)
			}
		}
	}
}

// indexRows builds a keyed table's search tree, and reports what is wrong with its keys.
func (c *checker) indexRows(t *table) {
	boxes, scales, names := t.tightBoxes(), make([]keys.Scale, len(t.Keys)), make([]int, len(t.Keys))
	for i, key := range t.Keys {
		if names[i] = 2; key.Type.Kind == model.RowOf { // or else yes and no
			names[i] = len(key.Type.Table.Rows)
		}
		if key.Type.Kind != model.Number {
			continue
		}
		fraction := func(n *num.Num) bool { return n != nil && !n.Whole() }
		if scales[i] = keys.Whole; len(key.Type.Unit) > 0 || slices.ContainsFunc(boxes, func(b keys.Box) bool { return fraction(b[i].From.N) || fraction(b[i].To.N) }) {
			scales[i] = keys.Continuous
		}
		key.Counted = scales[i] == keys.Whole
	}
	for i, r := range t.rows {
		r.Box = boxes[i]
		r.Name = r.trueName()
	}
	survey := keys.Build(boxes, scales, names)
	if t.Index = survey.Index; survey.TooLarge {
		c.log.Errorf(t.Place, "the keys of `%s` cut each other into more than 2,000,000 cases, which is the limit", t.Name)
		return
	}
	for _, pair := range survey.Overlaps[:min(len(survey.Overlaps), source.MaxDiagnostics)] {
		first, second := t.rows[pair[0]], t.rows[pair[1]]
		mistake := c.log.Errorf(second.Place, "this row of `%s` overlaps another: `%s` and `%s`", t.Name, second.Name, first.Name).Also(first.Place, "the other row")
		if first.Layer != second.Layer {
			mistake.Hintf("to change rows that are there, write `amend table %s`", t.Name)
		}
	}
	for _, hole := range survey.Holes {
		key := t.Keys[hole.Column]
		c.log.Errorf(t.rows[hole.Above].Place, "`%s` has no row for %s %s", t.Name, key.Name, describeRange(hole.Range, key.Type)).
			Hintf("bounds such as `<= 10` leave no holes, and a cell may say `none`")
	}
	reached := map[source.Place]bool{}
	for i, r := range t.rows {
		reached[r.Place] = reached[r.Place] || survey.Reached[i]
	}
	for _, r := range t.rows {
		if r.extended && !reached[r.Place] {
			c.log.Errorf(r.Place, "this row can never match: other rows name all its keys")
		}
	}
}

func describeRange(r keys.Range, t model.Type) string {
	show := func(n *num.Num) string { return model.Show(cmp.Or(n, num.Zero), t, model.Format{}) }
	switch {
	case r.Value() != nil:
		return show(r.Value())
	case r.From.After || !r.To.After:
		return "between " + show(r.From.N) + " and " + show(r.To.N)
	}
	return show(r.From.N) + " to " + show(r.To.N)
}
