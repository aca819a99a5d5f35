package record

import "slices"

// rebuild gives the entities the contributions that they now have, and returns those that have changed.
func (r *reversal) rebuild() []*Entity {
	r.followKeys()
	r.separateChildVIDs()
	for e := range r.changed {
		e.Sources = nil
		e.ChildSources = nil
	}
	for _, p := range r.all {
		if !r.changed[p.in] || isEmptyCorrection(*p.Contribution) {
			continue
		}
		// The key's rows must be read if they come again.
		p.Digest = 0
		if p.isChild() {
			p.in.ChildSources = append(p.in.ChildSources, *p.Contribution)
		} else {
			p.in.Sources = append(p.in.Sources, *p.Contribution)
		}
	}
	for _, e := range r.entities {
		if r.changed[e] {
			r.resetRecords(e)
		} else {
			r.revertWinner(e)
		}
	}
	return slices.DeleteFunc(slices.Clone(r.entities), func(e *Entity) bool { return !r.changed[e] })
}

// followKeys puts each child with its key, or drops it with its key. A correction of one stays, to follow a duplicate.
func (r *reversal) followKeys() {
	for _, p := range r.all {
		if !p.exists() || !p.isChild() {
			continue
		}
		key := r.byHandle[p.key()]
		if key != nil && (key.exists() || p.System != Steward) {
			p.in = key.in
		}
	}
}

// separateChildVIDs leaves each child record's VID in one entity: that of the contribution that it came from,
// or else the first that has it.
func (r *reversal) separateChildVIDs() {
	children := slices.DeleteFunc(slices.Clone(r.all), func(p *placed) bool {
		return !p.exists() || !p.isChild() || p.notice != 0
	})
	owners := map[int64]*Entity{}
	for _, p := range children {
		owners[p.ID] = p.in
	}
	for _, p := range children {
		if owner, claimed := owners[p.Record]; !claimed {
			owners[p.Record] = p.in
		} else if owner != p.in && p.Record != 0 {
			p.Record = 0
			r.changed[p.in] = true
		}
	}
}

// resetRecords leaves an entity to be derived from its contributions alone. One with none is the merge loser that
// it was before the step, or is gone.
func (r *reversal) resetRecords(e *Entity) {
	before := versionOf(r.undone.Before, e.VID)
	if len(e.Sources) == 0 {
		// Reset would clear memory that the contributions which left still use.
		*e = Entity{Object: e.Object, VID: e.VID}
		if before != nil && before.MergedInto != 0 {
			e.CopyFrom(before)
		}
		return
	}
	if before != nil {
		// These give restored children their dates.
		e.Children = append(e.Children, before.Children...)
	}
	e.Revive()
}

// revertWinner points a merge loser that the step pointed elsewhere at its earlier winner.
func (r *reversal) revertWinner(e *Entity) {
	before, after := versionOf(r.undone.Before, e.VID), versionOf(r.undone.After, e.VID)
	if before == nil || after == nil || before.MergedInto == 0 || e.MergedInto == 0 {
		return
	}
	if e.MergedInto == after.MergedInto && e.MergedInto != before.MergedInto {
		e.MergedInto = before.MergedInto
		r.changed[e] = true
	}
}
