package cli

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"rules/cmd/internal/compare"
	"rules/cmd/internal/rulebook"
	"rules/cmd/internal/workspace"
	"rules/lang/load"
	"rules/lang/source"
	"rules/runtime"
)

// subjectArgs name the design and the formulas that a command is about.
type subjectArgs struct {
	Design   string   `arg:"" predictor:"subject" help:"A .veh or .blk file, or a ruleset for what needs no design."`
	Formulas []string `arg:"" name:"formula" optional:"" predictor:"formula" help:"A name or a formula; quote it if it has spaces or brackets."`
	designFlags
	Show []string `sep:"none" placeholder:"FORMULA" predictor:"formula" help:"One more formula. Repeats."`
}

// formulas returns the formulas asked about. With none, its error offers some.
func (s subjectArgs) formulas(design *runtime.Design, random bool) ([]string, error) {
	if all := slices.Concat(s.Formulas, s.Show); all != nil {
		return all, nil
	}
	problem := runtime.Problem{Severity: runtime.SeverityError, Message: "name a value or a formula after the design"}
	if names := offers(design, random); names != nil {
		problem.Hint = "for example: " + source.FirstOf(names)
	}
	return nil, &runtime.Error{Problems: []runtime.Problem{problem}}
}

// offers names what there is to roll, or else the design's main figures.
func offers(design *runtime.Design, random bool) (names []string) {
	if !random {
		for _, line := range design.Evaluate().Sheet().Headlines() {
			names = append(names, line.Formula())
		}
		return names
	}
	for _, def := range rulebook.Names(design.Ruleset(), design.Part()) {
		if rulebook.Rolls(def) {
			names = append(names, rulebook.Signature(def))
		}
	}
	return names
}

// readSubject reads a design or, given a ruleset, makes an empty one of its top.
func readSubject(library *runtime.Library, name string, with []string) (*runtime.Design, error) {
	if info, err := fs.Stat(library.FS, load.Join(library.Dir, name)); workspace.IsDesign(name) || err == nil && !info.IsDir() && !workspace.HasExt(name, ".rules") {
		return workspace.Open(library, name, with...)
	}
	rules, err := library.Load(append([]string{name}, with...)...)
	if err != nil {
		return nil, err
	}
	return rules.NewDesign("", rules.Layers()[len(rules.Layers())-1].Title)
}

// open reads the subject, and applies --with and --set.
func (s subjectArgs) open(a *app) (*runtime.Design, error) {
	design, err := readSubject(a.library(), s.Design, s.With)
	side := compare.Side{Design: design, Err: err}
	if setBoth(&compare.Side{}, &side, s.Set); side.Err == nil {
		a.tell(design.Ruleset().Warnings())
	}
	return side.Design, side.Err
}

// setBoth applies each --set to each side that has the name. Only a mistake after the change is an error,
// since the change may be what brings the value. A side with no design is left alone.
func setBoth(before, after *compare.Side, settings []string) {
	if after.Err != nil {
		return
	}
	var problems []runtime.Problem
	for _, setting := range settings {
		taken := before.Design != nil && set(before.Design, setting) == nil
		if err := set(after.Design, setting); !taken || !errors.Is(err, runtime.ErrNoSuchInput) {
			problems = append(problems, runtime.Problems(err)...)
		}
	}
	for i := range problems {
		problems[i].Message = "--set: " + problems[i].Message
	}
	if problems != nil {
		after.Err = &runtime.Error{Problems: problems}
	}
}

// withoutCopies returns a library in which the built-in rulesets are not replaced by the user's copies of them.
func withoutCopies(library *runtime.Library) *runtime.Library {
	return &runtime.Library{FS: copyHider{shelves: library.Path, builtin: library.Builtin}, Dir: library.Dir, Path: library.Path, Builtin: library.Builtin}
}

type copyHider struct {
	runtime.Disk
	shelves []string // besides the folders named rulesets
	builtin fs.FS
}

// Stat is how a ruleset is looked for.
func (h copyHider) Stat(name string) (fs.FileInfo, error) {
	if shelf := path.Dir(name); path.Base(shelf) == "rulesets" || slices.Contains(h.shelves, shelf) {
		if _, err := fs.Stat(h.builtin, strings.ToLower(strings.TrimSuffix(path.Base(name), ".rules"))); err == nil {
			return nil, fs.ErrNotExist
		}
	}
	return h.Disk.Stat(name)
}
