package cli

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// The figures that docs/battletech.md gives.
const (
	corpusSize     = 933
	matchingValues = 834
	matchingPrices = 695
)

var illegalVehicles = map[string]string{
	"Ajax Assault Tank C":                                    "within_tonnage",
	"Lightning Attack Hovercraft CX-3":                       "within_tonnage",
	"SturmFeur 'Kalki' Cruise Missile Launcher":              "within_tonnage",
	"Bandit (C) Hovercraft G":                                "within_slots",
	"Mobile Long Tom Artillery LT-MOB-25 (Support Carriage)": "no_controls.towed",
	"Swallow Attack WiGE (Spotter)":                          "equipment.allowed_motive",
}

type evaluatedVehicle struct {
	File, Name string
	Values     struct{ Weight, Slots, Cost, BV float64 }
	Problems   []struct{ Severity, Rule, Message string }
}

// corpusFolder finds the real vehicles, whose licence keeps them outside the project.
func corpusFolder(t testing.TB) string {
	t.Helper()
	folder := filepath.FromSlash("../../../../shared/corpus")
	if _, err := os.Stat(folder); err != nil && os.Getenv("CI") != "" {
		t.Fatalf("CI needs the corpus: %v", err)
	} else if err != nil {
		t.Skip("there is no ../shared/corpus beside the checkout")
	}
	return folder
}

// evaluateFolder gives `rules eval` of a folder, by each file's path in it without the extension.
func evaluateFolder(t testing.TB, folder string, flags ...string) map[string]evaluatedVehicle {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if status := Main(append([]string{"eval", folder, "--format", "json"}, flags...), nil, &stdout, &stderr); status != illegal {
		t.Fatalf("exit status %d:\n%s", status, &stderr)
	}
	vehicles := map[string]evaluatedVehicle{}
	for decoder := json.NewDecoder(&stdout); decoder.More(); {
		var v evaluatedVehicle
		if err := decoder.Decode(&v); err != nil {
			t.Fatal(err)
		}
		path, err := filepath.Rel(folder, v.File)
		if err != nil {
			t.Fatal(err)
		}
		vehicles[filepath.ToSlash(strings.TrimSuffix(path, filepath.Ext(path)))] = v
	}
	if len(vehicles) != corpusSize {
		t.Fatalf("%d vehicles, want %d", len(vehicles), corpusSize)
	}
	return vehicles
}

func publishedFigures(t *testing.T, corpus string) (rows []map[string]string) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(corpus, "expected.csv"))
	if err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, column := range records[0] {
			row[column] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestCorpusMatchesPublishedFigures(t *testing.T) {
	corpus := corpusFolder(t)
	vehicles := evaluateFolder(t, filepath.Join(corpus, "blk"))
	within := func(got float64, published string, margin float64) bool {
		want, err := strconv.ParseFloat(published, 64)
		return err == nil && math.Abs(got-want) <= margin
	}
	values, prices, broken := 0, 0, map[string]string{}
	for _, row := range publishedFigures(t, corpus) {
		v := vehicles[strings.TrimSuffix(row["file"], ".blk")]
		if within(v.Values.BV, row["published_bv"], 0) {
			values++
		}
		if within(v.Values.Cost, row["published_cost"], 1) {
			prices++
		}
		for _, p := range v.Problems {
			if p.Severity == "broken" {
				broken[v.Name] += p.Rule
			}
		}
	}
	t.Logf("%d Battle Values and %d prices match", values, prices)
	if values < matchingValues || prices < matchingPrices {
		t.Errorf("want at least %d and %d", matchingValues, matchingPrices)
	}
	if !maps.Equal(broken, illegalVehicles) {
		t.Errorf("illegal: %v\nwant: %v", broken, illegalVehicles)
	}
}

func TestCorpusImportsToTheSameResults(t *testing.T) {
	files, out := filepath.Join(corpusFolder(t), "blk"), t.TempDir()
	var output bytes.Buffer
	if status := Main([]string{"import", files, "--out", out}, nil, &output, &output); status != allIsWell {
		t.Fatalf("exit status %d:\n%s", status, &output)
	}
	imported := evaluateFolder(t, out)
	for path, want := range evaluateFolder(t, files) {
		if got := imported[path]; got.Name != want.Name || got.Values != want.Values {
			t.Errorf("%s: imported %v, want %v", path, got, want)
		}
	}
}

func BenchmarkCorpus(b *testing.B) {
	files := filepath.Join(corpusFolder(b), "blk")
	for b.Loop() {
		Main([]string{"eval", files}, nil, io.Discard, io.Discard)
	}
}
