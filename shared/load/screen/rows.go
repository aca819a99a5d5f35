package screen

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/mapping"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/model"
)

// gather returns one row for each of some keys, with its children, from wherever they are in the mapped list.
func gather(
	ctx context.Context, run *job.Run, space mapping.KeySpace, keys *column.Text, fields []match.Field,
) (match.Rows, error) {
	mapped, err := mapping.Load(ctx, run)
	if err != nil {
		return match.Rows{}, err
	}
	rows := match.Rows{Side: match.Incoming, IDs: make([]uint64, keys.Len()), Children: map[string]match.Children{}}
	numbers := column.NewDictionary(keys.Len())
	for row := range keys.Len() {
		numbers.Add(0, keys.At(row))
		rows.IDs[row] = xxh3.HashString(keys.At(row))
	}
	objects := newGatherings(fields, numbers)
	telling := false
	for _, piece := range mapped.Pieces {
		entry := mapped.Entries[piece.Entry]
		if objects[entry.Object] == nil || *cmp.Or(entry.Owner, entry.Key) != space {
			continue
		}
		batch, err := run.Staging.Get(ctx, piece.Batch)
		if err != nil {
			return match.Rows{}, err
		}
		telling = telling || objects[entry.Object].anyIn(batch)
		if entry.Owner == nil {
			objects[entry.Object].addEntities(piece, batch)
		} else {
			objects[entry.Object].addChildren(batch)
		}
	}
	if !telling {
		// Calling every row unmatched would clear a list that nobody has looked at.
		return match.Rows{}, fmt.Errorf("the list has no column that the map gives to a field that %s records are "+
			"matched on, so no row could match: check its header against the source's map", space.Object)
	}
	for object, g := range objects {
		if object == space.Object {
			rows.Entity = g.finish().Batch
		} else {
			rows.Children[object] = g.finish()
		}
	}
	return rows, nil
}

// gathering collects one object's values.
type gathering struct {
	fields  []string
	numbers *column.Dictionary
	// rows has, for each key, the values of its entity or of each of its children.
	rows [][][]string
}

func newGatherings(fields []match.Field, numbers *column.Dictionary) map[string]*gathering {
	objects := map[string]*gathering{}
	for _, f := range fields {
		if objects[f.Object.Name] == nil {
			objects[f.Object.Name] = &gathering{numbers: numbers, rows: make([][][]string, numbers.Len())}
		}
		objects[f.Object.Name].fields = append(objects[f.Object.Name].fields, f.Name)
	}
	return objects
}

// anyIn reports whether a batch has any of the fields, besides the country.
func (g *gathering) anyIn(batch *column.Batch) bool {
	return slices.ContainsFunc(batch.Names(), func(name string) bool {
		return name != model.PrimaryCountry && slices.Contains(g.fields, name)
	})
}

// addEntities applies a piece's rows to their keys' values, so that later rows win as they do in a load.
func (g *gathering) addEntities(piece mapping.Piece, batch *column.Batch) {
	keys := g.numbersOf(batch, mapping.KeyColumn)
	for _, key := range keys {
		if key != column.Absent && g.rows[key] == nil {
			g.rows[key] = [][]string{make([]string, len(g.fields))}
		}
	}
	for i, field := range g.fields {
		cells, mapped := batch.Find(field)
		reach := piece.Reach(field)
		for row, key := range keys {
			if mapped && key != column.Absent {
				values := g.rows[key][0]
				values[i] = strings.Clone(reach.Apply(values[i], cells.Text.At(row)))
			}
		}
	}
}

func (g *gathering) addChildren(batch *column.Batch) {
	empty := batch.Ints(mapping.EmptyColumn)
	for row, key := range g.numbersOf(batch, mapping.OwnerColumn) {
		if key == column.Absent || empty.At(row) != 0 {
			continue
		}
		values := make([]string, len(g.fields))
		for i, field := range g.fields {
			// A copy lets the batch's memory go.
			values[i] = strings.Clone(batch.Text(field).At(row))
		}
		g.rows[key] = append(g.rows[key], values)
	}
}

// numbersOf returns the number of each row's key, or column.Absent for another shard's.
func (g *gathering) numbersOf(batch *column.Batch, keyColumn string) []int32 {
	keys := make([]int32, batch.Rows)
	g.numbers.FindAll(0, batch.Text(keyColumn), keys)
	return keys
}

// finish returns the rows as columns, in the order of their keys.
func (g *gathering) finish() match.Children {
	all := match.Children{Batch: &column.Batch{}, Offsets: make([]int32, 1, len(g.rows)+1)}
	for _, field := range g.fields {
		all.Batch.AddText(field, &column.Text{})
	}
	for _, rows := range g.rows {
		for _, values := range rows {
			for i, value := range values {
				all.Batch.Columns[i].Text.Append(value)
			}
		}
		all.Batch.Rows += len(rows)
		all.Offsets = append(all.Offsets, int32(all.Batch.Rows))
	}
	return all
}
