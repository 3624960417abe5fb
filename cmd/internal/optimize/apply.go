package optimize

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rules/cmd/internal/edit"
	"rules/runtime"
)

// Apply makes the candidate's settings in the text of the design that was searched.
// A setting can change which part another address picks, so their order matters.
func (c Candidate) Apply(file *edit.File) error {
	var counts, inputs, names, removals []runtime.Named
	for _, setting := range c.Settings {
		input, err := c.Design.Input(setting.Name)
		if err != nil {
			return err
		}
		switch def := input.Declaration(); {
		case def == nil && setting.Value.Exact() == "0":
			removals = append(removals, setting)
		case def == nil:
			counts = append(counts, setting)
		case def == def.Scope.FirstInput():
			names = append(names, setting)
		default:
			inputs = append(inputs, setting)
		}
	}
	slices.SortStableFunc(removals, func(a, b runtime.Named) int {
		return cmp.Or(cmp.Compare(strings.Count(b.Name, "]."), strings.Count(a.Name, "].")), cmp.Compare(placeIn(b.Name), placeIn(a.Name)))
	})
	for _, setting := range slices.Concat(counts, inputs, names, removals) {
		if slices.ContainsFunc(removals, func(part runtime.Named) bool { return strings.HasPrefix(setting.Name, part.Name+".") }) {
			continue
		}
		if err := file.Set(setting.Name, setting.Value.Exact()); err != nil {
			return err
		}
	}
	return nil
}

// placeIn returns the 2 of gun[2], or else 0.
func placeIn(address string) int {
	place, _ := strconv.Atoi(strings.TrimSuffix(address[strings.LastIndexByte(address, '[')+1:], "]"))
	return place
}
