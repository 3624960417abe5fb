package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"time"

	"rules/cmd/internal/optimize"
	"rules/cmd/internal/report"
	"rules/runtime"
)

type optimizeCommand struct {
	Design   string        `arg:"" help:"The .veh or .blk file to start from."`
	Vary     []string      `sep:"none" placeholder:"NAME[=VALUES]" predictor:"input" help:"An input, option or count to vary: engine, cruise=3..8, 'hull=Oak, Ironwood'. Repeats."`
	Maximize []string      `sep:"none" aliases:"maximise" placeholder:"FORMULA" predictor:"formula" help:"A goal to make large."`
	Minimize []string      `sep:"none" aliases:"minimise" placeholder:"FORMULA" predictor:"formula" help:"A goal to make small."`
	Where    []string      `sep:"none" placeholder:"CONDITION" help:"Keep only the designs that meet this. Repeats."`
	Top      uint          `default:"10" help:"How many designs to list for one goal."`
	Limit    time.Duration `name:"time-limit" placeholder:"TIME" help:"Stop after so long, such as 30s or 5m."`
	Out      string        `short:"o" placeholder:"FILE" help:"Write the winner to this .veh file."`
	Force    bool          `help:"Let --out overwrite a file."`
	designFlags
	showFlag
}

func (optimizeCommand) Help() string {
	return `Tries every mix of the values that --vary names, and ranks the legal designs. Two goals give
the designs that no other beats on both. Ctrl-C prints the best so far.

Examples:

	rules optimize kestrel.veh --vary hull --vary masts --vary sheathed --maximize speed --where "cost <= 9000 crowns"
	rules optimize kestrel.veh --vary "tonnage=20..80 by 5" --vary "gun[6-Pounder]=0..12" --maximize "firepower(beam)" --minimize cost`
}

func (c *optimizeCommand) Run(a *app) error {
	library := a.library()
	design, err := c.open(library, c.Design)
	for i := 0; err == nil && i < len(c.Show); i++ {
		_, err = design.Formula(c.Show[i])
	}
	if err == nil {
		err = c.checkOut()
	}
	if err != nil {
		return err
	}
	search, err := optimize.New(design, c.query())
	if err != nil {
		return err
	}
	a.tell(design.Ruleset().Warnings())
	out := c.search(a, search)
	for _, p := range runtime.Problems(out.Failure) {
		p.Severity, p.Message = runtime.SeverityWarning, "some designs were left out: "+p.Message
		a.tell([]runtime.Problem{p})
	}
	if err := c.print(a, search, out); err != nil {
		return err
	}
	if len(out.Best) == 0 {
		a.status = max(a.status, illegal)
	} else if c.Out != "" {
		return c.write(a, library, out.Best[0])
	}
	return nil
}

func (c *optimizeCommand) query() optimize.Query {
	q := optimize.Query{Vary: c.Vary, Where: c.Where, Top: int(c.Top)}
	for i, formula := range slices.Concat(c.Maximize, c.Minimize) {
		q.Goals = append(q.Goals, optimize.Goal{Formula: formula, Maximize: i < len(c.Maximize)})
	}
	return q
}

// search runs until it is done, interrupted or out of time.
func (c *optimizeCommand) search(a *app, search *optimize.Search) *optimize.Outcome {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if c.Limit > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, c.Limit)
		defer cancel()
	}
	meter := newProgress(a.stderr, search)
	defer meter.clear()
	done := make(chan *optimize.Outcome)
	go func() { done <- search.Run(ctx) }()
	for ticks := time.Tick(250 * time.Millisecond); ; {
		select {
		case out := <-done:
			return out
		case <-ticks:
			meter.update()
		}
	}
}

func (c *optimizeCommand) print(a *app, search *optimize.Search, out *optimize.Outcome) error {
	fleet := make([]*report.Evaluation, len(out.Best))
	for i, candidate := range out.Best {
		fleet[i] = evaluate(c.Design, candidate.Design, nil, c.Show, c.Format)
		a.tell(mistakesIn(fleet[i].Problems))
	}
	summary := c.summary(search, out)
	if c.Format != report.JSON && c.Format != report.CSV {
		return a.print(c.Format, "Best designs", slices.Concat(c.bestTable(out, fleet), summary, report.RulesUsed(search.First().Design.Ruleset()))...)
	}
	for i, e := range fleet {
		e.Values = addValues(e.Values, slices.Concat(out.Best[i].Settings, out.Best[i].Scores))
	}
	if err := printer(a.stderr, report.Text).Print(report.Document{Blocks: summary}); err != nil || len(fleet) == 0 {
		return err
	}
	return printFleet(printer(a.stdout, c.Format), fleet, nil)
}

// addValues adds those whose names are not there yet.
func addValues(values, more []runtime.Named) []runtime.Named {
	for _, v := range more {
		if !slices.ContainsFunc(values, func(other runtime.Named) bool { return other.Name == v.Name }) {
			values = append(values, v)
		}
	}
	return values
}

// bestTable lists each design's scores, what --show asks for, and its settings.
func (c *optimizeCommand) bestTable(out *optimize.Outcome, fleet []*report.Evaluation) []report.Block {
	if len(out.Best) == 0 {
		return nil
	}
	var table report.Table
	for i, candidate := range out.Best {
		row := []report.Line{report.Say(strconv.Itoa(i+1), report.Dim)}
		table.Header, table.Right = []string{"#"}, []bool{true}
		for column, v := range addValues(nil, slices.Concat(candidate.Scores, fleet[i].Values, candidate.Settings)) {
			tone := report.Plain
			if column < len(candidate.Scores) {
				tone = report.Strong
			}
			row = append(row, report.Say(v.Value.String(), tone))
			table.Header, table.Right = append(table.Header, v.Name), append(table.Right, v.Value.IsNumber())
		}
		table.Rows = append(table.Rows, row)
	}
	if plot := out.Plot(); plot != "" && c.Format == report.HTML {
		return []report.Block{table, report.Figure{SVG: plot}}
	}
	return []report.Block{table}
}

func (c *optimizeCommand) summary(search *optimize.Search, out *optimize.Outcome) []report.Block {
	kept := grouped(out.Kept) + " legal"
	if c.Where != nil {
		kept += " and within --where"
	}
	line := report.Line{{Text: "The search is complete", Tone: report.Good}, {Text: fmt.Sprintf(": %s tried, %s.", grouped(out.Tried), kept)}}
	if !out.Complete {
		line = report.Line{{Text: "The search is incomplete", Tone: report.Warning},
			{Text: fmt.Sprintf(": %s of %s tried, %s. There may be better designs.", grouped(out.Tried), grouped(search.Size()), kept)}}
	}
	blocks := []report.Block{report.Paragraph(line)}
	switch {
	case len(out.Best) > 0 && len(out.Goals) == 2:
		blocks = append(blocks, report.Paragraph(report.Say("These are the Pareto front: no other design tried beats one of them on both goals.", report.Plain)))
	case len(out.Best) == 0 && out.Kept > 0:
		blocks = append(blocks, report.Paragraph(report.Say("No design could be ranked: each has an error, or no value for the goal.", report.Bad)))
	case len(out.Best) == 0:
		blocks = append(blocks, report.Paragraph(report.Say("No design was found.", report.Bad)))
		if first := search.First().Design.Evaluate(); !first.Legal() {
			blocks = append(blocks, report.Paragraph(report.Say("The first that was tried has these problems:", report.Plain)), report.Findings(first.Problems()))
		}
	}
	return blocks
}
