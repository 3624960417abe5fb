package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"rules/cmd/internal/report"
	"rules/cmd/internal/workspace"
	"rules/lang/lint"
	"rules/runtime"
)

type checkCommand struct {
	Paths []string `arg:"" name:"path" optional:"" default:"." help:"A ruleset, a design, or a folder that holds any. The working folder if none."`
	With  []string `sep:"none" placeholder:"RULESET" predictor:"ruleset" help:"One more layer on top. Repeats."`
	formatFlag
}

func (checkCommand) Help() string {
	return `It also warns of an input, value, table or row that nothing uses, and of a roll that can land outside its table.
Warnings do not change the exit status.

Examples:

	rules check ./my-table.rules
	rules check rulesets/ fleet/`
}

func (c *checkCommand) Run(a *app) error {
	targets, err := targetsUnder(c.Paths, func(name string) bool { return workspace.IsDesign(name) || workspace.HasExt(name, ".rules") }, "rulesets or designs")
	if err != nil {
		return err
	}
	library, clean, warnings := a.library(), 0, 0
	var lines []byte
	for i, problems := range workspace.InParallel(targets, func(target string) []runtime.Problem { return c.check(library, target) }) {
		a.tell(mistakesIn(problems))
		a.tell(slices.DeleteFunc(slices.Clone(problems), func(p runtime.Problem) bool { return p.Rule == "" }))
		if report.Worst(problems) == "" {
			clean++
		}
		for _, p := range problems {
			if p.Severity == runtime.SeverityWarning {
				warnings++
			}
		}
		lines = runtime.AppendJSONString(append(lines, `{"file":`...), targets[i])
		lines = append(report.AppendProblemsJSON(append(lines, `,"problems":`...), problems), "}\n"...)
	}
	if c.Format == report.JSON {
		_, err = a.stdout.Write(lines)
		return err
	}
	verdict := report.Say("no mistakes", report.Good)
	if clean < len(targets) {
		verdict = report.Say(strconv.Itoa(len(targets)-clean)+" with mistakes", report.Bad)
	}
	if warnings > 0 {
		verdict = append(verdict, report.Span{Text: ", warnings: " + strconv.Itoa(warnings), Tone: report.Warning})
	}
	return a.print(c.Format, "Check", report.Paragraph(append(report.Say("Checked "+strconv.Itoa(len(targets))+": ", report.Plain), verdict...)))
}

func (c *checkCommand) check(library *runtime.Library, target string) []runtime.Problem {
	if workspace.IsDesign(target) {
		design, err := workspace.Open(library, target, c.With...)
		return illegalAt(target, evaluate(target, design, err, nil, report.Text).Problems)
	}
	rules, own, err := loadTarget(library, target, c.With)
	if err != nil {
		return runtime.Problems(err)
	}
	problems := slices.Clone(rules.Warnings())
	for _, example := range rules.Examples(own) {
		problems = append(problems, example.Errors...)
	}
	if c.With == nil { // a layer above may leave unused what the ruleset itself needs
		problems = append(problems, problemsIn(lint.Layer(rules.Model(), rules.Model().Layers[own]))...)
	}
	return problems
}

// illegalAt names the design in what its rules say of it, since their place is in the rules.
func illegalAt(file string, problems []runtime.Problem) []runtime.Problem {
	for i, p := range problems {
		if p.Rule != "" {
			problems[i].Message = file + ": " + p.Rule + ": " + p.Message
		}
	}
	return problems
}

// loadTarget loads a ruleset with its examples under further layers, and returns its own layer's index.
func loadTarget(library *runtime.Library, target string, with []string) (rules *runtime.Ruleset, own int, err error) {
	if rules, err = library.LoadWithExamples(append([]string{target}, with...)...); err != nil {
		return nil, 0, err
	}
	return rules, slices.IndexFunc(rules.Layers(), func(l runtime.Layer) bool { return l.Named }), nil
}

// targetsUnder returns the designs and rulesets among and under paths. A rule file stands
// for its folder's ruleset, unless it is a ruleset by itself.
func targetsUnder(paths []string, wanted func(string) bool, what string) (targets []string, err error) {
	files, err := filesUnder(paths, wanted, what)
	folders, seen := map[string]bool{}, map[string]bool{}
	for _, file := range files {
		if _, missing := os.Stat(file); missing == nil && workspace.HasExt(file, ".rules") {
			dir := filepath.Dir(file)
			if _, known := folders[dir]; !known {
				folders[dir] = workspace.IsRuleset(runtime.Disk{}, runtime.Disk{}.Name(dir))
			}
			if folders[dir] {
				file = dir + string(filepath.Separator)
			}
		}
		if !seen[file] {
			seen[file], targets = true, append(targets, file)
		}
	}
	return targets, err
}
