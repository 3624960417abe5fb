package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"rules/cmd/internal/blk"
	"rules/cmd/internal/edit"
	"rules/cmd/internal/optimize"
	"rules/cmd/internal/save"
	"rules/cmd/internal/workspace"
	"rules/lang/load"
	"rules/runtime"
)

// checkOut finds fault with --out before the search, not after it.
func (c *optimizeCommand) checkOut() error {
	switch _, err := os.Lstat(c.Out); {
	case c.Out == "":
	case !workspace.HasExt(c.Out, ".veh"):
		return errors.New("--out: a design's name ends in .veh")
	case err == nil && !c.Force:
		return fmt.Errorf("%s %w; give --force to overwrite it", c.Out, save.ErrExists)
	}
	return nil
}

// write saves the design's own text with the winner's settings, once that is seen to score as the winner did.
func (c *optimizeCommand) write(a *app, library *runtime.Library, winner optimize.Candidate) error {
	file, err := c.editable(library, winner.Design)
	for i := 0; err == nil && i < len(c.Set); i++ {
		err = set(file, c.Set[i])
	}
	if err == nil {
		err = winner.Apply(file)
	}
	if err != nil {
		return err
	}
	written, err := library.Parse(c.Out, file.String())
	if err != nil {
		return fmt.Errorf("%s was not written, since it would not load from there: %w", c.Out, err)
	}
	result := written.Evaluate()
	for _, score := range winner.Scores {
		if value, _ := result.Eval(score.Name); value.Compare(score.Value) != 0 || !result.Legal() {
			return fmt.Errorf("%s was not written, since it would not be the winning design there; write it beside %s", c.Out, c.Design)
		}
	}
	if err := save.Over(c.Out, []byte(file.String())); err != nil {
		return err
	}
	fmt.Fprintln(a.stderr, "Wrote "+c.Out)
	return nil
}

// editable returns the design's text, with its rules and those of --with named as they must be from --out.
func (c *optimizeCommand) editable(library *runtime.Library, design *runtime.Design) (*edit.File, error) {
	text, err := library.Read(c.Design)
	if err == nil && workspace.HasExt(c.Design, ".blk") {
		var imported blk.Import
		imported, err = blk.Parse(library, c.Design, text, c.With...)
		if err == nil {
			text = imported.Veh()
		}
	}
	file, dir := edit.New(text, design), filepath.Dir(c.Out)
	own := file.Header().Uses
	uses := slices.Concat(own, c.With)
	for i, ref := range uses {
		var failure error
		if i >= len(own) {
			uses[i], failure = referenceFrom(library, dir, ref)
		} else if (load.Ref{Text: ref}).IsPath() && !filepath.IsAbs(ref) && dir != filepath.Dir(c.Design) {
			uses[i], failure = referenceFrom(library, dir, filepath.Dir(c.Design)+"/"+ref)
		}
		err = cmp.Or(err, failure)
	}
	if !slices.Equal(uses, own) {
		file.Use(uses...)
	}
	return file, err
}
