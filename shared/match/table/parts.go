package table

import (
	"context"
	"math/bits"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/format/column"
)

// layOut returns a table of blank rows with a place for each field that filled accepts, and no dictionaries yet.
func layOut(like *Table, rows int, filled func(field int) bool) *Table {
	t := &Table{
		Rows: rows, Whole: like.Whole, Fields: like.Fields, columns: make([]int, len(like.Fields)),
		lists: make([][]uint32, len(like.Fields)), texts: make([]column.Text, len(like.texts)),
	}
	for field := range t.columns {
		t.columns[field] = -1
		if filled(field) {
			t.columns[field] = t.width
			t.width++
		}
	}
	t.cells = make([]uint32, rows*t.width)
	return t
}

// Take returns some rows as a table with dictionaries of its own. Equal values need not share an id there.
func (t *Table) Take(rows []int32) *Table { return t.take(rows, t.Filled) }

// TakeFields is Take for only some fields.
func (t *Table) TakeFields(rows []int32, fields []int) *Table {
	return t.take(rows, func(field int) bool { return t.Filled(field) && slices.Contains(fields, field) })
}

func (t *Table) take(rows []int32, wanted func(field int) bool) *Table {
	taken := layOut(t, len(rows), wanted)
	// Rows are scattered in memory, so each is read once.
	for i, row := range rows {
		cells := t.cells[int(row)*t.width:][:t.width]
		for field, place := range taken.columns {
			if place >= 0 {
				taken.cells[i*taken.width+place] = cells[t.columns[field]]
			}
		}
	}
	for i := range taken.texts {
		taken.texts[i].Append("")
	}
	// recent has, by hash, the new ids of old ones, so that a common value is copied about once.
	const fitsCache = 1 << 13
	recent := make([][2]uint32, min(fitsCache, 1<<bits.Len(uint(len(rows)))))
	for field, place := range taken.columns {
		if place < 0 {
			continue
		}
		clear(recent)
		from, to := t.Dictionary(field), taken.Dictionary(field)
		taken.renumber(field, t.lists[field], func(id uint32) uint32 {
			known := &recent[id&uint32(len(recent)-1)]
			if known[0] != id && id != 0 {
				*known = [2]uint32{id, uint32(to.Len())}
				to.Append(from.At(int(id)))
			}
			return known[1] * min(id, 1)
		})
	}
	return taken
}

// renumber replaces the ids in a field's cells, whose lists are still another table's.
func (t *Table) renumber(field int, lists []uint32, newID func(uint32) uint32) {
	for at := t.columns[field]; at < len(t.cells); at += t.width {
		if t.cells[at]&listed == 0 {
			t.cells[at] = newID(t.cells[at])
			continue
		}
		ids := list(lists, t.cells[at])
		t.cells[at] = listed | uint32(len(t.lists[field]))
		t.lists[field] = append(t.lists[field], uint32(len(ids)))
		for _, id := range ids {
			t.lists[field] = append(t.lists[field], newID(id))
		}
	}
}

// Blank returns a part with no rows of a table that has so many, and that fills some fields.
func Blank(fields []Field, filled []bool, whole int) *Table {
	like := NewBuilder("", fields, false).Table()
	like.Whole = whole
	t := layOut(like, 0, func(field int) bool { return filled[field] })
	t.texts = like.texts
	return t
}

// Join makes one table of parts of the first one's whole, in which equal values share an id. Row i of the parts,
// counted through them all, becomes row places[i].
func Join(ctx context.Context, parts []*Table, places []int32, rows int) (*Table, error) {
	t := layOut(parts[0], rows, func(field int) bool {
		return slices.ContainsFunc(parts, func(p *Table) bool { return p.Filled(field) })
	})
	// ids has, by dictionary and part, the new id of each old one.
	ids := make([][][]int32, len(t.texts))
	err := parallel.Each(ctx, len(ids), func(_ context.Context, d int) error {
		index := column.NewDictionary(parts[len(parts)-1].texts[d].Len())
		index.Add(0, "")
		for _, part := range parts {
			own := make([]int32, part.texts[d].Len())
			index.AddAll(0, &part.texts[d], own)
			ids[d] = append(ids[d], own)
		}
		t.texts[d] = *index.Values()
		return nil
	})
	if err != nil {
		return nil, err
	}
	for i, part := range parts {
		byField := make([][]int32, len(t.Fields))
		for field := range byField {
			byField[field] = ids[t.Fields[field].Dictionary][i]
		}
		t.place(part, places[:part.Rows], byField)
		places = places[part.Rows:]
	}
	return t, nil
}

// place copies a part's rows to their places, with the new ids of each field.
func (t *Table) place(part *Table, places []int32, ids [][]int32) {
	for row, place := range places {
		from, to := part.cells[row*part.width:][:part.width], t.cells[int(place)*t.width:][:t.width]
		for field, at := range part.columns {
			switch {
			case at < 0:
			case from[at]&listed == 0:
				to[t.columns[field]] = uint32(ids[field][from[at]])
			default:
				old := list(part.lists[field], from[at])
				to[t.columns[field]] = listed | uint32(len(t.lists[field]))
				t.lists[field] = append(t.lists[field], uint32(len(old)))
				for _, id := range old {
					t.lists[field] = append(t.lists[field], uint32(ids[field][id]))
				}
			}
		}
	}
}
