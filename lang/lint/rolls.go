package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rules/lang/load"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/walk"
	"rules/stdlib/num"
)

// rolls holds the lookups that depend on a roll against their tables.
type rolls struct {
	log    *source.Log
	budget *int // numbers that may still be tried; once it is gone, every roll is unknown

	landed  map[source.Place]bool // by place, which the pieces of an amended row share
	rolled  map[*model.Table]bool
	unknown map[*model.Table]bool // some lookup of it could find any row
}

// condition says what a piece of a formula waits on, which may keep a roll inside its table.
type condition uint8

const (
	always condition = iota
	onDesign
	onRoll
)

// warnOfRolls looks at the lookups of every layer, since this one may have taken rows from under them.
func warnOfRolls(rules *model.Ruleset, layer *load.Layer, use *usage, log *source.Log) {
	r := rolls{log, new(1_000_000), map[source.Place]bool{}, map[*model.Table]bool{}, map[*model.Table]bool{}}
	walk.Formulas(rules, func(f *model.Formula, guard *model.Def) {
		under := always
		if guard != nil {
			under = conditionOf(guard.Random)
		}
		r.search(f.Root, under)
	})
	for table := range r.rolled {
		for _, row := range table.Rows {
			if !r.unknown[table] && !use.open[table] && row.Layer == layer && !r.landed[row.Place] {
				log.Warnf(row.Place, "no roll can land on this row of `%s`", table.Name)
			}
		}
	}
}

func conditionOf(random bool) condition {
	if random {
		return onRoll
	}
	return onDesign
}

func (r rolls) search(e *model.Expr, under condition) {
	if e == nil {
		return
	}
	if e.Op == model.Lookup {
		r.lookup(e, under)
	}
	for i, arg := range e.Args {
		switch {
		case i > 0 && (e.Op == model.If || e.Op == model.And || e.Op == model.Or):
			r.search(arg, max(under, conditionOf(e.Args[0].Random)))
		case i == 1 && e.Op == model.For && e.Args[2] != nil:
			r.search(arg, max(under, conditionOf(e.Args[2].Random)))
		default:
			r.search(arg, under)
		}
	}
}

func (r rolls) lookup(e *model.Expr, under condition) {
	table, at := e.Table, slices.IndexFunc(e.Args, func(key *model.Expr) bool { return key.Random })
	var rolled outcomes
	if at >= 0 && under != onRoll {
		rolled = (&guesser{under == always, map[*model.Def]bool{}, r.budget}).outcomes(e.Args[at])
	}
	r.rolled[table], r.unknown[table] = true, r.unknown[table] || rolled == nil || len(e.Args) > 1 || under != always
	if rolled == nil {
		return
	}
	tries := otherKeys(e, at, under)
	*r.budget -= len(table.Rows) + len(tries)*len(rolled)
	for _, keys := range tries {
		var missed outcomes
		for _, keys[at] = range rolled {
			if row := find(table, keys); row != nil {
				r.landed[row.Place] = true
			} else {
				missed = append(missed, keys[at])
			}
		}
		if missed != nil {
			r.log.Warnf(e.Args[at].Place, "this can come to %s, and `%s` has no row for that%s", describe(missed), table.Name, where(table, keys, at)).
				Also(table.Place, "the table").Hintf("add a row, leave an end open as in `..2` or `12+`, or hold the roll inside with `clamp`")
			return
		}
	}
}

// otherKeys returns the keys to try beside the roll: those written, and for the rest, those that rows name.
func otherKeys(e *model.Expr, roll int, under condition) (tries [][]*num.Num) {
	const maxTries = 100
	seen := map[string]bool{}
	for _, row := range e.Table.Rows {
		keys := make([]*num.Num, len(e.Args))
		for i, arg := range e.Args {
			if keys[i] = model.KeyOf(constantOf(arg)); i == roll {
				keys[i] = num.Zero
			} else if keys[i] == nil && under == always && !arg.Random {
				keys[i] = cmp.Or(row.Box[i].Wholes().To.N, row.Box[i].Wholes().From.N)
			}
		}
		if id := fmt.Sprint(keys); !slices.Contains(keys, nil) && !seen[id] && len(tries) < maxTries {
			seen[id], tries = true, append(tries, keys)
		}
	}
	return tries
}

func find(table *model.Table, keys []*num.Num) *model.Row {
	level := table.Index
	for level != nil && level.Column >= 0 {
		level = level.Find(keys[level.Column])
	}
	if level == nil {
		return nil
	}
	return table.Rows[level.Row]
}

// where names the other keys of a miss.
func where(table *model.Table, keys []*num.Num, roll int) string {
	var others []string
	for i, key := range table.Keys {
		var value any = keys[i]
		if n, _ := keys[i].Int64(); key.Type.Kind == model.RowOf && n >= 0 && int(n) < len(key.Type.Table.Rows) {
			value = key.Type.Table.Rows[n]
		} else if key.Type.Kind == model.Bool {
			value = n > 0
		}
		if i != roll {
			others = append(others, key.Name+" "+model.Show(value, key.Type, model.Format{}))
		}
	}
	if others == nil {
		return ""
	}
	return " with " + strings.Join(others, ", ")
}

// describe writes numbers with each run as a range: 1, 11..13.
func describe(numbers outcomes) string {
	var runs []string
	for len(numbers) > 0 {
		end := 1
		for end < len(numbers) && num.Cmp(new(num.Num).Sub(numbers[end], numbers[end-1]), num.One) == 0 {
			end++
		}
		run := numbers[0].Short()
		if end > 1 {
			run += ".." + numbers[end-1].Short()
		}
		runs, numbers = append(runs, run), numbers[end:]
	}
	return source.FirstOf(runs)
}
