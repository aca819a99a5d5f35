package suspect

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

const answeredList master.List = "answered.parquet"

// answers is the tasks that decisions have closed, each with the matches that were decided.
// Only an undo or an erasure needs the stored ones, so they stay as rows until then.
type answers struct {
	stored []*column.Batch
	added  []Task
	// replaces is set once added holds all that remains of the stored ones too.
	replaces bool
}

// take removes the matches that unwanted accepts, and returns them in their tasks.
func (a *answers) take(unwanted func(Task, Match) bool) (taken []Task) {
	var all, kept []Task
	for _, batch := range a.stored {
		all = append(all, decodeRows(batch)...)
	}
	for _, task := range slices.Concat(all, a.added) {
		if some := matchesWhere(task, unwanted); len(some.Matches) > 0 {
			taken = append(taken, some)
			task = matchesWhere(task, func(t Task, m Match) bool { return !unwanted(t, m) })
		}
		if len(task.Matches) > 0 {
			kept = append(kept, task)
		}
	}
	if len(taken) > 0 {
		*a = answers{added: kept, replaces: true}
	}
	return taken
}

func (a *answers) save(ctx context.Context, draft *master.Draft) error {
	switch {
	case a.replaces:
		return answeredList.Replace(ctx, draft, tasksBatch(a.added))
	case len(a.added) > 0:
		rows := tasksBatch(a.added)
		*a = answers{stored: append(a.stored, rows)}
		return answeredList.Append(ctx, draft, rows)
	}
	return nil
}
