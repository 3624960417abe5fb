package lsp

import (
	"maps"
	"slices"

	"rules/lang/check"
	"rules/lang/model"
	"rules/lang/syntax"
	"rules/stdlib"
	"rules/stdlib/unit"
)

// offer is all that could be written at a site, nearest first. Completion lists it,
// and a name that the checker did not record is looked up in it.
type offer struct {
	things   []thing
	keywords []string
	// alone is where a value that stands alone starts, as in `hull = Spider Silk`, or else 0.
	alone  int
	quoted bool // a row is written in quotes there
}

var (
	ruleKeywords = []string{
		"ruleset", "extends", "source", "unit", "choice", "table", "ruling", "part", "input", "option", "when", "require", "warn",
		"note", "sheet", "example", "override", "amend", "extend", "remove", "set", "raise", "lower", "round",
	}
	formulaKeywords = []string{"if", "then", "else", "and", "or", "not", "for", "in", "yes", "no", "none", "original"}
	typeKeywords    = []string{"number", "whole", "bool", "text", "dice", "list of"}
)

func (s *site) offer() offer {
	first, last, equals := s.first(), s.last(), s.index("=")
	switch {
	case last.text == ".":
		return offer{things: s.membersOf(s.before[:len(s.before)-1])}
	case s.column != nil:
		return s.inCell()
	case first == "set" && equals < 0:
		return offer{things: keep(inBlock(s.rules.Top.Block), ofKind(model.Ruling))}
	case len(s.before) == 1 && (first == "design" || first == "example"), last.text == "like":
		return offer{things: keep(s.visible(), ofKind(model.Part))}
	case first == "waive", first == "expect" && len(s.before) == 2 && (last.text == "broken" || last.text == "warning"):
		rules := keep(inBlock(s.block), isCheck)
		return offer{things: append(rules, keep(inBlock(s.block), ofKind(model.Input, model.Option, model.When, model.Part))...)}
	case s.choices && first != "expect", first == "set":
		return s.inChoice(equals)
	case last.Kind == syntax.Digits || last.text == "per":
		return offer{things: s.units()}
	case s.atType():
		return offer{things: append(keep(s.visible(), ofKind(model.TableName, model.Part)), s.units()...), keywords: typeKeywords}
	case first == "" && !s.choices:
		return offer{things: append(s.visible(), keep(inBlock(s.block), isCheck)...), keywords: ruleKeywords}
	}
	return s.inFormula()
}

func (s *site) inFormula() offer {
	return offer{things: slices.Concat(rowsOf(s.expected()), s.visible(), thingsOf(stdlib.Functions)), keywords: formulaKeywords}
}

func (s *site) inCell() offer {
	t, start := s.column.Type, s.typing.Start
	if s.column.Index == 0 && len(s.column.Table.Keys) == 0 {
		t = model.Type{Kind: model.RowOf, Table: s.column.Table}
	}
	for _, w := range slices.Backward(s.before) {
		if w.text == ";" {
			break
		}
		start = int(w.Start)
	}
	switch {
	case t.Kind == model.RowOf || t.Kind == model.Bool || t.Kind == model.Text:
		return valuesOf(t, start)
	case s.last().Kind == syntax.Digits:
		return offer{things: s.units()}
	}
	return s.inFormula()
}

func valuesOf(t model.Type, start int) offer {
	if t.Kind == model.Bool {
		return offer{keywords: []string{"yes", "no"}}
	}
	return offer{things: rowsOf(t), alone: start}
}

// inChoice offers for a line of a design.
func (s *site) inChoice(equals int) offer {
	words, startOf := s.before, func(rest []word) int {
		if len(rest) > 0 {
			return int(rest[0].Start)
		}
		return s.typing.Start
	}
	if len(words) > 1 && words[0].Kind == syntax.Digits {
		words = words[2:]
	}
	if equals >= 0 {
		t := typeOf(s.follow(s.before[:equals]))
		if t.Kind == model.Number && s.last().Kind == syntax.Digits {
			return offer{things: keep(s.units(), func(u thing) bool { return measures(u.(*model.UnitName), t) })}
		}
		return valuesOf(t, startOf(s.before[equals+1:]))
	}
	if len(words) == 0 {
		keywords := []string{"design", "use", "set", "waive"}
		if !isDesign(s.file.Path) {
			keywords = []string{"expect", "set", "waive"}
		}
		return offer{things: keep(inBlock(s.block), ofKind(model.Input, model.Option, model.Part)), keywords: keywords}
	}
	part := typeOf(s.follow(words[:1])).Scope
	if part == nil || part.FirstInput() == nil {
		return offer{}
	}
	if rest := words[1:]; len(rest) > 0 && rest[0].text == "[" {
		return valuesOf(part.FirstInput().Type, startOf(rest[1:]))
	}
	o := valuesOf(part.FirstInput().Type, startOf(words[1:]))
	o.quoted = true
	return o
}

