package source

import (
	"context"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/identity"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// changes is what the rows of known keys will do to one object's records, as far as matching cares.
type changes struct {
	// rows has the new state of the records whose matched values change.
	rows []linkage.StoredRows
	// waiting has the VIDs of those among them that are only rows waiting for a steward.
	waiting []int64
	// held has the records that the load itself holds more firmly together.
	held []heldRecord
	reuses
	splits
}

// entities lists the changed records, for the stages after Resolve.
func (c changes) entities() changedEntities {
	entities := changedEntities{Waiting: c.waiting}
	for _, rows := range c.rows {
		entities.Changed = append(entities.Changed, slices.Compact(slices.Clone(rows.Groups))...)
	}
	return entities
}

// changeFinder applies a feed to stored records in memory, before anything is matched or written.
type changeFinder struct {
	*resolver
	object *model.Object
	// fields are those that the matcher reads. There are none if changed records are not matched again.
	fields []match.Field
	reuse  *reuseDetector
}

// findChanges returns the changes to an object's records.
func (r *resolver) findChanges(ctx context.Context, object *model.Object) (changes, error) {
	var all changes
	ranges, err := r.keysByRange(ctx, r.keyTable, object.Name)
	keys := len(slices.Concat(ranges...))
	if err != nil || keys == 0 || r.directory() {
		return all, err
	}
	f, err := r.newChangeFinder(ctx, object)
	if err != nil || !f.mapsMatchedValues() {
		return all, err
	}
	all, err = f.inRanges(ctx, ranges, r.perPass(keys))
	if err != nil || !f.reuse.learnShifts(all.reuses) {
		return all, err
	}
	return f.inRanges(ctx, ranges, r.perPass(keys))
}

// inRanges takes the keys of each range, and holds the rows of about perPass keys at a time.
func (f *changeFinder) inRanges(ctx context.Context, ranges [][]int32, perPass int) (changes, error) {
	var all changes
	for first := 0; first < len(ranges); {
		end := passEnd(ranges, first, perPass)
		pieces, err := piecesFor(ctx, f.load, f.keyTable, slices.Concat(ranges[first:end]...), isApplied)
		if err != nil {
			return all, err
		}
		err = parallel.InOrder(ctx, end-first, func(ctx context.Context, i int) (changes, error) {
			return f.inRange(ctx, f.draft.Ranges[f.object.Name][first+i], ranges[first+i], pieces)
		}, func(found changes) error {
			all.rows = append(all.rows, found.rows...)
			all.waiting = append(all.waiting, found.waiting...)
			all.held = append(all.held, found.held...)
			all.reused = append(all.reused, found.reused...)
			all.renamed = append(all.renamed, found.renamed...)
			all.mixed = append(all.mixed, found.mixed...)
			all.mended = append(all.mended, found.mended...)
			return nil
		})
		if err != nil {
			return all, err
		}
		first = end
	}
	return all, nil
}

// passEnd returns the end of the run of ranges, from first on, that has about so many keys.
func passEnd(ranges [][]int32, first, keys int) int {
	end := first
	for ; end < len(ranges) && keys > 0; end++ {
		keys -= len(ranges[end])
	}
	return end
}

func (r *resolver) newChangeFinder(ctx context.Context, object *model.Object) (*changeFinder, error) {
	linker, err := newLinker(r.run, object.Name)
	if err != nil {
		return nil, err
	}
	f := &changeFinder{resolver: r, object: object, reuse: r.newReuseDetector(ctx, object)}
	if r.source.Rematch != config.RematchOff && linker.Matcher.Enabled() {
		f.fields = linker.Fields()
	}
	return f, nil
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

func (f *changeFinder) inRange(ctx context.Context, r master.Range, keys []int32, pieces []*piece) (changes, error) {
	var found changes
	var changed []*record.Entity
	var earlier record.Entity
	a := newApplier(f.load, f.keyTable, pieces, widen(keys), f.draft.NextVID)
	_, err := f.draft.Rewrite(ctx, r, a.vids(), master.Editor{
		DryRun: true,
		Edit: func(e *record.Entity) error {
			return f.reuse.apply(a, e, &earlier, &found.reuses)
		},
		Observe: func(before, after *record.Entity, differs bool) error {
			found.note(f.reuse.comparer, before, after)
			found.held = appendHeld(found.held, before, after)
			if !differs || len(f.fields) == 0 || f.matchedValues(before) == f.matchedValues(after) {
				return nil
			}
			e := &record.Entity{}
			e.CopyFrom(after)
			if e.IsWaiting() {
				found.waiting = append(found.waiting, e.VID)
				e.StopWaiting()
			}
			changed = append(changed, e)
			return nil
		},
	})
	if err != nil || len(changed) == 0 {
		return found, err
	}
	// A record that the load retires has no rows here, and is left as it was stored.
	if rows := linkage.Stored(f.draft.ChunkOf(f.object.Name, changed), match.Hub, f.fields); len(rows.Groups) > 0 {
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

func widen(keys []int32) []int64 {
	wide := make([]int64, len(keys))
	for i, key := range keys {
		wide[i] = int64(key)
	}
	return wide
}
