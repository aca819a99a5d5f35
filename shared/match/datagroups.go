package match

import (
	"slices"
	"time"

	"github.com/tributary-mdm/tributary/shared/match/block"
	"github.com/tributary-mdm/tributary/shared/match/cluster"
)

// DataGroup describes one data group and what it did.
type DataGroup struct {
	Fields []string
	// Blocks counts distinct keys, and Oversized those that had to be split.
	Blocks, Oversized int
	// Pairs counts the pairs in its blocks.
	Pairs int64
	// Source and Master are the sizes of blocks in the rows being matched and in the others.
	Source, Master Sizes
	SearchTime     time.Duration
	// Matched, Unmatched and Outside count the rows being matched that found their
	// match in this group, that were in it but did not, and that were not in it.
	Matched, Unmatched, Outside int
}

// Sizes summarises the sizes of blocks.
type Sizes = block.Sizes

// GroupCounts is what is behind a job's DataGroups. Those of different countries with the same fields are one.
type GroupCounts struct {
	// Fields, Blocks and Matched are by data group.
	Fields  [][]string
	Blocks  []block.Statistics
	Matched []int
	Seeking int
}

// number returns the number of each of a country's groups, adding those that are new.
func (g *GroupCounts) number(c *country) []int {
	numbers := make([]int, len(c.learned.Groups))
	for i, group := range c.learned.Groups {
		fields := c.policy.groupFields(group)
		numbers[i] = slices.IndexFunc(g.Fields, func(other []string) bool { return slices.Equal(fields, other) })
		if numbers[i] < 0 {
			numbers[i] = len(g.Fields)
			g.Fields = append(g.Fields, fields)
			g.Blocks = append(g.Blocks, block.Statistics{})
			g.Matched = append(g.Matched, 0)
		}
	}
	return numbers
}

// Add includes other counts of the same job.
func (g *GroupCounts) Add(other *GroupCounts) {
	for i := range other.Fields {
		g.Blocks[i].Add(other.Blocks[i])
		g.Matched[i] += other.Matched[i]
	}
	g.Seeking += other.Seeking
}

// DataGroups lists the data groups of every country, in the configuration's order.
func (g *GroupCounts) DataGroups() []DataGroup {
	groups := make([]DataGroup, len(g.Fields))
	for i, total := range g.Blocks {
		groups[i] = DataGroup{
			Fields: g.Fields[i], Blocks: total.Blocks, Oversized: total.Oversized, Pairs: total.Pairs,
			Source: total.Seeking.Sizes(), Master: total.Others.Sizes(), SearchTime: total.Time,
			Matched: g.Matched[i], Unmatched: total.Placed - g.Matched[i], Outside: g.Seeking - total.Placed,
		}
	}
	return groups
}

// groupIndex numbers the data groups of all countries.
type groupIndex struct {
	fields [][]string
	// numbers gives the number of each country's groups.
	numbers [][]int
	// places tells, by country and group, whether a row is in it.
	places [][]func(row int32) bool
}

func newGroupIndex(p *Prepared) *groupIndex {
	index, all := &groupIndex{places: make([][]func(int32) bool, len(p.countries))}, &GroupCounts{}
	for i, c := range p.countries {
		index.numbers = append(index.numbers, all.number(c))
		for _, group := range c.learned.Groups {
			index.places[i] = append(index.places[i], block.Places(c.table, group))
		}
	}
	index.fields = all.Fields
	return index
}

// GroupFields returns the Fields of the job's GroupCounts.
func (r *Result) GroupFields() [][]string { return r.groups.fields }

// Matches counts what each data group matched, and the copies that it would have held.
func (r *Result) Matches() *GroupCounts {
	counts := &GroupCounts{}
	for i, c := range r.prepared.countries {
		numbers := counts.number(c)
		for group, count := range c.matchedByGroup(r.solved[i]) {
			copies := c.copiesIn(r.groups.places[i][group])
			counts.Blocks[numbers[group]].Placed += copies
			counts.Matched[numbers[group]] += count + copies
		}
	}
	return counts
}

// DataGroups lists those of a job that was not divided.
func (r *Result) DataGroups() []DataGroup {
	counts := r.Matches()
	for i, c := range r.prepared.countries {
		for group, number := range r.groups.numbers[i] {
			counts.Blocks[number].Add(c.plan.Statistics[group])
		}
		for _, seeking := range c.seeking {
			if seeking {
				counts.Seeking++
			}
		}
	}
	return counts.DataGroups()
}

// matchedByGroup counts, for each data group, the seeking rows whose best match it holds.
func (c *country) matchedByGroup(solved *cluster.Result) []int {
	best, counted := make([]block.Pair, 0, len(solved.Links)+len(solved.Suspects)), make([]bool, c.table.Rows)
	for _, row := range c.copies {
		counted[row] = true
	}
	for _, pairs := range [][]cluster.Pair{solved.Links, solved.Suspects} {
		for _, pair := range pairs {
			if !counted[pair.A] && c.seeking[pair.A] {
				counted[pair.A] = true
				best = append(best, block.Pair{A: pair.A, B: pair.B})
			}
		}
	}
	best = slices.DeleteFunc(best, func(pair block.Pair) bool { return !c.metInBlocks(pair.A, pair.B) })
	return c.plan.CountShared(best)
}

// metInBlocks is false for two rows of one stored record, which are compared whatever blocks they share.
func (c *country) metInBlocks(a, b int32) bool { return !c.asStored.Same(a, b) }

// copiesIn counts the copies that a data group would hold, and match, had they not been set aside.
func (c *country) copiesIn(places func(row int32) bool) int {
	count := 0
	for _, row := range c.copies {
		if places(row) {
			count++
		}
	}
	return count
}

// Mark says how a row stands to a data group, as match logs show it.
type Mark string

// The marks.
const (
	Outside Mark = "(-)"
	Placed  Mark = "(X)"
	Matched Mark = "(M)"
)

// Marks returns a mark per data group for a link's row.
func (r *Result) Marks(link Link) []Mark {
	marks := slices.Repeat([]Mark{Outside}, len(r.groups.fields))
	i, row := r.prepared.locate(link.Row)
	_, other := r.prepared.locate(link.Other)
	c := r.prepared.countries[i]
	placed := Placed
	if link.Rule == IdenticalRule {
		placed = Matched
	}
	for group, places := range r.groups.places[i] {
		if places(row) {
			marks[r.groups.numbers[i][group]] = placed
		}
	}
	if !c.metInBlocks(row, other) {
		return marks
	}
	for _, group := range c.plan.Shared(make([]int, 0, 16), row, other) {
		marks[r.groups.numbers[i][group]] = Matched
	}
	return marks
}
