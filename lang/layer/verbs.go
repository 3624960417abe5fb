package layer

import (
	"slices"
	"strings"

	"rules/lang/source"
	"rules/lang/syntax"
)

func (m *merger) add(b *Block, w Written) {
	if _, isSheet := w.Head.(*syntax.Sheet); isSheet {
		for _, section := range w.inside(w.Body) {
			b.add(sectionItem(section))
		}
		return
	}
	space, path := identify(w.Head)
	if path == nil {
		b.add(&Item{Written: w, Space: Notes})
		return
	}
	old := b.Find(space, path[0].Key)
	if old == nil {
		b.add(m.newItem(w))
		return
	}
	// A line that could not be parsed only seems to declare a name, and gives way to one that does.
	if _, broken := w.Head.(*syntax.Broken); broken {
		return
	} else if _, broken := old.Head.(*syntax.Broken); broken {
		*old = *m.newItem(w)
		return
	}
	mistake := m.log.Errorf(w.File.At(path[0].Span), "`%s` is already declared", path[0].Text).Also(old.NamePlace(), "first declared here")
	switch {
	case space == Modifiers:
		mistake.Message = "this block already changes `" + path[0].Text + "` in this way"
		mistake.Hintf("join the two, put one in a `when` of its own, or write `override`")
	case Noun(old.Head) == "part" && Noun(w.Head) == "part":
		mistake.Hintf("to add to it, write `amend part %s`", path[0].Text)
	case old.Layer != w.Layer || old.Via != nil:
		mistake.Hintf("to replace it, put `override` first")
	}
}

func sectionItem(w Written) *Item {
	title := w.Head.(*syntax.Section).Title
	return &Item{Written: w, Space: Sections, Name: syntax.Name{Span: title.Span, Text: title.Text, Key: syntax.Key(title.Text)}}
}

func (m *merger) newItem(w Written) *Item {
	space, path := identify(w.Head)
	item := &Item{Written: w, Space: space, Name: path[0]}
	switch head := w.Head.(type) {
	case *syntax.Part:
		if head.Like != nil {
			item.pending = [][]Written{w.inside(w.Body)}
			return item
		}
	case *syntax.Value:
		if !w.Braces {
			return item
		}
	case *syntax.Option, *syntax.When:
	default:
		return item
	}
	item.Body = &Block{}
	m.apply(item.Body, w.inside(w.Body))
	return item
}

func (m *merger) override(b *Block, w Written) {
	if _, isSheet := w.Head.(*syntax.Sheet); isSheet {
		m.overrideSections(b, w)
		return
	}
	space, path := identify(w.Head)
	if path == nil || space == Units {
		m.log.Errorf(w.Place, "this cannot be overridden").Hintf("a note can be taken out with `remove note \"Its first words\"`")
		return
	}
	old := m.existing(b, w, space, path[0])
	if old == nil {
		return
	}
	was, now := Noun(old.Head), Noun(w.Head)
	switch {
	case was == "ruling" && now != was:
		m.log.Errorf(w.Place, "`%s` is a ruling", path[0].Text).Hintf("write `set %s = …`", path[0].Text)
		return
	case was != now && (was != "input" && was != "value" || now != "input" && now != "value"):
		m.log.Errorf(w.Place, "`%s` is %s, and cannot be replaced by %s", path[0].Text, source.A(was), source.A(now)).
			Also(old.NamePlace(), "declared here").Hintf("remove it, and declare the new one")
		return
	case old.Verb == syntax.Override && old.Layer == w.Layer && slices.Equal(old.Via, w.Via):
		m.log.Errorf(w.Place, "this ruleset overrides `%s` twice", path[0].Text).Also(old.Place, "the other one")
		return
	case old.Verb == syntax.Override && old.Via == nil:
		WarnOfClash(old.Written, old.Place, w, w.Place, m.log)
	}
	item := m.newItem(w)
	if item.Below = new(*old); now == "when" && !w.Braces {
		item.Body = old.Body
	}
	*old = *item
}

