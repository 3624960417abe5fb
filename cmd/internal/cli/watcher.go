package cli

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"rules/cmd/internal/report"
	"rules/lang/source"
	"rules/runtime"
)

// watcher shows one result after another.
type watcher struct {
	*app
	out     report.Printer
	marker  report.Marker
	shown   []*report.Evaluation          // the last result, with stale designs in place of broken ones
	good    map[string]*report.Evaluation // the last evaluation of each file that had no error
	verdict string
	broken  bool
	results int
}

// height returns how many lines the terminal has, or 0 if results are appended.
func (w *watcher) height() (lines int) {
	if file, ok := w.stdout.(*os.File); ok && w.out.Format == report.Text && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd())) && enableColor(file) {
		_, lines, _ = term.GetSize(int(file.Fd())) // 0 if unknown
	}
	return lines
}

func (w *watcher) show(fleet []*report.Evaluation, failure error) error {
	height := w.height()
	var errs, sheet bytes.Buffer
	out := printer(w.stdout, w.out.Format) // anew, since the window may have changed
	out.Writer = &sheet
	mistakes := runtime.Problems(failure)
	for _, e := range fleet {
		mistakes = addNewAll(mistakes, mistakesIn(e.Problems))
	}
	errPrinter := printer(w.stderr, report.Text)
	errPrinter.Writer = &errs
	if err := errPrinter.Print(report.Document{Blocks: report.Mistakes(mistakes)}); err != nil {
		return err
	}
	if err := w.render(out, fleet, report.Worst(mistakes) == runtime.SeverityError); err != nil {
		return err
	}
	text, opening := sheet.String(), ""
	if errs.Len() > 0 {
		errs.WriteByte('\n')
	}
	if height > 0 {
		opening = ansi.CursorHomePosition + ansi.EraseEntireScreen
		if errs.Len() > 0 { // keep the errors on the screen
			text = firstLines(text, height-1-screenLines(errs.String(), out.Width), out.Width)
		}
	} else if w.results > 0 && w.out.Format != report.JSON {
		opening = "\n"
	}
	w.results++
	_, _ = io.WriteString(w.stdout, opening) // the write below reports a failure
	_, _ = w.stderr.Write(errs.Bytes())
	_, err := io.WriteString(w.stdout, text)
	return err
}

func addNewAll(problems, more []runtime.Problem) []runtime.Problem {
	for _, p := range more {
		problems = addNew(problems, &runtime.Error{Problems: []runtime.Problem{p}}, p.Severity)
	}
	return problems
}

func screenLines(text string, width int) (count int) {
	for line := range strings.Lines(text) {
		count += 1 + max(report.Width(line)-1, 0)/max(width, 1)
	}
	return count
}

// firstLines returns the start of a text that fits in so many lines of the screen, and at least its first.
func firstLines(text string, room, width int) (start string) {
	for line := range strings.Lines(text) {
		if room -= screenLines(line, width); room < 0 && start != "" {
			break
		}
		start += line
	}
	return start
}

// render writes one result. For programs it is what `eval` gives; for people it has marks, and stale sheets in place of none.
func (w *watcher) render(out report.Printer, fleet []*report.Evaluation, broken bool) error {
	if out.Format == report.JSON || out.Format == report.CSV {
		return printFleet(out, fleet, nil)
	}
	stale := w.substitute(fleet)
	var blocks []report.Block
	if stale != "" {
		blocks = append(blocks, report.Paragraph(report.Say("STALE: "+stale, report.Warning)))
	}
	if len(w.shown) > 1 {
		blocks = append(blocks, report.Fleet(w.shown, w.marker.Next())...)
	} else if len(w.shown) == 1 && w.shown[0].Result != nil {
		blocks = append(blocks, w.shown[0].Blocks(w.marker.Next())...)
	}
	return out.Print(report.Document{Title: "Watching", Blocks: append(blocks, w.footer(broken)...)})
}

// substitute puts each broken design's last good evaluation in its place, and says which are stale.
func (w *watcher) substitute(fleet []*report.Evaluation) (stale string) {
	if len(fleet) == 0 && len(w.shown) > 0 {
		return "this is the last good result"
	}
	var files []string
	w.shown = slices.Clone(fleet)
	for i, e := range fleet {
		if report.Worst(e.Problems) != runtime.SeverityError {
			w.good[e.File] = e
		} else if good := w.good[e.File]; good != nil {
			w.shown[i], files = good, append(files, e.File)
		}
	}
	switch len(files) {
	case 0:
		return ""
	case len(fleet):
		return "this is the last good result"
	}
	return "this has the last good result of " + source.FirstOf(files)
}

// footer repeats the verdict and the changes, since the top of a long sheet scrolls away.
func (w *watcher) footer(broken bool) []report.Block {
	const most = 8
	state, changes := report.Say("watching", report.Plain), w.marker.Changes()
	switch count := len(changes.Rows); {
	case broken:
		state = report.Say("waiting for a fix", report.Bad)
	case w.marker.Same() && w.broken:
		state = report.Say("fixed", report.Good)
	case w.marker.Same():
		state = report.Say("no value changed", report.Plain)
	case count > 0:
		state, changes.Rows = report.Say(report.Count(count, "value")+" changed", report.Changed), changes.Rows[:min(count, most)]
	case w.results > 0:
		state = report.Say("updated", report.Changed)
	}
	w.broken = broken
	line := append(report.Say(time.Now().Format(time.TimeOnly)+" ", report.Dim), state...)
	if len(w.shown) == 1 && !broken {
		verdict := report.Verdict(w.shown[0].Problems)
		if line = append(line, report.Span{Text: " · ", Tone: report.Dim}); w.verdict != "" && w.verdict != verdict.String() {
			line = append(line, report.Span{Text: w.verdict + " → ", Tone: report.Dim})
		}
		line, w.verdict = append(line, verdict...), verdict.String()
	}
	blocks := []report.Block{report.Footer(line)}
	if changes.Rows != nil && w.height() > 0 {
		blocks = append(blocks, changes)
	}
	return blocks
}
