package check

import (
	"slices"
	"strings"

	"rules/lang/layer"
	"rules/lang/model"
	"rules/lang/syntax"
)

// column is a column being built.
type column struct {
	*model.Column
	table    *table
	fallback *cell // its default
	typed    bool
	started  bool
	mixed    bool // it has no type, and cells in several units
}

func findColumn(t *model.Table, key string) *model.Column {
	for _, column := range t.Columns {
		if syntax.Key(column.Name) == key {
			return column
		}
	}
	return nil
}

func columnNames(t *model.Table) []string {
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = column.Name
	}
	return names
}

// heading is a parsed header cell, or a key as `by` or `across` gives it.
type heading struct {
	*syntax.Header
	in env
}

func headingOf(in env, name syntax.Name, t *syntax.TypeName) heading {
	return heading{&syntax.Header{Words: []syntax.Name{name}, Type: t}, in}
}

// headings parses the header cells that name columns: in a grid, those before the key along the header.
func (c *checker) headings(w layer.Written, grid *syntax.Grid, count int) (headings []heading, ok bool) {
	for _, at := range grid.Header[:min(count, len(grid.Header))] {
		in := envOf(w, c.rules.Top.Block)
		header, mistake := syntax.ParseHeader(at)
		if mistake != nil {
			c.log.Add(mistake)
			continue
		}
		in.file = at.File
		c.unitInBrackets(in, header)
		if slices.ContainsFunc(headings, func(h heading) bool { return h.Name().Key == header.Name().Key }) {
			c.log.Errorf(at, "this table has two columns called `%s`", header.Name().Text)
			continue
		}
		headings = append(headings, heading{header, in})
	}
	return headings, len(headings) == count
}

// unitInBrackets reads the heading `Weight (t)` as `weight: t`. A parameter's bracket has no space before it.
func (c *checker) unitInBrackets(in env, h *syntax.Header) {
	if len(h.Params) != 1 || h.Params[0].Type != nil || h.Type != nil {
		return
	}
	if word := h.Params[0].Name; strings.HasPrefix(in.file.Text[h.Name().End:], " ") && c.findUnit(word.Key, in.layer) != nil {
		h.Params, h.Type = nil, &syntax.TypeName{Span: word.Span, Terms: []syntax.UnitTerm{{Name: word, Power: 1}}}
	}
}

// maxColumns bounds a table's header.
const maxColumns = 1000

func (c *checker) declareColumns(t *table) {
	w := t.item.Written
	if t.grid = c.gridOf(w); t.grid == nil {
		return
	}
	in := envOf(w, c.rules.Top.Block)
	head, isTable := w.Head.(*syntax.Table)
	if !isTable {
		c.addColumn(t, headingOf(in, syntax.Name{Span: t.item.Name.Span, Text: "name"}, nil), syntax.Point).settle(textType)
		return
	}
	c.refuseDefaults(in, head.Keys)
	count, by := len(t.grid.Header), head.Keys
	if t.Grid = head.Across != nil; t.Grid {
		count = len(by)
	}
	if len(t.grid.Header) > maxColumns || t.Grid && (count == 0 || count >= len(t.grid.Header)) {
		c.log.Errorf(t.Place, "a table has at most 1,000 columns, and a grid has its `by` keys first, then at least one more")
		return
	}
	headings, ok := c.headings(w, t.grid, count)
	if !ok {
		return
	}
	if first := headings[0]; by == nil && first.Type != nil && first.Type.Terms[0].Name.Key != "text" {
		by = []syntax.Param{{Name: first.Name()}}
	}
	if headings = c.keysFirst(in, headings, by); headings == nil {
		return
	}
	keyCount := len(by)
	if t.Grid {
		value := syntax.Name{Span: t.item.Name.Span, Text: "value"}
		headings, keyCount = append(headings, headingOf(in, head.Across.Name, head.Across.Type), headingOf(in, value, head.Type)), keyCount+1
	} else if head.Type != nil {
		c.log.Errorf(in.file.At(head.Type.Span), "only a grid has one type for all its cells; give each column its own")
	}
	for _, h := range headings {
		c.addColumn(t, h, t.grid.Mark)
	}
	if t.Keys = t.Columns[:keyCount:keyCount]; keyCount == 0 {
		t.columns[0].settle(textType)
	}
}

// keysFirst moves the keys to the front, in the order of `by`. It returns nil after a mistake.
func (c *checker) keysFirst(in env, headings []heading, by []syntax.Param) []heading {
	for i, key := range by {
		at := slices.IndexFunc(headings, func(h heading) bool { return h.Name().Key == key.Name.Key })
		if at < i {
			c.log.Errorf(in.at(key.Name), "this table has no further column `%s` to be looked up by", key.Name.Text)
			return nil
		}
		h := headings[at]
		if h.Type == nil && key.Type != nil {
			h = headingOf(in, key.Name, key.Type)
		}
		headings = slices.Insert(slices.Delete(headings, at, at+1), i, h)
	}
	return headings
}

