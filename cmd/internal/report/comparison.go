package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rules/cmd/internal/compare"
	"rules/runtime"
)

// Comparison lays out what a change of rules does: the summary first, then the details. Unless all is set, long lists are cut.
func Comparison(s *compare.Summary, designs []*compare.Design, all bool) []Block {
	view := comparisonView{most: 15}
	if all {
		view.most = AllDepth
	}
	if len(designs) == 1 {
		view.design(designs[0])
	} else {
		view.fleet(s)
	}
	view.untouched(s.Untouched)
	return view.blocks
}

type comparisonView struct {
	blocks []Block
	most   int // rows in a table
}

func (v *comparisonView) add(blocks ...Block) { v.blocks = append(v.blocks, blocks...) }

func (v *comparisonView) section(title string, table Table) {
	if len(table.Rows) == 0 {
		return
	}
	left := len(table.Rows) - v.most
	if left > 0 {
		table.Rows = table.Rows[:v.most]
	}
	if v.add(Heading{2, title}, table); left > 0 {
		v.add(Paragraph(Say(fmt.Sprintf("and %d more, which --all shows", left), Dim)))
	}
}

func standingLine(d *compare.Design) Line {
	tone := map[compare.Standing]Tone{compare.Legal: Good, compare.Illegal: Bad, compare.Failed: Bad}[d.After]
	if d.Before == d.After {
		return Say("still "+string(d.After), Plain)
	}
	return Line{{string(d.Before) + " → ", Plain}, {string(d.After), tone}}
}

func figureCells(f compare.Figure) []Line {
	switch {
	case strings.Contains(f.Name, `"`):
		return []Line{Say(f.Label, Plain)}
	case f.Label == "" || strings.EqualFold(f.Label, strings.ReplaceAll(f.Name, "_", " ")) || f.Label == f.Name:
		return []Line{Say(f.Name, Plain)}
	}
	return []Line{{{clip(f.Name, 40), Plain}, {" (" + clip(f.Label, 40) + ")", Dim}}}
}

// deltaText writes a shift as +1.5 t (+3.0%).
func deltaText(s compare.Shift, relative bool) string {
	delta, isNumber := s.Delta().Float()
	if !isNumber {
		return ""
	}
	text := s.Delta().String()
	if delta > 0 {
		text = "+" + text
	}
	if ratio, ok := s.Ratio(); ok && relative {
		text += fmt.Sprintf(" (%+.1f%%)", 100*ratio)
	}
	return text
}

func (v *comparisonView) design(d *compare.Design) {
	summary := Say("Nothing changes", Strong)
	if len(d.Shifts) > 0 {
		summary = Say(Count(len(d.Shifts), "figure")+verb(len(d.Shifts), " change"), Strong)
	} else if d.Changed() {
		summary = Say("No figure changes", Strong)
	}
	v.add(Heading{1, d.Name}, Paragraph(slices.Concat(summary, Say(" · ", Dim), standingLine(d))))
	var problems List
	for _, item := range Findings(d.Gained) {
		item.Text = append(Say("now ", Plain), item.Text...)
		problems = append(problems, item)
	}
	for _, item := range Findings(d.Lost) {
		problems = append(problems, Item{Text: Line{{"no longer ", Good}, {item.Text.String(), Plain}}})
	}
	if problems != nil {
		v.add(Heading{2, "Rules"}, problems)
	}
	table := func(shifts []compare.Shift, ranks ...compare.Rank) Table {
		t := Table{Header: []string{"Figure", "Before", "After", "Change"}, Right: []bool{false, true, true, false}}
		for _, s := range shifts {
			if slices.Contains(ranks, s.Rank) {
				before, after := s.Before.String(), s.After.String()
				if before == after {
					before, after = s.Before.Exact(), s.After.Exact()
				}
				t.Rows = append(t.Rows, append(figureCells(s.Figure), Say(clip(before, 40), Plain), Say(clip(after, 40), Changed), Say(deltaText(s, true), Plain)))
			}
		}
		return t
	}
	v.section("On the sheet", table(d.Shifts, compare.Headline, compare.OnSheet, compare.OfPart))
	v.section("Behind the sheet", table(d.Shifts, compare.OffSheet))
	v.section("On one sheet only", table(d.Unmatched, compare.Headline, compare.OnSheet))
}

// verb makes a verb agree with a count.
func verb(n int, plural string) string {
	if n == 1 {
		return plural + "s"
	}
	return plural
}

