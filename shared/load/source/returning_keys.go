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

// returningKey is one of them, and its position among some new keys.
type returningKey struct {
	Key record.Key
	Row int32
}

// absent returns the keys that a steward has decided on and that the hub lacks, with those that each differs from.
func (l *load) absent(ctx context.Context, object string) (map[record.Key][]suspect.Member, error) {
	earlier, err := suspect.LoadDecisions(ctx, l.draft.Snapshot)
	if err != nil {
		return nil, err
	}
	return earlier.ApartFromAbsent(object), nil
}

func (l *load) findReturning(ctx context.Context, t *keyTable, object string, keys []int32) ([]returningKey, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	absent, err := l.absent(ctx, object)
	if len(absent) == 0 {
		return nil, err
	}
	var returning []returningKey
	for row, key := range keys {
		if name := l.name(t, int(key)); absent[name] != nil {
			returning = append(returning, returningKey{name, int32(row)})
		}
	}
	return returning, nil
}

// keepReturningKeysApart takes each returning key out of a record that a steward said it is not.
func (d *decider) keepReturningKeysApart(ctx context.Context, returning []returningKey) error {
	if len(returning) == 0 {
		return nil
	}
	absent, err := d.absent(ctx, d.object)
	r := returningKeys{&d.decisions, map[record.Key]int32{}, map[int32][]suspect.Member{}}
	for _, key := range returning {
		if row, here := d.outcome.Row(key.Row); here {
			r.rowOf[key.Key] = row
			r.differ[row] = absent[key.Key]
		}
	}
	r.separate()
	return err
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
