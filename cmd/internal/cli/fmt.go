package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"rules/cmd/internal/report"
	"rules/cmd/internal/save"
	"rules/cmd/internal/workspace"
	"rules/lang/format"
	"rules/lang/source"
	"rules/runtime"
)

type fmtCommand struct {
	Paths []string `arg:"" name:"path" optional:"" default:"." help:"A .rules or .veh file, or a folder that holds any. The working folder if none."`
	Check bool     `help:"Change nothing: list the files that would change, and exit with 1 if there are any."`
}

func (fmtCommand) Help() string {
	return `It indents, spaces and aligns tables, and lists the files that it changed. A file with a mistake is left as it is.

Examples:

	rules fmt my-system/
	rules fmt --check`
}

func isLaidOut(name string) bool { return workspace.HasExt(name, ".rules", ".veh") }

func (c *fmtCommand) Run(a *app) error {
	files, err := filesUnder(c.Paths, isLaidOut, ".rules or .veh files")
	if err != nil {
		return err
	}
	library := a.library()
	for _, file := range files {
		changed, err := c.layOut(library, file)
		if a.tell(runtime.Problems(err)); !changed {
			continue
		}
		if c.Check {
			a.status = max(a.status, illegal)
		}
		if _, err := io.WriteString(a.stdout, report.Printable(file)+"\n"); err != nil {
			return err
		}
	}
	return nil
}

func (c *fmtCommand) layOut(library *runtime.Library, file string) (changed bool, err error) {
	if !isLaidOut(file) {
		return false, fmt.Errorf("%s is not a .rules or .veh file", file)
	}
	if _, err := library.Read(file); err != nil { // it refuses what is too large, or no ordinary file
		return false, err
	}
	before, err := os.ReadFile(file)
	if err != nil {
		return false, err
	}
	after, mistakes := format.Source(file, before)
	if mistakes != nil {
		return false, &runtime.Error{Problems: problemsIn(mistakes)}
	}
	if changed = !bytes.Equal(before, after); changed && !c.Check {
		err = save.Over(file, after)
	}
	return changed && err == nil, err
}

func problemsIn(diagnostics []*source.Diagnostic) (problems []runtime.Problem) {
	for _, d := range diagnostics {
		problems = append(problems, runtime.Problems(d)...)
	}
	return problems
}
