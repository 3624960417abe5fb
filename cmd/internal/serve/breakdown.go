package serve

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"

	"rules/lang/syntax"
	"rules/runtime"
	"rules/stdlib/num"
)

// breakdown is a sum drawn as bars. One is made only if its terms add up exactly to its total.
type breakdown struct {
	Title, Total string
	Key          string // of the sheet's line that it belongs to
	Bars         []bar
}

// bar is one row of a chart. Start and Width are percentages of the chart's width.
type bar struct {
	Label, Text, Share string
	Start, Width       float64
	Negative           bool
	size               float64
}

// layOut scales bars to the largest, with those below zero to the left of the rest.
func layOut(bars []bar) []bar {
	low, high := 0.0, 0.0
	for _, b := range bars {
		low, high = min(low, b.size), max(high, b.size)
	}
	percent := func(size float64) float64 { return math.Round(size/cmp.Or(high-low, 1)*1000) / 10 }
	for i, b := range bars {
		bars[i].Start, bars[i].Width, bars[i].Negative = percent(min(b.size, 0)-low), percent(math.Abs(b.size)), b.size < 0
	}
	return bars
}

type term struct {
	label  string
	amount *big.Rat
}

// Breakdowns finds the sums behind the sheet's numbers.
func (b *bench) Breakdowns() (all []*breakdown) {
	for _, section := range b.Sheet.Sections {
		for _, l := range section.Lines {
			if !l.Numeric || !l.Value.Exists() {
				continue
			}
			title := l.Label
			if section.Title != "" && section.Title != l.Label {
				title = section.Title + ": " + l.Label
			}
			found := b.sumBehind(l.Explain(), title, l.Headline)
			if found != nil && !slices.ContainsFunc(all, func(other *breakdown) bool { return slices.Equal(other.Bars, found.Bars) }) {
				found.Key, all = l.Key, append(all, found)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *breakdown) int { return len(b.Bars) - len(a.Bars) })
	return all
}

// sumBehind breaks a value down. A headline such as a price is often a sum that has then been
// multiplied and rounded, so for those it looks a few steps down, among values in the same unit.
func (b *bench) sumBehind(e *runtime.Explanation, title string, deep bool) *breakdown {
	const deepest = 3
	if e == nil {
		return nil
	}
	best := b.breakdownOf(e, title)
	level := e.Steps
	for depth := 0; deep && depth < deepest && (best == nil || len(best.Bars) < 3); depth++ {
		var next []*runtime.Explanation
		for _, under := range level {
			if under.Kind != runtime.StepValue || under.Value.Unit() != e.Value.Unit() || under.Part != "" {
				continue
			}
			if found := b.breakdownOf(under, title+" › "+b.titleOf(under)); found != nil && (best == nil || len(found.Bars) > len(best.Bars)) {
				best = found
			}
			next = append(next, under.Steps...)
		}
		level = next
	}
	return best
}

func (b *bench) breakdownOf(e *runtime.Explanation, title string) *breakdown {
	terms := b.termsOf(e)
	if len(terms) < 2 {
		return nil
	}
	slices.SortStableFunc(terms, func(a, b term) int { return b.amount.Cmp(a.amount) })
	total, _ := e.Value.Float()
	var bars []bar
	for _, t := range terms {
		size, _ := t.amount.Float64()
		next := bar{Label: t.label, Text: e.Value.Like(t.amount).String(), size: size}
		if terms[len(terms)-1].amount.Sign() > 0 { // shares would mislead if any term took away
			next.Share = num.Int(int64(math.Round(100*size/total))).String() + "%"
		}
		bars = append(bars, next)
	}
	return &breakdown{Title: title, Total: e.Value.String(), Bars: layOut(bars)}
}

// termsOf returns the terms that a value is the sum of, with those of one label joined and those of zero left out.
func (b *bench) termsOf(e *runtime.Explanation) []term {
	total, isNumber := e.Value.Rat()
	if !isNumber {
		return nil
	}
	for _, read := range []func(*runtime.Explanation) []term{b.modifierTerms, b.writtenTerms, b.summedTerms} {
		var terms []term
		sum := new(big.Rat)
		for _, t := range read(e) {
			sum.Add(sum, t.amount)
			if i := slices.IndexFunc(terms, func(other term) bool { return other.label == t.label }); i >= 0 {
				terms[i].amount.Add(terms[i].amount, t.amount)
			} else {
				terms = append(terms, t)
			}
		}
		if terms != nil && sum.Cmp(total) == 0 {
			return slices.DeleteFunc(terms, func(t term) bool { return t.amount.Sign() == 0 })
		}
	}
	return nil
}

// modifierTerms is the terms of a value's own formula, then what each modifier did to the running total.
func (b *bench) modifierTerms(e *runtime.Explanation) []term {
	if len(e.Steps) < 2 || e.Steps[1].Kind != runtime.StepModifier {
		return nil
	}
	running, isNumber := e.Steps[0].Value.Rat()
	if !isNumber {
		return nil
	}
	terms := b.termsOf(e.Steps[0])
	if terms == nil {
		terms = []term{{"Before modifiers", new(big.Rat).Set(running)}}
	}
	for _, modifier := range e.Steps[1:] {
		if after, isNumber := modifier.Total.Rat(); isNumber {
			terms, running = append(terms, term{b.titleOf(modifier), new(big.Rat).Sub(after, running)}), after
		}
	}
	return terms
}

// writtenTerms evaluates each term of a formula such as `hull + masts * 1.5 t - savings`.
func (b *bench) writtenTerms(e *runtime.Explanation) (terms []term) {
	pieces := splitSum(e.Formula)
	if len(pieces) < 2 || e.Part != "" {
		return nil
	}
	for _, piece := range pieces {
		value, _ := b.result.Eval("0 " + piece) // a name of an option's or function's own is not found, and then there is no picture
		amount, isNumber := value.Rat()
		if !isNumber || value.Unit() != e.Value.Unit() && amount.Sign() != 0 {
			return nil
		}
		label := strings.TrimSpace(piece[1:])
		if i := slices.IndexFunc(e.Steps, func(under *runtime.Explanation) bool { return under.Name == label && under.Part == "" }); i >= 0 {
			label = b.titleOf(e.Steps[i])
		}
		terms = append(terms, term{label, amount})
	}
	return terms
}

// splitSum cuts a formula before each plus and minus that is in no bracket. Every piece starts with its sign.
func splitSum(formula string) (pieces []string) {
	formula = "+ " + formula
	start, depth, afterOperand := 0, 0, false
	for _, token := range syntax.Scan(formula) {
		switch text := token.In(formula); {
		case text == "(" || text == "[":
			depth++
		case text == ")" || text == "]":
			depth--
		case depth == 0 && strings.EqualFold(text, "if"):
			return nil
		case depth == 0 && afterOperand && (text == "+" || text == "-"):
			pieces, start = append(pieces, formula[start:token.Start]), int(token.Start)
		}
		afterOperand = token.Kind != syntax.Symbol || strings.Contains(")]%", token.In(formula))
	}
	return append(pieces, formula[start:])
}

// summedTerms is the items of a `sum(…)`.
func (b *bench) summedTerms(e *runtime.Explanation) (terms []term) {
	if !strings.HasPrefix(strings.ToLower(e.Formula), "sum(") {
		return nil
	}
	for _, item := range e.Steps {
		if amount, isNumber := item.Value.Rat(); isNumber && item.Value.Unit() == e.Value.Unit() {
			label := b.titleOf(item)
			if held := b.Form.parts[item.Part]; item.Part != "" && held != nil {
				label = held.Name
			}
			terms = append(terms, term{label, amount})
		}
	}
	return terms
}
