package sqlengine

import "strconv"

// FileNames returns the column names in a result's Parquet file. They are the
// result's own, with an underscore added to a repeat, and its position too if that is not enough.
func FileNames(columns []Column) []string {
	names := make([]string, len(columns))
	taken := map[string]bool{}
	for i, column := range columns {
		names[i] = column.Name
		if taken[names[i]] {
			names[i] += "_"
		}
		for taken[names[i]] {
			names[i] += strconv.Itoa(i)
		}
		taken[names[i]] = true
	}
	return names
}
