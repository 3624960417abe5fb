package layer

import (
	"slices"
	"strings"

	"rules/lang/load"
	"rules/lang/source"
	"rules/lang/syntax"
)

// Merge applies the layers and returns the top of the ruleset.
func Merge(layers []*load.Layer, log *source.Log) *Block {
	m, top := merger{log: log}, &Block{}
	m.top = top
	for _, layer := range layers {
		var stmts []Written
		for _, file := range layer.Files {
			stmts = append(stmts, Written{Layer: layer}.inside(append(slices.Clip(file.Stmts), hoisted(file.Stmts)...))...)
		}
		m.apply(top, stmts)
	}
	m.copyModels([]*Item{{Body: top}})
	return top
}

// isGlobal reports whether a statement concerns the whole ruleset, wherever it is written.
func isGlobal(stmt *syntax.Stmt) bool {
	switch head := stmt.Head.(type) {
	case *syntax.Unit, *syntax.Table, *syntax.Choice, *syntax.Set:
		return true
	case *syntax.Input:
		return head.Ruling
	}
	return false
}

// hoisted returns the global declarations that stand between the braces of these.
func hoisted(stmts []*syntax.Stmt) (global []*syntax.Stmt) {
	for _, stmt := range stmts {
		if _, isExample := stmt.Head.(*syntax.Example); isExample {
			continue
		}
		for _, inner := range stmt.Body {
			if _, isSet := inner.Head.(*syntax.Set); isGlobal(inner) && !isSet && inner.Verb == syntax.Declare {
				global = append(global, inner)
			}
		}
		global = append(global, hoisted(stmt.Body)...)
	}
	return global
}

type merger struct {
	log    *source.Log
	top    *Block
	copied int
}

func (w Written) inside(body []*syntax.Stmt) []Written {
	stmts := make([]Written, len(body))
	for i, stmt := range body {
		stmts[i] = Written{stmt, w.Layer, w.Via}
	}
	return stmts
}

// apply applies one layer's statements to a block.
func (m *merger) apply(b *Block, stmts []Written) {
	var phases [4][]Written
	opened := openings{}
	for _, w := range stmts {
		_, isSet := w.Head.(*syntax.Set)
		switch {
		case !m.belongs(b, w), m.reachesInside(b, w, &opened):
		case w.Verb == syntax.Remove:
			phases[0] = append(phases[0], w)
		case w.Verb == syntax.Declare && !isSet:
			phases[1] = append(phases[1], w)
		case w.Verb == syntax.Override:
			phases[2] = append(phases[2], w)
		default:
			phases[3] = append(phases[3], w)
		}
	}
	for phase, do := range []func(*Block, Written){m.remove, m.add, m.override, m.change} {
		for _, w := range phases[phase] {
			do(b, w)
		}
	}
	for _, name := range opened.order {
		m.open(b, opened.byName[name])
	}
}

// belongs reports whether a statement is a declaration or change that may stand in b.
func (m *merger) belongs(b *Block, w Written) bool {
	declares := true
	switch w.Head.(type) {
	case *syntax.Ruleset, *syntax.Extends, *syntax.Credit, *syntax.Example:
		declares = false
	}
	_, path := identify(w.Head)
	switch {
	case isGlobal(w.Stmt) && b != m.top:
		if _, isSet := w.Head.(*syntax.Set); isSet || w.Verb != syntax.Declare {
			m.log.Errorf(w.Place, "this changes the whole ruleset, so it belongs at the top, outside any braces")
		}
	case !declares && b != m.top:
		m.log.Errorf(w.Place, "this belongs at the top of the ruleset, outside any braces")
	case w.Verb == syntax.Extend && Noun(w.Head) != "table":
		m.log.Errorf(w.Place, "only a table or a choice can be extended").Hintf("to add to a part or an option, write `amend`")
	case w.Verb != syntax.Declare && !declares:
		m.log.Errorf(w.Place, "`%s` does not apply to this", w.Verb)
	case len(path) > 0 && syntax.Reserved(path[len(path)-1].Key):
		m.log.Errorf(w.File.At(path[len(path)-1].Span), "`%s` is one of the language's own words, and cannot be a name", path[len(path)-1].Text)
	default:
		return declares
	}
	return false
}

// openings gathers, for each block that a layer amends, all that it says there.
type openings struct {
	order  []string
	byName map[string]*opening
}

type opening struct {
	first Written
	name  syntax.Name
	kinds []Written // the amendments that say what they expect to open
	stmts []Written
}

