package match

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/match/block"
	"github.com/tributary-mdm/tributary/shared/match/cluster"
	"github.com/tributary-mdm/tributary/shared/match/score"
	"github.com/tributary-mdm/tributary/shared/match/table"
	"github.com/tributary-mdm/tributary/shared/match/wire"
)

// Edges are scored pairs that may match, by country. Their rows are known by number.
type Edges map[string][]Edge

// Edge is one such pair.
type Edge struct {
	Pair cluster.Pair
	// Anchors are those of its rows, and Groups the data groups in which it was found.
	Anchors [2]int32
	Groups  []int
}

// Score compares the pairs of a bundle, given the rows that it wanted.
func (d *Division) Score(ctx context.Context, bundle *Blocks, wanted []*Part) (Edges, Findings, error) {
	rows, err := d.join(ctx, wanted)
	if err != nil {
		return nil, nil, err
	}
	edges, findings := Edges{}, Findings{}
	for _, r := range rows.filled() {
		c := d.withEntities(r)
		keyer := block.NewKeyer(c.table, d.Matcher.names(c.code))
		listed := bundle.of(r.code).byGroup(r, len(c.learned.Groups))
		if c.plan, err = block.Resume(ctx, keyer, c.blockRequest(d.Options.Mode), listed); err != nil {
			return nil, nil, err
		}
		pairs, err := c.score(ctx, 0, 1)
		if err != nil {
			return nil, nil, err
		}
		for _, pair := range pairs {
			edge := Edge{pair, [2]int32{r.anchors[pair.A], r.anchors[pair.B]}, c.plan.Shared(nil, pair.A, pair.B)}
			edge.Pair.A = r.numbers[min(pair.A, pair.B)]
			edge.Pair.B = r.numbers[max(pair.A, pair.B)]
			edges[r.code] = append(edges[r.code], edge)
		}
		findings[r.code] = &Finding{Statistics: c.plan.Statistics}
	}
	return edges, findings, nil
}

// byGroup lists the blocks by the positions of their rows.
func (b *countryBlocks) byGroup(r *partRows, groups int) []block.Listed {
	listed := make([]block.Listed, groups)
	var rows []int32
	members := b.members
	for i, size := range b.sizes {
		rows = rows[:0]
		for _, ref := range members[:size] {
			rows = append(rows, r.find(int32(ref)))
		}
		listed[b.groups[i]].Add(rows...)
		members = members[size:]
	}
	return listed
}

// Ends lists the two anchors of each edge in turn.
func (e Edges) Ends() []int32 {
	var ends []int32
	for _, code := range slices.Sorted(maps.Keys(e)) {
		for _, edge := range e[code] {
			ends = append(ends, edge.Anchors[:]...)
		}
	}
	return ends
}

// Components finds which rows must be clustered together.
type Components struct {
	sets      cluster.Forest
	connected []bool
}

// NewComponents returns those of so many rows, none of them connected yet.
func NewComponents(rows int) *Components {
	return &Components{cluster.Forest(table.Upto(rows)), make([]bool, rows)}
}

// Connect takes some Ends.
func (c *Components) Connect(ends []int32) {
	for pair := range slices.Chunk(ends, 2) {
		c.sets[c.sets.Find(pair[0])] = c.sets.Find(pair[1])
		c.connected[pair[0]] = true
		c.connected[pair[1]] = true
	}
}

// Batches gives each anchor that is connected its batch, counted from 1.
type Batches []uint16

// Pass writes or reads the batches.
func (b *Batches) Pass(s *wire.Stream) { wire.List(s, (*[]uint16)(b)) }

// Batches divides the components.
func (d *Division) Batches(c *Components) Batches {
	batches := make(Batches, len(c.sets))
	for row, connected := range c.connected {
		if connected {
			batches[row] = uint16(1 + score.PartOf(uint32(c.sets.Find(int32(row))), d.Parts))
		}
	}
	return batches
}

// RowsByBatch lists a home's rows for their batches. A row in none matches nothing, and nothing is decided about it.
func (d *Division) RowsByBatch(home *Part, batches Batches) *Spread {
	spread := &Spread{}
	for _, r := range home.countries {
		byBatch := make([][]int32, d.Parts)
		for row, anchor := range r.anchors {
			batch := int(batches[anchor]) - 1
			if batch < 0 && r.facts[row]&needsDeciding != 0 {
				batch = score.PartOf(uint32(anchor), d.Parts)
			}
			if batch >= 0 {
				byBatch[batch] = append(byBatch[batch], int32(row))
			}
		}
		spread.countries = append(spread.countries, spreadRows{partRows: r, byReceiver: byBatch})
	}
	return spread
}

