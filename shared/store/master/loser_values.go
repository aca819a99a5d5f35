package master

import (
	"context"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// RefreshLosers takes from the merge losers of some records the values that none of their survivor's sources has.
// A loser keeps the values that it had when it merged, and those may be of someone who has since been taken out.
func (d *Draft) RefreshLosers(ctx context.Context, object string, survivors []int64) error {
	merges, err := d.mergesIn(ctx, d.Ranges[object])
	if err != nil {
		return err
	}
	losers := slices.DeleteFunc(slices.Sorted(maps.Keys(merges)), func(loser int64) bool {
		return !slices.Contains(survivors, merges.Survivor(loser))
	})
	if len(losers) == 0 {
		return nil
	}
	found, err := d.Get(ctx, survivors...)
	if err != nil {
		return err
	}
	return d.Edit(ctx, object, losers, func(loser *record.Entity) error {
		if survivor := found[merges.Survivor(loser.VID)]; survivor != nil && survivor.InHub() {
			keepValuesOf(survivor, loser)
		}
		return nil
	})
}

func keepValuesOf(survivor, loser *record.Entity) {
	for _, field := range loser.Object.Fields {
		value := loser.Master.Values[field.Index]
		isSent := slices.ContainsFunc(survivor.Sources, func(c record.Contribution) bool {
			return c.Values[field.Index] == value
		})
		if value != "" && !isSent && namesSomeone(field) {
			loser.Master.Values[field.Index] = survivor.Master.Values[field.Index]
		}
	}
}

// namesSomeone reports whether a field's value can say who a record is about.
func namesSomeone(field *model.Field) bool {
	return field.Masked || slices.Contains(PersonFields, field.Name)
}
