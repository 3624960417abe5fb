package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rules/runtime"
	"rules/stdlib/num"
)

// Evaluation is one design as `eval` reports it.
type Evaluation struct {
	File, Name string
	Result     *runtime.Result // nil if the design could not be evaluated
	Values     []runtime.Named
	Shown      bool // Values are those of --show, and stand in place of the sheet
	Problems   []runtime.Problem
}

// Worst returns the gravest severity that makes a design illegal, or "".
func Worst(problems []runtime.Problem) (worst runtime.Severity) {
	for _, p := range problems {
		switch p.Severity {
		case runtime.SeverityError:
			return p.Severity
		case runtime.SeverityBroken:
			worst = p.Severity
		}
	}
	return worst
}

// AppendJSON appends the evaluation as one line of JSON.
func (e *Evaluation) AppendJSON(b []byte) []byte {
	quote := runtime.AppendJSONString
	b = quote(append(b, `{"file":`...), e.File)
	b = quote(append(b, `,"name":`...), e.Name)
	b = strconv.AppendBool(append(b, `,"legal":`...), Worst(e.Problems) == "")
	b = append(b, `,"values":{`...)
	for _, v := range e.Values {
		b = v.Value.AppendJSON(append(quote(separate(b), v.Name), ':'))
	}
	b = append(b, `},"units":{`...)
	for _, v := range e.Values {
		if unit := v.Value.Unit(); unit != "" {
			b = quote(append(quote(separate(b), v.Name), ':'), unit)
		}
	}
	b = AppendProblemsJSON(append(b, `},"problems":`...), e.Problems)
	if slices.ContainsFunc(e.Values, func(v runtime.Named) bool { return v.Value.Approximate() }) {
		b = append(b, `,"approximate":[`...)
		for _, v := range e.Values {
			if v.Value.Approximate() {
				b = quote(separate(b), v.Name)
			}
		}
		b = append(b, ']')
	}
	if b = append(b, `,"rulesets":[`...); e.Result != nil {
		for _, layer := range e.Result.Design().Ruleset().Layers() {
			b = quote(separate(b), layer.Origin)
		}
	}
	return append(b, "]}\n"...)
}

// separate appends a comma, unless an object or array has just opened.
func separate(b []byte) []byte {
	if last := b[len(b)-1]; last == '{' || last == '[' {
		return b
	}
	return append(b, ',')
}

// AppendProblemsJSON appends problems as a JSON array.
func AppendProblemsJSON(b []byte, problems []runtime.Problem) []byte {
	b = append(b, '[')
	for _, p := range problems {
		b = append(separate(b), '{')
		for _, field := range [...][2]string{{"severity", string(p.Severity)}, {"rule", p.Rule}, {"message", p.Message}, {"file", p.File}} {
			b = runtime.AppendJSONString(append(runtime.AppendJSONString(separate(b), field[0]), ':'), field[1])
		}
		b = strconv.AppendInt(append(b, `,"line":`...), int64(p.Line), 10)
		if p.Part != "" {
			b = runtime.AppendJSONString(append(b, `,"part":`...), p.Part)
		}
		if p.Hint != "" {
			b = runtime.AppendJSONString(append(b, `,"hint":`...), p.Hint)
		}
		b = append(b, '}')
	}
	return append(b, ']')
}

// Columns are the values that a CSV file has a column for.
type Columns struct {
	keys  [][2]string     // of each column: its name and unit
	cells []runtime.Value // of the last row, kept for their memory
	index map[[2]string]int
}

// Add gives each value a column, unless it has one.
func (c *Columns) Add(values []runtime.Named) {
	if c.index == nil {
		c.index = map[[2]string]int{}
	}
	for _, v := range values {
		key := [2]string{v.Name, v.Value.Unit()}
		if _, known := c.index[key]; !known {
			c.index[key], c.keys = len(c.keys), append(c.keys, key)
		}
	}
}

// AppendHeader appends the header row. A column's unit follows its name, as in a table's heading.
func (c *Columns) AppendHeader(b []byte) []byte {
	b = append(b, "file,name,legal"...)
	for _, key := range c.keys {
		b = AppendCSV(append(b, ','), strings.TrimSuffix(key[0]+": "+key[1], ": "))
	}
	return append(b, ",problems\n"...)
}

