package runtime

import (
	"maps"
	"slices"

	"rules/lang/model"
	"rules/lang/source"
)

// offers gathers what a design can set in a block and its options: the path of each, by its name and by its label.
func offers(block *model.Block, prefix string, paths map[string]string) {
	for _, def := range block.Order {
		if def.Kind == model.Option || def.Kind == model.When {
			offers(def.Inner, prefix+def.Name+".", paths)
		}
	}
	for _, def := range block.Order {
		if def.Kind == model.Input || def.Kind == model.Option || def.Kind == model.Ruling || def.Kind == model.Part && def.Scope.Def != nil {
			if _, taken := paths[def.Title()]; !taken {
				paths[def.Title()] = prefix + def.Name
			}
			paths[def.Name] = prefix + def.Name
		}
	}
}

// noSuchChoice reports a design's unknown name, with what the player may have meant.
func noSuchChoice(rules *model.Ruleset, block *model.Block, at source.Place, rulings bool) *source.Diagnostic {
	word, owner, paths := at.Text(), "these rules have", map[string]string{}
	if block.Def != nil {
		owner = "`" + block.Def.Name + "` has"
	}
	mistake := source.Errorf(at, "%s no input, option or inner part `%s`", owner, word)
	hasRow := func(input *model.Def) bool {
		return input != nil && input.Type.Is(model.RowOf) && input.Type.Table.Find(word) != nil
	}
	if rulings {
		offers(rules.Top.Block, "", paths)
	}
	offers(block, "", paths)
	if path := paths[word]; path != "" {
		return mistake.Hintf("did you mean `%s`?", path)
	}
	if i := slices.IndexFunc(block.Scope.Inputs, hasRow); i >= 0 {
		return mistake.Hintf("did you mean `%s = %s`?", block.Scope.Inputs[i].Path, word)
	}
	if i := slices.IndexFunc(block.Scope.Parts, func(part *model.Def) bool { return hasRow(part.Inner.Scope.FirstInput()) }); i >= 0 {
		return mistake.Hintf("did you mean `%s %q`?", block.Scope.Parts[i].Name, word)
	}
	if path := paths[source.Nearest(word, slices.Collect(maps.Keys(paths)))]; path != "" {
		return mistake.Hintf("did you mean `%s`?", path)
	}
	return mistake.Hintf("`rules list` shows what there is to choose")
}
