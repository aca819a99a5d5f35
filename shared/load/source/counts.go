package source

import (
	"cmp"
	"slices"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// counts says what became of rows, by object.
type counts map[string]*job.ObjectCounts

func (c counts) of(object string) *job.ObjectCounts {
	if c[object] == nil {
		c[object] = &job.ObjectCounts{}
	}
	return c[object]
}

func (c counts) add(other counts) {
	for object, n := range other {
		sum := c.of(object)
		sum.Added += n.Added
		sum.Updated += n.Updated
		sum.Unchanged += n.Unchanged
		sum.Skipped += n.Skipped
		sum.Deactivated += n.Deactivated
		sum.Removed += n.Removed
		sum.Unresolved += n.Unresolved
		sum.Merged += n.Merged
		sum.Unmerged += n.Unmerged
	}
}

// report puts the counts in the job, with an entry for every mapped object.
func (l *load) report(j *job.Job, c counts) {
	for _, e := range l.entries {
		j.Objects[e.Object] = *c.of(e.Object)
	}
	// A file of children alone can merge their owners.
	for object, n := range c {
		if n.Merged+n.Unmerged > 0 {
			j.Objects[object] = *n
		}
	}
}

// partCounts is what Plan counts of one part.
type partCounts struct {
	// Counts covers the rows that Write will not see, and those whose parents are not there.
	Counts counts
	// OwnRows counts the rows of entities, by object.
	OwnRows map[string]int64
	Ranges  []rangeRows
}

func (l *load) count(t *keyTable) partCounts {
	counted := partCounts{counts{}, map[string]int64{}, l.countByRange(t)}
	pieces := l.mapped.Pieces
	tallies := make([]*job.ObjectCounts, len(pieces))
	for i, piece := range pieces {
		tallies[i] = counted.Counts.of(l.entries[piece.Entry].Object)
	}
	rows := make([]int64, len(pieces))
	for key := range t.len() {
		for position, end := t.rows(key); position < end; position++ {
			at := t.rowRef(position)
			if at.isEmpty() {
				continue
			}
			rows[at.piece()]++
			switch tally := tallies[at.piece()]; {
			case t.VIDs[key] == 0 || t.has(key, waiting):
				tally.Skipped++
			case l.awaitsParent(t, position):
				tally.Unresolved++
			case t.has(key, unchanged) || at.isRepeated():
				tally.Unchanged++
			}
		}
	}
	for i, piece := range pieces {
		if e := &l.entries[piece.Entry]; e.Owner == nil {
			counted.OwnRows[e.Object] += rows[i]
		}
	}
	return counted
}

// awaitsParent reports whether a row names a parent that has no record to point at, even after this load.
func (l *load) awaitsParent(t *keyTable, position int) bool {
	key := int(t.Parents.At(position)) - 1
	if key < 0 {
		return false
	}
	return t.VIDs[key] == 0 || t.has(key, waiting) || !t.has(key, inHub|hasOwnRow) && !l.directory()
}

// tally counts the entity's rows, now that its records are derived. A row is
// added if it made a record, and updated if it joined or changed one.
func (a *applier) tally(before, after *record.Entity, changed bool) {
	if after.IsWaiting() {
		return
	}
	made := len(before.Sources) == 0 || (after.InHub() && !before.InHub())
	for _, r := range a.results {
		object, tally := a.entries[r.entry].object, a.byEntry[r.entry]
		switch {
		case r.unresolved:
		case r.first && object.Kind == model.Entity && made:
			tally.Added++
			made = false
		case r.first && object.Kind != model.Entity && startsRecord(after, object, r.id):
			tally.Added++
		case r.first || (r.changed && changed):
			tally.Updated++
		default:
			tally.Unchanged++
		}
	}
}

// startsRecord reports whether a contribution's ID has become the VID of one of a derived entity's children.
func startsRecord(e *record.Entity, object *model.Object, id int64) bool {
	_, found := slices.BinarySearchFunc(e.ChildSources, id, func(c record.Contribution, id int64) int {
		return cmp.Or(cmp.Compare(c.Object.Name, object.Name), cmp.Compare(c.Record, id))
	})
	return found
}
