// Package dice holds dice as values, such as 2d6 + 3, and counts the ways they can fall.
package dice

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"rules/stdlib/num"
)

// Limits on one group of dice.
const (
	MaxCount = 1_000_000
	MaxSides = 1_000_000
)

// Group is Count dice of Sides faces, whose total is multiplied by Times.
type Group struct {
	Count, Sides int
	Times        *num.Num
}

// Dice is a sum of groups and a number. It is never changed once made.
type Dice struct {
	Groups []Group
	Plus   *num.Num
}

// New returns count dice of so many sides.
func New(count, sides *num.Num) (*Dice, error) {
	c, wholeCount := count.Int64()
	s, wholeSides := sides.Int64()
	switch {
	case !wholeCount || c < 0 || c > MaxCount:
		return nil, fmt.Errorf("the number of dice must be a whole number from 0 to 1,000,000, not %s", count.Short())
	case !wholeSides || s < 1 || s > MaxSides:
		return nil, fmt.Errorf("a die must have a whole number of sides from 1 to 1,000,000, not %s", sides.Short())
	case c == 0:
		return Constant(num.Zero), nil
	}
	return &Dice{Groups: []Group{{int(c), int(s), num.One}}, Plus: num.Zero}, nil
}

// Constant returns dice that always give n.
func Constant(n *num.Num) *Dice { return &Dice{Plus: new(*n)} }

// Add returns d + e, with like groups joined and the largest dice first.
func (d *Dice) Add(e *Dice) *Dice {
	sum := &Dice{Groups: slices.Clone(d.Groups), Plus: new(num.Num).Add(d.Plus, e.Plus)}
	for _, g := range e.Groups {
		if i, found := slices.BinarySearchFunc(sum.Groups, g, compare); found {
			sum.Groups[i].Count = min(sum.Groups[i].Count+g.Count, MaxCount+1)
		} else {
			sum.Groups = slices.Insert(sum.Groups, i, g)
		}
	}
	return sum
}

func compare(a, b Group) int {
	return cmp.Or(cmp.Compare(b.Times.Sign(), a.Times.Sign()), cmp.Compare(b.Sides, a.Sides), num.Cmp(b.Times, a.Times))
}

// Times returns d with its total multiplied by n.
func (d *Dice) Times(n *num.Num) *Dice {
	product := Constant(new(num.Num).Mul(d.Plus, n))
	if n.Sign() == 0 {
		return product
	}
	for _, g := range d.Groups {
		product.Groups = append(product.Groups, Group{g.Count, g.Sides, new(num.Num).Mul(g.Times, n)})
	}
	slices.SortFunc(product.Groups, compare)
	return product
}

// TooLarge reports whether d is past the limits on dice or digits.
func (d *Dice) TooLarge() bool {
	return d.Plus.TooLarge() || len(d.Groups) > 100 ||
		slices.ContainsFunc(d.Groups, func(g Group) bool { return g.Count > MaxCount || g.Times.TooLarge() })
}

// Mean returns the average total.
func (d *Dice) Mean() *num.Num {
	mean := *d.Plus
	for _, g := range d.Groups {
		mean.Add(&mean, new(num.Num).Mul(num.Fraction(int64(g.Count)*int64(g.Sides+1), 2), g.Times))
	}
	return &mean
}

// String writes d as a rulebook does: 2d6+3.
func (d *Dice) String() string {
	var b strings.Builder
	signed := func(n *num.Num) string {
		if n.Sign() < 0 {
			b.WriteByte('-')
		} else if b.Len() > 0 {
			b.WriteByte('+')
		}
		return strings.TrimPrefix(n.String(), "-")
	}
	for _, g := range d.Groups {
		times := signed(g.Times)
		fmt.Fprintf(&b, "%dd%d", g.Count, g.Sides)
		if times != "1" {
			b.WriteString("*" + times)
		}
	}
	if d.Plus.Sign() != 0 || len(d.Groups) == 0 {
		plus := signed(d.Plus)
		b.WriteString(plus)
	}
	return b.String()
}

// Chances returns the chance of each total of the faces, from Count up to Count * Sides.
func (g Group) Chances() []*big.Rat {
	ways := []*big.Int{big.NewInt(1)}
	for range g.Count {
		next, window := make([]*big.Int, len(ways)+g.Sides-1), new(big.Int)
		for i := range next {
			if i < len(ways) {
				window.Add(window, ways[i])
			}
			if i >= g.Sides {
				window.Sub(window, ways[i-g.Sides])
			}
			next[i] = new(big.Int).Set(window)
		}
		ways = next
	}
	all := new(big.Int).Exp(big.NewInt(int64(g.Sides)), big.NewInt(int64(g.Count)), nil)
	chances := make([]*big.Rat, len(ways))
	for i, w := range ways {
		chances[i] = new(big.Rat).SetFrac(w, all)
	}
	return chances
}
