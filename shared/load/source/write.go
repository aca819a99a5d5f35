package source

import (
	"context"
	"sync/atomic"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/mapping"
	"github.com/tributary-mdm/tributary/shared/match/identity"
	"github.com/tributary-mdm/tributary/shared/match/matchlog"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// written is what the write of one range did.
type written struct {
	master.Written
	Counts counts
	// Missing counts, by child object, what a full feed no longer sends.
	Missing map[string]int64
	// Mixed has the records that a new key has left with two people in them.
	Mixed []int64
}

// Write applies the feed to one shard's ranges and writes their new parts,
// which nobody sees until Commit.
func Write(ctx context.Context, run *job.Run) (job.Next, error) {
	l, p, err := afterPlan(ctx, run)
	if err != nil {
		return job.Next{}, err
	}
	if err := l.indexNewParts(ctx); err != nil {
		return job.Next{}, err
	}
	table, err := loadKeyTable(ctx, run.Staging, plannedStates)
	if err != nil {
		return job.Next{}, err
	}
	order, err := stagedOrder.Get(ctx, run.Staging)
	if err != nil {
		return job.Next{}, err
	}
	first := len(p.Writes) * run.Shard / run.Shards
	end := len(p.Writes) * (run.Shard + 1) / run.Shards
	pieces, err := piecesFor(ctx, l, table, order.Keys[p.Writes[first].From:p.Writes[end-1].To], isApplied)
	if err != nil {
		return job.Next{}, err
	}
	results := make([]written, end-first)
	merging := p.merging()
	var done atomic.Int64
	err = parallel.Each(ctx, len(results), func(ctx context.Context, i int) (err error) {
		w := p.Writes[first+i]
		a := newApplier(l, table, pieces, order.Keys[w.From:w.To], w.FirstID)
		results[i], err = l.write(ctx, a, w, first+i, merging)
		run.Progress(done.Add(1), int64(len(results)))
		return err
	})
	if err != nil {
		return job.Next{}, err
	}
	return job.Continue(), stagedWritten(run.Shard).Put(ctx, run.Staging, results)
}

// isApplied accepts the mapped columns that an applier reads.
func isApplied(column string) bool {
	return column != mapping.RowColumn && column != mapping.OwnerColumn
}

// indexNewParts has the draft write a block index with each part.
func (l *load) indexNewParts(ctx context.Context) error {
	for _, object := range l.objects() {
		linker, err := newLinker(l.run, object.Name)
		if err != nil {
			return err
		}
		if err := linker.Index(ctx, l.draft); err != nil {
			return err
		}
	}
	return nil
}

// write rewrites one range. number is its position in the plan, and merging has the entities that Commit will merge.
func (l *load) write(
	ctx context.Context, a *applier, w rangeWrite, number int, merging map[int64]bool,
) (written, error) {
	var preview *preview
	if !l.run.Job.Saves() {
		preview = newPreview()
	}
	children := matchlog.NewChildren(l.run.Config.Model(), l.source.Logs)
	var mixed []int64
	comparer := &identity.Comparer{Nicknames: l.run.Config.Nicknames}
	result, err := l.draft.Rewrite(ctx, l.draft.Ranges[w.Object][w.Range], a.vids(), master.Editor{
		Edit: l.confirmingChanges(w.Object, a.edit),
		Observe: func(before, after *record.Entity, changed bool) error {
			a.tally(before, after, changed)
			if gainsAnotherPerson(comparer, before, after) {
				mixed = append(mixed, after.VID)
			}
			if children.Wanted() {
				children.Add(before, after, a.childrenSent())
			}
			if changed && preview != nil && !merging[after.VID] {
				return preview.add(before, after)
			}
			return nil
		},
		// A simulation can show a merge only by making it, in parts that it never commits.
		DryRun: preview != nil && len(merging) == 0,
	})
	if err == nil {
		err = children.Stage(ctx, l.run.Staging, number)
	}
	if err == nil && preview != nil {
		err = preview.stage(ctx, l.run.Staging, number)
	}
	return written{Written: result, Counts: a.counts, Missing: a.missing, Mixed: mixed}, err
}
