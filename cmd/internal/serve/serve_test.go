package serve

import (
	"bytes"
	"encoding/json"
	"html"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"rules/cmd/internal/save"
	"rules/cmd/internal/workspace"
	"rules/examples"
	"rules/rulesets"
	"rules/runtime"
)

// site is a workbench on a folder of its own, which starts with one shelf of the examples.
type site struct {
	testing.TB
	dir, url string
}

func newSite(t testing.TB, shelf string) *site {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "fleet")
	err := os.Mkdir(dir, 0o755)
	if shelf != "" && err == nil {
		files, _ := fs.Sub(examples.FS, shelf)
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(New(t.Context(), Config{Library: runtime.OnDisk(dir, nil, rulesets.FS), Examples: examples.FS}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return &site{t, dir, server.URL}
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) read(name string) string {
	s.Helper()
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	s.must(err)
	return string(data)
}

func (s *site) write(name, text string) {
	s.Helper()
	s.must(save.Over(filepath.Join(s.dir, name), []byte(text)))
}

// change edits a file as the user's editor would.
func (s *site) change(name, from, to string) {
	s.Helper()
	if !strings.Contains(s.read(name), from) {
		s.Fatalf("%s has no %q", name, from)
	}
	s.write(name, strings.Replace(s.read(name), from, to, 1))
}

// patience is long, since it only bounds a test that has failed.
const patience = 30 * time.Second

// add writes a design or a ruleset, and returns when the workbench lists it.
func (s *site) add(name, text string) {
	s.Helper()
	s.write(name, text)
	page := "/"
	if workspace.HasExt(name, ".rules") {
		page = "/new"
	}
	for deadline := time.Now().Add(patience); !strings.Contains(s.get(page), name); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("%s is never listed", name)
		}
	}
}

func (s *site) fetch(method, path string, body []byte, headers ...string) (status int, text string) {
	s.Helper()
	r, err := http.NewRequest(method, s.url+path, bytes.NewReader(body))
	s.must(err)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	response, err := http.DefaultClient.Do(r)
	s.must(err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	s.must(err)
	return response.StatusCode, string(data)
}

func (s *site) get(path string) string {
	s.Helper()
	status, text := s.fetch("GET", path, nil)
	if status != http.StatusOK {
		s.Fatalf("%s: status %d\n%s", path, status, wordsOf(text))
	}
	return text
}

var (
	tags       = regexp.MustCompile(`<[^>]*>`)
	draftInTag = regexp.MustCompile(`data-draft="([^"]*)"`)
)

// wordsOf is a page's text, with single spaces.
func wordsOf(page string) string {
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(page, " "))), " ")
}

func (s *site) shows(page string, wanted ...string) {
	s.Helper()
	for _, text := range wanted {
		if absent, not := strings.CutPrefix(text, "!"); strings.Contains(wordsOf(page), absent) == not {
			s.Errorf("wanted %q in:\n%s", text, wordsOf(page))
		}
	}
}

// visit is a design's page, as its script would drive it.
type visit struct {
	*site
	reply
}

func (s *site) open(query string) *visit {
	s.Helper()
	v := &visit{s, reply{HTML: s.get("/design?" + query)}}
	s.must(json.Unmarshal([]byte(html.UnescapeString(draftInTag.FindStringSubmatch(v.HTML)[1])), &v.Draft))
	return v
}

func (v *visit) post(path string, a action) (status int, text string) {
	v.Helper()
	body, err := json.Marshal(request{*v.Draft, a})
	v.must(err)
	return v.fetch("POST", path, body)
}

func (v *visit) do(op, address, value string) *visit {
	v.Helper()
	status, text := v.post("/design", action{op, address, value})
	if status != http.StatusOK {
		v.Fatalf("%s %s: status %d: %s", op, address, status, text)
	}
	v.reply = reply{}
	v.must(json.Unmarshal([]byte(text), &v.reply))
	return v
}

func (v *visit) look(pairs ...string) *visit {
	v.Helper()
	for i := 0; i < len(pairs); i += 2 {
		v.Draft.View[pairs[i]] = pairs[i+1]
	}
	return v.do("", "", "")
}

func (v *visit) expect(wanted ...string) *visit {
	v.Helper()
	v.shows(v.HTML, wanted...)
	return v
}

func TestForeignHostsAndOriginsAreRefused(t *testing.T) {
	s := newSite(t, "skyships")
	own, _ := url.Parse(s.url)
	for _, c := range []struct {
		method, header, value string
		status                int
	}{
		{"GET", "Host", "localhost:" + own.Port(), 200},
		{"GET", "Origin", s.url, 200},
		{"GET", "Host", "other.example:" + own.Port(), 403},
		{"GET", "Host", "localhost.other.example", 403},
		{"GET", "Host", "192.0.2.1:" + own.Port(), 403},
		{"GET", "Origin", "http://other.example", 403},
		{"POST", "Origin", "http://" + own.Hostname() + ":1", 403},
		{"POST", "Origin", "null", 403},
		{"POST", "Sec-Fetch-Site", "cross-site", 403},
		{"POST", "Origin", s.url, 200},
	} {
		if status, _ := s.fetch(c.method, "/design?file=kestrel.veh", []byte("{}"), c.header, c.value); status != c.status {
			t.Errorf("%s with %s %s: status %d, want %d", c.method, c.header, c.value, status, c.status)
		}
	}
}

