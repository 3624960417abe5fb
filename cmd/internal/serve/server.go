// Package serve is the workbench in the browser. Its pages are made from a ruleset's declarations, and know no game.
//
// The server keeps no design. A page holds the text of its .veh file and sends it with each action;
// the server edits the text, evaluates it and renders the page again. So undo is a stack of texts,
// and unsaved work outlives a reload of the rules, or of the server.
package serve

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"rules/runtime"
)

//go:embed templates static
var assets embed.FS

// Config says what to serve.
type Config struct {
	Library  *runtime.Library // on Disk, with the served folder as its working folder
	Examples fs.FS            // designs to start from, in one folder for each game
	Hosts    []string         // the names, besides localhost, by which browsers may ask for this server
}

type server struct {
	Config
	live       *runtime.Live[*folder]
	latest     atomic.Pointer[draft] // the design last worked on, whose rules are reloaded first
	lastGood   sync.Map              // a design's folder and `use` line, to the last *runtime.Library that loaded them
	saving     sync.Mutex
	stopSearch atomic.Pointer[context.CancelFunc]
}

// New returns the workbench, which follows the files until ctx ends.
func New(ctx context.Context, config Config) http.Handler {
	s := &server{Config: config}
	s.live = runtime.NewLive(ctx, config.Library, s.load)

	mux := http.NewServeMux()
	mux.Handle("GET /{$}", s.page("list", s.listPage))
	mux.Handle("GET /new", s.page("new", s.newPage))
	mux.Handle("GET /compare", s.page("compare", s.comparePage))
	mux.Handle("GET /design", s.page("design", s.designPage))
	mux.HandleFunc("POST /design", s.act)
	mux.HandleFunc("POST /search", s.search)
	mux.HandleFunc("POST /example", s.startFromExample)
	mux.HandleFunc("GET /events", s.events)
	mux.Handle("GET /static/{file}", http.FileServerFS(assets))
	mux.Handle("GET /", s.page("", func(r *http.Request) (any, error) { return nil, fmt.Errorf("there is no page %s", r.URL.Path) }))
	return s.guard(mux)
}

// load reads the folder afresh. Whatever is read through the library, now or later, is watched.
func (s *server) load(library *runtime.Library) (*folder, error) {
	f := newFolder(library, fmt.Sprint(time.Now().UnixNano()))
	if d := s.latest.Load(); d != nil {
		_, _ = library.Read(d.File)
		_, _ = library.Parse(d.path(), d.Text) // the page gets the mistakes when it asks
	}
	return f, nil
}

func (s *server) folder() *folder { return s.live.Current().Value }

// events tells a page each time that the files have changed.
func (s *server) events(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for {
		current := s.live.Current()
		fmt.Fprintf(w, "retry: 500\ndata: %s\n\n", current.Value.version)
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-current.Replaced:
		case <-r.Context().Done():
			return
		}
	}
}
