package check

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"rules/lang/keys"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/stdlib/num"
)

// boxes reads an entry's keys. A cell that lists several gives a box for each.
func (c *checker) boxes(t *table, e entry) []keys.Box {
	boxes := []keys.Box{nil}
	for i, at := range e.keys {
		col := t.columns[i]
		if !col.typed || col.Type.Kind == model.Text {
			c.inferKey(col)
		}
		var longer []keys.Box
		for _, r := range c.ranges(col, at, e) {
			for _, b := range boxes {
				longer = append(longer, append(slices.Clip(b), r))
			}
		}
		if boxes = longer; len(boxes) > maxColumns {
			c.log.Errorf(at, "these keys stand for more than 1,000 rows, which is the limit for one")
			return nil
		}
	}
	return boxes
}

func (c *checker) ranges(col *column, at source.Place, e entry) (ranges []keys.Range) {
	if at.Text() == "*" {
		return []keys.Range{{To: keys.Cut{After: true}, Wild: true}}
	}
	pieces := splitList(at.Text(), func(whole string) bool { return col.Type.Kind == model.RowOf && col.Type.Table.Find(whole) != nil })
	if len(pieces) == 0 {
		c.log.Errorf(at, "this key is empty").Hintf("write `*` for any `%s`", col.Name)
	}
	for _, text := range pieces {
		r, mistake := c.keyRange(col, text, at, e)
		if mistake != nil {
			mistake.Place = at
			c.log.Add(mistake)
		} else if !r.Empty() {
			ranges = append(ranges, r)
		}
	}
	return ranges
}

// keyRange reads one key. It is empty if it names a row that a layer has removed.
func (c *checker) keyRange(col *column, text string, at source.Place, e entry) (keys.Range, *source.Diagnostic) {
	read := reader{c, e.w.Layer, e.mark}
	switch t := col.Type; {
	case t.Kind == model.Any:
		return keys.Range{}, nil
	case t.Is(model.Number):
		return read.numberRange(text, col)
	case t.Is(model.RowOf) && t.Table.Find(syntax.Unquote(text)) == nil:
		if t.Table.Implied && (e.w.Verb == syntax.Extend || e.w.Stmt == col.table.item.Stmt) {
			row := &model.Row{Origin: model.Origin{Place: at, Layer: e.w.Layer}, Table: t.Table, Name: syntax.Unquote(text), Number: num.Int(int64(len(t.Table.Rows)))}
			row.Cells = []model.CellValue{{Value: row.Name}}
			t.Table.Rows, t.Table.Names[source.Fold(row.Name)] = append(t.Table.Rows, row), row
		} else if slices.ContainsFunc(c.tables, func(other *table) bool { return other.Table == t.Table && other.removed[source.Fold(text)] }) {
			return keys.Range{}, nil
		}
	}
	value, mistake, _ := read.literal(text, col.Type)
	n := model.KeyOf(value)
	if mistake == nil && n == nil {
		mistake = source.Errorf(at, "a key is a name, a number, or yes or no")
	}
	return keys.Between(n, n), mistake
}

// The forms of a range: the first group is a bound's sign, or the others are the two ends.
var rangeForms = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:(<=|>=|<|>|≤|≥)(.+)|(.*?)(?:\.\.|…)(.*)|(.*?\d[^-–—−+]*)(?:[-–—−]| to )(.+)|(.*\d.*)(?:\+| or more)()|()(.*\d.*) or less)$`)
})

// rangeEnds takes a key apart. A single number is both its ends.
func rangeEnds(text string) (sign, low, high string) {
	if _, plain := num.Parse(text); plain {
		return "", text, text
	}
	match := rangeForms().FindStringSubmatch(text)
	switch {
	case match == nil:
		return "", text, text
	case strings.ContainsAny(match[1], "<≤"):
		return match[1], "", match[2]
	case match[1] != "":
		return match[1], match[2], ""
	}
	return "", match[3] + match[5] + match[7], match[4] + match[6] + match[10]
}

// withUnitOf gives a range's bare low end the unit or percent sign of its high end, as in 10-20%.
func withUnitOf(high, low string, mark syntax.DecimalMark) string {
	from, isNumber, _ := syntax.ReadNumber(syntax.Trim(low), mark)
	to, _, _ := syntax.ReadNumber(syntax.Trim(high), mark)
	switch {
	case !isNumber || from.Unit != "" || from.Percent:
		return low
	case to.Percent:
		return low + "%"
	}
	return low + " " + to.Unit
}

func (r reader) numberRange(text string, col *column) (keys.Range, *source.Diagnostic) {
	sign, low, high := rangeEnds(text)
	low = withUnitOf(high, low, r.mark)
	var ends [2]*num.Num
	for i, end := range []string{syntax.Trim(low), syntax.Trim(high)} {
		if end == "" {
			continue
		}
		if mistake := r.unitless(col, end); mistake != nil {
			return keys.Range{}, mistake
		}
		value, mistake, _ := r.number(end, col.Type)
		if mistake != nil {
			return keys.Range{}, mistake.Hintf("a key is a number, a range such as `3..9` or `10+`, a bound such as `<= 20`, or `*`")
		}
		ends[i] = value.(*num.Num)
	}
	between := keys.Between(ends[0], ends[1])
	between.From.After, between.To.After, between.Bound = sign == ">", sign != "<", sign != ""
	if between.Empty() || ends[0] == nil && ends[1] == nil {
		return between, source.Errorf(nowhere, "the range `%s` holds no number", text).Hintf("write the lower end first")
	}
	return between, nil
}

// inferKey types a key column from the cells that declare it. Names with no table get one of their own.
func (c *checker) inferKey(col *column) {
	t, texts := col.table, []string(nil)
	if t.Grid && col.Index == len(t.Keys)-1 {
		for _, at := range t.grid.Header[col.Index:] {
			texts = append(texts, at.Text())
		}
	} else {
		at := slices.IndexFunc(t.grid.Header, func(h source.Place) bool {
			header, _ := syntax.ParseHeader(h)
			return header != nil && header.Name().Key == syntax.Key(col.Name)
		})
		for _, cells := range t.grid.Rows {
			texts = append(texts, cells[at].Text())
		}
	}
	var found model.Type
	for _, text := range texts {
		if pieces := splitList(text, func(string) bool { return false }); len(pieces) > 0 && text != "*" && !col.typed {
			_, low, high := rangeEnds(pieces[0])
			found = col.widen(found, reader{c, col.Layer, t.grid.Mark}.kindOf(syntax.Trim(cmp.Or(withUnitOf(high, low, t.grid.Mark), high))))
		}
	}
	if found.Kind == model.Number || found.Kind == model.Bool {
		found.Zero = false
		col.settle(found)
	} else if def := c.rules.Top.Block.Members[syntax.Key(col.Name)]; def != nil && def.Table != nil && def.Table != t.Table && len(def.Table.Keys) == 0 {
		col.settle(rowOf(def.Table))
	} else {
		implied := &model.Table{Origin: col.Origin, Name: t.Name + "." + col.Name, Implied: true, Names: map[string]*model.Row{}}
		implied.Columns = []*model.Column{{Origin: col.Origin, Table: implied, Name: "name", Type: textType, Scope: col.Scope}}
		col.settle(rowOf(implied))
	}
}
