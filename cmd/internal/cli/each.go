package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"rules/cmd/internal/report"
	"rules/cmd/internal/rows"
	"rules/runtime"
)

// eachFlag makes many designs of one.
type eachFlag struct {
	Each string `placeholder:"FILE" help:"One design for each row of a CSV or JSON Lines file, whose columns set inputs; - is standard input."`
}

// eachRow calls do for every row of the file, until it fails.
func (f eachFlag) eachRow(a *app, designs []*runtime.Design, do func(*rows.Row) error) error {
	text, name := a.stdin, "standard input"
	if f.Each != "-" {
		file, err := os.Open(f.Each)
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			return fmt.Errorf("cannot read %s: %w", f.Each, failure.Err)
		}
		defer file.Close()
		text, name = file, f.Each
	}
	reader, err := rows.NewReader(name, text, designs...)
	if err != nil {
		return err
	}
	defer a.tellUntold()
	count := 0
	for row := range reader.All() {
		count++
		if err := do(row); err != nil {
			return err
		}
	}
	if count == 0 && reader.Err() == nil {
		return fmt.Errorf("%s has a header, but no rows", name)
	}
	return reader.Err()
}

// tellOfRow is tell for one of any number of rows: past a screenful, mistakes are only counted.
func (a *app) tellOfRow(problems []runtime.Problem) {
	const screenful = 20
	a.judge(problems)
	switch {
	case report.Worst(problems) != runtime.SeverityError:
	case len(a.told) < screenful:
		a.tell(mistakesIn(problems))
	default:
		a.untold++
	}
}

func (a *app) tellUntold() {
	if a.untold > 0 {
		fmt.Fprintf(a.stderr, "\nand errors in %s, which --format csv lists\n", report.Count(a.untold, "more row"))
	}
}

func (c *evalCommand) runEach(a *app) error {
	if len(c.Designs) != 1 {
		return errors.New("--each takes one design, whose inputs the rows set")
	}
	file := c.Designs[0]
	base, err := c.open(a.library(), file)
	for i := 0; err == nil && i < len(c.Show); i++ {
		_, err = base.Formula(c.Show[i])
	}
	if err != nil {
		return err
	}
	a.tell(base.Ruleset().Warnings())
	e := evaluate(file, base, nil, c.Show, c.Format)
	out := report.NewListing(printer(a.stdout, c.Format))
	out.Expect(e.Values)
	err = c.eachRow(a, []*runtime.Design{base}, func(row *rows.Row) error {
		design, err := row.Design(0)
		evaluateInto(e, file, design, err, c.Show, c.Format)
		a.tellOfRow(e.Problems)
		return out.Add(e)
	})
	return cmp.Or(err, out.Close())
}
