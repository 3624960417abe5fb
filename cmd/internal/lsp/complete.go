package lsp

import (
	"context"
	"fmt"
	"path"
	"strings"

	"go.lsp.dev/protocol"

	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/stdlib"
)

func (s *server) Completion(_ context.Context, p *protocol.CompletionParams) (protocol.CompletionResult, error) {
	d, offset := s.open(p.TextDocumentPositionParams)
	return protocol.CompletionItemSlice(d.complete(offset)), nil
}

// site works without rules too, as when the `use` line is being typed.
func (d *document) site(offset int) *site {
	rules := d.model
	if rules == nil {
		rules = &model.Ruleset{Top: &model.Scope{}}
		rules.Top.Block = &model.Block{Scope: rules.Top}
	}
	return siteAt(rules, d.File, offset)
}

func (d *document) complete(offset int) []protocol.CompletionItem {
	s := d.site(offset)
	o, replaced := s.offer(), s.typing
	if o.alone > 0 {
		replaced.Start = o.alone
	}
	items, seen, over := []protocol.CompletionItem{}, map[string]bool{}, rangeOf(d.Source.At(replaced))
	add := func(text string, kind protocol.CompletionItemKind, detail, doc string) {
		if seen[text] {
			return
		}
		seen[text] = true
		item := protocol.CompletionItem{
			Label: syntax.Unquote(text), Kind: kind, Detail: protocol.NewOptional(detail), TextEdit: &protocol.TextEdit{Range: over, NewText: text},
			SortText: protocol.NewOptional(fmt.Sprintf("%05d", len(items))),
		}
		if doc != "" {
			item.Documentation = protocol.String(doc)
		}
		if s.inText { // the editor matches from the opening quote
			item.FilterText = protocol.NewOptional(text)
		}
		items = append(items, item)
	}
	if s.first() == "use" || s.index("extends") >= 0 {
		for _, name := range finderOf(d.library).Names(path.Dir(d.Source.Path)) {
			add(syntax.Quote(name), protocol.CompletionItemKindModule, "ruleset", "")
		}
		return items
	}
	for _, t := range o.things {
		text := nameOfThing(t)
		row, isRow := t.(*model.Row)
		switch {
		case s.inText && (!isRow || s.typing.Start == s.typing.End):
			continue
		case isRow && (s.inText || o.quoted || o.alone > 0 && s.column == nil && strings.ContainsAny(text, `,{}#"`)):
			text = syntax.Quote(text)
		case isRow && o.alone == 0:
			if text = asWord(row.Name); s.last().text == "." && text != syntax.Unquote(text) {
				continue
			}
		}
		add(text, completionKind(t), summary(t), docOf(t))
	}
	for _, keyword := range o.keywords {
		if !s.inText {
			add(keyword, protocol.CompletionItemKindKeyword, "", "")
		}
	}
	return items
}

// asWord writes a row's name for a formula: as one word if it can be, and else in quotes.
func asWord(name string) string {
	text := strings.ToLower(strings.NewReplacer(" ", "_", "-", "_").Replace(name))
	tokens := syntax.Scan(text)
	if len(tokens) != 1 || tokens[0].Kind != syntax.Word || syntax.Reserved(text) && text != "none" || source.Fold(text) != source.Fold(name) {
		return syntax.Quote(name)
	}
	return text
}

func completionKind(t thing) protocol.CompletionItemKind {
	switch t := t.(type) {
	case *model.Row:
		return protocol.CompletionItemKindEnumMember
	case *model.UnitName:
		return protocol.CompletionItemKindUnit
	case stdlib.Function:
		return protocol.CompletionItemKindFunction
	case *model.Def:
		switch t.Kind {
		case model.Function:
			return protocol.CompletionItemKindFunction
		case model.Part:
			return protocol.CompletionItemKindClass
		case model.TableName:
			return protocol.CompletionItemKindEnum
		case model.Value, model.Param:
			return protocol.CompletionItemKindVariable
		default:
		}
	}
	return protocol.CompletionItemKindField
}
