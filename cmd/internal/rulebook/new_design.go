package rulebook

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rules/lang/model"
	"rules/lang/syntax"
	"rules/runtime"
	"rules/stdlib/num"
)

// NewDesign writes a design to start from. Its choices are those of the shortest legal example of the part in the
// rules, which must have been loaded with their examples; every other choice follows in a comment. With no
// part it takes the one that has most examples. uses are the rulesets as the design is to name them.
func NewDesign(rules *runtime.Ruleset, part, name string, uses []string) (string, error) {
	examples := legalExamples(rules)
	if part == "" {
		parts := rules.Model().Top.Parts
		if len(parts) == 0 {
			return "", errors.New("these rules have no part to design")
		}
		part = slices.MaxFunc(parts, func(a, b *model.Def) int { return len(examples[a.Name]) - len(examples[b.Name]) }).Name
	}
	design, err := rules.NewDesign(part, name)
	if err != nil {
		return "", err
	}
	scope := rules.Model().Top.Block.Members[syntax.Key(part)].Inner.Scope
	var start []*syntax.Stmt
	if found := examples[design.Part()]; found != nil {
		start = slices.MinFunc(found, func(a, b []*syntax.Stmt) int { return len(a) - len(b) })
	}
	quoted := make([]string, len(uses))
	for i, use := range uses {
		quoted[i] = syntax.Quote(use)
	}
	w := designWriter{chosen: map[string]bool{}, examples: slices.Concat(examples[design.Part()]...)}
	fmt.Fprintf(&w, "design %s %s\nuse %s\n\n", design.Part(), syntax.Quote(name), strings.Join(quoted, ", "))
	w.choices(scope, start)
	w.offers(scope)
	fmt.Fprintf(&w, "\n# To find an item's name: rules list %s WORD\n", uses[len(uses)-1])
	return w.String(), nil
}

// legalExamples returns the choices of the examples that have no problem and set no ruling, by part.
func legalExamples(rules *runtime.Ruleset) map[string][][]*syntax.Stmt {
	byPart := map[string][][]*syntax.Stmt{}
	for i, layer := range rules.Model().Layers {
		bodies := map[string][]*syntax.Stmt{}
		for _, file := range layer.Files {
			for _, stmt := range file.Stmts {
				if _, isExample := stmt.Head.(*syntax.Example); isExample {
					bodies[stmt.String()] = slices.DeleteFunc(slices.Clone(stmt.Body), func(s *syntax.Stmt) bool { _, is := s.Head.(*syntax.Expect); return is })
				}
			}
		}
		for _, example := range rules.Examples(i) {
			body := bodies[example.String()]
			plain := !slices.ContainsFunc(body, func(s *syntax.Stmt) bool { line, is := s.Head.(*syntax.Choose); return !is || line.From != nil })
			if example.Design != nil && plain && len(body) > 0 && len(example.Design.Evaluate().Problems()) == 0 {
				byPart[example.Design.Part()] = append(byPart[example.Design.Part()], body)
			}
		}
	}
	return byPart
}

type designWriter struct {
	strings.Builder
	chosen   map[string]bool // by key
	examples []*syntax.Stmt  // the lines of all legal examples
}

func (w *designWriter) line(text, comment string) {
	const column = 32
	if comment == "" {
		w.WriteString(text + "\n")
	} else {
		fmt.Fprintf(w, "%-*s # %s\n", column, text, strings.ReplaceAll(comment, "\n", " "))
	}
}

func about(def *model.Def) string {
	label := def.Label
	if strings.EqualFold(label, words(def.Name)) {
		label = ""
	}
	if def.Kind != model.Input {
		return label
	}
	return strings.TrimPrefix(label+": "+Takes(def), ": ")
}

