package report

import (
	"slices"
	"strings"
)

// list gives a tree to the media that nest lists well enough by themselves.
func (t Tree) list() List {
	list := slices.Clone(List(t))
	for i, item := range list {
		if item.Aside != nil {
			list[i].Text = slices.Concat(item.Text, Say(" · ", Dim), item.Aside)
		}
		list[i].Items = Tree(item.Items).list()
	}
	return list
}

func (w *textWriter) tree(items List, guides string, top bool) {
	for i, item := range items {
		branch, stem := "├─ ", "│  "
		if top {
			branch, stem = "", ""
		} else if i == len(items)-1 {
			branch, stem = "└─ ", "   "
		}
		under := guides + stem + "   "
		if len(item.Items) > 0 {
			under = guides + stem + "│  "
		}
		text, aside := w.styled(item.Text), w.styled(item.Aside)
		gap := w.width - len(w.indent) - Width(guides+branch+text+aside)
		if gap >= 2 {
			w.line(w.styled(Say(guides+branch, Dim)) + text + strings.Repeat(" ", gap) + aside)
		} else {
			w.guided(guides+branch, under, text)
		}
		for _, detail := range item.Details {
			w.guided(under, under+"  ", w.styled(detail))
		}
		if gap < 2 && aside != "" {
			w.line(w.styled(Say(under, Dim)) + strings.Repeat(" ", max(w.width-len(w.indent)-Width(under+aside), 0)) + aside)
		}
		w.tree(item.Items, guides+stem, false)
	}
}

// guided wraps text after guide lines: first before its first line, and rest before the others.
func (w *textWriter) guided(first, rest, text string) {
	for line := range strings.SplitSeq(wrap(text, max(w.width-len(w.indent)-Width(rest), 30)), "\n") {
		w.line(w.styled(Say(first, Dim)) + line)
		first = rest
	}
}
