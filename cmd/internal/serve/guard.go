package serve

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rules/cmd/internal/edit"
	"rules/lang/load"
	"rules/lang/source"
	"rules/runtime"
)

// maxRequest has room for a design's text twice, as edited and as saved, with JSON's escapes.
const maxRequest = 4 * source.MaxSize

// guard keeps other sites out: by Host, one that points its own name at this machine, and by Origin, one that calls across.
func (s *server) guard(next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(next, maxRequest))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !s.isOwnHost(r) {
			http.Error(w, "The workbench does not answer to this host name. Open the address that `rules serve` printed.", http.StatusForbidden)
			return
		}
		if origin := r.Header.Get("Origin"); origin != "" && !strings.EqualFold(origin, "http://"+r.Host) {
			http.Error(w, "The workbench answers only its own pages.", http.StatusForbidden)
			return
		}
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'self'; style-src-attr 'unsafe-inline'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

func (s *server) isOwnHost(r *http.Request) bool {
	host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	if ip := net.ParseIP(host); ip != nil {
		local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
		return ip.IsLoopback() || local != nil && ip.Equal(local.IP)
	}
	return host == "localhost" || slices.ContainsFunc(s.Hosts, func(own string) bool { return strings.EqualFold(own, host) })
}

// osPath returns where a file of the served folder is, whether or not it exists. It refuses any name that leads out.
func (f *folder) osPath(name string) (string, error) {
	root := runtime.Disk{}.OSPath(f.library.Dir)
	if !filepath.IsLocal(name) || strings.Contains(name, `\`) {
		return "", fmt.Errorf("%s is not in the folder being served", name)
	}
	full := filepath.Join(root, name)
	if within, err := filepath.Rel(resolved(root), resolved(full)); err != nil || !filepath.IsLocal(within) {
		return "", fmt.Errorf("%s is a link that leads out of the folder being served", name)
	}
	return full, nil
}

// resolved follows the links in as much of a path as exists.
func resolved(name string) string {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	if dir := filepath.Dir(name); dir != name {
		return filepath.Join(resolved(dir), filepath.Base(name))
	}
	return name
}

// pathsNamed lists the files and folders that a design's text names by path, in the library's file system.
func (f *folder) pathsNamed(file, text string) (paths []string) {
	header := edit.New(text, nil).Header()
	refs := slices.DeleteFunc(header.Uses, func(ref string) bool { return !load.Ref{Text: ref}.IsPath() })
	for _, ref := range append(refs, header.Holds...) {
		paths = append(paths, load.Join(path.Join(f.library.Dir, path.Dir(file)), ref))
	}
	return paths
}

// allow refuses a page's text if it names a path outside the folder that no design in the folder names.
// Otherwise a page could read any design or rule file on the computer.
func (f *folder) allow(d *draft) error {
	if _, err := f.osPath(d.path()); err != nil {
		return err
	}
	for _, named := range f.pathsNamed(d.path(), d.Text) {
		if inside := named == f.library.Dir || strings.HasPrefix(named, f.library.Dir+"/") || f.library.Dir == "."; !inside && !f.needs()[named] {
			return fmt.Errorf("%s is outside the folder being served; to use it, name it in a design file with your editor", string(os.PathSeparator)+named)
		}
	}
	return nil
}
