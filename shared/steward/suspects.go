package steward

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Suspect is a task: is the record the same as any of its matches?
// In a task to split a record, those are the two people that it seems to hold, both with its VID.
type Suspect struct {
	ID     int64    `json:"id"`
	Kind   TaskKind `json:"kind" enum:"match,split"`
	Object string   `json:"object"`
	Record Summary  `json:"record"`
	// Matches are best first.
	Matches []Match `json:"matches"`
	Holding
}

// TaskKind says what a task is about.
type TaskKind string

// A task is about records that may be one, or about one record that may be two.
const (
	KindMatch TaskKind = "match"
	KindSplit TaskKind = "split"
)

func kindOf(task suspect.Task) TaskKind {
	if task.IsSplit() {
		return KindSplit
	}
	return KindMatch
}

// Match is a record that a suspect may be the same as.
type Match struct {
	Summary
	// Job found the match, by Rule.
	Job  int64  `json:"job"`
	Rule string `json:"rule"`
	// Score is the scorer's odds in bits, or nil if there was no scorer.
	Score *float64 `json:"score"`
}

// Suspect returns one open task, with the values to decide it by.
func (d Desk) Suspect(ctx context.Context, id int64) (Comparison, error) {
	s, queue, err := d.queue(ctx)
	if err != nil {
		return Comparison{}, err
	}
	task, err := openTask(queue, id, 0)
	if err != nil {
		return Comparison{}, err
	}
	entities, err := parallel.Map(ctx, task.VIDs(), func(ctx context.Context, vid int64) (*record.Entity, error) {
		return resolveComparable(ctx, s, record.VIDText(vid))
	})
	if err != nil {
		return Comparison{}, err
	}
	if task.IsSplit() {
		entities = halves(s, entities[0], task)
	}
	suspects, err := describe(ctx, s, []suspect.Task{task})
	if err != nil {
		return Comparison{}, err
	}
	comparison := Comparison{Suspect: suspects[0], Fields: compare(s.Model, entities)}
	for _, match := range entities[1:] {
		pair, err := pairOf(ctx, s, queue, entities[0], match)
		if err != nil {
			return Comparison{}, err
		}
		comparison.Pairs = append(comparison.Pairs, pair)
	}
	claim, err := suspect.ClaimOn(ctx, d.State, id)
	comparison.Holding = d.holding(claim)
	return comparison, err
}

// queue returns the hub's records and tasks, for reading only.
func (d Desk) queue(ctx context.Context) (*master.Snapshot, *suspect.Queue, error) {
	s, err := d.Current(ctx, d.Config)
	if err != nil {
		return nil, nil, err
	}
	queue, err := suspect.Shared(ctx, s)
	return s, queue, err
}

func describe(ctx context.Context, s *master.Snapshot, tasks []suspect.Task) ([]Suspect, error) {
	var vids []int64
	for _, task := range tasks {
		vids = append(vids, task.VIDs()...)
	}
	summaries, err := summariseSuspects(ctx, s, vids)
	if err != nil {
		return nil, err
	}
	suspects := make([]Suspect, len(tasks))
	for i, task := range tasks {
		suspects[i] = Suspect{ID: task.ID, Kind: kindOf(task), Object: task.Object, Record: summaries[task.VID]}
		for _, m := range task.Matches {
			match := Match{Summary: summaries[m.VID], Job: m.Job, Rule: m.Rule}
			if m.Scored {
				match.Score = new(m.Bits())
			}
			suspects[i].Matches = append(suspects[i].Matches, match)
		}
	}
	return suspects, describeSplits(ctx, s, tasks, suspects)
}

// openTask returns a task with all its matches or, unless match is 0, with that one alone.
func openTask(queue *suspect.Queue, id, match int64) (suspect.Task, error) {
	task, ok := queue.Task(id)
	if queue.IsClosed(id) {
		return task, NotFoundf("there is no open suspect task %d, as it has been closed: see `tributary suspect list`", id)
	}
	if !ok {
		return task, NotFoundf("there is no open suspect task %d: see `tributary suspect list`", id)
	}
	if match == 0 {
		return task, nil
	}
	at := slices.IndexFunc(task.Matches, func(m suspect.Match) bool { return m.VID == match })
	if at < 0 {
		return task, Refusedf("%d is not a match of task %d: see `tributary suspect show %[2]d`", match, id)
	}
	task.Matches = task.Matches[at : at+1]
	return task, nil
}
