package rulebook

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"rules/cmd/internal/compare"
	"rules/cmd/internal/report"
	"rules/lang/load"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/lang/walk"
	"rules/runtime"
)

// A rulebook shows the rules as the layers leave them. Authors keep one topic in a file, so each file is a
// chapter, in the author's order. What overrides a rule stands where that rule stood, and what is
// added to an option stands inside it, so that a player finds each house rule where it applies.

// Book lays a ruleset out for players. Whatever differs from base is marked as a house rule.
func Book(rules, base *runtime.Ruleset) report.Document {
	b := book{rules: rules.Model(), under: map[*model.Block][]passage{}, seen: map[source.Place]bool{}}
	var edits []compare.Edit
	edits, b.verbs = compare.Edits(base, rules)
	top := b.rules.Layers[len(b.rules.Layers)-1]
	doc := report.Document{Title: top.Title, Blocks: []report.Block{report.Heading{Level: 1, Text: top.Title}}}
	doc.Add(b.credits()...)
	doc.Add(houseRules(edits)...)
	b.gather()
	doc.Add(b.chapters()...)
	return doc
}

type book struct {
	rules    *model.Ruleset
	verbs    map[any]string
	passages []passage                  // those of a chapter
	under    map[*model.Block][]passage // those inside an option, a `when` or a function
	seen     map[source.Place]bool
}

// passage is one declaration.
type passage struct {
	model.Origin              // of its first version
	part         *model.Scope // that it is about
	thing        any
}

func (b *book) credits() (blocks []report.Block) {
	var list report.List
	for _, layer := range b.rules.Layers {
		item := report.Item{Text: report.Say(layer.Title, report.Strong)}
		for _, text := range append([]string{layer.Doc}, layer.Credits...) {
			if text != "" {
				item.Details = append(item.Details, report.Say(text, report.Plain))
			}
		}
		list = append(list, item)
	}
	if len(list) > 1 {
		return []report.Block{list}
	}
	for _, line := range list[0].Details {
		blocks = append(blocks, report.Paragraph(line))
	}
	return blocks
}

func houseRules(edits []compare.Edit) []report.Block {
	const aPage = 25
	if len(edits) == 0 {
		return nil
	}
	intro := "These differ from the standard rules. Each is marked where it applies."
	if len(edits) > aPage {
		intro = report.Count(len(edits), "thing") + " differ from the standard rules. What is new or changed is marked where it applies."
		edits = slices.DeleteFunc(edits, func(e compare.Edit) bool { return e.Verb != "removes" })
	}
	blocks := []report.Block{report.Heading{Level: 2, Text: "House rules"}, report.Paragraph(report.Say(intro, report.Plain))}
	var list report.List
	for _, e := range edits {
		item := report.Item{Text: report.Line{{Text: model.Heading(e.Verb) + " ", Tone: report.Changed}, {Text: words(e.What)}}}
		if e.After != "" {
			item.Text = append(item.Text, report.Span{Text: ": "}, report.Span{Text: prose(e.After), Tone: report.Strong})
		}
		if e.Before != "" {
			item.Details = []report.Line{originally(e.Before)}
		}
		list = append(list, item)
	}
	if list != nil {
		blocks = append(blocks, list)
	}
	return blocks
}

func (b *book) place(origin model.Origin, in *model.Block, thing any) {
	if in.Def != nil && in.Def.Kind != model.Part {
		b.under[in] = append(b.under[in], passage{origin, in.Scope, thing})
	} else if !b.seen[origin.Place] { // a part that is like another says only what differs
		b.seen[origin.Place], b.passages = true, append(b.passages, passage{origin, in.Scope, thing})
	}
}

func firstOf(origin model.Origin, replaced []model.Origin) model.Origin {
	if len(replaced) > 0 {
		return replaced[len(replaced)-1]
	}
	return origin
}

func likeness(scope *model.Scope) (steps int) {
	for ; scope != nil; scope = scope.Parent {
		for like := scope.Like; like != nil; like = like.Like {
			steps++
		}
	}
	return steps
}

func (b *book) gather() {
	scopes := walk.Scopes(b.rules)
	slices.SortStableFunc(scopes, func(x, y *model.Scope) int { return likeness(x) - likeness(y) })
	for _, scope := range scopes {
		blockOf := func(guard *model.Def) *model.Block {
			if guard == nil {
				return scope.Block
			}
			return guard.Inner
		}
		for _, def := range declarations(scope.Block) {
			first := def
			for first.Below != nil {
				first = first.Below
			}
			if def.Kind != model.TableName && def.Kind != model.Param {
				b.place(first.Origin, blockOf(def.Guard), def)
			}
			for _, m := range def.Modifiers {
				b.place(firstOf(m.Origin, m.Replaced), m.Block, modifierOf{m, def})
			}
		}
		for _, check := range scope.Checks {
			b.place(firstOf(check.Origin, check.Replaced), blockOf(check.Guard), check)
		}
		for _, note := range scope.Notes {
			b.place(note.Origin, blockOf(note.Guard), note)
		}
	}
	for _, table := range tablesOf(b.rules) {
		b.place(table.Origin, b.rules.Top.Block, table)
	}
}

