// Package blk reads MegaMek's .blk vehicle files as designs under the ruleset battletech.
//
// It only translates: a file's choices become the lines of a .veh, and every weight, price and
// rule is left to the ruleset. What it must know of an item, it reads from the ruleset's tables.
package blk

import (
	"slices"

	"rules/runtime"
)

const ruleset = "battletech"

// Import is a .blk file as a design.
type Import struct {
	Design *runtime.Design
	text   *design
}

// Veh gives the text of a .veh file for the same design, which uses these further layers.
func (i Import) Veh(layers ...string) string { return i.text.veh(layers) }

// Open reads a .blk file, under further layers.
func Open(library *runtime.Library, file string, with ...string) (Import, error) {
	text, err := library.Read(file)
	if err != nil {
		return Import{}, err
	}
	return Parse(library, file, text, with...)
}

// Parse is Open for text that stands in place of the file's.
func Parse(library *runtime.Library, file, text string, with ...string) (Import, error) {
	// An empty design finds the very rules that the finished one will, with any items that the layers add.
	empty, err := library.Parse(file, newDesign().veh(nil), with...)
	if err != nil {
		return Import{}, err
	}
	r := &reader{file: split(empty.File, text), catalog: catalog{empty.Ruleset().Model()}, design: newDesign()}
	if r.isCombatVehicle() {
		r.readChassis()
		r.readItems()
		r.readBays()
	}
	slices.SortStableFunc(r.problems, func(a, b runtime.Problem) int { return a.Line - b.Line })
	if r.failed {
		return Import{}, &runtime.Error{Problems: r.problems}
	}

	design, err := library.Parse(file, r.design.veh(nil), with...)
	if err != nil {
		return Import{}, withoutLines(err, empty.File)
	}
	design.Warnings = r.problems
	return Import{design, r.design}, nil
}

// reader carries one file from its blocks to its design.
type reader struct {
	*file
	catalog catalog
	design  *design
	clan    bool // the chassis is
}

// withoutLines keeps a mistake in the converted text from pointing at an unrelated line of the file.
func withoutLines(err error, file string) error {
	problems := slices.Clone(runtime.Problems(err))
	for i, p := range problems {
		if p.File == file {
			problems[i].Location, problems[i].Related = runtime.Location{File: file}, nil
		}
	}
	return &runtime.Error{Problems: problems}
}
