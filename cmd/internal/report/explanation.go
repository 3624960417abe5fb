package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"rules/lang/model"
	"rules/runtime"
)

// An explanation is a graph, in which a value such as the tonnage is read from many places. Outline turns
// it into a tree that shows each value once, as near the top as it is read. Elsewhere the filled-in formula has it.

// Step is one step of an explanation, in its place in the tree.
type Step struct {
	*runtime.Explanation
	Times  int // how many equal parts it stands for
	Under  []*Step
	Closed bool // its working is left out

	parent *Step
	depth  int
}

// Depths that are not a number of levels.
const (
	FitDepth = 0 // as many as make about a screenful, and the way to each house rule
	AllDepth = math.MaxInt
)

// Outline lays an explanation out to a depth. The layers say which steps are house rules.
func Outline(e *runtime.Explanation, depth int, layers []runtime.Layer) *Step {
	const screenful, fewRules = 22, 6
	root := &Step{Explanation: e, Times: 1}
	steps := root.grow()
	open := map[*Step]bool{}
	if depth == FitDepth {
		depth = max(1, steps[len(steps)-1].depth)
		if len(steps) > screenful {
			depth = max(1, steps[screenful].depth-1)
		}
		house := slices.DeleteFunc(slices.Clone(steps), func(s *Step) bool { return len(layers) < 2 || s.Layer != layers[len(layers)-1].Title })
		for i := 0; i < len(house) && len(house) <= fewRules; i++ {
			for s := house[i]; s != nil; s = s.parent {
				open[s] = true
			}
		}
	}
	for _, s := range steps {
		if s.depth >= depth && !open[s] && !s.isBase() && (s.Under != nil || s.works()) {
			s.Under, s.Closed = nil, true
		}
	}
	return root
}

// grow gives every step those under it, and returns them all, level by level.
func (s *Step) grow() []*Step {
	placed, steps := map[*runtime.Explanation]bool{}, []*Step{s}
	var expand func(*Step)
	expand = func(parent *Step) {
		for i, e := range parent.Steps {
			if last := len(parent.Under) - 1; last >= 0 && twins(parent.Under[last].Explanation, e) {
				twin := *parent.Under[last].Explanation
				twin.Total = e.Total
				parent.Under[last].Explanation = &twin
				parent.Under[last].Times++
				continue
			}
			namedAlready := parent.Kind == runtime.StepModifier && i == len(parent.Steps)-1 && e.Kind == runtime.StepChoice && strings.HasSuffix(parent.Label, titleOf(e))
			if placed[e] || namedAlready {
				continue
			}
			step := &Step{Explanation: e, Times: 1, parent: parent, depth: parent.depth + 1}
			if placed[e], parent.Under = true, append(parent.Under, step); step.isBase() {
				step.depth--
				expand(step)
			} else {
				steps = append(steps, step)
			}
		}
	}
	for i := 0; i < len(steps); i++ {
		expand(steps[i])
	}
	return steps
}

// twins reports whether two steps are the same for two of the parts that one line of a design holds.
func twins(a, b *runtime.Explanation) bool {
	return a != b && a.Part != "" && a.Part == b.Part && a.Kind == b.Kind && a.Name == b.Name && a.Location == b.Location && a.Value.Same(b.Value)
}

// isBase reports whether s is what its parent's modifiers start from. It belongs to that parent's level.
func (s *Step) isBase() bool {
	return s.parent != nil && s.parent.Steps[0] == s.Explanation && s.parent.Steps[len(s.parent.Steps)-1].Kind == runtime.StepModifier
}

// works reports whether the step has a formula that says more than its name and value do.
func (s *Step) works() bool {
	return s.Formula != "" && s.Kind != runtime.StepRounding && (s.Formula != s.Filled || strings.ContainsAny(s.Formula, "+*/^("))
}

// IsCut reports whether any working is left out.
func (s *Step) IsCut() bool { return s.Closed || slices.ContainsFunc(s.Under, (*Step).IsCut) }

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
