package source

import (
	"context"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// returningKeys are new keys that a steward decided on before an undo removed them. The matcher keeps only stored
// records apart, so the load must see to these.
type returningKeys struct {
	*decisions
	// rowOf has the matcher's row of each.
	rowOf map[record.Key]int32
	// differ has, by row, the keys that the steward called someone else's.
	differ map[int32][]suspect.Member
}

// keepReturningKeysApart takes each returning key out of a record that a steward said it is not.
func (l *load) keepReturningKeysApart(ctx context.Context, object string, decided *decisions) error {
	earlier, err := suspect.LoadDecisions(ctx, l.draft.Snapshot)
	if err != nil {
		return err
	}
	absent := earlier.ApartFromAbsent(object)
	if len(absent) == 0 {
		return nil
	}
	keys, err := stagedNewKeys(object).Get(ctx, l.run.Staging)
	if err != nil {
		return err
	}
	table, err := loadKeys(ctx, l.run.Staging)
	if err != nil {
		return err
	}
	r := returningKeys{decided, map[record.Key]int32{}, map[int32][]suspect.Member{}}
	for row, key := range keys {
		if name := l.name(table, int(key)); absent[name] != nil {
			r.rowOf[name] = int32(row)
			r.differ[int32(row)] = absent[name]
		}
	}
	r.separate()
	return nil
}

func (r returningKeys) separate() {
	// Keys that are turned away from one record stay together, if they may.
	r.Refused = map[int32]bool{}
	instead := map[recordRef]recordRef{}
	for _, row := range slices.Sorted(maps.Keys(r.differ)) {
		matched := r.Records[row]
		if !r.isRefused(row, matched) {
			continue
		}
		if other, ok := instead[matched]; !ok || r.isRefused(row, other) {
			instead[matched] = recordRef(row)
		}
		r.Records[row] = instead[matched]
		r.Refused[row] = true
	}
	r.Asks = slices.DeleteFunc(r.Asks, func(link match.Link) bool {
		return r.isRefused(link.Row, r.Records[link.Other]) || r.isRefused(link.Other, r.Records[link.Row])
	})
}

// isRefused reports whether a record has a key that a row's must stay apart from. Of two new keys, the later yields.
func (r returningKeys) isRefused(row int32, in recordRef) bool {
	return slices.ContainsFunc(r.differ[row], func(other suspect.Member) bool {
		if other.VID != 0 {
			return recordRef(r.Merges.Survivor(other.VID)) == in
		}
		otherRow, returns := r.rowOf[other.Key]
		return returns && otherRow < row && r.Records[otherRow] == in
	})
}
