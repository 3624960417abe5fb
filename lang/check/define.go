package check

import (
	"slices"

	"rules/lang/layer"
	"rules/lang/model"
	"rules/lang/syntax"
)

// typeOf returns a declaration's type, checking its formula first if that is what gives it.
func (c *checker) typeOf(def *model.Def) model.Type {
	p := c.pending[def]
	switch {
	case p == nil || p.typed:
		return def.Type
	case p.started:
		c.reportCycle(c.inferring[slices.Index(c.inferring, def):])
		return anything
	}
	c.define(def)
	return def.Type
}

func (c *checker) define(def *model.Def) {
	p := c.pending[def]
	if p.started || def.Kind == model.Part || def.Kind == model.Option {
		return
	}
	p.started, c.inferring = true, append(c.inferring, def)
	errors := c.log.Errors()
	switch {
	case def.Kind == model.Function && !p.typed:
		def.Type = c.typeOf(def.Inner.Scope.Result)
	case def.Kind == model.Input || def.Kind == model.Ruling:
		c.defineInput(def, p)
	case p.formula != nil:
		c.defineValue(def, p)
	}
	p.typed, c.inferring = true, c.inferring[:len(c.inferring)-1]
	if def.Type.Kind == model.Any && errors == 0 && c.log.Errors() == 0 && (p.modified || def.Kind == model.Input || def.Kind == model.Ruling) {
		c.log.Errorf(def.Place, "`%s` needs a type", def.Name).Hintf("write it after the name, as in `%s: number`", def.Name)
	}
}

func (c *checker) defineValue(def *model.Def, p *pending) {
	in := p.in
	in.original = c.originalOf(def, p)
	if p.typed {
		def.Formula = c.formula(in, withUnit(p.formula, def.Type), &def.Type)
		return
	}
	def.Formula = c.formula(in, p.formula, nil)
	def.Type = def.Formula.Root.Type
	def.Type.Whole = false
	if p.modified || def.Kind == model.Input || def.Kind == model.Ruling {
		def.Type.Zero = false
	}
}

// originalOf returns what `original` means in an override: a hidden value, checked only if it is read,
// since the formula below may use names that this layer has removed.
func (c *checker) originalOf(def *model.Def, p *pending) func() *model.Expr {
	below, hidden := p.item.Below, def.Below
	if formulaOf(p.item.Head) == nil && below != nil { // an input that keeps the default below, and with it that one's original
		below, hidden = withFormula(below, hidden)
		below, hidden = below.Below, hidden.Below
	}
	if below, hidden = withFormula(below, hidden); below == nil {
		return nil
	}
	return func() *model.Expr {
		if c.pending[hidden] == nil {
			c.sameParams(p.item, below)
			hidden.Path = def.Path
			c.await(addSlot(p.in.block.Scope, hidden), below, p.in.block, formulaOf(below.Head))
			if q := c.pending[hidden]; def.Kind == model.When {
				hidden.Type, q.typed = yesOrNo, true
			} else {
				c.declareType(hidden, q)
			}
			c.define(hidden)
		}
		return c.read(p.in, hidden)
	}
}

// withFormula passes down through inputs that keep the default below. It returns nil if it finds no formula.
func withFormula(item *layer.Item, def *model.Def) (*layer.Item, *model.Def) {
	for ; item != nil; item, def = item.Below, def.Below {
		if formulaOf(item.Head) != nil {
			return item, def
		}
		if head, isInput := item.Head.(*syntax.Input); !isInput || head.Type != nil {
			break
		}
	}
	return nil, nil
}

// sameParams refuses a function that reads `original` with parameters other than the original's, or in another order.
func (c *checker) sameParams(item, below *layer.Item) {
	now, _ := item.Head.(*syntax.Value)
	was, _ := below.Head.(*syntax.Value)
	if now != nil && was != nil && !slices.EqualFunc(now.Params[:min(len(now.Params), len(was.Params))], was.Params, func(a, b syntax.Param) bool { return a.Name.Key == b.Name.Key }) {
		c.log.Errorf(item.NamePlace(), "to use `original`, `%s` must start with the same parameters as before", item.Name.Text).Also(below.NamePlace(), "declared here")
	}
}