// reachesInside sets aside an amendment, or a change with a dotted path, for the block that it names.
func (m *merger) reachesInside(b *Block, w Written, opened *openings) bool {
	_, path := identify(w.Head)
	target, isTarget := w.Head.(*syntax.Target)
	amends := isTarget && w.Verb == syntax.Amend
	if len(path) < 2 && !amends {
		return false
	}
	if item := b.Find(Names, path[0].Key); w.Verb == syntax.Remove && item != nil && Noun(item.Head) == "table" {
		return false
	}
	if w.Verb == syntax.Declare {
		m.log.Errorf(w.File.At(path[0].Through(path[len(path)-1].Span)), "a new name cannot have a dot in it").
			Hintf("to change it write `override`, or a modifier such as `becomes`; to add to `%s`, amend it", path[0].Text)
		return true
	}
	o := opened.byName[path[0].Key]
	if o == nil {
		if opened.byName == nil {
			opened.byName = map[string]*opening{}
		}
		o = &opening{first: w, name: path[0]}
		opened.order, opened.byName[path[0].Key] = append(opened.order, path[0].Key), o
	}
	if len(path) == 1 {
		if o.stmts = append(o.stmts, w.inside(w.Body)...); target.Kind != "" {
			o.kinds = append(o.kinds, w)
		}
		return true
	}
	shorter, rest := *w.Stmt, syntax.Path{Span: path[1].Through(path[len(path)-1].Span), Names: path[1:]}
	switch head := w.Head.(type) {
	case *syntax.Value:
		inner := *head
		inner.Path, shorter.Head = rest, &inner
	case *syntax.Check:
		inner := *head
		inner.Path, shorter.Head = rest, &inner
	case *syntax.Target:
		inner := *head
		inner.Path, shorter.Head = rest, &inner
	}
	o.stmts = append(o.stmts, Written{&shorter, w.Layer, w.Via})
	return true
}

func (m *merger) open(b *Block, o *opening) {
	item := m.existing(b, o.first, Names, o.name)
	if item == nil {
		return
	}
	noun := Noun(item.Head)
	for _, w := range o.kinds {
		if kind := syntax.Key(w.Head.(*syntax.Target).Kind); kind != noun {
			m.log.Errorf(w.Place, "`%s` is not %s", o.name.Text, source.A(kind)).Hintf("write `amend %s %s`", noun, item.Name.Text)
		}
	}
	switch {
	case item.pending != nil:
		item.pending = append(item.pending, o.stmts)
	case item.Body != nil:
		m.apply(item.Body, o.stmts)
	default:
		m.log.Errorf(o.first.File.At(o.name.Span), "the %s `%s` has no braces to reach into", noun, o.name.Text).Hintf("to replace it, write `override`")
	}
}

// existing returns the item that a change names, and reports a change that hits nothing.
func (m *merger) existing(b *Block, w Written, space Space, name syntax.Name) *Item {
	item := b.Find(space, name.Key)
	if item != nil {
		if _, broken := item.Head.(*syntax.Broken); broken {
			return nil
		}
		return item
	}
	verb := string(w.Verb)
	if w.Verb == syntax.Declare {
		verb = "set"
	}
	if space == Modifiers {
		m.log.Errorf(w.Place, "this block has no such modifier of `%s` to %s", name.Text, verb)
		return nil
	}
	mistake := m.log.Errorf(w.File.At(name.Span), "there is no `%s` here to %s", name.Text, verb)
	if m.log.Full() {
		return nil
	}
	mistake.Suggest(name.Text, b.names(space, Checks))
	if b.Find(Checks, name.Key) != nil {
		mistake.Hintf("`%s` is a rule: write `%s require %s: …`", name.Text, verb, name.Text)
	} else if path := b.pathTo(name.Key); path != nil {
		mistake.Hintf("it is inside `%s`: put this line in `amend %s { … }`", strings.Join(path, "."), strings.Join(path, "."))
	}
	return nil
}

// pathTo returns the blocks that lead down to a name.
func (b *Block) pathTo(name string) []string {
	for _, item := range b.Items {
		if item.Body == nil {
			continue
		}
		if item.Body.Find(Names, name) != nil || item.Body.Find(Checks, name) != nil {
			return []string{item.Name.Text}
		}
		if path := item.Body.pathTo(name); path != nil {
			return slices.Insert(path, 0, item.Name.Text)
		}
	}
	return nil
}
