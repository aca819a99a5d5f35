// Package undo reverses a load, a deduplication or a steward's change with a new commit.
package undo

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Result says what an undo did.
type Result struct {
	// Revision is the new commit, and Undoes the one that it reversed.
	Revision int64 `json:"revision"`
	Undoes   int64 `json:"undoes"`
	// Restored entities have their earlier values, and Removed ones had been added.
	Restored int64 `json:"restored"`
	Removed  int64 `json:"removed"`
	// Suspects counts the tasks that were closed.
	Suspects int64 `json:"suspects_closed"`
	// Reopened counts the tasks whose answer was undone.
	Reopened int64 `json:"suspects_reopened"`
	// The opt-outs that a load brought are either kept or reversed.
	OptOutsKept     int64 `json:"opt_outs_kept"`
	OptOutsReversed int64 `json:"opt_outs_reversed"`
	// Kept lists what stays for the sake of later work, in order of VID.
	Kept []Kept `json:"kept"`
	// LaterLoads are the jobs, oldest first, in which the same source has loaded since. The rows that
	// they sent unchanged left no trace, and so are undone too.
	LaterLoads []int64 `json:"later_loads,omitempty"`
}

// Option changes what an undo does.
type Option int

// ReverseOptOuts also reverses the opt-outs that a load brought, even after the
// rest of it has been undone.
const ReverseOptOuts Option = 1

// Job reverses a load or a deduplication with a new commit. It keeps the work of stewards and later loads.
func Job(ctx context.Context, d steward.Desk, j *job.Job, options ...Option) (Result, error) {
	what := fmt.Sprintf("job %d", j.ID)
	if !j.Status.Ended() {
		return Result{}, fmt.Errorf("cannot undo %s while it is %s: wait for it, or stop it with `tributary job cancel %d`",
			what, j.Status, j.ID)
	}
	return reverse(ctx, d, what, options, func(c master.Commit) bool {
		return c.Job == j.ID && c.Action != master.ActionSurvivorship
	})
}

// Revision reverses one commit, such as a steward's correction or merge.
// Its error names the later change that prevents that, if one does.
func Revision(ctx context.Context, d steward.Desk, revision int64, options ...Option) (Result, error) {
	what := fmt.Sprintf("revision %d", revision)
	return reverse(ctx, d, what, options, func(c master.Commit) bool { return c.Commit == revision })
}

func reverse(
	ctx context.Context, d steward.Desk, what string, options []Option, wanted func(master.Commit) bool,
) (Result, error) {
	var result Result
	revision, err := d.Commit(ctx, master.ActionUndo, func(draft *master.Draft, author *master.Author) error {
		commit, err := undoable(ctx, draft.Snapshot, wanted)
		author.Undoes = commit.Commit
		result = Result{Undoes: commit.Commit, Kept: []Kept{}}
		optOutsToo := slices.Contains(options, ReverseOptOuts)
		if _, undone := errors.AsType[undoneError](err); undone && optOutsToo {
			if reverseErr := result.settleOptOuts(ctx, draft, true); reverseErr != nil || draft.Changed() {
				return reverseErr
			}
		}
		if err != nil {
			return err
		}
		if result.LaterLoads, err = laterLoads(ctx, draft.Snapshot, commit); err != nil {
			return err
		}
		return result.reverseCommit(ctx, draft, commit, optOutsToo)
	})
	result.Revision = revision
	if err != nil {
		return Result{}, fmt.Errorf("cannot undo %s: %w", what, err)
	}
	return result, nil
}

func (r *Result) reverseCommit(ctx context.Context, draft *master.Draft, c master.Commit, optOutsToo bool) error {
	undone, err := draft.Undo(ctx, c)
	if errors.Is(err, master.ErrExpired) {
		return steward.Refusedf("%w", err)
	}
	if err != nil {
		return err
	}
	r.Restored = int64(len(undone.Restored))
	r.Removed = int64(len(undone.Removed))
	if r.Kept, err = describe(ctx, draft.Store(), undone.Kept); err != nil {
		return err
	}
	if obstacle, found := obstacleAmong(r.Kept, draft.Changed()); found && c.Job == 0 {
		return obstacle.refusal()
	}
	if err := r.settleOptOuts(ctx, draft, optOutsToo); err != nil {
		return err
	}
	if err := r.reverseSuspects(ctx, draft, c, undone); err != nil || draft.Changed() {
		return err
	}
	if r.OptOutsKept > 0 || len(r.Kept) > 0 {
		// All that the load brought stays, and it must still count as undone.
		draft.Touch()
		return nil
	}
	return errNothing
}

// settleOptOuts counts the opt-outs that remain of the undone commit, and reverses them if asked to.
func (r *Result) settleOptOuts(ctx context.Context, draft *master.Draft, reverse bool) error {
	entities, err := draft.BroughtBy(ctx, r.Undoes)
	if err != nil {
		return err
	}
	var count int64
	for _, e := range entities {
		count += int64(e.OptOutsFrom(r.Undoes))
	}
	if !reverse {
		r.OptOutsKept = count
		return nil
	}
	r.OptOutsReversed = count
	for _, e := range entities {
		e.ReverseOptOuts(r.Undoes, draft.Number())
	}
	return draft.Put(ctx, entities...)
}

// reverseSuspects takes back a commit's decisions, and closes the tasks that it opened, unless their keys were kept.
func (r *Result) reverseSuspects(
	ctx context.Context, draft *master.Draft, c master.Commit, undone master.Undone,
) error {
	queue, err := suspect.Load(ctx, draft.Snapshot)
	if err != nil {
		return err
	}
	r.Reopened = int64(queue.Reverse(c.Commit))
	hasKeptKey := map[int64]bool{}
	for _, kept := range undone.Kept {
		hasKeptKey[kept.VID] = hasKeptKey[kept.VID] || kept.Part == record.KeptKey
	}
	closed := queue.Drop(func(t suspect.Task, m suspect.Match) bool {
		return c.Job != 0 && m.Job == c.Job && !hasKeptKey[t.VID] && !hasKeptKey[m.VID]
	})
	closed += queue.Forget(func(vid int64) bool {
		_, gone := slices.BinarySearch(undone.Left, vid)
		return gone
	})
	r.Suspects = int64(closed)
	return queue.Save(ctx, draft)
}

var errNothing = steward.Refusedf("the hub's records hold no change of its making")

// undoneError reports that a commit has been undone by another.
type undoneError struct{ by master.Commit }

func (e undoneError) Error() string {
	return fmt.Sprintf("%s has already undone it, in revision %d", e.by.Actor, e.by.Commit)
}

// undoable returns the wanted commit, if it is of a kind that can be undone.
func undoable(ctx context.Context, s *master.Snapshot, wanted func(master.Commit) bool) (master.Commit, error) {
	undoneBy := map[int64]master.Commit{}
	for c, err := range s.Store().Log(ctx, 0, s.Pin.Commit) {
		by, undone := undoneBy[c.Commit]
		switch {
		case err != nil:
			return c, err
		case !wanted(c):
			undoneBy[c.Undoes] = c
		case undone:
			return c, steward.Refusedf("%w", undoneError{by})
		case c.Action == master.ActionUndo || c.Action == master.ActionErase || c.Action == master.ActionSurvivorship:
			return c, steward.Refusedf("its action is %s, which cannot be undone", c.Action)
		default:
			return c, nil
		}
	}
	return master.Commit{}, errNothing
}