func (c *checker) refuseDefaults(in env, params []syntax.Param) {
	for _, p := range params {
		if p.Default != nil {
			c.log.Errorf(in.at(p.Default), "only a function's parameters have defaults")
		}
	}
}

func (col *column) settle(t model.Type) { col.Type, col.typed = t, true }

func (c *checker) addColumn(t *table, h heading, mark syntax.DecimalMark) *column {
	name := h.Name()
	col := &column{table: t, Column: &model.Column{
		Origin: model.Origin{Place: h.in.at(name), Layer: h.in.layer},
		Table:  t.Table, Name: name.Text, Label: h.Label.Or(""), Index: len(t.Columns), Scope: c.newScope(nil, c.rules.Top.Block),
	}}
	addSlot(col.Scope, &model.Def{Kind: model.Param, Type: rowOf(t.Table)})
	in := h.in
	in.block = col.Scope.Block
	c.declareParams(in, h.Params)
	c.typeParams(in, h.Params)
	c.refuseDefaults(in, h.Params)
	if name.Key == "alias" {
		col.settle(textType)
	} else if h.Type != nil {
		col.settle(c.typeNamed(h.in, h.Type))
	}
	if h.Default != nil {
		col.fallback = newCell(h.in.at(h.Default), h.in.layer, mark)
	}
	t.Columns, t.columns, c.columns[col.Column] = append(t.Columns, col.Column), append(t.columns, col), col
	return col
}

// addColumns adds the new columns of an amendment, ahead of its layer's rows, which may fill them from anywhere.
func (c *checker) addColumns(t *table, w layer.Written, grid *syntax.Grid) {
	if grid == nil || t.Grid {
		return
	}
	headings, _ := c.headings(w, grid, maxColumns)
	for _, h := range headings {
		if (h.Type != nil || h.Default != nil) && findColumn(t.Table, h.Name().Key) == nil {
			c.addColumn(t, h, grid.Mark)
		}
	}
}

// matchHeader returns the column under each header cell of a statement: nil for a key along a grid's header.
func (c *checker) matchHeader(t *table, w layer.Written, grid *syntax.Grid) ([]*column, bool) {
	if grid.Header == nil {
		if len(t.Keys) > 0 {
			c.log.Errorf(w.Place, "`%s` has keys, so add its rows with `extend table`", t.Name)
		}
		return t.columns[:1], len(t.Keys) == 0
	}
	count, keyCount := len(grid.Header), max(len(t.Keys), 1)
	if t.Grid {
		keyCount--
		count = keyCount
	}
	headings, ok := c.headings(w, grid, min(count, maxColumns))
	columns := make([]*column, len(grid.Header))
	for i, h := range headings {
		columns[i] = c.columnUnder(t, w, h, grid.Mark)
		ok = ok && columns[i] != nil
	}
	for _, key := range t.columns[:keyCount] {
		if ok && !slices.Contains(columns, key) {
			c.log.Errorf(grid.Header[0], "these rows need the column `%s`, which is the key of `%s`", key.Name, t.Name)
			return nil, false
		}
	}
	return columns, ok && len(headings) == count
}

func (c *checker) columnUnder(t *table, w layer.Written, h heading, mark syntax.DecimalMark) *column {
	name := h.Name()
	col := c.columns[findColumn(t.Table, name.Key)]
	switch {
	case w.Stmt == t.item.Stmt:
	case col == nil && name.Key == "alias" && !t.Grid:
		return c.addColumn(t, h, mark)
	case col == nil:
		c.log.Errorf(h.in.at(name), "`%s` has no column `%s`", t.Name, name.Text).
			Hintf("to add one, give it a type or a default in an `amend table`: `%s: number = 0`", name.Text).Suggest(name.Text, columnNames(t.Table))
	default:
		c.sameHeading(col, h)
	}
	return col
}

// sameHeading lets a change restate a column's heading, but not alter it.
func (c *checker) sameHeading(col *column, h heading) {
	refuse := func(what, hint string) {
		c.log.Errorf(h.in.at(h.Name()), "`%s` is already a column, and its %s cannot be changed here", col.Name, what).Also(col.Place, "declared here").Hint = hint
	}
	if h.Type != nil {
		t := c.typeNamed(h.in, h.Type)
		c.later = append(c.later, func() {
			if t.Kind != model.Any && col.Type.Kind != model.Any && !model.Interchangeable(t, col.Type) {
				refuse("type", "head it with its name alone; a cell may give its own unit")
			}
		})
	}
	if h.Default != nil && (col.fallback == nil || col.fallback.Place.Text() != h.in.at(h.Default).Text()) {
		refuse("default", "a row whose key is `*` changes every row")
	}
	if h.Params != nil && !slices.EqualFunc(h.Params, col.Scope.Params, func(p syntax.Param, def *model.Def) bool { return p.Name.Key == syntax.Key(def.Name) }) {
		refuse("parameters", "head it with its name alone")
	}
}
