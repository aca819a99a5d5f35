package console

import (
	"context"
	"errors"
	"io"
	"math"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/format/pack"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/table"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine"
	"github.com/tributary-mdm/tributary/shared/query"
)

const (
	// maxRowBytes bounds the values in one answer, however long its cells are.
	maxRowBytes = 8 << 20
	// maxHostedRowBytes leaves room for JSON's escapes and base64 within Lambda's 6 MB.
	maxHostedRowBytes = 2 << 20
	// cellBytes is what JSON adds to each value.
	cellBytes = len(`"",`)
	// untilItEnds is the patience of a caller who cannot ask again.
	untilItEnds = time.Duration(math.MaxInt64)
)

func (s *Server) addSQL(api huma.API) {
	handle(api, operation(access.Reader, "listTables", "GET /tables",
		"List the tables that the caller's SQL can read"), s.listTables)
	handle(api, operation(access.Reader, "runSQL", "POST /sql",
		"Run a SELECT, wait for it, and get its first rows"), through(s.Hub.Queries, s.runSQL))
	handleDownload(s, api, operation(access.Reader, "downloadSQL", "POST /sql/csv",
		"Run a SELECT, wait for it, and get every row as CSV for a spreadsheet"), through(s.Hub.Queries, downloadSQL))
	handleDownload(s, api, operation(access.Admin, "downloadQueryOutput", "GET /jobs/{id}/queries/{name}",
		"Get a query's output as CSV for a spreadsheet"), asAdmin(s, downloadOutput))

	start := operation(access.Reader, "startRun", "POST /sql/runs", "Start a SELECT, which runs on after the answer")
	start.DefaultStatus = http.StatusAccepted
	handle(api, start, through(s.Hub.Queries, startRun))
	handle(api, operation(access.Reader, "getRun", "GET /sql/runs/{id}",
		"Get a run, and once it is done its rows. If it failed, the answer is its error"),
		through(s.Hub.Queries, s.getRun))
	handleDownload(s, api, operation(access.Reader, "downloadRun", "GET /sql/runs/{id}/csv",
		"Get every row of a run that is done, as CSV for a spreadsheet"), through(s.Hub.Queries, downloadRun))
	handle(api, operation(access.Reader, "deleteRun", "DELETE /sql/runs/{id}",
		"Stop a run if it is running, and delete its result"), through(s.Hub.Queries, deleteRun))
}

type builtInTable struct {
	Name    string             `json:"name"`
	Object  bool               `json:"object" doc:"Whether it is an object of the model, rather than a reporting table"`
	Columns []sqlengine.Column `json:"columns"`
}

type tableList struct {
	BuiltIn []builtInTable  `json:"built_in"`
	Stored  []table.Summary `json:"stored" doc:"Custom and lookup tables"`
}

func (s *Server) listTables(ctx context.Context, _ *struct{}) (list tableList, err error) {
	session, err := s.Hub.SQL(ctx)
	if err != nil {
		return list, err
	}
	cfg := session.Config()
	for _, t := range session.BuiltInTables() {
		_, isObject := cfg.Model().Object(t.Name)
		list.BuiltIn = append(list.BuiltIn, builtInTable{t.Name, isObject, t.Columns})
	}
	list.Stored, err = session.StoredTables(ctx)
	return list, errors.Join(err, session.Close(ctx))
}

type statement struct {
	SQL string `json:"sql" minLength:"1"`
}

type preview struct {
	Columns []sqlengine.Column `json:"columns"`
	Rows    [][]string         `json:"rows" doc:"Values as text, with NULL blank. Fewer than the limit if they are long"`
	Total   int64              `json:"total"`
}

var errEnough = errors.New("the preview is full")

// preview returns up to limit rows of an answer, after skipping some.
func (s *Server) preview(ctx context.Context, answer *query.Answer, skip, limit int) (*preview, error) {
	room := maxRowBytes
	if s.Hosting != nil {
		room = maxHostedRowBytes
	}
	result := &preview{Columns: answer.Columns, Rows: [][]string{}, Total: answer.Rows}
	err := answer.Each(ctx, func(batch *column.Batch) error {
		for row := skip; row < batch.Rows; row++ {
			if len(result.Rows) == limit || room < 0 {
				return errEnough
			}
			cells := make([]string, len(batch.Columns))
			for i, c := range batch.Columns {
				cells[i] = c.Text.At(row)
				room -= len(cells[i]) + cellBytes
			}
			result.Rows = append(result.Rows, cells)
		}
		skip = max(0, skip-batch.Rows)
		return nil
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return result, err
}

func asCSV(ctx context.Context, name string, answer *query.Answer) download {
	return download{name: name + ".csv", write: func(w io.Writer) error {
		return answer.WriteCSV(ctx, w, pack.Format{Spreadsheet: true})
	}}
}

// runToEnd runs a statement within one request. Unless it fails, its caller calls discard.
func runToEnd(ctx context.Context, queries query.Background, sql string) (_ *query.Answer, discard func(), _ error) {
	id, err := queries.Start(ctx, sql)
	if err != nil {
		return nil, nil, err
	}
	// What cannot be deleted now expires.
	discard = func() { _ = queries.Discard(context.WithoutCancel(ctx), id) }
	progress, err := queries.Wait(ctx, id, untilItEnds)
	if errors.Is(err, context.DeadlineExceeded) {
		err = huma.Error504GatewayTimeout("the query takes longer than a request may: start it with POST /api/sql/runs")
	}
	if err != nil {
		discard()
		return nil, nil, err
	}
	return progress.Answer, discard, nil
}

type sqlInput struct {
	Limit int `query:"limit" minimum:"1" maximum:"10000" default:"1000"`
	Body  statement
}

func (s *Server) runSQL(ctx context.Context, queries query.Background, in *sqlInput) (*preview, error) {
	answer, discard, err := runToEnd(ctx, queries, in.Body.SQL)
	if err != nil {
		return nil, err
	}
	defer discard()
	return s.preview(ctx, answer, 0, in.Limit)
}

func downloadSQL(ctx context.Context, queries query.Background, in *struct{ Body statement }) (download, error) {
	answer, discard, err := runToEnd(ctx, queries, in.Body.SQL)
	if err != nil {
		return download{}, err
	}
	csv := asCSV(ctx, "result", answer)
	csv.close = discard
	return csv, nil
}

type outputInput struct {
	ID   int64  `path:"id" minimum:"1"`
	Name string `path:"name"`
}

func downloadOutput(ctx context.Context, engine *job.Engine, in *outputInput) (download, error) {
	j, err := job.Get(ctx, engine.State, in.ID)
	if err != nil {
		return download{}, err
	}
	answer, err := query.Output(engine.Ports, j, in.Name)
	return asCSV(ctx, in.Name, answer), err
}
