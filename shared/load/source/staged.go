package source

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/tributary-mdm/tributary/shared/base/numbers"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// What Resolve leaves for Match, Match for Plan, and Plan for Write and Commit.
var (
	stagedResolution = staging.JSONSlot[resolution]("source/resolution")
	stagedMatching   = staging.JSONSlot[resolution]("source/matching")
	stagedPlan       = staging.JSONSlot[plan]("source/plan")
)

// resolvedTable and plannedTable have a part's keys as those stages leave them.
func resolvedTable(part int) staging.Slot[*keyTable] {
	return staging.NewSlot("source/resolved-keys-"+strconv.Itoa(part), linkage.Wire[keyTable]())
}

func plannedTable(part int) staging.Slot[*keyTable] {
	return staging.NewSlot("source/planned-keys-"+strconv.Itoa(part), linkage.Wire[keyTable]())
}

// stagedPart returns a part with none of its rows at hand yet. Its columns must not be changed.
func (l *load) stagedPart(ctx context.Context, slot staging.Slot[*keyTable]) (*part, error) {
	t, err := slot.Get(ctx, l.run.Staging)
	if err != nil {
		return nil, err
	}
	return &part{keyTable: *t}, nil
}

// stagedNewKeys has a part's new keys of an object, in the order in which the matcher gets them.
func stagedNewKeys(object string, part int) staging.Slot[[]int32] {
	return staging.NewSlot(fmt.Sprintf("source/new-keys-%s-%d", object, part), staging.Gob[[]int32](nil))
}

// stagedDecisions is what one of the matcher's batches leaves for Plan.
func stagedDecisions(object string, batch int) staging.Slot[batchDecisions] {
	return staging.NewSlot(fmt.Sprintf("source/decisions-%s-%d", object, batch), staging.Gob[batchDecisions](nil))
}

// stagedWritten is what one group of ranges leaves for Commit.
func stagedWritten(group int) staging.Slot[[]written] {
	return staging.JSONSlot[[]written]("source/written-" + strconv.Itoa(group))
}

type resolution struct {
	Draft   master.SavedDraft
	Parts   int
	Objects map[string]*objectInput
	// Earlier counts, by object, the active keys that a full feed sent before.
	Earlier map[string]int64
}

// objectInput is what a load has to match of one object.
type objectInput struct {
	// New and Known count its keys by part. Known ones are counted only for a match log.
	New, Known []int
	// Returning are known by their position among all the new keys.
	Returning []returningKey
	Changes   changeSummary
	// Batches counts the matcher's, once Match has run. It stays 0 if nothing is compared.
	Batches int
}

// add includes the next part's keys.
func (in *objectInput) add(keys partKeys) {
	for _, key := range keys.Returning {
		key.Row += int32(in.newKeys())
		in.Returning = append(in.Returning, key)
	}
	in.New = append(in.New, keys.New)
	in.Known = append(in.Known, keys.Known)
}

func (in *objectInput) newKeys() int { return numbers.Sum(in.New) }

func (in *objectInput) isEmpty() bool {
	return in.newKeys() == 0 && !slices.ContainsFunc(in.Changes.Sizes, func(s linkage.Size) bool { return s.Rows > 0 })
}

type plan struct {
	Draft master.SavedDraft
	Parts int
	// Writes has the ranges that Write changes, and FirstIDs starts the VIDs set aside for each one's new contributions.
	Writes   rangeGroups
	FirstIDs []int64
	// Merges has the stored records that join another, once the rows are written.
	Merges record.Merges
	// Provisional has the losers whose merges rest on the hub's scorer alone.
	Provisional map[int64]bool
	// Moves has the stored keys that leave their records before that.
	Moves   []master.Move
	Earlier map[string]int64
	// Counts covers the rows that Write will not see.
	Counts counts
}

// merging returns the winners and the losers of the plan's merges, and both ends of its moves.
func (p plan) merging() map[int64]bool {
	vids := make(map[int64]bool, 2*len(p.Merges))
	for loser, winner := range p.Merges {
		vids[loser] = true
		vids[winner] = true
	}
	for _, move := range p.Moves {
		vids[move.From] = true
		vids[move.To] = true
	}
	return vids
}
