package source

import (
	"cmp"
	"fmt"
	"slices"
)

// Diagnostic is a mistake or a doubt, in a game master's words.
type Diagnostic struct {
	Place   Place
	Warning bool
	Message string
	Hint    string
	Related []Related
}

// Related is another party to a diagnostic, such as the first of two declarations.
type Related struct {
	Place   Place
	Message string
}

// Errorf returns a new error at a place.
func Errorf(at Place, format string, args ...any) *Diagnostic {
	return &Diagnostic{Place: at, Message: fmt.Sprintf(format, args...)}
}

func (d *Diagnostic) Error() string { return d.Message }

// Hintf says how to mend it.
func (d *Diagnostic) Hintf(format string, args ...any) *Diagnostic {
	d.Hint = fmt.Sprintf(format, args...)
	return d
}

// Suggest hints at the candidate nearest to a misspelt word, if one is near.
func (d *Diagnostic) Suggest(word string, candidates []string) *Diagnostic {
	if nearest := Nearest(word, candidates); nearest != "" {
		d.Hintf("did you mean `%s`?", nearest)
	}
	return d
}

// Also names another party.
func (d *Diagnostic) Also(at Place, message string) *Diagnostic {
	d.Related = append(d.Related, Related{at, message})
	return d
}

// MaxDiagnostics is how many mistakes are reported in one run.
const MaxDiagnostics = 100

// Log collects diagnostics. Its zero value is empty.
type Log struct {
	list    []*Diagnostic
	errors  int
	stopped bool
}

// Errorf records an error and returns it, to take a hint.
func (l *Log) Errorf(at Place, format string, args ...any) *Diagnostic {
	return l.Add(Errorf(at, format, args...))
}

// Warnf records a warning and returns it, to take a hint.
func (l *Log) Warnf(at Place, format string, args ...any) *Diagnostic {
	return l.Add(&Diagnostic{Place: at, Warning: true, Message: fmt.Sprintf(format, args...)})
}

// Add records d and returns it.
func (l *Log) Add(d *Diagnostic) *Diagnostic {
	if !d.Warning {
		l.errors++
	}
	if len(l.list) < 10*MaxDiagnostics {
		l.list = append(l.list, d)
	}
	return d
}

// Errors returns how many errors were recorded.
func (l *Log) Errors() int { return l.errors }

// Full reports whether further diagnostics would go unreported, so that the work can stop.
func (l *Log) Full() bool { return l.stopped || l.errors > MaxDiagnostics+MaxDiagnostics/2 }

// Stop makes the log full, after an error past which no work is worth doing.
func (l *Log) Stop() { l.stopped = true }

// Sorted returns the diagnostics in source order, once each, up to the limit.
func (l *Log) Sorted() []*Diagnostic {
	name := func(d *Diagnostic) string {
		if d.Place.File == nil {
			return ""
		}
		return d.Place.File.Name
	}
	order := func(a, b *Diagnostic) int {
		lineA, columnA := a.Place.Position()
		lineB, columnB := b.Place.Position()
		return cmp.Or(cmp.Compare(name(a), name(b)), lineA-lineB, columnA-columnB, cmp.Compare(a.Message, b.Message))
	}
	list := slices.SortedStableFunc(slices.Values(l.list), order)
	list = slices.CompactFunc(list, func(a, b *Diagnostic) bool { return order(a, b) == 0 })
	if len(list) > MaxDiagnostics {
		list = append(list[:MaxDiagnostics], &Diagnostic{
			Warning: l.errors == 0,
			Message: fmt.Sprintf("there are more than these %d; mend them first", MaxDiagnostics),
		})
	}
	return list
}
