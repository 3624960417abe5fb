package check

import (
	"slices"

	"rules/lang/layer"
	"rules/lang/model"
	"rules/lang/syntax"
	"rules/stdlib/num"
)

// aimed is a modifier whose target is known, and whose amount is still to be checked.
type aimed struct {
	*model.Modifier
	item   *layer.Item
	target *model.Def
}

var steps = map[string]model.Step{
	"becomes": model.Becomes, "+=": model.Adds, "raise": model.Raises, "*=": model.Multiplies,
	"least": model.AtLeast, "most": model.AtMost, "round": model.Rounds,
}

// aimModifiers finds each modifier's target. It needs no types, and `base` needs it done.
func (c *checker) aimModifiers() (modifiers []aimed) {
	for _, b := range c.blocks {
		for _, item := range b.items {
			head, isModifier := item.Head.(*syntax.Modifier)
			if !isModifier || c.log.Full() || !c.wellFormed(item, head) {
				continue
			}
			in := envOf(item.Written, b.Block)
			for below := item.Below; below != nil; below = below.Below {
				in.via = below.Via // in a copy, the target is still what the inherited modifier meant
			}
			target, route := c.target(in, head.Target)
			if target == nil {
				continue
			}
			m := &model.Modifier{Origin: originOf(item), Step: steps[layer.Step(head)], Block: b.Block, Route: route, Replaced: replacedBy(item)}
			m.Inverse = head.Op == "-=" || head.Op == "/=" || head.Verb != nil && head.Verb.Key == "lower"
			m.Way = map[string]num.Direction{"up": num.Up, "down": num.Down}[syntax.Key(head.Way)]
			target.Modifiers, c.pending[target].modified = append(target.Modifiers, m), true
			modifiers = append(modifiers, aimed{m, item, target})
		}
	}
	for _, def := range c.defs {
		slices.SortStableFunc(def.Modifiers, func(a, b *model.Modifier) int { return int(a.Step) - int(b.Step) })
		if def.Modifiers != nil || def.Guard != nil && (def.Kind == model.Input || def.Kind == model.Option) {
			base := *def
			base.Modifiers, base.IsBase = nil, true
			def.Base = addSlot(def.Scope, &base)
		}
	}
	return modifiers
}

func originOf(item *layer.Item) model.Origin {
	return model.Origin{Place: item.Place, Layer: item.Layer, Doc: item.Doc}
}

func replacedBy(item *layer.Item) (origins []model.Origin) {
	for below := item.Below; below != nil; below = below.Below {
		origins = append(origins, originOf(below))
	}
	return origins
}

func (c *checker) wellFormed(item *layer.Item, head *syntax.Modifier) bool {
	link, target := syntax.Key(head.Link), item.File.At(head.Target.Span).Text()
	var ok bool
	usage := "`" + target + " += 5`, `" + target + " becomes 5` or `" + target + " at least 5`"
	switch {
	case head.Verb == nil:
		ok = head.Way == "" && link == "" && head.Amount != nil
	case head.Verb.Key == "round":
		ok, usage = head.Op == "" && link != "by" && (link == "to") == (head.Amount != nil), "`round "+target+" up to 0.5`, `round "+target+" down` or `round "+target+"`"
	default:
		ok, usage = head.Op == "" && head.Way == "" && link == "by" && head.Amount != nil, "`"+head.Verb.Key+" "+target+" by 25%`"
	}
	if !ok {
		c.log.Errorf(item.Place, "this modifier is not complete, or has words that do not go together").Hintf("write it like %s", usage)
	}
	return ok
}

// target resolves what a modifier changes, and the inner parts that lead from there to the modifier.
func (c *checker) target(in env, path syntax.Path) (def *model.Def, route []*model.Def) {
	first := c.resolve(in, path.Names[0].Key)
	if !first.found() {
		c.unknownName(in, &path.Names[0], nil)
		return nil, nil
	}
	if def = first.def; def == nil {
		def = first.self.Def
	}
	for i, name := range path.Names[1:] {
		if def.Inner == nil || def.Inner.Members[name.Key] == nil {
			c.noMember(in, def.Name, def.Inner, name)
			return nil, nil
		}
		c.use(in, path.Names[i], def)
		def = def.Inner.Members[name.Key]
	}
	c.use(in, path.Last(), def)
	at := in.file.At(path.Span)
	if def.Kind == model.Hidden {
		return nil, nil
	}
	if def.Kind != model.Value && def.Kind != model.Input && def.Kind != model.Option {
		c.log.Errorf(at, "a modifier changes a value or an input, and `%s` is a %s", def.Name, def.Kind)
		return nil, nil
	}
	for scope := in.block.Scope; scope != def.Scope; scope = scope.Parent {
		if scope.Def == nil || scope.Def.Kind != model.Part || scope.Parent == c.rules.Top {
			c.log.Errorf(at, "a modifier cannot reach `%s` from here", def.Name).
				Hintf("it reaches its own part or function, and the parts that hold its own; instead, put `when NAME: CONDITION { … }` inside the block that declares `%s`", def.Name)
			return nil, nil
		}
		route = slices.Insert(route, 0, scope.Def)
	}
	return def, route
}

