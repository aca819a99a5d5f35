package source

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/match/identity"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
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
)

// reuseDetector notices when a source gives one of its keys to another person or organisation.
// It is safe for concurrent use.
type reuseDetector struct {
	comparer *identity.Comparer
	// canLeave is set if the feed has every field that a new record needs, and does not name records by VID.
	canLeave bool
	hasNPI   bool
	shifts   shifts
	// joined returns the IDs of the contributions that a steward has put together.
	joined func() (map[int64]bool, error)
}

func (l *load) newReuseDetector(ctx context.Context, object *model.Object, keys resolvedKeys) *reuseDetector {
	maps := func(field string) bool { return keys.maps(objectField{object.Name, field}) }
	lacksRequired := func(f *model.Field) bool { return f.Required && !f.Inactive && !maps(f.Name) }
	return &reuseDetector{
		comparer: &identity.Comparer{Nicknames: l.run.Config.Nicknames},
		canLeave: !slices.ContainsFunc(object.Fields, lacksRequired) && !maps(model.VID),
		hasNPI:   maps(model.NPI),
		joined: sync.OnceValues(func() (map[int64]bool, error) {
			decisions, err := suspect.LoadDecisions(ctx, l.draft.Snapshot)
			joined := map[int64]bool{}
			for _, member := range slices.Concat(decisions.Joined()...) {
				joined[member.Contribution] = true
			}
			return joined, err
		}),
	}
}

// keyedIdentity is who one of a record's keys said that it was, and says now.
type keyedIdentity struct {
	ID            int64
	Before, After identity.Identity
}

type fullName struct{ First, Last string }

func nameOf(id identity.Identity) fullName { return fullName{id.First, id.Last} }

// reuses is what the detector finds in some records.
type reuses struct {
	Reused []reusedKey
	// Renamed are the people's keys whose names change, but not plainly to someone else's.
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
		key := keyedIdentity{c.ID, identity.OfSource(earlier, c), identity.OfSource(e, e.SourceWithID(c.ID))}
		if d.changedPerson(key) {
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
	reused, err := d.effects(changed, same)
	if err != nil {
		return err
	}
	for i := range reused {
		r := &reused[i]
		c := earlier.SourceWithID(r.Who.ID)
		at := slices.IndexFunc(applied, func(key int64) bool { return a.name(a.keyTable, int(key)) == c.Key })
		r.Key = keyRef(applied[at])
		r.VID = e.VID
		if former := d.former(r.Who, same); former.notice(earlier, r.Who.ID) != nil {
			r.Former = &former
		}
	}
	found.Reused = append(found.Reused, reused...)
	e.CopyFrom(earlier)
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

// effects decides on a record's keys that have changed person. If all have, the record follows the first.
func (d *reuseDetector) effects(changed, same []keyedIdentity) ([]reusedKey, error) {
	joined, err := d.joined()
	staying := slices.Clip(same)
	reused := make([]reusedKey, len(changed))
	for i, key := range changed {
		reused[i].Who = key
		// A key that was wrong before, and has been put right, stays.
		corrected := slices.ContainsFunc(staying, func(other keyedIdentity) bool {
			return d.comparer.PlainlyDifferent(key.Before, other.After) && !d.comparer.PlainlyDifferent(key.After, other.After)
		})
		switch {
		case len(staying) == 0:
			staying = append(staying, key)
			// An organisation may take a wholly new name, and keep all else.
			if d.canLeave && key.Before.Organisation == "" {
				reused[i].Effect = takesRecord
			}
		case d.canLeave && !corrected && !joined[key.ID]:
			reused[i].Effect = leavesRecord
		}
	}
	return reused, err
}

// formerPerson says what a record has left of the person whom one of its keys described before.
type formerPerson struct {
	// OtherKeys is set if the record has keys that have not changed person, and Described if one still describes them.
	OtherKeys, Described bool
}

// former takes the record's keys that have not changed person.
func (d *reuseDetector) former(key keyedIdentity, same []keyedIdentity) formerPerson {
	describes := func(other keyedIdentity) bool { return !d.comparer.PlainlyDifferent(key.Before, other.After) }
	return formerPerson{len(same) > 0, slices.ContainsFunc(same, describes)}
}

// notice returns one of the opt-outs that a stored contribution gave the person, or nil if there are none.
func (f formerPerson) notice(earlier *record.Entity, id int64) *record.Entity {
	c, recordIsStillTheirs := *earlier.SourceWithID(id), f.Described
	if !f.OtherKeys {
		// Stewards' opt-outs were for the former person too, and their corrections still describe that person.
		c.Values = slices.Clone(c.Values)
		for _, field := range record.OptOutFields(c.Object) {
			if earlier.StewardsOptOuts().Has(record.ProtectionOf(field)) {
				c.Values[field.Index] = model.Yes
			}
		}
		isCorrection := func(c record.Contribution) bool { return c.System == record.Steward }
		recordIsStillTheirs = slices.ContainsFunc(earlier.Sources, isCorrection)
	}
	notice := earlier.NoticeOfFormer(&c)
	if notice != nil && !recordIsStillTheirs {
		notice.Sources[0].Former = 0
	}
	return notice
}

func (d *reuseDetector) changedPerson(key keyedIdentity) bool {
	sameNames := nameOf(key.Before) == nameOf(key.After) && key.Before.Organisation == key.After.Organisation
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

// shiftsIn returns the names that have passed between keys, and whether that shows more to be reused.
func shiftsIn(found reuses) (shifts, bool) {
	s := shifts{map[fullName]bool{}, map[fullName]bool{}}
	for _, key := range found.Reused {
		if key.Who.Before.Organisation == "" {
			s.Given[nameOf(key.Who.Before)] = true
			s.Taken[nameOf(key.Who.After)] = true
		}
	}
	return s, slices.ContainsFunc(found.Renamed, s.includes)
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
		if n := count[leavesRecord]; n > 0 {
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
	if a.keyTable.has(key, departed) {
		a.entity.RemoveSource(a.entity.Sources[at].ID)
	} else {
		forgetPerson(a.entity, &a.entity.Sources[at], a.commit)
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
