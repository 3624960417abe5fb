package serve

import (
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"rules/cmd/internal/blk"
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
	_ = fs.WalkDir(library.FS, library.Dir, func(name string, entry fs.DirEntry, err error) error {
		if seen++; seen > maxEntries {
			f.cutShort = true
			return fs.SkipAll
		}
		if err != nil || name == library.Dir {
			return nil // a folder that cannot be listed has nothing to show
		}
		name = strings.TrimPrefix(name, library.Dir+"/")
		switch hidden := strings.ContainsAny(entry.Name()[:1], ".~#") || entry.Name() == "node_modules"; {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
		case hasExt(name, ".rules"):
			f.ruleFiles = append(f.ruleFiles, name)
		case hasExt(name, ".veh") || hasExt(name, ".blk"):
			if entry.Type().IsRegular() || f.holds(name) {
				f.designs = append(f.designs, name)
			}
		}
		return nil
	})
	return f
}

func hasExt(name, ext string) bool { return strings.EqualFold(path.Ext(name), ext) }

func (f *folder) holds(name string) bool {
	_, err := f.osPath(name)
	return err == nil
}

// open reads a design of either kind, under further layers.
func (f *folder) open(file string, with ...string) (*runtime.Design, error) {
	if hasExt(file, ".blk") {
		imported, err := blk.Open(f.library, file, with...)
		return imported.Design, err
	}
	return f.library.Open(file, with...)
}

func (f *folder) findNeeds() map[string]bool {
	needs := map[string]bool{}
	for _, file := range f.designs {
		if !hasExt(file, ".veh") {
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

var rulesetLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?im)^\s*ruleset\s*["“]`) })

// ownRulesets names the rulesets in the folder. A folder in which one file of several opens a ruleset is that ruleset.
func (f *folder) ownRulesets() (refs []string) {
	files, openers := map[string]int{}, map[string][]string{}
	for _, file := range f.ruleFiles {
		files[path.Dir(file)]++
		if text, _ := f.library.Read(file); rulesetLine().MatchString(text) {
			openers[path.Dir(file)] = append(openers[path.Dir(file)], file)
		}
	}
	for dir, names := range openers {
		if len(names) == 1 && (files[dir] > 1 || path.Base(names[0]) == path.Base(dir)+".rules" && dir != ".") {
			names = []string{dir}
		}
		for _, name := range names {
			refs = append(refs, "./"+name)
		}
	}
	slices.Sort(refs)
	return refs
}

// eachDesign maps the folder's designs on every core.
func eachDesign[T any](f *folder, do func(file string) T) []T {
	results := make([]T, len(f.designs))
	var workers errgroup.Group
	workers.SetLimit(goruntime.GOMAXPROCS(0))
	for i, file := range f.designs {
		workers.Go(func() error {
			results[i] = do(file)
			return nil
		})
	}
	_ = workers.Wait() // none fails
	return results
}
