package source

import (
	"context"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/match/wire"
)

// placement has, for some new keys in order, their VIDs and the flags that they gain.
type placement struct {
	vids  []recordRef
	flags []uint16
}

// Pass writes or reads the placement.
func (p *placement) Pass(s *wire.Stream) {
	wire.List(s, &p.vids)
	wire.List(s, &p.flags)
}

func (p *placement) has(row int, flags keyFlag) bool { return keyFlag(p.flags[row])&flags != 0 }

func (p *placement) mark(row int, flags keyFlag) { p.flags[row] |= uint16(flags) }

// assign gives each of an object's new keys its record, and opens the suspect tasks.
func (p *planner) assign(ctx context.Context, object string, input *objectInput) (*placement, error) {
	decided, err := p.gatherDecisions(ctx, object, input)
	if err != nil {
		return nil, err
	}
	decided = p.placeTakenBack(object, decided)
	// One process holds these for the whole load, so the VIDs take the place of the references.
	placed := &placement{decided.Records[:input.newKeys()], make([]uint16, input.newKeys())}
	firstNew := recordRef(p.draft.NextVID)
	p.assignVIDs(object, placed, decided)
	if input.Batches == 0 {
		return placed, nil
	}
	p.markProvisional(object, placed, decided)
	maps.Copy(p.plan.Merges, decided.Merges)
	p.plan.Counts.of(object).Merged = decided.Merged
	if !p.run.Job.Saves() {
		return placed, nil
	}
	// A waiting row can only join a record that is in the hub.
	decided.Asks = slices.DeleteFunc(decided.Asks, func(link match.Link) bool {
		return decided.Records[link.Other] >= firstNew && placed.has(int(link.Other), waiting)
	})
	return placed, p.updateSuspects(ctx, object, decided)
}

// assignVIDs gives each new key the VID of the stored record that it matched, or
// else a new one for its cluster, in key order.
func (p *planner) assignVIDs(object string, placed *placement, decided decisions) {
	suspects := p.suspectRows(len(placed.vids), decided)
	directory := p.directory()
	matches := p.matches[object]
	next := recordRef(p.draft.NextVID)
	for row := range placed.vids {
		switch record := decided.Records[row]; {
		case record.isStored():
			matches.Act++
			if decided.Waiting[int64(record)] {
				placed.mark(row, waiting)
			}
		case int(record) != row:
			// The cluster's first key came earlier, so it has its VID.
			matches.Act++
			placed.vids[row] = placed.vids[record]
			placed.mark(row, keyFlag(placed.flags[record])&(candidate|waiting))
		case suspects[row]:
			matches.Ask++
			p.markCandidate(placed, row)
			if p.source.Unmatched == config.UnmatchedSkip {
				placed.mark(row, waiting)
			}
			placed.vids[row] = next
			next++
		default:
			matches.Unmatched++
			p.markCandidate(placed, row)
			placed.vids[row] = 0
			if p.source.Unmatched != config.UnmatchedSkip {
				placed.vids[row] = next
				next++
			}
		}
		if !directory && !placed.has(row, waiting) {
			placed.mark(row, inHub)
		}
	}
	p.draft.NewEntities(object, int(int64(next)-p.draft.NextVID))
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

func (p *planner) markCandidate(placed *placement, row int) {
	if p.source.Unmatched == config.UnmatchedCandidate {
		placed.mark(row, candidate)
	}
}

// updateSuspects closes the tasks that the load has settled, and opens those that it has found.
func (p *planner) updateSuspects(ctx context.Context, object string, decided decisions) error {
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
	decided.TakenBack.tell(queue, object, p.run.Job.ID)
	vidOf := func(row int32) int64 { return int64(decided.Records[row]) }
	linkage.OpenSuspects(queue, object, p.run.Job.ID, decided.Asks, vidOf)
	return queue.Save(ctx, p.draft)
}
