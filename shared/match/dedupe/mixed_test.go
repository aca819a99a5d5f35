package dedupe_test

import (
	"testing"

	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/steward/upkeep"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

func TestARecordThatHoldsTwoPeopleIsNotedUntilItHasATask(t *testing.T) {
	const settings = `
systems: {crm: {}}
sources:
  crm: {system: crm, mode: save, files: {P: {}},
    map: [{object: hcp, from: P, key: id, defaults: {primary_country__v: US}}],
    match: {hcp: {default: {data_groups: [[email_1__v]], features: {name: {fields: [email_1__v]}},
      rules: [{name: name, features: [name], advice: ACT}]}}}}
maintenance:
  review: {object: hcp, action: review}
`
	// A load that sees two people opens the task itself. With this nickname it sees only a new surname.
	h := hubtest.New(t, settings+"nicknames: {Robert: [Mei]}\n")
	h.Memory = 0
	notes := func() int {
		audit, err := upkeep.Verify(t.Context(), h.Ports, h.Configuration())
		h.Must(err)
		return len(audit.Notes)
	}
	tasksAfterReview := func() []steward.Suspect {
		h.Run("review")
		tasks, _, err := h.Desk().Suspects(t.Context(), steward.Page{})
		h.Must(err)
		return tasks
	}
	h.Put("inbound/crm/p.csv", "id,first_name__v,last_name__v,email_1__v\n"+
		"1,Robert,Okafor,desk@example.com\n2,Mei,Lindqvist,desk@example.com\n")
	h.Run("crm")
	h.Configure(settings)
	hubtest.Equal(t, notes(), 1)
	tasks := tasksAfterReview()
	hubtest.Equal(t, []int{len(tasks), notes()}, []int{1, 0})
	_, err := h.Desk().Accept(t.Context(), tasks[0].ID, 0)
	h.Must(err)
	hubtest.Equal(t, []int{len(tasksAfterReview()), notes()}, []int{0, 0})
}
