package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rules/lang/format"
)

var (
	fence    = regexp.MustCompile("(?s)```(\\w*) ?([^\n]*)\n(.*?)```")
	argument = regexp.MustCompile(`"[^"]*"|\S+`)
)

// A guide is followed from an empty folder. A block that names a file is saved as that file, and a console
// block is a command with all that it prints. The rules in a block with no name must check and pass alone.
func TestGuides(t *testing.T) {
	for _, name := range []string{"tutorial.md", "recipes.md"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			page := filepath.Join("../../../docs", name)
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			r := reader{t, t.TempDir()}
			followed := fence.ReplaceAllStringFunc(string(text), r.follow)
			if *update {
				r.save(page, followed)
			}
		})
	}
}

type reader struct {
	*testing.T
	dir string
}

// follow does what a block says, and returns the block as it should read.
func (r reader) follow(block string) string {
	match := fence.FindStringSubmatch(block)
	kind, name, body := match[1], match[2], match[3]
	if kind == "rules" || kind == "veh" {
		if laidOut, mistakes := format.Source("block."+kind, []byte(body)); string(laidOut) != body {
			r.Errorf("%v: this should be laid out as\n%s", mistakes, laidOut)
		}
	}
	switch {
	case name != "":
		r.save(filepath.Join(r.dir, name), body)
	case kind == "rules":
		r.save(filepath.Join(r.dir, "recipe.rules"), body)
		for _, command := range []string{"rules check recipe.rules", "rules test recipe.rules --coverage"} {
			if out, err := r.run(command); err != nil || strings.Contains(out, "warning") || strings.Contains(out, "No example") {
				r.Errorf("%s\n%s says:\n%s", body, command, out)
			}
		}
	case kind == "console":
		command, want, _ := strings.Cut(body, "\n")
		got, _ := r.run(strings.TrimPrefix(command, "$ ")) // some steps are meant to fail, and show how
		if got != want && !*update {
			r.Errorf("%s printed\n%s\nand not\n%s", command, got, want)
		}
		return "```console\n" + command + "\n" + got + "```"
	default:
		r.Errorf("nothing tests this block:\n%s", block)
	}
	return block
}

func (r reader) run(command string) (string, error) {
	args := argument.FindAllString(command, -1)
	for i := range args {
		args[i] = strings.Trim(args[i], `"`)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = r.dir
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (r reader) save(name, text string) {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		r.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		r.Fatal(err)
	}
}
