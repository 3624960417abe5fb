package check

import (
	"slices"

	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/stdlib/num"
)

// This file checks the ways to reach into something: a.b, a[k] and f(x).

// reached is what stands before a dot: a block of names in a frame, or else a value.
type reached struct {
	value *model.Expr  // nil for the formula's own frames
	block *model.Block // the option or when last named
}

// field checks a.b and, with a call, a.b(x).
func (c *checker) field(in env, node *syntax.Field, call *syntax.Call) *model.Expr {
	if t := c.tableNamed(in, node.Of, false); t != nil && call == nil && len(t.Keys) == 0 && (t.Find(node.Name.Text) != nil || findColumn(t, node.Name.Key) == nil) {
		return c.namedRow(in, node.Name, node.Name.Text, t)
	}
	left := c.reach(in, node.Of)
	if left.value == nil {
		return c.member(in, nil, left.block, node.Name, call)
	}
	return c.each(in, left.value, func(of *model.Expr) *model.Expr {
		switch t := of.Type; {
		case left.block != nil:
			return c.member(in, of, left.block, node.Name, call)
		case t.Kind == model.PartOf:
			return c.member(in, of, t.Scope.Block, node.Name, call)
		case t.Kind == model.RowOf:
			column := findColumn(t.Table, node.Name.Key)
			if column != nil {
				return c.cell(in, of, column, node.Name, call)
			}
			if names := columnNames(t.Table); len(names) > 0 {
				c.log.Errorf(in.at(node.Name), "`%s` has no column `%s`", t.Table.Name, node.Name.Text).
					Hintf("its columns are: %s", source.FirstOf(names)).Suggest(node.Name.Text, names)
			}
		case t.Kind != model.Any:
			c.log.Errorf(in.at(node.Name), "%s has no `%s`", t, node.Name.Text)
		}
		return nothing()
	})
}

// reach checks what stands before a dot, where an option's name means its block and not its value.
func (c *checker) reach(in env, node syntax.Expr) reached {
	guards := func(def *model.Def) bool { return def != nil && (def.Kind == model.Option || def.Kind == model.When) }
	switch node := node.(type) {
	case *syntax.Name:
		switch m := c.resolve(in, node.Key); {
		case m.self != nil:
			return reached{block: m.self.Block}
		case guards(m.def):
			c.use(in, *node, m.def)
			return reached{block: m.def.Inner}
		}
	case *syntax.Field:
		// The field is checked once, as a value, and then taken apart if it read an option.
		e := c.expr(in, node, nil)
		read, of := e, (*model.Expr)(nil)
		if e.Op == model.For && e.Def.Name == "" && e.Args[1].Op == model.Member {
			read, of = e.Args[1], e.Args[0]
		} else if e.Op == model.Member {
			of = e.Args[0]
		}
		if (read.Op == model.Read || read.Op == model.Member) && guards(read.Def) {
			return reached{of, read.Def.Inner}
		}
		return reached{value: e}
	}
	return reached{value: c.expr(in, node, nil)}
}

func (c *checker) member(in env, of *model.Expr, b *model.Block, name syntax.Name, call *syntax.Call) *model.Expr {
	def := b.Members[name.Key]
	switch {
	case def == nil:
		c.noMember(in, b.Def.Name, b, name)
		return nothing()
	case call != nil:
		return c.callDef(in, name, def, of, call)
	}
	return c.value(in, name, def, of)
}

func (c *checker) noMember(in env, owner string, b *model.Block, name syntax.Name) {
	mistake := c.log.Errorf(in.at(name), "`%s` has nothing called `%s`", owner, name.Text)
	if b != nil && !c.log.Full() {
		if mistake.Suggest(name.Text, namesIn(b)); pathDownTo(b, name.Key) != "" {
			mistake.Hintf("did you mean `%s`?", pathDownTo(b, name.Key))
		}
	}
}

