package edit_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"rules/cmd/internal/edit"
	"rules/runtime"
)

const carts = `ruleset "Carts"
ruling free: bool = yes
choice sides: left, right
choice woods: Oak, Red Pine, "Devil's #2, knotty"
part cart {
  input load: kg = 100
  input wood: woods = oak
  option painted {
    input colour: text = "red"
    option glossy
  }
  part crate {
    input contents: text = ""
    input weight: kg = 10
    option sealed
    part jar { input size: whole = 1 }
  }
  part plate by side {
    input side: sides
    input points: whole = 0
  }
  require light: load < 500 kg
}`

const opening = "design cart \"Wain\"\nuse \"./carts\"\n"

func open(t *testing.T, text string) (*edit.File, *runtime.Design) {
	t.Helper()
	library := runtime.Library{FS: fstest.MapFS{"carts.rules": {Data: []byte(carts)}}}
	design, err := library.Parse("wain.veh", text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return edit.New(text, design), design
}

func do(f *edit.File, command string) (err error) {
	verb, rest, _ := strings.Cut(command, " ")
	address, value, _ := strings.Cut(rest, " ")
	switch verb {
	case "set":
		err = f.Set(address, value)
	case "clear":
		err = f.Clear(address)
	case "add":
		_, err = f.Add(address, value)
	case "copy":
		err = f.Copy(address)
	case "remove":
		err = f.Remove(address)
	case "waive":
		f.Waive(address, value)
	}
	return err
}

func TestChanges(t *testing.T) {
	for _, c := range []struct{ before, commands, after string }{
		{"", "set load 1,200; add crate Apples; set wood red_pine; set free no", "set free = no\n\nload = 1200 kg\nwood = Red Pine\n\ncrate \"Apples\"\n"},
		{"load = 5 # why\npainted\n", "set load 6", "load = 6 kg # why\npainted\n"},
		{"load = 5 # why\npainted\n", "clear load", "# why\npainted\n"},
		{"", "set wood Devil's #2, knotty", "\nwood = \"Devil's #2, knotty\"\n"},
		{"painted\n", "set painted.colour a } b; set painted.glossy yes", "painted { colour = \"a } b\", glossy }\n"},
		{"painted { glossy }\n", "set painted no", "painted = no { glossy }\n"},
		{"painted { glossy }\npainted.colour = blue\nload = 1\n", "clear painted", "load = 1\n"},
		{"crate { sealed, weight = 1 }\n", "clear crate[1].sealed", "crate { weight = 1 }\n"},
		{"crate { sealed, weight = 1 }\n", "clear crate[1].weight; clear crate.sealed", "crate\n"},
		{"crate {\n  # none yet\n}\n", "set crate.sealed yes; add crate[1].jar", "crate {\n  # none yet\n  sealed\n  jar\n}\n"},
		{"crate\n", "set crate[1].contents Figs; set crate[Figs] 3; set crate[Nuts] 2", "3 x crate \"Figs\"\n2 x crate \"Nuts\"\n"},
		{"2 x crate A\ncrate B\n", "set crate[1] 1; set crate[B] 0", "crate A\n"},
		{"crate A\ncrate B\ncrate[2].weight = 4\n", "remove crate[1]", "crate B\ncrate[1].weight = 4\n"},
		{"crate A # first\ncrate[A].weight = 4\n", "copy crate[1]", "crate A # first\ncrate A\ncrate[1].weight = 4\ncrate[2].weight = 4\n"},
		{"plate left\n", "set plate[left].points 2; set plate[right].points 3", "plate left { points = 2 }\nplate[right].points = 3\n"},
		{"plate[left].points = 2\n", "clear plate[left].points", "plate[left]\n"},
		{"plate[left].points = 2\nload = 1\n", "remove plate[left]", "load = 1\n"},
		{"set free = no\n", "clear free", ""},
		{"load = 900\n", "waive light it is a sledge", "load = 900\n\nwaive light \"it is a sledge\"\n"},
		{"crate { sealed }\n", "set crate.weight 1" + strings.Repeat("0", 80), "crate {\n  sealed\n  weight = 1" + strings.Repeat("0", 80) + " kg\n}\n"},
	} {
		f, _ := open(t, opening+c.before)
		for command := range strings.SplitSeq(c.commands, "; ") {
			if err := do(f, command); err != nil {
				t.Errorf("%s: %v", command, err)
			}
		}
		if f.String() != opening+c.after {
			t.Errorf("%s:\n%s\nwant:\n%s", c.commands, f, opening+c.after)
		}
		open(t, f.String())
	}
}

func TestRefusalsLeaveTheTextAlone(t *testing.T) {
	const text = opening + "crate\ncrate\nplate left\n"
	for command, want := range map[string]string{
		"set load 3 m":               "expected a number in kg",
		"set lod 3":                  "no input",
		"set crate.weight 1":         "more than one",
		"set crate[3].weight 1":      "holds no such",
		"set crate[1] -1":            "a count is a whole number",
		"set plate[left].side right": "key cannot be changed",
		"add plate left":             "only one",
		"add plate":                  "needs its `side`",
		"add crate[3].jar":           "holds no such",
		"add crate.jar":              "more than one",
		"add load":                   "not a kind of inner part",
		"copy plate[left]":           "only one",
		"remove plate[right]":        "holds no",
	} {
		f, _ := open(t, text)
		if err := do(f, command); err == nil || !strings.Contains(err.Error(), want) || f.String() != text {
			t.Errorf("%s: got %v, want %q, with the text unchanged:\n%s", command, err, want, f)
		}
	}
}

func TestHeader(t *testing.T) {
	f := edit.New("# Mine\ndesign cart # unnamed\nuse \"a\" # base\nuse \"b\"\nbad = 1\ncrate { x, y }\njar from \"x.veh\"\n", nil)
	f.Rename(`The "Wain"`)
	f.Use("a", "./c")
	if !f.RemoveLine(5, 12) || !f.RemoveLine(4, 1) || f.RemoveLine(2, 1) {
		t.Error("RemoveLine should take out choices, and leave the design line")
	}
	if want := "# Mine\ndesign cart \"The \\\"Wain\\\"\" # unnamed\nuse \"a\", \"./c\" # base\ncrate { x }\njar from \"x.veh\"\n"; f.String() != want {
		t.Errorf("got\n%s", f)
	}
	if got := fmt.Sprint(f.Header()); got != `{cart The "Wain" [a ./c] [x.veh]}` {
		t.Errorf("got %s", got)
	}
}

// Editing the text and changing the design in memory must give the same design.
func TestTextAgreesWithDesignSet(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	number := func() string { return strconv.Itoa(random.IntN(4) + 1) }
	yesNo := func() string { return []string{"yes", "no"}[random.IntN(2)] }
	summary := func(d *runtime.Design) string {
		value, err := d.Evaluate().Eval(`"{load} {free} {painted} {painted.glossy} {crate.weight} {crate.sealed} {count(crate.jar)} {plate.side} {plate.points}"`)
		if err != nil {
			t.Fatal(err)
		}
		return value.String()
	}
	for range 30 {
		f, design := open(t, opening+"# kept\ncrate A { weight = 2 } # also kept\ncrate B {\n  jar\n}\ncrate[B].sealed\n")
		for range 15 {
			crate := []string{"crate[1]", "crate[B]", "crate[2]"}[random.IntN(3)]
			choice := [][2]string{
				{"load", number()}, {"free", yesNo()}, {"painted", yesNo()}, {"painted.glossy", yesNo()}, {crate, number()}, {"crate[C]", number()},
				{crate + ".weight", number()}, {crate + ".sealed", yesNo()}, {crate + ".jar", number()},
				{"plate[left].points", number()}, {"plate[right].points", number()},
			}[random.IntN(11)]
			if inText, inMemory := f.Set(choice[0], choice[1]), design.Set(choice[0], choice[1]); inText != nil || inMemory != nil {
				t.Fatalf("%v: %v, %v\n%s", choice, inText, inMemory, f)
			}
		}
		if _, reread := open(t, f.String()); summary(reread) != summary(design) || strings.Count(f.String(), "kept") != 2 {
			t.Fatalf("got %s, want %s, from\n%s", summary(reread), summary(design), f)
		}
	}
}
