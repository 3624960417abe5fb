package lsp

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"go.lsp.dev/uri"

	"rules/cmd/internal/save"
	"rules/runtime"
	"rules/stdlib"
)

// buffers is the text of the files that the editor has open, by their names in runtime.Disk.
type buffers fstest.MapFS

func (b buffers) put(name, text string) { b[name] = &fstest.MapFile{Data: []byte(text)} }

// overlay is the disk, with buffers in place of their files.
type overlay struct {
	runtime.Disk
	open buffers
}

func (o overlay) holder(name string) fs.FS {
	if o.open[name] != nil {
		return fstest.MapFS(o.open)
	}
	return o.Disk
}

func (o overlay) Open(name string) (fs.File, error)     { return o.holder(name).Open(name) }
func (o overlay) Stat(name string) (fs.FileInfo, error) { return fs.Stat(o.holder(name), name) }

// ReadDir also lists the buffers that were never saved.
func (o overlay) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(o.Disk, dir)
	for name := range o.open {
		listed := func(entry fs.DirEntry) bool { return entry.Name() == path.Base(name) }
		if info, err := o.Stat(name); err == nil && path.Dir(name) == dir && !slices.ContainsFunc(entries, listed) {
			entries = append(entries, fs.FileInfoToDirEntry(info))
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

func nameOf(document uri.URI) string { return runtime.Disk{}.Name(document.FsPath()) }

func uriOf(name string) uri.URI { return uri.File(runtime.Disk{}.OSPath(name)) }

// builtInPrefix opens the name of a file that is inside the program.
const builtInPrefix = "built-in:"

// unpack gives an editor something to open for a built-in file: a read-only copy of all of them, in the
// user's cache. The folder is named after its contents, so two versions of the program never share one.
func unpack(builtin fs.FS) (dir string, err error) {
	names, texts, hash := []string{"units.rules"}, [][]byte{[]byte(stdlib.Units)}, sha256.New()
	err = fs.WalkDir(builtin, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(builtin, name)
		names, texts = append(names, name), append(texts, text)
		return err
	})
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	for _, text := range texts {
		hash.Write(text)
	}
	dir = filepath.Join(cache, "rules", fmt.Sprintf("built-in-%.6x", hash.Sum(nil)))
	for i, name := range names {
		file := filepath.Join(dir, name)
		if _, err := os.Stat(file); err == nil {
			continue
		}
		if err := save.Over(file, texts[i]); err != nil {
			return "", err
		}
		_ = os.Chmod(file, 0o444) // only a courtesy: the program never reads rules from here
	}
	return dir, nil
}
