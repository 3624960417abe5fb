// Package save writes files so that a full disk or a kill leaves the old one whole.
package save

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// ErrExists is in the chain of New's error when the file is already there.
var ErrExists = errors.New("already exists")

// New writes a file, and the folders above it, unless it exists.
func New(path string, data []byte) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s %w", path, ErrExists)
	}
	return Over(path, data)
}

// Over writes a file whether or not it exists. It keeps the file's permissions, and writes through a link.
func Over(path string, data []byte) error {
	err := replace(path, data)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err // its path is the draft's
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// replace writes a draft and renames it. atomic.WriteFile would leave a new file private, whatever the umask.
func replace(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, missing := os.Stat(path)
	if missing == nil && (!old.Mode().IsRegular() || old.Mode().Perm()&0o200 == 0) {
		return errors.New("it is read-only, or not an ordinary file")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	draft, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".draft-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if missing == nil {
		_ = draft.Chmod(old.Mode().Perm()) // some file systems have no permissions to keep
	}
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return atomic.ReplaceFile(draft.Name(), path)
}
