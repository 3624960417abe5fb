// Command release builds the archives of a release into dist/. Run it from the top of the checkout:
//
//	go run ./cmd/internal/release [VERSION]
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"rules/cmd/internal/save"
	"rules/examples"
)

var platforms = []string{"linux-amd64", "linux-arm64", "darwin-amd64", "darwin-arm64", "windows-amd64"}

func main() {
	if err := release(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(args []string) error {
	if len(args) == 0 {
		described, err := exec.Command("git", "describe", "--tags", "--always", "--dirty").Output()
		if err != nil {
			return fmt.Errorf("give a version, since git cannot describe one: %w", err)
		}
		args = []string{strings.TrimSpace(string(described))}
	}
	var sums []byte
	for _, platform := range platforms {
		name, archive, err := build(args[0], platform)
		if err == nil {
			err = save.Over(filepath.Join("dist", name), archive)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		fmt.Println(filepath.Join("dist", name))
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return save.Over(filepath.Join("dist", "SHA256SUMS"), sums)
}

// build returns one platform's archive: a folder with the binary, the manual and the examples.
func build(version, platform string) (name string, archive []byte, err error) {
	stage, err := os.MkdirTemp("", "rules-release")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	name = "rules-" + version + "-" + platform
	folder := filepath.Join(stage, name)
	system, processor, _ := strings.Cut(platform, "-")
	compile := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X rules/cmd/internal/cli.Version="+version, "-o", folder+"/", "./cmd/rules")
	compile.Env, compile.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor), os.Stderr
	if err := errors.Join(compile.Run(), addManual(folder)); err != nil {
		return "", nil, err
	}
	if system == "windows" {
		archive, err = zipped(os.DirFS(stage))
		return name + ".zip", archive, err
	}
	archive, err = tarred(os.DirFS(stage))
	return name + ".tar.gz", archive, err
}

func addManual(folder string) error {
	for _, name := range []string{"README.md", "SPEC.md", "CHANGELOG.md"} {
		text, err := os.ReadFile(name)
		if err == nil {
			err = save.New(filepath.Join(folder, name), text)
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(os.CopyFS(filepath.Join(folder, "docs"), os.DirFS("docs")), os.CopyFS(filepath.Join(folder, "examples"), examples.FS))
}

func zipped(files fs.FS) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	err := errors.Join(archive.AddFS(files), archive.Close())
	return out.Bytes(), err
}

func tarred(files fs.FS) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	err := errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
	return out.Bytes(), err
}
