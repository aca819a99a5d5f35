package source

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/match/identity"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// reusedKey is a key that now describes someone else.
type reusedKey struct {
	Who    keyedIdentity
	Key    keyRef
	VID    int64
	Effect reuseEffect
	// Former is set if the person whom the key described before has opted out.
	Former *formerPerson
}

// reuseEffect is what becomes of a reused key.
type reuseEffect int

const (
	staysAsItIs reuseEffect = iota
	// leavesRecord: the record goes on with its other keys, and this one is matched afresh.
	leavesRecord
	// takesRecord: no key speaks of the former person any more, so the record passes to the new one.
	takesRecord
	// leavesPerson: no key does, but the record stays the former person's, and this key is matched afresh.
	leavesPerson
)

// reuseDetector notices when a source gives one of its keys to another person or organisation.
// It is safe for concurrent use.
type reuseDetector struct {
	comparer *identity.Comparer
	// canLeave is set if the feed has every field that a new record needs, and does not name records by VID.
	canLeave bool
	hasNPI   bool
	// rematches is set if the load can recognise people under other keys.
	rematches bool
	shifts    shifts
	stewarded func() (stewarded, error)
}

func (l *load) newReuseDetector(ctx context.Context, object *model.Object, keys resolvedKeys) *reuseDetector {
	maps := func(field string) bool { return keys.maps(objectField{object.Name, field}) }
	lacksRequired := func(f *model.Field) bool { return f.Required && !f.Inactive && !maps(f.Name) }
	return &reuseDetector{
		comparer:  &identity.Comparer{Nicknames: l.run.Config.Nicknames},
		canLeave:  !slices.ContainsFunc(object.Fields, lacksRequired) && !maps(model.VID),
		hasNPI:    maps(model.NPI),
		stewarded: sync.OnceValues(func() (stewarded, error) { return loadStewarded(ctx, l.draft.Snapshot) }),
	}
}

// keyedIdentity is who one of a record's keys said that it was, and says now.
type keyedIdentity struct {
	ID            int64
	Before, After identity.Identity
}

type fullName struct{ First, Last, Organisation string }

func nameOf(id identity.Identity) fullName { return fullName{id.First, id.Last, id.Organisation} }

// reuses is what the detector finds in some records.
type reuses struct {
	Reused []reusedKey
	// Renamed are the keys whose names change, but not plainly to someone else's.
	Renamed []keyedIdentity
}

// apply applies an entity's rows as Write will, given the keys that it finds reused. It overwrites earlier.
func (d *reuseDetector) apply(a *applier, e, earlier *record.Entity, found *reuses) error {
	earlier.CopyFrom(e)
	applied := a.keys
	if err := a.applyRows(e); err != nil {
		return err
	}
	var changed, same []keyedIdentity
	for i := range earlier.Sources {
		c := &earlier.Sources[i]
		if c.Key.Value == "" {
			continue
		}
		now := e.SourceWithID(c.ID)
		key := keyedIdentity{c.ID, identity.OfSource(earlier, c), identity.OfSource(e, now)}
		// A row that names the record by its VID may have replaced a former key.
		if now.Key == c.Key && d.changedPerson(key) {
			changed = append(changed, key)
			continue
		}
		same = append(same, key)
		if nameOf(key.Before) != nameOf(key.After) {
			found.Renamed = append(found.Renamed, key)
		}
	}
	if len(changed) == 0 {
		return nil
	}
	reused, err := d.effects(earlier, changed, same)
	if err != nil {
		return err
	}
	for i := range reused {
		r := &reused[i]
		c := earlier.SourceWithID(r.Who.ID)
		at := slices.IndexFunc(applied, func(key int64) bool { return a.name(a.keyTable, int(key)) == c.Key })
		r.Key = keyRef(applied[at])
		r.VID = e.VID
		if former := d.former(*r, same); former.notice(earlier, r.Who.ID) != nil {
			r.Former = &former
		}
	}
	found.Reused = append(found.Reused, reused...)
	e.CopyFrom(earlier)
	if reused[0].Effect == leavesPerson {
		// All of the record's keys have gone, and their rows with them.
		for _, r := range reused {
			e.SourceWithID(r.Who.ID).GiveUpKey()
		}
		return nil
	}
	a.keys = applied
	return applyReused(a, e, reused)
}

func applyReused(a *applier, e *record.Entity, reused []reusedKey) error {
	for _, r := range reused {
		if r.Effect == takesRecord {
			forgetPerson(e, e.SourceWithID(r.Who.ID), a.commit)
		}
	}
	err := a.applyRows(e)
	for _, r := range reused {
		if r.Effect == leavesRecord {
			e.RemoveSource(r.Who.ID)
		}
	}
	return err
}

// effects decides on a record's keys that have changed person. If all have, the record stays with its person or
// else follows the first.
func (d *reuseDetector) effects(earlier *record.Entity, changed, same []keyedIdentity) ([]reusedKey, error) {
	stewards, err := d.stewarded()
	staysWithPerson := len(same) == 0 && d.staysWithPerson(earlier, changed, stewards)
	staying := slices.Clip(same)
	reused := make([]reusedKey, len(changed))
	for i, key := range changed {
		reused[i].Who = key
		// A key that was wrong before, and has been put right, stays.
		corrected := slices.ContainsFunc(staying, func(other keyedIdentity) bool {
			return d.comparer.PlainlyDifferent(key.Before, other.After) && !d.comparer.PlainlyDifferent(key.After, other.After)
		})
		switch {
		case staysWithPerson:
			reused[i].Effect = leavesPerson
		case len(staying) == 0:
			staying = append(staying, key)
			// An organisation may take a wholly new name, and keep all else.
			if d.canLeave && key.Before.Organisation == "" {
				reused[i].Effect = takesRecord
			}
		case d.canLeave && !corrected && !stewards.joined[key.ID]:
			reused[i].Effect = leavesRecord
		}
	}
	return reused, err
}

