package dedupe

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Resolve carries out the job's action.
func Resolve(ctx context.Context, run *job.Run) (job.Next, error) {
	if sealed, err := run.Sealed(ctx); err != nil || sealed {
		return job.Continue(), err
	}
	m, linker, err := settings(run)
	if err != nil {
		return job.Next{}, err
	}
	matched, err := stagedMatching.Get(ctx, run.Staging)
	if err != nil {
		return job.Next{}, err
	}
	found, err := gather(ctx, run.Staging, matched.Batches)
	if err != nil {
		return job.Next{}, err
	}
	err = run.Update(ctx, func(j *job.Job) {
		j.Matches[m.Object] = found.Counts
		if m.Action == config.ActionMerge {
			j.Objects[m.Object] = job.ObjectCounts{Updated: found.Winners + int64(len(found.Merges))}
		}
	})
	if err != nil || m.Action == config.ActionReport {
		return job.Continue(), err
	}
	draft := run.Master(run.Config).Resume(matched.Draft)
	if err := found.act(ctx, draft, linker, m.Action, run.Job.ID); err != nil {
		return job.Next{}, err
	}
	author := master.Author{Job: run.Job.ID, Actor: run.Job.Subscription, Action: "deduplicate"}
	return job.Continue(), draft.Commit(ctx, author, run.Seal()...)
}

// findings is an outcome in terms of records. Those of batches add up.
type findings struct {
	Merges  record.Merges
	Winners int64
	// Reviews and Asks are the ACT and the ASK links for a steward, in the order of their rows' numbers.
	Reviews, Asks []match.Link
	// VIDs has, by number, the record of each of the hub's rows in them.
	VIDs   map[int32]int64
	Counts job.MatchCounts
}

func survey(outcome *linkage.Outcome, action config.Action) findings {
	f := findings{Merges: record.Merges{}, VIDs: map[int32]int64{}}
	asked, winners := map[int64]bool{}, map[int64]bool{}
	for _, link := range outcome.Asks {
		asked[outcome.Origin(link.Row).VID] = true
		f.Asks = append(f.Asks, f.numbered(outcome, link))
	}
	var last int64
	for row, root := range outcome.Roots {
		origin, winner := outcome.Origin(int32(row)), outcome.Origin(root)
		if link, ok := outcome.Link(int32(row)); ok && action == config.ActionReview {
			f.Reviews = append(f.Reviews, f.numbered(outcome, link))
		}
		if origin.VID == last {
			continue
		}
		last = origin.VID
		switch {
		case winner.VID != origin.VID:
			f.Merges[origin.VID] = winner.VID
			winners[winner.VID] = true
			f.Counts.Act++
		case asked[origin.VID]:
			f.Counts.Ask++
		case origin.Side == match.Hub:
			f.Counts.Unmatched++
		}
	}
	f.Winners = int64(len(winners))
	return f
}

// numbered returns a link between the numbers of its rows, and notes their records.
func (f *findings) numbered(outcome *linkage.Outcome, link match.Link) match.Link {
	for _, row := range [...]*int32{&link.Row, &link.Other} {
		if origin := outcome.Origin(*row); origin.Side == match.Hub {
			f.VIDs[outcome.Number(*row)] = origin.VID
		}
		*row = outcome.Number(*row)
	}
	return link
}

func gather(ctx context.Context, area *staging.Area, batches int) (findings, error) {
	all := findings{Merges: record.Merges{}, VIDs: map[int32]int64{}}
	for batch := range batches {
		f, err := stagedFindings(batch).Get(ctx, area)
		if err != nil {
			return all, err
		}
		maps.Copy(all.Merges, f.Merges)
		maps.Copy(all.VIDs, f.VIDs)
		all.Winners += f.Winners
		all.Reviews = append(all.Reviews, f.Reviews...)
		all.Asks = append(all.Asks, f.Asks...)
		all.Counts.Act += f.Counts.Act
		all.Counts.Ask += f.Counts.Ask
		all.Counts.Unmatched += f.Counts.Unmatched
	}
	for _, links := range [][]match.Link{all.Reviews, all.Asks} {
		slices.SortStableFunc(links, func(a, b match.Link) int { return cmp.Compare(a.Row, b.Row) })
	}
	return all, nil
}

// act merges the ACT matches, or sends them for review, and opens a task for each ASK.
func (f *findings) act(
	ctx context.Context, draft *master.Draft, linker *linkage.Linker, action config.Action, jobID int64,
) error {
	merged := record.Merges{}
	if action == config.ActionMerge {
		merged = f.Merges
	}
	if err := linker.Index(ctx, draft); err != nil {
		return err
	}
	doubts := slices.Concat(f.Reviews, f.Asks)
	if err := draft.Merge(ctx, merged, nil); err != nil || len(doubts) == 0 {
		return err
	}
	queue, err := suspect.Load(ctx, draft.Snapshot)
	if err != nil {
		return err
	}
	vidOf := func(row int32) int64 { return merged.Survivor(f.VIDs[row]) }
	linkage.OpenSuspects(queue, linker.Object.Name, jobID, doubts, vidOf)
	return queue.Save(ctx, draft)
}
