package source

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/identity"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/match/wire"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// changes is what the rows of known keys will do to some of an object's records, as far as matching cares.
type changes struct {
	// rows has the new state of the records whose matched values change, and Size counts it.
	rows     changedRows
	Size     linkage.Size
	Entities changedEntities
	Reuses   reuses
	Splits   splits
}

type changedRows []linkage.StoredRows

// Pass writes or reads the rows.
func (all *changedRows) Pass(s *wire.Stream) {
	wire.Each(s, (*[]linkage.StoredRows)(all), func(s *wire.Stream, rows *linkage.StoredRows) { rows.Pass(s) })
}

type changedEntities struct {
	// Waiting has the changed records that are only rows waiting for a steward.
	Waiting []int64
	// Held has the records that the load itself holds more firmly together.
	Held []heldRecord
}

func (c *changes) add(other changes) {
	c.Entities.Waiting = append(c.Entities.Waiting, other.Entities.Waiting...)
	c.Entities.Held = append(c.Entities.Held, other.Entities.Held...)
	c.Reuses.Reused = append(c.Reuses.Reused, other.Reuses.Reused...)
	c.Reuses.Renamed = append(c.Reuses.Renamed, other.Reuses.Renamed...)
	c.Splits.Mixed = append(c.Splits.Mixed, other.Splits.Mixed...)
	c.Splits.Mended = append(c.Splits.Mended, other.Splits.Mended...)
}

// changeSummary leads the stages after Resolve to an object's changes.
type changeSummary struct {
	// Sizes has that of each group of ranges.
	Sizes []linkage.Size
	// Shifted is set if they were looked for a second time, and Reused if any key describes someone else.
	Shifted, Reused bool
}

func (s changeSummary) name(object string) string {
	return fmt.Sprintf("source/changes-%s-%t", object, s.Shifted)
}

func (s changeSummary) rows(object string, group int) staging.Slot[*changedRows] {
	return staging.NewSlot(fmt.Sprintf("%s-rows-%d", s.name(object), group), linkage.Wire[changedRows]())
}

func stagedEntities(object string) staging.Slot[changedEntities] {
	return staging.NewSlot("source/changed-"+object, staging.Gob[changedEntities](nil))
}

func (s changeSummary) entities(ctx context.Context, area *staging.Area, object string) (changedEntities, error) {
	if len(s.Sizes) == 0 {
		return changedEntities{}, nil
	}
	return stagedEntities(object).Get(ctx, area)
}

// changeFinder applies a feed to stored records in memory, before anything is matched or written.
type changeFinder struct {
	shipping
	keys   resolvedKeys
	object *model.Object
	// fields are those that the matcher reads. There are none if changed records are not matched again.
	fields []match.Field
	reuse  *reuseDetector
}

// findChanges is the steps that find the changes to an object's records.
func (l *load) findChanges(ctx context.Context, object *model.Object, keys resolvedKeys) (changeSummary, error) {
	var summary changeSummary
	ranges := slices.DeleteFunc(slices.Clone(keys.Ranges), func(r rangeRows) bool { return r.Object != object.Name })
	if len(ranges) == 0 || l.directory() {
		return summary, nil
	}
	f, err := l.newChangeFinder(ctx, object, keys, ranges)
	if err != nil || !f.mapsMatchedValues() {
		return summary, err
	}
	if err := f.ship(ctx); err != nil {
		return summary, err
	}
	if err := f.inGroups(ctx, summary); err != nil {
		return summary, err
	}
	summary.Shifted, err = job.Once(ctx, l.steps, func() (bool, error) {
		all, err := f.gather(ctx, &changeSummary{})
		found, more := shiftsIn(all.Reuses)
		return more, errors.Join(err, f.shifts().Put(ctx, l.steps, found))
	})
	if err == nil && summary.Shifted {
		err = f.inGroups(ctx, summary)
	}
	if err != nil {
		return summary, err
	}
	return job.Edit(ctx, l.steps, l.draft, func() (changeSummary, error) { return f.act(ctx, summary) })
}

func (l *load) newChangeFinder(
	ctx context.Context, object *model.Object, keys resolvedKeys, ranges []rangeRows,
) (*changeFinder, error) {
	linker, err := newLinker(l.run, object.Name)
	if err != nil {
		return nil, err
	}
	f := &changeFinder{keys: keys, object: object, reuse: l.newReuseDetector(ctx, object, keys)}
	f.shipping = shipping{l, l.groupRanges(ranges), "changes-" + object.Name, func(number int) (*part, error) {
		return keys.parts().Get(ctx, l.steps, number, number)
	}}
	if l.source.Rematch != config.RematchOff && linker.Matcher.Enabled() {
		f.fields = linker.Fields()
		f.reuse.rematches = true
	}
	return f, nil
}

func (f *changeFinder) shifts() job.Exchange[shifts] {
	return job.Exchange[shifts]{Name: "source/shifts-" + f.object.Name, Codec: staging.Gob[shifts](nil)}
}

func (f *changeFinder) results(summary changeSummary) job.Exchange[changes] {
	return job.Exchange[changes]{Name: summary.name(f.object.Name), Codec: staging.Gob[changes](nil)}
}

