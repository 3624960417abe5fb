package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"rules/lang/check"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
	"rules/runtime/internal/eval"
	"rules/stdlib/num"
)

// ErrNoSuchInput is in the chain of the error for an address that names nothing in these rules.
var ErrNoSuchInput = errors.New("no such input")

// Input is something that a design chooses: an input, option or ruling, or how many of an inner part
// are held. It is looked up once, and then serves every design of that part under the same Ruleset.
type Input struct {
	Address string

	rules *model.Ruleset
	part  *model.Scope
	route []hop
	def   *model.Def // nil for a count
}

// hop picks an inner part: by its key or first input, by its place from 1 or, with neither, the only one.
type hop struct {
	scope *model.Scope
	key   any
	place int
}

// Declaration returns the input as the rules declare it, or nil for a count.
func (in *Input) Declaration() *model.Def { return in.def }

// Same reports whether two inputs are one, however their addresses are spelled.
func (in *Input) Same(other *Input) bool {
	return in.def == other.def && slices.EqualFunc(in.route, other.route, func(a, b hop) bool {
		return a.scope == b.scope && a.place == b.place && model.Same(a.key, b.key)
	})
}

var countType = model.Type{Kind: model.Number, Whole: true}

func (in *Input) typ() *model.Type {
	if in.def == nil {
		return &countType
	}
	return &in.def.Type
}

// Input looks up an address: tonnage, sheathed.colour, plate[bow].points, gun[2].facing, gun[Falconet].
func (d *Design) Input(address string) (*Input, error) {
	file := &source.File{Text: address}
	steps, mistake := syntax.ParseAddress(file.Whole())
	var in *Input
	if mistake == nil {
		in, mistake = resolve(d.rules.model, d.root().Scope.Block, file, steps, true)
	}
	if mistake != nil {
		mistake.Place = source.Place{}
		return nil, &Error{Problems: []Problem{problemOf(mistake)}, cause: ErrNoSuchInput}
	}
	in.Address, in.part = address, d.root().Scope
	return in, nil
}

// resolve follows an address from a block. A ruling is found only if rulings says so.
func resolve(rules *model.Ruleset, block *model.Block, file *source.File, steps []syntax.Step, rulings bool) (*Input, *source.Diagnostic) {
	in := &Input{rules: rules}
	for i, step := range steps {
		at := file.At(step.Name.Span)
		if block == nil {
			return nil, source.Errorf(at, "`%s` has nothing inside it", steps[i-1].Name.Text)
		}
		def := block.Members[step.Name.Key]
		if top := rules.Top.Block.Members[step.Name.Key]; def == nil && i == 0 && top != nil && top.Kind == model.Ruling {
			if def = top; !rulings {
				return nil, source.Errorf(at, "`%s` is a ruling", top.Name).Hintf("write `set %s = …`", top.Name)
			}
		}
		switch {
		case def == nil:
			return nil, noSuchChoice(rules, block, at, rulings && i == 0)
		case def.Kind == model.Part && def.Inner != nil:
			h, mistake := hopTo(rules, def.Inner.Scope, file, step.Key)
			if mistake != nil {
				return nil, mistake
			}
			in.route, in.def = append(in.route, h), nil
		case step.Key != nil:
			return nil, source.Errorf(at, "`%s` is not an inner part, so it takes no square brackets", def.Name)
		case def.Kind == model.Input || def.Kind == model.Option || def.Kind == model.Ruling || def.Kind == model.When && i+1 < len(steps):
			in.def = def
		case def.Kind == model.Part:
			return nil, source.Errorf(at, "a `%s` cannot hold another", def.Name)
		default:
			mistake := source.Errorf(at, "`%s` is worked out by the rules, so a design cannot set it", def.Name).Also(def.Place, "declared here")
			if def.Below != nil {
				mistake.Hintf("if the override was meant to change an input's default, write `override input %s = …`", def.Name)
			}
			return nil, mistake
		}
		block = def.Inner
	}
	return in, nil
}

func hopTo(rules *model.Ruleset, scope *model.Scope, file *source.File, key *syntax.RawList) (hop, *source.Diagnostic) {
	h := hop{scope: scope}
	if key == nil {
		return h, nil
	}
	at, first := file.At(key.Span), scope.FirstInput()
	if place, err := strconv.Atoi(at.Text()); err == nil && place > 0 && scope.Key == nil {
		h.place = place
		return h, nil
	}
	if first == nil {
		return h, source.Errorf(at, "a `%s` is picked by its place in the design, from 1", scope.Def.Name)
	}
	var mistake *source.Diagnostic
	if h.key, mistake = check.Literal(rules, at.Text(), first.Type, syntax.Point); mistake != nil {
		mistake.Place = at
	}
	return h, mistake
}

func matching(holder *eval.Held, h hop) (found []*eval.Held) {
	place := 0
	for _, part := range holder.Parts {
		if part.Scope != h.scope {
			continue
		}
		if place++; (h.place == 0 || h.place == place) && (h.key == nil || model.Same(firstGiven(part), h.key)) {
			found = append(found, part)
		}
	}
	return found
}

// selector returns the square brackets that pick a held part.
func selector(holder, held *eval.Held) string {
	if key := held.Scope.Key; key != nil {
		return "[" + Value{firstGiven(held), &key.Type}.Exact() + "]"
	}
	place := 0
	for _, part := range holder.Parts {
		if part.Scope == held.Scope {
			if place++; part == held {
				break
			}
		}
	}
	return fmt.Sprintf("[%d]", place)
}

