package check

import (
	"cmp"

	"rules/lang/layer"
	"rules/lang/model"
	"rules/lang/syntax"
)

// pending is a declaration whose formula is still to be checked.
type pending struct {
	item     *layer.Item
	in       env
	formula  syntax.Expr
	typed    bool // its Type is known
	started  bool
	modified bool
}

type declaredBlock struct {
	*model.Block
	items []*layer.Item
}

func (c *checker) newScope(def *model.Def, outer *model.Block) *model.Scope {
	scope := &model.Scope{Def: def, ByPath: map[string]*model.Def{}}
	scope.Block = &model.Block{Def: def, Parent: outer, Scope: scope, Members: map[string]*model.Def{}}
	if outer != nil {
		scope.Parent, scope.Depth = outer.Scope, outer.Scope.Depth+1
	}
	c.scopes = append(c.scopes, scope)
	return scope
}

func addSlot(scope *model.Scope, def *model.Def) *model.Def {
	def.Scope, def.Slot = scope, len(scope.Slots)
	scope.Slots = append(scope.Slots, def)
	return def
}

// pathIn returns a name as it is reached from its scope.
func pathIn(b *model.Block, name string) string {
	if b.Guard == nil {
		return name
	}
	return b.Guard.Path + "." + name
}

func enter(b *model.Block, def *model.Def) {
	def.Scope, def.Path = b.Scope, pathIn(b, def.Name)
	b.Members[syntax.Key(def.Name)], b.Scope.ByPath[syntax.Key(def.Path)] = def, def
	b.Order = append(b.Order, def)
}

// newDef describes an item. An override keeps the label and help that it does not restate.
func newDef(item *layer.Item, kind model.DefKind) *model.Def {
	def := &model.Def{Kind: kind, Name: item.Name.Text, Stmt: item.Place, Label: labelOf(item.Head).Or("")}
	def.Origin = model.Origin{Place: item.NamePlace(), Layer: item.Layer, Doc: item.Doc}
	if item.Below != nil {
		def.Below = newDef(item.Below, model.Hidden)
		def.Name, def.Label, def.Doc = def.Below.Name, cmp.Or(def.Label, def.Below.Label), cmp.Or(def.Doc, def.Below.Doc)
	}
	return def
}

func labelOf(head any) *syntax.String {
	switch head := head.(type) {
	case *syntax.Input:
		return head.Label
	case *syntax.Value:
		return cmp.Or(head.Label, head.LateLabel)
	case *syntax.Part:
		return cmp.Or(head.Label, head.LateLabel)
	case *syntax.Option:
		return head.Label
	case *syntax.When:
		return head.Label
	case *syntax.Table:
		return head.Label
	case *syntax.Choice:
		return head.Label
	}
	return nil
}

func (c *checker) await(def *model.Def, item *layer.Item, b *model.Block, formula syntax.Expr) {
	c.pending[def] = &pending{item: item, in: envOf(item.Written, b), formula: formula}
	c.defs = append(c.defs, def)
}

func (c *checker) declareBlock(from *layer.Block, b *model.Block) {
	c.blocks = append(c.blocks, declaredBlock{b, from.Items})
	for _, item := range from.Items {
		if item.Space == layer.Names && c.mayStand(item, b) {
			c.declare(item, b)
		}
	}
}

// mayStand reports whether a block can hold this kind of statement.
func (c *checker) mayStand(item *layer.Item, b *model.Block) bool {
	noun, owner := layer.Noun(item.Head), b.Scope.Def
	switch {
	case noun == "part" && (b.Guard != nil || owner != nil && owner.Kind != model.Part):
		c.log.Errorf(item.NamePlace(), "a part is declared at the top, or directly inside another part")
	case (noun == "input" || noun == "option" || item.Space == layer.Checks || item.Space >= layer.Notes) && (owner == nil || owner.Kind != model.Part):
		c.log.Errorf(item.Place, "this belongs inside a part").Hintf("put it between the braces of `part NAME { … }` or `amend part NAME { … }`")
	case item.Space == layer.Names && b.Members[item.Name.Key] != nil:
		c.log.Errorf(item.NamePlace(), "`%s` is already a parameter", item.Name.Text)
	default:
		return true
	}
	return false
}

