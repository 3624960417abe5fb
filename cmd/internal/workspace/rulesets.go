package workspace

import (
	"io/fs"
	"path"
	"strings"

	"rules/lang/load"
	"rules/lang/source"
	"rules/lang/syntax"
)

// IsRuleset reports whether a folder has several rule files, of which at most one has a title.
// In any other folder, each file is a ruleset by itself.
func IsRuleset(files fs.FS, dir string) bool {
	entries, _ := fs.ReadDir(files, dir) // if it cannot be listed, its files stand alone
	finder, found, titles := load.Finder{FS: files}, 0, 0
	for _, entry := range entries {
		name := entry.Name()
		if !HasExt(name, ".rules") || Hidden(name) {
			continue
		}
		found++
		if file, err := finder.Read(path.Join(dir, name)); err == nil && hasTitle(file) { // loading reports what cannot be read
			titles++
		}
	}
	return found > 1 && titles <= 1
}

// hasTitle only scans, since an editor asks at every key.
func hasTitle(file *source.File) bool {
	tokens := syntax.Scan(file.Text)
	for i, t := range tokens[:max(len(tokens)-1, 0)] {
		opensLine := i == 0 || tokens[i-1].Kind == syntax.Newline
		if opensLine && tokens[i+1].Kind == syntax.Quoted && strings.EqualFold(t.In(file.Text), "ruleset") {
			return true
		}
	}
	return false
}
