package syntax

import (
	"errors"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"rules/lang/source"
)

// braces says what may follow a statement's head.
type braces uint8

const (
	noBraces braces = iota
	ruleBraces
	designBraces
	sheetBraces
	tableBraces
)

// grammar parses the head of one kind of statement.
type grammar struct {
	parse  func(*lexer.PeekingLexer) (any, error)
	braces braces
	usage  string
}

// grammarOf builds the parser for T on first use, so that start-up pays only for what a file holds.
func grammarOf[T any](body braces, usage string) *grammar {
	parser := sync.OnceValue(func() *participle.Parser[T] {
		return participle.MustBuild[T](participle.Lexer(definition{}), participle.CaseInsensitive("Word"),
			participle.ParseTypeWith(parseFormula), participle.UseLookahead(0))
	})
	return &grammar{func(lex *lexer.PeekingLexer) (any, error) { return parser().ParseFromLexer(lex) }, body, usage}
}

var (
	valueGrammar    = grammarOf[Value](ruleBraces, "a value is written `NAME = FORMULA`, and a function `NAME(PARAMETER: TYPE) = FORMULA`")
	modifierGrammar = grammarOf[Modifier](noBraces, "a modifier is written like `cost += 5`, `raise cost by 10%`, `cost at least 1` or `round cost up to 5`")
	targetGrammar   = grammarOf[Target](ruleBraces, "write `amend part NAME { … }`, `remove NAME` or `remove TABLE[ROW]`")
	sheetGrammar    = grammarOf[Sheet](sheetBraces, "a sheet is written `sheet { \"Title\": item, item }`")
	sectionGrammar  = grammarOf[Section](noBraces, "a section is written `\"Title\": item, item as \"Label\" to 2 places`")
	chooseGrammar   = grammarOf[Choose](designBraces, "a design's line is `NAME = VALUE`, an option's name, or `2 x PART \"Kind\"`")
	headerGrammar   = grammarOf[Header](noBraces, "a heading is written `NAME`, `NAME: TYPE` or `NAME: TYPE = DEFAULT`")
	typeGrammar     = grammarOf[TypeName](noBraces, "")
	checkGrammar    = grammarOf[Check](noBraces, "a rule is written `require NAME: CONDITION else \"message\"`")
	inputGrammar    = grammarOf[Input](noBraces, "write `input NAME: TYPE in LOW..HIGH = DEFAULT`, or `ruling NAME: TYPE = DEFAULT`")
	setGrammar      = grammarOf[Set](noBraces, "a ruling is set with `set NAME = VALUE`")

	// ruleKeywords are followed by a name, and textKeywords by a text in quotes.
	ruleKeywords = map[string]*grammar{
		"unit":    grammarOf[Unit](noBraces, "a unit is written `unit NAME, OTHER_SPELLING = 2 kg printed \"FORM\"`"),
		"choice":  grammarOf[Choice](noBraces, "a choice is written `choice NAME: first, second, third`"),
		"table":   grammarOf[Table](tableBraces, "a table is written `table NAME { rows }`, `table NAME by KEY { rows }` or `table NAME from \"file.csv\"`"),
		"part":    grammarOf[Part](ruleBraces, "a part is written `part NAME { … }`, with `like OTHER` or `by INPUT` before the brace"),
		"option":  grammarOf[Option](ruleBraces, "an option is written `option NAME \"Label\" { … }`"),
		"when":    grammarOf[When](ruleBraces, "write `when NAME: CONDITION { … }`; the name lets a house rule reach it"),
		"example": exampleGrammar,
		"input":   inputGrammar, "ruling": inputGrammar, "require": checkGrammar, "warn": checkGrammar, "set": setGrammar,
		"raise": modifierGrammar, "lower": modifierGrammar, "round": modifierGrammar,
	}
	exampleGrammar = grammarOf[Example](designBraces, "an example is written `example PART \"Name\" { … }`")
	textKeywords   = map[string]*grammar{
		"ruleset": grammarOf[Ruleset](noBraces, "a ruleset opens with `ruleset \"Title\"`"),
		"extends": grammarOf[Extends](noBraces, "write `extends \"ruleset\", \"./other\"`"),
		"source":  grammarOf[Credit](noBraces, "credit is written `source \"text\"`"),
		"note":    grammarOf[Note](noBraces, "a note is written `note \"text\"`"),
		"sheet":   sheetGrammar, "example": exampleGrammar,
	}
	designKeywords = map[string]*grammar{
		"design": grammarOf[Design](noBraces, "a design opens with `design PART \"Name\"`"),
		"use":    grammarOf[Use](noBraces, "name the rules in quotes: `use \"ruleset\", \"./house.rules\"`"),
		"waive":  grammarOf[Waive](noBraces, "write `waive RULE \"reason\"`"),
		"expect": grammarOf[Expect](noBraces, "write `expect x == 8`, `expect x ~ 15.3` or `expect broken RULE`"),
		"set":    setGrammar,
	}
)

