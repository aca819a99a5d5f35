// Package dedupe is the job that looks for duplicates among the hub's own
// records, and reports them, merges them or sends them for review.
package dedupe

import (
	"context"
	"slices"
	"strconv"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/match/matchlog"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// What Match leaves for Resolve.
var stagedMatching = staging.JSONSlot[matching]("dedupe/matching")

func stagedFindings(batch int) staging.Slot[findings] {
	return staging.NewSlot("dedupe/findings-"+strconv.Itoa(batch), staging.Gob[findings](nil))
}

type matching struct {
	Draft   master.SavedDraft
	Batches int
}

func settings(run *job.Run) (*config.Maintenance, *linkage.Linker, error) {
	m := run.Config.Maintenance[run.Job.Subscription]
	object, _ := run.Config.Model().Object(m.Object)
	linker, err := linkage.New(run.Config, object, m.Match, m.Code)
	return m, linker, err
}

// Match compares the records that the job looks at, and writes the logs.
func Match(ctx context.Context, run *job.Run) (job.Next, error) {
	m, linker, err := settings(run)
	if err != nil {
		return job.Next{}, err
	}
	if !linker.Matcher.Enabled() {
		return job.Skip("there is nothing to match " + m.Object + " on: give it rules or learn under match"), nil
	}
	steps := run.Steps()
	draft, err := steps.Begin(ctx)
	if err != nil {
		return job.Next{}, err
	}
	request := linkage.Request{Mode: match.Deduplicate, Everyone: true, VIDs: func() ([]int64, error) {
		vids, err := selected(ctx, draft.Snapshot, m, linker)
		if err != nil || m.Action == config.ActionReport {
			return vids, err
		}
		return vids, AskToSplit(ctx, draft, m.Object, vids, run.Job.ID)
	}}
	if request.Apart, err = suspect.Apart(ctx, draft.Snapshot); err != nil {
		return job.Next{}, err
	}
	log := matchlog.Log{Run: run, Logs: m.Logs, Properties: m.Properties, Linker: linker}
	if m.Action == config.ActionReport {
		// The log is all that a report has to show.
		log.Logs.Match = []string{m.Object}
	}
	matched, err := linker.Match(ctx, run, steps, draft, request, func(batch linkage.Batch) error {
		log.Snapshot = draft.Snapshot
		if err := log.StageMatched(ctx, batch, matchlog.Acted{}); err != nil {
			return err
		}
		return stagedFindings(batch.Index).Put(ctx, run.Staging, survey(batch.Outcome, m.Action))
	})
	if err != nil {
		return job.Next{}, err
	}
	if err := log.Publish(ctx, &matched); err != nil {
		return job.Next{}, err
	}
	return job.Continue(), stagedMatching.Put(ctx, run.Staging, matching{draft.Save(), matched.Batches})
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
