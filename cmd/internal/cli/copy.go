package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rules/cmd/internal/report"
	"rules/cmd/internal/save"
	"rules/lang/source"
	"rules/rulesets"
)

type copyCommand struct {
	Ruleset string `arg:"" predictor:"ruleset" help:"A built-in ruleset."`
	forceFlag
}

func (copyCommand) Help() string {
	return `The copy goes into rulesets/NAME. In this folder and below it, it then takes the place of the built-in ruleset;
delete it to go back. "rules diff DESIGN" shows what your edits change. For a few changes a layer is better,
since it follows later versions of the ruleset: see "rules new layer".

Example:

	rules copy battletech`
}

func (c *copyCommand) Run(a *app) error {
	name := strings.ToLower(c.Ruleset)
	files, err := builtinFiles(rulesets.FS, name, filepath.Join("rulesets", name), "built-in ruleset")
	if err == nil {
		err = c.write(a, files...)
	}
	return a.suggest(err, "edit it, and `rules diff DESIGN` shows what that changes")
}

type newFile struct {
	path string
	data []byte
}

func foldersOf(shelf fs.FS) (names []string) {
	entries, _ := fs.ReadDir(shelf, ".") // it is built in
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// builtinFiles reads one of the folders that are built into the binary, to be written into another.
func builtinFiles(shelf fs.FS, name, into, what string) (files []newFile, err error) {
	if names := foldersOf(shelf); !slices.Contains(names, name) {
		return nil, source.Errorf(source.Place{}, "there is no %s named `%s`", what, name).Hintf("choose one of %s", strings.Join(names, ", ")).Suggest(name, names)
	}
	err = fs.WalkDir(shelf, name, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(shelf, path)
		files = append(files, newFile{filepath.Join(into, strings.TrimPrefix(path, name)), data})
		return err
	})
	return files, err
}

// forceFlag belongs to the commands that make files.
type forceFlag struct {
	Force bool `help:"Replace files that are already there."`
}

// write writes all the files or, if one is in the way or cannot be written, leaves no new one behind.
func (f forceFlag) write(a *app, files ...newFile) error {
	var fresh []string
	for _, file := range files {
		if _, err := os.Lstat(file.path); err != nil {
			fresh = append(fresh, file.path)
		} else if !f.Force {
			return source.Errorf(source.Place{}, "%s already exists", file.path).Hintf("nothing was written; --force replaces it")
		}
	}
	for _, file := range files {
		if err := save.Over(file.path, file.data); err != nil {
			for _, path := range fresh {
				_ = os.Remove(path) // it may not have been written yet
			}
			return err
		}
	}
	written := strings.Join(mapped(files, func(file newFile) string { return file.path }), " and ")
	if len(files) > 2 {
		shallowest := slices.MinFunc(files, func(x, y newFile) int { return len(filepath.Dir(x.path)) - len(filepath.Dir(y.path)) })
		written = report.Count(len(files), "file") + " into " + filepath.Dir(shallowest.path)
	}
	_, err := fmt.Fprintln(a.stdout, "Wrote", report.Printable(written))
	return err
}

// suggest says what to do next, unless there is an error, which it returns.
func (a *app) suggest(err error, next string) error {
	if err == nil {
		_, err = fmt.Fprintln(a.stdout, "Next:", report.Printable(next))
	}
	return err
}
