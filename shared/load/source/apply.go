package source

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// maxContributions bounds the keys, and the children, of one entity. Far past
// real use, it is a sign that the map reads a key from the wrong column.
const maxContributions = 20_000

// applier edits a range's entities with the rows under their keys.
type applier struct {
	*load
	keyTable *keyTable
	// keys are those still to apply, in VID order.
	keys column.Ints
	// prefetched counts those of them whose rows have been brought into the processor's cache.
	prefetched int
	nextRows   column.Ints
	nextID     int64
	commit     int64
	pieces     []*piece

	counts  counts
	byEntry []*job.ObjectCounts
	missing map[string]int64

	// The rest describes the entity being edited.
	entity *record.Entity
	// results has what each of its rows did.
	results []result
	// seen marks, by position, the contributions that a row has stood for.
	seenSources, seenChildren []bool
	// partlyRejected has the IDs of the contributions whose keys had a row rejected.
	partlyRejected []int64
	children       []childRow
	siblings       siblings
	// optedOutIn is for the key being applied.
	optedOutIn optOutFiles
}

// result is what one row did.
type result struct {
	entry int
	// first is set if the row made its contribution, and changed if it changed it.
	first, changed bool
	// id is that of its contribution.
	id int64
	// fileRow is where a child's row is in the feed.
	fileRow rowRef
	// byVID is set for a child's row that names its record.
	byVID bool
	// unresolved is set for a relationship that awaits its parent. Plan has counted it.
	unresolved bool
}

// newApplier applies keys, which are in VID order. New contributions get their IDs from firstID on.
func newApplier(l *load, table *keyTable, pieces []*piece, keys column.Ints, firstID int64) *applier {
	a := &applier{
		load: l, keyTable: table, keys: keys, nextID: firstID, commit: l.draft.Number(),
		pieces: pieces, counts: counts{}, missing: map[string]int64{},
	}
	for _, e := range l.entries {
		a.byEntry = append(a.byEntry, a.counts.of(e.Object))
	}
	return a
}

// vids returns the entities that are still to edit.
func (a *applier) vids() []int64 {
	vids := make([]int64, len(a.keys))
	for i, key := range a.keys {
		vids[i] = a.keyTable.VIDs[key]
	}
	return slices.Compact(vids)
}

// edit does all that the load does to an entity.
func (a *applier) edit(e *record.Entity) error {
	if err := a.applyRows(e); err != nil {
		return err
	}
	if a.full() {
		a.deactivateUnseen()
	}
	return nil
}

// applyRows applies the rows under an entity's keys.
func (a *applier) applyRows(e *record.Entity) error {
	a.entity = e
	if e.MergedInto != 0 {
		// New keys have matched one that the load returns to this VID.
		e.Revive()
	}
	for _, key := range a.keys {
		if a.keyTable.VIDs[key] != e.VID {
			break
		}
		if a.keyTable.has(int(key), departed|newPerson) {
			a.releaseKey(int(key))
		}
	}
	a.results = a.results[:0]
	a.partlyRejected = a.partlyRejected[:0]
	a.seenSources = append(a.seenSources[:0], make([]bool, len(e.Sources))...)
	a.seenChildren = append(a.seenChildren[:0], make([]bool, len(e.ChildSources))...)
	for ; len(a.keys) > 0 && a.keyTable.VIDs[a.keys[0]] == e.VID; a.keys = a.keys[1:] {
		if a.prefetched == 0 {
			a.prefetch()
		}
		a.prefetched--
		if err := a.applyKey(int(a.keys[0])); err != nil {
			return err
		}
	}
	return nil
}

// prefetch reads the next keys' cells in one go. Rows in VID order are scattered over the pieces, and the reads then
// overlap where applying them would wait for each. Each loop reads what the next one needs to find its own.
func (a *applier) prefetch() {
	const keysAtOnce, rowsOfEach = 64, 8
	a.prefetched = min(keysAtOnce, len(a.keys))
	t, keys := a.keyTable, a.keys[:a.prefetched]
	var sum int64
	for _, key := range keys {
		sum += t.Ends[key] + t.Flags[key] + t.Spaces[key] + t.Digests[key] + int64(t.Values.Fetch(int(key)))
	}
	a.nextRows = a.nextRows[:0]
	for _, key := range keys {
		from, to := t.rows(int(key))
		a.nextRows = append(a.nextRows, t.RowRefs[from:min(to, from+rowsOfEach)]...)
	}
	for _, ref := range a.nextRows {
		sum += a.pieces[rowRef(ref).piece()].fetchOffsets(rowRef(ref).row())
	}
	for _, ref := range a.nextRows {
		sum += a.pieces[rowRef(ref).piece()].fetchValues(rowRef(ref).row())
	}
	runtime.KeepAlive(sum)
}

