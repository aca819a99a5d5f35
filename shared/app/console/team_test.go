package console_test

import (
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine/duckdb"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

const teamYAML = `
model: {hcp: {fields: {data_privacy_opt_out__c: {type: boolean}}}}
systems: {crm: {rank: 1}, claims: {rank: 2}, warehouse: {}}
match:
  hcp:
    default:
      data_groups: [[npi_num__v], [last_name__v]]
      features:
        same_npi: {fields: [npi_num__v], compare: equal, nulls: strict}
        same_surname: {fields: [last_name__v], compare: equal}
      rules:
        - {name: npi, features: [same_npi], advice: ACT}
        - {name: surname, features: [same_surname], advice: ASK}
      learn: {fields: [first_name__v, last_name__v]}
queries:
  names: {type: inbound, sql: SELECT last_name__v FROM people__csv, csv: names}
  shout: {type: inbound, sql: "SELECT upper(last_name__v) AS v FROM hcp WHERE first_name__v <> 'Zebulon'", table: loud}
sources:
  load:
    system: crm
    mode: save
    files: {PEOPLE: {name: "people*"}}
    queries: [names]
    map: &map [{object: hcp, from: PEOPLE, key: id, defaults: {primary_country__v: US}}]
  claims: {system: claims, mode: save, files: {PEOPLE: {name: "people*"}}, map: *map}
  copy: {system: crm, queries: [shout]}
targets:
  send: {system: warehouse}
`

const (
	maskedNPI   = "1003000126"
	withheldNPI = "1417956202"
	teamHeader  = "id,first_name__v,last_name__v,npi_num__v,data_privacy_opt_out__c,data_privacy_opt_out__v\n"
)

// secrets are what a reader of a teamSite must never see.
var secrets = []string{"zebulon", "quixotte", "ottoline", "villalobos", withheldNPI}

// newTeamSite has a doctor with a suspect (crm:HCP:1), a masked one with a key made of
// his name (crm:HCP:2), a withheld one (crm:HCP:3), and a table that shows all their names.
func newTeamSite(t *testing.T) *site {
	t.Helper()
	s := newSite(t, teamYAML)
	s.SQL = duckdb.New(s.DataDir, duckdb.Limits{})
	s.Put("inbound/crm/people.csv", teamHeader+"1,Mei,Lindqvist,,,\n"+
		"2,Zebulon,Quixotte,"+maskedNPI+",Y,\n3,Ottoline,Villalobos,"+withheldNPI+",,Y\n")
	s.Run("load")
	s.Put("inbound/claims/people.csv", teamHeader+"A,May,Lindqvist,,,\nzquixotte,Zebulon,Quixotte,"+maskedNPI+",,\n")
	s.Run("claims")
	s.Run("copy")
	return s
}

// copy serves a copy of the site's hub.
func (s *site) copy(t *testing.T) *site {
	t.Helper()
	dir := t.TempDir()
	s.Must(os.CopyFS(dir, os.DirFS(s.Dir)))
	copied := serve(t, hubtest.Open(t, dir))
	copied.SQL = duckdb.New(copied.DataDir, duckdb.Limits{})
	return copied
}

// newToken returns an API token for a role, which is called "the ROLE".
func (s *site) newToken(role access.Role) string {
	s.t.Helper()
	text, err := access.CreateToken(s.t.Context(), s.State, access.Token{Name: "the " + string(role), Role: role})
	s.Must(err)
	return text
}

// as makes requests with a new token for a role.
func (s *site) as(role access.Role) func(*http.Request) {
	s.t.Helper()
	return header("Authorization", "Bearer "+s.newToken(role))
}

func (s *site) decode(answer string, into any) {
	s.t.Helper()
	s.Must(json.Unmarshal([]byte(answer), into))
}

func (s *site) wantNoSecrets(request, answer string) {
	s.t.Helper()
	for _, secret := range secrets {
		if strings.Contains(strings.ToLower(answer), secret) {
			s.t.Errorf("%s shows %s: %s", request, secret, answer)
		}
	}
}
