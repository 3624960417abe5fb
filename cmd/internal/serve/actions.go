package serve

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"rules/cmd/internal/edit"
	"rules/cmd/internal/report"
	"rules/cmd/internal/workspace"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/runtime"
)

// action is one thing that the user did. With no Op, the page only asks to be drawn again.
type action struct {
	Op      string `json:"op"`
	Address string `json:"address"`
	Value   string `json:"value"`
}

type request struct {
	Draft  draft  `json:"draft"`
	Action action `json:"action"`
}

type reply struct {
	Draft   *draft `json:"draft"`
	HTML    string `json:"html"`
	Version string `json:"version"`
	Focus   string `json:"focus"`  // the id of the element to move to
	Notice  string `json:"notice"` // what happened, in passing
	Failed  bool   `json:"failed"` // the notice is why nothing did
	Copy    string `json:"copy"`   // text for the clipboard
}

// readRequest refuses, and returns false for, a request that is not a page's or that reaches out of the folder.
func readRequest(w http.ResponseWriter, r *http.Request, f *folder, into *request) bool {
	into.Draft = draft{View: view{}, Refused: map[string]refusal{}}
	if err := json.NewDecoder(r.Body).Decode(into); err != nil || into.Draft.View == nil || into.Draft.Refused == nil || !workspace.HasExt(into.Draft.path(), ".veh") {
		http.Error(w, "This is not a request that the workbench can read.", http.StatusBadRequest)
		return false
	}
	if err := f.allow(&into.Draft); err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return false
	}
	return true
}

// act does what a design's page asks, and replies with the page as it then stands.
func (s *server) act(w http.ResponseWriter, r *http.Request) {
	var asked request
	f := s.folder()
	if !readRequest(w, r, f, &asked) {
		return
	}
	d, a := &asked.Draft, asked.Action
	answer := reply{Draft: d, Version: f.version}
	err := s.perform(f, d, a, &answer)
	switch {
	case err == nil && a.Op != "":
		delete(d.View, "dialog")
	case err != nil && (a.Op == "set" || a.Op == "text" || a.Op == "save-as"):
		d.Refused[a.Address] = refusal{a.Value, strings.TrimPrefix(messageOf(err), a.Address+": ")}
	case err != nil:
		answer.Notice, answer.Failed = strings.ReplaceAll(messageOf(err), "`", ""), true
	}
	if answer.HTML, err = render("bench", s.newBench(f, d)); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(answer) // the browser has gone
}

func messageOf(err error) string {
	p := runtime.Problems(err)[0]
	return strings.TrimSuffix(p.Message+"; "+p.Hint, "; ")
}

func (s *server) perform(f *folder, d *draft, a action, answer *reply) (err error) {
	switch a.Op {
	case "":
		if d.Text == d.Saved {
			followDisk(f, d)
		}
		return nil
	case "view":
		return nil
	case "revert":
		followDisk(f, d)
		return nil
	case "save":
		err = s.save(f, d)
		answer.Notice = "Saved " + d.File
		return err
	case "save-as":
		if err = s.saveAs(f, d, a.Value); err == nil {
			answer.Notice = "Saved " + d.File
			delete(d.Refused, a.Address)
		}
		return err
	case "markdown":
		if design := s.parse(f, d).design; design != nil {
			answer.Copy, err = markdownOf(design.Evaluate())
			return err
		}
		return errNoDesign
	}
	changed := *d
	if changed.Text, err = s.edited(f, d, a, answer); err != nil {
		return err
	}
	if len(changed.Text) > source.MaxSize {
		return errors.New("a design may be at most 4 MB")
	}
	if err = f.allow(&changed); err != nil {
		return err
	}
	if d.Text = changed.Text; a.Op != "set" {
		clear(d.Refused) // parts may have moved
	}
	delete(d.Refused, a.Address)
	return nil
}

var errNoDesign = errors.New("the design cannot be read until the errors shown are put right")

