package score

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/match/compare"
)

// Identifiers is what the rows that share an identifier show. Those of different values add up.
type Identifiers struct {
	// Shared lists, by the model's fields, the values that more than two plainly different people or organisations have.
	Shared [][]Count
	// Names counts, by alias key, the pairs of unlike given names under one identifier, and AllNames counts those
	// with an initial too. Given is their field's position in the model.
	Names    map[uint64]float64
	AllNames float64
	Given    int
}

// Add includes what other values show.
func (found *Identifiers) Add(other *Identifiers) {
	if found.Shared == nil {
		found.Shared = make([][]Count, len(other.Shared))
		found.Names = map[uint64]float64{}
	}
	for i, shared := range other.Shared {
		found.Shared[i] = append(found.Shared[i], shared...)
	}
	for key, times := range other.Names {
		found.Names[key] += times
	}
	found.AllNames += other.AllNames
	found.Given = max(found.Given, other.Given)
}

// NoteShared adds the identifiers that strangers share to the model, and reports whether there were any.
// A load that is too small to train on may still bring a group's NPI.
func (m *Model) NoteShared(found *Identifiers) (changed bool) {
	for i, shared := range found.Shared {
		if len(shared) > 0 {
			m.Fields[i].Values = NewFrequencies(slices.Concat(shared, m.Fields[i].Values.counts()))
			changed = true
		}
	}
	return changed
}

// IdentityColumns lists the columns that Identify reads.
func (m *Model) IdentityColumns() []int {
	var columns []int
	for _, w := range m.Fields {
		if !w.NotEvidence && (w.Role.identifies() || w.Role.name()) {
			columns = append(columns, w.Column)
		}
	}
	return columns
}

// AppendIdentifiers appends the hashes of a row's identifiers.
func (s *Scorer) AppendIdentifiers(hashes []uint32, row int32) []uint32 {
	for _, f := range s.fields {
		if !f.Role.identifies() {
			continue
		}
		for _, id := range s.table.Values(row, f.Column) {
			if f.usable(id) {
				hashes = append(hashes, f.hashes[id])
			}
		}
	}
	return hashes
}

// Holders are distinct rows, among which are all that have some identifiers.
type Holders struct {
	Rows []int32
	// IDs orders the table's rows whatever their position.
	IDs []uint64
	// The identifiers are those that PartOf gives to Part.
	Part, Parts int
}

func (h *Holders) has(f *field, id uint32) bool {
	return f.usable(id) && (h.Parts == 1 || PartOf(f.hashes[id], h.Parts) == h.Part)
}

// Identify looks at the rows that share identifiers.
func (s *Scorer) Identify(holders Holders) *Identifiers {
	found := &Identifiers{Shared: make([][]Count, len(s.model.Fields)), Names: map[uint64]float64{}}
	for _, f := range s.fields {
		if f.Role.identifies() {
			found.Shared[f.index] = s.sharedByStrangers(f, &holders)
		}
	}
	s.countAliases(found, &holders)
	return found
}

func (s *Scorer) sharedByStrangers(f *field, holders *Holders) []Count {
	rows := make([]uint32, f.texts.Len())
	for _, row := range holders.Rows {
		for _, id := range s.table.Values(row, f.Column) {
			rows[id]++
		}
	}
	byID := map[uint32][]int32{}
	for _, row := range holders.Rows {
		for _, id := range s.table.Values(row, f.Column) {
			if rows[id] > pair && holders.has(f, id) {
				byID[id] = append(byID[id], row)
			}
		}
	}
	var shared []Count
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		slices.SortFunc(byID[id], func(a, b int32) int { return cmp.Compare(holders.IDs[a], holders.IDs[b]) })
		var strangers []int32
		for _, row := range byID[id] {
			namesake := func(other int32) bool { return !s.otherName(row, other) }
			if len(strangers) <= pair && s.named(row) && !slices.ContainsFunc(strangers, namesake) {
				strangers = append(strangers, row)
			}
		}
		if len(strangers) > pair {
			shared = append(shared, Count{f.hashes[id], rows[id]})
		}
	}
	return shared
}

// nameOf returns a row's first value in a role, or nothing.
func (s *Scorer) nameOf(row int32, role Role) string {
	f := s.field(role)
	if f == nil {
		return ""
	}
	return f.text(s.table.First(row, f.Column))
}

func (s *Scorer) named(row int32) bool {
	return s.nameOf(row, Given) != "" || s.nameOf(row, Family) != "" || s.nameOf(row, Organisation) != ""
}

// otherName reports whether two rows have plainly different names.
func (s *Scorer) otherName(a, b int32) bool {
	if s.ofOrganisations {
		return s.names.OtherOrganisations(s.nameOf(a, Organisation), s.nameOf(b, Organisation))
	}
	return s.names.OtherPeople(s.person(a), s.person(b))
}

func (s *Scorer) person(row int32) compare.Person {
	return compare.Person{Given: s.nameOf(row, Given), Middle: s.nameOf(row, Middle), Family: s.nameOf(row, Family)}
}
