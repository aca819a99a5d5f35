package suspect_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

// editor returns a function that loads the queue, edits it and commits it.
func editor(t testing.TB) func(edit func(*suspect.Queue)) {
	const settings = "systems: {crm: {}}"
	h := hubtest.New(t, settings)
	store := h.Master(h.Configure(settings))
	return func(edit func(*suspect.Queue)) {
		head, err := store.Head(t.Context())
		h.Must(err)
		queue, err := suspect.Load(t.Context(), head)
		h.Must(err)
		edit(queue)
		draft := head.Begin(h.Now())
		h.Must(queue.Save(t.Context(), draft))
		h.Must(draft.Commit(t.Context(), master.Author{}))
	}
}

func TestARecordHasOneTaskAndAPairIsAskedOnce(t *testing.T) {
	edit := editor(t)
	first := suspect.Match{VID: 2, Job: 7, Rule: "name", Score: -15, Scored: true}
	second := suspect.Match{VID: 3, Job: 8}
	edit(func(q *suspect.Queue) {
		q.Open("hcp", 1, first, first)
	})
	edit(func(q *suspect.Queue) {
		repeated := q.Open("hcp", 2, suspect.Match{VID: 1}) || q.Open("hcp", 1, suspect.Match{VID: 1})
		if repeated || !q.Open("hcp", 1, second) {
			t.Error("only a new pair should be asked about")
		}
	})
	edit(func(q *suspect.Queue) {
		tasks := q.Tasks()
		if len(tasks) != 1 || tasks[0].Object != "hcp" || !slices.Equal(tasks[0].Matches, []suspect.Match{first, second}) {
			t.Errorf("got %+v", tasks)
		}
	})
}

func TestAnIDIsNeverUsedAgain(t *testing.T) {
	edit := editor(t)
	edit(func(q *suspect.Queue) { q.Open("hcp", 1, suspect.Match{VID: 2}) })
	edit(func(q *suspect.Queue) { q.Forget(func(vid int64) bool { return vid == 2 }) })
	edit(func(q *suspect.Queue) {
		q.Open("hcp", 1, suspect.Match{VID: 3})
		_, old := q.Task(1)
		if _, fresh := q.Task(2); old || !fresh {
			t.Errorf("got %+v, want only task 2", q.Tasks())
		}
	})
}

func BenchmarkOpenOneBesideManyTasks(b *testing.B) {
	edit, vid := editor(b), int64(0)
	open := func(q *suspect.Queue) {
		vid += 2
		q.Open("hcp", vid, suspect.Match{VID: vid + 1, Rule: "name"})
	}
	edit(func(q *suspect.Queue) {
		for range 100_000 {
			open(q)
		}
	})
	for b.Loop() {
		edit(open)
	}
}

// The queue is large enough for changes to be stored apart from it, and the changes many enough to be folded in.
func TestTasksSurviveAnyRunOfSmallChanges(t *testing.T) {
	edit := editor(t)
	random := rand.New(rand.NewPCG(1, 2))
	const records = 60
	matches := map[int64][]int64{}
	open := func(q *suspect.Queue) {
		vid, other := 1+random.Int64N(records), 1+random.Int64N(records)
		isNew := vid != other && !slices.Contains(matches[vid], other) && !slices.Contains(matches[other], vid)
		hubtest.Equal(t, q.Open("hcp", vid, suspect.Match{VID: other}), isNew)
		if isNew {
			matches[vid] = append(matches[vid], other)
		}
	}
	for range 80 {
		edit(func(q *suspect.Queue) {
			stored := map[int64][]int64{}
			for _, task := range q.Tasks() {
				stored[task.VID] = task.VIDs()[1:]
			}
			hubtest.Equal(t, stored, matches)
			closing := 1 + random.Int64N(records)
			namesIt := func(task suspect.Task) bool { return slices.Contains(task.VIDs(), closing) }
			others := slices.DeleteFunc(q.Tasks(), namesIt)
			hubtest.Equal(t, len(q.Naming(slices.Values([]int64{closing}))), len(q.Tasks())-len(others))
			q.AnswerFor(slices.Values([]int64{closing}), func(suspect.Task, suspect.Match) bool { return true })
			delete(matches, closing)
			open(q)
			open(q)
		})
	}
}

func TestASmallChangeLeavesTheStoredTasksAlone(t *testing.T) {
	const settings = "systems: {crm: {}}"
	h := hubtest.New(t, settings)
	store := h.Master(h.Configure(settings))
	written := func(edit func(*suspect.Queue)) (bytes int64) {
		head, err := store.Head(t.Context())
		h.Must(err)
		queue, err := suspect.Load(t.Context(), head)
		h.Must(err)
		edit(queue)
		draft := head.Begin(h.Now())
		h.Must(queue.Save(t.Context(), draft))
		h.Must(draft.Commit(t.Context(), master.Author{}))
		for name, file := range draft.Attachments {
			if head.Attachments[name] != file {
				bytes += file.Size
			}
		}
		return bytes
	}
	random := rand.New(rand.NewPCG(1, 2))
	whole := written(func(q *suspect.Queue) {
		for vid := range int64(20_000) {
			q.Open("hcp", vid+1, suspect.Match{VID: random.Int64()})
		}
	})
	one := written(func(q *suspect.Queue) { q.Open("hcp", 30_000, suspect.Match{VID: 1}) })
	if one*20 > whole {
		t.Errorf("one more task wrote %d bytes, and 20,000 wrote %d", one, whole)
	}
}
