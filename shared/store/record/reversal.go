package record

import (
	"cmp"
	"slices"

	"github.com/tributary-mdm/tributary/shared/model"
)

// reversal takes one step out of entities that have changed since. It compares each contribution before the step,
// after it and now, and puts back what is still as the step left it.
type reversal struct {
	undone Step
	edits  []edit
	later  laterWork
	// frozen keys and children stay as they are, and pinned keys where they are. Each gives the commit that needs it.
	frozen, pinned map[handle]int64

	entities []*Entity
	byVID    map[int64]*Entity
	merges   Merges
	// all has the entities' contributions as they are becoming, and byHandle finds them.
	all      []*placed
	byHandle map[handle]*placed
	byKey    map[systemKey]*placed
	changed  map[*Entity]bool
	// renamed gives the present names of the systems that have been renamed since.
	renamed map[string]string
	// optOuts has the stewards' later opt-outs that keys take with them to an entity.
	optOuts map[*Entity]Protection
	kept    []Remainder
}

type systemKey struct {
	object, system string
	key            Key
}

func (p placed) systemKey() systemKey { return systemKey{p.Object.Name, p.System, p.Key} }

// Reverse takes a step out of some entities as they are now, and keeps the work of the later steps, which come oldest
// first. The entities are in order of VID, and include, if only as empty ones, all that have shared a key since.
// It returns those that it changed, which must then be derived, and what it kept.
func (d *Deriver) Reverse(undone Step, later []Step, now []*Entity, commit Commit) ([]*Entity, []Remainder) {
	r := &reversal{
		undone: undone, edits: undone.edits(), later: workSince(undone, later),
		frozen: map[handle]int64{}, pinned: map[handle]int64{},
		entities: now, byVID: map[int64]*Entity{}, merges: Merges{},
		byHandle: map[handle]*placed{}, byKey: map[systemKey]*placed{},
		changed: map[*Entity]bool{}, optOuts: map[*Entity]Protection{}, renamed: map[string]string{},
	}
	for _, e := range now {
		r.byVID[e.VID] = e
		if e.MergedInto != 0 {
			r.merges[e.VID] = e.MergedInto
		}
	}
	for _, p := range contributionsOf(now) {
		r.add(p)
	}
	for _, e := range r.edits {
		if p := r.find(e.subject().handle()); p != nil && p.System != e.subject().System {
			r.renamed[e.subject().System] = p.System
		}
	}
	r.findHolds()
	for _, e := range r.edits {
		r.reverseValues(e)
	}
	r.restoreKeyNames()
	// A key can be restored only once its successor has gone, and a child only once its key is back.
	for _, reverse := range []func(edit){r.reverseMove, r.restoreKey, r.restoreChild} {
		for _, e := range r.edits {
			reverse(e)
		}
	}
	changed := r.rebuild()
	r.listStewardsWork(changed)
	for _, e := range changed {
		if r.optOuts[e] != 0 && !d.OutsideHub(e.Sources) {
			e.OptOutByHand(r.optOuts[e], commit)
		}
	}
	return changed, r.remainders()
}

// add takes a copy of a contribution, which shares its values.
func (r *reversal) add(p placed) *placed {
	c := *p.Contribution
	c.System = cmp.Or(r.renamed[c.System], c.System)
	now := &placed{&c, p.in, p.notice}
	r.all = append(r.all, now)
	r.byHandle[p.handle()] = now
	if !p.isChild() && !p.Notice && p.Key.Value != "" {
		r.byKey[now.systemKey()] = now
	}
	return now
}

// find returns the contribution with a handle, or nil if there is none now.
func (r *reversal) find(h handle) *placed {
	if now := r.byHandle[h]; now != nil && now.exists() {
		return now
	}
	return nil
}

// isHeld reports whether later work keeps an edit's contribution as it is, and if so lists it.
func (r *reversal) isHeld(e edit) bool {
	p := e.subject()
	if p.System == Steward {
		// What a merge did to corrections stays with the merge.
		return !e.adds() && slices.ContainsFunc(e.before.in.Sources, func(c Contribution) bool {
			return r.pinned[handle{id: c.ID}] != 0
		})
	}
	part := KeptKey
	commit := r.frozen[p.key()]
	if commit == 0 && p.isChild() {
		part = KeptChildren
		commit = max(r.later.children[p.list()], r.frozen[p.handle()])
	}
	if e.changesValues() || e.changesStatus() {
		r.keep(p.key(), part, commit)
	}
	return commit != 0
}

// reverseValues removes a contribution that the step added, or gives one that it changed its earlier values.
func (r *reversal) reverseValues(e edit) {
	if e.removes() {
		return
	}
	now := r.find(e.after.handle())
	switch {
	case now == nil:
	case r.isHeld(e):
		// An opt-out that the step ended comes back even so.
		r.revertFields(e, now, func(f *model.Field) bool {
			return f.IsOptOut() && !e.adds() && e.before.Values[f.Index] == model.Yes
		})
	case e.adds() && now.System != Steward:
		r.changed[now.in] = true
		now.in = nil
	default:
		r.revertFields(e, now, func(f *model.Field) bool { return !f.Managed })
		if !e.adds() {
			r.revertDetails(e, now)
		}
	}
}

