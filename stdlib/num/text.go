package num

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Parse reads digits with an optional sign and decimal point, and nothing else.
func Parse(s string) (*Num, bool) {
	z := new(Num)
	return z, z.SetString(s)
}

// SetString sets z to what Parse reads, and reports whether s was such a number.
func (z *Num) SetString(s string) bool {
	digits := s
	if s != "" && (s[0] == '-' || s[0] == '+') {
		digits = s[1:]
	}
	n, d, count, point := int64(0), int64(1), 0, false
	for i := range len(digits) {
		switch c := digits[i]; {
		case c == '.' && !point && i+1 < len(digits):
			point = true
		case c >= '0' && c <= '9':
			n, count = n*10+int64(c-'0'), count+1
			if point {
				d *= 10
			}
		default:
			return false
		}
	}
	switch {
	case count == 0 || count > MaxDigits:
		return false
	case count > 18:
		r, ok := new(big.Rat).SetString(s)
		return ok && z.SetRat(r) != nil
	case s[0] == '-':
		n = -n
	}
	if z.n, z.d = n, d; d > 1 {
		z.reduce()
	}
	return true
}

// String returns z in lowest terms, as 7 or 7/108. Equal exact numbers give equal text.
func (z *Num) String() string { return string(z.AppendFraction(nil)) }

// AppendFraction appends what String returns.
func (z *Num) AppendFraction(b []byte) []byte {
	switch z.d {
	case formBig:
		return append(b, z.big.RatString()...)
	case formApprox:
		return z.AppendDecimal(append(b, '~'))
	}
	lowest := *z
	lowest.reduce()
	if b = strconv.AppendInt(b, lowest.n, 10); lowest.d > 1 {
		b = strconv.AppendInt(append(b, '/'), lowest.d, 10)
	}
	return b
}

// AppendDecimal appends z for a program to read: in full if its decimals end, else to 15 digits or more.
func (z *Num) AppendDecimal(b []byte) []byte {
	if z.d == 1 {
		return strconv.AppendInt(b, z.n, 10)
	}
	const millionths = 1e6
	if z.width() <= 43 && z.n*millionths%z.d == 0 {
		scaled := z.n * millionths / z.d
		if scaled < 0 {
			b, scaled = append(b, '-'), -scaled
		}
		b = strconv.AppendInt(b, scaled/millionths, 10)
		if scaled %= millionths; scaled > 0 {
			b = append(b, '.')
		}
		for ; scaled > 0; scaled = scaled * 10 % millionths {
			b = append(b, '0'+byte(scaled*10/millionths))
		}
		return b
	}
	// With so few bits, decimals that end have under 15 digits, which a float64 prints exactly.
	if z.Approximate() || z.width() <= 33 && z.d < 64 {
		return strconv.AppendFloat(b, z.Float(), 'f', -1, 64)
	}
	if places, ends := z.Places(); ends {
		return append(b, z.Fixed(places)...)
	}
	return append(b, z.Fixed(max(16-z.magnitude(), 2))...)
}

// Places returns how many decimals z has, if they end.
func (z *Num) Places() (places int, ends bool) {
	if z.d > 0 && z.d < 1<<32 {
		for remainder := z.n % z.d; places < 32; places++ {
			if remainder == 0 {
				return places, true
			}
			remainder = remainder * 10 % z.d
		}
		return 0, false
	}
	places, ends = z.Rat().FloatPrec()
	return places, ends && !z.Approximate()
}

// magnitude is about the power of ten of z's first digit.
func (z *Num) magnitude() int {
	if f := math.Abs(z.Float()); f > 0 && !math.IsInf(f, 0) {
		return int(math.Floor(math.Log10(f)))
	}
	r := z.Rat()
	return (r.Num().BitLen() - r.Denom().BitLen()) * 3 / 10
}

// Fixed returns z to so many places, halves going up.
func (z *Num) Fixed(places int) string {
	scale := Int(int64(math.Pow10(min(places, 18))))
	if places > 18 {
		scale.SetRat(new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(places)), nil)))
	}
	var scaled Num
	digits, negative := strings.CutPrefix(scaled.Round(scaled.Mul(z, scale), One, Nearest).String(), "-")
	if places > 0 {
		digits = strings.Repeat("0", max(places+1-len(digits), 0)) + digits
		digits = digits[:len(digits)-places] + "." + digits[len(digits)-places:]
	}
	if negative {
		return "-" + digits
	}
	return digits
}

// Short returns z for a person to read: in full up to four decimals, else to two
// decimals or four significant digits, whichever shows more.
func (z *Num) Short() string {
	if places, ends := z.Places(); ends && places <= 4 {
		return z.Fixed(places)
	}
	return strings.TrimSuffix(strings.TrimRight(z.Fixed(max(3-z.magnitude(), 2)), "0"), ".")
}

// Group puts commas between the thousands of a decimal number.
func Group(decimal string) string {
	start := len(decimal) - len(strings.TrimPrefix(decimal, "-"))
	end := strings.IndexByte(decimal+".", '.')
	for i := end - 3; i > start; i -= 3 {
		decimal = decimal[:i] + "," + decimal[i:]
	}
	return decimal
}
