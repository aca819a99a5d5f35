package mapping

import (
	"context"
	"fmt"
	"slices"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/load/parsed"
	"github.com/tributary-mdm/tributary/shared/model"
)

// HasOptOuts reports whether any row of the feed, accepted or not, opts someone out.
func (m *Mapped) HasOptOuts() bool { return len(m.OptOuts) > 0 }

// stageOptOuts stages the chunk's rows that opt someone out, because an opt-out
// counts even if its row is not loaded.
func (cm *chunkMapper) stageOptOuts(
	ctx context.Context, index int, chunk *parsed.Chunk, bad *column.Batch,
) ([]Piece, error) {
	readings, err := cm.readingsOfMisfits(ctx, chunk, bad)
	if err != nil {
		return nil, err
	}
	mappers := []*chunkMapper{cm}
	for _, reading := range readings {
		misfits := newChunkMapper(cm.mapper, cm.plan, reading)
		if err := misfits.fill(false); err != nil {
			return nil, err
		}
		mappers = append(mappers, misfits)
	}
	var all []Piece
	for _, from := range mappers {
		for _, entity := range from.drafts {
			pieces, err := from.stageOptOutsOf(ctx, entity, index, len(all))
			if err != nil {
				return nil, err
			}
			all = append(all, pieces...)
		}
	}
	return all, nil
}

// readingsOfMisfits returns the ways in which the rows that do not fit the header may have been meant. One is by
// position. A stray or lost delimiter moves every later cell, and may come before the opt-out, the key or both.
func (cm *chunkMapper) readingsOfMisfits(
	ctx context.Context, chunk *parsed.Chunk, bad *column.Batch,
) ([]*column.Batch, error) {
	if bad.Rows == 0 || !slices.ContainsFunc(cm.drafts, (*draft).mapsOptOuts) {
		return nil, nil
	}
	readings := []*column.Batch{bad}
	if chunk.Shifted == "" {
		return readings, nil
	}
	shifted, err := cm.run.Staging.Get(ctx, chunk.Shifted)
	if err != nil {
		return nil, err
	}
	rows := make([]int32, shifted.Rows)
	for i, row := range shifted.Ints(parsed.BadRowColumn) {
		rows[i] = int32(row)
	}
	inPlace := bad.Take(rows)
	keys, optOuts := cm.placesOfKeysAndOptOuts()
	places := slices.Compact(slices.Sorted(slices.Values(slices.Concat(keys, optOuts))))
	for _, firstMoved := range places {
		// No delimiter can move the first column.
		if firstMoved <= 0 {
			continue
		}
		keyMoved := slices.Min(keys) >= firstMoved
		reading := &column.Batch{Rows: len(rows)}
		for _, name := range cm.plan.input.Columns {
			place := cm.placeOf(name)
			moved := place >= firstMoved
			switch {
			case moved != keyMoved && !slices.Contains(places, place):
				// A right name under a wrong key would make an opt-out that no later row could end.
				reading.AddText(name, column.TextOf(make([]string, len(rows))...))
			case moved:
				reading.AddText(name, shifted.Text(name))
			default:
				reading.AddText(name, inPlace.Text(name))
			}
		}
		readings = append(readings, reading)
	}
	return readings, nil
}

// placesOfKeysAndOptOuts returns the places in the header of the columns that say who opts out.
func (cm *chunkMapper) placesOfKeysAndOptOuts() (keys, optOuts []int) {
	for _, d := range cm.drafts {
		if !d.mapsOptOuts() {
			continue
		}
		for _, name := range d.keys[ownKey] {
			keys = append(keys, cm.placeOf(name))
		}
		for _, v := range d.values {
			if v.IsOptOut() {
				optOuts = append(optOuts, cm.placeOf(v.column))
			}
		}
	}
	return keys, optOuts
}

// placeOf returns a column's place in the header, or -1.
func (cm *chunkMapper) placeOf(name string) int {
	return slices.Index(cm.plan.input.Header, cm.plan.headers[name])
}

// stageOptOutsOf returns a piece for an entity's rows that opt out, and then one
// for each of its children's entries. first numbers the first of them in its chunk.
func (cm *chunkMapper) stageOptOutsOf(ctx context.Context, entity *draft, index, first int) ([]Piece, error) {
	rows := entity.optOutRows()
	if len(rows) == 0 {
		return nil, nil
	}
	children := slices.DeleteFunc(slices.Clone(cm.drafts), func(d *draft) bool { return d.owner != entity.entryPlan })
	var pieces []Piece
	for i, d := range append([]*draft{entity}, children...) {
		name := fmt.Sprintf("mapping/opt-outs-%d-%d", index, first+i)
		if err := cm.run.Staging.Keep(ctx, name, d.validValues(rows)); err != nil {
			return nil, err
		}
		pieces = append(pieces, Piece{Entry: d.index, Chunk: index, Batch: name, Rows: len(rows)})
	}
	return pieces, nil
}

func (d *draft) mapsOptOuts() bool {
	return d.Owner == nil && slices.ContainsFunc(d.values, func(v *values) bool { return v.IsOptOut() })
}

// optOutRows returns the rows that say Y in either opt-out field.
func (d *draft) optOutRows() []int32 {
	if !d.mapsOptOuts() {
		return nil
	}
	var rows []int32
	for _, v := range d.values {
		if !v.IsOptOut() {
			continue
		}
		for row, use := range d.uses {
			if use == taken && v.text.At(row) == model.Yes {
				rows = append(rows, int32(row))
			}
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

// validValues returns some rows with their keys, and with blanks in place of invalid values.
func (d *draft) validValues(rows []int32) *column.Batch {
	batch := &column.Batch{Rows: len(rows)}
	batch.AddText(KeyColumn, d.key[ownKey].Take(rows))
	for _, v := range d.values {
		valid := column.NewText(len(rows), 0)
		for _, row := range rows {
			if _, invalid := v.invalid[int(row)]; invalid || d.uses[row] != taken {
				valid.Append("")
			} else {
				valid.Append(v.text.At(int(row)))
			}
		}
		batch.AddText(v.Name, valid)
	}
	return batch
}

// unfillOptOuts makes blank again the opt-out cells that a default of N has
// filled, because a blank never ends an opt-out. The load applies that default
// where there is no opt-out to end.
func (cm *chunkMapper) unfillOptOuts(d *draft) {
	for _, v := range d.values {
		if !v.IsOptOut() || v.column == "" || v.fallback != model.No {
			continue
		}
		cells := cm.cells.Text(v.column)
		stated := column.NewText(cm.rows, cm.rows)
		for row := range cm.rows {
			if cells.At(row) == "" && v.text.At(row) == model.No {
				stated.Append("")
			} else {
				stated.Append(v.text.At(row))
			}
		}
		v.text = stated
	}
}
