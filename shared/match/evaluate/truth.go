package evaluate

import (
	"cmp"
	"slices"
)

// truth is what the labels say of a list of keys. Its methods take the cluster
// that each key is in, and never go through all the pairs.
type truth interface {
	count(clusters []int64) PairCounts
	slips(clusters []int64) []slip
}

// slip is a mistake that has not been explained yet.
type slip struct {
	kind  Kind
	pairs int64
	// sides has the positions of keys that are wrongly together with, or wrongly apart from, the other side's.
	sides [2][]int
}

// groupTruth has the number of each key's label.
type groupTruth []int64

func (labels groupTruth) count(clusters []int64) PairCounts {
	both := make([][2]int64, len(labels))
	for i := range both {
		both[i] = [2]int64{labels[i], clusters[i]}
	}
	right := equalPairs(both)
	return PairCounts{Right: right, Wrong: equalPairs(clusters) - right, Missed: equalPairs(labels) - right}
}

// equalPairs counts the pairs of positions that have the same value.
func equalPairs[T comparable](values []T) (pairs int64) {
	earlier := make(map[T]int64, len(values))
	for _, value := range values {
		pairs += earlier[value]
		earlier[value]++
	}
	return pairs
}

func (labels groupTruth) slips(clusters []int64) []slip {
	return slices.Concat(divided(clusters, labels, WrongMerge), divided(labels, clusters, MissedMatch))
}

// divided returns a slip for each group whose keys are in several parts. Its sides are the two largest.
func divided(groups, parts []int64, kind Kind) []slip {
	order := make([]int, len(groups))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(groups[a], groups[b]), cmp.Compare(parts[a], parts[b]), cmp.Compare(a, b))
	})
	var slips []slip
	for _, group := range runs(order, groups) {
		sides := runs(group, parts)
		if len(sides) < 2 {
			continue
		}
		var pairs, earlier int64
		for _, side := range sides {
			pairs += earlier * int64(len(side))
			earlier += int64(len(side))
		}
		slices.SortStableFunc(sides, func(a, b []int) int { return cmp.Compare(len(b), len(a)) })
		slips = append(slips, slip{kind, pairs, [2][]int(sides)})
	}
	return slips
}

// runs cuts a list of positions wherever their value changes.
func runs(positions []int, values []int64) [][]int {
	var found [][]int
	start := 0
	for end := 1; end <= len(positions); end++ {
		if end == len(positions) || values[positions[end]] != values[positions[start]] {
			found = append(found, positions[start:end])
			start = end
		}
	}
	return found
}

type labelledPair struct {
	a, b int
	same bool
}

// pairTruth has only the pairs that are known.
type pairTruth []labelledPair

func (pairs pairTruth) count(clusters []int64) (counts PairCounts) {
	for _, p := range pairs {
		switch together := clusters[p.a] == clusters[p.b]; {
		case together && p.same:
			counts.Right++
		case together:
			counts.Wrong++
		case p.same:
			counts.Missed++
		}
	}
	return counts
}

func (pairs pairTruth) slips(clusters []int64) []slip {
	var slips []slip
	for _, p := range pairs {
		together := clusters[p.a] == clusters[p.b]
		if together == p.same {
			continue
		}
		kind := MissedMatch
		if together {
			kind = WrongMerge
		}
		slips = append(slips, slip{kind, 1, [2][]int{{p.a}, {p.b}}})
	}
	return slips
}
