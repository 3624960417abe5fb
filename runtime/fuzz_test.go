package runtime_test

import (
	"flag"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"rules/runtime"
)

var goLeak = regexp.MustCompile(`%!\w?\(|0x[0-9a-f]{6}|\*?(syntax|model|eval|num)\.[A-Z]`)

func inOurWords(t *testing.T, input string, problems []runtime.Problem) {
	for _, p := range problems {
		if leak := goLeak.FindString(p.Message + p.Hint); leak != "" && !strings.Contains(input, leak) {
			t.Errorf("Go shows through: %s (%s)", p.Message, p.Hint)
		}
	}
}

// exercise does with a design all that a command might.
func exercise(t *testing.T, input string, design *runtime.Design) {
	result := design.Evaluate()
	inOurWords(t, input, result.Problems())
	for _, p := range result.Problems() {
		p.Explain()
	}
	for _, section := range result.Sheet().Sections {
		for _, line := range section.Lines {
			line.Explain()
		}
	}
	for _, v := range result.Values() {
		v.Value.AppendJSON([]byte(v.Value.Exact()))
		_, _ = result.Explain(v.Name)
	}
}

// FuzzRules covers the rule parser, the checker and, through examples, the evaluator.
func FuzzRules(f *testing.F) {
	files := fstest.MapFS{}
	for _, path := range archives(f) {
		archive, rulesets := readArchive(f, path)
		for _, name := range rulesets {
			f.Add(string(archive[name].Data))
		}
		for name, file := range archive {
			files[name] = file
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		files["fuzz.rules"] = &fstest.MapFile{Data: []byte(text)}
		rules, err := (&runtime.Library{FS: files}).LoadWithExamples("fuzz.rules")
		if inOurWords(t, text, runtime.Problems(err)); err != nil {
			return
		}
		for _, example := range rules.Examples(len(rules.Layers()) - 1) {
			if inOurWords(t, text, example.Run()); example.Design != nil {
				exercise(t, text, example.Design)
			}
		}
	})
}

func FuzzDesign(f *testing.F) {
	files, _ := readArchive(f, "testdata/language/parts.txtar")
	library := &runtime.Library{FS: files}
	f.Add("design p \"D\"\nuse \"./inputs\"\nmass = 5,000 kg\ntraits = [bow, stern]\nhit = 2d6+1\no { k = 1/2 }\nplate[bow].points = 7\nwaive plate.thin \"x\"\n")
	f.Add("design tank\nuse \"./like\"\n2 x turret { long, under from \"small.veh\" { 3 × sight } }\n")
	f.Fuzz(func(t *testing.T, text string) {
		design, err := library.Parse("d.veh", text)
		if inOurWords(t, text, runtime.Problems(err)); design != nil {
			exercise(t, text, design)
		}
	})
}

// FuzzFormula is short input, so that the fuzzer reaches deep into the checker and the evaluator.
func FuzzFormula(f *testing.F) {
	rules := fuzzedRuleset(f)
	for _, seed := range []string{
		"sum(g.w) + max(x.w for x in g if x.k == a) * 2", "if o then o.v else otherwise(n, 3 t)", "h(2).b in 1..e", `"{t[2].v signed} {join(c.v)}"`,
		"mean(sum(highest(repeat(3, roll(d + 1)), 2)))", "carry(2, 1, previous ^ 2) / round_up(sqrt(e), 0.5)", "only(distinct(g.k)).f(p) == base(e)", "k[a].i",
		"clamp(mod(e, 2), abs(-1), log(8, 2))", "chance(any(repeat(2, h(1)).b > 1))", "count([a, b] , l) * dice(e, 4)", "not exists(q.w) and yes",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, formula string) { tryFormula(t, rules, formula) })
}

