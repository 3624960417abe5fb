package cli

import (
	"fmt"
	"io"
	"math/big"
	"strings"
	"time"

	"rules/cmd/internal/optimize"
	"rules/cmd/internal/report"
	"rules/stdlib/num"
)

// progress tells how a search is going: on a terminal as it runs, and anywhere if it is too large.
type progress struct {
	out      io.Writer
	search   *optimize.Search
	size     float64
	start    time.Time
	terminal bool
	shown    int // the width of the line on the terminal
	warned   bool
}

// A search is too large if it has so many candidates, or if its pace shows that it will take so long.
const (
	tooMany = 1e10
	tooLong = time.Hour
)

func newProgress(out io.Writer, search *optimize.Search) *progress {
	p := &progress{out: out, search: search, start: time.Now(), terminal: printer(out, report.Text).Width > 0}
	if p.size, _ = new(big.Float).SetInt(search.Size()).Float64(); p.size > tooMany {
		p.warn("")
	}
	return p
}

func (p *progress) warn(estimate string) {
	p.clear()
	p.warned = true
	fmt.Fprintf(p.out, "This search is too large to expect it to finish: %s candidates%s.\n", grouped(p.search.Size()), estimate)
	fmt.Fprintln(p.out, "Ctrl-C or --time-limit prints the best so far; fewer values or longer steps make it smaller.")
}

func (p *progress) update() {
	tried, spent := float64(p.search.Tried()), time.Since(p.start).Seconds()
	if tried == 0 {
		return
	}
	left := spent * (p.size - tried) / tried
	if !p.warned && spent >= 1 && left > tooLong.Seconds() {
		p.warn(", which would take " + roughly(left))
	}
	if p.terminal {
		line := fmt.Sprintf("%.0f%%, %s tried, %s left", 100*tried/p.size, grouped(p.search.Tried()), roughly(left))
		fmt.Fprintf(p.out, "\r%-*s", p.shown, line)
		p.shown = max(p.shown, len(line))
	}
}

func (p *progress) clear() {
	if p.shown > 0 {
		fmt.Fprint(p.out, "\r"+strings.Repeat(" ", p.shown+len("^C"))+"\r")
		p.shown = 0
	}
}

func roughly(seconds float64) string {
	for _, unit := range []struct {
		name    string
		seconds float64
	}{{"second", 1}, {"minute", 60}, {"hour", 3600}, {"day", 86_400}, {"year", 31_557_600}} {
		if count := seconds / unit.seconds; count < 100 {
			return "about " + report.Count(int(count)+1, unit.name)
		}
	}
	return "over a century"
}

func grouped(count any) string { return num.Group(fmt.Sprint(count)) }
