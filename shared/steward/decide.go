package steward

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// MaxTasks is how many tasks one request may decide, claim or assign. Their claims change in one transaction.
const MaxTasks = 50

// Choice names a task and, unless Match is 0, one of its matches.
type Choice struct {
	Task  int64 `json:"task"`
	Match int64 `json:"match,string,omitempty"`
}

// Accept closes a task by merging its record into the match with the given VID
// or, if that is 0, into the best. The outcome has the winner, then the loser.
// For a task to split a record, it says that the record is one person.
func (d Desk) Accept(ctx context.Context, id, match int64) (Outcome, error) {
	return d.AcceptAll(ctx, Choice{id, match})
}

// Reject remembers that a task's record is not the match with the given VID
// or, if that is 0, any of its matches. The outcome has the record, then those.
// For a task to split a record, it unmerges the second person.
func (d Desk) Reject(ctx context.Context, id, match int64) (Outcome, error) {
	return d.RejectAll(ctx, Choice{id, match})
}

// AcceptAll is Accept for several tasks, in one revision. If any is refused, none is decided.
func (d Desk) AcceptAll(ctx context.Context, choices ...Choice) (Outcome, error) {
	return d.decideTasks(ctx, actionAccept, choices, func(w *work, task suspect.Task) (changed []int64, err error) {
		if task.IsSplit() {
			w.concerns(task.ID, task.VID)
			return keepWhole(ctx, w.draft, w.queue, task)
		}
		w.queue.AnswerFor(slices.Values([]int64{task.VID}), func(t suspect.Task, _ suspect.Match) bool {
			return t.ID == task.ID
		})
		winner := task.Matches[0].VID
		return []int64{winner, task.VID}, w.merge(ctx, task.ID, record.VIDText(winner), record.VIDText(task.VID))
	})
}

// RejectAll is Reject for several tasks, in one revision. If any is refused, none is decided.
func (d Desk) RejectAll(ctx context.Context, choices ...Choice) (Outcome, error) {
	return d.decideTasks(ctx, actionReject, choices, func(w *work, task suspect.Task) (changed []int64, err error) {
		if !task.IsSplit() {
			return nil, w.keepApart(ctx, task)
		}
		if changed, err = d.split(ctx, w.draft, w.queue, task); err == nil {
			w.concerns(task.ID, changed...)
		}
		return changed, err
	})
}

func (w *work) keepApart(ctx context.Context, task suspect.Task) error {
	records, err := w.draft.Get(ctx, task.VIDs()...)
	if err != nil {
		return err
	}
	if len(records) < len(task.VIDs()) {
		return fmt.Errorf("task %d names a record that is not in the hub: try `tributary verify`", task.ID)
	}
	for _, m := range task.Matches {
		w.queue.Separate(records[task.VID], records[m.VID])
	}
	w.concerns(task.ID, task.VIDs()...)
	return nil
}

// verdictOn decides one task, and returns the records that this merged or split.
type verdictOn func(*work, suspect.Task) (changed []int64, err error)

// decideTasks skips a task whose records an earlier one has changed, since the steward has not seen them so.
func (d Desk) decideTasks(ctx context.Context, action string, choices []Choice, decide verdictOn) (Outcome, error) {
	var skipped []int64
	outcome, err := d.decide(ctx, action, func(w *work) error {
		tasks, claims, err := d.chosen(ctx, w.queue, choices)
		if err != nil {
			return err
		}
		var changed []int64
		for _, task := range tasks {
			if slices.ContainsFunc(task.VIDs(), func(vid int64) bool { return slices.Contains(changed, vid) }) {
				skipped = append(skipped, task.ID)
				continue
			}
			more, err := decide(w, task)
			if err != nil {
				return inTask(task.ID, len(tasks), err)
			}
			changed = append(changed, more...)
		}
		w.holdTo(claims)
		return nil
	})
	if errors.Is(err, master.ErrOvertaken) {
		err = Refusedf("nothing was saved, because a task was claimed or the hub changed meanwhile: look again")
	}
	outcome.Skipped = skipped
	return outcome, err
}

func inTask(id int64, among int, err error) error {
	if among == 1 {
		return err
	}
	return fmt.Errorf("nothing was decided, because of task %d: %w", id, err)
}

// chosen returns open tasks that no other steward has, with their claims.
func (d Desk) chosen(
	ctx context.Context, queue *suspect.Queue, choices []Choice,
) (tasks []suspect.Task, claims []suspect.Claim, err error) {
	ids := make([]int64, len(choices))
	for i, choice := range choices {
		ids[i] = choice.Task
	}
	if claims, err = d.claimsOn(ctx, queue, ids); err != nil {
		return nil, nil, err
	}
	for i, choice := range choices {
		task, err := openTask(queue, choice.Task, choice.Match)
		if err != nil {
			return nil, nil, err
		}
		if claims[i].Bars(d.Actor, d.Now()) {
			return nil, nil, heldBy(claims[i])
		}
		tasks = append(tasks, task)
	}
	return tasks, claims, nil
}

// holdTo makes the commit fail if any of some claims changes first, and ends those whose task it closes.
func (w *work) holdTo(claims []suspect.Claim) {
	for _, claim := range claims {
		if w.queue.IsClosed(claim.Task) {
			w.claims = append(w.claims, claim.Ending())
		} else {
			w.claims = append(w.claims, claim.Unchanged())
		}
	}
}

func checkTaskIDs(ids []int64) error {
	switch {
	case len(ids) == 0 || len(ids) > MaxTasks:
		return problem.Usagef("name 1 to %d tasks at a time", MaxTasks)
	case len(slices.Compact(slices.Sorted(slices.Values(ids)))) < len(ids):
		return problem.Usagef("a task is named twice")
	}
	return nil
}
