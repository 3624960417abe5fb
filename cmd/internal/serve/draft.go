package serve

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"rules/cmd/internal/blk"
	"rules/cmd/internal/edit"
	"rules/cmd/internal/save"
	"rules/cmd/internal/workspace"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/runtime"
)

// draft is all that a design's page knows. It comes with each request, and goes back with the reply.
type draft struct {
	File    string             `json:"file"`   // where it is saved or, unless Stored, a name to offer; may be empty
	Stored  bool               `json:"stored"` // File is its own
	Saved   string             `json:"saved"`  // the text as it was opened or last saved
	Text    string             `json:"text"`
	View    view               `json:"view"`
	Refused map[string]refusal `json:"refused"` // by address
}

// view is which tabs and dialog are open, and what is typed in them. It is no part of the design.
type view map[string]string

// refusal is something typed that the input cannot take. It stays in its box, and out of the text.
type refusal struct {
	Typed   string `json:"typed"`
	Message string `json:"message"`
}

// path is the file that the text stands in for.
func (d *draft) path() string { return cmp.Or(d.File, "unsaved.veh") }

// openDraft starts from what a link names: a file, an example, or a part with nothing chosen.
func (s *server) openDraft(f *folder, query url.Values) (d *draft, warnings []runtime.Problem, err error) {
	d = &draft{File: query.Get("file"), View: view{}, Refused: map[string]refusal{}}
	if _, err := f.osPath(d.path()); err != nil {
		return nil, nil, err
	}
	switch {
	case query.Has("example"):
		d.Text, err = s.exampleText(query.Get("example"))
	case query.Has("part"):
		d.Text, err = f.blank(query.Get("use"), query.Get("part"))
	case workspace.HasExt(d.File, ".veh"):
		d.Text, err = f.library.Read(d.File)
		d.Stored = true
	case workspace.HasExt(d.File, ".blk"):
		var imported blk.Import
		if imported, err = blk.Open(f.library, d.File); err == nil {
			d.File, d.Text, warnings = strings.TrimSuffix(d.File, path.Ext(d.File))+".veh", imported.Veh(), imported.Design.Warnings
		}
	default:
		err = errors.New("a design's name ends in .veh or .blk")
	}
	d.Saved = d.Text
	return d, warnings, err
}

func (f *folder) blank(ref, part string) (string, error) {
	for _, o := range f.offers() {
		if o.Ref != ref {
			continue
		}
		if o.Err != nil {
			return "", o.Err
		}
		design, err := o.Rules.NewDesign(cmp.Or(part, "?"), "")
		if err != nil {
			return "", err
		}
		return edit.Blank(design.Part(), "New "+strings.ReplaceAll(syntax.Key(design.Part()), "_", " "), ref), nil
	}
	return "", fmt.Errorf("there is no ruleset %s", ref)
}

// fileNameFor turns a design's name into one for its file.
func fileNameFor(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return cmp.Or(strings.Join(words, "-"), "design") + ".veh"
}

// saveAs writes a new file. It stays in the design's own folder, from which its paths are reckoned.
func (s *server) saveAs(f *folder, d *draft, name string) error {
	if name = strings.TrimSpace(name); !workspace.HasExt(name, ".veh") {
		name += ".veh"
	}
	if strings.ContainsAny(name, `/\:*?"<>|`) || workspace.Hidden(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return errors.New("give a plain file name, such as `my-design.veh`")
	}
	file := path.Join(path.Dir(d.File), name)
	target, err := f.osPath(file)
	if err != nil {
		return err
	}
	s.saving.Lock()
	defer s.saving.Unlock()
	if err = save.New(target, []byte(d.Text)); errors.Is(err, save.ErrExists) {
		return fmt.Errorf("there is already a file `%s`; choose another name", name)
	} else if err == nil {
		d.File, d.Stored, d.Saved = file, true, d.Text
	}
	return err
}

// save writes over the draft's own file, unless that has changed since the draft read it.
func (s *server) save(f *folder, d *draft) error {
	target, err := f.osPath(d.File)
	if err != nil {
		return err
	}
	if !d.Stored || !workspace.HasExt(d.File, ".veh") || !workspace.HasExt(resolved(target), ".veh") {
		return errors.New("this design has no .veh file yet")
	}
	s.saving.Lock()
	defer s.saving.Unlock()
	old, err := os.ReadFile(target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case source.Decode(old) != d.Saved:
		return fmt.Errorf("not saved: `%s` has changed on disk since it was opened here", d.File)
	case !utf8.Valid(old) && strings.ContainsRune(d.Saved, utf8.RuneError):
		return fmt.Errorf("not saved: `%s` is not in UTF-8, so some of its letters would be lost; save under another name", d.File)
	}
	if err = save.Over(target, encodedLike(old, d.Text)); err == nil {
		d.Saved = d.Text
	}
	return err
}

// encodedLike keeps a file's line endings and UTF-8 byte order mark.
func encodedLike(old []byte, text string) []byte {
	const mark = "\uFEFF"
	if bytes.Contains(old, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if bytes.HasPrefix(old, []byte(mark)) {
		text = mark + text
	}
	return []byte(text)
}
