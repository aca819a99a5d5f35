package cluster

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tributary-mdm/tributary/shared/match/compare"
	"github.com/tributary-mdm/tributary/shared/match/score"
	"github.com/tributary-mdm/tributary/shared/match/table"
)

const rows, hubRows = 12, 4

// randomProblem has rule matches among valueless rows. The first few are entities, of which 1 and 2 were rejected.
func randomProblem(t *rapid.T) Problem {
	entities := NewEntities(rows, hubRows)
	problem := Problem{
		Scorer: score.New(&table.Table{Rows: rows}, compare.Names{}, score.NewModel(nil)), Entities: &entities,
		MergeHub: rapid.Bool().Draw(t, "merge hub"), Apart: map[int64][]int64{1: {2}, 2: {1}}, Pairs: make([][]Pair, 1),
	}
	for a := range int32(rows) {
		if problem.IDs = append(problem.IDs, table.Mix(uint64(a))); a < hubRows {
			entities.Add(a, int64(a+1), false, Firm)
		}
		for b := range a {
			if rule := rapid.Int16Range(0, 12).Draw(t, "rule"); rule > 9 {
				problem.Pairs[0] = append(problem.Pairs[0], Pair{A: a, B: b, Rule: rule, Ask: rule == 12})
			}
		}
	}
	return problem
}

func TestClustersHonourConstraintsInAnyOrder(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		problem := randomProblem(rt)
		result, err := Solve(t.Context(), problem)
		if err != nil {
			rt.Fatal(err)
		}
		if result.Roots[0] == result.Roots[1] || !problem.MergeHub &&
			!slices.Equal(result.Roots[:hubRows], []int32{0, 1, 2, 3}) {
			rt.Fatalf("entities were merged: %v", result.Roots)
		}
		clusters := len(slices.Compact(slices.Sorted(slices.Values(result.Roots))))
		if len(result.Links) != rows-clusters || slices.ContainsFunc(result.Links, func(link Pair) bool { return link.Ask }) {
			rt.Fatalf("links %v do not account for %v", result.Links, result.Roots)
		}
		problem.Pairs[0] = rapid.Permutation(problem.Pairs[0]).Draw(rt, "order")
		if again, _ := Solve(t.Context(), problem); !slices.Equal(again.Roots, result.Roots) {
			rt.Fatalf("%v became %v", result.Roots, again.Roots)
		}
	})
}
