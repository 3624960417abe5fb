package runtime_test

import (
	"flag"
	"fmt"
	"io/fs"
	"math/big"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"rules/examples"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/rulesets"
	"rules/runtime"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// top loads one rule file, and returns an evaluation of its top.
func top(t interface{ Fatal(...any) }, text string) *runtime.Result {
	rules, err := (&runtime.Library{FS: fstest.MapFS{"r.rules": {Data: []byte("ruleset \"R\"\n" + text)}}}).Load("r.rules")
	if err != nil {
		t.Fatal(err, "\n", text)
	}
	design, err := rules.NewDesign("", "")
	if err != nil {
		t.Fatal(err)
	}
	return design.Evaluate()
}

// shuffled writes statements in a random order at every level, with the rows of their tables too.
func shuffled(stmts []*syntax.Stmt, rng *rand.Rand) []string {
	var texts []string
	for _, stmt := range stmts {
		text := stmt.Text()
		switch _, isExample := stmt.Head.(*syntax.Example); {
		case isExample:
			continue
		case stmt.Body != nil:
			head := stmt.File.Text[stmt.Start:stmt.Body[0].Start]
			text = head + strings.Join(shuffled(stmt.Body, rng), "\n") + "\n}"
		case stmt.Grid != nil:
			lines := strings.Split(text, "\n")
			rows := lines[1+slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "|") }) : len(lines)-1]
			rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
			text = strings.Join(lines, "\n")
		}
		texts = append(texts, text)
	}
	// A held part's first input has a meaning, so inputs keep their order among themselves.
	var inputs []string
	isInput := func(text string) bool { return strings.HasPrefix(text, "input ") || strings.HasPrefix(text, "amend ") }
	for _, text := range texts {
		if isInput(text) {
			inputs = append(inputs, text)
		}
	}
	rng.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
	for i, text := range texts {
		if isInput(text) {
			texts[i], inputs = inputs[0], inputs[1:]
		}
	}
	return texts
}

