package serve

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rules/runtime"
)

// finding is something that the rules say about the design.
type finding struct {
	runtime.Problem
	Key     string // by which it is explained, or "" if it cannot be
	About   string // the inner part concerned, unless the message names it
	Control string // the id of the element at which to put it right
}

// findings lists the design's problems, and puts each beside the controls that it involves.
// A missing input is left out, since the page lists those apart.
func (f *form) findings(problems []runtime.Problem) (all []finding) {
	const traced = 40 // tracing is the costly step, and nobody mends more at once
	for i, p := range problems {
		found, said := finding{Problem: p}, note{p.Severity, p.Message}
		named := f.fields[addressOfRule(p)]
		if named != nil && named.Missing() {
			continue
		}
		var involved []*field
		var e *runtime.Explanation
		if i < traced {
			e = p.Explain()
		}
		if e != nil {
			found.Key = "rule\n" + strconv.Itoa(i)
			involved = f.involvedIn(p, e)
		} else if named != nil {
			involved = []*field{named}
		}
		if held := f.parts[p.Part]; held != nil && held.holder != nil {
			found.Control, held.Notes = elementID("part", held.Address), addNote(held.Notes, said)
			if !strings.Contains(p.Message, held.Name) {
				found.About = held.Name
			}
		}
		for _, c := range slices.Backward(involved) {
			if c.Involved != runtime.SeverityBroken && p.Severity != runtime.SeverityWaived {
				c.Involved = p.Severity
			}
			if p.Part == "" {
				c.say(said)
				found.Control = elementID("input", c.Address)
			}
		}
		all = append(all, found)
	}
	return all
}

// addressOfRule names a problem's rule within its inner part: gun[2].swivel.light.
func addressOfRule(p runtime.Problem) string {
	rule := p.Rule
	for range strings.Count(p.Part, "].") + min(len(p.Part), 1) {
		_, rule, _ = strings.Cut(rule, ".")
	}
	return strings.TrimPrefix(p.Part+"."+rule, ".")
}

// involvedIn returns the option that brings a rule, and the inputs nearest to its condition.
// Those further down, such as every weight in a total, would mark the whole form.
func (f *form) involvedIn(p runtime.Problem, e *runtime.Explanation) (involved []*field) {
	const most = 3
	address := addressOfRule(p)
	if option := f.fields[address[:max(strings.LastIndex(address, "."), 0)]]; option != nil {
		involved = append(involved, option)
	}
	seen, read := map[*runtime.Explanation]bool{}, false
	for level := []*runtime.Explanation{e}; level != nil && !read; {
		var next []*runtime.Explanation
		for _, step := range level {
			c := f.fields[step.Input]
			if read = read || c != nil; c != nil && !slices.Contains(involved, c) {
				involved = append(involved, c)
			}
			if !seen[step] {
				seen[step], next = true, append(next, step.Steps...)
			}
		}
		level = next
	}
	return involved[:min(len(involved), most)]
}

// say puts a note under a control or, since a held part's controls share a line, under that part.
func (c *field) say(n note) {
	if held := cmp.Or(c.owner, &part{}); held.holder != nil {
		held.Notes = addNote(held.Notes, n)
	} else {
		c.Notes = addNote(c.Notes, n)
	}
}

func addNote(notes []note, n note) []note {
	if slices.Contains(notes, n) {
		return notes
	}
	return append(notes, n)
}
