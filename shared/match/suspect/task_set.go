package suspect

import (
	"cmp"
	"iter"
	"maps"
	"slices"
)

// storedTasks is the tasks of one file, indexed. Queues share it, so it never changes.
type storedTasks struct {
	// tasks is in order of ID.
	tasks  []Task
	nextID int64
	// byRecord finds the tasks about a record, and byMatch those that have it as a match.
	byRecord, byMatch taskIndex
}

// taskIndex is in order of VID.
type taskIndex []indexEntry

type indexEntry struct{ vid, task int64 }

func indexTasks(tasks []Task, nextID int64) *storedTasks {
	s := &storedTasks{tasks: tasks, nextID: nextID}
	s.byRecord = make(taskIndex, 0, len(tasks))
	s.byMatch = make(taskIndex, 0, len(tasks))
	for _, task := range tasks {
		s.byRecord = append(s.byRecord, indexEntry{task.VID, task.ID})
		for _, m := range task.Matches {
			s.byMatch = append(s.byMatch, indexEntry{m.VID, task.ID})
		}
	}
	for _, index := range []taskIndex{s.byRecord, s.byMatch} {
		slices.SortFunc(index, func(a, b indexEntry) int { return cmp.Compare(a.vid, b.vid) })
	}
	return s
}

// Memory makes it a master.Derived.
func (s *storedTasks) Memory() int64 {
	const bytesPerMatch = 160
	return int64(len(s.byMatch)) * bytesPerMatch
}

// appendTasks appends the IDs that the index has for a VID.
func (x taskIndex) appendTasks(ids []int64, vid int64) []int64 {
	at, _ := slices.BinarySearchFunc(x, vid, func(e indexEntry, vid int64) int { return cmp.Compare(e.vid, vid) })
	for ; at < len(x) && x[at].vid == vid; at++ {
		ids = append(ids, x[at].task)
	}
	return ids
}

// taskSet is some stored tasks and the changes since, so that a change costs the same however many tasks there are.
type taskSet struct {
	stored *storedTasks
	// changed replaces stored tasks, and adds others. One with no matches is closed.
	changed map[int64]Task
	// changedFor has the changed tasks that are, or once were, about each record.
	changedFor map[int64][]int64
}

func newTaskSet(stored *storedTasks) taskSet {
	return taskSet{stored: stored, changed: map[int64]Task{}, changedFor: map[int64][]int64{}}
}

// Task returns the open task with an ID.
func (s *taskSet) Task(id int64) (Task, bool) {
	if task, changed := s.changed[id]; changed {
		return task, len(task.Matches) > 0
	}
	at, ok := slices.BinarySearchFunc(s.stored.tasks, id, func(t Task, id int64) int { return cmp.Compare(t.ID, id) })
	if !ok {
		return Task{}, false
	}
	return s.stored.tasks[at], true
}

// put adds or replaces a task, or closes it if it has no matches.
func (s *taskSet) put(task Task) {
	s.changed[task.ID] = task
	if len(task.Matches) > 0 && !slices.Contains(s.changedFor[task.VID], task.ID) {
		s.changedFor[task.VID] = append(s.changedFor[task.VID], task.ID)
	}
}

// changes returns the changed tasks in order of ID.
func (s *taskSet) changes() []Task { return slices.SortedFunc(maps.Values(s.changed), byID) }

func byID(a, b Task) int { return cmp.Compare(a.ID, b.ID) }

// All yields the open tasks in order of ID, as they were when it began.
func (s *taskSet) All(yield func(Task) bool) {
	stored, changes := s.stored.tasks, s.changes()
	for len(stored)+len(changes) > 0 {
		var task Task
		if len(changes) == 0 || (len(stored) > 0 && stored[0].ID < changes[0].ID) {
			task, stored = stored[0], stored[1:]
		} else {
			task, changes = changes[0], changes[1:]
			if len(stored) > 0 && stored[0].ID == task.ID {
				stored = stored[1:]
			}
		}
		if len(task.Matches) > 0 && !yield(task) {
			return
		}
	}
}

// Tasks returns the open tasks in order of ID.
func (s *taskSet) Tasks() []Task {
	return slices.AppendSeq(make([]Task, 0, len(s.stored.tasks)+len(s.changed)), s.All)
}

// about returns a record's own open task: the one to split it, or else the one about its matches.
func (s *taskSet) about(vid int64, split bool) (Task, bool) {
	var few [4]int64
	for _, id := range s.stored.byRecord.appendTasks(append(few[:0], s.changedFor[vid]...), vid) {
		if task, open := s.Task(id); open && task.VID == vid && task.IsSplit() == split {
			return task, true
		}
	}
	return Task{}, false
}

// Naming returns, in order of ID, the open tasks that have any of some records on either side.
func (s *taskSet) Naming(vids iter.Seq[int64]) []Task {
	wanted := map[int64]bool{}
	ids := slices.Collect(maps.Keys(s.changed))
	for vid := range vids {
		wanted[vid] = true
		ids = s.stored.byRecord.appendTasks(ids, vid)
		ids = s.stored.byMatch.appendTasks(ids, vid)
	}
	slices.Sort(ids)
	isWanted := func(m Match) bool { return wanted[m.VID] }
	var tasks []Task
	for _, id := range slices.Compact(ids) {
		if task, open := s.Task(id); open && (wanted[task.VID] || slices.ContainsFunc(task.Matches, isWanted)) {
			tasks = append(tasks, task)
		}
	}
	return tasks
}
