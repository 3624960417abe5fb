// Package layer applies layers, lowest first, to give one tree of declarations.
//
// Within a layer nothing may depend on order, so each block takes its statements in
// phases: removals, additions, overrides, settings, and last the amendments, gathered
// by what they open. Parts that are like others wait until every layer is in, then
// copy their model and replay what each layer said to them. Tables only collect their
// changes here: the checker applies those, because keys need types.
package layer

import (
	"slices"

	"rules/lang/load"
	"rules/lang/source"
	"rules/lang/syntax"
)

// Block is the declarations between a pair of braces, or at the top, as the layers leave them.
type Block struct {
	Items []*Item // in order of declaration
	named map[key]*Item
}

// Space is a namespace. Notes and sections have no names, and so none.
type Space uint8

// The namespaces of a block.
const (
	Names Space = iota
	Checks
	Units
	Modifiers
	Notes
	Sections
)

type key struct {
	space Space
	name  string
}

// Written is a statement, with what is needed to read it.
type Written struct {
	*syntax.Stmt
	Layer *load.Layer
	Via   []Via
}

// Via records that a statement was inherited by a part that is like another.
type Via struct {
	Copy  *syntax.Stmt // declares the part that inherited it
	Model string       // the key of the name that, in this statement, means the copy
	Hosts int          // how many parts hold the copy but not the model, and so are out of this statement's sight
}

// Item is one declaration.
type Item struct {
	Written
	Space Space
	Name  syntax.Name
	Below *Item  // what it overrode
	Body  *Block // of a part, option, when or function

	// Changes are, for a table, its extensions, amendments and removals; for a ruling, its settings.
	Changes []Written

	// For a part that is like another:
	Like    *Item
	Never   bool // it would be inside itself, so it has no body and is never held
	pending [][]Written
}

// Find returns the item with a name's key, or nil.
func (b *Block) Find(space Space, name string) *Item { return b.named[key{space, name}] }

func (b *Block) add(item *Item) {
	if b.named == nil {
		b.named = map[key]*Item{}
	}
	if b.Items = append(b.Items, item); item.Space < Notes {
		b.named[key{item.Space, item.Name.Key}] = item
	}
}

func (b *Block) remove(doomed func(*Item) bool) (found bool) {
	b.Items = slices.DeleteFunc(b.Items, func(item *Item) bool {
		if !doomed(item) {
			return false
		}
		delete(b.named, key{item.Space, item.Name.Key})
		found = true
		return true
	})
	return found
}

func (b *Block) names(spaces ...Space) (names []string) {
	for _, item := range b.Items {
		if slices.Contains(spaces, item.Space) {
			names = append(names, item.Name.Text)
		}
	}
	return names
}

// NamePlace returns where the item's name is written.
func (item *Item) NamePlace() source.Place { return item.File.At(item.Name.Span) }

// Noun says what a statement declares, in the language's own word.
func Noun(head any) string {
	switch head := head.(type) {
	case *syntax.Input:
		if head.Ruling {
			return "ruling"
		}
		return "input"
	case *syntax.Value:
		if head.Function {
			return "function"
		}
		return "value"
	case *syntax.Table, *syntax.Choice:
		return "table"
	case *syntax.Part:
		return "part"
	case *syntax.Option:
		return "option"
	case *syntax.When:
		return "when"
	case *syntax.Check:
		return "rule"
	case *syntax.Unit:
		return "unit"
	case *syntax.Modifier:
		return "modifier"
	}
	return "statement"
}

// Step returns the word for a modifier's step, which with its target names it within a block.
func Step(m *syntax.Modifier) string {
	op := syntax.Key(m.Op)
	if m.Verb != nil {
		op = m.Verb.Key
	}
	switch op {
	case "-=":
		return "+="
	case "/=":
		return "*="
	case "lower":
		return "raise"
	}
	return op
}

// identify returns the namespace of a declaration and the path to it, which is empty if it has no name.
func identify(head any) (Space, []syntax.Name) {
	path := syntax.PathOf(head)
	switch head := head.(type) {
	case *syntax.Check:
		return Checks, path
	case *syntax.Unit:
		return Units, path
	case *syntax.Modifier:
		return Modifiers, []syntax.Name{{Span: head.Target.Span, Text: head.Target.Last().Text, Key: head.Target.Key() + " " + Step(head)}}
	}
	if path == nil {
		return Notes, nil
	}
	return Names, path
}
