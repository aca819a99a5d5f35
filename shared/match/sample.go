package match

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/match/block"
	"github.com/tributary-mdm/tributary/shared/match/score"
	"github.com/tributary-mdm/tributary/shared/match/table"
)

// below returns the hash under which about so many of a total fall.
func below(wanted, total float64) uint64 {
	if wanted >= total {
		return math.MaxUint64
	}
	return uint64(wanted/total*(1<<63)) << 1
}

// sample picks rows by their IDs, so the same ones in the same order however they were added.
func sample(t *table.Table, ids []uint64, eligible func(row int32) bool) []int32 {
	const wanted = 20_000
	var sample []int32
	limit := below(wanted, float64(t.Whole))
	for row, id := range ids {
		if table.Mix(id) <= limit && eligible(int32(row)) {
			sample = append(sample, int32(row))
		}
	}
	slices.SortFunc(sample, func(a, b int32) int { return cmp.Compare(table.Mix(ids[a]), table.Mix(ids[b])) })
	return sample
}

// draw is a sample of the pairs of distinct rows that are worth scoring, from blocks of ordinary size.
// Draws from different blocks add up.
type draw struct {
	// All counts the pairs of those blocks.
	All   float64
	Pairs []drawnPair
	// Rate is their share of all, once they have been thinned.
	Rate float64
}

// drawnPair has its row with the lower ID first.
type drawnPair struct {
	Rows [2]int64
	IDs  [2]uint64
}

// drawnPairs is about how many pairs are drawn, worth scoring or not, and learnedPairs how many are learned from.
const drawnPairs, learnedPairs = 400_000, 40_000

// chooser returns a test of whether to draw the pairs in which a row has the lower ID. Choosing rows spares most
// blocks from being read. A draw from more blocks chooses only some of the same rows.
func (d *draw) chooser() func(id uint64) bool {
	limit := below(drawnPairs, 1+d.All)
	return func(id uint64) bool { return table.Mix(^id) <= limit }
}

func (d *draw) add(other *draw) {
	d.All += other.All
	chosen := d.chooser()
	d.Pairs = slices.DeleteFunc(append(d.Pairs, other.Pairs...), func(p drawnPair) bool { return !chosen(p.IDs[0]) })
}

// thin puts the pairs in an order of their own, and keeps a random few.
func (d *draw) thin() {
	rank := func(p drawnPair) uint64 { return table.Mix(p.IDs[0] + p.IDs[1]) }
	slices.SortFunc(d.Pairs, func(a, b drawnPair) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.IDs[0], b.IDs[0]))
	})
	// A pair may share several blocks.
	d.Pairs = slices.CompactFunc(d.Pairs, func(a, b drawnPair) bool { return a.IDs == b.IDs })
	d.Rate = min(1, drawnPairs/(1+d.All))
	if len(d.Pairs) > learnedPairs {
		d.Rate *= learnedPairs / float64(len(d.Pairs))
		d.Pairs = d.Pairs[:learnedPairs]
	}
}

// give gives training the thinned pairs, whose rows are found by position.
func (d *draw) give(training *score.Training, position func(row int64) int32) {
	training.Rate = d.Rate
	for _, pair := range d.Pairs {
		training.Pairs = append(training.Pairs, [2]int32{position(pair.Rows[0]), position(pair.Rows[1])})
	}
}

// drawing is the rows that pairs are drawn from.
type drawing struct {
	ids       []uint64
	prefilter score.Prefilter
	// counts reports whether a row is the one in the blocks that counts for all that are identical to it.
	counts func(row int32) bool
	// teaches reports whether a row's pairs are drawn even if the other row's are not.
	teaches func(row int32) bool
	// largest is the most rows of an ordinary block.
	largest int
}

func (d *drawing) ordinary(plan *block.Plan, b int) bool {
	return !plan.Split[b] && len(plan.Rows(b)) <= d.largest
}

// from draws from some plans' blocks.
func (d *drawing) from(ctx context.Context, plans ...*block.Plan) (*draw, error) {
	const pieces = 16
	drawn := &draw{}
	for _, plan := range plans {
		for b := range plan.Len() {
			if size := len(plan.Rows(b)); d.ordinary(plan, b) {
				drawn.All += float64(size * (size - 1) / 2)
			}
		}
	}
	chosen, chooses := make([]bool, len(d.ids)), drawn.chooser()
	for row, id := range d.ids {
		chosen[row] = chooses(id) && d.counts(int32(row))
	}
	found := make([][]drawnPair, pieces*len(plans))
	err := parallel.Each(ctx, len(found), func(ctx context.Context, i int) error {
		plan, piece := plans[i/pieces], i%pieces
		for b := piece * plan.Len() / pieces; b < (piece+1)*plan.Len()/pieces; b++ {
			if d.ordinary(plan, b) {
				found[i] = d.appendPairs(found[i], plan.Rows(b), chosen)
			}
		}
		return ctx.Err()
	})
	drawn.Pairs = slices.Concat(found...)
	return drawn, err
}

func (d *drawing) appendPairs(pairs []drawnPair, rows []int32, chosen []bool) []drawnPair {
	for _, x := range rows {
		if !chosen[x] {
			continue
		}
		for _, y := range rows {
			if d.prefilter.Promising(x, y) && d.ids[x] < d.ids[y] && d.counts(y) && (d.teaches(x) || d.teaches(y)) {
				pairs = append(pairs, drawnPair{[2]int64{int64(x), int64(y)}, [2]uint64{d.ids[x], d.ids[y]}})
			}
		}
	}
	return pairs
}

// countsIn reports whether a row is the one in the blocks that counts for all that are identical to it.
func (c *country) countsIn(census *score.Census, row int32) bool {
	return c.ids[row] == c.ids[census.Same[row]] && census.Original(row)
}

// drawPairs gives training its pairs. Unless the rows are the whole hub, it takes only those with an incoming row.
func (c *country) drawPairs(ctx context.Context, census *score.Census, training *score.Training) error {
	d := drawing{
		ids: c.ids, prefilter: c.scorer.Prefilter(), largest: c.policy.blockLimit(c.learned.PlannedRows),
		counts:  func(row int32) bool { return c.countsIn(census, row) },
		teaches: func(row int32) bool { return c.whole || !c.entities.Has(row) },
	}
	drawn, err := d.from(ctx, c.plan)
	if err != nil {
		return err
	}
	drawn.thin()
	drawn.give(training, func(row int64) int32 { return int32(row) })
	return nil
}