// opens reports whether a file is the one with its ruleset's title.
func opens(layer *load.Layer, file *source.File) bool {
	i := slices.IndexFunc(layer.Files, func(f *syntax.File) bool { return f.Source == file })
	return i >= 0 && slices.ContainsFunc(layer.Files[i].Stmts, func(s *syntax.Stmt) bool { _, isTitle := s.Head.(*syntax.Ruleset); return isTitle })
}

func inBookOrder(passages []passage) {
	chapter := func(p passage) string {
		if opens(p.Layer, p.Place.File) {
			return ""
		}
		return p.Place.File.Name
	}
	slices.SortStableFunc(passages, func(x, y passage) int {
		if x.Place.File == y.Place.File {
			return x.Place.Start - y.Place.Start
		}
		return cmp.Or(x.Layer.Index-y.Layer.Index, cmp.Compare(chapter(x), chapter(y)))
	})
}

func (b *book) chapters() (blocks []report.Block) {
	inBookOrder(b.passages)
	var file *source.File
	var part *model.Scope
	for _, p := range b.passages {
		if p.Place.File != file {
			file, part = p.Place.File, b.rules.Top
			blocks = append(blocks, report.Heading{Level: 2, Text: chapterTitle(p.Layer, file)})
		}
		switch thing := p.thing.(type) {
		case *model.Table:
			blocks, part = append(blocks, b.table(thing)...), nil
			continue
		case *model.Def:
			if thing.Kind == model.Part {
				if thing.Inner != nil {
					blocks, part = append(blocks, b.partOpening(thing)...), thing.Inner.Scope
				}
				continue
			}
		}
		if p.part != part {
			blocks, part = append(blocks, report.Heading{Level: 3, Text: partTitle(p.part)}), p.part
		}
		if list, continues := blocks[len(blocks)-1].(report.List); continues {
			blocks[len(blocks)-1] = append(list, b.item(p))
		} else {
			blocks = append(blocks, report.List{b.item(p)})
		}
	}
	return blocks
}

func chapterTitle(layer *load.Layer, file *source.File) string {
	if opens(layer, file) {
		return layer.Title
	}
	title := model.Heading(strings.ReplaceAll(strings.TrimSuffix(path.Base(file.Name), path.Ext(file.Name)), "-", " "))
	if layer.Index > 0 {
		title += " (" + layer.Name + ")"
	}
	return title
}

func partTitle(scope *model.Scope) string {
	switch {
	case scope.Def == nil:
		return "In general"
	case scope.Parent.Def == nil:
		return scope.Def.Title()
	}
	return partTitle(scope.Parent) + ": " + scope.Def.Title()
}

func (b *book) partOpening(def *model.Def) []report.Block {
	scope, about := def.Inner.Scope, []string{def.Doc}
	if scope.Like != nil {
		about = append(about, "The rules for "+partTitle(scope.Like)+" apply, but for what follows.")
	}
	if scope.Key != nil {
		about = append(about, "At most one for each "+words(scope.Key.Name)+".")
	}
	return append([]report.Block{report.Heading{Level: 3, Text: partTitle(scope)}}, paragraph(b.mark(def), strings.Join(about, " "))...)
}

func paragraph(mark report.Line, text string) []report.Block {
	if text = strings.TrimSpace(text); text == "" && mark == nil {
		return nil
	}
	return []report.Block{report.Paragraph(append(mark, report.Span{Text: text}))}
}

// mark says that something is a house rule, or is nil.
func (b *book) mark(thing any) report.Line {
	if b.verbs[thing] == "" {
		return nil
	}
	return report.Say("House rule: ", report.Changed)
}

func (b *book) table(t *model.Table) []report.Block {
	blocks := []report.Block{report.Heading{Level: 3, Text: "Table: " + cmp.Or(t.Label, model.Heading(t.Name))}}
	if len(rowsOf(t)) == 0 {
		return append(blocks, paragraph(nil, t.Doc+" It has no rows.")...)
	}
	marked, isNew := false, !slices.ContainsFunc(t.Rows, func(row *model.Row) bool { return b.verbs[row] == "" })
	table := rowTable(rowsOf(t), columnTitle, func(row *model.Row, column *model.Column) report.Tone {
		if isNew || b.verbs[row] == "" && b.verbs[runtime.Cell{Row: row, Column: column}] == "" {
			return report.Plain
		}
		marked = true
		return report.Changed
	})
	if blocks = append(blocks, paragraph(nil, t.Doc)...); marked {
		blocks = append(blocks, report.Paragraph{{Text: "House rule: ", Tone: report.Changed}, {Text: "the entries marked †."}})
	} else if isNew {
		blocks = append(blocks, report.Paragraph{{Text: "House rule: ", Tone: report.Changed}, {Text: "this whole table."}})
	}
	var names report.Line
	for _, row := range table.Rows {
		for i, cell := range row {
			if cell[0].Tone == report.Changed && (i == 0 || row[0][0].Tone != report.Changed) {
				cell[0].Text += " †"
			}
		}
		names = append(names, row[0][0], report.Span{Text: ", "})
	}
	if len(table.Header) == 1 {
		return append(blocks, report.Paragraph(names[:len(names)-1]))
	}
	return append(blocks, table)
}

func columnTitle(c *model.Column) string { return c.Title() + parameters(c.Scope.Params) }
