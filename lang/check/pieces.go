package check

import (
	"slices"
	"strings"

	"rules/lang/keys"
	"rules/lang/model"
)

// A change to some of a row's keys cuts the row in pieces. Each piece remembers the keys as
// written, and bounds are tightened on those, so cutting one row never alters another. Of a
// bound, the part that a tighter one covers is hidden, and shows again if that one is removed.

// writtenKeys are the keys of a row before any cut. Its pieces share them.
type writtenKeys struct {
	box   keys.Box
	texts []string
}

// tightBoxes returns the keys that each row matches: nil for one that is hidden.
func (t *table) tightBoxes() []keys.Box {
	var written []keys.Box
	for i, r := range t.rows {
		if i == 0 || r.written != t.rows[i-1].written {
			written = append(written, r.written.box)
		}
	}
	tight, boxes := keys.Tighten(written), make([]keys.Box, len(t.rows))
	for i, r := range t.rows {
		if i > 0 && r.written != t.rows[i-1].written {
			tight = tight[1:]
		}
		boxes[i] = tight[0].Within(r.box)
	}
	return boxes
}

// dropHidden takes out the pieces that no key leads to.
func (t *table) dropHidden() {
	if len(t.Keys) == 0 {
		return
	}
	var shown []*row
	for i, box := range t.tightBoxes() {
		if box != nil {
			shown = append(shown, t.rows[i])
		}
	}
	t.rows = shown
}

// split cuts the rows along a region's edges, and returns those inside it. A removal
// takes hidden pieces too, or they would fill the place that it clears.
func (t *table) split(region keys.Box, removing bool) (inside []*row) {
	// A bound that a row has means that row, not all that is on its side of the bound.
	var meansRow []int
	for i, r := range region {
		if r.Bound && slices.ContainsFunc(t.rows, func(other *row) bool { return other.written.box[i].Bound && other.written.box[i].Same(r) }) {
			meansRow = append(meansRow, i)
		}
	}
	rows, hit := make([]*row, 0, len(t.rows)+2), false
	for i, tight := range t.tightBoxes() {
		r := t.rows[i]
		rows = append(rows, r)
		within, outside := r.box.Split(region)
		if within == nil || slices.ContainsFunc(meansRow, func(key int) bool { return !r.written.box[key].Same(region[key]) }) {
			continue
		}
		shown := tight != nil && tight.Within(region) != nil
		if hit = hit || shown; !shown && !removing {
			continue
		}
		inside, r.box = append(inside, r), within
		for _, box := range slices.DeleteFunc(outside, t.holdsNoName) {
			piece := &row{new(*r.Row), r.written, box, r.cells, r.extended}
			rows, t.byRow[piece.Row] = append(rows, piece), piece
		}
	}
	if t.rows = rows; !hit {
		return nil
	}
	return inside
}

// holdsNoName reports whether a box lies between or beyond the names of a key.
func (t *table) holdsNoName(box keys.Box) bool {
	return slices.ContainsFunc(t.Keys, func(key *model.Column) bool {
		names := box[key.Index].Wholes()
		if key.Type.Kind == model.Number {
			return false
		}
		open := key.Type.Table != nil && key.Type.Table.Implied // a wildcard there also matches names that it does not list
		return names.Empty() || !open && keys.Box{names}.Within(keys.Box{key.Names()}) == nil
	})
}

// sortPieces puts the pieces of each row in the order of their keys.
func (t *table) sortPieces() {
	for rest := t.rows; len(rest) > 0; {
		end := 1
		for end < len(rest) && rest[end].written == rest[0].written {
			end++
		}
		slices.SortFunc(rest[:end], func(a, b *row) int { return keys.Compare(a.box, b.box) })
		rest = rest[end:]
	}
}

// betweenWholes reports whether a piece is only the fractions that a cut leaves between two counted keys.
func (r *row) betweenWholes() bool {
	return slices.ContainsFunc(r.Table.Keys, func(key *model.Column) bool { return key.Counted && r.Box[key.Index].Wholes().Empty() })
}

// trueName names a piece by the keys that it has kept. What is left of a wildcard among names is still `*`.
func (r *row) trueName() string {
	texts := slices.Clone(r.written.texts)
	for i, key := range r.Table.Keys {
		if !r.box[i].Same(r.written.box[i]) && !r.betweenWholes() && (key.Type.Kind == model.Number || r.box[i].Value() != nil) {
			texts[i] = r.KeyText(key)
		}
	}
	return strings.Join(texts, ", ")
}
