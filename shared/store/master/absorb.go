package master

import (
	"context"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Merge has each winner absorb its losers, in order of VID. No winner is also a loser. A later load may take back
// only the merges of the losers that are provisional.
func (d *Draft) Merge(ctx context.Context, merges record.Merges, provisional map[int64]bool) error {
	if len(merges) == 0 {
		return nil
	}
	for _, object := range d.Entities() {
		if err := d.mergeWithin(ctx, object.Name, merges, provisional); err != nil {
			return err
		}
	}
	return nil
}

// mergeWithin holds an object's losers as columns, which take a fraction of an
// Entity's memory, so that it can rewrite each range once.
func (d *Draft) mergeWithin(
	ctx context.Context, object string, merges record.Merges, provisional map[int64]bool,
) error {
	losers := Whole()
	losers.VIDs = slices.Sorted(maps.Keys(merges))
	chunks, err := d.readAll(ctx, d.Ranges[object], losers)
	if err != nil {
		return err
	}
	var vids []int64
	losersOf := map[int64][]int64{}
	for _, chunk := range chunks {
		for _, loser := range chunk.vids() {
			winner := merges[loser]
			vids = append(vids, loser, winner)
			losersOf[winner] = append(losersOf[winner], loser)
		}
	}
	slices.Sort(vids)
	return d.Edit(ctx, object, slices.Compact(vids), func(e *record.Entity) error {
		if winner, lost := merges[e.VID]; lost {
			e.YieldTo(winner)
		}
		for _, vid := range losersOf[e.VID] {
			var loser record.Entity
			at, _ := d.RangeOf(object, vid)
			chunks[at].decode(vid, &loser)
			if !provisional[vid] {
				loser.Confirm()
			}
			e.Absorb(&loser)
		}
		return nil
	})
}
