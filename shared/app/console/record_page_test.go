//go:build browser

package console_test

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

// edit presses the link that corrects or withdraws a field.
func (b *tab) edit(text string) {
	b.t.Helper()
	b.until(`((e) => e && (e.click(), true))([...document.querySelectorAll('main[aria-busy=false] .edits button')]
		.find((e) => e.textContent === '` + text + `' && !e.ariaDisabled))`)
}

func TestSearchingAndReadingARecord(t *testing.T) {
	b := practiceTab(t)
	b.click("Records")
	b.do(chromedp.SendKeys(chromedp.CSS("input[name=text]"), "okaf"+kb.Enter))
	b.see("1 record", "claims:HCP:A")
	b.inspect("search")
	b.call("POST /api/keys/status", `{"key": "crm:HCP:9", "active": false}`, http.StatusOK)
	b.click("Chidinma Okafor")
	b.see("Values and their sources", "best rank", "Job 1 of crm", "Harbor Cardiology", "Meridian Health")
	b.wantIn(evaluate[string](b, `document.querySelector('.lineage').innerText`),
		"crm:HCP:1", "crm:HCP:9 inactive", "Chidinma key is not active")
	b.inspect("record")

	b.call("POST /api/keys/status", `{"key": "crm:HCP:5", "active": false}`, http.StatusOK)
	b.open("/records/crm:HCP:5")
	b.until(`document.querySelector('h1').innerText.includes('inactive')`)

	b.signInAs(access.Reader)
	b.open("/records/crm:HCP:1")
	b.see("Values and their sources", "Harbor Cardiology")
	b.until(`!document.querySelector('main button, main input')`)
	b.inspect("record-reader")
}

func TestCorrectingFillingAndWithdrawing(t *testing.T) {
	b := practiceTab(t)
	b.open("/records/crm:HCP:3")
	head := b.Head().Commit
	b.edit("Correct first name")
	b.confirm("Save")
	b.see("Nothing needed to change")
	hubtest.Equal(t, b.Head().Commit, head)

	b.edit("Correct first name")
	b.enter("dialog [name=first_name__v]", "Hannah")
	b.enter("dialog [name=note]", "She wrote to us "+markup)
	b.confirm("Save")
	b.see("Hannah Villalobos", "Corrected by the steward", "She wrote to us "+markup)
	b.edit("Withdraw first name")
	b.confirm("Withdraw")
	b.see("Hana Villalobos", "Correction withdrawn by the steward")

	b.run(`document.querySelector('.panel > header button').click()`)
	b.choose("dialog select", "born__c")
	b.enter("dialog [name=born__c]", "last May")
	b.confirm("Save")
	b.see("Born:", "YYYY-MM-DD")
	b.until(`document.querySelector('dialog [name=born__c]').value === 'last May'`)
	b.inspect("refused")
	b.choose("dialog select", "npi_num__v")
	b.enter("dialog [name=npi_num__v]", "1003000126")
	b.confirm("Save")
	b.see("Are you sure?", "already has the NPI")
	b.inspect("question")
	b.click("Cancel")
	b.enter("dialog [name=npi_num__v]", "abc")
	b.confirm("Save")
	b.see("is not an NPI")
	b.confirm("Save anyway")
	b.see("NPI added", "abc")
	b.inspect("corrected")
}

func TestOptingOutRetiringAndUndoing(t *testing.T) {
	b := practiceTab(t)
	b.open("/records/crm:HCP:1")
	b.click("Opt out")
	b.inspect("opt-out")
	b.confirm("Opt out")
	b.see("withheld from exports")
	b.click("Retire")
	b.confirm("Retire")
	b.until(`document.querySelector('h1').innerText.includes('inactive')`)
	b.tick(".timeline button")
	b.confirm("Undo")
	b.see("Undone by the steward")
	b.until(`document.querySelector('h1').innerText.includes('valid')`)
}

func TestMergingAndUnmerging(t *testing.T) {
	b := practiceTab(t)
	b.open("/records/crm:HCP:1")
	b.click("Merge with")
	b.pick("mei")
	b.inspect("merge-with")
	b.confirm("Compare")
	b.see("The NPIs differ")
	b.until(`document.activeElement.textContent === 'Cancel' && !document.activeElement.closest('dialog').scrollTop`)
	b.inspect("merge")
	b.confirm("Merge anyway")
	b.see("Merged by the steward", "With Mei Lindqvist")
	b.settle()
	b.tick(`input[value="crm:HCP:2"]`)
	b.click("Unmerge")
	b.see("Has its own VID back")
	b.confirm("Unmerge")
	b.see("Unmerged into Mei Lindqvist", "From Mei Lindqvist")

	b.open("/records/crm:HCP:1")
	b.settle()
	b.tick(`input[value="crm:HCP:1"]`)
	b.click("Unmerge")
	b.see("This VID was made for a key that is leaving", "Keeps the VID", "Gets a new VID")
	b.inspect("unmerge")
	shown := evaluate[string](b, `document.title`)
	b.confirm("Unmerge")
	b.see("Unmerged into")
	b.settle()
	hubtest.Equal(t, evaluate[string](b, `document.title`), shown)
}

func TestAffiliationsAndTheHierarchy(t *testing.T) {
	b := practiceTab(t)
	b.open("/records/crm:HCP:5")
	b.click("Add affiliation")
	b.pick("elm street")
	b.choose("dialog [name=is_primary_relationship__v]", "Y")
	b.inspect("affiliate")
	b.confirm("Add")
	b.see("Affiliation added", "Meridian Health", "primary")
	b.click("Move")
	b.pick("lakeside")
	b.confirm("Move")
	b.see("Affiliation moved by the steward", "ended", "Elm Street Clinic · Status active inactive")
	b.click("Sources and corrections")
	b.inspect("moved")

	b.open("/records/crm:HCO:3")
	b.see("Doctors (3)", "Cy Costa", "Bay State University", "Harbor Cardiology")
	b.until(`document.querySelectorAll('.hierarchy path').length === 3`)
	b.inspect("organisation")
	b.click("Cy Costa")
	b.see("Affiliation moved by the steward")
	b.click("End")
	b.confirm("End")
	b.see("Affiliation ended by the steward")
	b.open("/records/crm:HCO:3")
	b.see("Doctors (2)")
}
