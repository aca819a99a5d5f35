package handler_test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-lambda-go/lambda/messages"

	"github.com/tributary-mdm/tributary/functions/handler"
	"github.com/tributary-mdm/tributary/functions/handler/hosted"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/hub/awshub"
	"github.com/tributary-mdm/tributary/shared/hub/deployment"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/port/lease/expiring"
	"github.com/tributary-mdm/tributary/shared/testkit/awstest"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

const hubYAML = `
systems: {crm: {}, warehouse: {}}
sources:
  load:
    system: crm
    mode: save
    on_upload: true
    files: {PEOPLE: {name: "people*"}}
    map: [{object: hcp, from: PEOPLE, key: id, defaults: {primary_country__v: US}}]
targets:
  export: {system: warehouse}
`

// idle is a runner that leaves the stages to the test.
type idle struct{}

func (idle) Start(context.Context, *job.Job) error { return nil }
func (idle) Stop(context.Context, *job.Job) error  { return nil }

// player gives sample events to the handlers of a hub with local storage.
type player struct {
	*hubtest.Hub
	t        *testing.T
	aws      *awshub.Hub
	sent     strings.Builder
	log      bytes.Buffer
	replayed map[string]bool
	clock    time.Time
}

var samples = os.DirFS("../../events")

func newPlayer(t *testing.T) *player {
	p := &player{Hub: hubtest.New(t, hubYAML), t: t, replayed: map[string]bool{}, clock: time.Now()}
	p.aws = awshub.New(awstest.Serve(t, func(call awstest.Call) awstest.Answer {
		p.sent.WriteString(call.Content)
		if call.Method == http.MethodGet {
			return awstest.Answer{Status: http.StatusNotFound, Body: "<Error><Code>NoSuchKey</Code></Error>"}
		}
		return awstest.Answer{}
	}), awshub.Resources{awshub.DataBucket: "data", awshub.FilesBucket: "files"})
	t.Setenv(hosted.URLVariable, "https://mdm.example.org")
	p.Must(deployment.Put(t.Context(), p.Ports, "hub", deployment.Part{Base: p.Configure(hubYAML)}))
	p.Runner = idle{}
	p.Memory = 0
	p.aws.Engine = p.Engine
	p.Leases = expiring.Keeper{State: p.State, Now: func() time.Time { return p.clock }}
	p.Config = func(ctx context.Context) (*config.Config, error) { return job.Deployed(ctx, p.State) }
	previous := slog.Default()
	slog.SetDefault(slog.New(slog.NewJSONHandler(&p.log, nil)))
	t.Cleanup(func() { slog.SetDefault(previous) })
	return p
}

func (p *player) invoke(function string, event []byte) (string, error) {
	host, special := map[string]lambda.Handler{
		"start": handler.ForLambda(handler.Start(p.aws)), "finish": handler.ForLambda(handler.Finish(p.aws)),
		"lookup": handler.ForLambda(handler.Lookup(p.aws)),
		"deploy": handler.ForLambda(handler.Deploy(p.aws)), "catalog": handler.ForLambda(handler.Catalog(p.aws)),
		"console": handler.ForLambda(hosted.Console(p.aws)), "query": handler.ForLambda(hosted.Query(p.aws)),
	}[function]
	if !special {
		host = handler.ForLambda(handler.Stage(p.aws))
	}
	answer, err := host.Invoke(p.t.Context(), event)
	return string(answer), err
}

// replay wants the answer to a sample to contain some text.
func (p *player) replay(name, want string) {
	p.t.Helper()
	event, err := fs.ReadFile(samples, name+".json")
	p.Must(err)
	p.replayed[name+".json"] = true
	event = bytes.ReplaceAll(event, []byte("https://response.invalid"), []byte(*p.aws.AWS.BaseEndpoint))
	answer, err := p.invoke(path.Dir(name), event)
	if err != nil || !strings.Contains(answer, want) {
		p.t.Fatalf("%s gave %s (%v), want %s", name, answer, err, want)
	}
}

// stages runs a job's stages, from their samples where they have one.
func (p *player) stages(id int64, kind config.Kind) {
	p.t.Helper()
	for _, stage := range p.Pipeline.Stages[kind] {
		if stage.FanOut && p.Job(id).Shards == 0 {
			continue
		}
		name := path.Join(string(stage.Function), string(kind)+"-"+stage.Name)
		if _, err := fs.Stat(samples, name+".json"); err == nil {
			p.replay(name, `"action":"done"`)
			continue
		}
		_, err := p.Execute(p.t.Context(), job.Message{Job: id, Stage: stage.Name})
		p.Must(err)
	}
}

