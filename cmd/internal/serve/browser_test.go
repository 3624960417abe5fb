package serve

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var stopBrowser = func() {}

// browser is one Chromium for all the tests, or nil if none is installed.
var browser = sync.OnceValues(func() (context.Context, error) {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1300, 900),
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
		allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
		ctx, closeWindow := chromedp.NewContext(allocator)
		stopBrowser = func() { closeWindow(); release() }
		return ctx, chromedp.Do(ctx)
	}
	return nil, nil
})

func TestMain(m *testing.M) {
	defer func() { stopBrowser() }()
	m.Run()
}

// window is a tab of the browser on a site. It finds controls by their labels, as a player does.
type window struct {
	*site
	ctx context.Context
}

func newWindow(t testing.TB, shelf string) *window {
	t.Helper()
	parent, err := browser()
	switch {
	case err != nil:
		t.Fatal(err)
	case parent == nil && os.Getenv("CI") != "":
		t.Fatal("CI must have Chromium on its PATH")
	case parent == nil:
		t.Skip("install Chromium to run the browser tests")
	}
	s := newSite(t, shelf)
	ctx, closeTab := chromedp.NewContext(parent)
	t.Cleanup(closeTab)
	s.must(chromedp.Do(ctx))
	return &window{s, ctx}
}

func (w *window) run(steps ...chromedp.Action[chromedp.Void]) {
	w.Helper()
	ctx, cancel := context.WithTimeout(w.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		w.Fatalf("%v, on a page that reads:\n%s", err, w.text())
	}
	w.until(`document.readyState === "complete" && !document.querySelector("#bench:not([aria-busy=false])")`)
}

func (w *window) text() string {
	text, _ := chromedp.Run(w.ctx, chromedp.Evaluate[string](`document.body.innerText`))
	return strings.Join(strings.Fields(text), " ")
}

// until waits for a condition in JavaScript, even across the loading of another page.
func (w *window) until(condition string) {
	w.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(2 * time.Millisecond) {
		if holds, _ := chromedp.Run(w.ctx, chromedp.Evaluate[bool]("!!("+condition+")")); holds {
			return
		} else if time.Now().After(deadline) {
			w.Fatalf("never true: %s\non a page that reads:\n%s", condition, w.text())
		}
	}
}

func (w *window) see(texts ...string) {
	w.Helper()
	for _, text := range texts {
		w.until(`document.body.innerText.replace(/\s+/g, " ").includes(` + strconv.Quote(text) + `)`)
	}
}

func (w *window) visit(path string) { w.Helper(); w.run(chromedp.Navigate(w.url + path)) }

// named is the last element that a CSS selector picks, that has a name, and that can be reached.
func named(selector, name string) string {
	return fmt.Sprintf(`[...(document.querySelector("dialog") ?? document).querySelectorAll(%q)].findLast((e) =>
		e.checkVisibility() && [e.ariaLabel, e.labels?.[0]?.textContent.trim(), e.textContent].includes(%q))`, selector, name)
}

func (w *window) clickIn(within, name string) {
	w.Helper()
	element := named(within+" :is(a, button, input)", name)
	w.until(element)
	w.run(chromedp.Click(chromedp.JSPath(element)))
}

func (w *window) click(name string) { w.Helper(); w.clickIn("*", name) }

func (w *window) press(keys string) { w.Helper(); w.run(chromedp.KeyEvent(keys)) }

