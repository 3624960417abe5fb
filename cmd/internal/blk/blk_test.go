package blk_test

import (
	_ "embed"
	"strings"
	"testing"

	"rules/cmd/internal/blk"
	"rules/lang/source"
	"rules/rulesets"
	"rules/runtime"
)

var (
	//go:embed testdata/sample.blk
	sample string
	//go:embed testdata/sample.veh
	sampleVeh string

	library = &runtime.Library{Builtin: rulesets.FS}
)

// edited reads the sample with pairs of old and new text replaced.
func edited(t *testing.T, pairs ...string) (blk.Import, error) {
	t.Helper()
	text := source.Decode([]byte(sample))
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(text, pairs[i]) {
			t.Fatalf("the sample has no %q", pairs[i])
		}
		text = strings.ReplaceAll(text, pairs[i], pairs[i+1])
	}
	return blk.Parse(library, "sample.blk", text)
}

func TestSample(t *testing.T) {
	imported, err := edited(t)
	if err != nil {
		t.Fatal(err)
	}
	if got := imported.Veh(); got != source.Decode([]byte(sampleVeh)) {
		t.Errorf("got:\n%s", got)
	}
	if problems := imported.Design.Evaluate().Problems(); len(problems) > 0 {
		t.Errorf("problems: %v", problems)
	}
}

func TestForms(t *testing.T) {
	patchwork := "7\n</armor_type>\n"
	for _, location := range []string{"Front", "Right", "Left", "Rear", "Rear Turret", "Front Turret"} {
		patchwork += "<" + location + "_armor_type>\n2\n</" + location + "_armor_type>\n"
	}
	for _, c := range []struct {
		want  string
		edits []string
	}{
		{"engine = XL Fusion", []string{"<omni>", "<clan_engine>\nfalse\n</clan_engine>\n<omni>"}},
		{"engine = Light Fusion", []string{"<engine_type>\n2", "<engine_type>\n4"}},
		{"armor_type = Clan Ferro-Fibrous", []string{"<armor_tech>\n-1", "<armor_tech>\n6"}},
		{`armor turret { points = 35, type = "Clan Reactive" }`, []string{"1\n</armor_type>\n", patchwork}},
		{"armor rear_left { points = 35 }", []string{"80.0", "101"}},
		{"armor rotor { points = 35 }\narmor turret { points = 25 }", []string{"Tracked", "VTOL"}},
		{"motive_type = WiGE", []string{"Tracked", "WIGE"}},
		{"extra_seats = 2", []string{"<omni>", "<extra_seats>\n2\n</extra_seats>\n<omni>"}},
		{`equipment "Cargo" { size = 2.5 }`, []string{"CommsGear:2", "Cargo (2.5 tons)"}},
		{`equipment "Cargo Container (10 tons)"` + "\n", []string{"CommsGear:2", "Cargo Container (10 tons)"}},
		{`weapon "Clan Anti-Missile System"`, []string{"Medium Laser", "AMS"}},
		{`weapon "SRM 2 (OS)" { location = front }`, []string{"Medium Laser", "ISSRM2OS (R)"}},
		{"tonnage = 80 t", []string{"</tonnage>", "</TONNAGE"}},
		{`design vehicle "The \"Brick\" {1} Mk II"`, []string{"Test Tank", `The "Brick" {1}`}},
	} {
		imported, err := edited(t, c.edits...)
		if err != nil {
			t.Errorf("%q: %v", c.want, err)
		} else if !strings.Contains(imported.Veh(), c.want) {
			t.Errorf("no %q in:\n%s", c.want, imported.Veh())
		}
	}
}

func TestRepeatedBlocks(t *testing.T) {
	for tonnage, warnings := range map[string]int{"80": 0, "75": 1} {
		imported, err := edited(t, "<omni>", "<tonnage>\n"+tonnage+"\n</tonnage>\n<omni>")
		if err != nil {
			t.Fatal(err)
		}
		if got := imported.Design.Warnings; len(got) != warnings || !strings.Contains(imported.Veh(), "tonnage = 80 t") {
			t.Errorf("80.0, then %s: warnings %v, and:\n%s", tonnage, got, imported.Veh())
		}
	}
}

func TestMistakes(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"Medium Laser", "Medium Lazer", "sample.blk:78: unknown item \"Medium Lazer\" (did you mean `Medium Laser`?"},
		{"\nTank\n", "\nSupportTank\n", "sample.blk:3: a SupportTank is a support vehicle"},
		{"\nTank\n", "\nAero\n", `"Aero" is not a combat vehicle`},
		{"UnitType", "Kind", "not a MegaMek vehicle"},
		{"cruiseMP", "speed", "sample.blk: the file gives no <cruiseMP>"},
		{"80.0", "80,5", `sample.blk:23: "80,5" is not a number`},
		{"80.0", "80\n90", `"90" is a second`},
		{"\n29\n", "\n29.5\n", "not a whole number"},
		{"\n29\n20\n35\n", "\n", "<armor> has 3 values"},
		{"Tracked", "Rail", `"Rail" is not a motive type`},
		{"<engine_type>\n2", "<engine_type>\n10", "<engine_type> 10"},
		{"<armor_type>\n1", "<armor_type>\n14", "armor type 14"},
		{"<omni>", "<internal_type>\n2\n</internal_type>\n<omni>", "<internal_type> 2"},
		{"cargobay:.5", "mechbay:1", "unknown transporter"},
		{"Left Equipment", "Wing Equipment", `"wing" is not a location`},
		{"<Left Equipment>", "Left Equipment", "</Left Equipment> closes a block that was never opened"},
		{"</history>", "", "<history> is never closed"},
		{"Light PPC", "Large Laser", "PPC Capacitor has no weapon"},
		{"(ST)", "(PT)", "pintle"},
	} {
		if _, err := edited(t, c.old, c.new); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q: got %v, want %q", c.new, err, c.want)
		}
	}
}

// Whatever the text, the reader refuses it or gives a design whose .veh reads back to the same figures.
func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		imported, err := blk.Parse(library, "fuzz.blk", source.Decode([]byte(text)))
		if err != nil {
			return
		}
		again, err := library.Parse("fuzz.veh", source.Decode([]byte(imported.Veh())))
		if err != nil {
			t.Fatal(err)
		}
		first, second := imported.Design.Evaluate(), again.Evaluate()
		for _, name := range []string{"weight", "slots", "cost", "bv"} {
			a, _ := first.Eval(name) // one that fails is compared as absent
			b, _ := second.Eval(name)
			if a.Compare(b) != 0 {
				t.Errorf("%s is %v, and %v when read back", name, a, b)
			}
		}
	})
}
