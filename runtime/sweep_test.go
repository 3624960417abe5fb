package runtime_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"rules/lang/model"
	"rules/lang/syntax"
	"rules/rulesets"
	"rules/runtime"
)

// knob is an input with some values to give it.
type knob struct {
	input  *runtime.Input
	values []runtime.Value
}

// knobsOf finds the inputs of a part, the counts of its inner parts, and their inputs in turn.
func knobsOf(design *runtime.Design, scope *model.Scope, prefix string) (knobs []knob) {
	add := func(address string, texts ...string) bool {
		input, err := design.Input(address)
		if err == nil {
			_, err = design.Sweep(input)
		}
		k := knob{input: input}
		for i := 0; err == nil && i < len(texts); i++ {
			if value, err := input.Parse(texts[i]); err == nil {
				k.values = append(k.values, value)
			}
		}
		if k.values != nil {
			knobs = append(knobs, k)
		}
		return err == nil
	}
	for _, def := range scope.Inputs {
		texts := []string{"yes", "no", "none", "0", "1", "2", "3", "5", "20", "60"}
		if def.Type.Is(model.RowOf) {
			texts = nil
			for _, name := range def.Type.Table.RowNames() {
				texts = append(texts, syntax.Quote(name))
			}
		}
		add(prefix+def.Path, texts...)
	}
	for _, part := range scope.Parts {
		for _, selector := range []string{"[1]", "[2]", "[front]"} {
			if address := prefix + part.Name + selector; part.Inner != nil && len(prefix) < 40 && add(address, "0", "1", "1", "3") {
				knobs = append(knobs, knobsOf(design, part.Inner.Scope, address+".")...)
			}
		}
	}
	return knobs
}

// agreeWithFreshEvaluations turns a few knobs at random, and holds the sweep to a fresh evaluation after each turn.
func agreeWithFreshEvaluations(t *testing.T, design *runtime.Design, rng *rand.Rand, turns int) {
	all := knobsOf(design, design.Declaration(), "")
	rng.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	var knobs []knob
	var inputs []*runtime.Input
	for _, k := range all {
		if _, err := design.Sweep(append(inputs, k.input)...); err == nil && len(knobs) < 5 {
			knobs, inputs = append(knobs, k), append(inputs, k.input)
		}
	}
	sweep, err := design.Sweep(inputs...)
	check(t, err)
	var history []string
	for range turns {
		for range 1 + rng.IntN(2) {
			i := rng.IntN(len(knobs))
			value := knobs[i].values[rng.IntN(len(knobs[i].values))]
			if sweep.Put(i, value) == nil {
				history = append(history, inputs[i].Address+"="+value.Exact())
			}
		}
		fresh := sweep.Design().Evaluate()
		if got := sweep.Passes(); got != fresh.Passes() {
			t.Fatalf("after %s, Passes is %v", strings.Join(history, " "), got)
		}
		for _, want := range fresh.Values() {
			f, err := design.Formula(want.Name)
			if err != nil || rng.IntN(4) == 0 { // what goes unread for a while must come right too
				continue
			}
			if got := sweep.Get(f); got.Exact() != want.Value.Exact() || fmt.Sprint(got.Err()) != fmt.Sprint(want.Value.Err()) {
				t.Fatalf("after %s, %s is %s, want %s", strings.Join(history, " "), want.Name, got.Exact(), want.Value.Exact())
			}
		}
	}
}

func TestSweepOfShippedDesigns(t *testing.T) {
	files, err := filepath.Glob("../examples/*/*.veh")
	if err != nil || len(files) < 10 {
		t.Fatalf("found %d designs: %v", len(files), err)
	}
	library := runtime.OnDisk(".", nil, rulesets.FS)
	for seed, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			design, err := library.Open(file)
			check(t, err)
			rng := rand.New(rand.NewPCG(uint64(seed), 0))
			for range 3 {
				agreeWithFreshEvaluations(t, design, rng, 12)
			}
		})
	}
}

// These rules hide an input behind remembered odds, a kept call, a cell, a part's printed name and a block that is off.
func TestSweepFollowsHiddenCauses(t *testing.T) {
	library := runtime.Library{FS: fstest.MapFS{"forts.rules": {Data: []byte(`ruleset "Forts"
table walls {
  | wall  | strength(f: fort): number |
  | Stone | f.armor * 2 |
  | Wood  | count(f.tower) |
}
part fort {
  input armor: whole = 2
  input wall: walls = stone
  shot(bonus) { through = max(roll(1d6) + bonus - armor, 0), plain = bonus + armor }
  pierced = chance(shot(1).through > 0)
  hurt = mean(shot(1).through)
  kept = shot(2)
  plain = kept.plain
  strength = wall.strength(fort)
  names = join(tower, ", ")
  when thick: armor > 2 { option faced }
  part tower {
    input facing: walls = wood
    part gun { input size: whole in 0..3 = 1, fort.plain += size }
  }
}`)}}}
	design, err := library.Parse("fort.veh", "design fort\nuse \"./forts\"\n2 x tower Wood { 2 x gun }\ntower Stone\n")
	check(t, err)
	rng := rand.New(rand.NewPCG(1, 0))
	for range 40 {
		agreeWithFreshEvaluations(t, design, rng, 25)
	}
}
