package runtime_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"rules/runtime"
)

// desk is a folder with a ruleset whose `total` is a + b + a table's cell, and a Live that follows it.
type desk struct {
	testing.TB
	dir  string
	live *runtime.Live[*runtime.Ruleset]
}

const mainRules = "ruleset \"Game\"\ntable prices from \"prices.csv\"\ntotal: number = a + b + prices.oak.price\nb = 10\n"

func newDesk(t testing.TB) *desk {
	d := &desk{TB: t, dir: t.TempDir()}
	d.writeGame("game", 1)
	d.live = runtime.OnDisk(d.dir, nil, nil).LoadLive(t.Context(), "./game")
	d.await("111")
	return d
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) path(name string) string { return filepath.Join(d.dir, name) }
func (d *desk) move(from, to string)    { d.must(os.Rename(d.path(from), d.path(to))) }

func (d *desk) write(name, text string) {
	d.must(os.MkdirAll(filepath.Dir(d.path(name)), 0o750))
	d.must(os.WriteFile(d.path(name), []byte(text), 0o600))
}

func (d *desk) writeGame(folder string, a int) {
	d.write(folder+"/main.rules", mainRules)
	d.write(folder+"/a.rules", fmt.Sprintln("a =", a))
	d.write(folder+"/prices.csv", "wood,price\nOak,100\n")
}

func valueIn(rules *runtime.Ruleset, formula string) string {
	if rules == nil {
		return "nothing"
	}
	design, _ := rules.NewDesign("", "")
	value, err := design.Evaluate().Eval(formula)
	if err != nil {
		return err.Error()
	}
	return value.String()
}

// await waits for a total, which is followed by "stale" while the files are broken.
func (d *desk) await(want string) {
	d.Helper()
	for {
		version := d.live.Current()
		got := valueIn(version.Value, "total")
		if version.Err != nil {
			got += " stale"
		}
		if got == want {
			return
		}
		select {
		case <-version.Replaced:
		case <-time.After(20 * time.Second):
			d.Fatalf("the total stays %s, want %s; error: %v", got, want, version.Err)
		}
	}
}

func TestLiveFollowsEveryWayOfSaving(t *testing.T) {
	for name, save := range map[string]func(d *desk, a int){
		"in place": func(d *desk, a int) { d.write("game/a.rules", fmt.Sprintln("a =", a)) },
		"by renaming": func(d *desk, a int) {
			d.write("game/a.tmp", fmt.Sprintln("a =", a))
			d.move("game/a.tmp", "game/a.rules")
		},
		"with a backup": func(d *desk, a int) {
			d.move("game/a.rules", "game/a.rules~")
			d.write("game/a.rules", fmt.Sprintln("a =", a))
			d.must(os.Remove(d.path("game/a.rules~")))
		},
		"as git does": func(d *desk, a int) {
			d.must(os.RemoveAll(d.path("game")))
			d.writeGame("game", a)
		},
		"a table": func(d *desk, a int) { d.write("game/prices.csv", fmt.Sprintf("wood,price\nOak,%d\n", 99+a)) },
		"a new file": func(d *desk, a int) {
			d.write(fmt.Sprintf("game/more%d.rules", a), fmt.Sprintf("when more%d: yes { total += 1 }\n", a))
		},
		"through a link": func(d *desk, a int) {
			d.write("elsewhere/real.rules", fmt.Sprintln("a =", a))
			if a == 2 {
				d.must(os.Remove(d.path("game/a.rules")))
				if err := os.Symlink(d.path("elsewhere/real.rules"), d.path("game/a.rules")); err != nil {
					d.Skip(err)
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			for a := 2; a <= 4; a++ {
				save(d, a)
				d.await(fmt.Sprint(110 + a))
			}
		})
	}
}

func TestLiveKeepsTheLastGoodRuleset(t *testing.T) {
	d := newDesk(t)
	d.write("game/a.rules", "a = 1 +")
	d.await("111 stale")
	d.write("game/a.rules", "a = 2")
	d.await("112")
	d.must(os.RemoveAll(d.path("game")))
	d.await("112 stale")
	d.writeGame("game", 3)
	d.await("113")
	d.write("game/a.rules", "a = 4")
	d.await("114")
}

func TestLiveFindsARulesetThatAppears(t *testing.T) {
	d := &desk{TB: t, dir: t.TempDir()}
	d.live = runtime.OnDisk(d.dir, nil, nil).LoadLive(t.Context(), "game")
	d.await("nothing stale")
	d.writeGame("rulesets/game", 5)
	d.await("115")
}

func TestLivePollsOtherFileSystems(t *testing.T) {
	d := &desk{TB: t, dir: t.TempDir()}
	d.writeGame("game", 1)
	d.live = (&runtime.Library{FS: os.DirFS(d.dir)}).LoadLive(t.Context(), "./game")
	d.write("game/a.rules", "a = 2")
	d.await("112")
}

func TestWatchDropsALoadOfChangingFiles(t *testing.T) {
	d := &desk{TB: t, dir: t.TempDir()}
	d.write("one", "old ")
	d.write("two", "old")
	checkout := sync.OnceFunc(func() { d.write("one", "new "); d.write("two", "new") })
	live := runtime.NewLive(t.Context(), runtime.OnDisk(d.dir, nil, nil), func(l *runtime.Library) (string, error) {
		one, _ := l.Read("one")
		checkout()
		two, err := l.Read("two")
		return one + two, err
	})
	if got := live.Current().Value; got != "new new" {
		t.Errorf("got %q", got)
	}
}

func TestReadersNeverSeeHalfARuleset(t *testing.T) {
	d := newDesk(t)
	done := make(chan struct{})
	var readers sync.WaitGroup
	defer readers.Wait()
	defer close(done)
	for range 3 {
		readers.Go(func() {
			for {
				if got := valueIn(d.live.Current().Value, "total - a"); got != "110" {
					t.Errorf("a reader saw %s", got)
					return
				}
				select {
				case <-done:
					return
				case <-time.After(100 * time.Microsecond):
				}
			}
		})
	}
	for a := 2; a <= 20; a++ {
		d.write("game/a.rules", "a = (")
		d.writeGame("game", a)
		d.await(fmt.Sprint(110 + a))
	}
}

// BenchmarkReload measures the time from a save to the new ruleset.
func BenchmarkReload(b *testing.B) {
	d := newDesk(b)
	for a := 0; b.Loop(); a++ {
		d.write("game/a.rules", fmt.Sprintln("a =", 2+a%2))
		d.await(fmt.Sprint(112 + a%2))
	}
}
