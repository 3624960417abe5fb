// Package edit changes the text of a design file as its author would: each change touches
// only the lines concerned, so comments, order and layout stay.
package edit

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/runtime"
)

// File is a design file being edited. Addresses and values are those of runtime.Design.Set.
// A change that returns an error leaves the text as it was.
type File struct {
	text   string
	design *runtime.Design
}

// New starts to edit a text. The design only says which part and rules the text is for, and is
// never changed. It may be nil for Rename, Use and RemoveLine.
func New(text string, design *runtime.Design) *File { return &File{text, design} }

// Blank returns the text of a design with nothing chosen.
func Blank(part, name string, uses ...string) string {
	return "design " + part + " " + syntax.Quote(name) + "\n" + useLine(uses) + "\n"
}

func (f *File) String() string { return f.text }

// Set changes an input, option or ruling, or how many of an inner part are held.
// A count of 0 removes the part.
func (f *File) Set(address, value string) error {
	input, err := f.design.Input(address)
	if err != nil {
		return err
	}
	parsed, err := input.Parse(value)
	if err != nil {
		return err
	}
	at, err := f.find(address)
	switch {
	case err != nil:
		return err
	case at.def == nil:
		return f.setCount(at, parsed.Exact())
	case at.def == at.def.Scope.Key && at.part.holder != nil:
		return errors.New("a part's key cannot be changed")
	}
	f.set(at.part, at.def, written(parsed, at.def.Type))
	return nil
}

