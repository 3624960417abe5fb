package runtime

import (
	"slices"
	"strings"

	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/runtime/internal/eval"
)

// filledIn reports whether a step is written as its value, rather than as a call on its own filled-in arguments.
func filledIn(e *model.Expr) bool {
	return e.Place.File != nil && !e.Is("round", "round_up", "round_down") && e.Type.Kind != model.PartOf && e.Op != model.Lookup
}

// readings returns the steps that read a value in the formula at a place, as they stand in it.
func readings(at source.Place, steps []*eval.Step) (filled []*eval.Step) {
	var collect func([]*eval.Step)
	collect = func(steps []*eval.Step) {
		for _, step := range steps {
			if e := step.Expr; e != nil && filledIn(e) && e.Place.File == at.File && e.Place.Start >= at.Start && e.Place.End <= at.End {
				filled = append(filled, step)
			} else if e != nil {
				collect(step.Steps)
			}
		}
	}
	collect(steps)
	slices.SortStableFunc(filled, func(a, b *eval.Step) int { return a.Expr.Place.Start - b.Expr.Place.Start })
	return filled
}

// Numbers returns what a rule's condition read, each under its text in the rule.
// It returns nil for any other problem.
func (p Problem) Numbers() (read []Named) {
	if p.origin.formula == nil {
		return nil
	}
	traced, _ := p.origin.trace()
	for _, step := range readings(p.origin.formula.Place, traced.Steps) {
		name := syntax.OneLine(step.Expr.Place.Text())
		if !slices.ContainsFunc(read, func(n Named) bool { return n.Name == name }) {
			read = append(read, Named{name, Value{step.Value, &step.Expr.Type}})
		}
	}
	return read
}

// fill writes a formula with each value that it read in place of the reading.
func fill(at source.Place, steps []*eval.Step, show func(Value) string) string {
	var text strings.Builder
	done := at.Start
	for _, step := range readings(at, steps) {
		if place := step.Expr.Place; place.Start >= done {
			shown := show(Value{step.Value, &step.Expr.Type})
			switch _, isText := step.Value.(string); {
			case step.Expr.Type.List:
				shown = "[" + shown + "]"
			case isText && !strings.HasSuffix(at.File.Text[:place.Start], "{"):
				shown = syntax.Quote(shown)
			}
			text.WriteString(at.File.Text[done:place.Start] + shown)
			done = place.End
		}
	}
	if at.File == nil {
		return ""
	}
	return syntax.OneLine(text.String() + at.File.Text[done:at.End])
}

func describeRounding(e *model.Expr, number, step any) string {
	text := Value{number, &e.Type}.InFull() + map[any]string{"round": " rounded", "round_up": " rounded up", "round_down": " rounded down"}[e.Value]
	if multiple := (Value{step, &e.Type}).String(); multiple != "1" {
		text += " to a multiple of " + multiple
	}
	return text
}
