//go:build aws

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/oauth2-proxy/mockoidc"

	"github.com/tributary-mdm/tributary/localstack/cloud"
	"github.com/tributary-mdm/tributary/shared/port/lease"
)

const (
	consoleYAML = `
model: {hcp: {fields: {data_privacy_opt_out__c: {type: boolean}}}}
systems: {crm: {}, warehouse: {}}
match:
  hcp:
    default:
      data_groups: [[last_name__v]]
      features: {same_surname: {fields: [last_name__v], compare: equal}}
      rules: [{name: surname, features: [same_surname], advice: ASK}]
sources:
  load:
    system: crm
    mode: save
    files: {PEOPLE: {name: "people*"}}
    map: [{object: hcp, from: PEOPLE, key: id, defaults: {primary_country__v: US}}]
targets:
  send: {system: warehouse, schedule: {at: [{every: day, time: "06:00"}]}}
`
	accessYAML = `
credentials: {console: {secret: "arn:aws:secretsmanager:us-east-1:123456789012:secret:console"}}
access: {issuer: %q, client_id: %q, credential: console, roles: {admin: {emails: [kim@example.org]}}}
`
	consolePeople = "id,first_name__v,last_name__v,data_privacy_opt_out__c\n1,Mei,Lindqvist,\n2,Zebulon,Quixotte,Y\n"
	correction    = `{"corrections": [{"field": "middle_name__v", "value": "Q"}]}`
	sqlRuns       = "/api/sql/runs"
	surnames      = `{"sql": "SELECT last_name__v FROM hcp WHERE record_state__v = 'VALID' ORDER BY 1"}`
)

// caller uses a console as a browser would, or with a token as a program.
type caller struct {
	t          *testing.T
	client     *http.Client
	url, token string
}

func newCaller(t *testing.T, url, token string) *caller {
	jar, err := cookiejar.New(nil)
	must(t, err)
	c := &caller{t: t, client: &http.Client{Jar: jar}, url: url, token: token}
	// Go would take the bucket for the console's own host, since only the port differs here.
	c.client.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
		next.Header.Del("Authorization")
		return nil
	}
	return c
}

// send makes a request, and wants a status.
func (c *caller) send(method, url, body string, headers map[string]string, want int) string {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, url, strings.NewReader(body))
	must(c.t, err)
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	response, err := c.client.Do(request)
	must(c.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	must(c.t, err)
	if response.StatusCode != want {
		c.t.Fatalf("%s %.200s gave %d, want %d: %.1000s", method, url, response.StatusCode, want, answer)
	}
	return string(answer)
}

// call asks the console for a route such as "GET /api/me", and wants its answer to have some parts.
func (c *caller) call(route, body string, want int, parts ...string) string {
	c.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	headers := map[string]string{"Origin": c.url}
	if c.token != "" {
		headers["Authorization"] = "Bearer " + c.token
	}
	answer := c.send(method, c.url+path, body, headers, want)
	for _, part := range parts {
		if !strings.Contains(answer, part) {
			c.t.Errorf("%s gave %.1000s, want %s", route, answer, part)
		}
	}
	return answer
}

type uploadPlan struct {
	URL     string
	Headers map[string]string
}

func (c *caller) planUpload(key, content string) (plan uploadPlan) {
	c.t.Helper()
	file := fmt.Sprintf(`{"key": %q, "size": %d}`, key, len(content))
	must(c.t, json.Unmarshal([]byte(c.call("POST /api/files/uploads", file, http.StatusOK)), &plan))
	return plan
}

// query runs a statement, and returns its result's download.
func (c *caller) query(statement string) string {
	c.t.Helper()
	run := c.start(sqlRuns, statement)
	for done := false; !done; {
		done = strings.Contains(c.call("GET "+run+"?wait=10", "", http.StatusOK), `"done":true`)
	}
	return c.call("GET "+run+"/csv", "", http.StatusOK)
}

