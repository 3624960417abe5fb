package syntax

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"rules/lang/source"
)

// Examples says whether the bodies of examples are parsed. Only checking and testing need them.
type Examples bool

// The two choices.
const (
	WithExamples    Examples = true
	WithoutExamples Examples = false
)

// ParseRules parses a rule file. A statement with a mistake is logged and left out,
// but for a value or input, which stays as a Broken so that its readers are not blamed too.
func ParseRules(file *source.File, examples Examples, log *source.Log) *File {
	return parse(file, ruleBraces, examples, log)
}

// ParseDesign parses a design file.
func ParseDesign(file *source.File, log *source.Log) *File {
	return parse(file, designBraces, WithoutExamples, log)
}

func parse(file *source.File, kind braces, examples Examples, log *source.Log) *File {
	p := parser{file: file, tokens: Scan(file.Text), log: log, examples: examples}
	if firstGarbled(file.Text) >= 0 {
		for _, t := range p.tokens {
			if t.Kind != Comment && !readable(file.At(t.Span()), log) {
				return &File{Source: file, Garbled: true}
			}
		}
	}
	stmts := p.statements(kind, 0)
	return &File{Source: file, Stmts: stmts, Count: p.count}
}

func firstGarbled(text string) int {
	if i := strings.Index(text, "\ufffd"); i >= 0 {
		return i
	}
	return strings.IndexByte(text, 0)
}

// readable reports text that was saved in an encoding with no byte order mark, other than UTF-8.
// Which one it was cannot be told, and a guess would garble names in silence.
func readable(at source.Place, log *source.Log) bool {
	i := firstGarbled(at.Text())
	if i >= 0 {
		_, size := utf8.DecodeRuneInString(at.Text()[i:])
		log.Errorf(at.File.At(source.Span{Start: at.Start + i, End: at.Start + i + size}), "this file is not UTF-8 text, so this character cannot be read").
			Hintf("save it as UTF-8; in a spreadsheet, choose \"CSV UTF-8\"")
	}
	return i < 0
}

// Broken is the head of a statement that could not be parsed, but seems to declare Name.
type Broken struct{ Name Name }

type parser struct {
	file     *source.File
	tokens   []Token // what is left
	log      *source.Log
	examples Examples
	count    int  // of statements
	ended    bool // early, so that open braces are no further mistake

	verb Verb    // of the statement being cut
	head []Token // a buffer for its tokens
}

func (p *parser) at(symbol byte) bool {
	return len(p.tokens) > 0 && p.tokens[0].Kind == Symbol && p.file.Text[p.tokens[0].Start] == symbol
}

func (p *parser) take() source.Place {
	t := p.tokens[0]
	p.tokens = p.tokens[1:]
	return p.file.At(t.Span())
}

// skipBlank passes over line ends and comments, and returns the last run of ## lines.
func (p *parser) skipBlank() string {
	var doc []string
	for lineEnds, first := 0, true; len(p.tokens) > 0; p.take() {
		switch t := p.tokens[0]; t.Kind {
		case Newline:
			lineEnds, first = lineEnds+1, false
		case Comment:
			text, isDoc := strings.CutPrefix(t.In(p.file.Text), "##")
			if isDoc && !strings.HasPrefix(text, "#") && (!first || t.Start == 0) {
				if lineEnds > 1 {
					doc = nil
				}
				doc = append(doc, Trim(text))
			}
			lineEnds = 0
		default:
			return strings.Join(doc, "\n")
		}
	}
	return ""
}

// statements parses up to the closing brace or, at depth 0, the end of the file.
func (p *parser) statements(kind braces, depth int) (stmts []*Stmt) {
	for {
		doc := p.skipBlank()
		switch {
		case len(p.tokens) == 0, p.at('}') && depth > 0:
			return stmts
		case p.log.Full():
			p.tokens, p.ended = nil, true
		case p.count >= MaxStatements:
			p.log.Errorf(p.take(), "there are more than 100,000 statements here, which is the limit")
			p.tokens, p.ended = nil, true
		case p.at('}'):
			p.log.Errorf(p.take(), "this `}` closes nothing")
		case p.at(',') && depth > 0:
			p.take()
		case p.at('{'):
			p.log.Errorf(p.file.At(p.tokens[0].Span()), "this `{` opens nothing")
			p.skipBraces()
		default:
			if stmt := p.statement(kind, depth); stmt.Head != nil {
				stmt.Doc = doc
				stmts = append(stmts, stmt)
			}
		}
	}
}

