package steward

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// journal says which records each of the stewards' commits was about, and why it was made. The versions of a record
// cannot: a rejection changes none. It belongs to the snapshot, and not to the log, so that an erasure can reach it.
const journal master.List = "journal.parquet"

// journalEntry ties a commit to a record or, unless other is 0, to a pair.
type journalEntry struct {
	revision int64
	// task is the one that was decided, or 0.
	task       int64
	vid, other int64
	note       string
}

// addToJournal stores entries as those of a draft.
func addToJournal(ctx context.Context, draft *master.Draft, entries []journalEntry, note string) error {
	if len(entries) == 0 {
		return nil
	}
	for i := range entries {
		entries[i].revision = draft.Number()
		entries[i].note = note
	}
	return journal.Append(ctx, draft, journalBatch(entries))
}

func journalBatch(entries []journalEntry) *column.Batch {
	var revisions, tasks, vids, others column.Ints
	var notes column.Text
	for _, entry := range entries {
		revisions = append(revisions, entry.revision)
		tasks = append(tasks, entry.task)
		vids = append(vids, entry.vid)
		others = append(others, entry.other)
		notes.Append(entry.note)
	}
	return &column.Batch{Rows: len(entries), Columns: []column.Column{
		{Name: "revision", Ints: revisions},
		{Name: "task", Ints: tasks},
		{Name: "vid", Ints: vids},
		{Name: "other_vid", Ints: others},
		{Name: "note", Text: &notes},
	}}
}

// readJournal returns the entries that wanted accepts, oldest first.
func readJournal(ctx context.Context, s *master.Snapshot, wanted func(journalEntry) bool) ([]journalEntry, error) {
	batches, err := journal.Read(ctx, s)
	if err != nil {
		return nil, err
	}
	var entries []journalEntry
	for _, b := range batches {
		revisions, tasks, notes := b.Ints("revision"), b.Ints("task"), b.Text("note")
		vids, others := b.Ints("vid"), b.Ints("other_vid")
		for row := range b.Rows {
			entry := journalEntry{revisions.At(row), tasks.At(row), vids.At(row), others.At(row), notes.At(row)}
			if wanted(entry) {
				entries = append(entries, entry)
			}
		}
	}
	return entries, nil
}

func journalOf(ctx context.Context, s *master.Snapshot, revision int64) ([]journalEntry, error) {
	return readJournal(ctx, s, func(entry journalEntry) bool { return entry.revision == revision })
}

// ForgetInJournal removes the entries about records that are being erased. It also blanks the
// reasons given for the commits that concerned them, and any other that mentions the person.
func ForgetInJournal(ctx context.Context, draft *master.Draft, vids []int64, mentions func(text string) bool) error {
	entries, err := readJournal(ctx, draft.Snapshot, func(journalEntry) bool { return true })
	if err != nil {
		return err
	}
	isErased := func(e journalEntry) bool { return slices.Contains(vids, e.vid) || slices.Contains(vids, e.other) }
	concerned := map[int64]bool{}
	for _, entry := range entries {
		if isErased(entry) || (entry.note != "" && mentions(entry.note)) {
			concerned[entry.revision] = true
		}
	}
	if len(concerned) == 0 {
		return nil
	}
	entries = slices.DeleteFunc(entries, isErased)
	for i, entry := range entries {
		if concerned[entry.revision] {
			entries[i].note = ""
		}
	}
	return journal.Replace(ctx, draft, journalBatch(entries))
}
