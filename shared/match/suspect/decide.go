package suspect

import (
	"iter"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Join remembers that a steward makes two records one, and answers any task
// about the pair. Call it before either has taken the other's keys.
func (q *Queue) Join(a, b *record.Entity) { q.decide(true, a, b) }

// Separate remembers that a steward says each of some records is different from
// the others, and answers any task about two of them.
func (q *Queue) Separate(records ...*record.Entity) { q.decide(false, records...) }

func (q *Queue) decide(same bool, records ...*record.Entity) {
	d := Decision{Revision: q.revision, Object: records[0].Object.Name, Same: same}
	named := map[int64]bool{}
	for _, rec := range records {
		d.Sides = append(d.Sides, sideOf(rec))
		named[rec.VID] = true
	}
	q.decisions = append(q.decisions, d)
	q.noteApart(Decisions{d})
	q.AnswerFor(maps.Keys(named), func(t Task, m Match) bool { return !t.IsSplit() && named[m.VID] })
}

// Answer is Drop for a steward's or a load's decision, so that Reverse can ask again.
func (q *Queue) Answer(settled func(Task, Match) bool) { q.answer(q.All, settled) }

// AnswerFor is Answer among some records' own tasks, and looks at no others.
func (q *Queue) AnswerFor(vids iter.Seq[int64], settled func(Task, Match) bool) {
	var tasks []Task
	for _, vid := range slices.Compact(slices.Sorted(vids)) {
		for _, split := range []bool{false, true} {
			if task, ok := q.about(vid, split); ok {
				tasks = append(tasks, task)
			}
		}
	}
	q.answer(slices.Values(tasks), settled)
}

func (q *Queue) answer(among iter.Seq[Task], settled func(Task, Match) bool) {
	for task := range among {
		answered := matchesWhere(task, settled)
		if len(answered.Matches) > 0 {
			answered.answeredIn = q.revision
			q.answered.added = append(q.answered.added, answered)
		}
	}
	q.drop(among, settled)
}

// matchesWhere returns a task with only the matches that wanted accepts.
func matchesWhere(task Task, wanted func(Task, Match) bool) Task {
	some := task
	some.Matches = nil
	for _, m := range task.Matches {
		if wanted(task, m) {
			some.Matches = append(some.Matches, m)
		}
	}
	return some
}

// Reverse takes back the decisions of a revision that has been undone, and
// opens the tasks that they answered. It returns how many tasks those are.
func (q *Queue) Reverse(revision int64) (reopened int) {
	q.dropDecisions(func(d Decision) bool { return d.Revision == revision })
	tasks := q.answered.take(func(t Task, _ Match) bool { return t.answeredIn == revision })
	ids := map[int64]bool{}
	for i, task := range tasks {
		tasks[i].answeredIn = 0
		ids[task.ID] = true
	}
	q.addAgain(tasks, nil)
	q.tasksChanged = q.tasksChanged || len(tasks) > 0
	return len(ids)
}

// ForgetKeys takes the keys of people who are being erased out of every decision.
func (q *Queue) ForgetKeys(erased func(record.Key) bool) {
	for _, d := range q.decisions {
		for i, side := range d.Sides {
			d.Sides[i] = slices.DeleteFunc(side, func(m Member) bool { return erased(m.Key) })
			q.oldDecisionsChanged = q.oldDecisionsChanged || len(d.Sides[i]) < len(side)
		}
	}
	q.dropDecisions(Decision.isSpent)
}

func (q *Queue) dropDecisions(unwanted func(Decision) bool) {
	before := len(q.decisions)
	q.decisions = slices.DeleteFunc(q.decisions, unwanted)
	if len(q.decisions) < before {
		q.oldDecisionsChanged = true
		clear(q.apart)
		q.noteApart(q.decisions)
	}
}

func (q *Queue) noteApart(decisions Decisions) {
	for _, p := range decisions.Apart() {
		q.apart[p] = true
	}
}

// AreApart reports whether a steward has said that two records are different.
func (q *Queue) AreApart(a, b int64) bool { return q.apart[pairOf(a, b)] }
