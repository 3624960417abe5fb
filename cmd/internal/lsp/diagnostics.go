package lsp

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.lsp.dev/protocol"

	"rules/lang/lint"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/runtime"
)

// findings are diagnostics by the name of their file, which need not be open.
type findings map[string][]protocol.Diagnostic

// publishDiagnostics checks the open files after each edit, and whenever a file that they read changes on disk.
func (s *server) publishDiagnostics(ctx context.Context) {
	published := findings{}
	for ctx.Err() == nil {
		untilEdit, edited := context.WithCancel(ctx)
		s.mu.Lock()
		s.edited = edited
		s.mu.Unlock()
		library, open := s.library()
		for found := range runtime.Watch(untilEdit, library, func(fresh *runtime.Library) (findings, error) { return diagnose(fresh, open), nil }) { //nolint:errcheck // it is always nil
			s.publish(ctx, published, found)
			published = found
		}
		edited()
	}
}

func (s *server) publish(ctx context.Context, before, now findings) {
	both := maps.Clone(before)
	maps.Copy(both, now)
	for name := range both {
		if !reflect.DeepEqual(before[name], now[name]) {
			// If the editor has gone, the connection ends and so does this.
			_ = s.client.PublishDiagnostics(ctx, &protocol.PublishDiagnosticsParams{URI: uriOf(name), Diagnostics: append([]protocol.Diagnostic{}, now[name]...)})
		}
	}
}

func diagnose(library *runtime.Library, open buffers) findings {
	found := findings{}
	for _, name := range slices.Sorted(maps.Keys(open)) {
		d := openDocument(library, name)
		for _, p := range d.problems() {
			found.report(d, p)
		}
	}
	return found
}

func (d *document) problems() []runtime.Problem {
	rules, design, err := d.load()
	problems := slices.Clone(runtime.Problems(err))
	switch {
	case design != nil && err == nil:
		return slices.Concat(rules.Warnings(), design.Evaluate().Problems())
	case design != nil || rules == nil:
		return problems
	}
	problems = append(problems, rules.Warnings()...)
	own := len(rules.Model().Layers) - 1
	for _, warning := range lint.Layer(rules.Model(), rules.Model().Layers[own]) {
		problems = append(problems, runtime.Problems(warning)...)
	}
	for _, example := range rules.Examples(own) {
		if example.Path == d.Source.Path {
			problems = append(problems, example.Run()...)
		} else {
			problems = append(problems, example.Errors...)
		}
	}
	return problems
}

var severities = map[runtime.Severity]protocol.DiagnosticSeverity{
	runtime.SeverityError: protocol.DiagnosticSeverityError, runtime.SeverityBroken: protocol.DiagnosticSeverityError,
	runtime.SeverityWarning: protocol.DiagnosticSeverityWarning, runtime.SeverityWaived: protocol.DiagnosticSeverityInformation,
}

// report shows a mistake where it is. What a rule says of a design is shown in the design, and
// so is a mistake elsewhere that keeps the design from being evaluated.
func (f findings) report(d *document, p runtime.Problem) {
	message := p.Message
	if p.Hint != "" {
		message += "\n" + p.Hint
	}
	inDesign, elsewhere := isDesign(d.Source.Path), p.Path != d.Source.Path
	if p.Path != "" && (!inDesign || p.Rule == "" || !elsewhere) {
		f.add(p.Path, rangeOfLocation(p.Location), p.Severity, message, p.Related)
	}
	if !elsewhere || p.Path != "" && (!inDesign || p.Rule == "" && p.Severity == runtime.SeverityWarning) {
		return
	}
	switch {
	case p.Rule != "":
		message = p.Rule + ": " + message
	case p.File != "":
		message = p.String() + ": " + message
	}
	f.add(d.Source.Path, rangeOf(d.blame(p)), p.Severity, message, append([]runtime.Related{{Message: "it is said here", Location: p.Location}}, p.Related...))
}

func (f findings) add(name string, at protocol.Range, severity runtime.Severity, message string, related []runtime.Related) {
	d := protocol.Diagnostic{Range: at, Severity: severities[severity], Source: protocol.NewOptional("rules"), Message: protocol.String(message)}
	for _, other := range related {
		if other.Path != "" {
			where := protocol.Location{URI: uriOf(other.Path), Range: rangeOfLocation(other.Location)}
			d.RelatedInformation = append(d.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: where, Message: other.Message})
		}
	}
	if !slices.ContainsFunc(f[name], func(known protocol.Diagnostic) bool { return known.Range == at && known.Message == d.Message }) {
		f[name] = append(f[name], d)
	}
}

// blame returns the line that holds a problem's part, or that chooses what its rule is about, or else the first.
func (d *document) blame(p runtime.Problem) source.Place {
	if len(d.Stmts) == 0 {
		return d.Source.At(source.Span{})
	}
	name, key, _ := strings.Cut(p.Part, "[")
	key, _, _ = strings.Cut(key, "]")
	if p.Part == "" {
		name, _, _ = strings.Cut(p.Rule, ".")
	}
	blamed, place := d.Stmts[0], 0
	for _, stmt := range d.Stmts {
		line, ok := stmt.Head.(*syntax.Choose)
		if !ok || line.Target[0].Name.Key != syntax.Key(name) {
			continue
		}
		if place++; key == "" || key == strconv.Itoa(place) || source.Fold(wordOf(stmt)) == source.Fold(syntax.Unquote(key)) {
			blamed = stmt
			break
		}
	}
	_, firstLine, _ := blamed.Line()
	return d.Source.At(source.Span{Start: blamed.Start, End: blamed.Start + len(firstLine)})
}

// wordOf returns what a design's line says after a part's name, or in its square brackets.
func wordOf(stmt *syntax.Stmt) string {
	switch line := stmt.Head.(*syntax.Choose); {
	case line.Target[0].Key != nil:
		return syntax.Unquote(stmt.File.At(line.Target[0].Key.Span).Text())
	case line.First != nil:
		return syntax.Unquote(stmt.File.At(line.First.Span).Text())
	}
	return ""
}
