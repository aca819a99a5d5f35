package steward

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Merge moves a loser's keys, children and affiliations to a winner of the same
// object and country. The outcome has the winner, then the loser.
func (d Desk) Merge(ctx context.Context, winner, loser string) (Outcome, error) {
	return d.decide(ctx, actionMerge, func(w *work) error { return w.merge(ctx, 0, winner, loser) })
}

func (w *work) merge(ctx context.Context, task int64, winRef, loseRef string) error {
	winner, loser, err := mergeable(ctx, w.draft.Snapshot, winRef, loseRef)
	if err != nil {
		return err
	}
	w.warnings = append(w.warnings, mergeWarnings(w.queue, winner, w.draft.Deriver().AsRecord(loser))...)
	w.queue.Join(winner, loser)
	if loser.IsWaiting() {
		// It leaves no merge loser for its task to follow.
		w.queue.AnswerFor(slices.Values([]int64{loser.VID}), func(suspect.Task, suspect.Match) bool { return true })
	}
	winner.Absorb(loser)
	w.edited = append(w.edited, winner, loser)
	w.concerns(task, winner.VID, loser.VID)
	return nil
}

// mergeable returns two records if they can merge. The loser may be a waiting row.
func mergeable(
	ctx context.Context, s *master.Snapshot, winRef, loseRef string,
) (winner, loser *record.Entity, err error) {
	if winner, err = resolveEntity(ctx, s, winRef); err != nil {
		return nil, nil, err
	}
	if loser, err = waitingRow(ctx, s, loseRef); loser == nil {
		loser, err = resolveEntity(ctx, s, loseRef)
	}
	if err != nil {
		return nil, nil, err
	}
	return winner, loser, checkMergeable(winner, s.Deriver().AsRecord(loser))
}

func checkMergeable(winner, loser *record.Entity) error {
	here, there := winner.Master.Value(model.PrimaryCountry), loser.Master.Value(model.PrimaryCountry)
	switch {
	case winner.VID == loser.VID:
		return Refusedf("the winner and the loser are the same record, %d", winner.VID)
	case winner.Object != loser.Object:
		return Refusedf("only records of one object can merge: %d is %s and %d is %s",
			winner.VID, winner.Object.Type(), loser.VID, loser.Object.Type())
	case here != there:
		return Refusedf("only records of one country can merge: %d is in %s and %d is in %s",
			winner.VID, here, loser.VID, there)
	}
	return nil
}
