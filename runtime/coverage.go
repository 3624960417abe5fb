package runtime

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/lang/walk"
	"rules/runtime/internal/eval"
)

// GoalKind says what examples must do to reach a Goal.
type GoalKind string

// The kinds of goal.
const (
	GoalOption GoalKind = "option" // turn it on
	GoalCheck  GoalKind = "check"  // break the `require`, or draw the `warn`
	GoalBranch GoalKind = "branch" // take one way of an `if` or a `when`
)

// Goal is something in a ruleset that its examples should put to the test.
type Goal struct {
	Kind    GoalKind
	Name    string // such as "gun.swivel", "when heavy: off" or "if load > 5 t: else"
	Reached bool
	Location
}

// Coverage runs the examples of one of the Layers, by its index, and returns that layer's goals in
// source order. The Ruleset must come from LoadWithExamples.
func (r *Ruleset) Coverage(layer int) []Goal {
	reached := map[eval.Branch]bool{}
	for _, example := range r.Examples(layer) {
		if example.Design != nil {
			example.cover(reached)
		}
	}
	var goals []Goal
	seen := map[eval.Branch]bool{}
	add := func(in model.Origin, at source.Place, holds bool, kind GoalKind, name string) {
		if b := (eval.Branch{Place: at, Holds: holds}); in.Layer == r.model.Layers[layer] && !seen[b] {
			seen[b], goals = true, append(goals, Goal{kind, name, reached[b], locate(at)})
		}
	}
	for _, scope := range walk.Scopes(r.model) {
		for _, def := range slices.Concat(scope.Inputs, scope.Values) {
			switch def.Kind {
			case model.Option:
				add(def.Origin, def.Place, true, GoalOption, rulePrefix(scope)+def.Path)
			case model.When:
				add(def.Origin, def.Place, true, GoalBranch, "when "+def.Path+": on")
				add(def.Origin, def.Place, false, GoalBranch, "when "+def.Path+": off")
			default:
			}
		}
		for _, check := range scope.Checks {
			add(check.Origin, check.Place, false, GoalCheck, rulePrefix(scope)+check.Path)
		}
	}
	walk.Formulas(r.model, func(f *model.Formula, _ *model.Def) {
		f.Root.Walk(func(e *model.Expr) bool {
			if e.Op == model.If {
				name := "if " + syntax.OneLine(e.Args[0].Place.Text())
				add(f.Origin, e.Place, true, GoalBranch, name+": then")
				add(f.Origin, e.Place, false, GoalBranch, name+": else")
			}
			return true
		})
	})
	slices.SortStableFunc(goals, func(a, b Goal) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column) })
	return goals
}

// cover notes what an example reaches. An option that is on, and a check that fails, count as branches.
func (e *Example) cover(reached map[eval.Branch]bool) {
	result := &Result{design: e.Design}
	result.evaluation.Start(&e.Design.rules.machines, e.Design.top, true)
	result.Problems()
	s := result.evaluation.Open()
	defer s.Close()
	for _, x := range e.expectations {
		if x.formula != nil {
			s.Formula(x.formula, result.evaluation.Root())
		}
	}
	s.Judge(func(f eval.Finding) bool {
		if f.Check != nil && f.Fault == eval.Fails {
			reached[eval.Branch{Place: f.Check.Place}] = true
		}
		return true
	})
	for f := range s.Distinct {
		for _, def := range f.Scope.Inputs {
			if def.Kind == model.Option && !def.Random && s.Read(f, def) == true {
				reached[eval.Branch{Place: def.Place, Holds: true}] = true
			}
		}
	}
	maps.Copy(reached, result.evaluation.Taken())
}
