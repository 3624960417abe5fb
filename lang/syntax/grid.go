package syntax

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"rules/lang/source"
)

// Grid is the cells of a table as written. Every row has as many as the header.
type Grid struct {
	Header []source.Place
	Rows   [][]source.Place
	Mark   DecimalMark
}

func (g *Grid) add(cells []source.Place, line source.Place, log *source.Log) {
	switch {
	case g.Header == nil:
		g.Header = cells
	case len(cells) != len(g.Header):
		log.Errorf(line, "this row has %d cells, but the header has %d", len(cells), len(g.Header))
	default:
		g.Rows = append(g.Rows, cells)
	}
}

// SplitRow returns the cells of a pipe row, without the spaces around them, and any comment that follows.
func SplitRow(row source.Place) (cells []source.Place, comment string) {
	text, start := row.Text(), 1
	for i := 1; i < len(text); i++ {
		if text[i] == '|' && text[i-1] != '\\' {
			cells = append(cells, trimmed(row.File, row.Start+start, row.Start+i))
			start = i + 1
		}
	}
	last := trimmed(row.File, row.Start+start, row.End)
	if last.Start == last.End || last.Text()[0] == '#' {
		return cells, last.Text()
	}
	return append(cells, last), ""
}

// IsRuleLine reports whether cells are the dashes under a Markdown header.
func IsRuleLine(cells []source.Place) bool {
	return !slices.ContainsFunc(cells, func(cell source.Place) bool {
		return cell.Start == cell.End || strings.Trim(cell.Text(), "-:—–") != ""
	})
}

func trimmed(file *source.File, start, end int) source.Place {
	rest := strings.TrimLeftFunc(file.Text[start:end], isSpace)
	start = end - len(rest)
	return file.At(source.Span{Start: start, End: start + len(strings.TrimRightFunc(rest, isSpace))})
}

// rewritten returns a place that holds text and reports the line of at.
func rewritten(at source.Place, text string) source.Place {
	line, _ := at.Position()
	return (&source.File{Name: at.File.Name, Path: at.File.Path, Text: text, LinesBefore: line - 1}).Whole()
}

func (g *Grid) addPipeRow(row source.Place, log *source.Log) {
	cells, _ := SplitRow(row)
	if IsRuleLine(cells) {
		return
	}
	for i, cell := range cells {
		if strings.Contains(cell.Text(), `\|`) {
			cells[i] = rewritten(cell, strings.ReplaceAll(cell.Text(), `\|`, "|"))
		}
	}
	g.add(cells, row, log)
}

// Separator returns what splits the cells of a CSV text, of which the first lines are enough:
// the candidate that gives the first two rows of the table the most cells.
func Separator(text string) rune {
	if rest, ok := strings.CutPrefix(text, "sep="); ok && rest != "" && strings.Contains(",;\t|", rest[:1]) {
		return rune(rest[0])
	}
	best, bestScore := ',', 0
	for _, separator := range ",;\t" {
		reader, rowsOfWidth := NewCSVReader(strings.NewReader(text), separator), map[int]int{}
		for range 20 {
			record, err := reader.Read()
			if errors.Is(err, io.EOF) {
				break
			}
			if err == nil && len(record) > 1 {
				rowsOfWidth[len(record)]++
			}
		}
		// The true separator gives many rows one width, and wins a tie by giving more cells.
		for width, rows := range rowsOfWidth {
			if score := rows*1000 + width; score > bestScore {
				best, bestScore = separator, score
			}
		}
	}
	return best
}

// NewCSVReader returns a reader for CSV as spreadsheets save it.
func NewCSVReader(r io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace, reader.ReuseRecord = separator, -1, separator != '\t', true
	return reader
}

// ParseCSV reads a table from a CSV file. It passes over a title above the header, and empty rows and columns.
func ParseCSV(file *source.File, log *source.Log) *Grid {
	readable(file.Whole(), log)
	separator := Separator(file.Text)
	rows := readRecords(file, separator, log)
	filled := func(cell source.Place) bool { return cell.Start != cell.End }
	wide := func(row []source.Place) bool {
		return slices.ContainsFunc(row[slices.IndexFunc(row, filled)+1:], filled)
	}
	rows = slices.DeleteFunc(rows, func(row []source.Place) bool {
		return !slices.ContainsFunc(row, filled) || strings.HasPrefix(row[0].Text(), "# ") || strings.HasPrefix(row[0].Text(), "sep=")
	})
	rows = rows[max(slices.IndexFunc(rows, wide), 0):]

	grid := &Grid{}
	for _, row := range rows {
		cells := make([]source.Place, 0, len(row))
		for i, cell := range row {
			switch {
			case i < len(rows[0]) && filled(rows[0][i]):
				cells = append(cells, cell)
			case filled(cell):
				log.Errorf(cell, "this cell is under no heading").Hintf("a cell that holds a `%c` must be in quotes", separator)
			}
		}
		grid.add(cells, row[slices.IndexFunc(row, filled)], log)
	}
	if separator != ',' {
		grid.Mark = markOf(grid.Rows)
	}
	return grid
}

// markOf settles on a decimal comma if any cell shows one, so that a stray point is then refused.
func markOf(rows [][]source.Place) DecimalMark {
	mark := Unsettled
	for _, row := range rows {
		for _, cell := range row {
			if shown := MarkShown(cell.Text()); shown != Unsettled && mark != Comma {
				mark = shown
			}
		}
	}
	return mark
}

func readRecords(file *source.File, separator rune, log *source.Log) (rows [][]source.Place) {
	starts := []int{0}
	for line := range strings.Lines(file.Text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	offset := func(line, column int) int { return min(starts[min(line, len(starts))-1]+column-1, len(file.Text)) }
	for reader := NewCSVReader(strings.NewReader(file.Text), separator); !log.Full(); {
		record, err := reader.Read()
		if mistake, ok := errors.AsType[*csv.ParseError](err); ok {
			at := offset(mistake.StartLine, 1)
			log.Errorf(file.At(source.Span{Start: at, End: at + lineLength(file.Text[at:])}), "the quotes in this row do not pair up").
				Hintf(`a cell that holds a quote is written "like ""this"""`)
			continue
		} else if err != nil {
			break
		}
		row := make([]source.Place, len(record))
		for i, text := range record {
			start := offset(reader.FieldPos(i))
			if strings.HasPrefix(file.Text[start:], `"`) {
				start++
			}
			if strings.HasPrefix(file.Text[start:], text) && !strings.Contains(text, `"`) {
				row[i] = trimmed(file, start, start+len(text))
			} else {
				row[i] = rewritten(file.At(source.Span{Start: start, End: start}), Trim(text))
			}
		}
		rows = append(rows, row)
	}
	return rows
}
