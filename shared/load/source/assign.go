package source

import (
	"context"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
)

// assign gives each of an object's new keys its record, and opens the suspect tasks.
func (p *planner) assign(ctx context.Context, object string, matched bool) error {
	keys, err := stagedNewKeys(object).Get(ctx, p.run.Staging)
	if err != nil {
		return err
	}
	if !matched {
		p.assignVIDs(object, keys, unmatched(len(keys)))
		return nil
	}
	decided, err := stagedDecisions(object).Get(ctx, p.run.Staging)
	if err != nil {
		return err
	}
	decided = p.placeTakenBack(object, decided)
	p.assignVIDs(object, keys, decided)
	p.markProvisional(object, keys, decided)
	maps.Copy(p.plan.Merges, decided.Merges)
	p.plan.Counts.of(object).Merged = decided.Merged
	if !p.run.Job.Saves() {
		return nil
	}
	return p.updateSuspects(ctx, object, keys, decided)
}

// assignVIDs gives each new key the VID of the stored record that it matched, or
// else a new one for its cluster, in key order.
func (p *planner) assignVIDs(object string, keys []int32, decided decisions) {
	suspects := p.suspectRows(len(keys), decided)
	directory := p.directory()
	matches := p.matches[object]
	next := p.draft.NextVID
	for row, key := range keys {
		key := int(key)
		switch record := decided.Records[row]; {
		case record.isStored():
			matches.Act++
			p.VIDs[key] = int64(record)
			if decided.Waiting[int64(record)] {
				p.mark(key, waiting)
			}
		case int(record) != row:
			// The cluster's first key came earlier, so it has its VID.
			matches.Act++
			first := keys[record]
			p.VIDs[key] = p.VIDs[first]
			p.mark(key, keyFlag(p.Flags[first])&(candidate|waiting))
		case suspects[row]:
			matches.Ask++
			p.markCandidate(key)
			if p.source.Unmatched == config.UnmatchedSkip {
				p.mark(key, waiting)
			}
			p.VIDs[key] = next
			next++
		default:
			matches.Unmatched++
			p.markCandidate(key)
			if p.source.Unmatched != config.UnmatchedSkip {
				p.VIDs[key] = next
				next++
			}
		}
		if !directory && !p.has(key, waiting) {
			p.mark(key, inHub)
		}
	}
	p.draft.NewEntities(object, int(next-p.draft.NextVID))
	p.matches[object] = matches
}

// suspectRows marks the first row of each new record that has an ASK match.
func (p *planner) suspectRows(rows int, decided decisions) []bool {
	suspects := make([]bool, rows)
	for _, link := range decided.Asks {
		record, other := decided.Records[link.Row], decided.Records[link.Other]
		// Two new keys that resemble only each other are no reason to add one that would be skipped.
		if !record.isStored() && (other.isStored() || p.source.Unmatched != config.UnmatchedSkip) {
			suspects[record] = true
		}
	}
	return suspects
}

func (p *planner) markCandidate(key int) {
	if p.source.Unmatched == config.UnmatchedCandidate {
		p.mark(key, candidate)
	}
}

// updateSuspects closes the tasks that the load has settled, and opens those that it has found.
func (p *planner) updateSuspects(ctx context.Context, object string, keys []int32, decided decisions) error {
	if len(decided.Asks)+len(decided.Settled)+len(decided.Waiting)+len(decided.TakenBack.Doubts) == 0 {
		return nil
	}
	queue, err := suspect.Load(ctx, p.draft.Snapshot)
	if err != nil {
		return err
	}
	queue.Answer(func(t suspect.Task, m suspect.Match) bool {
		// A waiting row that joins a record leaves no merge loser for its task to follow.
		joined := decided.Waiting[t.VID] && decided.Merges[t.VID] != 0
		return joined || decided.Settled[pairOf(t.VID, m.VID)]
	})
	// A waiting row can only join a record that is in the hub.
	asks := slices.DeleteFunc(slices.Clone(decided.Asks), func(link match.Link) bool {
		other := decided.Records[link.Other]
		return !other.isStored() && p.has(int(keys[other]), waiting)
	})
	decided.TakenBack.tell(queue, object, p.run.Job.ID)
	linkage.OpenSuspects(queue, object, p.run.Job.ID, asks, func(row int32) int64 {
		record := decided.Records[row]
		if record.isStored() {
			return int64(record)
		}
		return p.VIDs[keys[record]]
	})
	return queue.Save(ctx, p.draft)
}
