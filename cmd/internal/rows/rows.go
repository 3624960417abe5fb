// Package rows reads one design for each row of a CSV or JSON Lines file, whose columns set
// inputs on a design that is already open. It holds one row at a time, however long the file.
package rows

import (
	"errors"
	"io"
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"

	"rules/lang/syntax"
	"rules/runtime"
)

// Reader reads a file of rows for one design, or for the sides of a comparison.
type Reader struct {
	file    string
	bases   []*runtime.Design
	designs []*runtime.Design // the bases as the current row changes them
	lines   *lines
	mark    syntax.DecimalMark
	// cut reads the cells of the row that starts with a line. A row with nothing in it has none.
	cut func(line string, cells []cell) ([]cell, error)
}

// cell is the text under a column. Empty text leaves the design as it is.
type cell struct {
	*column
	text string
}

// Row is one row of the file. It, and its designs, are valid until the next row is read.
type Row struct {
	Name string // from the `name` column, or else "row 3"
	Line int

	reader *Reader
	cells  []cell
	err    error
}

// NewReader reads up to the first row. The text says whether it is CSV or JSON Lines; file
// names it in messages. Each column must name an input of at least one of the designs.
func NewReader(file string, text io.Reader, designs ...*runtime.Design) (*Reader, error) {
	r := &Reader{file: file, bases: designs, designs: make([]*runtime.Design, len(designs)), lines: newLines(text)}
	switch start := syntax.Trim(r.lines.head); {
	case r.lines.err() != nil:
		return nil, r.Err()
	case start == "":
		return nil, r.at(0, errors.New("this file is empty"))
	case strings.ContainsRune(start, 0):
		return nil, r.at(0, runtime.Errorf("save it as CSV, in UTF-8", "this is not a text file"))
	case start[0] == '[' && strings.HasPrefix(syntax.Trim(start[1:]), "{"):
		return nil, r.at(0, runtime.Errorf("write one object on each line, with no brackets or commas around them", "this is one JSON array, not JSON Lines"))
	case isJSONLines(file, start):
		r.cut = newJSONLines(designs).cut
		return r, nil
	}
	if err := r.startCSV(); err != nil {
		return nil, err
	}
	return r, nil
}

// All yields every row that is not empty. Afterwards, see Err.
func (r *Reader) All() iter.Seq[*Row] {
	return func(yield func(*Row) bool) {
		row, count := &Row{reader: r}, 0
		for line, more := r.lines.next(); more; line, more = r.lines.next() {
			row.Line, row.Name = r.lines.number, ""
			if row.cells, row.err = r.cut(line, row.cells[:0]); len(row.cells) == 0 && row.err == nil {
				continue
			}
			for _, c := range row.cells {
				if strings.Contains(c.text, string(utf8.RuneError)) {
					row.err = runtime.Errorf("save the file as UTF-8", "`%.60s` has a character that cannot be read", c.text)
				}
				if c.isName {
					row.Name = c.text
				}
			}
			if count++; row.Name == "" {
				row.Name = "row " + strconv.Itoa(count)
			}
			if !yield(row) {
				return
			}
		}
	}
}

// Err returns what kept the file from being read to its end.
func (r *Reader) Err() error {
	if err := r.lines.err(); err != nil {
		return r.at(0, err)
	}
	return nil
}

// Design returns the side'th design given to NewReader, with the row's inputs set.
// If the row is wrong, it returns an error too, and the design is good only for its name.
func (row *Row) Design(side int) (*runtime.Design, error) {
	r := row.reader
	design := r.bases[side].CloneInto(r.designs[side])
	r.designs[side], design.Name = design, row.Name
	problems := runtime.Problems(row.err)
	for i := 0; i < len(row.cells) && row.err == nil; i++ {
		if c := row.cells[i]; c.text != "" && c.inputs[side] != nil {
			if err := c.set(design, c.inputs[side], c.text, r.mark); err != nil {
				problems = append(problems, runtime.Problems(err)...)
			}
		}
	}
	if problems != nil {
		return design, r.at(row.Line, &runtime.Error{Problems: problems})
	}
	return design, nil
}

// at places an error's problems on a line of the file.
func (r *Reader) at(line int, err error) error {
	var placed []runtime.Problem
	for _, p := range runtime.Problems(err) {
		p.Location, p.Related = runtime.Location{File: r.file, Line: line, Column: min(line, 1)}, nil
		placed = append(placed, p)
	}
	return &runtime.Error{Problems: placed}
}