func (w *designWriter) choices(scope *model.Scope, start []*syntax.Stmt) {
	for _, stmt := range start {
		name, comment := stmt.Head.(*syntax.Choose).Target[0].Name.Key, ""
		if def := scope.Block.Members[name]; def != nil && def.Kind == model.Input {
			comment = about(def)
		}
		w.chosen[name] = true
		w.line(stmt.Text(), comment)
	}
	for _, def := range scope.Block.Order {
		if def.Kind == model.Input && def.Unmodified().Formula == nil && !w.chosen[syntax.Key(def.Name)] {
			w.chosen[syntax.Key(def.Name)] = true
			w.line(def.Name+" = "+sample(def), about(def))
		}
	}
}

// offers writes the inputs, options and inner parts as lines that work once their # is removed.
func (w *designWriter) offers(scope *model.Scope) {
	titles := map[model.DefKind]string{model.Input: "More inputs. Remove the first # from a line to use it.", model.Option: "Options.", model.Part: "What it can hold."}
	for _, kind := range []model.DefKind{model.Input, model.Option, model.Part} {
		title := "\n# " + titles[kind] + "\n"
		for _, def := range scope.Block.Order {
			if def.Kind == kind && (kind == model.Part && def.Inner != nil || kind != model.Part && !w.chosen[syntax.Key(def.Name)]) {
				w.WriteString(title)
				w.line("# "+w.offer(def), cmp.Or(about(def), firstSentence(def.Doc)))
				title = ""
			}
		}
	}
}

func firstSentence(text string) string {
	first, _, _ := strings.Cut(text, ". ")
	return strings.TrimSuffix(first, ".")
}

// offer prefers an example's line for an inner part or an input with no fixed default, since its values make sense.
func (w *designWriter) offer(def *model.Def) string {
	fixed, _ := constant(def.Unmodified().Formula)
	for _, stmt := range w.examples {
		if (def.Kind == model.Part || def.Kind == model.Input && (fixed == nil || fixed == any(model.None))) && stmt.Head.(*syntax.Choose).Target[0].Name.Key == syntax.Key(def.Name) && !strings.Contains(stmt.Text(), "\n") {
			return stmt.Text()
		}
	}
	if def.Kind == model.Input {
		return def.Name + " = " + sample(def)
	}
	line, first := def.Name, (*model.Def)(nil)
	if def.Kind == model.Part {
		if first = def.Inner.Scope.FirstInput(); first != nil && first.Type.Is(model.RowOf) {
			line += " " + syntax.Quote(strings.Trim(sample(first), `"`))
		} else {
			first = nil
		}
	}
	var needed []string
	for _, input := range def.Inner.Order {
		if input.Kind == model.Input && input != first && (input.Unmodified().Formula == nil || input == def.Inner.Scope.Key) {
			needed = append(needed, input.Name+" = "+sample(input))
		}
	}
	if needed != nil {
		line += " { " + strings.Join(needed, ", ") + " }"
	}
	return line
}

// sample returns a value that an input takes: its default, or else one at the start of its range.
func sample(def *model.Def) string {
	value, _ := constant(def.Unmodified().Formula)
	if def.Range != nil && (value == nil || value == any(model.None)) {
		value = startOf(def.Range.Root)
	}
	if value == nil || value == any(model.None) {
		switch value = num.One; {
		case def.Type.List:
			return "[]"
		case def.Type.Kind == model.RowOf && len(def.Type.Table.Rows) > 0:
			value = def.Type.Table.Rows[0]
		case def.Type.Kind == model.Bool:
			value = false
		case def.Type.Kind == model.Text:
			value = def.Title()
		case def.Type.Kind == model.Dice:
			return "1d6"
		}
	}
	return runtime.ValueOf(value, def.Type).Exact()
}

// startOf returns the first value of an input's range, but no less than zero, or nil if that is not a constant.
func startOf(among *model.Expr) any {
	if (among.Op == model.Interval || among.Op == model.MakeList) && len(among.Args) > 0 && among.Args[0] != nil {
		among = among.Args[0]
	}
	if among.Op != model.Const {
		return nil
	}
	switch value := among.Value.(type) {
	case *model.List:
		return cmp.Or(value.Items...)
	case *num.Num:
		if value.Sign() < 0 {
			return num.Zero
		}
	}
	return among.Value
}