func (c *checker) declare(item *layer.Item, b *model.Block) {
	scope := b.Scope
	slot := func(kind model.DefKind, formula syntax.Expr, list *[]*model.Def) *model.Def {
		def := addSlot(scope, newDef(item, kind))
		def.Guard, *list = b.Guard, append(*list, def)
		enter(b, def)
		c.await(def, item, b, formula)
		return def
	}
	guarded := func(def *model.Def) {
		def.Type, c.pending[def].typed = yesOrNo, true
		def.Inner = &model.Block{Def: def, Parent: b, Scope: scope, Guard: def, Members: map[string]*model.Def{}}
		c.declareBlock(item.Body, def.Inner)
	}
	switch head := item.Head.(type) {
	case *syntax.Input:
		kind := model.Input
		if head.Ruling {
			kind = model.Ruling
		}
		slot(kind, head.Default, &scope.Inputs)
	case *syntax.Option:
		guarded(slot(model.Option, nil, &scope.Inputs))
	case *syntax.When:
		guarded(slot(model.When, head.Cond, &scope.Values))
	case *syntax.Value:
		c.checkShape(item, head)
		if head.Function {
			c.declareFunction(item, head, b)
		} else {
			slot(model.Value, head.Formula, &scope.Values)
		}
	case *syntax.Broken:
		def := addSlot(scope, newDef(item, model.Hidden))
		enter(b, def)
	case *syntax.Part:
		c.declarePart(item, b)
	case *syntax.Table, *syntax.Choice:
		def := newDef(item, model.TableName)
		def.Table = &model.Table{Origin: def.Origin, Name: def.Name, Label: def.Label}
		c.tables = append(c.tables, &table{Table: def.Table, item: item})
		c.rules.Tables = append(c.rules.Tables, def.Table)
		enter(b, def)
	}
}

func (c *checker) checkShape(item *layer.Item, head *syntax.Value) {
	switch name := item.Name.Text; {
	case item.Braces && !head.Function:
		c.log.Errorf(item.NamePlace(), "a value has no braces").Hintf("did you mean `part %s { … }`, `option %s { … }` or `%s() { … }`?", name, name, name)
	case item.Braces && (head.Formula != nil || head.Type != nil):
		c.log.Errorf(item.NamePlace(), "a function has either a type and formula, or braces")
	case !item.Braces && head.Formula == nil && head.Type != nil:
		c.log.Errorf(item.NamePlace(), "`%s` has no formula", name).Hintf("if a design chooses it, write `input %s: …`", name)
	case item.Name.Key == "use" && head.Formula == nil:
		c.log.Errorf(item.NamePlace(), "`use` belongs in a design").Hintf("a ruleset names those below it with `extends`")
	case !item.Braces && head.Formula == nil:
		c.log.Errorf(item.NamePlace(), "`%s` has no formula", name).Hintf("write `%s = …`", name)
	}
}

func (c *checker) declareFunction(item *layer.Item, head *syntax.Value, b *model.Block) {
	def := newDef(item, model.Function)
	def.Guard = b.Guard
	enter(b, def)
	scope := c.newScope(def, b)
	def.Inner = scope.Block
	c.declareParams(envOf(item.Written, scope.Block), head.Params)
	c.await(def, item, scope.Block, nil)
	if item.Body != nil {
		def.Type, c.pending[def].typed = partOf(scope), true
		c.declareBlock(item.Body, scope.Block)
		return
	}
	scope.Result = addSlot(scope, newDef(item, model.Hidden))
	scope.Result.Path = def.Name
	c.await(scope.Result, item, scope.Block, head.Formula)
}

