package cli

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
)

// jobSection is one part of a job's summary. It writes nothing if it has nothing to say.
type jobSection func(*report, *job.Job)

func jobSections() []jobSection {
	return []jobSection{
		describeRows,
		describeInputs,
		describeObjects,
		describeMatches,
		describeQueries,
		describeExport,
		describeFiles,
		describeWarnings,
	}
}

func (a *app) printJob(ctx context.Context, j *job.Job, extra ...jobSection) error {
	started, err := a.startedBy(ctx, j)
	if err != nil {
		return err
	}
	return a.print(j, func(r *report) {
		describeResult(r, j)
		for _, section := range append(jobSections(), extra...) {
			section(r, j)
		}
		if len(started) > 0 {
			r.line("\nIt started:")
			describeJobs(r, started)
		}
	})
}

// startedBy returns the jobs that a job started, and those that they started.
func (a *app) startedBy(ctx context.Context, j *job.Job) ([]*job.Job, error) {
	family := []*job.Job{j}
	for i := 0; i < len(family); i++ {
		var ids []int64
		for _, link := range family[i].StartedJobs {
			ids = append(ids, link.ID)
		}
		children, err := job.GetKept(ctx, a.engine.State, ids)
		if err != nil {
			return nil, err
		}
		family = append(family, children...)
	}
	return family[1:], nil
}

// elapsed counts up to now while there is no end.
func elapsed(start, end time.Time) time.Duration {
	if end.IsZero() {
		return time.Since(start)
	}
	return end.Sub(start)
}

func describeResult(r *report, j *job.Job) {
	r.line("Job %d of %s: %s, %s", j.ID, j.Subscription, j.Result(), cellText(elapsed(j.Started, j.Ended)))
	if why := j.Error + j.Reason; why != "" {
		r.line("%s", why)
	}
}

func describeRows(r *report, j *job.Job) {
	if j.Rows.Read > 0 {
		r.line("Rows: %s read, %s rejected", humanize.Comma(j.Rows.Read), humanize.Comma(j.Rows.Rejected))
	}
}

// countColumn is a column of the table of a job's objects.
type countColumn struct {
	heading string
	count   func(job.ObjectCounts) int64
	// always shows the column even if it is zero for every object.
	always bool
}

func countColumns(kind config.Kind) []countColumn {
	if kind == config.KindTarget {
		return []countColumn{{"EXPORTED", func(c job.ObjectCounts) int64 { return c.Exported }, true}}
	}
	return []countColumn{
		{"ADDED", func(c job.ObjectCounts) int64 { return c.Added }, true},
		{"UPDATED", func(c job.ObjectCounts) int64 { return c.Updated }, true},
		{"UNCHANGED", func(c job.ObjectCounts) int64 { return c.Unchanged }, true},
		{"SKIPPED", func(c job.ObjectCounts) int64 { return c.Skipped }, false},
		{"UNRESOLVED", func(c job.ObjectCounts) int64 { return c.Unresolved }, false},
		{"DEACTIVATED", func(c job.ObjectCounts) int64 { return c.Deactivated }, false},
		{"REMOVED", func(c job.ObjectCounts) int64 { return c.Removed }, false},
		{"MERGED", func(c job.ObjectCounts) int64 { return c.Merged }, false},
		{"UNMERGED", func(c job.ObjectCounts) int64 { return c.Unmerged }, false},
	}
}

func describeObjects(r *report, j *job.Job) {
	if len(j.Objects) == 0 {
		return
	}
	objects := slices.Sorted(maps.Keys(j.Objects))
	columns := slices.DeleteFunc(countColumns(j.Kind), func(c countColumn) bool {
		return !c.always && !slices.ContainsFunc(objects, func(name string) bool { return c.count(j.Objects[name]) > 0 })
	})
	headings := []any{"OBJECT"}
	for _, c := range columns {
		headings = append(headings, c.heading)
	}
	r.table(headings...)
	for _, name := range objects {
		cells := []any{name}
		for _, c := range columns {
			cells = append(cells, c.count(j.Objects[name]))
		}
		r.row(cells...)
	}
}

func describeMatches(r *report, j *job.Job) {
	for i, name := range slices.Sorted(maps.Keys(j.Matches)) {
		if i == 0 {
			r.table("MATCHES", "BY KEY", "ACT", "ASK", "UNMATCHED")
		}
		counts := j.Matches[name]
		r.row(name, counts.Key, counts.Act, counts.Ask, counts.Unmatched)
	}
}

func describeQueries(r *report, j *job.Job) {
	for i, query := range j.Queries {
		if i == 0 {
			r.table("QUERY", "RECORDS", "TOOK", "OUTPUTS")
		}
		outputs := query.Tables
		if query.CSV != nil {
			outputs = append([]string{query.CSV.Name + ".csv"}, outputs...)
		} else if query.Skipped != "" {
			outputs = []string{"none: " + query.Skipped}
		}
		r.row(query.Name, query.Records, time.Duration(query.Seconds*float64(time.Second)), strings.Join(outputs, ", "))
	}
}

func describeFiles(r *report, j *job.Job)    { describeList(r, "FILES WRITTEN", j.Files) }
func describeWarnings(r *report, j *job.Job) { describeList(r, "WARNINGS", j.Warnings) }

func describeList(r *report, heading string, items []string) {
	for i, item := range items {
		if i == 0 {
			r.table(heading)
		}
		r.row(item)
	}
}

func describeOrigin(r *report, j *job.Job) {
	r.table("Started", j.Started)
	if j.StartedBy != 0 {
		r.row("By", "job "+jobID(j.StartedBy))
	} else {
		r.row("By", j.Initiation, j.Actor)
	}
	for _, address := range j.Mailed {
		r.row("Mailed", address)
	}
}

func describeStages(r *report, j *job.Job) {
	r.table("STAGE", "STATUS", "TOOK")
	for _, stage := range j.Stages {
		if stage.Started.IsZero() {
			r.row(stage.Name, stage.Status, "-")
		} else {
			r.row(stage.Name, stage.Status, elapsed(stage.Started, stage.Ended))
		}
	}
}
