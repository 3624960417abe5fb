package runtime_test

import (
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"
)

func readArchive(t testing.TB, path string) (fstest.MapFS, []string) {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	files, rulesets := fstest.MapFS{}, []string(nil)
	for _, file := range archive.Files {
		if files[file.Name] = (&fstest.MapFile{Data: file.Data}); strings.HasSuffix(file.Name, ".rules") {
			rulesets = append(rulesets, file.Name)
		}
	}
	return files, rulesets
}

func archives(t testing.TB) []string {
	t.Helper()
	paths, err := filepath.Glob("testdata/language/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("no archives", err)
	}
	return paths
}

// Each rule file of each archive is a case for verify, so a new case needs no Go.
func TestLanguage(t *testing.T) {
	for _, path := range archives(t) {
		files, rulesets := readArchive(t, path)
		for _, name := range rulesets {
			t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar")+"/"+name, func(t *testing.T) { verify(t, files, name) })
		}
	}
}