func (p *parser) statement(kind braces, depth int) *Stmt {
	stmt := &Stmt{Place: p.file.At(p.tokens[0].Span())}
	g, head := p.cutHead(kind, depth)
	if p.count++; g == exampleGrammar && p.examples == WithExamples {
		stmt.Body = []*Stmt{} // one with no lines is still run
	}
	stmt.Verb, stmt.End = p.verb, int(head[len(head)-1].End)
	mistake := source.Errorf(p.file.At(head[0].Span()), "%s", tooLong)
	if len(head) <= MaxTokens {
		stmt.Head, mistake = g.run(p.file, upgrade(p.file.Text, 0, head))
	}
	if input, ok := stmt.Head.(*Input); ok && mistake == nil && input.Type != nil && input.Type.End == stmt.End && p.skipMoreWords() {
		mistake = source.Errorf(stmt.Place, "an input has one type").Hintf("list the names in `choice NAME: first, second`, and write `input %s: NAME`", input.Name.Text)
	}
	if mistake != nil {
		p.log.Add(p.reword(mistake, g, head))
		if kind == ruleBraces && stmt.Verb == Declare {
			stmt.Head = p.broken(g, head)
		}
	}

	before := p.tokens
	if p.skipBlank(); !p.at('{') {
		opens := mistake == nil && g.braces == ruleBraces && g != valueGrammar && stmt.Verb != Remove
		if opens && len(p.tokens) > 0 && !p.at('}') && !p.at(',') && p.indentedUnder(stmt.Start, int(p.tokens[0].Start)) {
			p.log.Errorf(stmt.Place, "the lines under this are indented, but without braces they do not belong to it").Hintf("put `{` here, and `}` after them")
		}
		p.tokens = before
		return stmt
	}
	open := p.file.At(p.tokens[0].Span())
	stmt.Braces = true
	switch {
	case depth >= MaxNesting:
		p.log.Errorf(open, "blocks are nested more than %d deep here, which is the limit", MaxNesting)
	case g.braces == noBraces && mistake == nil:
		p.log.Errorf(open, "did not expect `{` here").Hintf("%s", g.usage)
	case g.braces != noBraces && (g != exampleGrammar || p.examples == WithExamples) && (mistake == nil || g != valueGrammar):
		p.body(stmt, g.braces, depth+1)
		return stmt
	}
	stmt.End = p.skipBraces()
	return stmt
}

// skipMoreWords passes over the rest of a line that is only commas and single words, if there are any.
func (p *parser) skipMoreWords() bool {
	rest := p.tokens
	for len(rest) > 2 && rest[0].In(p.file.Text) == "," && rest[1].Kind == Word {
		rest = rest[2:]
	}
	if len(rest) == len(p.tokens) || rest[0].Kind != Newline && rest[0].Kind != Comment {
		return false
	}
	p.tokens = rest
	return true
}

// indentedUnder reports whether two offsets each open a line, the second further in. A tab counts as two spaces.
func (p *parser) indentedUnder(first, second int) bool {
	var widths [2]int
	for i, offset := range []int{first, second} {
		before := p.file.Text[:offset]
		line := strings.TrimRight(before, " \t")
		if line != "" && !strings.HasSuffix(line, "\n") {
			return false
		}
		widths[i] = len(before) - len(line) + strings.Count(before[len(line):], "\t")
	}
	return widths[1] > widths[0]+1
}