func (c *checker) checkModifier(m aimed) {
	in, t := envOf(m.item.Written, m.Block), m.target.Type
	want := t
	want.Whole = false
	switch {
	case t.Kind == model.Any || m.Step == model.Becomes:
	case m.Step == model.Adds && t.List && !m.Inverse:
	case !t.Is(model.Number) && (!t.Is(model.Dice) || m.Step != model.Adds && m.Step != model.Multiplies):
		c.log.Errorf(m.Place, "`%s` is %s, which cannot be changed in this way", m.target.Name, t).Hintf("use `becomes`")
		return
	}
	if m.Step == model.Raises || m.Step == model.Multiplies {
		want = number
	}
	node := formulaOf(m.item.Head)
	if node == nil {
		if len(t.Unit) > 0 {
			c.log.Errorf(m.Place, "`%s` is %s, so rounding it needs a step", m.target.Name, t).Hintf("add `to %s`", t.Unit.Attach("1"))
		}
		m.Amount = c.rules.NewFormula(m.Origin, m.Block.Scope, constant(num.One, t))
		return
	}
	in.original = c.inlineOriginal(m.item, m.Block, want)
	amount := c.expr(in, node, &want)
	literal, _ := node.(*syntax.Number)
	switch name := m.target.Name; {
	case m.Step == model.Adds && amount.Type.Percent && !t.Percent:
		c.log.Errorf(in.at(node), "adding a percentage to `%s` is not clear", name).Hintf("for a share of `%s`, write `raise %s by …` or `lower %s by …`", name, name, name)
		amount = nothing()
	case m.Step == model.Raises && literal != nil && !literal.Percent && literal.Value.Sign() != 0:
		c.log.Errorf(in.at(node), "`raise` and `lower` take a percentage").Hintf("write `by %s%%`, or `%s += %s`", literal.Value.Short(), name, in.at(node).Text())
		amount = nothing()
	case t.Is(model.Number) && len(t.Unit) == 0 && len(amount.Type.Unit) > 0 && m.Step != model.Raises && m.Step != model.Multiplies:
		c.log.Errorf(in.at(node), "`%s` is a plain number, but this is %s", name, amount.Type).
			Also(m.target.Place, "declared here").Hintf("if it should have the unit, declare it as `%s: %s = …`", name, amount.Type.Unit)
		amount = nothing()
	}
	m.Amount = c.rules.NewFormula(model.Origin{Place: in.at(node), Layer: in.layer}, m.Block.Scope, c.convert(in, amount, want))
}

// inlineOriginal returns what `original` means in the override of a modifier or a check.
func (c *checker) inlineOriginal(item *layer.Item, b *model.Block, t model.Type) func() *model.Expr {
	if item.Below == nil || formulaOf(item.Below.Head) == nil {
		return nil
	}
	var def *model.Def
	return func() *model.Expr {
		if def == nil {
			in := envOf(item.Below.Written, b)
			in.original = c.inlineOriginal(item.Below, b, t)
			def = c.hidden(b.Scope, originOf(item.Below), t, c.formula(in, formulaOf(item.Below.Head), &t))
		}
		return c.read(env{block: b}, def)
	}
}

// hidden gives a checked formula a slot, as the `original` of something that is not a value.
func (c *checker) hidden(scope *model.Scope, origin model.Origin, t model.Type, formula *model.Formula) *model.Def {
	return addSlot(scope, &model.Def{Kind: model.Hidden, Name: "original", Path: "original", Origin: origin, Stmt: origin.Place, Type: t, Formula: formula})
}

// shadowed returns the value of the same frame that a value inside an option or a when hides, or nil.
func (c *checker) shadowed(def *model.Def) *model.Def {
	if def.Kind != model.Value || def.Guard == nil {
		return nil
	}
	for b := def.Guard.Inner.Parent; b != nil && b.Scope == def.Scope; b = b.Parent {
		if outer := b.Members[syntax.Key(def.Name)]; outer != nil && (outer.Kind == model.Value || outer.Kind == model.Input) {
			return outer
		}
	}
	return nil
}

const modifierHint = "to change the outer one, write a modifier, such as `%[1]s becomes …` or `%[1]s += …`"

// warnOfShadows catches `cost = 300` in an option, where `cost becomes 300` was meant.
func (c *checker) warnOfShadows() {
	read := map[*model.Def]bool{}
	for _, use := range c.uses {
		read[use.Def] = true
	}
	for _, def := range c.defs {
		if outer := c.shadowed(def); outer != nil && !read[def] && def.Label == "" {
			c.log.Warnf(def.Place, "this declares a second `%s`, which nothing reads", def.Name).Also(outer.Place, "this one is not changed").Hintf(modifierHint, def.Name)
		}
	}
}
