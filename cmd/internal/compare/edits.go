package compare

import (
	"cmp"
	"fmt"
	"strings"

	"rules/lang/model"
	"rules/lang/source"
	"rules/runtime"
)

// Edits are found by comparing the two checked rulesets, name by name, and not by reading a layer's
// statements. That way a layer and an edited copy of a ruleset are the same case.

// Edit is one difference between two rulesets.
type Edit struct {
	Verb   string // adds, changes or removes
	What   string // option ship.figurehead, cell hulls[Oak].share
	File   string // where it is written or, if it is removed, where it was
	Line   int
	Rolled bool // it is about dice, so it bears on play and not on a design's figures
}

// edit is an Edit with the things on either side, as Result.Uses names them.
type edit struct {
	Edit
	before, after []any
	within        *edit // the new or removed declaration that holds it, or nil
	spot          spot
	touched       bool
}

// spot is where an edit is written. A part that is like another repeats its edits, and a wildcard edits many cells.
type spot struct {
	file, verb   string
	line, column int
}

// clause is one declaration of a ruleset.
type clause struct {
	what, text string
	place      source.Place
	thing      any
	within     string // what holds it
	rolled     bool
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
			text += runtime.OneLine(f.Place.Text()) + "\n"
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
		c.add(clause{"rule " + pathOf(scope, check.Path), text, check.Place, check, describe(cmp.Or(check.Guard, scope.Def)), false})
	}
	for _, note := range scope.Notes {
		within := describe(cmp.Or(note.Guard, scope.Def))
		c.add(clause{strings.TrimSuffix("a note of "+within, " of "), textOf(note.Text), note.Place, note, within, false})
	}
}

func (c *clauses) addBlock(block *model.Block) {
	for _, def := range block.Order {
		if def.Kind == model.TableName || def.Kind == model.Param {
			continue
		}
		next := clause{describe(def), "", def.Place, def, describe(block.Def), def.Random}
		for d := def; d != nil; d = d.Below {
			if next.text += d.Type.Name() + textOf(d.Unmodified().Formula, d.Range); d.Kind == model.Function && d.Inner != nil && d.Inner.Scope.Result != nil {
				next.text += runtime.OneLine(d.Stmt.Text())
			}
		}
		if def.Kind == model.Ruling && def.Formula != nil {
			next.place = def.Formula.Place // a layer's `set`
		}
		c.add(next)
		for _, m := range def.Modifiers {
			steps := [...]string{"becomes", "+=", "raise", "*=", "at least", "at most", "round"}
			what := fmt.Sprintf("modifier `%s %s` in %s", def.Name, steps[m.Step], cmp.Or(describe(m.Block.Def), "the ruleset"))
			c.add(clause{what, runtime.OneLine(m.Place.Text()), m.Place, m, describe(m.Block.Def), def.Random})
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

// finder gathers the edits between two rulesets.
type finder struct{ edits []*edit }

func (f *finder) add(what string, at source.Place, before, after []any) *edit {
	e := &edit{Edit: Edit{Verb: "changes", What: what}, before: before, after: after}
	if before == nil {
		e.Verb = "adds"
	} else if after == nil {
		e.Verb = "removes"
	}
	line, column := at.Position()
	if e.Line = line; at.File != nil {
		e.File = at.File.Name
	}
	e.spot = spot{e.File, e.Verb, line, column}
	f.edits = append(f.edits, e)
	return e
}

func findEdits(before, after *model.Ruleset) []*edit {
	var f finder
	f.declarations(clausesOf(before), clausesOf(after))
	f.tables(before.Tables, after.Tables)
	return f.edits
}

func (f *finder) declarations(was, now *clauses) {
	whole, holders := map[string]*edit{}, map[*edit]string{}
	add := func(c clause, before, after []any) {
		e := f.add(c.what, c.place, before, after)
		if e.Rolled, holders[e] = c.rolled, c.within; before == nil || after == nil {
			whole[c.what] = e
		}
	}
	for _, c := range now.list {
		if i, shared := was.index[c.what]; !shared {
			add(c, nil, []any{c.thing})
		} else if was.list[i].text != c.text {
			add(c, []any{was.list[i].thing}, []any{c.thing})
		}
	}
	for _, c := range was.list {
		if _, kept := now.index[c.what]; !kept {
			add(c, []any{c.thing}, nil)
		}
	}
	for e, holder := range holders {
		e.within = whole[holder]
	}
}
