package serve

import (
	"slices"
	"strconv"
	"strings"

	"rules/lang/model"
	"rules/runtime"
)

// mostInMenu is the most values that a plain menu holds. More get a picker with a search.
const mostInMenu = 16

// form is the controls for all that a design can choose.
type form struct {
	Root    *part
	Rulings []*field
	Missing []*field

	fields map[string]*field // by address, as are the rest
	parts  map[string]*part
	kinds  map[string]*kind
}

// part is the part designed, or one that is held.
type part struct {
	*runtime.Form
	Key     *field   // what it is held by, or nil
	Main    []*field // its chief inputs; for a held part, no more than fit on its line
	More    []*field
	Options []*field
	Kinds   []*kind
	Typed   string // its count
	Notes   []note
	holder  *part
}

// kind is the inner parts of one kind that a part holds, and the way to add one.
type kind struct {
	Def     *model.Def
	Address string
	Held    []*part
	Free    []*model.Row // the keys not yet taken, if there are few
	Adding  string       // "keys", "picker", "typed" or "button"
}

// note is something said beside a control.
type note struct {
	Severity runtime.Severity
	Message  string
}

func newForm(result *runtime.Result) *form {
	f := &form{fields: map[string]*field{}, parts: map[string]*part{}, kinds: map[string]*kind{}}
	root, rulings := result.Form()
	for _, ruling := range rulings {
		f.fields[ruling.Address] = newField(ruling)
		f.Rulings = append(f.Rulings, f.fields[ruling.Address])
	}
	f.Root = f.addPart(root, nil)
	return f
}

func (f *form) addPart(held *runtime.Form, holder *part) *part {
	p := &part{Form: held, Typed: strconv.Itoa(held.Count), holder: holder}
	f.parts[p.Address] = p
	options := map[*model.Def]*field{}
	var shown []*field
	for _, input := range held.Fields {
		if input.Available || input.Chosen {
			c := newField(input)
			c.owner, f.fields[c.Address], shown = p, c, append(shown, c)
			if c.Def.Kind == model.Option {
				options[c.Def] = c
			}
			if c.Missing() {
				f.Missing = append(f.Missing, c)
			}
		}
	}
	for _, c := range shown {
		p.place(c, options)
	}
	for _, def := range held.Scope.Parts {
		if def.Inner != nil {
			p.Kinds = append(p.Kinds, f.addKind(p, def))
		}
	}
	return p
}

// place puts a control under the option that it belongs to, or else among the part's own.
func (p *part) place(c *field, options map[*model.Def]*field) {
	const onOneLine = 2
	for guard := c.Def.Guard; guard != nil; guard = guard.Guard {
		if option := options[guard]; option != nil {
			option.Inner = append(option.Inner, c)
			return
		}
	}
	switch {
	case c.Def.Kind == model.Option:
		p.Options = append(p.Options, c)
	case p.holder != nil && c.Def == p.Scope.Key:
		p.Key = c
	case c.Def.Unmodified().Formula == nil, p.isBasic(c.Def) && (p.holder == nil || len(p.Main) < onOneLine):
		p.Main = append(p.Main, c)
	default:
		p.More = append(p.More, c)
	}
}

func (f *form) addKind(holder *part, def *model.Def) *kind {
	k, scope := &kind{Def: def, Address: strings.TrimPrefix(holder.Address+"."+def.Name, "."), Adding: "button"}, def.Inner.Scope
	f.kinds[k.Address] = k
	for _, held := range holder.Parts {
		if held.Scope == scope {
			k.Held = append(k.Held, f.addPart(held, holder))
		}
	}
	first := scope.FirstInput()
	switch named := first != nil && first.Type.Is(model.RowOf); {
	case named && scope.Key != nil && len(first.Type.Table.Rows) <= mostInMenu:
		k.Adding = "keys"
		k.Free = slices.DeleteFunc(slices.Clone(first.Type.Table.Rows), func(row *model.Row) bool {
			return slices.ContainsFunc(k.Held, func(p *part) bool { return p.Name == row.Name })
		})
	case named:
		k.Adding = "picker"
	case scope.Key != nil:
		k.Adding = "typed"
	}
	return k
}

// isBasic picks, of a part with many inputs, those that its sheet shows.
func (p *part) isBasic(input *model.Def) bool {
	const few = 12
	inputs, onSheet := 0, false
	for _, def := range p.Scope.Inputs {
		if def.Kind == model.Input && def.Guard == nil {
			inputs++
		}
	}
	for _, section := range p.Scope.Sheet {
		onSheet = onSheet || slices.ContainsFunc(section.Items, func(item *model.Item) bool { return item.Formula.Root.Def == input })
	}
	return inputs <= few || onSheet || input == p.Scope.FirstInput()
}

// Summary says what is chosen among the controls that are folded away.
func (p *part) Summary() string {
	var chosen []string
	for _, c := range slices.Concat(p.More, p.Options) {
		if c.Control == "switch" && c.On() {
			chosen = append(chosen, c.Label)
		} else if c.Chosen {
			chosen = append(chosen, c.Label+": "+c.Value.String())
		}
	}
	return strings.Join(chosen, " · ")
}

func (f *form) showRefusals(refused map[string]refusal) {
	for address, r := range refused {
		said := note{runtime.SeverityError, "Not applied: " + r.Message}
		if c := f.fields[address]; c != nil {
			c.Typed, c.Involved = r.Typed, said.Severity
			c.say(said)
		} else if p := f.parts[address]; p != nil {
			p.Typed, p.Notes = r.Typed, append(p.Notes, said)
		}
	}
}
