package cli

import (
	"rules/cmd/internal/report"
	"rules/runtime"
)

type evalCommand struct {
	Designs []string `arg:"" name:"design" help:"A .veh or .blk file, or a folder of them."`
	designFlags
	showFlag
	eachFlag
}

func (evalCommand) Help() string {
	return `Several designs give one table.

Examples:

	rules eval kestrel.veh
	rules eval kestrel.veh --with ./my-table.rules --set masts=4
	rules eval fleet/ --show cost --show "cost / tonnage" --format csv
	rules eval kestrel.veh --each variants.csv`
}

func (c *evalCommand) Run(a *app) error {
	if c.Each != "" {
		return c.runEach(a)
	}
	fleet, err := c.evaluateAll(a.library())
	if err != nil {
		return err
	}
	for _, e := range fleet {
		a.tell(mistakesIn(e.Problems))
		a.judge(e.Problems)
	}
	return printFleet(printer(a.stdout, c.Format), fleet, nil)
}

func (c *evalCommand) evaluateAll(library *runtime.Library) ([]*report.Evaluation, error) {
	files, err := designFiles(c.Designs)
	return inParallel(files, func(file string) *report.Evaluation {
		design, err := c.open(library, file)
		return evaluate(file, design, err, c.Show, c.Format)
	}), err
}

// printFleet prints one design as its sheet, and several as a table.
func printFleet(p report.Printer, fleet []*report.Evaluation, mark report.Mark) error {
	var out []byte
	switch {
	case p.Format == report.JSON:
		for _, e := range fleet {
			out = e.AppendJSON(out)
		}
	case p.Format == report.CSV:
		var columns report.Columns
		for _, e := range fleet {
			columns.Add(e.Values)
		}
		out = columns.AppendHeader(out)
		for _, e := range fleet {
			out = columns.AppendRow(out, e)
		}
	case len(fleet) > 1:
		return p.Print(report.Document{Title: "Designs", Blocks: report.Fleet(fleet, mark)})
	case fleet[0].Result != nil:
		return p.Print(report.Document{Title: fleet[0].Name, Blocks: fleet[0].Blocks(mark)})
	}
	_, err := p.Write(out)
	return err
}
