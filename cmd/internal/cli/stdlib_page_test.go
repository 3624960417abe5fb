package cli

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"rules/lang/source"
	"rules/lang/syntax"
	"rules/stdlib"
)

const stdlibPage = "../../../docs/stdlib.md"

func TestStandardLibraryPageIsCurrent(t *testing.T) {
	want := "# Standard library\n\n<!-- Generated from stdlib/ by: go test ./cmd/internal/cli -run StandardLibrary -update -->\n\n" +
		"Every ruleset starts with these functions and units.\n\n" + functionsSection() + unitsSection()
	if *update {
		if err := os.WriteFile(stdlibPage, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(stdlibPage); err != nil || string(got) != want {
		t.Errorf("docs/stdlib.md is out of date (%v); run this test with -update", err)
	}
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}

func functionsSection() string {
	text := "## Functions\n\nWhere a function takes `list, …`, give it any mix of lists and single values.\n\n| Function | Gives | Example |\n|---|---|---|\n"
	for _, f := range stdlib.Functions {
		text += fmt.Sprintf("| %s | %s | %s |\n", code(f.Usage), f.Doc, code(f.Example))
	}
	return text
}

func unitsSection() string {
	text := "\n## Units\n\nA unit with no size is a base unit. A ruleset's own unit of the same name takes the place of one of these.\n\n" +
		"| Unit | Also written | Size | Note |\n|---|---|---|---|\n"
	file := &source.File{Text: stdlib.Units}
	for _, stmt := range syntax.ParseRules(file, syntax.WithoutExamples, &source.Log{}).Stmts {
		unit, ok := stmt.Head.(*syntax.Unit)
		if !ok {
			continue
		}
		var spellings []string
		for _, name := range unit.Names {
			spellings = append(spellings, code(name.Text))
		}
		if unit.Printed != nil {
			spellings = append(spellings, code(unit.Printed.Text))
		}
		size := ""
		if unit.Size != nil {
			size = file.At(unit.Size.Range()).Text()
		}
		text += fmt.Sprintf("| %s | %s | %s | %s |\n", spellings[0], strings.Join(spellings[1:], ", "), size, strings.ReplaceAll(stmt.Doc, "\n", " "))
	}
	return text
}