// EdgesByBatch divides edges among their batches.
func (d *Division) EdgesByBatch(edges []Edges, batches Batches) []Edges {
	byBatch := make([]Edges, d.Parts)
	for batch := range byBatch {
		byBatch[batch] = Edges{}
	}
	for _, byCountry := range edges {
		for code, some := range byCountry {
			for _, edge := range some {
				own := byBatch[batches[edge.Anchors[0]]-1]
				own[code] = append(own[code], edge)
			}
		}
	}
	return byBatch
}

// Batch is the Result for some components, whose rows it numbers from zero.
type Batch struct {
	*Result
	// Numbers are the rows' in the whole job. The first Incoming are incoming rows.
	Numbers  []int32
	Incoming int
	// VIDs, Contributions and Sides say where each of the others came from.
	VIDs, Contributions, Sides column.Ints
}

// Cluster solves one batch.
func (d *Division) Cluster(ctx context.Context, sent []*Part, edges []Edges) (*Batch, error) {
	rows, err := d.join(ctx, sent)
	if err != nil {
		return nil, err
	}
	batch, p, pairs := &Batch{}, d.prepared(), &Pairs{}
	for _, r := range rows.countries {
		batch.Numbers = append(batch.Numbers, r.numbers...)
		batch.Incoming += len(r.numbers) - len(r.where(r.is(isStored)))
	}
	slices.Sort(batch.Numbers)
	p.rows = len(batch.Numbers)
	for _, list := range []*column.Ints{&batch.VIDs, &batch.Contributions, &batch.Sides} {
		*list = make(column.Ints, p.rows-batch.Incoming)
	}
	// Countries with no rows here stay, so that every batch lists the same data groups.
	for _, r := range rows.countries {
		c := d.withEntities(r)
		r.restoreCensus(c)
		batch.renumber(c, r)
		p.countries = append(p.countries, c)
		pairs.byCountry = append(pairs.byCountry, r.recall(c, edges))
	}
	batch.Result, err = p.Cluster(ctx, pairs)
	return batch, err
}

// restoreCensus is the reverse of noteCensus.
func (r *partRows) restoreCensus(c *country) {
	for _, row := range r.where(r.is(isRepeat)) {
		c.entities.MarkRepeat(row)
	}
	c.copies = r.where(r.is(isCopy))
	for _, row := range c.copies {
		c.originals = append(c.originals, r.find(r.anchors[row]))
	}
}

// renumber gives a country's rows their numbers in the batch, and notes where they came from.
func (b *Batch) renumber(c *country, r *partRows) {
	c.numbers = make([]int32, len(r.numbers))
	for row, number := range r.numbers {
		at, _ := slices.BinarySearch(b.Numbers, number)
		c.numbers[row] = int32(at)
		if stored := at - b.Incoming; stored >= 0 {
			b.VIDs[stored] = r.vids[row]
			b.Contributions[stored] = r.contributions[row]
			b.Sides[stored] = int64(c.side(int32(row)))
		}
	}
}

// recall returns a country's distinct pairs, and gives it a plan that knows their data groups.
func (r *partRows) recall(c *country, edges []Edges) []cluster.Pair {
	var pairs []cluster.Pair
	listed := make([]block.Listed, len(c.learned.Groups))
	for _, some := range edges {
		for _, edge := range some[r.code] {
			pair := edge.Pair
			pair.A = r.find(pair.A)
			pair.B = r.find(pair.B)
			pairs = append(pairs, pair)
			for _, group := range edge.Groups {
				listed[group].Add(pair.A, pair.B)
			}
		}
	}
	c.plan = block.Recall(len(r.numbers), listed)
	slices.SortFunc(pairs, func(x, y cluster.Pair) int { return cmp.Or(cmp.Compare(x.A, y.A), cmp.Compare(x.B, y.B)) })
	return slices.CompactFunc(pairs, func(x, y cluster.Pair) bool { return x.A == y.A && x.B == y.B })
}

// GroupCounts returns what all the findings say of the data groups. Each batch's Matches belong with it.
func (d *Division) GroupCounts(findings Findings) *GroupCounts {
	counts := &GroupCounts{}
	for _, code := range d.codes() {
		c := d.settings(code)
		for group, number := range counts.number(c) {
			counts.Blocks[number].Add(findings[code].Statistics[group])
		}
		counts.Seeking += d.Extents[code].Seeking
	}
	return counts
}
