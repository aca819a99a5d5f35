package master

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/format/column"
)

// JobCacheBytes is a size for Store.JobCache that holds about a hundred thousand entities.
const JobCacheBytes = 128 << 20

// dryRunShare is how many times larger than a dry run its range must be for the entities to be kept.
// Reading a larger share again costs little beside editing it.
const dryRunShare = 8

// dryRun is the entities that a dry run of Rewrite read from a range.
type dryRun struct {
	vids []int64
	// tables are by object. Unlike a Chunk, they do not depend on the configuration.
	tables map[string]*column.Batch
}

// Memory implements cacheable.
func (r *dryRun) Memory() int64 {
	bytes := 0
	for _, batch := range r.tables {
		bytes += batch.Size()
	}
	return int64(bytes)
}

// readToEdit returns a range's entities with some sorted VIDs, whole, and perhaps others. A few entities that are
// spread evenly cost as much to decode as the whole range, so a dry run leaves them for the real one.
func (d *Draft) readToEdit(ctx context.Context, r Range, vids []int64, dry bool) (*Chunk, error) {
	selection := Whole()
	selection.VIDs = vids
	if d.store.JobCache == nil || len(r.Parts) == 0 {
		return d.Read(ctx, r, selection)
	}
	// Any change to a range gives it a new last part.
	key := r.Parts[len(r.Parts)-1].Files[r.Object].Key
	var layers []*Chunk
	if earlier, ok := d.store.JobCache.take(key).(*dryRun); ok {
		known := d.newChunk(r.Object)
		for object, batch := range earlier.tables {
			known.Table(object).fill(batch)
		}
		layers = append(layers, known)
		selection.VIDs = slices.DeleteFunc(slices.Clone(vids), func(vid int64) bool { return has(earlier.vids, vid) })
	}
	rest, err := d.Read(ctx, r, selection)
	if err != nil {
		return nil, err
	}
	chunk := d.overlay(r.Object, append(layers, rest), 0)
	if dry && dryRunShare*len(vids) <= r.Size {
		d.store.JobCache.use(key, newDryRun(vids, chunk))
	}
	return chunk, nil
}

// ScanToEdit is Scan for entities that are likely to be edited next. Where they
// can be kept until then, it reads them whole, and visit may be given others too.
func (d *Draft) ScanToEdit(
	ctx context.Context, object string, selection Selection, visit func(position int, chunk *Chunk) error,
) error {
	if d.store.JobCache == nil || selection.VIDs == nil {
		return d.Scan(ctx, object, selection, visit)
	}
	return parallel.Each(ctx, len(d.Ranges[object]), func(ctx context.Context, i int) error {
		r := d.Ranges[object][i]
		vids := between(selection.VIDs, r.From, r.To)
		if len(vids) == 0 {
			return visit(i, d.newChunk(object))
		}
		chunk, err := d.readToEdit(ctx, r, vids, true)
		if err != nil {
			return err
		}
		return visit(i, chunk)
	})
}

func newDryRun(vids []int64, chunk *Chunk) *dryRun {
	run := &dryRun{vids: slices.Clone(vids), tables: map[string]*column.Batch{}}
	for _, t := range chunk.Tables {
		if t.Rows > 0 {
			run.tables[t.Object.Name] = t.batch()
		}
	}
	return run
}
