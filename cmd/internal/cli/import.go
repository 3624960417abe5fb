package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"rules/cmd/internal/blk"
	"rules/cmd/internal/report"
	"rules/cmd/internal/save"
	"rules/cmd/internal/workspace"
	"rules/runtime"
)

type importCommand struct {
	Paths []string `arg:"" name:"file" help:"A .blk file, or a folder of them."`
	Out   string   `short:"o" placeholder:"FOLDER" help:"Write into this folder, or with - to standard output. Beside each file if not given."`
	With  []string `sep:"none" placeholder:"RULESET" predictor:"ruleset" help:"A layer for the design to use, such as one that adds its items. Repeats."`
	Force bool     `help:"Overwrite .veh files that are already there."`
}

func (importCommand) Help() string {
	return `Every command reads .blk files as they are. Import one to edit it as a design.

Examples:

	rules import "Manticore Heavy Tank.blk"
	rules import mekfiles/vehicles --out fleet`
}

// conversion is one file to import, and the file to write.
type conversion struct{ from, to string }

func (c *importCommand) Run(a *app) error {
	conversions, err := c.plan()
	if err != nil {
		return err
	}
	if c.Out == "-" && len(conversions) > 1 {
		return fmt.Errorf("--out - prints one design, and there are %d", len(conversions))
	}
	library, written := a.library(), map[string]string{}
	for _, job := range conversions {
		veh, warnings, err := c.convert(library, job)
		a.tell(warnings)
		switch earlier, taken := written[job.to]; {
		case err != nil:
		case c.Out == "-":
			_, err = io.WriteString(a.stdout, veh)
		case taken:
			err = fmt.Errorf("%s and %s would both be written to %s", earlier, job.from, job.to)
		default:
			if err = c.write(job.to, veh); err == nil {
				written[job.to] = job.from
			}
		}
		a.tell(runtime.Problems(err))
	}
	if len(written) == 0 {
		return nil
	}
	summary := "Wrote " + conversions[0].to
	if len(conversions) > 1 {
		summary = "Wrote " + strconv.Itoa(len(written)) + " of " + strconv.Itoa(len(conversions)) + " designs"
	}
	return a.print(report.Text, "Import", report.Paragraph(report.Say(summary, report.Plain)))
}

// plan finds the files. Under --out, those of a folder keep their subfolders.
func (c *importCommand) plan() (conversions []conversion, err error) {
	isBlk := func(name string) bool { return workspace.HasExt(name, ".blk") }
	for _, path := range c.Paths {
		files, err := filesUnder([]string{path}, isBlk, ".blk files")
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if !isBlk(file) {
				return nil, fmt.Errorf("%s is not a .blk file or a folder", file)
			}
			to := file
			if c.Out != "" && c.Out != "-" {
				if to, err = filepath.Rel(path, file); err != nil || file == path {
					to = filepath.Base(file)
				}
				to = filepath.Join(c.Out, to)
			}
			conversions = append(conversions, conversion{file, strings.TrimSuffix(to, filepath.Ext(to)) + ".veh"})
		}
	}
	return conversions, nil
}

func (c *importCommand) convert(library *runtime.Library, job conversion) (veh string, warnings []runtime.Problem, err error) {
	imported, err := blk.Open(library, job.from, c.With...)
	if err != nil {
		return "", nil, err
	}
	layers := make([]string, len(c.With))
	for i, layer := range c.With {
		if layers[i], err = referenceFrom(library, filepath.Dir(job.to), layer); err != nil {
			return "", nil, err
		}
	}
	return imported.Veh(layers...), imported.Design.Warnings, nil
}

// referenceFrom rewrites a ruleset given on the command line as a file in dir must name it.
func referenceFrom(library *runtime.Library, dir, ruleset string) (string, error) {
	if slices.Contains(library.Names(), strings.ToLower(ruleset)) {
		return ruleset, nil
	}
	from, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	target, err := filepath.Abs(ruleset)
	if err != nil {
		return "", err
	}
	path, err := filepath.Rel(from, target)
	if path = filepath.ToSlash(path); !strings.HasPrefix(path, "../") {
		path = "./" + path
	}
	return path, err
}

func (c *importCommand) write(path, veh string) error {
	if c.Force {
		return save.Over(path, []byte(veh))
	}
	err := save.New(path, []byte(veh))
	if errors.Is(err, save.ErrExists) {
		return fmt.Errorf("%w; give --force to overwrite it", err)
	}
	return err
}
