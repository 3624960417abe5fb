package check

import (
	"cmp"
	"slices"
	"strings"

	"rules/lang/model"
)

// node is a value or a column in the graph of what reads what.
type node struct {
	def     *model.Def // nil for a column
	random  *bool
	reads   []*node // values only: a cycle through a column is judged at evaluation
	readers []*node // those that a roll here would make random
	state   uint8
}

type graph struct {
	nodes    map[*bool]*node
	order    []*node
	rolling  []*node
	formulas []*model.Formula
}

func (g *graph) node(def *model.Def, random *bool) *node {
	n := g.nodes[random]
	if n == nil {
		n = &node{def: def, random: random}
		g.nodes[random], g.order = n, append(g.order, n)
	}
	return n
}

func (g *graph) link(from *node, def *model.Def, shielded bool) {
	if def == nil {
		return
	}
	to := g.node(def, &def.Random)
	if from.def != nil {
		from.reads = append(from.reads, to)
	}
	if !shielded {
		to.readers = append(to.readers, from)
	}
}

// resultsOf returns the values whose randomness is that of e itself, leaving aside its arguments.
func resultsOf(e *model.Expr) []*model.Def {
	switch {
	case e.Op == model.Read || e.Op == model.Member || e.Op == model.Keyed:
		return []*model.Def{e.Def}
	case e.Op == model.Call && e.Def.Inner.Scope.Result != nil:
		return []*model.Def{e.Def.Inner.Scope.Result}
	case e.Is("repeat", "carry") && e.Type.Kind == model.PartOf && e.Type.Scope.Def.Kind == model.Function:
		return e.Type.Scope.Values // all are settled for each outcome
	}
	return nil
}

// scan links what a formula reads. Under chance or mean, a roll is shielded: it makes nothing random.
func (g *graph) scan(from *node, e *model.Expr, shielded bool) {
	if e == nil {
		return
	}
	for _, def := range resultsOf(e) {
		g.link(from, def, shielded)
	}
	switch {
	case e.Op == model.Call:
		g.link(from, e.Def.Guard, shielded)
	case shielded:
	case e.Op == model.Cell:
		column := g.node(nil, &e.Column.Random)
		column.readers = append(column.readers, from)
	case e.Is("roll"):
		g.rolling = append(g.rolling, from)
	}
	for _, arg := range e.Args {
		g.scan(from, arg, shielded || e.Is("chance", "mean"))
	}
}

func (g *graph) add(from *node, f *model.Formula) {
	if f != nil {
		g.formulas = append(g.formulas, f)
		g.scan(from, f.Root, false)
	}
}

// traceRolls finds cycles, and marks all that depends on a roll.
func (c *checker) traceRolls() {
	g := &graph{nodes: map[*bool]*node{}}
	for _, scope := range c.scopes {
		for _, def := range scope.Slots {
			n := g.node(def, &def.Random)
			g.link(n, def.Guard, false)
			if g.link(n, def.Base, false); def.Base == nil {
				g.add(n, def.Formula)
			}
			for _, m := range def.Modifiers {
				g.add(n, m.Amount)
				g.link(n, m.Block.Guard, false)
			}
		}
	}
	for _, t := range c.rules.Tables {
		for _, row := range t.Rows {
			for i, cell := range row.Cells {
				if cell.Formula != nil {
					g.add(g.node(nil, &t.Columns[i].Random), cell.Formula)
				}
			}
		}
	}
	for _, n := range g.order {
		c.findCycles(n, nil)
	}
	for queue := g.rolling; len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; !*n.random {
			*n.random, queue = true, append(queue, n.readers...)
		}
	}
	for _, f := range g.formulas {
		annotate(f.Root)
	}
	for _, use := range c.plain {
		annotate(use.formula.Root)
	}
}

const (
	unseen = iota
	onPath
	finished
)

// findCycles searches from n. The path is returned only so that its storage is reused.
func (c *checker) findCycles(n *node, path []*model.Def) []*model.Def {
	switch n.state {
	case onPath:
		if !c.log.Full() {
			c.reportCycle(path[slices.Index(path, n.def):])
		}
	case unseen:
		n.state, path = onPath, append(path, n.def)
		for _, next := range n.reads {
			path = c.findCycles(next, path)
		}
		n.state, path = finished, path[:len(path)-1]
	}
	return path
}

// reportCycle reports at the cycle's first value in the source, wherever the search came upon it.
func (c *checker) reportCycle(cycle []*model.Def) {
	cycle = slices.CompactFunc(slices.Clone(cycle), func(a, b *model.Def) bool { return a.Place == b.Place })
	if last := len(cycle) - 1; last > 0 && cycle[0].Place == cycle[last].Place {
		cycle = cycle[:last]
	}
	first := slices.Index(cycle, slices.MinFunc(cycle, func(a, b *model.Def) int {
		return cmp.Or(cmp.Compare(a.Place.File.Name, b.Place.File.Name), a.Place.Start-b.Place.Start)
	}))
	cycle = slices.Concat(cycle[first:], cycle[:first])
	mistake := c.log.Errorf(cycle[0].Place, "`%s` depends on itself", cycle[0].Name)
	var names []string
	for i, def := range cycle[:min(len(cycle), 10)] {
		if names = append(names, def.Path); i > 0 {
			mistake.Also(def.Place, "through `"+def.Path+"`")
		}
		if def.Modifiers != nil {
			mistake.Hintf("a modifier of `%s`, or its condition, can read `base(%s)`, which is the value before any modifier", def.Name, def.Name)
		}
	}
	if len(cycle) > len(names) {
		names = append(names, "…")
	}
	if len(cycle) > 1 {
		mistake.Message += ": " + strings.Join(append(names, names[0]), " → ")
	} else if c.shadowed(cycle[0]) != nil {
		mistake.Hintf(modifierHint, cycle[0].Name)
	} else if cycle[0].Below != nil && mistake.Hint == "" {
		mistake.Hintf("for the formula that this overrides, write `original`")
	}
}

// annotate sets Random and Shared under e. It returns the loop variables that e reads but
// does not bind, and whether it reads a name that holds a roll.
func annotate(e *model.Expr) (free []*model.Def, named bool) {
	for _, arg := range e.Args {
		if arg != nil {
			argFree, argNamed := annotate(arg)
			free, named, e.Random = append(free, argFree...), named || argNamed, e.Random || arg.Random
		}
	}
	rolls := slices.ContainsFunc(resultsOf(e), func(def *model.Def) bool { return def.Random })
	switch {
	case e.Is("chance", "mean"):
		e.Random, named = false, false
	case e.Op == model.Read && e.Def.Kind == model.LoopVar:
		free = []*model.Def{e.Def}
	case e.Op == model.For || e.Is("carry"):
		free = slices.DeleteFunc(free, func(def *model.Def) bool { return def == e.Def })
	case e.Op == model.Read || e.Op == model.Member && e.Args[0].Op != model.Call:
		named = named || rolls
	}
	e.Random = e.Random || rolls || e.Is("roll") || e.Op == model.Cell && e.Column.Random || e.Op == model.Call && e.Def.Guard != nil && e.Def.Guard.Random
	e.Shared = named || len(free) > 0
	return free, named
}
