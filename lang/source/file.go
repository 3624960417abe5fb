// Package source holds the text of files, places in them, and what is said about those places.
package source

import (
	"fmt"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the largest file, in bytes, that is read.
const MaxSize = 4 << 20

// File is a named text. Lines end in "\n".
type File struct {
	Name string // as shown to the user
	Path string // in its file system; empty for a built-in file and for text that is in no file
	Text string
	// LinesBefore is how many lines precede Text, when it is a piece of a file.
	LinesBefore int

	index sync.Once
	lines []int
}

// Decode turns the bytes of a file into text: UTF-8, or what its byte order mark says.
// A byte that is not valid becomes U+FFFD, and a non-breaking space a plain one.
func Decode(data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data) // these decoders never fail
	plain := string(text)
	for _, pair := range [...][2]string{{"\r\n", "\n"}, {"\r", "\n"}, {"\u00a0", " "}, {"\u202f", " "}} {
		plain = strings.ReplaceAll(plain, pair[0], pair[1])
	}
	return plain
}

// Span is a range of bytes in a file's Text, End excluded.
type Span struct{ Start, End int }

// Range returns s. Syntax nodes get it by embedding a Span.
func (s Span) Range() Span { return s }

// Through returns the span from s to the end of last.
func (s Span) Through(last Span) Span { return Span{s.Start, last.End} }

// Place is a span in a file. The zero Place is nowhere.
type Place struct {
	File *File
	Span
}

// At returns the place of a span in f.
func (f *File) At(s Span) Place { return Place{f, s} }

// Whole returns the place that covers all of f.
func (f *File) Whole() Place { return Place{f, Span{0, len(f.Text)}} }

// Text returns what is written at p.
func (p Place) Text() string {
	if p.File == nil {
		return ""
	}
	return p.File.Text[p.Start:p.End]
}

// Position returns where p starts. Both count from 1, the column in characters.
func (p Place) Position() (line, column int) {
	f := p.File
	if f == nil {
		return 0, 0
	}
	f.index.Do(func() {
		offset := 0
		for text := range strings.SplitSeq(f.Text, "\n") {
			f.lines = append(f.lines, offset)
			offset += len(text) + 1
		}
	})
	line = sort.SearchInts(f.lines, p.Start+1)
	return line + f.LinesBefore, utf8.RuneCountInString(f.Text[f.lines[line-1]:p.Start]) + 1
}

// Line returns the line on which p starts, cut into the text before, in and after p.
func (p Place) Line() (before, within, after string) {
	if p.File == nil {
		return "", "", ""
	}
	text := p.File.Text
	line, _, _ := strings.Cut(text[p.Start:], "\n")
	size := min(p.End-p.Start, len(line))
	return text[strings.LastIndexByte(text[:p.Start], '\n')+1 : p.Start], line[:size], line[size:]
}

// String returns p as file:line.
func (p Place) String() string {
	if p.File == nil {
		return ""
	}
	line, _ := p.Position()
	return fmt.Sprintf("%s:%d", p.File.Name, line)
}
