package console_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/load/screen"
)

// walk is a request that one route answers with success, and the least role that may make it.
type walk struct {
	role access.Role
	// path stands in for the route's own, to fill in its parameters.
	path, body string
}

// walks has every route of the API. Each starts from a new teamSite, so none depends on another.
var walks = map[string]walk{
	"GET /api/me":                    {access.Reader, "", ""},
	"GET /api/hub":                   {access.Reader, "", ""},
	"GET /api/records":               {access.Reader, "/api/records?text=" + maskedNPI, ""},
	"GET /api/records/{ref}":         {access.Reader, "/api/records/crm:HCP:2", ""},
	"GET /api/records/{ref}/history": {access.Reader, "/api/records/crm:HCP:2/history", ""},
	"POST /api/match":                {access.Reader, "", lookup},
	"GET /api/tables":                {access.Reader, "", ""},
	"POST /api/sql":                  {access.Reader, "", everyone},
	"POST /api/sql/runs":             {access.Reader, "", everyone},
	"GET /api/sql/runs/{id}":         {access.Reader, "/api/sql/runs/{run}", ""},
	"GET /api/sql/runs/{id}/csv":     {access.Reader, "/api/sql/runs/{run}/csv", ""},
	"DELETE /api/sql/runs/{id}":      {access.Reader, "/api/sql/runs/{run}", ""},
	"POST /api/sql/csv":              {access.Reader, "", everyone},

	"POST /api/records/{ref}/corrections": {access.Steward, "/api/records/crm:HCP:1/corrections", correction},
	"POST /api/records/{ref}/unmerge":     {access.Steward, "/api/records/crm:HCP:2/unmerge", unmerging},
	"GET /api/suspects":                   {access.Steward, "", ""},
	"GET /api/suspects/{id}":              {access.Steward, "/api/suspects/1", ""},
	"GET /api/suspects/{id}/evidence":     {access.Steward, "/api/suspects/1/evidence", ""},
	"POST /api/suspects/{id}/accept":      {access.Steward, "/api/suspects/1/accept", ""},
	"POST /api/suspects/{id}/reject":      {access.Steward, "/api/suspects/1/reject", ""},

	"GET /api/records/{ref}/hierarchy": {access.Reader, "/api/records/crm:HCP:2/hierarchy", ""},
	"GET /api/records/{ref}/members":   {access.Reader, "/api/records/{clinic}/members", ""},

	"GET /api/forms":                          {access.Steward, "", ""},
	"GET /api/records/{ref}/compare":          {access.Steward, "/api/records/crm:HCP:1/compare?with=crm:HCP:2", ""},
	"POST /api/records/{ref}/withdraw":        {access.Steward, "/api/records/{corrected}/withdraw", withdrawal},
	"POST /api/records/{ref}/children":        {access.Steward, "/api/records/crm:HCP:1/children", address},
	"POST /api/records/{ref}/merge":           {access.Steward, "/api/records/crm:HCP:1/merge", `{"loser": "crm:HCP:2"}`},
	"POST /api/records/{ref}/unmerge/preview": {access.Steward, "/api/records/crm:HCP:2/unmerge/preview", unmerging},
	"POST /api/affiliations/{vid}/move":       {access.Steward, "/api/affiliations/{affiliation}/move", moving},
	"POST /api/affiliations/{vid}/end":        {access.Steward, "/api/affiliations/{affiliation}/end", ""},
	"POST /api/keys/status":                   {access.Steward, "", `{"key": "crm:HCP:1", "active": false}`},
	"POST /api/revisions/{revision}/undo":     {access.Steward, "/api/revisions/{revision}/undo", ""},
	"POST /api/suspects/accept":               {access.Steward, "", `{"tasks": [{"task": 1}]}`},
	"POST /api/suspects/reject":               {access.Steward, "", `{"tasks": [{"task": 1}], "note": "Sisters"}`},
	"POST /api/suspects/next":                 {access.Steward, "", ""},
	"POST /api/suspects/claim":                {access.Steward, "", `{"tasks": [1]}`},
	"POST /api/suspects/assign":               {access.Steward, "", `{"tasks": [1], "steward": "me"}`},

	"GET /api/quality":               {access.Reader, "", ""},
	"GET /api/quality/history":       {access.Reader, "/api/quality/history?object=hcp", ""},
	"GET /api/quality/records":       {access.Reader, "/api/quality/records?object=hcp&figure=resolved", ""},
	"GET /api/match/options":         {access.Reader, "", ""},
	"POST /api/match/files":          {access.Steward, "", `{"name": "people.csv", "size": 3}`},
	"PUT /api/match/files/{file}":    {access.Steward, "/api/match/files/" + screen.NewID() + "?name=a.csv", "id\n"},
	"POST /api/screenings":           {access.Steward, "", `{"file": "{list}", "source": "claims"}`},
	"GET /api/screenings":            {access.Steward, "", ""},
	"GET /api/screenings/{id}":       {access.Steward, "/api/screenings/{screening}", ""},
	"GET /api/screenings/{id}/lines": {access.Steward, "/api/screenings/{screening}/lines", ""},
	"GET /api/screenings/{id}/csv":   {access.Steward, "/api/screenings/{screening}/csv", ""},
	"DELETE /api/screenings/{id}":    {access.Steward, "/api/screenings/{screening}", ""},
	"POST /api/evaluations":          {access.Steward, "", "{}"},
	"GET /api/evaluations/{id}":      {access.Steward, "/api/evaluations/{evaluation}", ""},
	"DELETE /api/evaluations/{id}":   {access.Steward, "/api/evaluations/{evaluation}", ""},

	"GET /api/uploads": {access.Admin, "", ""},
	"POST /api/subscriptions/{name}/uploads/skip": {
		access.Admin, "/api/subscriptions/load/uploads/skip?path={upload}", "",
	},
	"POST /api/subscriptions/{name}/uploads/restore": {
		access.Admin, "/api/subscriptions/load/uploads/restore?path={upload}", "",
	},
	"GET /api/jobs/{id}/rejections": {access.Admin, "/api/jobs/1/rejections", ""},

	"GET /api/subscriptions":              {access.Admin, "", ""},
	"GET /api/subscriptions/{name}/flow":  {access.Admin, "/api/subscriptions/load/flow", ""},
	"POST /api/subscriptions/{name}/jobs": {access.Admin, "/api/subscriptions/send/jobs", ""},
	"GET /api/jobs":                       {access.Admin, "", ""},
	"GET /api/jobs/{id}":                  {access.Admin, "/api/jobs/1", ""},
	"GET /api/jobs/{id}/flow":             {access.Admin, "/api/jobs/1/flow", ""},
	"GET /api/jobs/{id}/queries/{name}":   {access.Admin, "/api/jobs/1/queries/names", ""},
	"POST /api/jobs/{id}/cancel":          {access.Admin, "/api/jobs/{waiting}/cancel", ""},
	"GET /api/files":                      {access.Admin, "/api/files?folder=inbound/", ""},
	"GET /api/files/content":              {access.Admin, "/api/files/content?key=inbound/crm/people.csv", ""},
	"POST /api/files/uploads":             {access.Admin, "", `{"key": "inbound/crm/new.csv", "size": 3}`},
	"PUT /api/files/content":              {access.Admin, "/api/files/content?key=inbound/crm/new.csv", "id\n"},
}

