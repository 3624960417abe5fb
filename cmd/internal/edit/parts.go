package edit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rules/lang/check"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
)

// part is a held part, with the lines that speak of it. The rulings are the choices of a part of their own.
type part struct {
	doc     *document
	rules   *model.Ruleset
	scope   *model.Scope
	holder  *part
	parts   []*part
	choices map[*model.Def]choice

	stmt     *syntax.Stmt // the line that holds it; nil for the design itself, and if only mentions hold it
	mentions []mention
	word     string // its key or first input, as written
	absent   bool   // an address names it, but the design does not hold it yet
}

// choice is where an input is set.
type choice struct {
	stmt   *syntax.Stmt
	value  source.Span // empty for an option's bare name
	isWord bool        // the value is the word after a part's name
}

// mention is a line that reaches into a part from outside, as plate[bow].points = 5 does.
type mention struct {
	stmt       *syntax.Stmt
	start, end int // of the square brackets, which may be absent
}

// target is what an address names: an input of a part or, with no def, the part.
type target struct {
	part *part
	def  *model.Def
	// The holder and kind of the last part on the way. They are known even if the last step does not pick just one.
	holder *part
	scope  *model.Scope
}

func headOf(stmt *syntax.Stmt) *syntax.Choose { return stmt.Head.(*syntax.Choose) } //nolint:errcheck,forcetypeassert // parts keep no other statement

func stepEnd(file *source.File, step syntax.Step) int {
	if step.Key == nil {
		return step.Name.End
	}
	return step.Key.End + strings.IndexByte(file.Text[step.Key.End:], ']') + 1
}

func targetEnd(stmt *syntax.Stmt) int {
	steps := headOf(stmt).Target
	return stepEnd(stmt.File, steps[len(steps)-1])
}

func (p *part) inner(scope *model.Scope, word string) *part {
	return &part{doc: p.doc, rules: p.rules, scope: scope, holder: p, word: word, choices: map[*model.Def]choice{}}
}

// find reads the text, and looks an address up in it.
func (f *File) find(address string) (target, error) {
	input, err := f.design.Input(address)
	if err != nil {
		return target{}, err
	}
	doc, rules := parse(f.text), f.design.Ruleset().Model()
	root := &part{doc: doc, rules: rules, scope: rules.Top, choices: map[*model.Def]choice{}}
	if def := input.Declaration(); def != nil && def.Kind == model.Ruling {
		for _, stmt := range doc.stmts {
			if head, ok := stmt.Head.(*syntax.Set); ok {
				root.choices[rules.Top.Block.Members[head.Name.Key]] = choice{stmt: stmt, value: head.Value.Span}
			}
		}
		return target{part: root, def: def}, nil
	}
	root.scope = rules.Top.Block.Members[syntax.Key(f.design.Part())].Inner.Scope
	root.read(root.scope.Block, doc.stmts)

	file := &source.File{Text: address}
	steps, _ := syntax.ParseAddress(file.Whole()) // Input has accepted it
	at, block := target{part: root, def: input.Declaration()}, root.scope.Block
	for i, step := range steps {
		def := block.Members[step.Name.Key]
		if block = def.Inner; def.Kind != model.Part {
			continue
		}
		if holder := at.part; holder.stmt != nil && headOf(holder.stmt).From != nil {
			return target{}, fmt.Errorf("the inner parts of this `%s` are in %s; change them there", holder.scope.Def.Name, headOf(holder.stmt).From.Text)
		}
		at.holder, at.scope = at.part, block.Scope
		if at.part, err = at.holder.pick(at.scope, keyText(file, step)); err != nil && i == len(steps)-1 {
			return at, err
		} else if err != nil {
			return target{}, err
		}
		if at.part.absent && at.scope.Key == nil && i < len(steps)-1 {
			return target{}, fmt.Errorf("the design holds no such `%s`", def.Name)
		}
	}
	return at, nil
}

func keyText(file *source.File, step syntax.Step) string {
	if step.Key == nil {
		return ""
	}
	return file.At(step.Key.Span).Text()
}

func (p *part) held(scope *model.Scope) []*part {
	return slices.DeleteFunc(slices.Clone(p.parts), func(inner *part) bool { return inner.scope != scope })
}

// place counts a part among its kind, from 1.
func (p *part) place() int { return slices.Index(p.holder.held(p.scope), p) + 1 }

