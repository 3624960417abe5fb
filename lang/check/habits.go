package check

import (
	"regexp"
	"sync"

	"rules/lang/model"
	"rules/lang/syntax"
)

// This file meets the habits that spreadsheets, books and other languages teach.

// elsewhere gives our way to write what they call these.
var elsewhere = map[string]string{
	"ceil": "round_up", "ceiling": "round_up", "floor": "round_down", "int": "round_down", "trunc": "round_down", "mround": "round",
	"len": "count", "length": "count", "unique": "distinct", "large": "highest", "small": "lowest",
	"concat": "join", "textjoin": "join", "isblank": "not exists(x)", "power": "x ^ n", "pow": "x ^ n",
	"countif": "count(x == … for x in LIST)", "sumif": "sum(x.cost for x in LIST if …)", "sumproduct": "sum(x.a * x.b for x in LIST)",
	"average": "sum(LIST) / count(LIST)", "avg": "sum(LIST) / count(LIST)", "iferror": "if IT_WOULD_FAIL then 0 else …",
	"vlookup": "TABLE[KEY].COLUMN", "xlookup": "TABLE[KEY].COLUMN", "lookup": "TABLE[KEY].COLUMN",
}

func (c *checker) unknownFunction(in env, name *syntax.Name) {
	mistake := c.log.Errorf(in.at(name), "there is no function `%s`", name.Text)
	if ours := elsewhere[name.Key]; ours != "" {
		mistake.Hintf("did you mean `%s`?", ours)
	} else if !c.log.Full() {
		mistake.Suggest(name.Text, append(builtinNames(), c.visibleNames(in)...))
	}
}

// oneDie matches d6, which lacks its count.
var oneDie = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^d\d+$`) })

// doubtPlaces warns of round(x, 2), which a spreadsheet takes to two places.
func (b builtinCall) doubtPlaces(step *model.Expr) {
	if text := step.Place.Text(); text == "1" || text == "2" {
		b.log.Warnf(step.Place, "this is a step, not a number of places, so the result is a multiple of %s", text).
			Hintf("for places, write `%s`; if the step is meant, write `%s.0`", map[string]string{"1": "0.1", "2": "0.01"}[text], text)
	}
}

// doubtElse warns of `else 0 + rest` and `else 1 * rest`, where the rest was meant for both branches.
func (c *checker) doubtElse(in env, node *syntax.If) {
	for rest, ok := node.Else.(*syntax.Binary); ok; rest, ok = rest.X.(*syntax.Binary) {
		first, _ := rest.X.(*syntax.Number)
		if first != nil && (first.Value.Sign() == 0 && rest.Op == "+" || in.at(first).Text() == "1" && rest.Op == "*") {
			c.log.Warnf(in.at(node.Else), "all of this belongs to the `else`").Hintf("to apply the rest to both branches, put brackets around the `if … then … else …`")
		}
	}
}
