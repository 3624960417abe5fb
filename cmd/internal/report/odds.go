package report

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"

	"rules/runtime"
)

// Odds is the distribution of one value under one set of rules or, side by side, two.
type Odds struct {
	Formula, Name string
	Before, After *runtime.Odds // Before is nil unless rules are compared and both have the value
}

// PairOdds matches the values of one formula by name. before may be nil.
func PairOdds(formula string, before, after []runtime.Odds) []Odds {
	pairs := make([]Odds, len(after))
	for i := range after {
		pairs[i] = Odds{Formula: formula, Name: after[i].Name, After: &after[i]}
		if j := slices.IndexFunc(before, func(o runtime.Odds) bool { return o.Name == after[i].Name }); j >= 0 && before[j].Outcomes != nil && after[i].Outcomes != nil {
			pairs[i].Before = &before[j]
		}
	}
	return pairs
}

func (o Odds) sides() []*runtime.Odds {
	if o.Before == nil {
		return []*runtime.Odds{o.After}
	}
	return []*runtime.Odds{o.Before, o.After}
}

// oddsRow is an outcome on every side. Its chance of that much or more is nil if it is no number.
type oddsRow struct {
	value           runtime.Value
	chance, atLeast []*big.Rat
}

func rowsOf(sides ...*runtime.Odds) (rows []oddsRow) {
	index := map[string]int{}
	for side, odds := range sides {
		for _, outcome := range odds.Outcomes {
			key := outcome.Value.Exact()
			if _, known := index[key]; !known {
				row := oddsRow{value: outcome.Value}
				for range sides {
					row.chance = append(row.chance, new(big.Rat))
				}
				index[key], rows = len(rows), append(rows, row)
			}
			chance := rows[index[key]].chance[side]
			chance.Add(chance, outcome.Chance)
		}
	}
	if slices.ContainsFunc(rows, func(r oddsRow) bool { _, isBool := r.value.Bool(); return isBool || r.value.IsNumber() }) {
		slices.SortStableFunc(rows, func(a, b oddsRow) int { return a.value.Compare(b.value) })
	}
	for side := range sides {
		above := new(big.Rat)
		for i := len(rows) - 1; i >= 0; i-- {
			if rows[i].value.IsNumber() {
				above = new(big.Rat).Add(above, rows[i].chance[side])
				rows[i].atLeast = append(rows[i].atLeast, above)
			}
		}
	}
	return rows
}

// fractions returns a way to write the chances in rows: over one denominator if that is short, so that
// they compare at a glance. It returns nil if they are too long to read.
func fractions(rows []oddsRow) func(*big.Rat) string {
	const shortBits, readableBits = 16, 64
	common, longest := big.NewInt(1), 0
	for _, row := range rows {
		for _, chance := range row.chance {
			if longest = max(longest, chance.Denom().BitLen()); common.BitLen() <= shortBits {
				shared := new(big.Int).GCD(nil, nil, common, chance.Denom())
				common.Mul(common, shared.Quo(chance.Denom(), shared))
			}
		}
	}
	switch {
	case longest*len(rows[0].chance) > readableBits:
		return nil
	case common.BitLen() > shortBits || common.BitLen() == 1:
		return (*big.Rat).RatString
	case 36%common.Int64() == 0 && common.Int64() > 6:
		common.SetInt64(36) // players of two dice think in 36ths
	}
	return func(chance *big.Rat) string {
		return new(big.Rat).Mul(chance, new(big.Rat).SetInt(common)).RatString() + "/" + common.String()
	}
}

// percent never rounds a chance to the impossible or the certain.
func percent(chance *big.Rat) string {
	switch text := new(big.Rat).Mul(chance, big.NewRat(100, 1)).FloatString(2); {
	case chance.IsInt():
		return strings.TrimSuffix(text, ".00") + "%"
	case text == "0.00":
		return "<0.01%"
	case text == "100.00":
		return ">99.99%"
	default:
		return text + "%"
	}
}

