package blk

import (
	"slices"
	"strconv"
	"strings"

	"rules/lang/model"
	"rules/lang/syntax"
	"rules/stdlib/num"
)

var engineCodes = map[string]string{
	"0": "Fusion", "1": "ICE", "2": "XL Fusion", "3": "XXL Fusion", "4": "Light Fusion",
	"5": "Compact Fusion", "6": "Fuel Cell", "7": "Fission", "8": "None",
}

var armorCodes = map[string]string{
	"0": "Standard", "1": "Ferro-Fibrous", "2": "Reactive", "3": "Reflective", "4": "Hardened",
	"5": "Light Ferro-Fibrous", "6": "Heavy Ferro-Fibrous", "8": "Vehicular Stealth", "16": "Ferro-Lamellor",
	"22": "Vehicular Stealth", "23": "Anti-Penetrative Ablation", "26": "Ballistic-Reinforced",
}

const patchworkCode = "7"

// clanTechCodes are the values of <armor_tech> that mean Clan armor.
var clanTechCodes = []string{"2", "6", "8", "10"}

// isCombatVehicle reports any other kind of unit, whose remaining blocks would only give misleading errors.
func (r *reader) isCombatVehicle() bool {
	unit := r.optional("UnitType", "")
	switch kind := strings.ToLower(unit.text); {
	case kind == "tank" || kind == "vtol" || kind == "naval":
		return true
	case kind == "":
		r.fail(unit, "this is not a MegaMek vehicle: the file gives no <UnitType>")
	case strings.Contains(kind, "support"):
		r.fail(unit, "a %s is a support vehicle, built by other rules; only combat vehicles can be read", unit.text)
	default:
		r.fail(unit, "a unit of type %q is not a combat vehicle; only Tank, VTOL and Naval can be read", unit.text)
	}
	return false
}

func (r *reader) readChassis() {
	r.design.name = strings.TrimSpace(r.required("Name", "").text + " " + r.optional("Model", "").text)

	tech := strings.ToLower(r.required("type", "IS").text)
	r.clan = strings.HasPrefix(tech, "clan") || strings.HasPrefix(tech, "mixed (clan")
	if r.clan {
		r.design.set("tech", "Clan")
	}

	motion := r.required("motion_type", "Tracked")
	motive := r.catalog.table("motive_types").Find(motion.text)
	if motive == nil {
		r.fail(motion, "%q is not a motive type of a combat vehicle", motion.text)
		return
	}
	tonnage := r.number(r.required("tonnage", "1"))
	r.design.set("motive_type", motive.Name)
	r.design.set("tonnage", tonnage+" t")
	r.design.set("cruise", r.whole(r.required("cruiseMP", "0")))
	r.design.set("engine", r.engine())

	tons, _ := num.Parse(tonnage) // number has checked it
	r.readArmor(hullLocations(motive, tons))

	if seats := r.whole(r.optional("extra_seats", "0")); seats != "0" {
		r.design.set("extra_seats", seats)
	}
	if structure := r.optional("internal_type", "0"); structure.text != "0" && structure.text != "-1" {
		r.fail(structure, "<internal_type> %s is not the standard structure, the only one that a combat vehicle has", structure.text)
	}
	r.readOptions(strings.HasPrefix(tech, "mixed"))
}

func (r *reader) readOptions(mixed bool) {
	if mixed {
		r.design.choose("mixed_tech")
	}
	if r.has("trailer") {
		r.design.choose("trailer")
	}
	if r.has("hasNoControlSystems") {
		r.design.choose("no_controls")
	}
	if !r.has("omni") {
		return
	}
	var fixed []string
	for _, mount := range []struct{ tag, input string }{
		{"baseChassisTurretWeight", "fixed_turret"},
		{"baseChassisTurret2Weight", "fixed_front_turret"},
		{"baseChassisSponsonPintleWeight", "fixed_sponsons"},
	} {
		// MegaMek writes 0 or less for a weight that is not fixed.
		if tons := r.number(r.optional(mount.tag, "0")); tons != "0" && tons[0] != '-' {
			fixed = append(fixed, mount.input+" = "+tons+" t")
		}
	}
	r.design.choose("omni", fixed...)
}

