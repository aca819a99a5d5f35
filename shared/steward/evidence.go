package steward

import (
	"context"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Evidence says how a task's record now compares with the match that has the
// given VID or, if that is 0, with the best. It uses the match settings of the
// subscription that asked, or the hub's if that has been removed.
func (d Desk) Evidence(ctx context.Context, id, vid int64) (Verdict, error) {
	s, queue, err := d.queue(ctx)
	if err != nil {
		return Verdict{}, err
	}
	task, err := openTask(queue, id, vid)
	if err != nil {
		return Verdict{}, err
	}
	asker, err := job.Get(ctx, d.State, task.Matches[0].Job)
	if err != nil {
		return Verdict{}, err
	}
	name := ""
	for _, sub := range d.Config.Subscriptions() {
		if sub.Code == asker.Code && sub.Kind == asker.Kind {
			name = sub.Name
		}
	}
	refs := [2]string{record.VIDText(task.VID), record.VIDText(task.Matches[0].VID)}
	if task.IsSplit() {
		e, err := resolveEntity(ctx, s, refs[0])
		if err != nil {
			return Verdict{}, err
		}
		for i, half := range halves(s, e, task) {
			refs[i] = SummaryOf(half).Keys[0]
		}
	}
	verdict, err := d.Explain(ctx, name, refs)
	verdict.addUpTo(task.Matches[0])
	return verdict, err
}

// changedShare is the part of a task's score that its records and the hub's model no longer account for.
const changedShare = "(changed since it was found)"

// addUpTo makes the shares add up to the score that a match has in every list, so that it has only one.
func (v *Verdict) addUpTo(m suspect.Match) {
	if gap := match.Score(m.Score) - v.Score; v.Scored && m.Scored && gap != 0 {
		v.Shares = append(v.Shares, match.Share{Field: changedShare, Score: gap})
		v.Score += gap
	}
}
