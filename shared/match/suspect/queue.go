// Package suspect keeps the matches that wait for a steward, and stewards'
// decisions that records are one or are different. Both belong to a snapshot,
// so they change in the same commit as the records that they name.
package suspect

import (
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Task asks a steward whether a record is the same as any of its matches.
type Task struct {
	// ID never changes, and is never used again.
	ID     int64
	Object string
	VID    int64
	// Matches are best first, and there is at least one.
	Matches []Match
	// Leaving has, in a task to split a record, the contributions that the scorer would take out of it.
	// With none, the record's keys describe plainly different people.
	Leaving []int64
	// answeredIn is the revision in which a steward decided on these matches.
	answeredIn int64
}

// VIDs returns the task's record, then its matches.
func (t Task) VIDs() []int64 {
	vids := []int64{t.VID}
	for _, m := range t.Matches {
		vids = append(vids, m.VID)
	}
	return vids
}

// Match is a record that a task's record may be the same as.
type Match struct {
	VID int64
	// Job found the match.
	Job  int64
	Rule string
	// Score, in tenths of a bit, is set if Scored.
	Score  int32
	Scored bool
	// Review marks an ACT match that the job was told to leave to a steward.
	Review bool
}

// Bits returns the score in bits.
func (m Match) Bits() float64 { return float64(m.Score) / 10 }

// Queue is a snapshot's tasks and decisions. A record has at most one task of each kind, and
// a pair of records is in at most one. Only its reading is safe for concurrent use.
type Queue struct {
	taskSet
	nextID int64
	// answered keeps what each decision settled, in case it is undone.
	answered answers
	// decisions has the VIDs only of the keys that were called different. The first savedDecisions are stored.
	decisions      Decisions
	savedDecisions int
	// apart has the records that hold keys which were called different.
	apart  map[pair]bool
	merges record.Merges
	// revision is the snapshot's, and so that of a draft's new decisions.
	revision int64

	tasksChanged, oldDecisionsChanged bool
}

// Load reads a snapshot's queue. Tasks follow the records that they name
// through merges, and those that a merge has answered are closed.
func Load(ctx context.Context, snapshot *master.Snapshot) (q *Queue, err error) {
	q = &Queue{apart: map[pair]bool{}, revision: snapshot.Commit}
	if q.taskSet, q.nextID, err = readTaskSet(ctx, snapshot); err != nil {
		return nil, err
	}
	if q.answered.stored, err = answeredList.Read(ctx, snapshot); err != nil {
		return nil, err
	}
	if q.decisions, err = loadDecisions(ctx, snapshot, Decision.separates); err != nil {
		return nil, err
	}
	q.savedDecisions = len(q.decisions)
	if q.nextID > firstID {
		if q.merges, err = snapshot.Merges(ctx); err != nil {
			return nil, err
		}
	}
	q.noteApart(q.decisions)
	q.addAgain(nil, q.outdated())
	return q, nil
}

// Shared is Load for a caller that only reads. A long-lived process keeps the result until the next commit.
func Shared(ctx context.Context, snapshot *master.Snapshot) (*Queue, error) {
	return master.FromSnapshot(snapshot, "queue", func() (*Queue, error) { return Load(ctx, snapshot) })
}

// Memory makes it a master.Derived. The stored tasks are counted by themselves.
func (q *Queue) Memory() int64 {
	const bytesPerTaskOrDecision, bytesPerMerge = 400, 40
	return int64(bytesPerTaskOrDecision*(len(q.changed)+len(q.decisions)) + bytesPerMerge*len(q.merges))
}

// outdated returns the tasks that name a merge loser, or a pair that has been called different.
func (q *Queue) outdated() []Task {
	tasks := q.Naming(maps.Keys(q.merges))
	for p := range q.apart {
		for side, vid := range p {
			if task, ok := q.about(vid, false); ok && includes(task.Matches, p[1-side]) {
				tasks = append(tasks, task)
			}
		}
	}
	return tasks
}

// addAgain adds some tasks that are closed, and adds anew some that are open. The tasks that share
// a record with either are added anew with them, so that the oldest has a pair that several ask about.
func (q *Queue) addAgain(closed, open []Task) {
	var vids []int64
	for _, task := range slices.Concat(closed, open) {
		for _, vid := range task.VIDs() {
			vids = append(vids, vid, q.merges.Survivor(vid))
		}
	}
	open = q.Naming(slices.Values(vids))
	for _, task := range open {
		q.put(Task{ID: task.ID})
	}
	tasks := slices.Concat(closed, open)
	slices.SortStableFunc(tasks, byID)
	for _, task := range tasks {
		if task.IsSplit() {
			q.addSplit(task)
		} else {
			q.add(task)
		}
	}
}

// Save attaches whatever has changed to a draft.
func (q *Queue) Save(ctx context.Context, draft *master.Draft) error {
	if q.tasksChanged {
		if err := q.save(ctx, draft, q.nextID); err != nil {
			return err
		}
	}
	if err := q.answered.save(ctx, draft); err != nil {
		return err
	}
	return q.saveDecisions(ctx, draft)
}

// Open asks about a record's matches, which come best first. They join its task
// if it has one. Pairs that are already asked about, or were rejected, are left
// out. It reports whether any was new.
func (q *Queue) Open(object string, vid int64, matches ...Match) bool {
	added := q.add(Task{Object: object, VID: vid, Matches: matches})
	q.tasksChanged = q.tasksChanged || added
	return added
}

// add takes over the task's matches, and reports whether it kept any.
func (q *Queue) add(task Task) bool {
	task.VID = q.merges.Survivor(task.VID)
	own, hasOwn := q.about(task.VID, false)
	var fresh []Match
	for _, m := range task.Matches {
		m.VID = q.merges.Survivor(m.VID)
		theirs, _ := q.about(m.VID, false)
		settled := m.VID == task.VID || q.AreApart(task.VID, m.VID)
		asked := includes(fresh, m.VID) || includes(own.Matches, m.VID) || includes(theirs.Matches, task.VID)
		if !settled && !asked {
			fresh = append(fresh, m)
		}
	}
	switch {
	case len(fresh) == 0:
		return false
	case hasOwn:
		own.Matches = slices.Concat(own.Matches, fresh)
		q.put(own)
	default:
		task.Matches = fresh
		q.putNew(task)
	}
	return true
}

// putNew adds a task under its own ID or, if it has none or another task has that now, under the next.
func (q *Queue) putNew(task Task) {
	if _, taken := q.Task(task.ID); taken || task.ID == 0 {
		task.ID = q.nextID
		q.nextID++
	}
	q.put(task)
}

// OpenOrAnswered returns a task that is open or, with only its best match, one that a decision closed.
func (q *Queue) OpenOrAnswered(id int64) (Task, bool) {
	if !q.IsClosed(id) {
		return q.Task(id)
	}
	for _, batch := range slices.Backward(q.answered.stored) {
		if row := slices.Index(batch.Ints("task"), id); row >= 0 {
			return decodeRows(batch.Take([]int32{int32(row)}))[0], true
		}
	}
	return Task{}, false
}

// IsClosed reports whether a task was opened, and is no longer open.
func (q *Queue) IsClosed(id int64) bool {
	_, open := q.Task(id)
	return !open && firstID <= id && id < q.nextID
}

func includes(matches []Match, vid int64) bool {
	return slices.ContainsFunc(matches, func(m Match) bool { return m.VID == vid })
}

// Drop removes the matches that unwanted accepts, closes the tasks left with
// none, and returns how many it closed.
func (q *Queue) Drop(unwanted func(Task, Match) bool) (closed int) { return q.drop(q.All, unwanted) }

func (q *Queue) drop(among iter.Seq[Task], unwanted func(Task, Match) bool) (closed int) {
	for task := range among {
		goes := func(m Match) bool { return unwanted(task, m) }
		if !slices.ContainsFunc(task.Matches, goes) {
			continue
		}
		left := task
		left.Matches = slices.DeleteFunc(slices.Clone(task.Matches), goes)
		q.put(left)
		q.tasksChanged = true
		if len(left.Matches) == 0 {
			closed++
		}
	}
	return closed
}

// Forget stops asking about records that no longer exist, and returns how many
// tasks that closed. Decisions stay, since a load may bring the keys back.
func (q *Queue) Forget(gone func(vid int64) bool) (closed int) {
	namesGone := func(t Task, m Match) bool { return gone(t.VID) || gone(m.VID) }
	q.answered.take(namesGone)
	return q.Drop(namesGone)
}
