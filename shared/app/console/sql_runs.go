package console

import (
	"context"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tributary-mdm/tributary/shared/query"
)

// run is a statement that was started in one request, and is followed in others. Only its caller can see it.
type run struct {
	ID      int64    `json:"id,string"`
	SQL     string   `json:"sql"`
	Done    bool     `json:"done"`
	Seconds float64  `json:"seconds" doc:"How long it ran, or has been running"`
	Result  *preview `json:"result,omitempty" doc:"Given once it is done"`
}

func startRun(ctx context.Context, queries query.Background, in *struct{ Body statement }) (run, error) {
	id, err := queries.Start(ctx, in.Body.SQL)
	return run{ID: id, SQL: in.Body.SQL}, err
}

type runInput struct {
	ID int64 `path:"id" minimum:"1"`
}

type runRowsInput struct {
	ID     int64 `path:"id" minimum:"1"`
	Wait   int   `query:"wait" minimum:"0" maximum:"15" doc:"Wait up to this many seconds for it to be done"`
	Offset int   `query:"offset" minimum:"0"`
	Limit  int   `query:"limit" minimum:"1" maximum:"10000" default:"1000"`
}

func (s *Server) getRun(ctx context.Context, queries query.Background, in *runRowsInput) (run, error) {
	progress, err := queries.Wait(ctx, in.ID, time.Duration(in.Wait)*time.Second)
	found := run{ID: in.ID, SQL: progress.SQL, Done: progress.Answer != nil, Seconds: progress.Took.Seconds()}
	if found.Done {
		found.Result, err = s.preview(ctx, progress.Answer, in.Offset, in.Limit)
	}
	return found, err
}

func downloadRun(ctx context.Context, queries query.Background, in *runInput) (download, error) {
	progress, err := queries.Wait(ctx, in.ID, 0)
	if err == nil && progress.Answer == nil {
		err = huma.Error409Conflict("the query is still running")
	}
	return asCSV(ctx, "result", progress.Answer), err
}

func deleteRun(ctx context.Context, queries query.Background, in *runInput) (done, error) {
	return done{}, queries.Discard(ctx, in.ID)
}