// WarnOfClash warns where a layer replaces what an unrelated layer has replaced, and ignores it.
func WarnOfClash(first Written, firstAt source.Place, second Written, secondAt source.Place, log *source.Log) {
	text := secondAt.Text()
	if !second.Layer.Extends(first.Layer) && !slices.ContainsFunc(syntax.Scan(text), func(t syntax.Token) bool { return strings.EqualFold(t.In(text), "original") }) {
		log.Warnf(secondAt, "%q and %q both replace this, and the later one wins", first.Layer.Title, second.Layer.Title).
			Also(firstAt, "this has no effect").Hintf("build on `original` to keep both, or let one ruleset extend the other")
	}
}

func (m *merger) overrideSections(b *Block, w Written) {
	for _, section := range w.inside(w.Body) {
		item := sectionItem(section)
		same := func(old *Item) bool { return old.Space == Sections && old.Name.Key == item.Name.Key }
		first := slices.IndexFunc(b.Items, same)
		if first < 0 {
			m.log.Errorf(item.NamePlace(), "the sheet has no section %q to override", item.Name.Text).Suggest(item.Name.Text, b.names(Sections))
			continue
		}
		b.remove(same)
		b.Items = slices.Insert(b.Items, first, item)
	}
}

// change records a setting of a ruling, or an extension or amendment of a table.
func (m *merger) change(b *Block, w Written) {
	_, path := identify(w.Head)
	wanted := "table"
	if set, isSet := w.Head.(*syntax.Set); isSet {
		path, wanted = []syntax.Name{set.Name}, "ruling"
	}
	item := m.existing(b, w, Names, path[0])
	if item == nil {
		return
	}
	if noun := Noun(item.Head); noun != wanted {
		m.log.Errorf(w.File.At(path[0].Span), "`%s` is %s, not a %s", path[0].Text, source.A(noun), wanted)
		return
	}
	if n := len(item.Changes); n > 0 && wanted == "ruling" {
		if last := item.Changes[n-1]; last.Layer == w.Layer {
			m.log.Errorf(w.Place, "this ruleset sets `%s` twice", path[0].Text).Also(last.Place, "the other one")
		} else if !strings.EqualFold(settingOf(last), settingOf(w)) {
			WarnOfClash(last, last.Place, w, w.Place, m.log)
		}
	}
	item.Changes = append(item.Changes, w)
}

func settingOf(w Written) string { return w.File.At(w.Head.(*syntax.Set).Value.Span).Text() }

func (m *merger) remove(b *Block, w Written) {
	space, path := identify(w.Head)
	if path == nil {
		m.removeUnnamed(b, w)
		return
	}
	if target, ok := w.Head.(*syntax.Target); ok {
		if len(path) > 1 || target.Keys != nil {
			m.change(b, w)
			return
		}
		isCheck, isName := b.Find(Checks, path[0].Key) != nil, b.Find(Names, path[0].Key) != nil
		switch kind := syntax.Key(target.Kind); {
		case kind == "require" || kind == "warn" || kind == "" && isCheck && !isName:
			space = Checks
		case kind == "" && isCheck:
			m.log.Errorf(w.Place, "`%s` names both a rule and a value", path[0].Text).
				Hintf("write `remove require %s` or `remove value %s`", path[0].Text, path[0].Text)
			return
		}
	}
	if item := m.existing(b, w, space, path[0]); item != nil {
		b.remove(func(other *Item) bool { return other == item })
	}
}

func (m *merger) removeUnnamed(b *Block, w Written) {
	quoted := func(w Written, e syntax.Expr) string { return syntax.Unquote(w.File.At(e.Range()).Text()) }
	switch head := w.Head.(type) {
	case *syntax.Sheet:
		title := head.Title.Or("")
		if !b.remove(func(item *Item) bool { return item.Space == Sections && item.Name.Key == syntax.Key(title) }) {
			m.log.Errorf(w.Place, "the sheet has no section %q to remove", title).Suggest(title, b.names(Sections))
		}
	case *syntax.Note:
		if !b.remove(func(item *Item) bool {
			note, isNote := item.Head.(*syntax.Note)
			return isNote && strings.HasPrefix(quoted(item.Written, note.Text), quoted(w, head.Text))
		}) {
			m.log.Errorf(w.Place, "no note here opens with these words")
		}
	}
}
