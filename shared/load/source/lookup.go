package source

import (
	"context"
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// hit is a stored contribution with one of the feed's keys.
type hit struct {
	key         int
	vid, digest int64
	flags       keyFlag
}

// lookUp finds the feed's keys among the stored ones. Where several systems
// have loaded a key, this system's own contribution decides.
func (r *resolver) lookUp(ctx context.Context) error {
	for _, object := range r.objects() {
		vids, err := r.draft.MayHold(ctx, object.Name, r.keysNaming(object))
		if err != nil {
			return err
		}
		hits := make([][]hit, len(r.draft.Ranges[object.Name]))
		named := make([][]storedKey, len(hits))
		r.named[object.Name] = named
		selection := master.Selection{Detail: master.Keys | master.Origins | master.Loads, VIDs: vids}
		err = r.draft.ScanToEdit(ctx, object.Name, selection, func(i int, chunk *master.Chunk) error {
			keys := r.keysOf(chunk.Entity())
			hits[i] = r.hitsIn(chunk.Entity(), keys)
			if r.full() {
				named[i] = storedKeys(chunk.Entity(), keys)
			}
			return nil
		})
		if err != nil {
			return err
		}
		for _, some := range hits {
			for _, h := range some {
				if r.VIDs[h.key] == 0 || h.flags&loadedBefore != 0 {
					r.setRecord(h.key, h.vid, h.flags)
					r.storedDigests[h.key] = h.digest
				}
			}
		}
	}
	if r.source.KeyMatching == config.Off {
		r.forgetOthers()
	}
	return r.lookUpVIDs(ctx)
}

// keysNaming yields the feed's keys of an object's entities.
func (r *resolver) keysNaming(object *model.Object) iter.Seq[record.Key] {
	return func(yield func(record.Key) bool) {
		for key, position := range r.Spaces {
			space := &r.keySpaces[position]
			if space.Object != object.Name {
				continue
			}
			if !yield(record.Key{Source: space.Source, Item: space.Item, Value: r.Values.At(key)}) {
				return
			}
		}
	}
}

// lookUpVIDs gives new keys the entities that their rows name in vid__v, or
// those entities' merge winners. A VID that the hub lacks decides nothing.
func (r *resolver) lookUpVIDs(ctx context.Context) error {
	named := map[int]int64{}
	r.eachNew(false, func(p *piece, row int, key *int32) {
		if p.vid.At(row) == "" || r.directory() {
			return
		}
		if vid, err := strconv.ParseInt(p.vid.At(row), 10, 64); err == nil {
			named[int(*key)] = vid
		}
	})
	if len(named) == 0 {
		return nil
	}
	merges, err := r.draft.Merges(ctx)
	if err != nil {
		return err
	}
	for key, vid := range named {
		named[key] = merges.Survivor(vid)
	}
	selection := master.Selection{VIDs: slices.Sorted(maps.Values(named))}
	for _, object := range r.objects() {
		live := make([]column.Ints, len(r.draft.Ranges[object.Name]))
		err := r.draft.Scan(ctx, object.Name, selection, func(i int, chunk *master.Chunk) error {
			live[i] = chunk.Entity().Owner.Take(chunk.Entity().Where(master.Master))
			return nil
		})
		if err != nil {
			return err
		}
		vids := slices.Concat(live...)
		for key, vid := range named {
			if _, ok := slices.BinarySearch(vids, vid); ok && r.objectOf(r.keyTable, key) == object.Name {
				r.VIDs[key] = vid
				r.mark(key, inHub)
			}
		}
	}
	return nil
}

func (r *resolver) hitsIn(t *master.Table, keys []int) []hit {
	var hits []hit
	for row, key := range keys {
		// A key that only a notice has is still new.
		if key < 0 || t.Is(row, master.Notice) || t.Is(row, master.Waiting) && r.directory() {
			continue
		}
		h := hit{key: key, vid: t.Owner[row]}
		if t.System.At(row) == r.source.System {
			h.flags = loadedBefore
			h.digest = t.Digest.At(row)
		}
		if t.Is(row, master.Waiting) && r.source.Unmatched == config.UnmatchedSkip {
			h.flags |= waiting
		} else if t.Is(row, master.Waiting) {
			// The row may now make a record, so it must be written even if it is the same.
			h.digest = 0
		}
		if t.Is(row, master.Source) {
			h.flags |= inHub
		}
		if t.KeyStatus.At(row) == model.SourceDeactivated {
			h.flags |= sourceDeactivated
		}
		hits = append(hits, h)
	}
	return hits
}

// keysOf returns the number of each stored entity row's key, or -1 if the feed does not name it.
func (r *resolver) keysOf(t *master.Table) []int {
	keys := slices.Repeat([]int{-1}, t.Rows)
	found := make([]int32, t.Rows)
	for i, space := range r.keySpaces {
		if space.Object != t.Object.Name {
			continue
		}
		r.numbers.FindAll(i, t.KeyValue, found)
		for row, key := range found {
			if key != column.Absent && space.Source == t.KeySource.At(row) && space.Item == t.KeyItem.At(row) {
				keys[row] = int(key)
			}
		}
	}
	return keys
}

// forgetOthers makes the feed's own records new unless this system has loaded
// them. Owners and parents are still found by anyone's key.
func (r *resolver) forgetOthers() {
	for i, p := range r.pieces {
		for _, key := range r.entityKeys[i] {
			if key := int(key); !p.isChild() && !r.has(key, loadedBefore) {
				r.setRecord(key, 0, 0)
			}
		}
	}
}
