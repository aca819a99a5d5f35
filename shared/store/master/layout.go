package master

import (
	"slices"

	"github.com/tributary-mdm/tributary/shared/format/column"
)

// Detail is a set of the store's own columns, for a reader to choose from.
// Owner, Commit, Roles and MergedInto are always read.
type Detail uint

// The details.
const (
	// VIDs is each record's own VID.
	VIDs Detail = 1 << iota
	// Stamps is the delta IDs and dates of records and keys.
	Stamps
	// KeyValues is the value alone of each contribution's custom key.
	KeyValues
	restOfKeys
	// Origins is each contribution's ID and system.
	Origins
	// Feeds is Via and Feed.
	Feeds
	digests
	// Parents is each relationship's parent key.
	Parents
	// Lineage is the rest of what an Entity needs.
	Lineage

	// Keys is each contribution's custom key and its status.
	Keys = KeyValues | restOfKeys
	// Loads is Via, Feed and Digest.
	Loads = Feeds | digests
	// Everything is all of them.
	Everything = Lineage<<1 - 1
)

// ownColumn ties one of the store's own Parquet columns to its place in a Table.
type ownColumn struct {
	name   string
	detail Detail
	ints   func(*Table) *column.Ints
	text   func(*Table) **column.Text
}

const (
	ownerColumn = "owner_vid"
	rolesColumn = "row_roles"
	vidColumn   = "record_vid"
)

// ownColumns is in file order, with those that are read together side by side.
// No name can clash with a field's, which ends in __v or __c.
var ownColumns = []ownColumn{
	{ownerColumn, 0, func(t *Table) *column.Ints { return &t.Owner }, nil},
	{"owner_commit", 0, func(t *Table) *column.Ints { return &t.Commit }, nil},
	{rolesColumn, 0, func(t *Table) *column.Ints { return &t.Roles }, nil},
	{"merged_into", 0, func(t *Table) *column.Ints { return &t.MergedInto }, nil},
	{vidColumn, VIDs, func(t *Table) *column.Ints { return &t.VID }, nil},
	{"record_delta", Stamps, func(t *Table) *column.Ints { return &t.Delta }, nil},
	{"record_created", Stamps, func(t *Table) *column.Ints { return &t.Created }, nil},
	{"record_modified", Stamps, func(t *Table) *column.Ints { return &t.Modified }, nil},
	{"key_delta", Stamps, func(t *Table) *column.Ints { return &t.KeyDelta }, nil},
	{"key_created", Stamps, func(t *Table) *column.Ints { return &t.KeyCreated }, nil},
	{"key_modified", Stamps, func(t *Table) *column.Ints { return &t.KeyModified }, nil},
	{"key_source", Keys, nil, func(t *Table) **column.Text { return &t.KeySource }},
	{"key_item", Keys, nil, func(t *Table) **column.Text { return &t.KeyItem }},
	{KeyValueColumn, KeyValues, nil, func(t *Table) **column.Text { return &t.KeyValue }},
	{"key_status", Keys, nil, func(t *Table) **column.Text { return &t.KeyStatus }},
	{"source_id", Origins, func(t *Table) *column.Ints { return &t.ID }, nil},
	{"source_system", Origins, nil, func(t *Table) **column.Text { return &t.System }},
	{"source_via", Feeds, func(t *Table) *column.Ints { return &t.Via }, nil},
	{"source_feed", Feeds, nil, func(t *Table) **column.Text { return &t.Feed }},
	{"source_digest", digests, func(t *Table) *column.Ints { return &t.Digest }, nil},
	{"source_changed", Lineage, func(t *Table) *column.Ints { return &t.Changed }, nil},
	{"source_field_changes", Lineage, nil, func(t *Table) **column.Text { return &t.FieldChanges }},
	{"source_former_vid", Lineage, func(t *Table) *column.Ints { return &t.Former }, nil},
	{"source_slot", Lineage, func(t *Table) *column.Ints { return &t.Slot }, nil},
	{"parent_object", Parents, nil, func(t *Table) **column.Text { return &t.ParentObject }},
	{"parent_source", Parents, nil, func(t *Table) **column.Text { return &t.ParentSource }},
	{"parent_item", Parents, nil, func(t *Table) **column.Text { return &t.ParentItem }},
	{"parent_key", Parents, nil, func(t *Table) **column.Text { return &t.ParentKey }},
}

// StoredColumn is one of the store's own columns, which a part's file has besides its object's fields.
type StoredColumn struct {
	Name string
	// Integer columns are 64 bits wide. The others are text.
	Integer bool
}

// StoredColumns returns them all. A file lacks those that are blank throughout.
func StoredColumns() []StoredColumn {
	columns := make([]StoredColumn, len(ownColumns))
	for i, c := range ownColumns {
		columns[i] = StoredColumn{Name: c.name, Integer: c.ints != nil}
	}
	return columns
}

func findOwnColumn(name string) (ownColumn, bool) {
	at := slices.IndexFunc(ownColumns, func(c ownColumn) bool { return c.name == name })
	if at < 0 {
		return ownColumn{}, false
	}
	return ownColumns[at], true
}

// batch returns the table as it is stored, without its blank columns.
func (t *Table) batch() *column.Batch {
	b := &column.Batch{Rows: t.Rows}
	for _, c := range ownColumns {
		if c.ints != nil && *c.ints(t) != nil {
			b.AddInts(c.name, *c.ints(t))
		} else if c.text != nil && !(*c.text(t)).Blank() {
			b.AddText(c.name, *c.text(t))
		}
	}
	for i, values := range t.Fields {
		if !values.Blank() {
			b.AddText(t.Object.Fields[i].Name, values)
		}
	}
	return b
}

// fill sets the table's columns from a stored batch.
func (t *Table) fill(b *column.Batch) {
	t.Rows = b.Rows
	for _, stored := range b.Columns {
		if c, ok := findOwnColumn(stored.Name); ok && c.ints != nil {
			*c.ints(t) = stored.Ints
		} else if ok {
			*c.text(t) = stored.Text
		} else if field, ok := t.Object.Field(stored.Name); ok {
			t.Fields[field.Index] = stored.Text
		}
	}
}