func (w *window) control(key string) {
	w.Helper()
	w.run(chromedp.KeyEvent(key, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
}

// enter types over what a box holds, or chooses from a menu.
func (w *window) enter(name, text string) {
	w.Helper()
	w.until(fmt.Sprintf(`((e) => {
		e.focus();
		if (!e.options) return e.select(), true;
		e.value = [...e.options].find((option) => option.text === %q).value;
		return e.dispatchEvent(new Event("input", { bubbles: true }));
	})(%s)`, text, named("input, select", name)))
	if isMenu, _ := chromedp.Run(w.ctx, chromedp.Evaluate[bool](`!!document.activeElement.options`)); isMenu {
		text = ""
	}
	w.press(text)
}

func (w *window) verdictIs(verdict string) {
	w.Helper()
	w.until(`document.querySelector(".verdict").textContent === ` + strconv.Quote(verdict))
}

func (w *window) start(ruleset, part, name string) {
	w.Helper()
	w.visit("/")
	w.click("New design")
	w.clickIn(`.card:has([href*="use=`+ruleset+`&"])`, part)
	w.see("not saved yet")
	w.run()
	w.enter("Name of the design", name)
}

// saveAndReopen checks that a design is legal and shows some figures, both before it is saved and when opened from the list.
func (w *window) saveAndReopen(name, file string, figures ...string) {
	w.Helper()
	w.verdictIs("legal")
	w.see(figures...)
	w.control("s")
	w.press(kb.Enter)
	w.see("Saved " + file)
	w.click("Designs")
	w.click(name)
	w.see(append(figures, file)...)
	w.verdictIs("legal")
}

// The Battle Value and price are those published for the Hetzer.
func TestBuildATank(t *testing.T) {
	w := newWindow(t, "")
	w.start("battletech", "Combat vehicle", "Hetzer")
	w.verdictIs("unfinished")
	w.enter("Motive type", "Wheeled")
	w.enter("Tonnage", "40")
	w.enter("Cruise MP", "4")
	w.enter("Engine", "ICE")
	for _, plate := range [][2]string{{"Front", "30"}, {"Right", "22"}, {"Left", "22"}, {"Rear", "22"}} {
		w.click("Add Armor: " + plate[0])
		w.press(plate[1]) // the focus has moved to its points
	}
	w.click("Add Weapon")
	w.press("ac/20" + kb.Enter)
	w.click("Copy AC/20")
	w.verdictIs("illegal")
	w.see("over the tonnage")
	w.click("Remove AC/20")
	w.click("Add Ammunition bin")
	w.press("ac/20")
	w.press(kb.ArrowDown + kb.Enter)
	w.enter("How many of AC/20", "4")
	w.saveAndReopen("Hetzer", "hetzer.veh", "Battle Value 574", "664,000 C-bills")
}

// 5.56^2 * 0.75 * 0.25 = 5.7963 lb bare. With a stock and as a bullpup it is 1.2 * 0.9 of that, and costs ($250 + $50 a pound) * 1.25.
func TestBuildARifle(t *testing.T) {
	w := newWindow(t, "")
	w.start("gurps-expansion", "Gun", "Assault rifle")
	w.enter("Bore", "5.56")
	w.enter("Barrel", "Long")
	w.enter("Mechanism", "Light automatic")
	w.enter("Grip", "Shoulder stock")
	w.click("Bullpup")
	w.saveAndReopen("Assault rifle", "assault-rifle.veh", "6.26 lb", "$674.77")
}

// The M60 AVLB costs sqrt(18 * 13) = 15.3, and half of that gives Size 8.
func TestBuildABridge(t *testing.T) {
	w := newWindow(t, "")
	w.start("silhouette-perks", "Vehicle-launched bridge", "M60 AVLB")
	w.enter("Usable span", "1800 cm")
	w.enter("Capacity (Size)", "12")
	w.press(kb.ArrowUp)
	w.saveAndReopen("M60 AVLB", "m60-avlb.veh", "Cost 15.3", "8/16/24")
}

func TestRuleEditsArriveAndKeepUnsavedWork(t *testing.T) {
	const rules = "skyships/skyships.rules"
	w := newWindow(t, "skyships")
	w.visit("/design?file=kestrel.veh")
	w.enter("Masts", "4")
	w.see("8,849.25 crowns") // (4,375 + 4 * 200 + 1,380) * 1.35

	w.change(rules, "masts * 200 crowns", "masts * 300 crowns")
	w.see("9,389.25 crowns", "edited")
	w.until(`[...document.querySelectorAll("#sheet .changed")].map((e) => e.dataset.was).join() === "8,849.25 crowns"`)

	w.change(rules, "masts * 300 crowns", "msats * 400 crowns")
	w.see("This sheet is stale", "skyships.rules:", "msats", "9,389.25 crowns")
	w.enter("Masts", "2")
	w.see("8,579.25 crowns") // 2 * 300, under the last good rules

	w.change(rules, "msats", "masts")
	w.verdictIs("legal")
	w.see("8,849.25 crowns") // 2 * 400

	w.control("s")
	w.click("Designs")
	w.see("Designs 1")
	w.write("tern.veh", strings.Replace(w.read("kestrel.veh"), "Kestrel", "Tern", 1))
	w.see("Tern")
}

func TestUndoTakesBackWholeEdits(t *testing.T) {
	w := newWindow(t, "skyships")
	w.visit("/design?file=kestrel.veh")
	w.enter("Tonnage", "120")
	w.click("Remove Falconet")
	w.click("Undo")
	w.see("Tonnage 120 t", "Falconet bow")
	w.control("z")
	w.see("Tonnage 50 t")
	w.until(named("input, select", "Tonnage") + `.value === "50" && !document.querySelector("#saved b")`)
	w.control("y")
	w.see("Tonnage 120 t")
}

func TestANumberLeadsToItsRule(t *testing.T) {
	w := newWindow(t, "skyships")
	w.visit("/design?file=kestrel.veh")
	w.clickIn("#sheet", "23.5 t")
	w.see("tonnage - load = 50 t - 26.5 t")
	w.run(chromedp.Click(chromedp.CSS(".steps li:last-child button")))
	w.see("Hull weight 17.5 t 66%")
	w.until(`document.querySelector(".meant").textContent.includes("load = hull_weight + masts * 1.5 t")`)
	w.run(chromedp.Click(chromedp.CSS(`#sheet [data-key$="Crew"]`)))
	w.see("deck_crews[tonnage].hands + gunners")
	w.press(kb.Escape)
	w.until(`!document.querySelector("dialog") && document.activeElement.textContent === "23.5 t"`)
}

// Each mast adds speed and 270 crowns, so all six counts are on the front. Six make (240 / sqrt(50) + 3) * 0.9 = 33.2.
func TestOptimizePlotsTheFront(t *testing.T) {
	w := newWindow(t, "skyships")
	w.visit("/design?file=kestrel.veh")
	w.click("Optimize")
	w.enter("Vary", "Masts")
	w.enter("Goal", "speed")
	w.enter("Second goal", "cost")
	w.click("Search")
	w.see("Complete: 6 tried")
	w.until(`document.querySelectorAll(".front circle").length === 6`)
	w.run(chromedp.Click(chromedp.CSS(`.front circle[data-index="0"]`)))
	w.press(kb.Enter)
	w.click("Sheet")
	w.see("Speed 33", "9,389.25 crowns")
}

func TestLongSheetsPrintOnOnePageAndFitAPhone(t *testing.T) {
	for shelf, file := range map[string]string{"gurps": "grenadier-rifle.veh", "battletech-3150": "strike-vtol.veh"} {
		w := newWindow(t, shelf)
		w.run(chromedp.EmulateViewport(360, 740), chromedp.Navigate(w.url+"/design?file="+file))
		w.until(`[document.documentElement, ...document.querySelectorAll(".side")].every((e) => e.scrollWidth <= e.clientWidth)`)
		pdf, err := chromedp.Run(w.ctx, chromedp.PrintToPDF(chromedp.PDFPaper(chromedp.PaperLetter)))
		w.must(err)
		if pages := bytes.Count(pdf, []byte("/Type /Page\n")); pages != 1 {
			t.Errorf("%s prints on %d pages", file, pages)
		}
	}
}

// BenchmarkKeystroke is the time from a key to the new sheet in the page.
func BenchmarkKeystroke(b *testing.B) {
	w := newWindow(b, "battletech-3150")
	w.visit("/design?file=manticore-3150.veh")
	w.enter("Cruise MP", "4")
	for i := 0; b.Loop(); i++ {
		w.press([]string{kb.ArrowUp, kb.ArrowDown}[i%2])
	}
}

// BenchmarkReload is the time from saving a house rule on the 3150 rules to the new sheet in the page.
func BenchmarkReload(b *testing.B) {
	w := newWindow(b, "battletech-3150")
	house := func(n int) string {
		return fmt.Sprintf("ruleset \"House\"\nextends \"battletech-3150\"\namend part vehicle { override crew = %d }\n", n)
	}
	w.write("house.rules", house(100))
	w.change("manticore-3150.veh", `use "battletech-3150"`, `use "./house.rules"`)
	w.visit("/design?file=manticore-3150.veh")
	for i := 101; b.Loop(); i++ {
		w.write("house.rules", house(i))
		w.until(fmt.Sprintf(`document.getElementById("sheet").textContent.includes("Crew%d")`, i))
	}
}
