package serve

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"rules/cmd/internal/edit"
	"rules/lang/load"
	"rules/runtime"
)

// layerSwitch is a ruleset that the design uses, or could.
type layerSwitch struct {
	Title, Origin, Doc string
	On, Base           bool
}

// Layers lists the design's own layers, then the others that stand on its lowest.
func (b *bench) Layers() (switches []layerSwitch) {
	used := b.result.Design().Ruleset().Model().Layers
	for i, layer := range used {
		switches = append(switches, layerSwitch{layer.Title, layer.Origin, layer.Doc, true, i == 0})
	}
	for _, o := range b.folder.offers() {
		if o.Err != nil || o.Rules.Layers()[0].Origin != used[0].Origin {
			continue
		}
		layers := o.Rules.Model().Layers
		if top := layers[len(layers)-1]; !slices.ContainsFunc(switches, func(s layerSwitch) bool { return s.Origin == top.Origin }) {
			switches = append(switches, layerSwitch{Title: top.Title, Origin: top.Origin, Doc: top.Doc})
		}
	}
	return switches
}

// refTo returns how a design in a folder names the ruleset with an origin.
func (f *folder) refTo(origin, dir string) (string, error) {
	for _, o := range f.offers() {
		if o.Err == nil && o.Top().Origin == origin {
			return o.refFrom(dir), nil
		}
	}
	return "", fmt.Errorf("%s cannot be named from here; change the `use` line under Text", origin)
}

// switchLayer rewrites the `use` line with a layer on or off.
func (f *folder) switchLayer(d *draft, design *runtime.Design, a action) (text string, err error) {
	file := edit.New(d.Text, design)
	uses := file.Header().Uses
	if a.Value == "yes" {
		var ref string
		ref, err = f.refTo(a.Address, path.Dir(d.path()))
		uses = append(uses, ref)
	} else {
		uses, err = f.usesWithout(d, design.Ruleset().Model().Layers, a.Address)
	}
	if err != nil {
		return "", err
	}
	file.Use(uses...)
	if changed, err := f.library.Parse(d.path(), file.String()); changed == nil {
		return "", err
	}
	return file.String(), nil
}

// usesWithout drops a layer and those that stand on it. The layers that they stood on stay.
func (f *folder) usesWithout(d *draft, layers []*load.Layer, origin string) (uses []string, err error) {
	at := slices.IndexFunc(layers, func(l *load.Layer) bool { return l.Origin == origin })
	if at < 1 {
		return nil, errors.New("this layer cannot be switched off")
	}
	written := map[string]string{} // by origin, how the design already names a layer
	for _, ref := range edit.New(d.Text, nil).Header().Uses {
		fromTop := ref
		if (load.Ref{Text: ref}).IsPath() {
			fromTop = "/" + load.Join(path.Join(f.library.Dir, path.Dir(d.path())), ref)
		}
		if rules, err := f.library.Load(fromTop); err == nil {
			written[offer{Rules: rules}.Top().Origin] = ref
		}
	}
	kept := slices.DeleteFunc(slices.Clone(layers), func(l *load.Layer) bool { return l.Extends(layers[at]) })
	for _, layer := range kept {
		ref, named := written[layer.Origin]
		if implied := slices.ContainsFunc(kept, func(l *load.Layer) bool { return l != layer && l.Extends(layer) }); !named && implied {
			continue
		} else if !named {
			if ref, err = f.refTo(layer.Origin, path.Dir(d.path())); err != nil {
				return nil, err
			}
		}
		uses = append(uses, ref)
	}
	return uses, nil
}
