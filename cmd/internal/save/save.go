// Package save writes files so that a full disk or a kill leaves the old one whole.
package save

import (
	"bytes"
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
	target, err := filepath.EvalSymlinks(path)
	isNew := errors.Is(err, fs.ErrNotExist)
	if isNew {
		target, err = path, os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err == nil {
		err = atomic.WriteFile(target, bytes.NewReader(data))
	}
	if err == nil && isNew {
		err = os.Chmod(target, 0o644) // a temporary file is private, and a design is for sharing
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
