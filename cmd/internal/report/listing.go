package report

import (
	"bufio"
	"strings"

	"rules/runtime"
)

// Listing prints designs as they come, and keeps nothing of them but text. A table
// for people is printed a page at a time, so that its columns can be lined up.
type Listing struct {
	printer Printer
	out     *bufio.Writer
	line    []byte
	roster  Roster
	count   int

	columns Columns
	uniform bool
	held    []heldRow // until every column of the CSV is known
}

type heldRow struct {
	values, problems string
	width            int
}

const pageSize = 1000

// NewListing starts a listing, which must be closed.
func NewListing(p Printer) *Listing {
	l := &Listing{printer: p, out: bufio.NewWriterSize(p.Writer, 64<<10)}
	l.printer.Writer = l.out
	return l
}

// Expect promises that every design has these values, so that no row of a CSV need wait for the last.
func (l *Listing) Expect(values []runtime.Named) {
	l.columns.Add(values)
	l.uniform = true
}

// Add prints a design, or holds its text for later.
func (l *Listing) Add(e *Evaluation) (err error) {
	switch l.line = l.line[:0]; {
	case l.printer.Format == JSON:
		l.line = e.AppendJSON(l.line)
	case l.printer.Format == CSV && l.uniform:
		if l.count == 0 {
			l.line = l.columns.AppendHeader(l.line)
		}
		l.line = appendProblemsCSV(l.columns.appendValues(l.line, e), e.Problems)
	case l.printer.Format == CSV:
		l.columns.Add(e.Values)
		l.held = append(l.held, heldRow{string(l.columns.appendValues(l.line, e)), string(appendProblemsCSV(l.line, e.Problems)), len(l.columns.keys)})
	default:
		if len(l.roster.rows) == pageSize {
			err = l.page(true)
		}
		l.roster.Add(e, nil)
	}
	if l.count++; err == nil {
		_, err = l.out.Write(l.line)
	}
	return err
}

func (l *Listing) page(more bool) error {
	page := Document{Title: "Designs", Blocks: []Block{l.roster.Take()}, Continues: l.count > pageSize, Unfinished: more}
	if !more {
		page.Add(l.roster.Summary()...)
	}
	return l.printer.Print(page)
}

// Close prints what is left. The buffer keeps any error until it is flushed.
func (l *Listing) Close() error {
	if l.held != nil {
		_, _ = l.out.Write(l.columns.AppendHeader(nil))
	}
	for _, row := range l.held {
		_, _ = l.out.WriteString(row.values + strings.Repeat(",", len(l.columns.keys)-row.width) + row.problems)
	}
	if l.roster.rows != nil {
		_ = l.page(false)
	}
	return l.out.Flush()
}
