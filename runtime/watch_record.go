package runtime

import (
	"hash/maphash"
	"io/fs"
	"maps"
	"strings"
	"sync"
	"time"

	"rules/lang/source"
)

// recorder is a file system that remembers each question put to it, and the answer.
// Whatever was made from those answers is up to date as long as they stay the same.
type recorder struct {
	files fs.FS
	seed  maphash.Seed

	mu      sync.Mutex
	answers map[question]answer
	torn    bool // one question has had two answers
}

type question struct {
	about aspect
	name  string
}

type aspect int

const (
	fileKind aspect = iota
	linkTarget
	fileText
	folderEntries
)

type answer struct {
	digest uint64
	blank  bool  // nothing is there, or an empty file
	stamp  stamp // of a file's text; zero if it cannot be trusted
}

type stamp struct{ size, modified int64 }

// stampGrain is the coarsest clock among file systems: two saves this close may bear the same time.
const stampGrain = 2 * time.Second

func newRecorder(files fs.FS) *recorder {
	return &recorder{files: files, seed: maphash.MakeSeed(), answers: map[question]answer{}}
}

func (r *recorder) record(q question, a answer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if earlier, asked := r.answers[q]; asked && earlier.digest != a.digest {
		r.torn = true
	} else {
		r.answers[q] = a
	}
}

func (r *recorder) snapshot() (answers map[question]answer, torn bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.answers), r.torn
}

func (r *recorder) answerOf(text string, err error) answer {
	if err != nil {
		return answer{blank: true}
	}
	return answer{digest: maphash.String(r.seed, text)}
}

// Open implements fs.FS. Only the file's being there is recorded: fs.ReadFile and fs.ReadDir do not come this way.
func (r *recorder) Open(name string) (fs.File, error) {
	_, _ = r.Stat(name) // Open gives the same error
	return r.files.Open(name)
}

// Stat implements fs.StatFS.
func (r *recorder) Stat(name string) (fs.FileInfo, error) {
	info, err := fs.Stat(r.files, name)
	r.record(question{fileKind, name}, r.kindOf(info, err))
	return info, err
}

func (r *recorder) kindOf(info fs.FileInfo, err error) answer {
	switch {
	case err != nil:
		return r.answerOf("", err)
	case info.Mode().IsRegular() && info.Size() > source.MaxSize:
		return r.answerOf("too large to be read", nil)
	}
	return r.answerOf(info.Mode().Type().String(), nil)
}

// Lstat implements fs.ReadLinkFS. What is read through a link is recorded by the link's name.
func (r *recorder) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(r.files, name) }

// ReadLink implements fs.ReadLinkFS.
func (r *recorder) ReadLink(name string) (string, error) {
	target, err := fs.ReadLink(r.files, name)
	r.record(question{linkTarget, name}, r.answerOf(target, err))
	return target, err
}

// ReadFile implements fs.ReadFileFS.
func (r *recorder) ReadFile(name string) ([]byte, error) {
	data, a, err := r.read(name)
	r.record(question{fileText, name}, a)
	return data, err
}

func (r *recorder) read(name string) ([]byte, answer, error) {
	before := r.stampOf(name)
	data, err := fs.ReadFile(r.files, name)
	if err != nil {
		return nil, r.answerOf("", err), err
	}
	return data, answer{maphash.Bytes(r.seed, data), len(data) == 0, before}, nil
}

func (r *recorder) stampOf(name string) stamp {
	info, err := fs.Stat(r.files, name)
	if err != nil || info.ModTime().IsZero() || time.Since(info.ModTime()) < stampGrain {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

// ReadDir implements fs.ReadDirFS.
func (r *recorder) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(r.files, name)
	r.record(question{folderEntries, name}, r.answerOf(namesOf(entries), err))
	return entries, err
}

func namesOf(entries []fs.DirEntry) string {
	var names strings.Builder
	for _, entry := range entries {
		if !isScratch(entry.Name()) {
			names.WriteString(entry.Name() + "/")
		}
	}
	return names.String()
}

// isScratch knows the lock, swap and backup files of editors.
func isScratch(name string) bool {
	return strings.IndexAny(name, ".~#") == 0 || strings.HasSuffix(name, "~")
}

// drift is how far the files are from what was recorded.
type drift int

const (
	unchanged drift = iota
	changed
	blanked // a file is now gone or empty, as it is halfway through many a save
)

// scrutiny says whether a file with the same size and time is taken to have the same text.
type scrutiny bool

const (
	byStamp scrutiny = false
	byText  scrutiny = true
)

// compare asks every question again.
func (r *recorder) compare(how scrutiny) drift {
	answers, torn := r.snapshot()
	result := unchanged
	if torn {
		result = changed
	}
	for q, then := range answers {
		if how == byStamp && then.stamp != (stamp{}) && then.stamp == r.stampOf(q.name) {
			continue
		}
		switch now := r.ask(q); {
		case now.digest == then.digest:
			if now.stamp != then.stamp {
				r.record(q, now)
			}
		case now.blank && !then.blank:
			return blanked
		default:
			result = changed
		}
	}
	return result
}

func (r *recorder) ask(q question) answer {
	switch q.about {
	case fileKind:
		return r.kindOf(fs.Stat(r.files, q.name))
	case linkTarget:
		return r.answerOf(fs.ReadLink(r.files, q.name))
	case folderEntries:
		entries, err := fs.ReadDir(r.files, q.name)
		return r.answerOf(namesOf(entries), err)
	default:
		if info, err := fs.Stat(r.files, q.name); err != nil || !info.Mode().IsRegular() || info.Size() > source.MaxSize {
			return answer{blank: true} // reading a pipe would wait for ever
		}
		_, a, _ := r.read(q.name) // the answer stands for the error too
		return a
	}
}
