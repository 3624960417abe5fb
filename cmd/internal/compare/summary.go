package compare

import (
	"cmp"
	"slices"

	"rules/runtime"
)

// Summary is what became of all the designs.
type Summary struct {
	Total       int
	Changed     []*Design // those whose standing changes first, then by how far a headline moves
	MadeIllegal int       // legal before, and not after
	MadeLegal   int
	Rules       []RuleEffect
	Trends      []Trend // of each figure but those of inner parts, by rank
	Untouched   []Edit  // the differences between the rules that bore on no design
}

// RuleEffect is the designs that a rule starts or stops objecting to.
type RuleEffect struct {
	Rule     string // empty for errors
	Severity runtime.Severity
	Gained   bool
	Designs  []*Design
	Decisive int // how many of them become illegal, or legal
}

// Trend is how one figure moves over the designs in which it changes.
type Trend struct {
	Figure
	Designs int
	// The median delta, the largest fall and the largest rise. Design is nil where there is no such number.
	Typical, Fall, Rise Instance
}

// Instance is a shift in one design.
type Instance struct {
	Shift
	Design *Design
}

// Summarize sums up what Add returned.
func (c *Comparison) Summarize(designs []*Design) *Summary {
	s := &Summary{Total: len(designs), Untouched: c.untouched()}
	weights := map[*Design]float64{}
	for _, d := range designs {
		if !d.Changed() {
			continue
		}
		s.Changed, weights[d] = append(s.Changed, d), d.weight()
		s.addProblems(d, d.Gained, true)
		s.addProblems(d, d.Lost, false)
		if d.Before == Legal && d.After != Legal {
			s.MadeIllegal++
		} else if d.Before != Legal && d.After == Legal {
			s.MadeLegal++
		}
	}
	s.Trends = trendsOf(s.Changed)
	slices.SortStableFunc(s.Changed, func(a, b *Design) int { return cmp.Compare(weights[b], weights[a]) })
	slices.SortStableFunc(s.Rules, func(a, b RuleEffect) int { return cmp.Or(b.Decisive-a.Decisive, len(b.Designs)-len(a.Designs)) })
	return s
}

// weight is the largest relative move of a headline, as a share below 1, plus 1 if the standing changes.
func (d *Design) weight() (weight float64) {
	for _, shift := range d.Shifts {
		if ratio, ok := shift.Ratio(); ok && shift.Rank == Headline {
			weight = max(weight, ratio, -ratio)
		}
	}
	if weight /= 1 + weight; d.Before != d.After {
		weight++
	}
	return weight
}

func (s *Summary) addProblems(d *Design, problems []runtime.Problem, gained bool) {
	for _, p := range problems {
		i := slices.IndexFunc(s.Rules, func(e RuleEffect) bool { return e.Rule == p.Rule && e.Severity == p.Severity && e.Gained == gained })
		if i < 0 {
			i, s.Rules = len(s.Rules), append(s.Rules, RuleEffect{Rule: p.Rule, Severity: p.Severity, Gained: gained})
		}
		effect := &s.Rules[i]
		if last := len(effect.Designs) - 1; last >= 0 && effect.Designs[last] == d {
			continue
		}
		effect.Designs = append(effect.Designs, d)
		if standingOf([]runtime.Problem{p}) != Legal && (d.Before == Legal) != (d.After == Legal) {
			effect.Decisive++
		}
	}
}

func trendsOf(designs []*Design) (trends []Trend) {
	type move struct {
		Instance
		delta float64
	}
	index, moves := map[[2]string]int{}, map[int][]move{}
	for _, d := range designs {
		for _, shift := range d.Shifts {
			if shift.Rank == OfPart {
				continue
			}
			key := [2]string{shift.Name, cmp.Or(shift.After.Unit(), shift.Before.Unit())}
			i, known := index[key]
			if !known {
				i, index[key], trends = len(trends), len(trends), append(trends, Trend{Figure: shift.Figure})
			}
			if trends[i].Designs++; shift.Rank < trends[i].Rank {
				trends[i].Figure = shift.Figure
			}
			if delta, isNumber := shift.Delta().Float(); isNumber {
				moves[i] = append(moves[i], move{Instance{shift, d}, delta})
			}
		}
	}
	for i, all := range moves {
		slices.SortStableFunc(all, func(a, b move) int { return cmp.Compare(a.delta, b.delta) })
		trends[i].Typical = all[(len(all)-1)/2].Instance
		if lowest := all[0]; lowest.delta < 0 {
			trends[i].Fall = lowest.Instance
		}
		if highest := all[len(all)-1]; highest.delta > 0 {
			trends[i].Rise = highest.Instance
		}
	}
	slices.SortStableFunc(trends, func(a, b Trend) int { return int(a.Rank - b.Rank) })
	return trends
}
