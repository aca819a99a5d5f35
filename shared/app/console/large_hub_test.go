//go:build browser

package console_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

var large = flag.Int("large", 0, "print how long each page takes in a hub of this many doctors")

const largeYAML = `
systems: {crm: {rank: 1}, claims: {rank: 2}}
match:
  hcp:
    default:
      data_groups: [[email_1__v]]
      features: {same_email: {fields: [email_1__v], compare: equal, nulls: strict}}
      rules: [{name: email, features: [same_email], advice: ASK}]
sources:
  crm:
    system: crm
    mode: save
    files: &files {PEOPLE: {name: people}, ORGS: {name: orgs, optional: true}}
    map: &map
      - {object: hco, from: ORGS, key: id, defaults: {primary_country__v: US}}
      - {object: hcp, from: PEOPLE, key: id, defaults: {primary_country__v: US}}
      - {object: address, from: PEOPLE, owner: {object: hcp, key: id}}
      - object: parenthco
        from: PEOPLE
        owner: {object: hcp, key: id}
        parent: {object: hco, key: {value: org, source: crm, item: HCO}}
  claims: {system: claims, mode: save, files: *files, map: *map}
`

// largeTab has some number of doctors, each at one organisation. Six in a hundred are suspects.
func largeTab(t *testing.T, doctors int) *tab {
	const organisations = 1000
	random := rand.New(rand.NewPCG(1, 1))
	syllables := strings.Fields("an bel cor da el fin gar hol is jo kan lu mar no or pe ros sa tan ul ver wil yo zen")
	word := func(length int) (word string) {
		for range length {
			word += syllables[random.IntN(len(syllables))]
		}
		return word
	}
	rows := func(count int) string {
		var file strings.Builder
		file.WriteString("id,first_name__v,last_name__v,email_1__v,address_line_1__v,locality__v,org\n")
		for i := range count {
			fmt.Fprintf(&file, "%d,%s,%s,d%[1]d@example.org,%[4]d %s St,%s,%d\n",
				i, word(2), word(4), 1+i%900, word(2), word(2), i%organisations)
		}
		return file.String()
	}
	var orgs strings.Builder
	orgs.WriteString("id,corporate_name__v\n")
	for i := range organisations {
		fmt.Fprintf(&orgs, "%d,%s Clinic\n", i, word(5))
	}
	s := newSite(t, largeYAML)
	suspects := doctors * 6 / 100
	s.Put("inbound/crm/orgs.csv", orgs.String())
	s.Put("inbound/crm/people.csv", rows(doctors-suspects))
	s.Run("crm")
	s.Put("inbound/claims/people.csv", rows(suspects))
	s.Run("claims")
	return s.openTab()
}

// timed returns how long it takes, after an action, for some text to show.
func (b *tab) timed(action func(), text string) time.Duration {
	b.t.Helper()
	began := time.Now()
	action()
	b.see(text)
	return time.Since(began).Round(10 * time.Millisecond)
}

func TestPagesOfALargeHub(t *testing.T) {
	if *large == 0 {
		t.Skip("give -large")
	}
	b := largeTab(t, *large)
	b.signIn()
	for _, page := range [][2]string{
		{"/overview", "Suspects to review"},
		{"/suspects", "Tick all"},
		{"/suspects?order=newest&offset=500", "501–525"},
		{"/suspects?text=d7@example.org", "1 task"},
		{"/suspects/9", "Are these the same?"},
		{"/records?text=marno", "crm:HCP:"},
		{"/records/crm:HCP:77", "Values and their sources"},
		{"/records/crm:HCO:7", "Doctors ("},
		{"/match?object=hcp&email_1__v=d7@example.org&primary_country__v=US", "crm:HCP:7"},
		{"/quality", "Completeness"},
		{"/quality/records?object=hcp&field=email_1__v&figure=filled&offset=5000", "5,001–"},
		{"/jobs/1", "Match outcomes"},
	} {
		var times [2]time.Duration
		for i := range times {
			b.open("/nowhere")
			b.see("No such page")
			times[i] = b.timed(func() { b.open(page[0]) }, page[1])
		}
		t.Logf("%8v first %8v again  %s", times[0], times[1], page[0])
	}
	b.open("/suspects/20")
	b.see("Task 20")
	for i, key := range []string{"a", "r", "a", "r", "j"} {
		b.until(`!document.querySelector('[inert]')`)
		t.Logf("%8v from %s to the next task", b.timed(func() { b.press(key) }, fmt.Sprint("Task ", 21+i)), key)
	}
	b.open("/records/crm:HCP:77")
	b.edit("Correct first name")
	b.enter("dialog [name=first_name__v]", "Hannah")
	t.Logf("%8v to correct a value", b.timed(func() { b.confirm("Save") }, "Corrected by"))
	t.Logf("%8v for quality after that", b.timed(func() { b.open("/quality") }, "Completeness"))
}
