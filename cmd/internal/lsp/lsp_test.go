package lsp

import (
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"rules/lang/source"
	"rules/lang/syntax"
	"rules/rulesets"
	"rules/runtime"
)

const (
	inDesign = "design ship \"Test\"\nuse \"./skyships\"\n"
	inLayer  = "ruleset \"Test\"\nextends \"./skyships\"\n"
	inShip   = inLayer + "amend part ship {\n"
)

// unsaved opens a buffer that was never saved, beside the Skyships example. The cursor is at the ‸.
func unsaved(t testing.TB, text string) (*document, int) {
	t.Helper()
	library, open, name := runtime.OnDisk("../../../examples/skyships", nil, rulesets.FS), buffers{}, "new.rules"
	if strings.HasPrefix(text, "design") {
		name = "new.veh"
	}
	before, after, _ := strings.Cut(text, "‸")
	open.put(path.Join(library.Dir, name), before+after)
	library.FS = overlay{open: open}
	return openDocument(library, path.Join(library.Dir, name)).withModel(syntax.WithoutExamples), len(before)
}

func TestCompletion(t *testing.T) {
	// Each case lists what must be offered, as the line that it makes, and then after a ! what must not be.
	for text, want := range map[string][]string{
		inDesign + "sh‸":                                {"sheathed", "gun", "!cost", "!hulls"},
		inDesign + "hull = Spider S‸":                   {"hull = Spider Silk", "!hull = masts"},
		inDesign + "tonnage = 50 ‸":                     {"tonnage = 50 kg", "!tonnage = 50 crowns"},
		inDesign + "sheathed = ‸":                       {"sheathed = no"},
		inDesign + "2 x gun ‸":                          {`2 x gun "6-Pounder"`},
		inDesign + `gun "Fal‸"`:                         {`gun "Falconet"`},
		inDesign + `gun "Falconet" { swivel, ‸ }`:       {`gun "Falconet" { swivel, facing }`, `!gun "Falconet" { swivel, masts }`},
		inDesign + "gun \"Falconet\" {\nfacing = ‸":     {"facing = stern"},
		inDesign + "waive gun.swivel.‸":                 {"waive gun.swivel.light"},
		inDesign + "set ‸":                              {"set odd_gun_needs_gunner"},
		"design ship\nuse \"bat‸":                       {`use "battletech"`},
		inShip + "x = hull.‸":                           {"x = hull.share", "!x = hull.oak"},
		inShip + "x = hulls.‸":                          {"x = hulls.spider_silk"},
		inShip + "x = 2 * (ca‸":                         {"x = 2 * (cargo", "x = 2 * (round_up", "!x = 2 * (facing"},
		inShip + "x = 20 ‸":                             {"x = 20 crowns", "x = 20 lb", "!x = 20 cargo"},
		inShip + "x = hull != ‸":                        {"x = hull != spider_silk"},
		inShip + "x = hull not in [oak, ‸":              {"x = hull not in [oak, ironwood"},
		inShip + "x = firepower(‸":                      {"x = firepower(beam"},
		inShip + "x = guns[‸":                           {`x = guns["6-Pounder"`},
		inShip + "x = shot(bow, 2d6).hit.‸":             {"x = shot(bow, 2d6).hit.critical"},
		inShip + "x = sum(g.model.‸ for g in gun)":      {"x = sum(g.model.damage for g in gun)"},
		inShip + `note "weighs {hull_‸}"`:               {`note "weighs {hull_weight}"`},
		inShip + `note "plain ‸"`:                       nil,
		inShip + "# a comment ‸":                        nil,
		inShip + "input x: ‸":                           {"input x: hulls", "input x: whole", "input x: kg"},
		inShip + "input x: hulls = ‸":                   {"input x: hulls = oak"},
		inShip + "amend option ‸":                       {"amend option racing_rig"},
		inShip + "amend part gun {\nship.‸":             {"ship.crew"},
		inShip + "f(reach) = 2 * re‸\n}":                {"f(reach) = 2 * reach"},
		inLayer + "amend table hulls {\n|hull|\n|Sp‸|}": {"|Spider Silk|}"},
		inLayer + "example ship \"A\" {\nexpect ‸":      {"expect crew"},
	} {
		d, offset := unsaved(t, text)
		var lines []string
		for _, item := range d.complete(offset) {
			edit := item.TextEdit.(*protocol.TextEdit)
			span := source.Span{Start: offsetOf(d.Source.Text, edit.Range.Start), End: offsetOf(d.Source.Text, edit.Range.End)}
			before, _, after := d.Source.At(span).Line()
			lines = append(lines, before+edit.NewText+after)
		}
		if want == nil && lines != nil {
			t.Errorf("%q offers %q", text, lines)
		}
		for _, line := range want {
			if line, refused := strings.CutPrefix(line, "!"); slices.Contains(lines, line) == refused {
				t.Errorf("%q: offered %q is %t, among %.300q", text, line, refused, strings.Join(lines, " ¦ "))
			}
		}
	}
}

