// Package num is exact arithmetic on fractions. Approximate numbers, which only
// irrational roots and powers produce, hide behind the same type.
package num

import (
	"cmp"
	"errors"
	"math"
	"math/big"
	"math/bits"
)

// MaxDigits bounds the numerator and the denominator of any number.
const MaxDigits = 1000

const maxBits = MaxDigits*10/3 + 1

// The ways in which arithmetic can fail.
var (
	ErrDivideByZero = errors.New("this divides by zero")
	ErrOutOfReach   = errors.New("this approximate number is too large or too small; the limit is 300 digits")
	ErrTooLarge     = errors.New("this number would have more than 1,000 digits, which is the limit")
)

// Num is a number. As in math/big, methods set the receiver and return it.
// The zero value is not a number; start from Int.
//
// d selects the form: above 0 the value is n/d, not always in lowest terms;
// at 0 it is *big; at -1 it is approximate, and n holds the bits of a float64.
type Num struct {
	n, d int64
	big  *big.Rat
}

const (
	formBig    = 0
	formApprox = -1

	// Reducing after every step costs a fifth of the time, so small denominators wait.
	reduceAbove = 1 << 16
)

// Shared constants, which nobody may set.
var (
	Zero = Int(0)
	One  = Int(1)
)

// Int returns the whole number n.
func Int(n int64) *Num { return new(Num).SetInt(n) }

// Fraction returns n/d, for a positive d.
func Fraction(n, d int64) *Num { return new(Num).SetRat(big.NewRat(n, d)) }

// SetInt sets z to n.
func (z *Num) SetInt(n int64) *Num {
	z.n, z.d = n, 1
	return z
}

// SetRat sets z to r, which the caller must not change afterwards.
func (z *Num) SetRat(r *big.Rat) *Num {
	if r.Num().BitLen() < 63 && r.Denom().BitLen() < 63 {
		*z = Num{n: r.Num().Int64(), d: r.Denom().Int64()}
	} else {
		*z = Num{big: r}
	}
	return z
}

// Rat returns z as a fraction that the caller must not change.
func (z *Num) Rat() *big.Rat {
	switch z.d {
	case formBig:
		return z.big
	case formApprox:
		return z.significant(printedDigits)
	}
	return big.NewRat(z.n, z.d)
}

// Float returns the nearest float64.
func (z *Num) Float() float64 {
	switch {
	case z.d == formApprox:
		return math.Float64frombits(uint64(z.n))
	case z.width() <= 53:
		return float64(z.n) / float64(z.d)
	}
	f, _ := z.Rat().Float64()
	return f
}

// Int64 returns z if it is a whole number that fits.
func (z *Num) Int64() (int64, bool) {
	switch {
	case z.d == 1:
		return z.n, true
	case z.d > 0:
		return z.n / z.d, z.n%z.d == 0
	}
	r := z.trusted()
	return r.Num().Int64(), r.IsInt() && r.Num().IsInt64()
}

// Whole reports whether z has no fraction.
func (z *Num) Whole() bool {
	if z.d > 0 {
		return z.d == 1 || z.n%z.d == 0
	}
	return z.trusted().IsInt()
}

// Sign returns -1, 0 or 1.
func (z *Num) Sign() int {
	switch z.d {
	case formBig:
		return z.big.Sign()
	case formApprox:
		return cmp.Compare(z.Float(), 0)
	}
	return cmp.Compare(z.n, 0)
}

// Small reports whether z is on the fast path, where it is exact and within every limit.
func (z *Num) Small() bool { return z.d > 0 }

// Words returns how many machine words z takes, a measure of the work done on it.
func (z *Num) Words() int {
	if z.d != formBig {
		return 1
	}
	return len(z.big.Num().Bits()) + len(z.big.Denom().Bits())
}

// TooLarge reports whether z is past the limit on digits.
func (z *Num) TooLarge() bool {
	switch z.d {
	case formBig:
		return z.big.Num().BitLen() > maxBits || z.big.Denom().BitLen() > maxBits
	case formApprox:
		return math.IsInf(z.Float(), 0) || math.IsNaN(z.Float())
	}
	return false
}

// width bounds the bits of n and d. It is 64 for the slow forms.
func (z *Num) width() int { return bits.Len64(uint64(z.n^(z.n>>63)) | uint64(z.d-1)) }

