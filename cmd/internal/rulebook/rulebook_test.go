package rulebook_test

import (
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"rules/cmd/internal/report"
	"rules/cmd/internal/rulebook"
	"rules/rulesets"
	"rules/runtime"
)

func eachBuiltin(t *testing.T, test func(t *testing.T, library *runtime.Library, name string, rules *runtime.Ruleset)) {
	library := &runtime.Library{Builtin: rulesets.FS}
	for _, name := range library.Names() {
		t.Run(name, func(t *testing.T) {
			rules, err := library.LoadWithExamples(name)
			if err != nil {
				t.Fatal(err)
			}
			test(t, library, name, rules)
		})
	}
}

func TestNewDesignsAreLegalAndTheirOffersLoad(t *testing.T) {
	offer := regexp.MustCompile(`(?m)^# ([a-z0-9].*)$`)
	eachBuiltin(t, func(t *testing.T, library *runtime.Library, name string, rules *runtime.Ruleset) {
		for _, part := range rules.Model().Top.Parts {
			text, err := rulebook.NewDesign(rules, part.Name, "New", []string{name})
			if err != nil {
				t.Fatal(err)
			}
			design, err := library.Parse("new.veh", text)
			if err != nil {
				t.Fatalf("%v\n%s", err, text)
			}
			if result := design.Evaluate(); !result.Legal() {
				t.Errorf("%s: %v\n%s", part.Name, result.Problems(), text)
			}
			for _, line := range offer.FindAllStringSubmatch(text, -1) {
				if _, err := library.Parse("new.veh", text+line[1]); err != nil {
					t.Errorf("%s: %s: %v", part.Name, line[1], err)
				}
			}
		}
	})
}

func TestNewLayersLoadWithEverySuggestion(t *testing.T) {
	comment := regexp.MustCompile(`(?m)^# (amend|extend|set|  [|or]|\})`)
	eachBuiltin(t, func(t *testing.T, _ *runtime.Library, name string, rules *runtime.Ruleset) {
		text := comment.ReplaceAllString(rulebook.NewLayer(rules, "House", name, "house.rules"), "$1")
		library := &runtime.Library{FS: fstest.MapFS{"house.rules": {Data: []byte(text)}}, Builtin: rulesets.FS}
		if _, err := library.Load("./house.rules"); err != nil || strings.Count(text, "\namend") < 3 {
			t.Errorf("%v\n%s", err, text)
		}
	})
}

func TestBooksHaveEveryDocumentedName(t *testing.T) {
	eachBuiltin(t, func(t *testing.T, _ *runtime.Library, _ string, rules *runtime.Ruleset) {
		var page strings.Builder
		if err := (report.Printer{Writer: &page, Width: 1 << 20}).Print(rulebook.Book(rules, rules)); err != nil {
			t.Fatal(err)
		}
		for _, entry := range rulebook.Entries(rules) {
			if !strings.Contains(page.String(), report.Printable(entry.Doc)) {
				t.Errorf("the book leaves out what is said of %s %s.%s", entry.Kind, entry.In, entry.Name)
			}
		}
	})
}
