// Command rules evaluates designs under the construction rules of tabletop games.
package main

import (
	"os"
	"runtime/debug"

	"rules/cmd/internal/cli"
)

func main() {
	// Most runs end before a collection would pay for itself. The soft limit keeps a large one in bounds.
	debug.SetGCPercent(600)
	debug.SetMemoryLimit(320 << 20)
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
