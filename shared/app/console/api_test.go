package console_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/app/console"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

var update = flag.Bool("update", false, "rewrite docs/openapi.json")

const (
	token   = "a-token-for-the-tests"
	hubYAML = `
systems: {crm: {}, warehouse: {}}
sources:
  load:
    system: crm
    mode: save
    files: {PEOPLE: {name: "people*"}}
    map: [{object: hcp, from: PEOPLE, key: id, defaults: {primary_country__v: US}}]
targets:
  send: {system: warehouse}
`
)

// site is a hub with its console listening on loopback.
type site struct {
	*hubtest.Hub
	t   *testing.T
	url string
}

func newSite(t *testing.T, yaml string) *site {
	t.Helper()
	return serve(t, hubtest.New(t, yaml))
}

func serve(t *testing.T, h *hubtest.Hub) *site {
	t.Helper()
	hub := &console.Server{Hub: access.Guard(h.Engine), Name: "test", Owner: "steward", Token: token}
	t.Cleanup(hub.Hub.Close)
	server := httptest.NewServer(hub.Handler())
	t.Cleanup(server.Close)
	return &site{h, t, server.URL}
}

// call makes a request such as "GET /api/jobs", checks its status and returns its body.
func (s *site) call(route, body string, want int, edits ...func(*http.Request)) string {
	s.t.Helper()
	status, answer := s.try(route, body, edits...)
	if status != want {
		s.t.Fatalf("%s gave %d, want %d: %s", route, status, want, answer)
	}
	return answer
}

// try is call for any status.
func (s *site) try(route, body string, edits ...func(*http.Request)) (int, string) {
	s.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body))
	s.Must(err)
	request.Header.Set("Authorization", "Bearer "+token)
	for _, edit := range edits {
		edit(request)
	}
	response, err := http.DefaultClient.Do(request)
	s.Must(err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	s.Must(err)
	return response.StatusCode, string(answer)
}

func (s *site) wantIn(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.t.Errorf("want %q in %s", part, text)
		}
	}
}

func header(name, value string) func(*http.Request) {
	return func(r *http.Request) { r.Header.Set(name, value) }
}

func TestOtherSitesAreRefused(t *testing.T) {
	s := newSite(t, hubYAML)
	for _, route := range []string{"GET /", "GET /api/jobs"} {
		s.call(route, "", http.StatusOK, header("Origin", s.url))
		for _, origin := range []string{"http://other.example", "null", "http://127.0.0.1:1"} {
			s.call(route, "", http.StatusForbidden, header("Origin", origin))
		}
		s.call(route, "", http.StatusForbidden, func(r *http.Request) { r.Host = "localhost.other.example" })
	}
}

func TestARequestMeantForAnotherHubIsRefused(t *testing.T) {
	s := newSite(t, hubYAML)
	var hub struct{ Identity string }
	s.decode(s.call("GET /api/hub", "", http.StatusOK), &hub)
	s.call("GET /api/jobs", "", http.StatusOK, header("Tributary-Hub", hub.Identity))
	s.call("GET /api/jobs", "", http.StatusMisdirectedRequest, header("Tributary-Hub", "another"))
}

func TestStartPollAndListJobs(t *testing.T) {
	s := newSite(t, hubYAML)
	s.Put("inbound/crm/people.csv", "id,last_name__v\n1,Okafor\n")
	for range 2 {
		started := s.call("POST /api/subscriptions/load/jobs", `{"mode": "test", "token": "once"}`, http.StatusAccepted)
		s.wantIn(started, `"id":1,`, `"initiation":"api"`)
		s.Must(s.Jobs.Wait(t.Context()))
	}
	s.wantIn(s.call("GET /api/jobs/1", "", http.StatusOK), `"status":"completed"`, `"mode":"test"`, `"read":1`)
	s.call("POST /api/jobs/1/cancel", "", http.StatusConflict)
	s.call("POST /api/subscriptions/send/jobs", "", http.StatusAccepted)
	s.wantIn(s.call("GET /api/jobs?limit=1", "", http.StatusOK), `"subscription":"send"`, `"next":2`)
	s.wantIn(s.call("GET /api/jobs?limit=1&before=2", "", http.StatusOK), `"subscription":"load"`)

	s.call("GET /api/jobs/99", "", http.StatusNotFound)
	s.call("POST /api/subscriptions/load/jobs", `{"full": true}`, http.StatusBadRequest)
	s.call("POST /api/subscriptions/send/jobs", `{"vids": ["none"]}`, http.StatusBadRequest)
	s.call("POST /api/subscriptions/load/jobs", `{"mod": "test"}`, http.StatusUnprocessableEntity)
}