// tableNamed returns the table that a bare name means, or nil. Before a square
// bracket, a table shows through any value of the same name.
func (c *checker) tableNamed(in env, node syntax.Expr, throughValues bool) *model.Table {
	name, ok := node.(*syntax.Name)
	if !ok {
		return nil
	}
	m := c.resolve(in, name.Key)
	if throughValues && (m.def == nil || m.def.Kind != model.Part) {
		m.def = c.rules.Top.Block.Members[name.Key]
	}
	if m.def == nil || m.def.Kind != model.TableName {
		return nil
	}
	c.use(in, *name, m.def)
	return m.def.Table
}

func (c *checker) index(in env, node *syntax.Index) *model.Expr {
	if t := c.tableNamed(in, node.Of, true); t != nil {
		return c.lookup(in, node, t)
	}
	of := c.expr(in, node.Of, nil)
	switch t := of.Type; {
	case t.Kind == model.Any:
		return nothing()
	case t.Kind != model.PartOf || !t.List:
		return c.fail(in, node.Of, "square brackets look up a table or a keyed part, and this is %s", t)
	case t.Scope.Key == nil:
		c.log.Errorf(in.at(node), "`%s` has no key to look it up by", t.Scope.Def.Name).Hintf("declare it as `part %s by INPUT`", t.Scope.Def.Name)
		return nothing()
	case len(node.Keys) != 1:
		return c.fail(in, node, "`%s` is looked up by one key, its `%s`", t.Scope.Def.Name, t.Scope.Key.Name)
	}
	key := of.Type.Scope.Key
	return &model.Expr{Op: model.Keyed, Type: of.Type.Item(), Def: key, Args: []*model.Expr{of, c.typed(in, node.Keys[0], c.typeOf(key))}}
}

func (c *checker) lookup(in env, node *syntax.Index, t *model.Table) *model.Expr {
	if len(t.Columns) == 0 {
		return nothing()
	}
	keys := columnNames(t)[:max(len(t.Keys), 1)]
	if len(node.Keys) != len(keys) {
		return c.fail(in, node, "`%s` is looked up as `%s[%s]`", t.Name, t.Name, source.FirstOf(keys))
	}
	if len(t.Keys) == 0 {
		return c.rowKey(in, node.Keys[0], t)
	}
	e := &model.Expr{Op: model.Lookup, Type: rowOf(t), Table: t, Place: in.at(node)}
	for i, key := range t.Keys {
		if key.Type.Kind == model.RowOf {
			e.Args = append(e.Args, c.rowKey(in, node.Keys[i], key.Type.Table))
		} else {
			e.Args = append(e.Args, c.typed(in, node.Keys[i], key.Type))
		}
	}
	if t.Grid {
		return c.cell(in, e, t.Columns[len(t.Columns)-1], syntax.Name{Span: node.Of.Range()}, nil)
	}
	return e
}

// rowKey checks a key that names a row. A text, a number or a row of another table finds the row of the same name.
func (c *checker) rowKey(in env, node syntax.Expr, t *model.Table) *model.Expr {
	want := rowOf(t)
	e := c.expr(in, node, &want)
	numbered := e.Type.Is(model.Number) && len(e.Type.Unit) == 0 && !slices.ContainsFunc(t.Rows, func(row *model.Row) bool {
		n, ok := num.Parse(row.Name)
		return !ok || string(n.AppendDecimal(nil)) != row.Name
	})
	if numbered || e.Type.Is(model.Text) || e.Type.Is(model.RowOf) && e.Type.Table != t && c.sharesNames(e.Type.Table, t) {
		return &model.Expr{Op: model.Named, Type: want, Table: t, Args: []*model.Expr{e}, Place: e.Place}
	}
	if e.Type.Is(model.Number) {
		c.log.Errorf(e.Place, "the rows of `%s` have names, so a computed number cannot find one", t.Name).
			Hintf("declare it as `table %s by %s`", t.Name, t.Columns[0].Name)
		return nothing()
	}
	return c.convert(in, e, want)
}

