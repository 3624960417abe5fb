package blk

import (
	"fmt"
	"strings"

	"rules/lang/syntax"
)

// partOrder is the order of the paragraphs of a design.
var partOrder = []string{"armor", "weapon", "ammo", "equipment", "bay"}

// design gathers the lines of a .veh file.
type design struct {
	name    string
	choices []string
	parts   map[string][]string // the distinct lines for each kind of inner part
	counts  map[string]int      // how often each line was held
}

func newDesign() *design {
	return &design{parts: map[string][]string{}, counts: map[string]int{}}
}

func (d *design) set(input, value string) { d.choices = append(d.choices, input+" = "+value) }

func (d *design) choose(option string, settings ...string) {
	d.choices = append(d.choices, option+braces(settings))
}

func (d *design) hold(part, first string, settings ...string) {
	text := part + " " + first + braces(settings)
	if d.counts[text]++; d.counts[text] == 1 {
		d.parts[part] = append(d.parts[part], text)
	}
}

func (d *design) veh(layers []string) string {
	uses := syntax.Quote(ruleset)
	for _, layer := range layers {
		uses += ", " + syntax.Quote(layer)
	}
	var b strings.Builder
	fmt.Fprintf(&b, "design vehicle %s\nuse %s\n\n%s\n", syntax.Quote(d.name), uses, strings.Join(d.choices, "\n"))
	for _, part := range partOrder {
		for i, text := range d.parts[part] {
			if i == 0 {
				b.WriteString("\n")
			}
			if n := d.counts[text]; n > 1 {
				fmt.Fprintf(&b, "%d x ", n)
			}
			b.WriteString(text + "\n")
		}
	}
	return b.String()
}

func braces(settings []string) string {
	if len(settings) == 0 {
		return ""
	}
	return " { " + strings.Join(settings, ", ") + " }"
}
