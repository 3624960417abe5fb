package compare

import (
	"cmp"
	"fmt"
	"strings"

	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/runtime"
)

// clause is one declaration of a ruleset.
type clause struct {
	what, text string
	place      source.Place
	thing      any
	within     string // what holds it
}

type clauses struct {
	list  []clause
	index map[string]int
}

func clausesOf(rules *model.Ruleset) *clauses {
	c := &clauses{index: map[string]int{}}
	c.addScope(rules.Top)
	return c
}

func (c *clauses) add(next clause) {
	for n, what := 2, next.what; ; n++ {
		if _, taken := c.index[next.what]; !taken {
			break
		}
		next.what = fmt.Sprintf("%s (%d)", what, n)
	}
	c.index[next.what], c.list = len(c.list), append(c.list, next)
}

// pathOf names something in a scope from the top of the ruleset.
func pathOf(scope *model.Scope, path string) string {
	if scope.Def == nil {
		return path
	}
	return pathOf(scope.Def.Scope, scope.Def.Path) + "." + path
}

func describe(def *model.Def) string {
	if def == nil {
		return ""
	}
	return def.Kind.String() + " " + pathOf(def.Scope, def.Path)
}

func textOf(formulas ...*model.Formula) (text string) {
	for _, f := range formulas {
		if f != nil {
			text += syntax.OneLine(f.Place.Text()) + "\n"
		}
	}
	return text
}

func (c *clauses) addScope(scope *model.Scope) {
	c.addBlock(scope.Block)
	for _, check := range scope.Checks {
		text := fmt.Sprint(check.Warn, textOf(check.Cond))
		for _, below := range check.Replaced {
			text += below.Place.Text()
		}
		c.add(clause{"rule " + pathOf(scope, check.Path), text, check.Place, check, describe(cmp.Or(check.Guard, scope.Def))})
	}
	for _, note := range scope.Notes {
		within := describe(cmp.Or(note.Guard, scope.Def))
		c.add(clause{strings.TrimSuffix("a note of "+within, " of "), textOf(note.Text), note.Place, note, within})
	}
}

func (c *clauses) addBlock(block *model.Block) {
	for _, def := range block.Order {
		if def.Kind == model.TableName || def.Kind == model.Param {
			continue
		}
		next := clause{describe(def), "", def.Place, def, describe(block.Def)}
		for d := def; d != nil; d = d.Below {
			if next.text += d.Type.Name() + textOf(d.Unmodified().Formula, d.Range); d.Kind == model.Function && d.Inner != nil && d.Inner.Scope.Result != nil {
				next.text += syntax.OneLine(d.Stmt.Text())
			}
		}
		if def.Kind == model.Ruling && def.Formula != nil {
			next.place = def.Formula.Place // a layer's `set`
		}
		c.add(next)
		for _, m := range def.Modifiers {
			steps := [...]string{"setting", "addition to", "percentage on", "factor on", "minimum for", "maximum for", "rounding of"}
			what := fmt.Sprintf("%s %s in %s", steps[m.Step], def.Name, cmp.Or(describe(m.Block.Def), "the ruleset"))
			c.add(clause{what, syntax.OneLine(m.Place.Text()), m.Place, m, describe(m.Block.Def)})
		}
		switch {
		case def.Inner == nil:
		case def.Inner.Scope != block.Scope:
			c.addScope(def.Inner.Scope)
		default:
			c.addBlock(def.Inner)
		}
	}
}

// wording returns the formula or cell that is all of one side of an edit, or "".
func wording(things []any) string {
	if len(things) != 1 {
		return ""
	}
	var text string
	switch thing := things[0].(type) {
	case *model.Def:
		text = textOf(thing.Unmodified().Formula)
	case *model.Check:
		text = textOf(thing.Cond)
	case *model.Note:
		text = textOf(thing.Text)
	case *model.Modifier:
		text = syntax.OneLine(thing.Place.Text())
	case runtime.Cell:
		text = shown(thing)
	}
	return strings.TrimSpace(text)
}