// tryFormula asks all that can be asked of a formula, and reports whether it checked.
func tryFormula(t *testing.T, rules *runtime.Ruleset, formula string) bool {
	design, _ := rules.NewDesign("p", "")
	if _, err := design.Formula(formula); err != nil {
		inOurWords(t, formula, runtime.Problems(err))
		return false
	}
	for _, part := range []string{"g", "g", "k", "q"} {
		_, _ = design.Add(part, "a", 1)
	}
	result := design.Evaluate()
	value, err := result.Eval(formula)
	inOurWords(t, formula, runtime.Problems(err))
	value.AppendJSON([]byte(value.InFull() + value.Exact()))
	_, _ = result.Explain(formula)
	_, _ = result.Odds(formula)
	_, _ = result.Roll(formula, 1)
	return true
}

func fuzzedRuleset(t testing.TB) *runtime.Ruleset {
	rules, err := (&runtime.Library{FS: fstest.MapFS{"r.rules": {Data: []byte("ruleset \"R\"\n" + fuzzedRules)}}}).Load("r.rules")
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

const fuzzedRules = `
table c {
  | c | v | f(x: p) |
  | a | 1 | x.e     |
  | b | - | 2       |
}
table t by n {
  | n    | v |
  | <= 5 | 1 |
}
h(m) { r = roll(1d3), b = r + m }
part p {
  input j: c = a
  input n: kg = none
  input m: number
  input l: list of c = [a, b]
  e = 2
  d = 1d4
  z = none
  option o { v = 1 t, e += 1 }
  part g { input k: c, w = 2 kg }
  part k by s { input s: c, i = 1 }
  part q like p { }
}
`

// Mutating bytes seldom gives a formula that checks, so this builds formulas from the grammar, with no regard to types.
func TestWhateverChecksCanBeEvaluated(t *testing.T) {
	atoms := strings.Fields(`0 1 2.5 -1 50% 3*1t 2d6 yes none [] "a" a b c g k q p j n m l e d z o o.v h(1) t[e] g.w g.k q.q q.q.e k[a] k[b] c.b.v roll(1d2) 1/0 sqrt(2) x previous`)
	forms := strings.Split(`A + B|A - B|A * B|A / B|A ^ B|-A|not A|A and B|A or B|A == B|A != B|A < B|A in B|A in B..C|A in ..B|if A then B else C|[A, B]|[A for x in B]|`+
		`[A for x in B if C]|[A for x in B..C]|"{A}"|A.v|A.w|A.b|A.e|A.f(B)|A.o.v|A[B]|t[A]|c[A]|h(A)|round(A)|round_up(A, B)|abs(A)|mod(A, B)|clamp(A, B, C)|sqrt(A)|log(A, B)|`+
		`sum(A)|sum(A, B)|product(A)|min(A)|max(A, B)|count(A)|any(A)|all(A, B)|distinct(A)|highest(A, B)|only(A)|join(A)|join(A, B)|exists(A)|otherwise(A, B)|base(A)|`+
		`dice(A, B)|roll(A)|repeat(2, A)|repeat(A, B)|carry(2, A, B)|chance(A)|mean(A)`, "|")
	rng := rand.New(rand.NewPCG(1, 1))
	var draw func(depth int) string
	draw = func(depth int) string {
		if depth == 0 || rng.IntN(4) == 0 {
			return strings.Replace(atoms[rng.IntN(len(atoms))], "*1t", " t", 1)
		}
		return "(" + strings.NewReplacer("A", draw(depth-1), "B", draw(depth-1), "C", draw(depth-1)).Replace(forms[rng.IntN(len(forms))]) + ")"
	}
	rules, checked := fuzzedRuleset(t), 0
	for i := range *formulaCount {
		formula := draw(1 + i%3)
		func() {
			defer func() {
				if fault := recover(); fault != nil {
					t.Errorf("%s: %.200v", formula, fault)
				}
			}()
			if tryFormula(t, rules, formula) {
				checked++
			}
		}()
	}
	if checked < *formulaCount/10 {
		t.Errorf("only %d formulas checked", checked)
	}
}

var formulaCount = flag.Int("formulas", 5000, "how many random formulas to try")
