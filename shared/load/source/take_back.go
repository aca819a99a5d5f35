package source

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// takenBack is what a load does about earlier merges that one load of the same rows would plainly not make.
type takenBack struct {
	// Keys leave their records, for those that the decisions give their rows.
	Keys []leavingKey
	// Revived has the merge losers that some of them return to.
	Revived []int64
	// Doubts has, by VID, the contributions that only a steward may take out of a record. It has none for a record
	// that is no longer in doubt.
	Doubts map[int64][]int64
}

// leavingKey is a stored key that belongs in another record.
type leavingKey struct {
	Row                int32
	Key                record.Key
	Contribution, From int64
}

func (k leavingKey) compare(other leavingKey) int {
	return cmp.Or(cmp.Compare(k.From, other.From), cmp.Compare(k.Contribution, other.Contribution))
}

// takeBack finds a record for each row that the matcher freed from its own.
func (d *decider) takeBack(ctx context.Context) error {
	d.noteDoubts()
	d.keepFreedOutOfLimited()
	for _, row := range d.outcome.Freed {
		origin := d.outcome.Origin(row)
		if int64(d.Records[row]) != d.Merges.Survivor(origin.VID) {
			key := leavingKey{Row: row, Contribution: origin.Contribution, From: origin.VID}
			d.TakenBack.Keys = append(d.TakenBack.Keys, key)
		}
	}
	if len(d.TakenBack.Keys) == 0 {
		return nil
	}
	slices.SortFunc(d.TakenBack.Keys, leavingKey.compare)
	return d.returnToLosers(ctx)
}

func (d *decider) noteDoubts() {
	doubts := map[int64][]int64{}
	if len(d.doubted) > 0 && d.decidesUntouched() {
		for row := d.outcome.Incoming; row < len(d.Records); row++ {
			if vid := d.vid(int32(row)); d.doubted[vid] {
				doubts[vid] = nil
			}
		}
	}
	for _, rows := range d.outcome.Doubted {
		vid := d.vid(rows[0])
		for _, row := range rows {
			doubts[vid] = append(doubts[vid], d.outcome.Origin(row).Contribution)
		}
		slices.Sort(doubts[vid])
	}
	d.TakenBack.Doubts = doubts
}

// tell opens and closes the tasks about doubts, and lets other tasks name the revived records.
func (t takenBack) tell(queue *suspect.Queue, object string, job int64) {
	for _, vid := range slices.Sorted(maps.Keys(t.Doubts)) {
		queue.Doubt(object, vid, job, t.Doubts[vid])
	}
	queue.Revive(t.Revived)
}

// keepFreedOutOfLimited gives freed rows a record of their own where they match one that the load may not add to.
func (d *decider) keepFreedOutOfLimited() {
	instead := map[recordRef]recordRef{}
	for _, row := range d.outcome.Freed {
		matched := d.Records[row]
		limit := config.RematchMerge.AtMost(d.limits[int64(matched)])
		if int64(matched) == d.Merges.Survivor(d.vid(row)) || limit == config.RematchMerge && !d.waiting[int64(matched)] {
			continue
		}
		if _, known := instead[matched]; !known {
			instead[matched] = recordRef(row)
			if link, linked := d.outcome.Link(row); linked && limit == config.RematchReview {
				link.Other = d.outcome.Roots[row]
				d.Asks = append(d.Asks, link)
			}
		}
		d.Records[row] = instead[matched]
	}
}

// returnToLosers gives each new record of leaving keys the oldest VID that a merge took from them, if any did.
func (d *decider) returnToLosers(ctx context.Context) error {
	merges, err := d.draft.Merges(ctx)
	if err != nil {
		return err
	}
	revived := map[recordRef]int64{}
	for keys := range slices.Chunk(d.TakenBack.Keys, master.DefaultRangeSize) {
		vids := make([]int64, len(keys))
		for i, key := range keys {
			vids[i] = key.From
		}
		records, err := d.draft.Get(ctx, vids...)
		if err != nil {
			return err
		}
		for i, key := range keys {
			keys[i].Key = records[key.From].SourceWithID(key.Contribution).Key
			home, loser := d.Records[key.Row], records[key.From].Losers(merges)[key.Contribution]
			if !home.isStored() && loser != 0 {
				revived[home] = min(loser, cmp.Or(revived[home], loser))
			}
		}
	}
	for row, home := range d.Records {
		if loser := revived[home]; loser != 0 {
			d.Records[row] = recordRef(loser)
		}
	}
	d.TakenBack.Revived = slices.Sorted(maps.Values(revived))
	return nil
}

// placeTakenBack plans the moves of the keys that leave their records. It gives a new VID to those that have none to
// go to, and returns the decisions with these in them.
func (p *planner) placeTakenBack(object string, decided decisions) decisions {
	if len(decided.TakenBack.Keys) == 0 {
		return decided
	}
	added := map[recordRef]recordRef{}
	for _, key := range decided.TakenBack.Keys {
		home := decided.Records[key.Row]
		if !home.isStored() && added[home] == 0 {
			added[home] = recordRef(p.draft.NewEntities(object, 1))
		}
		_, ruled := slices.BinarySearch(decided.Ruled, key.Row)
		p.plan.Moves = append(p.plan.Moves, master.Move{
			Contribution: key.Contribution, From: key.From, To: int64(cmp.Or(added[home], home)), Confirmed: ruled,
		})
	}
	p.plan.Counts.of(object).Unmerged = int64(len(decided.TakenBack.Keys))
	for row, home := range decided.Records {
		decided.Records[row] = cmp.Or(added[home], home)
	}
	return decided
}
