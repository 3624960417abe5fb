package rows

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rules/lang/syntax"
	"rules/runtime"
)

// lookAhead is how many lines may stand above the header, and how many one quoted cell may take.
const lookAhead = 30

// table reads CSV. The csv package is handed one row at a time, since
// on its own it would let a stray quote swallow the rest of the file.
type table struct {
	*Reader
	separator rune
	columns   []*column // nil under an empty heading
	width     int       // up to the last heading

	text   strings.Reader
	buffer *bufio.Reader
	csv    *csv.Reader
}

func (r *Reader) startCSV() error {
	t := &table{Reader: r, separator: syntax.Separator(r.lines.head)}
	t.buffer = bufio.NewReader(&t.text)
	t.csv, r.cut = syntax.NewCSVReader(t.buffer, t.separator), t.cut
	r.lines.skip(t.findHeader())
	line, _ := r.lines.next()
	headings, err := t.record(line)
	if err == nil {
		err = t.readHeader(headings)
	}
	if err != nil {
		return r.at(r.lines.number, err)
	}
	if t.separator != ',' {
		t.settleMark()
	}
	return nil
}

func (t *table) parse(text string) ([]string, error) {
	t.text.Reset(text)
	t.buffer.Reset(&t.text)
	record, err := t.csv.Read()
	for i := range record {
		record[i] = syntax.Trim(record[i])
	}
	return record, err
}

// record reads the row that starts with a line, and takes the further lines of a quoted cell.
func (t *table) record(line string) ([]string, error) {
	if syntax.Trim(line) == "" || strings.HasPrefix(line, "# ") {
		return nil, nil
	}
	record, err := t.parse(line)
	for i := 0; errors.Is(err, csv.ErrQuote) && i < lookAhead; i++ {
		next, more := t.lines.peek(i)
		if !more {
			break
		}
		line += "\n" + next
		if record, err = t.parse(line); err == nil {
			t.lines.skip(i + 1)
		}
	}
	if err != nil {
		return nil, runtime.Errorf(`a cell that holds a quote is written "like ""this"""`, "the quotes in this row do not pair up")
	}
	return record, nil
}

// findHeader counts the lines above the header: the line that names the most inputs or, of those, has the most cells.
func (t *table) findHeader() (above int) {
	mostKnown, mostFilled := 0, 0
	for i := range lookAhead {
		line, _ := t.lines.peek(i)
		record, _ := t.parse(line)
		known, filled := 0, 0
		for _, heading := range slices.DeleteFunc(record, func(cell string) bool { return cell == "" }) {
			if _, err := newColumn(heading, t.bases); err == nil {
				known++
			}
			filled++
		}
		if known > mostKnown || mostKnown == 0 && filled > mostFilled {
			above, mostKnown, mostFilled = i, known, filled
		}
		if known > 0 && known == filled && filled > 1 {
			break
		}
	}
	return above
}

func (t *table) readHeader(headings []string) error {
	var problems []runtime.Problem
	t.columns = make([]*column, len(headings))
	isReport := slices.Contains(headings, "legal") && slices.Contains(headings, "problems")
	for i, heading := range headings {
		if heading == "" {
			continue
		}
		c, err := newColumn(heading, t.bases)
		if isReport {
			c, err = t.reportColumn(heading, c, err)
		}
		if err == nil && slices.ContainsFunc(t.columns, func(other *column) bool { return other != nil && c.sameAs(other) }) {
			err = fmt.Errorf("there are two columns for `%s`", heading)
		}
		t.columns[i], t.width, problems = c, i+1, append(problems, runtime.Problems(err)...)
	}
	if problems != nil {
		return &runtime.Error{Problems: problems}
	}
	return nil
}

// reportColumn reads a heading of what `eval --format csv` printed, where the results are passed over.
func (t *table) reportColumn(heading string, c *column, err error) (*column, error) {
	if err != nil {
		name, _ := splitHeading(heading)
		if slices.Contains([]string{"file", "legal", "problems"}, name) || t.bases[0].Declaration().ByPath[syntax.Key(name)] != nil {
			return &column{inputs: make([]*runtime.Input, len(t.bases))}, nil
		}
		return nil, err
	}
	if input := c.inputs[0]; input != nil && input.Declaration() != nil && input.Declaration().Modifiers != nil {
		return nil, runtime.Errorf("remove the column", "the column `%s` was printed after its modifiers, which would apply twice", heading)
	}
	return c, nil
}

// settleMark looks among the first rows for a number that shows the decimal mark.
func (t *table) settleMark() {
	t.mark = syntax.Unsettled
	for line := range strings.Lines(t.lines.head) {
		if strings.HasSuffix(line, "\n") || len(t.lines.head) < headSize { // or else it is cut short
			record, _ := t.parse(line)
			t.learnMark(record)
		}
	}
}

// learnMark lets a decimal comma win, so that a stray point is then refused.
func (t *table) learnMark(record []string) {
	for i := 0; i < min(len(record), len(t.columns)) && t.mark != syntax.Comma; i++ {
		if t.columns[i].isNumber() {
			if shown := syntax.MarkShown(record[i]); shown != syntax.Unsettled {
				t.mark = shown
			}
		}
	}
}

func (t *table) cut(line string, cells []cell) ([]cell, error) {
	record, err := t.record(line)
	if !slices.ContainsFunc(record, func(text string) bool { return text != "" }) {
		return cells, err
	}
	if t.mark == syntax.Unsettled {
		t.learnMark(record)
	}
	for i, text := range record[:min(len(record), len(t.columns))] {
		if t.columns[i] != nil {
			cells = append(cells, cell{t.columns[i], unguarded(text)})
		} else if text != "" {
			err = runtime.Errorf(t.quoteHint(), "`%.60s` is under no heading", text)
		}
	}
	if len(record) < t.width || len(record) > len(t.columns) {
		err = runtime.Errorf(t.quoteHint(), "this row has %d cells, but the header has %d", len(record), len(t.columns))
	}
	return cells, err
}

func (t *table) quoteHint() string {
	return fmt.Sprintf("a cell that holds a `%c` must be in quotes", t.separator)
}

// unguarded drops the apostrophe that keeps a spreadsheet from running text as a formula.
func unguarded(text string) string {
	if len(text) > 1 && text[0] == '\'' && strings.ContainsAny(text[1:2], "=+-@") {
		return text[1:]
	}
	return text
}
