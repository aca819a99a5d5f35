package query

import (
	"context"
	"strconv"
	"time"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine"
)

// jobTable has a row for each job that is kept. It leaves out errors and warnings, which may quote data.
const jobTable = "job"

var jobColumns = []sqlengine.Column{
	{Name: "job_id", Type: "bigint"}, {Name: "subscription", Type: varchar}, {Name: "subscription_code", Type: varchar},
	{Name: "kind", Type: varchar}, {Name: "status", Type: varchar}, {Name: "mode", Type: varchar},
	{Name: "saved", Type: "boolean"}, {Name: "initiation", Type: varchar}, {Name: "actor", Type: varchar},
	{Name: "started_by_job_id", Type: "bigint"},
	{Name: "started", Type: "timestamp"}, {Name: "ended", Type: "timestamp"}, {Name: "seconds", Type: "double"},
	{Name: "rows_read", Type: "bigint"}, {Name: "rows_rejected", Type: "bigint"},
	{Name: "added", Type: "bigint"}, {Name: "updated", Type: "bigint"}, {Name: "unchanged", Type: "bigint"},
	{Name: "exported", Type: "bigint"},
}

func (s *scope) writeJobs(ctx context.Context, out *reportFiles) error {
	// A page bounds how many jobs' details are in memory.
	page := job.Page{Limit: 500}
	w := out.writer()
	for {
		jobs, err := job.List(ctx, s.reader.Ports.State, page)
		if err != nil {
			return err
		}
		for _, j := range jobs {
			if err := w.row(ctx, jobRow(j)...); err != nil {
				return err
			}
			page.Before = j.ID
		}
		if len(jobs) < page.Limit {
			return w.flush(ctx)
		}
	}
}

func jobRow(j *job.Job) []string {
	const timestamp = time.DateTime + ".000"
	number := func(n int64) string { return strconv.FormatInt(n, 10) }
	var startedBy, ended, seconds string
	if j.StartedBy != 0 {
		startedBy = number(j.StartedBy)
	}
	if !j.Ended.IsZero() {
		ended = j.Ended.UTC().Format(timestamp)
		seconds = strconv.FormatFloat(j.Ended.Sub(j.Started).Seconds(), 'f', 3, 64)
	}
	saved := j.Status == job.Completed && j.Saves()
	records := j.Brief().Records
	return []string{
		number(j.ID), j.Subscription, j.Code, string(j.Kind), string(j.Status), string(j.Mode),
		strconv.FormatBool(saved), string(j.Initiation), j.Actor, startedBy,
		j.Started.UTC().Format(timestamp), ended, seconds, number(j.Rows.Read), number(j.Rows.Rejected),
		number(records.Added), number(records.Updated), number(records.Unchanged), number(records.Exported),
	}
}