func (p *parser) cutHead(kind braces, depth int) (*grammar, []Token) {
	p.verb = Declare
	switch kind {
	case sheetBraces:
		return sectionGrammar, p.cut(false, true)
	case designBraces:
		g := p.designGrammar()
		return g, p.cut(depth > 0, g == designKeywords["expect"] || g == designKeywords["use"])
	default:
	}
	if words, kinds := peekWords(p.file.Text, p.tokens); isVerb(words[0]) && kinds[1] == Word {
		p.verb = Verb(words[0])
		p.take()
	}
	words, kinds := peekWords(p.file.Text, p.tokens)
	head := p.cut(depth > 0 && (kinds[1] != Word || words[0] != "choice" && words[0] != "table" && words[0] != "unit"), true)
	return p.ruleGrammar(head), head
}

// reword recognises a line that opens with a misspelt keyword, or belongs in another kind of file.
func (p *parser) reword(mistake *source.Diagnostic, g *grammar, head []Token) *source.Diagnostic {
	words, kinds := peekWords(p.file.Text, head)
	first := p.file.At(head[0].Span())
	slashes := slices.IndexFunc(head, func(t Token) bool { return strings.HasPrefix(p.file.Text[t.Start:], "//") })
	switch {
	case slashes >= 0:
		return source.Errorf(p.file.At(head[slashes].Span()), "did not expect `//` here").Hintf("a comment starts with `#`")
	case g == valueGrammar && words[0] == "if":
		return source.Errorf(first, "no statement opens with `if`").Hintf("write `when NAME: CONDITION { … }`")
	case g == valueGrammar && kinds[0] == Word && (binding(words[1]) == bindSum || binding(words[1]) == bindProduct):
		return mistake.Hintf("to change it, write `%s %s= …`", first.Text(), words[1])
	case kinds[0] == Row:
		return source.Errorf(first, "this row is outside a table").Hintf("rows go between the braces of `table NAME { … }`")
	case g != valueGrammar || kinds[0] != Word || kinds[1] != Word:
		return mistake
	case designKeywords[words[0]] != nil:
		return source.Errorf(first, "`%s` belongs in a design or an example", words[0])
	}
	keywords := slices.AppendSeq([]string{string(Override), string(Amend), string(Extend), string(Remove)}, maps.Keys(ruleKeywords))
	if near := source.Nearest(words[0], keywords); near != "" {
		return source.Errorf(first, "no statement opens with `%s`", first.Text()).Hintf("did you mean `%s`?", near)
	}
	if mistake.Place.Span == head[1].Span() {
		mistake.Hintf("a name is one word, such as `%s_%s`; %s", words[0], words[1], g.usage)
	}
	return mistake
}

func (p *parser) broken(g *grammar, head []Token) any {
	if g == modifierGrammar {
		return nil
	}
	if len(head) > 1 && head[1].Kind == Word {
		head = head[1:]
	} else if g != valueGrammar || head[0].Kind != Word {
		return nil
	}
	text := head[0].In(p.file.Text)
	return &Broken{Name{head[0].Span(), text, Key(text)}}
}

func (p *parser) body(stmt *Stmt, kind braces, depth int) {
	open := p.take()
	if kind == tableBraces {
		stmt.Grid = &Grid{}
		for p.skipBlank(); len(p.tokens) > 0 && p.tokens[0].Kind == Row; p.skipBlank() {
			stmt.Grid.addPipeRow(p.take(), p.log)
		}
		if len(p.tokens) > 0 && !p.at('}') {
			p.log.Errorf(p.take(), "expected a table row or `}` here").Hintf("each row is on a line of its own, and starts with `|`")
			for len(p.tokens) > 0 && !p.at('}') {
				p.take()
			}
		}
	} else {
		stmt.Body = append(stmt.Body, p.statements(kind, depth)...)
	}
	if stmt.End = len(p.file.Text); p.at('}') {
		stmt.End = p.take().End
	} else {
		p.neverClosed(open)
	}
}

// skipBraces passes over a block, and returns where it ends.
func (p *parser) skipBraces() int {
	open := p.take()
	for depth := 1; len(p.tokens) > 0; {
		if p.at('{') {
			depth++
		} else if p.at('}') {
			depth--
		}
		if end := p.take().End; depth == 0 {
			return end
		}
	}
	p.neverClosed(open)
	return len(p.file.Text)
}

func (p *parser) neverClosed(open source.Place) {
	if !p.ended {
		p.log.Errorf(open, "this `{` is never closed")
	}
	p.ended = true
}
