package master

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// effects is what edits mean for entities other than the edited ones.
type effects struct {
	// Arrived is set when a key has joined the hub, so a parent may be known now.
	Arrived bool
	// Unlinked entities have lost a key, so relationships may name the wrong parent.
	Unlinked []int64
	// OptedOut entities have or had an opt-out, which their merge losers follow.
	OptedOut []int64
}

func (f *effects) note(before, after *record.Entity) {
	f.Arrived = f.Arrived || (after.InHub() && (!before.InHub() || len(after.Sources) > len(before.Sources)))
	hasLeft := func(c record.Contribution) bool {
		now := after.Contribution(&c)
		return now == nil || now.Key != c.Key
	}
	if before.InHub() && (!after.InHub() || slices.ContainsFunc(before.Sources, hasLeft)) {
		f.Unlinked = append(f.Unlinked, after.VID)
	}
	if before.Own|after.Own != 0 {
		f.OptedOut = append(f.OptedOut, after.VID)
	}
}

func (f *effects) any() bool { return f.Arrived || len(f.Unlinked)+len(f.OptedOut) > 0 }

func (f *effects) add(other effects) {
	f.Arrived = f.Arrived || other.Arrived
	f.Unlinked = append(f.Unlinked, other.Unlinked...)
	f.OptedOut = append(f.OptedOut, other.OptedOut...)
}

// settle carries the draft's effects to the entities that they concern. Each
// round follows one link of a chain of merges.
func (d *Draft) settle(ctx context.Context) error {
	for d.notes.Effects.any() {
		f := d.notes.Effects
		d.notes.Effects = effects{}
		slices.Sort(f.Unlinked)
		slices.Sort(f.OptedOut)
		for _, object := range d.Entities() {
			if err := d.relink(ctx, object.Name, f); err != nil {
				return err
			}
			if err := d.passOnOptOuts(ctx, object, f.OptedOut); err != nil {
				return err
			}
		}
	}
	return nil
}

// link is a relationship's parent key, and the entity that has the relationship.
type link struct {
	owner  int64
	object string
	key    record.Key
	vid    int64
}

// relink looks up again the parents of an object's relationships that are in doubt.
func (d *Draft) relink(ctx context.Context, object string, f effects) error {
	found, err := parallel.Map(ctx, d.Ranges[object], func(ctx context.Context, r Range) ([]link, error) {
		return d.doubtfulLinks(ctx, r, f)
	})
	if err != nil {
		return err
	}
	links := slices.Concat(found...)
	keys := map[string][]record.Key{}
	for _, l := range links {
		keys[l.object] = append(keys[l.object], l.key)
	}
	holders := map[string]map[record.Key]Holder{}
	for parent := range keys {
		if holders[parent], err = d.Find(ctx, parent, keys[parent]...); err != nil {
			return err
		}
		for _, key := range keys[parent] {
			if !holders[parent][key].InHub {
				holders[parent][key] = Holder{}
			}
		}
	}
	var owners []int64
	for _, l := range links {
		if holders[l.object][l.key].VID != l.vid {
			owners = append(owners, l.owner)
		}
	}
	slices.Sort(owners)
	return d.Edit(ctx, object, slices.Compact(owners), func(e *record.Entity) error {
		for i := range e.ChildSources {
			c := &e.ChildSources[i]
			if holder, asked := holders[c.ParentObject][c.Parent]; asked {
				c.SetParent(holder.VID, d.Number())
			}
		}
		return nil
	})
}

func (d *Draft) doubtfulLinks(ctx context.Context, r Range, f effects) ([]link, error) {
	isRelationship := func(o *model.Object) bool { return o.ParentVID != nil }
	concerned := slices.ContainsFunc(r.Parts, func(p Part) bool {
		return p.Pending > 0 || (len(f.Unlinked) > 0 && slices.ContainsFunc(d.Model.Objects, func(o *model.Object) bool {
			return isRelationship(o) && p.Files[o.Name].Rows > 0
		}))
	})
	if !concerned {
		return nil, nil
	}
	chunk, err := d.Read(ctx, r, Selection{
		Children: isRelationship, Detail: Parents,
		Fields: func(o *model.Object, field *model.Field) bool { return field == o.ParentVID },
	})
	if err != nil {
		return nil, err
	}
	var links []link
	for _, t := range chunk.Tables[1:] {
		for _, row := range t.Where(Contributed) {
			row := int(row)
			vid, _ := strconv.ParseInt(t.Fields[t.Object.ParentVID.Index].At(row), 10, 64)
			if (has(f.Unlinked, vid) || t.Is(row, Pending)) && t.ParentObject.At(row) != "" {
				links = append(links, link{t.Owner[row], t.ParentObject.At(row), t.parent(row), vid})
			}
		}
	}
	return links, nil
}

// passOnOptOuts gives merge losers their winner's opt-outs, because a loser
// still carries the person's name.
func (d *Draft) passOnOptOuts(ctx context.Context, object *model.Object, optedOut []int64) error {
	if len(optedOut) == 0 {
		return nil
	}
	winnerOf, err := d.mergesIn(ctx, d.Ranges[object.Name])
	if err != nil {
		return err
	}
	maps.DeleteFunc(winnerOf, func(_, winner int64) bool { return !has(optedOut, winner) })
	winners, err := d.Get(ctx, slices.Collect(maps.Values(winnerOf))...)
	if err != nil {
		return err
	}
	return d.Edit(ctx, object.Name, slices.Sorted(maps.Keys(winnerOf)), func(e *record.Entity) error {
		winner, ok := winners[e.MergedInto]
		if !ok || !winner.InHub() {
			return nil
		}
		for _, field := range record.OptOutFields(object) {
			e.Master.Values[field.Index] = winner.Master.Values[field.Index]
		}
		return nil
	})
}
