package check

import (
	"maps"
	"slices"
	"strings"

	"rules/lang/layer"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
)

// maxTableWork bounds rows times changes, which is what amending a keyed table costs.
const maxTableWork = 1_000_000

// applyChanges applies all that one layer says to a table: removals, then
// extensions, then amendments from the most general to the most particular.
func (c *checker) applyChanges(t *table, changes []layer.Written) {
	var amends []layer.Written
	var grids []*syntax.Grid
	for _, w := range changes {
		switch w.Verb {
		case syntax.Remove:
			c.removeRows(t, w)
		case syntax.Amend:
			amends, grids = append(amends, w), append(grids, c.gridOf(w))
			c.addColumns(t, w, grids[len(grids)-1])
		default:
		}
	}
	if slices.ContainsFunc(changes, func(w layer.Written) bool { return w.Verb == syntax.Remove }) {
		t.dropHidden()
	}
	var amendments []entry
	for i, w := range amends {
		amendments = append(amendments, c.entries(t, w, grids[i])...)
	}
	for _, w := range changes {
		if w.Verb == syntax.Extend {
			for _, e := range c.entries(t, w, c.gridOf(w)) {
				c.addRows(t, e)
			}
		}
	}
	slices.SortStableFunc(amendments, func(a, b entry) int { return int(b.wildcards() - a.wildcards()) })
	for _, e := range amendments {
		if selected := c.selectRows(t, e); c.afford(t, len(selected)*len(t.columns)) {
			for _, r := range selected {
				c.amendRow(t, r, e)
			}
		}
	}
}

func (e entry) wildcards() (count int32) {
	for _, at := range e.keys {
		if at.Text() == "*" {
			count++
		}
	}
	return count
}

func (c *checker) removeRows(t *table, w layer.Written) {
	target, e := w.Head.(*syntax.Target), entry{w: w}
	for _, name := range target.Path.Names[1:] {
		e.keys = append(e.keys, w.File.At(name.Span))
	}
	for i := 0; target.Keys != nil && i < len(target.Keys.Items); i++ {
		e.keys = append(e.keys, w.File.At(target.Keys.Items[i]))
	}
	if names := columnNames(t.Table)[:max(len(t.Keys), 1)]; len(e.keys) != len(names) {
		c.log.Errorf(w.Place, "a row of `%s` is named as `%s[%s]`", t.Name, t.Name, strings.Join(names, ", "))
		return
	}
	for _, r := range c.selectRows(t, e) {
		delete(t.byRow, r.Row)
	}
	t.rows = slices.DeleteFunc(t.rows, func(r *row) bool { return t.byRow[r.Row] == nil })
	maps.DeleteFunc(t.Names, func(name string, r *model.Row) bool {
		t.removed[name] = t.byRow[r] == nil
		return t.removed[name]
	})
}

// selectRows returns the rows that an entry's keys cover, splitting any that they cover in part.
func (c *checker) selectRows(t *table, e entry) (selected []*row) {
	if c.log.Full() {
		return nil
	}
	if len(t.Keys) == 0 {
		return c.selectNamed(t, e)
	}
	for _, region := range c.boxes(t, e) {
		if c.tableWork += len(t.rows); c.tableWork > maxTableWork {
			c.log.Errorf(t.Place, "the changes to `%s` times its rows come to more than 1,000,000, which is the limit", t.Name)
			c.log.Stop()
			return nil
		}
		before := len(t.rows)
		inside := t.split(region, e.w.Verb == syntax.Remove)
		if !c.affordRows(t, len(t.rows)-before) {
			return nil
		}
		if selected = append(selected, inside...); inside == nil {
			c.log.Errorf(e.keys[0], "no row of `%s` has these keys", t.Name).Hintf("to add a row, write `extend table %s`", t.Name)
		}
	}
	return selected
}

func (c *checker) selectNamed(t *table, e entry) (selected []*row) {
	if e.wildcards() > 0 {
		return slices.Clone(t.rows)
	}
	names := splitList(e.keys[0].Text(), func(whole string) bool { return t.Find(whole) != nil })
	if names == nil {
		c.log.Errorf(e.keys[0], "this row needs a name").Hintf("write `*` for every row")
	}
	for _, name := range names {
		if r := t.Find(syntax.Unquote(name)); r != nil {
			selected = append(selected, t.byRow[r])
			continue
		}
		known := *t.Table // its Rows are not set until it is built
		for _, r := range t.rows {
			known.Rows = append(known.Rows, r.Row)
		}
		mistake := noRow(&known, syntax.Unquote(name))
		if mistake.Place = e.keys[0]; e.w.Verb == syntax.Amend && !strings.HasPrefix(mistake.Hint, "did you") {
			mistake.Hintf("to add a row, write `extend table %s`", t.Name)
		}
		c.log.Add(mistake)
	}
	return selected
}

func (c *checker) amendRow(t *table, r *row, e entry) {
	cells := make([]*cell, len(t.columns)) // the pieces of a split row share the old ones
	copy(cells, r.cells)
	for i, written := range e.cells {
		if written == nil {
			continue
		}
		amended := &cell{WrittenCell: written.WrittenCell, mark: written.mark, below: cells[i], amends: true, wildcards: e.wildcards()}
		if amended.below == nil {
			amended.below = t.columns[i].fallback
		}
		switch old := amended.below; {
		case old == nil || !old.amends:
		case old.Layer != amended.Layer:
			layer.WarnOfClash(layer.Written{Layer: old.Layer}, old.Place, e.w, amended.Place, c.log)
		case old.wildcards > amended.wildcards:
			amended.below = old.below
		default:
			c.log.Add(source.Errorf(amended.Place, "this ruleset changes this cell twice").Also(old.Place, "the other change"))
		}
		if cells[i] = amended; amended.below != nil {
			amended.Below = &amended.below.WrittenCell
		}
	}
	if r.cells = cells; len(t.Keys) == 0 {
		e.cells = append(slices.Clip(e.cells), make([]*cell, len(t.columns)-len(e.cells))...)
		c.addAliases(t, r, e)
	}
}
