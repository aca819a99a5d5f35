package master

import (
	"context"
	"slices"
	"sync"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
)

// maxOverlays bounds the parts that a read of one range must merge.
const maxOverlays = 4

// baseToOverlays is how many times larger than its overlays a base stays. It
// bounds both the replaced rows that reads skip, and how often a base is rewritten.
const baseToOverlays = 4

// overlayToNext is how many times larger than the next an overlay stays, once there are too many.
// A small commit then rewrites about a dozen entities on average, however many the overlays hold.
const overlayToNext = 4

// addPart lays changed entities over a range, and compacts it as it goes. A commit leaves at most one part in a range.
func (d *Draft) addPart(ctx context.Context, r Range, changes *Chunk) (Range, error) {
	keep := r.partsToKeep(d.Number(), describe(changes).Entities)
	var layers []*Chunk
	for _, part := range r.Parts[keep:] {
		layer, err := d.readPart(ctx, r.Object, part, Whole())
		if err != nil {
			return r, err
		}
		layers = append(layers, layer)
	}
	part, err := d.writeIndexedPart(ctx, d.overlay(r.Object, append(layers, changes), 0))
	r.Parts = append(slices.Clone(r.Parts[:keep]), part)
	return r, err
}

// partsToKeep returns how many parts stay as they are when a commit changes some entities. The rest merge with the
// changes: the last overlays when there are too many, and everything when the overlays reach a quarter of the base.
func (r Range) partsToKeep(commit int64, changed int) int {
	if len(r.Parts) == 0 || changed+entitiesIn(r.Parts[1:]) > r.Parts[0].Entities/baseToOverlays {
		return 0
	}
	keep := len(r.Parts)
	if r.Commit() == commit {
		return keep - 1
	}
	if keep <= maxOverlays {
		return keep
	}
	keep = maxOverlays
	for keep > 1 && r.Parts[keep-1].Entities < overlayToNext*(changed+entitiesIn(r.Parts[keep:])) {
		keep--
	}
	return keep
}

func entitiesIn(parts []Part) int {
	entities := 0
	for _, part := range parts {
		entities += part.Entities
	}
	return entities
}

// writeIndexedPart stores a chunk as a part of the snapshot.
func (d *Draft) writeIndexedPart(ctx context.Context, chunk *Chunk) (Part, error) {
	var part Part
	writes := []func(context.Context) error{func(ctx context.Context) (err error) {
		part, err = d.writePart(ctx, "parts", chunk)
		return err
	}}
	indexers := []Indexer{keyIndexer}
	if indexer, ok := d.Indexers[chunk.Entity().Object.Name]; ok {
		indexers = append(indexers, indexer)
	}
	indexes := make([]Index, len(indexers))
	for i, indexer := range indexers {
		writes = append(writes, func(ctx context.Context) (err error) {
			indexes[i], err = d.writeIndex(ctx, indexer, chunk)
			return err
		})
	}
	err := parallel.All(ctx, writes...)
	part.Indexes = indexes
	return part, err
}

// writeHistory stores a chunk of replaced versions. SQL never reads them, so a small one needs no files.
func (d *Draft) writeHistory(ctx context.Context, chunk *Chunk) (Part, error) {
	tables := chunk.inline()
	if tables == nil {
		return d.writePart(ctx, "history", chunk)
	}
	part := describe(chunk)
	part.Commit = d.Number()
	part.Inline = tables
	return part, nil
}

func (d *Draft) writePart(ctx context.Context, folder string, chunk *Chunk) (Part, error) {
	part := describe(chunk)
	part.Commit = d.Number()
	var mu sync.Mutex
	var writes []func(context.Context) error
	for _, t := range chunk.Tables {
		if t.Rows == 0 {
			continue
		}
		writes = append(writes, func(ctx context.Context) error {
			file, err := d.store.writeBatch(ctx, newKey(folder, d.Number(), t.Object.Name+".parquet"), t.batch())
			mu.Lock()
			defer mu.Unlock()
			part.Files[t.Object.Name] = file
			return err
		})
	}
	return part, parallel.All(ctx, writes...)
}

// describe counts what a chunk, which is not empty, holds.
func describe(chunk *Chunk) Part {
	own := chunk.Entity()
	part := Part{From: own.Owner[0], To: own.Owner[own.Rows-1], Files: map[string]File{}}
	for row := range own.Rows {
		if own.Leads(row) {
			part.Entities++
			if own.Is(row, OptedOut|Masked) {
				part.Protected++
			}
		}
		if own.Is(row, Master) {
			part.Masters++
		}
		if own.MergedInto.At(row) != 0 {
			part.Losers++
		}
	}
	for _, t := range chunk.Tables[1:] {
		if t.Object.ParentVID != nil {
			part.Pending += len(t.Where(Pending))
		}
	}
	return part
}
