package serve

import (
	"bytes"
	"encoding/json"
	"html/template"
	"net/http"
	"path"
	"strings"
	"sync"

	"rules/cmd/internal/report"
	"rules/runtime"
)

// templates are parsed on first use, since every command starts with this package.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"count":  report.Count,
		"id":     elementID,
		"json":   toJSON,
		"pieces": piecesOf,
		"help":   helpOf,
		"show":   show,
	}).ParseFS(assets, "templates/*.html"))
})

func render(name string, data any) (string, error) {
	var out bytes.Buffer
	err := templates().ExecuteTemplate(&out, name, data)
	return out.String(), err
}

// frame is what every page's template gets.
type frame struct {
	Name    string // of the page
	Folder  string
	Version string
	Page    any
}

// page serves a template with what build makes of the request, or else says why not.
func (s *server) page(name string, build func(*http.Request) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		version := s.folder().version
		data, err := build(r)
		if err != nil {
			s.refuse(w, http.StatusNotFound, err)
			return
		}
		s.write(w, http.StatusOK, frame{Name: name, Version: version, Page: data})
	})
}

func (s *server) refuse(w http.ResponseWriter, status int, err error) {
	s.write(w, status, frame{Name: "refusal", Version: s.folder().version, Page: runtime.Problems(err)})
}

func (s *server) write(w http.ResponseWriter, status int, f frame) {
	f.Folder = path.Base(s.Library.Dir)
	html, err := render(f.Name, f)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write([]byte(html)) // the browser has gone
}

// elementID makes an address fit an id, which may hold anything but a space.
func elementID(kind, address string) string {
	return kind + ":" + strings.ReplaceAll(address, " ", "_")
}

func toJSON(value any) (string, error) {
	data, err := json.Marshal(value)
	return string(data), err
}

// show writes the data-show of a button: the keys of the view that it sets, each followed by its value.
func show(pairs ...string) (string, error) {
	changes := view{}
	for i := 0; i+1 < len(pairs); i += 2 {
		changes[pairs[i]] = pairs[i+1]
	}
	return toJSON(changes)
}

// piece is a run of a message, which is code if it stood between backticks.
type piece struct {
	Text string
	Code bool
}

func piecesOf(text string) (pieces []piece) {
	runs := strings.Split(text, "`")
	if len(runs)%2 == 0 {
		return []piece{{Text: text}}
	}
	for i, run := range runs {
		pieces = append(pieces, piece{run, i%2 == 1})
	}
	return pieces
}

// help is a `##` comment. A long one shows its first sentence, and the rest on request.
type help struct{ Lead, Rest string }

func helpOf(doc string) help {
	const short = 130
	doc = strings.ReplaceAll(doc, "\n", " ")
	if lead, rest, cut := strings.Cut(doc, ". "); cut && len(doc) > short {
		return help{lead + ".", rest}
	}
	return help{Lead: doc}
}