// written spells a value for a line. A name is quoted unless it is plain words.
func written(value runtime.Value, t model.Type) string {
	odd := func(r rune) bool { return r != ' ' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if t.Is(model.RowOf) && value.Exists() && strings.ContainsFunc(value.String(), odd) {
		return syntax.Quote(value.String())
	}
	return value.Exact()
}

func (f *File) set(p *part, def *model.Def, value string) {
	var changes []change
	isFirst := p.holder != nil && def == p.scope.FirstInput()
	if isFirst {
		changes = p.holder.renumber(p.scope, func(place int) int { return place })
	}
	chosen, exists := p.choices[def]
	switch {
	case !exists && isFirst && p.stmt != nil && headOf(p.stmt).From == nil && isName(def.Type):
		changes = append(changes, insert(targetEnd(p.stmt), " "+syntax.Quote(syntax.Unquote(value))))
	case !exists:
		changes = append(changes, p.addChoice(def, value))
	case chosen.isWord && isName(def.Type):
		changes = append(changes, change{chosen.value, syntax.Quote(syntax.Unquote(value))})
	case chosen.value.End == 0 && value != "yes":
		changes = append(changes, insert(targetEnd(chosen.stmt), " = "+value))
	case chosen.value.End > 0:
		changes = append(changes, change{chosen.value, value})
	}
	f.apply(changes...)
}

func isName(t model.Type) bool { return t.Is(model.RowOf) || t.Is(model.Text) }

func (f *File) setCount(at target, text string) error {
	p := at.part
	count, err := strconv.Atoi(text)
	switch {
	case err != nil || count < 0 || count > runtime.MaxParts:
		return errors.New("a count is a whole number from 0 to 10,000")
	case count > 1 && p.scope.Key != nil:
		return fmt.Errorf("there can be only one `%s` for each %s", p.scope.Def.Name, p.scope.Key.Name)
	case count == 0:
		f.remove(p)
	case p.absent:
		f.apply(p.holder.addPart(p.scope, countOf(count)+partLine(p.scope, p.word)))
	case p.stmt != nil:
		f.apply(change{source.Span{Start: p.stmt.Start, End: headOf(p.stmt).Target[0].Name.Start}, countOf(count)})
	}
	return nil
}

func countOf(count int) string {
	if count == 1 {
		return ""
	}
	return strconv.Itoa(count) + " x "
}

func partLine(scope *model.Scope, word string) string {
	if word != "" && isName(scope.FirstInput().Type) {
		word = syntax.Quote(syntax.Unquote(word))
	}
	return strings.TrimSpace(scope.Def.Name + " " + word)
}

// Clear takes a choice back, so that its default holds. For an option, it takes back the choices inside it too.
func (f *File) Clear(address string) error {
	at, err := f.find(address)
	switch {
	case err != nil:
		return err
	case at.def == nil:
		return fmt.Errorf("`%s` is an inner part", address)
	case at.def == at.def.Scope.Key && at.part.holder != nil:
		return errors.New("a part's key cannot be changed")
	}
	// One line at a time, since each removal may take a comma or a pair of braces with it.
	for at.part.clearOne(f, at.def) {
		if at, err = f.find(address); err != nil {
			return nil //nolint:nilerr // the address named the part by the choice that is now gone
		}
	}
	return nil
}

func (p *part) clearOne(f *File, within *model.Def) bool {
	for _, def := range p.scope.Inputs {
		chosen, exists := p.choices[def]
		switch {
		case !exists || !inside(def, within):
			continue
		case chosen.isWord:
			changes := p.holder.renumber(p.scope, func(place int) int { return place })
			f.apply(append(changes, change{source.Span{Start: targetEnd(chosen.stmt), End: chosen.value.End}, ""})...)
		case p.stmt == nil && p.holder != nil && p.mentions[0].stmt == chosen.stmt && len(p.mentions) == 1:
			f.apply(change{source.Span{Start: p.mentions[0].end, End: chosen.stmt.End}, ""}) // the part stays held
		default:
			f.apply(p.doc.removal(chosen.stmt))
		}
		return true
	}
	return false
}

func inside(def, block *model.Def) bool {
	for ; def != nil; def = def.Guard {
		if def == block {
			return true
		}
	}
	return false
}

// Add holds one more of an inner part, such as gun or turret[1].gun, and returns its address.
// word sets its key or first input, and may be empty.
func (f *File) Add(address, word string) (added string, err error) {
	at, err := f.find(address)
	switch {
	case err != nil && at.holder == nil:
		return "", err
	case at.def != nil || strings.HasSuffix(address, "]"):
		return "", fmt.Errorf("`%s` is not a kind of inner part", address)
	}
	first := at.scope.FirstInput()
	if word != "" && first != nil {
		input, err := f.design.Input(address + "." + first.Path)
		if err != nil {
			return "", err
		}
		value, err := input.Parse(word)
		if err != nil {
			return "", err
		}
		word = written(value, first.Type)
	} else {
		word = ""
	}
	selector := strconv.Itoa(len(at.holder.held(at.scope)) + 1)
	if key := at.scope.Key; key != nil {
		if selector = word; word == "" {
			return "", fmt.Errorf("each `%s` needs its `%s`", at.scope.Def.Name, key.Name)
		} else if p, _ := at.holder.pick(at.scope, word); p != nil && !p.absent {
			return "", fmt.Errorf("there can be only one `%s` for %s", at.scope.Def.Name, word)
		}
	}
	f.apply(at.holder.addPart(at.scope, partLine(at.scope, word)))
	return address + "[" + selector + "]", nil
}

func (f *File) findPart(address string) (*part, error) {
	at, err := f.find(address)
	if err == nil && (at.def != nil || at.part.absent) {
		err = fmt.Errorf("the design holds no `%s`", address)
	}
	return at.part, err
}

// Remove takes out an inner part, with all that it holds.
func (f *File) Remove(address string) error {
	p, err := f.findPart(address)
	if err == nil {
		f.remove(p)
	}
	return err
}

func (f *File) remove(p *part) {
	if p.absent {
		return
	}
	gone := p.place()
	changes := p.holder.renumber(p.scope, func(place int) int {
		if place > gone {
			return place - 1
		}
		return place
	})
	if p.stmt != nil {
		changes = append(changes, p.doc.removal(p.stmt))
	}
	for _, m := range p.mentions {
		changes = append(changes, p.doc.removal(m.stmt))
	}
	f.apply(changes...)
}

// Copy holds a second part like this one, straight after it.
func (f *File) Copy(address string) error {
	p, err := f.findPart(address)
	if err != nil {
		return err
	}
	if key := p.scope.Key; key != nil {
		return fmt.Errorf("there can be only one `%s` for each %s", p.scope.Def.Name, key.Name)
	}
	copied := p.place()
	changes := p.holder.renumber(p.scope, func(place int) int {
		if place > copied {
			return place + 1
		}
		return place
	})
	changes = append(changes, p.doc.after(p.stmt, p.stmt.Text()))
	for _, m := range p.mentions {
		line := f.text[m.stmt.Start:m.start] + "[" + strconv.Itoa(copied+1) + "]" + f.text[m.end:m.stmt.End]
		changes = append(changes, p.doc.after(m.stmt, line))
	}
	f.apply(changes...)
	return nil
}

// change replaces a span of the text.
type change struct {
	source.Span
	text string
}

func insert(at int, text string) change { return change{source.Span{Start: at, End: at}, text} }

// apply makes changes together. Of two that overlap, the one that starts first covers both.
func (f *File) apply(changes ...change) {
	slices.SortStableFunc(changes, func(a, b change) int { return a.Start - b.Start })
	var b strings.Builder
	done := 0
	for _, c := range changes {
		if c.Start >= done {
			b.WriteString(f.text[done:c.Start])
			b.WriteString(c.text)
		}
		done = max(done, c.End)
	}
	f.text = b.String() + f.text[done:]
}
