// Package lint finds what is allowed in a ruleset, but is likely a slip.
// Where it cannot be sure it says nothing, so that a clean ruleset has no warning.
package lint

import (
	"rules/lang/load"
	"rules/lang/model"
	"rules/lang/source"
)

// Layer returns the warnings about one layer of a ruleset that has no errors. The layer
// should be the top one, loaded with its examples, since what they expect counts as used.
func Layer(rules *model.Ruleset, layer *load.Layer) []*source.Diagnostic {
	var log source.Log
	use := usageOf(rules, layer)
	use.warnOfDefs(&log)
	use.warnOfRows(&log)
	warnOfRolls(rules, layer, use, &log)
	return log.Sorted()
}
