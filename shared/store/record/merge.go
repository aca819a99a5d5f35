package record

import (
	"slices"
)

// Merges maps each merge loser to the record that it was merged into.
type Merges map[int64]int64

// Survivor follows a chain of merges to the record that lives on. A record
// that never lost a merge is its own survivor.
func (m Merges) Survivor(vid int64) int64 {
	// The bound ends a cycle, which only a damaged store can hold.
	for range len(m) {
		winner, ok := m[vid]
		if !ok {
			break
		}
		vid = winner
	}
	return vid
}

// Absorb moves a loser's keys and children to the entity. A loser that was in
// the hub stays as MERGED_INTO; one that was only in a directory is gone.
// Saving both also re-points the relationships that named the loser.
func (e *Entity) Absorb(loser *Entity) {
	e.liftRetirement(loser)
	loser.liftRetirement(e)
	first := len(e.Sources)
	e.Sources = e.copySources(e.Sources, loser.Sources)
	e.ChildSources = e.copySources(e.ChildSources, loser.ChildSources)
	e.Children = append(e.Children, loser.Children...)
	if loser.InHub() {
		for i := first; i < len(e.Sources); i++ {
			if e.Sources[i].Former == 0 {
				e.Sources[i].Former = loser.VID
			}
		}
	}
	loser.YieldTo(e.VID)
}

// YieldTo is the loser's side of Absorb, for when the two are edited apart.
func (e *Entity) YieldTo(winner int64) {
	if e.InHub() {
		e.MergedInto = winner
	}
	e.Sources = e.Sources[:0]
	e.ChildSources = e.ChildSources[:0]
}

// Split moves the contributions that leaves accepts, with the children that
// came with them, to another entity: a new one, or a former merge loser.
// Neither has master values until it is saved.
func (e *Entity) Split(to *Entity, leaves func(*Contribution) bool) {
	moved := map[int64]bool{}
	e.Sources = slices.DeleteFunc(e.Sources, func(c Contribution) bool {
		moved[c.ID] = leaves(&c)
		if moved[c.ID] {
			c.Former = 0
			to.Sources = to.copySources(to.Sources, []Contribution{c})
		}
		return moved[c.ID]
	})
	// A child record's VID must stay on one side. It goes with the contribution
	// that it came from, or else stays if anything that fed it does.
	stays := map[int64]bool{}
	for _, c := range e.ChildSources {
		stays[c.Record] = stays[c.Record] || !moved[c.Via]
	}
	for _, c := range e.ChildSources {
		stays[c.ID] = !moved[c.Via]
	}
	var kept []Contribution
	for _, c := range e.ChildSources {
		if stays[c.Record] == moved[c.Via] {
			// It is not on the side that keeps its record's VID.
			c.Record = 0
		}
		if moved[c.Via] {
			to.ChildSources = to.copySources(to.ChildSources, []Contribution{c})
		} else {
			kept = append(kept, c)
		}
	}
	e.ChildSources = kept
	to.Children = append(to.Children, e.Children...)
	to.Revive()
	e.forgetMasterValues()
}

// RemoveSource drops one of the entity's own contributions, with the children that came with it.
func (e *Entity) RemoveSource(id int64) {
	e.Split(&Entity{Object: e.Object}, func(c *Contribution) bool { return c.ID == id })
}

// forgetMasterValues makes the next derivation start from the contributions
// alone. A record with no active key would otherwise keep its present values.
func (e *Entity) forgetMasterValues() {
	e.Master.Values = nil
	for i := range e.Children {
		e.Children[i].Values = nil
	}
}
