package cli

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/posener/complete"
	"github.com/willabides/kongplete"

	"rules/cmd/internal/rulebook"
	"rules/cmd/internal/workspace"
	"rules/examples"
	"rules/lang/model"
	"rules/runtime"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"One of ${enum}."`
}

func (completionCommand) Help() string {
	return `Tab then completes commands, flags, files, rulesets, and the names in a design. Add one line to your shell's start-up file:

	eval "$(rules completion bash)"    in ~/.bashrc
	eval "$(rules completion zsh)"     in ~/.zshrc, after compinit
	rules completion fish | source     in ~/.config/fish/config.fish`
}

// Each shell runs the program itself to complete a line, which it passes in COMP_LINE.
var completionScripts = map[string]string{
	"bash": "complete -o default -C rules rules\n",
	"zsh":  "autoload -U +X bashcompinit && bashcompinit\ncomplete -o default -C rules rules\n",
	"fish": "complete -c rules -a '(env COMP_LINE=(commandline -cp) rules)'\n",
}

func (c *completionCommand) Run(a *app) error {
	_, err := io.WriteString(a.stdout, completionScripts[c.Shell])
	return err
}

// completeLine answers a shell that asks for completions, and exits. Otherwise it does nothing.
// A field's `predictor` tag says what it takes; with none, the shell offers files.
func (a *app) completeLine(parser *kong.Kong) {
	if os.Getenv("COMP_LINE") == "" {
		return
	}
	library := a.library()
	ruleset := complete.PredictOr(complete.PredictFunc(func(complete.Args) []string { return library.Names() }), complete.PredictFiles("*.rules"))
	kongplete.Complete(parser, kongplete.WithPredictors(map[string]complete.Predictor{
		"ruleset": ruleset,
		"subject": complete.PredictOr(ruleset, complete.PredictFiles("*.veh"), complete.PredictFiles("*.blk")),
		"game":    complete.PredictSet(foldersOf(examples.FS)...),
		"formula": predictNames(library, model.Input, model.Option, model.Ruling, model.Value, model.When, model.Function),
		"input":   predictNames(library, model.Input, model.Option, model.Ruling),
		"topic":   predictNames(library, model.Part, model.TableName),
	}))
}

// predictNames offers the names of some kinds from the design or ruleset that the line is about.
func predictNames(library *runtime.Library, kinds ...model.DefKind) complete.PredictFunc {
	return func(args complete.Args) (names []string) {
		var subject string
		var with []string
		for i, word := range args.Completed {
			if i > 0 && args.Completed[i-1] == "--with" {
				with = append(with, word)
			} else if subject == "" && (workspace.IsDesign(word) || workspace.HasExt(word, ".rules") || strings.Contains(word, "/") || slices.Contains(library.Names(), word)) {
				subject = word
			}
		}
		if files, err := designFiles([]string{subject}); err == nil {
			subject = files[0]
		}
		design, _ := readSubject(library, subject, with) // with a mistake, there is nothing to offer
		if design == nil {
			return nil
		}
		for _, def := range rulebook.Names(design.Ruleset(), design.Part()) {
			if slices.Contains(kinds, def.Kind) {
				names = append(names, def.Path)
			}
		}
		return names
	}
}
