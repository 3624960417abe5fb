package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rules/lang/model"
	"rules/runtime"
)

// Blocks lays the outline out as a tree.
func (s *Step) Blocks(layers []runtime.Layer) []Block {
	return []Block{Tree{s.item(layers[0].Title)}}
}

func (s *Step) item(baseLayer string) Item {
	item := Item{Text: s.heading()}
	if s.File != "" && s.Kind != runtime.StepChoice && s.Kind != runtime.StepRounding && s.File != "formula" && (!s.isBase() || s.Layer != baseLayer) {
		item.Aside = Say(ShortPlace(s.Location), Dim)
		if s.Layer != "" && s.Layer != baseLayer {
			item.Aside = append(Say(s.Layer+" ", Changed), item.Aside...)
		}
	}
	if !s.Closed {
		item.Details = s.working()
	}
	for _, o := range s.Overrode {
		if o.Layer == s.Layer && !strings.Contains(s.Formula, "original") {
			continue // how one ruleset is put together is no news to a player
		}
		item.Details = append(item.Details, Line{{"overrides ", Changed}, {clip(o.Text, 200), Plain}, {" (" + o.Layer + ", " + ShortPlace(o.Location) + ")", Dim}})
	}
	for _, under := range s.Under {
		item.Items = append(item.Items, under.item(baseLayer))
	}
	return item
}

// ShortPlace writes a location without the word that marks a built-in file.
func ShortPlace(l runtime.Location) string { return strings.TrimPrefix(l.String(), "built-in:") }

func (s *Step) working() (lines []Line) {
	if s.Doc != "" {
		lines = append(lines, Say(s.Doc, Dim))
	}
	if err := s.Value.Err(); err != nil && !slices.ContainsFunc(s.Steps, func(e *runtime.Explanation) bool { return e.Value.Err() != nil }) {
		lines = append(lines, Say("error: "+runtime.Problems(err)[0].Message, Bad))
	}
	if !s.works() {
		return lines
	}
	if s.Kind != runtime.StepModifier && s.Formula != s.Name {
		lines = append(lines, Say("= "+s.Formula, Plain))
	}
	if filled := strings.Trim(s.Filled, `[]"`); s.Filled != s.Formula && filled != s.Value.String() {
		lines = append(lines, Say("= "+clip(s.Filled, 600), Plain))
	}
	return lines
}

var stepNotes = map[runtime.StepKind]string{runtime.StepChoice: "chosen", runtime.StepDefault: "default", runtime.StepRuling: "ruling"}

func (s *Step) heading() (line Line) {
	if s.Times > 1 {
		line = Say(fmt.Sprintf("%d × ", s.Times), Plain)
	}
	name, notes := s.Name, []string{s.Label, stepNotes[s.Kind]}
	if s.Kind != runtime.StepModifier && s.Part != "" && !s.inPart(s.Part) {
		if s.Kind == runtime.StepFormula && s.Holder == "" && s.parent != nil {
			name, notes = s.Part, []string{s.Name}
		} else {
			name, notes = s.Part+"."+name, []string{cmp.Or(s.Holder, s.Label), stepNotes[s.Kind]}
		}
	}
	if strings.EqualFold(strings.ReplaceAll(s.Name, "_", " "), notes[0]) || notes[0] == s.Value.String() {
		notes[0] = ""
	}
	switch value := clip(cmp.Or(s.Value.InFull(), "nothing"), 200); s.Kind {
	case runtime.StepModifier:
		if s.Formula != "" && !s.works() || s.Closed {
			name += " (" + s.Value.String() + ")"
		}
		line = append(line, Span{name + " → ", Plain}, Span{s.Total.InFull(), Strong})
	case runtime.StepRounding:
		line = append(line, Span{s.Filled + " → ", Plain}, Span{value, Strong})
	case runtime.StepRow:
		line = append(line, Span{"row " + name, Plain})
	case runtime.StepRoll:
		line = append(line, dieLine(s.Explanation)...)
	default:
		line = append(line, Span{name + " = ", Plain}, Span{value, Strong})
	}
	if notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" }); len(notes) > 0 {
		line = append(line, Span{"  " + strings.Join(notes, ", "), Dim})
	}
	if s.Closed {
		line = append(line, Span{" …", Dim})
	}
	return line
}

// inPart reports whether the nearest step above that is about an inner part is about this one.
func (s *Step) inPart(address string) bool {
	for above := s.parent; above != nil; above = above.parent {
		if above.Part != "" || above.Fixed {
			return above.Part == address
		}
	}
	return false
}

func titleOf(e *runtime.Explanation) string {
	return cmp.Or(e.Label, model.Heading(e.Name[strings.LastIndexByte(e.Name, '.')+1:]))
}
