package check

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"rules/lang/layer"
	"rules/lang/load"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/stdlib"
	"rules/stdlib/num"
	"rules/stdlib/unit"
)

var standard struct {
	sync.Once
	units map[string]*model.UnitName
}

// StandardUnits returns the units of the standard library, by the key of each spelling.
func StandardUnits() map[string]*model.UnitName {
	standard.Do(func() {
		var log source.Log
		file := syntax.ParseRules(&source.File{Name: "built-in:units.rules", Text: stdlib.Units}, syntax.WithoutExamples, &log)
		c := newChecker(&model.Ruleset{Units: map[string]*model.UnitName{}}, &log)
		c.declareUnits(layer.Merge([]*load.Layer{{Files: []*syntax.File{file}}}, &log))
		if log.Errors() > 0 {
			panic(log.Sorted()[0])
		}
		standard.units = c.rules.Units
	})
	return standard.units
}

// standardUnits is empty while the standard library itself is checked.
func (c *checker) standardUnits() map[string]*model.UnitName {
	if c.rules.Layers == nil {
		return nil
	}
	return StandardUnits()
}

func (c *checker) declareUnits(top *layer.Block) {
	c.units = map[string]*layer.Item{}
	var items []*layer.Item
	for _, item := range top.Items {
		head, isUnit := item.Head.(*syntax.Unit)
		if !isUnit {
			continue
		}
		items = append(items, item)
		for _, name := range head.Names {
			if other := c.units[name.Key]; other != nil {
				c.log.Errorf(item.File.At(name.Span), "there is already a unit `%s`", name.Text).Also(other.NamePlace(), "first declared here")
			} else {
				c.units[name.Key] = item
			}
		}
	}
	for _, item := range items {
		c.defineUnit(item)
	}
	c.units = nil
}

func (c *checker) defineUnit(item *layer.Item) {
	head := item.Head.(*syntax.Unit)
	if c.units[item.Name.Key] != item || c.depth > syntax.MaxNesting {
		return
	}
	for _, name := range head.Names {
		delete(c.units, name.Key) // so that a unit made from itself finds none
	}
	def := unit.Base(item.Name.Text)
	if c.depth++; head.Size != nil {
		in := envOf(item.Written, nil)
		if size, u := c.unitSize(in, head.Size); size != nil {
			if derived, ok := unit.Derived(item.Name.Text, size, u); ok {
				def = derived
			} else {
				c.log.Errorf(in.at(head.Size), "a unit's size must be above zero; the limits are 100 digits, and a power of 12")
			}
		}
	}
	c.depth--
	def.Printed = head.Printed.Or("")
	add := func(name string, at source.Span) {
		if key := syntax.Key(name); c.rules.Units[key] == nil {
			c.rules.Units[key] = &model.UnitName{Origin: model.Origin{Place: item.File.At(at), Layer: item.Layer, Doc: item.Doc}, Name: name, Def: def}
		}
	}
	for _, name := range head.Names {
		add(name.Text, name.Span)
	}
	if def.Printed != "" {
		add(def.Printed, head.Printed.Span)
	}
}

// unitSize works out what a derived unit is. It returns nil after a mistake.
func (c *checker) unitSize(in env, node syntax.Expr) (*num.Num, unit.Unit) {
	switch node := node.(type) {
	case *syntax.Number:
		if u, factor := c.unit(in, node.Unit); factor != nil {
			return new(num.Num).Mul(node.Value, factor), u
		}
		return nil, nil
	case *syntax.Name:
		u, factor := c.unit(in, []syntax.UnitTerm{{Name: *node, Power: 1}})
		return factor, u
	case *syntax.Paren:
		return c.unitSize(in, node.X)
	case *syntax.Binary:
		x, u := c.unitSize(in, node.X)
		y, v := c.unitSize(in, node.Y)
		if x == nil || y == nil {
			return nil, nil
		}
		if node.Op == "/" {
			y = new(num.Num).Div(num.One, y)
			v, _ = v.Pow(-1, 1)
		}
		product, factor := u.Times(v)
		if _, inRange := product.Pow(1, 1); y != nil && inRange && !x.TooLarge() && (node.Op == "*" || node.Op == "/") {
			return new(num.Num).Mul(new(num.Num).Mul(x, y), factor), product
		}
	}
	c.log.Errorf(in.at(node), "a unit is a number of other units, such as `14 lb` or `1 km per h`")
	return nil, nil
}

