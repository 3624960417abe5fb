package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rules/runtime"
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
		if p.Severity == runtime.SeverityError {
			return p.Severity
		} else if p.Severity == runtime.SeverityBroken {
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
	titles []string
	index  map[[2]string]int // by name and unit
}

// Add gives each value a column, unless it has one.
func (c *Columns) Add(values []runtime.Named) {
	if c.index == nil {
		c.index = map[[2]string]int{}
	}
	for _, v := range values {
		key := [2]string{v.Name, v.Value.Unit()}
		if _, known := c.index[key]; !known {
			c.index[key], c.titles = len(c.titles), append(c.titles, strings.TrimSuffix(key[0]+": "+key[1], ": "))
		}
	}
}

// AppendHeader appends the header row. A column's unit follows its name, as in a table's heading.
func (c *Columns) AppendHeader(b []byte) []byte {
	b = append(b, "file,name,legal"...)
	for _, title := range c.titles {
		b = AppendCSV(append(b, ','), title)
	}
	return append(b, ",problems\n"...)
}

// AppendRow appends an evaluation whose values have been added.
func (c *Columns) AppendRow(b []byte, e *Evaluation) []byte {
	b = AppendCSV(append(AppendCSV(b, e.File), ','), e.Name)
	if Worst(e.Problems) == "" {
		b = append(b, ",yes"...)
	} else {
		b = append(b, ",no"...)
	}
	cells := make([]runtime.Value, len(c.titles))
	for _, v := range e.Values {
		cells[c.index[[2]string{v.Name, v.Value.Unit()}]] = v.Value
	}
	for _, value := range cells {
		b = AppendCSVValue(append(b, ','), value)
	}
	messages := make([]string, len(e.Problems))
	for i, p := range e.Problems {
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
	table, figures, legal := Table{Header: []string{"Design"}, Right: []bool{false}}, make([][]runtime.Line, len(fleet)), 0
	var rulesets []*runtime.Ruleset
	for i, e := range fleet {
		figures[i] = e.Figures()
		for _, line := range figures[i] {
			if !slices.Contains(table.Header[1:], line.Label) {
				table.Header, table.Right = append(table.Header, line.Label), append(table.Right, line.Numeric)
			}
		}
		if e.Result != nil && !slices.Contains(rulesets, e.Result.Design().Ruleset()) {
			rulesets = append(rulesets, e.Result.Design().Ruleset())
		}
	}
	for i, e := range fleet {
		row := make([]Line, len(table.Header), len(table.Header)+1)
		row[0] = Say(cmp.Or(e.Name, e.File), Plain)
		for _, line := range figures[i] {
			row[slices.Index(table.Header[1:], line.Label)+1] = mark.of(e.File+"\n"+line.Label, line.Text)
		}
		if table.Rows = append(table.Rows, append(row, status(e.Problems))); Worst(e.Problems) == "" {
			legal++
		}
	}
	table.Header = append(table.Header, "Status")
	return append([]Block{table, Paragraph(Say(Count(len(fleet), "design")+", "+strconv.Itoa(legal)+" legal", Strong))}, RulesUsed(rulesets...)...)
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
