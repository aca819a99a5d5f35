package source

import (
	"bytes"
	"slices"

	"github.com/tributary-mdm/tributary/shared/load/mapping"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// childRow is a child's row, on its way to a contribution.
type childRow struct {
	piece  *piece
	row    int
	rowRef rowRef
	parent int64
	// unresolved is set if the row awaits its parent.
	unresolved bool
	// at is the position of the contribution that it stands for, or -1.
	at int
	// named is the owner's child record that the row gives the VID of, or nil.
	named *record.Record
}

// applyChildren applies the child rows under one of the entity's keys.
func (a *applier) applyChildren(via int64) {
	earlier := len(a.entity.ChildSources)
	for i := range a.children {
		a.children[i].at = -1
	}
	a.siblings.reset(a.entity, len(a.children))
	if earlier > 0 {
		a.pairByVID(via)
		// Exact twins pair first, so that a reload in another order changes nothing.
		a.pair(via, sameValues)
		a.pair(via, a.sameIdentity)
	}
	for i := range a.children {
		a.applyChild(via, &a.children[i], earlier)
	}
	if earlier > 0 && !slices.Contains(a.partlyRejected, via) {
		a.dropChildren(func(c *record.Contribution) bool { return a.isReplaced(via, c) })
	}
}

// pair ties keyless rows to the earlier contributions that same accepts.
func (a *applier) pair(via int64, same func(*record.Contribution, *childRow) bool) {
	sources := a.entity.ChildSources
	for i := range a.children {
		r := &a.children[i]
		if r.at >= 0 || r.piece.isEmpty(r.row) || r.piece.key.At(r.row) != "" {
			continue
		}
		for _, at := range a.siblings.of(r) {
			if !a.seenChildren[at] && a.isPeer(&sources[at], via, r) && same(&sources[at], r) {
				r.at = at
				a.seenChildren[at] = true
				break
			}
		}
	}
}

// isPeer reports whether a contribution has the row's object, owner, system, key and parent.
func (a *applier) isPeer(c *record.Contribution, via int64, r *childRow) bool {
	e := r.piece.entry
	if c.Via != via || c.Object != e.object || c.System != a.source.System || c.Key.Value != r.piece.key.At(r.row) {
		return false
	}
	if c.Key.Value != "" {
		return c.Key == keyIn(e.Key, c.Key.Value)
	}
	if e.Parent == nil {
		return true
	}
	return c.ParentObject == e.Parent.Object && c.Parent == keyIn(e.Parent, r.piece.parent.At(r.row))
}

func sameValues(c *record.Contribution, r *childRow) bool {
	for i := range r.piece.cells {
		cells := &r.piece.cells[i]
		if earlier := c.Values[cells.field.Index]; cells.apply(earlier, r.row) != earlier {
			return false
		}
	}
	return true
}

// sameIdentity reports whether the row would leave a contribution a duplicate of what it was.
func (a *applier) sameIdentity(c *record.Contribution, r *childRow) bool {
	if r.piece.isPartial() || len(c.Object.Identity) == 0 {
		return false
	}
	updated := *c
	updated.Values = slices.Clone(c.Values)
	updated.FieldChanged = nil
	r.piece.copyTo(&updated, r.row, updated.Changed)
	country := a.entity.Country()
	return bytes.Equal(record.AppendIdentity(nil, c, country), record.AppendIdentity(nil, &updated, country))
}

// isPartial reports whether the file lacks the column that mainly identifies
// such a child. Its rows then amend a child and cannot replace one.
func (p *piece) isPartial() bool {
	identity := p.entry.object.Identity
	return p.entry.Parent == nil && len(identity) > 0 && p.cellsOf(identity[0]) == nil
}

// hasMainValue reports whether a child has the value that mainly identifies it, such as an address's first line.
func hasMainValue(c *record.Contribution) bool { return c.Values[c.Object.Identity[0].Index] != "" }

// locate finds the contribution that an unpaired row stands for, if there is
// one, and returns the position of the child that it succeeds, or -1.
func (a *applier) locate(via int64, r *childRow, earlier int) (predecessor int) {
	p := r.piece
	if p.key.At(r.row) != "" {
		r.at = a.findPeer(via, r, func(*record.Contribution, *childRow) bool { return true })
		return -1
	}
	if r.named != nil {
		return -1
	}
	r.at = a.amended(r)
	if r.at >= 0 {
		return -1
	}
	predecessor = a.predecessor(via, r, earlier)
	if predecessor >= 0 && p.isPartial() && hasMainValue(&a.entity.ChildSources[predecessor]) {
		r.at = predecessor
	} else if p.entry.Dedupe && !p.isEmpty(r.row) {
		r.at = a.findPeer(via, r, sameValues)
	}
	return predecessor
}

// amended returns the position of the one child that an earlier file of this
// run gave through a partial row's map entry, or -1.
func (a *applier) amended(r *childRow) int {
	found := -1
	for i := 0; r.piece.isPartial() && &a.children[i] != r; i++ {
		if other := &a.children[i]; other.piece.entry == r.piece.entry && other.at >= 0 && !other.piece.isPartial() {
			if found >= 0 && found != other.at {
				return -1
			}
			found = other.at
		}
	}
	return found
}

// clears reports whether a row of blank cells clears them in its child, which
// otherwise counts as not sent.
func (a *applier) clears(r *childRow) bool {
	p := r.piece
	return r.at >= 0 && p.entry.Parent == nil && (p.isPartial() || (!p.entry.Replace && !a.full()))
}

func (a *applier) applyChild(via int64, r *childRow, earlier int) {
	p, e := r.piece, a.entity
	if p.empty.At(r.row) == mapping.OwnerOnly {
		return
	}
	predecessor := -1
	if r.at < 0 {
		predecessor = a.locate(via, r, earlier)
	}
	if p.isEmpty(r.row) && !a.clears(r) {
		return
	}
	outcome := result{entry: p.Entry, byVID: r.named != nil, unresolved: r.unresolved}
	outcome.fileRow = newRowRef(r.rowRef.piece(), int(p.position.At(r.row)))
	if r.at < 0 {
		c := a.add(p.entry)
		c.Via = via
		if value := p.key.At(r.row); value != "" {
			c.Key = keyIn(p.entry.Key, value)
		}
		r.inheritIdentity(c)
		if predecessor >= 0 && p.entry.Replace {
			copy(c.Values, e.ChildSources[predecessor].Values)
		}
		r.at = len(e.ChildSources) - 1
		a.seenChildren = append(a.seenChildren, true)
		outcome.first = true
	}
	c := &e.ChildSources[r.at]
	a.seenChildren[r.at] = true
	c.Separate = !p.entry.Dedupe
	outcome.id = c.ID
	outcome.changed = a.update(c, p, r.row)
	if p.entry.Parent != nil {
		parent := keyIn(p.entry.Parent, p.parent.At(r.row))
		outcome.changed = outcome.changed || parent != c.Parent
		c.ParentObject, c.Parent = p.entry.Parent.Object, parent
		c.SetParent(r.parent, a.commit)
	}
	if outcome.first {
		a.siblings.add(c)
	}
	a.siblings.sender[r.at] = p
	if c.Key.Value == "" && len(e.ChildSources) > 1 {
		outcome.changed = a.updateDuplicates(via, r) || outcome.changed
	}
	if !p.isEmpty(r.row) {
		a.results = append(a.results, outcome)
	}
}

// updateDuplicates gives a row's values to the duplicates of its child that the
// source sent in an earlier file or run, or theirs would outvote it.
func (a *applier) updateDuplicates(via int64, r *childRow) (changed bool) {
	p, sources := r.piece, a.entity.ChildSources
	for _, at := range a.siblings.of(r) {
		c, sender := &sources[at], a.siblings.sender[at]
		stays := !a.seenChildren[at] && !p.entry.Replace && !a.full() && c.Record == sources[r.at].Record
		earlierFile := sender != nil && sender.entry == p.entry && sender.input != p.input && p.entry.Dedupe
		if (stays || earlierFile) && a.isPeer(c, via, r) && (stays || a.sameIdentity(c, r)) {
			changed = p.copyTo(c, r.row, a.commit) || changed
		}
	}
	return changed
}

// findPeer returns the position of a peer that same accepts, or -1.
func (a *applier) findPeer(via int64, r *childRow, same func(*record.Contribution, *childRow) bool) int {
	for _, at := range a.siblings.of(r) {
		if c := &a.entity.ChildSources[at]; a.isPeer(c, via, r) && same(c, r) {
			return at
		}
	}
	return -1
}

// predecessor returns the position of the one child that the row's map entry
// gave before, if the row is now its only one. The fields that the file has no
// column for carry over from it. Otherwise it returns -1.
func (a *applier) predecessor(via int64, r *childRow, earlier int) int {
	isSibling := func(other childRow) bool { return other.piece.entry == r.piece.entry && other.rowRef != r.rowRef }
	if earlier == 0 || slices.ContainsFunc(a.children, isSibling) {
		return -1
	}
	found := -1
	for at := range earlier {
		if c := &a.entity.ChildSources[at]; a.isPeer(c, via, r) && r.piece.entry.Sent(c.Slot) {
			if found >= 0 || a.seenChildren[at] {
				return -1
			}
			found = at
		}
	}
	return found
}

// isReplaced reports whether the key's rows are the whole list that a child belongs to.
func (a *applier) isReplaced(via int64, c *record.Contribution) bool {
	if c.Via != via || c.System != a.source.System || (c.Key.Value != "" && a.full()) {
		return false
	}
	if c.Feed == a.source.Code && !a.covers(c.Object.Name, c.Slot) {
		return false
	}
	return slices.ContainsFunc(a.children, func(r childRow) bool {
		e := r.piece.entry
		return e.object == c.Object && e.Replace && (!r.piece.isPartial() || !hasMainValue(c))
	})
}

// dropChildren removes the children that no row stood for and that drop accepts.
func (a *applier) dropChildren(drop func(*record.Contribution) bool) {
	sources := a.entity.ChildSources
	kept := 0
	for at := range sources {
		if !a.seenChildren[at] && drop(&sources[at]) {
			a.counts.of(sources[at].Object.Name).Removed++
			continue
		}
		sources[kept], a.seenChildren[kept] = sources[at], a.seenChildren[at]
		kept++
	}
	a.entity.ChildSources, a.seenChildren = sources[:kept], a.seenChildren[:kept]
}
