package runtime_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"testing"

	"rules/runtime"
)

// The designs and their exact answers are shared with the other engines, and kept outside the repository.
const peers = "../../shared/peers/"

// readLines reads a file of the peers' JSON Lines. Numbers keep their digits.
func readLines(tb testing.TB, name string) (rows []map[string]any) {
	data, err := os.ReadFile(peers + name)
	if errors.Is(err, fs.ErrNotExist) && os.Getenv("CI") == "" {
		tb.Skip("the workload's designs are in ../shared/peers, beside the checkout, and are not there")
	}
	check(tb, err)
	decoder := json.NewDecoder(bytes.NewReader(data))
	for decoder.UseNumber(); decoder.More(); {
		var row map[string]any
		check(tb, decoder.Decode(&row))
		rows = append(rows, row)
	}
	return rows
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// workload holds the designs with their inputs already decoded, as each peer does.
type workload struct {
	design *runtime.Design
	inputs []*runtime.Input
	rows   [][]runtime.Value
	result runtime.Result
	values []runtime.Named
}

func loadWorkload(tb testing.TB) *workload {
	rows := readLines(tb, "designs.jsonl")
	rules, err := runtime.OnDisk("../examples/workload", nil, nil).Load("./workload.rules")
	check(tb, err)
	w := &workload{rows: make([][]runtime.Value, len(rows))}
	w.design, err = rules.NewDesign("vehicle", "")
	check(tb, err)
	for name := range rows[0] {
		input, err := w.design.Input(name)
		check(tb, err)
		w.inputs = append(w.inputs, input)
	}
	for i, row := range rows {
		for _, input := range w.inputs {
			value, err := input.Parse(fmt.Sprint(row[input.Address]))
			check(tb, err)
			w.rows[i] = append(w.rows[i], value)
		}
	}
	return w
}

// evaluate sets every input and computes every value, with nothing remembered from the design before.
func (w *workload) evaluate(tb testing.TB, row []runtime.Value) []runtime.Named {
	for i, value := range row {
		if err := w.design.Put(w.inputs[i], value); err != nil {
			tb.Fatal(err)
		}
	}
	w.values = w.design.EvaluateInto(&w.result).AppendValues(w.values[:0])
	return w.values
}

func TestWorkloadIsExact(t *testing.T) {
	w, expected := loadWorkload(t), readLines(t, "expected.jsonl")
	if len(w.rows) != 1000 || len(expected) != 1000 {
		t.Fatalf("%d designs and %d answers, want 1,000 of each", len(w.rows), len(expected))
	}
	for i, row := range w.rows {
		got := map[string]any{}
		for _, named := range w.evaluate(t, row) {
			if number, ok := named.Value.Rat(); ok {
				got[named.Name] = number.RatString()
			} else if yes, ok := named.Value.Bool(); ok {
				got[named.Name] = yes
			}
		}
		for name, want := range expected[i] {
			if got[name] != want {
				t.Errorf("design %d: %s is %v, want %v", i+1, name, got[name], want)
			}
		}
		if legal := w.result.Legal(); legal != expected[i]["valid"] {
			t.Errorf("design %d: legal is %v", i+1, legal)
		}
	}
}

func BenchmarkWorkload(b *testing.B) {
	w, next := loadWorkload(b), 0
	for b.ReportAllocs(); b.Loop(); next = (next + 1) % len(w.rows) {
		w.evaluate(b, w.rows[next])
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "designs/s")
}
