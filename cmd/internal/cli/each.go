package cli

import (
	"bufio"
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
	out := newListing(printer(a.stdout, c.Format), e.Values)
	err = c.eachRow(a, []*runtime.Design{base}, func(row *rows.Row) error {
		design, err := row.Design(0)
		evaluateInto(e, file, design, err, c.Show, c.Format)
		a.tellOfRow(e.Problems)
		return out.add(e)
	})
	if closing := out.close(); err == nil {
		return closing
	}
	return err
}

// listing prints designs as they come. A table for people is printed a page at a time, to line up its columns.
type listing struct {
	report.Printer
	out     *bufio.Writer
	line    []byte
	columns report.Columns
	roster  report.Roster
	count   int
}

const pageSize = 1000

// newListing takes the values that every design will have.
func newListing(p report.Printer, values []runtime.Named) *listing {
	l := &listing{Printer: p, out: bufio.NewWriterSize(p.Writer, 64<<10)}
	l.Writer = l.out
	l.columns.Add(values)
	return l
}

func (l *listing) add(e *report.Evaluation) (err error) {
	switch l.line = l.line[:0]; l.Format {
	case report.JSON:
		l.line = e.AppendJSON(l.line)
	case report.CSV:
		if l.count == 0 {
			l.line = l.columns.AppendHeader(l.line)
		}
		l.line = l.columns.AppendRow(l.line, e)
	default:
		if l.roster.Waiting() == pageSize {
			err = l.page(true)
		}
		l.roster.Add(e, nil)
	}
	if l.count++; err == nil {
		_, err = l.out.Write(l.line)
	}
	return err
}

func (l *listing) page(more bool) error {
	page := report.Document{Title: "Designs", Blocks: []report.Block{l.roster.Take()}, Continues: l.count > pageSize, Unfinished: more}
	if !more {
		page.Add(l.roster.Summary()...)
	}
	return l.Print(page)
}

func (l *listing) close() error {
	if l.roster.Waiting() > 0 {
		_ = l.page(false) // the buffer keeps the error
	}
	return l.out.Flush()
}
