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

// Explain explains a formula, such as a value's name. It also takes a value's label, a rule's name
// (after `require` if a value has that name too), and a formula in an inner part: gun[2].cost, gun[Falconet].cost.
func (r *Result) Explain(formula string) (*Explanation, error) {
	formula = strings.TrimSpace(formula)
	root := r.evaluation.Root()
	e, err := r.explainIn(root, formula)
	if err == nil {
		return e, nil
	}
	if e := r.explainRule(syntax.Key(strings.TrimPrefix(formula, "require "))); e != nil {
		return e, nil
	}
	if part, rest := r.partAt(formula); part != nil {
		return r.explainIn(part, rest)
	}
	var labelled []string
	for _, def := range r.design.rules.listing(root.Scope) {
		if source.Fold(def.Title()) == source.Fold(formula) {
			labelled = append(labelled, def.Path)
		}
	}
	switch len(labelled) {
	case 0:
		return nil, err
	case 1:
		return r.explainIn(root, labelled[0])
	}
	return nil, errorOf(source.Errorf(source.Place{}, "several values are labelled \"%s\"", formula).Hintf("name one of %s", source.FirstOf(labelled)))
}

func (r *Result) explainIn(part *eval.Frame, formula string) (*Explanation, error) {
	f, err := r.design.rules.formula(part.Scope, formula)
	if err != nil {
		return nil, err
	}
	if failure := r.refuse(f); failure != nil && (failure != errOtherRules || f.Random()) { //nolint:errorlint // never wrapped
		return nil, errorOf(failure)
	}
	return origin{r, f.formula, part.Serial}.explain(), nil
}

// partAt finds the inner part whose address opens a formula, and returns what follows the address.
func (r *Result) partAt(formula string) (part *eval.Frame, rest string) {
	end := strings.LastIndex(formula, "].")
	if end < 0 {
		return nil, ""
	}
	address := source.Fold(strings.ReplaceAll(formula[:end+1], `"`, ""))
	for _, f := range r.evaluation.Frames {
		if f.Scope.Depth > 1 && (source.Fold(addressOf(f)) == address || source.Fold(f.Scope.Def.Name+"["+f.String()+"]") == address) {
			return f, formula[end+2:]
		}
	}
	return nil, ""
}

func (r *Result) explainRule(key string) *Explanation {
	var each []*Explanation
	for _, f := range r.evaluation.Frames {
		for _, check := range f.Scope.Checks {
			if name := rulePrefix(f.Scope) + check.Path; syntax.Key(name) == key && !f.Twin {
				each = append(each, r.explainCheck(f, check, name))
			}
		}
	}
	if len(each) > 1 {
		holds := !slices.ContainsFunc(each, func(e *Explanation) bool { return e.Value.v != true })
		return &Explanation{Kind: StepFormula, Name: key, Value: Value{v: holds}, Steps: each}
	}
	return cmp.Or(each...)
}

func (r *Result) explainCheck(f *eval.Frame, check *model.Check, name string) *Explanation {
	e := *origin{r, check.Cond, f.Serial}.traced()
	e.Name, e.Label, e.Doc, e.Overrode = name, check.Label, check.Doc, overridden(check.Replaced)
	if e.Part != "" {
		e.Name, e.Holder = check.Path, f.String()
	}
	s := r.evaluation.Open()
	defer s.Close()
	if s.On(f, check.Guard) == false {
		e.Value, e.Filled, e.Steps = Value{v: true}, "it does not apply while `"+check.Guard.Path+"` is off", nil
	}
	return &e
}