// pick finds the inner part that the text in square brackets names, or else makes an absent one.
func (p *part) pick(scope *model.Scope, key string) (*part, error) {
	found := p.held(scope)
	place, err := strconv.Atoi(key)
	switch isPlace := err == nil && place > 0 && scope.Key == nil; {
	case isPlace && place <= len(found):
		return found[place-1], nil
	case isPlace, key != "" && scope.FirstInput() == nil, key == "" && scope.Key != nil && len(found) == 0:
		return nil, fmt.Errorf("the design holds no such `%s`", scope.Def.Name)
	case key != "":
		value := func(text string) any {
			value, _ := check.Literal(p.rules, text, scope.FirstInput().Type, syntax.Point)
			return value
		}
		found = slices.DeleteFunc(found, func(inner *part) bool { return inner.word == "" || !model.Same(value(inner.word), value(key)) })
	}
	switch len(found) {
	case 0:
		absent := p.inner(scope, key)
		absent.absent = true
		return absent, nil
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("the design holds more than one such `%s`; pick one by its place, as in `%[1]s[1]`", scope.Def.Name)
}

// read notes the parts and choices that lines make. It passes over lines that the rules refuse.
func (p *part) read(block *model.Block, stmts []*syntax.Stmt) {
	for _, stmt := range stmts {
		if head, ok := stmt.Head.(*syntax.Choose); ok {
			p.readSteps(block, stmt, head.Target)
		}
	}
}

func (p *part) readSteps(block *model.Block, stmt *syntax.Stmt, steps []syntax.Step) {
	if block == nil {
		return
	}
	switch def := block.Members[steps[0].Name.Key]; {
	case def == nil, def.Kind == model.Part && def.Inner == nil:
	case def.Kind == model.Part && len(steps) == 1:
		p.readPart(def.Inner.Scope, stmt, keyText(stmt.File, steps[0]))
	case def.Kind == model.Part:
		inner, err := p.pick(def.Inner.Scope, keyText(stmt.File, steps[0]))
		if err != nil || inner.absent && inner.scope.Key == nil {
			return
		}
		if inner.absent {
			inner.absent, p.parts = false, append(p.parts, inner)
		}
		inner.mentions = append(inner.mentions, mention{stmt, steps[0].Name.End, stepEnd(stmt.File, steps[0])})
		inner.readSteps(def.Inner, stmt, steps[1:])
	case len(steps) > 1:
		p.readSteps(def.Inner, stmt, steps[1:])
	default:
		chosen := choice{stmt: stmt}
		if value := headOf(stmt).Value; value != nil {
			chosen.value = value.Span
		}
		p.choose(def, chosen)
		p.read(def.Inner, stmt.Body)
	}
}

func (p *part) choose(def *model.Def, chosen choice) {
	if _, twice := p.choices[def]; twice {
		return
	}
	if p.choices[def] = chosen; def == p.scope.FirstInput() {
		p.word = chosen.stmt.File.At(chosen.value).Text()
	}
}

func (p *part) readPart(scope *model.Scope, stmt *syntax.Stmt, key string) {
	inner := p.inner(scope, key)
	inner.stmt = stmt
	if word := headOf(stmt).First; word != nil && scope.FirstInput() != nil {
		inner.choose(scope.FirstInput(), choice{stmt, word.Span, true})
	}
	inner.read(scope.Block, stmt.Body)
	if inner.word != "" && scope.FirstInput() != nil {
		if _, mistake := check.Literal(p.rules, inner.word, scope.FirstInput().Type, syntax.Point); mistake != nil {
			return // the design does not hold it either, so it takes no place
		}
	}
	p.parts = append(p.parts, inner)
}

// renumber makes each mention of a part without a key pick it by its new place.
func (p *part) renumber(scope *model.Scope, newPlace func(int) int) (changes []change) {
	if scope.Key != nil {
		return nil
	}
	for i, inner := range p.held(scope) {
		for _, m := range inner.mentions {
			changes = append(changes, change{source.Span{Start: m.start, End: m.end}, fmt.Sprintf("[%d]", newPlace(i+1))})
		}
	}
	return changes
}

// addChoice sets an input for the first time, inside the braces of the nearest option that has a line.
func (p *part) addChoice(def *model.Def, value string) change {
	if def.Kind == model.Ruling {
		return p.doc.addLine(nil, isHeader, "set "+def.Name+" = "+value)
	}
	if value = " = " + value; value == " = yes" {
		value = ""
	}
	for guard := def.Guard; guard != nil; guard = guard.Guard {
		if chosen, exists := p.choices[guard]; exists {
			return p.doc.addLine(chosen.stmt, anyLine, strings.TrimPrefix(def.Path, guard.Path+".")+value)
		}
	}
	return p.addLine(def.Path+value, func(stmt *syntax.Stmt) bool { return p.kindHeld(stmt) == nil && is[*syntax.Choose](stmt) })
}

// addPart holds a part after the last of its kind.
func (p *part) addPart(scope *model.Scope, line string) change {
	return p.addLine(line, func(stmt *syntax.Stmt) bool { return p.kindHeld(stmt) == scope })
}

// kindHeld returns the kind of inner part that a line is about, or nil.
func (p *part) kindHeld(stmt *syntax.Stmt) *model.Scope {
	if head, ok := stmt.Head.(*syntax.Choose); ok {
		if def := p.scope.Block.Members[head.Target[0].Name.Key]; def != nil && def.Kind == model.Part && def.Inner != nil {
			return def.Inner.Scope
		}
	}
	return nil
}

func (p *part) addLine(line string, alike func(*syntax.Stmt) bool) change {
	if p.stmt != nil || p.holder == nil {
		return p.doc.addLine(p.stmt, alike, line)
	}
	// The part has no braces, so the line reaches it from its holder. A count stays in front.
	count, rest, counted := strings.Cut(line, " x ")
	if _, err := strconv.Atoi(count); counted && err == nil {
		count += " x "
	} else {
		count, rest = "", line
	}
	return p.holder.addPart(p.scope, count+p.scope.Def.Name+"["+p.word+"]."+rest)
}
