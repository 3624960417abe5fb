package lint

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"rules/lang/check"
	"rules/lang/load"
	"rules/lang/source"
	"rules/lang/syntax"
)

// Each file is a ruleset. A line that ends in `# warning: TEXT` must draw that warning, and no other line any.
func TestWarnings(t *testing.T) {
	data, err := os.ReadFile("testdata/warnings.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{}
	for _, file := range txtar.Parse(data).Files {
		files[file.Name] = &fstest.MapFile{Data: file.Data}
		t.Run(file.Name, func(t *testing.T) {
			var log source.Log
			layers := (&load.Finder{FS: files}).Layers([]load.Ref{{Text: "./" + file.Name}}, syntax.WithExamples, &log)
			rules := check.Ruleset(layers, &log)
			for _, mistake := range log.Sorted() {
				t.Fatalf("%s: %s", mistake.Place, mistake.Message)
			}
			said := map[int]string{}
			for _, warning := range Layer(rules, layers[len(layers)-1]) {
				line, _ := warning.Place.Position()
				said[line] += warning.Message
			}
			for i, line := range strings.Split(string(file.Data), "\n") {
				if _, want, _ := strings.Cut(line, "# warning: "); said[i+1] != want {
					t.Errorf("line %d: got %q, want %q", i+1, said[i+1], want)
				}
			}
		})
	}
}
