//go:build browser

package console_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine/duckdb"
	"github.com/tributary-mdm/tributary/shared/steward/dataquality"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

const clinicYAML = `
model: {hcp: {fields: {data_privacy_opt_out__c: {type: boolean}}}}
systems: {crm: {rank: 1}, claims: {rank: 2}}
sources:
  crm:
    system: crm
    mode: save
    files: {PEOPLE: {name: "people*"}}
    map: &map
      - {object: hcp, from: PEOPLE, key: id, defaults: {primary_country__v: US}}
      - {object: address, from: PEOPLE, owner: {object: hcp, key: id}}
      - {object: parenthco, from: PEOPLE, owner: {object: hcp, key: id}, parent: {object: hco, key: employer}}
  claims: {system: claims, mode: save, files: {PEOPLE: {name: "people*"}}, map: *map}
`

const clinicHeader = "id,first_name__v,middle_name__v,last_name__v,email_1__v,address_line_1__v,locality__v," +
	"administrative_area__v,employer,data_privacy_opt_out__c\n"

// clinicRows makes up doctors, of whom one in every few lacks a value or has a wrong one.
func clinicRows(from, to, few int) string {
	given := strings.Fields("Mei Hana Robert Ines Tomas Priya Yusuf Greta Omar Lucia Ken")
	stems := strings.Fields("Lind Oka Villa Ander Mac Kowal Berg Castel Naka Ferr Whit Dub Sant")
	endings := strings.Fields("qvist for lobos son intyre ski man lano mura eira field ois iago ner ton ridge ova")
	towns := strings.Fields("Urbana Peoria Springfield Evanston Decatur")
	var rows strings.Builder
	for i := from; i < to; i++ {
		first := given[i%len(given)]
		last := stems[i%len(stems)] + endings[i%len(endings)]
		email := strings.ToLower(first + "." + last + "@example.org")
		var middle, employer string
		switch i % few {
		case 0:
			email = ""
			middle = given[(i+3)%len(given)]
		case 1:
			email = strings.Replace(email, "@", " at ", 1)
			employer = fmt.Sprint("clinic-", i%4)
		}
		fmt.Fprintf(&rows, "%d,%s,%s,%s,%s,%d Elm St,%s,IL,%s,\n",
			i, first, middle, last, email, 10+i, towns[i%len(towns)], employer)
	}
	return rows.String()
}

// clinicTab has two sources that have been loaded, and measured, over a week.
func clinicTab(t *testing.T) *tab {
	t.Helper()
	s := newSite(t, clinicYAML)
	s.SQL = duckdb.New(s.DataDir, duckdb.Limits{})
	const days = 6
	for day := range days {
		source := []string{"crm", "claims"}[day%2]
		rows := clinicHeader + clinicRows(day*25, day*25+40, 3+2*day)
		if day == 0 {
			rows += "z,Zebulon,,Quixotte,zebulon at example,,,,,Y\nm," + markup + ",,Marked,nowhere,,,,,\n"
		}
		s.Put(fmt.Sprintf("inbound/%s/people_%d.csv", source, day), rows)
		s.Run(source)
		desk := s.Desk()
		desk.Now = func() time.Time { return time.Now().AddDate(0, 0, day+1-days) }
		_, err := new(dataquality.Meter).Measure(t.Context(), desk)
		s.Must(err)
	}
	return s.openTab()
}

