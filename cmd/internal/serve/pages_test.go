package serve

import (
	"encoding/json"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"rules/examples"
	"rules/rulesets"
	"rules/runtime"
)

// The Kestrel costs (17.5 t * 250 + 3 masts * 200 + 1,380 for guns) * 1.35 = 8,579.25 crowns.

func TestListSortsAndFilters(t *testing.T) {
	s := newSite(t, "skyships")
	s.add("small/wren.veh", "design ship \"Wren\"\nuse \"../skyships\"\ntonnage = 5\nmasts = 6\n")
	order := func(query string) string {
		return strings.Join(regexp.MustCompile(`Kestrel|Wren`).FindAllString(s.get("/?"+query), -1), " ")
	}
	for query, want := range map[string]string{
		"": "Kestrel Wren", "sort=:name&down": "Wren Kestrel", "sort=Cost": "Wren Kestrel", "sort=Cost&down": "Kestrel Wren",
		"only=legal": "Kestrel", "only=illegal": "Wren", "find=SMALL+sky": "Wren", "find=zeppelin": "",
	} {
		if got := order(query); got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
	s.shows(s.get("/"), "8,579.25 crowns", "illegal 10 t is more than 5 t can lift") // 1 t of oak and 9 t of masts
}

func TestUnfinishedDesignShowsWhatItCan(t *testing.T) {
	v := newSite(t, "skyships").open("use=./skyships&part=ship")
	v.expect("unfinished", "Still to choose: Tonnage", "5 to 200", "Armor 4", "Cost —", "Copper plates over the lower hull.")
	v.do("set", "tonnage", "3 m").expect("Not applied: expected a number in t", "unfinished")
	v.do("set", "tonnage", "20").expect("legal", "Cost 800 crowns", "!Not applied", "!Still to choose") // 4 t * 100 + 2 * 200
}

func TestRulesShowBesideTheirInputs(t *testing.T) {
	v := newSite(t, "skyships").open("file=kestrel.veh")
	v.do("set", "tonnage", "10").expect("Tonnage t 5 to 200 12.5 t is more than 10 t can lift Hull") // 3.5 + 4.5 + 4.5
	v.do("waive", "lift", "a balloon").expect("legal, with 1 waiver").do("unwaive", "lift", "").expect("illegal")
	v.do("set", "gun[2].model", "Long Nine").expect("Swivel mount Long Nine is too heavy to swivel Gun…")
	v.do("set", "gun[2].swivel", "no").expect("Swivel mount Would break a rule: Long Nine is too heavy to swivel")
	v.do("set", "hull", "Spider Silk").expect("lower hull. silk cannot be sheathed Racing rig")
}

func TestPartsLayersAndRulings(t *testing.T) {
	s := newSite(t, "skyships")
	s.write("fleet/kestrel.veh", strings.Replace(s.read("kestrel.veh"), "./skyships", "../skyships", 1))
	v := s.open("file=fleet/kestrel.veh").look("left", "rules").expect("Our table's skyships", "!BattleTech", "Crew 12")
	v.do("set", "odd_gun_needs_gunner", "no").expect("Crew 11").do("set", "odd_gun_needs_gunner", "yes")
	v.do("copy", "gun[2]", "").do("set", "gun[3]", "2").expect("3 Falconet").do("remove", "gun[3]", "")
	v.do("layer", "my-table.rules", "yes").expect("8,073 crowns") // 16 t of hull: (4,000 + 600 + 1,380) * 1.35
	v.look("left", "design").do("set", "figurehead", "yes").do("layer", "my-table.rules", "no").expect("no input, option or inner part figurehead")
	if v.do("remove-line", "9", "1"); v.Draft.Text != v.Draft.Saved {
		t.Errorf("taking each change back left:\n%s", v.Draft.Text)
	}

	v = s.open("use=./my-table.rules&part=ship").do("layer", "my-table.rules", "no")
	s.shows(v.Draft.Text, `use "./skyships"`)
	if v = s.open("use=silhouette-perks&part=bridge").do("layer", "built-in:silhouette-perks", "no"); !v.Failed {
		t.Error("the layer that declares the part was switched off")
	}
}

func TestPartFromAnotherFile(t *testing.T) {
	s := newSite(t, "skyships")
	s.write("chaser.veh", "design gun\nmodel = Falconet\nswivel\n")
	s.write("tern.veh", "design ship\nuse \"./skyships\"\ngun from \"chaser.veh\"\n")
	v := s.open("file=tern.veh").do("set", "gun[1].swivel", "no").do("set", "gun[1].model", "Long Nine")
	s.shows(v.Draft.Text, `gun from "chaser.veh" { swivel = no, model = Long Nine }`)
	if v.do("clear", "gun[1].model", "").do("clear", "gun[1].model", ""); !v.Failed {
		t.Error("resetting a choice of the other file should say that it cannot")
	}
}

func TestListsAndTypedKeys(t *testing.T) {
	s := newSite(t, "")
	s.add("keep.rules", `ruleset "Keeps"
choice guards: Archer, "Pike, long"
part keep {
  input garrison: list of guards = []
  input moat: bool
  part floor by level { input level: whole, input height: m in [3, 4] = 3 }
}`)
	v := s.open("use=./keep.rules&part=keep").expect("Still to choose: Moat")
	v.do("append", "garrison", "Pike, long").do("append", "garrison", "Archer").do("set", "moat", "no").do("add", "floor", "2").do("set", "floor[2].height", "4 m")
	s.shows(v.Draft.Text, `garrison = ["Pike, long"; Archer] moat = no floor 2 { height = 4 m }`)
	v.expect("legal", "!Still to choose")
}

func TestPictures(t *testing.T) {
	s := newSite(t, "skyships")
	v := s.open("file=kestrel.veh")
	v.look("right", "breakdown").expect("4,375 crowns 51%", "Copper sheathing 1,588.75 crowns", "Racing rig 635.5 crowns") // 25% and 10% of 6,355
	v.look("right", "odds", "argument shot arc", `"stern"`).expect("Dealt 7 on average", "7 16.7% 1/6")
	v.look("roll", "=", "formula", "roll(1d4) > 1").expect("yes 75.0% 3/4").look("formula", "rol(1)").expect("did you mean roll")
	s.shows(s.get("/compare?figure=cost"), "Changed 1", "Kestrel 8,579.25 crowns 8,073 crowns -5.9%")
	s.shows(v.do("markdown", "", "").Copy, "# Kestrel", "8,579.25 crowns")
}

func TestStoppedSearchGivesTheBestSoFar(t *testing.T) {
	v := newSite(t, "skyships").open("file=kestrel.veh")
	v.look("right", "optimize", "vary 0", "tonnage", "values 0", "50..200 by 0.0000001", "goal 0", "cargo").expect("1,500,000,001 to try")
	body, _ := json.Marshal(request{Draft: *v.Draft})
	response, err := http.Post(v.url+"/search", "application/json", strings.NewReader(string(body)))
	v.must(err)
	defer response.Body.Close()
	v.post("/search", action{Op: "stop"})
	var last string
	for reports := json.NewDecoder(response.Body); reports.More(); {
		v.must(reports.Decode(&last))
	}
	v.shows(last, "Stopped early", "Use")
}

func TestBlkOpensAndSavesAsVeh(t *testing.T) {
	s := newSite(t, "")
	sample, err := os.ReadFile("../blk/testdata/sample.blk")
	s.must(err)
	s.add("tank.blk", string(sample))
	s.shows(s.get("/"), "Test Tank Mk II", "80 t")
	s.open("file=tank.blk").expect("not saved yet").do("set", "cruise", "2").do("save-as", "file name", "tank.veh")
	s.shows(s.read("tank.veh"), `design vehicle "Test Tank Mk II"`, "cruise = 2")
	if s.read("tank.blk") != string(sample) {
		t.Error("the .blk file was changed")
	}
}

// No page knows a game, so every shipped design must work in every tab, and explain every value.
func TestEveryExampleInEveryView(t *testing.T) {
	s := newSite(t, "")
	files, err := fs.Glob(examples.FS, "*/*.veh")
	s.must(err)
	direct := newFolder(runtime.OnDisk(s.dir, nil, rulesets.FS), "") // a request for each value would take minutes
	for _, file := range files {
		response, err := http.PostForm(s.url+"/example", url.Values{"file": {file}})
		s.must(err)
		s.must(response.Body.Close())
		v := s.open("example="+file).expect("legal", "!illegal", "not saved yet")
		for _, tabs := range [][2]string{{"rules", "breakdown"}, {"text", "odds"}, {"design", "optimize"}} {
			v.look("left", tabs[0], "right", tabs[1])
		}
		b := new(server).newBench(direct, v.Draft)
		for _, l := range b.Sheet.lines {
			v.Draft.View["explain"], v.Draft.View["path"] = l.Key, "0"
			if e := b.Explanation(); l.Numeric && l.Text != "" && (e == nil || e.Source == nil) {
				t.Errorf("%s: %s does not lead to a rule's line", file, l.Label)
			}
		}
	}
}

func TestEveryPartStartsFromNothing(t *testing.T) {
	s := newSite(t, "")
	links := regexp.MustCompile(`href="/design\?(use=[^"]*)"`).FindAllStringSubmatch(s.get("/new"), -1)
	if len(links) < 10 {
		t.Fatalf("only %d parts are offered", len(links))
	}
	for _, link := range links {
		v := s.open(strings.ReplaceAll(link[1], "&amp;", "&")).look("right", "odds").look("right", "breakdown")
		v.expect("not saved yet", "Copy as Markdown")
	}
}

// BenchmarkChange is the server's share of the time from a keystroke to the new sheet.
func BenchmarkChange(b *testing.B) {
	v := newSite(b, "battletech-3150").open("file=manticore-3150.veh")
	for i := 0; b.Loop(); i++ {
		v.do("set", "cruise", strconv.Itoa(3+i%3))
	}
}