func (h *hub) newToken(role string) string {
	return strings.TrimSpace(h.remote("token", "create", "the "+role, "--role", role))
}

func (s *suite) hostedConsole(t *testing.T) {
	provider, err := mockoidc.Run()
	must(t, err)
	t.Cleanup(func() { must(t, provider.Server.Close()) })
	secret := &secretsmanager.CreateSecretInput{Name: new("console"), SecretString: &provider.ClientSecret}
	_, err = secretsmanager.NewFromConfig(s.AWS(cloud.Root)).CreateSecret(t.Context(), secret)
	must(t, err)
	configuration := consoleYAML + fmt.Sprintf(accessYAML, provider.Issuer(), provider.ClientID)
	h := s.hub(t, "Console", yamlHub(configuration, "console: {hosted: true}"))

	admin := newCaller(t, h.outputs["ConsoleURL"], "")
	admin.call("GET /api/me", "", http.StatusUnauthorized, `"sign_in"`, `"name":"Console"`)
	provider.QueueUser(&mockoidc.MockUser{Subject: "1", Email: "kim@example.org", EmailVerified: true})
	admin.call("GET /auth/sign-in", "", http.StatusOK, "<html")
	admin.call("GET /api/me", "", http.StatusOK, `"role":"admin"`)

	h.hostedFiles(admin)
	h.hostedJobs(admin)
	steward := newCaller(t, admin.url, h.newToken("steward"))
	reader := newCaller(t, admin.url, h.newToken("reader"))
	h.hostedEdits(steward)
	h.hostedQuality(reader)
	h.hostedMatching(steward)
	h.hostedTasks(admin, steward)
	h.hostedSQL(reader)

	admin.call("POST /auth/sign-out", "", http.StatusNoContent)
	admin.call("GET /api/me", "", http.StatusUnauthorized)
	if logs := h.logs(); strings.Contains(logs, "Quixotte") || strings.Contains(logs, "Lindqvist") {
		t.Error("a name was logged")
	}
}

// hostedFiles moves a file that is too large for the gateway.
func (h *hub) hostedFiles(admin *caller) {
	const key = "inbound/crm/large & odd.txt"
	const route = " /api/files/content?key=inbound/crm/large+%26+odd.txt"
	large := strings.Repeat("0123456789", 700_000)
	plan := admin.planUpload(key, large)
	admin.send(http.MethodPut, plan.URL, large, plan.Headers, http.StatusOK)
	admin.send(http.MethodPut, plan.URL, large, plan.Headers, http.StatusPreconditionFailed)
	if admin.call("GET"+route, "", http.StatusOK) != large {
		h.t.Error("the download differs from the upload")
	}
	admin.call("GET /api/files/content?key=inbound/crm", "", http.StatusBadRequest, "is a folder")
	admin.call("PUT /api/files/content?key=inbound/crm/people.csv", consolePeople, http.StatusOK)
	admin.call("GET /api/files?folder=inbound/crm/", "", http.StatusOK, `"total":2`)
}

func (h *hub) hostedJobs(admin *caller) {
	must(h.t, h.Leases.Acquire(h.t.Context(), lease.Hub, "another job"))
	admin.call("POST /api/subscriptions/load/jobs", "", http.StatusAccepted)
	admin.call("POST /api/jobs/1/cancel", "", http.StatusOK, "stopped by kim@example.org")
	must(h.t, h.Leases.Release(h.t.Context(), lease.Hub, "another job"))
	h.settle()
	admin.call("GET /api/uploads", "", http.StatusOK, `"held":1`)
	admin.call("POST /api/subscriptions/load/uploads/restore?path=people.csv", "", http.StatusOK)
	admin.call("POST /api/subscriptions/load/jobs", "", http.StatusAccepted, `"kim@example.org"`)
	h.wantJobs("load api cancelled", "load api completed")
	admin.call("GET /api/subscriptions", "", http.StatusOK, `"send"`)
}

