package eval

import (
	"errors"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"rules/lang/model"
	"rules/stdlib/num"
)

// A list may hold none, which stays with its item. A failure or a missing input takes the whole list.

func (m *machine) list(e *model.Expr, items []any) any {
	if len(items) > MaxItems {
		return m.failed(e, errTooManyItems)
	}
	m.budget -= costOfItem * len(items)
	return m.newList(items)
}

// gather appends a value, or the items of a list. It returns what ends the list, or nil.
func (m *machine) gather(e *model.Expr, items *[]any, value any) any {
	switch v := value.(type) {
	case *model.List:
		if size := len(*items) + len(v.Items); size > cap(*items) && size < largestChunk/16 {
			*items = append(m.slots.take(2 * size)[:0], *items...)
		}
		*items = append(*items, v.Items...)
	case *model.Absent:
		if v != model.None {
			return v
		}
		*items = append(*items, v)
	default:
		*items = append(*items, v)
	}
	if len(*items) > MaxItems {
		return m.failed(e, errTooManyItems)
	}
	return nil
}

func (m *machine) flatten(e *model.Expr, values []any) any {
	items := m.slots.take(len(values))[:0]
	for _, value := range values {
		if ended := m.gather(e, &items, value); ended != nil {
			return ended
		}
	}
	return m.list(e, items)
}

// loop is a `for`, ready to run.
type loop struct {
	*model.Expr
	body  piece      // under its filter, so that an item takes one run
	field *model.Def // if it only reads this of each part
}

func (m *machine) newLoop(e *model.Expr) *loop {
	body, filter := e.Args[1], e.Args[2]
	if filter != nil {
		return &loop{Expr: e, body: piece{expr: &model.Expr{Op: model.If, Args: []*model.Expr{filter, body, {Op: model.Const, Value: noItems}}}}}
	}
	l := &loop{Expr: e, body: piece{expr: body}}
	if body.Op == model.Member && body.Args[0].Op == model.Read && body.Args[0].Def == e.Def && m.trace == nil {
		l.field = body.Def
	}
	return l
}

// each evaluates a loop for one item. What the filter leaves out gives an empty list.
func (m *machine) each(l *loop, f *Frame, item any) any {
	switch f.slots[l.Def.Slot] = item; {
	case l.field != nil:
		return m.member(item, l.field)
	case m.trace != nil:
		m.trace.open(&Step{Loop: l.Expr, Args: []any{item}})
		return m.trace.close(m.piece(&l.body, f))
	}
	return m.piece(&l.body, f)
}

func (m *machine) lowerFor(e *model.Expr) ast.Node {
	l := m.newLoop(e)
	return unary(m, e.Args[0], func(over any) any {
		over = m.load(over)
		list, ok := over.(*model.List)
		if !ok || len(list.Items) == 0 {
			return over
		}
		f, items := m.frame, m.slots.take(len(list.Items))[:0]
		for _, item := range list.Items {
			if ended := m.gather(e, &items, m.each(l, f, item)); ended != nil {
				return ended
			}
		}
		m.budget -= costOfItem * len(list.Items)
		return m.list(e, items)
	})
}

// folder is sum, min and the like, as a way to take in one item at a time.
type folder struct {
	*model.Expr
	name string
}

// unset is the start of a min or max.
var unset = &model.List{}

func (fold folder) start() any {
	switch fold.name {
	case "min", "max":
		return unset
	case "any", "all":
		return fold.name == "all"
	case "product":
		return num.One
	}
	return num.Zero
}

// takeIn folds a value, or each item of a list, into the total so far.
func (m *machine) takeIn(fold folder, total, value any) any {
	if list, ok := value.(*model.List); ok {
		m.budget -= len(list.Items)
		for _, item := range list.Items {
			total = m.takeIn(fold, total, item)
		}
		return total
	}
	if isAbsent(total) || isAbsent(value) {
		return worse(total, value)
	}
	switch fold.name {
	case "any":
		return total == true || value == true
	case "all":
		return total == true && value == true
	case "count":
		if value == false {
			return total
		}
		return m.number().Add(total.(*num.Num), num.One)
	case "product":
		return m.checked(fold.Expr, m.number().Mul(total.(*num.Num), value.(*num.Num)))
	case "sum":
		if fold.Type.Kind == model.Dice {
			return m.diceMath(fold.Expr, model.Add, total, value)
		}
		return m.checked(fold.Expr, m.number().Add(total.(*num.Num), value.(*num.Num)))
	}
	if total == any(unset) {
		return value
	}
	if fold.name == "min" {
		return m.extreme(total.(*num.Num), value.(*num.Num), -1)
	}
	return m.extreme(total.(*num.Num), value.(*num.Num), 1)
}

