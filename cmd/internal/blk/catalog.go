package blk

import (
	"slices"

	"rules/lang/model"
	"rules/lang/source"
	"rules/stdlib/num"
)

// catalog answers from the ruleset's tables. Players edit those, so any table or column may be missing.
type catalog struct{ rules *model.Ruleset }

// itemTables are searched in order. Ammunition is last, because a bin has the name of its weapon.
var itemTables = []struct{ table, part string }{
	{"weapons", "weapon"}, {"equipment_types", "equipment"}, {"addons", "addon"}, {"ammunition", "ammo"},
}

// item is a row of one of the itemTables.
type item struct {
	*model.Row
	part string
}

func (c catalog) table(name string) *model.Table {
	if def := c.rules.Top.Block.Members[name]; def != nil && def.Table != nil {
		return def.Table
	}
	return &model.Table{}
}

func (c catalog) item(name string) (item, bool) {
	for _, t := range itemTables {
		if row := c.table(t.table).Find(name); row != nil {
			return item{row, t.part}, true
		}
	}
	return item{}, false
}

// nearestItem gives the name or alias that an unknown one is likely a slip for, or "".
func (c catalog) nearestItem(name string) string {
	var names []string
	for _, t := range itemTables {
		for _, row := range c.table(t.table).Rows {
			names = append(append(names, row.Name), row.Aliases...)
		}
	}
	return source.Nearest(name, names)
}

// clanVersion gives the Clans' own row, where they have one.
func (c catalog) clanVersion(table, name string) string {
	if row := c.table(table).Find("Clan " + name); row != nil {
		return row.Name
	}
	return name
}

func cell(row *model.Row, column string) any {
	for _, c := range row.Table.Columns {
		if c.Name == column {
			return row.Cells[c.Index].Value
		}
	}
	return nil
}

func isSuperheavy(motive *model.Row, tonnage *num.Num) bool {
	limit, ok := cell(motive, "limit").(*num.Num)
	return ok && num.Cmp(tonnage, limit) > 0
}

func (i item) has(trait string) bool {
	traits, ok := cell(i.Row, "traits").(*model.List)
	return ok && slices.ContainsFunc(traits.Items, func(t any) bool { return rowName(t) == trait })
}

// fits gives the trait of the weapons that an add-on serves.
func (i item) fits() string { return rowName(cell(i.Row, "fits")) }

func (i item) ammoGroup() string {
	group, _ := cell(i.Row, "ammo_group").(string)
	return group
}

func rowName(value any) string {
	if row, ok := value.(*model.Row); ok {
		return row.Name
	}
	return ""
}
