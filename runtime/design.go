package runtime

import (
	"slices"

	"rules/lang/model"
	"rules/lang/source"
	"rules/runtime/internal/eval"
)

// MaxParts is how many inner parts one design may hold in all.
const MaxParts = 10_000

// Design is a set of choices for one part, under one Ruleset.
type Design struct {
	Name string
	File string // as shown to the user; empty if it was made in code
	// Warnings are doubts about how the design was read. They come first among its result's problems.
	Warnings []Problem

	rules   *Ruleset
	top     *eval.Held // its rulings, and the part
	waivers []waiver
}

type waiver struct {
	held   *eval.Held // the part that says it
	rule   string     // the key of its path from the part designed
	reason string
}

// Ruleset returns the rules that the design is under.
func (d *Design) Ruleset() *Ruleset { return d.rules }

// Part returns the name of the part designed.
func (d *Design) Part() string {
	if def := d.root().Scope.Def; def != nil {
		return def.Name
	}
	return ""
}

func (d *Design) root() *eval.Held {
	if len(d.top.Parts) == 0 {
		return d.top
	}
	return d.top.Parts[0]
}

// Declaration returns the part designed, as the rules declare it.
func (d *Design) Declaration() *model.Scope { return d.root().Scope }

// Clone returns a design that can be changed without changing d.
func (d *Design) Clone() *Design { return d.CloneInto(nil) }

// CloneInto is Clone for many designs in turn: it reuses the memory of an earlier clone, which may be nil.
func (d *Design) CloneInto(clone *Design) *Design {
	if clone == nil {
		clone = &Design{}
	}
	top, waivers := clone.top, clone.waivers
	*clone = *d
	clone.waivers = append(waivers[:0], d.waivers...)
	clone.top = clone.copyHeld(d.top, top)
	return clone
}

func (d *Design) copyHeld(h, clone *eval.Held) *eval.Held {
	if clone == nil {
		clone = &eval.Held{}
	}
	clone.Scope, clone.Given, clone.Count = h.Scope, append(clone.Given[:0], h.Given...), h.Count
	clone.Parts = slices.Grow(clone.Parts[:0], len(h.Parts))[:len(h.Parts)]
	for i, part := range h.Parts {
		clone.Parts[i] = d.copyHeld(part, clone.Parts[i])
	}
	for i := range d.waivers {
		if d.waivers[i].held == h {
			d.waivers[i].held = clone
		}
	}
	return clone
}

// Formula checks a formula as if it stood in the part designed.
func (d *Design) Formula(text string) (*Formula, error) { return d.rules.formula(d.root().Scope, text) }

// Set changes an input, option or ruling, or how many of an inner part are held. The value is
// typed as in a design file. The address is a name, or a path such as plate[bow].points.
func (d *Design) Set(address, value string) error {
	input, err := d.Input(address)
	if err != nil {
		return err
	}
	parsed, err := input.Parse(value)
	if err != nil {
		return err
	}
	return d.Put(input, parsed)
}

// Add holds count more of an inner part, as a design's line `2 x gun "Falconet"` does,
// and returns its address for Set. first may be empty.
func (d *Design) Add(part, first string, count int) (address string, err error) {
	input, err := d.Input(part)
	if err != nil {
		return "", err
	}
	last := input.route[max(len(input.route)-1, 0):]
	if input.def != nil || last[0].key != nil || last[0].place != 0 {
		return "", errorOf(source.Errorf(source.Place{}, "`%s` is not an inner part", part))
	}
	holder, mistake := follow(d.root(), input.route[:len(input.route)-1])
	if mistake != nil {
		return "", errorOf(mistake)
	}
	held := eval.NewHeld(last[0].scope)
	held.Count = max(count, 0)
	if first != "" {
		mistake = setFirst(d.rules.model, held, first)
	}
	if mistake == nil {
		mistake = hold(holder, held)
	}
	if mistake == nil && d.tooLarge() {
		holder.Parts, mistake = holder.Parts[:len(holder.Parts)-1], tooManyParts()
	}
	if mistake != nil {
		return "", errorOf(mistake)
	}
	return part + selector(holder, held), nil
}

// hold adds an inner part, unless its key is taken or there are too many of it.
func hold(holder, held *eval.Held) *source.Diagnostic {
	if key := held.Scope.Key; key != nil {
		value := firstGiven(held)
		switch {
		case value == nil || value == any(model.None):
			return source.Errorf(source.Place{}, "each `%s` needs its `%s`", held.Scope.Def.Name, key.Name).Hintf("write it after the name: `%s NAME { … }`", held.Scope.Def.Name)
		case held.Count > 1 || len(matching(holder, hop{scope: held.Scope, key: value})) > 0:
			return source.Errorf(source.Place{}, "there can be only one `%s` for %s", held.Scope.Def.Name, model.Show(value, key.Type, model.Format{}))
		}
	}
	if partsIn(held) > MaxParts {
		return tooManyParts()
	}
	holder.Parts = append(holder.Parts, held)
	return nil
}

func tooManyParts() *source.Diagnostic {
	return source.Errorf(source.Place{}, "a design may hold at most 10,000 parts in all")
}

func (d *Design) tooLarge() bool { return partsIn(d.root())-weightOf(d.root().Scope) > MaxParts }

// weightOf counts a part once more for each 500 values that it has room for.
func weightOf(part *model.Scope) int { return 1 + len(part.Slots)/500 }

// partsIn counts a held part and all that it holds, up to just past the limit.
func partsIn(h *eval.Held) int {
	each := weightOf(h.Scope)
	for _, part := range h.Parts {
		each += partsIn(part)
	}
	return min(min(h.Count, 2*MaxParts)*min(each, 2*MaxParts), 2*MaxParts)
}

func firstGiven(h *eval.Held) any {
	if first := h.Scope.FirstInput(); first != nil {
		return h.Given[first.Unmodified().Slot]
	}
	return nil
}
