package master

import (
	"slices"
	"strconv"
	"time"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Column returns a field's values as users see them, including those that the
// hub manages. Nil means all blank. Nothing is masked.
func (t *Table) Column(field *model.Field) *column.Text {
	switch field.Name {
	case model.VID:
		return formatted(t.VID, appendNumber)
	case model.DeltaID:
		return formatted(t.Delta, appendNumber)
	case model.CreatedDate:
		return formatted(t.Created, AppendTime)
	case model.ModifiedDate:
		return formatted(t.Modified, AppendTime)
	case model.MergedVID:
		return formatted(t.MergedInto, appendNumber)
	case model.EntityVID:
		return formatted(t.Owner, appendNumber)
	case model.EntityType:
		return filled(nil, t.Rows, t.OwnerObject.Type())
	case model.RecordState:
		return filled(t.Fields[field.Index], t.Rows, model.Valid)
	}
	return t.Fields[field.Index]
}

// AppendTime appends a stored time in the form that users see.
func AppendTime(dst []byte, unixMilli int64) []byte {
	return time.UnixMilli(unixMilli).UTC().AppendFormat(dst, "2006-01-02T15:04:05.000Z")
}

func appendNumber(dst []byte, n int64) []byte { return strconv.AppendInt(dst, n, 10) }

// formatted writes integers as text, and zero as blank.
func formatted(values column.Ints, format func([]byte, int64) []byte) *column.Text {
	if len(values) == 0 {
		return nil
	}
	var last int64
	var scratch [32]byte
	text := format(scratch[:0], values[0])
	if first := values[0]; first != 0 && !slices.ContainsFunc(values, func(v int64) bool { return v != first }) {
		return column.Repeated(string(text), len(values))
	}
	out := column.NewText(len(values), len(values)*len(text))
	for _, v := range values {
		if v != 0 {
			if v != last {
				text = format(text[:0], v)
				last = v
			}
			out.Data = append(out.Data, text...)
		}
		out.Offsets = append(out.Offsets, uint32(len(out.Data)))
	}
	return out
}

// filled returns values with a default in place of each blank.
func filled(values *column.Text, rows int, blank string) *column.Text {
	if values.Blank() {
		return column.Repeated(blank, rows)
	}
	out := column.NewText(rows, values.Bytes()+rows*len(blank))
	for row := range rows {
		if v := values.At(row); v != "" {
			out.Append(v)
		} else {
			out.Append(blank)
		}
	}
	return out
}

// KeyTable returns the custom keys of a chunk's master records as rows of the
// customkey object. The chunk was read with VIDs, Keys and Origins, and with
// Stamps if those are wanted. Keys of unread children are left out.
func (s *Snapshot) KeyTable(chunk *Chunk) *Table {
	object, _ := s.Model.Object(model.CustomKey)
	var keyed []*Table
	for _, t := range chunk.Tables {
		if !t.KeyValue.Blank() {
			keyed = append(keyed, keysOf(object, t))
		}
	}
	if len(keyed) == 1 {
		return keyed[0]
	}
	merged := newTable(object, chunk.Entity().Object)
	merged.interleave(keyed)
	return merged
}

func keysOf(object *model.Object, t *Table) *Table {
	rows := make([]int32, 0, t.Rows)
	for row := range t.Rows {
		if t.Is(row, Source) && t.KeyValue.At(row) != "" {
			rows = append(rows, int32(row))
		}
	}
	keys := newTable(object, t.OwnerObject)
	keys.Rows = t.Rows
	keys.Owner = t.Owner
	keys.Commit = t.Commit
	keys.Roles = t.Roles
	keys.VID = t.VID
	keys.ID = t.ID
	keys.Delta = t.KeyDelta
	keys.Created = t.KeyCreated
	keys.Modified = t.KeyModified
	set := func(name string, values *column.Text) {
		field, _ := object.Field(name)
		keys.Fields[field.Index] = values
	}
	set(model.KeySource, t.KeySource)
	set(model.KeyItem, t.KeyItem)
	set(model.KeyValue, t.KeyValue)
	set(model.KeyStatus, t.KeyStatus)
	set(model.SourceSystem, t.System)
	keys = keys.Take(rows)
	set(model.KeyEntityID, formatted(keys.VID, appendNumber))
	set(model.KeyEntityType, filled(nil, keys.Rows, t.Object.Type()))
	vids := make(column.Ints, keys.Rows)
	roles := make(column.Ints, keys.Rows)
	for row := range vids {
		vids[row] = record.KeyVID(keys.ID.At(row))
		roles[row] = keys.Roles[row] | int64(Master)
	}
	keys.VID = vids
	keys.Roles = roles
	return keys
}

// interleave fills an empty table with the rows of others, in order of owner.
func (t *Table) interleave(tables []*Table) {
	var spans []span
	next := make([]int, len(tables))
	for {
		first := -1
		for i, source := range tables {
			if next[i] < source.Rows && (first < 0 || source.Owner[next[i]] < tables[first].Owner[next[first]]) {
				first = i
			}
		}
		if first < 0 {
			t.splice(tables, spans)
			return
		}
		owners := tables[first].Owner
		vid := owners[next[first]]
		for next[first] < len(owners) && owners[next[first]] == vid {
			next[first]++
		}
		spans = append(spans, span{first, vid, vid})
	}
}