func (r *reader) engine() string {
	code := r.optional("engine_type", "0")
	name, ok := engineCodes[code.text]
	if !ok {
		r.fail(code, "<engine_type> %s is not an engine of a combat vehicle", code.text)
	}
	switch flag := r.optional("clan_engine", strconv.FormatBool(r.clan)); strings.ToLower(flag.text) {
	case "true":
		return r.catalog.clanVersion("engines", name)
	case "false":
	default:
		r.fail(flag, "<clan_engine> is true or false, not %q", flag.text)
	}
	return name
}

// hullLocations gives the order of the <armor> block, up to its turrets.
func hullLocations(motive *model.Row, tonnage *num.Num) []string {
	switch {
	case motive.Name == "VTOL":
		return []string{"front", "right", "left", "rear", "rotor"}
	case isSuperheavy(motive, tonnage):
		return []string{"front", "front right", "front left", "rear right", "rear left", "rear"}
	default:
		return []string{"front", "right", "left", "rear"}
	}
}

// readArmor also sets the number of turrets, of which the number of armor values is the only sign.
func (r *reader) readArmor(hull []string) {
	points := r.values("armor")
	turrets := len(points) - len(hull)
	if turrets < 0 || turrets > 2 {
		var first line
		if len(points) > 0 {
			first = points[0]
		}
		r.fail(first, "<armor> has %d values, and needs %d (%s) plus one for each turret", len(points), len(hull), strings.Join(hull, ", "))
		return
	}

	code := r.optional("armor_type", "0")
	if code.text != patchworkCode {
		r.design.set("armor_type", r.armorType(code, "armor_tech"))
	}
	if turrets > 0 {
		r.design.set("turrets", strconv.Itoa(turrets))
	}
	for i, location := range slices.Concat(hull, []string{"turret", "front turret"}[:turrets]) {
		settings := []string{"points = " + r.whole(points[i])}
		if code.text == patchworkCode {
			settings = append(settings, "type = "+syntax.Quote(r.patchType(location)))
		}
		r.design.hold("armor", strings.ReplaceAll(location, " ", "_"), settings...)
	}
}

func (r *reader) patchType(location string) string {
	if location == "turret" && r.has("rear turret_armor_type") {
		location = "rear turret"
	}
	return r.armorType(r.required(location+"_armor_type", "0"), location+"_armor_tech")
}

func (r *reader) armorType(code line, techTag string) string {
	name, ok := armorCodes[code.text]
	if !ok {
		r.fail(code, "armor type %s is not an armor of a combat vehicle", code.text)
	}
	clan := r.clan
	if tech := r.optional(techTag, "").text; tech != "" {
		clan = slices.Contains(clanTechCodes, tech) || strings.HasPrefix(strings.ToLower(tech), "clan")
	}
	if clan {
		return r.catalog.clanVersion("armor_types", name)
	}
	return name
}

var bayTypes = map[string]string{"troopspace": "Infantry", "cargobay": "Cargo", "insulatedcargobay": "Insulated Cargo"}

// readBays reads lines of the form kind:tons[:doors…][:omni].
func (r *reader) readBays() {
	for _, l := range r.values("transporters") {
		text, pod := cutSuffixFold(l.text, ":omni")
		fields := strings.Split(strings.ToLower(text), ":")
		kind := strings.TrimSpace(fields[0])
		if strings.HasPrefix(kind, "battlearmorhandles") { // every omni has them, at no cost
			continue
		}
		name, ok := bayTypes[kind]
		if !ok || len(fields) < 2 {
			r.fail(l, "unknown transporter %q; troopspace:TONS, cargobay:TONS:DOORS and insulatedcargobay:TONS:DOORS can be read", l.text)
			continue
		}
		field := func(i int) line { return line{strings.TrimSpace(fields[i]), l.number} }
		settings := []string{"capacity = " + r.number(field(1)) + " t"}
		if kind != "troopspace" && len(fields) > 2 {
			settings = append(settings, "doors = "+r.whole(field(2)))
		}
		if pod {
			settings = append(settings, "pod")
		}
		r.design.hold("bay", syntax.Quote(name), settings...)
	}
}
