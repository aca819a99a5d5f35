package source

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
)

// batchDecisions are those of one of the matcher's batches, with its rows known by their numbers in the whole load.
type batchDecisions struct {
	// Rows are those that Records has: the new keys' that join another, and the stored ones that anything names.
	Rows      []int32
	Decisions decisions
}

// eachRow visits every place but Records that names a row. The lists must be the caller's own.
func (d *decisions) eachRow(visit func(row *int32)) {
	for i := range d.Asks {
		visit(&d.Asks[i].Row)
		visit(&d.Asks[i].Other)
	}
	for i := range d.Ruled {
		visit(&d.Ruled[i])
	}
	for i := range d.TakenBack.Keys {
		visit(&d.TakenBack.Keys[i].Row)
	}
}

func (r recordRef) renumbered(number func(row int32) int32) recordRef {
	if r.isStored() {
		return r
	}
	return recordRef(number(int32(r)))
}

// numbered uses up the decisions about an outcome.
func (d *decisions) numbered(outcome *linkage.Outcome) batchDecisions {
	kept := make([]bool, len(d.Records))
	keep := func(row *int32) {
		kept[*row] = true
		if record := d.Records[*row]; !record.isStored() {
			kept[record] = true
		}
	}
	for row := range int32(outcome.Incoming) {
		if d.Records[row] != recordRef(row) {
			keep(&row)
		}
	}
	d.eachRow(keep)
	d.eachRow(func(row *int32) { *row = outcome.Number(*row) })
	batch := batchDecisions{Decisions: *d}
	batch.Decisions.Records = nil
	batch.Decisions.Refused = nil
	for row, record := range d.Records {
		if kept[row] {
			batch.Rows = append(batch.Rows, outcome.Number(int32(row)))
			batch.Decisions.Records = append(batch.Decisions.Records, record.renumbered(outcome.Number))
		}
	}
	return batch
}

// gatherDecisions makes one of all the batches' decisions about an object. The new keys' rows keep their numbers, and
// the stored rows that are named follow them, in their order.
func (l *load) gatherDecisions(ctx context.Context, object string, input *objectInput) (decisions, error) {
	all := unmatched(input.newKeys())
	incoming := int32(len(all.Records))
	stored := map[int32]recordRef{}
	for index := range input.Batches {
		batch, err := stagedDecisions(object, index).Get(ctx, l.run.Staging)
		if err != nil {
			return all, err
		}
		for i, row := range batch.Rows {
			if row < incoming {
				all.Records[row] = batch.Decisions.Records[i]
			} else {
				stored[row] = batch.Decisions.Records[i]
			}
		}
		all.add(&batch.Decisions)
	}
	rows := slices.Sorted(maps.Keys(stored))
	position := func(row int32) int32 {
		if row < incoming {
			return row
		}
		at, _ := slices.BinarySearch(rows, row)
		return incoming + int32(at)
	}
	all.Records = slices.Grow(all.Records, len(rows))
	for _, row := range rows {
		all.Records = append(all.Records, stored[row])
	}
	for row, record := range all.Records {
		all.Records[row] = record.renumbered(position)
	}
	all.eachRow(func(row *int32) { *row = position(*row) })
	all.sort()
	return all, nil
}

// add includes all but the Records of another batch.
func (d *decisions) add(other *decisions) {
	d.Asks = append(d.Asks, other.Asks...)
	d.Merged += other.Merged
	d.Ruled = append(d.Ruled, other.Ruled...)
	maps.Copy(d.Merges, other.Merges)
	maps.Copy(d.Waiting, other.Waiting)
	maps.Copy(d.Settled, other.Settled)
	maps.Copy(d.Provisional, other.Provisional)
	d.TakenBack.Keys = append(d.TakenBack.Keys, other.TakenBack.Keys...)
	d.TakenBack.Revived = append(d.TakenBack.Revived, other.TakenBack.Revived...)
	maps.Copy(d.TakenBack.Doubts, other.TakenBack.Doubts)
}

func (d *decisions) sort() {
	slices.SortStableFunc(d.Asks, func(a, b match.Link) int { return cmp.Compare(a.Row, b.Row) })
	slices.Sort(d.Ruled)
	slices.SortFunc(d.TakenBack.Keys, leavingKey.compare)
	slices.Sort(d.TakenBack.Revived)
}
