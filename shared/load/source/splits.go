package source

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/match/dedupe"
	"github.com/tributary-mdm/tributary/shared/match/identity"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// splits has the records that a load leaves with another person in them, and those that it leaves with one again.
type splits struct {
	Mixed, Mended []int64
}

func (s *splits) note(comparer *identity.Comparer, before, after *record.Entity) {
	if max(len(before.Sources), len(after.Sources)) < 2 || !after.InHub() || identity.Unchanged(before, after) {
		return
	}
	had, has := len(comparer.People(before)), len(comparer.People(after))
	switch {
	case has > max(1, had):
		s.Mixed = append(s.Mixed, after.VID)
	case has < 2 && had >= 2:
		s.Mended = append(s.Mended, after.VID)
	}
}

// gainsAnotherPerson reports whether new keys leave a record with more people than it had. The scorer has guards
// against that, but a rule, a vid__v and another system's key do not.
func gainsAnotherPerson(comparer *identity.Comparer, before, after *record.Entity) bool {
	if len(after.Sources) <= max(1, len(before.Sources)) || after.IsProvisional() || !after.InHub() {
		return false
	}
	return len(comparer.People(after)) > max(1, len(comparer.People(before)))
}

// askAboutJoined opens a task for each record in which the load has joined two people. mixed has those that new keys
// made, to which it adds those that a rule merged.
func (l *load) askAboutJoined(ctx context.Context, p plan, mixed []int64) error {
	vids := []int64{}
	for _, vid := range mixed {
		vids = append(vids, p.Merges.Survivor(vid))
	}
	for loser, winner := range p.Merges {
		if !p.Provisional[loser] {
			vids = append(vids, winner)
		}
	}
	for _, move := range p.Moves {
		if move.Confirmed {
			vids = append(vids, move.To)
		}
	}
	if len(vids) == 0 || !l.run.Job.Saves() {
		return nil
	}
	vids = slices.Compact(slices.Sorted(slices.Values(vids)))
	for _, object := range l.objects() {
		if err := dedupe.AskToSplit(ctx, l.draft, object.Name, vids, l.run.Job.ID); err != nil {
			return err
		}
	}
	return nil
}

// askToSplit opens a task for each record that has come to hold two people, and closes those that no longer do.
func (l *load) askToSplit(ctx context.Context, object string, s splits) error {
	if len(s.Mixed)+len(s.Mended) == 0 || !l.run.Job.Saves() {
		return nil
	}
	queue, err := suspect.Load(ctx, l.draft.Snapshot)
	if err != nil {
		return err
	}
	queue.AnswerSplits(s.Mended...)
	for _, vid := range s.Mixed {
		queue.OpenSplit(object, vid, l.run.Job.ID)
	}
	return queue.Save(ctx, l.draft)
}
