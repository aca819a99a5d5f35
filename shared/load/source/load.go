// Package source takes a feed's mapped rows into the master store. Its stages
// are Resolve (keys, and what they change), Match (who matches whom), Plan (a VID
// for every key), Write (new parts) and Commit. All run under the hub lease.
package source

import (
	"cmp"
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/load/mapping"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// load is what each stage knows of its job.
type load struct {
	run    *job.Run
	source *config.Source
	draft  *master.Draft
	mapped *mapping.Mapped
	steps  *job.Steps
	// parts is into how many the feed is divided.
	parts int

	// keySpaces are the entity key spaces that the map uses, in a fixed order.
	keySpaces []mapping.KeySpace
	entries   []entry
}

// entry is a map entry, tied to the snapshot's model.
type entry struct {
	mapping.Entry
	object *model.Object
	// space is that of the entity's own key, or of a child's owner.
	space, parentSpace int
}

func newLoad(ctx context.Context, run *job.Run, draft *master.Draft) (*load, error) {
	mapped, err := mapping.Load(ctx, run)
	if err != nil {
		return nil, err
	}
	l := &load{run: run, source: run.Source(), draft: draft, mapped: mapped, steps: run.Steps()}
	l.parts = partsFor(run, mapped)
	for _, e := range mapped.Entries {
		l.keySpaces = append(l.keySpaces, *cmp.Or(e.Owner, e.Key))
		if e.Parent != nil {
			l.keySpaces = append(l.keySpaces, *e.Parent)
		}
	}
	slices.SortFunc(l.keySpaces, func(a, b mapping.KeySpace) int {
		return cmp.Or(cmp.Compare(a.Object, b.Object), cmp.Compare(a.Source, b.Source), cmp.Compare(a.Item, b.Item))
	})
	l.keySpaces = slices.Compact(l.keySpaces)
	for _, e := range mapped.Entries {
		bound := entry{Entry: e, space: slices.Index(l.keySpaces, *cmp.Or(e.Owner, e.Key))}
		bound.object, _ = draft.Model.Object(e.Object)
		if e.Parent != nil {
			bound.parentSpace = slices.Index(l.keySpaces, *e.Parent)
		}
		l.entries = append(l.entries, bound)
	}
	return l, nil
}

// resume continues a load from where an earlier stage left it.
func resume(ctx context.Context, run *job.Run, draft master.SavedDraft, parts int) (*load, error) {
	l, err := newLoad(ctx, run, run.Master(run.Config).Resume(draft))
	if err == nil {
		l.parts = parts
	}
	return l, err
}

// afterResolve continues the load from where Resolve, or Match, left it.
func afterResolve(ctx context.Context, run *job.Run, left staging.Slot[resolution]) (*load, resolution, error) {
	resolved, err := left.Get(ctx, run.Staging)
	if err != nil {
		return nil, resolved, err
	}
	l, err := resume(ctx, run, resolved.Draft, resolved.Parts)
	return l, resolved, err
}

// afterPlan continues the load from where Plan left it.
func afterPlan(ctx context.Context, run *job.Run) (*load, plan, error) {
	p, err := stagedPlan.Get(ctx, run.Staging)
	if err != nil {
		return nil, p, err
	}
	l, err := resume(ctx, run, p.Draft, p.Parts)
	return l, p, err
}

// objectOf returns the entity object that one of the feed's keys is of.
func (l *load) objectOf(t *keyTable, key int) string { return l.keySpaces[t.Spaces[key]].Object }

// name returns one of the feed's keys in full.
func (l *load) name(t *keyTable, key int) record.Key {
	return keyIn(&l.keySpaces[t.Spaces[key]], t.Values.At(key))
}

// objects returns the entity objects whose keys the map uses.
func (l *load) objects() []*model.Object {
	return slices.DeleteFunc(l.draft.Entities(), func(o *model.Object) bool {
		return !slices.ContainsFunc(l.keySpaces, func(s mapping.KeySpace) bool { return s.Object == o.Name })
	})
}

// full reports whether the run is known to hold everything that the source has.
func (l *load) full() bool { return l.source.Feed == config.FeedFull && !l.mapped.Incomplete }

func (l *load) directory() bool { return l.run.Config.Systems[l.source.System].Directory }

// covers reports whether this run read the file of the map entry in a slot, and so would have sent again what that
// entry sent before. If the entry has left the map, the run must have read all of the object's other entries.
func (l *load) covers(object string, slot int64) bool {
	some, all := false, true
	for i := range l.entries {
		if e := &l.entries[i]; e.Object == object {
			if e.Slot == slot {
				return e.Read
			}
			some = true
			all = all && e.Read
		}
	}
	return some && all
}

func newLinker(run *job.Run, object string) (*linkage.Linker, error) {
	configured, _ := run.Config.Model().Object(object)
	return linkage.New(run.Config, configured, run.Source().Match, run.Source().Code)
}
