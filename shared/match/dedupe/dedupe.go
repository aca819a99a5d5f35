// Package dedupe is the job that looks for duplicates among the hub's own
// records, and reports them, merges them or sends them for review.
package dedupe

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

const stagedDraft = "dedupe/draft"

func settings(run *job.Run) (*config.Maintenance, *linkage.Linker, error) {
	m := run.Config.Maintenance[run.Job.Subscription]
	object, _ := run.Config.Model().Object(m.Object)
	linker, err := linkage.New(run.Config, object, m.Match, m.Code)
	return m, linker, err
}

// Select prepares the records that the job looks at to be matched.
func Select(ctx context.Context, run *job.Run) (job.Next, error) {
	m, linker, err := settings(run)
	if err != nil {
		return job.Next{}, err
	}
	if !linker.Matcher.Enabled() {
		return job.Skip("there is nothing to match " + m.Object + " on: give it rules or learn under match"), nil
	}
	head, err := run.Master(run.Config).Fresh(ctx, run.Job.ID, run.Job.Started)
	if err != nil {
		return job.Next{}, err
	}
	request := linkage.Request{Mode: match.Deduplicate}
	if request.Apart, err = suspect.Apart(ctx, head); err != nil {
		return job.Next{}, err
	}
	if request.VIDs, err = selected(ctx, head, m, linker); err != nil {
		return job.Next{}, err
	}
	draft := head.Begin(run.Job.Started)
	if m.Action != config.ActionReport {
		if err := AskToSplit(ctx, draft, m.Object, request.VIDs, run.Job.ID); err != nil {
			return job.Next{}, err
		}
	}
	comparisons, err := linker.Prepare(ctx, run.Staging, draft, request)
	if err != nil {
		return job.Next{}, err
	}
	shards := run.ShardsFor(linkage.Shards(comparisons))
	return job.FanOut(shards), staging.PutJSON(ctx, run.Staging, stagedDraft, draft.Save())
}

// selected returns the VIDs of the active records that pass the job's filter, and of all directory records.
func selected(
	ctx context.Context, head *master.Snapshot, m *config.Maintenance, linker *linkage.Linker,
) ([]int64, error) {
	selector, err := head.Store().Config.Selector(linker.Object, m.Where)
	if err != nil {
		return nil, err
	}
	status := linker.Object.Status
	fields := []match.Field{{Object: linker.Object, Field: status}}
	for _, term := range selector.Terms {
		for _, field := range term.Fields {
			fields = append(fields, match.Field{Object: term.Object, Field: field})
		}
	}
	found := make([][]int64, len(head.Ranges[m.Object]))
	err = head.Scan(ctx, m.Object, linkage.Selection(fields), func(i int, chunk *master.Chunk) error {
		t := chunk.Entity()
		passes := head.Filter(chunk, t, selector)
		for row, vid := range t.Owner {
			if t.Is(row, master.Directory) ||
				(t.Is(row, master.Master) && isActive(t.Fields[status.Index].At(row)) && passes(row)) {
				found[i] = append(found[i], vid)
			}
		}
		return nil
	})
	return append([]int64{}, slices.Concat(found...)...), err
}

func isActive(status string) bool { return status == "" || status == model.Active }

// Score compares one shard's share of the candidate pairs.
func Score(ctx context.Context, run *job.Run) (job.Next, error) {
	_, linker, err := settings(run)
	if err != nil {
		return job.Next{}, err
	}
	return job.Continue(), linker.Score(ctx, run.Staging, run.Shard, run.Shards)
}
