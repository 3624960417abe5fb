// Package compare works out what a change of rules does to designs. It prints nothing.
//
// Give a Comparison each design under the rules before and after, then ask it for the Summary.
package compare

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"rules/runtime"
)

// Comparison compares designs. The zero value is ready, and it is safe for concurrent use.
type Comparison struct {
	Show []string // formulas to compare in place of the sheet and the values

	mu    sync.Mutex
	edits map[[2]*runtime.Ruleset]*editList
}

// Side is a design under one set of rules, as Library.Open returns it.
type Side struct {
	Design *runtime.Design
	Err    error
}

// Design is what became of one design.
type Design struct {
	File, Name    string
	Before, After Standing
	Shifts        []Shift           // the figures that both sides have and that differ, in the order of the sheet
	Unmatched     []Shift           // the lines of one side's sheet alone
	Gained, Lost  []runtime.Problem // what the rules say only after, and only before
	Errors        []runtime.Problem // after the change; one that the change mends is only Lost
}

// Standing is a design's verdict on one side.
type Standing string

// The standings.
const (
	Legal   Standing = "legal"
	Illegal Standing = "illegal"
	Failed  Standing = "error"
)

// Changed reports whether a figure moves or a problem comes or goes. A line that is only added to the sheet is no change.
func (d *Design) Changed() bool { return len(d.Shifts)+len(d.Gained)+len(d.Lost) > 0 }

// Rank says how prominent a figure is.
type Rank int

// The ranks, highest first.
const (
	Headline Rank = iota
	OnSheet
	OfPart   // a cell in a sheet's table of inner parts
	OffSheet // a value that the sheet leaves out
)

// Figure is something that can be compared.
type Figure struct {
	Name  string // a formula that `explain` takes or, in an inner part, its address and then one
	Label string
	Rank  Rank
}

// Shift is a figure before and after.
type Shift struct {
	Figure
	Before, After runtime.Value
}

// Delta returns after less before, or none if they are not numbers of one unit.
func (s Shift) Delta() runtime.Value { return s.After.Minus(s.Before) }

// Ratio returns the delta as a share of the size of the value before, if that is a number other than zero.
func (s Shift) Ratio() (float64, bool) {
	delta, ok := s.Delta().Float()
	before, _ := s.Before.Float()
	if !ok || before == 0 {
		return 0, false
	}
	return delta / max(before, -before), true
}

// Add compares one design. The sides may be changed or reused once it returns.
func (c *Comparison) Add(file string, before, after Side) *Design {
	was, now := c.evaluate(before), c.evaluate(after)
	d := &Design{
		File: file, Name: cmp.Or(now.name, was.name, file), Before: standingOf(was.problems), After: standingOf(now.problems),
		Gained: without(now.problems, was.problems), Lost: without(was.problems, now.problems),
	}
	for _, p := range without(now.problems, nil) {
		if p.Severity == runtime.SeverityError {
			d.Errors = append(d.Errors, p)
		}
	}
	if was.result != nil && now.result != nil {
		extras := d.match(was, now)
		if edits := c.editsBetween(before.Design.Ruleset(), after.Design.Ruleset()); edits.worthTracing(d.Changed() || c.Show != nil, extras) {
			edits.mark(was.result, now.result)
		}
	} else if was.result != nil && after.Design != nil { // it names something that the new rules have removed
		c.editsBetween(before.Design.Ruleset(), after.Design.Ruleset()).mark(was.result, after.Design.Evaluate())
	}
	return d
}

// evaluated is one side of one design.
type evaluated struct {
	name     string
	result   *runtime.Result
	problems []runtime.Problem
	notes    []runtime.Note
	figures  []reading
	index    map[string]int // of figures, by name
}

type reading struct {
	Figure
	value runtime.Value
}

func (c *Comparison) evaluate(side Side) *evaluated {
	e := &evaluated{problems: runtime.Problems(side.Err)}
	if side.Design != nil {
		e.name = side.Design.Name
	}
	if side.Err != nil {
		return e
	}
	e.result = side.Design.Evaluate()
	e.problems = e.result.Problems()
	if c.Show == nil {
		e.readSheet()
		return e
	}
	e.index = map[string]int{}
	for _, formula := range c.Show {
		value, _ := e.result.Eval(formula) // a side that lacks the name has none
		e.read(Figure{formula, formula, Headline}, value)
	}
	return e
}

