package runtime_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"rules/runtime"
)

var cleanFiles = map[string]string{
	"my rules/r.rules": `ruleset "Café"
table woods from "woods.csv"
part cart {
  input load: kg
  input wood: woods
  input owner: text
  table_weight = load * wood.share - 2 kg
  title = "{owner}'s {wood}"
  option doré { table_weight *= 2 }
}
`,
	"my rules/woods.csv": "wood,share\nChêne vert,12.5%\nPine,5%\n",
	"d.veh":              "design cart \"Zoë\"\nuse \"./my rules\"\nload = 1,500 kg\nwood = Chêne vert\nowner = \"Zoë B\"\ndoré\n",
}

func encoded(e encoding.Encoding) func(string) string {
	return func(text string) string {
		saved, _ := e.NewEncoder().String(text)
		return saved
	}
}

func openSaved(only string, save func(string) string) (string, error) {
	files := fstest.MapFS{}
	for name, text := range cleanFiles {
		if name == only {
			text = save(text)
		}
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	design, err := (&runtime.Library{FS: files}).Open("d.veh")
	if err != nil {
		return "", err
	}
	value, err := design.Evaluate().Eval(`"{title}: {table_weight}"`)
	return norm.NFC.String(value.String()), err
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const want = "Zoë B's Chêne vert: 371 kg" // (1500 / 8 - 2) * 2
	for how, save := range map[string]func(string) string{
		"CRLF":                strings.NewReplacer("\n", "\r\n").Replace,
		"CR":                  strings.NewReplacer("\n", "\r").Replace,
		"byte order mark":     encoded(unicode.UTF8BOM),
		"UTF-16 LE":           encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16 BE":           encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"tabs":                strings.NewReplacer("  ", "\t", " = ", "\t=\t").Replace,
		"no last newline":     strings.TrimSpace,
		"trailing spaces":     strings.NewReplacer("\n", " \n").Replace,
		"non-breaking spaces": strings.NewReplacer(" ", "\u00a0").Replace,
		"decomposed accents":  norm.NFD.String,
		"PDF signs":           strings.NewReplacer(" - ", " − ", "*", "×").Replace,
		"curly quotes":        strings.NewReplacer(` "`, " “", "\"\n", "”\n").Replace,
		"capitals":            strings.NewReplacer("load", "LOAD", "design", "Design", "input", "Input", "kg", "KG", "wood,", "Wood,", "= Chêne", "= CHÊNE").Replace,
	} {
		for name := range cleanFiles {
			if got, err := openSaved(name, save); got != want {
				t.Errorf("%s with %s: got %q, %v", name, how, got, err)
			}
		}
	}
}

func TestAnEncodingThatCannotBeToldIsNamed(t *testing.T) {
	for _, e := range []encoding.Encoding{charmap.Windows1252, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)} {
		for name := range cleanFiles {
			if _, err := openSaved(name, encoded(e)); err == nil || !strings.Contains(err.Error(), "not UTF-8") {
				t.Errorf("%s in %s: %v", name, e, err)
			}
		}
	}
}

func TestNumbersInASemicolonFile(t *testing.T) {
	for cells, want := range map[string]string{
		"1,500\nB;2":        "could be 1500 or 1.500",
		"1.500\nB;2":        "could be 1.500 or 1500",
		"1,500\nB;0,5":      "[1.5; 0.5]",
		"1.500\nB;2,25 %":   "[1500; 0.0225]",
		"1,500\nB;0.5":      "[1500; 0.5]",
		"1 500,25\nB;-0,25": "[1500.25; -0.25]",
		"0.5\nB;0,5":        "other numbers in this file have a decimal comma",
	} {
		files := fstest.MapFS{"r.rules": {Data: []byte("ruleset \"R\"\ntable t from \"t.csv\"")}, "t.csv": {Data: []byte("name;v\nA;" + cells)}}
		rules, err := (&runtime.Library{FS: files}).Load("r.rules")
		got := fmt.Sprint(err)
		if err == nil {
			design, _ := rules.NewDesign("", "")
			value, _ := design.Evaluate().Eval("t.v")
			got = value.Exact()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", cells, got, want)
		}
	}
}

func TestARulesetCannotHaveAnotherFileQuoted(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("private/accounts.csv", "secret secret,(\n")
	write("private/notes.txt", "secret secret (\n")
	write("theirs/data/own.csv", "name\nA\n")
	for link, target := range map[string]string{
		"theirs/linked.csv": "../private/accounts.csv", "theirs/absolute.csv": filepath.Join(dir, "private/accounts.csv"), "theirs/folder": "../private",
		"theirs/data/notes.rules": "../../private/notes.txt", "theirs/notes.veh": "../private/notes.txt", "theirs/loop.csv": "loop.csv", "theirs/inside.csv": "data/own.csv",
		"alias": "theirs",
	} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
	for line, refusal := range map[string]string{
		`table t from "data/own.csv"`:                                       "",
		`table t from "inside.csv"`:                                         "",
		`table t from "../private/accounts.csv"`:                            "own folder",
		`table t from "..\private\accounts.csv"`:                            "own folder",
		`table t from "` + filepath.Join(dir, "private/accounts.csv") + `"`: "own folder",
		`table t from "linked.csv"`:                                         "own folder",
		`table t from "absolute.csv"`:                                       "own folder",
		`table t from "folder/accounts.csv"`:                                "own folder",
		`table t from "loop.csv"`:                                           "own folder",
		`extends "../private/notes.txt"`:                                    "no ruleset",
		`extends "./data/notes.rules"`:                                      "another kind",
		`example p "E" { q from "../private/notes.txt" }`:                   "must end in .veh",
		`example p "E" { q from "notes.veh" }`:                              "another kind",
	} {
		write("theirs/r.rules", "ruleset \"R\"\npart p { part q { } }\n"+line)
		for _, name := range []string{"./theirs", "./alias"} {
			rules, err := runtime.OnDisk(dir, nil, nil).LoadWithExamples(name)
			problems := runtime.Problems(err)
			for i := 0; err == nil && i < len(rules.Examples(0)); i++ {
				problems = rules.Examples(0)[i].Run()
			}
			if said := fmt.Sprintf("%#v", problems); strings.Contains(said, "secret") || !strings.Contains(said, refusal) || (refusal == "") != (problems == nil) {
				t.Errorf("%s in %s: %s", line, name, said)
			}
		}
	}
}

func TestADecimalCommaInAFormulaIsNotThousands(t *testing.T) {
	files := fstest.MapFS{
		"r.rules": {Data: []byte("ruleset \"R\"\ntable t from \"t.csv\"")},
		"t.csv":   {Data: []byte("name;a;b: number\nOak;0,5;1,500 * a\n")},
	}
	if _, err := (&runtime.Library{FS: files}).LoadWithExamples("./r"); err == nil || !strings.Contains(err.Error(), "decimal commas") {
		t.Errorf("got %v, want a refusal", err)
	}
}
