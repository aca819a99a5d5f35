// Package cluster turns matched pairs into entities. It merges the surest pairs
// first, judges each later one by the whole clusters at its ends, and stops
// wherever a merge would be forbidden or a toss-up.
package cluster

import (
	"cmp"
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/match/score"
	"github.com/tributary-mdm/tributary/shared/match/table"
)

// Problem is one country's rows and pairs.
type Problem struct {
	Scorer     *score.Scorer
	Thresholds score.Thresholds
	// IDs breaks ties between rows.
	IDs []uint64
	// Pairs holds the pairs, in any number of lists.
	Pairs [][]Pair
	*Entities
	// MergeHub lets a cluster hold several of the hub's entities.
	MergeHub bool
	// Apart lists, for a hub VID, those that it must not join.
	Apart map[int64][]int64
	// Reconsider has the leaders of the entities whose merges are decided again. Pairs must have those of their own rows.
	Reconsider []int32
}

// Result says who matched whom.
type Result struct {
	// Roots gives each row's cluster as one of its rows.
	Roots []int32
	// Links are the merges, each with B nearer to the root than A.
	Links []Pair
	// Suspects are the pairs of clusters for a steward, each with the newer row as A.
	Suspects []Pair
	// Freed are the rows that were taken out of Loose entities, and then clustered as new ones. Entities is what was left.
	Freed    []int32
	Entities *Entities
	// Doubted has, for each Watched entity that would have lost rows, some that belong together.
	Doubted [][]int32
}

// Solve clusters on all cores. The order of the pairs does not matter.
func Solve(ctx context.Context, problem Problem) (*Result, error) {
	if len(problem.Reconsider) == 0 {
		return solve(ctx, problem)
	}
	found, err := findStrays(ctx, problem)
	if err != nil {
		return nil, err
	}
	result, err := solve(ctx, problem.without(found))
	if err != nil {
		return nil, err
	}
	for _, twin := range found.twins {
		result.Roots[twin.A] = result.Roots[twin.B]
	}
	result.Links = append(result.Links, found.twins...)
	result.Freed = found.freed
	result.Doubted = found.doubted
	return result, nil
}

// solve keeps every entity whole.
func solve(ctx context.Context, problem Problem) (*Result, error) {
	s := &solver{Problem: problem, places: make([]int32, len(problem.IDs)), roots: table.Upto(len(problem.IDs))}
	results, err := parallel.Map(ctx, s.batches(), func(ctx context.Context, components [][]Pair) (*Result, error) {
		g := &graph{solver: s, comparer: s.Scorer.Comparer()}
		for _, pairs := range components {
			if err := g.solve(ctx, pairs); err != nil {
				return nil, err
			}
		}
		return &g.result, nil
	})
	if err != nil {
		return nil, err
	}
	for _, row := range s.Rows() {
		s.roots[row] = s.roots[s.Leader(row)]
	}
	links, suspects := make([][]Pair, len(results)), make([][]Pair, len(results))
	for i, result := range results {
		links[i], suspects[i] = result.Links, result.Suspects
	}
	return &Result{
		Roots: s.roots, Links: slices.Concat(links...), Suspects: slices.Concat(suspects...), Entities: s.Entities,
	}, nil
}

// solver is shared by the workers, each of which touches only its own components' rows.
type solver struct {
	Problem
	// places numbers each leading row's node within its component, from 1.
	places []int32
	roots  []int32
}

func (p Problem) pairs(yield func(Pair) bool) {
	for _, list := range p.Pairs {
		for _, pair := range list {
			if !yield(pair) {
				return
			}
		}
	}
}

// components gives each row's connected component as one of its rows.
func (p Problem) components() []int32 {
	sets := Forest(table.Upto(len(p.IDs)))
	for pair := range p.pairs {
		sets[sets.Find(p.Leader(pair.A))] = sets.Find(p.Leader(pair.B))
	}
	for row := range sets {
		sets[row] = sets.Find(p.Leader(int32(row)))
	}
	return sets
}

// batches sorts the pairs into connected components, and those into runs for the workers.
func (s *solver) batches() [][][]Pair {
	const batchPairs = 4096
	sets := s.components()
	ends := make([]int32, len(sets)+1)
	for pair := range s.pairs {
		ends[sets[pair.A]+1]++
	}
	for i := range sets {
		ends[i+1] += ends[i]
	}
	sorted := make([]Pair, ends[len(sets)])
	for pair := range s.pairs {
		sorted[ends[sets[pair.A]]] = pair
		ends[sets[pair.A]]++
	}
	var batches [][][]Pair
	from, full := int32(0), int32(0)
	for _, to := range ends[:len(sets)] {
		if to == from {
			continue
		}
		if from >= full {
			batches, full = append(batches, nil), from+batchPairs
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], sorted[from:to])
		from = to
	}
	return batches
}

// senior orders leading rows by their claim to be a root: the hub's lowest VID, a directory record, the first row.
func (s *solver) senior(a, b int32) int {
	claim := func(row int32) (class int, vid int64) {
		switch {
		case !s.Has(row):
			return 2, 0
		case s.InDirectory(row):
			return 1, s.vid(row)
		default:
			return 0, s.vid(row)
		}
	}
	classA, vidA := claim(a)
	classB, vidB := claim(b)
	return cmp.Or(cmp.Compare(classA, classB), cmp.Compare(vidA, vidB), cmp.Compare(a, b))
}

// Forest is disjoint sets, each item pointing towards its set's root.
type Forest []int32

// Find returns the root of an item's set.
func (f Forest) Find(item int32) int32 {
	for f[item] != item {
		f[item] = f[f[item]]
		item = f[item]
	}
	return item
}