func (e *evaluated) read(figure Figure, value runtime.Value) {
	if _, known := e.index[figure.Name]; !known {
		e.index[figure.Name], e.figures = len(e.figures), append(e.figures, reading{figure, value})
	}
}

func (e *evaluated) readSheet() {
	sheet, values := e.result.Sheet(), e.result.Values()
	e.figures, e.index = make([]reading, 0, 2*len(values)), make(map[string]int, 2*len(values))
	e.notes = sheet.Notes
	for _, line := range sheet.Headlines() {
		e.read(Figure{line.Formula(), line.Label, Headline}, line.Value)
	}
	for _, section := range sheet.Sections {
		for _, line := range section.Lines {
			figure := Figure{line.Formula(), line.Label, OnSheet}
			if part := line.Part(); part != "" {
				figure = Figure{part + "." + figure.Name, section.Title + ": " + line.Label, OfPart}
			}
			if line.Formula() != "" {
				e.read(figure, line.Value)
			}
		}
		for _, table := range section.Tables {
			e.readTable(table)
		}
	}
	for _, v := range values {
		if !v.Value.IsList() { // a list that no sheet shows is only a step on the way
			e.read(Figure{Name: v.Name, Rank: OffSheet}, v.Value)
		}
	}
}

func (e *evaluated) readTable(table runtime.Table) {
	for _, row := range table.Rows {
		for _, cell := range row.Cells {
			if formula := cell.Formula(); formula != "" {
				e.read(Figure{row.Part + "." + formula, strings.TrimPrefix(row.Cells[0].Text+": "+cell.Label, ": "), OfPart}, cell.Value)
			}
		}
	}
}

// match finds the shifts, and returns the names of the values and the notes that only one side has.
func (d *Design) match(was, now *evaluated) (extras []string) {
	for _, after := range now.figures {
		i, shared := was.index[after.Name]
		switch {
		case shared && !was.figures[i].value.Same(after.value):
			before, figure := was.figures[i], after.Figure
			if before.Rank < figure.Rank {
				figure = before.Figure
			}
			d.Shifts = append(d.Shifts, Shift{figure, before.value.Keep(), after.value.Keep()})
		case !shared && after.value.Exists():
			if extras = append(extras, after.Name); after.Rank <= OnSheet {
				d.Unmatched = append(d.Unmatched, Shift{Figure: after.Figure, After: after.value.Keep()})
			}
		}
	}
	for _, before := range was.figures {
		if _, shared := now.index[before.Name]; !shared && before.value.Exists() {
			if extras = append(extras, before.Name); before.Rank <= OnSheet {
				d.Unmatched = append(d.Unmatched, Shift{Figure: before.Figure, Before: before.value.Keep()})
			}
		}
	}
	slices.SortStableFunc(d.Shifts, func(a, b Shift) int { return int(a.Rank - b.Rank) })
	for _, note := range slices.Concat(was.notes, now.notes) {
		if slices.Contains(was.notes, note) != slices.Contains(now.notes, note) {
			extras = append(extras, note.About+"\n"+note.Text)
		}
	}
	return extras
}

func standingOf(problems []runtime.Problem) Standing {
	standing := Legal
	for _, p := range problems {
		switch p.Severity {
		case runtime.SeverityError:
			return Failed
		case runtime.SeverityBroken:
			standing = Illegal
		default:
		}
	}
	return standing
}

// without returns the problems that have no counterpart among others. A rule's message may differ, since it quotes figures.
func without(problems, others []runtime.Problem) (rest []runtime.Problem) {
	for _, p := range problems {
		if !slices.ContainsFunc(others, func(q runtime.Problem) bool {
			return p.Severity == q.Severity && p.Rule == q.Rule && p.Part == q.Part && (p.Rule != "" || p.Message == q.Message)
		}) {
			// Built anew, so that it holds on to no evaluation.
			rest = append(rest, runtime.Problem{Severity: p.Severity, Rule: p.Rule, Part: p.Part, Message: p.Message, Hint: p.Hint, Location: p.Location, Related: p.Related})
		}
	}
	return rest
}
