package cli

import (
	"bytes"
	"strings"

	"rules/cmd/internal/report"
	"rules/cmd/internal/rulebook"
	"rules/cmd/internal/workspace"
	"rules/runtime"
)

type docsCommand struct {
	Ruleset string `arg:"" predictor:"subject" help:"A ruleset, or a design for its rules."`
	layersFlag
	Format report.Format `short:"f" default:"" enum:",text,json,csv,markdown,html" placeholder:"FORMAT" help:"One of text, markdown, html, json, csv. By default, what --out ends in, or else text."`
	Out    string        `short:"o" placeholder:"FILE" help:"Write to this file."`
	forceFlag
}

func (docsCommand) Help() string {
	return `The rulebook shows the rules as the layers leave them. What a layer, or your copy of a built-in ruleset,
adds or changes is marked as a house rule. JSON and CSV list every name.

Examples:

	rules docs ./house.rules --out our-rules.html
	rules docs battletech --with battletech-3150 --format markdown`
}

func (c *docsCommand) format() report.Format {
	switch {
	case c.Format != "":
		return c.Format
	case workspace.HasExt(c.Out, ".html", ".htm"):
		return report.HTML
	case workspace.HasExt(c.Out, ".md"):
		return report.Markdown
	case workspace.HasExt(c.Out, ".json", ".jsonl"):
		return report.JSON
	case workspace.HasExt(c.Out, ".csv"):
		return report.CSV
	}
	return report.Text
}

func (c *docsCommand) Run(a *app) error {
	library := a.library()
	rules, err := c.rulesOf(library, c.Ruleset)
	if err != nil {
		return err
	}
	p := printer(a.stdout, c.format())
	var page bytes.Buffer
	if c.Out != "" {
		p = printer(&page, c.format())
	}
	switch p.Format {
	case report.JSON:
		err = report.PrintJSON(p, rulebook.WithCells(rulebook.Entries(rules))...)
	case report.CSV:
		err = p.Print(report.Document{Blocks: []report.Block{rulebook.Spreadsheet(rulebook.Entries(rules))}})
	default:
		err = p.Print(rulebook.Book(rules, standardRules(library, rules)))
	}
	if err != nil || c.Out == "" {
		return err
	}
	return c.write(a, newFile{c.Out, page.Bytes()})
}

// standardRules returns what house rules are marked against: the lowest layer or, if that is a copy, the built-in original.
func standardRules(library *runtime.Library, rules *runtime.Ruleset) *runtime.Ruleset {
	lowest := rules.Model().Layers[0]
	standard, err := withoutCopies(library).Load(lowest.Name)
	if err != nil || !strings.HasPrefix(standard.Layers()[0].Origin, "built-in:") {
		standard, err = library.Load("/" + lowest.Path)
	}
	if err != nil { // it does not stand by itself
		return rules
	}
	return standard
}
