package linkage

import (
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/wire"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// StoredRows is stored records as the matcher takes them.
type StoredRows struct {
	match.Rows
	// Contributions has each row's contribution ID, or 0 for a row of master values alone.
	Contributions column.Ints
}

// Stored returns a chunk's matchable records of one side, with the given
// fields: a row for the master values and one for each source's, so that a
// newcomer can match any spelling that the hub has seen.
func Stored(chunk *master.Chunk, side match.Side, fields []match.Field) StoredRows {
	return storedExcept(chunk, side, fields, nil)
}

// storedExcept is Stored without some VIDs.
func storedExcept(chunk *master.Chunk, side match.Side, fields []match.Field, vids map[int64]bool) StoredRows {
	own := chunk.Entity()
	return storedWhere(chunk, side, fields, func(row int) bool {
		if vids[own.Owner[row]] {
			return false
		}
		if side == match.Hub {
			return own.Live(row) && own.Is(row, master.Master)
		}
		return own.Live(row) && own.Is(row, master.Directory) && !own.Is(row, master.OptedOut|master.Waiting)
	})
}

// storedWhere is Stored for the entities whose first row accepts takes.
func storedWhere(chunk *master.Chunk, side match.Side, fields []match.Field, accepts func(row int) bool) StoredRows {
	own := chunk.Entity()
	rows, leads := matchable(own, accepts)
	stored := StoredRows{Contributions: own.ID.Take(rows), Rows: match.Rows{
		Side: side, Entity: batchOf(own, rows, fields), Groups: own.Owner.Take(rows), Children: map[string]match.Children{},
		IDs: make([]uint64, len(rows)), Master: make([]bool, len(rows)),
	}}
	for i, row := range rows {
		stored.IDs[i], stored.Master[i] = uint64(own.ID.At(int(row))+own.Owner[row]<<20), row == leads[i]
	}
	for i, c := range stored.Entity.Columns {
		if c.Name == model.PrimaryCountry {
			country, _ := own.Object.Field(c.Name)
			stored.Entity.Columns[i].Text = own.Fields[country.Index].Take(leads)
		}
	}
	for _, f := range fields {
		if _, done := stored.Children[f.Object.Name]; done || f.Object.Kind == model.Entity || len(rows) == 0 {
			continue
		}
		if t := chunk.ChildTable(f.Object); t.Rows > 0 {
			childRows, offsets := childrenOf(own, rows, t)
			stored.Children[t.Object.Name] = match.Children{Batch: batchOf(t, childRows, fields), Offsets: offsets}
		}
	}
	return stored
}

// matchable returns the rows to compare and, for each, its entity's first row.
func matchable(own *master.Table, accepts func(row int) bool) (rows, leads []int32) {
	lead, accepted := 0, false
	for row := range own.Rows {
		if own.Leads(row) {
			lead, accepted = row, accepts(row)
		}
		if accepted && (row == lead || own.System.At(row) != record.Steward) {
			rows, leads = append(rows, int32(row)), append(leads, int32(lead))
		}
	}
	return rows, leads
}

// childrenOf gives a master row its master children, and a contribution those that came with it.
func childrenOf(own *master.Table, rows []int32, t *master.Table) (childRows, offsets []int32) {
	childRows, offsets = make([]int32, 0, t.Rows), make([]int32, 1, len(rows)+1)
	first := 0
	for _, row := range rows {
		vid, isMaster, id := own.Owner[row], own.Is(int(row), master.Master), own.ID.At(int(row))
		for first < t.Rows && t.Owner[first] < vid {
			first++
		}
		for child := first; child < t.Rows && t.Owner[child] == vid; child++ {
			belongs := t.Is(child, master.Master)
			if !isMaster {
				belongs = t.Via.At(child) == id
			}
			if belongs && t.Live(child) {
				childRows = append(childRows, int32(child))
			}
		}
		offsets = append(offsets, int32(len(childRows)))
	}
	return childRows, offsets
}

func batchOf(t *master.Table, rows []int32, fields []match.Field) *column.Batch {
	batch, all := &column.Batch{Rows: len(rows)}, len(rows) == t.Rows
	for i, row := range rows {
		all = all && int(row) == i
	}
	for _, f := range fields {
		if _, done := batch.Find(f.Name); !done && f.Object.Name == t.Object.Name {
			var values *column.Text
			if len(rows) > 0 {
				values = t.Column(f.Field)
			}
			if !all {
				values = values.Take(rows)
			}
			batch.AddText(f.Name, values)
		}
	}
	return batch
}

// Pass writes or reads the rows, apart from their holds.
func (r *StoredRows) Pass(s *wire.Stream) {
	wire.Value(s, &r.Side)
	wire.Batch(s, &r.Entity)
	wire.List(s, &r.IDs)
	wire.Ints(s, &r.Groups)
	wire.List(s, &r.Master)
	wire.Ints(s, &r.Contributions)
	objects := slices.Sorted(maps.Keys(r.Children))
	wire.Value(s, &objects)
	if r.Children == nil {
		r.Children = map[string]match.Children{}
	}
	for _, object := range objects {
		children, known := r.Children[object]
		wire.Batch(s, &children.Batch)
		wire.List(s, &children.Offsets)
		if !known {
			r.Children[object] = children
		}
	}
}