func (c *checker) ownUnit(key string) *model.UnitName {
	if item := c.units[key]; item != nil {
		c.defineUnit(item)
	}
	return c.rules.Units[key]
}

// findUnit returns the unit that a word means to a layer, which is nil for the topmost.
func (c *checker) findUnit(key string, to *load.Layer) *model.UnitName {
	own, std := c.ownUnit(key), c.standardUnits()[key]
	if own == nil && std != nil { // a ruleset's own `ton` takes `tons` with it
		for _, other := range []string{key + "s", key + "es", strings.TrimSuffix(key, "s"), strings.TrimSuffix(key, "es")} {
			if twin := c.standardUnits()[other]; own == nil && twin != nil && twin.Def == std.Def {
				own = c.ownUnit(other)
			}
		}
	}
	if own != nil && (std == nil || to == nil || to.Index >= own.Layer.Index) {
		return own
	}
	return std
}

// unit resolves a unit as written. The factor, nil after a mistake, is 1 unless terms cancel.
func (c *checker) unit(in env, terms []syntax.UnitTerm) (unit.Unit, *num.Num) {
	var u unit.Unit
	for _, term := range terms {
		name := c.findUnit(term.Name.Key, in.layer)
		if name == nil {
			c.unknownUnit(in, term.Name)
			return nil, nil
		}
		u = append(u, unit.Term{Def: name.Def, Spelled: name.Name, Power: term.Power})
	}
	if len(u) < 2 {
		return u, num.One
	}
	return u[:1].Times(u[1:])
}

func (c *checker) unitNames() (names []string) {
	for _, name := range slices.Concat(slices.Collect(maps.Values(c.rules.Units)), slices.Collect(maps.Values(c.standardUnits()))) {
		names = append(names, name.Name)
	}
	return names
}

func (c *checker) unknownUnit(in env, name syntax.Name) {
	mistake := c.log.Errorf(in.at(name), "there is no unit `%s`", name.Text).Hintf("declare it with `unit %s`", name.Text)
	if in.block != nil && c.resolve(in, name.Key).def != nil {
		mistake.Hintf("to multiply by `%s`, put `*` before it", name.Text)
	} else if near := source.Nearest(name.Text, c.unitNames()); near != "" {
		mistake.Hintf("did you mean `%s`? If not, %s", near, mistake.Hint)
	}
}

var basicTypes = map[string]model.Type{"number": number, "whole": wholeType, "bool": yesOrNo, "text": textType, "dice": diceType}

// typeNamed resolves a type as written.
func (c *checker) typeNamed(in env, name *syntax.TypeName) model.Type {
	t := c.itemTypeNamed(in, name)
	t.List = name.List
	return t
}

func (c *checker) itemTypeNamed(in env, name *syntax.TypeName) model.Type {
	if word := name.Terms[0].Name; len(name.Terms) == 1 && name.Terms[0].Power == 1 {
		if t, ok := basicTypes[word.Key]; ok {
			return t
		}
		if t, ok := c.tableOrPart(in, word); ok {
			return t
		}
		if c.findUnit(word.Key, in.layer) == nil {
			candidates := slices.Concat(slices.Collect(maps.Keys(basicTypes)), c.unitNames(), namesIn(c.rules.Top.Block))
			c.log.Errorf(in.at(word), "there is no type, table or unit `%s`", word.Text).
				Hintf("a type is `number`, `whole`, `bool`, `text`, `dice`, a unit or a table").Suggest(word.Text, candidates)
			return anything
		}
	}
	u, factor := c.unit(in, name.Terms)
	if factor == nil {
		return anything
	}
	if num.Cmp(factor, num.One) != 0 {
		c.log.Errorf(in.file.At(name.Span), "this type mixes two units that measure the same thing").Hintf("use one of them, or `number`")
	}
	return model.Type{Kind: model.Number, Unit: u}
}

func (c *checker) tableOrPart(in env, word syntax.Name) (model.Type, bool) {
	for b := in.block; b != nil; b = b.Parent {
		if c.meansSelf(in, b, word.Key) {
			return partOf(b.Scope), true
		}
		switch def := b.Members[word.Key]; {
		case def == nil:
		case def.Kind == model.TableName:
			c.use(in, word, def)
			return rowOf(def.Table), true
		case def.Kind == model.Part:
			c.use(in, word, def)
			return def.Type.Item(), true
		case def.Kind == model.Hidden:
			return anything, true
		}
	}
	return anything, false
}
