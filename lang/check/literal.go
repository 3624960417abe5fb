package check

import (
	"slices"
	"strconv"
	"strings"

	"rules/lang/load"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/stdlib/dice"
	"rules/stdlib/num"
	"rules/stdlib/unit"
)

// Literal reads a value that stands alone, as it is typed or printed. A mistake has no place yet.
func Literal(rules *model.Ruleset, text string, t model.Type, mark syntax.DecimalMark) (any, *source.Diagnostic) {
	value, mistake, _ := reader{&checker{rules: rules}, nil, mark}.literal(syntax.Trim(text), t)
	return value, mistake
}

// reader reads values that stand alone, as a layer sees units.
type reader struct {
	*checker
	layer *load.Layer
	mark  syntax.DecimalMark
}

var (
	nowhere   source.Place
	unitSigns = strings.NewReplacer("/", " per ", "²", "^2", "³", "^3")
	diceSigns = strings.NewReplacer("−", "+-", "–", "+-", "-", "+-", "×", "*", "x", "*")
)

// literal reads text as a value of type t. If it cannot, formula says whether the text might be one.
func (r reader) literal(text string, t model.Type) (value any, mistake *source.Diagnostic, formula bool) {
	if t.Is(model.RowOf) {
		if row := t.Table.Find(syntax.Unquote(text)); row != nil {
			return row, nil, false
		}
	}
	switch {
	case syntax.ReadsAsNone(text) || t.Is(model.Any):
		return model.None, nil, false
	case t.List:
		return r.list(text, t)
	case t.Kind == model.Number:
		return r.number(syntax.Unquote(text), t)
	case t.Kind == model.Text:
		return syntax.Unquote(text), nil, false
	case t.Kind == model.RowOf:
		return nil, noRow(t.Table, syntax.Unquote(text)), true
	case t.Kind == model.Bool:
		if value, ok := syntax.ReadBool(text); ok {
			return value, nil, false
		}
		return nil, source.Errorf(nowhere, "expected %s, but found `%.60s`", t, text).Hintf("write `yes` or `no`"), true
	case t.Kind == model.Dice:
		if d := readDice(syntax.Unquote(text)); d != nil {
			return d, nil, false
		}
	}
	return nil, source.Errorf(nowhere, "expected %s, but found `%.60s`", t, text), true
}

func noRow(t *model.Table, name string) *source.Diagnostic {
	mistake := source.Errorf(nowhere, "`%s` has no row `%.60s`", t.Name, name)
	if len(t.Keys) > 0 {
		if i := slices.IndexFunc(t.Columns, func(c *model.Column) bool { return c.Type.Is(model.Text) }); i >= 0 {
			return mistake.Hintf("its rows have keys and no names: compare a column, as in `….%s == %q`", t.Columns[i].Name, name)
		}
		return mistake.Hintf("its rows have no names: look one up with `%s[…]`", t.Name)
	}
	candidates := t.RowNames()
	if len(candidates) > 0 {
		mistake.Hintf("the rows are: %s", source.FirstOf(candidates))
	}
	for _, row := range t.Rows {
		candidates = append(candidates, row.Aliases...)
	}
	if near := t.Find(source.Nearest(name, candidates)); near != nil {
		mistake.Hintf("did you mean `%s`?", near.Name)
	}
	return mistake
}

func (r reader) number(text string, t model.Type) (any, *source.Diagnostic, bool) {
	typed, ok, err := syntax.ReadNumber(text, r.mark)
	if err != nil {
		return nil, source.Errorf(nowhere, "%v", err), false
	}
	if ok && typed.Unit == "" && (!typed.Percent || len(t.Unit) == 0) {
		return typed.Value, nil, false
	}
	u, known := r.unitOf(typed.Unit, t.Unit)
	factor, convertible := u.To(t.Unit)
	switch {
	case !ok:
		return nil, source.Errorf(nowhere, "expected %s, but found `%.60s`", t, text), true
	case !known:
		mistake := source.Errorf(nowhere, "expected %s, but `%.60s` is not a unit", t, typed.Unit)
		return nil, mistake.Suggest(typed.Unit, r.unitNames()), true
	case typed.Percent && len(t.Unit) > 0:
		return nil, source.Errorf(nowhere, "expected %s, but found a percentage", t), false
	case !convertible:
		return nil, source.Errorf(nowhere, "expected %s, but this is in %s", t, u), false
	}
	return typed.Value.Mul(typed.Value, factor), nil, false
}

