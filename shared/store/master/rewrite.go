package master

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Editor changes a range's entities, one at a time in VID order. Neither
// function may keep what it is given.
type Editor struct {
	// Edit changes an entity, which is empty if its VID is new.
	Edit func(*record.Entity) error
	// Observe, if set, sees each entity before and after, with its records
	// derived, and whether anything differs.
	Observe func(before, after *record.Entity, changed bool) error
	// DryRun writes nothing.
	DryRun bool
}

// Written is the outcome of Rewrite, for Apply. It survives JSON.
type Written struct {
	// Range is the range as it has become, or nil if nothing changed.
	Range   *Range
	Before  *Part
	Fields  map[string][]string
	Systems []string
	Effects effects
}

// Rewrite edits the entities of a range with the given sorted VIDs, and writes
// those that changed as a new part. The draft changes only on Apply, so shards
// can rewrite different ranges at once, and a retry does no harm.
func (d *Draft) Rewrite(ctx context.Context, r Range, vids []int64, editor Editor) (Written, error) {
	var w Written
	if len(vids) == 0 {
		return w, nil
	}
	current, err := d.readToEdit(ctx, r, vids, editor.DryRun)
	if err != nil {
		return w, err
	}
	changes, earlier, err := d.editEach(current, vids, editor, &w)
	if err != nil || editor.DryRun || changes.Entity().Rows == 0 {
		return Written{}, err
	}
	w.Fields = storedFields(changes)
	w.Range = &r
	err = parallel.All(ctx, func(ctx context.Context) (err error) {
		r, err = d.addPart(ctx, r, changes)
		return err
	}, func(ctx context.Context) (err error) {
		if earlier.Entity().Rows > 0 {
			w.Before = &Part{}
			*w.Before, err = d.writeHistory(ctx, earlier)
		}
		return err
	})
	return w, err
}

func (d *Draft) editEach(current *Chunk, vids []int64, editor Editor, w *Written) (changes, earlier *Chunk, err error) {
	object := current.Entity().Object.Name
	changed := d.newBuilder(object, len(vids))
	changed.expect(current)
	replaced := d.newBuilder(object, 0)
	replaced.expect(current)
	deriver := d.Deriver()
	now := record.Stamp{Delta: d.Number(), Created: d.notes.Time.UnixMilli(), Modified: d.notes.Time.UnixMilli()}
	var before, after record.Entity
	for _, vid := range vids {
		current.decode(vid, &before)
		after.CopyFrom(&before)
		if err := editor.Edit(&after); err != nil {
			return nil, nil, err
		}
		differs := deriver.Update(&before, &after, now)
		if editor.Observe != nil {
			if err := editor.Observe(&before, &after, differs); err != nil {
				return nil, nil, err
			}
		}
		if !differs || editor.DryRun {
			continue
		}
		after.Commit = d.Number()
		changed.add(&after)
		if before.Commit != 0 && before.Commit != d.Number() {
			replaced.add(&before)
		}
		w.noteSystems(&after)
		w.Effects.note(&before, &after)
	}
	return changed.finish(), replaced.finish(), nil
}

func (w *Written) noteSystems(e *record.Entity) {
	for c := range e.Contributions {
		if !slices.Contains(w.Systems, c.System) {
			w.Systems = append(w.Systems, c.System)
		}
	}
}

func storedFields(chunk *Chunk) map[string][]string {
	stored := map[string][]string{}
	for _, t := range chunk.Tables {
		if t.Rows > 0 {
			stored[t.Object.Name] = []string{}
		}
		for i, values := range t.Fields {
			if values != nil {
				stored[t.Object.Name] = append(stored[t.Object.Name], t.Object.Fields[i].Name)
			}
		}
	}
	return stored
}

// Apply makes rewritten ranges part of the draft.
func (d *Draft) Apply(written ...Written) {
	for _, w := range written {
		if w.Range == nil {
			continue
		}
		at, _ := d.RangeOf(w.Range.Object, w.Range.From)
		d.Ranges[w.Range.Object][at].Parts = w.Range.Parts
		if w.Before != nil {
			d.notes.Before = append(d.notes.Before, Earlier{Object: w.Range.Object, Part: *w.Before})
		}
		for name, fields := range w.Fields {
			object, _ := d.Model.Object(name)
			fields = slices.Concat(d.Objects[name].Fields, fields)
			slices.Sort(fields)
			d.Objects[name] = StoredObject{Kind: object.Kind, Fields: slices.Compact(fields)}
		}
		for _, system := range w.Systems {
			if _, known := d.Systems[system]; !known {
				d.Systems[system] = settingsOf(d.store.Config, system)
			}
		}
		d.notes.Effects.add(w.Effects)
		d.notes.Changed = true
	}
}
