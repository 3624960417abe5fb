package optimize

import (
	"fmt"
	"slices"

	"rules/runtime"
	"rules/stdlib/num"
)

// declared gathers the range that the rules declare for an input. Where that is a formula of
// other inputs that vary, it is the widest that they give, so that a search misses nothing.
type declared struct {
	*Search
	sweep *runtime.Sweep
	of    int

	low, high         *num.Num
	openLow, openHigh bool
	list              axis
	visits            int
}

func (s *Search) takeDeclared(sweep *runtime.Sweep, i int) error {
	a, d := s.axes[i], declared{Search: s, sweep: sweep, of: i}
	for j, other := range s.axes {
		if other.size() > 0 {
			_ = sweep.Put(j, other.at(other.size()-1)) // so that a part whose count varies is held; readAxes reports a failure
		}
	}
	if def := a.input.Declaration(); def == nil {
		d.low, d.openHigh = num.Zero, true
	} else if err := d.visit([]int{i}); err != nil {
		return err
	}
	if d.list.list != nil && a.low == nil && a.high == nil {
		a.list = d.list.list
		return nil
	}
	if a.low == nil && !d.openLow {
		a.low = d.low
	}
	if a.high == nil && !d.openHigh {
		a.high = d.high
	}
	if a.low == nil || a.high == nil {
		return d.needsValues("the rules do not give both ends of a range for `%s`")
	}
	if typeOf(a.input).Whole {
		a.low = new(num.Num).Round(a.low, num.One, num.Up)
	}
	return a.countSteps()
}

// visit reads the range, for every value of each further input that it turns out to need.
func (d *declared) visit(fixed []int) error {
	const mostVisits = 100_000
	low, high, list := d.sweep.Allowed(d.of)
	for j, other := range d.axes {
		if !d.sweep.Needed(j) || slices.Contains(fixed, j) {
			continue
		}
		if d.visits += int(min(other.size(), mostVisits+1)); other.size() == 0 || d.visits > mostVisits {
			return d.needsValues("the range of `%s` depends on `" + other.input.Address + "`, which varies too")
		}
		for place := range other.size() {
			if err := d.sweep.Put(j, other.at(place)); err != nil {
				return err
			}
			if err := d.visit(append(fixed, j)); err != nil {
				return err
			}
		}
		return nil
	}
	for _, item := range list.Items() {
		d.list.addValue(item.Keep())
	}
	widen(&d.low, &d.openLow, numberOf(low), -1)
	widen(&d.high, &d.openHigh, numberOf(high), 1)
	return nil
}

func widen(end **num.Num, open *bool, n *num.Num, direction int) {
	if n == nil {
		*open = true
	} else if *end == nil || num.Cmp(n, *end) == direction {
		*end = n
	}
}

func (d *declared) needsValues(format string) error {
	address := d.axes[d.of].input.Address
	return runtime.Errorf(fmt.Sprintf("say which values to try, as in %s=1..5", address), format, address)
}