// run parses tokens of text, and rewords participle's errors, which name Go types.
func (g *grammar) run(file *source.File, lex *lexer.PeekingLexer) (head any, mistake *source.Diagnostic) {
	defer recoverBailout(file, &mistake)
	head, err := g.parse(lex)
	if err == nil {
		return head, nil
	}
	found := lex.Peek()
	if unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		found = &unexpected.Unexpected
	}
	mistake = source.Errorf(file.At(spanOf(found)), "did not expect %s here", describe(found))
	if found.EOF() {
		mistake.Message = "this line ends too soon"
	}
	if mistake.Hint = strayHint(found); mistake.Hint == "" {
		mistake.Hint = g.usage
	}
	return nil, mistake
}

// ParseHeader parses a header cell of a table. It may end in a question mark, or in a unit of several terms in brackets.
func ParseHeader(cell source.Place) (*Header, *source.Diagnostic) {
	if strings.HasSuffix(cell.Text(), "?") && !strings.Contains(cell.Text(), "=") {
		cell.End--
	}
	header, mistake := parseAlone[Header](headerGrammar, cell)
	name, inside, found := strings.Cut(cell.Text(), " (")
	if mistake == nil || !found || !strings.HasSuffix(inside, ")") || strings.ContainsAny(inside, ":,") {
		return header, mistake
	}
	if header, _ = parseAlone[Header](headerGrammar, cell.File.At(source.Span{Start: cell.Start, End: cell.Start + len(name)})); header == nil {
		return nil, mistake
	}
	at := cell.File.At(source.Span{Start: cell.End - len(inside), End: cell.End - 1})
	if header.Type, mistake = parseAlone[TypeName](typeGrammar, at); mistake != nil {
		return nil, source.Errorf(at, "`%s` is not a unit", at.Text()).Hintf("a unit is written like `kg`, `ft^2` or `usd per day`")
	}
	return header, nil
}

// ParseAddress parses what --set takes before its equals sign: plate[bow].points.
func ParseAddress(at source.Place) ([]Step, *source.Diagnostic) {
	line, mistake := parseAlone[Choose](chooseGrammar, at)
	if mistake != nil || line.Count != nil || line.Value != nil || line.From != nil || line.First != nil {
		return nil, source.Errorf(at, "`%s` is not the name of an input", at.Text()).Hintf("write it like `tonnage`, `painted.colour` or `plate[bow].points`")
	}
	return line.Target, nil
}

func parseAlone[T any](g *grammar, at source.Place) (head *T, mistake *source.Diagnostic) {
	defer recoverBailout(at.File, &mistake)
	parsed, mistake := g.run(at.File, cursorOver(at.Text(), at.Start).PeekingLexer)
	head, _ = parsed.(*T)
	return head, mistake
}

// Name returns the column's name, with its words joined by underscores.
func (h *Header) Name() Name {
	words := make([]string, len(h.Words))
	for i, word := range h.Words {
		words[i] = word.Text
	}
	text := strings.Join(words, "_")
	return Name{h.Words[0].Through(h.Words[len(words)-1].Span), text, Key(text)}
}
