package check

import (
	"slices"

	"rules/lang/layer"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/stdlib"
)

// meaning is what a word stands for. At most one field is set.
type meaning struct {
	def    *model.Def
	self   *model.Scope  // the part that the formula stands in, or one that holds it
	column *model.Column // of the row whose cell this is
}

func (m meaning) found() bool { return m != meaning{} }

// resolve looks a word up in each block from the inside out.
func (c *checker) resolve(in env, key string) meaning {
	for _, loop := range slices.Backward(in.loops) {
		if syntax.Key(loop.Name) == key {
			return meaning{def: loop}
		}
	}
	for b := in.block; b != nil; b = c.outer(in, b) {
		if def := b.Members[key]; def != nil && (def.Kind != model.Part || !c.meansSelf(in, b, key)) {
			return meaning{def: def}
		}
		if c.meansSelf(in, b, key) {
			return meaning{self: b.Scope}
		}
		if in.column != nil && b == in.block {
			if column := findColumn(in.column.Table, key); column != nil && column != in.column {
				return meaning{column: column}
			}
		}
	}
	return meaning{}
}

func inheritedBy(b *model.Block, via layer.Via) bool {
	return b.Def != nil && via.Copy.Place == b.Def.Stmt
}

// outer returns the block around b. Inherited text cannot see the parts that hold only its copy.
func (c *checker) outer(in env, b *model.Block) *model.Block {
	outer := b.Parent
	for _, via := range in.via {
		for i := 0; i < via.Hosts && inheritedBy(b, via) && outer.Parent != nil; i++ {
			outer = outer.Parent
		}
	}
	return outer
}

func (c *checker) meansSelf(in env, b *model.Block, key string) bool {
	if b.Def == nil || b.Def.Kind != model.Part {
		return false
	}
	if inherited := slices.ContainsFunc(in.via, func(via layer.Via) bool { return inheritedBy(b, via) }); !inherited {
		return syntax.Key(b.Def.Name) == key
	}
	return slices.ContainsFunc(in.via, func(via layer.Via) bool { return via.Model == key && inheritedBy(b, via) })
}

func (c *checker) use(in env, name syntax.Name, def *model.Def) {
	c.uses = append(c.uses, model.Use{Place: in.at(name), Def: def})
}

func (c *checker) rowConstant(at source.Place, row *model.Row) *model.Expr {
	c.uses = append(c.uses, model.Use{Place: at, Row: row})
	return constant(row, rowOf(row.Table))
}

func (in env) self(scope *model.Scope) *model.Expr {
	return &model.Expr{Op: model.Self, Type: partOf(scope), Up: in.block.Scope.Depth - scope.Depth}
}

func (c *checker) read(in env, def *model.Def) *model.Expr {
	return &model.Expr{Op: model.Read, Type: c.typeOf(def), Def: def, Up: in.block.Scope.Depth - def.Scope.Depth}
}

func wantsRow(want *model.Type) bool { return want != nil && want.Kind == model.RowOf }

func (c *checker) name(in env, name *syntax.Name, want *model.Type) *model.Expr {
	if wantsRow(want) {
		if row := want.Table.Find(name.Text); row != nil {
			c.refuseTwoReadings(in, name, row)
			return c.rowConstant(in.at(name), row)
		}
	}
	switch name.Key {
	case "yes", "no":
		return constant(name.Key == "yes", yesOrNo)
	case "none":
		return nothing()
	case "original":
		if in.original != nil {
			return in.original()
		}
		return c.fail(in, name, "`original` is the formula that an override replaces, and there is none here")
	}
	switch m := c.resolve(in, name.Key); {
	case m.self != nil:
		return in.self(m.self)
	case m.column != nil:
		return c.cell(in, c.read(in, in.block.Scope.Slots[0]), m.column, *name, nil)
	case m.def != nil:
		return c.value(in, *name, m.def, nil)
	case want == nil || want.Kind != model.Any || c.log.Errors() == 0 && in.via == nil: // else it may be a row, of a mistake or of a part that is never held
		c.unknownName(in, name, want)
	}
	return nothing()
}

// refuseTwoReadings waits for every type, since asking for this one now could close a false cycle.
func (c *checker) refuseTwoReadings(in env, name *syntax.Name, row *model.Row) {
	if def := c.resolve(in, name.Key).def; def != nil {
		c.later = append(c.later, func() {
			if def.Type.Is(model.RowOf) && def.Type.Table == row.Table {
				c.log.Errorf(in.at(name), "`%s` could be the row of `%s` or the %s", name.Text, row.Table.Name, def.Kind).
					Also(def.Place, "declared here").Hintf("write `%s.%s` for the row, or rename the %s", row.Table.Name, name.Text, def.Kind)
			}
		})
	}
}

