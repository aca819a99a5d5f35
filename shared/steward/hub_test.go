package steward_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

// The same NPI is an ACT match, and the same last name an ASK.
const settings = `
model: {hcp: {fields: {languages__c: {type: text, multi: true}, born__c: {type: date}}}}
systems: {crm: {rank: 1}, claims: {rank: 2}, web: {rank: 2}, npi: {directory: true}}
match:
  hcp:
    default:
      data_groups: [[npi_num__v], [last_name__v]]
      features:
        npi: {fields: [npi_num__v], compare: equal, nulls: strict}
        name: {fields: [last_name__v], compare: equal, nulls: strict}
      rules: [{name: npi, features: [npi], advice: ACT}, {name: name, features: [name], advice: ASK}]
sources:
  crm:
    system: crm
    mode: save
    files: &files {P: {name: people, optional: true}, O: {name: orgs, optional: true}}
    map: &map
      - {object: hcp, from: P, key: id, defaults: {primary_country__v: US}}
      - {object: hco, from: O, key: id, defaults: {primary_country__v: US}}
      - {object: address, from: P, owner: {object: hcp, key: id}}
      - object: parenthco
        from: P
        owner: {object: hcp, key: id}
        parent: {object: hco, key: {value: org, source: crm, item: HCO}}
  claims: {system: claims, mode: save, files: *files, map: *map}
  web: {system: web, mode: save, files: *files, map: *map}
  npi: {system: npi, mode: save, files: *files, map: *map}
`

type hub struct {
	*hubtest.Hub
	desk steward.Desk
	t    testing.TB
	// cache is a server's.
	cache *master.Cache
}

func newHub(t *testing.T) *hub {
	h := &hub{Hub: hubtest.New(t, settings), t: t}
	h.desk = h.Desk()
	return h
}

// load takes rows of id, first name, last name, NPI, street and organisation.
func (h *hub) load(system string, rows ...string) *job.Job {
	h.t.Helper()
	for i, row := range rows {
		rows[i] += strings.Repeat(",", 5-strings.Count(row, ","))
	}
	const header = "id,first_name__v,last_name__v,npi_num__v,address_line_1__v,org\n"
	h.Put("inbound/"+system+"/people.csv", header+strings.Join(rows, "\n"))
	return h.Run(system)
}

func (h *hub) loadOrganisations() {
	h.Put("inbound/crm/orgs.csv", "id,corporate_name__v\n1,Lakeside Hospital\n2,Meridian Group\n")
	h.Run("crm")
}

func (h *hub) show(ref string) *steward.Profile {
	h.t.Helper()
	profile, err := h.desk.Show(h.t.Context(), ref)
	h.Must(err)
	return profile
}

func (h *hub) vid(ref string) string { return strconv.FormatInt(h.show(ref).VID, 10) }

// done checks that a change was made, and that it left the hub sound.
func (h *hub) done(outcome steward.Outcome, err error) steward.Outcome {
	h.t.Helper()
	h.Must(err)
	h.Verify()
	return outcome
}

func (h *hub) set(ref string, assignments ...string) (steward.Outcome, error) {
	var corrections []steward.Correction
	for _, assignment := range assignments {
		field, value, _ := strings.Cut(assignment, "=")
		corrections = append(corrections, steward.Correction{Field: field, Value: value})
	}
	return h.desk.Set(h.t.Context(), ref, corrections...)
}

// describe gives an entity's name, keys and children's values, with parents by name.
func (h *hub) describe(ref string) string {
	h.t.Helper()
	p := h.show(ref)
	var parts []string
	for _, key := range p.Keys {
		parts = append(parts, key.Key)
	}
	for _, child := range p.Children {
		var values []string
		for _, field := range child.Fields {
			if field.Name == "parent_hco_vid__v" {
				field.Value = h.show(field.Value).Name
			}
			values = append(values, field.Value)
		}
		parts = append(parts, "["+strings.Join(values, ", ")+"]")
	}
	slices.Sort(parts)
	return p.Name + " " + strings.Join(parts, " ")
}

func (h *hub) suspects() []steward.Suspect {
	suspects, _, err := h.desk.Suspects(h.t.Context(), steward.Page{})
	h.Must(err)
	return suspects
}
