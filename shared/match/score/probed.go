package score

import (
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tributary-mdm/tributary/shared/match/table"
)

// enoughEntities is how many of the entities with a value tell a probe all that it needs: a partner, and whether the
// two are alone.
const enoughEntities = pair + 1

// entities are some of those that have a value.
type entities struct {
	value uint32
	count int
	// first has those that come first in a random order, and last is the latest that was probed.
	first [enoughEntities]int32
	last  int32
	// orders has the place in that order of each of first.
	orders [enoughEntities]uint64
}

func (t *Training) order(row int32) uint64 { return table.Mix(t.IDs[row] + 1) }

// findEntities finds the entities that have some values.
func (s *Scorer) findEntities(key func(row int32) uint32, values []uint32, training *Training) map[uint32]*entities {
	// Most rows have none of the values and the rest have a few common ones, so a small table answers before the map.
	const slots = 1 << 15
	found := map[uint32]*entities{}
	bySlot := make([]*entities, slots)
	for _, value := range values {
		if value != 0 {
			found[value] = &entities{value: value, last: -1}
			bySlot[table.Mix(uint64(value))%slots] = found[value]
		}
	}
	for row := range int32(s.table.Rows) {
		if !training.Leads(row) {
			continue
		}
		value := key(row)
		e := bySlot[table.Mix(uint64(value))%slots]
		if e != nil && e.value != value {
			e = found[value]
		}
		if e != nil {
			e.add(row, training.order(row))
		}
	}
	return found
}

func (e *entities) add(row int32, order uint64) {
	at := min(e.count, enoughEntities)
	for at > 0 && order < e.orders[at-1] {
		at--
	}
	if at < enoughEntities {
		copy(e.first[at+1:], e.first[at:])
		copy(e.orders[at+1:], e.orders[at:])
		e.first[at] = row
		e.orders[at] = order
	}
	e.count++
}

// Probed lists, by the model's fields, the values whose other entities Survey looks for. Each is a hash that is the
// same in any table.
type Probed [][]uint64

func (f *field) probedHash(key uint32) uint64 {
	if f.Role == Place {
		return uint64(key)
	}
	return xxh3.HashString(f.text(key))
}

// Probed returns the values of a sample that Survey would probe.
func (s *Scorer) Probed(training *Training) Probed {
	sample := training.leaders()
	probed := make(Probed, len(s.model.Fields))
	for _, f := range s.all {
		key := s.probeKey(f)
		for _, row := range sample[:min(len(sample), probedRows)] {
			if value := key(row); value != 0 {
				probed[f.index] = append(probed[f.index], f.probedHash(value))
			}
		}
	}
	return probed
}

// Witness is a row that Survey may need, because it has a probed value.
type Witness struct {
	Field        int
	Value, Order uint64
	// Row is the caller's to renumber.
	Row int64
}

// Witnesses returns those of a part of the table. A table with the FirstWitnesses of every part surveys as the whole.
func (s *Scorer) Witnesses(probed Probed, training *Training) []Witness {
	var witnesses []Witness
	for _, f := range s.all {
		for key, e := range s.findEntities(s.probeKey(f), f.keysOf(probed[f.index]), training) {
			for _, row := range e.first[:min(e.count, enoughEntities)] {
				witnesses = append(witnesses, Witness{f.index, f.probedHash(key), training.order(row), int64(row)})
			}
		}
	}
	return FirstWitnesses(witnesses)
}

// keysOf is the reverse of probedHash, for the values that the table has.
func (f *field) keysOf(hashes []uint64) []uint32 {
	var keys []uint32
	if f.Role == Place {
		for _, hash := range hashes {
			keys = append(keys, uint32(hash))
		}
		return keys
	}
	wanted, short := map[uint64]bool{}, map[uint32]bool{}
	for _, hash := range hashes {
		wanted[hash] = true
		short[uint32(hash)] = true
	}
	for id, hash := range f.hashes {
		if short[hash] && wanted[f.probedHash(uint32(id))] {
			keys = append(keys, uint32(id))
		}
	}
	return keys
}

// FirstWitnesses sorts witnesses, and keeps those that are enough.
func FirstWitnesses(all []Witness) []Witness {
	slices.SortFunc(all, func(a, b Witness) int {
		return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Value, b.Value), cmp.Compare(a.Order, b.Order))
	})
	var kept []Witness
	for i, w := range all {
		if before := i - enoughEntities; before < 0 || all[before].Field != w.Field || all[before].Value != w.Value {
			kept = append(kept, w)
		}
	}
	return kept
}
