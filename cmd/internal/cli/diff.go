package cli

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"rules/cmd/internal/compare"
	"rules/cmd/internal/report"
	"rules/cmd/internal/rows"
	"rules/cmd/internal/workspace"
	"rules/runtime"
)

type diffCommand struct {
	Designs []string `arg:"" name:"design" help:"A .veh or .blk file, or a folder of them."`
	designFlags
	Base    []string `sep:"none" placeholder:"RULESET" predictor:"ruleset" help:"One more layer on both sides. Repeats."`
	Builtin bool     `help:"Compare your copies of built-in rulesets with the originals. This is the default without --with or --set."`
	showFlag
	eachFlag
	All bool `short:"a" help:"Cut no list short."`
}

func (diffCommand) Help() string {
	return `The change is the layers of --with; failing that, the settings of --set; failing that, your edits
to a ruleset from "rules copy". Beside another change, --set applies to each side that has the name.
The exit status is 1 if the change makes a legal design illegal.

Examples:

	rules diff fleet/ --with ./house.rules
	rules diff manticore.veh --with battletech-3150 --set structure=endo_steel
	rules diff kestrel.veh --set odd_gun_needs_gunner=no
	rules diff fleet/`
}

// differ opens the two sides of each design.
type differ struct {
	*diffCommand
	before, after *runtime.Library
	setsDiffer    bool // --set is the change
}

func (d differ) sides(file string) (before, after compare.Side) {
	before.Design, before.Err = workspace.Open(d.before, file, d.Base...)
	after.Design, after.Err = workspace.Open(d.after, file, slices.Concat(d.Base, d.With)...)
	if d.setsDiffer {
		setBoth(&compare.Side{}, &after, d.Set)
	} else {
		setBoth(&before, &after, d.Set)
	}
	return before, after
}

func (c *diffCommand) Run(a *app) error {
	files, err := designFiles(c.Designs)
	if err != nil {
		return err
	}
	d := differ{diffCommand: c, after: a.library(), setsDiffer: c.With == nil && c.Set != nil && !c.Builtin}
	if d.before = d.after; c.Builtin || c.With == nil && c.Set == nil {
		d.before = withoutCopies(d.after)
	}
	caption, err := d.survey(a, files)
	if err != nil {
		return err
	}
	comparison := &compare.Comparison{Show: c.Show}
	var designs []*compare.Design
	if c.Each != "" {
		designs, err = d.compareRows(a, comparison, files)
	} else {
		designs = workspace.InParallel(files, func(file string) *compare.Design {
			before, after := d.sides(file)
			return comparison.Add(file, before, after)
		})
	}
	for _, design := range designs {
		a.tellOfRow(design.Errors)
	}
	if a.tellUntold(); err != nil {
		return err
	}
	summary := comparison.Summarize(designs)
	if summary.MadeIllegal > 0 {
		a.status = max(a.status, illegal)
	}
	switch c.Format {
	case report.JSON:
		return report.PrintJSON(printer(a.stdout, c.Format), report.NewComparisonData(summary, designs))
	case report.CSV:
		return a.print(c.Format, "", report.ComparisonTable(designs))
	}
	return a.print(c.Format, "What changes", append(report.Comparison(summary, designs, c.All), caption...)...)
}

// survey finds a design whose sides differ, and says how. It fails if there is none, or if --show suits neither side of it.
func (d differ) survey(a *app, files []string) (caption []report.Block, failure error) {
	for _, file := range files {
		before, after := d.sides(file)
		if after.Err != nil && (after.Design == nil || d.setsDiffer || before.Err != nil || d.Set != nil) {
			failure = cmp.Or(failure, after.Err)
			continue
		}
		was, now := origins(before.Design), origins(after.Design)
		if d.setsDiffer {
			now += " with " + strings.Join(d.Set, ", ")
		} else if was == now {
			continue
		}
		for _, formula := range d.Show {
			if _, err := after.Design.Formula(formula); err != nil && (before.Design == nil || !hasFormula(before.Design, formula)) {
				return nil, err
			}
		}
		a.tell(after.Design.Ruleset().Warnings())
		sides := report.Table{Rows: [][]report.Line{{report.Say("Before", report.Dim), report.Say(was, report.Dim)}, {report.Say("After", report.Dim), report.Say(now, report.Dim)}}}
		return []report.Block{report.Heading{Level: 2, Text: "Compared"}, sides}, nil
	}
	problem := runtime.Problem{Severity: runtime.SeverityError, Message: "there is no change to compare", Hint: "add --with LAYER or --set NAME=VALUE, or edit a ruleset from `rules copy`"}
	if d.With != nil {
		problem.Hint = "these designs already use that layer; take it out of their `use` line to see what it does"
	}
	return nil, cmp.Or[error](failure, &runtime.Error{Problems: []runtime.Problem{problem}})
}

func hasFormula(design *runtime.Design, formula string) bool {
	_, err := design.Formula(formula)
	return err == nil
}

func origins(design *runtime.Design) string {
	if design == nil {
		return ""
	}
	return strings.Join(mapped(design.Ruleset().Layers(), func(l runtime.Layer) string { return l.Origin }), " + ")
}

func (d differ) compareRows(a *app, comparison *compare.Comparison, files []string) (designs []*compare.Design, err error) {
	if len(files) != 1 {
		return nil, errors.New("--each takes one design, whose inputs the rows set")
	}
	before, after := d.sides(files[0])
	if err := cmp.Or(after.Err, before.Err); err != nil {
		return nil, err
	}
	err = d.eachRow(a, []*runtime.Design{before.Design, after.Design}, func(row *rows.Row) error {
		before.Design, before.Err = row.Design(0)
		if after.Design, after.Err = row.Design(1); d.setsDiffer { // the change holds even against a column
			setBoth(&compare.Side{}, &after, d.Set)
		}
		designs = append(designs, comparison.Add(files[0], before, after))
		return nil
	})
	return designs, err
}
