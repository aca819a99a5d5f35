package linkage

import (
	"context"
	"runtime"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// storedChoice says which stored records to give the matcher.
type storedChoice struct {
	ranges []master.Range
	// vids is sorted, or nil for all.
	vids []int64
	// replaced has the records that were given in another state.
	replaced map[int64]bool
	holds    Holds
}

// rowsIn returns how many rows the files of a range have for an object, which is at least what the matcher gets.
func rowsIn(r master.Range, object string) (rows int) {
	for _, part := range r.Parts {
		rows += part.Files[object].Rows
	}
	return rows
}

// within returns those of some sorted VIDs that some neighbouring ranges hold. Nil stays nil.
func within(vids []int64, ranges []master.Range) []int64 {
	if len(ranges) == 0 {
		return vids[:0]
	}
	from, _ := slices.BinarySearch(vids, ranges[0].From)
	to, _ := slices.BinarySearch(vids, ranges[len(ranges)-1].To+1)
	return vids[from:to]
}

// rows estimates how many the choice has.
func (c storedChoice) rows(object string) (total int) {
	for i, r := range c.ranges {
		rows := rowsIn(r, object)
		if c.vids != nil {
			entities := 1
			for _, part := range r.Parts {
				entities = max(entities, part.Entities)
			}
			rows = min(rows, rows*len(within(c.vids, c.ranges[i:i+1]))/entities)
		}
		total += rows
	}
	return total
}

// batches divides the ranges into runs that have rowsWorthAdding, but not so few runs that a core has none.
func (c storedChoice) batches(object string) [][]master.Range {
	longest := max(1, len(c.ranges)/(2*runtime.GOMAXPROCS(0)))
	var all [][]master.Range
	for rest := c.ranges; len(rest) > 0; rest = rest[len(c.ranges):] {
		c.ranges = rest[:1]
		for len(c.ranges) < min(longest, len(rest)) && c.rows(object) < rowsWorthAdding {
			c.ranges = rest[:len(c.ranges)+1]
		}
		all = append(all, c.ranges)
	}
	return all
}

// addStored adds the chosen records to the input, and notes where each row came from.
func (l *Linker) addStored(
	ctx context.Context, input *match.Input, origins *Origins, snapshot *master.Snapshot, choice storedChoice,
) error {
	fields := l.Fields()
	selection := Selection(fields)
	selection.VIDs = choice.vids
	input.Expect(choice.rows(l.Object.Name))
	batches := choice.batches(l.Object.Name)
	return parallel.InOrder(ctx, len(batches), func(ctx context.Context, i int) ([]StoredRows, error) {
		var sides []StoredRows
		for _, r := range batches[i] {
			chunk, err := snapshot.Read(ctx, r, selection)
			if err != nil {
				return nil, err
			}
			hub := storedExcept(chunk, match.Hub, fields, choice.replaced)
			hub.Holds = choice.holds.of(chunk.Entity(), hub.Groups)
			sides = append(sides, hub, storedExcept(chunk, match.Directory, fields, choice.replaced))
		}
		return joinSmall(sides), nil
	}, func(sides []StoredRows) error { return origins.add(ctx, input, sides...) })
}

// markChanged returns the records marked as changed.
func markChanged(records []StoredRows) []StoredRows {
	marked := slices.Clone(records)
	for i := range marked {
		marked[i].Changed = marked[i].Side == match.Hub
	}
	return marked
}
