package match

import (
	"cmp"
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/match/cluster"
	"github.com/tributary-mdm/tributary/shared/match/score"
	"github.com/tributary-mdm/tributary/shared/model"
)

// The names under which the built-in rules appear in logs.
const (
	IdenticalRule = "identical_rows"
	SameNPIRule   = "same_npi"
	ScorerRule    = "learned_score"
)

// Result says who matched whom. It is safe for concurrent use.
type Result struct {
	// Roots gives each row's cluster as one of its rows: the master row of its hub
	// entity (of several, the lowest VID), else that of its directory record, else its first row.
	// A cluster has at most one directory record and, in a load without Rematch, at most one hub entity.
	Roots []int32
	// Freed are, in order, the rows that plainly do not belong in their Loose records. They were clustered as incoming
	// rows are, so one may be a root. Doubted has such rows of Watched records, which stay, a list for each.
	Freed   []int32
	Doubted [][]int32

	prepared *Prepared
	solved   []*cluster.Result
	// links gives each row's position, from 1, among its country's links.
	links  []int32
	groups *groupIndex
}

// Score is the odds that two rows match, in tenths of a bit: 0 is even, and each 10 doubles them.
type Score = score.Score

// Link is a match between two rows.
type Link struct {
	Row, Other int32
	Advice     config.Advice
	// Rule names the deciding rule, and Features its features.
	Rule     string
	Features []string
	// Score is set if Scored, which it is wherever there is a scorer.
	Score  Score
	Scored bool
	// Rank names the ranked filter group of the master record, if any.
	Rank string
	// Filtered says whether a match filter was in use.
	Filtered bool
}

// Cluster turns the pairs of every shard into entities.
func (p *Prepared) Cluster(ctx context.Context, shards ...*Pairs) (*Result, error) {
	// The memory of what only scoring needs can then be freed.
	p = p.withEachCountry(func(c *country) { c.plan = c.plan.Memberships() })
	r := &Result{Roots: make([]int32, p.rows), prepared: p, links: make([]int32, p.rows), groups: newGroupIndex(p)}
	apart := map[int64][]int64{}
	for _, vids := range p.options.Apart {
		apart[vids[0]] = append(apart[vids[0]], vids[1])
		apart[vids[1]] = append(apart[vids[1]], vids[0])
	}
	for i, c := range p.countries {
		problem := cluster.Problem{
			Scorer: c.scorer, Thresholds: c.thresholds, IDs: c.ids, Entities: &c.entities, Apart: apart,
			MergeHub: p.options.Mode == Deduplicate || p.options.Rematch,
		}
		for _, shard := range shards {
			problem.Pairs = append(problem.Pairs, shard.byCountry[i])
		}
		if err := c.reconsider(ctx, &problem); err != nil {
			return nil, err
		}
		solved, err := cluster.Solve(ctx, problem)
		if err != nil {
			return nil, err
		}
		r.noteStrays(c, solved)
		c.linkCopies(solved)
		for row, root := range solved.Roots {
			r.Roots[c.numbers[row]] = c.numbers[root]
		}
		for at, link := range solved.Links {
			r.links[c.numbers[link.A]] = int32(at + 1)
			r.links[c.numbers[c.entities.Leader(link.A)]] = int32(at + 1)
		}
		solved.Roots = nil
		r.solved = append(r.solved, solved)
	}
	return r, nil
}

// Rematched reports whether all the pairs of some country's stored records were decided again.
func (r *Result) Rematched() bool { return r.prepared.options.Rematch && r.prepared.options.Train }

// locate returns a row's country, by position, and its number there.
func (p *Prepared) locate(row int32) (country int, local int32) {
	if len(p.countries) == 1 {
		return 0, row
	}
	for i, c := range p.countries {
		if at, found := slices.BinarySearch(c.numbers, row); found {
			return i, int32(at)
		}
	}
	panic("match: no such row")
}

// Link returns the ACT match that brought a row into its cluster. For a master row
// that is its group's, whose Row may be another of the group. Following Other leads towards the root.
func (r *Result) Link(row int32) (Link, bool) {
	if r.links[row] == 0 {
		return Link{}, false
	}
	i, _ := r.prepared.locate(row)
	return r.prepared.countries[i].link(r.solved[i].Links[r.links[row]-1]), true
}

// Suspects returns the ASK matches, one per pair of clusters, ordered by Row and
// then best first. Row is of the newer cluster: in a load without Rematch, an incoming row.
func (r *Result) Suspects() []Link {
	var suspects []Link
	for i, c := range r.prepared.countries {
		for _, pair := range r.solved[i].Suspects {
			suspects = append(suspects, c.link(pair))
		}
	}
	slices.SortStableFunc(suspects, func(a, b Link) int { return cmp.Compare(a.Row, b.Row) })
	return suspects
}

var npiFeatures = []string{model.NPI}

func (c *country) link(pair cluster.Pair) Link {
	link := Link{Row: c.numbers[pair.A], Other: c.numbers[pair.B], Advice: config.Act, Scored: c.policy.learns}
	if pair.Ask {
		link.Advice = config.Ask
	}
	if link.Scored {
		link.Score = pair.Verdict.Score
	}
	filter := c.policy.filter
	switch {
	case pair.Rule != cluster.ByScorer:
		r := &c.policy.rules[pair.Rule]
		link.Rule, link.Features = r.Name, r.featureNames
		filter = max(filter, r.filter)
	case pair.Verdict.Sign == score.Identical:
		link.Rule, link.Features = IdenticalRule, c.evidence
	case pair.Verdict.Sign == score.SameNPI:
		link.Rule, link.Features = SameNPIRule, npiFeatures
	default:
		link.Rule, link.Features = ScorerRule, c.evidence
	}
	if c.entities.Has(pair.A) || c.entities.Has(pair.B) {
		link.Filtered = filter != noFilter
		if int(pair.Rank) < len(c.policy.ranks) {
			link.Rank = c.policy.ranks[pair.Rank].name
		}
	}
	return link
}
