package cluster

import (
	"cmp"
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/match/score"
)

// Hold says how firmly an entity's rows are held together.
type Hold uint8

// The holds, from the firmest.
const (
	// Firm entities stay whole, and are not questioned.
	Firm Hold = iota
	// Watched entities stay whole, but rows that do not belong in them are reported.
	Watched
	// Loose entities lose such rows.
	Loose
)

// The margins are how far below the threshold rows must score before their merge is taken back. Scores move a little
// with each training, and a pair at the threshold would otherwise merge and part by turns. Where each side has found
// other rows that suit it better, there is less doubt and more at stake.
const (
	loneMargin    = score.Bit
	settledMargin = score.Bit / 10
)

// reconsideration decides again whether the rows of some entities belong together. It clusters them as one load
// would, and parts an entity only where the clusters that its rows end in are plainly not one.
type reconsideration struct {
	Problem
	comparer *score.Comparer
	// dissolved has the entities without those being reconsidered, and roots gives each row's cluster among them.
	dissolved *Entities
	roots     []int32
	// members has the leading rows of the clusters that need comparing, by root, and profiles what they hold.
	members  map[int32][]int32
	profiles map[int32]*score.Profile
	// bound has the leaders of the entities that a rule, or identical rows, tie across two clusters.
	bound map[int32]bool
}

// strays is the rows that do not belong in their entities.
type strays struct {
	// freed are those of Loose entities. twins pairs each that is a repeat, as A, with the row that it repeats.
	freed []int32
	twins []Pair
	// doubted has, for a Watched entity, those that would leave it together.
	doubted [][]int32
}

// findStrays reconsiders the entities that the problem lists.
func findStrays(ctx context.Context, problem Problem) (strays, error) {
	r := &reconsideration{
		Problem: problem, comparer: problem.Scorer.Comparer(),
		members: map[int32][]int32{}, profiles: map[int32]*score.Profile{}, bound: map[int32]bool{},
	}
	if err := r.clusterAfresh(ctx); err != nil {
		return strays{}, err
	}
	divided := slices.DeleteFunc(slices.Clone(r.Reconsider), func(leader int32) bool {
		return r.bound[leader] || len(r.clustersOf(leader)) == 1
	})
	r.gatherMembers(divided)
	var found strays
	for _, leader := range divided {
		if err := ctx.Err(); err != nil {
			return strays{}, err
		}
		r.noteStrays(leader, &found)
	}
	return found, nil
}

// clusterAfresh solves the components that have an entity to reconsider, with its sources' rows taken as new ones.
func (r *reconsideration) clusterAfresh(ctx context.Context) error {
	components := r.components()
	wanted, loose := make([]bool, len(r.IDs)), make([]bool, len(r.IDs))
	for _, leader := range r.Reconsider {
		wanted[components[leader]] = true
		loose[leader] = true
		for _, row := range r.Others(leader) {
			loose[row] = true
		}
	}
	unused := func(row int32) bool { return loose[row] && (r.Leader(row) == row || r.repeats[row]) }
	fresh := r.Problem
	fresh.Entities = r.Entities.without(loose)
	fresh.Pairs = r.pairsWhere(func(p Pair) bool { return wanted[components[p.A]] && !unused(p.A) && !unused(p.B) })
	solved, err := solve(ctx, fresh)
	if err != nil {
		return err
	}
	r.dissolved = fresh.Entities
	r.roots = solved.Roots
	for pair := range fresh.pairs {
		certain := pair.Rule != ByScorer && !pair.Ask || pair.Verdict.Sign == score.Identical
		if certain && r.Same(pair.A, pair.B) && r.roots[pair.A] != r.roots[pair.B] {
			r.bound[r.Leader(pair.A)] = true
		}
	}
	return nil
}

// clustersOf returns the clusters that an entity's rows ended in, that of its oldest first.
func (r *reconsideration) clustersOf(leader int32) []int32 {
	var roots []int32
	for _, row := range r.Distinct(leader) {
		if !slices.Contains(roots, r.roots[row]) {
			roots = append(roots, r.roots[row])
		}
	}
	return roots
}

func (r *reconsideration) gatherMembers(leaders []int32) {
	if len(leaders) == 0 {
		return
	}
	for _, leader := range leaders {
		for _, root := range r.clustersOf(leader) {
			r.members[root] = []int32{}
		}
	}
	for row, root := range r.roots {
		if r.members[root] != nil && r.dissolved.Leader(int32(row)) == int32(row) {
			r.members[root] = append(r.members[root], int32(row))
		}
	}
}

