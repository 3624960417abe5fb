package runtime

import (
	"path"
	"slices"
	"strings"

	"rules/lang/load"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/runtime/internal/eval"
)

// maxIncluded bounds the design files that one design reads.
const maxIncluded = 200

// binder turns the lines of a design file, or of an example, into choices.
type binder struct {
	library *Library
	log     source.Log
	d       *Design

	lines    map[choice]source.Place // where each choice was made
	reading  []string                // the files being included, outermost first
	included int
	size     int // of the files included
	parts    int
	example  bool
}

type choice struct {
	held *eval.Held
	def  *model.Def
}

// header is a design file, cut into what names its part and rules, and the rest.
type header struct {
	file  *source.File
	part  *syntax.Name
	title string
	uses  []load.Ref
	stmts []*syntax.Stmt
}

func (b *binder) readHeader(file *source.File) header {
	h, errors := header{file: file}, b.log.Errors()
	for _, stmt := range syntax.ParseDesign(file, &b.log).Stmts {
		switch head := stmt.Head.(type) {
		case *syntax.Design:
			if h.part != nil {
				b.log.Errorf(stmt.Place, "a file holds one design").Also(file.At(h.part.Span), "the first one")
				continue
			}
			h.part, h.title = &head.Part, head.Name.Or(strings.TrimSuffix(path.Base(file.Path), path.Ext(file.Path)))
		case *syntax.Use:
			for _, ref := range head.Refs {
				h.uses = append(h.uses, load.Ref{Text: ref.Text, Dir: path.Dir(file.Path), At: file.At(ref.Span)})
			}
		default:
			h.stmts = append(h.stmts, stmt)
		}
	}
	if h.part == nil && b.log.Errors() == errors {
		b.log.Errorf(file.At(source.Span{}), "this file does not say what it designs").Hintf("open it with `design PART \"Name\"`, then `use \"ruleset\"`")
	}
	return h
}

// design returns nil if the rules have no such part. A nil part means the top of the ruleset.
func (b *binder) design(rules *Ruleset, file *source.File, part *syntax.Name, title string, stmts []*syntax.Stmt) *Design {
	var name syntax.Name
	if part != nil {
		name = *part
	}
	d, err := rules.NewDesign(name.Text, title)
	if err != nil {
		p := Problems(err)[0]
		b.log.Errorf(file.At(name.Span), "%s", p.Message).Hint = p.Hint
		return nil
	}
	d.File, b.d, b.lines, b.reading = file.Name, d, map[choice]source.Place{}, []string{file.Path}
	b.bind(d.root(), d.root().Scope.Block, stmts)
	if d.tooLarge() {
		b.report(file.At(name.Span), tooManyParts())
		return nil
	}
	return d
}

// report logs a mistake, at a place if it has none. It returns whether there was none.
func (b *binder) report(at source.Place, mistake *source.Diagnostic) bool {
	if mistake != nil {
		if mistake.Place.File == nil {
			mistake.Place = at
		}
		b.log.Add(mistake)
	}
	return mistake == nil
}

func (b *binder) bind(held *eval.Held, block *model.Block, stmts []*syntax.Stmt) {
	for _, stmt := range stmts {
		if b.log.Full() || b.parts > MaxParts {
			return
		}
		switch head := stmt.Head.(type) {
		case *syntax.Choose:
			b.choose(held, block, stmt, head)
		case *syntax.Set:
			b.setRuling(stmt, head)
		case *syntax.Waive:
			b.waive(held, block, stmt, head)
		case *syntax.Expect:
			if !b.example || held != b.d.root() || block.Guard != nil {
				b.log.Errorf(stmt.Place, "`expect` belongs directly inside an example, in a rule file")
			}
		default:
			b.log.Errorf(stmt.Place, "this line belongs at the top of a design file")
		}
	}
}

