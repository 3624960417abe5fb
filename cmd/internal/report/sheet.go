package report

import (
	"fmt"
	"slices"
	"strings"

	"rules/lang/model"
	"rules/runtime"
	"rules/stdlib/num"
)

// Mark decides how a value on a sheet is written. The key names its place, and
// is the same on the next sheet of that design. A nil Mark writes plain text.
type Mark func(key, text string) Line

func (mark Mark) of(key, text string) Line {
	if mark == nil {
		return Say(text, Plain)
	}
	return mark(key, text)
}

// Sheet lays out a design's whole sheet, with what its rules have to say about it.
func Sheet(result *runtime.Result, mark Mark) []Block {
	sheet, design := result.Sheet(), result.Design()
	blocks := []Block{Heading{1, design.Name}, Paragraph(append(Say(model.Heading(design.Part())+" · ", Dim), Verdict(result.Problems())...))}
	labelWidth := 0
	for _, section := range sheet.Sections {
		for _, line := range section.Lines {
			labelWidth = max(labelWidth, min(Width(line.Label), 40))
		}
	}
	for _, section := range sheet.Sections {
		if section.Title != "" {
			blocks = append(blocks, Heading{2, section.Title})
		}
		if section.Lines != nil {
			lines := Table{LabelWidth: labelWidth}
			for _, line := range section.Lines {
				lines.Rows = append(lines.Rows, []Line{Say(line.Label, Plain), mark.of(section.Title+"\n"+line.Label, line.Text)})
			}
			blocks = append(blocks, lines)
		}
		for _, table := range section.Tables {
			blocks = append(blocks, partsTable(section.Title, table, mark))
		}
	}
	if sheet.Options != nil {
		blocks = append(blocks, Heading{2, "Options"}, Paragraph(mark.of("options", strings.Join(sheet.Options, ", "))))
	}
	if notes := notesOf(sheet); notes != nil {
		blocks = append(blocks, Heading{2, "Notes"}, notes)
	}
	if problems := result.Problems(); problems != nil {
		blocks = append(blocks, Heading{2, "Problems"}, Findings(problems))
	}
	return append(blocks, RulesUsed(design.Ruleset())...)
}

func notesOf(sheet *runtime.Sheet) (notes List) {
	for _, note := range sheet.Notes {
		line := Say(note.Text, Plain)
		if note.About != "" {
			line = append(Say(note.About+": ", Strong), line...)
		}
		notes = append(notes, Item{Text: line})
	}
	for _, ruling := range sheet.Rulings {
		notes = append(notes, Item{Text: Line{{"Ruling: ", Strong}, {ruling.Name + " = " + ruling.Value.String(), Plain}}})
	}
	return notes
}

// RulesUsed says which copy of each ruleset was used.
func RulesUsed(rulesets ...*runtime.Ruleset) []Block {
	var layers Table
	for _, rules := range rulesets {
		for _, layer := range rules.Layers() {
			if !slices.ContainsFunc(layers.Rows, func(row []Line) bool { return row[1].String() == layer.Origin }) {
				layers.Rows = append(layers.Rows, []Line{Say(layer.Title, Dim), Say(layer.Origin, Dim)})
			}
		}
	}
	if layers.Rows == nil {
		return nil
	}
	return []Block{Heading{2, "Rules"}, layers}
}

// Verdict says in a word or two how a design stands.
func Verdict(problems []runtime.Problem) Line {
	count := map[runtime.Severity]int{}
	for _, p := range problems {
		count[p.Severity]++
	}
	switch {
	case count[runtime.SeverityError] > 0:
		return Say("error", Bad)
	case count[runtime.SeverityBroken] > 0:
		return Say("illegal", Bad)
	case count[runtime.SeverityWaived] > 0:
		return Say("legal, with "+Count(count[runtime.SeverityWaived], "waiver"), Warning)
	}
	return Say("legal", Good)
}

// Count writes a number of things: "1 design", "933 designs".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return num.Group(fmt.Sprint(n)) + " " + noun + "s"
}

func partsTable(section string, t runtime.Table, mark Mark) Table {
	counted := slices.ContainsFunc(t.Rows, func(row runtime.Row) bool { return row.Count > 1 })
	optioned := slices.ContainsFunc(t.Rows, func(row runtime.Row) bool { return row.Options != nil })
	var table Table
	if counted || len(t.Columns) == 0 {
		table.Header, table.Right = []string{"Qty"}, []bool{true}
	}
	for i, column := range t.Columns {
		table.Header, table.Right = append(table.Header, column), append(table.Right, t.Rows[0].Cells[i].Numeric)
	}
	if optioned {
		table.Header = append(table.Header, "Options")
	}
	for _, row := range t.Rows {
		var cells []Line
		add := func(column, text string) { cells = append(cells, mark.of(section+"\n"+row.Part+"\n"+column, text)) }
		if counted || len(t.Columns) == 0 {
			add("Qty", fmt.Sprint(row.Count))
		}
		for _, cell := range row.Cells {
			add(cell.Label, cell.Text)
		}
		if optioned {
			add("Options", strings.Join(row.Options, ", "))
		}
		table.Rows = append(table.Rows, cells)
	}
	return table
}
