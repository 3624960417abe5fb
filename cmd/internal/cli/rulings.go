package cli

import (
	"rules/cmd/internal/report"
	"rules/cmd/internal/rulebook"
	"rules/lang/model"
	"rules/runtime"
)

type rulingsCommand struct {
	Ruleset string `arg:"" predictor:"subject" help:"A ruleset, or a design for the rulings that hold for it."`
	designFlags
}

func (rulingsCommand) Help() string {
	return `A ruling is a switch for an optional rule, or for a place where the source can be read in two ways.
Change one with --set, or with a line "set NAME = VALUE" in a layer or a design.

Examples:

	rules rulings battletech-3150
	rules rulings kestrel.veh --with ./my-table.rules`
}

type ruling struct {
	Name    string        `json:"name"`
	Value   runtime.Value `json:"value"`
	Default string        `json:"default"`
	Takes   string        `json:"takes"`
	SetBy   string        `json:"set_by,omitempty"` // the title of a layer, or "this design"
	Doc     string        `json:"doc"`
	File    string        `json:"file"`
	Line    int           `json:"line"`
	Layer   string        `json:"layer"`
}

func rulingsOf(design *runtime.Design) (rulings []ruling, err error) {
	result := design.Evaluate()
	for _, def := range design.Ruleset().Model().Top.Inputs {
		if def.Kind != model.Ruling {
			continue
		}
		e, err := result.Explain(def.Name)
		if err != nil {
			return nil, err
		}
		r := ruling{Name: def.Name, Value: e.Value, Takes: rulebook.Takes(def), Default: rulebook.Default(def), Doc: def.Doc, File: def.Place.File.Name, Layer: def.Layer.Title}
		if r.Line, _ = def.Place.Position(); len(e.Overrode) > 0 {
			r.Default, r.SetBy = e.Overrode[len(e.Overrode)-1].Text, e.Layer
		}
		if e.Kind == runtime.StepChoice {
			r.SetBy = "this design"
		}
		rulings = append(rulings, r)
	}
	return rulings, nil
}

func (c *rulingsCommand) Run(a *app) error {
	design, err := subjectArgs{Design: c.Ruleset, designFlags: c.designFlags}.open(a)
	if err != nil {
		return err
	}
	rulings, err := rulingsOf(design)
	switch {
	case err != nil:
		return err
	case c.Format == report.JSON:
		return report.PrintJSON(printer(a.stdout, c.Format), rulings...)
	case c.Format == report.CSV:
		return a.print(c.Format, "", report.Table{
			Header: []string{"name", "value", "default", "takes", "set_by", "doc", "file", "line", "layer"},
			Rows: mapped(rulings, func(r ruling) []report.Line {
				return report.Cells(r.Name, r.Value, r.Default, r.Takes, r.SetBy, r.Doc, r.File, r.Line, r.Layer)
			}),
		})
	case rulings == nil:
		return a.print(c.Format, "Rulings", report.Paragraph(report.Say("These rules have no rulings.", report.Plain)))
	}
	var blocks []report.Block
	for _, layer := range design.Ruleset().Layers() {
		var list report.List
		for _, r := range rulings {
			if r.Layer == layer.Title {
				list = append(list, r.item())
			}
		}
		if list != nil {
			blocks = append(blocks, report.Heading{Level: 2, Text: layer.Title}, list)
		}
	}
	return a.print(c.Format, "Rulings", blocks...)
}

func (r ruling) item() report.Item {
	item := report.Item{Text: report.Say(r.Name+" = "+r.Value.String(), report.Strong)}
	if _, isBool := r.Value.Bool(); !isBool {
		item.Text = append(item.Text, report.Span{Text: "  (" + r.Takes + ")", Tone: report.Dim})
	}
	if r.SetBy != "" {
		item.Text = append(item.Text, report.Span{Text: "  set by " + r.SetBy + "; the default is " + r.Default, Tone: report.Changed})
	}
	if r.Doc != "" {
		item.Details = []report.Line{report.Say(r.Doc, report.Plain)}
	}
	return item
}
