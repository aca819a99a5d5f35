package mapping

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/lang/nex"
	"github.com/tributary-mdm/tributary/shared/load/table"
)

// CheckCounts fails if one of the source's refuse_if rules holds for the counts
// that the job has now.
func CheckCounts(ctx context.Context, run *job.Run) error {
	for i, r := range run.Source().Rules {
		if r.RefuseIf == "" {
			continue
		}
		refused, err := refuses(ctx, run, r.RefuseIf)
		if err != nil {
			return fmt.Errorf("in rules[%d], %w", i, err)
		}
		if refused {
			reason := cmp.Or(r.Message, r.RefuseIf)
			return fmt.Errorf("the feed was refused and nothing was saved: %s (refuse_if in rules[%d])", reason, i)
		}
	}
	return nil
}

func refuses(ctx context.Context, run *job.Run, condition string) (bool, error) {
	expr, err := nex.Compile(condition, nex.CountScope(run.Config.Model()))
	if err != nil {
		return false, err
	}
	counts := &column.Batch{Rows: 1}
	for _, name := range expr.Fields {
		counts.AddText(name, column.TextOf(strconv.FormatInt(countOf(run.Job, name), 10)))
	}
	e, err := expr.Bind(nex.Input{Batch: counts, Now: run.Job.Started, Lookups: table.ReaderFor(run, nil).Lookups(ctx)})
	if err != nil {
		return false, err
	}
	return e.Bool(0)
}

// countOf returns a count of nex.CountScope.
func countOf(j *job.Job, name string) int64 {
	object, count, _ := strings.Cut(name, ".")
	records := j.Objects[object]
	matches := j.Matches[object]
	return map[string]int64{
		"read": j.Rows.Read, "rejected": j.Rows.Rejected,
		"added": records.Added, "updated": records.Updated, "unchanged": records.Unchanged,
		"skipped": records.Skipped, "deactivated": records.Deactivated,
		"removed": records.Removed, "unresolved": records.Unresolved,
		"merged": records.Merged, "unmerged": records.Unmerged,
		"key": matches.Key, "act": matches.Act, "ask": matches.Ask, "unmatched": matches.Unmatched,
	}[count]
}
