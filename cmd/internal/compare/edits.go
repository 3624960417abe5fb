package compare

import (
	"cmp"
	"slices"
	"strings"

	"rules/lang/load"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/runtime"
)

// Edits are found by comparing the two checked rulesets, name by name, and not by reading a layer's
// statements. That way a layer and an edited copy of a ruleset are the same case.

// Edit is one difference between two rulesets.
type Edit struct {
	Verb          string // adds, changes or removes
	What          string // option ship.figurehead, cell hulls[Oak].share
	File          string // where it is written; for what a copy has lost, where that was
	Line          int
	Before, After string // the formula or cell on each side that has one
	InPlay        bool   // no figure, rule or sheet draws on it: it is there for rolls and the like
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

// finder gathers the edits between two rulesets.
type finder struct {
	edits    []*edit
	reach    [2]reach                // before and after
	removals map[string]source.Place // the `remove` lines of the layers, by the folded name that each ends in
}

func (f *finder) add(what string, at source.Place, before, after []any) *edit {
	e := &edit{Edit: Edit{Verb: "changes", What: what}, before: before, after: after}
	if before == nil {
		e.Verb = "adds"
	} else if after == nil {
		e.Verb, at = "removes", cmp.Or(f.removals[lastName(what)], at)
	}
	e.InPlay = (len(before) == 0 || f.reach[0].onlyInPlay(before[0])) && (len(after) == 0 || f.reach[1].onlyInPlay(after[0]))
	line, column := at.Position()
	if e.Line = line; at.File != nil {
		e.File = at.File.Name
	}
	e.Before, e.After = wording(before), wording(after)
	e.spot = spot{e.File, e.Verb, line, column}
	f.edits = append(f.edits, e)
	return e
}

func findEdits(before, after *model.Ruleset) []*edit {
	f := finder{reach: [2]reach{reachOf(before), reachOf(after)}, removals: map[string]source.Place{}}
	for _, layer := range after.Layers {
		if !slices.ContainsFunc(before.Layers, func(l *load.Layer) bool { return l.Origin == layer.Origin }) {
			for _, file := range layer.Files {
				f.findRemovals(file.Stmts)
			}
		}
	}
	f.declarations(clausesOf(before), clausesOf(after))
	f.tables(before.Tables, after.Tables)
	return f.edits
}

func (f *finder) declarations(was, now *clauses) {
	whole, holders := map[string]*edit{}, map[*edit]string{}
	add := func(c clause, before, after []any) {
		e := f.add(c.what, c.place, before, after)
		if holders[e] = c.within; before == nil || after == nil {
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

func (f *finder) findRemovals(stmts []*syntax.Stmt) {
	for _, stmt := range stmts {
		if f.findRemovals(stmt.Body); stmt.Verb == syntax.Remove {
			f.removals[lastName(stmt.Text())] = stmt.Place
		}
	}
}

// lastName returns the name that a path ends in, or its keys: oak for both woods.oak and woods["Oak"].
func lastName(path string) string {
	if _, keys, keyed := strings.Cut(path, "["); keyed {
		return source.Fold(strings.Trim(keys, `"]`))
	}
	return source.Fold(path[strings.LastIndexAny(path, ". ")+1:])
}

// Edits lists the differences between two rulesets, but not what is inside a new or removed declaration. It also
// returns the Verb for each thing of the rules after that is new or changed, as Result.Uses names things.
func Edits(before, after *runtime.Ruleset) (edits []Edit, verbs map[any]string) {
	verbs, listed := map[any]string{}, map[spot]bool{}
	for _, e := range findEdits(before.Model(), after.Model()) {
		if e.within != nil {
			continue
		}
		for _, thing := range e.after {
			verbs[thing] = e.Verb
		}
		if !listed[e.spot] {
			listed[e.spot], edits = true, append(edits, e.Edit)
		}
	}
	slices.SortFunc(edits, inFileOrder)
	return edits, verbs
}

func inFileOrder(a, b Edit) int {
	return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.What, b.What))
}
