package block

import (
	"context"
	"slices"
	"time"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
)

// A table too large for one process is planned in two halves. Gather needs only the keys of rows, and Resume only
// the rows of some blocks.

// Gather makes the blocks of one group from all the entries with some keys, which it uses up. It splits none, and
// passes on those that are oversized. The plan has no index, and its statistics do not count the rows placed.
func Gather(request Request, entries []Entry, oversized func(rows []int32)) *Plan {
	started := time.Now()
	b := &builder{Request: &request, allSeek: !slices.Contains(request.Seeking, false)}
	b.gather(&gatherer{entries: entries}, oversized)
	b.statistics.Time = time.Since(started)
	plan := join([]*builder{b})
	plan.Among = request.Among
	return plan
}

// Listed is some blocks of one group.
type Listed struct {
	// Members has the rows of each block in turn, and Sizes says how many those are.
	Members, Sizes []int32
}

// Add lists a block.
func (l *Listed) Add(rows ...int32) {
	l.Members = append(l.Members, rows...)
	l.Sizes = append(l.Sizes, int32(len(rows)))
}

// All yields the rows of each block.
func (l *Listed) All(yield func(rows []int32) bool) {
	rest := l.Members
	for _, size := range l.Sizes {
		if !yield(rest[:size]) {
			return
		}
		rest = rest[size:]
	}
}

// Resume plans the listed blocks of each group, and splits the oversized. Its statistics count only what that adds.
func Resume(ctx context.Context, keyer *Keyer, request Request, listed []Listed) (*Plan, error) {
	splitters := newSplitters(keyer, request.Splitters)
	builders := make([]*builder, len(listed))
	err := parallel.Each(ctx, len(builders), func(ctx context.Context, i int) error {
		b := &builder{Request: &request}
		for rows := range listed[i].All {
			if seekers := b.countSeekers(rows); !b.oversized(rows, seekers) {
				counted := b.statistics.Pairs
				b.keep(rows, seekers)
				b.statistics.Pairs = counted
			} else if ctx.Err() == nil {
				b.divide(rows, splitters.beyond(request.Groups[i]))
			}
		}
		builders[i] = b
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	plan := join(builders)
	plan.Among = request.Among
	plan.Index(keyer.table.Rows)
	return plan, nil
}

// Recall returns a plan that knows only which groups some rows share: those in which they are listed together.
func Recall(rows int, listed []Listed) *Plan {
	builders := make([]*builder, len(listed))
	for i, l := range listed {
		builders[i] = &builder{members: l.Members, sizes: l.Sizes, seekers: l.Sizes}
	}
	plan := join(builders)
	plan.Index(rows)
	return plan.Memberships()
}
