// Package stdlib is what every ruleset starts with: the standard units and the built-in functions.
package stdlib

import _ "embed" // for Units

// Units is the rule file that declares the standard units.
//
//go:embed units.rules
var Units string

// Function describes a built-in function. This is the one source of its help.
type Function struct {
	Name    string
	Usage   string
	Doc     string
	Example string // a condition that holds
}

// Functions lists the built-in functions, related ones together.
var Functions = []Function{
	{"round", "round(x, step)", "The nearest multiple of the step; halves go up. A plain number may leave out the step, which is then 1.", "round(2.5) == 3"},
	{"round_up", "round_up(x, step)", "The next multiple of the step towards +∞.", "round_up(17.25 t, 0.5 t) == 17.5 t"},
	{"round_down", "round_down(x, step)", "The next multiple of the step towards -∞.", "round_down(47 / 10) == 4"},
	{"abs", "abs(x)", "The number without its sign.", "abs(-3) == 3"},
	{"mod", "mod(x, divisor)", "What is left after dividing. It has the divisor's sign, as in a spreadsheet.", "mod(7, 3) == 1"},
	{"clamp", "clamp(x, low, high)", "The number, held between two limits.", "clamp(14, 2, 12) == 12"},
	{"sqrt", "sqrt(x)", "The square root.", "sqrt(9 m^2) == 3 m"},
	{"cbrt", "cbrt(x)", "The cube root.", "cbrt(27) == 3"},
	{"log", "log(x, base)", "The logarithm.", "log(8, 2) == 3"},

	{"sum", "sum(list, …)", "The total of numbers or dice; 0 for nothing.", "sum([1, 2], 3) == 6"},
	{"product", "product(list, …)", "Plain numbers multiplied together; 1 for nothing.", "product(n for n in 1..4) == 24"},
	{"min", "min(list, …)", "The lowest. Of nothing, it is an error.", "min(3 t, 500 kg) == 0.5 t"},
	{"max", "max(list, …)", "The highest. Of nothing, it is an error, so write max(list, 0) for a list that may be empty.", "max([], 0) == 0"},
	{"count", "count(list, …)", "How many there are or, of yes/no values, how many are yes.", "count(n > 4 for n in 1..6) == 2"},
	{"any", "any(list, …)", "Whether at least one is yes.", "any(n > 5 for n in 1..6)"},
	{"all", "all(list, …)", "Whether every one is yes; yes for nothing.", "all(n > 0 for n in 1..6)"},
	{"distinct", "distinct(list, …)", "The list with each value once.", "count(distinct([1, 1, 2])) == 2"},
	{"highest", "highest(list, n)", "The n highest numbers, as a list.", "sum(highest([3, 6, 1, 5], 3)) == 14"},
	{"lowest", "lowest(list, n)", "The n lowest numbers, as a list.", "sum(lowest([3, 6, 1, 5], 2)) == 4"},
	{"only", "only(list)", "The one item of a list, or none if it is empty. More than one is an error.", "only(n for n in 1..6 if n ^ 2 == 25) == 5"},
	{"join", "join(list, separator)", "The items as one text, leaving out empty texts. The separator is a comma unless given.", `join([1, 2], "/") == "1/2"`},

	{"exists", "exists(x)", "Whether x is anything but none.", "not exists(none)"},
	{"otherwise", "otherwise(x, fallback)", "x, or the fallback where x is none.", "otherwise(none, 4) == 4"},
	{"base", "base(name)", "A value or input before any modifier.", ""},

	{"dice", "dice(count, sides)", "Dice whose number or size is computed.", "dice(1 + 1, 6) == 2d6"},
	{"roll", "roll(dice)", "Rolls the dice, afresh each time that it is evaluated.", "chance(roll(2d6) == 7) == 1/6"},
	{"repeat", "repeat(n, x)", "A list of n fresh evaluations of x.", "mean(sum(repeat(4, roll(1d6)))) == 14"},
	{"carry", "carry(n, start, x)", "Evaluates x afresh n times and gives the last result. In x, previous is the result so far.", "carry(3, 1, previous * 2) == 8"},
	{"chance", "chance(condition)", "The exact chance that a condition on rolls holds.", "chance(roll(1d6) >= 5) == 1/3"},
	{"mean", "mean(x)", "The exact average of dice, or of a number that depends on rolls.", "mean(2d6 + 3) == 10"},
}
