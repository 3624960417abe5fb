package report

import "rules/runtime"

// StepData is a step for programs.
type StepData struct {
	Kind     runtime.StepKind `json:"kind"`
	Name     string           `json:"name"`
	Label    string           `json:"label,omitempty"`
	Part     string           `json:"part,omitempty"`
	Times    int              `json:"times"`
	Value    runtime.Value    `json:"value"`
	Unit     string           `json:"unit,omitempty"`
	Total    runtime.Value    `json:"total,omitzero"`
	Formula  string           `json:"formula,omitempty"`
	Filled   string           `json:"filled,omitempty"`
	Faces    []int            `json:"faces,omitempty"`
	Doc      string           `json:"doc,omitempty"`
	File     string           `json:"file,omitempty"`
	Line     int              `json:"line,omitempty"`
	Layer    string           `json:"layer,omitempty"`
	Overrode []OverriddenData `json:"overrode,omitempty"`
	Steps    []StepData       `json:"steps,omitempty"`
}

// OverriddenData is what a step replaced, for programs.
type OverriddenData struct {
	Text  string `json:"text"`
	File  string `json:"file"`
	Line  int    `json:"line"`
	Layer string `json:"layer"`
}

// Data returns the outline for programs.
func (s *Step) Data() StepData {
	d := StepData{s.Kind, s.Name, s.Label, s.Part, s.Times, s.Value, s.Value.Unit(), s.Total, s.Formula, s.Filled, s.Faces, s.Doc, s.File, s.Line, s.Layer, nil, nil}
	for _, o := range s.Overrode {
		d.Overrode = append(d.Overrode, OverriddenData{o.Text, o.File, o.Line, o.Layer})
	}
	for _, under := range s.Under {
		d.Steps = append(d.Steps, under.Data())
	}
	return d
}

// StepTable returns outlines for a spreadsheet: a row for each step.
func StepTable(outlines ...*Step) Table {
	table := Table{Header: []string{"level", "kind", "name", "label", "part", "times", "value", "unit", "total", "formula", "filled", "file", "line", "layer"}}
	var add func(*Step, int)
	add = func(s *Step, level int) {
		table.Rows = append(table.Rows, Cells(level, s.Kind, s.Name, s.Label, s.Part, s.Times, s.Value, s.Value.Unit(), s.Total, s.Formula, s.Filled, s.File, s.Line, s.Layer))
		for _, under := range s.Under {
			add(under, level+1)
		}
	}
	for _, s := range outlines {
		add(s, 0)
	}
	return table
}
