package check

import (
	"cmp"
	"slices"
	"strings"

	"rules/lang/load"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/stdlib/num"
)

// cell is a cell as written. Rows that were split share theirs.
type cell struct {
	model.WrittenCell
	below     *cell
	value     any
	formula   *model.Formula
	wildcards int32 // in the keys of the amendment that wrote it
	amends    bool
	mark      syntax.DecimalMark
}

// newCell returns nil for an empty cell.
func newCell(at source.Place, in *load.Layer, mark syntax.DecimalMark) *cell {
	if at.Start == at.End {
		return nil
	}
	return &cell{WrittenCell: model.WrittenCell{Origin: model.Origin{Place: at, Layer: in}}, mark: mark}
}

// cellOf returns a row's cell or, where that is empty, the column's default, which may be nil.
func (col *column) cellOf(r *row) *cell {
	if col.Index < len(r.cells) && r.cells[col.Index] != nil {
		return r.cells[col.Index]
	}
	return col.fallback
}

// lowest returns the first that was written here, other than none, or nil. A layer does not change a column's type.
func (x *cell) lowest() (lowest *cell) {
	for ; x != nil; x = x.below {
		if !syntax.ReadsAsNone(x.Place.Text()) {
			lowest = x
		}
	}
	return lowest
}

// columnType returns a column's type, working it out from the cells if it has none.
func (c *checker) columnType(of *model.Column) model.Type {
	col := c.columns[of]
	switch {
	case col == nil || col.typed:
		return of.Type
	case col.started:
		c.log.Errorf(col.Place, "the column `%s` needs a type, since its cells depend on it", col.Name).Hintf("head it like `%s: number`", col.Name)
		return anything
	}
	col.started = true
	col.settle(c.inferColumn(col))
	return col.Type
}

func (c *checker) inferColumn(col *column) model.Type {
	var found model.Type
	var others []*cell
	for _, r := range col.table.rows {
		x := col.cellOf(r).lowest()
		if x == nil {
			continue
		}
		if t := (reader{c, x.Layer, x.mark}).kindOf(x.Place.Text()); t.Kind != model.Text {
			found = col.widen(found, t)
		} else {
			others = append(others, x)
		}
	}
	switch {
	case found.Kind != model.Any && (!found.Zero || others == nil):
	case others == nil || !slices.ContainsFunc(others, func(x *cell) bool { return c.looksLikeFormula(col, x) }):
		if len(col.Scope.Params) == 0 && others != nil || len(col.table.rows) == 0 {
			return textType
		}
		fallthrough
	default:
		found = c.inferFormulas(col, others)
	}
	if found.Zero = false; found.Kind == model.Any && !slices.ContainsFunc(col.table.rows, func(r *row) bool { return col.cellOf(r) != nil }) {
		return textType
	}
	return found
}

// unitless refuses a bare number in a column that has no type and cells in several units.
func (r reader) unitless(col *column, text string) *source.Diagnostic {
	if !col.mixed {
		return nil
	}
	if t := r.kindOf(text); t.Kind != model.Number || len(t.Unit) > 0 || t.Zero {
		return nil
	}
	return source.Errorf(nowhere, "`%s` has no unit, and the others in `%s` have several", text, col.Name).Hintf("give it one, or head the column `%s: %s`", col.Name, col.Type.Unit)
}

func (c *checker) inferFormulas(col *column, cells []*cell) model.Type {
	var roots []*model.Expr
	for _, x := range cells {
		if x.formula == nil {
			c.cellFormula(col, x, nil)
		}
		roots = append(roots, x.formula.Root)
	}
	slices.SortStableFunc(roots, func(a, b *model.Expr) int { return strings.Compare(a.Type.Name(), b.Type.Name()) })
	t := common(roots)
	t.List = slices.ContainsFunc(roots, func(e *model.Expr) bool { return e.Type.List })
	for _, x := range cells {
		x.formula.Root = c.match(c.cellEnv(col, x), x.formula.Root, t, "the cells of a column")
	}
	return t
}

