package lsp

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/lang/walk"
)

func (s *server) Definition(_ context.Context, p *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	d, offset := s.open(p.TextDocumentPositionParams)
	t, _ := d.thingAt(d.File, offset)
	return protocol.LocationSlice(s.locations(declarations(t))), nil
}

// References searches the rules that each open file stands on, and the open designs.
func (s *server) References(_ context.Context, p *protocol.ReferenceParams) ([]protocol.Location, error) {
	library, open := s.library()
	d := openDocument(library, nameOf(p.TextDocument.URI)).withModel(syntax.WithoutExamples)
	t, _ := d.thingAt(d.File, offsetOf(d.Source.Text, p.Position))
	if t == nil {
		return nil, nil
	}
	places, searched := []source.Place(nil), map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(open)) {
		other := openDocument(library, name)
		if isRules(name) {
			name = other.ruleset()
		}
		if !searched[name] && other.withModel(syntax.WithExamples).model != nil {
			searched[name], places = true, append(places, other.mentions(t)...)
		}
	}
	declared := s.locations(declarations(t))
	found := slices.DeleteFunc(s.locations(places), func(l protocol.Location) bool { return slices.Contains(declared, l) })
	if p.Context.IncludeDeclaration {
		found = append(declared, found...)
	}
	return found, nil
}

func thingOf(use model.Use) thing {
	switch {
	case use.Def != nil:
		return use.Def
	case use.Column != nil:
		return use.Column
	}
	return use.Row
}

func (d *document) mentions(t thing) (places []source.Place) {
	for _, use := range d.model.Uses {
		if same(t, thingOf(use)) {
			places = append(places, use.Place)
		}
	}
	if isDesign(d.Source.Path) {
		places = append(places, d.mentionsIn(d.File, t)...)
	}
	for _, layer := range d.model.Layers {
		for _, file := range layer.Files {
			places = append(places, d.mentionsIn(file, t)...)
		}
	}
	return places
}

// mentionsIn finds those that the checker does not record, as in designs, examples and amendments.
func (d *document) mentionsIn(file *syntax.File, t thing) (places []source.Place) {
	name := source.Fold(nameOfThing(t))
	for _, w := range wordsIn(file.Source, file.Source.Whole().Span) {
		if w.Kind != syntax.Word && w.Kind != syntax.Quoted {
			continue
		}
		// A row's name may go on for several words.
		text := source.Fold(syntax.Unquote(w.text))
		if _, isRow := t.(*model.Row); text == name || isRow && text != "" && strings.HasPrefix(name, text) {
			if other, span := d.thingAt(file, int(w.Start)); same(t, other) {
				places = append(places, file.Source.At(span))
			}
		}
	}
	return places
}

// thingAt returns what is named at an offset, and the span of that name.
func (d *document) thingAt(file *syntax.File, offset int) (thing, source.Span) {
	if d.model == nil {
		return nil, source.Span{}
	}
	for _, use := range d.model.Uses {
		if touches(use.Place.Span, offset) && sameFile(use.Place.File, file.Source) {
			return thingOf(use), use.Place.Span
		}
	}
	s := siteAt(d.model, file, offset)
	if t, span := s.declared(file); t != nil {
		return t, span
	}
	o, span := s.offer(), s.typing
	if o.alone > 0 {
		span = s.valueFrom(o.alone)
	}
	text := syntax.Unquote(file.Source.At(span).Text())
	if s.inText {
		o.things = keep(o.things, func(t thing) bool { _, isRow := t.(*model.Row); return isRow })
	}
	if called := strings.HasPrefix(file.Source.Text[span.End:], "("); called { // a value may share a function's name
		o.things = keep(o.things, func(t thing) bool { return !ofKind(model.Value, model.Input)(t) })
	}
	return named(o.things, text), span
}

// valueFrom returns the whole of a value that stands alone.
func (s *site) valueFrom(start int) source.Span {
	span := source.Span{Start: start, End: max(start, s.typing.End)}
	for _, w := range s.line {
		if int(w.Start) >= start && (w.Kind == syntax.Comment || strings.Contains("{},;]", w.text)) {
			break
		}
		span.End = max(span.End, int(w.End))
	}
	return span
}

// declared returns the rule, unit or column that is declared at the site, or the ruleset that is named there.
func (s *site) declared(file *syntax.File) (thing, source.Span) {
	for _, stmt := range walk.Statements(file.Stmts) {
		for _, ref := range refsOf(stmt) {
			if touches(ref.Span, s.offset) {
				return named(thingsOf(s.rules.Layers), strings.TrimSuffix(path.Base(ref.Text), ".rules")), ref.Span
			}
		}
		names := namesOf(stmt)
		if len(names) != 1 || !touches(stmt.Span, s.offset) {
			continue
		}
		_, isRule := stmt.Head.(*syntax.Check)
		_, isUnit := stmt.Head.(*syntax.Unit)
		switch name := names[0]; {
		case isRule && touches(name.Span, s.offset):
			return named(keep(inBlock(s.block), isCheck), name.Text), name.Span
		case isUnit:
			return named(s.units(), s.file.At(s.typing).Text()), s.typing
		case stmt.Grid != nil && s.column == nil && len(s.holders) > 0 && len(s.before) == 0:
			return named(members(named(s.visible(), name.Text), false), s.file.At(s.typing).Text()), s.typing
		}
	}
	return nil, source.Span{}
}
