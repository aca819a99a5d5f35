package master

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Move takes one of an entity's own contributions, with the children that came with it, to another entity. That may
// be a live one, a new one, or a merge loser, which then lives again.
type Move struct {
	Contribution, From, To int64
	// Confirmed is set if the key is no longer to be provisional.
	Confirmed bool
}

// Move makes some moves, of which those from one entity come together. Each entity must keep a key.
func (d *Draft) Move(ctx context.Context, moves []Move) error {
	for len(moves) > 0 {
		// Whole entities take much memory, so only so many are held at once.
		end := min(len(moves), DefaultRangeSize)
		for end < len(moves) && moves[end].From == moves[end-1].From {
			end++
		}
		if err := d.moveSome(ctx, moves[:end]); err != nil {
			return err
		}
		moves = moves[end:]
	}
	return nil
}

func (d *Draft) moveSome(ctx context.Context, moves []Move) error {
	var vids []int64
	for _, m := range moves {
		vids = append(vids, m.From, m.To)
	}
	entities, err := d.Get(ctx, vids...)
	if err != nil {
		return err
	}
	heirs, err := d.heirsAfter(ctx, moves, entities)
	if err != nil {
		return err
	}
	for _, m := range moves {
		if entities[m.To] == nil {
			entities[m.To] = &record.Entity{Object: entities[m.From].Object, VID: m.To}
		}
		moved := entities[m.From].MoveSource(m.Contribution, entities[m.To])
		moved.Provisional = moved.Provisional && !m.Confirmed
	}
	for _, e := range entities {
		e.ForgetFormers(heirs)
	}
	if err := d.Put(ctx, slices.Collect(maps.Values(entities))...); err != nil {
		return err
	}
	return d.pointLosersAt(ctx, heirs)
}

// heirsAfter returns the entity that each merge loser of the entities which lose keys will stand for: the one that
// its oldest key ends in.
func (d *Draft) heirsAfter(
	ctx context.Context, moves []Move, entities map[int64]*record.Entity,
) (record.Merges, error) {
	merges, err := d.Merges(ctx)
	homes := map[int64]int64{}
	for _, m := range moves {
		homes[m.Contribution] = m.To
	}
	heirs := record.Merges{}
	for i, m := range moves {
		if i > 0 && m.From == moves[i-1].From {
			continue
		}
		for oldest, former := range entities[m.From].Losers(merges) {
			heirs[former] = cmp.Or(homes[oldest], m.From)
		}
	}
	return heirs, err
}

// pointLosersAt gives each loser that does not live again its heir as its winner.
func (d *Draft) pointLosersAt(ctx context.Context, heirs record.Merges) error {
	for _, object := range d.Entities() {
		err := d.Edit(ctx, object.Name, slices.Sorted(maps.Keys(heirs)), func(e *record.Entity) error {
			if e.MergedInto != 0 {
				e.MergedInto = heirs[e.VID]
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
