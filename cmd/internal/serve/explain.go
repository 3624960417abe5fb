package serve

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rules/cmd/internal/workspace"
	"rules/lang/model"
	"rules/lang/source"
	"rules/runtime"
)

// explanation is one step of how a value came about, with the way down to it and the steps under it.
type explanation struct {
	step
	Trail     []step
	Under     []step
	Hidden    int
	Breakdown *breakdown
	Control   string // the id of the control that sets it
	Source    []sourceLine
	WholeFile bool
}

type step struct {
	*runtime.Explanation
	Title string
	Path  string // the place of each step on the way down, split by dots
	Times int
}

type sourceLine struct {
	Number int
	Text   string
	Meant  bool
}

// Explanation follows the view's "explain" key and "path". It is nil if the value has left the sheet.
func (b *bench) Explanation() *explanation {
	const mostSteps = 200
	top := b.explained(b.Draft.View["explain"])
	if top.Explanation == nil {
		return nil
	}
	e := &explanation{step: top, WholeFile: b.Draft.View["source"] != ""}
	for place := range strings.SplitSeq(b.Draft.View["path"], ".") {
		if i, err := strconv.Atoi(place); err == nil && i >= 0 && i < len(e.Steps) {
			e.Trail, e.step = append(e.Trail, e.step), b.stepUnder(e.step, i)
		}
	}
	for i := range e.Steps {
		under := b.stepUnder(e.step, i)
		if last := len(e.Under) - 1; last >= 0 && e.Under[last].repeats(under) {
			e.Under[last].Times++
		} else if len(e.Under) < mostSteps {
			e.Under = append(e.Under, under)
		} else {
			e.Hidden++
		}
	}
	if c := b.Form.fields[e.Input]; c != nil && c.owner != nil {
		e.Control = elementID("input", e.Input)
	}
	e.Breakdown, e.Source = b.breakdownOf(e.Explanation, e.Title), b.sourceAt(e.Location, e.WholeFile)
	return e
}

func (b *bench) explained(key string) step {
	if i := slices.IndexFunc(b.Sheet.lines, func(l line) bool { return l.Key == key }); i >= 0 {
		return step{Explanation: b.Sheet.lines[i].Explain(), Title: b.Sheet.lines[i].Label}
	}
	if i := slices.IndexFunc(b.Sheet.Findings, func(f finding) bool { return f.Key == key }); i >= 0 {
		return step{Explanation: b.Sheet.Findings[i].Explain(), Title: "Rule " + b.Sheet.Findings[i].Rule}
	}
	return step{}
}

func (b *bench) stepUnder(above step, i int) step {
	return step{above.Steps[i], b.titleOf(above.Steps[i]), strings.TrimPrefix(above.Path+"."+strconv.Itoa(i), "."), 1}
}

// repeats reports whether a step is this one again, as for each of several parts held by one line.
func (s step) repeats(other step) bool {
	return s.Title == other.Title && s.Part == other.Part && s.Filled == other.Filled && s.Value.String() == other.Value.String() && s.Kind != runtime.StepModifier
}

// titleOf names a step for a player: by its label, and by the inner part that it belongs to.
func (b *bench) titleOf(e *runtime.Explanation) string {
	title := cmp.Or(e.Label, e.Name)
	if e.Label == "" && !strings.ContainsAny(e.Name, " ([.") && e.Name != "" {
		title = model.Heading(e.Name)
	}
	if e.Kind == runtime.StepModifier && e.Label == "" && len(e.Steps) == 1 && e.Steps[0].Name == e.Formula {
		title = b.titleOf(e.Steps[0])
	}
	if e.Kind == runtime.StepModifier && e.Label == "" && strings.HasPrefix(strings.ToLower(e.Name), "round ") {
		title = "Rounding"
	}
	if strings.HasPrefix(e.Name, "base(") {
		title = "Before modifiers"
	}
	if held := b.Form.parts[e.Part]; e.Part != "" && held != nil && !strings.HasPrefix(title, held.Name) {
		return held.Name + ": " + title
	}
	return title
}

// Working is the step's formula with its values filled in, if that says more than its value does.
func (s step) Working() string {
	switch {
	case s.Kind == runtime.StepModifier && s.Formula != "":
		return strings.TrimSuffix(s.Name, s.Formula) + s.Filled
	case s.Kind == runtime.StepModifier && s.Name != s.Title:
		return s.Name
	case s.Kind == runtime.StepChoice:
		return "chosen in this design"
	case s.Kind == runtime.StepDefault && !strings.ContainsAny(s.Formula, "(+*/"):
		return "the default"
	case s.Kind == runtime.StepRuling:
		return "a ruling"
	case s.Filled == s.Value.String():
		return s.Formula
	}
	return s.Filled
}

// sourceAt quotes the lines around a place. It takes them from the rules in memory, and never from a file that a page names.
func (b *bench) sourceAt(at runtime.Location, wholeFile bool) (lines []sourceLine) {
	file := b.sourceFile(at.File)
	if file == nil && at.Line > 0 {
		return []sourceLine{{at.Line, at.Before + at.Text + at.After, true}}
	} else if file == nil {
		return nil
	}
	around := 2
	if wholeFile {
		around = 500
	}
	for i, text := range strings.Split(strings.TrimRight(file.Text, "\n"), "\n") {
		if number := i + 1; number >= at.Line-around && number <= at.Line+around || number == 1 && workspace.HasExt(at.File, ".csv") {
			lines = append(lines, sourceLine{number, text, number == at.Line})
		}
	}
	return lines
}

func (b *bench) sourceFile(name string) *source.File {
	rules := b.result.Design().Ruleset().Model()
	for _, layer := range rules.Layers {
		for _, file := range layer.Files {
			if file.Source.Name == name {
				return file.Source
			}
		}
	}
	for _, table := range rules.Tables {
		for _, row := range table.Rows {
			if file := row.Place.File; file != nil && file.Name == name {
				return file
			}
		}
	}
	return nil
}
