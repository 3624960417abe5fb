package runtime

import (
	"errors"
	"fmt"
	"strings"

	"rules/lang/model"
	"rules/lang/source"
)

// Severity says how much a problem matters.
type Severity string

// The severities. A design with either of the first two is illegal.
const (
	SeverityError   Severity = "error"   // a file is wrong
	SeverityBroken  Severity = "broken"  // a construction rule fails
	SeverityWarning Severity = "warning" // advice
	SeverityWaived  Severity = "waived"  // a rule fails, and the design excuses it
)

// Location is a place in a file. The zero Location is nowhere.
type Location struct {
	File         string // as shown to the user
	Path         string // in the Library's FS; empty for a built-in file
	Line, Column int    // from 1; the column counts characters
	// The source line, cut around the text that is meant.
	Before, Text, After string
}

func locate(at source.Place) Location {
	if at.File == nil {
		return Location{}
	}
	l := Location{File: at.File.Name, Path: at.File.Path}
	l.Line, l.Column = at.Position()
	l.Before, l.Text, l.After = at.Line()
	return l
}

// String returns the location as file:line.
func (l Location) String() string {
	if l.Line == 0 {
		return l.File
	}
	return fmt.Sprintf("%s:%d", l.File, l.Line)
}

// Problem is a mistake in a file, or something that a design's rules have to say about it.
type Problem struct {
	Severity Severity
	Rule     string // the rule or input, from the part designed: gun.swivel.light
	Part     string // the inner part concerned, as Design.Set addresses it: gun[2]
	Message  string
	Hint     string
	Location
	Related []Related

	origin origin
}

// Related is another party to a problem.
type Related struct {
	Message string
	Location
}

// origin is a formula in one part of one result: enough to evaluate it again with a trace.
type origin struct {
	result  *Result
	formula *model.Formula
	frame   int
}

// Explain shows how a rule's condition came out. It returns nil for any other problem.
func (p Problem) Explain() *Explanation { return p.origin.explain() }

// Error holds every mistake that kept a ruleset, design or formula from loading, and any warnings.
type Error struct {
	Problems []Problem
	inRefs   bool // a ruleset was not found
	cause    error
}

// Unwrap returns ErrNoSuchInput if that is the cause, or else nil.
func (e *Error) Unwrap() error { return e.cause }

func (e *Error) Error() string {
	lines := make([]string, len(e.Problems))
	for i, p := range e.Problems {
		if lines[i] = strings.TrimPrefix(p.String()+": ", ": ") + p.Message; p.Hint != "" {
			lines[i] += " (" + p.Hint + ")"
		}
	}
	return strings.Join(lines, "\n")
}

// Errorf returns an *Error with one mistake, and a hint on how to mend it.
func Errorf(hint, format string, args ...any) error {
	return &Error{Problems: []Problem{{Severity: SeverityError, Message: fmt.Sprintf(format, args...), Hint: hint}}}
}

// Problems returns the problems in an error, making one if it is not an *Error.
func Problems(err error) []Problem {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Problems
	}
	if err == nil {
		return nil
	}
	return []Problem{problemOf(err)}
}

func problemOf(err error) Problem {
	d, ok := errors.AsType[*source.Diagnostic](err)
	if !ok {
		return Problem{Severity: SeverityError, Message: err.Error()}
	}
	p := Problem{Severity: SeverityError, Message: d.Message, Hint: d.Hint, Location: locate(d.Place)}
	if d.Warning {
		p.Severity = SeverityWarning
	}
	for _, other := range d.Related {
		p.Related = append(p.Related, Related{other.Message, locate(other.Place)})
	}
	return p
}

func problemsOf(log *source.Log) (problems []Problem) {
	for _, d := range log.Sorted() {
		problems = append(problems, problemOf(d))
	}
	return problems
}

func errorOf(cause error) error { return &Error{Problems: []Problem{problemOf(cause)}} }
