package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rules/runtime"
)

// Roll is one roll of a formula, as `roll` reports it.
type Roll struct {
	Formula string            `json:"formula"`
	Seed    uint64            `json:"seed"`
	Values  map[string]any    `json:"values"`
	Units   map[string]string `json:"units"`
	Events  []RollEvent       `json:"steps"`

	results []runtime.Named
}

// RollEvent is some dice that fell, or a table's row that was looked up.
type RollEvent struct {
	Kind  string        `json:"kind"` // roll or row
	For   string        `json:"for"`  // the value being worked out
	Name  string        `json:"name"`
	Faces []int         `json:"faces,omitempty"`
	Value runtime.Value `json:"value,omitzero"`
	Cells []string      `json:"cells,omitempty"` // of the row, those that were read
	File  string        `json:"file"`
	Line  int           `json:"line"`

	step *runtime.Explanation
}

// NewRoll picks the dice and rows out of the explanation that Result.Roll gave.
func NewRoll(e *runtime.Explanation, seed uint64) *Roll {
	r := &Roll{Formula: e.Name, Seed: seed, Values: map[string]any{}, Units: map[string]string{}, Events: []RollEvent{}}
	r.results = []runtime.Named{{Name: e.Name, Value: e.Value}}
	if e.Value == (runtime.Value{}) { // it gives named values
		r.results = nil
		for _, step := range e.Steps {
			r.results = append(r.results, runtime.Named{Name: shortName(step.Name), Value: step.Value})
		}
	}
	for _, v := range r.results {
		if r.Values[v.Name] = v.Value; v.Value.Unit() != "" {
			r.Units[v.Name] = v.Value.Unit()
		}
	}
	r.gather(e, e.Name, map[*runtime.Explanation]bool{})
	return r
}

// shortName drops the call from the name of one of its values.
func shortName(name string) string {
	if end := strings.LastIndex(name, ")."); end >= 0 {
		return name[end+2:]
	}
	return name
}

// withoutArguments shortens hit(Front).total to hit.total.
func withoutArguments(name string) string {
	function, _, _ := strings.Cut(name, "(")
	if value := shortName(name); value != name {
		return function + "." + value
	}
	return function
}

func (r *Roll) gather(e *runtime.Explanation, owner string, seen map[*runtime.Explanation]bool) {
	if seen[e] || e.Fixed {
		return
	}
	if seen[e] = true; e.Kind == runtime.StepValue && e.Name != "original" && !strings.HasPrefix(shortName(e.Name), "base(") {
		owner = withoutArguments(e.Name)
	}
	for _, step := range e.Steps {
		r.gather(step, owner, seen)
	}
	event := RollEvent{Kind: "row", For: owner, Name: e.Name, File: e.File, Line: e.Line, step: e}
	switch e.Kind {
	case runtime.StepRoll:
		event.Kind, event.Faces, event.Value = "roll", e.Faces, e.Value
		r.Events = append(r.Events, event)
	case runtime.StepRow:
		if r.rowSinceLastRoll(e.Name) == nil {
			r.Events = append(r.Events, event)
		}
	case runtime.StepCell:
		r.addCell(event)
	default:
	}
}

// rowSinceLastRoll finds a row that is looked up again with no dice between.
func (r *Roll) rowSinceLastRoll(name string) *RollEvent {
	for i := len(r.Events) - 1; i >= 0 && r.Events[i].Kind == "row"; i-- {
		if r.Events[i].Name == name {
			return &r.Events[i]
		}
	}
	return nil
}

func (r *Roll) addCell(cell RollEvent) {
	if strings.HasSuffix(cell.Name, "]") { // of a grid
		if cell.Value = cell.step.Value; r.rowSinceLastRoll(cell.Name) == nil {
			r.Events = append(r.Events, cell)
		}
		return
	}
	end := strings.LastIndex(cell.Name, "].")
	text := cell.Name[end+2:] + " = " + cell.step.Value.String()
	for i := len(r.Events) - 1; i >= 0; i-- {
		if row := &r.Events[i]; row.Name == cell.Name[:end+1] {
			if !slices.Contains(row.Cells, text) {
				row.Cells = append(row.Cells, text)
			}
			return
		}
	}
}

func dieLine(e *runtime.Explanation) Line {
	faces := make([]string, len(e.Faces))
	for i, face := range e.Faces {
		faces[i] = "[" + strconv.Itoa(face) + "]"
	}
	return Line{{e.Name + ": " + clip(strings.Join(faces, " "), 300) + " → ", Plain}, {e.Value.String(), Strong}}
}

// Blocks lays out the dice and rows, and then the result.
func (r *Roll) Blocks() []Block {
	blocks := []Block{Heading{1, r.Formula}}
	var events, results Table
	for _, event := range r.Events {
		what := dieLine(event.step)
		if event.Kind == "row" {
			what = Line{{event.Name + ": ", Plain}, {cmp.Or(strings.Join(event.Cells, ", "), event.step.Value.String()), Plain}}
		}
		events.Rows = append(events.Rows, []Line{Say(clip(event.For, 40), Dim), what})
	}
	if events.Rows != nil {
		blocks = append(blocks, Heading{2, "Dice and tables"}, events)
	}
	for _, v := range r.results {
		results.Rows = append(results.Rows, []Line{Say(v.Name, Plain), Say(cmp.Or(v.Value.InFull(), "nothing"), Strong)})
	}
	return append(blocks, Heading{2, "Result"}, results)
}

// RollTable returns rolls for a spreadsheet: a row for each die roll, table row and result.
func RollTable(rolls ...*Roll) Table {
	table := Table{Header: []string{"formula", "seed", "kind", "for", "name", "detail", "value", "unit"}}
	for _, r := range rolls {
		for _, e := range r.Events {
			detail := e.Cells
			for _, face := range e.Faces {
				detail = append(detail, strconv.Itoa(face))
			}
			table.Rows = append(table.Rows, Cells(r.Formula, r.Seed, e.Kind, e.For, e.Name, strings.Join(detail, "; "), e.Value, e.Value.Unit()))
		}
		for _, v := range r.results {
			table.Rows = append(table.Rows, Cells(r.Formula, r.Seed, "result", "", v.Name, "", v.Value, v.Value.Unit()))
		}
	}
	return table
}
