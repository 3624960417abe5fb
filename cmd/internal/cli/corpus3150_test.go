package cli

import (
	"path/filepath"
	"slices"
	"testing"
)

// A vehicle that chooses nothing from the house rules may change only in Battle Value, which follows the single body.
func TestCorpusIsUnchangedUnder3150(t *testing.T) {
	files := filepath.Join(corpusFolder(t), "blk")
	layered := evaluateFolder(t, files, "--with", "battletech-3150")
	revalued := 0
	for path, want := range evaluateFolder(t, files) {
		got := layered[path]
		if got.Values.BV != want.Values.BV {
			revalued++
		}
		got.Values.BV = want.Values.BV
		if got.Values != want.Values || got.Values.Weight == 0 || got.Values.Cost == 0 {
			t.Errorf("%s: %+v under the layer, %+v without", path, got.Values, want.Values)
		}
		if !slices.Equal(got.Problems, want.Problems) {
			t.Errorf("%s: %v under the layer, %v without", path, got.Problems, want.Problems)
		}
	}
	t.Logf("%d Battle Values change", revalued)
	if revalued == 0 {
		t.Error("no Battle Value changes, so the layer was not applied")
	}
}
