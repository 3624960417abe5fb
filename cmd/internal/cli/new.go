package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"rules/cmd/internal/rulebook"
	"rules/cmd/internal/workspace"
	"rules/examples"
	"rules/lang/format"
	"rules/lang/load"
	"rules/lang/model"
)

type newCommand struct {
	Design   newDesignCommand   `cmd:"" help:"Start a design, with every choice listed in its comments."`
	Layer    newLayerCommand    `cmd:"" help:"Start a file of house rules."`
	System   newSystemCommand   `cmd:"" help:"Start a ruleset for another game."`
	Examples newExamplesCommand `cmd:"" help:"Get a folder of finished designs to try things on."`
}

func (newCommand) Help() string {
	return `Examples:

	rules new design battletech my-tank.veh
	rules new layer battletech house.rules
	rules new system robots
	rules new examples battletech fleet`
}

// titleOf makes a title of a file's name: my-tank.veh is "My tank".
func titleOf(file string) string {
	return model.Heading(strings.ReplaceAll(strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)), "-", " "))
}

func withExt(file, ext string) string {
	if workspace.HasExt(file, ext) {
		return file
	}
	return file + ext
}

// refFrom returns a ruleset's name as a file must write it: a path is relative to that file.
func refFrom(a *app, file, ruleset string) string {
	if !(load.Ref{Text: ruleset}).IsPath() && slices.Contains(a.library().Names(), strings.ToLower(ruleset)) || slices.Contains(a.library().Names(), ruleset) {
		return ruleset
	}
	from, _ := filepath.Abs(filepath.Dir(file)) // these fail only without a working folder, where nothing loads
	to, _ := filepath.Abs(ruleset)
	relative, err := filepath.Rel(from, to)
	if err != nil {
		return filepath.ToSlash(to)
	}
	if relative = filepath.ToSlash(relative); strings.HasPrefix(relative, "../") {
		return relative
	}
	return "./" + relative
}

type newDesignCommand struct {
	Ruleset string `arg:"" predictor:"ruleset" help:"The rules to design under."`
	File    string `arg:"" optional:"" help:"Where to write it; my-design.veh if none."`
	Part    string `placeholder:"PART" help:"What to design, where the rules have several parts."`
	Name    string `help:"Its name, if not that of its file."`
	layersFlag
	forceFlag
}

func (newDesignCommand) Help() string {
	return `Examples:

	rules new design battletech my-tank.veh --with ./house.rules
	rules new design gurps-weapons dart.veh --part missile`
}

func (c *newDesignCommand) Run(a *app) error {
	file, uses := withExt(cmp.Or(c.File, "my-design"), ".veh"), append([]string{c.Ruleset}, c.With...)
	rules, err := a.library().LoadWithExamples(uses...)
	if err != nil {
		return err
	}
	text, err := rulebook.NewDesign(rules, c.Part, cmp.Or(c.Name, titleOf(file)), mapped(uses, func(use string) string { return refFrom(a, file, use) }))
	if err == nil {
		err = c.write(a, newFile{file, laidOut(file, text)})
	}
	return a.suggest(err, "rules watch "+file)
}

type newLayerCommand struct {
	Ruleset string `arg:"" predictor:"ruleset" help:"The rules to change."`
	File    string `arg:"" optional:"" help:"Where to write it; house.rules if none."`
	forceFlag
}

func (newLayerCommand) Help() string {
	return `Examples:

	rules new layer battletech
	rules new layer battletech-3150 our-table.rules`
}

func (c *newLayerCommand) Run(a *app) error {
	file, title := withExt(cmp.Or(c.File, "house"), ".rules"), "Our house rules"
	if c.File != "" {
		title = titleOf(file)
	}
	rules, err := a.library().Load(c.Ruleset)
	if err != nil {
		return err
	}
	ref := refFrom(a, "here", file)
	err = c.write(a, newFile{file, []byte(rulebook.NewLayer(rules, title, refFrom(a, file, c.Ruleset), ref))})
	return a.suggest(err, "rules watch DESIGN --with "+ref)
}

type newSystemCommand struct {
	Name string `arg:"" help:"The ruleset's name, by which designs will use it."`
	forceFlag
}

func (newSystemCommand) Help() string {
	return `Writes a small working system into rulesets/NAME, and a design for it.

Example:

	rules new system robots`
}

func (c *newSystemCommand) Run(a *app) error {
	if c.Name == "" || strings.ContainsFunc(c.Name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }) {
		return errors.New("a system's name has only letters, digits, - and _, such as `space-pirates`")
	}
	if slices.Contains(a.library().Names(), strings.ToLower(c.Name)) && !c.Force {
		return fmt.Errorf("there is already a ruleset `%s`; choose another name, or change that one with `rules new layer %[1]s`", c.Name)
	}
	rules, design := rulebook.NewSystem(titleOf(c.Name), c.Name)
	err := c.write(a, newFile{filepath.Join("rulesets", c.Name, c.Name+".rules"), []byte(rules)}, newFile{c.Name + ".veh", []byte(design)})
	return a.suggest(err, "rules watch "+c.Name+".veh")
}

type newExamplesCommand struct {
	Game   string `arg:"" predictor:"game" help:"Whose examples: such as battletech, gurps, silhouette or skyships."`
	Folder string `arg:"" optional:"" help:"Where to write them; GAME-examples if none."`
	forceFlag
}

func (newExamplesCommand) Help() string {
	return `Example:

	rules new examples battletech fleet`
}

func (c *newExamplesCommand) Run(a *app) error {
	folder := cmp.Or(c.Folder, c.Game+"-examples")
	files, err := builtinFiles(examples.FS, c.Game, folder, "set of examples")
	if err == nil {
		err = c.write(a, files...)
	}
	return a.suggest(err, "rules eval "+folder)
}

// laidOut formats a new file. One that cannot be formatted is left for its first use to report.
func laidOut(name, text string) []byte {
	if formatted, mistakes := format.Source(name, []byte(text)); mistakes == nil {
		return formatted
	}
	return []byte(text)
}