func formulaOf(head any) syntax.Expr {
	switch head := head.(type) {
	case *syntax.Value:
		return head.Formula
	case *syntax.Input:
		return head.Default
	case *syntax.When:
		return head.Cond
	case *syntax.Check:
		return head.Cond
	case *syntax.Modifier:
		if head.Amount != nil {
			return head.Amount.Formula
		}
	}
	return nil
}

// bare is a number without a unit, where it takes that of a declared type.
type bare struct {
	syntax.Expr
	as model.Type
}

// withUnit lets the bare numbers of a default or a range take the declared unit.
func withUnit(node syntax.Expr, t model.Type) syntax.Expr {
	if len(t.Unit) == 0 {
		return node
	}
	switch n := node.(type) {
	case *syntax.Number:
		if n.Unit == nil && !n.Percent {
			return bare{n, t.Item()}
		}
	case *syntax.Unary:
		return &syntax.Unary{Span: n.Span, Op: n.Op, X: withUnit(n.X, t)}
	case *syntax.If:
		return &syntax.If{Span: n.Span, Cond: n.Cond, Then: withUnit(n.Then, t), Else: withUnit(n.Else, t)}
	case *syntax.Interval:
		return &syntax.Interval{Span: n.Span, Low: withUnit(n.Low, t), High: withUnit(n.High, t)}
	case *syntax.List:
		list := &syntax.List{Span: n.Span}
		for _, item := range n.Items {
			list.Items = append(list.Items, withUnit(item, t))
		}
		return list
	}
	return node
}

// restated returns the input, at or below item, that gives a default or a range.
// An override that states no type keeps what it leaves out.
func restated(item *layer.Item, pick func(*syntax.Input) syntax.Expr) (*layer.Item, syntax.Expr) {
	for ; item != nil; item = item.Below {
		head, isInput := item.Head.(*syntax.Input)
		if !isInput {
			break
		}
		if node := pick(head); node != nil || head.Type != nil {
			return item, node
		}
	}
	return nil, nil
}

func (c *checker) defineInput(def *model.Def, p *pending) {
	if item, node := restated(p.item, func(head *syntax.Input) syntax.Expr { return head.Default }); node != nil {
		p.in, p.formula = envOf(item.Written, p.in.block), node
		c.defineValue(def, p)
		c.plain = append(c.plain, plainUse{def.Formula, "a default"})
	} else if def.Kind == model.Ruling {
		c.log.Errorf(def.Place, "a ruling needs a default").Hintf("write `ruling %s: bool = yes`", def.Name)
	}
	if def.Type.Kind == model.PartOf {
		c.log.Errorf(def.Place, "an input cannot be a part").Hintf("declare an inner part instead: `part %s like … { }`", def.Name)
	}
}

// defineInputs checks ranges and settings, which no value depends on, and completes each Base.
func (c *checker) defineInputs() {
	for i := 0; i < len(c.defs); i++ {
		def := c.defs[i]
		p := c.pending[def]
		if item, node := restated(p.item, func(head *syntax.Input) syntax.Expr { return head.Range }); node != nil && def.Kind != model.Hidden {
			in := envOf(item.Written, p.in.block)
			root, _ := c.collection(in, withUnit(node, def.Type), constant(model.None, def.Type.Item()), false)
			def.Range = c.rules.NewFormula(model.Origin{Place: in.at(node), Layer: in.layer}, def.Scope, root)
			c.plain = append(c.plain, plainUse{def.Range, "a range"})
		}
		for _, w := range p.item.Changes {
			c.setRuling(def, w)
		}
		if def.Base != nil {
			def.Base.Type, def.Base.Formula, def.Base.Below = def.Type, def.Formula, def.Below
		}
	}
}

func (c *checker) setRuling(def *model.Def, w layer.Written) {
	set := w.Head.(*syntax.Set)
	c.use(envOf(w, nil), set.Name, def)
	at := w.File.At(set.Value.Span)
	value, mistake := Literal(c.rules, at.Text(), def.Type, syntax.Point)
	if mistake != nil {
		mistake.Place = at
		c.log.Add(mistake)
		return
	}
	if def.Formula != nil {
		def.Below = &model.Def{Kind: model.Hidden, Name: def.Name, Origin: def.Formula.Origin, Stmt: def.Formula.Place, Below: def.Below}
	}
	def.Formula = c.rules.NewFormula(model.Origin{Place: at, Layer: w.Layer, Doc: w.Doc}, def.Scope, constant(value, def.Type))
}
