// Package format lays out rule files and design files.
//
// It changes only the space between tokens, and the dashes under a table's header. It never
// joins or splits lines, since where a line ends is part of the language and of an author's meaning.
package format

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"rules/lang/source"
	"rules/lang/syntax"
)

const byteOrderMark = "\uFEFF"

// Source lays out the bytes of a file, which is a design if its name ends in .veh. It keeps
// the line ending and any byte order mark. For a file with mistakes, it returns only those.
func Source(name string, data []byte) ([]byte, []*source.Diagnostic) {
	file := &source.File{Name: name, Text: source.Decode(data)}
	refuse := func(why string) []*source.Diagnostic {
		return []*source.Diagnostic{source.Errorf(source.Place{}, "%s %s", name, why)}
	}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil, refuse("is not UTF-8 text; save it as UTF-8 to have it laid out")
	}
	var log source.Log
	parsed := parse(file, &log)
	if log.Errors() > 0 {
		return nil, log.Sorted()
	}
	text := render(linesOf(parsed))
	switch {
	case len(text) > source.MaxSize:
		return nil, refuse("would be larger than 4 MB, which is the limit")
	case !slices.Equal(words(file), words(&source.File{Text: text})):
		return nil, refuse("cannot be laid out without changing how it reads")
	}
	text = strings.ReplaceAll(text, "\n", lineEnding(data))
	if bytes.HasPrefix(data, []byte(byteOrderMark)) {
		text = byteOrderMark + text
	}
	return []byte(text), nil
}

func parse(file *source.File, log *source.Log) *syntax.File {
	if strings.EqualFold(path.Ext(file.Name), ".veh") {
		return syntax.ParseDesign(file, log)
	}
	return syntax.ParseRules(file, syntax.WithExamples, log)
}

// lineEnding returns what ends the first line.
func lineEnding(data []byte) string {
	switch i := bytes.IndexAny(data, "\r\n"); {
	case i < 0 || data[i] == '\n':
		return "\n"
	case bytes.HasPrefix(data[i:], []byte("\r\n")):
		return "\r\n"
	}
	return "\r"
}

// words returns the tokens of a file, but for those that layout may change.
func words(file *source.File) (texts []string) {
	for _, t := range syntax.Scan(file.Text) {
		if t.Kind != syntax.Newline && t.Kind != syntax.Row && t.Kind != syntax.Comment {
			texts = append(texts, t.In(file.Text))
		}
	}
	return texts
}
