package matchlog

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/match"
)

// costlyPairs is how many comparisons make a fruitless data group worth a warning.
const costlyPairs = 100_000

func groupName(fields []string) string { return strings.Join(fields, " + ") }

func summarise(j *job.Job, object string, groups []match.DataGroup) {
	j.DataGroups = slices.DeleteFunc(j.DataGroups, func(g job.DataGroup) bool { return g.Object == object })
	for _, g := range groups {
		j.DataGroups = append(j.DataGroups,
			job.DataGroup{Object: object, Fields: g.Fields, Pairs: g.Pairs, Oversized: g.Oversized, Matched: g.Matched})
		if g.Matched == 0 && g.Pairs >= costlyPairs {
			j.Warn("the %s data group %s compared %d pairs and found no match", object, groupName(g.Fields), g.Pairs)
		}
	}
}

func writeDataGroups(w io.Writer, groups []match.DataGroup) error {
	text := forPeople.AppendRow(nil, "Key attributes", "Number of blocks",
		"Source Minimum Size", "Source Maximum Size", "Source Median Size",
		"Master Minimum Size", "Master Maximum Size", "Master Median Size", "Search Time",
		"Number of entities matched by this group",
		"Number of entities belonging to this group but without a winning match",
		"Number of entities not belonging to this group",
		"Number of pairs", "Number of blocks split for size")
	n := strconv.Itoa
	for _, g := range groups {
		text = forPeople.AppendRow(text, groupName(g.Fields), n(g.Blocks),
			n(g.Source.Min), n(g.Source.Max), n(g.Source.Median),
			n(g.Master.Min), n(g.Master.Max), n(g.Master.Median), fmt.Sprintf("%.3f", g.SearchTime.Seconds()),
			n(g.Matched), n(g.Unmatched), n(g.Outside), strconv.FormatInt(g.Pairs, 10), n(g.Oversized))
	}
	_, err := w.Write(text)
	return err
}
