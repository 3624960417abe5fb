package report

import (
	"math"
	"slices"
	"strings"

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
	const screenful, fewRules, deepest = 22, 6, 100
	root := &Step{Explanation: e, Times: 1}
	steps := root.grow()
	open := map[*Step]bool{}
	if depth == FitDepth {
		depth = max(1, steps[len(steps)-1].depth)
		if len(steps) > screenful {
			depth = max(1, steps[screenful].depth-1)
		}
		house := houseRules(steps, layers)
		for i := 0; i < len(house) && len(house) <= fewRules; i++ {
			for s := house[i]; s != nil; s = s.parent {
				open[s] = true
			}
		}
	}
	for _, s := range steps {
		if (s.depth >= depth && !open[s] || s.depth >= deepest) && !s.isBase() && (s.Under != nil || s.works()) {
			s.Under, s.Closed = nil, true
		}
	}
	return root
}

// houseRules returns, for each line of the top layer that has a part in some steps, the first of them.
func houseRules(steps []*Step, layers []runtime.Layer) (house []*Step) {
	seen := map[string]bool{}
	for _, s := range steps {
		if len(layers) > 1 && s.Layer == layers[len(layers)-1].Title && !seen[ShortPlace(s.Location)] {
			seen[ShortPlace(s.Location)], house = true, append(house, s)
		}
	}
	return house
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
