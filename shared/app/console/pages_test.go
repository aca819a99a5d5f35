//go:build browser

package console_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/port/lease"
)

// markup goes wherever a user's text can, and must come back as text.
const markup = "<img src=x onerror=alert(1)>"

var markedYAML = strings.ReplaceAll(`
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
  names:
    description: "Names MARKUP"
    type: inbound
    sql: "SELECT last_name__v AS surname, '=1+1' AS formula FROM people__csv -- MARKUP"
    csv: names
    table: {name: names, folder: lists, description: "Table MARKUP"}
rules:
  shout: {system: warehouse, object: hcp, field: last_name__v, value: "UPPERCASE(last_name__v)"}
sources:
  load:
    description: "Doctors MARKUP"
    system: crm
    mode: save
    files: {PEOPLE: {name: "people*"}}
    queries: [names]
    map: &map [{object: hcp, from: PEOPLE, key: id, defaults: {primary_country__v: US}}]
    after: {start: [send]}
  claims: {system: claims, mode: save, files: {PEOPLE: {name: "people*"}}, map: *map}
targets:
  send: {system: warehouse}
`, "MARKUP", markup)

const people = "id,first_name__v,last_name__v,npi_num__v\n1," + markup +
	",Okafor,1003000126\n2,Mei,Lindqvist,\n3,Hana,Villalobos,\n"

// loadedTab has one record from two sources, and two suspects.
func loadedTab(t *testing.T) *tab {
	t.Helper()
	b := newTab(t, markedYAML)
	b.Put("inbound/crm/people.csv", people)
	b.Run("load")
	b.Put("inbound/claims/people.csv", "id,first_name__v,last_name__v,npi_num__v,"+markup+"\n"+
		"A,Bob,Okafor,1003000126,\nB,May"+markup+",Lindqvist,,\nC,Ines,Villalobos,,\n")
	b.Run("claims")
	b.signIn()
	return b
}

func TestSigningIn(t *testing.T) {
	b := newTab(t, markedYAML)
	b.do(chromedp.Navigate(b.url + "/#/jobs"))
	b.see("Sign in")
	b.do(chromedp.SendKeys(chromedp.CSS("input"), token+kb.Enter))
	b.see("No job has run yet")
	b.signIn()
	b.until("!location.href.includes('token')")
}

func TestUploadRunWatchAndCancel(t *testing.T) {
	b := newTab(t, markedYAML)
	b.signIn()
	b.see("Doctors " + markup)
	b.inspect("overview")
	b.click("Files")
	b.click("crm/")
	b.see("This folder is empty")
	name := "people " + markup + ".csv"
	b.upload(name, "draft")
	b.see("Uploaded " + name)
	b.upload(name, people)
	b.click("Replace")
	b.until(fmt.Sprintf("document.querySelector('td.number').innerText === '%d B'", len(people)))
	if got := b.download(name); got != people {
		t.Errorf("downloaded %q", got)
	}

	b.Must(b.Leases.Acquire(t.Context(), lease.Hub, "test"))
	run := func() {
		b.click("Overview")
		b.click("load")
		b.see("Data Flow View", "Files in inbound folder", "Transformation queries", "Import")
		b.click("Run")
		b.see("Run load")
		b.click("Run")
		b.see("waiting for the hub", "3 rows")
	}
	run()
	b.click("Cancel job")
	b.click("Cancel the job")
	b.see("Cancelled: stopped by steward")
	run()
	b.Must(b.Leases.Release(t.Context(), lease.Hub, "test"))
	b.see("3 added", "Jobs it started")
	b.until("document.querySelectorAll('.flow path.completed').length > 4")
}

