// Package rulebook describes a ruleset to its users: as lists to look names up in, as a
// rulebook to read, and as the commented files that a design or a house rule starts from.
package rulebook

import (
	"slices"
	"strings"

	"rules/lang/model"
	"rules/lang/syntax"
	"rules/runtime"
)

// declarations yields the declarations of a block and of its options and `when` blocks, but not of its parts or functions.
func declarations(block *model.Block) (defs []*model.Def) {
	for _, def := range block.Order {
		if defs = append(defs, def); def.Inner != nil && def.Inner.Scope == block.Scope {
			defs = append(defs, declarations(def.Inner)...)
		}
	}
	return defs
}

// Names returns what a formula about a part can name: the part's declarations, then those at the top. part may be empty.
func Names(rules *runtime.Ruleset, part string) (defs []*model.Def) {
	top := rules.Model().Top.Block
	if def := top.Members[syntax.Key(part)]; def != nil && def.Inner != nil {
		defs = declarations(def.Inner)
	}
	return append(defs, declarations(top)...)
}

// Rolls reports whether a value or function rolls dice.
func Rolls(def *model.Def) bool {
	return def.Random || def.Kind == model.Function && slices.ContainsFunc(def.Inner.Scope.Slots, func(d *model.Def) bool { return d.Random })
}

// Signature returns a declaration's path, with a function's parameters: hit(arc).
func Signature(def *model.Def) string {
	if def.Kind != model.Function {
		return def.Path
	}
	var params []string
	for _, param := range def.Inner.Scope.Params {
		params = append(params, param.Name)
	}
	return def.Path + "(" + strings.Join(params, ", ") + ")"
}
