package master

import (
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/tributary-mdm/tributary/shared/format/column"
)

// A chunk within both limits is smaller as JSON than the footers of its Parquet files would be.
const (
	inlineRows  = 40
	inlineBytes = 8 << 10
)

// InlineTable is a table's stored columns, for a part that is too small to deserve files.
// A column whose rows all have one value has it once, apart from the roles, which so give the number of rows.
type InlineTable struct {
	Ints map[string][]int64  `json:"ints"`
	Text map[string][]string `json:"text"`
}

// inline returns a small chunk's tables by object, or nil if it needs files.
func (c *Chunk) inline() map[string]InlineTable {
	tables := map[string]InlineTable{}
	rows := 0
	bytes := 0
	for _, t := range c.Tables {
		if t.Rows == 0 {
			continue
		}
		batch := t.batch()
		rows += t.Rows
		for _, stored := range batch.Columns {
			bytes += stored.Text.Bytes()
		}
		if rows > inlineRows || bytes > inlineBytes {
			return nil
		}
		table, ok := inlineTableOf(batch)
		if !ok {
			return nil
		}
		tables[t.Object.Name] = table
	}
	return tables
}

// inlineTableOf fails on text that is not UTF-8, which JSON would alter.
func inlineTableOf(batch *column.Batch) (InlineTable, bool) {
	t := InlineTable{Ints: map[string][]int64{}, Text: map[string][]string{}}
	for _, c := range batch.Columns {
		if c.Ints != nil {
			t.Ints[c.Name] = shortened(c.Ints)
			continue
		}
		for row := range c.Text.Len() {
			if !utf8.ValidString(c.Text.At(row)) {
				return t, false
			}
			t.Text[c.Name] = append(t.Text[c.Name], c.Text.At(row))
		}
		t.Text[c.Name] = shortened(t.Text[c.Name])
	}
	t.Ints[rolesColumn] = batch.Ints(rolesColumn)
	return t, true
}

func shortened[T comparable](values []T) []T {
	if slices.ContainsFunc(values, func(value T) bool { return value != values[0] }) {
		return values
	}
	return values[:1]
}

func lengthened[T any](values []T, rows int) []T { return slices.Repeat(values, rows/len(values)) }

// batch returns the rows of the entities with some sorted VIDs, or of all if those are nil.
func (t InlineTable) batch(vids []int64) *column.Batch {
	all := &column.Batch{}
	count := len(t.Ints[rolesColumn])
	for _, name := range slices.Sorted(maps.Keys(t.Ints)) {
		all.AddInts(name, lengthened(t.Ints[name], count))
	}
	for _, name := range slices.Sorted(maps.Keys(t.Text)) {
		all.AddText(name, column.TextOf(lengthened(t.Text[name], count)...))
	}
	var rows []int32
	for row, owner := range all.Ints(ownerColumn) {
		if vids == nil || has(vids, owner) {
			rows = append(rows, int32(row))
		}
	}
	if len(rows) == 0 {
		return &column.Batch{}
	}
	return all.Take(rows)
}
