//go:build browser

package console_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/app/access"
)

const practiceYAML = `
model: {hcp: {fields: {data_privacy_opt_out__c: {type: boolean}, born__c: {type: date}}}}
systems: {crm: {rank: 1}, claims: {rank: 2}}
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
sources:
  crm:
    system: crm
    mode: save
    files: &files {PEOPLE: {name: people}, ORGS: {name: orgs, optional: true}}
    map: &map
      - {object: hco, from: ORGS, key: id, defaults: {primary_country__v: US}}
      - {object: parenthco, from: ORGS, owner: {object: hco, key: id}, parent: {object: hco, key: parent}}
      - {object: hcp, from: PEOPLE, key: id, defaults: {primary_country__v: US}}
      - {object: address, from: PEOPLE, owner: {object: hcp, key: id}}
      - object: parenthco
        from: PEOPLE
        owner: {object: hcp, key: id}
        parent: {object: hco, key: {value: org, source: crm, item: HCO}}
  claims: {system: claims, mode: save, files: *files, map: *map}
`

const (
	practiceHeader = "id,first_name__v,last_name__v,npi_num__v,address_line_1__v,locality__v,org\n"
	practiceOrgs   = "id,corporate_name__v,parent\n1,Meridian Health,\n2,Bay State University,\n" +
		"3,Lakeside Hospital,1\n3,Lakeside Hospital,2\n4,Harbor Cardiology,3\n5,Elm Street Clinic,3\n"
)

// practiceTab is a steward's, on a hub with a hierarchy, a doctor with three keys (crm:HCP:1) and four tasks:
// Lindqvist, whose NPIs differ, Villalobos, Abara and Costa.
func practiceTab(t *testing.T) *tab {
	t.Helper()
	b := newTab(t, practiceYAML)
	b.Put("inbound/crm/orgs.csv", practiceOrgs)
	b.Put("inbound/crm/people.csv", practiceHeader+strings.Join([]string{
		"1,Chidi,Okafor,1003000126,4 Pier Road,Boston,4", "9,Chidinma,Okafor,1003000126,,,",
		"2,Mei,Lindqvist,1417956202,9 Elm Road,Salem,3", "2,Mei,Lindqvist,1417956202,12 Main Street,Boston,3",
		"3,Hana,Villalobos,,,,3", "4,Ann,Abara,,,,5", "5,Cy,Costa,,,,",
	}, "\n"))
	b.Run("crm")
	b.Put("inbound/claims/people.csv", practiceHeader+strings.Join([]string{
		"A,Bob,Okafor,1003000126,,,", "B,May,Lindqvist,1234567893,12 Main St,Boston,4",
		"C,Ines" + markup + ",Villalobos,,,,", "D,Bea,Abara,,,,", "E,Dov,Costa,,,,",
	}, "\n"))
	b.Run("claims")
	b.signInAs(access.Steward)
	return b
}

// choose picks an option of a list by its value.
func (b *tab) choose(selector, value string) {
	b.t.Helper()
	b.with(selector, fmt.Sprintf(`e.value = %q, e.dispatchEvent(new Event('change'))`, value))
}

// tick presses a tick box or a radio button.
func (b *tab) tick(selector string) {
	b.t.Helper()
	b.with(selector, `e.click(), true`)
}

// pick finds the only record that some text fits, in a dialog's search box.
func (b *tab) pick(text string) {
	b.t.Helper()
	b.enter("dialog input[type=search]", text)
	b.until(`document.querySelector('dialog [name=picked]:checked')`)
}

// confirm presses the main button of the topmost dialog.
func (b *tab) confirm(verb string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`[...document.querySelectorAll('dialog[open] .buttons button')].at(-1)?.innerText === %q`, verb))
	b.click(verb)
}

// settle waits until no dialog is open and the page has been drawn.
func (b *tab) settle() {
	b.t.Helper()
	b.until(`!document.querySelector('dialog, [aria-busy=true]')`)
}
