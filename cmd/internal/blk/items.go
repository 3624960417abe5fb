package blk

import (
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rules/lang/syntax"
)

// locations maps the first words of an equipment block's tag to the ruleset's location.
var locations = map[string]string{
	"body": "body", "front": "front", "right": "right", "left": "left", "rear": "rear", "rotor": "rotor",
	"front right": "front_right", "front left": "front_left", "rear right": "rear_right", "rear left": "rear_left",
	"turret": "turret", "rear turret": "turret", "front turret": "front_turret",
}

// mostItems is far above any real vehicle, and keeps linking quick.
const mostItems = 1000

// mount is one line of an equipment block.
type mount struct {
	item
	line         line
	size         string
	pod, sponson bool

	addon   string // of a weapon
	guns    int    // of a machine gun array
	arrayed bool   // of a machine gun
}

func (r *reader) readItems() {
	for _, tag := range r.tags {
		place, ok := strings.CutSuffix(tag, " equipment")
		if !ok {
			continue
		}
		lines := r.values(tag)
		location, ok := locations[place]
		if !ok && len(lines) > 0 {
			r.fail(r.blocks[tag][0].tag, "%q is not a location of a combat vehicle", place)
			continue
		}
		if len(lines) > mostItems {
			r.fail(lines[mostItems], "one location can list at most %d items", mostItems)
			continue
		}
		var mounts []*mount
		for _, l := range lines {
			if m, ok := r.mount(l); ok {
				mounts = append(mounts, m)
			}
		}
		r.link(mounts)
		for _, m := range mounts {
			if m.part != "addon" && !m.has("implied") {
				r.design.hold(m.part, syntax.Quote(m.Name), m.settings(location)...)
			}
		}
	}
}

var (
	sizeSuffix = regexp.MustCompile(`(?i):SIZE:([^:]*)$`)
	// Older files put the size in the name: "Cargo (2 tons)", "Ladder (20m)", "CommsGear:3".
	sizeInName = regexp.MustCompile(`(?i)^(.+?)(?: \(([\d.]+) ?(?:tons?|m)\)|:([\d.]+))$`)
)

// mount reads an item's name and the suffixes after it.
func (r *reader) mount(l line) (*mount, bool) {
	m := &mount{line: l, size: "1"}
	name := l.text
	if strings.Contains(name, ":") {
		if match := sizeSuffix.FindStringSubmatch(name); match != nil {
			name, m.size = strings.TrimSuffix(name, match[0]), r.number(line{match[1], l.number})
		}
	}
	name, m.pod = cutSuffixFold(name, ":OMNI")
	name, m.sponson = cutSuffixFold(name, "(ST)")
	if _, pintle := cutSuffixFold(name, "(PT)"); pintle {
		r.fail(l, "%q is on a pintle mount, which only support vehicles have", l.text)
		return nil, false
	}
	for _, facing := range []string{"(R)", "(FL)", "(FR)", "(RL)", "(RR)"} { // a facing changes no number
		name, _ = cutSuffixFold(name, facing)
	}

	var ok bool
	if m.item, ok = r.catalog.item(name); ok {
		return m, true
	}
	if m.item, ok = r.catalog.item(r.techPrefix() + name); ok {
		return m, true
	}
	if match := sizeInName.FindStringSubmatch(name); match != nil {
		if m.item, ok = r.catalog.item(match[1]); ok && m.has("sized") {
			m.size = r.number(line{match[2] + match[3], l.number})
			return m, true
		}
	}
	r.unknownItem(l, name)
	return nil, false
}

// techPrefix is what MegaMek puts before a name that it does not know.
func (r *reader) techPrefix() string {
	if r.clan {
		return "Clan "
	}
	return "IS "
}

func (r *reader) unknownItem(l line, name string) {
	if r.full() {
		return
	}
	r.fail(l, "unknown item %q", name)
	hint := "a house rule can add it to a table of items; name that layer with --with"
	if nearest := r.catalog.nearestItem(name); nearest != "" {
		hint = "did you mean `" + nearest + "`? If not, " + hint
	}
	r.problems[len(r.problems)-1].Hint = hint
}

func cutSuffixFold(text, suffix string) (string, bool) {
	if at := len(text) - len(suffix); at >= 0 && strings.EqualFold(text[at:], suffix) {
		return strings.TrimSpace(text[:at]), true
	}
	return text, false
}

// link makes the connections that the order of one location's items implies.
func (r *reader) link(mounts []*mount) {
	for i, m := range mounts {
		switch {
		case m.has("mg_array"):
			m.guns = claimGuns(mounts, m.ammoGroup())
		case m.part == "addon":
			candidates := slices.All(mounts)
			if m.fits() == "laser" { // an insulator or pulse module follows its laser
				candidates = slices.Backward(mounts[:i])
			}
			if !attach(m, candidates) {
				r.fail(m.line, "%s has no weapon in its location to serve", m.Name)
			}
		}
	}
}

// attach fits an add-on to the first candidate that takes it and has none.
func attach(addon *mount, candidates iter.Seq2[int, *mount]) bool {
	for _, weapon := range candidates {
		if weapon.addon == "" && weapon.has(addon.fits()) {
			weapon.addon = addon.Name
			return true
		}
	}
	return false
}

// claimGuns gives an array the first unbroken run of free machine guns of its kind, and counts them.
func claimGuns(mounts []*mount, ammoGroup string) int {
	const most = 4
	guns := 0
	for _, m := range mounts {
		if guns < most && !m.arrayed && m.ammoGroup() == ammoGroup && m.has("machine_gun") {
			m.arrayed = true
			guns++
		} else if guns > 0 {
			break
		}
	}
	return guns
}

// settings gives what goes between the item's braces in the design.
func (m *mount) settings(location string) []string {
	var settings []string
	if location != "body" || m.part == "weapon" {
		settings = append(settings, "location = "+location)
	}
	if m.addon != "" {
		settings = append(settings, "addon = "+syntax.Quote(m.addon))
	}
	if m.has("mg_array") {
		settings = append(settings, "guns = "+strconv.Itoa(m.guns))
	}
	if m.has("sized") { // MegaMek ignores the size of anything else
		settings = append(settings, "size = "+m.size)
	}
	if m.sponson && m.part != "ammo" {
		settings = append(settings, "sponson")
	}
	if m.pod {
		settings = append(settings, "pod")
	}
	return settings
}
