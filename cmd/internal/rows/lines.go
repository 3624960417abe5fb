package rows

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

const (
	headSize = 256 << 10
	maxLine  = 1 << 20
)

// lines reads a text line by line, and can look a few lines ahead.
type lines struct {
	head    string // the start of the text, from which its kind is judged
	number  int    // of the last line taken
	ahead   []string
	scanner *bufio.Scanner
	failure error
}

func newLines(text io.Reader) *lines {
	buffered := bufio.NewReaderSize(transform.NewReader(text, unicode.BOMOverride(unicode.UTF8.NewDecoder())), headSize)
	head, err := buffered.Peek(headSize)
	l := &lines{head: string(head)}
	if !errors.Is(err, io.EOF) {
		l.failure = err
	}
	if text = buffered; strings.Count(l.head, "\r") > 2*strings.Count(l.head, "\n") { // as Excel for the Mac ends lines
		l.head = strings.ReplaceAll(l.head, "\r", "\n")
		text = transform.NewReader(text, runes.Map(func(r rune) rune {
			if r == '\r' {
				return '\n'
			}
			return r
		}))
	}
	l.scanner = bufio.NewScanner(text)
	l.scanner.Buffer(nil, maxLine)
	return l
}

// peek returns the line that has i lines before it still to be taken.
func (l *lines) peek(i int) (string, bool) {
	for len(l.ahead) <= i {
		if l.scanner.Err() != nil || !l.scanner.Scan() {
			return "", false
		}
		l.ahead = append(l.ahead, l.scanner.Text())
	}
	return l.ahead[i], true
}

func (l *lines) next() (string, bool) {
	line, more := l.peek(0)
	if more {
		l.skip(1)
	}
	return line, more
}

// skip takes lines that have been peeked at.
func (l *lines) skip(n int) {
	l.ahead, l.number = l.ahead[:copy(l.ahead, l.ahead[n:])], l.number+n
}

func (l *lines) err() error {
	if err := l.scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
		return errors.New("a line is longer than 1 MB, which is the limit; the rows from there on were not read")
	} else if err != nil {
		return err
	}
	return l.failure
}