// appendValues appends all but the last cell of the row of an evaluation whose values have been added.
func (c *Columns) appendValues(b []byte, e *Evaluation) []byte {
	b = AppendCSV(append(AppendCSV(b, e.File), ','), e.Name)
	if Worst(e.Problems) == "" {
		b = append(b, ",yes"...)
	} else {
		b = append(b, ",no"...)
	}
	c.cells = slices.Grow(c.cells[:0], len(c.keys))[:len(c.keys)]
	clear(c.cells)
	for i, v := range e.Values {
		if unit := v.Value.Unit(); i >= len(c.keys) || c.keys[i][0] != v.Name || c.keys[i][1] != unit {
			i = c.index[[2]string{v.Name, unit}]
		}
		c.cells[i] = v.Value
	}
	for _, value := range c.cells {
		b = AppendCSVValue(append(b, ','), value)
	}
	return b
}

// appendProblemsCSV ends a row.
func appendProblemsCSV(b []byte, problems []runtime.Problem) []byte {
	messages := make([]string, len(problems))
	for i, p := range problems {
		messages[i] = strings.TrimSpace(string(p.Severity)+" "+p.Rule) + ": " + p.Message
	}
	return append(AppendCSV(append(b, ','), strings.Join(messages, "; ")), '\n')
}

// Blocks lays out one design: its sheet, or the values asked for.
func (e *Evaluation) Blocks(mark Mark) []Block {
	if e.Result == nil {
		return nil
	}
	if !e.Shown {
		return Sheet(e.Result, mark)
	}
	var values Table
	for _, v := range e.Values {
		values.Rows = append(values.Rows, []Line{Say(v.Name, Plain), mark.of(v.Name, v.Value.InFull())})
	}
	broken := slices.DeleteFunc(slices.Clone(e.Problems), func(p runtime.Problem) bool { return p.Severity != runtime.SeverityBroken })
	if len(broken) > 0 {
		return []Block{values, Findings(broken)}
	}
	return []Block{values}
}

// Figures returns what stands for the design in a list.
func (e *Evaluation) Figures() (lines []runtime.Line) {
	if e.Result != nil && !e.Shown {
		return e.Result.Sheet().Headlines()
	}
	for _, v := range e.Values {
		lines = append(lines, runtime.Line{Label: v.Name, Text: v.Value.String(), Value: v.Value, Numeric: v.Value.IsNumber()})
	}
	return lines
}

// Fleet lays out several designs as one table.
func Fleet(fleet []*Evaluation, mark Mark) []Block {
	var roster Roster
	for _, e := range fleet {
		roster.Add(e, mark)
	}
	return append([]Block{roster.Take()}, roster.Summary()...)
}

// Roster is a table of designs that is filled one at a time, and keeps only their text.
type Roster struct {
	labels       []string
	numeric      []bool
	rows         [][]Line // the name, the figures known when it was added, and the status
	count, legal int
	rulesets     []*runtime.Ruleset
}

// Add gives a design a row.
func (r *Roster) Add(e *Evaluation, mark Mark) {
	row := append(make([]Line, 0, len(r.labels)+2), Say(cmp.Or(e.Name, e.File), Plain))[:len(r.labels)+1]
	for _, line := range e.Figures() {
		if !slices.Contains(r.labels, line.Label) {
			r.labels, r.numeric, row = append(r.labels, line.Label), append(r.numeric, line.Numeric), append(row, nil)
		}
		row[slices.Index(r.labels, line.Label)+1] = mark.of(e.File+"\n"+line.Label, line.Text)
	}
	if r.rows, r.count = append(r.rows, append(row, status(e.Problems))), r.count+1; Worst(e.Problems) == "" {
		r.legal++
	}
	if e.Result != nil && !slices.Contains(r.rulesets, e.Result.Design().Ruleset()) {
		r.rulesets = append(r.rulesets, e.Result.Design().Ruleset())
	}
}

// Take returns the rows added since it was last called.
func (r *Roster) Take() Table {
	table := Table{Header: slices.Concat([]string{"Design"}, r.labels, []string{"Status"}), Right: append([]bool{false}, r.numeric...)}
	for _, row := range r.rows {
		table.Rows = append(table.Rows, slices.Insert(row, len(row)-1, make([]Line, len(table.Header)-len(row))...))
	}
	r.rows = nil
	return table
}

// Summary counts all the designs, and names their rules.
func (r *Roster) Summary() []Block {
	return append([]Block{Paragraph(Say(Count(r.count, "design")+", "+num.Group(strconv.Itoa(r.legal))+" legal", Strong))}, RulesUsed(r.rulesets...)...)
}

// status is the verdict with the rules that are broken.
func status(problems []runtime.Problem) Line {
	var rules []string
	for _, p := range problems {
		if p.Severity == runtime.SeverityBroken && !slices.Contains(rules, p.Rule) {
			rules = append(rules, p.Rule)
		}
	}
	if rules == nil {
		return Verdict(problems)
	}
	return append(Verdict(problems), Span{": " + strings.Join(rules, ", "), Plain})
}
