// Package report prints results. A command builds one Document, which is then written as
// text, Markdown or HTML; each writer keeps text from files as text in its own medium.
package report

import (
	"io"
	"strings"
)

// Format is a way to print.
type Format string

// The formats.
const (
	Text     Format = "text"
	JSON     Format = "json"
	CSV      Format = "csv"
	Markdown Format = "markdown"
	HTML     Format = "html"
)

// Tone is the meaning of a piece of text, which each medium shows in its own way.
type Tone string

// The tones.
const (
	Plain   Tone = ""
	Strong  Tone = "strong"
	Dim     Tone = "dim"
	Good    Tone = "good"
	Bad     Tone = "bad"
	Warning Tone = "warning"
	Changed Tone = "changed"
)

// Span is text in one tone.
type Span struct {
	Text string
	Tone Tone
}

// Line is a run of spans.
type Line []Span

// Say returns a line of one span.
func Say(text string, tone Tone) Line { return Line{{text, tone}} }

func (l Line) String() string {
	var text strings.Builder
	for _, span := range l {
		text.WriteString(span.Text)
	}
	return text.String()
}

// Document is a title for its window, and blocks.
type Document struct {
	Title  string
	Blocks []Block
	// A long document is printed in pieces: each but the first Continues, and each but the last is Unfinished.
	Continues, Unfinished bool
}

// Add appends blocks.
func (d *Document) Add(blocks ...Block) { d.Blocks = append(d.Blocks, blocks...) }

// Block is one of the types below.
type Block interface{ block() }

// Heading opens a part of the document. Level 1 is the title.
type Heading struct {
	Level int
	Text  string
}

// Paragraph is running text.
type Paragraph Line

// Footer is a Paragraph that belongs to no section.
type Footer Line

// Table is rows of cells. Without a Header it is a list of labels and values.
type Table struct {
	Header []string
	Right  []bool // which columns are numbers; may be short
	Rows   [][]Line
	// LabelWidth is the least width of the first column in text, to line several tables up.
	LabelWidth int
}

// List is items, each of which may have further lines and items under it.
type List []Item

// Item is an entry of a List.
type Item struct {
	Text    Line
	Aside   Line // of less interest; in a Tree only
	Details []Line
	Items   List
}

// Tree is a List whose depth matters. In text, lines lead from each item to those under it.
type Tree List

// Code is lines whose spacing matters.
type Code []Line

// Figure is a picture: SVG that its maker has escaped, with the Blocks that stand for it outside HTML.
type Figure struct {
	SVG    string
	Blocks []Block
}

func (Heading) block()   {}
func (Paragraph) block() {}
func (Footer) block()    {}
func (Table) block()     {}
func (List) block()      {}
func (Tree) block()      {}
func (Code) block()      {}
func (Figure) block()    {}

func (t Table) right(column int) bool { return column < len(t.Right) && t.Right[column] }

// Printer writes documents to one place.
type Printer struct {
	io.Writer
	Format Format
	Color  bool
	Width  int // at which text wraps; 0 for the usual
}

// Print writes a document. As CSV, it writes only the tables.
func (p Printer) Print(d Document) error {
	var out strings.Builder
	if d.Continues {
		out.WriteByte('\n')
	}
	switch p.Format {
	case Markdown:
		writeMarkdown(&out, d.Blocks)
	case HTML:
		writeHTML(&out, d)
	case CSV:
		writeTables(&out, d.Blocks)
	default:
		newTextWriter(&out, p).blocks(d.Blocks)
	}
	_, err := io.WriteString(p, out.String())
	return err
}
