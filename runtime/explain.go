package runtime

import (
	"cmp"
	"slices"
	"strings"

	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/runtime/internal/eval"
)

// StepKind says what an Explanation is of.
type StepKind string

// The kinds of step.
const (
	StepFormula  StepKind = "formula"  // the formula asked about, a rule's condition, or one item of a `for`
	StepValue    StepKind = "value"    // a value or a call, from its Formula
	StepChoice   StepKind = "choice"   // an input or option that the design sets
	StepDefault  StepKind = "default"  // one that it leaves alone
	StepRuling   StepKind = "ruling"   // a ruling
	StepModifier StepKind = "modifier" // Value is its amount, and Total the running total
	StepCell     StepKind = "cell"     // a cell of a table
	StepRow      StepKind = "row"      // the row that a lookup found
	StepRounding StepKind = "rounding" // Filled says what was rounded, and how
	StepRoll     StepKind = "roll"     // Faces has each die
)

// Explanation is one step in how a value came about, from a traced run of the one evaluator.
// A value that is read in several places is one shared Explanation, so the steps form a graph without cycles.
type Explanation struct {
	Kind    StepKind
	Name    string // hull_weight, firepower(beam), hulls[Oak].share, or a modifier as written
	Label   string // the declared label, or the option or inner part that brings a modifier
	Part    string // the address of the inner part that it belongs to, or ""
	Holder  string // that inner part as a sheet names it: Falconet
	Input   string // for a choice, default or ruling, its address for Design.Set
	Value   Value
	Total   Value
	Formula string // as written
	Filled  string // with the values that it read
	Faces   []int
	Fixed   bool // it is a value of the design that depends on no roll
	Doc     string
	Location
	Layer    string // its title
	Overrode []Overridden
	Steps    []*Explanation
}

// Overridden is something that a later layer replaced.
type Overridden struct {
	Text  string
	Layer string
	Location
}

func (o origin) explain() *Explanation {
	if o.formula == nil {
		return nil
	}
	return simplest(o.traced(), o.formula)
}

// simplest goes straight to a value where the formula is only its name.
func simplest(e *Explanation, formula *model.Formula) *Explanation {
	if op := formula.Root.Op; len(e.Steps) == 1 && (op == model.Read || op == model.Member || op == model.Call) {
		return e.Steps[0]
	}
	return e
}

func (o origin) traced() *Explanation {
	step, f := o.trace()
	return newExplainer(o.result.tracing).formula(step, o.formula, f)
}

func (o origin) trace() (*eval.Step, *eval.Frame) {
	r := o.result
	if r.tracing == nil {
		r.tracing = &eval.Evaluation{}
		r.tracing.Start(&r.design.rules.machines, r.design.top, true)
	}
	s, f := r.tracing.Open(), r.tracing.Frames[o.frame]
	defer s.Close()
	return s.Traced(func() any { return s.Formula(o.formula, f) }), f
}

// explainer turns a trace into explanations.
type explainer struct {
	evaluation *eval.Evaluation
	values     map[valueKey]*Explanation
}

type valueKey struct {
	frame *eval.Frame
	def   *model.Def
}

func newExplainer(e *eval.Evaluation) explainer { return explainer{e, map[valueKey]*Explanation{}} }

func (e *Explanation) from(o model.Origin) *Explanation {
	if e.Location, e.Doc = locate(o.Place), cmp.Or(o.Doc, e.Doc); o.Layer != nil {
		e.Layer = o.Layer.Title
	}
	return e
}

func overridden(origins []model.Origin) (all []Overridden) {
	for _, o := range origins {
		all = append(all, Overridden{syntax.OneLine(o.Place.Text()), o.Layer.Title, locate(o.Place)})
	}
	return all
}

func (x explainer) formula(step *eval.Step, formula *model.Formula, f *eval.Frame) *Explanation {
	e := &Explanation{Kind: StepFormula, Name: syntax.OneLine(formula.Place.Text()), Part: addressOf(f), Value: Value{step.Value, &formula.Root.Type}}
	x.work(e, formula.Place, step.Steps)
	return e.from(formula.Origin)
}

