package source

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/match/identity"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// stewarded has the IDs of the contributions that stewards have decided on, and of those that they have put together.
type stewarded struct{ decided, joined map[int64]bool }

func loadStewarded(ctx context.Context, snapshot *master.Snapshot) (stewarded, error) {
	decisions, err := suspect.LoadDecisions(ctx, snapshot)
	s := stewarded{decided: map[int64]bool{}, joined: map[int64]bool{}}
	for _, decision := range decisions {
		for _, member := range slices.Concat(decision.Sides...) {
			s.decided[member.Contribution] = true
		}
	}
	for _, member := range slices.Concat(decisions.Joined()...) {
		s.joined[member.Contribution] = true
	}
	return s, err
}

// staysWithPerson reports whether a record whose keys have all changed person must not go with them: its person is
// passing to another key, or stewards' work would be put on a stranger.
func (d *reuseDetector) staysWithPerson(e *record.Entity, changed []keyedIdentity, stewards stewarded) bool {
	if !d.canLeave || !e.InHub() {
		return false
	}
	isShifted := func(key keyedIdentity) bool { return d.shifts.includes(key) && holdsMoreThanAName(e, key) }
	if d.rematches && slices.ContainsFunc(changed, isShifted) {
		return true
	}
	// An organisation may take a wholly new name, and a source may catch up with a steward's correction.
	if now := changed[0].After; now.Organisation != "" || !d.comparer.PlainlyDifferent(identity.Of(e.Master.Value), now) {
		return false
	}
	return isCorrected(e) || slices.ContainsFunc(changed, func(key keyedIdentity) bool { return stewards.decided[key.ID] })
}

// holdsMoreThanAName reports whether matching has the means to find a key's former person again.
func holdsMoreThanAName(e *record.Entity, key keyedIdentity) bool {
	isOwnChild := func(c record.Contribution) bool { return c.Via == key.ID && c.Object.Kind == model.Child }
	hasEmail := e.SourceWithID(key.ID).Value("email_1__v") != ""
	return key.Before.NPI != "" || key.Before.Phone != "" || hasEmail || slices.ContainsFunc(e.ChildSources, isOwnChild)
}

// isCorrected reports whether a steward has given a record a value. An opt-out alone follows its person anyway.
func isCorrected(e *record.Entity) bool {
	for c := range e.Contributions {
		isSet := func(f *model.Field) bool { return !f.Managed && !f.IsOptOut() && c.Values[f.Index] != "" }
		if c.System == record.Steward && slices.ContainsFunc(c.Object.Fields, isSet) {
			return true
		}
	}
	return false
}

// formerPerson says what a record has left of the person whom one of its keys described before.
type formerPerson struct {
	// RecordStays is set if the record does not go with the key, and Described if it still describes them.
	RecordStays, Described bool
}

// former takes the record's keys that have not changed person.
func (d *reuseDetector) former(r reusedKey, same []keyedIdentity) formerPerson {
	if r.Effect == leavesPerson {
		return formerPerson{RecordStays: true, Described: true}
	}
	describes := func(other keyedIdentity) bool { return !d.comparer.PlainlyDifferent(r.Who.Before, other.After) }
	return formerPerson{len(same) > 0, slices.ContainsFunc(same, describes)}
}

// notice returns one of the opt-outs that a stored contribution gave the person, or nil if there are none.
func (f formerPerson) notice(earlier *record.Entity, id int64) *record.Entity {
	c, recordIsStillTheirs := *earlier.SourceWithID(id), f.Described
	if !f.RecordStays {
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
