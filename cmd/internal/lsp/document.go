package lsp

import (
	"path"

	"rules/cmd/internal/workspace"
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
	model   *model.Ruleset // nil until withModel, and if a ruleset was not found
}

func isDesign(name string) bool { return workspace.HasExt(name, ".veh") }

func isRules(name string) bool { return workspace.HasExt(name, ".rules") }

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
	return &document{File: parseFile(library, name), library: library}
}

// ruleset returns the path of the ruleset that a rule file belongs to.
func (d *document) ruleset() string {
	if dir := path.Dir(d.Source.Path); workspace.IsRuleset(d.library.FS, dir) {
		return "/" + dir
	}
	return "/" + d.Source.Path
}

// withModel makes out the declarations, whatever their mistakes.
func (d *document) withModel(examples syntax.Examples) *document {
	var refs []load.Ref
	if isRules(d.Source.Path) {
		refs = append(refs, load.Ref{Text: d.ruleset(), Dir: d.library.Dir})
	}
	for _, stmt := range d.Stmts {
		if use, ok := stmt.Head.(*syntax.Use); ok && isDesign(d.Source.Path) {
			for _, ref := range use.Refs {
				refs = append(refs, load.Ref{Text: ref.Text, Dir: path.Dir(d.Source.Path), At: stmt.Place})
			}
		}
	}
	if layers := finderOf(d.library).Layers(refs, examples, &source.Log{}); layers != nil {
		d.model = check.Ruleset(layers, &source.Log{})
	}
	return d
}

// load readies the file for evaluation. The design is that of a design file, without its
// wrong lines. Both it and the rules are nil if the rules have mistakes.
func (d *document) load() (rules *runtime.Ruleset, design *runtime.Design, err error) {
	if isRules(d.Source.Path) {
		rules, err = d.library.LoadWithExamples(d.ruleset())
	} else if isDesign(d.Source.Path) {
		if design, err = d.library.Open("/" + d.Source.Path); design != nil {
			rules = design.Ruleset()
		}
	}
	return rules, design, err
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
