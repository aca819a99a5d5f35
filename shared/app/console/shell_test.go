//go:build browser

package console_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/app/console"
	"github.com/tributary-mdm/tributary/shared/port/lease"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

func TestAWrongTokenSignsNobodyOut(t *testing.T) {
	b := newTab(t, hubYAML)
	b.do(chromedp.Navigate(b.url))
	b.enter("input", "wrong")
	b.press(kb.Enter)
	b.see("does not know that token")
	b.inspect("sign-in")

	b.signIn()
	b.do(chromedp.Navigate(b.url + "/#token=of-an-earlier-start"))
	b.see("does not know that token", "Recent jobs")
	b.until(`localStorage.token === '` + token + `'`)
}

func TestALostRequestOrABrokenConfigurationOffersARetry(t *testing.T) {
	b := newTab(t, hubYAML)
	b.signIn()
	b.loseNext("api/me")
	b.click("Jobs")
	b.see("The hub did not answer")
	b.inspect("lost-request")
	b.click("Try again")
	b.see("No job has run yet")

	b.Must(os.WriteFile(filepath.Join(b.Dir, "tributary.yaml"), []byte("sources: ["), 0o600))
	b.click("Overview")
	b.see("could not be shown", "tributary.yaml")
	b.Configure(hubYAML)
	b.click("Try again")
	b.see("Recent jobs")
}

func TestADialogKeepsItsChoicesThroughALostRequestAndALapsedSignIn(t *testing.T) {
	b := newTab(t, hubYAML)
	b.Put("inbound/crm/people.csv", people)
	b.signInAs(access.Admin)
	b.open("/subscriptions/load")
	b.see("Data Flow View")
	b.click("Run")
	b.run(`document.querySelector('dialog select').value = 'simulate'`)
	b.loseNext("subscriptions/load/jobs")
	b.click("Run")
	b.see("The hub did not answer")
	b.inspect("refused-dialog")

	_, err := access.RevokeToken(t.Context(), b.State, "the admin")
	b.Must(err)
	b.click("Run")
	b.see("Your sign-in has ended")
	b.enter("dialog input[type=password]", b.newToken(access.Admin))
	b.click("Continue")
	b.see("Job 1", "simulate mode")
}

func TestWatchingAJobKeepsFocusAndScroll(t *testing.T) {
	b := newTab(t, hubYAML)
	b.Put("inbound/crm/people.csv", people)
	b.Must(b.Leases.Acquire(t.Context(), lease.Hub, "test"))
	b.call("POST /api/subscriptions/load/jobs", "", http.StatusAccepted)
	b.signIn()
	b.do(phone)
	b.open("/jobs/1")
	b.see("waiting for the hub")
	b.run(`document.querySelector('.facts a').focus(); scrollTo(0, 60);
		document.querySelector('.flow').parentElement.scrollLeft = 120`)
	b.Must(b.Leases.Release(t.Context(), lease.Hub, "test"))
	b.see("3 added")
	b.until(`document.activeElement.matches('.facts a') && scrollY > 0
		&& document.querySelector('.flow').parentElement.scrollLeft === 120`)
}

func TestBackAndReloadReturnToThePlace(t *testing.T) {
	b := newTab(t, hubYAML)
	b.signIn()
	b.open("/records")
	b.enter("input[type=search]", "half a na")
	const kept = `document.activeElement.value === 'half a na'`
	b.do(chromedp.Reload())
	b.until(kept)
	b.open("/jobs")
	b.see("No job has run yet")
	b.run("history.back()")
	b.until(kept)
}

func TestAnotherHubAtTheSameAddressShowsItsName(t *testing.T) {
	s := newSite(t, hubYAML)
	var serving atomic.Pointer[http.Handler]
	serveHub := func(name string) {
		hub := &console.Server{Hub: access.Guard(hubtest.New(t, hubYAML).Engine), Name: name, Owner: "kim", Token: token}
		t.Cleanup(hub.Hub.Close)
		serving.Store(new(hub.Handler()))
	}
	serveHub("first-hub")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		(*serving.Load()).ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	b := s.openTab()
	b.signIn()
	b.see("first-hub")
	serveHub("second-hub")
	b.see("second-hub", "Another hub is now served")
}

func TestTheDraftOfAQueryOutlivesItsTabAndShowRows(t *testing.T) {
	b := loadedTab(t)
	b.open("/sql")
	const draft = "SELECT 'my draft' AS mine"
	b.enter(".editor", draft)
	b.click("names__ct")
	b.click("Show rows")
	b.see("SELECT * FROM names__ct", "Villalobos")
	// A new tab has the address and local storage, but not the session's.
	address := evaluate[string](b, "location.href")
	b.do(chromedp.Navigate(b.url + "/logo.svg"))
	b.run("sessionStorage.clear()")
	b.do(chromedp.Navigate(address))
	b.see("SELECT * FROM names__ct", "Villalobos")
	if got := evaluate[string](b, "document.querySelector('.editor').value"); got != draft {
		t.Errorf("the editor holds %q", got)
	}
}

func TestStoppingAQuery(t *testing.T) {
	b := newTab(t, hubYAML)
	engine := &endless{running: make(chan struct{}), stopped: make(chan struct{})}
	b.SQL = engine
	b.signIn()
	b.open("/sql")
	b.click("Run")
	<-engine.running
	b.click("Stop")
	b.see("Stopped.")
	<-engine.stopped
}
