package optimize

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rules/lang/model"
	"rules/lang/syntax"
	"rules/runtime"
	"rules/stdlib/num"
)

// axis is the values that one input takes: a list, or else a range in steps.
type axis struct {
	input           *runtime.Input
	list            []runtime.Value
	low, high, step *num.Num
	steps           int64 // how many values the range has; 0 until both ends are known
}

func (a *axis) size() int64 { return a.steps + int64(len(a.list)) }

func (a *axis) at(i int64) runtime.Value {
	if a.list != nil {
		return a.list[i]
	}
	n := num.Int(i)
	return a.input.Number(n.Add(n.Mul(n, a.step), a.low))
}

func (s *Search) readAxes() error {
	for _, text := range s.query.Vary {
		a, err := readAxis(s.design, text)
		if s.axes = append(s.axes, a); err != nil {
			return err
		}
	}
	for i, a := range s.axes {
		sweep, err := s.sweep()
		if err == nil && a.size() == 0 {
			err = s.takeDeclared(sweep, i)
		}
		if err != nil {
			return err
		}
		// A count may be refused. Of a range, the ends and one step tell.
		places := []int64{0, min(1, a.size()-1), a.size() - 1}
		for place := range a.list {
			places = append(places, int64(place))
		}
		for _, place := range places {
			if err := sweep.Put(i, a.at(place)); err != nil {
				return err
			}
		}
	}
	return nil
}

var (
	rangeForm     = regexp.MustCompile(`(?i)^(.*?)\.\.(.*?)(?:(?:\s(?:by|step)\s|:)(.+))?$`)
	dashedRange   = regexp.MustCompile(`^\s*(\d+)[-–](\d+)\b`)
	unclearCommas = regexp.MustCompile(`\d,\d{3}(\D|$)`)
)

// readAxis reads one item of Query.Vary. The axis has no size yet if it needs the declared range.
func readAxis(design *runtime.Design, text string) (*axis, error) {
	address, values, given := strings.Cut(text, "=")
	input, err := design.Input(syntax.Trim(address))
	if err != nil {
		return nil, err
	}
	a, t := &axis{input: input}, typeOf(input)
	ends := rangeForm.FindStringSubmatch(dashedRange.ReplaceAllString(values, "$1..$2"))
	switch {
	case t.Is(model.Number) && ends != nil:
		return a, a.readRange(syntax.Trim(ends[1]), syntax.Trim(ends[2]), syntax.Trim(ends[3]))
	case given:
		return a, a.readList(values)
	case t.Is(model.Number):
		return a, a.readRange("", "", "")
	case t.Is(model.Bool):
		return a, a.add("no", "yes")
	case input.Declaration().Range != nil && !t.List:
		return a, nil
	case t.Is(model.RowOf) && len(t.Table.Keys) == 0:
		return a, a.addEveryRow()
	}
	return nil, runtime.Errorf(fmt.Sprintf(`list them, as in "%s=a; b; c"`, input.Address), "the rules do not say which values `%s` may have", input.Address)
}

func typeOf(input *runtime.Input) model.Type {
	if def := input.Declaration(); def != nil {
		return def.Type
	}
	return model.Type{Kind: model.Number, Whole: true}
}

func (a *axis) addEveryRow() error {
	def := a.input.Declaration()
	if def.Formula != nil && def.Formula.Root.Value == any(model.None) {
		_ = a.add("none") // it is optional
	}
	for _, row := range def.Type.Table.Rows {
		if err := a.add(syntax.Quote(row.Name)); err != nil {
			return err
		}
	}
	return nil
}

// readList cuts at semicolons or else at commas, outside quotes and brackets.
func (a *axis) readList(text string) error {
	if text = syntax.Trim(text); !typeOf(a.input).List && strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		text = text[1 : len(text)-1]
	}
	items := split(text, ";")
	switch isNumber := typeOf(a.input).Is(model.Number); {
	case len(items) > 1:
	case isNumber && unclearCommas.MatchString(text):
		if items = split(text, ", "); len(items) == 1 {
			return runtime.Errorf("put a space after each comma between values", "%s: `%s` could be one number or several", a.input.Address, text)
		}
	default:
		items = split(text, ",")
	}
	if err := a.add(items...); err != nil || a.list != nil {
		return err
	}
	return fmt.Errorf("%s: there are no values after the `=`", a.input.Address)
}

func split(text, separator string) (items []string) {
	start, depth, quoted := 0, 0, false
	for i, c := range text {
		switch {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '(':
			depth++
		case c == ']' || c == ')':
			depth--
		case depth == 0 && strings.HasPrefix(text[i:], separator):
			items, start = append(items, text[start:i]), i+len(separator)
		}
	}
	return append(items, text[start:])
}

func (a *axis) add(texts ...string) error {
	for _, text := range texts {
		if syntax.Trim(text) == "" {
			continue
		}
		value, err := a.input.Parse(text)
		if err != nil {
			return err
		}
		a.addValue(value)
	}
	return nil
}

func (a *axis) addValue(value runtime.Value) {
	if !slices.ContainsFunc(a.list, func(other runtime.Value) bool { return other.Compare(value) == 0 }) {
		a.list = append(a.list, value)
	}
}

// readRange takes what is given of a range. A unit or % after its end is that of its start and step too.
func (a *axis) readRange(low, high, step string) error {
	suffix := ""
	if end, _, _ := syntax.ReadNumber(high, syntax.Point); end.Percent || high == "" && typeOf(a.input).Percent {
		suffix = "%"
	} else if end.Unit != "" {
		suffix = " " + end.Unit
	}
	if step == "" {
		step = "1"
	}
	for i, end := range []**num.Num{&a.low, &a.high, &a.step} {
		text := []string{low, high, step}[i]
		if text == "" {
			continue
		}
		if typed, ok, _ := syntax.ReadNumber(text, syntax.Point); ok && typed.Unit == "" && !typed.Percent {
			text += suffix
		}
		value, err := a.input.Parse(text)
		if err != nil {
			return err
		}
		if *end = numberOf(value); *end == nil {
			return fmt.Errorf("%s: a range is of numbers", a.input.Address)
		}
	}
	if a.step.Sign() <= 0 {
		return fmt.Errorf("%s: the step must be above zero", a.input.Address)
	}
	if a.low == nil || a.high == nil {
		return nil
	}
	return a.countSteps()
}

func numberOf(value runtime.Value) *num.Num {
	if r, ok := value.Rat(); ok {
		return new(num.Num).SetRat(r)
	}
	return nil
}

func (a *axis) countSteps() error {
	span := new(num.Num).Sub(a.high, a.low)
	steps, fits := span.Round(span.Div(span, a.step), num.One, num.Down).Int64()
	switch {
	case num.Cmp(a.low, a.high) > 0:
		return runtime.Errorf("write the lower end first", "%s: there is nothing from %s to %s", a.input.Address, a.input.Number(a.low), a.input.Number(a.high))
	case !fits || steps >= 1e15:
		return runtime.Errorf("give a longer step, as in 10..100 by 5", "%s: this range has too many values", a.input.Address)
	}
	a.steps = steps + 1
	return nil
}
