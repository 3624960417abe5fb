package blk

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rules/runtime"
)

// line is one value of a block. Lines count from 1.
type line struct {
	text   string
	number int
}

// block is a tag and the values between it and its closing tag.
type block struct {
	tag      line
	values   []line
	unopened bool // only its closing tag was found, which matters if the block is read
}

func (b block) differs(other block) bool {
	return !slices.EqualFunc(b.values, other.values, func(x, y line) bool { return plain(x.text) == plain(y.text) })
}

// file holds the blocks of a .blk file, and gathers what is wrong with those that are read.
type file struct {
	name     string
	lines    []string
	tags     []string // lower case, in the order of the file
	blocks   map[string][]block
	problems []runtime.Problem
	failed   bool
}

// split cuts text into blocks. The format looks like XML, but nothing nests and nothing is escaped.
func split(name, text string) *file {
	f := &file{name: name, lines: strings.Split(text, "\n"), blocks: map[string][]block{}}
	var open *block
	for i, raw := range f.lines {
		l := line{strings.TrimSpace(raw), i + 1}
		tag, closing := tagOf(l.text)
		switch {
		case l.text == "" || l.text[0] == '#' || open == nil && tag == "":
		case open == nil && closing:
			f.add(block{tag: line{tag, l.number}, unopened: true})
		case open == nil:
			open = &block{tag: line{tag, l.number}}
		case closing && strings.EqualFold(tag, open.tag.text):
			f.add(*open)
			open = nil
		default:
			open.values = append(open.values, l)
		}
	}
	if open != nil {
		f.fail(open.tag, "<%s> is never closed by </%[1]s>", open.tag.text)
	}
	return f
}

// tagOf gives the tag that a line opens or closes, or "". It forgives a missing ">", which real files have.
func tagOf(text string) (tag string, closing bool) {
	tag, ok := strings.CutPrefix(strings.TrimSuffix(text, ">"), "<")
	if !ok || strings.ContainsAny(tag, "<>") {
		return "", false
	}
	return strings.CutPrefix(tag, "/")
}

func (f *file) add(b block) {
	tag := strings.ToLower(b.tag.text)
	if !f.has(tag) {
		f.tags = append(f.tags, tag)
	}
	f.blocks[tag] = append(f.blocks[tag], b)
}

func (f *file) has(tag string) bool { return len(f.blocks[strings.ToLower(tag)]) > 0 }

// values gives the lines of a tag's first block, as MegaMek does, and warns of a later block that says otherwise.
func (f *file) values(tag string) []line {
	blocks := f.blocks[strings.ToLower(tag)]
	if len(blocks) == 0 {
		return nil
	}
	if i := slices.IndexFunc(blocks, func(b block) bool { return b.unopened }); i >= 0 {
		f.fail(blocks[i].tag, "</%s> closes a block that was never opened", blocks[i].tag.text)
	} else if i := slices.IndexFunc(blocks, blocks[0].differs); i >= 0 {
		f.report(runtime.SeverityWarning, blocks[i].tag,
			fmt.Sprintf("this <%s> differs from the one on line %d, which is the one used", blocks[i].tag.text, blocks[0].tag.number))
	}
	return blocks[0].values
}

// optional gives the one value of a tag, or the fallback.
func (f *file) optional(tag, fallback string) line {
	values := f.values(tag)
	if len(values) == 0 {
		return line{text: fallback}
	}
	if len(values) > 1 {
		f.fail(values[1], "<%s> holds one value, and %q is a second", tag, values[1].text)
	}
	return values[0]
}

// required gives the one value of a tag. It reports a missing one, and then gives the stand-in so that reading can go on.
func (f *file) required(tag, standIn string) line {
	value := f.optional(tag, standIn)
	if value.number == 0 {
		f.fail(value, "the file gives no <%s>", tag)
	}
	return value
}

var decimal = regexp.MustCompile(`^-?(\d{1,9}(\.\d{0,20})?|\.\d{1,20})$`)

// number checks a decimal number, and gives it plain.
func (f *file) number(l line) string {
	if !decimal.MatchString(l.text) {
		f.fail(l, "%q is not a number such as 60 or 2.5", l.text)
		return "0"
	}
	return plain(l.text)
}

// plain writes a number without idle zeros: 60 for 60.0, 0.5 for .5. It leaves other text alone.
func plain(text string) string {
	if !decimal.MatchString(text) {
		return text
	}
	digits, negative := strings.CutPrefix(text, "-")
	whole, fraction, _ := strings.Cut(digits, ".")
	if whole = strings.TrimLeft(whole, "0"); whole == "" {
		whole = "0"
	}
	if negative {
		whole = "-" + whole
	}
	return strings.TrimSuffix(whole+"."+strings.TrimRight(fraction, "0"), ".")
}

// whole is number, for a value that counts something.
func (f *file) whole(l line) string {
	n := f.number(l)
	if strings.Contains(n, ".") {
		f.fail(l, "%q is not a whole number", l.text)
	}
	return n
}

// fail reports a mistake at a line, or in the whole file if the line has no number.
func (f *file) fail(l line, format string, args ...any) {
	if !f.full() {
		f.report(runtime.SeverityError, l, fmt.Sprintf(format, args...))
	}
	f.failed = true
}

func (f *file) report(severity runtime.Severity, l line, message string) {
	at := runtime.Location{File: f.name}
	if l.number > 0 {
		at.Line, at.Column, at.Text = l.number, 1, f.lines[l.number-1]
	}
	f.problems = append(f.problems, runtime.Problem{Severity: severity, Message: message, Location: at})
}

// full reports whether enough has been said about this file.
func (f *file) full() bool { return f.failed && len(f.problems) >= 20 }
