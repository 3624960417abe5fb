package serve

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"rules/cmd/internal/compare"
	"rules/cmd/internal/workspace"
	"rules/runtime"
)

// comparePage is what one more layer does to the folder's designs.
type comparePage struct {
	Layers   []choice
	Problems []runtime.Problem
	Summary  *compare.Summary
	Skipped  int // designs of other games, or that use the layer already
	Figures  []choice
	Figure   string
	Effects  []effect
	Hidden   int
	AllLink  string
}

// effect is how the chosen figure moves in one design.
type effect struct {
	*compare.Design
	Was, Now string
	Bar      bar
}

func (s *server) comparePage(r *http.Request) (any, error) {
	f, query := s.folder(), r.URL.Query()
	page := &comparePage{AllLink: showAll(query)}
	layers := slices.DeleteFunc(slices.Clone(f.offers()), func(o offer) bool { return o.Err == nil && len(o.Rules.Layers()) == 1 })
	if len(layers) == 0 {
		return page, nil
	}
	at := slices.IndexFunc(layers, func(o offer) bool { return o.Ref == query.Get("with") })
	if at < 0 {
		at = slices.IndexFunc(layers, f.hasUseFor)
	}
	chosen := layers[max(at, 0)]
	for _, o := range layers {
		text := o.Ref
		if o.Err == nil {
			text = o.Top().Title + " (" + o.Ref + ")"
		}
		page.Layers = append(page.Layers, choice{o.Ref, text, o.Ref == chosen.Ref})
	}
	if page.Problems = runtime.Problems(chosen.Err); chosen.Err != nil {
		return page, nil
	}
	summarize, _ := f.comparisons.LoadOrStore(chosen.Ref, sync.OnceValue(func() *compare.Summary { return f.compare(chosen) }))
	page.Summary = summarize.(func() *compare.Summary)()
	page.Skipped = len(f.designs) - page.Summary.Total
	page.chart(query)
	return page, nil
}

func (f *folder) compare(layer offer) *compare.Summary {
	var comparison compare.Comparison
	designs := workspace.InParallel(f.designs, func(file string) *compare.Design {
		before, err := workspace.Open(f.library, file)
		if err != nil || !layer.canJoin(before.Ruleset()) {
			return nil
		}
		after, err := workspace.Open(f.library, file, layer.Ref)
		return comparison.Add(file, compare.Side{Design: before}, compare.Side{Design: after, Err: err})
	})
	return comparison.Summarize(slices.DeleteFunc(designs, func(d *compare.Design) bool { return d == nil }))
}

// hasUseFor reports whether some design in the folder could take a layer.
func (f *folder) hasUseFor(o offer) bool {
	return o.Err == nil && slices.ContainsFunc(f.entries(), func(e *entry) bool { return e.rules != nil && o.canJoin(e.rules) })
}

// canJoin reports whether the offer is for the same game as some rules, and is not yet among them.
func (o offer) canJoin(rules *runtime.Ruleset) bool {
	isOffer := func(l runtime.Layer) bool { return l.Origin == o.Top().Origin }
	return rules.Layers()[0].Origin == o.Rules.Layers()[0].Origin && !slices.ContainsFunc(rules.Layers(), isOffer)
}

// chart draws one figure's change in each design that changes: as a share of what it was or, if any was zero, as it is.
func (p *comparePage) chart(query url.Values) {
	trends := p.Summary.Trends
	name := ""
	if len(trends) > 0 {
		chosen := trends[max(slices.IndexFunc(trends, func(t compare.Trend) bool { return t.Name == query.Get("figure") }), 0)]
		name, p.Figure = chosen.Name, cmp.Or(chosen.Label, chosen.Name)
	}
	for _, t := range trends {
		p.Figures = append(p.Figures, choice{t.Name, fmt.Sprintf("%s (changes in %d)", cmp.Or(t.Label, t.Name), t.Designs), t.Name == name})
	}
	bars, deltas, byShare := make([]bar, len(p.Summary.Changed)), make([]float64, len(p.Summary.Changed)), true
	for i, d := range p.Summary.Changed {
		e := effect{Design: d}
		if at := slices.IndexFunc(d.Shifts, func(s compare.Shift) bool { return s.Name == name }); at >= 0 {
			shift, hasShare := d.Shifts[at], false
			e.Was, e.Now = shift.Before.String(), shift.After.String()
			deltas[i], _ = shift.Delta().Float()
			if bars[i].size, hasShare = shift.Ratio(); hasShare {
				bars[i].Share = fmt.Sprintf("%+.1f%%", 100*bars[i].size)
			}
			byShare = byShare && (hasShare || deltas[i] == 0)
		}
		p.Effects = append(p.Effects, e)
	}
	for i := 0; !byShare && i < len(bars); i++ {
		bars[i].size = deltas[i]
	}
	for i, b := range layOut(bars) {
		p.Effects[i].Bar = b
	}
	slices.SortStableFunc(p.Effects, func(a, b effect) int { return cmp.Or(b.weight()-a.weight(), cmp.Compare(b.Bar.Width, a.Bar.Width)) })
	if !query.Has("all") && len(p.Effects) > rowsAtFirst {
		p.Effects, p.Hidden = p.Effects[:rowsAtFirst], len(p.Effects)-rowsAtFirst
	}
}

// weight puts the designs whose standing changes first, and those in which the figure does not move last.
func (e effect) weight() int {
	switch {
	case e.Before != e.After:
		return 2
	case e.Was != "":
		return 1
	}
	return 0
}
