// Package table holds rows as numbers: each distinct normal form gets an id, so
// that most comparisons never touch text.
package table

import (
	"runtime"
	"slices"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/lang/normal"
)

// Field describes one field of the rows.
type Field struct {
	// Name is the field's column in its batch.
	Name string
	// Child names the child object that holds the field, and is empty for the entity's own.
	Child string
	Kind  normal.Kind
	Multi bool
	// Dictionary numbers the field's set of ids. Fields whose values get
	// swapped share one, and must then be of one Kind.
	Dictionary int
}

// Ordinary is the most rows of a table for which speed matters more than memory.
const Ordinary = 2 << 20

// listed marks a cell that holds a position in lists rather than an id.
const listed = 1 << 31

// Table is one country's rows.
type Table struct {
	Rows int
	// Whole counts the rows of the table that this one is a part of, or is Rows.
	Whole  int
	Fields []Field
	// cells holds width cells per row, so that a row is one read from memory.
	cells []uint32
	width int
	// columns gives each field's place in a row, or -1 if it has no values at all.
	columns []int
	// lists holds, per field, runs of a length and that many ids.
	lists [][]uint32
	// texts holds each dictionary's normal forms by id. Id 0 is blank.
	texts []column.Text
}

var blank = []uint32{0}

// Values returns a row's ids for a field: at least one, and possibly zeros. The
// fields of one child object list their values in the same order.
func (t *Table) Values(row int32, field int) []uint32 {
	place := t.columns[field]
	if place < 0 {
		return blank
	}
	at := int(row)*t.width + place
	if t.cells[at]&listed == 0 {
		return t.cells[at : at+1]
	}
	return list(t.lists[field], t.cells[at])
}

func list(lists []uint32, cell uint32) []uint32 {
	return lists[cell-listed+1:][:lists[cell-listed]]
}

// First returns a row's first id for a field.
func (t *Table) First(row int32, field int) uint32 {
	place := t.columns[field]
	if place < 0 {
		return 0
	}
	cell := t.cells[int(row)*t.width+place]
	if cell&listed != 0 {
		return t.lists[field][cell-listed+1]
	}
	return cell
}

// Sole returns a row's id for a filled field. If the row has several it returns 0, and 1 as several.
func (t *Table) Sole(row int32, field int) (id, several uint32) {
	cell := t.cells[int(row)*t.width+t.columns[field]]
	several = cell / listed
	return cell & (several - 1), several
}

// Fetch reads the ends of a row, to bring it into the processor's cache.
func (t *Table) Fetch(row int32) uint32 {
	if t.width == 0 {
		return 0
	}
	cells := t.cells[int(row)*t.width:][:t.width]
	return cells[0] + cells[len(cells)-1]
}

// At returns the i-th of a field's values, or 0 past their end.
func At(values []uint32, i int) uint32 {
	if i >= len(values) {
		return 0
	}
	return values[i]
}

// Filled reports whether any row has a value for the field.
func (t *Table) Filled(field int) bool { return t.columns[field] >= 0 }

// Dictionary returns the normal forms of a field's ids.
func (t *Table) Dictionary(field int) *column.Text { return &t.texts[t.Fields[field].Dictionary] }

// Together reports whether two fields' values pair up, as those of one child row do.
func (t *Table) Together(a, b int) bool {
	return a == b || t.Fields[a].Child != "" && t.Fields[a].Child == t.Fields[b].Child
}

// Leads reports whether fields[i] is the first of the fields that go together with it.
func (t *Table) Leads(fields []int, i int) bool {
	return !slices.ContainsFunc(fields[:i], func(earlier int) bool { return t.Together(earlier, fields[i]) })
}

// Count returns how many sets of values a row has for those fields that go together with lead.
func (t *Table) Count(row int32, fields []int, lead int) int {
	count := 1
	for _, field := range fields {
		if len(t.lists[field]) > 0 && t.Together(lead, field) {
			count = max(count, len(t.Values(row, field)))
		}
	}
	return count
}

// Reclaim is called between two steps that each need memory for every row. For a
// large table it collects the first one's at once, so that the second can have it.
func (t *Table) Reclaim() {
	if t.Rows > Ordinary {
		runtime.GC()
	}
}

// Upto returns the numbers of so many rows.
func Upto(count int) []int32 {
	rows := make([]int32, count)
	for row := range rows {
		rows[row] = int32(row)
	}
	return rows
}

// Mix scrambles a number, for sampling and for combining hashes.
func Mix(x uint64) uint64 {
	x = (x ^ x>>32) * 0x9e3779b97f4a7c15
	x = (x ^ x>>29) * 0xbf58476d1ce4e5b9
	return x ^ x>>32
}
