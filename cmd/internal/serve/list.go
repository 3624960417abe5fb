package serve

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"rules/cmd/internal/report"
	"rules/cmd/internal/workspace"
	"rules/lang/syntax"
	"rules/runtime"
)

// rowsAtFirst is how many rows of a long table are shown until all are asked for.
const rowsAtFirst = 100

// entry is one design of the folder.
type entry struct {
	File, Name string
	Kind       string // the title of its part
	System     string // and of its lowest layer
	Layers     string // the names of the others
	Figures    []figure
	Verdict    verdict
	rules      *runtime.Ruleset
}

type figure struct {
	Label, Text string
	Numeric     bool
	value       runtime.Value
}

// verdict is how a design stands, in a word or two and at more length.
type verdict struct {
	Text   string
	Tone   report.Tone
	Detail string
}

func verdictOf(problems []runtime.Problem) verdict {
	span := report.Verdict(problems)[0]
	v := verdict{Text: span.Text, Tone: span.Tone}
	if i := slices.IndexFunc(problems, func(p runtime.Problem) bool { return p.Severity == report.Worst(problems) }); i >= 0 {
		v.Detail = strings.ReplaceAll(problems[i].Message, "`", "")
	}
	return v
}

func partTitle(design *runtime.Design) string {
	return design.Ruleset().Model().Top.Block.Members[syntax.Key(design.Part())].Title()
}

func (f *folder) evaluateAll() []*entry {
	return workspace.InParallel(f.designs, func(file string) *entry {
		e := &entry{File: file, Name: path.Base(file), Kind: "Cannot be read"}
		design, err := workspace.Open(f.library, file)
		if e.Verdict = verdictOf(runtime.Problems(err)); design == nil {
			return e
		}
		e.rules = design.Ruleset()
		layers := e.rules.Layers()
		e.Name, e.Kind, e.System = design.Name, partTitle(design), layers[0].Title
		for _, layer := range layers[1:] {
			e.Layers = strings.TrimPrefix(e.Layers+", "+layer.Name, ", ")
		}
		if err == nil {
			result := design.Evaluate()
			for _, line := range result.Sheet().Headlines() {
				e.Figures = append(e.Figures, figure{line.Label, line.Text, line.Numeric, line.Value.Keep()})
			}
			e.Verdict = verdictOf(result.Problems())
		}
		return e
	})
}

// Figure returns the design's figure with a label, which is blank if it has none.
func (e *entry) Figure(label string) figure {
	if i := slices.IndexFunc(e.Figures, func(f figure) bool { return f.Label == label }); i >= 0 {
		return e.Figures[i]
	}
	return figure{}
}

// matches reports whether a text holds every word of a search, whatever the case.
func matches(text, search string) bool {
	text = strings.ToLower(text)
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(search)), func(word string) bool { return !strings.Contains(text, word) })
}

func (e *entry) passes(query url.Values) bool {
	text := []string{e.Name, e.File, e.Kind, e.System, e.Layers}
	for _, f := range e.Figures {
		text = append(text, f.Text)
	}
	only, illegal := query.Get("only"), e.Verdict.Tone == report.Bad
	return matches(strings.Join(text, "\n"), query.Get("find")) && (only == "" || illegal == (only == "illegal"))
}

// listPage is the folder's designs. Those of one part share a table, since they share their figures.
type listPage struct {
	Query        url.Values
	Groups       []*group
	Total, Shown int
	CutShort     bool
}

type group struct {
	Kind, System string
	Columns      []figure
	Entries      []*entry
	Hidden       int
}

// The columns that every table has. A figure is sorted by its label.
const (
	byName   = ":name"
	byStatus = ":status"
)

func (s *server) listPage(r *http.Request) (any, error) {
	f := s.folder()
	page := &listPage{Query: r.URL.Query(), Total: len(f.designs), CutShort: f.cutShort}
	for _, e := range f.entries() {
		if e.passes(page.Query) {
			page.add(e)
		}
	}
	slices.SortFunc(page.Groups, func(a, b *group) int { return cmp.Or(cmp.Compare(a.System, b.System), cmp.Compare(a.Kind, b.Kind)) })
	for _, g := range page.Groups {
		slices.SortStableFunc(g.Entries, page.compare)
		if !page.Query.Has("all") && len(g.Entries) > rowsAtFirst {
			g.Entries, g.Hidden = g.Entries[:rowsAtFirst], len(g.Entries)-rowsAtFirst
		}
	}
	return page, nil
}

func (p *listPage) add(e *entry) {
	i := slices.IndexFunc(p.Groups, func(g *group) bool { return g.Kind == e.Kind && g.System == e.System })
	if i < 0 {
		i, p.Groups = len(p.Groups), append(p.Groups, &group{Kind: e.Kind, System: e.System})
	}
	g := p.Groups[i]
	g.Entries = append(g.Entries, e)
	p.Shown++
	for _, f := range e.Figures {
		if !slices.ContainsFunc(g.Columns, func(column figure) bool { return column.Label == f.Label }) {
			g.Columns = append(g.Columns, f)
		}
	}
}

func (p *listPage) sortedBy() string { return cmp.Or(p.Query.Get("sort"), byName) }

func (p *listPage) compare(a, b *entry) int {
	byNames := cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	order := byNames
	switch column := p.sortedBy(); column {
	case byName:
	case byStatus:
		order = cmp.Compare(a.Verdict.Text, b.Verdict.Text)
	default:
		x, y := a.Figure(column).value, b.Figure(column).value
		if order = x.Compare(y); x.Exists() != y.Exists() {
			return order // a design without the figure stays last
		}
	}
	if p.Query.Has("down") {
		order = -order
	}
	return cmp.Or(order, byNames)
}

// heading is the top of a column, with the link that sorts by it.
type heading struct {
	Label, Link, Order string
	Numeric            bool
}

// Headings lists the columns of a table.
func (p *listPage) Headings(g *group) []heading {
	headings := []heading{p.heading("Design", byName, false)}
	for _, column := range g.Columns {
		headings = append(headings, p.heading(column.Label, column.Label, column.Numeric))
	}
	return append(headings, p.heading("Status", byStatus, false))
}

func (p *listPage) heading(label, column string, numeric bool) heading {
	h, query := heading{Label: label, Order: "none", Numeric: numeric}, url.Values{"find": p.Query["find"], "only": p.Query["only"], "sort": {column}}
	switch {
	case p.sortedBy() != column:
	case p.Query.Has("down"):
		h.Order = "descending"
	default:
		h.Order = "ascending"
		query.Set("down", "")
	}
	h.Link = "/?" + query.Encode()
	return h
}

// showAll links to a page again, with its long tables in full.
func showAll(query url.Values) string { return "?all&" + query.Encode() }

// AllLink shows every row.
func (p *listPage) AllLink() string { return showAll(p.Query) }
