package steward

import (
	"context"
	"iter"
	"slices"

	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Revision is one commit's changes to an entity, its children and its keys, or a decision about it.
type Revision struct {
	Origin
	// Changes is empty if no master value changed, as after a rejection.
	Changes []record.Difference `json:"changes"`
	// Expired says that retention has deleted the changes, and all earlier revisions.
	Expired bool `json:"expired,omitempty"`
	// Others are the records that it was merged with, unmerged from or kept apart from, as they are now.
	Others []Summary `json:"others,omitempty"`
	// Names has the names of the parents that Changes gives by VID.
	Names map[string]string `json:"names,omitempty"`
	// Task is the one that was decided, and Note the reason that the steward gave.
	Task int64  `json:"task,omitempty"`
	Note string `json:"note,omitempty"`
	// Undoes is the revision that this one reversed, and UndoneIn the one that reversed this.
	Undoes   int64 `json:"undoes,omitempty"`
	UndoneIn int64 `json:"undone_in,omitempty"`
	// Undoable is set for a steward's change that still stands. Later changes may yet keep it from being undone.
	Undoable bool `json:"undoable,omitempty"`
}

// unnamedRevision is a Revision whose other records and parents are as yet known only by VID.
type unnamedRevision struct {
	Revision
	others, parents []int64
}

// History returns, newest first, the revisions of the entity that a reference
// names or that owns the child that it names. A merge loser has its own.
func (d Desk) History(ctx context.Context, ref string, page Page) ([]Revision, error) {
	view, err := d.Visible(ctx)
	if err != nil {
		return nil, err
	}
	e, err := view.stored(ctx, ref)
	if err != nil {
		return nil, err
	}
	entries, err := view.journalOf(ctx, e.VID)
	if err != nil {
		return nil, err
	}
	var revisions []unnamedRevision
	undoneIn := map[int64]int64{}
	showValues := view.showsPast(e, e)
	for r, err := range withDecisions(ctx, view.snapshot, e, entries) {
		if err != nil {
			return nil, err
		}
		showValues = showValues && view.showsPast(e, r.Before)
		revision := describeRevision(r, showValues)
		revision.addEntries(e.VID, entries)
		revision.UndoneIn = undoneIn[r.Commit.Commit]
		revision.Undoable = IsStewards(r.Commit.Author) && revision.UndoneIn == 0 && !revision.Expired
		undoneIn[revision.Undoes] = r.Commit.Commit
		revisions = append(revisions, revision)
		if page.Limit > 0 && len(revisions) >= page.Offset+page.Limit {
			break
		}
	}
	return view.nameRecords(ctx, pageOf(revisions, page))
}

// journalOf returns the entries about a record. A reader gets none, since a note or a pair can give anyone away.
func (v View) journalOf(ctx context.Context, vid int64) ([]journalEntry, error) {
	if v.privacy != record.ShowAll {
		return nil, nil
	}
	return readJournal(ctx, v.snapshot, func(entry journalEntry) bool { return entry.vid == vid || entry.other == vid })
}

// withDecisions yields an entity's revisions, newest first, among the commits that concerned it and left it as it was.
func withDecisions(
	ctx context.Context, s *master.Snapshot, e *record.Entity, entries []journalEntry,
) iter.Seq2[master.Revision, error] {
	var decided []int64
	for _, entry := range slices.Backward(entries) {
		decided = append(decided, entry.revision)
	}
	decided = slices.Compact(decided)
	return func(yield func(master.Revision, error) bool) {
		for r, err := range s.History(ctx, e) {
			for ; err == nil && len(decided) > 0 && decided[0] >= r.Commit.Commit; decided = decided[1:] {
				if decided[0] == r.Commit.Commit {
					continue
				}
				commit, err := s.Store().CommitAt(ctx, decided[0])
				if !yield(master.Revision{Commit: commit, Before: r.After, After: r.After}, err) {
					return
				}
			}
			if !yield(r, err) {
				return
			}
		}
	}
}

func describeRevision(r master.Revision, showValues bool) unnamedRevision {
	revision := unnamedRevision{Revision: Revision{
		Origin: originOf(r.Commit), Expired: r.Before == nil, Undoes: r.Commit.Undoes,
		Changes: append([]record.Difference{}, r.Differences()...),
	}}
	for i, change := range revision.Changes {
		change.Old = shown(change.Old)
		change.New = shown(change.New)
		if !showValues {
			change = withoutValues(change)
		}
		revision.Changes[i] = change
	}
	if showValues && r.Before != nil {
		revision.others = slices.Concat(mergedIn(r.Before, r.After), mergedIn(r.After, r.Before))
		revision.parents = slices.Concat(r.Before.Parents(), r.After.Parents())
	}
	return revision
}

// mergedIn returns the records that one version of an entity has been merged with, and another has not.
func mergedIn(without, with *record.Entity) []int64 {
	var vids []int64
	if with.MergedInto != without.MergedInto {
		vids = append(vids, with.MergedInto)
	}
	for _, c := range with.Sources {
		if c.Former != 0 && without.SourceWithID(c.ID) == nil {
			vids = append(vids, c.Former)
		}
	}
	return vids
}

// addEntries adds what the journal says of the revision and one record.
func (r *unnamedRevision) addEntries(vid int64, entries []journalEntry) {
	for _, entry := range entries {
		if entry.revision == r.Origin.Revision {
			r.Task = entry.task
			r.Note = entry.note
			r.others = append(r.others, entry.vid, entry.other)
		}
	}
	r.others = slices.DeleteFunc(r.others, func(other int64) bool { return other == vid })
}

// nameRecords describes the other records that some revisions name.
func (v View) nameRecords(ctx context.Context, unnamed []unnamedRevision) ([]Revision, error) {
	var vids []int64
	for _, r := range unnamed {
		vids = append(vids, slices.Concat(r.others, r.parents)...)
	}
	found, err := v.Summaries(ctx, vids)
	revisions := make([]Revision, len(unnamed))
	for i, r := range unnamed {
		revisions[i] = r.Revision
		revisions[i].Others = inOrder(found, r.others)
		revisions[i].Names = map[string]string{}
		for _, parent := range inOrder(found, r.parents) {
			revisions[i].Names[record.VIDText(parent.VID)] = parent.Name
		}
	}
	return revisions, err
}
