package runtime

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// An event only ever means "look again": the recorder decides whether anything changed. Folders are watched
// and not files, since a watch on a file ends when an editor renames another over it. Polling catches
// what gives no event, such as a network drive or a renamed folder further up.
const (
	quietTime   = 10 * time.Millisecond  // without events, before a save or a checkout counts as over
	longestWait = 300 * time.Millisecond // for that quiet, and for a blanked file to come back
	pollTime    = 500 * time.Millisecond
)

// notifier says when it is worth looking at the files again.
type notifier struct {
	watcher *fsnotify.Watcher // nil if there is only polling
	events  <-chan fsnotify.Event
	errors  <-chan error
	home    string          // the working folder
	names   map[string]bool // every step of every path asked about
	listed  map[string]bool // the real paths of the folders that were listed
}

func newNotifier(files fs.FS, home string) *notifier {
	n := &notifier{home: home}
	if _, onDisk := files.(Disk); onDisk {
		if watcher, err := fsnotify.NewWatcher(); err == nil {
			n.watcher, n.events, n.errors = watcher, watcher.Events, watcher.Errors
		}
	}
	return n
}

func (n *notifier) close() {
	if n.watcher != nil {
		_ = n.watcher.Close() // nothing was written
	}
}

// follow watches the folders of all that was asked about. Earlier watches stay, and see a removed folder return.
func (n *notifier) follow(seen *recorder) {
	if n.watcher == nil {
		return
	}
	n.names, n.listed = map[string]bool{}, map[string]bool{}
	folders := map[string]bool{}
	answers, _ := seen.snapshot()
	for q, a := range answers {
		for step := range strings.SplitSeq(q.name, "/") {
			n.names[step] = true
		}
		switch {
		case q.about == folderEntries:
			folders[q.name], n.listed[realPath(q.name)] = true, true
		case q.about == linkTarget && !a.blank:
			target := Disk{}.Name(realPath(q.name))
			folders[path.Dir(target)], n.names[path.Base(target)] = true, true
		case q.about != fileText && !strings.HasPrefix(q.name, n.home+"/"):
			continue // the search for rulesets goes up to the root, and macOS opens every file of a watched folder
		}
		folders[path.Dir(q.name)] = true
	}
	for folder := range folders {
		_ = n.watcher.Add(realPath(folder)) // polling covers a folder that is missing or cannot be watched
	}
}

func realPath(name string) string {
	onDisk := Disk{}.OSPath(name)
	if resolved, err := filepath.EvalSymlinks(onDisk); err == nil {
		return resolved
	}
	return onDisk
}

func (n *notifier) matters(event fsnotify.Event) bool {
	name := filepath.Base(event.Name)
	return n.names[name] || n.listed[filepath.Dir(event.Name)] && !isScratch(name) && !event.Has(fsnotify.Write)
}

// wait reports whether an event came before the time was up or ctx ended.
func (n *notifier) wait(ctx context.Context, limit time.Duration) bool {
	timeout := time.After(limit)
	for {
		select {
		case event := <-n.events:
			if n.matters(event) {
				return true
			}
		case <-n.errors: //nolint:errcheck // whatever it is, events were lost
			return true
		case <-timeout:
			return false
		case <-ctx.Done():
			return false
		}
	}
}

// awaitChange returns true once the files have changed and come to rest, or false when ctx ends.
func (n *notifier) awaitChange(ctx context.Context, seen *recorder) bool {
	for ctx.Err() == nil {
		woken := n.wait(ctx, pollTime)
		if !woken {
			n.follow(seen) // more may have been read since
		}
		if (woken || seen.compare(byStamp) != unchanged) && n.rest(ctx, seen) != unchanged {
			return ctx.Err() == nil
		}
	}
	return false
}

// rest waits for a save to finish, and returns what it came to.
func (n *notifier) rest(ctx context.Context, seen *recorder) drift {
	deadline := time.Now().Add(longestWait)
	for {
		late := time.Now().After(deadline) || ctx.Err() != nil
		if n.wait(ctx, quietTime) && !late {
			continue
		}
		if result := seen.compare(byText); result != blanked || late {
			return result
		}
	}
}
