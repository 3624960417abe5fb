// Package unit is the algebra of units. A number is always held in the unit of its
// type, so units cost nothing at evaluation: the checker inserts each conversion.
package unit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rules/stdlib/num"
)

// Def is one declared unit: Size times a product of base units.
type Def struct {
	Name    string
	Printed string // empty if it prints as it was spelled
	size    *num.Num
	bases   map[*Def]int
}

// Base declares a unit that converts to no earlier one.
func Base(name string) *Def {
	d := &Def{Name: name, size: num.One}
	d.bases = map[*Def]int{d: 1}
	return d
}

// Derived declares a unit of size times u, if that is above zero and within the limits.
func Derived(name string, size *num.Num, u Unit) (*Def, bool) {
	const maxBits = 333 // 100 digits
	d := &Def{Name: name, size: new(num.Num).Mul(size, u.size()), bases: u.bases()}
	ok := size.Sign() > 0 && d.size.Rat().Num().BitLen() <= maxBits && d.size.Rat().Denom().BitLen() <= maxBits && len(d.bases) <= MaxPower
	for _, power := range d.bases {
		ok = ok && max(power, -power) <= MaxPower
	}
	return d, ok
}

// Term is a unit raised to a power.
type Term struct {
	Def     *Def
	Spelled string
	Power   int
}

// Unit is a product of terms. The empty unit is that of a plain number.
type Unit []Term

// MaxPower bounds the power of a unit.
const MaxPower = 12

func (u Unit) size() *num.Num {
	size := num.Int(1)
	for _, t := range u {
		for range t.Power {
			size.Mul(size, t.Def.size)
		}
		for range -t.Power {
			size.Div(size, t.Def.size)
		}
	}
	return size
}

func (u Unit) bases() map[*Def]int {
	bases := map[*Def]int{}
	for _, t := range u {
		for base, power := range t.Def.bases {
			if bases[base] += power * t.Power; bases[base] == 0 {
				delete(bases, base)
			}
		}
	}
	return bases
}

// To returns what a number in u is multiplied by to be in v, if they measure the same thing.
func (u Unit) To(v Unit) (*num.Num, bool) {
	if slices.EqualFunc(u, v, func(a, b Term) bool { return a.Def == b.Def && a.Power == b.Power }) {
		return num.One, true
	}
	if !maps.Equal(u.bases(), v.bases()) {
		return nil, false
	}
	return new(num.Num).Div(u.size(), v.size()), true
}

// Times returns the unit of a product, and the factor that brings the product into it.
// Terms that measure the same thing are joined under the first.
func (u Unit) Times(v Unit) (Unit, *num.Num) {
	if len(v) == 0 {
		return u, num.One
	}
	written := slices.Concat(u, v)
	var product Unit
	if len(written.bases()) > 0 {
		for _, t := range written {
			if i := slices.IndexFunc(product, func(p Term) bool { return maps.Equal(p.Def.bases, t.Def.bases) }); i >= 0 {
				product[i].Power += t.Power
			} else {
				product = append(product, t)
			}
		}
		product = slices.DeleteFunc(product, func(t Term) bool { return t.Power == 0 })
	}
	factor, _ := written.To(product)
	return product, factor
}

// Pow returns u to the power p/q, if every term's power stays whole and within MaxPower.
func (u Unit) Pow(p, q int) (Unit, bool) {
	var power Unit
	for _, t := range u {
		if t.Power*p%q != 0 || max(t.Power*p/q, -t.Power*p/q) > MaxPower {
			return nil, false
		}
		if t.Power = t.Power * p / q; t.Power != 0 {
			power = append(power, t)
		}
	}
	return power, true
}

// String writes u as it is printed and typed: "crowns per t", "m^2".
func (u Unit) String() string {
	if len(u) == 1 && u[0].Power == 1 {
		return cmp.Or(u[0].Def.Printed, u[0].Spelled)
	}
	var above, below []string
	for _, t := range u {
		name := t.Spelled
		if t.Def.Printed != "" {
			name = t.Def.Printed
		}
		if power := max(t.Power, -t.Power); power != 1 {
			name = fmt.Sprintf("%s^%d", name, power)
		}
		if t.Power > 0 {
			above = append(above, name)
		} else {
			below = append(below, "per "+name)
		}
	}
	return strings.Join(append(above, below...), " ")
}

// Attach puts u after a printed number, or before it if it opens with a currency sign.
func (u Unit) Attach(number string) string {
	if len(u) == 0 {
		return number
	}
	name := u.String()
	if sign, size := utf8.DecodeRuneInString(name); unicode.Is(unicode.Sc, sign) && (size == len(name) || name[size] == ' ') {
		digits := strings.TrimLeft(number, "~+-")
		return number[:len(number)-len(digits)] + name[:size] + digits + name[size:]
	}
	return number + " " + name
}
