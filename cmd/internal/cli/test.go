package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rules/cmd/internal/report"
	"rules/cmd/internal/workspace"
	"rules/runtime"
)

type testCommand struct {
	Rulesets []string `arg:"" name:"ruleset" optional:"" predictor:"ruleset" help:"A ruleset's name or path, or a folder that holds any. If none, those under the working folder, or else the built-in ones."`
	With     []string `sep:"none" placeholder:"RULESET" predictor:"ruleset" help:"One more layer on top, to see which examples it moves. Repeats."`
	Coverage bool     `help:"Also list each option that no example turns on, each check that none breaks, and each branch of an if or when that none takes."`
	formatFlag
}

func (testCommand) Help() string {
	return `Examples:

	rules test silhouette-perks
	rules test ./my-system --coverage
	rules test battletech --with ./house.rules`
}

// trial is how the examples of one ruleset went.
type trial struct {
	ruleset  string
	outcomes []outcome
	goals    []runtime.Goal
}

// outcome is how one example went.
type outcome struct {
	*runtime.Example
	failures []runtime.Problem
	moves    []move // if it fails only because of --with
}

// tally counts the examples that passed, that --with moved, and that failed anyway.
func tally(outcomes []outcome) (passed, moved, failed int) {
	for _, o := range outcomes {
		switch {
		case o.moves != nil:
			moved++
		case o.failures != nil:
			failed++
		default:
			passed++
		}
	}
	return passed, moved, failed
}

func (c *testCommand) Run(a *app) error {
	library := a.library()
	targets, err := c.targets(library)
	if err != nil {
		return err
	}
	var trials []trial
	var outcomes []outcome
	for _, target := range targets {
		if t, loaded := c.try(a, library, target); loaded {
			trials, outcomes = append(trials, t), append(outcomes, t.outcomes...)
		}
	}
	if passed, _, _ := tally(outcomes); passed < len(outcomes) {
		a.status = max(a.status, illegal)
	}
	switch {
	case len(outcomes) == 0 && a.status == mistaken:
		return nil
	case len(outcomes) == 0:
		return errors.New("there is no example to run; write one as `example PART \"Name\" { … }`")
	case c.Format == report.JSON:
		var lines []byte
		for _, t := range trials {
			lines = t.appendJSON(lines)
		}
		_, err = a.stdout.Write(lines)
		return err
	}
	return a.print(c.Format, "Examples", c.blocks(trials, outcomes)...)
}

func (c *testCommand) targets(library *runtime.Library) ([]string, error) {
	isRules := func(name string) bool { return workspace.HasExt(name, ".rules") }
	if c.Rulesets != nil {
		return targetsUnder(c.Rulesets, isRules, "rulesets")
	}
	if targets, err := targetsUnder([]string{"."}, isRules, "rulesets"); err == nil {
		return targets, nil
	}
	return library.Names(), nil
}

func (c *testCommand) try(a *app, library *runtime.Library, target string) (t trial, loaded bool) {
	rules, own, err := loadTarget(library, target, c.With)
	if err != nil {
		a.tell(runtime.Problems(err))
		return t, false
	}
	a.tell(rules.Warnings())
	t.ruleset = rules.Layers()[own].Origin
	t.outcomes = workspace.InParallel(rules.Examples(own), func(e *runtime.Example) outcome { return outcome{Example: e, failures: e.Run()} })
	if c.With != nil {
		explainMoves(library, target, t.outcomes)
	}
	for _, o := range t.outcomes {
		if o.moves == nil {
			a.tell(o.Errors)
		}
	}
	if c.Coverage {
		t.goals = rules.Coverage(own)
	}
	return t, true
}