// value reads a declaration that is not being called, from the frame of if that is given.
func (c *checker) value(in env, name syntax.Name, def *model.Def, of *model.Expr) *model.Expr {
	c.use(in, name, def)
	switch {
	case def.Kind == model.Function:
		return c.fail(in, name, "`%s` is a function: write `%s`", name.Text, signature(def.Name, def.Inner.Scope))
	case def.Kind == model.TableName:
		return c.rowsOf(in, name, def.Table)
	case def.Kind == model.Part && def.Scope == c.rules.Top:
		return c.fail(in, name, "this is not inside a `%s`, so there is none to read", name.Text)
	case of != nil:
		return &model.Expr{Op: model.Member, Type: c.typeOf(def), Def: def, Args: []*model.Expr{of}}
	}
	return c.read(in, def)
}

func (c *checker) rowsOf(in env, name syntax.Name, t *model.Table) *model.Expr {
	if len(t.Columns) == 0 {
		return nothing()
	}
	rows := c.rowLists[t]
	if rows == nil {
		rows = &model.List{Items: make([]any, len(t.Rows))}
		for i, row := range t.Rows {
			rows.Items[i] = row
		}
		c.rowLists[t] = rows
	}
	e := constant(rows, rowOf(t).ListOf())
	e.Place, e.Table = in.at(name), t
	return e
}

func signature(name string, scope *model.Scope) string {
	names := make([]string, len(scope.Params))
	for i, p := range scope.Params {
		names[i] = p.Name
	}
	return name + "(" + source.FirstOf(names) + ")"
}

func (c *checker) fail(in env, node syntax.Expr, format string, args ...any) *model.Expr {
	c.log.Errorf(in.at(node), format, args...)
	return nothing()
}

func (c *checker) visibleNames(in env) (names []string) {
	for _, loop := range in.loops {
		names = append(names, loop.Name)
	}
	for b := in.block; b != nil; b = c.outer(in, b) {
		names = append(names, namesIn(b)...)
	}
	if in.column != nil {
		names = append(names, columnNames(in.column.Table)...)
	}
	return names
}

func (c *checker) unknownName(in env, name *syntax.Name, want *model.Type) {
	mistake := c.log.Errorf(in.at(name), "there is nothing called `%s` here", name.Text)
	candidates := c.visibleNames(in)
	if wantsRow(want) {
		mistake.Message = "`" + name.Text + "` is not a row of `" + want.Table.Name + "`, nor a value"
		mistake.Hintf("the rows are: %s", source.FirstOf(want.Table.RowNames()))
		candidates = append(candidates, want.Table.RowNames()...)
	}
	mistake.Suggest(name.Text, candidates)
	if value, isBool := syntax.ReadBool(name.Text); isBool {
		mistake.Hintf("write `%s`", model.Show(value, yesOrNo, model.Format{}))
	}
	if oneDie().MatchString(name.Key) {
		mistake.Hintf("for one die, write `1%s`", name.Key)
	}
	if path := pathDownTo(in.block.Scope.Block, name.Key); path != "" {
		mistake.Hintf("did you mean `%s`?", path)
	}
	for _, t := range c.rules.Tables {
		if t.Find(name.Text) != nil && !wantsRow(want) {
			mistake.Hintf("if you mean the row, write `%s.%s`", t.Name, name.Text)
		}
	}
	if in.column != nil && mistake.Hint == "" {
		mistake.Hintf("if this column holds words, head it `%s: text`", in.column.Name)
	}
}

// pathDownTo finds a name in the options and parts under b.
func pathDownTo(b *model.Block, key string) string {
	for _, def := range b.Order {
		if def.Inner == nil || def.Kind == model.Function {
			continue
		}
		if inner := def.Inner.Members[key]; inner != nil {
			return def.Name + "." + inner.Name
		}
		if path := pathDownTo(def.Inner, key); path != "" {
			return def.Name + "." + path
		}
	}
	return ""
}

func builtinNames() []string {
	names := make([]string, len(stdlib.Functions))
	for i, f := range stdlib.Functions {
		names[i] = f.Name
	}
	return names
}
