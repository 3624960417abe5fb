// Package cli is the command line. Each command is a struct in a file of its own, with a Run method.
package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"rules/cmd/internal/report"
	"rules/rulesets"
	"rules/runtime"
)

type commands struct {
	Version kong.VersionFlag `help:"Print the version."`

	List   listCommand   `cmd:"" group:"Start:" help:"List the rulesets, or what there is to choose from in one."`
	New    newCommand    `cmd:"" group:"Start:" help:"Start a design, a house rule or a system."`
	Import importCommand `cmd:"" group:"Start:" help:"Convert MegaMek .blk files to .veh designs."`
	Serve  serveCommand  `cmd:"" group:"Start:" help:"Open a workbench in the browser, to build designs with forms."`

	Eval     evalCommand     `cmd:"" group:"Design:" help:"Show a design's sheet, and every rule that it breaks."`
	Watch    watchCommand    `cmd:"" group:"Design:" help:"Show a design's sheet again at every save."`
	Explain  explainCommand  `cmd:"" group:"Design:" help:"Show how a number came about."`
	Optimize optimizeCommand `cmd:"" group:"Design:" aliases:"optimise" help:"Search for the best legal designs."`

	Odds oddsCommand `cmd:"" group:"Play:" help:"Work out the exact odds of a roll."`
	Roll rollCommand `cmd:"" group:"Play:" help:"Roll once, and show each die."`

	Diff    diffCommand    `cmd:"" group:"Change the rules:" help:"Show what a house rule changes, in one design or a fleet."`
	Rulings rulingsCommand `cmd:"" group:"Change the rules:" help:"List a ruleset's switches, with the reason for each."`
	Copy    copyCommand    `cmd:"" group:"Change the rules:" help:"Get an editable copy of a built-in ruleset."`
	Docs    docsCommand    `cmd:"" group:"Change the rules:" help:"Write a ruleset as a rulebook for players."`
	Check   checkCommand   `cmd:"" group:"Change the rules:" help:"Find the mistakes in rulesets and designs."`
	Test    testCommand    `cmd:"" group:"Change the rules:" help:"Run the worked examples of rulesets."`
	Fmt     fmtCommand     `cmd:"" group:"Change the rules:" help:"Lay out rule files and designs, and align their tables."`

	Lsp        lspCommand        `cmd:"" group:"Set up:" help:"Run the language server, for an editor."`
	Completion completionCommand `cmd:"" group:"Set up:" help:"Set up completion with the Tab key."`
}

// The exit statuses.
const (
	allIsWell = 0
	illegal   = 1 // a design is illegal, or an example fails
	mistaken  = 2 // a file or the call is wrong
)

// app is what a command runs in.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	status         int
	told           map[string]bool // the mistakes already printed
	untold         int             // rows whose mistakes were only counted
}

// exit carries the status with which kong asks to stop, as after --help.
type exit int

// Main runs the command line and returns its exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) (status int) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case exit:
			status = int(r)
		default:
			panic(r)
		}
	}()
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, told: map[string]bool{}}
	parser := kong.Must(&commands{}, kong.Name("rules"), kong.Writers(stdout, stderr), kong.Vars{"version": "rules " + version()},
		kong.Description("Evaluate designs under the construction rules of tabletop games."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}), kong.Exit(func(code int) { panic(exit(code)) }))
	a.completeLine(parser)
	if len(args) == 0 {
		args = []string{"--help"}
	}
	context, err := parser.Parse(args)
	if err != nil {
		a.tell([]runtime.Problem{{Severity: runtime.SeverityError, Message: err.Error(), Hint: "see `rules --help`, or `rules COMMAND --help`"}})
	} else if err = context.Run(a); !errors.Is(err, errClosedPipe) {
		a.tell(runtime.Problems(err))
	}
	return a.status
}

// Version is set when a release is built.
var Version string

func version() string {
	if info, ok := debug.ReadBuildInfo(); Version == "" && ok {
		return info.Main.Version
	}
	return Version
}

// library returns a fresh view of the user's files and the built-in rulesets.
func (*app) library() *runtime.Library {
	return runtime.OnDisk(".", filepath.SplitList(os.Getenv("RULES_PATH")), rulesets.FS)
}

// printer writes in colour, and at the window's width, only to a terminal.
func printer(w io.Writer, format report.Format) report.Printer {
	p := report.Printer{Writer: w, Format: format}
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.Color = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableColor(file)
		width, _, _ := term.GetSize(int(file.Fd())) // 0 if unknown, which means the usual
		p.Width = min(width, 120)
	}
	return p
}

func (a *app) print(format report.Format, title string, blocks ...report.Block) error {
	return printer(a.stdout, format).Print(report.Document{Title: title, Blocks: blocks})
}

// judge raises the exit status to what these problems call for.
func (a *app) judge(problems []runtime.Problem) {
	switch report.Worst(problems) {
	case runtime.SeverityError:
		a.status = mistaken
	case runtime.SeverityBroken:
		a.status = max(a.status, illegal)
	default:
	}
}

// tell prints mistakes in files to standard error, each once in a run, and raises the exit status.
func (a *app) tell(problems []runtime.Problem) {
	a.judge(problems)
	for _, p := range problems {
		key := p.String() + ":" + strconv.Itoa(p.Column) + p.Message
		if a.told[key] {
			continue
		}
		if len(a.told) > 0 {
			_, _ = io.WriteString(a.stderr, "\n") // there is nowhere to report a failure to report
		}
		a.told[key] = true
		_ = printer(a.stderr, report.Text).Print(report.Document{Blocks: report.Mistakes([]runtime.Problem{p})})
	}
}

// formatFlag is the flag that every command with a result has.
type formatFlag struct {
	Format report.Format `short:"f" default:"text" enum:"text,json,csv,markdown,html" help:"One of ${enum}."`
}