// work gives e the formula at a place, and the steps that evaluated it.
func (x explainer) work(e *Explanation, at source.Place, steps []*eval.Step) {
	e.Formula, e.Filled = syntax.OneLine(at.Text()), fill(at, steps, Value.String)
	seen := map[any]bool{}
	for _, inner := range x.under(steps, nil) {
		var identity any = inner
		if inner.Kind == StepCell && inner.Steps == nil || inner.Kind == StepRow {
			identity = inner.Name
		}
		if !seen[identity] {
			seen[identity], e.Steps = true, append(e.Steps, inner)
		}
	}
}

// under appends the explanations of what some steps read.
func (x explainer) under(steps []*eval.Step, all []*Explanation) []*Explanation {
	for _, step := range steps {
		switch e := step.Expr; {
		case step.Loop != nil:
			all = x.item(step, all)
		case step.Row != nil:
			all = append(all, x.cell(step))
		case e == nil:
		case step.Def != nil:
			all = x.under(step.Steps, all)
			if kind := step.Def.Kind; kind != model.LoopVar && kind != model.Param && kind != model.Part {
				all = append(all, x.value(step.Frame, step.Def, step.Value))
			}
		case e.Op == model.Lookup && !e.Table.Grid:
			if row, found := step.Value.(*model.Row); found {
				all = append(x.under(step.Steps, all), (&Explanation{Kind: StepRow, Name: e.Table.Name + "[" + row.Name + "]", Value: Value{row, &e.Type}}).from(row.Origin))
			}
		case e.Is("round", "round_up", "round_down") && step.Args != nil:
			rounding := &Explanation{Kind: StepRounding, Name: "rounding", Value: Value{step.Value, &e.Type}, Formula: syntax.OneLine(e.Place.Text()), Location: locate(e.Place)}
			rounding.Filled = describeRounding(e, step.Args[0], step.Args[1])
			all = append(x.under(step.Steps, all), rounding)
		case e.Is("roll") && step.Args != nil:
			roll := &Explanation{Kind: StepRoll, Name: Value{v: step.Args[0]}.String(), Value: Value{step.Value, &e.Type}, Faces: step.Faces, Location: locate(e.Place)}
			all = append(x.under(step.Steps, all), roll)
		default:
			all = x.under(step.Steps, all)
		}
	}
	return all
}

// item explains one turn of a `for`. What its filter left out is not shown, unless dice decided it.
func (x explainer) item(step *eval.Step, all []*Explanation) []*Explanation {
	body, filter := step.Loop.Args[1], step.Loop.Args[2]
	inFilter := func(s *eval.Step) bool { return s.Expr != nil && s.Expr.Place.Start >= body.Place.End }
	if filter != nil && filter.Random {
		all = x.under(slices.DeleteFunc(slices.Clone(step.Steps), func(s *eval.Step) bool { return !inFilter(s) }), all)
	}
	if list, ok := step.Value.(*model.List); ok && len(list.Items) == 0 {
		return all
	}
	if step.Loop.Def.Name == "" {
		return x.under(step.Steps, all)
	}
	e := &Explanation{Kind: StepFormula, Name: Value{step.Args[0], &step.Loop.Def.Type}.String(), Value: Value{step.Value, &body.Type}, Location: locate(body.Place)}
	if f, ok := step.Args[0].(*eval.Frame); ok && f.Held != nil {
		e.Part = addressOf(f)
	}
	inBody := slices.DeleteFunc(slices.Clone(step.Steps), inFilter)
	if x.work(e, body.Place, inBody); len(e.Steps) == 1 && body.Op == model.Member {
		return append(all, e.Steps[0])
	}
	return append(all, e)
}

func (x explainer) cell(step *eval.Step) *Explanation {
	row, column := step.Row, step.Column
	e := &Explanation{Kind: StepCell, Name: row.Table.Name + "[" + row.Name + "]", Label: column.Label, Value: Value{step.Value, &column.Type}}
	if !row.Table.Grid {
		e.Name += "." + column.Name
	}
	if step.Formula != nil {
		x.work(e, step.Formula.Place, step.Steps)
	}
	written := row.Cells[column.Index].Written
	if written == nil {
		return e.from(row.Origin)
	}
	for below := written.Below; below != nil; below = below.Below {
		e.Overrode = append(e.Overrode, overridden([]model.Origin{below.Origin})...)
	}
	return e.from(written.Origin)
}

