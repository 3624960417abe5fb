package lsp

import (
	"path"
	"strings"

	"rules/cmd/internal/folder"
	"rules/lang/check"
	"rules/lang/load"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/runtime"
)

// document is one file, with as much of its rules as could be made out.
type document struct {
	*syntax.File
	library *runtime.Library
	model   *model.Ruleset   // nil if a ruleset was not found; in part, if one has mistakes
	rules   *runtime.Ruleset // nil if the rules have mistakes
	design  *runtime.Design  // of a design file, without its wrong lines; may be nil
	err     error
}

func isDesign(name string) bool { return strings.EqualFold(path.Ext(name), ".veh") }

func isRules(name string) bool { return strings.EqualFold(path.Ext(name), ".rules") }

func finderOf(l *runtime.Library) *load.Finder {
	return &load.Finder{FS: l.FS, Dir: l.Dir, Path: l.Path, Builtin: l.Builtin}
}

// parseFile takes a file that cannot be read for an empty one. Loading it says why.
func parseFile(library *runtime.Library, name string) *syntax.File {
	file, err := finderOf(library).Read(name)
	if err != nil {
		file = &source.File{Path: name}
	}
	if isDesign(name) {
		return syntax.ParseDesign(file, &source.Log{})
	}
	return syntax.ParseRules(file, syntax.WithExamples, &source.Log{})
}

func openDocument(library *runtime.Library, name string) *document {
	d := &document{File: parseFile(library, name), library: library}
	var refs []load.Ref
	switch {
	case isDesign(name):
		if d.design, d.err = library.Open("/" + name); d.design != nil {
			d.rules = d.design.Ruleset()
		}
		for _, stmt := range d.Stmts {
			for _, ref := range refsOf(stmt) {
				refs = append(refs, load.Ref{Text: ref.Text, Dir: path.Dir(name), At: stmt.Place})
			}
		}
	case isRules(name):
		if folder.IsRuleset(library.FS, path.Dir(name)) {
			name = path.Dir(name)
		}
		d.rules, d.err = library.LoadWithExamples("/" + name)
		refs = []load.Ref{{Text: "/" + name, Dir: library.Dir}}
	}
	if d.rules != nil {
		d.model = d.rules.Model()
	} else if layers := finderOf(library).Layers(refs, syntax.WithExamples, &source.Log{}); layers != nil {
		d.model = check.Ruleset(layers, &source.Log{})
	}
	return d
}

// refsOf returns the rulesets that a statement names.
func refsOf(stmt *syntax.Stmt) []syntax.String {
	switch head := stmt.Head.(type) {
	case *syntax.Use:
		return head.Refs
	case *syntax.Extends:
		return head.Refs
	case *syntax.Ruleset:
		if head.Extends != nil {
			return head.Extends.Refs
		}
	}
	return nil
}

// sameFile compares files of different loads. A built-in one has only a name.
func sameFile(a, b *source.File) bool {
	return a != nil && b != nil && a.Path == b.Path && a.LinesBefore == b.LinesBefore && (a.Path != "" || a.Name == b.Name)
}

// touches includes the end, where the cursor is after a word is typed.
func touches(s source.Span, offset int) bool { return s.Start <= offset && offset <= s.End }