// sharesNames reports whether the rows of from are meant as keys of t, and blames those of t that no such key reaches.
func (c *checker) sharesNames(from, t *model.Table) bool {
	if !t.Implied {
		for _, row := range from.Rows {
			if t.Find(row.Name) == nil {
				return false
			}
		}
		return true
	}
	for _, row := range t.Rows {
		if from.Find(row.Name) == nil {
			mistake := noRow(from, row.Name)
			mistake.Place = row.Place
			c.log.Add(mistake)
		}
	}
	return true
}

func (c *checker) cell(in env, row *model.Expr, column *model.Column, name syntax.Name, call *syntax.Call) *model.Expr {
	c.uses = append(c.uses, model.Use{Place: in.at(name), Column: column})
	args, ok := c.arguments(in, name, column.Scope, call)
	if !ok {
		return nothing()
	}
	return &model.Expr{Op: model.Cell, Type: c.columnType(column), Column: column, Args: append([]*model.Expr{row}, args...)}
}

func (c *checker) call(in env, node *syntax.Call, want *model.Type) *model.Expr {
	switch of := node.Of.(type) {
	case *syntax.Field:
		return c.field(in, of, node)
	case *syntax.Name:
		m := c.resolve(in, of.Key)
		builtin := builtinNamed(of.Key)
		switch {
		case m.column != nil && (builtin == nil || len(m.column.Scope.Params) > 0):
			return c.cell(in, c.read(in, in.block.Scope.Slots[0]), m.column, *of, node)
		case m.def != nil && (builtin == nil || m.def.Kind == model.Function):
			return c.callDef(in, *of, m.def, nil, node)
		case builtin != nil:
			return c.callBuiltin(in, builtin, node, want)
		case of.Key == "original":
			return c.fail(in, node, "write `original` without brackets: it has the same parameters")
		}
		c.unknownFunction(in, of)
		return nothing()
	}
	c.log.Errorf(in.at(node), "this is not a function").Hintf("to multiply, put `*` before the bracket")
	return nothing()
}

func (c *checker) callDef(in env, name syntax.Name, def *model.Def, of *model.Expr, call *syntax.Call) *model.Expr {
	c.use(in, name, def)
	if def.Kind != model.Function {
		if def.Kind == model.TableName {
			c.log.Errorf(in.at(name), "`%s` is a table", name.Text).Hintf("look it up with square brackets: `%s[…]`", name.Text)
		} else if def.Kind != model.Hidden {
			c.log.Errorf(in.at(name), "`%s` is not a function", name.Text).Hintf("to multiply, put `*` before the bracket")
		}
		return nothing()
	}
	args, ok := c.arguments(in, name, def.Inner.Scope, call)
	if !ok {
		return nothing()
	}
	if of == nil {
		of = in.self(def.Scope)
	}
	return &model.Expr{Op: model.Call, Type: c.typeOf(def), Def: def, Args: append([]*model.Expr{of}, args...)}
}

func (c *checker) arguments(in env, name syntax.Name, scope *model.Scope, call *syntax.Call) (args []*model.Expr, ok bool) {
	var given []syntax.Expr
	if call != nil {
		given = call.Args
	}
	if len(given) > len(scope.Params) || len(given) < len(scope.Params) && scope.Params[len(given)].Default == nil {
		if len(scope.Params) == 0 {
			c.log.Errorf(in.at(name), "`%s` takes no arguments", name.Text)
		} else {
			c.log.Errorf(in.at(name), "`%s` is written `%s`, but here it is given %d", name.Text, signature(name.Text, scope), len(given))
		}
		return nil, false
	}
	for i, p := range scope.Params {
		if i < len(given) {
			args = append(args, c.typed(in, given[i], p.Type))
		} else {
			args = append(args, constant(p.Default, p.Type))
		}
	}
	return args, true
}
