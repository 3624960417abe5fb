package runtime_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"rules/runtime"
)

// lines writes a format once for each number from 1 to n. %[1]d is the number, and %[2]d the one before.
func lines(n int, format string) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, format+"%.0[3]s\n", i, i-1, "")
	}
	return text.String()
}

type overLimit struct{ name, rules, design, refusal string }

// hostile is input past each limit, with words of the refusal that it must get.
func hostile() []overLimit {
	return []overLimit{
		{"tower of powers", "part p { x = 9^9^9 }", "", "1,000 digits"},
		{"squaring", "x0 = 99\n" + lines(40, "x%[1]d = x%[2]d * x%[2]d") + "part p { x = x40 }", "", "1,000 digits"},
		{"long number", "part p { x = " + strings.Repeat("9", 100_000) + " }", "", "1,000 digits"},
		{"huge root", "part p { x = sqrt(2) ^ 5000 }", "", "300 digits"},
		{"parts", "part p { part gun { } }", "1000000000 x gun", "10,000 parts"},
		{"parts of parts", "part p { part a { part b { part c { } } } }", "9000 x a { 9000 x b { 9000 x c } }", "10,000 parts"},
		{"lines of parts", "part p { part gun { } }", strings.Repeat("gun\n", 50_000), "10,000 parts"},
		{"brackets", "x = " + strings.Repeat("(", 100_000), "", "limit"},
		{"fewer brackets", "x = " + strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000), "", "300 deep"},
		{"signs", "x = " + strings.Repeat("-", 5000) + "1", "", "300 deep"},
		{"braces", strings.Repeat("part p {\n", 100_000), "", "100 deep"},
		{"braces in a design", "part p { option o }", strings.Repeat("o {\n", 100_000), "100 deep"},
		{"open braces in text", `x = "` + strings.Repeat("{", 3_000_000), "", "never closed"},
		{"quotes", "x = " + strings.Repeat(`“`, 1_000_000), "", "limit"},
		{"statements", lines(300_000, "x%[1]d = 1"), "", "100,000 statements"},
		{"misspelt names", lines(9_000, "value%[1]d = valeu%[1]d"), "", "more than these 100"},
		{"file size", strings.Repeat("# padding\n", 500_000), "", "4 MB"},
		{"repeat in repeat", "part p { x = sum(repeat(9999, sum(repeat(9999, sum(repeat(9999, 1)))))) }", "", "steps"},
		{"lists of lists", "part p { x = repeat(99999, repeat(99999, 1)) }", "", "100,000 items"},
		{"long repeat", "part p { x = repeat(10^30, 1) }", "", "100,000 items"},
		{"rolled repeat in repeat", "part p { x = mean(sum(repeat(999, sum(repeat(999, roll(1d6)))))) }", "", "steps"},
		{"named rolls", "part p { r = repeat(50, roll(1d20))\nx = mean(max(r)) }", "", "outcomes"},
		{"many names", lines(40, "r%[1]d = roll(1d6)") + "part p { x = mean(0" + strings.ReplaceAll(lines(40, "+ r%[1]d"), "\n", " ") + ") }", "", "steps"},
		{"many dice", "part p { x = mean(roll(5000d20)) }", "", "steps"},
		{"large dice", "part p { x = mean(roll(1d1000000)) }", "", "outcomes"},
		{"too many dice", "x = 99999999d6", "", "1,000,000"},
		{"random walk", "part p { x = mean(carry(99999, 0, previous + roll(1d6))) }", "", "steps"},
		{"doubling functions", "f0(n) = n\n" + lines(60, "f%[1]d(n) = f%[2]d(n) + f%[2]d(n + 1)") + "part p { x = f60(1) }", "", "steps"},
		{"doubling text", "t0 = \"ab\"\n" + lines(60, `t%[1]d = "{t%[2]d}{t%[2]d}"`) + "part p { x = t60 }", "", "100,000 bytes"},
		{"doubling lists", "l0 = [1]\n" + lines(60, "l%[1]d = [l%[2]d, l%[2]d]") + "part p { x = l60 }", "", "100,000 items"},
		{"long lists in a list", "l = [n for n in 1..99999]\npart p { x = sum(count(l) + count([l]) for n in l) }", "", "steps"},
		{"long fractions", "part p { x = sum(sum(1 / (k + 10^300) - 1 / (k + 10^300) for k in 1..9999) for n in 1..9999) }", "", "steps"},
		{"deep chain", "x0 = 1\n" + lines(60_000, "x%[1]d = x%[2]d + 1") + "part p { x = x60000 }", "", "deep"},
		{"deep chain, backwards", lines(60_000, "x%[2]d = x%[1]d + 1") + "x60000 = 1\npart p { x = x0 }", "", "deep"},
		{"cell that reads itself", "table t {\n| k | v(n): number |\n| a | t.a.v(n + 1) + t.a.v(n) |\n}\npart p { x = t.a.v(1) }", "", "deep"},
		{"parts like their holder", "part p {\n" + lines(30, "part q%[1]d like p { }") + "}", "", "50,000 declarations"},
		{"crossing ranges", "table t by a, b, c {\n| a | b | c |\n" + lines(3000, "| %[1]d.. | %[1]d.. | %[1]d.. |") + "}", "", "2,000,000 cases"},
		{"comparing long fractions", "r = [7^1000 / 3^2000 + n for n in 1..1000]\npart p { x = count(max(r) for n in 1..99999) }", "", "steps"},
		{"comparing lists", "r = [n for n in 1..99999]\npart p { x = count(r == r for n in r) }", "", "steps"},
		{"printing lists", "r = [n for n in 1..99999]\npart p {\n" + lines(2000, "x%[1]d = r") + "}", "", "steps"},
		{"a call that holds itself", "f(n) { v = f(n), r = roll(1d2) }\npart p { x = mean(count(repeat(2, f(1)))) }", "", "limit"},
		{"vanishing root", "part p { x = sqrt(2) / 10^200 / 10^200 }", "", "300 digits"},
		{"large parts", "part p { part gun {\n" + lines(5000, "x%[1]d = 1") + "} }", "9000 x gun", "10,000 parts"},
		{"long sheet", "part p { part gun {\n" + lines(400, "x%[1]d = 1") + "} }", strings.Repeat("gun\n", 2000), "steps"},
		{"defaults", "table t {\n| k |" + strings.ReplaceAll(lines(900, "c%[1]d = 1 |"), "\n", "") + "\n}\nextend table t {\n| k |\n" + lines(9000, "| r%[1]d |") + "}", "", "2,000,000 cells"},
		{"units", "unit u0\n" + lines(50, "unit u%[1]d = 99 u%[2]d^12") + "x = 1 u50 + 1 u0", "", "limit"},
		{"a design that holds itself", "part p { part q like p { } }", `q from "d.veh"`, "holds itself"},
	}
}

func refusalOf(rules, design string) string {
	files := fstest.MapFS{
		"r.rules": {Data: []byte("ruleset \"R\"\n" + rules)},
		"d.veh":   {Data: []byte("design p \"D\"\nuse \"./r\"\n" + design)},
	}
	d, err := (&runtime.Library{FS: files}).Open("d.veh")
	if err == nil {
		err = &runtime.Error{Problems: d.Evaluate().Problems()}
	}
	return err.Error()
}

func TestInputPastALimitIsRefused(t *testing.T) {
	for _, c := range hostile() {
		t.Run(c.name, func(t *testing.T) {
			if got := refusalOf(c.rules, c.design); !strings.Contains(got, c.refusal) {
				t.Errorf("got %.300q, want %q", got, c.refusal)
			}
		})
	}
}

// BenchmarkRefusal shows how long each refusal takes, and how much it allocates.
func BenchmarkRefusal(b *testing.B) {
	for _, c := range hostile() {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				refusalOf(c.rules, c.design)
			}
		})
	}
}
