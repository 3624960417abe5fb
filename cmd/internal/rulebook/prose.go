package rulebook

import (
	"cmp"
	"strings"

	"rules/cmd/internal/report"
	"rules/lang/model"
	"rules/lang/syntax"
	"rules/stdlib/num"
)

func words(name string) string { return strings.ReplaceAll(name, "_", " ") }

var signs = map[string]string{"*": "×", "==": "is", "!=": "is not", "<=": "≤", ">=": "≥"}

// prose writes a formula as a printed rulebook would: names as words, and the signs of arithmetic.
func prose(formula string) string {
	var text strings.Builder
	done := int32(0)
	for _, token := range syntax.Scan(formula) {
		piece := formula[token.Start:token.End]
		switch token.Kind {
		case syntax.Word:
			piece = words(piece)
		case syntax.Digits:
			piece = strings.ReplaceAll(piece, "_", ",")
		case syntax.Symbol:
			piece = cmp.Or(signs[piece], piece)
		default:
		}
		text.WriteString(formula[done:token.Start] + piece)
		done = token.End
	}
	return text.String()
}

func proseOf(f *model.Formula) string { return prose(textOf(f)) }

// sentence writes a message or a note, whose holes are for a design's own figures.
func sentence(f *model.Formula) string {
	if text, isConst := constant(f); isConst {
		return model.Show(text, f.Root.Type, model.Format{})
	}
	return strings.NewReplacer("{", "[", "}", "]", `\"`, `"`, "_", " ").Replace(strings.Trim(textOf(f), `"`))
}

func parameters(params []*model.Def) string {
	if len(params) == 0 {
		return ""
	}
	names := make([]string, len(params))
	for i, param := range params {
		names[i] = words(param.Name)
	}
	return " (" + strings.Join(names, ", ") + ")"
}

// modifierOf is a modifier with the value that it changes.
type modifierOf struct {
	*model.Modifier
	target *model.Def
}

func (m modifierOf) String() string {
	target, amount := words(m.target.Name), proseOf(m.Amount)
	if m.target.Scope != m.Block.Scope && m.target.Scope.Def != nil {
		target = "the " + words(m.target.Scope.Def.Name) + "'s " + target
	}
	either := func(plain, inverse string) string {
		if m.Inverse {
			return inverse
		}
		return plain
	}
	switch m.Step {
	case model.Becomes:
		return "Set " + target + " to " + amount
	case model.Adds:
		return either("Add ", "Take ") + amount + either(" to ", " from ") + target
	case model.Raises:
		return either("Raise ", "Lower ") + target + " by " + amount
	case model.Multiplies:
		return either("Multiply ", "Divide ") + target + " by " + amount
	case model.AtLeast:
		return "Keep " + target + " at " + amount + " or more"
	case model.AtMost:
		return "Keep " + target + " at " + amount + " or less"
	}
	text := "Round " + target + map[num.Direction]string{num.Up: " up", num.Down: " down"}[m.Way]
	if step, _ := constant(m.Amount); !model.Same(step, num.One) || len(m.target.Type.Unit) > 0 {
		text += " to a multiple of " + amount
	}
	return text
}

func (b *book) item(p passage) (item report.Item) {
	var doc string
	var replaced []model.Origin
	switch thing := p.thing.(type) {
	case *model.Def:
		return b.declaration(thing)
	case modifierOf:
		doc, replaced = thing.Doc, thing.Replaced
		item.Text = append(b.mark(thing.Modifier), report.Span{Text: thing.String() + "."})
	case *model.Note:
		doc, item.Text = thing.Doc, append(b.mark(thing), report.Span{Text: sentence(thing.Text)})
	case *model.Check:
		kind := "Required: "
		if doc, replaced = thing.Doc, thing.Replaced; thing.Warn {
			kind = "Advised: "
		}
		item.Text = append(b.mark(thing), report.Span{Text: kind, Tone: report.Strong}, report.Span{Text: proseOf(thing.Cond)})
		if thing.Message != nil {
			item.Details = append(item.Details, report.Say("Otherwise: "+sentence(thing.Message), report.Dim))
		}
	}
	if doc != "" {
		item.Details = append(item.Details, report.Say(doc, report.Plain))
	}
	for _, origin := range replaced {
		item.Details = append(item.Details, originally(syntax.OneLine(origin.Place.Text())))
	}
	return item
}

func originally(text string) report.Line { return report.Say("Originally: "+prose(text), report.Dim) }

func (b *book) declaration(def *model.Def) report.Item {
	title, rest := def.Title(), ""
	if !strings.EqualFold(title, words(def.Name)) && def.Kind != model.Option {
		rest = " (" + words(def.Name) + ")" // as formulas name it
	}
	formula := formulaOf(def)
	switch def.Kind {
	case model.Input, model.Ruling:
		rest += ", chosen: " + prose(Takes(def))
		if def.Kind == model.Ruling {
			rest = ", a ruling: " + prose(Default(def))
		} else if formula != nil {
			rest += "; by default " + prose(Default(def))
		}
	case model.Option:
		rest += ", an option"
	case model.When:
		rest += ", when " + proseOf(formula)
	case model.Function:
		rest += parameters(def.Inner.Scope.Params)
		fallthrough
	default:
		if formula != nil {
			rest += " = " + proseOf(formula)
		}
	}
	item := report.Item{Text: append(b.mark(def), report.Span{Text: title, Tone: report.Strong}, report.Span{Text: rest})}
	if def.Doc != "" {
		item.Details = append(item.Details, report.Say(def.Doc, report.Plain))
	}
	for below := def.Below; below != nil; below = below.Below {
		if below.Layer == def.Layer && !strings.Contains(textOf(formula), "original") {
			continue
		}
		if was := formulaOf(below); was != nil {
			item.Details = append(item.Details, originally(textOf(was)))
		} else if def.Kind == model.Value || def.Kind == model.Function {
			item.Details = append(item.Details, originally(syntax.OneLine(below.Stmt.Text())))
		}
	}
	inside := b.under[def.Inner]
	inBookOrder(inside)
	for _, p := range inside {
		item.Items = append(item.Items, b.item(p))
	}
	return item
}

func formulaOf(def *model.Def) *model.Formula {
	if def.Kind == model.Function && def.Inner != nil && def.Inner.Scope.Result != nil {
		def = def.Inner.Scope.Result
	}
	return def.Unmodified().Formula
}
