package check

import (
	"slices"
	"strings"

	"rules/lang/layer"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
)

// checkStatements checks a block's rules, notes and sheet.
func (c *checker) checkStatements(b declaredBlock) {
	scope := b.Scope
	for _, item := range b.items {
		if item.Space != layer.Checks && item.Space < layer.Notes || !c.mayStand(item, b.Block) {
			continue
		}
		in := envOf(item.Written, b.Block)
		switch head := item.Head.(type) {
		case *syntax.Check:
			scope.Checks = append(scope.Checks, c.check(in, item, head))
		case *syntax.Note:
			scope.Notes = append(scope.Notes, &model.Note{Origin: originOf(item), Guard: b.Guard, Text: c.plainFormula(in, head.Text, &textType, "in a note")})
		case *syntax.Section:
			c.section(in, head)
		}
		if guard := b.Guard; guard != nil {
			c.later = append(c.later, func() {
				if guard.Random {
					c.log.Errorf(item.Place, "`%s` depends on a roll, so it cannot hold a rule, a note or a sheet", guard.Name)
				}
			})
		}
	}
}

func (c *checker) plainFormula(in env, node syntax.Expr, want *model.Type, as string) *model.Formula {
	f := c.formula(in, node, want)
	c.plain = append(c.plain, plainUse{f, as})
	return f
}

func (c *checker) check(in env, item *layer.Item, head *syntax.Check) *model.Check {
	check := &model.Check{Origin: originOf(item), Path: pathIn(in.block, item.Name.Text), Label: head.Label.Or(""), Warn: head.Warn, Guard: in.block.Guard, Replaced: replacedBy(item)}
	if head.Message != nil {
		check.Message = c.plainFormula(in, head.Message, &textType, "in a message")
	}
	in.original = c.inlineOriginal(item, in.block, yesOrNo)
	check.Cond = c.plainFormula(in, head.Cond, &yesOrNo, "in a rule")
	return check
}

func (c *checker) section(in env, head *syntax.Section) {
	scope := in.block.Scope
	at := slices.IndexFunc(scope.Sheet, func(s *model.Section) bool { return syntax.Key(s.Title) == syntax.Key(head.Title.Text) })
	if at < 0 {
		at, scope.Sheet = len(scope.Sheet), append(scope.Sheet, &model.Section{Title: head.Title.Text})
	}
	for _, item := range head.Items {
		scope.Sheet[at].Items = append(scope.Sheet[at].Items, c.sheetItem(in, item))
	}
	scope.OwnSheet = scope.OwnSheet || in.block.Guard == nil
}

func (c *checker) sheetItem(in env, node syntax.Item) *model.Item {
	item := &model.Item{Format: formatOf(node), Headline: node.Headline, Guard: in.block.Guard}
	formula := node.Formula
	var columns []syntax.Expr
	if call, ok := formula.(*syntax.Call); ok {
		if list, ok := call.Of.(*syntax.List); ok {
			formula, columns = list, call.Args
		}
		if name, ok := call.Of.(*syntax.Name); ok {
			if def := c.resolve(in, name.Key).def; def != nil && def.Kind != model.Function && c.typeOf(def).List {
				formula, columns = name, call.Args
			}
		}
	}
	item.Formula = c.plainFormula(in, formula, nil, "on a sheet")
	item.Label = node.Label.Or(labelFor(item.Formula))
	if node.If != nil {
		item.If = c.plainFormula(in, node.If, &yesOrNo, "on a sheet")
	}
	switch t := item.Formula.Root.Type; {
	case t.Kind == model.Any && t.List:
		item.Part = in.block.Scope // never held, so shown as an empty table
	case t.Kind == model.PartOf && t.Scope.Def.Kind == model.Function:
		c.log.Errorf(item.Formula.Place, "a sheet shows one value of `%s` at a time", t.Name()).Hintf("add a dot and one of: %s", source.FirstOf(namesIn(t.Scope.Block)))
	case t.Kind == model.PartOf && t.List:
		item.Part, item.Label, in.block = t.Scope, node.Label.Or(t.Scope.Def.Title()), t.Scope.Block
		for _, column := range columns {
			shown, ok := column.(*syntax.Item)
			if !ok {
				shown = &syntax.Item{Formula: column, Places: -1}
			}
			item.Columns = append(item.Columns, c.sheetItem(in, *shown))
		}
	case columns != nil:
		c.log.Errorf(item.Formula.Place, "only a list of parts has columns, and this is %s", t)
	}
	return item
}

// labelFor names an item after what it reads or, failing that, as it is written.
func labelFor(f *model.Formula) string {
	switch e := f.Root; {
	case strings.HasPrefix(f.Place.Text(), "base("):
	case e.Op == model.Read || e.Op == model.Member && e.Args[0].Op != model.Keyed:
		return e.Def.Title()
	case e.Op == model.Cell && len(e.Args) == 1 && e.Args[0].Op == model.Read:
		return e.Column.Title()
	case e.Op == model.Call:
		_, args, _ := strings.Cut(f.Place.Text(), "(")
		return strings.TrimSuffix(e.Def.Title()+" ("+args, " ()")
	}
	return f.Place.Text()
}

// defaultSheet shows everything of a part that has no sheet of its own.
func (c *checker) defaultSheet(scope *model.Scope) {
	if scope.Def == nil || scope.Def.Kind != model.Part || scope.OwnSheet {
		return
	}
	section := func(title string, defs ...*model.Def) *model.Section {
		s := &model.Section{Title: title}
		for _, def := range defs {
			if def.Kind == model.Option || def.Kind == model.When || def.Random || def.Type.Kind == model.PartOf && def.Kind != model.Part {
				continue
			}
			read := c.read(env{block: scope.Block}, def)
			read.Place = def.Place
			item := &model.Item{Label: def.Title(), Formula: c.rules.NewFormula(def.Origin, scope, read), Guard: def.Guard, Part: def.Type.Scope}
			if def.Guard != nil && def.Label == "" {
				item.Label = def.Guard.Title() + ": " + strings.ReplaceAll(def.Name, "_", " ")
			}
			if def.Guard == nil || !def.Guard.Random {
				s.Items = append(s.Items, item)
			}
		}
		return s
	}
	sections := []*model.Section{section("Choices", scope.Inputs...), section("Results", scope.Values...)}
	for _, part := range scope.Parts {
		sections = append(sections, section(part.Title(), part))
	}
	scope.Sheet = append(sections, scope.Sheet...)
}
