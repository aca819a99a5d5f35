package record

import (
	"slices"

	"github.com/tributary-mdm/tributary/shared/model"
)

// Commit is the commit that an edit is part of.
type Commit interface {
	// Number is its place in the commit order.
	Number() int64
	// Reserve takes n VIDs from the counter and returns the first.
	Reserve(n int) int64
}

// Correct gives fields of one of the entity's records a steward's values, which
// may be Cleared. The entity must be derived before its next correction.
func (e *Entity) Correct(r *Record, values map[*model.Field]string, commit Commit) {
	c := e.correctionOf(r, commit)
	for field, value := range values {
		// Among corrections the last changed wins, so a repeated one is dated afresh.
		c.Set(field.Index, "", commit.Number())
		c.Set(field.Index, value, commit.Number())
		if r.VID == e.VID && value == model.No {
			e.endStewardsOptOuts(ProtectionOf(field), commit.Number())
		}
	}
}

// correctionOf returns the contribution that holds a record's corrections, adding one if need be.
func (e *Entity) correctionOf(r *Record, commit Commit) *Contribution {
	sources := e.SourcesOf(r)
	// A correction that came with a merge loser is kept for its unmerge.
	at := slices.IndexFunc(sources, func(c Contribution) bool {
		return isCorrection(c) && c.Former == 0 && (r.VID == e.VID || c.Slot == sources[0].ID || !followsSource(c))
	})
	if at >= 0 {
		return &sources[at]
	}
	c := e.Add(r.Object, commit.Reserve(IDsPerContribution), Steward, commit.Number())
	if r.VID != e.VID {
		c.Slot = sources[0].ID
	}
	return c
}

// AddByHand adds a child that no source has sent. It stays with the entity's first key through an unmerge.
// The pointer is good until the entity's next contribution is added.
func (e *Entity) AddByHand(object *model.Object, values map[*model.Field]string, commit Commit) *Contribution {
	via := e.FirstSource().ID
	c := e.Add(object, commit.Reserve(IDsPerContribution), Steward, commit.Number())
	c.Via = via
	for field, value := range values {
		c.Set(field.Index, value, commit.Number())
	}
	return c
}

// followsSource tells a steward's correction of a child from a child that a steward added.
func followsSource(c Contribution) bool { return isCorrection(c) && c.Slot != 0 }

// endStewardsOptOuts reaches the corrections that came with merge losers too, since any Y would win.
func (e *Entity) endStewardsOptOuts(ended Protection, commit int64) {
	for i := range e.Sources {
		if isCorrection(e.Sources[i]) {
			e.Sources[i].EndOptOuts(ended, commit)
		}
	}
}

// OptOutByHand adds a steward's opt-out for each of some protections that stewards have not given the entity.
func (e *Entity) OptOutByHand(protection Protection, commit Commit) {
	values := map[*model.Field]string{}
	for _, field := range OptOutFields(e.Object) {
		if (protection &^ e.StewardsOptOuts()).Has(ProtectionOf(field)) {
			values[field] = model.Yes
		}
	}
	if len(values) > 0 {
		e.Correct(&Record{Object: e.Object, VID: e.VID}, values, commit)
	}
}

// Withdraw removes every steward's value from a field of one of the entity's
// records, and reports whether there was one.
func (e *Entity) Withdraw(r *Record, field *model.Field, commit int64) bool {
	found := false
	sources := e.SourcesOf(r)
	for i := range sources {
		if isCorrection(sources[i]) && sources[i].Set(field.Index, "", commit) {
			found = true
		}
	}
	if found {
		e.Sources = slices.DeleteFunc(e.Sources, isEmptyCorrection)
		e.ChildSources = slices.DeleteFunc(e.ChildSources, isEmptyCorrection)
		// A record with no active key would otherwise keep the withdrawn value.
		r.Values = nil
	}
	return found
}

// isEmptyCorrection overlooks a relationship's parent, so that one which a steward added goes with its last value.
func isEmptyCorrection(c Contribution) bool {
	isGiven := func(field *model.Field) bool { return !field.Managed && c.Values[field.Index] != "" }
	return isCorrection(c) && !slices.ContainsFunc(c.Object.Fields, isGiven)
}

// assignWithCorrections groups the sources' contributions as usual. Each
// correction then joins the record of the contribution that it follows or, if
// that has gone, of a duplicate. With neither, the correction goes too.
func (d *Deriver) assignWithCorrections(e *Entity) {
	var corrections []Contribution
	sources := slices.DeleteFunc(e.ChildSources, func(c Contribution) bool {
		if followsSource(c) {
			corrections = append(corrections, c)
		}
		return followsSource(c)
	})
	find := func(id int64) int { return slices.IndexFunc(sources, func(s Contribution) bool { return s.ID == id }) }
	for i, c := range corrections {
		duplicate := slices.IndexFunc(sources, func(s Contribution) bool { return s.Record == c.Record })
		if find(c.Slot) < 0 && c.Record != 0 && duplicate >= 0 {
			corrections[i].Slot = sources[duplicate].ID
		}
	}
	d.grouper.assign(sources, e.Country())
	e.ChildSources = sources
	for _, c := range corrections {
		if at := find(c.Slot); at >= 0 {
			c.Record = sources[at].Record
			c.Via = sources[at].Via
			e.ChildSources = append(e.ChildSources, c)
		}
	}
	slices.SortStableFunc(e.ChildSources, byRecord)
}