func TestJobDetails(t *testing.T) {
	b := loadedTab(t)
	b.click("Jobs")
	b.click("Job 3")
	b.see("Files read", "Unused columns: "+markup, "Match outcomes", "Data-group cost: hcp", "Time in each stage")
	b.inspect("job")
	b.click("Jobs")
	b.click("Job 1")
	b.see("Names "+markup, "names__ct")
	b.wantIn(b.download("names.csv"), "Okafor", "'=1+1")
	b.click("Job 2")
	b.see("Records exported", "exp_00000002.zip", "UPPERCASE(last_name__v)")
	b.inspect("job-of-a-target")

	b.Put("inbound/crm/people"+markup+".csv", "id\n\"unclosed")
	b.click("Overview")
	failed := b.Try(job.Request{Subscription: "load", Initiation: job.Manual})
	b.see("failing")
	b.click(fmt.Sprint("Job ", failed.ID))
	b.see(failed.Error)
}

func TestSQLEditor(t *testing.T) {
	b := loadedTab(t)
	b.click("SQL")
	b.see("flat_hierarchy", "lists/")
	b.click("names__ct")
	b.see("Table "+markup, "3 rows", "surname")
	b.click("hcp")
	b.until(`document.querySelector('.tree .table[open] button').click() ?? true`)
	b.see("5 rows", "May"+markup)
	b.inspect("sql")

	enter := func(sql string) {
		b.do(chromedp.SetValue(chromedp.CSS(".editor"), sql), chromedp.Focus(chromedp.CSS(".editor")),
			chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	}
	enter(`SELECT formula AS "` + markup + `" FROM names__ct`)
	b.see("=1+1")
	b.wantIn(b.download("Download CSV"), markup, "'=1+1")
	enter("SELECT\n  nonesuch FROM hcp")
	b.see("nonesuch")
	b.until("document.querySelector('.notice.failed') && document.querySelector('.editor').selectionStart === 9")
}

func TestSigningInAtAProviderLeadsBackToThePage(t *testing.T) {
	o := newOffice(t)
	o.provider.QueueUser(member("staff@example.org", "staff"))
	b := o.openTab()
	b.do(chromedp.Navigate(b.url + "/#/sql"))
	b.click("Sign in with")
	b.see("SQL", "hcp")
	b.click("Run")
	b.see("The query found no rows.")
	b.until(`document.cookie === ''`)

	// A reader starts on the records, and is offered no page that would be refused.
	b.click("Tributary")
	b.until(`document.querySelector('nav [aria-current]')?.textContent === 'Records'`)
	b.until(`!document.querySelector('nav [href="#/jobs"], nav [href="#/suspects"]')`)
	b.click("Sign out")
	b.see("Sign in with your organisation")
}

func TestEveryPageWithEveryRole(t *testing.T) {
	pages := map[string]access.Role{
		"/records?text=" + maskedNPI: access.Reader, "/records/crm:HCP:2": access.Reader, "/sql": access.Reader,
		"/match": access.Reader, "/match/list": access.Steward, "/match/accuracy": access.Steward,
		"/quality": access.Reader, "/quality/records?object=hcp&figure=records": access.Reader,
		"/suspects": access.Steward, "/suspects/1": access.Steward, "/suspects/99": access.Steward,
		"/overview": access.Admin, "/subscriptions/send": access.Admin, "/jobs": access.Admin, "/jobs/1": access.Admin,
		"/files": access.Admin, "/files/waiting": access.Admin,
	}
	b := newTeamSite(t).openTab()
	for _, role := range access.Roles() {
		b.signInAs(role)
		for page, least := range pages {
			b.open("/nowhere")
			b.see("No such page")
			b.open(page)
			b.until(`!document.title.startsWith('No such page')`)
			b.settle()
			text := evaluate[string](b, "document.body.innerText")
			failed := evaluate[bool](b, `!!document.querySelector('.notice.failed')`)
			if failed || strings.Contains(text, "Not for your role") == role.Includes(least) {
				t.Errorf("%s shows a %s: %s", page, role, text)
			}
			if role == access.Reader {
				b.wantNoSecrets(page, text)
			}
		}
	}
	b.open("/nowhere")
	b.see("No such page")
	b.inspect("no-such-page")
}