const (
	everyone   = `{"sql": "SELECT * FROM hcp JOIN customkey k ON k.entity_vid__v = hcp.vid__v"}`
	correction = `{"corrections": [{"field": "middle_name__v", "value": "Q"}]}`
	lookup     = `{"fields": {"npi_num__v": "` + maskedNPI + `", "primary_country__v": "US"}}`
	withdrawal = `{"fields": ["middle_name__v"]}`
	address    = `{"object": "address", "values": [{"field": "locality__v", "value": "Boston"}]}`
	moving     = `{"parent": "crm:HCO:2"}`
	unmerging  = `{"keys": ["claims:HCP:zquixotte"]}`
)

// routes lists the routes in the API's description.
func (s *site) routes() []string {
	var api struct {
		Paths map[string]map[string]json.RawMessage
	}
	s.Must(json.Unmarshal([]byte(s.call("GET /api/openapi.json", "", http.StatusOK)), &api))
	var routes []string
	for path, methods := range api.Paths {
		for method := range methods {
			if strings.HasPrefix(path, "/api/") {
				routes = append(routes, strings.ToUpper(method)+" "+path)
			}
		}
	}
	return routes
}

func TestEveryRouteWithEveryRole(t *testing.T) {
	routes := newSite(t, hubYAML).routes()
	for route := range walks {
		if !slices.Contains(routes, route) {
			t.Errorf("%s is walked, but is not a route", route)
		}
	}
	original := newTeamSite(t)
	for _, route := range routes {
		t.Run(route, func(t *testing.T) {
			w, known := walks[route]
			if !known {
				t.Fatal("add this route to walks, with the least role that may call it")
			}
			for _, role := range access.Roles() {
				original.copy(t).walk(route, w, role)
			}
		})
	}
}

func (s *site) walk(route string, w walk, role access.Role) {
	s.t.Helper()
	method, _, _ := strings.Cut(route, " ")
	caller := s.as(role)
	if w.path != "" {
		route = method + " " + s.fillIn(w.path, caller)
	}
	w.body = s.fillIn(w.body, caller)
	for _, unknown := range []string{"", "Bearer ", "Bearer wrong", token} {
		s.call(route, w.body, http.StatusUnauthorized, header("Authorization", unknown))
	}
	status, answer := s.try(route, w.body, caller)
	switch allowed := role.Includes(w.role); {
	case allowed && status >= http.StatusBadRequest, !allowed && status != http.StatusForbidden:
		s.t.Errorf("%s: a %s got %d: %s", route, role, status, answer)
	case role == access.Reader:
		s.wantNoSecrets(route, answer)
	}
}