// inGroups is the step that looks through each group of ranges.
func (f *changeFinder) inGroups(ctx context.Context, summary changeSummary) error {
	return f.steps.Each(ctx, len(f.groups.Ends), func(number int) error {
		g, err := f.receive(ctx, number)
		if err == nil && summary.Shifted {
			f.reuse.shifts, err = f.shifts().Take(ctx, f.steps)
		}
		if err != nil {
			return err
		}
		var all changes
		var rows changedRows
		first, _ := f.groups.bounds(number)
		err = parallel.InOrder(ctx, len(g.keys), func(ctx context.Context, i int) (changes, error) {
			r := f.draft.Ranges[f.object.Name][f.groups.Ranges[first+i].Range]
			return f.inRange(ctx, r, g, g.inOrder(i, r))
		}, func(found changes) error {
			all.add(found)
			rows = append(rows, found.rows...)
			return nil
		})
		if err != nil {
			return err
		}
		all.Size = linkage.SizeOf(rows)
		for i, reused := range all.Reuses.Reused {
			all.Reuses.Reused[i].Key = g.refOf(reused.Key.key())
		}
		return errors.Join(
			summary.rows(f.object.Name, number).Put(ctx, f.run.Staging, &rows),
			f.results(summary).Send(ctx, f.steps, number, 0, all))
	})
}

// gather adds up what the groups have found, and puts their sizes in the summary.
func (f *changeFinder) gather(ctx context.Context, summary *changeSummary) (all changes, err error) {
	err = f.results(*summary).Receive(ctx, f.steps, len(f.groups.Ends), 0, func(found changes) error {
		all.add(found)
		summary.Sizes = append(summary.Sizes, found.Size)
		return nil
	})
	return all, err
}

func (f *changeFinder) act(ctx context.Context, summary changeSummary) (changeSummary, error) {
	all, err := f.gather(ctx, &summary)
	if err != nil {
		return summary, err
	}
	summary.Reused = len(all.Reuses.Reused) > 0
	if err := f.noteReused(ctx, f.object.Name, all.Reuses.Reused); err != nil {
		return summary, err
	}
	if err := f.askToSplit(ctx, f.object.Name, all.Splits); err != nil {
		return summary, err
	}
	return summary, stagedEntities(f.object.Name).Put(ctx, f.run.Staging, all.Entities)
}

func (f *changeFinder) maps(object, field string) bool {
	return f.keys.maps(objectField{object, field})
}

// mapsMatchedValues reports whether the feed has a column that can change who a record is, or whom it matches.
func (f *changeFinder) mapsMatchedValues() bool {
	for _, name := range append([]string{model.NPI}, identity.NameFields...) {
		if f.maps(f.object.Name, name) {
			return true
		}
	}
	if len(f.fields) > 0 && f.maps(f.object.Name, model.RecordState) {
		return true
	}
	return slices.ContainsFunc(f.fields, func(field match.Field) bool { return f.maps(field.Object.Name, field.Name) })
}

func (f *changeFinder) inRange(ctx context.Context, r master.Range, g *group, keys column.Ints) (changes, error) {
	var found changes
	changed := f.draft.NewChunkBuilder(f.object.Name, len(keys))
	var earlier record.Entity
	a := newApplier(f.load, &g.keyTable, g.pieces, keys, f.draft.NextVID)
	_, err := f.draft.Rewrite(ctx, r, a.vids(), master.Editor{
		DryRun: true,
		Edit: func(e *record.Entity) error {
			return f.reuse.apply(a, e, &earlier, &found.Reuses)
		},
		Observe: func(before, after *record.Entity, differs bool) error {
			found.Splits.note(f.reuse.comparer, before, after)
			found.Entities.Held = appendHeld(found.Entities.Held, before, after)
			if !differs || len(f.fields) == 0 || f.matchedValues(before) == f.matchedValues(after) {
				return nil
			}
			if after.IsWaiting() {
				found.Entities.Waiting = append(found.Entities.Waiting, after.VID)
				after = f.draft.Deriver().AsRecord(after)
			}
			changed.Add(after)
			return nil
		},
	})
	if err != nil {
		return found, err
	}
	// A record that the load retires has no rows here, and is left as it was stored.
	if rows := linkage.Stored(changed.Chunk(), match.Hub, f.fields); len(rows.Groups) > 0 {
		found.rows = []linkage.StoredRows{rows}
	}
	return found, nil
}

// matchedValues hashes what the matcher would see of an entity.
func (f *changeFinder) matchedValues(e *record.Entity) uint64 {
	sum := xxh3.HashString(e.Master.State() + e.Master.Value(model.PrimaryCountry))
	for c := range e.Contributions {
		// Adding leaves the order of contributions out of it.
		sum += hashFields(c, f.fields)
	}
	return sum
}

// hashFields hashes a contribution's values of some fields.
func hashFields(c *record.Contribution, fields []match.Field) uint64 {
	var hash uint64
	for _, field := range fields {
		if field.Object.Name == c.Object.Name {
			hash = mix(hash, xxh3.HashString(c.Values[field.Index]))
		}
	}
	return hash
}
