package serve

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"rules/cmd/internal/workspace"
	"rules/runtime"
)

// maxEntries bounds the walk, in case the folder served is a whole home folder.
const maxEntries = 50_000

// folder is the served folder between two changes. Its costlier facts are worked out when first needed.
type folder struct {
	library   *runtime.Library
	version   string
	designs   []string // from the folder, with forward slashes
	ruleFiles []string
	cutShort  bool

	entries func() []*entry
	offers  func() []offer
	needs   func() map[string]bool // the paths that its designs name

	comparisons sync.Map // a layer's Ref, to a func() *compare.Summary that does its work once
}

func newFolder(library *runtime.Library, version string) *folder {
	f := &folder{library: library, version: version}
	f.entries, f.offers, f.needs = sync.OnceValue(f.evaluateAll), sync.OnceValue(f.findOffers), sync.OnceValue(f.findNeeds)
	seen := 0
	_ = workspace.Walk(library.FS, library.Dir, func(name string, entry fs.DirEntry, err error) error {
		if seen++; seen > maxEntries {
			f.cutShort = true
			return fs.SkipAll
		}
		if err != nil || name == library.Dir {
			return nil // a folder that cannot be listed has nothing to show
		}
		name = strings.TrimPrefix(name, library.Dir+"/")
		switch {
		case entry.IsDir():
		case workspace.HasExt(name, ".rules"):
			f.ruleFiles = append(f.ruleFiles, name)
		case workspace.IsDesign(name):
			if entry.Type().IsRegular() || f.holds(name) {
				f.designs = append(f.designs, name)
			}
		}
		return nil
	})
	return f
}

func (f *folder) holds(name string) bool {
	_, err := f.osPath(name)
	return err == nil
}

func (f *folder) findNeeds() map[string]bool {
	needs := map[string]bool{}
	for _, file := range f.designs {
		if !workspace.HasExt(file, ".veh") {
			continue
		}
		text, _ := f.library.Read(file) // one that cannot be read needs nothing
		for _, named := range f.pathsNamed(file, text) {
			needs[named] = true
		}
	}
	return needs
}

// offer is a ruleset that a design in the folder could use.
type offer struct {
	Ref   string // as a design at the top of the folder names it
	Rules *runtime.Ruleset
	Err   error
}

// Top returns the layer that the offer names.
func (o offer) Top() runtime.Layer {
	layers := o.Rules.Layers()
	return layers[len(layers)-1]
}

// refFrom returns the offer's name for a design in a folder below the top.
func (o offer) refFrom(dir string) string {
	relative, err := filepath.Rel(dir, o.Ref)
	if relative = filepath.ToSlash(relative); err != nil || !strings.HasPrefix(o.Ref, "./") {
		return o.Ref
	} else if strings.HasPrefix(relative, ".") {
		return relative
	}
	return "./" + relative
}

func (f *folder) findOffers() (offers []offer) {
	for _, ref := range append(f.ownRulesets(), f.library.Names()...) {
		rules, err := f.library.Load(ref)
		o := offer{ref, rules, err}
		// A ruleset on a shelf inside the folder is found twice. Its bare name, which comes later, travels better.
		if i := slices.IndexFunc(offers, func(other offer) bool { return err == nil && other.Err == nil && other.Top().Origin == o.Top().Origin }); i >= 0 {
			offers[i] = o
		} else {
			offers = append(offers, o)
		}
	}
	return offers
}

// ownRulesets names the rulesets in the folder: by their folder where that is one, or is named after its one file.
func (f *folder) ownRulesets() (refs []string) {
	isRuleset := map[string]bool{}
	for _, file := range f.ruleFiles {
		dir := path.Dir(file)
		if _, known := isRuleset[dir]; !known {
			isRuleset[dir] = workspace.IsRuleset(f.library.FS, path.Join(f.library.Dir, dir))
		}
		alone := !slices.ContainsFunc(f.ruleFiles, func(other string) bool { return other != file && path.Dir(other) == dir })
		if isRuleset[dir] || alone && dir != "." && path.Base(file) == path.Base(dir)+".rules" {
			file = dir
		}
		refs = append(refs, "./"+file)
	}
	slices.Sort(refs)
	return slices.Compact(refs)
}