func (h *hub) hostedEdits(steward *caller) {
	const correct = "POST /api/records/crm:HCP:1/corrections"
	must(h.t, h.Leases.Acquire(h.t.Context(), lease.Hub, "a long load"))
	steward.call(correct, correction, http.StatusServiceUnavailable, "nothing was saved")
	must(h.t, h.Leases.Release(h.t.Context(), lease.Hub, "a long load"))
	steward.call(correct, correction, http.StatusOK)
	steward.call("GET /api/records/crm:HCP:1/history", "", http.StatusOK, `"actor":"the steward"`)
	steward.call("GET /api/jobs", "", http.StatusForbidden)
}

func (h *hub) hostedSQL(reader *caller) {
	reader.call("GET /api/records?text=Quixotte", "", http.StatusOK, `"total":0`)
	equal(h.t, "a reader's surnames", []string{"last_name__v", "Data Privacy", "Lindqvist"}, cells(reader.query(surnames)))
	reader.call("POST /api/sql", `{"sql": "SELECT nothing FROM hcp"}`, http.StatusBadRequest, "unknown column")
	const failing = `{"sql": "SELECT CAST(last_name__v AS integer) FROM hcp"}`
	failed := reader.start(sqlRuns, failing)
	h.settle()
	reader.call("GET "+failed, "", http.StatusBadRequest, "cannot be cast")

	var run string
	release := h.hold("query", "athena:GetQueryExecution", func() { run = reader.start(sqlRuns, surnames) })
	reader.call("GET "+run, "", http.StatusOK, `"done":false`)
	reader.call("DELETE "+run, "", http.StatusOK)
	stop := cloud.Call{Principal: h.Role(h.stack, "query"), Action: "athena:StopQueryExecution"}
	h.await(func() bool { return h.Calls()[stop] })
	release()
	reader.call("GET "+run, "", http.StatusNotFound)

	h.remote("token", "revoke", "the reader")
	reader.call("GET /api/me", "", http.StatusUnauthorized)
}

// cells returns the values of a download that has one column.
func cells(csv string) []string {
	return strings.FieldsFunc(csv, func(r rune) bool { return strings.ContainsRune("\"\r\n\ufeff", r) })
}

// servedStack runs the console on this machine, over a deployed hub and with no more than the admin policy.
func (s *suite) servedStack(t *testing.T) {
	h := s.hub(t, "Served", yamlHub(consoleYAML, ""))
	if address := h.outputs["ConsoleURL"]; address != "" {
		t.Errorf("a console that nobody asked for is at %s", address)
	}
	server := exec.CommandContext(t.Context(), h.command, "--stack", h.stack, "--json", "serve", "--listen", "127.0.0.1:0")
	server.Env = h.Environment(h.outputs["AdminPolicy"])
	server.Stderr = os.Stderr
	stdout, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	defer func() {
		must(t, server.Process.Signal(os.Interrupt))
		must(t, server.Wait())
	}()
	var announced struct{ URL, Token string }
	must(t, json.NewDecoder(stdout).Decode(&announced))

	admin := newCaller(t, announced.URL, announced.Token)
	admin.call("PUT "+admin.planUpload("inbound/crm/people.csv", consolePeople).URL, consolePeople, http.StatusOK)
	admin.call("POST /api/subscriptions/load/jobs", "", http.StatusAccepted)
	h.wantJobs("load api completed")
	admin.call("GET /api/subscriptions", "", http.StatusOK, `"send"`)
	admin.call("GET /api/files/content?key=inbound/crm/people.csv", "", http.StatusOK, "Quixotte")
	admin.call("POST /api/records/crm:HCP:1/corrections", correction, http.StatusOK)
	equal(t, "an admin's surnames", []string{"last_name__v", "Lindqvist", "Quixotte"}, cells(admin.query(surnames)))
	newCaller(t, announced.URL, h.newToken("reader")).call("GET /api/records/crm:HCP:2", "", http.StatusOK, "Data Privacy")
}