func TestHover(t *testing.T) {
	const ship = inDesign + "tonnage = 50\n2 x gun \"6-Pounder\"\n"
	for text, want := range map[string]string{
		ship + "shea‸thed":                                                         "sheathed = yes\n\nCopper plates over the lower hull.",
		inDesign + "ton‸nage = 20,000 kg":                                          "tonnage = 20 t",
		ship + `gun "Falconet" { fa‸cing = bow }`:                                  "facing = bow\n",
		ship + `g‸un "Falconet"`:                                                   "weight = 0.5 t\n",
		ship + "hull = Spider ‸Silk":                                               "share = 7%",
		"design sh‸ip\nuse \"./skyships\"\ntonnage = 20":                           "Crew = 3",
		inShip + "x = spe‸ed +":                                                    "",
		inShip + "y = (\nx = spe‸ed\n}":                                            "speed *= 0.9",
		inShip + "x = cla‸mp(1, 2, 3)\n}":                                          "held between two limits",
		inShip + "x = 3 ‸t\n}":                                                     "The metric ton.",
		inLayer + "example ship \"A\" {\ntonnage = 20\nexpect hull_‸weight > 0\n}": "hull_weight = 4 t",
	} {
		d, offset := unsaved(t, text)
		if got, _ := d.hover(offset); !strings.Contains(got, want) || got == "" {
			t.Errorf("%q shows %q, want %q", text, got, want)
		}
	}
}

func TestDefinition(t *testing.T) {
	for text, want := range map[string][]string{
		inShip + "override crew = 1\nx = cr‸ew\n}": {"override crew = 1", "crew = deck_crews[tonnage].hands + gunners"},
		inShip + "override cr‸ew = 1\n}":           {"override crew = 1", "crew = deck_crews[tonnage].hands + gunners"},
		inShip + "amend option shea‸thed {}\n}":    {`option sheathed "Copper sheathing" {`},
		inShip + "x = hull.sh‸are\n}":              {"| hull        | share | price: crowns per t | armor | alias  |"},
		inDesign + "hull = Tim‸ber":                {"| Oak         | 20%   | 100                 | 4     | Timber |"},
		inDesign + `waive li‸ft "magic"`:           {`require lift: load <= tonnage else "{load} is more than {tonnage} can lift"`},
		"design ship\nuse \"./sky‸ships\"":         {`ruleset "Skyships"`},
		inDesign + "gun \"Falconet\" { swi‸vel }":  {`option swivel "Swivel mount" {`},
	} {
		d, offset := unsaved(t, text)
		found, _ := d.thingAt(d.File, offset)
		var got []string
		for _, at := range declarations(found) {
			before, name, after := at.Line()
			got = append(got, strings.TrimSpace(before+name+after))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q leads to %q, want %q", text, got, want)
		}
	}
}

func TestDiagnosticsOfADesignStandOnItsLines(t *testing.T) {
	d, _ := unsaved(t, inDesign+"tonnage = 50\nmasts = 9\ngun \"Falconet\"\ngun \"Long Nine\" { swivel }\n")
	found := findings{}
	for _, p := range d.problems() {
		found.report(d, p)
	}
	var got []string
	for _, diagnostic := range found[d.Source.Path] {
		rule, _, _ := strings.Cut(string(diagnostic.Message.(protocol.String)), ":")
		got = append(got, rule+" at "+strings.Split(d.Source.Text, "\n")[diagnostic.Range.Start.Line])
	}
	if want := []string{"masts at masts = 9", `gun.swivel.light at gun "Long Nine" { swivel }`}; len(found) != 1 || !slices.Equal(got, want) {
		t.Errorf("got %q in %d files, want %q", got, len(found), want)
	}
}

func TestPositionsCountUTF16(t *testing.T) {
	file := &source.File{Text: "a\n🐉é = x"}
	at := protocol.Position{Line: 1, Character: 6}
	if offset := offsetOf(file.Text, at); file.Text[offset:] != "x" || positionOf(file, offset) != at {
		t.Errorf("got offset %d", offset)
	}
}

func TestHalfWrittenFilesGetAnswers(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for _, name := range []string{"kestrel.veh", "my-table.rules", "skyships/skyships.rules"} {
		data, err := os.ReadFile(filepath.Join("../../../examples/skyships", name))
		if err != nil {
			t.Fatal(err)
		}
		for range 100 {
			from := rng.IntN(len(data))
			to := min(from+[]int{1, 10, len(data)}[rng.IntN(3)], len(data))
			askEverything(t, string(data[:from])+"‸"+string(data[to:]))
		}
	}
}

func FuzzRequests(f *testing.F) {
	f.Add(inShip + "x = sum(g.model.‸ for g in gun)\nnote \"{a}\"\n}\namend table hulls {\n|hull|armor|\n|Oak|1|\n}\nexample ship \"A\" { expect crew == 1 }")
	f.Add(inDesign + "tonnage = 5\n2 x gun \"Falconet\" { fa‸cing = bow, swivel }")
	f.Fuzz(askEverything)
}

func askEverything(t *testing.T, text string) {
	d, offset := unsaved(t, text)
	offset = min(offset, len(d.Source.Text))
	for _, item := range d.complete(offset) {
		if r := item.TextEdit.(*protocol.TextEdit).Range; r.Start.Line != r.End.Line || r.Start.Character > r.End.Character {
			t.Fatalf("%q: an edit of %v", text, r)
		}
	}
	d.hover(offset)
	outline(d.Stmts)
	if found, _ := d.thingAt(d.File, offset); found != nil {
		d.mentions(found)
	}
	for _, p := range d.problems() {
		findings{}.report(d, p)
	}
}

func BenchmarkCompletionOnALargeRuleset(b *testing.B) {
	for b.Loop() {
		d, offset := unsaved(b, "ruleset \"House\"\nextends \"battletech-3150\"\namend part vehicle {\nx = 2 * ‸")
		if len(d.complete(offset)) < 100 {
			b.Fatal("too little is offered")
		}
	}
}
