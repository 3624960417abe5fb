// Package load finds and reads the files of rulesets and designs, all through fs.FS.
//
// It reads only what a file names, and only of the kind expected: a stranger's ruleset
// must not be able to have another file quoted back in an error.
package load

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rules/lang/source"
)

// Finder says where files are looked for. Its paths are those of FS.
type Finder struct {
	FS      fs.FS
	Dir     string   // the working folder
	Path    []string // folders of rulesets
	Builtin fs.FS    // a folder of rulesets; may be nil
}

// Join resolves a path as a user writes it against a folder.
func Join(dir, ref string) string {
	ref = strings.ReplaceAll(ref, `\`, "/")
	if strings.HasPrefix(ref, "/") || len(ref) > 2 && ref[1:3] == ":/" {
		return path.Clean("./" + strings.TrimLeft(path.Clean(ref), "/"))
	}
	return path.Join(dir, ref)
}

// Display returns a path as the user would type it from the working folder.
func (f *Finder) Display(name string) string {
	relative, err := filepath.Rel(filepath.FromSlash(path.Clean(f.Dir)), filepath.FromSlash(name))
	if relative = filepath.ToSlash(relative); err == nil && !strings.HasPrefix(relative, "../../../") {
		return relative
	}
	if strings.Contains(name, ":/") {
		return name
	}
	return "/" + name
}

// folder is a place in the user's file system or among the built-in rulesets.
type folder struct {
	finder  *Finder
	builtin bool
}

func (in folder) fs() fs.FS {
	if in.builtin {
		return in.finder.Builtin
	}
	return in.finder.FS
}

func (in folder) display(name string) string {
	if in.builtin {
		return "built-in:" + name
	}
	return in.finder.Display(name)
}

// Read reads a file of the user's. If it is a link, its target must have the same ending.
func (f *Finder) Read(name string) (*source.File, error) { return folder{finder: f}.read(name) }

func (in folder) read(name string) (*source.File, error) {
	shown := in.display(name)
	info, err := fs.Stat(in.fs(), name)
	switch {
	case err != nil:
		return nil, describe(shown, err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not an ordinary file", shown)
	case info.Size() > source.MaxSize:
		return nil, fmt.Errorf("%s is larger than 4 MB, which is the limit", shown)
	}
	if link, err := fs.Lstat(in.fs(), name); err == nil && link.Mode()&fs.ModeSymlink != 0 && !hasExt(in.resolve(name), path.Ext(name)) {
		return nil, fmt.Errorf("%s is a link to a file of another kind, so it is not read", shown)
	}
	data, err := fs.ReadFile(in.fs(), name)
	if err != nil {
		return nil, describe(shown, err)
	}
	file := &source.File{Name: shown, Path: name, Text: source.Decode(data)}
	if in.builtin {
		file.Path = ""
	}
	return file, nil
}

func describe(shown string, err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) {
		return fmt.Errorf("there is no file %s", shown)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("cannot read %s: %w", shown, err)
}

func hasExt(name, ext string) bool { return strings.EqualFold(path.Ext(name), ext) }

// resolve follows every symbolic link in a path. It returns "" for a loop.
func (in folder) resolve(name string) string {
	done, rest := ".", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		next := path.Join(done, rest[0])
		target, err := fs.ReadLink(in.fs(), next)
		if rest = rest[1:]; err != nil {
			done = next
			continue
		}
		if links++; links > 40 {
			return ""
		}
		if target = filepath.ToSlash(target); path.IsAbs(target) || filepath.IsAbs(target) {
			done = "."
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return done
}

// Shelves returns the folders in which a bare ruleset name is looked for from dir, in order.
func (f *Finder) Shelves(dirs ...string) []string {
	var shelves []string
	for _, dir := range append(dirs, path.Clean(f.Dir)) {
		for above := ""; dir != above; above, dir = dir, path.Dir(dir) {
			shelf := path.Join(dir, "rulesets")
			if info, err := fs.Stat(f.FS, shelf); err == nil && info.IsDir() && !slices.Contains(shelves, shelf) {
				shelves = append(shelves, shelf)
			}
		}
	}
	return append(shelves, f.Path...)
}

// Names returns the bare names of the rulesets that can be found from the given folders.
func (f *Finder) Names(dirs ...string) []string {
	var names []string
	list := func(fsys fs.FS, shelf string) {
		entries, _ := fs.ReadDir(fsys, shelf) // a shelf that cannot be listed offers nothing
		for _, entry := range entries {
			if name := entry.Name(); isRuleFile(name) || len(ruleFiles(fsys, path.Join(shelf, name))) > 0 {
				names = append(names, strings.TrimSuffix(name, ".rules"))
			}
		}
	}
	for _, shelf := range f.Shelves(dirs...) {
		list(f.FS, shelf)
	}
	if f.Builtin != nil {
		list(f.Builtin, ".")
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// isRuleFile leaves out the hidden and lock files that editors make.
func isRuleFile(name string) bool {
	return hasExt(name, ".rules") && !strings.ContainsAny(name[:1], ".~#")
}

func ruleFiles(fsys fs.FS, dir string) []string {
	if info, err := fs.Stat(fsys, dir); err != nil || !info.IsDir() {
		return nil
	}
	entries, _ := fs.ReadDir(fsys, dir) // a folder that cannot be listed holds no ruleset
	var names []string
	for _, entry := range entries {
		if isRuleFile(entry.Name()) && !entry.IsDir() {
			names = append(names, path.Join(dir, entry.Name()))
		}
	}
	return names
}