// follow returns the part at the end of a route, and holds a keyed part that is not there yet.
func follow(held *eval.Held, route []hop) (*eval.Held, *source.Diagnostic) {
	for _, h := range route {
		found := matching(held, h)
		switch name := h.scope.Def.Name; {
		case len(found) == 1:
			held = found[0]
		case len(found) > 1:
			return nil, source.Errorf(source.Place{}, "the design holds more than one such `%s`", name).Hintf("pick one by its place, as in `%s[1]`", name)
		case h.scope.Key != nil && h.key != nil && h.key != any(model.None):
			held = holdNew(held, h)
		default:
			return nil, source.Errorf(source.Place{}, "the design holds no such `%s`", name)
		}
	}
	return held, nil
}

func holdNew(holder *eval.Held, h hop) *eval.Held {
	held := eval.NewHeld(h.scope)
	if holder.Parts = append(holder.Parts, held); h.key != nil {
		held.Given[h.scope.FirstInput().Unmodified().Slot] = h.key
	}
	return held
}

func setFirst(rules *model.Ruleset, held *eval.Held, text string) *source.Diagnostic {
	first := held.Scope.FirstInput()
	if first == nil {
		return source.Errorf(source.Place{}, "a `%s` has no input for this to set", held.Scope.Def.Name)
	}
	value, mistake := literalFor(rules, first, text, syntax.Point)
	held.Given[first.Unmodified().Slot] = value
	return mistake
}

// literalFor reads a design's choice. Only an input with a default can be none.
func literalFor(rules *model.Ruleset, def *model.Def, text string, mark syntax.DecimalMark) (any, *source.Diagnostic) {
	value, mistake := check.Literal(rules, text, def.Type, mark)
	if value == any(model.None) && (def.Formula == nil || def.Formula.Root.Op == model.Const && def.Formula.Root.Value != value) {
		return nil, source.Errorf(source.Place{}, "`%s` is not optional, so it cannot be none", def.Name)
	}
	return value, mistake
}

// Parse reads a value for the input, typed as in a design file.
func (in *Input) Parse(text string) (Value, error) { return in.ParseMarked(text, syntax.Point) }

// ParseMarked is Parse for a cell of a CSV file, whose numbers may have a decimal comma.
func (in *Input) ParseMarked(text string, mark syntax.DecimalMark) (Value, error) {
	def := in.def
	if def == nil {
		def = &model.Def{Name: in.Address, Type: countType}
	}
	value, mistake := literalFor(in.rules, def, text, mark)
	if mistake != nil {
		return Value{}, in.failure(mistake)
	}
	return Value{value, in.typ()}, nil
}

// Number returns a number, in the input's own unit, as a value for it. It is the zero Value if the input takes no number.
func (in *Input) Number(n *num.Num) Value {
	if !in.typ().Is(model.Number) {
		return Value{}
	}
	return Value{n, in.typ()}
}

// Put is Set for an input and a value that were looked up and parsed before. The zero Value takes the choice back.
func (d *Design) Put(in *Input, value Value) error {
	root := d.root()
	if in.part != root.Scope || !in.takes(value) {
		return in.failure(errOtherInput())
	}
	if in.route == nil && in.def.Kind != model.Ruling {
		root.Given[in.def.Unmodified().Slot] = value.v
		return nil
	}
	v, mistake := d.find(in)
	if mistake == nil {
		mistake = d.store(v, value.v)
	}
	return in.failure(mistake)
}

func (in *Input) takes(value Value) bool {
	return value.t == in.typ() || value.v == nil || model.Interchangeable(value.typ(), *in.typ())
}

func errOtherInput() *source.Diagnostic {
	return source.Errorf(source.Place{}, "this input or value belongs to other rules")
}

// failure returns a mistake, which may be nil, as an error about the input.
func (in *Input) failure(mistake *source.Diagnostic) error {
	if mistake == nil {
		return nil
	}
	mistake.Message = in.Address + ": " + mistake.Message
	return errorOf(mistake)
}

// find returns where the design keeps an input. For the count of a part that is not held, it adds a line for none.
func (d *Design) find(in *Input) (v eval.Varied, mistake *source.Diagnostic) {
	if in.def != nil {
		switch v.Def = in.def.Unmodified(); {
		case in.def.Kind == model.Ruling:
			v.Held = d.top
		case in.def == in.def.Scope.Key && in.route != nil:
			mistake = source.Errorf(source.Place{}, "a part's key cannot be changed")
		default:
			v.Held, mistake = follow(d.root(), in.route)
		}
		return v, mistake
	}
	last := in.route[len(in.route)-1]
	if v.Holder, mistake = follow(d.root(), in.route[:len(in.route)-1]); mistake != nil {
		return v, mistake
	}
	if len(matching(v.Holder, last)) == 0 && last.place == 0 && (last.scope.Key == nil || last.key != nil) {
		holdNew(v.Holder, last).Count = 0
	}
	v.Held, mistake = follow(v.Holder, in.route[len(in.route)-1:])
	return v, mistake
}

func (d *Design) store(v eval.Varied, value any) *source.Diagnostic {
	if v.Def != nil {
		v.Held.Given[v.Def.Slot] = value
		return nil
	}
	n, _ := value.(*num.Num)
	count, whole := cmp.Or(n, num.Zero).Int64()
	switch part := v.Held.Scope; {
	case !whole || count < 0:
		return source.Errorf(source.Place{}, "a count is a whole number, 0 or more")
	case count > 1 && part.Key != nil:
		return source.Errorf(source.Place{}, "there can be only one `%s` for each %s", part.Def.Name, part.Key.Name)
	}
	before := v.Held.Count
	if v.Held.Count = int(min(count, 2*MaxParts)); d.tooLarge() {
		v.Held.Count = before
		return tooManyParts()
	}
	return nil
}
