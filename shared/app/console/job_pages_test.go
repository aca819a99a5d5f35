//go:build browser

package console_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/port/lease"
)

func TestSettingACancelledJobsUploadAsideAndBack(t *testing.T) {
	b := newTab(t, hubYAML)
	b.Put("inbound/crm/people_1.csv", people)
	b.Must(b.Leases.Acquire(t.Context(), lease.Hub, "test"))
	b.call("POST /api/subscriptions/load/jobs", "", http.StatusAccepted)
	b.signIn()
	b.click("Cancel job")
	b.see("Its uploads are held")
	b.click("Cancel the job")
	b.see("its uploads are held")
	b.Must(b.Leases.Release(t.Context(), lease.Hub, "test"))
	b.Put("inbound/crm/people_2.csv", people)
	b.inspect("overview-held")

	b.click("load")
	b.see("Uploads not yet loaded", "Job 1 was cancelled", "people_2.csv")
	b.inspect("subscription")
	b.click("Run")
	b.see("Not yet loaded", "A held file is read only if")
	b.inspect("run-dialog")

	b.open("/files/waiting")
	b.see("has not loaded")
	b.click("Set aside")
	b.see("people_2.csv will not be loaded", "set aside")
	b.inspect("files-waiting")
	b.click("Put back")
	b.see("people_2.csv will be read by the next job")
	b.wantIn(b.call("GET /api/uploads", "", http.StatusOK), `"waiting":1,"held":1`)
}

func TestAFailedJobShowsItsRejectedRowsAndThatNothingWasSaved(t *testing.T) {
	b := newTab(t, hubYAML)
	b.Put("inbound/crm/people.csv", people+strings.Repeat(","+markup+",Keyless,\n", 11)+",Last,One,\n")
	b.RunWith("load", job.Options{Mode: "simulate"}, job.Completed)
	b.signIn()
	b.open("/jobs/1")
	b.see("3 added (not saved)", "Rejected rows · 12", "Line 5", markup)
	b.inspect("job-rejected")
	b.click("Next")
	b.see("Last,One")

	// Any failure after the counts are made leaves the same record.
	b.Must(job.Amend(t.Context(), b.State, 1, func(j *job.Job) {
		j.Mode = "save"
		j.Status = job.Failed
		j.Error = "the disk is full"
	}))
	b.see("the disk is full", "3 added (not saved)")
	b.until(`[...document.querySelectorAll('.badge')].filter((e) => e.innerText === 'not saved').length === 2`)
	b.click("Jobs")
	b.see("Started by")
	b.inspect("jobs")
}

func TestAnOldJobLeadsToItsRenamedSubscription(t *testing.T) {
	b := newTab(t, hubYAML)
	b.Put("inbound/crm/people.csv", people)
	b.Run("load")
	b.Configure(strings.Replace(hubYAML, "  load:\n", "  doctors:\n    code: load__c\n", 1))
	b.signIn()
	b.open("/jobs/1")
	b.see("Files read")
	b.click("load")
	b.see("load has been renamed to doctors", "3 added")
}

func TestAnUploadShowsItsProgressOnEveryPageAndWarnsOfLeaving(t *testing.T) {
	s := newSite(t, hubYAML)
	hub, err := url.Parse(s.url)
	s.Must(err)
	arrive := make(chan struct{})
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut {
			select {
			case <-arrive:
			case <-t.Context().Done():
			}
		}
		httputil.NewSingleHostReverseProxy(hub).ServeHTTP(w, r)
	}))
	t.Cleanup(slow.Close)
	s.url = slow.URL
	b := s.openTab()
	b.signIn()
	b.open("/files?folder=inbound/crm/")
	b.see("This folder is empty")
	b.upload("people.csv", people)
	b.see("Uploading people.csv")
	b.inspect("files-uploading")

	const warns = `!dispatchEvent(new Event('beforeunload', {cancelable: true}))`
	b.click("Jobs")
	b.see("No job has run yet", "Uploading people.csv")
	b.until(warns)
	close(arrive)
	b.see("Uploaded people.csv")
	b.until("!" + warns)
}
