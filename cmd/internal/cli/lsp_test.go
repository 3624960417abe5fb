package cli

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// The set-up is the one that the manual prints, and `rules` is on the PATH by way of TestMain.
func TestLanguageServerInNeovim(t *testing.T) {
	if _, err := exec.LookPath("nvim"); err != nil && os.Getenv("CI") == "" {
		t.Skip("Neovim is not installed, so the language server is not tried with a real client")
	}
	manual, err := os.ReadFile("../../../docs/editors.md")
	if err != nil {
		t.Fatal(err)
	}
	_, setUp, _ := strings.Cut(string(manual), "```lua\n")
	setUp, _, _ = strings.Cut(setUp, "```")
	session, _ := filepath.Abs("testdata/neovim.lua")
	dir := filepath.Join(t.TempDir(), "my ships")
	if err := os.CopyFS(dir, os.DirFS("../../../examples/skyships")); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "init.lua"), []byte(setUp), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	nvim := exec.CommandContext(ctx, "nvim", "--headless", "-n", "-i", "NONE", "-u", "init.lua", "-c", "lua dofile(vim.env.SESSION)")
	nvim.Dir = dir
	nvim.Env = append(os.Environ(), "SESSION="+session, "HOME="+dir, "XDG_CACHE_HOME="+filepath.Join(dir, "cache"))
	if out, err := nvim.CombinedOutput(); err != nil || !strings.Contains(string(out), "all is well") {
		t.Fatalf("%v\n%s", err, out)
	}
}