func (v *comparisonView) fleet(s *compare.Summary) {
	summary := Say(fmt.Sprintf("%d of %s%s", len(s.Changed), Count(s.Total, "design"), verb(len(s.Changed), " change")), Strong)
	if s.MadeIllegal > 0 {
		summary = append(summary, Span{" · ", Dim}, Span{fmt.Sprint(s.MadeIllegal, verb(s.MadeIllegal, " become"), " illegal"), Bad})
	}
	if s.MadeLegal > 0 {
		summary = append(summary, Span{" · ", Dim}, Span{fmt.Sprint(s.MadeLegal, verb(s.MadeLegal, " become"), " legal"), Good})
	}
	v.add(Paragraph(summary))
	v.section("Rules", ruleEffects(s.Rules))
	v.section("Figures", v.trends(s.Trends))
	v.section("Designs, the most changed first", changedDesigns(s))
}

func ruleEffects(effects []compare.RuleEffect) Table {
	table := Table{Header: []string{"Rule", "Is", "Designs", "Among them"}, Right: []bool{false, false, true}}
	for _, e := range effects {
		state := Say("no longer "+string(e.Severity), Good)
		if e.Gained {
			state = Say("now "+string(e.Severity), tones[e.Severity])
		}
		var names []string
		for _, d := range e.Designs[:min(len(e.Designs), 3)] {
			names = append(names, d.Name)
		}
		table.Rows = append(table.Rows, []Line{Say(cmp.Or(e.Rule, "(cannot be evaluated)"), Plain), state, Say(fmt.Sprint(len(e.Designs)), Plain), Say(clip(strings.Join(names, ", "), 50), Plain)})
	}
	return table
}

// trends leaves out what is behind the sheet, unless all is asked for or there is nothing else.
func (v *comparisonView) trends(trends []compare.Trend) Table {
	table := Table{Header: []string{"Figure", "Designs", "Median", "Largest", "In"}, Right: []bool{false, true, true, true}}
	for _, t := range trends {
		if t.Rank == compare.OffSheet && v.most != AllDepth && trends[0].Rank != compare.OffSheet {
			break
		}
		row := append(figureCells(t.Figure), Say(fmt.Sprint(t.Designs), Plain), Say(deltaText(t.Typical.Shift, false), Plain))
		if t.Typical.Design == nil {
			table.Rows = append(table.Rows, append(row, nil, nil))
		}
		for _, extreme := range []compare.Instance{t.Rise, t.Fall} {
			if extreme.Design != nil {
				table.Rows = append(table.Rows, append(row, Say(deltaText(extreme.Shift, false), Plain), Say(clip(extreme.Design.Name, 30), Plain)))
				row = make([]Line, len(row))
			}
		}
	}
	return table
}

func changedDesigns(s *compare.Summary) Table {
	const mostColumns = 3
	table := Table{Header: []string{"Design"}, Right: []bool{false}}
	var columns []string
	for _, t := range s.Trends {
		if len(columns) < mostColumns && t.Rank == s.Trends[0].Rank && !slices.Contains(columns, t.Name) || t.Rank == compare.Headline && !slices.Contains(columns, t.Name) {
			columns, table.Header, table.Right = append(columns, t.Name), append(table.Header, cmp.Or(t.Label, t.Name)), append(table.Right, true)
		}
	}
	table.Header = append(table.Header, "Status")
	for _, d := range s.Changed {
		row := make([]Line, len(table.Header))
		row[0], row[len(row)-1] = Say(clip(d.Name, 40), Plain), standingLine(d)
		for _, shift := range d.Shifts {
			if i := slices.Index(columns, shift.Name); i >= 0 {
				before := shift.Before.String()
				if unit := shift.Before.Unit(); unit == shift.After.Unit() {
					before = strings.TrimSuffix(before, " "+unit)
				}
				row[i+1] = Line{{clip(before, 30) + " → ", Plain}, {clip(shift.After.String(), 30), Changed}}
			}
		}
		if broken := brokenRules(slices.Concat(d.Gained, d.Lost)); d.Before != d.After && broken != "" {
			row[len(row)-1] = append(row[len(row)-1], Span{": " + broken, Plain})
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func brokenRules(problems []runtime.Problem) string {
	var rules []string
	for _, p := range problems {
		if p.Severity == runtime.SeverityBroken && !slices.Contains(rules, p.Rule) {
			rules = append(rules, p.Rule)
		}
	}
	return strings.Join(rules, ", ")
}

func (v *comparisonView) untouched(edits []compare.Edit) {
	var idle, rolled Table
	for _, e := range edits {
		row := []Line{Say(e.Verb+" "+e.What, Plain), Say(ShortPlace(runtime.Location{File: e.File, Line: e.Line}), Dim)}
		if e.InPlay {
			rolled.Rows = append(rolled.Rows, row)
		} else {
			idle.Rows = append(idle.Rows, row)
		}
	}
	v.section("Changes that touched no design", idle)
	v.section("Changes to play, which `rules odds` compares", rolled)
}
