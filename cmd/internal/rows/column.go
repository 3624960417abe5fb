package rows

import (
	"fmt"
	"slices"
	"strings"

	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/runtime"
)

// column is what a heading or a JSON key means.
type column struct {
	heading string
	isName  bool
	inputs  []*runtime.Input // for each design; nil where it has none of this name
	unit    string           // of the bare numbers, where the heading says another than the input's own
}

// splitHeading takes the unit from "tonnage: t" or "Tonnage (t)".
func splitHeading(heading string) (name, unit string) {
	start := strings.LastIndexByte(heading, ']') + 1
	if i := strings.IndexAny(heading[start:], ":("); i >= 0 {
		name, unit = heading[:start+i], heading[start+i+1:]
		if heading[start+i] == '(' {
			unit = strings.TrimSuffix(unit, ")")
		}
		return syntax.Trim(name), syntax.Trim(unit)
	}
	return heading, ""
}

func newColumn(heading string, designs []*runtime.Design) (*column, error) {
	name, unit := splitHeading(syntax.Trim(heading))
	c := &column{heading: heading, isName: strings.EqualFold(name, "name"), inputs: make([]*runtime.Input, len(designs))}
	known := c.isName
	var unknown error
	for i, design := range designs {
		input, err := findInput(design, name)
		if err != nil {
			unknown = err
			continue
		}
		if c.inputs[i], known = input, true; unit != "" && (!isNumber(input) || input.Declaration() == nil || unit != input.Declaration().Type.Unit.String()) {
			if _, err := input.Parse("1 " + unit); err != nil || !isNumber(input) {
				return nil, fmt.Errorf("the column `%s` cannot be in `%s`", name, unit)
			}
			c.unit = unit
		}
	}
	if !known {
		p := runtime.Problems(unknown)[0]
		return nil, runtime.Errorf(p.Hint, "the column `%.60s` sets nothing: %s", heading, p.Message)
	}
	return c, nil
}

// findInput takes an address or, failing that, an input's name or label in plain words.
func findInput(design *runtime.Design, name string) (*runtime.Input, error) {
	input, err := design.Input(name)
	if err == nil {
		return input, nil
	}
	var found []string
	for _, def := range design.Declaration().Inputs {
		if folded := source.Fold(name); folded == source.Fold(def.Path) || def.Label != "" && folded == source.Fold(def.Label) {
			found = append(found, def.Path)
		}
	}
	if len(found) != 1 {
		return nil, err
	}
	return design.Input(found[0])
}

func isNumber(input *runtime.Input) bool {
	return input != nil && (input.Declaration() == nil || input.Declaration().Type.Is(model.Number))
}

func (c *column) isNumber() bool { return c != nil && slices.ContainsFunc(c.inputs, isNumber) }

// sameAs reports whether two columns set one thing.
func (c *column) sameAs(other *column) bool {
	for i, input := range c.inputs {
		if input != nil && other.inputs[i] != nil && input.Same(other.inputs[i]) {
			return true
		}
	}
	return c.isName && other.isName
}

func (c *column) set(design *runtime.Design, input *runtime.Input, text string, mark syntax.DecimalMark) error {
	if c.unit != "" {
		if typed, ok, err := syntax.ReadNumber(text, mark); ok && err == nil && typed.Unit == "" && !typed.Percent {
			text += " " + c.unit
		}
	}
	value, err := input.ParseMarked(text, mark)
	if err != nil {
		return err
	}
	return design.Put(input, value)
}