func TestEverySampleEvent(t *testing.T) {
	p := newPlayer(t)
	p.Put("inbound/crm/people 1.csv", "id,last_name__v\n1,Okafor\n")
	p.replay("start/upload", "")
	p.replay("start/upload", "")
	p.stages(1, config.KindSource)
	p.replay("finish/completed", `"status":"completed"`)

	p.replay("start/schedule", `"id":2`)
	p.replay("start/schedule", `"id":2`)
	p.stages(2, config.KindTarget)
	p.Must(p.Finish(t.Context(), 2, job.Completed, ""))
	p.replay("start/status", `"files":["outbound/warehouse/exp_00000002.zip"]`)

	p.replay("start/request", `"id":3`)
	p.replay("finish/failed", `"status":"failed"`)
	_, err := p.invoke("start", []byte(`{"subscription": "export"}`))
	p.Must(err)
	p.replay("finish/aborted", `"status":"cancelled"`)
	_, err = p.invoke("start", []byte(`{"subscription": "export"}`))
	p.Must(err)
	p.clock = p.clock.Add(expiring.Term)
	p.replay("finish/tick", "")
	full := p.Job(3)
	abandoned := p.Job(5)
	if !full.Options.Full || !strings.Contains(full.Error, "15 minutes") || abandoned.Status != job.Failed {
		t.Errorf("got %+v and %+v", full, abandoned)
	}

	for _, step := range []string{"deploy/create", "deploy/delete"} {
		p.replay(step, "")
		cfg, err := p.Config(t.Context())
		p.Must(err)
		if added := cfg.Targets["weekly"] != nil; added != (step == "deploy/create") {
			t.Errorf("after %s, the target is there: %t", step, added)
		}
	}
	p.replay("catalog/commit", "")
	sent := p.sent.String()
	published := strings.Contains(sent, `"Name":"hcp"`) && strings.Contains(sent, "s3://data/catalog/copies/")
	if strings.Count(sent, `"SUCCESS"`) != 2 || !published {
		t.Errorf("sent %.2000s", sent)
	}

	p.replay("lookup/doctor", `{"matches":[]}`)
	p.replay("console/not-signed-in", `"statusCode":401`)
	p.replay("query/stopped-before-it-began", "{}")

	all, err := fs.Glob(samples, "*/*.json")
	p.Must(err)
	for _, name := range all {
		if !p.replayed[name] {
			t.Errorf("%s was not replayed", name)
		}
	}
}

// A cause can quote a record.
func TestErrorsAreNamedAndTheirCausesStayInTheJob(t *testing.T) {
	const cause = "two columns"
	p := newPlayer(t)
	p.Put("inbound/crm/people 1.csv", "id,last_name__v,last_name__v\n1,a,b\n")
	p.replay("start/upload", "")
	want := func(name, function, event string) {
		t.Helper()
		_, err := p.invoke(function, []byte(event))
		named, _ := errors.AsType[messages.InvokeResponse_Error](err)
		if named.Type != name || strings.Contains(named.Message, cause) {
			t.Errorf("%s gave %+v, want %s", event, named, name)
		}
	}
	want(handler.Usage, "lookup", `{"fields": {"primary_country__v": "two columns"}}`)
	want(handler.Busy, "start", `{"subscription": "load"}`)
	want(handler.Usage, "start", `{"subscription": "lod"}`)
	want("", "start", `{"subscription": "export", "token": "a"}`)
	want(handler.TokenReused, "start", `{"subscription": "export", "token": "a", "options": {"full": true}}`)
	want(handler.Failure, "extract", `{"job": 1, "stage": "extract"}`)
	want("", "finish", `{"job": 1, "error": "Tributary.Failure"}`)
	want(handler.Ended, "extract", `{"job": 1, "stage": "extract"}`)
	log := p.log.String()
	if !strings.Contains(p.Job(1).Error, cause) || strings.Contains(log, cause) || !strings.Contains(log, `"job":1`) {
		t.Errorf("the job says %q, and the log:\n%s", p.Job(1).Error, log)
	}
}
