package mapping

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/load/parsed"
	"github.com/tributary-mdm/tributary/shared/load/reject"
)

var keyColumns = [keyKinds]string{ownKey: KeyColumn, ownerKey: OwnerColumn, parentKey: ParentColumn}

func (e *entryPlan) replaces() bool { return e.Children == config.ChildrenReplace }

// stage stages the mapped rows as pieces, with the reasons for rejecting the others, which it notes in the chunk.
func (cm *chunkMapper) stage(ctx context.Context, index int, chunk parsed.Chunk) (result mappedChunk, err error) {
	result = mappedChunk{Index: index, Chunk: chunk}
	bad, err := chunk.BadBatch(ctx, cm.run.Staging)
	if err != nil {
		return result, err
	}
	for _, d := range cm.drafts {
		cm.unfillOptOuts(d)
	}
	if result.OptOuts, err = cm.stageOptOuts(ctx, index, &chunk, bad); err != nil {
		return result, err
	}
	keep := func(list *[]Piece, piece Piece, kind string, batch *column.Batch) error {
		if batch.Rows == 0 {
			return nil
		}
		piece.Chunk = index
		piece.Batch = fmt.Sprintf("mapping/%s-%d-%d", kind, index, piece.Entry)
		piece.Rows = batch.Rows
		piece.Bytes = batch.Size()
		*list = append(*list, piece)
		return cm.run.Staging.Keep(ctx, piece.Batch, batch)
	}
	rejected := slices.Sorted(maps.Keys(cm.rejections))
	for _, d := range cm.drafts {
		if err := keep(&result.Withheld, Piece{Entry: d.index}, "withheld", cm.rejectedKeys(d, rejected, bad)); err != nil {
			return result, err
		}
		for _, row := range rejected {
			d.uses[row] = ignored
		}
		if err := keep(&result.Accepted, cm.describe(d), "piece", d.acceptedRows()); err != nil {
			return result, err
		}
	}
	rejections := make([]reject.Rejection, len(rejected))
	for i, row := range rejected {
		rejections[i] = cm.rejections[row]
	}
	err = reject.Stage(ctx, cm.run.Staging, &result.Chunk, rejections)
	return result, err
}

func (cm *chunkMapper) describe(d *draft) Piece {
	piece := Piece{Entry: d.index, Headers: map[string]string{}}
	for kind, names := range d.keys {
		if names != nil {
			piece.Headers[keyColumns[kind]] = cm.header(names)
		}
	}
	for _, v := range d.values {
		if v.column != "" {
			piece.Headers[v.Name] = cm.plan.headers[v.column]
		}
		switch v.reach {
		case ReachBlanks:
			piece.Fallbacks = append(piece.Fallbacks, v.Name)
		case ReachFilled:
			piece.Sparse = append(piece.Sparse, v.Name)
		case ReachAll:
		}
	}
	return piece
}

// acceptedRows returns the rows that the draft does not ignore.
func (d *draft) acceptedRows() *column.Batch {
	batch := d.batch()
	for kind, names := range d.keys {
		if names != nil {
			batch.AddText(keyColumns[kind], d.key[kind])
		}
	}
	kept := make([]int32, 0, batch.Rows)
	positions := make(column.Ints, 0, batch.Rows)
	var empty column.Ints
	for row, use := range d.uses {
		if use == blankChild || use == ownerOnly {
			if empty == nil {
				empty = make(column.Ints, batch.Rows)
			}
			empty[len(kept)] = int64(use)
		}
		if use != ignored {
			kept = append(kept, int32(row))
			positions = append(positions, int64(row))
		}
	}
	if len(kept) < batch.Rows {
		batch = batch.Take(kept)
	}
	batch.AddInts(RowColumn, positions)
	if empty != nil {
		batch.AddInts(EmptyColumn, empty[:len(kept)])
	}
	return batch
}

// rejectedKeys returns the keys of the rejected rows, and of the rows that did not
// fit the header, as far as their position shows them.
func (cm *chunkMapper) rejectedKeys(d *draft, rejected []int, bad *column.Batch) *column.Batch {
	badKeys := newChunkMapper(cm.mapper, cm.plan, bad).keys(d.entryPlan)
	rows := slices.DeleteFunc(slices.Clone(rejected), func(row int) bool { return d.uses[row] == ignored })
	batch := &column.Batch{Rows: len(rows) + bad.Rows}
	for _, kind := range [...]int{ownKey, ownerKey} {
		if d.keys[kind] != nil {
			keys := &column.Text{}
			for _, row := range rows {
				keys.Append(d.key[kind].At(row))
			}
			keys.AppendRange(badKeys[kind], 0, bad.Rows)
			batch.AddText(keyColumns[kind], keys)
		}
	}
	return batch
}
