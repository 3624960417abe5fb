package runtime_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"
)

// Layers amend and extend a table of bounds at random, and every key must then give what a plain array does.
func TestSplitRowsAgainstAnArray(t *testing.T) {
	const keys = 40
	arcs := []string{"bow", "beam", "stern"}
	for seed := range uint64(150) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var want [3][keys + 1]int
		set := func(arc, low, high int, to func(int) int) {
			for a := range want {
				for n := low; n <= high && (arc == a || arc == len(arcs)); n++ {
					want[a][n] = to(want[a][n])
				}
			}
		}
		text := "ruleset \"0\"\nchoice arcs: bow, beam, stern\ntable t by arc, n {\n| arc: arcs | n | v |\n"
		for _, bound := range rng.Perm(3) {
			text += fmt.Sprintf("| * | <= %d | %d |\n", 10*bound+10, bound)
			set(len(arcs), 10*bound+1, 10*bound+10, func(int) int { return bound })
		}
		files, last := fstest.MapFS{"0.rules": {Data: []byte(text + "}\n")}}, 30
		for layer := 1; layer <= 5; layer++ {
			arc, low := rng.IntN(len(arcs)+1), 1+rng.IntN(last)
			high := low + rng.IntN(last-low+1)
			verb, key, cell := "amend", fmt.Sprintf("%d..%d", low, high), fmt.Sprintf("original * 10 + %d", layer)
			change := func(v int) int { return v*10 + layer }
			switch kind := rng.IntN(4); {
			case kind == 0:
				high = 10 + 10*rng.IntN(last/10)
				key, low = fmt.Sprintf("<= %d", high), high-9
			case kind == 1 && last < keys:
				verb, arc, key, cell, change = "extend", len(arcs), "<= 40", "9", func(int) int { return 9 }
				low, high, last = last+1, keys, keys
			}
			set(arc, low, high, change)
			text = fmt.Sprintf("ruleset \"%d\"\nextends \"./%d\"\n%s table t {\n| arc | n | v |\n| %s | %s | %s |\n}\n", layer, layer-1, verb, append(arcs, "*")[arc], key, cell)
			text += "example \"Every key\" {\n"
			for a, name := range arcs {
				text += fmt.Sprintf("expect [t[%s, n].v for n in 1..%d] == %s\n", name, last, strings.ReplaceAll(fmt.Sprint(want[a][1:last+1]), " ", ", "))
			}
			files[fmt.Sprint(layer, ".rules")] = &fstest.MapFile{Data: []byte(text + "}\n")}
		}
		if verify(t, files, "5.rules"); t.Failed() {
			t.Fatal("seed", seed)
		}
	}
}
