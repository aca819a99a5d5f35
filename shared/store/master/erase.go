package master

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/port/files"
	"github.com/tributary-mdm/tributary/shared/port/state"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Erase removes entities of one object, and rewrites their ranges so that no
// part of the draft holds an earlier version. Purge follows the commit.
func (d *Draft) Erase(ctx context.Context, object string, vids []int64) error {
	vids = slices.Sorted(slices.Values(vids))
	err := d.Edit(ctx, object, vids, func(e *record.Entity) error {
		e.Reset(e.Object, e.VID)
		return nil
	})
	if err != nil {
		return err
	}
	return d.Compact(ctx, object, vids)
}

// Compact rewrites the ranges that have some sorted VIDs, so that no part holds an earlier version of them.
func (d *Draft) Compact(ctx context.Context, object string, vids []int64) (err error) {
	for i, r := range d.Ranges[object] {
		if err == nil && len(r.Parts) > 1 && len(between(vids, r.From, r.To)) > 0 {
			d.Ranges[object][i], err = d.compact(ctx, r)
		}
	}
	return err
}

// Withhold opts out, as a steward's correction, a record that may be an erased
// person's. It reports whether the record is now opted out, which not every object can be.
func (d *Draft) Withhold(ctx context.Context, e *record.Entity) (bool, error) {
	field, ok := e.Object.Field(model.OptOut)
	if !ok || !e.InHub() {
		return false, nil
	}
	if e.StewardsOptOuts().Has(record.Withhold) {
		return true, nil
	}
	d.Correct(e, &e.Master, map[*model.Field]string{field: model.Yes})
	return true, d.Put(ctx, e)
}

func (d *Draft) compact(ctx context.Context, r Range) (Range, error) {
	chunk, err := d.Read(ctx, r, Whole())
	if err != nil {
		return r, err
	}
	part, err := d.writeIndexedPart(ctx, chunk)
	r.Parts = []Part{part}
	return r, err
}

// Purge takes everyone who has been erased out of history, and returns every
// file that neither the snapshot nor its history needs, for the caller to delete
// at once. The snapshot is the head, and the caller holds the hub lease.
func (s *Snapshot) Purge(ctx context.Context) ([]files.Info, error) {
	erased, err := s.Erased(ctx)
	if err != nil {
		return nil, err
	}
	needed := map[string]bool{}
	addKeys(needed, s.Files()...)
	err = s.eachHistory(ctx, func(commit Commit, earlier []Earlier) error {
		history, earlier, err := s.purgeHistory(ctx, commit, earlier, erased)
		addKeys(needed, history)
		for _, e := range earlier {
			addKeys(needed, e.Part.files()...)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if _, err := s.store.raiseMarks(ctx, sweptMarks{Snapshots: s.Pin.Commit}); err != nil {
		return nil, err
	}
	stored, err := s.store.Data.List(ctx, Root)
	return slices.DeleteFunc(stored, func(f files.Info) bool {
		// Should the lease lapse, the next commit's files are safe.
		written, ok := writtenBy(f.Key)
		return !ok || needed[f.Key] || written > s.Pin.Commit
	}), err
}

// purgeHistory rewrites those of a commit's earlier parts that hold erased
// people, and returns the commit's history as it has become.
func (s *Snapshot) purgeHistory(
	ctx context.Context, commit Commit, earlier []Earlier, erased Erased,
) (File, []Earlier, error) {
	// The new files bear the commit's number, so that they expire with it.
	writer := &Draft{Snapshot: &Snapshot{Manifest: Manifest{Commit: commit.Commit}, Model: s.Model, store: s.store}}
	var changed atomic.Bool
	kept, err := parallel.Map(ctx, earlier, func(ctx context.Context, e Earlier) (Earlier, error) {
		clean, err := s.without(ctx, e, erased)
		if err != nil || clean == nil {
			return e, err
		}
		changed.Store(true)
		e.Part = Part{}
		if clean.Entity().Rows > 0 {
			e.Part, err = writer.writeHistory(ctx, clean)
		}
		return e, err
	})
	if err != nil || !changed.Load() {
		return *commit.History, earlier, err
	}
	kept = slices.DeleteFunc(kept, func(e Earlier) bool { return e.Part.Entities == 0 })
	history, err := writeJSON(ctx, s.store, newKey("commits", commit.Commit, "history.json"), kept)
	if err != nil {
		return history, nil, err
	}
	commit.History = &history
	entry, err := state.Saving(commitKey(commit.Commit), commit, state.AnyVersion)
	if err != nil {
		return history, nil, err
	}
	return history, kept, s.store.State.Apply(ctx, entry)
}

// without returns a part less its erased entities, or nil if it has none. A
// record that they were once merged with, or whose key once described them, loses their contributions.
func (s *Snapshot) without(ctx context.Context, earlier Earlier, erased Erased) (*Chunk, error) {
	identifies := func(_ *model.Object, f *model.Field) bool { return slices.Contains(PersonFields, f.Name) }
	chunk, err := s.readPart(ctx, earlier.Object, earlier.Part, Selection{Detail: Keys, Fields: identifies})
	if err != nil {
		return nil, err
	}
	own := chunk.Entity()
	concerned := false
	for row := 0; row < own.Rows && !concerned; row++ {
		concerned = erased.VID(own.Owner[row]) != 0 || erased.Key(own.Key(row)) != 0 ||
			erased.MayRecognise(earlier.Object, own.valuesOf(row))
	}
	if !concerned {
		return nil, nil
	}
	if chunk, err = s.readPart(ctx, earlier.Object, earlier.Part, Whole()); err != nil {
		return nil, err
	}
	clean := s.newBuilder(earlier.Object, earlier.Part.Entities)
	deriver := s.Deriver()
	e := &record.Entity{}
	for _, vid := range chunk.vids() {
		if erased.VID(vid) != 0 {
			continue
		}
		chunk.decode(vid, e)
		if erased.removeFrom(e) {
			deriver.Derive(e)
		}
		erased.blankLoser(e)
		clean.add(e)
	}
	return clean.finish(), nil
}

func (t *Table) valuesOf(row int) Values {
	return func(name string) string {
		if field, ok := t.Object.Field(name); ok {
			return t.Fields[field.Index].At(row)
		}
		return ""
	}
}

// blankLoser takes the name from an earlier version of a merge loser, if it is like an erased person's.
// A loser has no contributions to show whose its values are.
func (e Erased) blankLoser(entity *record.Entity) {
	if entity.MergedInto == 0 || !e.MayRecognise(entity.Object.Name, entity.Master.Value) {
		return
	}
	for _, field := range entity.Object.Fields {
		if namesSomeone(field) {
			entity.Master.Values[field.Index] = ""
		}
	}
}

// removeFrom takes erased people's contributions out of an entity, and reports whether it had any.
func (e Erased) removeFrom(entity *record.Entity) bool {
	theirs := func(c *record.Contribution) bool {
		var described Person
		described.AddRow(c.Value)
		_, evidence := e.Recognise(entity.Object.Name, described)
		named := evidence >= NameAndIdentifier && len(described.names) > 0
		return named || e.Key(c.Key) != 0 || (c.Former != 0 && e.VID(c.Former) != 0)
	}
	found := slices.ContainsFunc(entity.Sources, func(c record.Contribution) bool { return theirs(&c) })
	if found {
		entity.Split(&record.Entity{}, theirs)
	}
	return found
}
