package serve

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"

	"rules/cmd/internal/edit"
	"rules/cmd/internal/save"
	"rules/cmd/internal/workspace"
	"rules/lang/load"
	"rules/lang/model"
	"rules/runtime"
)

// newPage offers every part of every ruleset, and the examples.
type newPage struct {
	Systems  []system
	Examples []exampleShelf
}

type system struct {
	Ref, Title, Doc string
	Extends         string
	Parts           []*model.Def
	Problems        []runtime.Problem
}

type exampleShelf struct {
	Name    string
	Designs []example
}

type example struct {
	File, Name, Part string
	Brings           string // the files that come with it
}

func (s *server) newPage(*http.Request) (any, error) {
	var page newPage
	for _, o := range s.folder().offers() {
		entry := system{Ref: o.Ref, Title: o.Ref, Problems: runtime.Problems(o.Err)}
		if o.Err == nil {
			rules := o.Rules.Model()
			top := rules.Layers[len(rules.Layers)-1]
			entry.Title, entry.Doc, entry.Parts = top.Title, top.Doc, rules.Top.Parts
			if len(rules.Layers) > 1 {
				entry.Extends = rules.Layers[len(rules.Layers)-2].Title
			}
		}
		page.Systems = append(page.Systems, entry)
	}
	files, err := fs.Glob(s.Examples, "*/*.veh")
	for _, file := range files {
		if last := len(page.Examples) - 1; last < 0 || page.Examples[last].Name != path.Dir(file) {
			page.Examples = append(page.Examples, exampleShelf{Name: path.Dir(file)})
		}
		text, _ := fs.ReadFile(s.Examples, file) // it is in the binary
		header, shelf := edit.New(string(text), nil).Header(), &page.Examples[len(page.Examples)-1]
		brings := header.Holds
		for _, ref := range header.Uses {
			if (load.Ref{Text: ref}).IsPath() {
				brings = append(brings, path.Clean(ref))
			}
		}
		shelf.Designs = append(shelf.Designs, example{file, header.Name, model.Heading(header.Part), strings.Join(brings, ", ")})
	}
	return page, err
}

func (s *server) exampleText(file string) (string, error) {
	text, err := fs.ReadFile(s.Examples, file)
	if err != nil || !workspace.HasExt(file, ".veh") {
		return "", fmt.Errorf("there is no example %s", file)
	}
	return string(text), nil
}

// startFromExample copies the files that an example names into the folder, unless they are there, and opens it unsaved.
func (s *server) startFromExample(w http.ResponseWriter, r *http.Request) {
	file := r.FormValue("file")
	text, err := s.exampleText(file)
	if err == nil {
		err = s.copyCompanions(file, text)
	}
	if err != nil {
		s.refuse(w, http.StatusBadRequest, err)
		return
	}
	http.Redirect(w, r, "/design?"+url.Values{"example": {file}}.Encode(), http.StatusSeeOther)
}

func (s *server) copyCompanions(file, text string) error {
	shelf, err := fs.Sub(s.Examples, path.Dir(file))
	if err != nil {
		return err
	}
	read := readLog{shelf, map[string][]byte{}}
	if _, err := (&runtime.Library{FS: read, Builtin: s.Library.Builtin}).Parse(path.Base(file), text); err != nil {
		return err
	}
	for name, data := range read.files {
		target, err := s.folder().osPath(name)
		if err == nil {
			err = save.New(target, data)
		}
		if err != nil && !errors.Is(err, save.ErrExists) {
			return err
		}
	}
	return nil
}

// readLog keeps each file that is read through it.
type readLog struct {
	fs.FS
	files map[string][]byte
}

func (l readLog) ReadFile(name string) ([]byte, error) {
	data, err := fs.ReadFile(l.FS, name)
	if err == nil {
		l.files[name] = data
	}
	return data, err
}
