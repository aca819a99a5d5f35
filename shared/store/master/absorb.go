package master

import (
	"context"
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

// mergeWithin rewrites each of an object's ranges once. It takes a few at a time, and holds as columns only the losers
// that are in them or that join a winner in them.
func (d *Draft) mergeWithin(
	ctx context.Context, object string, merges record.Merges, provisional map[int64]bool,
) error {
	const rangesOfLosers = 16
	before := slices.Clone(d.Ranges[object])
	needed := make([][]int64, len(before))
	for loser, winner := range merges {
		for _, vid := range [...]int64{loser, winner} {
			if at, found := d.RangeOf(object, vid); found {
				needed[at] = append(needed[at], loser)
			}
		}
	}
	first, losers := 0, Whole()
	for at := range before {
		losers.VIDs = append(losers.VIDs, needed[at]...)
		if len(losers.VIDs) == 0 || len(losers.VIDs) < rangesOfLosers*d.RangeSize && at < len(before)-1 {
			continue
		}
		slices.Sort(losers.VIDs)
		losers.VIDs = slices.Compact(losers.VIDs)
		chunks, err := d.readAll(ctx, before, losers)
		if err != nil {
			return err
		}
		if err := d.absorb(ctx, before[first:at+1], chunks, merges, provisional); err != nil {
			return err
		}
		first = at + 1
		losers.VIDs = nil
	}
	return nil
}

// absorb makes the merges' changes to some neighbouring ranges. It is given the losers, by range.
func (d *Draft) absorb(
	ctx context.Context, ranges []Range, chunks []*Chunk, merges record.Merges, provisional map[int64]bool,
) error {
	object := ranges[0].Object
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
	vids = between(slices.Compact(vids), ranges[0].From, ranges[len(ranges)-1].To)
	return d.Edit(ctx, object, vids, func(e *record.Entity) error {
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
