package format

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rules/lang/source"
	"rules/lang/syntax"
)

func TestLayout(t *testing.T) {
	for _, c := range []struct{ about, name, in, want string }{
		{"blocks and blank lines", "a.rules",
			"\n\npart  cart{\n\n\tinput load:kg in 50..200=100\n\n\n      option painted{raise cost by 10 %,cost+=2}\n\n}",
			"part cart {\n  input load: kg in 50..200 = 100\n\n  option painted { raise cost by 10%, cost += 2 }\n}\n"},
		{"operators and signs", "a.rules",
			"x=max ( a-1,- b )*2^c+t [ 1,2 ] . y/3\ny=if(a>=1)and not(b)then 5kg else-1kg\n",
			"x = max(a - 1, -b) * 2 ^ c + t[1, 2].y / 3\ny = if (a >= 1) and not (b) then 5 kg else -1 kg\n"},
		{"a slash whose spacing is its meaning", "a.rules",
			"a=1/12 t\nb=1 / 12 t\nc=2*1/3\nd=$4.50+2 m^2\n", "a = 1/12 t\nb = 1 / 12 t\nc = 2 * 1/3\nd = $4.50 + 2 m^2\n"},
		{"values that stand alone", "a.veh",
			"4x gun   AC/5{side=Left  (rear),note=a+b}\ncost=2,640 C-bills\n", "4 x gun AC/5 { side = Left  (rear), note = a+b }\ncost = 2,640 C-bills\n"},
		{"lines that run on", "a.rules",
			"part p {\nx = if a then 1\n    else 2\ny = 1 +\n# why\n2\nz = max(\n  1,\n)\n}\n",
			"part p {\n  x = if a then 1\n      else 2\n  y = 1 +\n    # why\n    2\n  z = max(\n    1,\n  )\n}\n"},
		{"comments", "a.rules",
			"part p {\n## doc  \na = 1 # one\nlong = 2   #two\n# last\n}\n", "part p {\n  ## doc\n  a = 1    # one\n  long = 2 #two\n  # last\n}\n"},
		{"tables", "a.rules",
			"table t {\n|name|cost\n|-|-:|\n# wide\n|竜|a\\|b| # rare\n\n|Ironwood||\n}\n",
			"table t {\n  | name     | cost |\n  |----------|-----:|\n  # wide\n  | 竜       | a\\|b | # rare\n\n  | Ironwood |      |\n}\n"},
		{"Windows line endings and a byte order mark", "a.rules", "\uFEFFa=1\r\n\r\n\r\nb=2", "\uFEFFa = 1\r\n\r\nb = 2\r\n"},
		{"an empty file", "a.veh", "\n \n", ""},
	} {
		if got, mistakes := Source(c.name, []byte(c.in)); string(got) != c.want || mistakes != nil {
			t.Errorf("%s: got %v\n%s\nwant\n%s", c.about, mistakes, got, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for in, want := range map[string]string{
		"a = (1 +\n":               "expected a value",
		"table t {\n|a|b|\n|1|\n}": "this row has 1 cells",
		"# caf\xe9\n":              "not UTF-8",
		"\xff\xfea\x00":            "not UTF-8",
	} {
		if got, mistakes := Source("a.rules", []byte(in)); got != nil || len(mistakes) == 0 || !strings.Contains(mistakes[0].Message, want) {
			t.Errorf("%q gave %q and %v, want %q", in, got, mistakes, want)
		}
	}
}

// meaning describes all that the parser makes of a text, without positions.
func meaning(name string, data []byte) string {
	file, out := &source.File{Name: name, Text: strings.TrimLeftFunc(source.Decode(data), isBlank)}, &strings.Builder{}
	var describe func(v reflect.Value)
	describe = func(v reflect.Value) {
		if !v.IsValid() {
			return
		}
		switch node := v.Interface().(type) {
		case source.Span:
			return
		case syntax.Raw:
			fmt.Fprintf(out, "%q", unindented(file.At(node.Span)))
		case []source.Span:
			for _, item := range node {
				fmt.Fprintf(out, "%q", unindented(file.At(item)))
			}
		case []source.Place:
			for _, cell := range node {
				fmt.Fprintf(out, "%q", cell.Text())
			}
			return
		case source.Place:
			return
		}
		switch v.Kind() {
		case reflect.Pointer, reflect.Interface:
			if number, ok := v.Interface().(interface{ Whole() bool }); ok && !v.IsNil() {
				fmt.Fprint(out, number)
			} else {
				describe(v.Elem())
			}
		case reflect.Slice:
			for i := range v.Len() {
				describe(v.Index(i))
			}
		case reflect.Struct:
			fmt.Fprintf(out, "\n%s(", v.Type().Name())
			for i := range v.NumField() {
				describe(v.Field(i))
			}
			out.WriteString(")")
		default:
			fmt.Fprintf(out, "%v ", v)
		}
	}
	describe(reflect.ValueOf(parse(file, &source.Log{}).Stmts))
	return out.String()
}

// unindented returns a value that stands alone, without its spaces if it runs over several lines.
func unindented(at source.Place) string {
	if strings.Contains(at.Text(), "\n") {
		return strings.Join(strings.FieldsFunc(at.Text(), isBlank), "")
	}
	return at.Text()
}

func isBlank(r rune) bool { return syntax.Trim(string(r)) == "" }

func comments(data []byte) (texts []string) {
	file := &source.File{Text: source.Decode(data)}
	for _, t := range syntax.Scan(file.Text) {
		switch t.Kind {
		case syntax.Comment:
			texts = append(texts, syntax.Trim(t.In(file.Text)))
		case syntax.Row:
			_, comment := syntax.SplitRow(file.At(t.Span()))
			texts = append(texts, comment)
		}
	}
	return texts
}

// checkProperties reports whether the text could be laid out.
func checkProperties(t *testing.T, name string, in []byte) bool {
	t.Helper()
	once, mistakes := Source(name, in)
	if mistakes != nil {
		return false
	}
	if twice, mistakes := Source(name, once); string(twice) != string(once) {
		t.Errorf("%q gave\n%s\nand then %v\n%s", in, once, mistakes, twice)
	}
	if meaning(name, in) != meaning(name, once) {
		t.Errorf("%q changed its meaning:\n%s", in, once)
	}
	if !slices.Equal(comments(in), comments(once)) {
		t.Errorf("%q changed its comments:\n%s", in, once)
	}
	return true
}

type sample struct{ name, text string }

// samples returns the examples of the language's definition and the shipped files.
func samples(t testing.TB) (all []sample) {
	spec, err := os.ReadFile("../../SPEC.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range regexp.MustCompile("(?s)```(rules|veh)[^\n]*\n(.*?)```").FindAllStringSubmatch(string(spec), -1) {
		all = append(all, sample{"spec." + block[1], block[2]})
	}
	for _, pattern := range []string{"../../rulesets/*/*.rules", "../../examples/*/*.veh"} {
		names, _ := filepath.Glob(pattern)
		for _, name := range names {
			data, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, sample{name, string(data)})
		}
	}
	return all
}

// scramble changes the spaces between tokens, and adds comments and blank lines.
func scramble(text string, rng *rand.Rand) []byte {
	var out []byte
	pick := func(from ...string) string { return from[rng.IntN(len(from))] }
	end := int32(0)
	for _, t := range syntax.Scan(text) {
		gap, word := text[end:t.Start], text[t.Start:t.End]
		switch {
		case t.Kind == syntax.Newline:
			gap = pick("", "", " \t", " # a {comment}", "\n\n", "\n  ## help")
		case t.Kind == syntax.Row:
			word = strings.ReplaceAll(word, " |", pick("|", "    |"))
		case t.Kind == syntax.Symbol && word != "%":
			gap = pick("", " ", gap)
		case gap != "":
			gap = pick(" ", "\t", "\u00a0  ")
		}
		out, end = append(out, gap+word...), t.End
	}
	return out
}

func TestPropertiesHoldOfScrambledFiles(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	all, laidOut := samples(t), 0
	for _, s := range all {
		if !checkProperties(t, s.name, []byte(s.text)) && !strings.Contains(s.text, "# error:") {
			t.Errorf("%s is refused:\n%s", s.name, s.text)
		}
		if checkProperties(t, s.name, scramble(s.text, rng)) {
			laidOut++
		}
	}
	if laidOut < len(all)*3/4 {
		t.Errorf("only %d of %d scrambled files could be laid out", laidOut, len(all))
	}
}

func FuzzSource(f *testing.F) {
	for _, s := range samples(f) {
		if strings.HasPrefix(s.name, "spec") {
			f.Add([]byte(s.text), strings.HasSuffix(s.name, ".veh"))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, design bool) {
		checkProperties(t, map[bool]string{false: "a.rules", true: "a.veh"}[design], data)
	})
}
