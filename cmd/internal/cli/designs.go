package cli

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rules/cmd/internal/report"
	"rules/cmd/internal/workspace"
	"rules/runtime"
)

// designFlags are shared by every command that evaluates a design.
type designFlags struct {
	With []string `sep:"none" placeholder:"RULESET" predictor:"ruleset" help:"One more layer on top. Repeats."`
	Set  []string `sep:"none" placeholder:"NAME=VALUE" predictor:"input" help:"Change an input, option or ruling for this run. Repeats."`
	formatFlag
}

// showFlag replaces the sheet.
type showFlag struct {
	Show []string `sep:"none" placeholder:"FORMULA" predictor:"formula" help:"Print this in place of the sheet. Repeats."`
}

// filesUnder returns the paths themselves or, for a folder, the wanted files in and below it.
func filesUnder(paths []string, wanted func(name string) bool, what string) (files []string, err error) {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			files = append(files, path)
			continue
		}
		before := len(files)
		err := workspace.Walk(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil {
				return fmt.Errorf("cannot read %s", filepath.Join(path, name))
			}
			if !entry.IsDir() && wanted(name) {
				files = append(files, filepath.Join(path, name))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		if len(files) == before {
			return nil, fmt.Errorf("there are no %s in %s", what, path)
		}
	}
	return files, nil
}

func designFiles(paths []string) ([]string, error) {
	return filesUnder(paths, workspace.IsDesign, "designs")
}

// open reads a design, and applies --with and --set.
func (f designFlags) open(library *runtime.Library, file string) (*runtime.Design, error) {
	design, err := workspace.Open(library, file, f.With...)
	if err != nil {
		return design, err
	}
	var problems []runtime.Problem
	for _, setting := range f.Set {
		problems = append(problems, runtime.Problems(set(design, setting))...)
	}
	for i := range problems {
		problems[i].Message = "--set: " + problems[i].Message
	}
	if problems != nil {
		return design, &runtime.Error{Problems: problems}
	}
	return design, nil
}

// set applies one --set. A name alone switches an option on.
func set(design interface {
	Set(address, value string) error
}, setting string) error {
	address, value, given := strings.Cut(setting, "=")
	if !given {
		value = "yes"
	}
	return design.Set(strings.TrimSpace(address), value)
}

// evaluate gives what `eval` reports of a design, which is nil or incomplete if err is not.
func evaluate(file string, design *runtime.Design, err error, show []string, format report.Format) *report.Evaluation {
	return evaluateInto(&report.Evaluation{}, file, design, err, show, format)
}

// evaluateInto is evaluate for many designs in turn: it reuses the memory of e.
func evaluateInto(e *report.Evaluation, file string, design *runtime.Design, err error, show []string, format report.Format) *report.Evaluation {
	result := e.Result
	*e = report.Evaluation{File: file, Shown: show != nil, Values: e.Values[:0], Problems: e.Problems[:0]}
	if design != nil {
		e.Name = design.Name
	}
	if err != nil {
		e.Problems = append(e.Problems, runtime.Problems(err)...)
		for i := range e.Problems {
			e.Problems[i].File = cmp.Or(e.Problems[i].File, file)
		}
		return e
	}
	if result == nil {
		result = &runtime.Result{}
	}
	e.Result = design.EvaluateInto(result)
	e.Problems = append(append(e.Problems, design.Ruleset().Warnings()...), e.Result.Problems()...)
	for _, formula := range show {
		value, err := e.Result.Eval(formula)
		e.Values, e.Problems = append(e.Values, runtime.Named{Name: formula, Value: value}), addNew(e.Problems, err, runtime.SeverityError)
	}
	if show == nil && (format == report.JSON || format == report.CSV) {
		e.Values = e.Result.AppendValues(e.Values)
		for _, v := range e.Values { // one that no rule or sheet needs cannot fail the design
			if !v.Value.Exists() {
				e.Problems = addNew(e.Problems, v.Value.Err(), runtime.SeverityWarning)
			}
		}
	}
	return e
}

// addNew adds the problems of an error, but for those already there.
func addNew(problems []runtime.Problem, err error, severity runtime.Severity) []runtime.Problem {
	for _, p := range runtime.Problems(err) {
		if !slices.ContainsFunc(problems, func(q runtime.Problem) bool { return q.Location == p.Location && q.Message == p.Message }) {
			p.Severity = severity
			problems = append(problems, p)
		}
	}
	return problems
}

// mistakesIn leaves out what a design's rules say, which belongs on its sheet.
func mistakesIn(problems []runtime.Problem) []runtime.Problem {
	return slices.DeleteFunc(slices.Clone(problems), func(p runtime.Problem) bool { return p.Rule != "" })
}
