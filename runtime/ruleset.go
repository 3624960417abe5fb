package runtime

import (
	"sync"

	"rules/lang/check"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/runtime/internal/eval"
)

// Ruleset is a stack of layers, checked and ready. It is read-only, and safe for concurrent use.
type Ruleset struct {
	model    *model.Ruleset
	library  *Library
	layers   []Layer
	warnings []Problem
	machines eval.Pool
	formulas sync.Map // formulaKey to *Formula
	listings sync.Map // *model.Scope to []*model.Def
}

// Layer says which copy of a ruleset was loaded.
type Layer struct {
	Name    string
	Title   string
	Origin  string // its path, or built-in:NAME
	Credits []string
	Named   bool // it was asked for, and not only extended
}

// Layers lists the layers, lowest first.
func (r *Ruleset) Layers() []Layer { return r.layers }

func newRuleset(checked *model.Ruleset, library *Library, warnings []Problem) *Ruleset {
	r := &Ruleset{model: checked, library: library, warnings: warnings}
	for _, l := range checked.Layers {
		r.layers = append(r.layers, Layer{l.Name, l.Title, l.Origin, l.Credits, l.Named})
	}
	return r
}

// Warnings returns the doubts that loading raised.
func (r *Ruleset) Warnings() []Problem { return r.warnings }

// Model returns the checked declarations, for tools that list, document or edit rules. Nothing in it may be changed.
func (r *Ruleset) Model() *model.Ruleset { return r.model }

// NewDesign starts a design of a part, with nothing chosen. With no part, it reads the top of the ruleset.
func (r *Ruleset) NewDesign(part, name string) (*Design, error) {
	d := &Design{Name: name, rules: r, top: eval.NewHeld(r.model.Top)}
	if part == "" {
		return d, nil
	}
	def := r.model.Top.Block.Members[syntax.Key(part)]
	if def == nil || def.Kind != model.Part {
		var names []string
		for _, def := range r.model.Top.Parts {
			names = append(names, def.Name)
		}
		mistake := source.Errorf(source.Place{}, "these rules have no part `%s` to design", part).Hintf("the parts are: %s", source.FirstOf(names))
		return nil, errorOf(mistake.Suggest(part, names))
	}
	d.top.Parts = []*eval.Held{eval.NewHeld(def.Inner.Scope)}
	return d, nil
}

// Formula is a checked formula about a kind of part. Any design of that part under the same Ruleset can use it.
type Formula struct {
	Text    string
	formula *model.Formula
}

// Random reports whether the formula depends on a roll, and so has Odds but no one value.
func (f *Formula) Random() bool { return f.formula.Root.Random }

// Type returns the type of the formula's value.
func (f *Formula) Type() model.Type { return f.formula.Root.Type }

type formulaKey struct {
	scope *model.Scope
	text  string
}

func (r *Ruleset) formula(scope *model.Scope, text string) (*Formula, error) {
	if known, ok := r.formulas.Load(formulaKey{scope, text}); ok {
		return known.(*Formula), nil
	}
	file := &source.File{Name: "formula", Text: text}
	node, mistake := syntax.ParseFormula(file.Whole())
	if mistake != nil {
		return nil, errorOf(mistake)
	}
	var log source.Log
	f := &Formula{text, check.Formula(r.model, scope, file, node, &log)}
	if log.Errors() > 0 {
		return nil, &Error{Problems: problemsOf(&log)}
	}
	r.formulas.Store(formulaKey{scope, text}, f)
	return f, nil
}

// listing returns the inputs and values of a part that have one plain value.
func (r *Ruleset) listing(scope *model.Scope) []*model.Def {
	if known, ok := r.listings.Load(scope); ok {
		return known.([]*model.Def)
	}
	var defs []*model.Def
	for _, list := range [][]*model.Def{scope.Inputs, scope.Values} {
		for _, def := range list {
			if !def.Random && def.Kind != model.When && (def.Type.Kind != model.PartOf || def.Type.Scope.Def.Kind == model.Part) {
				defs = append(defs, def)
			}
		}
	}
	r.listings.Store(scope, defs)
	return defs
}