// fits reports whether cross products of a and b, and their sum, fit an int64.
func fits(a, b *Num) bool { return a.width()+b.width() <= 61 }

func (z *Num) set(n, d int64) *Num {
	z.n, z.d = n, d
	if d > reduceAbove {
		z.reduce()
	}
	return z
}

func (z *Num) reduce() {
	a, b := z.n, z.d
	for b != 0 {
		a, b = b, a%b
	}
	a = max(a, -a)
	z.n, z.d = z.n/a, z.d/a
}

// Add sets z to a + b.
func (z *Num) Add(a, b *Num) *Num {
	switch {
	case !fits(a, b):
		if a.Approximate() || b.Approximate() {
			return z.approximateSum(a.Float(), b.Float())
		}
		return z.SetRat(new(big.Rat).Add(a.Rat(), b.Rat()))
	case a.d == b.d:
		z.n, z.d = a.n+b.n, a.d
		return z
	}
	return z.set(a.n*b.d+b.n*a.d, a.d*b.d)
}

// Sub sets z to a - b.
func (z *Num) Sub(a, b *Num) *Num {
	var negative Num
	return z.Add(a, negative.Neg(b))
}

// Neg sets z to -a.
func (z *Num) Neg(a *Num) *Num {
	switch {
	case a.d > 0 && a.n != math.MinInt64:
		z.n, z.d = -a.n, a.d
		return z
	case a.Approximate():
		return z.approximate(-a.Float())
	}
	return z.SetRat(new(big.Rat).Neg(a.Rat()))
}

// Mul sets z to a * b.
func (z *Num) Mul(a, b *Num) *Num {
	switch {
	case fits(a, b):
		return z.set(a.n*b.n, a.d*b.d)
	case a.Sign() == 0 || b.Sign() == 0:
		return z.SetInt(0)
	case a.Approximate() || b.Approximate():
		return z.approximateNonzero(a.Float() * b.Float())
	}
	return z.SetRat(new(big.Rat).Mul(a.Rat(), b.Rat()))
}

// Div sets z to a / b. It returns nil if b is zero.
func (z *Num) Div(a, b *Num) *Num {
	switch small := fits(a, b); {
	case small && b.n > 0:
		return z.set(a.n*b.d, a.d*b.n)
	case b.Sign() == 0:
		return nil
	case small:
		return z.set(-a.n*b.d, -a.d*b.n)
	case a.Sign() == 0:
		return z.SetInt(0)
	case a.Approximate() || b.Approximate():
		return z.approximateNonzero(a.Float() / b.Float())
	}
	return z.SetRat(new(big.Rat).Quo(a.Rat(), b.Rat()))
}

// Cmp returns -1, 0 or 1 as a is below, equal to or above b.
func Cmp(a, b *Num) int {
	switch {
	case fits(a, b):
		return cmp.Compare(a.n*b.d, b.n*a.d)
	case a.Approximate() || b.Approximate():
		var difference Num
		return difference.approximateSum(a.Float(), -b.Float()).Sign()
	}
	return a.Rat().Cmp(b.Rat())
}

// Direction says which way to round.
type Direction int

// Up is towards positive infinity, and Nearest takes halves up.
const (
	Nearest Direction = iota
	Up
	Down
)

// Round sets z to the multiple of step, a positive number, that is next to a.
func (z *Num) Round(a, step *Num, way Direction) *Num {
	if !fits(a, step) {
		var steps Num
		r := steps.Div(a, step).trusted()
		n, d := new(big.Int).Set(r.Num()), new(big.Int).Set(r.Denom())
		switch way {
		case Nearest:
			n.Add(n.Lsh(n, 1), d)
			d.Lsh(d, 1)
		case Up:
			n.Sub(n.Add(n, d), big.NewInt(1))
		case Down:
		}
		return z.Mul(steps.SetRat(new(big.Rat).SetInt(n.Div(n, d))), step)
	}
	n, d := a.n*step.d, a.d*step.n
	if d != 1 {
		switch way {
		case Nearest:
			n, d = 2*n+d, 2*d
		case Up:
			n += d - 1
		case Down:
		}
		if n < 0 {
			n -= d - 1
		}
		n /= d
	}
	z.n, z.d = n*step.n, step.d
	return z
}