// unitOf reads the unit of a number that stands alone, in any spelling or its printed form.
func (r reader) unitOf(text string, expected unit.Unit) (u unit.Unit, ok bool) {
	if text == "" {
		return nil, true
	}
	if strings.EqualFold(text, expected.String()) {
		return expected, true
	}
	sign := 1
	for word := range strings.FieldsSeq(unitSigns.Replace(text)) {
		if strings.EqualFold(word, "per") {
			sign = -1
			continue
		}
		word, exponent, raised := strings.Cut(word, "^")
		power, err := strconv.Atoi(exponent)
		if !raised {
			power, err = 1, nil
		}
		name := r.findUnit(syntax.Key(word), r.layer)
		if name == nil || err != nil || power < 1 || power > unit.MaxPower || len(u) > unit.MaxPower {
			return nil, false
		}
		u, sign = append(u, unit.Term{Def: name.Def, Spelled: name.Name, Power: sign * power}), 1
	}
	return u, sign > 0
}

func (r reader) list(text string, t model.Type) (any, *source.Diagnostic, bool) {
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		if t.Kind == model.Number && !strings.Contains(text, ";") && slices.ContainsFunc(syntax.Scan(text), func(t syntax.Token) bool { return t.Kind == syntax.Digits && strings.Contains(t.In(text), ",") }) {
			return nil, source.Errorf(nowhere, "a comma between digits here could be one number or two").Hintf("put a space after it, or separate the items with `;`"), false
		}
		text = syntax.Trim(text[1 : len(text)-1])
	}
	list := &model.List{}
	for _, piece := range splitList(text, func(whole string) bool { return t.Kind == model.RowOf && t.Table.Find(whole) != nil }) {
		item, mistake, formula := r.literal(piece, t.Item())
		if mistake != nil {
			return nil, mistake, formula
		}
		list.Items = append(list.Items, item)
	}
	return list, nil, false
}

// splitList cuts at semicolons or, if there are none, at commas that are not between digits.
// Text in quotes, and text that isName, stays whole.
func splitList(text string, isName func(string) bool) (pieces []string) {
	separator := byte(',')
	if strings.Contains(text, ";") || strings.Contains(text, ",") && isName(text) {
		separator = ';'
	}
	digitAt := func(i int) bool { return i >= 0 && i < len(text) && text[i] >= '0' && text[i] <= '9' }
	for i, start, quoted := 0, 0, false; i <= len(text); i++ {
		if i < len(text) && text[i] == '"' {
			quoted = !quoted
		}
		if i == len(text) || !quoted && text[i] == separator && (separator == ';' || !digitAt(i-1) || !digitAt(i+1)) {
			if piece := syntax.Trim(text[start:i]); piece != "" {
				pieces = append(pieces, piece)
			}
			start = i + 1
		}
	}
	return pieces
}

// readDice reads dice as they are printed, such as 2d6*4 - 1, or returns nil.
func readDice(text string) *dice.Dice {
	text = diceSigns.Replace(strings.ToLower(text))
	total, numbers := dice.Constant(num.Zero), 0
	for term := range strings.SplitSeq(strings.TrimPrefix(text, "+"), "+") {
		term, negative := strings.CutPrefix(term, "-")
		rolled, factor, multiplied := strings.Cut(syntax.Trim(term), "*")
		count, sides, isDice := strings.Cut(rolled, "d")
		if !isDice {
			count, factor, numbers = "", term, numbers+1
		} else if !multiplied {
			factor = "1"
		}
		times, ok, err := syntax.ReadNumber(syntax.Trim(factor), syntax.Point)
		if !ok || err != nil || times.Unit != "" || total.TooLarge() {
			return nil
		}
		d := dice.Constant(num.One)
		if isDice {
			c, countOK := num.Parse(count)
			s, sidesOK := num.Parse(syntax.Trim(sides))
			if count == "" {
				c, countOK = num.One, true
			}
			if !countOK || !sidesOK {
				return nil
			}
			if d, err = dice.New(c, s); err != nil {
				return nil
			}
		}
		if negative {
			times.Value.Neg(times.Value)
		}
		total = total.Add(d.Times(times.Value))
	}
	if numbers > 1 && total.Groups == nil { // 1-6 is a range, not -5
		return nil
	}
	return total
}