func bar(chance, longest *big.Rat, width int) string {
	share, _ := new(big.Rat).Quo(chance, longest).Float64()
	eighths := max(int(math.Round(share*float64(8*width))), chance.Sign())
	return strings.Repeat("█", eighths/8) + strings.TrimSpace(string([]rune(" ▏▎▍▌▋▊▉")[eighths%8]))
}

func (o Odds) title() string {
	if o.Name == o.Formula {
		return o.Name
	}
	return o.Formula + "." + o.Name
}

// OddsBlocks lays out a table with bars for each value that can vary, after a line for each that cannot.
func OddsBlocks(all []Odds) (blocks []Block) {
	var certain Table
	for _, o := range all {
		var values []string
		for _, side := range o.sides() {
			if len(side.Outcomes) == 1 {
				values = append(values, cmp.Or(side.Outcomes[0].Value.String(), "nothing"))
			}
		}
		switch {
		case o.After.Outcomes == nil:
			blocks = append(blocks, Heading{2, o.title()}, Paragraph(Say("This list can come out in many ways. Ask for it by itself, or for a count of it.", Dim)))
		case len(values) == len(o.sides()):
			certain.Rows = append(certain.Rows, []Line{Say(o.title(), Plain), Say(strings.Join(slices.Compact(values), " → "), Strong)})
		default:
			blocks = append(blocks, o.blocks()...)
		}
	}
	if certain.Rows != nil {
		blocks = append([]Block{Heading{2, "Certain"}, certain}, blocks...)
	}
	return blocks
}

func (o Odds) blocks() []Block {
	sides, longest := o.sides(), new(big.Rat)
	rows := rowsOf(sides...)
	for _, row := range rows {
		longest = slices.MaxFunc(append([]*big.Rat{longest}, row.chance...), (*big.Rat).Cmp)
	}
	fraction, numeric := fractions(rows), rows[0].atLeast != nil
	table := Table{Header: []string{"Value"}, Right: []bool{numeric}, Rows: make([][]Line, len(rows))}
	column := func(title string, right bool, cell func(oddsRow) Line) {
		table.Header, table.Right = append(table.Header, title), append(table.Right, right)
		for i, row := range rows {
			table.Rows[i] = append(table.Rows[i], cell(row))
		}
	}
	for i, row := range rows {
		table.Rows[i] = []Line{Say(clip(cmp.Or(row.value.String(), "nothing"), 60), Plain)}
	}
	var means []string
	for side, odds := range sides {
		name := "Chance"
		if len(sides) > 1 {
			name = [...]string{"Before", "After"}[side]
		}
		if fraction != nil {
			column(name, true, func(r oddsRow) Line { return Say(fraction(r.chance[side]), Plain) })
			name = "%"
		}
		column(name, true, func(r oddsRow) Line {
			if side > 0 && r.chance[0].Cmp(r.chance[1]) != 0 {
				return Say(percent(r.chance[side]), Changed)
			}
			return Say(percent(r.chance[side]), Plain)
		})
		if numeric {
			column("At least", true, func(r oddsRow) Line {
				if r.atLeast == nil {
					return nil
				}
				return Say(percent(r.atLeast[side]), Plain)
			})
		}
		column("", false, func(r oddsRow) Line { return Say(bar(r.chance[side], longest, 24/len(sides)), Dim) })
		if odds.Mean.Exists() {
			means = append(means, odds.Mean.InFull())
		}
	}
	blocks := []Block{Heading{2, o.title()}, table}
	if len(means) == len(sides) {
		blocks = append(blocks, Paragraph{{"Mean ", Plain}, {strings.Join(slices.Compact(means), " → "), Strong}})
	}
	if fraction == nil {
		blocks = append(blocks, Paragraph(Say("The fractions are too long for this table; --format csv has them.", Dim)))
	}
	return blocks
}
