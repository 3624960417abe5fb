package load

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"rules/lang/source"
	"rules/lang/syntax"
)

// Limits on what one load reads.
const (
	MaxLayers    = 100
	MaxTotalSize = 8 << 20
)

// Ref is a mention of a ruleset.
type Ref struct {
	Text string
	Dir  string       // the folder of the file that says it
	At   source.Place // nowhere, for the command line
}

// IsPath reports whether the ref is a path rather than a bare name.
func (r Ref) IsPath() bool {
	return strings.ContainsAny(r.Text, `/\`) || strings.HasPrefix(r.Text, ".") || hasExt(r.Text, ".rules")
}

// Layer is one ruleset's parsed files.
type Layer struct {
	Name    string // of its folder or file
	Title   string
	Doc     string
	Credits []string
	Origin  string // which copy this is, for the user
	Path    string // in the file system, or among the built-in rulesets
	Builtin bool
	Named   bool // by a design or a call, and not only by `extends`
	Index   int  // among the layers loaded together, lowest first
	Files   []*syntax.File

	below []*Layer // all that it extends, directly or not
	in    folder
	dir   string
	size  *int // of all that this load has read
}

// Extends reports whether l is other, or stands on it.
func (l *Layer) Extends(other *Layer) bool { return l == other || slices.Contains(l.below, other) }

// ReadTable reads a CSV file, which must be in the ruleset's own folder even through links.
func (l *Layer) ReadTable(ref string) (*source.File, error) {
	name, home := Join(l.dir, ref), l.in.resolve(l.dir)
	if !hasExt(name, ".csv") {
		return nil, errors.New("a table file's name must end in .csv")
	}
	if target := l.in.resolve(name); !fs.ValidPath(target) || home != "." && !strings.HasPrefix(target, home+"/") {
		return nil, errors.New("a table file must be in the ruleset's own folder")
	}
	file, err := l.read(name)
	if err != nil {
		var tables []string
		entries, _ := fs.ReadDir(l.in.fs(), l.dir) // a folder that cannot be listed offers no hint
		for _, entry := range entries {
			if hasExt(entry.Name(), ".csv") {
				tables = append(tables, entry.Name())
			}
		}
		if near := source.Nearest(ref, tables); near != "" && !slices.Contains(tables, ref) {
			err = fmt.Errorf("%w; did you mean `%s`?", err, near) //nolint:staticcheck // a question, for the user
		}
	}
	return file, err
}

func (l *Layer) read(name string) (*source.File, error) {
	if *l.size > MaxTotalSize {
		return nil, errors.New("these rules and tables come to more than 8 MB, which is the limit")
	}
	file, err := l.in.read(name)
	if err == nil {
		*l.size += len(file.Text)
	}
	return file, err
}

// Layers loads the rulesets named and all that they extend, lowest first.
func (f *Finder) Layers(refs []Ref, examples syntax.Examples, log *source.Log) []*Layer {
	l := loader{Finder: f, examples: examples, log: log, byName: map[string]*Layer{}, byPath: map[string]*Layer{}}
	if len(refs) > 0 {
		l.home = refs[0].Dir
	}
	for _, ref := range refs {
		if layer := l.load(ref); layer != nil {
			layer.Named = true
		}
	}
	if l.failed {
		return nil // without a layer, everything above it would be blamed
	}
	return l.layers
}

type loader struct {
	*Finder
	examples   syntax.Examples
	log        *source.Log
	home       string // the design's folder
	size       int
	statements int
	failed     bool

	layers         []*Layer
	byName, byPath map[string]*Layer
}

func (l *loader) fail(at source.Place, format string, args ...any) *source.Diagnostic {
	l.failed = true
	return l.log.Errorf(at, format, args...)
}

func (l *loader) load(ref Ref) *Layer {
	layer := l.byName[ref.Text]
	if layer == nil {
		found, files := l.find(ref)
		if found == nil {
			return nil
		}
		key := fmt.Sprint(found.Builtin, len(files), found.in.resolve(files[0])) // a folder of one file is that file
		if layer = l.byPath[key]; layer == nil {
			if len(l.byPath) >= MaxLayers {
				l.fail(ref.At, "this makes more than %d layers, which is the limit", MaxLayers)
				return nil
			}
			layer, l.byPath[key] = found, found
			l.parse(layer, files, ref)
			layer.Index, l.layers = len(l.layers), append(l.layers, layer)
		}
		if !ref.IsPath() {
			l.byName[ref.Text] = layer
		}
	}
	if !slices.Contains(l.layers, layer) {
		l.fail(ref.At, "`%s` extends itself, directly or through other rulesets", ref.Text)
		return nil
	}
	return layer
}

func (l *loader) find(ref Ref) (*Layer, []string) {
	type candidate struct {
		in   folder
		name string
	}
	user := folder{finder: l.Finder}
	var candidates []candidate
	if !ref.IsPath() && ref.Text != "" {
		for _, shelf := range l.Shelves(ref.Dir, l.home) {
			candidates = append(candidates, candidate{user, path.Join(shelf, ref.Text)}, candidate{user, path.Join(shelf, strings.ToLower(ref.Text))})
		}
		if l.Builtin != nil {
			candidates = append(candidates, candidate{folder{l.Finder, true}, strings.ToLower(ref.Text)})
		}
	}
	if ref.IsPath() || ref.At.File == nil && ref.Text != "" {
		candidates = append(candidates, candidate{user, Join(ref.Dir, ref.Text)})
	}
	for _, c := range candidates {
		dir, files := c.name, ruleFiles(c.in.fs(), c.name)
		if files == nil {
			if !hasExt(c.name, ".rules") {
				c.name += ".rules"
			}
			if _, err := fs.Stat(c.in.fs(), c.name); err != nil {
				continue
			}
			dir, files = path.Dir(c.name), []string{c.name}
		}
		return &Layer{
			Name: strings.TrimSuffix(path.Base(c.name), ".rules"), Origin: c.in.display(c.name), Path: c.name, Builtin: c.in.builtin,
			in: c.in, dir: dir, size: &l.size,
		}, files
	}
	l.notFound(ref)
	return nil, nil
}

func (l *loader) notFound(ref Ref) {
	if ref.IsPath() {
		l.fail(ref.At, "there is no ruleset at %s", l.Display(Join(ref.Dir, ref.Text))).Hintf("a ruleset is a .rules file, or a folder of them")
		return
	}
	names := l.Names(ref.Dir, l.home)
	mistake := l.fail(ref.At, "there is no ruleset named `%s`", ref.Text).Hintf("the rulesets here are: %s", strings.Join(names, ", "))
	beside := path.Join(ref.Dir, ref.Text)
	if _, err := fs.Stat(l.FS, beside+".rules"); err == nil || ruleFiles(l.FS, beside) != nil {
		names = nil
		mistake.Hintf("did you mean `./%s`?", ref.Text)
	}
	mistake.Suggest(ref.Text, names)
}

func (l *loader) parse(layer *Layer, names []string, ref Ref) {
	var title source.Place
	var extends []Ref
	errors := l.log.Errors()
	for _, name := range names {
		file, err := layer.read(name)
		if err != nil {
			l.fail(ref.At, "%v", err)
			continue
		}
		parsed := syntax.ParseRules(file, l.examples, l.log)
		if l.statements += parsed.Count; l.statements >= syntax.MaxStatements {
			l.fail(ref.At, "these rules come to 100,000 statements, which is the limit")
			return
		}
		if parsed.Garbled {
			l.failed = true
			return
		}
		layer.Files = append(layer.Files, parsed)
		for _, stmt := range parsed.Stmts {
			below, _ := stmt.Head.(*syntax.Extends)
			switch head := stmt.Head.(type) {
			case *syntax.Ruleset:
				if title.File != nil {
					l.fail(stmt.Place, "this folder already holds a ruleset").Also(title, "it opens here").
						Hintf("a folder is one ruleset: move this file elsewhere, or name it by its own path")
				}
				title, layer.Title, layer.Doc, below = stmt.Place, head.Title.Text, stmt.Doc, head.Extends
			case *syntax.Credit:
				layer.Credits = append(layer.Credits, head.Text.Text)
			}
			for i := 0; below != nil && i < len(below.Refs); i++ {
				extends = append(extends, Ref{below.Refs[i].Text, layer.dir, file.At(below.Refs[i].Span)})
			}
		}
	}
	if title.File == nil && len(layer.Files) > 0 && l.log.Errors() == errors { // else the title may be on a line with a mistake
		l.log.Errorf(layer.Files[0].Source.At(source.Span{}), "the ruleset %s has no title", layer.Origin).Hintf("open one of its files with `ruleset \"Title\"`")
	}
	for _, ref := range extends {
		if layer.Builtin {
			ref.Dir = l.home
		}
		if below := l.load(ref); below != nil {
			layer.below = append(append(layer.below, below), below.below...)
			slices.SortFunc(layer.below, func(a, b *Layer) int { return a.Index - b.Index })
			layer.below = slices.Compact(layer.below)
		}
	}
}
