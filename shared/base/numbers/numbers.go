// Package numbers has what the standard library lacks for slices of counts and IDs.
package numbers

// Sum adds counts up.
func Sum(counts []int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}

// Set returns the IDs as a set.
func Set(ids []int64) map[int64]bool {
	set := make(map[int64]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}
