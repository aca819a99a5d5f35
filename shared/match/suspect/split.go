package suspect

import (
	"maps"
	"slices"
)

// SplitRule is the rule of a task that asks whether one record holds two people. Its only match is that record.
const SplitRule = "two_people"

// IsSplit reports whether the task asks about one record, and not about a pair.
func (t Task) IsSplit() bool { return len(t.Matches) > 0 && t.Matches[0].Rule == SplitRule }

// OpenSplit asks whether a record should be split, unless that is already being asked.
func (q *Queue) OpenSplit(object string, vid, job int64) {
	if q.addSplit(Task{Object: object, VID: vid, Matches: []Match{{Job: job, Rule: SplitRule}}}) {
		q.tasksChanged = true
	}
}

// Doubt asks whether some contributions should leave a record, in place of any others that it was asked about.
// With none, it stops asking. A task about plainly different people stays as it is.
func (q *Queue) Doubt(object string, vid, job int64, leaving []int64) {
	if asked, open := q.about(vid, true); open {
		if len(asked.Leaving) == 0 || slices.Equal(asked.Leaving, leaving) {
			return
		}
		q.AnswerSplits(vid)
	}
	task := Task{Object: object, VID: vid, Matches: []Match{{Job: job, Rule: SplitRule}}, Leaving: leaving}
	if len(leaving) > 0 && q.addSplit(task) {
		q.tasksChanged = true
	}
}

func (q *Queue) addSplit(task Task) bool {
	task.VID = q.merges.Survivor(task.VID)
	if _, asked := q.about(task.VID, true); asked {
		return false
	}
	task.Matches = slices.Clone(task.Matches)
	task.Matches[0].VID = task.VID
	q.putNew(task)
	return true
}

// AnswerSplits closes the tasks to split some records.
func (q *Queue) AnswerSplits(vids ...int64) {
	q.AnswerFor(slices.Values(vids), func(t Task, _ Match) bool { return t.IsSplit() })
}

// Pairs returns the open tasks that ask whether records are one, in order of ID.
func (q *Queue) Pairs() []Task { return slices.DeleteFunc(q.Tasks(), Task.IsSplit) }

// Revive lets new tasks name some merge losers, which the draft is about to make records again.
func (q *Queue) Revive(vids []int64) {
	q.merges = maps.Clone(q.merges)
	for _, vid := range vids {
		delete(q.merges, vid)
	}
}
