//go:build unix

package save

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, path, text string, mode os.FileMode) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	info, err := os.Stat(path)
	must(t, err)
	if string(data) != text || info.Mode() != mode {
		t.Errorf("%s holds %.20q with mode %v, want %q with %v", path, data, info.Mode(), text, mode)
	}
}

func TestPermissionsAndLinksAreRespected(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	dir := t.TempDir()
	path, link := filepath.Join(dir, "fleet", "a.veh"), filepath.Join(dir, "link.veh")
	must(t, New(path, []byte("one")))
	holds(t, path, "one", 0o640)
	if err := New(path, []byte("two")); !errors.Is(err, ErrExists) {
		t.Errorf("New over a file gave %v", err)
	}
	must(t, errors.Join(os.Chmod(path, 0o604), os.Symlink(path, link), Over(link, []byte("three"))))
	holds(t, path, "three", 0o604)
	if must(t, os.Chmod(path, 0o444)); Over(path, []byte("four")) == nil {
		t.Error("a read-only file was replaced")
	}
}

func TestAFailedWriteLeavesTheOldFileWhole(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.veh")
	must(t, os.WriteFile(path, []byte("old"), 0o600))
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}))
	err := Over(path, make([]byte, 2<<20))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	if err == nil || !strings.HasSuffix(err.Error(), "a.veh: file too large") {
		t.Errorf("got %v", err)
	}
	holds(t, path, "old", 0o600)
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("left behind: %v", left)
	}
}
