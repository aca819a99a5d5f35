package source

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/model"
)

// incoming returns one row for each key, with the given fields, as the matcher takes them.
func incoming(table *keyTable, pieces []*piece, keys []int32, fields []match.Field) match.Rows {
	rows := match.Rows{Side: match.Incoming, IDs: make([]uint64, len(keys)), Children: map[string]match.Children{}}
	for i, key := range keys {
		rows.IDs[i] = xxh3.HashStringSeed(table.Values.At(int(key)), uint64(table.Spaces[key]))
	}
	var objects []*model.Object
	for _, f := range fields {
		if !slices.Contains(objects, f.Object) {
			objects = append(objects, f.Object)
		}
	}
	for _, object := range objects {
		rowRefs, offsets := rowRefsOf(table, pieces, keys, object.Name)
		batch := &column.Batch{Rows: len(rowRefs)}
		if object.Kind == model.Entity {
			batch.Rows = len(keys)
			rows.Entity = batch
		} else {
			rows.Children[object.Name] = match.Children{Batch: batch, Offsets: offsets}
		}
		if len(rowRefs) == batch.Rows {
			// There is nothing to fold: these are children, or every key has exactly one row.
			offsets = nil
		}
		runs := runsOf(rowRefs)
		for _, f := range fields {
			if f.Object == object {
				batch.AddText(f.Name, valuesAt(pieces, f, runs, len(rowRefs), offsets))
			}
		}
	}
	return rows
}

// rowRefsOf returns where in the pieces the keys' rows of one object are.
// Those of keys[i] are offsets[i] up to offsets[i+1].
func rowRefsOf(table *keyTable, pieces []*piece, keys []int32, object string) (rowRefs []rowRef, offsets []int32) {
	rowRefs = make([]rowRef, 0, len(keys))
	offsets = make([]int32, 1, len(keys)+1)
	for _, key := range keys {
		for position, end := table.rows(int(key)); position < end; position++ {
			at := table.rowRef(position)
			if p := pieces[at.piece()]; p.entry.Object == object && !at.isEmpty() && !at.isRepeated() {
				rowRefs = append(rowRefs, newRowRef(at.piece(), at.row()))
			}
		}
		offsets = append(offsets, int32(len(rowRefs)))
	}
	return rowRefs, offsets
}

// rowRun is some rows that follow one another in a piece.
type rowRun struct{ piece, from, to int }

// runsOf joins neighbouring rows up. A file in key order gives a few long runs.
func runsOf(rowRefs []rowRef) []rowRun {
	var runs []rowRun
	for i, at := range rowRefs {
		if i == 0 || at != rowRefs[i-1]+1 {
			runs = append(runs, rowRun{at.piece(), at.row(), at.row()})
		}
		runs[len(runs)-1].to++
	}
	return runs
}

// valuesAt returns a field's value in each of so many rows or, given offsets,
// what each group of those rows leaves it as.
func valuesAt(pieces []*piece, field match.Field, runs []rowRun, rows int, offsets []int32) *column.Text {
	sources := make([]cells, len(pieces))
	size := 0
	for i, p := range pieces {
		if p == nil || p.entry.Object != field.Object.Name {
			continue
		}
		if c := p.cellsOf(field.Field); c != nil {
			sources[i] = *c
			averageSize := (c.values.Bytes() + p.batch.Rows - 1) / max(1, p.batch.Rows)
			size = max(size, averageSize)
		}
	}
	if size == 0 {
		return nil
	}
	values := column.NewText(rows, rows*size)
	if offsets == nil {
		for _, run := range runs {
			values.AppendRange(sources[run.piece].values, run.from, run.to)
		}
		return values
	}
	var value string
	var done int32
	for _, run := range runs {
		for row := run.from; row < run.to; row++ {
			if source := &sources[run.piece]; source.field != nil {
				value = source.apply(value, row)
			}
			done++
			if offsets[values.Len()+1] == done {
				values.Append(value)
				value = ""
			}
		}
	}
	return values
}
