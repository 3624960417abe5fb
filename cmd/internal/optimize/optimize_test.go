package optimize_test

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	goruntime "runtime"
	"slices"
	"testing"
	"testing/fstest"

	"rules/cmd/internal/optimize"
	"rules/rulesets"
	"rules/runtime"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

const rafts = `ruleset "Rafts"
part raft {
  input logs: whole in 1..12
  input sails: whole in 0..round_down(logs / 2)
  option tarred { cost += 3, speed += 1 }
  part crate { input weight = 2 }
  speed = sails * 3 - count(crate) + mod(logs, 3)
  cost = logs * 2 + sails * 5 - sum(crate.weight)
  require afloat: count(crate) <= logs
  require sound: logs != 7
}`

// raft is those rules again, in Go.
type raft struct{ logs, sails, tarred, crates int }

func (r raft) legal() bool { return r.sails <= r.logs/2 && r.crates <= r.logs && r.logs != 7 }
func (r raft) speed() int  { return r.sails*3 - r.crates + r.logs%3 + r.tarred }
func (r raft) cost() int   { return r.logs*2 + r.sails*5 - r.crates*2 + r.tarred*3 }
func (r raft) digits(order []int) (digits []int) {
	for _, i := range order {
		digits = append(digits, []int{r.logs, r.sails, r.tarred, r.crates}[i])
	}
	return digits
}

func openRaft() *runtime.Design {
	library := runtime.Library{FS: fstest.MapFS{"rafts.rules": {Data: []byte(rafts)}}}
	return must(library.Parse("raft.veh", "design raft\nuse \"./rafts\"\n"))
}

func TestAgainstBruteForce(t *testing.T) {
	defer goruntime.GOMAXPROCS(goruntime.GOMAXPROCS(0))
	rng := rand.New(rand.NewPCG(1, 2))
	for round := range 30 {
		goruntime.GOMAXPROCS(1 + round%4)
		order, budget, front := rng.Perm(4), 5+rng.IntN(50), round%2 == 0
		query := optimize.Query{Where: []string{fmt.Sprint("cost <= ", budget)}, Goals: []optimize.Goal{{Formula: "speed", Maximize: true}}, Top: 7}
		for _, i := range order {
			query.Vary = append(query.Vary, []string{"logs=1..12", "sails", "tarred", "crate=0..20"}[i])
		}
		if front {
			query.Goals = append(query.Goals, optimize.Goal{Formula: "cost"})
		}

		var want []raft
		for n := range 12 * 7 * 2 * 21 {
			if r := (raft{1 + n%12, n / 12 % 7, n / 84 % 2, n / 168}); r.legal() && r.cost() <= budget {
				want = append(want, r)
			}
		}
		kept := len(want)
		slices.SortFunc(want, func(a, b raft) int {
			return cmp.Or(b.speed()-a.speed(), slices.Compare(a.digits(order), b.digits(order)))
		})
		if all := slices.Clone(want); front {
			want = slices.DeleteFunc(want, func(r raft) bool {
				return slices.ContainsFunc(all, func(o raft) bool {
					tied := o.speed() == r.speed() && o.cost() == r.cost()
					return o.speed() >= r.speed() && o.cost() <= r.cost() && (!tied || slices.Compare(o.digits(order), r.digits(order)) < 0)
				})
			})
		} else {
			want = want[:min(len(want), query.Top)]
		}

		out := must(optimize.New(openRaft(), query)).Run(t.Context())
		var got []raft
		for _, c := range out.Best {
			read := func(formula string) int {
				f, _ := must(c.Design.Evaluate().Eval(formula)).Float()
				return int(f)
			}
			got = append(got, raft{read("logs"), read("sails"), read("if tarred then 1 else 0"), read("count(crate)")})
		}
		if !slices.Equal(got, want) || !out.Complete || out.Tried != 12*7*2*21 || out.Kept != uint64(kept) {
			t.Fatalf("%+v\n got %v, %d kept of %d\nwant %v, %d kept", query, got, out.Kept, out.Tried, want, kept)
		}
	}
}

func TestStoppedSearchGivesTheBestSoFar(t *testing.T) {
	search := must(optimize.New(openRaft(), optimize.Query{
		Vary:  []string{"logs", "sails=0..2", "crate=1..2", "crate.weight=1..2 by 0.00000000001", "tarred"},
		Goals: []optimize.Goal{{Formula: "cost"}},
	}))
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		for search.Tried() < 300_000 {
			goruntime.Gosched()
		}
		stop()
	}()
	if out := search.Run(ctx); out.Complete || len(out.Best) != 10 || search.Size().String() != "14400000000144" {
		t.Errorf("complete: %v, with %d designs, of %v", out.Complete, len(out.Best), search.Size())
	}
}

// BenchmarkTank searches refits of a real tank. In "armor", nearly every candidate is legal and is scored. In
// "refit", most break a rule, and some are passed over in bulk. In "weapons", each change reaches most of the rules.
func BenchmarkTank(b *testing.B) {
	tank := must(runtime.OnDisk("../../../examples", nil, rulesets.FS).Open("battletech-3150/manticore-3150.veh"))
	for _, search := range []struct {
		name string
		vary []string
	}{
		{"armor", []string{"cruise=1..3", "weapon[Medium Laser]=0..3", "armor[front].points=10..42", "armor[rear].points=10..26", "armor[turret].points=30..42"}},
		{"refit", []string{"structure", "shielding", "engine", "cruise=3..6", "tonnage=40..80 by 5", "armor[front].points=30..60 by 5", "weapon[Medium Laser]=0..3"}},
		{"weapons", []string{"cruise=2..2", "weapon[1].model", "weapon[4].model"}},
	} {
		b.Run(search.name, func(b *testing.B) {
			var tried, kept uint64
			for b.Loop() {
				out := must(optimize.New(tank, optimize.Query{Vary: search.vary, Goals: []optimize.Goal{{Formula: "bv", Maximize: true}, {Formula: "cost"}}})).Run(b.Context())
				tried, kept = tried+out.Tried, kept+out.Kept
			}
			b.ReportMetric(float64(tried)/b.Elapsed().Seconds(), "candidates/s")
			b.ReportMetric(100*float64(kept)/float64(tried), "%legal")
		})
	}
}
