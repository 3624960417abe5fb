package cli

import (
	"fmt"
	"math/rand/v2"

	"rules/cmd/internal/report"
)

type rollCommand struct {
	subjectArgs
	Seed    *uint64 `placeholder:"NUMBER" help:"Roll the same dice as another roll with this seed."`
	Explain bool    `help:"Show all the working, and not only the dice and table rows."`
}

func (rollCommand) Help() string {
	return `Examples:

	rules roll manticore.veh "hit(front)"
	rules roll manticore.veh "hit(front)" --with battletech-3150 --seed 7
	rules roll battletech 2d6`
}

func (c *rollCommand) Run(a *app) error {
	design, err := c.open(a)
	if err != nil {
		return err
	}
	formulas, err := c.formulas(design, true)
	if err != nil {
		return err
	}
	seed := rand.Uint64N(1e9) // short enough to type again
	if c.Seed != nil {
		seed = *c.Seed
	}
	var rolls []*report.Roll
	var blocks []report.Block
	for i, formula := range formulas {
		e, err := design.Evaluate().Roll(formula, seed+uint64(i))
		if err != nil {
			return err
		}
		rolls = append(rolls, report.NewRoll(e, seed+uint64(i)))
		if blocks = append(blocks, rolls[i].Blocks()...); c.Explain {
			layers := design.Ruleset().Layers()
			blocks = append(append(blocks, report.Heading{Level: 2, Text: "Working"}), report.Outline(e, report.AllDepth, layers).Blocks(layers)...)
		}
	}
	switch c.Format {
	case report.JSON:
		return report.PrintJSON(printer(a.stdout, c.Format), rolls...)
	case report.CSV:
		return a.print(c.Format, "", report.RollTable(rolls...))
	}
	return a.print(c.Format, design.Name, append(blocks, report.Footer(report.Say(fmt.Sprintf("--seed %d rolls this again.", seed), report.Dim)))...)
}
