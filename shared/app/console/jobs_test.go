package console_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/port/lease"
)

func TestACancelledJobsUploadIsHeldUntilSomeoneDecides(t *testing.T) {
	const uploads = "POST /api/subscriptions/load/uploads/"
	s := newSite(t, hubYAML)
	s.Put("inbound/crm/people_1.csv", "id,last_name__v\n1,Mistake\n")
	s.Must(s.Leases.Acquire(t.Context(), lease.Hub, "test"))
	s.call("POST /api/subscriptions/load/jobs", "", http.StatusAccepted)
	for _, route := range []string{uploads + "skip?path=people_1.csv", "POST /api/subscriptions/load/jobs"} {
		s.wantIn(s.call(route, "", http.StatusConflict), `wait for it, or stop it"`)
	}
	s.call("POST /api/jobs/1/cancel", "", http.StatusOK)
	s.Must(s.Leases.Release(t.Context(), lease.Hub, "test"))

	s.Put("inbound/crm/people_2.csv", "id,last_name__v\n2,Okafor\n")
	s.wantIn(s.call("GET /api/uploads", "", http.StatusOK), `"cancelled_job":1`, `"waiting":1,"held":1`)
	s.Run("load")
	s.wantIn(s.call("GET /api/records?text=Mistake", "", http.StatusOK), `"total":0`)

	s.call(uploads+"skip?path=people_1.csv", "", http.StatusOK)
	s.wantIn(s.call("GET /api/uploads?subscription=load", "", http.StatusOK), `"skipped"`, `"waiting":0,"held":0`)
	s.call(uploads+"restore?path=inbound/crm/people_1.csv", "", http.StatusOK)
	s.Run("load")
	s.wantIn(s.call("GET /api/records?text=Mistake", "", http.StatusOK), `"total":1`)

	s.wantIn(s.call(uploads+"skip?path=people_1.csv", "", http.StatusBadRequest), "job 3 has already loaded")
	s.call(uploads+"restore?path=nothing.csv", "", http.StatusBadRequest)
	s.call("GET /api/uploads?subscription=send", "", http.StatusNotFound)
}

func TestRejectedRowsAreListedWithTheirReasons(t *testing.T) {
	s := newSite(t, hubYAML)
	s.Put("inbound/crm/people.csv", "id,last_name__v\n1,Okafor\n,First\n,\"Sec\nond\"\n")
	s.Run("load")
	page := s.call("GET /api/jobs/1/rejections?offset=1", "", http.StatusOK)
	s.wantIn(page, `"file":"people.csv","line":4`, `Sec\nond`, `"total":2`)
	if strings.Contains(page, "First") {
		t.Errorf("the offset was not applied: %s", page)
	}
	s.Must(s.Exchange.Delete(t.Context(), "outbound/crm/load-REJECTED-job-1.csv"))
	s.wantIn(s.call("GET /api/jobs/1/rejections", "", http.StatusNotFound), "no longer kept")
}

func TestAnOldNameLeadsToARenamedSubscription(t *testing.T) {
	s := newSite(t, hubYAML)
	s.Put("inbound/crm/people.csv", "id,last_name__v\n1,Okafor\n")
	s.Run("load")
	renamed := strings.Replace(hubYAML, "  load:\n", "  doctors:\n    code: load__c\n", 1)
	s.Configure(renamed)
	s.wantIn(s.call("GET /api/subscriptions/load/flow", "", http.StatusOK), `"subscription":"doctors"`)

	// The code tells it from another that has since taken its name.
	s.Configure(strings.Replace(renamed, "  send: {", "  load: {code: send__c, ", 1))
	s.wantIn(s.call("GET /api/subscriptions/load/flow?code=load__c", "", http.StatusOK), `"subscription":"doctors"`)
	s.call("GET /api/subscriptions/never/flow", "", http.StatusNotFound)
}

func TestJobsAreATableForAdminsAlone(t *testing.T) {
	s := newTeamSite(t)
	s.Put("inbound/crm/people_2.csv", "id\n\"unclosed")
	s.Try(job.Request{Subscription: "load", Initiation: job.Manual})
	const jobs = `{"sql": "SELECT job_id, subscription, status, saved, added, ended >= started FROM job ORDER BY 1"}`
	s.wantIn(s.call("POST /api/sql", jobs, http.StatusOK),
		`["1","load","completed","true","3","true"]`, `["4","load","failed","false","0","true"]`)

	steward := s.as(access.Steward)
	s.call("POST /api/sql", jobs, http.StatusForbidden, steward)
	if tables := s.call("GET /api/tables", "", http.StatusOK, steward); strings.Contains(tables, `"name":"job"`) {
		t.Error("a steward is offered the table of jobs")
	}
}

func TestSQLErrorsPointTheRightWay(t *testing.T) {
	s := newTeamSite(t)
	for sql, hint := range map[string]string{
		"SELECT vid__v, FROM hcp":                      "comma",
		"SELECT first_name__v + last_name__v FROM hcp": "||",
		"SELECT * FROM hcp LIMIT 1 OFFSET 1":           "OFFSET comes first",
		"SELECT * FROM loud":                           "loud__ct",
	} {
		s.wantIn(s.call("POST /api/sql", `{"sql": "`+sql+`"}`, http.StatusBadRequest), hint, "line 1")
	}
}
