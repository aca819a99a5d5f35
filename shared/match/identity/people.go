package identity

import (
	"cmp"
	"slices"

	"github.com/tributary-mdm/tributary/shared/lang/normal"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// maxCompared bounds how many of a person's descriptions each further one is compared with.
const maxCompared = 16

// People divides a record's active keys among the people, or organisations, that they describe. A sound record
// has one. The oldest key's person is first.
func (c *Comparer) People(e *record.Entity) [][]record.Key {
	var people [][]record.Key
	var described [][]Identity
	personOf := map[Identity]int{}
	for _, source := range activeSources(e) {
		id := OfSource(e, source)
		person, known := personOf[id]
		if !known {
			person = slices.IndexFunc(described, func(ids []Identity) bool { return !c.conflicts(id, ids) })
			if person < 0 {
				person = len(people)
				people = append(people, nil)
				described = append(described, nil)
			}
			personOf[id] = person
			described[person] = append(described[person], id)
		}
		people[person] = append(people[person], source.Key)
	}
	return people
}

// Unchanged reports whether a record's active keys say of who it is just what they said before.
func Unchanged(before, after *record.Entity) bool {
	return slices.EqualFunc(activeSources(before), activeSources(after), func(a, b *record.Contribution) bool {
		return a.ID == b.ID && OfSource(before, a) == OfSource(after, b)
	})
}

func activeSources(e *record.Entity) []*record.Contribution {
	var active []*record.Contribution
	for i := range e.Sources {
		if c := &e.Sources[i]; c.Key.Value != "" && !c.Deactivated() {
			active = append(active, c)
		}
	}
	slices.SortFunc(active, func(a, b *record.Contribution) int { return cmp.Compare(a.ID, b.ID) })
	return active
}

// conflicts reports whether an identity has another NPI than one of a person's, or is plainly someone else.
func (c *Comparer) conflicts(id Identity, person []Identity) bool {
	in := country{normal.For(id.Country)}
	return slices.ContainsFunc(person[:min(len(person), maxCompared)], func(other Identity) bool {
		return in.identifiersDiffer(id.NPI, other.NPI) || c.PlainlyDifferent(id, other)
	})
}