func TestOnlyWhatTheFolderNeedsIsReadOrWritten(t *testing.T) {
	s := newSite(t, "skyships")
	const private = "design ship \"Private\"\nuse \"./fleet/skyships\"\n"
	s.write("../private.veh", private)
	s.write("../house.rules", "ruleset \"House\"\nextends \"./fleet/skyships\"\n")
	s.write("notes.txt", "Private")
	if err := os.Symlink("../private.veh", filepath.Join(s.dir, "link.veh")); err != nil {
		t.Skip("this system makes no links:", err)
	}
	s.add("later.veh", s.read("kestrel.veh"))
	s.shows(s.get("/"), "Kestrel", "!Private")
	for _, file := range []string{"../private.veh", filepath.Join(s.dir, "../private.veh"), "link.veh", "notes.txt", "skyships/skyships.rules"} {
		if status, page := s.fetch("GET", "/design?file="+url.QueryEscape(file), nil); status != 404 || strings.Contains(page, "Private") {
			t.Errorf("opening %s: status %d", file, status)
		}
		v := s.open("file=kestrel.veh")
		v.Draft.File, v.Draft.Saved = file, private
		if status, _ := v.post("/design", action{Op: "save"}); status == 200 {
			t.Errorf("saving over %s was not refused", file)
		}
	}
	v := s.open("file=kestrel.veh")
	v.do("save-as", "file name", "../escaped").look("dialog", "save").expect("give a plain file name")
	withHouse := strings.Replace(v.Draft.Text, `"./skyships"`, `"../house.rules"`, 1)
	v.look("dialog", "", "left", "text").do("text", "text", withHouse).expect("is outside the folder being served", "!House (")
	v.do("text", "text", v.Draft.Text+`gun from "../private.veh"`).expect("is outside the folder being served")
	if s.read("../private.veh") != private {
		t.Error("a file outside the folder was changed")
	}

	s.add("housed.veh", withHouse)
	s.open("file=housed.veh").do("set", "masts", "4").expect("House (../house.rules)")
}

func TestSaveKeepsCommentsOrderAndLineEndings(t *testing.T) {
	s := newSite(t, "skyships")
	file := func(masts string) string {
		return "\uFEFF# Ann's\r\ndesign ship \"Tern\"\r\nuse \"./skyships\"\r\nmasts = " + masts + " # for speed\r\ntonnage = 20\r\n"
	}
	s.write("tern.veh", file("3"))
	s.open("file=tern.veh").do("set", "masts", "4").expect("edited").do("save", "", "").expect("!edited")
	if got := s.read("tern.veh"); got != file("4") {
		t.Errorf("saved %q", got)
	}
}

func TestSaveLosesNothing(t *testing.T) {
	s := newSite(t, "skyships")
	edited, idle := s.open("file=kestrel.veh").do("set", "masts", "4"), s.open("file=kestrel.veh")
	s.change("kestrel.veh", "Ironwood", "Oak")
	theirs := s.read("kestrel.veh")

	idle.look().expect("Hull Oak", "!changed on disk")
	edited.do("save", "", "").expect("kestrel.veh has changed on disk", "Hull Ironwood")
	edited.look("dialog", "save").do("save-as", "file name", "kestrel").expect("there is already a file")
	if s.read("kestrel.veh") != theirs {
		t.Fatal("the file that changed was overwritten")
	}
	edited.do("save-as", "file name", "mine").expect("mine.veh", "!changed on disk")
	s.shows(s.read("mine.veh"), "masts = 4", "Ironwood")

	s.write("latin.veh", "# caf\xe9\n"+theirs)
	if v := s.open("file=latin.veh").do("set", "masts", "4").do("save", "", ""); !v.Failed || !strings.Contains(s.read("latin.veh"), "\xe9") {
		t.Errorf("a comment that is not UTF-8 was lost: %s", v.Notice)
	}
}

func TestTextFromFilesIsNeverMarkup(t *testing.T) {
	s := newSite(t, "")
	const markup = "<img src=x>"
	s.write("odd/odd.rules", strings.ReplaceAll(`## @
ruleset "@"
choice kinds: "@", plain
part thing "@" {
  ## @
  input kind "@": kinds = "@"
  input size "@": whole in 1..2 = 1
  weight "@" = size + 1
  note "@"
  warn odd: size > 5 else "@"
  sheet { "@": kind, weight headline }
}`, "@", markup))
	s.add("odd.veh", `design thing "`+markup+`"`+"\nuse \"./odd\"\nsize = "+markup)
	v := s.open("file=odd.veh")
	pages := []string{v.HTML, v.look("left", "text", "dialog", "explain", "explain", "line\n"+markup+"\n"+markup).HTML, v.look("left", "rules", "right", "optimize").HTML}
	v.do("remove-line", "3", "1").look("vary 0", "kind", "goal 0", "weight", "goal 1", `count([kind == "`+markup+`"])`)
	_, found := v.post("/search", action{})
	s.must(json.Unmarshal([]byte(found), &found))
	s.shows(found, "Complete")
	for _, page := range append(pages, found, s.get("/")) {
		if strings.Contains(page, markup) || !strings.Contains(page, "&lt;img src=x&gt;") {
			t.Errorf("wanted the name, and only as text, in:\n%s", page)
		}
	}
}
