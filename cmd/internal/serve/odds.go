package serve

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"rules/lang/model"
	"rules/lang/syntax"
	"rules/runtime"
)

// odds is the Odds tab: a roll of the rules, with a control for each of its parameters, or else any formula.
type odds struct {
	Rolls     []choice
	Doc       string
	Arguments []argument
	Formula   string
	Charts    []chart
	Problems  []runtime.Problem
}

type argument struct {
	Key, Label, Value, Unit string
	Choices                 []choice
}

type chart struct {
	Title, Mean string
	Bars        []bar
	Hidden      int
}

// ownFormula is the entry of the menu that stands for no roll of the rules.
const ownFormula = "="

// Odds builds the tab from the view.
func (b *bench) Odds() *odds {
	v, o := b.Draft.View, &odds{}
	rolls := b.rolls()
	at := slices.IndexFunc(rolls, func(def *model.Def) bool { return def.Name == v["roll"] })
	if at < 0 && v["roll"] != ownFormula && rolls != nil {
		at = 0
	}
	for i, def := range rolls {
		o.Rolls = append(o.Rolls, choice{def.Name, def.Title(), i == at})
	}
	o.Rolls, o.Formula = append(o.Rolls, choice{ownFormula, "A formula of your own", at < 0}), v["formula"]
	if at >= 0 {
		o.Doc, o.Formula = rolls[at].Doc, b.call(o, rolls[at])
	}
	if strings.TrimSpace(o.Formula) == "" {
		return o
	}
	all, err := b.result.Odds(o.Formula)
	o.Problems = runtime.Problems(err)
	for _, one := range all {
		if err == nil && (len(one.Outcomes) > 1 || len(all) == 1) {
			o.Charts = append(o.Charts, chartOf(one))
		}
	}
	for i := 0; o.Charts == nil && err == nil && i < len(all); i++ { // nothing is left to chance
		o.Charts = append(o.Charts, chartOf(all[i]))
	}
	return o
}

// rolls lists the values and functions that depend on dice: the part's own, those with most to tell first, then the ruleset's.
func (b *bench) rolls() (rolls []*model.Def) {
	told := func(def *model.Def) int {
		if def.Kind != model.Function {
			return 0
		}
		return len(def.Inner.Scope.Values)
	}
	for scope := b.Form.Root.Scope; scope != nil; scope = scope.Parent {
		start := len(rolls)
		for _, def := range scope.Block.Order {
			isRolled := func(d *model.Def) bool { return d.Random }
			if def.Kind == model.Value && (def.Random || def.Type.Is(model.Dice)) ||
				def.Kind == model.Function && slices.ContainsFunc(def.Inner.Scope.Slots, isRolled) {
				rolls = append(rolls, def)
			}
		}
		slices.SortStableFunc(rolls[start:], func(a, b *model.Def) int { return told(b) - told(a) })
	}
	return rolls
}

// call writes the formula for a roll, and gives o a control for each argument.
func (b *bench) call(o *odds, def *model.Def) string {
	if def.Kind != model.Function {
		return def.Name
	}
	var written []string
	for _, param := range def.Inner.Scope.Params {
		a := argument{Key: "argument " + def.Name + " " + param.Name, Label: param.Title(), Choices: b.choicesFor(param.Type)}
		sample := map[model.Kind]string{model.Number: "5", model.Dice: "2d6", model.Text: `""`}[param.Type.Kind]
		if a.Choices != nil {
			sample = a.Choices[0].Value
		} else if param.Type.List {
			sample = "[]"
		}
		if usual := model.Show(param.Default, param.Type, model.Format{}); param.Default != nil && !param.Type.List {
			if sample = usual; param.Type.Is(model.RowOf) || param.Type.Is(model.Text) {
				sample = syntax.Quote(usual)
			}
		}
		a.Value = cmp.Or(strings.TrimSpace(b.Draft.View[a.Key]), sample)
		for i := range a.Choices {
			a.Choices[i].Selected = a.Choices[i].Value == a.Value
		}
		text := a.Value
		if _, err := strconv.ParseFloat(text, 64); err == nil && len(param.Type.Unit) > 0 {
			a.Unit = param.Type.Unit.String()
			text = param.Type.Unit.Attach(text)
		}
		o.Arguments, written = append(o.Arguments, a), append(written, text)
	}
	return def.Name + "(" + strings.Join(written, ", ") + ")"
}

func (b *bench) choicesFor(t model.Type) (choices []choice) {
	switch {
	case t.Is(model.Bool):
		return []choice{{Value: "no", Text: "no"}, {Value: "yes", Text: "yes"}}
	case t.Is(model.RowOf):
		for _, row := range t.Table.Rows {
			choices = append(choices, choice{Value: syntax.Quote(row.Name), Text: row.Name})
		}
	case t.Is(model.PartOf) && b.Form.Root.Scope.IsLike(t.Scope):
		return []choice{{Value: b.Form.Root.Scope.Def.Name, Text: b.Name}}
	}
	return choices
}

func chartOf(o runtime.Odds) chart {
	const mostBars = 120
	c := chart{Title: o.Name, Hidden: max(len(o.Outcomes)-mostBars, 0)}
	if !strings.ContainsAny(o.Name, " (.") {
		c.Title = model.Heading(o.Name)
	}
	if o.Mean.Exists() {
		c.Mean = o.Mean.String()
	}
	hasLongFraction := slices.ContainsFunc(o.Outcomes, func(outcome runtime.Outcome) bool { return len(outcome.Chance.RatString()) > 9 })
	for _, outcome := range o.Outcomes[:min(len(o.Outcomes), mostBars)] {
		size, _ := outcome.Chance.Float64()
		next := bar{Label: outcome.Value.String(), Text: percentOf(outcome.Chance), size: size}
		if !hasLongFraction {
			next.Share = outcome.Chance.RatString()
		}
		c.Bars = append(c.Bars, next)
	}
	c.Bars = layOut(c.Bars)
	return c
}

// percentOf rounds a chance, but never to certainty or to nothing.
func percentOf(chance *big.Rat) string {
	switch text := new(big.Rat).Mul(chance, big.NewRat(100, 1)).FloatString(1); {
	case text == "0.0":
		return "< 0.1%"
	case text == "100.0" && !chance.IsInt():
		return "> 99.9%"
	default:
		return text + "%"
	}
}
