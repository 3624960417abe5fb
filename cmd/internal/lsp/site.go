package lsp

import (
	"slices"
	"strings"

	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
)

// site is what stands around and before a point in a file. It goes by tokens and
// braces rather than by the tree, since the statement there may be half written.
type site struct {
	rules  *model.Ruleset
	file   *source.File
	offset int

	block   *model.Block
	holders []*syntax.Stmt // whose braces are around it, outermost first
	choices bool           // it is in a design or an example
	column  *model.Column  // whose cell it is in
	before  []word         // the statement so far, without the word being typed
	line    []word         // the whole line, where a loop's name may come later
	typing  source.Span    // that word or quoted name
	inText  bool           // it is in a comment or a closed-off text, where nothing is a name
}

// word is a token with its text, in lower case if it is a name.
type word struct {
	syntax.Token
	text string
}

func wordsIn(file *source.File, s source.Span) (words []word) {
	for _, t := range syntax.Scan(file.At(s).Text()) {
		t.Start, t.End = t.Start+int32(s.Start), t.End+int32(s.Start)
		w := word{t, t.In(file.Text)}
		if t.Kind == syntax.Word {
			w.text = syntax.Key(w.text)
		}
		words = append(words, w)
	}
	return words
}

func siteAt(rules *model.Ruleset, file *syntax.File, offset int) *site {
	s := &site{rules: rules, file: file.Source, offset: offset, block: rules.Top.Block, choices: isDesign(file.Source.Path)}
	for _, stmt := range file.Stmts {
		if head, ok := stmt.Head.(*syntax.Design); ok && offset > stmt.End {
			s.enter(head.Part)
		}
	}
	s.descend(file.Stmts)
	before, _, after := file.Source.At(source.Span{Start: offset, End: offset}).Line()
	s.read(source.Span{Start: offset - len(before), End: offset + len(after)})
	return s
}

func (s *site) enter(names ...syntax.Name) {
	for _, name := range names {
		if def := s.block.Members[name.Key]; def != nil && def.Inner != nil {
			s.block = def.Inner
		}
	}
}

func (s *site) descend(stmts []*syntax.Stmt) {
	i := slices.IndexFunc(stmts, func(stmt *syntax.Stmt) bool { return touches(stmt.Span, s.offset) })
	if i < 0 {
		return
	}
	stmt, open := stmts[i], 0
	for _, w := range wordsIn(s.file, source.Span{Start: stmt.Start, End: s.offset}) {
		open += map[string]int{"{": 1, "}": -1}[w.text]
	}
	if head, ok := stmt.Head.(*syntax.Value); ok && head.Function && s.offset > head.Path.End {
		s.enter(head.Path.Names...) // for its parameters
	} else if open > 0 {
		s.enter(namesOf(stmt)...)
	}
	if _, isExample := stmt.Head.(*syntax.Example); open > 0 {
		s.holders, s.choices = append(s.holders, stmt), s.choices || isExample
		s.descend(stmt.Body)
	}
}

// namesOf returns the path to what a statement declares or opens.
func namesOf(stmt *syntax.Stmt) (names []syntax.Name) {
	switch head := stmt.Head.(type) {
	case *syntax.Example:
		if head.Part != nil {
			return []syntax.Name{*head.Part}
		}
	case *syntax.Choose:
		for _, step := range head.Target {
			names = append(names, step.Name)
		}
	default:
		return syntax.PathOf(head)
	}
	return names
}

// read takes the words of a line, or of the cell or the braces of a text that the point is in.
func (s *site) read(span source.Span) {
	s.line, s.before, s.typing = wordsIn(s.file, span), nil, source.Span{Start: s.offset, End: s.offset}
	brackets := 0
	for _, w := range s.line {
		start, end := int(w.Start), int(w.End)
		quoted := w.Kind == syntax.Quoted || w.Kind == syntax.Invalid && strings.HasPrefix(w.text, `"`)
		switch inside := s.offset > start && (s.offset < end || s.offset == end && w.Kind != syntax.Quoted); {
		case inside && w.Kind == syntax.Row:
			s.readCell(w)
			return
		case inside && quoted && strings.LastIndexByte(w.text[:s.offset-start], '{') > strings.LastIndexByte(w.text[:s.offset-start], '}'):
			hole, _, _ := strings.Cut(s.file.Text[s.offset:end], "}")
			s.read(source.Span{Start: start + strings.LastIndexByte(w.text[:s.offset-start], '{') + 1, End: s.offset + len(hole)})
			s.before = slices.Insert(s.before, 0, word{text: "("}) // a formula, and no statement
			return
		case inside && w.Kind == syntax.Comment:
			s.inText = true
			return
		case (inside || s.offset == start) && (w.Kind == syntax.Word || quoted):
			s.typing, s.inText = w.Span(), quoted
			return
		case end > s.offset:
			return
		}
		brackets += nesting(w)
		// A comma ends a statement in a design, and between braces on one line.
		if s.before = append(s.before, w); w.text == "{" || w.text == "}" || w.text == "," && brackets <= 0 && s.choices && s.first() != "use" {
			s.before = nil
		}
	}
}

func nesting(w word) int { return map[string]int{"(": 1, "[": 1, ")": -1, "]": -1}[w.text] }

func (s *site) readCell(row word) {
	upTo := s.file.Text[row.Start:s.offset]
	rest, _, _ := strings.Cut(s.file.Text[s.offset:row.End], "|")
	s.read(source.Span{Start: int(row.Start) + strings.LastIndexByte(upTo, '|') + 1, End: s.offset + len(rest)})
	if len(s.holders) == 0 {
		return
	}
	stmt, index := s.holders[len(s.holders)-1], strings.Count(upTo, "|")-strings.Count(upTo, `\|`)-1
	if stmt.Grid == nil || index >= len(stmt.Grid.Header) || namesOf(stmt) == nil {
		return
	}
	def := s.rules.Top.Block.Members[namesOf(stmt)[0].Key]
	if def == nil || def.Table == nil || len(def.Table.Columns) == 0 || s.offset <= stmt.Grid.Header[len(stmt.Grid.Header)-1].End {
		return
	}
	if header, _ := syntax.ParseHeader(stmt.Grid.Header[index]); header != nil {
		s.column, _ = named(thingsOf(def.Table.Columns), header.Name().Text).(*model.Column)
	}
	if s.column == nil && def.Table.Grid {
		s.column = def.Table.Columns[len(def.Table.Columns)-1]
	}
}

// first returns the word that opens the statement, after any verb.
func (s *site) first() string {
	for _, w := range s.before {
		if !slices.Contains([]syntax.Verb{syntax.Override, syntax.Amend, syntax.Extend, syntax.Remove}, syntax.Verb(w.text)) {
			return w.text
		}
	}
	return ""
}

func (s *site) last() word {
	if len(s.before) == 0 {
		return word{}
	}
	return s.before[len(s.before)-1]
}

func (s *site) index(text string) int {
	return slices.IndexFunc(s.before, func(w word) bool { return w.text == text })
}

func lastName(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }
