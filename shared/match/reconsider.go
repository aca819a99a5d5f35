package match

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/match/cluster"
	"github.com/tributary-mdm/tributary/shared/match/rule"
)

// Hold says how firmly a stored record's rows are held together.
type Hold = cluster.Hold

// mostToReconsider bounds the different rows of a record that are all compared with one another. One with more stays
// whole.
const mostToReconsider = 64

// reconsider adds to a problem the records whose merges are to be decided again, with the pairs of their own rows.
func (c *country) reconsider(ctx context.Context, problem *cluster.Problem) error {
	const recordsPerTask = 1024
	problem.Reconsider = c.toReconsider(problem.Pairs)
	tasks, sounds := slices.Collect(slices.Chunk(problem.Reconsider, recordsPerTask)), new(rule.Sounds)
	pairs, err := parallel.Map(ctx, tasks, func(ctx context.Context, leaders []int32) ([]cluster.Pair, error) {
		j := c.newJudge(sounds)
		for _, leader := range leaders {
			j.decideAmong(c.entities.Distinct(leader))
		}
		return j.kept, ctx.Err()
	})
	problem.Pairs = append(problem.Pairs, pairs...)
	return err
}

// toReconsider returns the master rows of the records that there is news of: all if the scorer was trained again, and
// otherwise those that are in some pair.
func (c *country) toReconsider(pairs [][]cluster.Pair) []int32 {
	if !c.policy.learns || !c.whole && c.learned.Entities == 0 {
		return nil
	}
	var leaders []int32
	note := func(row int32) {
		if c.entities.Hold(row) != cluster.Firm && c.allowed(c.policy.filter, row, row) {
			leaders = append(leaders, c.entities.Leader(row))
		}
	}
	if c.whole {
		for _, row := range c.entities.Rows() {
			note(row)
		}
		pairs = nil
	}
	for _, list := range pairs {
		for _, pair := range list {
			note(pair.A)
			note(pair.B)
		}
	}
	slices.Sort(leaders)
	return slices.DeleteFunc(slices.Compact(leaders), func(leader int32) bool {
		rows := len(c.entities.Distinct(leader))
		return rows < 2 || rows > mostToReconsider
	})
}

func (j *judge) decideAmong(rows []int32) {
	for i, a := range rows {
		for _, b := range rows[i+1:] {
			if pair, keep := j.decide(a, b); keep {
				j.kept = append(j.kept, pair)
			}
		}
	}
}

// noteStrays takes over the rows that a country's clustering found not to belong in their records.
func (r *Result) noteStrays(c *country, solved *cluster.Result) {
	c.asStored = c.entities
	c.entities = *solved.Entities
	numbered := func(rows []int32) []int32 {
		for i, row := range rows {
			rows[i] = c.numbers[row]
		}
		return rows
	}
	r.Freed = append(r.Freed, numbered(solved.Freed)...)
	slices.Sort(r.Freed)
	for _, rows := range solved.Doubted {
		r.Doubted = append(r.Doubted, numbered(rows))
	}
}

// Ruled returns, in order, the rows whose Link is by a configured rule.
func (r *Result) Ruled() []int32 {
	var rows []int32
	for i, c := range r.prepared.countries {
		for _, link := range r.solved[i].Links {
			if link.Rule != cluster.ByScorer {
				rows = append(rows, c.numbers[link.A])
			}
		}
	}
	slices.Sort(rows)
	return rows
}