func measures(u *model.UnitName, t model.Type) bool {
	_, convertible := t.Unit.To(unit.Unit{{Def: u.Def, Power: 1}})
	return convertible
}

// atType reports whether a colon that takes a type is just before, and not one that takes a condition or a list.
func (s *site) atType() bool {
	if last := s.last().text; last != ":" && last != "of" || s.before[0].Kind != syntax.Word {
		return false
	}
	return !slices.Contains([]string{"require", "warn", "when", "choice"}, s.first())
}

func (s *site) units() (things []thing) {
	for _, units := range []map[string]*model.UnitName{s.rules.Units, check.StandardUnits()} {
		for _, key := range slices.Sorted(maps.Keys(units)) {
			things = append(things, units[key])
		}
	}
	return things
}

// visible returns what a bare name can read, from the inside out.
func (s *site) visible() (things []thing) {
	if s.column != nil && s.column.Scope != nil {
		things = slices.Concat(thingsOf(s.column.Scope.Params), thingsOf(s.column.Table.Columns))
	}
	for b := s.block; b != nil; b = b.Parent {
		things = append(things, thingsOf(b.Order)...)
	}
	// A half-written line such as `ship.` is taken to declare its first word, which must not hide the real one.
	return keep(things, func(t thing) bool { return !ofKind(model.Hidden)(t) })
}

func (s *site) membersOf(words []word) []thing {
	things := members(s.follow(words), len(words) > 0 && words[len(words)-1].Kind == syntax.Word)
	if s.first() == "" || s.index("remove") == 0 || s.index("waive") == 0 || s.index("broken") == 1 || s.index("warning") == 1 {
		return things
	}
	return keep(things, func(t thing) bool { return !isCheck(t) })
}

// follow returns what the path at the end of words leads to, such as `hits[arc, 7].struck`.
func (s *site) follow(words []word) thing {
	end := len(words) - 1
	for depth := 0; end >= 0 && (depth < 0 || nesting(words[end]) < 0); end-- {
		depth += nesting(words[end])
	}
	if end < 0 || words[end].Kind != syntax.Word {
		return nil
	}
	name := words[end].text
	if end > 0 && words[end-1].text == "." {
		return named(s.membersOf(words[:end-1]), name)
	}
	if list := s.loopOver(name); list != nil {
		plain := *s
		plain.line = nil // so that `x for x in x` ends
		return &model.Def{Kind: model.LoopVar, Name: name, Type: typeOf(plain.follow(list)).Item()}
	}
	return named(s.visible(), name)
}

// loopOver returns the path in `for name in path`, if the line has one.
func (s *site) loopOver(name string) []word {
	for i := 0; i+3 < len(s.line); i++ {
		if s.line[i].text == "for" && s.line[i+1].text == name {
			end := i + 4
			for end+1 < len(s.line) && s.line[end].text == "." {
				end += 2
			}
			return s.line[i+3 : end]
		}
	}
	return nil
}

// expected returns the type that a bare word would be a row of: after `hull ==`, `hull in [oak,` or `hulls[`.
func (s *site) expected() model.Type {
	words, commas := s.before, 0
	if last := s.last().text; last == "==" || last == "!=" || last == "becomes" || last == "=" || last == "+=" {
		return typeOf(s.follow(words[:len(words)-1]))
	}
	for depth := 0; len(words) > 0 && depth <= 0; words = words[:len(words)-1] {
		w := words[len(words)-1]
		if depth += nesting(w); w.text == "," && depth == 0 {
			commas++
		}
	}
	for len(words) > 0 && (words[len(words)-1].text == "in" || words[len(words)-1].text == "not") {
		if words = words[:len(words)-1]; len(words) > 0 && words[len(words)-1].text != "not" {
			return typeOf(s.follow(words))
		}
	}
	switch def, _ := s.follow(words).(*model.Def); {
	case def == nil:
	case def.Table != nil && commas < len(def.Table.Keys):
		return def.Table.Keys[commas].Type
	case def.Table != nil:
		return typeOf(def)
	case def.Inner != nil && commas < len(def.Inner.Scope.Params):
		return def.Inner.Scope.Params[commas].Type
	case def.Inner != nil && def.Inner.Scope.Key != nil:
		return def.Inner.Scope.Key.Type
	}
	return model.Type{}
}