func (x explainer) value(f *eval.Frame, def *model.Def, value any) *Explanation {
	if known := x.values[valueKey{f, def}]; known != nil {
		return known
	}
	holder := f
	for holder.Held == nil {
		holder = holder.Parent
	}
	e := &Explanation{Kind: StepValue, Name: nameOf(f, def), Label: def.Label, Part: addressOf(holder), Value: Value{value, &def.Type}}
	if e.Fixed = f.Held != nil && !def.Random; e.Part != "" {
		e.Holder = holder.String()
	}
	x.values[valueKey{f, def}] = e.from(def.Origin)
	for below := def.Below; below != nil; below = below.Below {
		e.Overrode = append(e.Overrode, Overridden{syntax.OneLine(below.Stmt.Text()), below.Layer.Title, locate(below.Place)})
	}
	if def.Kind == model.Input || def.Kind == model.Option || def.Kind == model.Ruling {
		e.Kind, e.Input = StepDefault, strings.TrimPrefix(e.Part+"."+def.Path, ".")
		if f.Held.Given[def.Unmodified().Slot] != nil {
			e.Kind = StepChoice
		} else if def.Kind == model.Ruling {
			e.Kind = StepRuling
			e.from(def.Formula.Origin)
		}
	}
	step := x.evaluation.StepOf(f, def)
	if working := x.evaluation.StepOf(f, def.Unmodified()); working != nil && working.Formula != nil && x.isOn(f, def.Guard) {
		x.work(e, working.Formula.Place, working.Steps)
	} else if !x.isOn(f, def.Guard) {
		e.Steps = append(e.Steps, x.value(f, def.Guard, f.Peek(def.Guard)))
	}
	for i := 0; step != nil && i < len(step.Steps); i++ {
		if step.Steps[i].Modifier != nil {
			x.modifier(e, f, def, step.Steps[i])
		}
	}
	return e
}

func (x explainer) isOn(f *eval.Frame, guard *model.Def) bool {
	return guard == nil || f.Peek(guard) != false
}

// nameOf writes a value of a call with the arguments of that call.
func nameOf(f *eval.Frame, def *model.Def) string {
	name := def.Path
	if def.IsBase {
		name = "base(" + name + ")"
	} else if def.Kind == model.Hidden && def != f.Scope.Result {
		return "original"
	}
	if f.Scope.Def == nil || f.Scope.Def.Kind != model.Function {
		return name
	}
	args := make([]string, len(f.Scope.Params))
	for i, param := range f.Scope.Params {
		args[i] = Value{f.Peek(param), &param.Type}.String()
	}
	call := f.Scope.Def.Name + "(" + strings.Join(args, ", ") + ")"
	if def == f.Scope.Result {
		return call
	}
	return call + "." + name
}

// modifier adds a modifier's step to the explanation of its target. The first one moves
// what the target's own formula did into a step of its own, from which the totals run.
func (x explainer) modifier(target *Explanation, f *eval.Frame, def *model.Def, step *eval.Step) {
	if len(target.Steps) == 0 || target.Steps[len(target.Steps)-1].Kind != StepModifier {
		base := *target
		base.Name, base.Label, base.Doc = nameOf(f, def.Base), "", ""
		if working := x.evaluation.StepOf(f, def.Base); working != nil {
			base.Value.v = working.Value
		} else {
			base.Value.v = f.Peek(def.Base)
		}
		target.Kind, target.Input, target.Formula, target.Filled, target.Overrode, target.Steps = StepValue, "", "", "", nil, []*Explanation{&base}
	}
	m := step.Modifier
	e := &Explanation{Kind: StepModifier, Name: syntax.OneLine(m.Place.Text()), Value: Value{step.Value, &m.Amount.Root.Type}, Total: Value{step.Total, &def.Type}, Overrode: overridden(m.Replaced)}
	if m.Amount.Root.Op != model.Const {
		x.work(e, m.Amount.Place, step.Steps)
	}
	if step.Frame.Held != nil && step.Frame != f {
		e.Part, e.Label = addressOf(step.Frame), step.Frame.String()
	}
	if guard := m.Block.Guard; guard != nil {
		e.Label, e.Steps = strings.TrimPrefix(e.Label+", "+guard.Title(), ", "), append(e.Steps, x.value(step.Frame, guard, true))
	}
	target.Steps = append(target.Steps, e.from(m.Origin))
}
