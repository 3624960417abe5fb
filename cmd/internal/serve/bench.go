package serve

import (
	"cmp"
	"net/http"
	"path"
	"slices"
	"strings"

	"rules/cmd/internal/edit"
	"rules/cmd/internal/report"
	"rules/runtime"
)

// bench is a design's page. Its methods that build a tab or dialog run only if the template shows that.
type bench struct {
	Draft    *draft
	Name     string
	Mistakes []mistake // in the design's text or the rule files
	Stale    bool      // the rules do not load, and these are the last that did
	Conflict bool      // the file has changed on disk, and so has the draft
	Verdict  verdict

	// These are empty if there is no design to show.
	Kind  string
	Form  *form
	Sheet *sheet

	folder *folder
	result *runtime.Result
}

type mistake struct {
	runtime.Problem
	Removable bool // it is a line of this design
}

// parsed is a draft's design, which is nil if nothing can be made of the text.
type parsed struct {
	design   *runtime.Design
	problems []runtime.Problem
	stale    bool
}

// parse reads a draft. While its rules have mistakes, it reads it under the last that had none.
func (s *server) parse(f *folder, d *draft) parsed {
	key := strings.Join(append(edit.New(d.Text, nil).Header().Uses, path.Dir(d.path())), "\n")
	design, err := f.library.Parse(d.path(), d.Text)
	p := parsed{design: design, problems: runtime.Problems(err)}
	if design != nil {
		s.lastGood.Store(key, f.library)
	} else if earlier, ok := s.lastGood.Load(key); ok {
		p.design, _ = earlier.(*runtime.Library).Parse(d.path(), d.Text) // its mistakes may be mended by now
		p.stale = p.design != nil
	}
	return p
}

func (s *server) designPage(r *http.Request) (any, error) {
	f := s.folder()
	d, warnings, err := s.openDraft(f, r.URL.Query())
	if err != nil {
		return nil, err
	}
	return struct {
		*bench
		Imported []runtime.Problem
	}{s.newBench(f, d), warnings}, nil
}

func (s *server) newBench(f *folder, d *draft) *bench {
	s.latest.Store(&draft{File: d.File, Text: d.Text})
	p := s.parse(f, d)
	b := &bench{Draft: d, Name: edit.New(d.Text, nil).Header().Name, Stale: p.stale, Verdict: verdictOf(p.problems), folder: f}
	if d.Stored {
		text, err := f.library.Read(d.File)
		b.Conflict = err == nil && text != d.Saved
	}
	if p.design != nil {
		b.result = p.design.Evaluate()
		b.Name, b.Kind, b.Form = p.design.Name, partTitle(p.design), newForm(b.result)
		b.Form.showRefusals(d.Refused)
		b.Sheet = newSheet(b.result, b.Form)
		b.Verdict = b.judge(p.problems)
		p.problems = slices.Concat(p.problems, p.design.Ruleset().Warnings())
	}
	for _, problem := range p.problems {
		b.Mistakes = append(b.Mistakes, mistake{problem, problem.File == d.path() && p.design != nil && !p.stale})
	}
	return b
}

func (b *bench) judge(mistakes []runtime.Problem) verdict {
	switch {
	case b.Stale:
		return verdict{Text: "stale", Tone: report.Warning}
	case mistakes == nil && b.Form.Missing != nil:
		return verdict{Text: "unfinished", Tone: report.Warning}
	}
	return verdictOf(slices.Concat(mistakes, b.result.Problems()))
}

// Unsaved reports whether closing the page would lose something.
func (b *bench) Unsaved() bool { return !b.Draft.Stored || b.Draft.Text != b.Draft.Saved }

// FileName is the name to offer for a new file.
func (b *bench) FileName() string {
	if b.Draft.File != "" && !b.Draft.Stored {
		return path.Base(b.Draft.File)
	}
	return fileNameFor(b.Name)
}

// Markdown is the sheet, for a browser that will not let the page write to the clipboard.
func (b *bench) Markdown() (string, error) { return markdownOf(b.result) }

type tab struct {
	Side, Name, Label string
	Open              bool
}

// Tab names the tab that is open on a side of the page.
func (b *bench) Tab(side string) string {
	if side == "left" && b.Form == nil {
		return "text"
	}
	return cmp.Or(b.Draft.View[side], map[string]string{"left": "design", "right": "sheet"}[side])
}

// Tabs lists those of a side.
func (b *bench) Tabs(side string) (tabs []tab) {
	for _, label := range map[string][]string{"left": {"Design", "Rules", "Text"}, "right": {"Sheet", "Breakdown", "Odds", "Optimize"}}[side] {
		name := strings.ToLower(label)
		tabs = append(tabs, tab{side, name, label, name == b.Tab(side)})
	}
	return tabs
}
