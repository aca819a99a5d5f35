package main

import (
	"context"
	"encoding/json"
	"io"
	"os"

	"github.com/tributary-mdm/tributary/functions/handler"
	"github.com/tributary-mdm/tributary/shared/base/collector"
	"github.com/tributary-mdm/tributary/shared/hub/awshub"
	"github.com/tributary-mdm/tributary/shared/hub/localhub"
	"github.com/tributary-mdm/tributary/shared/hub/pipeline"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/port/lease/expiring"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine/duckdb"
)

// functionVariable makes this program one invocation of the function that it names.
const functionVariable = "TRIBUTARY_BENCH_FUNCTION"

type reply[T any] struct {
	Answer  T
	Traffic traffic
}

// serveFunction answers the event on standard input, for the hub in the current folder.
func serveFunction(ctx context.Context, function job.Function) (err error) {
	defer catch(&err)
	collector.Tune()
	local := must(localhub.Open(ctx, "."))
	m := &meter{}
	defer local.Close()
	local.Exchange = meteredFiles{local.Exchange, m}
	local.Data = meteredFiles{local.Data, m}
	local.State = meteredState{local.State, m}
	// As on AWS, nothing stays in memory or locked from one invocation to the next.
	local.Memory = 0
	local.WholeRows = 0
	local.Leases = expiring.Keeper{State: local.State, Now: local.Now}
	local.Pipeline = pipeline.Standard()
	local.Runner = idleRunner{}
	local.SQL = duckdb.New(local.DataDir, duckdb.Limits{})

	deployed := &awshub.Hub{Engine: local.Engine}
	handle := handler.ForLambda(handler.Stage(deployed))
	switch function {
	case job.Start:
		handle = handler.ForLambda(handler.Start(deployed))
	case handler.LookupFunction:
		handle = handler.ForLambda(handler.Lookup(deployed))
	case job.Finish:
		handle = handler.ForLambda(handler.Finish(deployed))
	}
	answer := must(handle.Invoke(ctx, must(io.ReadAll(os.Stdin))))
	return json.NewEncoder(os.Stdout).Encode(reply[json.RawMessage]{answer, m.total})
}

// idleRunner starts nothing, because the parent process takes each job through its stages.
type idleRunner struct{}

func (idleRunner) Start(context.Context, *job.Job) error { return nil }
func (idleRunner) Stop(context.Context, *job.Job) error  { return nil }
