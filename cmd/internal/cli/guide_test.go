package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var guideBlock = regexp.MustCompile("(?s)```(\\w+) ?([^\n ]*)( \\+)?\n(.*?)```")

// TestHouseRulesGuide follows the guide. A block with a file's name is written to it, or with + appended.
// In a console block each line of output must appear, in order; without a command, it comes from `rules watch`.
func TestHouseRulesGuide(t *testing.T) {
	page, err := os.ReadFile("../../../docs/house-rules.md")
	if err != nil {
		t.Fatal(err)
	}
	dir, commands := t.TempDir(), 0
	var watch *transcript
	for _, block := range guideBlock.FindAllStringSubmatch(string(page), -1) {
		kind, file, appended, text := block[1], block[2], block[3] != "", block[4]
		if kind != "console" {
			if earlier, _ := os.ReadFile(filepath.Join(dir, file)); appended {
				text = string(earlier) + "\n" + text
			}
			put(t, dir, file, text)
			continue
		}
		output := watch
		for line := range strings.Lines(text) {
			args, isCommand := strings.CutPrefix(line, "$ rules ")
			switch {
			case strings.HasPrefix(args, "watch "):
				watch = startWatching(t, dir, strings.Fields(args)...)
				output = watch
			case isCommand:
				output, commands = runToEnd(t, dir, strings.Fields(args)), commands+1
			case line != "…\n":
				output.expect(line)
			}
		}
	}
	if commands == 0 || watch == nil {
		t.Error("the guide's commands were not found")
	}
}

func runToEnd(t *testing.T, dir string, args []string) *transcript {
	command := exec.Command("rules", args...)
	command.Dir = dir
	out, err := command.CombinedOutput()
	if status := command.ProcessState.ExitCode(); status != allIsWell && status != illegal {
		t.Fatalf("rules %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	lines := strings.Split(string(out), "\n")
	finished := &transcript{t, make(chan string, len(lines))}
	for _, line := range lines {
		finished.lines <- line
	}
	close(finished.lines)
	return finished
}
