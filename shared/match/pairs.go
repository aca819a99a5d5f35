package match

import (
	"context"
	"fmt"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/match/block"
	"github.com/tributary-mdm/tributary/shared/match/cluster"
	"github.com/tributary-mdm/tributary/shared/match/rule"
	"github.com/tributary-mdm/tributary/shared/match/score"
)

// Pairs is the pairs of one shard that may match.
type Pairs struct {
	byCountry [][]cluster.Pair
}

// Comparisons estimates the pairs to score, for choosing a number of shards. A core scores millions a second.
func (p *Prepared) Comparisons() int64 {
	var total int64
	for _, c := range p.countries {
		for _, statistics := range c.plan.Statistics {
			total += statistics.Pairs
		}
	}
	return total
}

// Score compares the pairs of one shard, from zero, on all cores.
func (p *Prepared) Score(ctx context.Context, shard, shards int) (*Pairs, error) {
	if shard < 0 || shard >= shards {
		return nil, fmt.Errorf("match: there is no shard %d of %d", shard, shards)
	}
	pairs := &Pairs{}
	for _, c := range p.countries {
		found, err := c.score(ctx, shard, shards)
		if err != nil {
			return nil, err
		}
		pairs.byCountry = append(pairs.byCountry, found)
	}
	return pairs, nil
}

func (c *country) score(ctx context.Context, shard, shards int) ([]cluster.Pair, error) {
	const pieces = 64
	own := c.plan.Divide(0, c.plan.Len(), shards)
	bounds := slices.Compact(c.plan.Divide(own[shard], own[shard+1], pieces))
	found, sounds := make([][]cluster.Pair, len(bounds)-1), new(rule.Sounds)
	err := parallel.Each(ctx, len(found), func(ctx context.Context, i int) error {
		j := c.newJudge(sounds)
		found[i] = j.scoreBlocks(ctx, bounds[i], bounds[i+1])
		return ctx.Err()
	})
	return slices.Concat(found...), err
}

// judge decides pairs of one country's rows, on one goroutine.
type judge struct {
	*country
	evaluator *rule.Evaluator
	comparer  *score.Comparer
	prefilter score.Prefilter
	a, b      score.Profile
	// described is the row that a was last set to.
	described int32
	// waiting holds pairs still to decide, first those of them that no earlier block had, and kept those that may match.
	waiting []block.Pair
	first   [][2]int32
	kept    []cluster.Pair
}

func (c *country) newJudge(sounds *rule.Sounds) *judge {
	return &judge{
		country: c, evaluator: rule.NewEvaluator(c.table, sounds), comparer: c.scorer.Comparer(),
		prefilter: c.newPrefilter(), described: noRow,
	}
}

// newPrefilter dismisses nothing where namesakes are wanted, since the scorer's dismisses those of common names.
func (c *country) newPrefilter() score.Prefilter {
	prefilter := c.scorer.Prefilter()
	if c.thresholds.AskNamesakes {
		prefilter.LetAllPass()
	}
	return prefilter
}

// scoreBlocks works in short runs of rows and pairs. Their data is scattered in
// memory, and fetching a run at once takes little longer than fetching one.
// With a million rows that saves a sixth of the time.
func (j *judge) scoreBlocks(ctx context.Context, from, to int) []cluster.Pair {
	const run = 64
	for b := from; b < to; b++ {
		if ctx.Err() != nil {
			return nil
		}
		if (b-from)%run == 0 {
			j.prefilter.Prefetch(j.plan.Members[j.plan.Starts[b]:j.plan.Starts[min(b+run, to)]])
		}
		for i, x := range j.plan.Rows(b)[:j.plan.Seekers[b]] {
			for _, y := range j.plan.Partners(b, i) {
				if len(j.policy.rules) > 0 || j.prefilter.MayMatch(x, y) {
					j.waiting = append(j.waiting, block.Pair{A: x, B: y, Block: int32(b)})
				}
			}
			if len(j.waiting) >= run {
				j.decideWaiting()
			}
		}
	}
	j.decideWaiting()
	return j.kept
}

func (j *judge) decideWaiting() {
	j.first = j.plan.AppendFirsts(j.first[:0], j.waiting)
	j.scorer.Prefetch(j.first)
	for _, pair := range j.first {
		if j.entities.Same(pair[0], pair[1]) {
			continue
		}
		if decided, keep := j.decide(pair[0], pair[1]); keep {
			j.kept = append(column.Reserve(j.kept, 1), decided)
		}
	}
	j.waiting = j.waiting[:0]
}

func (j *judge) describe(a, b int32) (profileA, profileB *score.Profile) {
	// A row's pairs in a block come one after another.
	if j.described != a {
		j.scorer.Describe(&j.a, a)
		j.described = a
	}
	j.scorer.Describe(&j.b, b)
	return &j.a, &j.b
}

func (j *judge) keep(a, b int32) (score.Verdict, bool) {
	x, y := j.describe(a, b)
	return j.comparer.Keep(x, y, j.thresholds)
}

// decide gives two rows to the first rule that matches them, or else to the scorer.
func (j *judge) decide(a, b int32) (cluster.Pair, bool) {
	pair := cluster.Pair{A: a, B: b, Rule: cluster.ByScorer}
	for i := range j.policy.rules {
		if r := &j.policy.rules[i]; j.allowed(r.filter, a, b) && j.evaluator.Matches(&r.Rule, a, b) {
			pair.Rule, pair.Ask = int16(i), r.Advice == config.Ask
			break
		}
	}
	keep := pair.Rule != cluster.ByScorer
	if keep {
		pair.Verdict = j.comparer.Compare(j.describe(a, b))
	} else if j.policy.learns && j.prefilter.MayMatch(a, b) && j.allowed(j.policy.filter, a, b) {
		pair.Verdict, keep = j.keep(a, b)
	}
	if keep {
		pair.Rank = uint8(j.rank(a, b))
	}
	return pair, keep
}