func (b *binder) setRuling(stmt *syntax.Stmt, head *syntax.Set) {
	top := b.d.rules.model.Top
	def := top.Block.Members[head.Name.Key]
	switch {
	case len(b.reading) > 1: // the host's rulings hold
	case def == nil || def.Kind != model.Ruling:
		var names []string
		for _, ruling := range top.Inputs {
			names = append(names, ruling.Name)
		}
		mistake := b.log.Errorf(stmt.File.At(head.Name.Span), "there is no ruling `%s`", head.Name.Text).Suggest(head.Name.Text, names)
		if b.d.root().Scope.Block.Members[head.Name.Key] != nil {
			mistake.Hintf("an input is set without `set`: `%s = …`", head.Name.Text)
		}
	default:
		b.give(b.d.top, def, stmt.Place, stmt.File.At(head.Value.Span))
	}
}

// give sets an input from the text at a place or, with no place, switches it on.
func (b *binder) give(held *eval.Held, def *model.Def, line, text source.Place) {
	if first, twice := b.lines[choice{held, def}]; twice && first.File == line.File {
		b.log.Errorf(line, "`%s` is set twice", def.Name).Also(first, "first set here")
		return
	}
	b.lines[choice{held, def}] = line
	var value any = true
	if text.File != nil {
		var mistake *source.Diagnostic
		if value, mistake = literalFor(b.d.rules.model, def, text.Text(), syntax.Point); !b.report(text, mistake) {
			return
		}
	}
	held.Given[def.Unmodified().Slot] = value
}

func (b *binder) choose(held *eval.Held, block *model.Block, stmt *syntax.Stmt, head *syntax.Choose) {
	in, mistake := resolve(b.d.rules.model, block, stmt.File, head.Target, false)
	if !b.report(stmt.Place, mistake) {
		return
	}
	route := in.route
	if in.def == nil {
		route = route[:len(route)-1]
	}
	if held, mistake = follow(held, route); !b.report(stmt.Place, mistake) {
		return
	}
	line := stmt.File.At(source.Span{Start: stmt.Start, End: head.Target[len(head.Target)-1].Name.End})
	switch def := in.def; {
	case def == nil:
		b.holdPart(held, in.route[len(route)], stmt, head)
	case head.Count != nil || head.From != nil:
		b.log.Errorf(line, "`%s` is not an inner part, so it is not held by number or from a file", def.Name)
	case head.First != nil || head.Value == nil && !def.Type.Is(model.Bool):
		b.log.Errorf(line, "expected `=` and a value after `%s`", def.Name).Hintf("write `%s = …`", def.Name)
	case stmt.Braces && def.Inner == nil:
		b.log.Errorf(line, "`%s` is an input, and has no braces", def.Name)
	case def == def.Scope.Key && route != nil:
		b.log.Errorf(line, "a part's key cannot be changed")
	default:
		var text source.Place
		if head.Value != nil {
			text = stmt.File.At(head.Value.Span)
		}
		b.give(held, def, line, text)
		b.bind(held, def.Inner, stmt.Body)
	}
}

func (b *binder) holdPart(holder *eval.Held, h hop, stmt *syntax.Stmt, head *syntax.Choose) {
	held, name, errors := eval.NewHeld(h.scope), h.scope.Def.Name, b.log.Errors()
	if head.Count != nil {
		count, fits := head.Count.Digits.Value.Int64()
		if held.Count = int(min(count, 2*MaxParts)); !head.Count.Digits.Value.Whole() {
			b.log.Errorf(stmt.File.At(head.Count.Digits.Span), "a count is a whole number")
		} else if !fits {
			held.Count = 2 * MaxParts
		}
	}
	if b.parts += weightOf(h.scope); b.parts > MaxParts {
		b.report(stmt.Place, tooManyParts())
		return
	}
	switch first := h.scope.FirstInput(); {
	case head.Value != nil || h.place != 0:
		b.log.Errorf(stmt.Place, "`%s` is an inner part", name).Hintf("hold it with `%s \"Kind\" { … }`, or `2 x %s`", name, name)
	case head.From != nil:
		b.include(held, stmt.File.At(head.From.Span), head.From.Text)
	case head.First != nil && h.key != nil:
		b.log.Errorf(stmt.File.At(head.First.Span), "`%s` is set twice", first.Name)
	case head.First != nil && first == nil:
		b.log.Errorf(stmt.File.At(head.First.Span), "a `%s` has no input for this to set", name)
	case head.First != nil:
		b.give(held, first, stmt.File.At(head.First.Span), stmt.File.At(head.First.Span))
	}
	if h.key != nil {
		first := h.scope.FirstInput()
		held.Given[first.Unmodified().Slot], b.lines[choice{held, first}] = h.key, stmt.File.At(head.Target[len(head.Target)-1].Key.Span)
	}
	if b.bind(held, h.scope.Block, stmt.Body); b.log.Errors() == errors || firstGiven(held) != nil {
		b.report(stmt.Place, hold(holder, held))
	}
}

