package source

import (
	"context"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/extract"
	"github.com/tributary-mdm/tributary/shared/load/mapping"
	"github.com/tributary-mdm/tributary/shared/match/matchlog"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// Commit makes the written parts the hub's head and consumes the uploads, in
// one transaction. A simulation publishes its changes instead.
func Commit(ctx context.Context, run *job.Run) (job.Next, error) {
	if sealed, err := run.Sealed(ctx); err != nil || sealed {
		return job.Continue(), err
	}
	if run.Job.Mode == config.ModeTest {
		return job.Continue(), consumeOnly(ctx, run)
	}
	l, p, err := afterPlan(ctx, run)
	if err != nil {
		return job.Next{}, err
	}
	mixed, err := l.collect(ctx, p)
	if err != nil {
		return job.Next{}, keepingOptOuts(ctx, run, err)
	}
	if err := mapping.CheckCounts(ctx, run); err != nil {
		return job.Next{}, keepingOptOuts(ctx, run, err)
	}
	if err := matchlog.PublishChildren(ctx, run, len(p.Writes.Ranges)); err != nil {
		return job.Next{}, err
	}
	if err := l.regroup(ctx, p); err != nil {
		return job.Next{}, err
	}
	if err := l.askAboutJoined(ctx, p, mixed); err != nil {
		return job.Next{}, err
	}
	if !run.Job.Saves() {
		if err := l.publishPreview(ctx, p); err != nil {
			return job.Next{}, err
		}
		return job.Continue(), consumeOnly(ctx, run)
	}
	if err := l.settleNotices(ctx); err != nil {
		return job.Next{}, err
	}
	consumed, err := extract.Consume(ctx, run)
	if err != nil {
		return job.Next{}, err
	}
	author := master.Author{Job: run.Job.ID, Actor: run.Job.Subscription, Action: "load"}
	return job.Continue(), l.draft.Commit(ctx, author, slices.Concat(consumed, run.Seal())...)
}

// regroup moves the stored keys that belong elsewhere, and merges the stored records that match.
func (l *load) regroup(ctx context.Context, p plan) error {
	if len(p.Moves)+len(p.Merges) == 0 {
		return nil
	}
	if err := l.indexNewParts(ctx); err != nil {
		return err
	}
	if err := l.draft.Move(ctx, p.Moves); err != nil {
		return err
	}
	return l.draft.Merge(ctx, p.Merges, p.Provisional)
}

// consumeOnly ends a job that saves no records. A source with no map has still used its uploads.
func consumeOnly(ctx context.Context, run *job.Run) error {
	if len(run.Source().Map) > 0 {
		return nil
	}
	consumed, err := extract.Consume(ctx, run)
	if err != nil {
		return err
	}
	return run.State.Apply(ctx, slices.Concat(consumed, run.Seal())...)
}

// collect applies every group's work to the draft, and reports the counts. It returns the records that new keys have
// left with two people in them.
func (l *load) collect(ctx context.Context, p plan) (mixed []int64, err error) {
	missing := map[string]int64{}
	for group := range p.Writes.Ends {
		results, err := stagedWritten(group).Get(ctx, l.run.Staging)
		if err != nil {
			return nil, err
		}
		for _, w := range results {
			mixed = append(mixed, w.Mixed...)
			l.draft.Apply(w.Written)
			p.Counts.add(w.Counts)
			for object, n := range w.Missing {
				missing[object] += n
			}
		}
	}
	for _, object := range slices.Sorted(maps.Keys(missing)) {
		if err := l.checkMissing(object, missing[object], p.Earlier[object]); err != nil {
			return nil, err
		}
	}
	return mixed, l.run.Update(ctx, func(j *job.Job) { l.report(j, p.Counts) })
}