// profile returns what a whole cluster holds.
func (r *reconsideration) profile(root int32) *score.Profile {
	if known := r.profiles[root]; known != nil {
		return known
	}
	var whole *score.Profile
	var row, spare score.Profile
	slices.SortFunc(r.members[root], func(a, b int32) int { return cmp.Compare(r.IDs[a], r.IDs[b]) })
	for _, member := range r.members[root] {
		described := &score.Profile{}
		r.dissolved.Describe(r.Scorer, described, member, &row, &spare)
		whole = r.join(whole, described)
	}
	r.profiles[root] = whole
	return whole
}

// join returns a profile of two others, the first of which may be nil.
func (r *reconsideration) join(a, b *score.Profile) *score.Profile {
	if a == nil {
		return b
	}
	joined := &score.Profile{}
	r.Scorer.Join(joined, a, b)
	return joined
}

// leavingClusters returns those of an entity's clusters that are plainly not its oldest row's. The others stay, the
// likeliest first, and each that stays counts in judging the rest.
func (r *reconsideration) leavingClusters(leader int32) []int32 {
	roots := r.clustersOf(leader)
	staying, leaving := r.profile(roots[0]), roots[1:]
	for {
		best, bestScore := -1, score.Score(0)
		for i, root := range leaving {
			verdict := r.comparer.Compare(staying, r.profile(root))
			if r.lenient(roots[0], root).Act(verdict) && (best < 0 || verdict.Score > bestScore) {
				best = i
				bestScore = verdict.Score
			}
		}
		if best < 0 {
			return leaving
		}
		staying = r.join(staying, r.profile(leaving[best]))
		leaving = slices.Delete(leaving, best, best+1)
	}
}

// lenient returns the thresholds from which two clusters' rows stay in one entity.
func (r *reconsideration) lenient(a, b int32) score.Thresholds {
	if len(r.members[a]) > 1 && len(r.members[b]) > 1 {
		return score.Thresholds{ActFrom: r.Thresholds.ActFrom - settledMargin}
	}
	return score.Thresholds{ActFrom: r.Thresholds.ActFrom - loneMargin}
}

func (r *reconsideration) noteStrays(leader int32, found *strays) {
	leaving := r.leavingClusters(leader)
	if len(leaving) == 0 {
		return
	}
	if r.Hold(leader) == Watched {
		leaving = leaving[:1]
	}
	rows := slices.DeleteFunc(r.Distinct(leader), func(row int32) bool { return !slices.Contains(leaving, r.roots[row]) })
	twins := r.repeatsOf(leader, rows)
	for _, twin := range twins {
		rows = append(rows, twin.A)
	}
	if r.Hold(leader) == Watched {
		found.doubted = append(found.doubted, rows)
		return
	}
	found.freed = append(found.freed, rows...)
	found.twins = append(found.twins, twins...)
}

// repeatsOf pairs the repeats of some of an entity's rows with those rows.
func (r *reconsideration) repeatsOf(leader int32, rows []int32) []Pair {
	var twins []Pair
	var repeat, original score.Profile
	for _, row := range r.Others(leader) {
		if !r.repeats[row] {
			continue
		}
		r.Scorer.Describe(&repeat, row)
		at := slices.IndexFunc(rows, func(other int32) bool {
			r.Scorer.Describe(&original, other)
			return repeat.Equal(&original)
		})
		if at >= 0 {
			twins = append(twins, Pair{A: row, B: rows[at], Rule: ByScorer, Verdict: r.comparer.Compare(&repeat, &original)})
		}
	}
	return twins
}

// without returns the problem that is left once the freed rows are out of their entities. The master rows of those
// entities say nothing any more, since they hold the values of rows that have gone.
func (p Problem) without(found strays) Problem {
	freed, unused := make([]bool, len(p.IDs)), make([]bool, len(p.IDs))
	for _, row := range found.freed {
		freed[row] = true
		unused[p.Leader(row)] = true
	}
	for _, twin := range found.twins {
		unused[twin.A] = true
	}
	left := p
	left.Entities = p.Entities.without(freed)
	for _, row := range found.freed {
		left.MarkRepeat(p.Leader(row))
	}
	left.Pairs = p.pairsWhere(func(pair Pair) bool {
		return !unused[pair.A] && !unused[pair.B] && !left.Same(pair.A, pair.B)
	})
	return left
}

func (p Problem) pairsWhere(wanted func(Pair) bool) [][]Pair {
	var kept []Pair
	for pair := range p.pairs {
		if wanted(pair) {
			kept = append(kept, pair)
		}
	}
	return [][]Pair{kept}
}