// kindOf returns the type that a value standing alone shows by its looks: text, if no other.
func (r reader) kindOf(text string) model.Type {
	if _, ok := syntax.ReadBool(text); ok {
		return yesOrNo
	}
	if typed, ok, err := syntax.ReadNumber(text, r.mark); err != nil {
		return number
	} else if u, known := r.unitOf(typed.Unit, nil); ok && known {
		return model.Type{Kind: model.Number, Unit: u, Percent: typed.Percent, Zero: u == nil && typed.Value.Sign() == 0}
	}
	if strings.ContainsAny(text, "dD") && readDice(text) != nil {
		return diceType
	}
	return textType
}

// widen joins the types of two cells in a way that does not depend on their order. The smaller unit wins.
func (col *column) widen(a, b model.Type) model.Type {
	col.mixed = col.mixed || len(a.Unit) > 0 && len(b.Unit) > 0 && !model.Interchangeable(a, b)
	switch {
	case a.Kind == model.Any || a.Zero && b.Kind == model.Number:
		return b
	case a.Kind != b.Kind:
		return model.Type{Kind: max(a.Kind, b.Kind)}
	case b.Zero:
		return a
	}
	percent := a.Percent && b.Percent
	if size, alike := b.Unit.To(a.Unit); len(b.Unit) > 0 && (len(a.Unit) == 0 || alike && cmp.Or(num.Cmp(size, num.One), strings.Compare(a.Unit.String(), b.Unit.String())) < 0) {
		a = b
	}
	a.Percent = percent
	return a
}

// looksLikeFormula tells a cell that computes from one that is plain words.
func (c *checker) looksLikeFormula(col *column, x *cell) bool {
	node, mistake := syntax.ParseFormula(x.Place)
	if name, isName := node.(*syntax.Name); isName || mistake != nil {
		return isName && col.Scope.Block.Members[name.Key] != nil
	}
	text := x.Place.Text()
	return slices.ContainsFunc(syntax.Scan(text), func(t syntax.Token) bool {
		key := syntax.Key(t.In(text))
		return t.Kind == syntax.Word && (c.resolve(c.cellEnv(col, x), key).found() || builtinNamed(key) != nil) || t.Kind == syntax.Quoted
	})
}

func (c *checker) cellEnv(col *column, x *cell) env {
	in := env{block: col.Scope.Block, file: x.Place.File, layer: x.Layer, column: col.Column}
	if x.below != nil {
		var def *model.Def
		in.original = func() *model.Expr {
			if !col.typed { // all below is none
				return nothing()
			}
			if c.checkCell(col, x.below); x.below.formula == nil {
				return constant(x.below.value, col.Type)
			}
			if def == nil {
				def = c.hidden(col.Scope, x.below.Origin, col.Type, x.below.formula)
			}
			return c.read(in, def)
		}
	}
	return in
}

func (c *checker) cellFormula(col *column, x *cell, want *model.Type) {
	node, mistake := syntax.ParseFormula(x.Place)
	for _, t := range syntax.Scan(x.Place.Text()) {
		if digits := t.In(x.Place.Text()); x.mark != syntax.Point && t.Kind == syntax.Digits && strings.Contains(digits, ",") {
			mistake = source.Errorf(x.Place, "`%s` is not clear in a file that may have decimal commas", digits).Hintf("in a formula, write decimals with a point, and leave out the thousands mark")
		}
	}
	if mistake != nil {
		c.log.Add(mistake)
		node = &syntax.Name{Span: x.Place.Span, Key: "none"}
	}
	x.formula = c.formula(c.cellEnv(col, x), node, want)
}