func copyOf(t *testing.T, from fs.FS, rewrite func(name, text string) (string, string)) fstest.MapFS {
	files := fstest.MapFS{}
	err := fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(from, name)
		name, text := rewrite(name, string(data))
		files[name] = &fstest.MapFile{Data: []byte(text)}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// resultsOf evaluates every shipped design.
func resultsOf(t *testing.T, library *runtime.Library) map[string]string {
	results := map[string]string{}
	_ = fs.WalkDir(library.FS, ".", func(name string, _ fs.DirEntry, _ error) error {
		if path.Ext(name) != ".veh" {
			return nil
		}
		design, err := library.Open(name)
		if err != nil {
			t.Fatal(err)
		}
		result := design.Evaluate()
		results[name] = fmt.Sprint(result.Legal(), len(result.Problems()))
		for _, v := range result.Values() {
			if _, isText := strings.CutPrefix(v.Value.Exact(), `"`); !isText { // `join` keeps a table's order
				items := strings.Split(strings.Trim(v.Value.Exact(), "[]"), "; ")
				slices.Sort(items)
				results[name+" "+v.Name] = strings.Join(items, "; ")
			}
		}
		return nil
	})
	return results
}

func TestOrderNeverChangesAResult(t *testing.T) {
	want := resultsOf(t, &runtime.Library{FS: examples.FS, Builtin: rulesets.FS})
	for seed := range uint64(8) {
		rng := rand.New(rand.NewPCG(seed, 0))
		shuffle := func(name, text string) (string, string) {
			if path.Ext(name) != ".rules" {
				return name, text
			}
			file := syntax.ParseRules(&source.File{Text: text}, syntax.WithoutExamples, &source.Log{})
			return name, strings.Join(shuffled(file.Stmts, rng), "\n")
		}
		got := resultsOf(t, &runtime.Library{FS: copyOf(t, examples.FS, shuffle), Builtin: copyOf(t, rulesets.FS, shuffle)})
		for key, value := range want {
			if got[key] != value {
				t.Errorf("seed %d: %s is %s, not %s", seed, key, got[key], value)
			}
		}
	}
}

// random is a formula with rolls, and the same formula in Go, which asks a die for each face.
type random struct {
	text string
	run  func(w *bruteWorld) int
}

// bruteWorld counts by trying every face of every die, with nothing merged or folded.
type bruteWorld struct {
	faces, sides []int
	used         int
	names        map[string]int
}

func (w *bruteWorld) die(sides int) int {
	if w.used == len(w.faces) {
		w.faces, w.sides = append(w.faces, 1), append(w.sides, sides)
	}
	w.used++
	return w.faces[w.used-1]
}

func (w *bruteWorld) next() bool {
	for w.used, w.names = 0, map[string]int{}; len(w.faces) > 0; w.faces, w.sides = w.faces[:len(w.faces)-1], w.sides[:len(w.sides)-1] {
		if last := len(w.faces) - 1; w.faces[last] < w.sides[last] {
			w.faces[last]++
			return true
		}
	}
	return false
}

const randomRules = `
x = roll(1d3)
y = x + roll(1d2)
f(n) = n + roll(1d2)
g() = x * roll(1d2)
h(n) {
  a = roll(1d2)
  b = a * a + n - a
  when high: a == 2 { b += x }
}
`

func (w *bruteWorld) named(name string) int {
	if _, rolled := w.names[name]; !rolled && name == "x" {
		w.names[name] = w.die(3)
	} else if !rolled {
		w.names[name] = w.named("x") + w.die(2)
	}
	return w.names[name]
}

func drawRandom(t *rapid.T, depth int) random {
	kinds := 14
	if depth == 0 {
		kinds = 5
	}
	kind := rapid.IntRange(0, kinds).Draw(t, "kind")
	if kind <= 5 {
		return []random{
			{"2", func(*bruteWorld) int { return 2 }},
			{"roll(1d2)", func(w *bruteWorld) int { return w.die(2) }},
			{"roll(dice(x - 1, 2))", func(w *bruteWorld) (total int) {
				for range w.named("x") - 1 {
					total += w.die(2)
				}
				return total
			}},
			{"x", func(w *bruteWorld) int { return w.named("x") }},
			{"y", func(w *bruteWorld) int { return w.named("y") }},
			{"g()", func(w *bruteWorld) int { return w.named("x") * w.die(2) }},
		}[kind]
	}
	a, b := drawRandom(t, depth-1), drawRandom(t, depth-1)
	h := func(w *bruteWorld, n int) int {
		if w.die(2) == 2 {
			return 2 + n + w.named("x")
		}
		return n
	}
	form := []random{
		{"(A - B)", func(w *bruteWorld) int { return a.run(w) - b.run(w) }},
		{"(if A > 2 then B else 0)", func(w *bruteWorld) int {
			if a.run(w) > 2 {
				return b.run(w)
			}
			return 0
		}},
		{"f(A)", func(w *bruteWorld) int { return a.run(w) + w.die(2) }},
		{"h(A).b", func(w *bruteWorld) int { return h(w, a.run(w)) }},
		{"max(repeat(2, A), B)", func(w *bruteWorld) int { return max(a.run(w), a.run(w), b.run(w)) }},
		{"sum(repeat(roll(1d2), A))", func(w *bruteWorld) (total int) {
			for range w.die(2) {
				total += a.run(w)
			}
			return total
		}},
		{"sum(k * A for k in 1..2)", func(w *bruteWorld) int { return a.run(w) + 2*a.run(w) }},
		{"sum(lowest(repeat(2, h(A)).b, 1))", func(w *bruteWorld) int { return min(h(w, a.run(w)), h(w, a.run(w))) }},
		{"carry(2, B, 2 * previous + A)", func(w *bruteWorld) int { return 2*(2*b.run(w)+a.run(w)) + a.run(w) }},
	}[kind-6]
	return random{strings.NewReplacer("A", a.text, "B", b.text).Replace(form.text), form.run}
}

func TestOddsMatchBruteForceCounting(t *testing.T) {
	result := top(t, randomRules)
	rapid.Check(t, func(t *rapid.T) {
		for range 5 {
			formula, want, paths := drawRandom(t, 3), map[string]*big.Rat{}, 0
			for w := (&bruteWorld{names: map[string]int{}}); (paths == 0 || w.next()) && paths <= 3000; paths++ {
				value, chance := fmt.Sprint(formula.run(w)), big.NewRat(1, 1)
				for _, sides := range w.sides {
					chance.Quo(chance, big.NewRat(int64(sides), 1))
				}
				if want[value] != nil {
					chance.Add(chance, want[value])
				}
				want[value] = chance
			}
			if paths > 3000 {
				continue
			}
			odds, err := result.Odds(formula.text)
			if err != nil {
				t.Fatal(formula.text, err)
			}
			got := map[string]*big.Rat{}
			for _, o := range odds[0].Outcomes {
				got[o.Value.Exact()] = o.Chance
			}
			if fmt.Sprint(got) != fmt.Sprint(want) {
				t.Fatalf("%s\ngot  %v\nwant %v", formula.text, got, want)
			}
			if once, err := result.Roll(formula.text, uint64(paths)); err != nil || want[once.Value.Exact()] == nil {
				t.Fatalf("%s rolled %v, %v", formula.text, once, err)
			}
		}
	})
}

func TestWhatIsPrintedCanBeTypedBack(t *testing.T) {
	files := fstest.MapFS{"r.rules": {Data: []byte(`ruleset "R"
unit cbills printed "C-bills"
choice kinds: Plain, "AC/5", "Oak, aged", 7
part p {
  input plain: number = none
  input share: number = 10%
  input price: usd
  input rate: usd per lb
  input bills: cbills
  input area: m^2
  input damage: dice
  input kind: kinds
  input kinds_held: list of kinds
  input masses: list of t
}`)}}
	rules, err := (&runtime.Library{FS: files}).Load("r.rules")
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		number := fmt.Sprintf("%d/%d", rapid.IntRange(-1e10, 1e10).Draw(t, "n"), rapid.SampledFrom([]int{1, 2, 8, 100}).Draw(t, "d"))
		kind := rapid.SampledFrom([]string{"plain", "AC/5", `"oak, aged"`, "7"}).Draw(t, "kind")
		typed := map[string]string{
			"plain": rapid.SampledFrom([]string{number, "none"}).Draw(t, "plain"), "share": number, "price": number, "rate": number, "bills": number, "area": number,
			"damage": fmt.Sprintf("%dd6*3-1d4+%d", rapid.IntRange(1, 9).Draw(t, "dice"), rapid.IntRange(0, 2000).Draw(t, "plus")),
			"kind":   kind, "kinds_held": kind + "; 7", "masses": number + "; 1500",
		}
		first, _ := rules.NewDesign("p", "")
		for name, text := range typed {
			if err := first.Set(name, text); err != nil {
				t.Fatal(err)
			}
		}
		for _, v := range first.Evaluate().Values() {
			for _, printed := range []string{v.Value.String(), v.Value.Exact()} {
				second := first.Clone()
				if err := second.Set(v.Name, printed); err != nil {
					t.Fatal(err)
				}
				if back, _ := second.Evaluate().Eval(v.Name); back.Exact() != v.Value.Exact() {
					t.Fatalf("%s printed as %s, which reads as %s", v.Value.Exact(), printed, back.Exact())
				}
			}
		}
	})
}
