package edit

import (
	"strings"

	"rules/lang/source"
	"rules/lang/syntax"
)

// Header is what a design file says of itself. It can be read whether or not the rules load.
type Header struct {
	Part, Name string
	Uses       []string
	Holds      []string // the design files that its parts come from
}

// Header reads what the file says of itself.
func (f *File) Header() (h Header) {
	for stmts := parse(f.text).stmts; len(stmts) > 0; stmts = append(stmts[1:], stmts[0].Body...) {
		switch head := stmts[0].Head.(type) {
		case *syntax.Choose:
			if head.From != nil {
				h.Holds = append(h.Holds, head.From.Text)
			}
		case *syntax.Design:
			h.Part, h.Name = head.Part.Text, head.Name.Or("")
		case *syntax.Use:
			for _, ref := range head.Refs {
				h.Uses = append(h.Uses, ref.Text)
			}
		}
	}
	return h
}

// Rename changes the design's name.
func (f *File) Rename(name string) {
	for _, stmt := range parse(f.text).stmts {
		if head, ok := stmt.Head.(*syntax.Design); ok {
			f.apply(change{source.Span{Start: head.Part.End, End: stmt.End}, " " + syntax.Quote(name)})
			return
		}
	}
}

// Use changes the rulesets that the design uses, lowest first.
func (f *File) Use(refs ...string) {
	doc := parse(f.text)
	var changes []change
	for _, stmt := range doc.stmts {
		if is[*syntax.Use](stmt) && changes == nil {
			changes = append(changes, change{stmt.Span, useLine(refs)})
		} else if is[*syntax.Use](stmt) {
			changes = append(changes, doc.removal(stmt))
		}
	}
	if opening := last(doc.stmts, is[*syntax.Design]); changes == nil && opening != nil {
		changes = append(changes, doc.after(opening, useLine(refs)))
	}
	f.apply(changes...)
}

func useLine(refs []string) string {
	quoted := make([]string, len(refs))
	for i, ref := range refs {
		quoted[i] = syntax.Quote(ref)
	}
	return "use " + strings.Join(quoted, ", ")
}

// Waive excuses a rule, named from the part designed.
func (f *File) Waive(rule, reason string) {
	f.Unwaive(rule)
	doc := parse(f.text)
	f.apply(doc.addLine(nil, is[*syntax.Waive], "waive "+rule+" "+syntax.Quote(reason)))
}

// Unwaive takes back a waiver that stands at the top of the file, and reports whether there was one.
func (f *File) Unwaive(rule string) bool {
	doc := parse(f.text)
	stmt := last(doc.stmts, func(stmt *syntax.Stmt) bool {
		head, ok := stmt.Head.(*syntax.Waive)
		return ok && head.Rule.Key() == syntax.Key(rule)
	})
	if stmt != nil {
		f.apply(doc.removal(stmt))
	}
	return stmt != nil
}

// RemoveLine takes out the innermost statement at a line and column, as a Problem gives them.
// It reports whether there was one.
func (f *File) RemoveLine(line, column int) bool {
	doc := parse(f.text)
	var found *syntax.Stmt
	var search func([]*syntax.Stmt)
	search = func(stmts []*syntax.Stmt) {
		for _, stmt := range stmts {
			startLine, startColumn := stmt.Position()
			endLine, endColumn := stmt.File.At(source.Span{Start: stmt.End, End: stmt.End}).Position()
			if (startLine < line || startLine == line && startColumn <= column) && (line < endLine || line == endLine && column < endColumn) {
				found = stmt
				search(stmt.Body)
			}
		}
	}
	if search(doc.stmts); found == nil || is[*syntax.Design](found) || is[*syntax.Use](found) {
		return false
	}
	f.apply(doc.removal(found))
	return true
}
