package score

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/format/column"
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
	// tallies is by field, and then by id.
	tallies                [][]idTally
	inBuildings, fullNames []Count
	// hashes and own, a row's addresses, are scratch space.
	hashes []uint32
	own    []held[address]
}

// idTally counts the entities that have a value. last is the latest of them, as its leader plus one.
type idTally struct{ entities, last uint32 }

// Count counts the values of a census's entities.
func (s *Scorer) Count(ctx context.Context, census *Census) (*Counts, error) {
	rows := census.byEntity()
	counts := &Counts{Rows: float64(len(rows)), Fields: make([]FieldCounts, len(s.model.Fields))}
	for _, size := range census.sizes {
		counts.Entities += float64(min(size, 1))
	}
	c := s.newCounter(census)
	if err := parallel.All(ctx, c.inRuns(rows, c.addValues), c.inRuns(rows, c.addCombinations)); err != nil {
		return nil, err
	}
	whole := s.table.Rows == s.table.Whole
	return counts, parallel.Each(ctx, len(s.all)+1, func(_ context.Context, i int) error {
		totals := &counts.FullNames
		if i == len(s.all) {
			totals.Counts = c.fullNames
		} else {
			field := &counts.Fields[s.all[i].index]
			*field = c.countsOf(s.all[i], c.tallies[i])
			totals = &field.Values
		}
		// Most values are rare, and of no more use.
		if whole {
			totals.settle()
		}
		return nil
	})
}

func (s *Scorer) newCounter(census *Census) *counter {
	c := &counter{Scorer: s, census: census, tallies: make([][]idTally, len(s.all))}
	for i, f := range s.all {
		if f.Role != Place {
			c.tallies[i] = column.Touched[idTally](f.texts.Len())
		}
	}
	return c
}

// inRuns returns a task that gives add a few whole entities at a time. An entity's rows are scattered in memory, so
// every field takes some of them while they are in the cache.
func (c *counter) inRuns(rows []int32, add func(rows []int32)) func(context.Context) error {
	const rowsAtOnce = 512
	return func(ctx context.Context) error {
		for len(rows) > 0 && ctx.Err() == nil {
			end := min(len(rows), rowsAtOnce)
			for end < len(rows) && c.census.leaders[rows[end]] == c.census.leaders[rows[end-1]] {
				end++
			}
			add(rows[:end])
			rows = rows[end:]
		}
		return ctx.Err()
	}
}

// addValues counts the single values of some entities, given their distinct rows with those of each together.
func (c *counter) addValues(rows []int32) {
	for i, f := range c.all {
		if f.Role == Place {
			continue
		}
		for _, row := range rows {
			entity := uint32(c.census.leaders[row]) + 1
			for _, id := range c.table.Values(row, f.Column) {
				if t := &c.tallies[i][id]; t.last != entity && f.usable(id) {
					*t = idTally{t.entities + 1, entity}
				}
			}
		}
	}
}

// addCombinations is addValues for buildings and full names.
func (c *counter) addCombinations(rows []int32) {
	if c.field(Place) != nil {
		c.inBuildings = c.appendCounts(c.inBuildings, rows, c.appendBuildings)
	}
	if c.field(Given) != nil && c.field(Family) != nil {
		c.fullNames = c.appendCounts(c.fullNames, rows, c.appendFullName)
	}
}

func (c *counter) countsOf(f *field, tallies []idTally) (counted FieldCounts) {
	if f.Role == Place {
		counted.Values.Counts = c.inBuildings
		counted.Filled = float64(len(c.inBuildings))
		return counted
	}
	for id, t := range tallies {
		if t.entities == 0 {
			continue
		}
		counted.Filled += float64(t.entities)
		if f.known != nil {
			if letter := f.text(uint32(id))[0] - 'a'; int(letter) < len(f.Letters) {
				counted.Letters[letter] += float64(t.entities)
			}
		}
		if !f.Role.identifies() {
			counted.Values.Counts = append(column.Reserve(counted.Values.Counts, 1), Count{f.hashes[id], t.entities})
		}
	}
	if f.vocabulary != nil {
		entities := make([]uint32, len(tallies))
		for id, t := range tallies {
			entities[id] = t.entities
		}
		counted.Words.Counts = f.vocabulary.count(entities)
	}
	return counted
}

// appendCounts appends a count of one for each entity and each of its hashes, which keys appends for a row.
func (c *counter) appendCounts(counts []Count, rows []int32, keys func(hashes []uint32, row int32) []uint32) []Count {
	counts = column.Reserve(counts, len(rows))
	for i, row := range rows {
		c.hashes = keys(c.hashes, row)
		if i+1 < len(rows) && c.census.leaders[rows[i+1]] == c.census.leaders[row] {
			continue
		}
		if len(c.hashes) > 1 {
			slices.Sort(c.hashes)
			c.hashes = slices.Compact(c.hashes)
		}
		for _, hash := range c.hashes {
			if hash != 0 {
				counts = append(counts, Count{hash, 1})
			}
		}
		c.hashes = c.hashes[:0]
	}
	return counts
}

func (c *counter) appendBuildings(hashes []uint32, row int32) []uint32 {
	c.own = c.appendAddresses(c.own[:0], row)
	for i := range c.own {
		hashes = append(hashes, c.building(&c.own[i].value))
	}
	return hashes
}

func (c *counter) appendFullName(hashes []uint32, row int32) []uint32 {
	given := c.table.First(row, c.field(Given).Column)
	family := c.table.First(row, c.field(Family).Column)
	if given == 0 || family == 0 {
		return hashes
	}
	return append(hashes, c.fullName(given, family))
}
