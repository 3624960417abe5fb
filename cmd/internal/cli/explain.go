package cli

import (
	"errors"
	"strconv"

	"rules/cmd/internal/report"
	"rules/runtime"
)

type explainCommand struct {
	subjectArgs
	Depth string `short:"d" placeholder:"LEVELS" help:"How many levels to open, or \"all\". By default, about a screenful; in JSON and CSV, all."`
}

func (explainCommand) Help() string {
	return `FORMULA is a value, a rule or any formula. Each value is worked through once, where it first matters.

Examples:

	rules explain manticore.veh bv
	rules explain manticore.veh cost --with ./house.rules --depth all
	rules explain manticore.veh within_tonnage
	rules explain manticore.veh "weapon[PPC].bv"`
}

func (c *explainCommand) depth() (int, error) {
	switch levels, err := strconv.Atoi(c.Depth); {
	case c.Depth == "all", c.Depth == "" && (c.Format == report.JSON || c.Format == report.CSV):
		return report.AllDepth, nil
	case c.Depth == "":
		return report.FitDepth, nil
	case err != nil || levels < 1:
		return 0, errors.New("--depth takes a number from 1, or `all`")
	default:
		return levels, nil
	}
}

func (c *explainCommand) Run(a *app) error {
	depth, err := c.depth()
	if err != nil {
		return err
	}
	design, err := c.open(a)
	if err != nil {
		return err
	}
	formulas, err := c.formulas(design, false)
	if err != nil {
		return err
	}
	result, layers := design.Evaluate(), design.Ruleset().Layers()
	var outlines []*report.Step
	for _, formula := range formulas {
		e, err := result.Explain(formula)
		if err != nil {
			return err
		}
		a.tell(runtime.Problems(e.Value.Err()))
		outlines = append(outlines, report.Outline(e, depth, layers))
	}
	a.tell(mistakesIn(result.Problems()))
	a.judge(result.Problems())
	return c.print(a, result, outlines)
}

func (c *explainCommand) print(a *app, result *runtime.Result, outlines []*report.Step) error {
	switch c.Format {
	case report.JSON:
		return report.PrintJSON(printer(a.stdout, c.Format), mapped(outlines, (*report.Step).Data)...)
	case report.CSV:
		return a.print(c.Format, "", report.StepTable(outlines...))
	}
	design, cut := result.Design(), false
	blocks := []report.Block{report.Paragraph(append(report.Say(design.Name+" · ", report.Strong), report.Verdict(result.Problems())...))}
	for _, outline := range outlines {
		blocks, cut = append(blocks, outline.Blocks(design.Ruleset().Layers())...), cut || outline.IsCut()
	}
	if cut {
		blocks = append(blocks, report.Paragraph(report.Say("A line that ends in … has more under it: explain it by name, or raise --depth.", report.Dim)))
	}
	return a.print(c.Format, design.Name, append(blocks, report.RulesUsed(design.Ruleset())...)...)
}

func mapped[T, R any](items []T, f func(T) R) []R {
	results := make([]R, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}
