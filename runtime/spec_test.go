package runtime_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"rules/runtime"
	"rules/stdlib"
)

// verify loads a ruleset and runs its examples. A line that ends in `# error: TEXT` (or `# warning: TEXT`)
// must be reported with that text in its message or hint, and no other line may be reported.
func verify(t *testing.T, files fstest.MapFS, name string) {
	t.Helper()
	rules, err := (&runtime.Library{FS: files}).LoadWithExamples("./" + name)
	problems := runtime.Problems(err)
	if err == nil {
		problems = rules.Warnings()
		for _, example := range rules.Examples(len(rules.Layers()) - 1) {
			problems = append(problems, example.Run()...)
		}
	}
	expected := map[int]string{}
	for i, line := range strings.Split(string(files[name].Data), "\n") {
		if mark := expectedProblem.FindStringSubmatch(line); mark != nil {
			expected[i+1] = mark[1]
		}
	}
	met := map[int]bool{}
	for _, p := range problems {
		if want, ok := expected[p.Line]; ok && p.File == name && strings.Contains(p.Message+" "+p.Hint, want) {
			met[p.Line] = true
		} else {
			t.Errorf("unexpected %s: %s (%s)\n\t%s%s%s", p.Location, p.Message, p.Hint, p.Before, p.Text, p.After)
		}
	}
	for line, want := range expected {
		if !met[line] {
			t.Errorf("%s:%d: nothing said %q", name, line, want)
		}
	}
}

var expectedProblem = regexp.MustCompile(`# (?:error|warning): (.*)`)

func TestSpec(t *testing.T) {
	spec, err := os.ReadFile("../SPEC.md")
	if err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{}
	blocks := regexp.MustCompile("(?s)```(rules|veh) ?([^\n]*)\n(.*?)```").FindAllStringSubmatch(string(spec), -1)
	if fences := strings.Count(string(spec), "```"); fences != 2*len(blocks) {
		t.Fatalf("%d fences, but %d examples", fences, len(blocks))
	}
	for i, block := range blocks {
		kind, name, text := block[1], block[2], block[3]
		if name == "" {
			name = fmt.Sprintf("example%d.%s", i+1, kind)
		}
		files[name] = &fstest.MapFile{Data: []byte(text)}
		t.Run(name, func(t *testing.T) {
			if kind == "rules" {
				verify(t, files, name)
			} else if design, err := (&runtime.Library{FS: files}).Open(name); err != nil {
				t.Error(err)
			} else if result := design.Evaluate(); !result.Legal() {
				t.Error(result.Problems())
			}
		})
	}
}

func TestExamplesOfBuiltInFunctions(t *testing.T) {
	text := "ruleset \"Functions\"\n"
	for _, f := range stdlib.Functions {
		if f.Example != "" {
			text += fmt.Sprintf("example %q { expect %s }\n", f.Name, f.Example)
		}
	}
	verify(t, fstest.MapFS{"f.rules": {Data: []byte(text)}}, "f.rules")
}