func TestABusySubscriptionIsAConflictUntilItIsCancelled(t *testing.T) {
	s := newSite(t, hubYAML)
	s.Put("inbound/crm/people.csv", "id,last_name__v\n1,Okafor\n")
	s.Must(s.Leases.Acquire(t.Context(), "hub", "another job"))
	s.call("POST /api/subscriptions/load/jobs", "", http.StatusAccepted)
	s.wantIn(s.call("POST /api/subscriptions/load/jobs", "", http.StatusConflict), "already running as job 1")
	s.call("POST /api/jobs/1/cancel", "", http.StatusOK)
	if j := s.Job(1); j.Status != job.Cancelled {
		t.Errorf("the job is %s", j.Status)
	}
}

func TestFiles(t *testing.T) {
	s := newSite(t, hubYAML)
	s.wantIn(s.call("GET /api/files?folder=inbound/", "", http.StatusOK), `"key":"inbound/crm/","size":0,"files":0`)
	const file = " /api/files/content?key=inbound/crm/a%20%22b%22.html"
	large := strings.Repeat("<script>", 1<<20)
	s.call("PUT"+file, "first", http.StatusOK)
	s.call("PUT"+file, large, http.StatusConflict)
	s.call("PUT"+file+"&replace=true", large, http.StatusOK)
	if s.call("GET"+file, "", http.StatusOK) != large {
		t.Error("the download differs from the upload")
	}
	s.Put("inbound/crm/newer.csv", "")
	s.Put("inbound/crm/old/deep/file.csv", "12")
	listed := s.call("GET /api/files?folder=inbound/crm/&limit=1", "", http.StatusOK)
	s.wantIn(listed, `"key":"inbound/crm/old/","size":2,"files":1`, `"total":3`)
	s.wantIn(s.call("GET /api/files?folder=inbound/crm/&limit=1&offset=1", "", http.StatusOK), "newer.csv")
}

func TestAFolderIsNotAFile(t *testing.T) {
	s := newSite(t, hubYAML)
	s.Put("inbound/crm/people.csv", "id\n")
	for _, key := range []string{"inbound/crm", "inbound/crm/"} {
		s.wantIn(s.call("GET /api/files/content?key="+key, "", http.StatusBadRequest), "is a folder")
		s.wantIn(s.call("PUT /api/files/content?replace=true&key="+key, "x", http.StatusBadRequest), "is a folder")
	}
	s.wantIn(s.call("PUT /api/files/content?key=inbound/crm/people.csv/a/b", "x", http.StatusBadRequest), "is a file")
	s.call("GET /api/files/content?key=inbound/crm/people.csv/a", "", http.StatusNotFound)
}

func TestAPlannedUploadGoesToTheConsoleItself(t *testing.T) {
	s := newSite(t, hubYAML)
	const file = `{"key": "inbound/crm/a & b.csv", "size": 3}`
	var plan struct{ URL string }
	s.decode(s.call("POST /api/files/uploads", file, http.StatusOK), &plan)
	s.call("PUT "+plan.URL, "id\n", http.StatusOK)
	s.wantIn(s.Read("inbound/crm/a & b.csv"), "id")
	s.call("POST /api/files/uploads", file, http.StatusConflict)
}

func TestNothingOutsideInboundAndOutboundIsServed(t *testing.T) {
	s := newSite(t, hubYAML)
	for _, key := range []string{"tributary.yaml", ".tributary/state.db", "inbound/../tributary.yaml", "/inbound/x"} {
		s.call("GET /api/files/content?key="+key, "", http.StatusBadRequest)
	}
	s.call("GET /api/files?folder=.tributary/", "", http.StatusBadRequest)
	s.call("PUT /api/files/content?key=inbound/../tributary.yaml&replace=true", "", http.StatusBadRequest)
	s.call("PUT /api/files/content?key=outbound/warehouse/x.zip", "", http.StatusUnprocessableEntity)
	s.call("GET /tributary.yaml", "", http.StatusNotFound)
}

func TestThePublishedDescriptionIsCurrent(t *testing.T) {
	const published = "../../../docs/openapi.json"
	s := newSite(t, hubYAML)
	var current bytes.Buffer
	s.Must(json.Indent(&current, []byte(s.call("GET /api/openapi.json", "", http.StatusOK)+"\n"), "", "  "))
	if *update {
		s.Must(os.WriteFile(published, current.Bytes(), 0o600))
	}
	if stored, err := os.ReadFile(published); !bytes.Equal(stored, current.Bytes()) {
		t.Errorf("docs/openapi.json is out of date (%v): run go test ./shared/app/console -update", err)
	}
}
