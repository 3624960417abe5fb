package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func TestEveryCommandHasExamplesAndAReference(t *testing.T) {
	page, err := os.ReadFile("../../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, command := range kong.Must(&commands{}, kong.Name("rules"), kong.Vars{"version": ""}).Model.Leaves(true) {
		call := "rules " + command.Name
		if command.Parent.Type == kong.CommandNode {
			call = "rules " + command.Parent.Name + " " + command.Name
		}
		if !strings.Contains(command.Detail, call) {
			t.Errorf("the help of `%s` has no example", call)
		}
		if !strings.Contains(string(page), "`"+call) {
			t.Errorf("docs/commands.md does not list `%s`", call)
		}
	}
}
