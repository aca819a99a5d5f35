package source

import (
	"context"
	"sync/atomic"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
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

// Write applies the feed to the ranges that it changes and writes their new parts,
// which nobody sees until Commit.
func Write(ctx context.Context, run *job.Run) (job.Next, error) {
	if run.Job.Mode == config.ModeTest {
		return job.Continue(), nil
	}
	l, p, err := afterPlan(ctx, run)
	if err != nil {
		return job.Next{}, err
	}
	planned := func(number int) (*part, error) { return l.stagedPart(ctx, plannedTable(number)) }
	s := shipping{l, p.Writes, "writes", planned}
	if err := s.ship(ctx); err != nil {
		return job.Next{}, err
	}
	return job.Continue(), l.steps.Each(ctx, len(p.Writes.Ends), func(number int) error {
		g, err := s.receive(ctx, number)
		if err != nil {
			return err
		}
		return l.writeGroup(ctx, p, number, g)
	})
}

// fewKeysInRange is how many take about as long to apply as their range's files take to reach the disk.
const fewKeysInRange = 2048

func (l *load) writeGroup(ctx context.Context, p plan, number int, g *group) error {
	if err := l.indexNewParts(ctx); err != nil {
		return err
	}
	first, end := p.Writes.bounds(number)
	results, merging := make([]written, len(g.keys)), p.merging()
	var done atomic.Int64
	each := parallel.Each
	if len(g.Spaces) <= fewKeysInRange*len(results) {
		each = parallel.Staggered
	}
	within := l.run.Within(ctx, l.memoryToWrite(p.Writes.Ranges[first:end]))
	err := each(within, len(results), func(ctx context.Context, i int) (err error) {
		w := p.Writes.Ranges[first+i]
		a := newApplier(l, &g.keyTable, g.pieces, g.inOrder(i, l.draft.Ranges[w.Object][w.Range]), p.FirstIDs[first+i])
		results[i], err = l.write(ctx, a, w, first+i, merging)
		l.run.Progress(done.Add(1), int64(len(results)))
		return err
	})
	if err != nil {
		return err
	}
	return stagedWritten(number).Put(ctx, l.run.Staging, results)
}

// memoryToWrite returns about how many bytes it takes to rewrite the largest of some ranges.
func (l *load) memoryToWrite(ranges []rangeRows) int64 {
	// A stored row is read, changed, kept for history and joined to the unchanged ones, and then awaits the collector.
	const copies, perNewRow = 5, 1000
	var largest int64
	for _, w := range ranges {
		largest = max(largest, copies*l.draft.Ranges[w.Object][w.Range].Memory()+perNewRow*int64(w.Rows))
	}
	return largest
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
	ctx context.Context, a *applier, w rangeRows, number int, merging map[int64]bool,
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
