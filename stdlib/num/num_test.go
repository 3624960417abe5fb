package num

import (
	"flag"
	"math"
	"math/big"
	"os"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "3000")
	os.Exit(m.Run())
}

// pair is one value, as ours and as math/big has it.
type pair struct {
	ours *Num
	big  *big.Rat
}

// fractions come in every size, so that each fast path meets its overflow.
var fractions = rapid.Custom(func(t *rapid.T) pair {
	sized := func(label string) int64 {
		return rapid.Int64().Draw(t, label) >> rapid.IntRange(0, 63).Draw(t, "shift")
	}
	n, d := sized("n"), max(sized("d")&math.MaxInt64, 1)
	return pair{new(Num).Div(Int(n), Int(d)), big.NewRat(n, d)}
})

func floor(r *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(r.Num(), r.Denom())) }

func TestArithmeticMatchesMathBig(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := fractions.Draw(t, "x")
		for range 6 {
			y, z, want := fractions.Draw(t, "y"), new(Num), new(big.Rat)
			if got, want := Cmp(x.ours, y.ours), x.big.Cmp(y.big); got != want {
				t.Fatalf("Cmp(%s, %s) = %d", x.big, y.big, got)
			}
			switch op := rapid.IntRange(0, 6).Draw(t, "op"); {
			case op == 0:
				z.Add(x.ours, y.ours)
				want.Add(x.big, y.big)
			case op == 1:
				z.Sub(x.ours, y.ours)
				want.Sub(x.big, y.big)
			case op == 2:
				z.Mul(x.ours, y.ours)
				want.Mul(x.big, y.big)
			case y.big.Sign() == 0:
				if z.Div(x.ours, y.ours) != nil {
					t.Fatal("a division by zero gave a number")
				}
				continue
			case op == 3 || y.big.Sign() < 0:
				z.Div(x.ours, y.ours)
				want.Quo(x.big, y.big)
			case op == 4:
				z.Round(x.ours, y.ours, Down)
				want.Mul(floor(want.Quo(x.big, y.big)), y.big)
			case op == 5:
				z.Round(x.ours, y.ours, Up)
				want.Neg(want.Mul(floor(want.Neg(want.Quo(x.big, y.big))), y.big))
			default:
				z.Round(x.ours, y.ours, Nearest)
				want.Mul(floor(want.Add(want.Quo(x.big, y.big), big.NewRat(1, 2))), y.big)
			}
			if z.String() != want.RatString() || z.Whole() != want.IsInt() || z.Sign() != want.Sign() {
				t.Fatalf("from %s and %s: got %s, want %s", x.big, y.big, z, want)
			}
			x = pair{z, want}
		}
	})
}

func TestDecimalsKeepFifteenDigits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := fractions.Draw(t, "x")
		text := string(x.ours.AppendDecimal(nil))
		back, ok := new(big.Rat).SetString(text)
		if !ok {
			t.Fatalf("%q is no number", text)
		}
		allowed := new(big.Rat).Abs(new(big.Rat).Mul(x.big, big.NewRat(1, 1e15)))
		if _, ends := x.big.FloatPrec(); ends {
			allowed.SetInt64(0)
		}
		if back.Abs(back.Sub(back, x.big)).Cmp(allowed) > 0 {
			t.Fatalf("%s printed as %s", x.big, text)
		}
	})
}

func TestPerfectRootsAreExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, degree := fractions.Draw(t, "x"), rapid.Int64Range(1, 7).Draw(t, "degree")
		power, want := big.NewRat(1, 1), new(big.Rat).Abs(x.big)
		for range degree {
			power.Mul(power, want)
		}
		root, err := new(Num).Pow(new(Num).SetRat(power), Fraction(1, degree))
		if err != nil || root.String() != want.RatString() {
			t.Fatalf("root %d of %s: got %s, %v", degree, power, root, err)
		}
	})
}

func TestPrinting(t *testing.T) {
	for _, c := range []struct {
		n     *Num
		short string
		tenth string
	}{
		{Int(2640800), "2,640,800", "2640800.0"},
		{Fraction(34317, 4), "8,579.25", "8579.3"},
		{Fraction(-1, 4), "-0.25", "-0.2"},
		{Fraction(7, 108), "0.06481", "0.1"},
		{Fraction(-1, 30), "-0.03333", "0.0"},
		{Fraction(275000, 3), "91,666.67", "91666.7"},
		{Fraction(9999999, 100000), "100", "100.0"},
	} {
		if short, tenth := Group(c.n.Short()), c.n.Fixed(1); short != c.short || tenth != c.tenth {
			t.Errorf("%s: got %s and %s, want %s and %s", c.n, short, tenth, c.short, c.tenth)
		}
	}
}