func (c *testCommand) blocks(trials []trial, outcomes []outcome) (blocks []report.Block) {
	for _, o := range outcomes {
		if o.failures != nil && o.moves == nil {
			blocks = append(blocks, o.blocks()...)
		}
	}
	for _, table := range []report.Table{movesTable(outcomes), unreachedTable(trials)} {
		if table.Rows != nil {
			blocks = append(blocks, table)
		}
	}
	passed, moved, failed := tally(outcomes)
	verdict, tone := fmt.Sprintf("%d passed, %d failed", passed, failed), report.Good
	if c.With != nil {
		verdict += fmt.Sprintf(", %d moved by %s", moved, strings.Join(c.With, " and "))
	}
	if passed < len(outcomes) {
		tone = report.Bad
	}
	return append(blocks, c.summary(trials), report.Paragraph(report.Say(verdict, tone)))
}

func (c *testCommand) summary(trials []trial) report.Table {
	table := report.Table{Header: []string{"Ruleset", "Passed", "Failed"}, Right: []bool{false, true, true, true, true, true, true}}
	if c.With != nil {
		table.Header = append(table.Header, "Moved")
	}
	if c.Coverage {
		table.Header = append(table.Header, "Options", "Checks", "Branches")
	}
	for _, t := range trials {
		passed, moved, failed := tally(t.outcomes)
		cells := []string{t.ruleset, strconv.Itoa(passed), strconv.Itoa(failed)}
		if c.With != nil {
			cells = append(cells, strconv.Itoa(moved))
		}
		if c.Coverage {
			cells = append(cells, t.share(runtime.GoalOption), t.share(runtime.GoalCheck), t.share(runtime.GoalBranch))
		}
		table.Rows = append(table.Rows, plainCells(cells...))
	}
	return table
}

func plainCells(texts ...string) (cells []report.Line) {
	for _, text := range texts {
		cells = append(cells, report.Say(text, report.Plain))
	}
	return cells
}

func (t trial) unreached() []runtime.Goal {
	return slices.DeleteFunc(slices.Clone(t.goals), func(g runtime.Goal) bool { return g.Reached })
}

func (t trial) share(kind runtime.GoalKind) string {
	reached, all := 0, 0
	for _, goal := range t.goals {
		if goal.Kind != kind {
			continue
		}
		if all++; goal.Reached {
			reached++
		}
	}
	return fmt.Sprintf("%d of %d", reached, all)
}

func unreachedTable(trials []trial) report.Table {
	verbs := map[runtime.GoalKind]string{runtime.GoalOption: "turns on", runtime.GoalCheck: "breaks", runtime.GoalBranch: "takes"}
	table := report.Table{Header: []string{"No example", "What", "Where"}}
	for _, t := range trials {
		for _, goal := range t.unreached() {
			table.Rows = append(table.Rows, plainCells(verbs[goal.Kind], goal.Name, goal.String()))
		}
	}
	return table
}

func (o outcome) blocks() []report.Block {
	title := report.Paragraph{{Text: "FAILED ", Tone: report.Bad}, {Text: o.Name, Tone: report.Strong}, {Text: "  " + o.String(), Tone: report.Dim}}
	if o.Design == nil { // its mistakes went to standard error
		return []report.Block{title}
	}
	return append([]report.Block{title}, report.Mistakes(o.failures)...)
}

// appendJSON writes a line for each example, and then one for each goal that none reached.
func (t trial) appendJSON(b []byte) []byte {
	for _, o := range t.outcomes {
		b = fmt.Appendf(b, `{"ruleset":%s,"name":%s,"file":%s,"line":%d,"passed":%t`, quoted(t.ruleset), quoted(o.Name), quoted(o.File), o.Line, o.failures == nil)
		if o.moves != nil {
			b = appendMovesJSON(append(b, `,"moved":`...), o.moves)
		}
		b = append(report.AppendProblemsJSON(append(b, `,"problems":`...), o.failures), "}\n"...)
	}
	for _, goal := range t.unreached() {
		b = fmt.Appendf(b, `{"ruleset":%s,"unreached":"%s","name":%s,"file":%s,"line":%d}`+"\n", quoted(t.ruleset), goal.Kind, quoted(goal.Name), quoted(goal.File), goal.Line)
	}
	return b
}