func (d *reuseDetector) changedPerson(key keyedIdentity) bool {
	sameNames := nameOf(key.Before) == nameOf(key.After)
	confirmedByNPI := d.hasNPI && key.After.NPI != "" && key.After.NPI == key.Before.NPI
	if sameNames || confirmedByNPI {
		return false
	}
	return d.comparer.PlainlyDifferent(key.Before, key.After) || d.shifts.includes(key)
}

// shifts has the names that plainly reused keys had before, and have now.
type shifts struct{ Given, Taken map[fullName]bool }

// includes reports whether a renamed key is a link in a chain of reused ones: it has the name that another gave up,
// or another has taken its own. When row numbers shift, some pass between two people who share a name.
func (s shifts) includes(key keyedIdentity) bool {
	return s.Given[nameOf(key.After)] || s.Taken[nameOf(key.Before)]
}

// shiftsIn returns the names that have passed between keys, and whether that changes what becomes of any.
func shiftsIn(found reuses) (shifts, bool) {
	s := shifts{map[fullName]bool{}, map[fullName]bool{}}
	for _, key := range found.Reused {
		s.Given[nameOf(key.Who.Before)] = true
		s.Taken[nameOf(key.Who.After)] = true
	}
	keepsRecord := func(key reusedKey) bool {
		return (key.Effect == takesRecord || key.Effect == staysAsItIs) && s.includes(key.Who)
	}
	return s, slices.ContainsFunc(found.Renamed, s.includes) || slices.ContainsFunc(found.Reused, keepsRecord)
}

func reusedIn(object string) job.Exchange[[]reusedKey] {
	return job.Exchange[[]reusedKey]{Name: "source/reused-" + object, Codec: staging.Gob[[]reusedKey](nil)}
}

// noteReused sends each part its reused keys, and keeps the former opt-outs.
func (l *load) noteReused(ctx context.Context, object string, reused []reusedKey) error {
	if len(reused) == 0 {
		return nil
	}
	byPart, count := make([][]reusedKey, l.parts), map[reuseEffect]int{}
	for _, k := range reused {
		count[k.Effect]++
		byPart[k.Key.part()] = append(byPart[k.Key.part()], reusedKey{Key: k.Key, VID: k.VID, Effect: k.Effect})
	}
	err := reusedIn(object).SendEach(ctx, l.steps, 0, l.parts, func(to int) []reusedKey { return byPart[to] })
	if err := errors.Join(err, l.keepFormerOptOuts(ctx, reused)); err != nil {
		return err
	}
	return l.run.Update(ctx, func(j *job.Job) {
		if n := count[leavesRecord] + count[leavesPerson]; n > 0 {
			j.Warn("keys that now describe someone else, and so left their records and were matched afresh: %d", n)
		}
		if n := count[takesRecord]; n > 0 {
			j.Warn("records whose only key now describes someone else, and which lost the former person's values: %d", n)
		}
	})
}

func (l *load) keepFormerOptOuts(ctx context.Context, reused []reusedKey) error {
	optedOut := slices.DeleteFunc(slices.Clone(reused), func(k reusedKey) bool { return k.Former == nil })
	if len(optedOut) == 0 || !l.run.Job.Saves() {
		return nil
	}
	vids := make([]int64, len(optedOut))
	for i, k := range optedOut {
		vids[i] = k.VID
	}
	earlier, err := l.draft.Get(ctx, vids...)
	if err != nil {
		return err
	}
	notices := make([]*record.Entity, len(optedOut))
	for i, k := range optedOut {
		notices[i] = k.Former.notice(earlier[k.VID], k.Who.ID)
	}
	return l.draft.AddNotices(ctx, notices)
}

// markReused marks a part's reused keys for Write, and makes new those that leave their records.
func (l *load) markReused(ctx context.Context, number int, t *keyTable, object string, found changeSummary) error {
	if !found.Reused {
		return nil
	}
	reused, err := reusedIn(object).Get(ctx, l.steps, 0, number)
	for _, k := range reused {
		switch key := k.Key.key(); k.Effect {
		case leavesRecord:
			t.setRecord(key, 0, 0)
			t.addRowless(int(t.Spaces[key]), t.Values.At(key), k.VID, departed)
		case leavesPerson:
			t.setRecord(key, 0, 0)
			t.addRowless(int(t.Spaces[key]), t.Values.At(key), k.VID, departed|leftBehind)
		case takesRecord:
			t.mark(key, newPerson)
		case staysAsItIs:
		}
	}
	return err
}

// releaseKey clears the way for the rows of a key that now describes someone else.
func (a *applier) releaseKey(key int) {
	at := a.findSource(a.name(a.keyTable, key))
	if at < 0 || a.entity.Sources[at].System != a.source.System {
		return
	}
	switch c := &a.entity.Sources[at]; {
	case a.keyTable.has(key, leftBehind):
		c.GiveUpKey()
	case a.keyTable.has(key, departed):
		a.entity.RemoveSource(c.ID)
	default:
		forgetPerson(a.entity, c, a.commit)
	}
}

// forgetPerson drops a contribution's values and children. Its opt-outs stay, since only an N ends one.
func forgetPerson(e *record.Entity, c *record.Contribution, commit int64) {
	for _, field := range c.Object.Fields {
		if !field.IsOptOut() && field.Name != model.Candidate {
			c.Set(field.Index, "", commit)
		}
	}
	e.ChildSources = slices.DeleteFunc(e.ChildSources, func(child record.Contribution) bool {
		return child.Via == c.ID && child.System != record.Steward
	})
}