func (m *machine) finish(fold folder, total any) any {
	switch {
	case total == any(unset) && fold.name == "min":
		return m.failed(fold.Expr, errors.New("there is nothing to take the `min` of; write `if count(LIST) > 0 then min(LIST) else 0` for a list that may be empty"))
	case total == any(unset):
		return m.failed(fold.Expr, errors.New("there is nothing to take the `max` of; write `max(…, 0)` for a list that may be empty"))
	case fold.Type.Kind == model.Dice:
		return m.diceMath(fold.Expr, model.Add, total, num.Zero)
	}
	return total
}

// ofList calls f on the items of a list and the arguments after it, unless any is absent.
func (m *machine) ofList(e *model.Expr, f func(items []any, args []any) any) ast.Node {
	return m.withArguments(e, func(args ...any) any {
		var absent any
		for _, arg := range args {
			absent = worse(absent, arg)
		}
		list, _ := args[0].(*model.List)
		for i := 0; list != nil && i < len(list.Items); i++ {
			absent = worse(absent, list.Items[i])
		}
		if absent != nil {
			return absent
		}
		m.budget -= costOfOutcome * len(list.Items)
		return f(list.Items, args[1:])
	})
}

func (m *machine) distinct(items []any) any {
	const short = 16
	seen, kept := map[string]bool{}, m.slots.take(len(items))[:0]
	for _, item := range items {
		if len(items) <= short { // comparing each pair is quicker than making keys
			if !slices.ContainsFunc(kept, func(other any) bool { return m.same(item, other) }) {
				kept = append(kept, item)
			}
			continue
		}
		if m.key = appendKey(m.key[:0], item); !seen[string(m.key)] {
			seen[string(m.key)], kept = true, append(kept, item)
		}
		m.budget -= len(m.key)
	}
	return m.newList(kept)
}

func (m *machine) pick(e *model.Expr, items []any, count any) any {
	n, failure := m.times(e, count)
	if failure != nil {
		return failure
	}
	sorted := slices.SortedFunc(slices.Values(items), func(a, b any) int {
		if m.budget < 0 {
			return 0
		}
		return m.compare(a.(*num.Num), b.(*num.Num))
	})
	if m.budget < 0 {
		return m.exhausted()
	}
	if e.Is("highest") {
		slices.Reverse(sorted)
	}
	return &model.List{Items: sorted[:min(n, len(sorted))]}
}

func (m *machine) join(e *model.Expr, items []any, separator string) any {
	var text strings.Builder
	for _, item := range items {
		shown := m.show(item, e.Args[0].Type, model.Format{})
		if shown != "" && text.Len() > 0 {
			text.WriteString(separator)
		}
		if text.WriteString(shown); text.Len() > MaxText {
			return m.failed(e, errTooMuchText)
		}
	}
	m.budget -= text.Len()
	return text.String()
}

// times reads how many of something are asked for.
func (m *machine) times(e *model.Expr, count any) (int, any) {
	n, ok := count.(*num.Num)
	if !ok {
		return 0, count
	}
	switch times, fits := n.Int64(); {
	case !n.Whole() || n.Sign() < 0:
		return 0, m.failed(e, errors.New("a count must be a whole number, 0 or more, but this is "+n.Short()))
	case !fits || times > MaxItems:
		return 0, m.failed(e, errTooManyItems)
	default:
		return int(times), nil
	}
}

func (m *machine) wholeNumbers(e *model.Expr, low, high *num.Num) any {
	first := m.number().Round(low, num.One, num.Up)
	span := m.number().Sub(m.number().Round(high, num.One, num.Down), first)
	count, failure := m.times(e, m.extreme(span.Add(span, num.One), num.Zero, 1))
	if failure != nil {
		return failure
	}
	items := make([]any, count)
	for i := range items {
		n := m.number().SetInt(int64(i))
		items[i] = n.Add(n, first)
	}
	m.budget -= count * (costOfItem + costOf(first))
	return m.list(e, items)
}
