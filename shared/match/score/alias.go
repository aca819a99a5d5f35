package score

import (
	"cmp"
	"slices"
)

// countAliases counts the unlike given names that turn up under one NPI or identifier.
func (s *Scorer) countAliases(found *Identifiers, holders *Holders) {
	anchor, given := cmp.Or(s.field(NPI), s.field(Identifier)), s.field(Given)
	if anchor == nil || given == nil {
		return
	}
	found.Given = given.index
	shared := NewFrequencies(slices.Clone(found.Shared[anchor.index]))
	for id, names := range s.namesByAnchor(anchor, given, holders) {
		if shared.count(anchor.hashes[id]) > 0 {
			continue
		}
		for i, x := range names {
			for _, y := range names[:i] {
				if s.names.Given(given.name(x), given.name(y)) < partial {
					continue
				}
				found.AllNames++
				if !given.initials[x] && !given.initials[y] {
					found.Names[given.aliasKey(x, y)]++
				}
			}
		}
	}
}

// learnAliases finds the pairs that turn up far more often than wrong names would: the nicknames that the table lacks.
func (m *Model) learnAliases(found *Identifiers) {
	const leastTimes, overChance = 1.9, 20
	for key, count := range found.Names {
		given := &m.Fields[found.Given]
		share := func(hash uint32) float64 { return float64(given.Values.others(hash)+pair) / given.Filled }
		chance := 2 * found.AllNames * share(uint32(key>>32)) * share(uint32(key))
		if count >= leastTimes+overChance*chance {
			m.Aliases = append(m.Aliases, key)
		}
	}
	slices.Sort(m.Aliases)
}

// namesByAnchor lists, sorted, the given names under each identifier that has a few.
func (s *Scorer) namesByAnchor(anchor, given *field, holders *Holders) map[uint32][]uint32 {
	const mostNames = 8
	first, names := make([]uint32, anchor.texts.Len()), map[uint32][]uint32{}
	for _, row := range holders.Rows {
		id, name := s.table.First(row, anchor.Column), s.table.First(row, given.Column)
		switch {
		case name == 0 || !holders.has(anchor, id):
		case first[id] == 0:
			first[id] = name
		case first[id] != name:
			names[id] = append(names[id], first[id], name)
		}
	}
	for id, list := range names {
		slices.Sort(list)
		names[id] = slices.Compact(list)
		if len(names[id]) > mostNames {
			delete(names, id)
		}
	}
	return names
}

func (v *values) aliasKey(a, b uint32) uint64 {
	x, y := v.hashes[a], v.hashes[b]
	return uint64(min(x, y))<<32 | uint64(max(x, y))
}

// markAliases notes which names have a learned alias, so that most comparisons need not look.
func (s *Scorer) markAliases() {
	given := s.field(Given)
	if given == nil || len(s.model.Aliases) == 0 {
		return
	}
	hashes := map[uint32]bool{}
	for _, key := range s.model.Aliases {
		hashes[uint32(key)] = true
		hashes[uint32(key>>32)] = true
	}
	given.aliased = make([]bool, len(given.hashes))
	for id, hash := range given.hashes {
		given.aliased[id] = hashes[hash]
	}
}

func (s *Scorer) aliases(f *field, x, y uint32) bool {
	if f.aliased == nil || !f.aliased[x] || !f.aliased[y] {
		return false
	}
	_, found := slices.BinarySearch(s.model.Aliases, f.aliasKey(x, y))
	return found
}
