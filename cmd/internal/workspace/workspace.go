// Package workspace is how every way in sees a user's folder: which files count, and how they are opened.
package workspace

import (
	"fmt"
	"io/fs"
	"path"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"rules/cmd/internal/blk"
	"rules/runtime"
)

// HasExt reports whether a name has one of these endings, in any letter case.
func HasExt(name string, exts ...string) bool {
	return slices.Contains(exts, strings.ToLower(path.Ext(name)))
}

// IsDesign reports whether a name is that of a design, of either kind.
func IsDesign(name string) bool { return HasExt(name, ".veh", ".blk") }

// Hidden reports whether a name in a folder is an editor's or a tool's, and not the user's own.
func Hidden(name string) bool { return strings.IndexAny(name, ".~#") == 0 || name == "node_modules" }

// Walk is fs.WalkDir without what is Hidden below root.
func Walk(files fs.FS, root string, visit fs.WalkDirFunc) error {
	return fs.WalkDir(files, root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == root || !Hidden(entry.Name()):
			return visit(name, entry, err)
		case entry.IsDir():
			return fs.SkipDir
		}
		return nil
	})
}

// Open reads a design of either kind, under further layers.
func Open(library *runtime.Library, file string, with ...string) (*runtime.Design, error) {
	switch {
	case HasExt(file, ".rules", ".csv"):
		return nil, fmt.Errorf("%s is not a design; a design's name ends in .veh", file)
	case HasExt(file, ".blk"):
		imported, err := blk.Open(library, file, with...)
		return imported.Design, err
	}
	return library.Open(file, with...)
}

// InParallel maps files, or anything else, on every core, and keeps their order.
func InParallel[T, R any](items []T, f func(T) R) []R {
	results := make([]R, len(items))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(goruntime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(items); i = int(next.Add(1)) - 1 {
				results[i] = f(items[i])
			}
		})
	}
	workers.Wait()
	return results
}
