package runtime

import (
	"fmt"
	"slices"
	"strings"

	"rules/lang/check"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/stdlib/num"
)

// Example is a design in a rule file, with what is expected of it.
type Example struct {
	Name string
	Location
	Design *Design   // nil if it has mistakes
	Errors []Problem // those mistakes

	expectations []expectation
}

type expectation struct {
	at       source.Place
	severity Severity // with rule, if a problem is expected
	rule     string
	formula  *model.Formula
	about    *syntax.Number // what formula must come to, to the digits written
	factor   *num.Num       // from the formula's unit to that number's
}

// Examples returns the examples of one of the Layers, by its index, as designs under the whole
// Ruleset. It finds none unless the Ruleset came from LoadWithExamples.
func (r *Ruleset) Examples(layer int) (examples []*Example) {
	for _, file := range r.model.Layers[layer].Files {
		for _, stmt := range file.Stmts {
			if head, ok := stmt.Head.(*syntax.Example); ok && stmt.Body != nil {
				examples = append(examples, r.example(stmt, head))
			}
		}
	}
	return examples
}

func (r *Ruleset) example(stmt *syntax.Stmt, head *syntax.Example) *Example {
	b := binder{library: r.library, example: true}
	e := &Example{Name: head.Name.Text, Location: locate(stmt.File.At(head.Name.Span))}
	design := b.design(r, stmt.File, head.Part, e.Name, stmt.Body)
	for _, line := range stmt.Body {
		if expect, ok := line.Head.(*syntax.Expect); ok && design != nil {
			e.expectations = append(e.expectations, b.expectation(line, expect))
		}
	}
	if e.Errors = problemsOf(&b.log); b.log.Errors() == 0 {
		e.Design = design
	}
	return e
}

func (b *binder) expectation(stmt *syntax.Stmt, head *syntax.Expect) expectation {
	x, rules, scope := expectation{at: stmt.Place}, b.d.rules.model, b.d.root().Scope
	if head.Cond == nil {
		x.severity, x.rule = Severity(syntax.Key(head.Problem)), head.Rule.Key()
		b.report(stmt.File.At(head.Rule.Span), findRule(scope, x.rule))
		return x
	}
	x.formula = check.Formula(rules, scope, stmt.File, head.Cond, &b.log)
	t := x.formula.Root.Type
	switch {
	case x.formula.Root.Random:
		b.log.Errorf(x.formula.Place, "this depends on a roll, so it cannot be expected").Hintf("use `mean(…)` or `chance(…)` of it")
	case t.Kind == model.Any:
	case head.About == nil && !t.Is(model.Bool):
		b.log.Errorf(x.formula.Place, "an expectation is a yes or no, and this is %s", t).Hintf("write `expect x == 8` or `expect x ~ 15.3`")
	case head.About != nil:
		b.approximately(&x, stmt.File, head.About)
	}
	return x
}

func (b *binder) approximately(x *expectation, file *source.File, node syntax.Expr) {
	digits := node
	if sign, ok := node.(*syntax.Unary); ok && sign.Op != "not" {
		digits = sign.X
	}
	written, isNumber := digits.(*syntax.Number)
	want, t := check.Formula(b.d.rules.model, b.d.root().Scope, file, node, &b.log).Root, x.formula.Root.Type
	factor, convertible := t.Unit.To(want.Type.Unit)
	if len(want.Type.Unit) == 0 { // a bare number takes the formula's unit
		factor, convertible = num.One, true
	}
	switch value, isConstant := want.Value.(*num.Num); {
	case want.Type.Kind == model.Any:
	case !isNumber || !isConstant:
		b.log.Errorf(file.At(node.Range()), "`~` takes a number, written to the digits that must match")
	case !t.Is(model.Number) || !convertible:
		b.log.Errorf(file.At(node.Range()), "cannot compare %s with %s", t, want.Type)
	default:
		x.about, x.factor = &syntax.Number{Value: value, Places: written.Places}, factor
	}
}

// Run evaluates the example, and returns its mistakes or else each way in which it fails.
func (e *Example) Run() (failures []Problem) {
	if e.Design == nil {
		return e.Errors
	}
	result := e.Design.Evaluate()
	for _, x := range e.expectations {
		if message := x.failure(result); message != "" {
			failures = append(failures, Problem{Severity: SeverityBroken, Message: message, Location: locate(x.at), origin: origin{result, x.formula, result.evaluation.Root().Serial}})
		}
	}
	for _, p := range result.Problems() {
		switch expected := slices.ContainsFunc(e.expectations, func(x expectation) bool { return x.matches(p) }); {
		case p.Severity == SeverityError:
			failures = append(failures, p)
		case p.Severity == SeverityBroken && !expected:
			failures = append(failures, Problem{
				Severity: SeverityBroken, Rule: p.Rule, Message: fmt.Sprintf("it breaks `%s`: %s", p.Rule, p.Message), Location: e.Location,
				Hint: "if that is meant, add `expect broken " + p.Rule + "`", origin: p.origin,
			})
		}
	}
	return failures
}

func (x expectation) matches(p Problem) bool {
	return p.Severity == x.severity && syntax.Key(p.Rule) == x.rule
}

// failure says why an expectation does not hold, or returns "".
func (x expectation) failure(r *Result) string {
	if x.formula == nil {
		if slices.ContainsFunc(r.Problems(), x.matches) {
			return ""
		}
		return fmt.Sprintf("`%s` is not %s", x.rule, strings.Replace(string(x.severity), "warning", "warned of", 1))
	}
	s := r.evaluation.Open()
	value := s.Formula(x.formula, r.evaluation.Root())
	s.Close()
	if cause := failureOf(value); cause != nil {
		return "it cannot be worked out: " + errorOf(cause).Error()
	}
	n, isNumber := value.(*num.Num)
	switch {
	case value == true:
		return ""
	case x.about == nil:
		step, _ := origin{r, x.formula, r.evaluation.Root().Serial}.trace()
		return "this does not hold: " + fill(x.formula.Place, step.Steps, Value.InFull)
	case !isNumber:
		return "it has no value"
	}
	n = new(num.Num).Mul(n, x.factor)
	if n.Fixed(x.about.Places) == x.about.Value.Fixed(x.about.Places) {
		return ""
	}
	return "it comes to " + n.Fixed(x.about.Places+2)
}
