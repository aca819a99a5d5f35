package score

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/match/compare"
)

// probedRows is how many rows are paired with another that shares a value, for each field.
const probedRows = 2000

// Survey learns what needs counts but no pairs of duplicates, and so can run while the blocks are made: how often
// strangers are alike.
func (s *Scorer) Survey(ctx context.Context, training *Training) error {
	sample := training.leaders()
	training.probes = make([]probes, len(s.all))
	return parallel.Each(ctx, len(s.all)+1, func(_ context.Context, i int) error {
		if i == 0 {
			s.measureChances(sample)
		} else {
			training.probes[i-1] = s.probe(s.all[i-1], sample[:min(len(sample), probedRows)], training)
		}
		return nil
	})
}

// leaders returns the rows of the sample that stand for their entities.
func (t *Training) leaders() []int32 {
	return slices.DeleteFunc(slices.Clone(t.Sample), func(row int32) bool { return !t.Leads(row) })
}

// measureChances finds how often rows, in no particular order, compare at each level.
func (s *Scorer) measureChances(sample []int32) {
	const wanted = 15_000
	all, rare := make([]byLevel, len(s.fields)), make([]byLevel, len(s.fields))
	c, pairs := s.Comparer(), 0
	var a, b Profile
	for gap := 1; gap < len(sample) && pairs < wanted; gap++ {
		for i, row := range sample[gap:] {
			s.Describe(&a, row)
			s.Describe(&b, sample[i])
			c.gather(&a, &b)
			for j, e := range c.evidence {
				all[j][e.level]++
				if e.rarer < 1 {
					rare[j][e.level]++
				}
			}
			pairs++
		}
	}
	for i, f := range s.fields {
		compared := max(1, all[i].total())
		for level := exact; level < compare.Levels; level++ {
			// A lone hit may be a duplicate, and would stand for too many pairs.
			f.Chance[level] = max(0, all[i][level]-1) / compared
			f.RareChance[level] = max(0, rare[i][level]-1) / compared
		}
	}
}

// probes are pairs of entities that share a field's value. Those that prove to be strangers show what else
// strangers then share, and how often a rare value is shared at all.
type probes struct {
	pairs []observation
	// alone is set for each pair whose value no third entity has.
	alone []bool
	// rare counts the probed rows whose value at most one other entity has.
	rare int
}

func (s *Scorer) probe(f *field, sample []int32, training *Training) probes {
	key := s.probeKey(f)
	values := make([]uint32, len(sample))
	for i, row := range sample {
		values[i] = key(row)
	}
	found := s.findEntities(key, values, training)
	var p probes
	o := s.newObserver()
	for _, row := range sample {
		h := found[key(row)]
		if h == nil {
			continue
		}
		if h.count <= pair {
			p.rare++
		}
		partner := h.last
		if partner < 0 {
			partner = h.first[0]
		}
		if partner == row {
			partner = h.first[1]
		}
		h.last = row
		if h.count > 1 {
			p.pairs = append(p.pairs, o.observe(row, partner, 1))
			p.alone = append(p.alone, h.count == pair)
		}
	}
	return p
}

// probeKey returns a function that gives a row's value, or zero.
func (s *Scorer) probeKey(f *field) func(row int32) uint32 {
	if f.Role != Place {
		return func(row int32) uint32 {
			if id := s.table.First(row, f.Column); f.usable(id) {
				return id
			}
			return 0
		}
	}
	var addresses []held[address]
	return func(row int32) uint32 {
		addresses = s.appendAddresses(addresses[:0], row)
		if len(addresses) == 0 {
			return 0
		}
		return s.building(&addresses[0].value)
	}
}
