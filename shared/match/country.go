package match

import (
	"cmp"
	"slices"
	"sync"

	"github.com/tributary-mdm/tributary/shared/match/block"
	"github.com/tributary-mdm/tributary/shared/match/cluster"
	"github.com/tributary-mdm/tributary/shared/match/score"
	"github.com/tributary-mdm/tributary/shared/match/table"
	"github.com/tributary-mdm/tributary/shared/match/wire"
)

// country is one country's rows, numbered from zero.
type country struct {
	code  string
	table *table.Table
	// numbers gives each row's number in the whole Input.
	numbers []int32
	ids     []uint64
	// passes says, by filter and row, whether the row's master record passes.
	passes   [][]bool
	entities cluster.Entities
	// asStored is what entities was before clustering took any rows out.
	asStored cluster.Entities
	// seeking marks the rows that look for a match.
	seeking []bool
	// copies lists the incoming rows that are left out of the blocks, and originals the row that stands for each.
	copies, originals []int32
	plan              *block.Plan
	learned           learned
	// whole is set if these are all the country's rows, to train on.
	whole bool

	// The rest is not passed between stages.
	policy     *policy
	stored     []storedRow
	scorer     *score.Scorer
	thresholds score.Thresholds
	// evidence names the scorer's fields that have values.
	evidence   []string
	explainers *sync.Pool
}

// pass writes or reads the country.
func (c *country) pass(s *wire.Stream) {
	wire.Value(s, &c.code)
	c.table.Pass(s)
	wire.List(s, &c.numbers)
	wire.List(s, &c.ids)
	wire.Each(s, &c.passes, wire.List)
	c.entities.Pass(s)
	wire.List(s, &c.seeking)
	wire.List(s, &c.copies)
	wire.List(s, &c.originals)
	c.plan.Pass(s)
	wire.Value(s, &c.learned)
	wire.Value(s, &c.whole)
}

// storedRow is a row of the hub or the directory.
type storedRow struct {
	row               int32
	directory, master bool
	hold              Hold
	vid               int64
}

// falseFirst orders two flags.
func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	default:
		return 1
	}
}

// byVID sorts rows that come in a few rising runs, as a load's changed records and the others do, by merging those.
func byVID(rows []storedRow) []storedRow {
	if slices.IsSortedFunc(rows, func(a, b storedRow) int { return cmp.Compare(a.vid, b.vid) }) {
		return rows
	}
	left := slices.Clone(byVID(rows[:len(rows)/2]))
	right := byVID(rows[len(rows)/2:])
	for i := 0; len(left) > 0; i++ {
		if len(right) > 0 && right[0].vid < left[0].vid {
			rows[i] = right[0]
			right = right[1:]
		} else {
			rows[i] = left[0]
			left = left[1:]
		}
	}
	return rows
}

// gatherEntities groups the stored rows. Each passes the filters that its master row does.
func (c *country) gatherEntities() {
	c.stored = byVID(c.stored)
	for rest := c.stored; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].vid == rest[0].vid {
			n++
		}
		slices.SortFunc(rest[:n], func(a, b storedRow) int {
			byID := cmp.Compare(c.ids[a.row], c.ids[b.row])
			return cmp.Or(falseFirst(a.directory, b.directory), falseFirst(b.master, a.master), byID)
		})
		rest = rest[n:]
	}
	c.entities = cluster.NewEntities(len(c.ids), len(c.stored))
	for _, stored := range c.stored {
		c.entities.Add(stored.row, stored.vid, stored.directory, stored.hold)
		for _, passes := range c.passes {
			passes[stored.row] = passes[c.entities.Leader(stored.row)]
		}
	}
	c.stored = nil
}

// dissolveEntities makes each stored row an incoming one, and returns the master rows that only repeat others.
func (c *country) dissolveEntities() (repeats []bool) {
	repeats = make([]bool, c.table.Rows)
	for row := range repeats {
		repeats[row] = !c.original(int32(row))
		c.seeking[row] = !repeats[row]
	}
	c.entities = cluster.Entities{}
	return repeats
}

func (c *country) side(row int32) Side {
	switch {
	case !c.entities.Has(row):
		return Incoming
	case c.entities.InDirectory(row):
		return Directory
	default:
		return Hub
	}
}

// original is false for a master row that only repeats its sources' rows.
func (c *country) original(row int32) bool {
	return c.entities.Leader(row) != row || len(c.entities.Others(row)) == 0
}