// include makes a held part's choices from another design file.
func (b *binder) include(held *eval.Held, at source.Place, ref string) {
	name := load.Join(path.Dir(at.File.Path), ref)
	switch b.included++; {
	case !strings.EqualFold(path.Ext(name), ".veh"):
		b.log.Errorf(at, "a design file's name must end in .veh")
		return
	case slices.Contains(b.reading, name):
		b.log.Errorf(at, "this design holds itself, directly or through other files")
		return
	case b.included > maxIncluded:
		b.log.Errorf(at, "a design may read other designs at most %d times", maxIncluded)
		return
	}
	file, err := b.library.finder().Read(name)
	if err != nil {
		b.log.Errorf(at, "%v", err)
		return
	}
	if b.size += len(file.Text); b.size > source.MaxSize {
		b.log.Errorf(at, "the designs read here come to more than 4 MB, which is the limit")
		return
	}
	h := b.readHeader(file)
	if h.part == nil {
		return
	}
	for scope := held.Scope; syntax.Key(scope.Def.Name) != h.part.Key; scope = scope.Like {
		if scope.Like == nil {
			b.log.Errorf(at, "%s designs a `%s`, which `%s` is not like", file.Name, h.part.Text, held.Scope.Def.Name)
			return
		}
	}
	b.reading = append(b.reading, name)
	b.bind(held, held.Scope.Block, h.stmts)
	b.reading = b.reading[:len(b.reading)-1]
}

func (b *binder) waive(held *eval.Held, block *model.Block, stmt *syntax.Stmt, head *syntax.Waive) {
	rule := head.Rule.Key()
	if block.Guard != nil {
		rule = syntax.Key(block.Guard.Path) + "." + rule
	}
	if b.report(stmt.File.At(head.Rule.Span), findRule(held.Scope, rule)) {
		b.d.waivers = append(b.d.waivers, waiver{held, syntax.Key(rulePrefix(held.Scope)) + rule, head.Reason.Text})
	}
}

// rulePrefix returns the inner parts that lead to a scope from the part designed, each with its dot.
func rulePrefix(scope *model.Scope) string {
	if scope.Depth < 2 {
		return ""
	}
	return rulePrefix(scope.Parent) + scope.Def.Name + "."
}

func ruleNames(scope *model.Scope, prefix string) (names []string) {
	for _, check := range scope.Checks {
		names = append(names, prefix+check.Path)
	}
	for _, input := range scope.Inputs {
		names = append(names, prefix+input.Path)
	}
	for _, part := range scope.Parts {
		names = append(names, ruleNames(part.Inner.Scope, prefix+part.Name+".")...)
	}
	return names
}

// findRule returns a mistake unless a path names a rule or an input, from a part.
func findRule(scope *model.Scope, key string) *source.Diagnostic {
	names := ruleNames(scope, "")
	if slices.ContainsFunc(names, func(name string) bool { return syntax.Key(name) == key }) {
		return nil
	}
	mistake := source.Errorf(source.Place{}, "there is no rule `%s`", key).Suggest(key, names)
	if i := slices.IndexFunc(names, func(name string) bool { return strings.HasSuffix(syntax.Key(name), "."+key) }); i >= 0 {
		mistake.Hintf("did you mean `%s`?", names[i])
	}
	return mistake
}
