package steward

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/port/state"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// The actions of a steward's own changes, as history names them.
const (
	actionSet        = "set"
	actionWithdraw   = "withdraw"
	actionActivate   = "activate"
	actionDeactivate = "deactivate"
	actionAdd        = "add"
	actionMove       = "move"
	actionEnd        = "end"
	actionMerge      = "merge"
	actionUnmerge    = "unmerge"
	actionAccept     = "accept"
	actionReject     = "reject"
)

// IsStewards reports whether a commit is a change by hand, of a kind that any steward may make and so undo.
func IsStewards(author master.Author) bool {
	return author.Job == 0 && slices.Contains([]string{
		actionSet, actionWithdraw, actionActivate, actionDeactivate, actionAdd, actionMove, actionEnd,
		actionMerge, actionUnmerge, actionAccept, actionReject,
	}, author.Action)
}

// MaxNoteLength is the most characters that a Desk's Note may have.
const MaxNoteLength = 1000

// Edit changes a draft of the hub, and may add to what its commit says of itself.
type Edit func(*master.Draft, *master.Author) error

// Commit runs edit on a draft of the hub, in turn with other writers, and
// commits what it did. It returns the revision, or 0 if nothing changed.
func (d Desk) Commit(ctx context.Context, action string, edit Edit) (revision int64, err error) {
	return d.commit(ctx, action, func(w *work) error {
		err := edit(w.draft, &w.author)
		if err == nil && w.author.Undoes != 0 {
			w.entries, err = journalOf(ctx, w.draft.Snapshot, w.author.Undoes)
		}
		return err
	})
}

// work is a commit in the making.
type work struct {
	draft  *master.Draft
	author master.Author
	// queue is loaded only for a decision.
	queue *suspect.Queue
	// edited has the entities that are yet to be put in the draft.
	edited []*record.Entity
	// entries say which records the commit is about, for their history.
	entries  []journalEntry
	warnings []string
	// claims are checked or ended in the commit's own transaction.
	claims []state.Change
}

// concerns notes that the commit is about a record and, in a decision, how it stands to some others.
func (w *work) concerns(task int64, vids ...int64) {
	others := vids[1:]
	if len(others) == 0 {
		others = []int64{0}
	}
	for _, other := range others {
		w.entries = append(w.entries, journalEntry{task: task, vid: vids[0], other: other})
	}
}

// edits notes that an entity has been changed, and is what the commit is about.
func (w *work) edits(e *record.Entity) {
	w.edited = append(w.edited, e)
	w.concerns(0, e.VID)
}

func (d Desk) commit(ctx context.Context, action string, edit func(*work) error) (revision int64, err error) {
	note := strings.TrimSpace(d.Note)
	switch {
	case d.conceals():
		return 0, ErrReadOnly
	case utf8.RuneCountInString(note) > MaxNoteLength || !utf8.ValidString(note):
		return 0, problem.Usagef("the reason must be text of at most %d characters", MaxNoteLength)
	}
	err = d.WithHub(ctx, func(ctx context.Context) error {
		head, err := d.Master(d.Config).Fresh(ctx, 0, d.Now())
		if err != nil {
			return err
		}
		w := &work{draft: head.Begin(d.Now()), author: master.Author{Actor: d.Actor, Action: action}}
		if err := edit(w); err != nil || !w.draft.Changed() {
			return err
		}
		if err := addToJournal(ctx, w.draft, w.entries, note); err != nil {
			return err
		}
		revision = w.draft.Number()
		return w.draft.Commit(ctx, w.author, w.claims...)
	})
	if err == nil && revision != 0 && d.Sweep != nil {
		// The change is saved whatever becomes of this. A job's sweep reports a fault that lasts.
		_ = d.Sweep(ctx, d.Ports, d.Config)
	}
	return revision, err
}

// Outcome is the result of a change.
type Outcome struct {
	// Revision is the change's commit, or 0 if everything was already as asked.
	Revision int64 `json:"revision"`
	// Records are the entities concerned, as they now are.
	Records []Summary `json:"records"`
	// Warnings say why the change may have been a mistake.
	Warnings []string `json:"warnings,omitempty"`
	// Skipped has the tasks that were left open, because an earlier one in the same request changed their records.
	Skipped []int64 `json:"skipped,omitempty"`
}

// change commits an edit of some records, and reports on them.
func (d Desk) change(ctx context.Context, action string, edit func(*work) error) (outcome Outcome, err error) {
	outcome.Revision, err = d.commit(ctx, action, func(w *work) error {
		if err := edit(w); err != nil {
			return err
		}
		if d.Cautious && len(w.warnings) > 0 {
			return WarningsError{w.warnings}
		}
		if err := w.save(ctx); err != nil {
			return err
		}
		outcome.Warnings = w.warnings
		outcome.Records, err = w.summaries(ctx)
		return err
	})
	return outcome, err
}

// decide is change for an edit that says which records are one, and so needs the queue that remembers it.
func (d Desk) decide(ctx context.Context, action string, edit func(*work) error) (Outcome, error) {
	return d.change(ctx, action, func(w *work) (err error) {
		if w.queue, err = suspect.Load(ctx, w.draft.Snapshot); err != nil {
			return err
		}
		return edit(w)
	})
}

func (w *work) save(ctx context.Context) error {
	if err := w.draft.Put(ctx, w.edited...); err != nil || w.queue == nil {
		return err
	}
	return w.queue.Save(ctx, w.draft)
}

// summaries describes the records that the commit is about, in the order in which they were noted.
func (w *work) summaries(ctx context.Context) ([]Summary, error) {
	var vids []int64
	for _, entry := range w.entries {
		vids = append(vids, entry.vid, entry.other)
	}
	found, err := summarise(ctx, w.draft.Snapshot, vids)
	return inOrder(found, vids), err
}

// inOrder returns the summaries that there are of some VIDs, each once.
func inOrder(found map[int64]Summary, vids []int64) []Summary {
	summaries := []Summary{}
	seen := map[int64]bool{}
	for _, vid := range vids {
		if summary, ok := found[vid]; ok && !seen[vid] {
			summaries = append(summaries, summary)
		}
		seen[vid] = true
	}
	return summaries
}
