//go:build aws

package main

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/lambda/messages"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sfn"

	"github.com/tributary-mdm/tributary/functions/handler"
	"github.com/tributary-mdm/tributary/localstack/cloud"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/port/lease"
)

const peopleYAML = `
systems: {crm: {}, warehouse: {}}
mail: {from: hub@example.com}
targets:
  export: {system: warehouse, extract: delta}
sources:
  load:
    system: crm
    mode: save
    on_upload: true
    files: {PEOPLE: {name: "people*"}}
    map: [{object: hcp, from: PEOPLE, key: id, defaults: {primary_country__v: US}}]
    after: {email: {failure: [ops@example.com]}}
`

// execution returns the ARN of a job's execution.
func (h *hub) execution(id string) *string {
	h.t.Helper()
	all := h.Executions()
	return &all[slices.IndexFunc(all, func(arn string) bool {
		return strings.Contains(arn, ":"+h.stack+"-") && strings.Contains(arn, ":job-"+id+"-")
	})]
}

func (h *hub) history(id string) string {
	h.t.Helper()
	history, err := sfn.NewFromConfig(h.AWS).GetExecutionHistory(h.t.Context(),
		&sfn.GetExecutionHistoryInput{ExecutionArn: h.execution(id)})
	must(h.t, err)
	text, err := json.Marshal(history.Events)
	must(h.t, err)
	return string(text)
}

func (s *suite) faults(t *testing.T) {
	h := s.hub(t, "Faults", yamlHub(peopleYAML, ""))
	_, err := sesv2.NewFromConfig(h.AWS).CreateEmailIdentity(t.Context(),
		&sesv2.CreateEmailIdentityInput{EmailIdentity: new("hub@example.com")})
	must(t, err)

	// S3 is down for longer than the SDK keeps trying, so Step Functions must.
	for function, file := range map[string]string{"extract": "people_1.csv", "commit": "/written-0"} {
		var refused atomic.Int32
		h.Intercept(h.Role(h.stack, function), func(call cloud.Call) int {
			if strings.HasSuffix(call.Resource, file) && refused.Add(1) <= 6 {
				return http.StatusServiceUnavailable
			}
			return 0
		})
	}
	h.put("inbound/crm/people_1.csv", "id,last_name__v\n1,Okafor\n")
	h.wantJobs("load upload completed")
	equal(t, "retries of a stage and a shard", 2, strings.Count(h.logs(), `"error":"`+handler.Transient))

	// A cause can quote a record, so only the job may show it.
	h.put("inbound/crm/people_2.csv", "id,last_name__v,last_name__v\n2,a,b\n")
	h.wantJobs("load upload completed", "load upload failed")
	failed := h.job(2)
	history := h.history("2")
	if !strings.Contains(failed.Error, "two columns") || strings.Contains(history+h.logs(), "two columns") {
		t.Errorf("the cause must be in the job, and nowhere else: %s", failed.Error)
	}
	if !strings.Contains(history, "ExecutionFailed\"") {
		t.Error("the execution did not fail, so no alarm would sound")
	}
	equal(t, "who was mailed", []string{"ops@example.com"}, failed.Mailed)

	h.remote("upload", "skip", "load", "inbound/crm/people_2.csv")
	h.put("inbound/crm/people_3.csv", "id,last_name__v,gender__v\n3,Marsh,F\n4,Tanaka,no such code\n")
	h.settle()
	equal(t, "rows", job.Rows{Read: 2, Rejected: 1}, h.job(3).Rows)

	for range 2 {
		equal(t, "the job of a repeated request", 4, h.start(`{"subscription": "export", "token": "monday"}`).ID)
	}
	h.settle()
	equal(t, "the receipt", handler.Receipt{
		ID: 4, Subscription: "export", Status: job.Completed, Files: []string{"outbound/warehouse/exp_00000004.zip"},
	}, h.start(`{"job": 4}`))
	_, err = h.Invoke(h.outputs["StartFunction"], []byte(`{"subscription": "exprot"}`))
	if refusal, _ := errors.AsType[messages.InvokeResponse_Error](err); refusal.Type != handler.Usage {
		t.Errorf("an unknown subscription gave %v", err)
	}

	h.put("inbound/crm/people_4.csv", "id,last_name__v\n5,Duval\n"+strings.Repeat("7\n", 100))
	h.settle()
	if hopeless := h.job(5); hopeless.Stage != "map" || len(hopeless.Files) != 1 {
		t.Errorf("a feed of unreadable rows wrote %q in stage %s: %s", hopeless.Files, hopeless.Stage, hopeless.Error)
	}
}

func (h *hub) start(request string) (receipt handler.Receipt) {
	h.t.Helper()
	answer, err := h.Invoke(h.outputs["StartFunction"], []byte(request))
	must(h.t, err)
	must(h.t, json.Unmarshal(answer, &receipt))
	return receipt
}

