package steward

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/match/identity"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// people returns a record's keys, divided among those whom they describe.
func people(s *master.Snapshot, e *record.Entity) [][]record.Key {
	return (&identity.Comparer{Nicknames: s.Store().Config.Nicknames}).People(e)
}

// secondPerson returns the keys that a task would take out of a record, or none if they are no longer a part of it.
func secondPerson(s *master.Snapshot, e *record.Entity, task suspect.Task) []record.Key {
	var leaving []record.Key
	staying := 0
	for _, c := range e.Sources {
		if slices.Contains(task.Leaving, c.ID) {
			leaving = append(leaving, c.Key)
		} else if c.System != record.Steward {
			staying++
		}
	}
	if len(leaving) > 0 && staying > 0 {
		return leaving
	}
	if keys := people(s, e); len(keys) > 1 {
		return keys[1]
	}
	return nil
}

// halves returns what a split would make of a record: the part that keeps its VID, and the second person.
// If the record has since come to hold one person, both are the whole of it. Neither may be saved.
func halves(s *master.Snapshot, e *record.Entity, task suspect.Task) []*record.Entity {
	keys := secondPerson(s, e, task)
	if len(keys) == 0 {
		return []*record.Entity{e, e}
	}
	kept, other := &record.Entity{}, &record.Entity{Object: e.Object, VID: e.VID}
	kept.CopyFrom(e)
	kept.Split(other, func(c *record.Contribution) bool { return slices.Contains(keys, c.Key) })
	deriver := s.Deriver()
	for _, half := range []*record.Entity{kept, other} {
		deriver.Derive(half)
		if !half.InHub() {
			// It has only a directory's keys, and so no master values to show.
			half.Master.Values = half.Sources[0].Values
		}
	}
	return []*record.Entity{kept, other}
}

// describeSplits gives each task to split a record the summaries of its two halves.
func describeSplits(ctx context.Context, s *master.Snapshot, tasks []suspect.Task, suspects []Suspect) error {
	var vids []int64
	for _, task := range suspects {
		if task.Kind == KindSplit {
			vids = append(vids, task.Record.VID)
		}
	}
	if len(vids) == 0 {
		return nil
	}
	found, err := s.Get(ctx, vids...)
	for i, task := range suspects {
		if e := found[task.Record.VID]; e != nil && task.Kind == KindSplit {
			both := halves(s, e, tasks[i])
			suspects[i].Record = SummaryOf(both[0])
			suspects[i].Matches[0].Summary = SummaryOf(both[1])
		}
	}
	return err
}

// keepWhole answers a task to split a record: its keys are one person's.
func keepWhole(ctx context.Context, draft *master.Draft, queue *suspect.Queue, task suspect.Task) ([]int64, error) {
	e, err := resolveEntity(ctx, draft.Snapshot, record.VIDText(task.VID))
	if err != nil {
		return nil, err
	}
	if both := halves(draft.Snapshot, e, task); both[0] != both[1] {
		queue.Join(both[0], both[1])
	}
	queue.AnswerSplits(task.VID)
	return []int64{task.VID}, nil
}

// split answers a task to split a record by unmerging its second person's keys.
func (d Desk) split(
	ctx context.Context, draft *master.Draft, queue *suspect.Queue, task suspect.Task,
) ([]int64, error) {
	e, err := resolveEntity(ctx, draft.Snapshot, record.VIDText(task.VID))
	if err != nil {
		return nil, err
	}
	both := halves(draft.Snapshot, e, task)
	if both[0] == both[1] {
		queue.AnswerSplits(task.VID)
		return []int64{task.VID}, nil
	}
	leaving := both[1]
	if draft.Deriver().OutsideHub(both[0].Sources) {
		leaving = both[0]
	}
	return d.unmerge(ctx, draft, queue, e, SummaryOf(leaving).Keys)
}
