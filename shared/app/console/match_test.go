package console_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/job"
)

const (
	guests = "id,first_name__v,last_name__v,npi_num__v\ng1,Z,Quixotte," + maskedNPI + "\ng2,Ann,Nobody,\n,No,Key,\n"
	labels = "key,label\ncrm:HCP:1,mei\nclaims:HCP:A,mei\ncrm:HCP:2,z\nclaims:HCP:zquixotte,z\ncrm:HCP:99,absent\n"
)

// bring uploads a file for a screening or an evaluation, and returns its ID.
func (s *site) bring(name, content string) string {
	s.t.Helper()
	var plan struct {
		File   string
		Upload struct{ URL string }
	}
	file := fmt.Sprintf(`{"name": %q, "size": %d}`, name, len(content))
	s.decode(s.call("POST /api/match/files", file, http.StatusOK), &plan)
	s.call("PUT "+plan.Upload.URL, content, http.StatusOK)
	return plan.File
}

// screen returns the ID of a list's screening, once that has ended.
func (s *site) screen(list string) string {
	s.t.Helper()
	var found struct {
		ID     int64
		Status job.Status
	}
	request := `{"file": "` + s.bring("people.csv", list) + `", "source": "claims"}`
	s.decode(s.call("POST /api/screenings", request, http.StatusAccepted), &found)
	for !found.Status.Ended() {
		time.Sleep(10 * time.Millisecond)
		s.decode(s.call(fmt.Sprint("GET /api/screenings/", found.ID), "", http.StatusOK), &found)
	}
	return fmt.Sprint(found.ID)
}

func TestScreeningAList(t *testing.T) {
	s := newTeamSite(t)
	s.Memory = 0
	screening := "/api/screenings/" + s.screen(guests)
	s.wantIn(s.call("GET "+screening+"/lines?advice=ACT", "", http.StatusOK),
		`"counts":{"ACT":1,"Rejected":1,"Unmatched":1}`, `"total":1`, `"name":"Zebulon Quixotte"`)
	result := s.call("GET "+screening+"/csv", "", http.StatusOK)
	s.wantIn(result, "g1", "Unmatched")

	later := "/api/screenings/" + s.screen(guests+"g4,M,Lindqvist,\n")
	news := s.call("GET "+later+"/csv?new_since="+s.bring("june.csv", result), "", http.StatusOK)
	if !strings.Contains(news, "g4") || strings.Contains(news, "g1") {
		t.Errorf("the new hits are %s", news)
	}
	s.call("GET "+later+"/lines?new_since="+s.bring("june.csv", guests), "", http.StatusBadRequest)

	s.call("DELETE "+screening, "", http.StatusOK)
	s.wantIn(s.call("GET "+screening+"/lines", "", http.StatusNotFound), "no longer kept")
}

func TestAStewardReachesNoOtherJobThroughScreenings(t *testing.T) {
	s := newTeamSite(t)
	steward := s.as(access.Steward)
	for _, route := range []string{"GET /api/screenings/1", "GET /api/screenings/1/csv", "DELETE /api/screenings/1"} {
		s.call(route, "", http.StatusNotFound, steward)
	}
	file := s.bring("people.csv", guests)
	s.call("POST /api/screenings", `{"file": "`+file+`", "source": "send"}`, http.StatusBadRequest, steward)
	s.call("POST /api/screenings", `{"file": "", "source": "load"}`, http.StatusNotFound, steward)
	s.call("POST /api/match/files", `{"name": "../people.csv", "size": 1}`, http.StatusBadRequest, steward)

	// Asking again gives the same job, and a file has room for one result.
	request := `{"file": "` + file + `", "source": "claims"}`
	for range 2 {
		s.wantIn(s.call("POST /api/screenings", request, http.StatusAccepted, steward), `"id":4`)
	}
	s.call("POST /api/screenings", strings.Replace(request, "claims", "load", 1), http.StatusBadRequest, steward)
}

func TestEvaluating(t *testing.T) {
	s := newTeamSite(t)
	start := func(request string) string {
		var run struct{ ID string }
		s.decode(s.call("POST /api/evaluations", request, http.StatusAccepted), &run)
		return "GET /api/evaluations/" + run.ID + "?wait=15"
	}
	run := start(`{"labels": "` + s.bring("labels.csv", labels) + `"}`)
	s.wantIn(s.call(run, "", http.StatusOK), `"precision":1`, `"recall":0.5`, `"missing_count":1`, "missed match")
	s.call(run, "", http.StatusNotFound, s.as(access.Steward))
	// An evaluation is no query.
	s.call(strings.Replace(run, "evaluations", "sql/runs", 1), "", http.StatusNotFound)

	s.wantIn(s.call(start(`{}`), "", http.StatusBadRequest), "not yet decided")
	s.wantIn(s.call(start(`{"labels": "`+s.bring("l.csv", "a\n1\n")+`"}`), "", http.StatusBadRequest), "label")
	s.wantIn(s.call(start(`{"labels": "gone"}`), "", http.StatusBadRequest), "upload it again")
}
