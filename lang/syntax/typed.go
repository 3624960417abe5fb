package syntax

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"rules/stdlib/num"
)

// DecimalMark says how the numbers of a file are written.
type DecimalMark uint8

// The decimal marks. Only a CSV file that is not split by commas can have another than Point.
const (
	Point     DecimalMark = iota // 1,500.25
	Comma                        // 1.500,25
	Unsettled                    // nothing in the file says which
)

// Typed is a number that stands alone, as a person types it or a sheet prints it.
type Typed struct {
	Value   *num.Num
	Percent bool
	Unit    string // what stands around the digits, which may turn out to be no unit
}

var typedNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[~≈]?\s*([-+−–]?)(\p{Sc}?)\p{Zs}?([-+−–]?)` + // signs and currency
		`(\d{1,3}(?:\p{Zs}\d{3})+(?:[.,]\d+)?\b|(?:\d|[.,]\d)(?:[.,_]?\d)*)` + // digits
		`(?:[eE]([-+]?\d{1,3})\b)?(?:/(\d+))?[\s\p{Zs}]*(%?)[\s\p{Zs}]*(.*)$`) // exponent, fraction, percent, unit
})

// ReadNumber reads a number that stands alone. It reports false for text that does not open
// with one, and an error for digits that have two readings or none.
func ReadNumber(text string, mark DecimalMark) (Typed, bool, error) {
	if mark == Point {
		if n, ok := num.Parse(text); ok {
			return Typed{Value: n}, true, nil
		}
	}
	match := typedNumber().FindStringSubmatch(text)
	if match == nil || match[1] != "" && match[3] != "" {
		return Typed{}, false, nil
	}
	sign, currency, digits, exponent, below, percent, rest := match[1]+match[3], match[2], match[4], match[5], match[6], match[7], match[8]
	n, err := readDigits(digits, mark)
	if err != nil {
		return Typed{}, true, err
	}
	if power, _ := strconv.Atoi(exponent); power != 0 {
		scale, _ := new(num.Num).Pow(num.Int(10), num.Int(int64(power))) // three digits are within the limit
		n.Mul(n, scale)
	}
	if divisor, ok := num.Parse(below); below != "" && (!ok || n.Div(n, divisor) == nil) {
		return Typed{}, true, num.ErrDivideByZero
	}
	if percent != "" {
		n.Div(n, num.Int(100))
	}
	if sign != "" && sign != "+" {
		n.Neg(n)
	}
	if n.TooLarge() {
		return Typed{}, true, num.ErrTooLarge
	}
	return Typed{n, percent != "", strings.TrimSpace(currency + " " + rest)}, true, nil
}

func readDigits(digits string, mark DecimalMark) (*num.Num, error) {
	asPoint, pointOK := ungroup(digits, ",", ".")
	asComma, commaOK := ungroup(digits, ".", ",")
	plain := asPoint
	switch {
	case mark == Unsettled && pointOK && commaOK && asPoint != asComma:
		return nil, fmt.Errorf("`%s` could be %s or %s, and no other number in this file settles it; leave out the thousands mark, or add a decimal", digits, asPoint, asComma)
	case commaOK && (mark == Comma || mark == Unsettled && !pointOK):
		plain = asComma
	case mark == Comma:
		return nil, fmt.Errorf("`%s` has a decimal point, but other numbers in this file have a decimal comma", digits)
	case !pointOK && commaOK:
		return nil, fmt.Errorf("`%s` is not clear: write decimals with a point, as in %s", digits, asComma)
	case !pointOK:
		return nil, fmt.Errorf("`%.40s` is not a number: commas group digits in threes, and there is one decimal point", digits)
	}
	n, ok := num.Parse(plain)
	if !ok {
		return nil, num.ErrTooLarge
	}
	return n, nil
}

// ungroup rewrites digits with no grouping and a decimal point, if they are well formed for these marks.
func ungroup(digits, thousands, decimal string) (string, bool) {
	whole, fraction, cut := strings.Cut(digits, decimal)
	groups := strings.Split(whole, thousands)
	for i, group := range groups {
		if len(groups) > 1 && (i > 0 && len(group) != 3 || i == 0 && (group == "" || len(group) > 3 || group[0] == '0')) {
			return "", false
		}
	}
	if strings.ContainsAny(fraction, ".,") {
		return "", false
	}
	if whole = strings.Join(groups, ""); cut {
		whole += "." + fraction
	}
	return strings.Map(func(r rune) rune {
		if r == '.' || r >= '0' && r <= '9' {
			return r
		}
		return -1
	}, whole), true
}

// MarkShown returns the decimal mark that a cell proves, or Unsettled.
func MarkShown(cell string) DecimalMark {
	if !strings.ContainsAny(cell, ".,") {
		return Unsettled
	}
	match := typedNumber().FindStringSubmatch(cell)
	if match == nil || match[8] != "" && !IsCurrency(match[8]) {
		return Unsettled
	}
	_, point := ungroup(match[4], ",", ".")
	_, comma := ungroup(match[4], ".", ",")
	switch {
	case point == comma:
		return Unsettled
	case point:
		return Point
	}
	return Comma
}

// ReadBool reads yes or no, as people and spreadsheets write them.
func ReadBool(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "yes", "true":
		return true, true
	case "no", "false":
		return false, true
	}
	return false, false
}

// ReadsAsNone reports whether text is the word none or the dash that is printed for it.
func ReadsAsNone(text string) bool {
	return text == "-" || text == "–" || text == "—" || text == "−" || strings.EqualFold(text, "none")
}

// Trim removes the spaces, visible or not, around text.
func Trim(text string) string { return strings.TrimFunc(text, isSpace) }
