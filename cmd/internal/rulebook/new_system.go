package rulebook

import (
	_ "embed" // for the files of a new system
	"strings"

	"rules/lang/syntax"
)

var (
	//go:embed system.rules.txt
	systemRules string
	//go:embed system.veh.txt
	systemDesign string
)

// NewSystem writes a small working ruleset to make one's own, and a design that uses it by name.
func NewSystem(title, name string) (rules, design string) {
	fill := strings.NewReplacer(`"TITLE"`, syntax.Quote(title), `"NAME"`, syntax.Quote(name), "NAME", name)
	return fill.Replace(systemRules), fill.Replace(systemDesign)
}
