// Package runtime loads rulesets and evaluates designs. It is the Go API, and all that the
// command line uses. It reads only through fs.FS, and never prints or exits.
//
// A Library finds files. A Ruleset is read-only, and goroutines may share it. A Design is a
// set of choices, and a Result is one evaluation of it; each is for one goroutine at a time.
package runtime

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"rules/lang/check"
	"rules/lang/load"
	"rules/lang/source"
	"rules/lang/syntax"
)

// Library finds rulesets and designs. It reads each ruleset once, so make a new
// Library to see edits. It is safe for concurrent use, and must not be copied.
type Library struct {
	FS      fs.FS    // the user's files
	Dir     string   // the working folder in FS; its root if empty
	Path    []string // further folders of rulesets in FS
	Builtin fs.FS    // a folder of rulesets that is searched last; may be nil

	mu      sync.Mutex
	loaded  map[string]func() (*Ruleset, error)
	shelves map[string]string
}

type noFiles struct{}

func (noFiles) Open(string) (fs.File, error) { return nil, fs.ErrNotExist }

func (l *Library) finder() *load.Finder {
	f := &load.Finder{FS: l.FS, Dir: path.Clean(l.Dir), Path: l.Path, Builtin: l.Builtin}
	if f.FS == nil {
		f.FS = noFiles{}
	}
	return f
}

// Names lists the rulesets that a bare name finds from the working folder.
func (l *Library) Names() []string { return l.finder().Names() }

// Load loads rulesets as layers, lowest first. Each is a bare name, or a path from the working folder.
// An error is an *Error, as are all that this package returns.
func (l *Library) Load(names ...string) (*Ruleset, error) { return l.load(l.refs(names), false) }

// LoadWithExamples is Load, but also reads the examples, for Ruleset.Examples.
func (l *Library) LoadWithExamples(names ...string) (*Ruleset, error) {
	return l.load(l.refs(names), true)
}

func (l *Library) refs(names []string) []load.Ref {
	refs := make([]load.Ref, len(names))
	for i, name := range names {
		refs[i] = load.Ref{Text: name, Dir: path.Clean(l.Dir)}
	}
	return refs
}

func (l *Library) load(refs []load.Ref, examples syntax.Examples) (*Ruleset, error) {
	l.mu.Lock()
	if l.loaded == nil {
		l.loaded, l.shelves = map[string]func() (*Ruleset, error){}, map[string]string{}
	}
	key := fmt.Sprint(examples)
	for _, ref := range refs {
		if _, known := l.shelves[ref.Dir]; !known {
			l.shelves[ref.Dir] = strings.Join(l.finder().Shelves(ref.Dir), "\x00")
		}
		if key += "\n" + l.shelves[ref.Dir] + "\n" + ref.Text; ref.IsPath() {
			key += "\n" + ref.Dir
		}
	}
	get, shared := l.loaded[key]
	if !shared {
		get = sync.OnceValues(func() (*Ruleset, error) { return l.read(refs, examples) })
		l.loaded[key] = get
	}
	l.mu.Unlock()
	rules, err := get()
	if failure, failed := err.(*Error); failed && shared && failure.inRefs { //nolint:errorlint // never wrapped
		return l.read(refs, examples) // so that each design is blamed for its own `use`
	}
	return rules, err
}

func (l *Library) read(refs []load.Ref, examples syntax.Examples) (*Ruleset, error) {
	var log source.Log
	layers := l.finder().Layers(refs, examples, &log)
	if layers == nil {
		if log.Errors() == 0 {
			log.Errorf(source.Place{}, "no ruleset is named")
		}
		return nil, &Error{Problems: problemsOf(&log), inRefs: true}
	}
	checked := check.Ruleset(layers, &log)
	if log.Errors() > 0 {
		return nil, &Error{Problems: problemsOf(&log)}
	}
	return newRuleset(checked, l, problemsOf(&log)), nil
}

// Read returns the text of a file, which is named from the working folder.
func (l *Library) Read(name string) (string, error) {
	file, err := l.finder().Read(load.Join(path.Clean(l.Dir), name))
	if err != nil {
		return "", errorOf(source.Errorf(source.Place{}, "%v", err))
	}
	return file.Text, nil
}

// Open reads a design file, and loads the rulesets that it uses with further layers on top.
func (l *Library) Open(name string, with ...string) (*Design, error) {
	text, err := l.Read(name)
	if err != nil {
		return nil, err
	}
	return l.Parse(name, text, with...)
}

// Parse is Open for text that stands in place of the file's. If only some lines
// of the design are wrong, it returns the design without them as well as the error.
func (l *Library) Parse(name, text string, with ...string) (*Design, error) {
	b := binder{library: l}
	header := b.readHeader(&source.File{Name: name, Path: load.Join(path.Clean(l.Dir), name), Text: text})
	if len(header.uses) == 0 && len(with) == 0 && header.part != nil {
		b.log.Errorf(header.file.At(header.part.Span), "this design names no ruleset").Hintf("add a line such as `use \"./my-system\"`")
	}
	if header.part == nil || len(header.uses)+len(with) == 0 {
		return nil, &Error{Problems: problemsOf(&b.log)}
	}
	rules, err := l.load(append(header.uses, l.refs(with)...), false)
	if err != nil {
		return nil, &Error{Problems: append(problemsOf(&b.log), Problems(err)...)}
	}
	design := b.design(rules, header.file, header.part, header.title, header.stmts)
	if b.log.Errors() > 0 {
		return design, &Error{Problems: problemsOf(&b.log)}
	}
	return design, nil
}
