package cli

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// transcript is what a command prints as it runs: its output and errors in one stream.
type transcript struct {
	testing.TB
	lines chan string
}

func startWatching(t testing.TB, dir string, args ...string) *transcript {
	w := &transcript{t, make(chan string, 10_000)}
	command := exec.CommandContext(t.Context(), "rules", args...) // TestMain puts it on the path
	out, err := command.StdoutPipe()
	if command.Dir, command.Stderr = dir, command.Stdout; err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		for scanner := bufio.NewScanner(out); scanner.Scan(); {
			w.lines <- scanner.Text()
		}
		close(w.lines)
	}()
	t.Cleanup(func() { _ = command.Wait() }) // it is killed when the test ends
	return w
}

func squeezed(line string) string { return strings.Join(strings.Fields(line), " ") }

// expect waits for lines that hold these texts, in order and whatever their spacing.
func (w *transcript) expect(texts ...string) {
	w.Helper()
	var seen []string
	for timeout := time.After(30 * time.Second); len(texts) > 0; {
		select {
		case line, open := <-w.lines:
			if seen = append(seen, line); !open {
				w.Fatalf("it ended without %q:\n%s", texts[0], strings.Join(seen, "\n"))
			}
			if strings.Contains(squeezed(line), squeezed(texts[0])) {
				texts = texts[1:]
			}
		case <-timeout:
			w.Fatalf("no line has %q:\n%s", texts[0], strings.Join(seen, "\n"))
		}
	}
}

func put(t testing.TB, dir, name, text string) {
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func boxRules(price string) string {
	return "ruleset \"Boxes\"\npart box {\n  input side: whole in 1..5\n  cost = side * " + price + "\n}\n"
}

func box(name, side string) string {
	return "design box \"" + name + "\"\nuse \"boxes\"\nside = " + side + "\n"
}

func boxFolder(t *testing.T) string {
	dir := t.TempDir()
	put(t, dir, "rulesets/boxes/boxes.rules", boxRules("10"))
	put(t, dir, "fleet/a.veh", box("Ant", "2"))
	return dir
}

func TestWatchMarksChangesAndSurvivesMistakes(t *testing.T) {
	dir := boxFolder(t)
	w := startWatching(t, dir, "watch", "fleet/a.veh")
	w.expect("Cost 20", "watching · legal")
	put(t, dir, "rulesets/boxes/boxes.rules", boxRules("11"))
	w.expect("Cost 20 → 22", "1 value changed")
	put(t, dir, "rulesets/boxes/boxes.rules", boxRules("prise"))
	w.expect("error: there is nothing called `prise`", "STALE", "Cost 22", "waiting for a fix")
	put(t, dir, "rulesets/boxes/boxes.rules", boxRules("12"))
	w.expect("Cost 22 → 24")
	put(t, dir, "fleet/a.veh", box("Ant", "6"))
	w.expect("Side 2 → 6", "legal → illegal")
}

func TestWatchFollowsAFolderOfDesigns(t *testing.T) {
	dir := boxFolder(t)
	w := startWatching(t, dir, "watch", "fleet", "--show", "cost")
	w.expect("cost 20")
	put(t, dir, "fleet/more/b.veh", box("Bee", "3"))
	w.expect("Bee 30 legal")
	put(t, dir, "fleet/more/b.veh", box("Bee", "three"))
	w.expect("error", "STALE: this has the last good result of", "Bee 30")
	put(t, dir, "fleet/a.veh", box("Ant", "4"))
	w.expect("Ant 20 → 40")
}

func TestWatchAppendsJSON(t *testing.T) {
	dir := boxFolder(t)
	w := startWatching(t, dir, "watch", "fleet/a.veh", "--format", "json")
	w.expect(`"cost":20`)
	put(t, dir, "fleet/a.veh", box("Ant", "two"))
	w.expect(`"legal":false`)
}

func TestWatchFollowsGitCheckout(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	dir := boxFolder(t)
	git := func(args string) {
		command := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}, strings.Fields(args)...)...)
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	git("init -b old")
	git("add .")
	git("commit -m old")
	git("checkout -b new")
	git("mv rulesets/boxes/boxes.rules rulesets/boxes.rules")
	put(t, dir, "rulesets/boxes.rules", boxRules("50"))
	git("commit -am new")
	w := startWatching(t, dir, "watch", "fleet/a.veh")
	w.expect("Cost 100")
	git("checkout old")
	w.expect("Cost 100 → 20")
	git("checkout new")
	w.expect("Cost 20 → 100")
}

// BenchmarkWatch measures the time from saving a house rule to the new sheet of a vehicle.
func BenchmarkWatch(b *testing.B) {
	dir := b.TempDir()
	rule := func(n int) {
		put(b, dir, "house.rules", "ruleset \"House\"\nextends \"battletech\"\namend part vehicle { bv += "+strconv.Itoa(n)+" }\n")
	}
	rule(0)
	design, _ := filepath.Abs("../../../examples/battletech/manticore.veh")
	w := startWatching(b, dir, "watch", design, "--with", "./house.rules")
	w.expect("watching")
	for n := 1; b.Loop(); n++ {
		rule(n)
		w.expect("value changed")
	}
}
