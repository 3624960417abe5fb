// Package optimize searches the designs that differ from one design in a few inputs, for the best that are legal.
package optimize

import (
	"cmp"
	"errors"
	"math/big"
	"sync/atomic"

	"rules/lang/model"
	"rules/runtime"
)

// Query says what to search for, as a user types it.
type Query struct {
	Vary  []string // an input's address, alone or with its values: cruise=3..8, hull=Oak, Ironwood
	Where []string // conditions that a candidate must meet
	Goals []Goal   // one ranks the candidates, and two give their Pareto front
	Top   int      // how many to keep for one goal; 10 if zero
}

// Goal is a formula to make as large, or as small, as can be.
type Goal struct {
	Formula  string
	Maximize bool
}

// Search is a checked query about one design. It can be run once.
type Search struct {
	design *runtime.Design
	query  Query
	axes   []*axis
	where  []*runtime.Formula
	goals  []*runtime.Formula
	tried  atomic.Uint64
}

// Outcome is what a search found.
type Outcome struct {
	Goals    []Goal
	Best     []Candidate // best first; for two goals, by the first
	Complete bool        // every candidate was tried
	Tried    uint64
	Kept     uint64 // that broke no rule and met every condition
	// Failure is why a condition or goal could not be worked out for some legal candidate, which was left out.
	Failure error
}

// Candidate is one design of a search.
type Candidate struct {
	Design   *runtime.Design
	Settings []runtime.Named // by address, in the order of Query.Vary
	Scores   []runtime.Named // one for each goal
}

// New checks a query, and works out the values of each input that it varies.
func New(design *runtime.Design, query Query) (*Search, error) {
	switch {
	case len(query.Vary) == 0:
		return nil, errors.New("there is nothing to vary: name an input, an option or an inner part")
	case len(query.Goals) == 0:
		return nil, errors.New("there is no goal: name a formula to maximize or minimize")
	case len(query.Goals) > 2:
		return nil, errors.New("there can be one goal or two; make the others conditions, or join them in one formula")
	}
	query.Top = cmp.Or(max(query.Top, 0), 10)
	s := &Search{design: design, query: query}
	for _, text := range query.Where {
		f, err := s.formula(text, model.Bool, "a condition is a yes or no, such as `speed >= 5`")
		if s.where = append(s.where, f); err != nil {
			return nil, err
		}
	}
	for _, goal := range query.Goals {
		f, err := s.formula(goal.Formula, model.Number, "a goal is a number")
		if s.goals = append(s.goals, f); err != nil {
			return nil, err
		}
	}
	if err := s.readAxes(); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Search) formula(text string, kind model.Kind, wanted string) (*runtime.Formula, error) {
	f, err := s.design.Formula(text)
	switch {
	case err != nil:
		return nil, err
	case f.Random():
		return nil, runtime.Errorf("use `mean(…)` or `chance(…)` of it", "`%s` depends on a roll, so it has no one value", text)
	case !f.Type().Is(kind):
		return nil, runtime.Errorf(wanted, "`%s` is %s", text, f.Type())
	}
	return f, nil
}

// Size returns how many candidates there are.
func (s *Search) Size() *big.Int {
	size := big.NewInt(1)
	for _, a := range s.axes {
		size.Mul(size, big.NewInt(a.size()))
	}
	return size
}

// Tried returns how many candidates have been judged so far. It is safe to call while the search runs.
func (s *Search) Tried() uint64 { return s.tried.Load() }

// First returns the candidate with the first value of each input, legal or not. It has no scores.
func (s *Search) First() Candidate { return s.candidate(entry{digits: make([]int64, len(s.axes))}) }

func (s *Search) sweep() (*runtime.Sweep, error) {
	inputs := make([]*runtime.Input, len(s.axes))
	for i, a := range s.axes {
		inputs[i] = a.input
	}
	return s.design.Sweep(inputs...)
}

func (s *Search) candidate(e entry) (c Candidate) {
	sweep, _ := s.sweep() // New has made one
	for i, a := range s.axes {
		value := a.at(e.digits[i])
		_ = sweep.Put(i, value) // the search has made these same settings, or else they do not matter
		c.Settings = append(c.Settings, runtime.Named{Name: a.input.Address, Value: value})
	}
	for i, score := range e.scores {
		c.Scores = append(c.Scores, runtime.Named{Name: s.goals[i].Text, Value: score})
	}
	c.Design = sweep.Design()
	return c
}
