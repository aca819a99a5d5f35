package console_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/app/access"
)

func TestAStewardsMistakeIsRefusedInThePagesTerms(t *testing.T) {
	s := newTeamSite(t)
	s.call("POST /api/suspects/claim", `{"tasks": [1]}`, http.StatusOK, s.as(access.Admin))
	const mei = "POST /api/records/crm:HCP:1"
	correct := func(field, value string) string {
		return `{"cautious": true, "corrections": [{"field": "` + field + `", "value": "` + value + `"}]}`
	}
	for _, mistake := range []struct {
		route, body string
		status      int
		words       string
	}{
		{mei + "/unmerge", `{"keys": ["crm:HCP:1"]}`, 409, "must keep at least one key"},
		{mei + "/unmerge/preview", `{"keys": ["crm:HCP:2"]}`, 404, "has no key"},
		{mei + "/withdraw", `{"fields": ["last_name__v"]}`, 409, "no correction to withdraw"},
		{mei + "/merge", `{"loser": "crm:HCP:1"}`, 409, "the same record"},
		{mei + "/merge", `{"loser": "Mei"}`, 400, "neither a VID"},
		{mei + "/children", `{"object": "parenthco", "parent": "crm:HCP:2"}`, 409, "not an organisation"},
		{mei + "/children", `{"object": "adress"}`, 400, "address"},
		{mei + "/corrections", correct("npi_num__v", "abc"), 409, `"location":"warning"`},
		{mei + "/corrections", correct("gender__v", "x1"), 400, "gender__v"},
		{mei + "/corrections", correct("surname", "x"), 400, "surname"},
		{"POST /api/records/crm:HCP:3/corrections", correct("data_privacy_opt_out__v", "N"), 409, "only that source"},
		{"POST /api/affiliations/crm:HCP:1/end", "", 400, "not an affiliation"},
		{"POST /api/keys/status", `{"key": "crm:HCP:9", "active": false}`, 404, "no record has"},
		{"POST /api/revisions/1/undo", "", 409, "not a steward's change"},
		{"POST /api/revisions/99/undo", "", 404, "no revision 99"},
		{"POST /api/suspects/1/accept", "", 409, "the admin has task 1"},
		{"POST /api/suspects/1/reject?match=5", "", 409, "not a match of task 1"},
		{"POST /api/suspects/reject", `{"tasks": [{"task": 1}, {"task": 1}]}`, 400, "named twice"},
		{"POST /api/suspects/assign", `{"tasks": [9], "steward": "me"}`, 404, "no open suspect task 9"},
		{"GET /api/suspects?min_score=high", "", 400, "not a score"},
		{"GET /api/suspects?object=doctor", "", 400, "doctor"},
	} {
		answer := s.call(mistake.route, mistake.body, mistake.status)
		s.wantIn(answer, mistake.words)
		if strings.Contains(answer, "tributary ") {
			t.Errorf("%s gives advice about a command: %s", mistake.route, answer)
		}
	}
}

func TestAReaderIsNotShownAStewardsReason(t *testing.T) {
	s := newTeamSite(t)
	s.call("POST /api/suspects/1/accept", `{"note": "Zebulon told me"}`, http.StatusOK)
	const history = "GET /api/records/crm:HCP:1/history"
	s.wantIn(s.call(history, "", http.StatusOK, s.as(access.Steward)), "Zebulon told me")
	s.wantNoSecrets(history, s.call(history, "", http.StatusOK, s.as(access.Reader)))
}
