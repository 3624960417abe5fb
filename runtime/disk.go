package runtime

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"rules/lang/load"
)

// Disk is the computer's own files as one fs.FS. A name is an absolute path with
// forward slashes and no leading one: home/ann/ships, or C:/Users/Ann/ships.
// os.DirFS will not do, since a design may name rules on another drive.
type Disk struct{}

// OnDisk returns a Library of the computer's own files. Its working folder and
// further folders of rulesets are paths of the operating system.
func OnDisk(dir string, path []string, builtin fs.FS) *Library {
	l := &Library{FS: Disk{}, Dir: Disk{}.Name(dir), Builtin: builtin}
	for _, folder := range path {
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(dir, folder)
		}
		l.Path = append(l.Path, Disk{}.Name(folder))
	}
	return l
}

// Name returns the name for a path of the operating system.
func (Disk) Name(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	// A Windows share is one element, backslashes and all, so no path in a file can name another computer.
	volume := filepath.VolumeName(path)
	if len(volume) > len("C:") {
		return strings.TrimSuffix(volume+filepath.ToSlash(path[len(volume):]), "/")
	}
	return load.Join(".", strings.ToUpper(volume)+path[len(volume):]) // editors send a drive's letter in lower case
}

// OSPath returns the operating system's path for a name.
func (Disk) OSPath(name string) string {
	if filepath.VolumeName(name) != "" {
		return filepath.Clean(name + "/")
	}
	return filepath.Clean("/" + name)
}

// Open implements fs.FS.
func (d Disk) Open(name string) (fs.File, error) { return os.Open(d.OSPath(name)) }

// Stat implements fs.StatFS. Opening a pipe to ask about it would wait for ever.
func (d Disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(d.OSPath(name)) }

// Lstat implements fs.ReadLinkFS.
func (d Disk) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(d.OSPath(name)) }

// ReadLink implements fs.ReadLinkFS.
func (d Disk) ReadLink(name string) (string, error) { return os.Readlink(d.OSPath(name)) }
