// Command rules evaluates designs under the construction rules of tabletop games.
package main

import (
	"os"

	"rules/cmd/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
