package record

import (
	"slices"

	"github.com/tributary-mdm/tributary/shared/model"
)

// Step is what one commit did to some entities.
type Step struct {
	Commit int64
	// FirstID is the first VID that it gave out.
	FirstID int64
	// Subscription is blank for a steward's change.
	Subscription string
	// Before has the versions that it replaced, and After those that it made. Both are in order of VID.
	Before, After []*Entity
}

// handle names a contribution wherever it moves. A notice has the IDs of the contributions that it was
// copied from, so its VID tells it from them.
type handle struct{ id, notice int64 }

// placed is a contribution with the entity that has it. Both are nil for one that does not exist.
type placed struct {
	*Contribution
	in *Entity
	// notice is the VID of the notice that it is part of, or 0.
	notice int64
}

func (p placed) exists() bool { return p.in != nil }

func (p placed) isChild() bool { return p.Object.Kind != model.Entity }

func (p placed) handle() handle { return handle{p.ID, p.notice} }

// key returns the handle of the entity's own contribution that this one is, or came with.
func (p placed) key() handle {
	if p.isChild() {
		return handle{p.Via, p.notice}
	}
	return p.handle()
}

func contributionsOf(entities []*Entity) []placed {
	var all []placed
	for _, e := range entities {
		var notice int64
		if e.IsNotice() {
			notice = e.VID
		}
		for c := range e.Contributions {
			all = append(all, placed{c, e, notice})
		}
	}
	return all
}

// edit is one contribution before and after a step.
type edit struct{ before, after placed }

// edits pairs the contributions of the step's entities, whether or not it changed them.
func (s Step) edits() []edit {
	var edits []edit
	position := map[handle]int{}
	for i, p := range contributionsOf(s.Before) {
		position[p.handle()] = i
		edits = append(edits, edit{before: p})
	}
	for _, p := range contributionsOf(s.After) {
		if at, existed := position[p.handle()]; existed {
			edits[at].after = p
		} else if p.ID >= s.FirstID && p.notice == 0 {
			// An older one came from an entity that has since been erased from history. A new notice always stays.
			edits = append(edits, edit{after: p})
		}
	}
	return edits
}

// subject returns the contribution as it last was.
func (e edit) subject() placed {
	if e.after.exists() {
		return e.after
	}
	return e.before
}

func (e edit) adds() bool    { return !e.before.exists() }
func (e edit) removes() bool { return !e.after.exists() }

func (e edit) moves() bool { return !e.adds() && !e.removes() && e.before.in.VID != e.after.in.VID }

func (e edit) changesStatus() bool {
	return !e.adds() && !e.removes() && e.before.KeyStatus != e.after.KeyStatus
}

func (e edit) changesKey() bool { return !e.adds() && !e.removes() && e.before.Key != e.after.Key }

// changesValues is also true of an edit that adds or removes. Values that the hub sets do not count.
func (e edit) changesValues() bool {
	if e.adds() || e.removes() || e.changesKey() || e.before.Parent != e.after.Parent {
		return true
	}
	return slices.ContainsFunc(e.after.Object.Fields, func(f *model.Field) bool {
		return !f.Managed && e.before.Values[f.Index] != e.after.Values[f.Index]
	})
}