// fillIn makes what a path needs, and puts its ID in the path.
func (s *site) fillIn(path string, caller func(*http.Request)) string {
	if strings.Contains(path, "{run}") {
		return strings.ReplaceAll(path, "{run}", s.finishedRun(everyone, caller))
	}
	if strings.Contains(path, "{list}") {
		return strings.ReplaceAll(path, "{list}", s.bring("people.csv", guests))
	}
	if strings.Contains(path, "{screening}") {
		return strings.ReplaceAll(path, "{screening}", s.screen(guests))
	}
	if strings.Contains(path, "{evaluation}") {
		// A reader has none, and is refused whatever the ID.
		started := struct{ ID string }{"1"}
		_, answer := s.try("POST /api/evaluations", `{"labels": "`+s.bring("labels.csv", labels)+`"}`, caller)
		s.decode(answer, &started)
		return strings.ReplaceAll(path, "{evaluation}", started.ID)
	}
	if strings.Contains(path, "{upload}") {
		s.Put("inbound/crm/people_2.csv", "id\n9\n")
		return strings.ReplaceAll(path, "{upload}", "people_2.csv")
	}
	if strings.Contains(path, "{waiting}") {
		s.Put("inbound/crm/people_2.csv", "id,last_name__v\n9,Okafor\n")
		s.Must(s.Leases.Acquire(s.t.Context(), "hub", "another job"))
		var started struct{ ID int64 }
		s.decode(s.call("POST /api/subscriptions/load/jobs", "", http.StatusAccepted), &started)
		s.t.Cleanup(func() { s.Must(s.Leases.Release(context.Background(), "hub", "another job")) })
		return strings.ReplaceAll(path, "{waiting}", fmt.Sprint(started.ID))
	}
	return s.fillInChanges(path)
}

// fillInChanges is fillIn for a path that needs a steward's earlier work.
func (s *site) fillInChanges(path string) string {
	if strings.Contains(path, "{corrected}") || strings.Contains(path, "{revision}") {
		var outcome struct{ Revision int64 }
		s.decode(s.call("POST /api/records/crm:HCP:1/corrections", correction, http.StatusOK), &outcome)
		return strings.NewReplacer("{corrected}", "crm:HCP:1", "{revision}", fmt.Sprint(outcome.Revision)).Replace(path)
	}
	if strings.Contains(path, "{clinic}") || strings.Contains(path, "{affiliation}") {
		s.Configure(strings.Replace(teamYAML, "sources:\n", "sources:\n"+clinicsYAML, 1))
		s.Put("inbound/crm/clinics.csv", "id,corporate_name__v\n1,Lakeside Hospital\n2,Meridian Group\n")
		s.Run("clinics")
		for _, doctor := range []string{"crm:HCP:2", "crm:HCP:3"} {
			s.call("POST /api/records/"+doctor+"/children", `{"object": "parenthco", "parent": "crm:HCO:1"}`, http.StatusOK)
		}
		var doctor struct{ Children []struct{ VID string } }
		s.decode(s.call("GET /api/records/crm:HCP:2", "", http.StatusOK), &doctor)
		return strings.NewReplacer("{clinic}", "crm:HCO:1", "{affiliation}", doctor.Children[0].VID).Replace(path)
	}
	return path
}

const clinicsYAML = `  clinics:
    system: crm
    mode: save
    files: {CLINICS: {}}
    map: [{object: hco, from: CLINICS, key: id, defaults: {primary_country__v: US}}]
`

func TestJobsAndDecisionsBearTheCallersName(t *testing.T) {
	s := newTeamSite(t)
	s.call("POST /api/records/crm:HCP:1/corrections", correction, http.StatusOK, s.as(access.Steward))
	s.wantIn(s.call("GET /api/records/crm:HCP:1/history?limit=1", "", http.StatusOK), `"actor":"the steward"`)
	s.wantIn(s.call("POST /api/subscriptions/send/jobs", "", http.StatusAccepted, s.as(access.Admin)), `"the admin"`)
}

func TestARevokedTokenIsRefusedAtOnce(t *testing.T) {
	s := newSite(t, hubYAML)
	reader := s.as(access.Reader)
	s.call("GET /api/hub", "", http.StatusOK, reader)
	_, err := access.RevokeToken(t.Context(), s.State, "the reader")
	s.Must(err)
	s.call("GET /api/hub", "", http.StatusUnauthorized, reader)
}
