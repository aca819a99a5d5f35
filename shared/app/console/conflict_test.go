package console_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tributary-mdm/tributary/shared/port/lease"
)

func TestATokenRepeatedWithOtherOptionsIsAConflict(t *testing.T) {
	s := newSite(t, hubYAML)
	s.Put("inbound/crm/people.csv", "id,last_name__v\n1,Okafor\n")
	const load, send = "POST /api/subscriptions/load/jobs", "POST /api/subscriptions/send/jobs"
	s.call(load, `{"token": "a", "mode": "test"}`, http.StatusAccepted)
	s.call(send, `{"token": "a", "vids": ["900000000000000001"]}`, http.StatusAccepted)
	s.Must(s.Jobs.Wait(t.Context()))
	for _, other := range []struct{ route, options string }{
		{load, `"mode": "save"`},
		{load, `"mode": "test", "reload": true`},
		{load, `"mode": "test", "files": ["people.csv"]`},
		{send, `"vids": ["900000000000000002"]`},
		{send, `"vids": ["900000000000000001"], "full": true`},
	} {
		refusal := s.call(other.route, `{"token": "a", `+other.options+`}`, http.StatusConflict)
		s.wantIn(refusal, "other options, for job")
	}
	s.wantIn(s.call(send, `{"token": "a", "vids": ["900000000000000001"]}`, http.StatusAccepted), `"id":2,`)
}

// interrupted is a request's body that calls a function once it is being read.
type interrupted func()

func (during interrupted) Read([]byte) (int, error) {
	during()
	return 0, io.EOF
}

func TestOfTwoOverlappingUploadsOneIsRefused(t *testing.T) {
	s := newSite(t, hubYAML)
	const file = " /api/files/content?key=inbound/crm/people.csv"
	overtake := interrupted(func() { s.call("PUT"+file, "quick", http.StatusOK) })
	s.call("PUT"+file, "", http.StatusConflict, func(r *http.Request) {
		// With this header the body is read only once the server has found the key free.
		r.Header.Set("Expect", "100-continue")
		r.ContentLength = -1
		r.Body = io.NopCloser(io.MultiReader(strings.NewReader("slow"), overtake))
	})
	if kept := s.call("GET"+file, "", http.StatusOK); kept != "quick" {
		t.Errorf("the file holds %q", kept)
	}
}

func TestADecisionWithNoBodyWaitsOutALongLoad(t *testing.T) {
	// This is longer than the API's library gives a body to arrive, unless it is told otherwise.
	const load = 6 * time.Second
	s := newTeamSite(t)
	s.Must(s.Leases.Acquire(t.Context(), lease.Hub, "a long load"))
	released := make(chan error, 1)
	time.AfterFunc(load, func() { released <- s.Leases.Release(t.Context(), lease.Hub, "a long load") })
	s.call("POST /api/suspects/1/accept", "", http.StatusOK)
	s.Must(<-released)
}
