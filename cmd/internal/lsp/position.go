package lsp

import (
	"path/filepath"
	"strings"
	"sync"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"rules/lang/source"
	"rules/runtime"
)

// The protocol counts lines from 0, and columns in UTF-16 units from 0.

func units(text string) (n uint32) {
	for _, r := range text {
		n += uint32(utf16.RuneLen(r))
	}
	return n
}

// offsetOf returns the byte at a position, or the nearest to it.
func offsetOf(text string, p protocol.Position) (offset int) {
	for range p.Line {
		end := strings.IndexByte(text[offset:], '\n')
		if end < 0 {
			return len(text)
		}
		offset += end + 1
	}
	column := uint32(0)
	for i, r := range text[offset:] {
		if column >= p.Character || r == '\n' {
			return offset + i
		}
		column += uint32(utf16.RuneLen(r))
	}
	return len(text)
}

func positionOf(file *source.File, offset int) protocol.Position {
	at := file.At(source.Span{Start: offset, End: offset})
	line, _ := at.Position()
	before, _, _ := at.Line()
	return protocol.Position{Line: uint32(line - 1), Character: units(before)}
}

func rangeOf(at source.Place) protocol.Range {
	return protocol.Range{Start: positionOf(at.File, at.Start), End: positionOf(at.File, at.End)}
}

func rangeOfLocation(l runtime.Location) protocol.Range {
	line := uint32(max(l.Line-1, 0))
	return protocol.Range{Start: protocol.Position{Line: line, Character: units(l.Before)}, End: protocol.Position{Line: line, Character: units(l.Before + l.Text)}}
}

// locations leaves out repeats, and what is in no file that an editor could open.
func (s *server) locations(places []source.Place) (found []protocol.Location) {
	unpacked := sync.OnceValues(func() (string, error) { return unpack(s.base.Builtin) })
	seen := map[protocol.Location]bool{}
	for _, at := range places {
		if at.File == nil {
			continue
		}
		l := protocol.Location{URI: uriOf(at.File.Path), Range: rangeOf(at)}
		if at.File.Path == "" {
			dir, err := unpacked()
			if err != nil {
				continue
			}
			l.URI = uri.File(filepath.Join(dir, strings.TrimPrefix(at.File.Name, builtInPrefix)))
		}
		if !seen[l] {
			seen[l], found = true, append(found, l)
		}
	}
	return found
}
