package cli

import (
	goruntime "runtime"
	"slices"

	"rules/cmd/internal/report"
	"rules/cmd/internal/workspace"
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
	files, err := designFiles(c.Designs)
	if err != nil {
		return err
	}
	// A batch at a time, so that a fleet of any size takes little memory.
	library, out := a.library(), printer(a.stdout, c.Format)
	listing := report.NewListing(out)
	for batch := range slices.Chunk(files, 64*goruntime.GOMAXPROCS(0)) {
		for _, e := range c.evaluateFiles(library, batch) {
			a.tell(mistakesIn(e.Problems))
			if a.judge(e.Problems); len(files) == 1 {
				return printFleet(out, []*report.Evaluation{e}, nil)
			}
			if err := listing.Add(e); err != nil {
				return err
			}
		}
	}
	return listing.Close()
}

func (c *evalCommand) evaluateAll(library *runtime.Library) ([]*report.Evaluation, error) {
	files, err := designFiles(c.Designs)
	return c.evaluateFiles(library, files), err
}

func (c *evalCommand) evaluateFiles(library *runtime.Library, files []string) []*report.Evaluation {
	return workspace.InParallel(files, func(file string) *report.Evaluation {
		design, err := c.open(library, file)
		return evaluate(file, design, err, c.Show, c.Format)
	})
}

// printFleet prints one design as its sheet, and several as a table.
func printFleet(p report.Printer, fleet []*report.Evaluation, mark report.Mark) error {
	switch {
	case p.Format == report.JSON || p.Format == report.CSV:
		listing := report.NewListing(p)
		for _, e := range fleet {
			_ = listing.Add(e) // Close reports it
		}
		return listing.Close()
	case len(fleet) > 1:
		return p.Print(report.Document{Title: "Designs", Blocks: report.Fleet(fleet, mark)})
	case fleet[0].Result != nil:
		return p.Print(report.Document{Title: fleet[0].Name, Blocks: fleet[0].Blocks(mark)})
	}
	return nil
}
