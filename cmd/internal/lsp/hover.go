package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"rules/lang/load"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/runtime"
	"rules/stdlib"
)

// Hover answers in plain text, so that a stranger's ruleset cannot put links or pictures in the editor.
func (s *server) Hover(_ context.Context, p *protocol.HoverParams) (*protocol.Hover, error) {
	d, offset := s.open(p.TextDocumentPositionParams)
	text, span := d.hover(offset)
	if text == "" {
		return nil, nil
	}
	return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: text}, Range: new(rangeOf(d.Source.At(span)))}, nil
}

func (d *document) hover(offset int) (string, source.Span) {
	t, span := d.thingAt(d.File, offset)
	if t == nil {
		return "", span
	}
	paragraphs := []string{nameOfThing(t) + ": " + summary(t), d.current(t, span), docOf(t), details(t)}
	return strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n"), span
}

// summary says in a few words what kind of thing it is.
func summary(t thing) string {
	switch t := t.(type) {
	case *model.Def:
		kind := t.Kind.String()
		if t.Type.Kind != model.Any && t.Kind != model.Part && t.Kind != model.Option && t.Kind != model.When && t.Type.Scope == nil {
			kind += ", " + t.Type.Name()
		}
		if t.Label != "" {
			kind += " " + syntax.Quote(t.Label)
		}
		return kind
	case *model.Column:
		return "column of " + t.Table.Name + ", " + t.Type.Name()
	case *model.Row:
		return "row of " + t.Table.Name
	case *model.Check:
		return "rule"
	case *model.UnitName:
		return "unit"
	case *load.Layer:
		return "ruleset " + syntax.Quote(t.Title)
	case stdlib.Function:
		return t.Usage
	}
	return ""
}

func docOf(t thing) string {
	switch t := t.(type) {
	case *model.Def:
		return t.Doc
	case *model.Check:
		return t.Doc
	case *model.UnitName:
		return t.Doc
	case *load.Layer:
		return t.Doc
	case stdlib.Function:
		return t.Doc
	}
	return ""
}

// details gives a row's cells or else the line of each declaration, then those of what modifies it.
func details(t thing) string {
	var lines []string
	places := declarations(t)
	switch t := t.(type) {
	case stdlib.Function:
		return t.Example
	case *model.Column:
		return ""
	case *model.Row:
		for i, cell := range t.Cells {
			text := model.Show(cell.Value, t.Table.Columns[i].Type, model.Format{})
			if cell.Formula != nil {
				text = cell.Formula.Place.Text()
			}
			if i > 0 && text != "" {
				lines = append(lines, t.Table.Columns[i].Name+" = "+text)
			}
		}
		return firstOf(lines)
	case *model.Def:
		for _, m := range t.Modifiers {
			places = append(places, m.Place)
		}
	}
	for _, at := range places {
		if before, text, after := at.Line(); at.File != nil {
			lines = append(lines, strings.Trim(before+text+after, " \t{")+"  ("+at.String()+")")
		}
	}
	return firstOf(lines)
}

func firstOf(lines []string) string {
	const shown = 16
	if len(lines) > shown {
		lines = append(lines[:shown], "…")
	}
	return strings.Join(lines, "\n")
}

// current gives what a name comes to in the design or example around it. For a part, that is its figures.
func (d *document) current(t thing, span source.Span) string {
	def, isDef := t.(*model.Def)
	s := d.site(span.Start)
	design := d.designAt(s)
	if !isDef || design == nil {
		return ""
	}
	result, lines := design.Evaluate(), []string(nil)
	switch {
	case def.Kind == model.Part && def.Scope.Def == nil:
		for _, line := range result.Sheet().Headlines() {
			lines = append(lines, line.Label+" = "+line.Value.String())
		}
	case def.Kind == model.Part:
		for _, value := range def.Inner.Scope.Values {
			if value.Guard == nil && value.Kind == model.Value {
				lines = append(lines, d.valueIn(result, value, span)...)
			}
		}
	default:
		lines = d.valueIn(result, def, span)
	}
	return firstOf(lines)
}

func (d *document) designAt(s *site) *runtime.Design {
	if !s.choices {
		return nil
	}
	rules, design, _ := d.load() // mistakes are underlined already
	if design != nil || rules == nil {
		return design
	}
	line, _ := s.holders[0].Position()
	for _, example := range rules.Examples(len(rules.Layers()) - 1) {
		if example.Path == d.Source.Path && example.Line == line {
			return example.Design
		}
	}
	return nil
}

// valueIn reads a value of the part designed, or of the inner part whose line is at a span, as one line or none.
func (d *document) valueIn(result *runtime.Result, def *model.Def, at source.Span) []string {
	formula := def.Path
	for scope := def.Scope; scope.Depth > 1 && scope.Def != nil; scope = scope.Parent {
		formula = scope.Def.Name + "." + formula
	}
	line, index := d.holding(at)
	inner := line != nil && def.Scope.Depth == 2
	if inner && def.Scope.Key != nil {
		formula = def.Scope.Def.Name + "[" + syntax.Quote(wordOf(line)) + "]." + def.Path
	}
	value, err := result.Eval(formula)
	if err != nil || def.Kind == model.TableName {
		return nil
	}
	if items := value.Items(); inner && def.Scope.Key == nil && !def.Type.List && index < len(items) {
		value = items[index]
	}
	return []string{def.Name + " = " + value.String()}
}

// holding returns the design's own line around a span, and how many such parts the lines before it hold.
func (d *document) holding(at source.Span) (*syntax.Stmt, int) {
	stmts, held := d.Stmts, map[string]int{}
	if s := d.site(at.Start); !isDesign(d.Source.Path) {
		stmts = s.holders[0].Body
	}
	for _, stmt := range stmts {
		line, ok := stmt.Head.(*syntax.Choose)
		if !ok {
			continue
		}
		name, count := line.Target[0].Name.Key, int64(1)
		if touches(stmt.Span, at.Start) {
			return stmt, held[name]
		}
		if line.Count != nil {
			count, _ = line.Count.Digits.Value.Int64()
		}
		held[name] += int(min(max(count, 0), runtime.MaxParts))
	}
	return nil, 0
}
