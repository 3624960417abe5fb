package report

import (
	"encoding/json"

	"rules/cmd/internal/compare"
	"rules/runtime"
)

// ComparisonData is a comparison for programs.
type ComparisonData struct {
	Designs     int          `json:"designs"`
	Changed     int          `json:"changed"`
	MadeIllegal int          `json:"made_illegal"`
	MadeLegal   int          `json:"made_legal"`
	Rules       []effectData `json:"rules"`
	Figures     []trendData  `json:"figures"`
	Untouched   []editData   `json:"untouched"`
	Changes     []changeData `json:"changes"`
}

type effectData struct {
	Rule     string           `json:"rule"`
	Severity runtime.Severity `json:"severity"`
	Gained   bool             `json:"gained"`
	Designs  int              `json:"designs"`
}

type trendData struct {
	Name    string        `json:"name"`
	Unit    string        `json:"unit,omitempty"`
	Designs int           `json:"designs"`
	Median  runtime.Value `json:"median"`
	Fall    runtime.Value `json:"largest_fall"`
	Rise    runtime.Value `json:"largest_rise"`
}

type editData struct {
	Verb   string `json:"verb"`
	What   string `json:"what"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	InPlay bool   `json:"in_play"`
}

type changeData struct {
	File   string               `json:"file"`
	Name   string               `json:"name"`
	Before compare.Standing     `json:"before"`
	After  compare.Standing     `json:"after"`
	Values map[string]shiftData `json:"values"`
	Gained json.RawMessage      `json:"gained"`
	Lost   json.RawMessage      `json:"lost"`
}

type shiftData struct {
	Before runtime.Value `json:"before"`
	After  runtime.Value `json:"after"`
	Change runtime.Value `json:"change"`
	Unit   string        `json:"unit,omitempty"`
}

// NewComparisonData keeps the designs that change, in the order given.
func NewComparisonData(s *compare.Summary, designs []*compare.Design) ComparisonData {
	data := ComparisonData{s.Total, len(s.Changed), s.MadeIllegal, s.MadeLegal, []effectData{}, []trendData{}, []editData{}, []changeData{}}
	for _, e := range s.Rules {
		data.Rules = append(data.Rules, effectData{e.Rule, e.Severity, e.Gained, len(e.Designs)})
	}
	for _, t := range s.Trends {
		data.Figures = append(data.Figures, trendData{t.Name, t.Typical.After.Unit(), t.Designs, t.Typical.Delta(), t.Fall.Delta(), t.Rise.Delta()})
	}
	for _, e := range s.Untouched {
		data.Untouched = append(data.Untouched, editData(e))
	}
	for _, d := range designs {
		if !d.Changed() {
			continue
		}
		change := changeData{d.File, d.Name, d.Before, d.After, map[string]shiftData{}, AppendProblemsJSON(nil, d.Gained), AppendProblemsJSON(nil, d.Lost)}
		for _, shift := range d.Shifts {
			change.Values[shift.Name] = shiftData{shift.Before, shift.After, shift.Delta(), shift.After.Unit()}
		}
		data.Changes = append(data.Changes, change)
	}
	return data
}

// ComparisonTable returns a comparison for a spreadsheet: a row for each verdict, rule and figure that changes.
func ComparisonTable(designs []*compare.Design) Table {
	table := Table{Header: []string{"file", "name", "kind", "what", "before", "after", "change", "unit"}}
	for _, d := range designs {
		add := func(cells ...any) { table.Rows = append(table.Rows, append(Cells(d.File, d.Name), Cells(cells...)...)) }
		if d.Before != d.After {
			add("verdict", "", d.Before, d.After, "", "")
		}
		for _, p := range d.Gained {
			add("rule", p.Rule, "", p.Severity, "", "")
		}
		for _, p := range d.Lost {
			add("rule", p.Rule, p.Severity, "", "", "")
		}
		for _, s := range d.Shifts {
			add("figure", s.Name, s.Before, s.After, s.Delta(), s.After.Unit())
		}
	}
	return table
}
