package suspect

import (
	"context"
	"strconv"
	"strings"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// The snapshot's attachments of open tasks, and of the changes to those since they were last written whole.
const (
	tasksFile   = "suspects.parquet"
	changesFile = "suspect-changes.parquet"
)

// mostChanges is how many tasks the file of changes takes, in about as long as any file takes to write.
const mostChanges = 1024

const firstID = 1

func readTaskSet(ctx context.Context, snapshot *master.Snapshot) (set taskSet, nextID int64, err error) {
	stored, err := master.FromFile(snapshot, snapshot.Attachments[tasksFile], "tasks", func() (*storedTasks, error) {
		batch, err := snapshot.AttachedBatch(ctx, tasksFile)
		if err != nil {
			return nil, err
		}
		return indexTasks(decodeTasks(batch)), nil
	})
	if err != nil {
		return set, 0, err
	}
	batch, err := snapshot.AttachedBatch(ctx, changesFile)
	if err != nil {
		return set, 0, err
	}
	set = newTaskSet(stored)
	changes, nextID := decodeTasks(batch)
	for _, task := range changes {
		set.put(task)
	}
	return set, max(nextID, stored.nextID), nil
}

// save writes only the changes, unless they have become many.
func (s *taskSet) save(ctx context.Context, draft *master.Draft, nextID int64) error {
	if len(s.changed) < min(len(s.stored.tasks), mostChanges) {
		return draft.AttachBatch(ctx, changesFile, tasksBatch(withNextID(s.changes(), nextID)))
	}
	delete(draft.Attachments, changesFile)
	return draft.AttachBatch(ctx, tasksFile, tasksBatch(withNextID(s.Tasks(), nextID)))
}

// withNextID adds a last row that holds only the next ID.
func withNextID(tasks []Task, nextID int64) []Task { return append(tasks, Task{ID: nextID}) }

// tasksBatch has a row for each match. A closed task has one row, with no match.
func tasksBatch(tasks []Task) *column.Batch {
	var ids, vids, answers, others, jobs, scores, scored, reviews column.Ints
	objects, rules := column.NewText(len(tasks), 0), column.NewText(len(tasks), 0)
	var leaving column.Text
	for _, task := range tasks {
		if len(task.Matches) == 0 {
			task.Matches = []Match{{}}
		}
		for _, m := range task.Matches {
			ids = append(ids, task.ID)
			vids = append(vids, task.VID)
			answers = append(answers, task.answeredIn)
			others = append(others, m.VID)
			jobs = append(jobs, m.Job)
			scores = append(scores, int64(m.Score))
			scored = append(scored, flag(m.Scored))
			reviews = append(reviews, flag(m.Review))
			objects.Append(task.Object)
			rules.Append(m.Rule)
			leaving.Append(joinIDs(task.Leaving))
		}
	}
	return &column.Batch{Rows: len(ids), Columns: []column.Column{
		{Name: "task", Ints: ids},
		{Name: "object", Text: objects},
		{Name: "vid", Ints: vids},
		{Name: "answered_in", Ints: answers},
		{Name: "match_vid", Ints: others},
		{Name: "job", Ints: jobs},
		{Name: "rule", Text: rules},
		{Name: "score", Ints: scores},
		{Name: "scored", Ints: scored},
		{Name: "review", Ints: reviews},
		{Name: "leaving", Text: &leaving},
	}}
}

func joinIDs(ids []int64) string {
	words := make([]string, len(ids))
	for i, id := range ids {
		words[i] = strconv.FormatInt(id, 10)
	}
	return strings.Join(words, " ")
}

func splitIDs(text string) (ids []int64) {
	for word := range strings.FieldsSeq(text) {
		id, _ := strconv.ParseInt(word, 10, 64)
		ids = append(ids, id)
	}
	return ids
}

// decodeTasks reads a batch whose last row holds the next ID.
func decodeTasks(b *column.Batch) (tasks []Task, nextID int64) {
	tasks = decodeRows(b)
	if len(tasks) == 0 {
		return nil, firstID
	}
	last := len(tasks) - 1
	return tasks[:last], tasks[last].ID
}

func decodeRows(b *column.Batch) []Task {
	ids, objects, vids, answers := b.Ints("task"), b.Text("object"), b.Ints("vid"), b.Ints("answered_in")
	others, jobs, rules := b.Ints("match_vid"), b.Ints("job"), b.Text("rule")
	scores, scored, reviews := b.Ints("score"), b.Ints("scored"), b.Ints("review")
	leaving := b.Text("leaving")
	matches := make([]Match, b.Rows)
	tasks := make([]Task, 0, b.Rows)
	first := 0
	for row := range matches {
		matches[row] = Match{
			VID: others.At(row), Job: jobs.At(row), Rule: rules.At(row),
			Score: int32(scores.At(row)), Scored: scored.At(row) != 0, Review: reviews.At(row) != 0,
		}
		next := row + 1
		if next < b.Rows && ids.At(next) == ids.At(row) && answers.At(next) == answers.At(row) {
			continue
		}
		task := Task{ID: ids.At(row), Object: objects.At(row), VID: vids.At(row), answeredIn: answers.At(row)}
		task.Leaving = splitIDs(leaving.At(row))
		if matches[row].VID != 0 {
			task.Matches = matches[first:next:next]
		}
		tasks = append(tasks, task)
		first = next
	}
	return tasks
}