// holdCommit stops the next job as it first writes master records, with the
// hub's lease in its hands. It returns when the job is there.
func (h *hub) holdCommit(begin func()) (release func()) {
	return h.hold("commit", "s3:PutObject", begin)
}

// hold stops a function as it next calls an action, and returns when it is there.
func (h *hub) hold(function, action string, begin func()) (release func()) {
	reached := make(chan struct{})
	released := make(chan struct{})
	var held atomic.Bool
	h.Intercept(h.Role(h.stack, function), func(call cloud.Call) int {
		if call.Action == action && held.CompareAndSwap(false, true) {
			close(reached)
			<-released
		}
		return 0
	})
	release = sync.OnceFunc(func() { close(released) })
	h.t.Cleanup(release)
	begin()
	select {
	case <-reached:
	case <-time.After(5 * time.Minute):
		h.t.Fatalf("%s never called %s", function, action)
	}
	return release
}

func (h *hub) awaitLog(text string) {
	h.t.Helper()
	h.await(func() bool { return strings.Contains(h.logs(), text) })
}

func (h *hub) await(condition func() bool) {
	h.t.Helper()
	ctx, cancel := context.WithTimeout(h.t.Context(), 5*time.Minute)
	defer cancel()
	for !condition() {
		must(h.t, job.Sleep(ctx, 100*time.Millisecond))
	}
}

func (s *suite) interruption(t *testing.T) {
	h := s.hub(t, "Interruption", yamlHub(peopleYAML, ""))
	upload := func(name, row string) func() {
		return func() { h.put("inbound/crm/"+name, "id,last_name__v\n"+row+"\n") }
	}

	release := h.holdCommit(upload("people_1.csv", "1,Okafor"))
	if err := h.Leases.Acquire(t.Context(), lease.Hub, "test"); !errors.Is(err, lease.ErrHeld) {
		t.Fatalf("the job does not hold the hub: %v", err)
	}
	_, err := sfn.NewFromConfig(h.AWS).StopExecution(t.Context(), &sfn.StopExecutionInput{ExecutionArn: h.execution("1")})
	must(t, err)
	h.wantJobs("load upload cancelled")
	must(t, errors.Join(h.Leases.Acquire(t.Context(), lease.Hub, "test"),
		h.Leases.Release(t.Context(), lease.Hub, "test")))
	// As on AWS, the function outlives its execution.
	release()
	h.awaitLog(`"job":1,"stage":"write"`)

	release = h.holdCommit(upload("people_2.csv", "2,Marsh"))
	h.remote("job", "cancel", "2")
	release()
	h.awaitLog(`"job":2,"stage":"write"`)
	h.wantJobs("load upload cancelled", "load upload cancelled")
	saved := h.remote("sql", "SELECT count(*) AS n FROM hcp")
	equal(t, "records saved by cancelled jobs", "n\n0\n", strings.ReplaceAll(saved, `"`, ""))

	// A job keeps its configuration through a deployment, runs alone, and is
	// followed by one for the file that came meanwhile.
	release = h.holdCommit(upload("people_3.csv", "3,Tanaka"))
	h.edit("primary_country__v: US", "primary_country__v: CA")
	must(t, h.redeploy())
	upload("people_4.csv", "4,Duval")()
	h.execute(1, "--stack", h.stack, "run", "load")
	release()
	h.wantJobs("load upload cancelled", "load upload cancelled", "load upload completed", "load upload completed")
	byCountry := h.remote("sql", "SELECT primary_country__v AS c, count(*) AS n FROM hcp GROUP BY 1 ORDER BY 1")
	equal(t, "records", "c,n\nCA,1\nUS,1\n", strings.ReplaceAll(byCountry, `"`, ""))
	equal(t, "uploads held with their cancelled jobs", 2, strings.Count(h.remote("upload", "list", "load"), " held"))
}

func (s *suite) cancelledQuery(t *testing.T) {
	h := s.hub(t, "Stopping", yamlHub(`
systems: {crm: {}}
sources: {count: {system: crm, queries: [count]}}
queries: {count: {type: inbound, sql: SELECT count(*) AS n FROM hcp, table: counted}}
`, ""))
	start := func() { h.start(`{"subscription": "count"}`) }
	stoppedBy := func(function string) func() bool {
		return func() bool {
			return h.Calls()[cloud.Call{Principal: h.Role(h.stack, function), Action: "athena:StopQueryExecution"}]
		}
	}

	// A query that starts only after its job's end is stopped by its own worker.
	release := h.hold("transform", "athena:StartQueryExecution", start)
	h.remote("job", "cancel", "1")
	h.awaitLog("job ended")
	release()
	h.await(stoppedBy("transform"))

	release = h.hold("transform", "athena:GetQueryExecution", start)
	h.remote("job", "cancel", "2")
	h.await(stoppedBy("finish"))
	release()
	h.wantJobs("count api cancelled", "count api cancelled")
	equal(t, "warnings", nil, h.job(2).Warnings)
}
