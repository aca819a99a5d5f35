package score

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/match/table"
)

// Counts says how common values are. Those of censuses that have no entity in common add up.
type Counts struct {
	// Rows and Entities are as in a Model, and so is the order of Fields.
	Rows, Entities float64
	Fields         []FieldCounts
	FullNames      Totals
}

// FieldCounts is the part of Weights that is counted.
type FieldCounts struct {
	Filled        float64
	Letters       [26]float64
	Values, Words Totals
}

// totals lists all of them, in a fixed order.
func (c *Counts) totals() []*Totals {
	all := []*Totals{&c.FullNames}
	for i := range c.Fields {
		all = append(all, &c.Fields[i].Values, &c.Fields[i].Words)
	}
	return all
}

// Add includes other counts.
func (c *Counts) Add(other *Counts) {
	c.Rows += other.Rows
	c.Entities += other.Entities
	if c.Fields == nil {
		c.Fields = make([]FieldCounts, len(other.Fields))
	}
	for i := range other.Fields {
		c.Fields[i].Filled += other.Fields[i].Filled
		addTo(c.Fields[i].Letters[:], other.Fields[i].Letters[:])
	}
	own := c.totals()
	for i, totals := range other.totals() {
		own[i].add(totals)
	}
}

// Divide returns counts that add up to these, with each value in the part that PartOf gives it.
func (c *Counts) Divide(parts int) []Counts {
	divided := make([]Counts, parts)
	divided[0] = Counts{Rows: c.Rows, Entities: c.Entities}
	totals := make([][]*Totals, parts)
	for i := range divided {
		divided[i].Fields = make([]FieldCounts, len(c.Fields))
		totals[i] = divided[i].totals()
	}
	for i, f := range c.Fields {
		divided[0].Fields[i] = FieldCounts{Filled: f.Filled, Letters: f.Letters}
	}
	for i, own := range c.totals() {
		*totals[0][i] = Totals{Entities: own.Entities, Others: own.Others}
		for _, count := range own.Counts {
			into := totals[PartOf(count.Hash, parts)][i]
			into.Counts = append(into.Counts, count)
		}
	}
	return divided
}

// PartOf returns the part that deals with the value that has some hash.
func PartOf(hash uint32, parts int) int { return int(table.Mix(uint64(hash)) % uint64(parts)) }

// Settle keeps only the counts that a model could use. No more may be added for the same values.
func (c *Counts) Settle() {
	for _, totals := range c.totals() {
		totals.settle()
	}
}

// Learn fills in a new model's frequencies and aliases.
func (m *Model) Learn(counts *Counts, identifiers *Identifiers) {
	m.Rows = counts.Rows
	m.Entities = counts.Entities
	m.FullNames = counts.FullNames.frequencies()
	for i := range counts.Fields {
		w, counted := &m.Fields[i], &counts.Fields[i]
		w.Filled = counted.Filled
		w.Letters = counted.Letters
		w.Values = counted.Values.frequencies()
		w.Words = counted.Words.frequencies()
	}
	m.NoteShared(identifiers)
	m.learnAliases(identifiers)
}

// counter counts a table's values by the entities of a census.
type counter struct {
	*Scorer
	census *Census
	// rows has the distinct rows, those of each entity together.
	rows []int32
}

// Count counts the values of a census's entities.
func (s *Scorer) Count(ctx context.Context, census *Census) (*Counts, error) {
	c := counter{s, census, census.byEntity()}
	counts := &Counts{Rows: float64(len(c.rows)), Fields: make([]FieldCounts, len(s.model.Fields))}
	for _, size := range census.sizes {
		counts.Entities += float64(min(size, 1))
	}
	whole := s.table.Rows == s.table.Whole
	return counts, parallel.Each(ctx, len(s.all)+1, func(_ context.Context, i int) error {
		totals := &counts.FullNames
		if i == len(s.all) {
			totals.Counts = c.countFullNames()
		} else {
			field := &counts.Fields[s.all[i].index]
			*field = c.countField(s.all[i])
			totals = &field.Values
		}
		// Most values are rare, and of no more use.
		if whole {
			totals.settle()
		}
		return nil
	})
}

// entitiesByID counts the entities that have each of a field's values.
func (c counter) entitiesByID(f *field) []uint32 {
	type tally struct{ entities, last uint32 }
	tallies := make([]tally, f.texts.Len())
	for _, row := range c.rows {
		entity := uint32(c.census.leaders[row]) + 1
		for _, id := range c.table.Values(row, f.Column) {
			if t := &tallies[id]; t.last != entity && f.usable(id) {
				*t = tally{t.entities + 1, entity}
			}
		}
	}
	entities := make([]uint32, len(tallies))
	for id, t := range tallies {
		entities[id] = t.entities
	}
	return entities
}

func (c counter) countField(f *field) (counted FieldCounts) {
	if f.Role == Place {
		counted.Values.Counts = c.countBuildings()
		counted.Filled = float64(len(counted.Values.Counts))
		return counted
	}
	entities := c.entitiesByID(f)
	for id, count := range entities {
		if count == 0 {
			continue
		}
		counted.Filled += float64(count)
		if letter := f.text(uint32(id))[0] - 'a'; f.known != nil && int(letter) < len(f.Letters) {
			counted.Letters[letter] += float64(count)
		}
		if !f.Role.identifies() {
			counted.Values.Counts = append(counted.Values.Counts, Count{f.hashes[id], count})
		}
	}
	if f.vocabulary != nil {
		counted.Words.Counts = f.vocabulary.count(entities)
	}
	return counted
}

// countKeys counts the entities that have each of some hashes, which keys appends for a row.
func (c counter) countKeys(keys func(hashes []uint32, row int32) []uint32) []Count {
	counts := make([]Count, 0, len(c.rows))
	var hashes []uint32
	for i, row := range c.rows {
		hashes = keys(hashes, row)
		if i+1 < len(c.rows) && c.census.leaders[c.rows[i+1]] == c.census.leaders[row] {
			continue
		}
		slices.Sort(hashes)
		for _, hash := range slices.Compact(hashes) {
			if hash != 0 {
				counts = append(counts, Count{hash, 1})
			}
		}
		hashes = hashes[:0]
	}
	return counts
}

func (c counter) countBuildings() []Count {
	var addresses []held[address]
	return c.countKeys(func(hashes []uint32, row int32) []uint32 {
		addresses = c.appendAddresses(addresses[:0], row)
		for i := range addresses {
			hashes = append(hashes, c.building(&addresses[i].value))
		}
		return hashes
	})
}

func (c counter) countFullNames() []Count {
	given, family := c.field(Given), c.field(Family)
	if given == nil || family == nil {
		return nil
	}
	return c.countKeys(func(hashes []uint32, row int32) []uint32 {
		x, y := c.table.First(row, given.Column), c.table.First(row, family.Column)
		if x == 0 || y == 0 {
			return hashes
		}
		return append(hashes, c.fullName(x, y))
	})
}
