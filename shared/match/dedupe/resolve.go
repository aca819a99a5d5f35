package dedupe

import (
	"context"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/match/matchlog"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Resolve clusters the scored pairs, writes the logs, and carries out the job's action.
func Resolve(ctx context.Context, run *job.Run) (job.Next, error) {
	if sealed, err := run.Sealed(ctx); err != nil || sealed {
		return job.Continue(), err
	}
	m, linker, err := settings(run)
	if err != nil {
		return job.Next{}, err
	}
	saved, err := staging.GetJSON[master.SavedDraft](ctx, run.Staging, stagedDraft)
	if err != nil {
		return job.Next{}, err
	}
	outcome, err := linker.Cluster(ctx, run.Staging, run.Shards)
	if err != nil {
		return job.Next{}, err
	}
	draft, found := run.Master(run.Config).Resume(saved), survey(outcome, m.Action)
	analysis := matchlog.Analysis{Run: run, Logs: m.Logs, Properties: m.Properties, Linker: linker,
		Snapshot: draft.Snapshot, Outcome: outcome}
	if m.Action == config.ActionReport {
		// The log is all that a report has to show.
		analysis.Logs.Match = []string{m.Object}
	}
	if err := analysis.Write(ctx); err != nil {
		return job.Next{}, err
	}
	err = run.Update(ctx, func(j *job.Job) {
		if j.Matches[m.Object] = found.counts; m.Action == config.ActionMerge {
			j.Objects[m.Object] = job.ObjectCounts{Updated: int64(len(found.winners) + len(found.merges))}
		}
	})
	if err != nil || m.Action == config.ActionReport {
		return job.Continue(), err
	}
	if err := found.act(ctx, draft, linker, m.Action, run.Job.ID); err != nil {
		return job.Next{}, err
	}
	author := master.Author{Job: run.Job.ID, Actor: run.Job.Subscription, Action: "deduplicate"}
	return job.Continue(), draft.Commit(ctx, author, run.Seal()...)
}

// findings is an outcome in terms of records. It does not hold the matcher's
// rows, so that merging can have their memory.
type findings struct {
	linkage.Origins
	merges  record.Merges
	winners map[int64]bool
	// doubts has the links for a steward: each ASK and, in a review, each ACT.
	doubts []match.Link
	counts job.MatchCounts
}

func survey(outcome *linkage.Outcome, action config.Action) findings {
	f := findings{Origins: outcome.Origins, merges: record.Merges{}, winners: map[int64]bool{}}
	asked := map[int64]bool{}
	for _, link := range outcome.Asks {
		asked[outcome.Origin(link.Row).VID] = true
	}
	var last int64
	for row, root := range outcome.Roots {
		origin, winner := outcome.Origin(int32(row)), outcome.Origin(root)
		if link, ok := outcome.Link(int32(row)); ok && action == config.ActionReview {
			f.doubts = append(f.doubts, link)
		}
		if origin.VID == last {
			continue
		}
		switch last = origin.VID; {
		case winner.VID != origin.VID:
			f.merges[origin.VID], f.winners[winner.VID] = winner.VID, true
			f.counts.Act++
		case asked[origin.VID]:
			f.counts.Ask++
		case origin.Side == match.Hub:
			f.counts.Unmatched++
		}
	}
	f.doubts = append(f.doubts, outcome.Asks...)
	return f
}

// act merges the ACT matches, or sends them for review, and opens a task for each ASK.
func (f findings) act(
	ctx context.Context, draft *master.Draft, linker *linkage.Linker, action config.Action, jobID int64,
) error {
	merged := record.Merges{}
	if action == config.ActionMerge {
		merged = f.merges
	}
	if err := linker.Index(ctx, draft); err != nil {
		return err
	}
	if err := draft.Merge(ctx, merged, nil); err != nil || len(f.doubts) == 0 {
		return err
	}
	queue, err := suspect.Load(ctx, draft.Snapshot)
	if err != nil {
		return err
	}
	linkage.OpenSuspects(queue, linker.Object.Name, jobID, f.doubts, func(row int32) int64 {
		if origin := f.Origin(row); origin.Side == match.Hub {
			return merged.Survivor(origin.VID)
		}
		return 0
	})
	return queue.Save(ctx, draft)
}
