package master

import (
	"context"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Draft is a commit in the making. Reads through it see its changes; nobody
// else does until Commit. Only Rewrite and reads may run concurrently.
type Draft struct {
	*Snapshot
	// Indexers index the new parts of each entity object. Parts written
	// without one are indexed by the next load that needs it.
	Indexers map[string]Indexer
	// RangeSize is how many entities a range is filled to.
	RangeSize int

	notes draftNotes
}

// draftNotes is what a draft gathers on its way to Commit.
type draftNotes struct {
	// Token tells this draft's commit from any other's with the same number.
	Token    string
	Time     time.Time
	FirstVID int64
	Before   []Earlier
	Effects  effects
	Changed  bool
}

// SavedDraft is a draft as JSON, for stages that run in separate processes.
type SavedDraft struct {
	Base     Pin
	Manifest Manifest
	Notes    draftNotes
}

// Earlier holds the versions of entities that a commit replaced.
type Earlier struct {
	Object string `json:"object"`
	Part   Part   `json:"part"`
	// OnlyInherited says that the commit changed nothing of these entities but what
	// they inherit. An undo neither restores them nor is kept back by them.
	OnlyInherited bool `json:"only_inherited,omitempty"`
}

// Begin starts the commit that follows the snapshot. The caller holds the hub lease.
func (s *Snapshot) Begin(now time.Time) *Draft {
	next := s.Manifest
	next.Format = FormatVersion
	next.Commit = s.Commit + 1
	next.Ranges = map[string][]Range{}
	next.Objects = map[string]StoredObject{}
	next.Systems = maps.Clone(s.Systems)
	next.Attachments = maps.Clone(s.Attachments)
	for object, ranges := range s.Ranges {
		next.Ranges[object] = slices.Clone(ranges)
	}
	maps.Copy(next.Objects, s.Objects)
	if !s.derivationStale() {
		// The rules of an object with no records yet may change freely.
		next.Derivation = derivationOf(s.Model)
	}
	next.MaskedFields = maskedFields(s.store.Config.Model())
	notes := draftNotes{Token: newKey("commits", next.Commit, ""), Time: now, FirstVID: next.NextVID}
	snapshot := &Snapshot{Manifest: next, Pin: s.Pin, Model: s.Model, store: s.store}
	return &Draft{Snapshot: snapshot, RangeSize: DefaultRangeSize, notes: notes}
}

// Save returns the draft in a form that Resume takes.
func (d *Draft) Save() SavedDraft {
	return SavedDraft{Base: d.Pin, Manifest: d.Manifest, Notes: d.notes}
}

// Resume continues a saved draft.
func (s Store) Resume(saved SavedDraft) *Draft {
	return &Draft{Snapshot: s.snapshot(saved.Manifest, saved.Base), RangeSize: DefaultRangeSize, notes: saved.Notes}
}

// Number returns the draft's place in the commit order.
func (d *Draft) Number() int64 { return d.Manifest.Commit }

// Changed reports whether the draft has anything to commit.
func (d *Draft) Changed() bool { return d.notes.Changed }

// Touch gives the draft something to commit, for a step that the log must show although no record changes.
func (d *Draft) Touch() { d.notes.Changed = true }

// Reserve takes n VIDs from the counter and returns the first.
func (d *Draft) Reserve(n int) int64 {
	first := d.NextVID
	d.NextVID += int64(n)
	return first
}

// NewEntities takes n consecutive VIDs for new entities of an object, makes
// room for them in its ranges, and returns the first.
func (d *Draft) NewEntities(object string, n int) int64 {
	first := d.Reserve(n)
	for vid := first; vid < d.NextVID; {
		ranges := d.Ranges[object]
		if len(ranges) == 0 || ranges[len(ranges)-1].Size >= d.RangeSize {
			ranges = append(ranges, Range{Object: object, From: vid})
		}
		last := &ranges[len(ranges)-1]
		room := min(int64(d.RangeSize-last.Size), d.NextVID-vid)
		vid += room
		last.To = vid - 1
		last.Size += int(room)
		d.Ranges[object] = ranges
	}
	return first
}

// Attach adds or replaces a file that belongs to the snapshot. Its name ends
// in its format's extension.
func (d *Draft) Attach(ctx context.Context, name string, fill func(io.Writer) error) error {
	file, err := d.store.writeFile(ctx, newKey("attachments", d.Number(), name), fill)
	if err == nil {
		d.Attachments[name] = file
		d.notes.Changed = true
	}
	return err
}

// SetUnlearned changes one of the manifest's counts, without giving the draft anything to commit.
func (d *Draft) SetUnlearned(attachment string, rows int) {
	counts := map[string]int{}
	maps.Copy(counts, d.Unlearned)
	counts[attachment] = rows
	d.Unlearned = counts
}

// Attachment returns an attached file's bytes, which are nil if there is none.
func (s *Snapshot) Attachment(ctx context.Context, name string) ([]byte, error) {
	file, ok := s.Attachments[name]
	if !ok {
		return nil, nil
	}
	return s.store.ReadFile(ctx, file)
}

// Edit changes the entities with the given VIDs, which are sorted, range by
// range on all cores. edit may be called concurrently, and must not keep the entity.
func (d *Draft) Edit(ctx context.Context, object string, vids []int64, edit func(*record.Entity) error) error {
	return d.inRanges(ctx, d.Ranges[object], func(ctx context.Context, r Range) (Written, error) {
		return d.Rewrite(ctx, r, between(vids, r.From, r.To), Editor{Edit: edit})
	})
}

// Put stores entities that came from Get, or that are new and have a VID from NewEntities.
func (d *Draft) Put(ctx context.Context, entities ...*record.Entity) error {
	byVID := map[int64]*record.Entity{}
	vids := map[string][]int64{}
	for _, e := range entities {
		byVID[e.VID] = e
		vids[e.Object.Name] = append(vids[e.Object.Name], e.VID)
	}
	for _, object := range slices.Sorted(maps.Keys(vids)) {
		slices.Sort(vids[object])
		err := d.Edit(ctx, object, slices.Compact(vids[object]), func(e *record.Entity) error {
			e.CopyFrom(byVID[e.VID])
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
