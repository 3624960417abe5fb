package num

import (
	"errors"
	"math"
	"math/big"
	"strconv"
)

// An approximate number is compared and rounded on fewer digits than it carries,
// so that the square of a square root rounds as the number itself does.
const (
	printedDigits = 15
	trustedDigits = 13
	tolerance     = 1e-13
)

// Approximate reports whether z came from an irrational root, power or logarithm.
func (z *Num) Approximate() bool { return z.d == formApprox }

func (z *Num) approximate(f float64) *Num {
	*z = Num{n: int64(math.Float64bits(f)), d: formApprox}
	return z
}

// approximateNonzero puts a product that has shrunk to nothing past the limit, as one that overflows is.
func (z *Num) approximateNonzero(f float64) *Num {
	if f == 0 {
		f = math.Inf(1)
	}
	return z.approximate(f)
}

// approximateSum drops what is left when the trusted digits cancel.
func (z *Num) approximateSum(a, b float64) *Num {
	sum := a + b
	if math.Abs(sum) < tolerance*math.Abs(a) {
		sum = 0
	}
	return z.approximate(sum)
}

func (z *Num) significant(digits int) *big.Rat {
	r, ok := new(big.Rat).SetString(strconv.FormatFloat(z.Float(), 'e', digits-1, 64))
	if !ok { // infinite: past the limit, and about to be refused
		return new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), maxBits+1))
	}
	return r
}

func (z *Num) trusted() *big.Rat {
	if z.Approximate() {
		return z.significant(trustedDigits)
	}
	return z.Rat()
}

// Pow sets z to a raised to the power b, exactly if the result is a fraction.
func (z *Num) Pow(a, b *Num) (*Num, error) {
	if a.Sign() == 0 && b.Sign() < 0 {
		return nil, ErrDivideByZero
	}
	exponent := b.trusted()
	p, q := exponent.Num(), exponent.Denom()
	if a.Sign() < 0 && q.Bit(0) == 0 {
		return nil, errors.New("a negative number has no such root")
	}
	if !a.Approximate() && !b.Approximate() {
		if root, ok := exactRoot(a.Rat(), q); ok {
			return z.wholePower(root, p)
		}
	}
	f := math.Pow(math.Abs(a.Float()), b.Float())
	if a.Sign() < 0 && p.Bit(0) == 1 {
		f = -f
	}
	if z.approximate(f).TooLarge() || f == 0 && a.Sign() != 0 {
		return nil, ErrOutOfReach
	}
	return z, nil
}

func (z *Num) wholePower(a *big.Rat, p *big.Int) (*Num, error) {
	size := int64(max(a.Num().BitLen(), a.Denom().BitLen()) - 1)
	if size > 0 && (p.BitLen() > 20 || size*max(p.Int64(), -p.Int64()) > maxBits) {
		return nil, ErrTooLarge
	}
	e := new(big.Int).Abs(p)
	n, d := new(big.Int).Exp(a.Num(), e, nil), new(big.Int).Exp(a.Denom(), e, nil)
	if p.Sign() < 0 {
		n, d = d, n
	}
	return z.SetRat(new(big.Rat).SetFrac(n, d)), nil
}

// exactRoot returns the q-th root of a if that is a fraction.
func exactRoot(a *big.Rat, q *big.Int) (*big.Rat, bool) {
	n, ok := wholeRoot(new(big.Int).Abs(a.Num()), q)
	if !ok {
		return nil, false
	}
	d, ok := wholeRoot(a.Denom(), q)
	if !ok {
		return nil, false
	}
	if a.Sign() < 0 {
		n = new(big.Int).Neg(n)
	}
	return new(big.Rat).SetFrac(n, d), true
}

func wholeRoot(x, q *big.Int) (*big.Int, bool) {
	if x.BitLen() <= 1 || q.BitLen() == 1 {
		return x, true
	}
	if !q.IsInt64() || q.Int64() >= int64(x.BitLen()) {
		return nil, false
	}
	root, power := new(big.Int), new(big.Int)
	if x.BitLen() <= 53 {
		root.SetInt64(int64(math.Round(math.Pow(float64(x.Int64()), 1/float64(q.Int64())))))
		return root, power.Exp(root, q, nil).Cmp(x) == 0
	}
	for bit := x.BitLen() / int(q.Int64()); bit >= 0; bit-- {
		if power.Exp(root.SetBit(root, bit, 1), q, nil).Cmp(x) > 0 {
			root.SetBit(root, bit, 0)
		}
	}
	return root, power.Exp(root, q, nil).Cmp(x) == 0
}

// Log sets z to the logarithm of a to the given base, exactly if that is a whole number.
func (z *Num) Log(a, base *Num) (*Num, error) {
	if a.Sign() <= 0 || base.Sign() <= 0 || Cmp(base, One) == 0 {
		return nil, errors.New("a logarithm needs a number above 0, and a base above 0 other than 1")
	}
	f := math.Log(a.Float()) / math.Log(base.Float())
	if z.approximate(f).TooLarge() {
		return nil, ErrOutOfReach
	}
	guess := Int(int64(math.Round(f)))
	if power, err := new(Num).Pow(base, guess); err == nil && !a.Approximate() && !power.Approximate() && Cmp(power, a) == 0 {
		*z = *guess
	}
	return z, nil
}
