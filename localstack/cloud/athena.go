package cloud

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/tributary-mdm/tributary/shared/port/files"
)

// query is an Athena query execution, run by Trino.
type query struct {
	sql, location string
	done          chan struct{}
	stop          context.CancelFunc
	// These are set before done is closed.
	columns []trinoColumn
	err     error
}

func (c *Cloud) serveAthena(w http.ResponseWriter, r *request) {
	if r.operation == "StartQueryExecution" {
		c.startQuery(w, r)
		return
	}
	c.mu.Lock()
	q := c.queries[r.input.QueryExecutionID]
	c.mu.Unlock()
	switch {
	case q != nil && r.operation == "GetQueryExecution":
		answer(w, http.StatusOK, object{"QueryExecution": object{
			"QueryExecutionId":    r.input.QueryExecutionID,
			"Status":              q.status(),
			"ResultConfiguration": object{"OutputLocation": q.location},
		}})
	case q != nil && r.operation == "GetQueryResults" && q.status()["State"] == "SUCCEEDED":
		// The rows are only in the result file.
		columns := make([]object, len(q.columns))
		for i, column := range q.columns {
			columns[i] = column.describe()
		}
		answer(w, http.StatusOK, object{"ResultSet": object{"ResultSetMetadata": object{"ColumnInfo": columns}}})
	case q != nil && r.operation == "StopQueryExecution":
		q.stop()
		answer(w, http.StatusOK, object{})
	default:
		r.refuse(w, http.StatusBadRequest, "InvalidRequestException", "a rehearsal cannot answer this "+r.operation)
	}
}

func (q *query) status() object {
	select {
	case <-q.done:
	// Most of a rehearsal's queries are small, and a moment here saves their callers a wait.
	case <-time.After(time.Second):
		return object{"State": "RUNNING"}
	}
	if errors.Is(q.err, context.Canceled) {
		return object{"State": "CANCELLED"}
	}
	if q.err != nil {
		failure := object{"ErrorMessage": q.err.Error(), "Retryable": false}
		return object{"State": "FAILED", "StateChangeReason": q.err.Error(), "AthenaError": failure}
	}
	return object{"State": "SUCCEEDED"}
}

func (c *Cloud) startQuery(w http.ResponseWriter, r *request) {
	in := r.input
	results := ""
	for _, s := range c.deployed() {
		results = cmp.Or(results, s.results[in.WorkGroup])
	}
	id := fmt.Sprintf("%x", sha256.Sum256([]byte(cmp.Or(in.ClientRequestToken, rand.Text()))))[:32]
	c.mu.Lock()
	defer c.mu.Unlock()
	switch earlier := c.queries[id]; {
	case results == "":
		r.refuse(w, http.StatusBadRequest, "InvalidRequestException", "WorkGroup is not found.")
		return
	case earlier != nil && earlier.sql != in.QueryString:
		r.refuse(w, http.StatusBadRequest, "InvalidRequestException", "Idempotent parameters do not match.")
		return
	case earlier == nil:
		ctx, stop := context.WithCancel(c.ctx)
		q := &query{sql: in.QueryString, location: results + id + ".csv", done: make(chan struct{}), stop: stop}
		c.queries[id] = q
		go func() {
			defer close(q.done)
			defer stop()
			q.err = c.runWithRetries(ctx, q, in.QueryExecutionContext.Database)
			if _, inSQL := errors.AsType[trinoError](q.err); q.err != nil && !inSQL && ctx.Err() == nil {
				slog.Error("Trino could not be asked", "error", q.err)
			}
		}()
	}
	answer(w, http.StatusOK, object{"QueryExecutionId": id})
}

// runWithRetries hides what Athena would never show: on a busy machine Trino's
// only node can miss its own announcement, and be out of its cluster for some seconds.
func (c *Cloud) runWithRetries(ctx context.Context, q *query, database string) error {
	for tries := 60; ; tries-- {
		q.columns = nil
		if err := c.runQuery(ctx, q, database); !errors.Is(err, errNoNodes) || tries == 0 {
			return err
		}
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// runQuery writes the result as Athena does: every value quoted, and NULL as nothing.
func (c *Cloud) runQuery(ctx context.Context, q *query, database string) error {
	trino, err := c.trino()
	if err != nil {
		return err
	}
	bucket, key, _ := strings.Cut(strings.TrimPrefix(q.location, "s3://"), "/")
	quote := func(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }
	return files.Write(ctx, c.directBucket(bucket), key, func(w io.Writer) error {
		return ask(ctx, trino.URL, database, asAthenaReads(q.sql), func(page trinoPage) (err error) {
			cells := make([]string, len(page.Columns))
			if q.columns == nil && page.Columns != nil {
				q.columns = page.Columns
				for i, column := range q.columns {
					cells[i] = quote(column.Name)
				}
				_, err = fmt.Fprintln(w, strings.Join(cells, ","))
			}
			for _, row := range page.Data {
				for i, value := range row {
					cells[i] = ""
					if string(value) != "null" {
						cells[i] = quote(q.columns[i].TypeSignature.show(value))
					}
				}
				_, err = fmt.Fprintln(w, strings.Join(cells, ","))
			}
			return err
		})
	})
}