// revertFields puts back the wanted fields that nothing has changed since, with their dates.
func (r *reversal) revertFields(e edit, now *placed, wanted func(*model.Field) bool) {
	for i, field := range now.Object.Fields {
		earlier, date := "", now.Changed
		if !e.adds() {
			earlier, date = e.before.Values[i], e.before.ChangedAt(i)
		}
		switch {
		case earlier == e.after.Values[i] || !wanted(field):
		case now.Values[i] == e.after.Values[i] && now.ChangedAt(i) == e.after.ChangedAt(i):
			now.Set(i, earlier, date)
			r.changed[now.in] = true
		case now.ChangedAt(i) > r.undone.Commit:
			r.keep(e.after.key(), KeptValues, now.ChangedAt(i))
		}
	}
}

// revertDetails puts back what a contribution has besides its values and its place.
func (r *reversal) revertDetails(e edit, now *placed) {
	before, after := e.before, e.after
	was := *now.Contribution
	if commit := r.later.statuses[after.handle()]; commit == 0 {
		revert(&now.KeyStatus, before.KeyStatus, after.KeyStatus)
	} else if e.changesStatus() {
		r.keep(after.key(), KeptStatus, commit)
	}
	revert(&now.Feed, before.Feed, after.Feed)
	revert(&now.Slot, before.Slot, after.Slot)
	revert(&now.Separate, before.Separate, after.Separate)
	revert(&now.Parent, before.Parent, after.Parent)
	revert(&now.ParentObject, before.ParentObject, after.ParentObject)
	if now.isChild() && r.find(before.key()) != nil {
		revert(&now.Via, before.Via, after.Via)
	}
	if r.pinned[after.key()] == 0 {
		revert(&now.Waiting, before.Waiting, after.Waiting)
		if now.isChild() {
			revert(&now.Record, before.Record, after.Record)
		}
	}
	if !was.same(now.Contribution) || was.Waiting != now.Waiting {
		r.changed[now.in] = true
	}
}

func revert[T comparable](now *T, before, after T) {
	if *now == after {
		*now = before
	}
}

// reverseMove returns a key that the step merged or unmerged to the entity that had it. Its children follow in rebuild.
func (r *reversal) reverseMove(e edit) {
	if !e.moves() || e.after.isChild() {
		return
	}
	key := e.after.key()
	now := r.find(key)
	if commit := r.pinned[key]; commit != 0 {
		r.keep(key, KeptPlace, commit)
		return
	}
	if now == nil || now.in.VID != e.after.in.VID {
		return
	}
	from := now.in
	now.Former = e.before.Former
	now.Waiting = e.before.Waiting
	r.sendHome(now, e.before.in.VID)
	r.changed[from] = true
	r.optOuts[now.in] |= from.stewardsOptOutsSince(r.undone.Commit)
}

// sendHome puts a key in the entity that had it before the step or, if that has lost a later merge, in its winner.
func (r *reversal) sendHome(now *placed, vid int64) {
	now.in = r.byVID[vid]
	if now.in.MergedInto != 0 && r.lostLater(vid) {
		now.in = r.byVID[r.merges.Survivor(vid)]
		now.Former = cmp.Or(now.Former, vid)
	}
	r.changed[now.in] = true
}

// lostLater reports whether a merge loser was still live after the step.
func (r *reversal) lostLater(vid int64) bool {
	after := versionOf(r.undone.After, vid)
	return after != nil && after.MergedInto == 0
}

// versionOf returns the one with a VID among entities in that order, or nil.
func versionOf(entities []*Entity, vid int64) *Entity {
	at, found := slices.BinarySearchFunc(entities, vid, func(e *Entity, vid int64) int { return cmp.Compare(e.VID, vid) })
	if !found {
		return nil
	}
	return entities[at]
}

// isMissing reports whether the step removed a contribution, and nothing has restored or removed it since.
func (r *reversal) isMissing(e edit) bool {
	return e.removes() && r.find(e.before.handle()) == nil && r.later.removed[e.before.handle()] == 0
}

// restoreKey brings back a key, correction or notice that the step removed, unless later work has taken its place.
func (r *reversal) restoreKey(e edit) {
	if !r.isMissing(e) || e.before.isChild() {
		return
	}
	successor := r.byKey[e.before.systemKey()]
	if successor != nil && successor.exists() && (!e.before.Notice || r.optOutChangedSince(successor)) {
		return
	}
	home := r.byVID[e.before.in.VID]
	if e.before.System == Steward && (!home.InHub() || r.isHeld(e)) {
		return
	}
	r.sendHome(r.add(e.before), home.VID)
}

func (r *reversal) optOutChangedSince(p *placed) bool {
	return slices.ContainsFunc(OptOutFields(p.Object), func(f *model.Field) bool {
		return p.ChangedAt(f.Index) > r.undone.Commit
	})
}

// restoreChild brings back a child that the step removed, if its key is still there.
func (r *reversal) restoreChild(e edit) {
	if !r.isMissing(e) || !e.before.isChild() {
		return
	}
	if key := r.find(e.before.key()); key != nil && !r.isHeld(e) {
		r.add(e.before).in = key.in
		r.changed[key.in] = true
	}
}
