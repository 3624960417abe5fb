package cli

import (
	"context"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"rules/cmd/internal/report"
	"rules/cmd/internal/workspace"
	"rules/lang/load"
	"rules/runtime"
)

type watchCommand struct {
	Designs []string `arg:"" name:"design" help:"A .veh or .blk file, or a folder of them."`
	designFlags
	showFlag
}

func (watchCommand) Help() string {
	return `Save the design, its rules, a layer or a table, and the new sheet appears with its changes marked.
After a save with a mistake, the last good sheet stays. Ctrl+C stops. Into a file or a pipe, each result is appended.

Examples:

	rules watch manticore.veh --with ./house.rules
	rules watch fleet/ --show bv --show cost`
}

func (c *watchCommand) Run(a *app) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	w := &watcher{app: a, out: printer(a.stdout, c.Format), good: map[string]*report.Evaluation{}}
	for fleet, err := range runtime.Watch(ctx, a.library(), c.evaluateAll) {
		if err := w.show(fleet, err); err != nil {
			return err
		}
	}
	return nil
}

func (c *watchCommand) evaluateAll(library *runtime.Library) ([]*report.Evaluation, error) {
	for _, name := range c.Designs { // list the folders through the library, so that a new design is noticed
		_ = workspace.Walk(library.FS, load.Join(library.Dir, name), func(string, fs.DirEntry, error) error { return nil })
	}
	return (&evalCommand{Designs: c.Designs, designFlags: c.designFlags, showFlag: c.showFlag}).evaluateAll(library)
}
