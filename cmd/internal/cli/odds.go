package cli

import (
	"cmp"
	"slices"

	"rules/cmd/internal/compare"
	"rules/cmd/internal/report"
	"rules/cmd/internal/workspace"
	"rules/runtime"
)

type oddsCommand struct{ subjectArgs }

func (oddsCommand) Help() string {
	return `Odds are counted, never sampled. A function that gives named values gets a table for each.
With --with, the odds before and after that layer stand side by side.

Examples:

	rules odds manticore.veh "hit(front)"
	rules odds manticore.veh "hit(rear).motive" --with battletech-3150
	rules odds battletech "roll(2d6) + 2 >= 8"`
}

func (c *oddsCommand) Run(a *app) error {
	var before, after compare.Side
	library := a.library()
	if after.Design, after.Err = readSubject(library, c.Design, c.With); c.With != nil {
		before.Design, before.Err = readSubject(library, c.Design, nil)
	}
	if setBoth(&before, &after, c.Set); after.Err != nil {
		return after.Err
	}
	a.tell(after.Design.Ruleset().Warnings())
	formulas, err := c.formulas(after.Design, true)
	if err != nil {
		return err
	}
	var all []report.Odds
	for _, formula := range formulas {
		pairs, err := pairOdds(before, after, formula)
		if err != nil {
			return err
		}
		all = append(all, pairs...)
	}
	switch c.Format {
	case report.JSON:
		return report.PrintJSON(printer(a.stdout, c.Format), mapped(all, report.Odds.Data)...)
	case report.CSV:
		return a.print(c.Format, "", report.OddsTable(all))
	}
	blocks := []report.Block{report.Heading{Level: 1, Text: after.Design.Name}}
	if c.With != nil && !slices.ContainsFunc(all, func(o report.Odds) bool { return o.Before != nil }) {
		blocks = append(blocks, report.Paragraph(report.Say("This needs the layer, so there are no odds without it to compare.", report.Dim)))
	}
	blocks = append(blocks, report.OddsBlocks(all)...)
	return a.print(c.Format, after.Design.Name, append(blocks, report.RulesUsed(after.Design.Ruleset())...)...)
}

// pairOdds counts both sides at once. The side before is left out if it lacks the design or the formula.
func pairOdds(before, after compare.Side, formula string) ([]report.Odds, error) {
	type count struct {
		odds []runtime.Odds
		err  error
	}
	designs := []*runtime.Design{after.Design}
	if before.Design != nil && before.Err == nil && hasFormula(before.Design, formula) {
		designs = append(designs, before.Design)
	}
	counts := append(workspace.InParallel(designs, func(d *runtime.Design) (c count) {
		c.odds, c.err = d.Evaluate().Odds(formula)
		return c
	}), count{})
	if err := cmp.Or(counts[0].err, counts[1].err); err != nil {
		return nil, err
	}
	return report.PairOdds(formula, counts[1].odds, counts[0].odds), nil
}
