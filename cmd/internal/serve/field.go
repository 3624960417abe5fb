package serve

import (
	"slices"
	"strings"

	"rules/lang/model"
	"rules/runtime"
)

// field is one control.
type field struct {
	runtime.Field
	Label    string
	Control  string // "switch", "menu", "picker" or "box"
	Typed    string // what a box holds
	Default  string // and what it shows while empty
	Unit     string
	Range    string
	Choices  []choice
	Inner    []*field // an option's own
	Needs    []string // an option's rules, as written
	Notes    []note
	Involved runtime.Severity // in a rule that does not hold
	owner    *part
}

type choice struct {
	Value, Text string
	Selected    bool
}

func newField(input runtime.Field) *field {
	c, t := &field{Field: input, Label: input.Def.Title(), Control: "box"}, input.Def.Type
	switch {
	case t.Is(model.Bool) && (input.Value.Exists() || input.Def.Kind == model.Option):
		c.Control = "switch"
		for _, check := range input.Def.Scope.Checks {
			if check.Guard == input.Def && !check.Warn {
				c.Needs = append(c.Needs, strings.Join(strings.Fields(check.Cond.Place.Text()), " "))
			}
		}
	case t.List:
		c.fillBox()
	case t.Kind == model.RowOf && len(c.rows()) > mostInMenu:
		c.Control = "picker"
	case t.Kind == model.RowOf || t.Kind == model.Bool || input.Among != nil:
		c.fillMenu()
	default:
		c.fillBox()
	}
	return c
}

// rows lists the rows that the input may take.
func (c *field) rows() []*model.Row {
	table := c.Def.Type.Table
	if c.Among == nil {
		return table.Rows
	}
	var rows []*model.Row
	for _, value := range c.Among {
		if row := table.Find(value.String()); row != nil {
			rows = append(rows, row)
		}
	}
	return rows
}

func (c *field) fillMenu() {
	c.Control = "menu"
	current := c.Value.String()
	add := func(value, text string) { c.Choices = append(c.Choices, choice{value, text, text == current}) }
	if !c.Value.Exists() || c.Optional() {
		add("", model.Dash)
	}
	switch c.Def.Type.Kind {
	case model.RowOf:
		for _, row := range c.rows() {
			add(row.Name, row.Name)
		}
	case model.Bool:
		add("yes", "yes")
		add("no", "no")
	default:
		for _, value := range c.Among {
			add(value.Exact(), value.String())
		}
	}
	if !slices.ContainsFunc(c.Choices, func(o choice) bool { return o.Selected }) {
		add(c.Value.Exact(), current) // it is not allowed, and a broken rule says so
	}
}

func (c *field) fillBox() {
	bare := func(text string) string { return text }
	if unit := c.Value.Unit(); unit != "" && !c.Def.Type.List {
		c.Unit = unit
		bare = func(text string) string { return strings.TrimPrefix(strings.TrimSuffix(text, " "+unit), unit) }
	}
	switch {
	case c.Chosen && c.Def.Type.Is(model.Text):
		c.Typed = c.Value.String()
	case c.Chosen && c.Def.Type.List:
		c.Typed = strings.TrimSuffix(strings.TrimPrefix(c.Value.Exact(), "["), "]")
	case c.Chosen:
		c.Typed = bare(c.Value.Exact())
	case !c.Missing():
		c.Default = bare(c.Value.String())
	}
	switch low, high := bare(c.Low.String()), bare(c.High.String()); {
	case c.Def.Type.List:
		c.Range = "split by ;"
	case c.Low.Exists() && low == high:
		c.Range = "only " + low
	case c.Low.Exists() && c.High.Exists():
		c.Range = low + " to " + high
	case c.Low.Exists():
		c.Range = low + " or more"
	case c.High.Exists():
		c.Range = "at most " + high
	}
}

// On reports whether a switch is on.
func (c *field) On() bool {
	yes, _ := c.Value.Bool()
	return yes
}

// Optional reports whether the input's default is none.
func (c *field) Optional() bool {
	formula := c.Def.Unmodified().Formula
	return formula != nil && formula.Root.Op == model.Const && formula.Root.Value == any(model.None)
}

// Resettable reports whether there is a choice to take back, and a default to return to.
func (c *field) Resettable() bool { return c.Chosen && c.Def.Unmodified().Formula != nil }

// Numeric reports whether the arrow keys should step the value.
func (c *field) Numeric() bool { return c.Def.Type.Is(model.Number) }

// Appendable reports whether the input is a list of rows, to which a picker can add.
func (c *field) Appendable() bool { return c.Def.Type.List && c.Def.Type.Kind == model.RowOf }

// Tip is the label, range and help of a control on a held part's line, where there is no room to print them.
func (c *field) Tip() string {
	if c.owner == nil || c.owner.holder == nil || !slices.Contains(c.owner.Main, c) {
		return ""
	}
	return strings.TrimSpace(strings.TrimSuffix(c.Label+": "+c.Range, ": ") + "\n" + c.Def.Doc)
}

// FullLabel names the input together with the inner part that it belongs to.
func (c *field) FullLabel() string {
	if c.owner == nil || c.owner.holder == nil {
		return c.Label
	}
	return c.owner.Name + ": " + c.Label
}