func (c *checker) declareParams(in env, params []syntax.Param) {
	for _, p := range params {
		if in.block.Members[p.Name.Key] != nil || syntax.Reserved(p.Name.Key) {
			c.log.Errorf(in.at(p.Name), "`%s` cannot be the name of another parameter", p.Name.Text)
		}
		def := &model.Def{Kind: model.Param, Name: p.Name.Text, Origin: model.Origin{Place: in.at(p.Name), Layer: in.layer}}
		in.block.Scope.Params = append(in.block.Scope.Params, addSlot(in.block.Scope, def))
		enter(in.block, def)
	}
}

func (c *checker) typeParams(in env, params []syntax.Param) {
	for i, p := range params {
		if in.block.Scope.Params[i].Type = number; p.Type != nil {
			in.block.Scope.Params[i].Type = c.typeNamed(in, p.Type)
		}
	}
}

// defaultParams checks the values that a call may leave out.
func (c *checker) defaultParams(in env, params []syntax.Param) {
	for i, p := range params {
		def := in.block.Scope.Params[i]
		if p.Default == nil {
			if i > 0 && params[i-1].Default != nil {
				c.log.Errorf(def.Place, "`%s` needs a default, since the parameter before it has one", def.Name)
			}
			continue
		}
		at := in.at(p.Default)
		value, mistake := Literal(c.rules, at.Text(), def.Type, syntax.Point)
		if def.Default = value; mistake != nil {
			mistake.Place, def.Default = at, model.None
			c.log.Add(mistake)
		}
	}
}

func (c *checker) declarePart(item *layer.Item, b *model.Block) {
	def := newDef(item, model.Part)
	enter(b, addSlot(b.Scope, def))
	if def.Type = anything.ListOf(); item.Never {
		return
	}
	scope := c.newScope(def, b)
	def.Inner, def.Type = scope.Block, partOf(scope).ListOf()
	b.Scope.Parts = append(b.Scope.Parts, def)
	c.await(def, item, b, nil)
	c.pending[def].typed = true
	c.declareBlock(item.Body, scope.Block)

	if key := item.Head.(*syntax.Part).Key; key != nil {
		if scope.Key = scope.Block.Members[key.Key]; scope.Key == nil || scope.Key.Kind != model.Input {
			scope.Key = nil
			c.log.Errorf(item.File.At(key.Span), "`%s` has no input `%s` to be held by", def.Name, key.Text).Suggest(key.Text, namesIn(scope.Block))
		}
	}
}

// declareTypes resolves every type that is written out, now that all tables and parts have names.
func (c *checker) declareTypes() {
	parts := map[*layer.Item]*model.Scope{}
	for _, def := range c.defs {
		if def.Kind == model.Part {
			parts[c.pending[def].item] = def.Inner.Scope
		}
	}
	for _, def := range c.defs {
		switch p := c.pending[def]; def.Kind {
		case model.Part:
			def.Inner.Scope.Like = parts[p.item.Like]
		case model.Function:
			c.typeParams(p.in, p.item.Head.(*syntax.Value).Params)
			c.defaultParams(p.in, p.item.Head.(*syntax.Value).Params)
		default:
			c.declareType(def, p)
		}
	}
}

func (c *checker) declareType(def *model.Def, p *pending) {
	for item := p.item; item != nil && !p.typed; item = item.Below {
		var name *syntax.TypeName
		switch head := item.Head.(type) {
		case *syntax.Input:
			name = head.Type
			if n, ok := head.Default.(*syntax.Number); ok && name == nil && n.Unit != nil && item != p.item && item.Below == nil {
				name = &syntax.TypeName{Span: n.Span, Terms: n.Unit} // designs give bare numbers in the first default's unit
			}
		case *syntax.Value:
			name = head.Type
		}
		if name != nil {
			def.Type, p.typed = c.typeNamed(envOf(item.Written, p.in.block), name), true
			if n, ok := p.formula.(*syntax.Number); ok && def.Type.Is(model.Number) {
				def.Type.Percent = n.Percent
			}
		}
	}
}

func namesIn(b *model.Block) []string {
	names := make([]string, len(b.Order))
	for i, def := range b.Order {
		names[i] = def.Name
	}
	return names
}
