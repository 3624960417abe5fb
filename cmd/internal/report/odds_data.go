package report

import "rules/runtime"

// OddsData is a distribution for programs.
type OddsData struct {
	Formula string `json:"formula"`
	Name    string `json:"name"`
	Distribution
	Before *Distribution `json:"before,omitempty"`
}

// Distribution is one side of OddsData.
type Distribution struct {
	Unit     string        `json:"unit,omitempty"`
	Mean     runtime.Value `json:"mean"`
	Outcomes []OutcomeData `json:"outcomes"`
}

// OutcomeData has each chance as a fraction in its lowest terms, and as the nearest float.
type OutcomeData struct {
	Value           runtime.Value `json:"value"`
	Fraction        string        `json:"fraction"`
	Chance          float64       `json:"chance"`
	AtLeastFraction string        `json:"at_least_fraction,omitempty"`
	AtLeast         float64       `json:"at_least,omitempty"`
}

func distribution(odds *runtime.Odds) *Distribution {
	if odds == nil {
		return nil
	}
	d := &Distribution{Mean: odds.Mean}
	for _, row := range rowsOf(odds) {
		d.Unit = row.value.Unit()
		outcome := OutcomeData{Value: row.value, Fraction: row.chance[0].RatString()}
		if outcome.Chance, _ = row.chance[0].Float64(); row.atLeast != nil {
			outcome.AtLeastFraction = row.atLeast[0].RatString()
			outcome.AtLeast, _ = row.atLeast[0].Float64()
		}
		d.Outcomes = append(d.Outcomes, outcome)
	}
	return d
}

// Data returns the odds for programs.
func (o Odds) Data() OddsData {
	return OddsData{o.Formula, o.Name, *distribution(o.After), distribution(o.Before)}
}

// OddsTable returns odds for a spreadsheet. A fraction takes two cells, since 1/6 in one would turn into a date.
func OddsTable(all []Odds) Table {
	table := Table{Header: []string{"formula", "name", "side", "value", "unit", "ways", "out_of", "chance", "at_least"}}
	for _, o := range all {
		for i, odds := range o.sides() {
			side := ""
			if o.Before != nil {
				side = [...]string{"before", "after"}[i]
			}
			for _, row := range rowsOf(odds) {
				var atLeast any = ""
				chance, _ := row.chance[0].Float64()
				if row.atLeast != nil {
					atLeast, _ = row.atLeast[0].Float64()
				}
				table.Rows = append(table.Rows, Cells(o.Formula, o.Name, side, row.value, row.value.Unit(), row.chance[0].Num(), row.chance[0].Denom(), chance, atLeast))
			}
		}
	}
	return table
}
