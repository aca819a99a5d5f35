package record

import "slices"

// Confirm ends the provisional place of all the entity's keys, so that no load takes their merges back.
func (e *Entity) Confirm() {
	for i := range e.Sources {
		e.Sources[i].Provisional = false
	}
}

// IsProvisional reports whether all of the entity's keys are.
func (e *Entity) IsProvisional() bool {
	return !slices.ContainsFunc(e.Sources, func(c Contribution) bool { return !c.Provisional && !isCorrection(c) })
}

// Losers returns the records that have been merged into the entity, each under the ID of its oldest key.
func (e *Entity) Losers(merges Merges) map[int64]int64 {
	oldest := map[int64]int64{}
	for _, c := range e.Sources {
		if merges[c.Former] == 0 || merges.Survivor(c.Former) != e.VID {
			continue
		}
		if id, known := oldest[c.Former]; !known || c.ID < id {
			oldest[c.Former] = c.ID
		}
	}
	losers := make(map[int64]int64, len(oldest))
	for loser, id := range oldest {
		losers[id] = loser
	}
	return losers
}

// MoveSource is Split for one contribution, which keeps its former VID. It returns it in its new place.
func (e *Entity) MoveSource(id int64, to *Entity) *Contribution {
	former := e.SourceWithID(id).Former
	e.Split(to, func(c *Contribution) bool { return c.ID == id })
	moved := to.SourceWithID(id)
	moved.Former = former
	return moved
}

// ForgetFormers drops the former VIDs that are no longer this entity's losers. heirs says whose they are.
func (e *Entity) ForgetFormers(heirs Merges) {
	for i := range e.Sources {
		c := &e.Sources[i]
		if heir, known := heirs[c.Former]; known && (heir != e.VID || heir == c.Former) {
			c.Former = 0
		}
	}
}

// Revive makes a merge loser a record again, of the contributions that it is about to get.
func (e *Entity) Revive() {
	e.MergedInto = 0
	e.forgetMasterValues()
}
