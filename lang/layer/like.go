package layer

import (
	"slices"

	"rules/lang/syntax"
)

// maxCopied bounds the declarations that parts may inherit, since parts that are like their holder multiply.
const maxCopied = 50_000

// copyModels gives a body to every part under the last of holders that is like another.
func (m *merger) copyModels(holders []*Item) {
	for _, item := range holders[len(holders)-1].Body.Items {
		if item.pending != nil && item.Body == nil {
			m.copyModel(item, holders, nil)
		}
		if item.Body != nil {
			m.copyModels(append(slices.Clip(holders), item))
		}
	}
}

// copyModel starts item from its model. waiting holds the parts whose model is being sought.
func (m *merger) copyModel(item *Item, holders, waiting []*Item) {
	if item.Never = slices.ContainsFunc(holders, func(h *Item) bool { return h.Stmt == item.Stmt }); item.Never {
		return
	}
	item.Body = &Block{}
	name := item.Head.(*syntax.Part).Like
	at := item.File.At(name.Span)
	model, depth := findPart(name.Key, holders, item)
	waiting = append(waiting, item)
	switch {
	case model == nil:
		m.log.Errorf(at, "there is no part `%s` for this one to be like", name.Text).Suggest(name.Text, m.top.names(Names))
		return
	case slices.Contains(waiting, model):
		m.log.Errorf(at, "`%s` is like itself, directly or through other parts", item.Name.Text)
		return
	case m.copied > maxCopied || len(holders) > syntax.MaxNesting:
		m.log.Errorf(at, "parts that are like others inherit more than 50,000 declarations here, which is the limit")
		return
	case model.Body == nil:
		if m.copyModel(model, holders[:depth+1], waiting); model.Never {
			item.Body, item.Never = nil, true
			return
		}
	}
	item.Like = model
	item.Body = m.inherit(model.Body, model.Stmt, Via{item.Stmt, name.Key, len(holders) - 1 - depth})
	for _, stmts := range item.pending {
		m.apply(item.Body, stmts)
	}
}

// findPart looks outwards for a part, and returns it with the depth of its holder.
func findPart(name string, holders []*Item, except *Item) (*Item, int) {
	for depth, holder := range slices.Backward(holders) {
		if item := holder.Body.Find(Names, name); item != nil && item != except && Noun(item.Head) == "part" {
			return item, depth
		}
	}
	return nil, 0
}

func (m *merger) inherit(b *Block, model *syntax.Stmt, via Via) *Block {
	inherited := &Block{}
	for _, item := range b.Items {
		inherited.add(m.inheritItem(item, model, via))
	}
	return inherited
}

func (m *merger) inheritItem(item *Item, model *syntax.Stmt, via Via) *Item {
	m.copied++
	mark := func(w Written) Written {
		w.Via = append(slices.Clone(w.Via), via)
		for i := range w.Via {
			if w.Via[i].Copy == model {
				w.Via[i].Copy = via.Copy
			}
		}
		return w
	}
	inherited := &Item{Written: mark(item.Written), Space: item.Space, Name: item.Name}
	if item.Below != nil {
		inherited.Below = m.inheritItem(item.Below, model, via)
	}
	for _, stmts := range item.pending {
		marked := make([]Written, len(stmts))
		for i, w := range stmts {
			marked[i] = mark(w)
		}
		inherited.pending = append(inherited.pending, marked)
	}
	if item.Body != nil && item.pending == nil {
		inherited.Body = m.inherit(item.Body, model, via)
	}
	return inherited
}
