package query_test

import (
	"testing"

	"github.com/tributary-mdm/tributary/shared/query"
	"github.com/tributary-mdm/tributary/shared/store/record"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

const namesakes = `
model: {hcp: {fields: {data_privacy_opt_out__c: {type: boolean}}}}
systems: {crm: {}}
match:
  hcp:
    default:
      data_groups: [[last_name__v]]
      features: {name: {fields: [last_name__v], compare: equal}}
      rules: [{name: name, features: [name], advice: ASK}]
sources:
  load:
    system: crm
    mode: save
    files: {PEOPLE: {}}
    map: [{object: hcp, from: PEOPLE, key: id, defaults: {primary_country__v: US}}]
`

func TestTasksAreATableThatHidesProtectedRecordsFromAReader(t *testing.T) {
	h := newHub(t, namesakes)
	h.expect("SELECT count(*) FROM task", "0")
	h.Put("inbound/crm/people.csv", "id,first_name__v,last_name__v,data_privacy_opt_out__c,data_privacy_opt_out__v\n"+
		"1,Ann,Abara,,\n2,Anna,Abara,,\n3,Bob,Bello,Y,\n4,Rob,Bello,,\n5,Cy,Costa,,Y\n6,Si,Costa,,\n")
	h.Run("load")
	desk := h.Desk()
	desk.Actor = "ada"
	_, err := desk.Claim(t.Context(), 1)
	h.Must(err)
	h.expect(`SELECT task_id, kind, a.first_name__v, b.first_name__v, rule, job_id, steward, claimed_until > now()
		FROM task JOIN hcp a ON a.vid__v = entity_vid__v JOIN hcp b ON b.vid__v = match_vid__v ORDER BY 1`,
		"1,match,Anna,Ann,name,1,ada,true;2,match,Rob,Bob,name,1,,;3,match,Si,Cy,name,1,,")

	session, err := query.BeginAs(t.Context(), h.Ports, h.Configuration(), query.Viewer{Privacy: record.MaskOptOuts})
	h.Must(err)
	defer func() { h.Must(session.Close(t.Context())) }()
	answer, err := session.Ask(t.Context(), "SELECT * FROM task")
	h.Must(err)
	hubtest.Equal(t, answer.Rows, 1)
}
