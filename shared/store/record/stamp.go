package record

import (
	"cmp"
	"slices"
)

// Update derives an entity that has been edited, dates what differs from its
// version before, and reports whether anything that is stored differs.
func (d *Deriver) Update(before, after *Entity, now Stamp) bool {
	keepDates(before, after, now.Delta)
	d.Derive(after)
	reshaped := before.MergedInto != after.MergedInto || before.InHub() != after.InHub() ||
		before.Own != after.Own || before.Inherited != after.Inherited ||
		len(before.Sources) != len(after.Sources) || len(before.ChildSources) != len(after.ChildSources) ||
		len(before.Children) != len(after.Children)
	recordsChanged := stampRecords(before, after, now)
	contributionsChanged := stampKeys(before, after, now)
	return reshaped || recordsChanged || contributionsChanged
}

// stampRecords dates the master records that differ, and reports whether any does.
func stampRecords(before, after *Entity, now Stamp) bool {
	changed := false
	if after.InHub() {
		same := before.InHub() && before.MergedInto == after.MergedInto &&
			before.Protection() == after.Protection() && SameValues(before.Master.Values, after.Master.Values)
		changed = after.Master.renew(same, before.Master.Stamp, now)
	}
	for i := range after.Children {
		child := &after.Children[i]
		var old Record
		if earlier := before.Child(child); earlier != nil {
			old = *earlier
		}
		changed = child.renew(SameValues(old.Values, child.Values), old.Stamp, now) || changed
	}
	return changed
}

// stampKeys dates the custom keys that differ, and reports whether any contribution does.
func stampKeys(before, after *Entity, now Stamp) bool {
	changed := false
	joinedOrLeft := before.InHub() != after.InHub()
	for c := range after.Contributions {
		old := before.Contribution(c)
		changed = changed || old == nil || !old.same(c)
		if c.Key.Value == "" {
			continue
		}
		sameKey := old != nil && old.Key == c.Key && old.KeyStatus == c.KeyStatus
		if sameKey && !joinedOrLeft && old.Record == c.Record && old.System == c.System {
			c.KeyStamp = old.KeyStamp
		} else {
			c.KeyStamp.renew(false, Stamp{}, now)
		}
	}
	return changed
}

// keepDates takes back the date of each source's value that a commit changed
// and changed back, so that it does not pass for the latest among equals.
func keepDates(before, after *Entity, commit int64) {
	for c := range after.Contributions {
		if c.System == Steward || !slices.Contains(c.FieldChanged, commit) {
			continue
		}
		old := before.Contribution(c)
		for field, changed := range c.FieldChanged {
			if changed == commit && old != nil && old.Values[field] == c.Values[field] {
				c.FieldChanged[field] = old.ChangedAt(field)
			}
		}
	}
}

// renew gives an unchanged record its old stamp and any other a new one, and
// reports whether it changed.
func (s *Stamp) renew(same bool, old, now Stamp) bool {
	if same {
		*s = old
		return false
	}
	*s = Stamp{Delta: now.Delta, Created: cmp.Or(s.Created, now.Created), Modified: now.Modified}
	return true
}

// same ignores the digest, which is only a shortcut, and the commit numbers,
// which change only with the values.
func (c *Contribution) same(other *Contribution) bool {
	return c.Record == other.Record && c.Via == other.Via && c.System == other.System && c.Feed == other.Feed &&
		c.Key == other.Key && c.KeyStatus == other.KeyStatus && c.Former == other.Former && c.Slot == other.Slot &&
		c.Separate == other.Separate && c.ParentObject == other.ParentObject && c.Parent == other.Parent &&
		c.PersonalKey == other.PersonalKey && c.Provisional == other.Provisional && slices.Equal(c.Values, other.Values)
}

// SameValues is slices.Equal, with a shortcut for a record that shares its only source's values.
func SameValues(a, b []string) bool {
	return (len(a) > 0 && len(b) > 0 && &a[0] == &b[0]) || slices.Equal(a, b)
}
