package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rules/cmd/internal/report"
	"rules/cmd/internal/rulebook"
	"rules/cmd/internal/workspace"
	"rules/lang/source"
	"rules/runtime"
)

// layersFlag is --with for the commands that are about a ruleset.
type layersFlag struct {
	With []string `sep:"none" placeholder:"RULESET" predictor:"ruleset" help:"One more layer on top. Repeats."`
}

// rulesOf loads a ruleset, or the rules that a design is under.
func (f layersFlag) rulesOf(library *runtime.Library, name string) (*runtime.Ruleset, error) {
	design, err := readSubject(library, name, f.With)
	if design == nil {
		return nil, err
	}
	return design.Ruleset(), nil // a design with a wrong name in it is a good reason to look
}

type listCommand struct {
	Ruleset string   `arg:"" optional:"" predictor:"subject" help:"A ruleset, or a design for its rules. With none, list the rulesets."`
	Words   []string `arg:"" name:"word" optional:"" predictor:"topic" help:"A part or table to open, then words to look for."`
	Search  []string `short:"s" sep:"none" placeholder:"WORD" help:"A word to look for, though it names a part or table. With no ruleset, look in all."`
	layersFlag
	formatFlag
}

func (listCommand) Help() string {
	return `A search reads names, labels and aliases, whatever their case, spaces and hyphens.

Examples:

	rules list                              the rulesets
	rules list battletech                   its parts, inputs, options and tables
	rules list battletech vehicle           a part, with its values and rules too
	rules list battletech weapons           the rows of a table
	rules list battletech weapons "lrm 10"  those with a word in their name
	rules list battletech stealth           anything with that word`
}

func (c *listCommand) Run(a *app) error {
	library := a.library()
	if c.Ruleset == "" {
		return c.listRulesets(a, library)
	}
	rules, err := c.rulesOf(library, c.Ruleset)
	if err != nil {
		return err
	}
	entries, err := c.pick(rulebook.Entries(rules))
	if err != nil {
		return err
	}
	var closing []report.Block
	if c.Words == nil && c.Search == nil {
		hint := fmt.Sprintf("Add a part, a table or any word to see more. See also `rules rulings %s`.", c.Ruleset)
		closing = append(report.RulesUsed(rules), report.Footer(report.Say(hint, report.Dim)))
	}
	if len(c.Words) > 1 && len(entries) > 1 && c.Format == report.Text { // the row of that very name, in full
		closing = rulebook.Listing(rulebook.Row(entries, strings.Join(c.Words[1:], " ")), 1)
	}
	return c.print(a, entries, closing...)
}

func (c *listCommand) pick(entries []rulebook.Entry) ([]rulebook.Entry, error) {
	if c.Words == nil && c.Search == nil {
		return rulebook.Choices(entries), nil
	}
	words := c.Words
	if len(words) > 0 {
		if within := rulebook.Within(entries, words[0]); within != nil {
			entries, words = within, words[1:]
		}
	}
	words = slices.Concat(words, c.Search)
	if found := rulebook.Search(entries, words...); found != nil {
		return found, nil
	}
	wanted := strings.Join(words, " ")
	return nil, source.Errorf(source.Place{}, "nothing there is named like `%s`", wanted).Suggest(wanted, mapped(entries, func(e rulebook.Entry) string { return e.Name }))
}

func (c *listCommand) print(a *app, entries []rulebook.Entry, closing ...report.Block) error {
	p, width := printer(a.stdout, c.Format), 0
	switch c.Format {
	case report.JSON:
		return report.PrintJSON(p, rulebook.WithCells(entries)...)
	case report.CSV:
		return a.print(c.Format, "", rulebook.Spreadsheet(entries))
	case report.Text:
		width = cmp.Or(p.Width, 120)
	}
	return a.print(c.Format, cmp.Or(c.Ruleset, "Rulesets"), append(rulebook.Listing(entries, width), closing...)...)
}

type rulesetEntry struct {
	Name    string   `json:"name"`
	Title   string   `json:"title"`
	Origin  string   `json:"origin"`
	Extends []string `json:"extends"`
	Parts   []string `json:"parts"`
	Error   string   `json:"error,omitempty"`

	found []rulebook.Entry
}

func (c *listCommand) describe(library *runtime.Library, name string) rulesetEntry {
	e := rulesetEntry{Name: name, Extends: []string{}, Parts: []string{}}
	rules, err := library.Load(name)
	if err != nil {
		e.Error = runtime.Problems(err)[0].Message
		return e
	}
	layers := rules.Layers()
	own := layers[len(layers)-1]
	e.Title, e.Origin = own.Title, own.Origin
	e.Extends = mapped(layers[:len(layers)-1], func(l runtime.Layer) string { return l.Name })
	for _, part := range rules.Model().Top.Parts {
		e.Parts = append(e.Parts, part.Name)
	}
	if c.Search != nil {
		e.found = slices.DeleteFunc(rulebook.Search(rulebook.Entries(rules), c.Search...), func(found rulebook.Entry) bool {
			return found.File != own.Origin && !strings.HasPrefix(found.File, own.Origin+"/")
		})
	}
	return e
}

func (c *listCommand) listRulesets(a *app, library *runtime.Library) error {
	all := workspace.InParallel(library.Names(), func(name string) rulesetEntry { return c.describe(library, name) })
	if c.Search != nil {
		return c.searchAll(a, all)
	}
	if c.Format == report.JSON {
		return report.PrintJSON(printer(a.stdout, c.Format), all...)
	}
	table := report.Table{Header: []string{"Ruleset", "Title", "Extends", "From"}}
	for _, e := range all {
		from := e.Origin
		if strings.HasPrefix(from, "built-in:") {
			from = "built-in"
		}
		row := report.Cells(e.Name, e.Title, strings.Join(e.Extends, ", "), from)
		if e.Error != "" {
			row[1] = report.Say("has mistakes: see `rules check "+e.Name+"`", report.Bad)
		}
		table.Rows = append(table.Rows, row)
	}
	return a.print(c.Format, "Rulesets", table, report.Paragraph(report.Say("`rules list RULESET` shows what there is to choose from.", report.Dim)))
}

func (c *listCommand) searchAll(a *app, all []rulesetEntry) error {
	var found []rulebook.Entry
	var blocks []report.Block
	for _, e := range all {
		if len(e.found) > 0 {
			found, blocks = append(found, e.found...), append(append(blocks, report.Heading{Level: 1, Text: e.Name}), rulebook.Listing(e.found, 100)...)
		}
	}
	switch {
	case found == nil:
		return fmt.Errorf("nothing in any ruleset is named like `%s`", strings.Join(c.Search, " "))
	case c.Format == report.JSON || c.Format == report.CSV:
		return c.print(a, found)
	}
	return a.print(c.Format, "Search", blocks...)
}
