package record

import "github.com/tributary-mdm/tributary/shared/model"

// Difference is one master value that differs between two versions of an entity.
type Difference struct {
	Object string `json:"object"`
	VID    int64  `json:"vid,string"`
	Change Change `json:"change"`
	Field  string `json:"field"`
	Old    string `json:"old"`
	New    string `json:"new"`
}

// Change says what became of the record that a Difference is in.
type Change string

// The changes.
const (
	Added   Change = "added"
	Updated Change = "updated"
	Removed Change = "removed"
)

// Diff lists the master values that differ: the entity's own, then its
// children's. Either version may be an empty Entity.
func Diff(before, after *Entity) []Difference {
	differences := diffRecord(nil, &before.Master, &after.Master)
	none := &Record{}
	for i := range before.Children {
		if old := &before.Children[i]; after.Child(old) == nil {
			differences = diffRecord(differences, old, none)
		}
	}
	for i := range after.Children {
		old := before.Child(&after.Children[i])
		if old == nil {
			old = none
		}
		differences = diffRecord(differences, old, &after.Children[i])
	}
	return differences
}

// DiffKeys lists a change of merge, and then the custom keys that differ. A
// key's Field is the key itself, and its values are statuses.
func DiffKeys(before, after *Entity) []Difference {
	var differences []Difference
	if before.MergedInto != after.MergedInto {
		differences = append(differences, Difference{
			Object: after.Object.Name, VID: after.VID, Change: Updated,
			Field: model.MergedVID, Old: VIDText(before.MergedInto), New: VIDText(after.MergedInto),
		})
	}
	add := func(c *Contribution, change Change, old, now string) {
		differences = append(differences, Difference{model.CustomKey, KeyVID(c.ID), change, c.Key.String(), old, now})
	}
	for _, old := range before.Keyed() {
		if now := after.Contribution(old); now == nil || now.Key != old.Key {
			add(old, Removed, old.KeyStatus, "")
		}
	}
	for _, c := range after.Keyed() {
		switch old := before.Contribution(c); {
		case old == nil || old.Key != c.Key:
			add(c, Added, "", c.KeyStatus)
		case old.KeyStatus != c.KeyStatus:
			add(c, Updated, old.KeyStatus, c.KeyStatus)
		}
	}
	return differences
}

func diffRecord(differences []Difference, before, after *Record) []Difference {
	record := after
	change := Updated
	switch {
	case before.Values == nil && after.Values == nil:
		return differences
	case before.Values == nil:
		change = Added
	case after.Values == nil:
		record = before
		change = Removed
	}
	for _, field := range record.Object.Fields {
		if old, now := before.shown(field), after.shown(field); old != now {
			differences = append(differences, Difference{record.Object.Name, record.VID, change, field.Name, old, now})
		}
	}
	return differences
}

func (r *Record) shown(field *model.Field) string {
	switch {
	case r.Values == nil:
		return ""
	case field.Name == model.RecordState:
		return r.State()
	}
	return r.Values[field.Index]
}
