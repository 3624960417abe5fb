package cli

import (
	"errors"
	"fmt"
	"strconv"

	"rules/cmd/internal/report"
	"rules/runtime"
)

type testCommand struct {
	Rulesets []string `arg:"" name:"ruleset" optional:"" help:"A ruleset's name or path, or a folder that holds any. If none, those under the working folder, or else the built-in ones."`
	With     []string `sep:"none" placeholder:"RULESET" help:"One more layer on top, to see which examples it moves. Repeats."`
	formatFlag
}

func (testCommand) Help() string {
	return `Examples:

	rules test silhouette-perks
	rules test ./my-system
	rules test battletech --with ./house.rules`
}

// outcome is how one example went.
type outcome struct {
	*runtime.Example
	failures []runtime.Problem
}

func (c *testCommand) Run(a *app) error {
	library := a.library()
	targets, err := c.targets(library)
	if err != nil {
		return err
	}
	summary := report.Table{Header: []string{"Ruleset", "Passed", "Failed"}, Right: []bool{false, true, true}}
	var blocks []report.Block
	var lines []byte
	passed, failed := 0, 0
	for _, target := range targets {
		rules, own, err := loadTarget(library, target, c.With)
		if err != nil {
			a.tell(runtime.Problems(err))
			continue
		}
		a.tell(rules.Warnings())
		outcomes, failures := inParallel(rules.Examples(own), func(e *runtime.Example) outcome { return outcome{e, e.Run()} }), 0
		for _, o := range outcomes {
			lines = o.appendJSON(lines, rules.Layers()[own].Origin)
			if a.tell(o.Errors); o.failures != nil {
				failures, a.status = failures+1, max(a.status, illegal)
				blocks = append(blocks, o.blocks()...)
			}
		}
		passed, failed = passed+len(outcomes)-failures, failed+failures
		summary.Rows = append(summary.Rows, []report.Line{
			report.Say(rules.Layers()[own].Origin, report.Plain), report.Say(strconv.Itoa(len(outcomes)-failures), report.Plain), report.Say(strconv.Itoa(failures), report.Plain),
		})
	}
	switch {
	case passed+failed == 0 && a.status == mistaken:
		return nil
	case passed+failed == 0:
		return errors.New("there is no example to run; write one as `example PART \"Name\" { … }`")
	case c.Format == report.JSON:
		_, err = a.stdout.Write(lines)
		return err
	}
	tone := report.Good
	if failed > 0 {
		tone = report.Bad
	}
	return a.print(c.Format, "Examples", append(blocks, summary, report.Paragraph(report.Say(fmt.Sprintf("%d passed, %d failed", passed, failed), tone)))...)
}

func (c *testCommand) targets(library *runtime.Library) ([]string, error) {
	isRules := func(name string) bool { return hasExt(name, ".rules") }
	if c.Rulesets != nil {
		return targetsUnder(c.Rulesets, isRules, "rulesets")
	}
	if targets, err := targetsUnder([]string{"."}, isRules, "rulesets"); err == nil {
		return targets, nil
	}
	return library.Names(), nil
}

func (o outcome) blocks() []report.Block {
	title := report.Paragraph{{Text: "FAILED ", Tone: report.Bad}, {Text: o.Name, Tone: report.Strong}, {Text: "  " + o.Location.String(), Tone: report.Dim}}
	if o.Design == nil { // its mistakes went to standard error
		return []report.Block{title}
	}
	return append([]report.Block{title}, report.Mistakes(o.failures)...)
}

func (o outcome) appendJSON(b []byte, ruleset string) []byte {
	b = runtime.AppendJSONString(append(b, `{"ruleset":`...), ruleset)
	b = runtime.AppendJSONString(append(b, `,"name":`...), o.Name)
	b = runtime.AppendJSONString(append(b, `,"file":`...), o.File)
	b = fmt.Appendf(b, `,"line":%d,"passed":%t,"problems":`, o.Line, o.failures == nil)
	return append(report.AppendProblemsJSON(b, o.failures), "}\n"...)
}
