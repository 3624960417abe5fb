package optimize

import (
	"context"
	"math/big"
	goruntime "runtime"
	"slices"
	"sync"
	"sync/atomic"

	"rules/runtime"
)

// The candidates are counted off as on an odometer, the last input turning fastest, so that
// little changes from one to the next. A rule that fails without reading the faster inputs
// would fail for all their values, so those candidates are passed over at one stroke.
//
// Workers take runs of candidates in a scattered order. A search that is cut short has then
// sampled the whole space, and the rate so far is a fair guide to the time left.

// schedule hands out each run of candidates once.
type schedule struct {
	size, length, runs *big.Int
	taken              atomic.Uint64
	stopped            atomic.Bool
}

func newSchedule(size *big.Int) *schedule {
	const wantedRuns, longestRun = 256, 1 << 14
	one := big.NewInt(1)
	s := &schedule{size: size, length: new(big.Int).Div(size, big.NewInt(wantedRuns))}
	if s.length.Add(s.length, one); s.length.Cmp(big.NewInt(longestRun)) > 0 {
		s.length.SetInt64(longestRun)
	}
	s.runs = new(big.Int).Sub(size, one)
	s.runs.Add(s.runs.Div(s.runs, s.length), one)
	return s
}

// scatter shuffles the numbers of the runs. Each step is one-to-one on numbers of so many
// bits, and the steps are repeated until the number is that of a run again.
func (s *schedule) scatter(n *big.Int) *big.Int {
	bits, odd := uint(s.runs.BitLen()), new(big.Int).SetUint64(0x9e3779b97f4a7c15)
	limit := new(big.Int).Lsh(big.NewInt(1), bits)
	for {
		for range 2 + bits/64 {
			n.Mod(n.Mul(n, odd), limit)
			n.Xor(n, new(big.Int).Rsh(n, bits/2+1))
		}
		if n.Cmp(s.runs) < 0 {
			return n
		}
	}
}

// next returns the number of a run's first candidate, and its length, which is 0 when there are no more.
func (s *schedule) next() (first *big.Int, length int64) {
	first = new(big.Int).SetUint64(s.taken.Add(1) - 1)
	if first.Cmp(s.runs) >= 0 || s.stopped.Load() {
		return nil, 0
	}
	first.Mul(s.scatter(first), s.length)
	if left := new(big.Int).Sub(s.size, first); left.Cmp(s.length) < 0 {
		return first, left.Int64()
	}
	return first, s.length.Int64()
}

// Run searches on every core, until it has tried every candidate or ctx is done.
func (s *Search) Run(ctx context.Context) *Outcome {
	plan := newSchedule(s.Size())
	defer context.AfterFunc(ctx, func() { plan.stopped.Store(true) })()
	workers := make([]*worker, goruntime.GOMAXPROCS(0))
	var group sync.WaitGroup
	for i := range workers {
		group.Go(func() {
			workers[i] = s.newWorker(plan)
			for first, length := plan.next(); length > 0; first, length = plan.next() {
				workers[i].run(first, length)
			}
		})
	}
	group.Wait()

	out, best := &Outcome{Goals: s.query.Goals, Tried: s.Tried()}, ranking{goals: s.query.Goals, top: s.query.Top}
	out.Complete = plan.size.IsUint64() && out.Tried == plan.size.Uint64()
	var failedAt []int64
	for _, w := range workers {
		for _, e := range w.best.entries {
			if at, earned := best.place(e); earned {
				best.insert(at, e)
			}
		}
		if out.Kept += w.kept; w.failure != nil && (failedAt == nil || slices.Compare(w.failedAt, failedAt) < 0) {
			out.Failure, failedAt = w.failure, w.failedAt
		}
	}
	for _, e := range best.entries {
		out.Best = append(out.Best, s.candidate(e))
	}
	return out
}

// worker tries candidates on one core.
type worker struct {
	*Search
	plan  *schedule
	sweep *runtime.Sweep
	entry         // the candidate
	set   []int64 // the digits that the sweep has; -1 where it has none

	best     ranking
	kept     uint64
	failure  error
	failedAt []int64
}

func (s *Search) newWorker(plan *schedule) *worker {
	sweep, _ := s.sweep() // New has made one
	return &worker{
		Search: s, plan: plan, sweep: sweep, set: slices.Repeat([]int64{-1}, len(s.axes)),
		entry: entry{make([]int64, len(s.axes)), make([]runtime.Value, len(s.goals))},
		best:  ranking{goals: s.query.Goals, top: s.query.Top},
	}
}

func (w *worker) run(first *big.Int, length int64) {
	const reportEvery = 64
	for i, a := range slices.Backward(w.axes) {
		_, digit := first.DivMod(first, big.NewInt(a.size()), new(big.Int))
		w.digits[i] = digit.Int64()
	}
	reported := length
	for turn := 1; length > 0 && !w.plan.stopped.Load(); turn++ {
		length -= w.advance(w.try(), length)
		if turn%reportEvery == 0 {
			w.tried.Add(uint64(reported - length))
			reported = length
		}
	}
	w.tried.Add(uint64(reported - length))
}

// advance turns a digit on, and the faster ones back to zero. It returns how many candidates that passes, up to most.
func (w *worker) advance(digit int, most int64) int64 {
	passed, weight := int64(1), int64(1)
	for i := len(w.axes) - 1; i > digit; i-- {
		size := w.axes[i].size()
		passed = min(passed+min(size-1-w.digits[i], most)*weight, most)
		weight, w.digits[i] = min(weight*min(size, most), most), 0
	}
	for i := digit; i >= 0; i-- {
		if w.digits[i]++; w.digits[i] < w.axes[i].size() {
			break
		}
		w.digits[i] = 0
	}
	return passed
}

// try judges the candidate. It returns the fastest digit that must change for another to fare better, or -1.
func (w *worker) try() int {
	last := len(w.axes) - 1
	if !w.apply() {
		return last
	}
	if !w.sweep.Passes() {
		return w.fastestNeeded()
	}
	for _, condition := range w.where {
		switch value := w.sweep.Get(condition); {
		case value.Err() != nil:
			w.fail(value.Err())
			return last
		case !isYes(value):
			return w.fastestNeeded()
		}
	}
	w.kept++
	for i, goal := range w.goals {
		if w.scores[i] = w.sweep.Get(goal); !w.scores[i].Exists() {
			w.fail(w.scores[i].Err())
			return last
		}
	}
	if at, earned := w.best.place(w.entry); earned && w.sweep.Legal() {
		w.best.insert(at, w.entry)
	}
	return last
}

func isYes(value runtime.Value) bool {
	yes, _ := value.Bool()
	return yes
}

// apply reports false for a candidate that would hold too many parts.
// Digits that go down are set first, so that the candidate before has no say in that.
func (w *worker) apply() bool {
	for _, down := range []bool{true, false} {
		for i, digit := range w.digits {
			if digit != w.set[i] && digit < w.set[i] == down {
				if w.sweep.Put(i, w.axes[i].at(digit)) != nil {
					return false
				}
				w.set[i] = digit
			}
		}
	}
	return true
}

func (w *worker) fastestNeeded() int {
	i := len(w.axes) - 1
	for i >= 0 && !w.sweep.Needed(i) {
		i--
	}
	return i
}

// fail keeps the error of the earliest candidate, so that every run tells of the same one.
func (w *worker) fail(err error) {
	if err != nil && (w.failure == nil || slices.Compare(w.digits, w.failedAt) < 0) {
		w.failure, w.failedAt = err, slices.Clone(w.digits)
	}
}
