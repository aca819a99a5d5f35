package block

import (
	"context"
	"runtime"
	"slices"
	"time"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/match/table"
)

// Request says which blocks to make.
type Request struct {
	Groups []Group
	// Splitters divide an oversized block, best first.
	Splitters []Term
	// Limit is the most rows that are all compared with one another.
	Limit int
	// Seeking marks the rows that look for a match. They are compared with the
	// others and, if Among is set, with each other.
	Seeking []bool
	Among   bool
	// Aside, unless nil, marks the rows to leave out.
	Aside []bool
	// Idle keeps blocks that have no pairs to compare, for training.
	Idle bool
	// IDs order rows whatever their position.
	IDs []uint64
}

// gatheredAtOnce bounds the rows that many cores sort at the same time, at 24 bytes each.
const gatheredAtOnce = 24 << 20

// NewPlan makes the blocks of every group, on all cores.
func NewPlan(ctx context.Context, keyer *Keyer, request Request) (*Plan, error) {
	t := keyer.table
	built, err := buildEach(ctx, keyer, request)
	if err != nil {
		return nil, err
	}
	t.Reclaim()
	plan := join(built)
	plan.Among = request.Among
	t.Reclaim()
	plan.Index(t.Rows)
	return plan, nil
}

func buildEach(ctx context.Context, keyer *Keyer, request Request) ([]*builder, error) {
	builders, rows := make([]*builder, len(request.Groups)), table.Upto(len(request.Seeking))
	if request.Aside != nil {
		rows = slices.DeleteFunc(rows, func(row int32) bool { return request.Aside[row] })
	}
	allSeek := !slices.Contains(request.Seeking, false)
	for i, group := range request.Groups {
		builders[i] = &builder{Request: &request, group: group, rows: rows, allSeek: allSeek}
	}
	splitters := newSplitters(keyer, request.Splitters)
	gatherers := make(chan *gatherer, min(runtime.GOMAXPROCS(0), max(1, gatheredAtOnce/max(1, len(rows)))))
	for range cap(gatherers) {
		gatherers <- &gatherer{}
	}
	err := parallel.Each(ctx, len(builders), func(ctx context.Context, i int) error {
		builders[i].keys = keyer.Keys(builders[i].group)
		g := <-gatherers
		defer func() { gatherers <- g }()
		builders[i].build(ctx, g, splitters)
		builders[i].keys = nil
		builders[i].rows = nil
		return ctx.Err()
	})
	return builders, err
}

func join(builders []*builder) *Plan {
	members, blocks := 0, 0
	for _, b := range builders {
		members += len(b.members)
		blocks += len(b.sizes)
	}
	plan := &Plan{
		Members: make([]int32, 0, members), Starts: make([]int32, 1, blocks+1), Seekers: make([]int32, 0, blocks),
	}
	for _, b := range builders {
		for _, size := range b.sizes {
			plan.Starts = append(plan.Starts, plan.Starts[len(plan.Starts)-1]+size)
		}
		plan.Members = append(plan.Members, b.members...)
		plan.Seekers = append(plan.Seekers, b.seekers...)
		plan.Split = append(plan.Split, b.splits...)
		plan.Statistics = append(plan.Statistics, b.statistics)
		plan.GroupEnds = append(plan.GroupEnds, int32(plan.Len()))
	}
	return plan
}

// builder makes the blocks of one group.
type builder struct {
	*Request
	group Group
	// rows has those that are not set aside.
	rows []int32
	// allSeek spares a first load from looking up each row.
	allSeek                 bool
	keys                    *Keys
	members, sizes, seekers []int32
	// splits is the Plan's Split, and splitting is set while the blocks that are kept belong there.
	splits     []bool
	splitting  bool
	statistics Statistics
}

func (b *builder) build(ctx context.Context, g *gatherer, splitters *splitters) {
	started := time.Now()
	if !b.keys.none {
		g.entries = slices.Grow(g.entries, len(b.Seeking)+len(b.Seeking)/64)
	}
	g.entries = b.keys.AppendEntries(g.entries, b.rows)
	b.statistics.Placed = Placed(g.entries, b.Seeking)
	b.gather(g, func(rows []int32) {
		if ctx.Err() == nil {
			b.divide(rows, splitters.beyond(b.group))
		}
	})
	b.statistics.Time = time.Since(started)
}

// Placed counts the seeking rows that have some entries, of which each row's are together.
func Placed(entries []Entry, seeking []bool) (placed int) {
	last := int32(-1)
	for _, e := range entries {
		if e.Row != last && seeking[e.Row] {
			placed++
		}
		last = e.Row
	}
	return placed
}

// gather keeps the blocks of some entries, and passes on those that are oversized.
func (b *builder) gather(g *gatherer, oversized func(rows []int32)) {
	g.each(func(rows []int32) {
		seekers := b.countSeekers(rows)
		b.statistics.count(seekers, len(rows)-seekers)
		if !b.oversized(rows, seekers) {
			b.keep(rows, seekers)
			return
		}
		b.statistics.Oversized++
		oversized(rows)
	})
}

func (b *builder) countSeekers(rows []int32) int {
	if b.allSeek {
		return len(rows)
	}
	seekers := 0
	for _, row := range rows {
		if b.Seeking[row] {
			seekers++
		}
	}
	return seekers
}

// oversized spares a large block in which one side is only a few rows.
func (b *builder) oversized(rows []int32, seekers int) bool {
	return len(rows) > b.Limit && 2*pairs(len(rows), seekers, b.Among) > int64(len(rows))*int64(b.Limit-1)
}

func (b *builder) keep(rows []int32, seekers int) {
	work := pairs(len(rows), seekers, b.Among)
	if len(rows) < 2 || work == 0 && (!b.Idle || len(rows) > b.Limit) {
		return
	}
	b.statistics.Pairs += work
	b.members = column.Reserve(b.members, len(rows))
	b.sizes = append(column.Reserve(b.sizes, 1), int32(len(rows)))
	b.seekers = append(column.Reserve(b.seekers, 1), int32(seekers))
	b.splits = append(column.Reserve(b.splits, 1), b.splitting)
	if seekers == len(rows) {
		b.members = append(b.members, rows...)
		return
	}
	for _, seeking := range []bool{true, false} {
		for _, row := range rows {
			if b.Seeking[row] == seeking {
				b.members = append(b.members, row)
			}
		}
	}
}
