package syntax

import (
	"slices"
	"strings"
)

// This file finds where statements end and which grammar each one has.

// peekWords returns the kinds of the first tokens, and the text of those that are words or symbols, in lower case.
func peekWords(text string, tokens []Token) (words [3]string, kinds [3]Kind) {
	for i := range min(len(tokens), len(words)) {
		if kinds[i] = tokens[i].Kind; kinds[i] == Word || kinds[i] == Symbol {
			words[i] = strings.ToLower(tokens[i].In(text))
		}
	}
	return words, kinds
}

func isModifierSign(word string) bool {
	return word == "+=" || word == "-=" || word == "*=" || word == "/=" || word == "becomes"
}

func isVerb(word string) bool {
	return slices.Contains([]Verb{Override, Amend, Extend, Remove}, Verb(word))
}

// opensStatement reports whether a line cannot be the rest of a formula. It keeps
// one unclosed bracket from hiding the mistakes on all the lines below it.
func opensStatement(text string, line []Token) bool {
	words, kinds := peekWords(text, line)
	if kinds[0] != Word {
		return kinds[0] == 0 || kinds[0] == Row || words[0] == "}"
	}
	return !Reserved(words[0]) && (words[1] == "=" || words[1] == ":" || kinds[1] == Quoted || isModifierSign(words[1]) ||
		kinds[1] == Word && !Reserved(words[1]) && (ruleKeywords[words[0]] != nil || isVerb(words[0]) || words[0] == "expect"))
}

// runsOn reports whether the statement so far goes on into the next line.
func (p *parser) runsOn(last Token, brackets int, formulas bool, line []Token) bool {
	text := p.file.Text
	if end := last.In(text); opensStatement(text, line) {
		words, _ := peekWords(text, line)
		return brackets > 0 && (end == "(" || end == ",") && words[1] == ":" // a parameter
	}
	if brackets > 0 || !formulas {
		return brackets > 0
	}
	switch end := strings.ToLower(last.In(text)); end {
	case "=", ",", ":", "if", "then", "else", "by", "~":
		return true
	default:
		if binding(end) > 0 && end != ".." || isModifierSign(end) && end != "becomes" && p.verb != Remove {
			return true
		}
	}
	words, _ := peekWords(text, line)
	return binding(words[0]) > 0 && words[0] != "not" || words[0] == "then" || words[0] == "else" || words[0] == "="
}

// cut takes the tokens of one statement's head. It stops before a brace.
func (p *parser) cut(commasEnd, formulas bool) []Token {
	head, brackets := p.head[:0], 0
	for ; len(p.tokens) > 0; p.tokens = p.tokens[1:] {
		t := p.tokens[0]
		switch t.Kind {
		case Comment:
			continue
		case Newline:
			line := p.tokens[1:]
			for len(line) > 0 && (line[0].Kind == Newline || line[0].Kind == Comment) {
				line = line[1:]
			}
			if !p.runsOn(head[len(head)-1], brackets, formulas, line) {
				return head
			}
			p.tokens = p.tokens[len(p.tokens)-len(line)-1:]
			continue
		case Symbol:
			switch p.file.Text[t.Start] {
			case '(', '[':
				brackets++
			case ')', ']':
				brackets--
			case '{', '}':
				return head
			case ',':
				if commasEnd && brackets <= 0 && !p.betweenDigits(head, t) {
					return head
				}
			}
		default:
		}
		head = append(head, t)
		p.head = head
	}
	return head
}

// betweenDigits keeps 1,5 together, to be refused as one value rather than read as two.
func (p *parser) betweenDigits(before []Token, comma Token) bool {
	return len(before) > 0 && before[len(before)-1].Kind == Digits && before[len(before)-1].End == comma.Start && isDigit(p.file.Text, int(comma.End))
}

// ruleGrammar chooses the grammar for the head of a statement in a rule file.
func (p *parser) ruleGrammar(head []Token) *grammar {
	text := p.file.Text
	words, kinds := peekWords(text, head)
	afterPath := head[min(1, len(head)):]
	for len(afterPath) > 2 && afterPath[0].In(text) == "." {
		afterPath = afterPath[2:]
	}
	switch next, _ := peekWords(text, afterPath); {
	case isModifierSign(next[0]) || next[0] == "at" && (next[1] == "least" || next[1] == "most"):
		return modifierGrammar
	case kinds[1] == Quoted && textKeywords[words[0]] != nil && words[2] != "=" && words[2] != ":" && words[2] != "(":
		return textKeywords[words[0]]
	case words[0] == "sheet" && len(head) == 1 && p.verb != Remove:
		return sheetGrammar
	}
	keyword := ruleKeywords[words[0]]
	switch {
	case kinds[1] != Word:
		keyword = nil
	case keyword == nil:
		keyword = textKeywords[words[0]]
	}
	switch {
	case p.verb == Remove && keyword != modifierGrammar, p.verb == Amend && words[0] != "table":
		return targetGrammar
	case keyword != nil:
		return keyword
	}
	return valueGrammar
}

// designGrammar chooses the grammar for a statement in a design.
func (p *parser) designGrammar() *grammar {
	words, kinds := peekWords(p.file.Text, p.tokens)
	if g := designKeywords[words[0]]; g != nil && words[1] != "=" && (kinds[1] == Word || kinds[1] == Quoted || words[0] == "expect") {
		return g
	}
	return chooseGrammar
}