func (c *checker) checkCell(col *column, x *cell) {
	if x.value != nil || x.formula != nil {
		return
	}
	if c.log.Full() {
		x.value = model.None
		return
	}
	text := x.Place.Text()
	if col.Type.Is(model.Text) {
		if x.value = text; x == col.fallback {
			x.value = syntax.Unquote(text)
		}
		return
	}
	read := reader{c, x.Layer, x.mark}
	if mistake := read.unitless(col, text); mistake != nil {
		mistake.Place = x.Place
		c.log.Add(mistake)
	}
	value, mistake, mayCompute := read.literal(text, col.Type)
	if n, isNumber := value.(*num.Num); isNumber && col.Type.Whole && !n.Whole() {
		c.log.Errorf(x.Place, "`%s` holds whole numbers, and this has a fraction", col.Name)
	}
	if x.value = value; mistake == nil {
		return
	}
	node, _ := syntax.ParseFormula(x.Place)
	switch _, isNumber := node.(*syntax.Number); {
	case otherReading(text) != "":
		c.log.Errorf(x.Place, "`%s` looks like %s, and is not read as a formula", text, otherReading(text)).
			Hintf("for a formula, put spaces in it; for text, head the column `%s: text`", col.Name)
	case node != nil && mayCompute && !isNumber && (col.Type.Kind != model.RowOf && (col.Type.Kind != model.Bool || len(text) > 1) || c.looksLikeFormula(col, x) || c.needsHelp(c.cellEnv(col, x), node) == 1 || x.amends && text == "original"):
		c.cellFormula(col, x, &col.Type)
		return
	case node == nil && mayCompute && strings.ContainsAny(text, "(*+") && col.Type.Kind != model.RowOf:
		c.cellFormula(col, x, &col.Type) // for the formula's own message
		return
	default:
		if mistake.Place = x.Place; mistake.Hint == "" && mayCompute {
			mistake.Hintf("if this column holds words, head it `%s: text`", col.Name)
		}
		c.log.Add(mistake)
	}
	x.value = model.None
}

// otherReading says what else a cell that parses as a formula is likely to mean, or returns "".
func otherReading(text string) string {
	if strings.Trim(text, "0123456789.,%$()/-–−") != "" {
		return ""
	}
	inner := strings.TrimLeft(text, "-–−")
	switch {
	case strings.HasPrefix(text, "(") && strings.Index(text, ")") == len(text)-1 && !strings.ContainsAny(text, "/-–−"):
		return "an accountant's negative number"
	case strings.Count(inner, "/") == 2 || strings.Count(inner, "-") == 2:
		return "a date"
	case strings.ContainsAny(inner, "-–−"):
		return "a range"
	}
	return ""
}

func (c *checker) checkCells(t *table) {
	for _, col := range t.columns {
		if col.Index < max(len(t.Keys), 1) {
			for _, r := range t.rows {
				r.Cells[col.Index].Value = keyValue(col.Column, r)
			}
			continue
		}
		if c.columnType(col.Column); col.fallback != nil {
			c.checkCell(col, col.fallback)
		}
		for _, r := range t.rows {
			x := col.cellOf(r)
			if x == nil {
				r.Cells[col.Index].Value = c.emptyCell(col, r)
				continue
			}
			c.checkCell(col, x)
			r.Cells[col.Index] = model.CellValue{Value: x.value, Formula: x.formula, Written: &x.WrittenCell}
		}
	}
}

func (c *checker) emptyCell(col *column, r *row) any {
	switch {
	case col.Type.List:
		return &model.List{}
	case col.Type.Kind == model.Text:
		return ""
	}
	mistake := source.Errorf(r.Place, "the row `%s` has no `%s`", r.Name, col.Name).Hintf("fill it in, write `none`, or give the column a default: `%s = %s`", col.Name, map[bool]string{true: "no", false: "0"}[col.Type.Kind == model.Bool])
	if r.betweenWholes() { // as with a hole there, only a lookup is at fault
		return &model.Absent{Cause: mistake}
	}
	c.log.Add(mistake)
	return model.None
}

// keyValue is what a row gives for its key column.
func keyValue(key *model.Column, r *row) any {
	if r.box == nil {
		return r.Name
	}
	within := r.Box[key.Index]
	if key.Type.Kind != model.Number {
		within = within.Wholes()
	}
	n := cmp.Or(r.written.box[key.Index].Value(), within.Value())
	switch {
	case n == nil:
		return model.None
	case key.Type.Kind == model.Number:
		return n
	case key.Type.Kind == model.Bool:
		return n.Sign() > 0
	}
	i, _ := n.Int64()
	return key.Type.Table.Rows[i]
}
