package source

import (
	"slices"
	"strconv"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// What Resolve leaves for the later stages.
var (
	stagedResolution = staging.JSONSlot[resolution]("source/resolution")
	stagedKeys       = staging.NewSlot("source/keys", staging.Columns[keyColumns]())
	stagedRows       = staging.NewSlot("source/rows", staging.Columns[rowColumns]())
	resolvedStates   = staging.NewSlot("source/resolved-states", staging.Columns[keyStates]())
)

// stagedNewKeys has an object's new keys, in the order in which the matcher gets them.
func stagedNewKeys(object string) staging.Slot[[]int32] {
	return staging.NewSlot("source/new-keys-"+object, staging.Gob[[]int32](nil))
}

// stagedChanges has the stored entities of an object that the matcher gets as the load will leave them.
func stagedChanges(object string) staging.Slot[changedEntities] {
	return staging.NewSlot("source/changed-"+object, staging.Gob[changedEntities](nil))
}

type changedEntities struct {
	Changed []int64
	// Waiting are those among them that are only rows waiting for a steward.
	Waiting []int64
}

// stagedDecisions is what Cluster leaves for Plan.
func stagedDecisions(object string) staging.Slot[decisions] {
	return staging.NewSlot("source/decisions-"+object, staging.Gob[decisions](nil))
}

// What Plan leaves for Write and Commit.
var (
	stagedPlan    = staging.JSONSlot[plan]("source/plan")
	plannedStates = staging.NewSlot("source/planned-states", staging.Columns[keyStates]())
	stagedOrder   = staging.NewSlot("source/write-order", staging.Columns[writeOrder]())
)

// stagedWritten is what a shard of Write leaves for Commit.
func stagedWritten(shard int) staging.Slot[[]written] {
	return staging.JSONSlot[[]written]("source/written-" + strconv.Itoa(shard))
}

type resolution struct {
	Draft master.SavedDraft
	// Matched lists the objects that have rows to score, in Shards shards.
	Matched []string
	Shards  int
	// Earlier counts, by object, the active keys that a full feed sent before.
	Earlier map[string]int64
}

func (r resolution) matches(object string) bool { return slices.Contains(r.Matched, object) }

type plan struct {
	Draft  master.SavedDraft
	Writes []rangeWrite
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

// rangeWrite is the keys that fall in one range of the store.
type rangeWrite struct {
	Object string
	Range  int
	// From and To are positions in the writeOrder.
	From, To int
	// FirstID starts the VIDs set aside for the range's new contributions.
	FirstID int64
}

// writeOrder lists the keys that Write applies, by object, VID and key order.
type writeOrder struct {
	Keys column.Ints
}