// followDisk takes the file's text, if it can be read.
func followDisk(f *folder, d *draft) {
	if !d.Stored {
		return
	}
	if text, err := f.library.Read(d.File); err == nil {
		d.Text, d.Saved = text, text
	}
}

func markdownOf(result *runtime.Result) (string, error) {
	var out strings.Builder
	err := report.Printer{Writer: &out, Format: report.Markdown}.Print(report.Document{Blocks: report.Sheet(result, nil)})
	return out.String(), err
}

// edited returns the draft's text after an action.
func (s *server) edited(f *folder, d *draft, a action, answer *reply) (text string, err error) {
	design := s.parse(f, d).design
	file := edit.New(d.Text, design)
	switch a.Op {
	case "text":
		return source.Decode([]byte(a.Value)), nil
	case "rename":
		file.Rename(a.Value)
		return file.String(), nil
	case "remove-line":
		line, _ := strconv.Atoi(a.Address)
		column, _ := strconv.Atoi(a.Value)
		if !file.RemoveLine(line, column) {
			err = errors.New("this line has to be put right under Text")
		}
		return file.String(), err
	}
	if design == nil {
		return "", errNoDesign
	}
	switch a.Op {
	case "set":
		return s.set(f, d, design, a)
	case "clear":
		if err = file.Clear(a.Address); err == nil && file.String() == d.Text {
			err = errors.New("this is chosen in the file that the part comes from; choose another value here, or change it there")
		}
		answer.Focus = elementID("input", a.Address)
	case "append":
		err = file.Set(a.Address, appended(design, a))
	case "add":
		var added string
		added, err = file.Add(a.Address, a.Value)
		answer.Focus = elementID("part", added)
	case "copy":
		err = file.Copy(a.Address)
	case "remove":
		err = file.Remove(a.Address)
		answer.Focus = elementID("add", a.Address[:max(strings.LastIndex(a.Address, "["), 0)])
	case "waive":
		file.Waive(a.Address, cmp.Or(strings.TrimSpace(a.Value), "agreed at the table"))
	case "unwaive":
		if !file.Unwaive(a.Address) {
			err = errors.New("this waiver has to be taken out under Text")
		}
	case "layer":
		return f.switchLayer(d, design, a)
	default:
		err = fmt.Errorf("there is no action `%s`", a.Op)
	}
	return file.String(), err
}

// set writes a value. An empty box takes the choice back, and so does a switch that returns to its default.
func (s *server) set(f *folder, d *draft, design *runtime.Design, a action) (string, error) {
	input, err := design.Input(a.Address)
	if err != nil {
		return "", err
	}
	def, file := input.Declaration(), edit.New(d.Text, design)
	switch {
	case def == nil && strings.Trim(a.Value, "0 ") == "":
		return "", errors.New("a count is 1 or more; to hold none, remove the part")
	case def != nil && strings.TrimSpace(a.Value) == "":
		err = file.Clear(a.Address)
		return file.String(), err
	case def != nil && def.Type.Is(model.Bool) && (def.Kind != model.Option || a.Value == "no"):
		if cleared := edit.New(d.Text, design); cleared.Clear(a.Address) == nil {
			without := s.parse(f, &draft{File: d.File, Text: cleared.String()}).design
			if without != nil && valueAt(without, a.Address).String() == a.Value {
				return cleared.String(), nil
			}
		}
	}
	err = file.Set(a.Address, a.Value)
	return file.String(), err
}

func valueAt(design *runtime.Design, address string) runtime.Value {
	if field := newForm(design.Evaluate()).fields[address]; field != nil {
		return field.Value
	}
	return runtime.Value{}
}

// appended is a list input's value with one more row.
func appended(design *runtime.Design, a action) string {
	var items []string
	for _, item := range valueAt(design, a.Address).Items() {
		items = append(items, item.Exact())
	}
	return strings.Join(append(items, syntax.Quote(syntax.Unquote(a.Value))), "; ")
}
