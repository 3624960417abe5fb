package cli

import (
	"context"

	"rules/cmd/internal/lsp"
)

type lspCommand struct {
	Stdio bool `hidden:"" help:"Some editors pass this. It is the only way that the server talks."`
}

func (lspCommand) Help() string {
	return "An editor runs `rules lsp`, and talks to it over standard input and output. See docs/editors.md for the set-up."
}

func (*lspCommand) Run(a *app) error {
	return lsp.Serve(context.Background(), a.stdin, a.stdout, a.library(), version())
}