// applyKey applies a key's own rows, in order, and then its children's.
func (a *applier) applyKey(key int) error {
	if a.keyTable.has(key, missingFromFeed|departed) {
		return nil
	}
	name := a.name(a.keyTable, key)
	at := a.findSource(name)
	a.children = a.children[:0]
	a.optedOutIn = optOutFiles{}
	for position, end := a.keyTable.rows(key); position < end; position++ {
		ref := a.keyTable.rowRef(position)
		switch p := a.pieces[ref.piece()]; {
		case ref.isRepeated():
		case p.isChild():
			a.children = append(a.children, childRow{
				piece: p, row: ref.row(), rowRef: ref,
				parent: a.parentVID(position), unresolved: a.awaitsParent(a.keyTable, position),
			})
		default:
			at = a.applyOwn(at, name, p, ref.row(), a.keyTable.has(key, candidate))
			a.entity.Sources[at].Waiting = a.keyTable.has(key, waiting)
			if a.keyTable.has(key, provisional) {
				a.entity.Sources[at].Provisional = true
			}
		}
	}
	if max(len(a.children), len(a.entity.Sources), len(a.entity.ChildSources)) > maxContributions {
		return fmt.Errorf("the record with the key %s would have more than %d keys or children: "+
			"check the map's key and owner columns", name, maxContributions)
	}
	if at < 0 {
		return nil
	}
	via := &a.entity.Sources[at]
	via.Digest = 0
	if via.System == a.source.System {
		via.Digest = a.keyTable.Digests[key]
	}
	if a.keyTable.has(key, rowRejected) {
		a.partlyRejected = append(a.partlyRejected, via.ID)
	}
	a.applyChildren(via.ID)
	return nil
}

// parentVID returns the VID of a row's parent, or 0 if it is not in the hub.
func (a *applier) parentVID(position int) int64 {
	if key := int(a.keyTable.Parents.At(position)) - 1; key >= 0 && a.keyTable.has(key, inHub) {
		return a.keyTable.VIDs[key]
	}
	return 0
}

// findSource returns the position of this system's contribution with a key, or
// else another system's, or -1.
func (a *applier) findSource(key record.Key) int {
	found := -1
	for i := range a.entity.Sources {
		if c := &a.entity.Sources[i]; c.Key == key && (found < 0 || c.System == a.source.System) {
			found = i
		}
	}
	return found
}

// applyOwn applies an entity's own row to the contribution at a position, or to
// a new one, and returns its position.
func (a *applier) applyOwn(at int, key record.Key, p *piece, row int, isCandidate bool) int {
	e := a.entity
	r := result{entry: p.Entry}
	if at < 0 {
		at = e.ReplaceFormerKey(a.source.System, key)
	}
	if at < 0 || e.Sources[at].System != a.source.System {
		c := a.add(p.entry)
		c.Key = key
		if at >= 0 {
			a.adoptChildren(e.Sources[at].ID, c.ID)
		}
		// Only a source that could have added the record outright confirms a candidate.
		if a.source.Unmatched != config.UnmatchedAdd && e.Master.Value(model.Candidate) == model.Yes {
			isCandidate = true
		}
		if field, ok := e.Object.Field(model.Candidate); isCandidate && ok {
			c.Values[field.Index] = model.Yes
		}
		at = len(e.Sources) - 1
		a.seenSources = append(a.seenSources, true)
		r.first = true
	}
	a.seenSources[at] = true
	r.id = e.Sources[at].ID
	if vid := p.vid.At(row); vid != "" && vid == record.VIDText(e.VID) {
		e.Sources[at].Provisional = false
	}
	r.changed = a.update(&e.Sources[at], p, row)
	r.changed = a.applyOptOuts(&e.Sources[at], p, row) || r.changed
	a.results = append(a.results, r)
	return at
}

// adoptChildren moves to this system's new contribution the children that it
// sent while only another system had the key.
func (a *applier) adoptChildren(from, to int64) {
	for i := range a.entity.ChildSources {
		if c := &a.entity.ChildSources[i]; c.Via == from && c.System == a.source.System {
			c.Via = to
		}
	}
}

func (a *applier) add(e *entry) *record.Contribution {
	c := a.entity.Add(e.object, a.nextID, a.source.System, a.commit)
	a.nextID += record.IDsPerContribution
	c.Feed, c.Slot = a.source.Code, e.Slot
	return c
}

// update gives a contribution a row's values and key status, and reports whether any differed.
func (a *applier) update(c *record.Contribution, p *piece, row int) bool {
	changed := p.copyTo(c, row, a.commit)
	if a.full() {
		c.Feed, c.Slot = a.source.Code, p.entry.Slot
	}
	if c.Key.Value == "" {
		return changed
	}
	// A key that the source sends again is no longer source deactivated, but one
	// that was made inactive stays so until someone says otherwise.
	status := model.Active
	if c.KeyStatus == model.Inactive {
		status = model.Inactive
	}
	status = cmp.Or(p.status.At(row), status)
	changed = changed || status != c.KeyStatus
	c.KeyStatus = status
	return changed
}