func TestEachQualityFigureOpensItsRecords(t *testing.T) {
	b := clinicTab(t)
	b.signInAs(access.Steward)
	// The first request times out, and its retry waits for letThrough. Answers are used in reverse order.
	b.answerNext("api/quality", `new Promise((resolve) => (window.letThrough = () => resolve(send(url, options))))`)
	b.answerNext("api/quality", `Promise.resolve(new Response('', {status: 504}))`)
	b.click("Quality")
	const counting = `document.getElementById('toasts').innerText.includes('Still counting')`
	b.until(counting)
	b.run(`window.letThrough()`)
	b.see("Completeness", "Validity", "Duplicates resolved", "Filled, by source")
	hubtest.Equal(t, evaluate[bool](b, counting), false)
	b.until(`document.querySelectorAll('.trend .plot i').length === 12`)
	b.inspect("quality")

	b.click("Email 1")
	b.until(`location.hash.includes('field=email_1__v')`)
	b.do(chromedp.Focus(chromedp.CSS(".headline a[href*=invalid]")))
	b.press(kb.Enter)
	b.see("Email 1: invalid", "Zebulon Quixotte", markup)
	b.inspect("quality-records")
	b.run("history.back()")
	b.until(`document.activeElement.matches('.headline a')`)

	b.do(phone, chromedp.Tap(chromedp.CSS(".tile[href*=unresolved_parents]")))
	b.see("Unresolved parents", "crm:HCO:clinic-1")
}

func TestAReadersQualityPageShowsNobodyWhoOptedOut(t *testing.T) {
	b := clinicTab(t)
	b.signInAs(access.Reader)
	b.click("Quality")
	b.see("People who have opted out are not counted")
	b.until(`!document.querySelector('a[href*=suspects]')`)
	b.inspect("quality-reader")
	b.open("/quality/records?object=hcp&field=email_1__v&figure=invalid")
	b.see("Marked")
	b.wantNoSecrets("the page", evaluate[string](b, "document.body.innerText"))
	b.open("/jobs")
	b.see("Not for your role")
}

func TestMatchingOneRecord(t *testing.T) {
	b := clinicTab(t)
	b.signInAs(access.Reader)
	b.click("Match")
	for name, value := range map[string]string{
		"first_name__v": "Robert", "last_name__v": "Villalobos", "addresses__v.locality__v": "Springfield",
		"addresses__v.address_line_1__v": "12 Elm Street", "primary_country__v": "Narnia",
	} {
		b.enter(`[name="`+name+`"]`, value)
	}
	b.press(kb.Enter)
	b.until(`document.querySelector('.notice.failed') && document.activeElement.value`)
	b.enter("[name=primary_country__v]", "US")
	b.press(kb.Enter)
	b.see("Robert Villalobos", "bits")
	b.do(chromedp.Reload())
	b.see("Robert Villalobos")
	b.inspect("match-record")
}

func TestScreeningAListInThePage(t *testing.T) {
	b := clinicTab(t)
	b.signInAs(access.Steward)
	list := clinicHeader + clinicRows(160, 168, 5) + ",No,,Key,,,,,,\n"
	b.open("/match/list")
	b.see("No list has been screened")
	b.upload("guests "+markup+".csv", list)
	b.click("Screen the list")
	b.see("guests "+markup, "9 rows", "Match 5", "Rejected 1")
	b.inspect("match-list-result")
	b.wantIn(b.download("Download CSV"), "ACT", "Unmatched")
	b.click("Unmatched")
	b.until(`document.querySelectorAll('tbody tr').length === 3`)
	b.click("← All lists")
	b.see("Recent lists", "completed")
	b.inspect("match-list")
	b.click("guests")
	b.click("Delete")
	b.see("The hub's copy")
	b.click("Delete")
	b.see("Recent lists")
}

func TestMeasuringAccuracyInThePage(t *testing.T) {
	b := clinicTab(t)
	b.signInAs(access.Steward)
	b.open("/match/accuracy")
	b.click("Measure")
	b.see("have not yet decided")
	b.upload("labels.csv", "key,label\ncrm:HCP:25,a\nclaims:HCP:25,a\ncrm:HCP:26,b\nclaims:HCP:26,c\n"+
		"crm:HCP:1,d\ncrm:HCP:2,d\ncrm:HCP:999,e\n")
	b.click("Measure")
	b.see("Precision", "50%", "wrong merge", "missed match", "such as crm:HCP:999", "As configured")
	b.inspect("match-accuracy")
	b.enter("[name=thresholds]", "1.5")
	b.press(kb.Enter)
	b.see("+1.5 bits", "50%")
}
