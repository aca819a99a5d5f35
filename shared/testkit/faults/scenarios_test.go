package faults_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/table"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/steward/dcr"
	"github.com/tributary-mdm/tributary/shared/steward/erasure"
	"github.com/tributary-mdm/tributary/shared/steward/undo"
	"github.com/tributary-mdm/tributary/shared/steward/upkeep"
)

// scenario is one job or command, and the hub around it.
type scenario struct {
	name    string
	prepare func(*world)
	// job is the subscription to run, if there is no command.
	job     string
	command func(*process) error
	// repeatable commands are run again even if they have taken effect.
	repeatable bool
	// keepsRecords marks a scenario that changes no record, though it is not an export.
	keepsRecords bool
	// later is a change that comes after, or that overtakes a worker which is held up.
	later func(*world)
	// aside describes what the scenario makes besides records.
	aside func(*world) string
}

func (s *scenario) attempt(p *process) error {
	if s.command != nil {
		return s.command(p)
	}
	return p.run(s.job, job.Options{})
}

func (s *scenario) exports() bool {
	return slices.Contains([]string{"delta", "full", "reshaped", "requests", "profiles", "users"}, s.job)
}

// newHub returns a hub with records, a history, and a receiver that is up to date.
func newHub(t *testing.T) *world {
	w := newWorld(t, settings)
	w.load("crm", people)
	w.load("desk", header+"1,Gierowicz,,\n")
	w.load("roster", header+"1,Janowicz,,7 Bay St\n2,Karpowicz,,\n")
	w.run("delta")
	return w
}

func upload(key, content string) func(*world) { return func(w *world) { w.put(key, content) } }
func loadChanges(w *world)                    { w.load("crm", changes) }

// changeBack restores an earlier value. A delta would miss that if it assumed that a failed job sent nothing.
func changeBack(w *world) { w.load("crm", people) }

// changeAnother can come before a scenario or after it.
func changeAnother(w *world) { w.load("desk", header+"1,Gierowicz-Park,,\n") }

func dcrFile(content string) dcr.File {
	return dcr.File{ReaderAt: strings.NewReader(content), Name: "requests.csv", Size: int64(len(content))}
}

func submit(p *process, surname string) error {
	return errorOf(dcr.Submit(p.ctx, p.Desk, dcrFile("key,last_name__v\nvendor:HCP:1,"+surname+"\n")))
}

func loadVisits(p *process) error {
	const content = "id\n1\n"
	file := table.File{File: strings.NewReader(content), Name: "visits.csv", Size: int64(len(content))}
	return table.Load(p.ctx, p.Desk.Ports, &table.Table{Name: "visits__ct"}, file)
}

func loadVendor(w *world) { w.load("vendor", header+"1,Lewowicz,,\n") }

func merge(p *process) error { return errorOf(p.Merge(p.ctx, "crm:HCP:2", "crm:HCP:3")) }

func errorOf[T any](_ T, err error) error { return err }

// reports lists the kinds of file that the completed jobs of a subscription wrote, and their counts.
func reports(subscription string) func(*world) string {
	return func(w *world) (text string) {
		for _, j := range w.jobs() {
			if j.Subscription != subscription || j.Status != job.Completed {
				continue
			}
			text += fmt.Sprintln(j.Rows, j.Objects, j.Matches, len(j.Files), len(j.StartedJobs))
			for _, key := range j.Files {
				if strings.HasSuffix(key, ".csv") {
					text += fmt.Sprintln(len(w.rows(w.read(w.exchange, key))), "rows")
				}
			}
		}
		return text
	}
}

func tables(w *world) (text string) {
	all, err := table.List(w.t.Context(), w.state)
	w.must(err)
	for _, t := range all {
		for _, key := range t.Files {
			w.must(column.Each(w.t.Context(), w.data, key, nil, func(b *column.Batch) error {
				text += fmt.Sprintln(t.Name, b.Names(), b.Rows)
				return nil
			}))
		}
	}
	return text
}

func delivered(folder string) func(*world) string {
	return func(w *world) string {
		return w.received(w.bucket, folder) + "\n\n" + w.received(w.exchange, "outbound/"+folder)
	}
}

// reshaped is what that target's receivers hold. Its table must have gained a
// row for each record that a completed job sent, and no others.
func reshaped(w *world) string {
	visits, err := table.Get(w.t.Context(), w.state, "visits__ct")
	w.must(err)
	if err != nil {
		return ""
	}
	added := visits.Rows - 1
	for _, j := range w.jobs() {
		if j.Subscription == "reshaped" && j.Status == job.Completed {
			added -= j.Queries[0].Records
		}
	}
	if added != 0 {
		w.t.Errorf("the table has %+d rows beyond those that completed jobs added", added)
	}
	return delivered("reshaped/")(w)
}

var scenarios = []*scenario{
	{name: "load", job: "crm", prepare: upload("crm/p2.csv", changes), aside: reports("crm")},
	{name: "full_feed", job: "roster",
		prepare: upload("roster/p.csv", header+"1,Janowicz,,8 Bay St\n3,Makowicz,,\n"),
		aside:   reports("roster")},
	{name: "query", job: "claims",
		prepare: upload("claims/p.csv", "id,last_name__v\n1,Narowicz\n1,Narowicz\n2,Osipowicz\n"),
		aside:   tables},
	{
		name: "logs_and_triggers", job: "vendor", aside: reports("vendor"),
		prepare: upload("vendor/p.csv", header+"1,Adamowicz,1003000126,1 Elm St\n,Pankowicz,,\n2,Radowicz,,4 Elm St\n"),
	},
	{
		name: "append", job: "visits", aside: tables, keepsRecords: true,
		prepare: func(w *world) {
			w.must(loadVisits(w.sound()))
			w.put("visits/p.csv", "id\n2\n3\n")
		},
	},
	{name: "learned_match", job: "learned", prepare: upload("learned/p.csv", people), aside: reports("learned")},
	{
		name: "rematch", job: "desk", aside: reports("desk"),
		prepare: upload("desk/p.csv", header+"1,Adamowicz,1003000126,\n"),
	},
	{
		name: "reused_key", job: "desk", aside: reports("desk"),
		prepare: func(w *world) {
			const withFirstName = "id,first_name__v,last_name__v,npi_num__v\n"
			w.load("desk", withFirstName+"7,Ola,Adamowicz,1003000126\n8,Jan,Adamowicz,1003000126\n")
			// One key passes to someone else, and the other leaves two NPIs in the record.
			w.put("desk/p.csv", withFirstName+"7,Ewa,Tarnowicz,1417956202\n8,Jan,Adamowicz,1588667638\n")
		},
	},
	{
		name: "shifted_keys", job: "desk", aside: reports("desk"),
		prepare: func(w *world) {
			const withFirstName = "id,first_name__v,last_name__v,npi_num__v\n"
			w.load("desk", withFirstName+"7,Ewa,Tarnowicz,1234567893\n8,Jan,Wasowicz,1245319599\n")
			w.put("desk/p.csv", withFirstName+"7,Jan,Wasowicz,1245319599\n8,Ewa,Tarnowicz,1234567893\n")
		},
	},
	{
		name: "taken_back", job: "vendor", aside: reports("vendor"),
		prepare: func(w *world) {
			const withEmail = "id,first_name__v,last_name__v,email_1__v,address_line_1__v\n"
			w.configure(strings.Replace(settings, "      data_groups: [[npi_num__v]]\n", "      learn: {}\n", 1))
			w.load("vendor", withEmail+"1,Anna,Sadowicz,,6 Elm St\n2,A,Sadowicz,as@example.com,6 Elm St\n")
			w.put("vendor/p.csv", withEmail+"3,Agata,Sadowicz,as@example.com,6 Elm St\n")
		},
	},
	{name: "dedupe", job: "dedupe"},
	{name: "delta", job: "delta", prepare: loadChanges, later: changeBack},
	{name: "full", job: "full", later: loadChanges, aside: delivered("full/")},
	{
		name: "outbound_query", job: "reshaped", later: changeBack, aside: reshaped,
		prepare: func(w *world) {
			w.must(loadVisits(w.sound()))
			w.run("reshaped")
			loadChanges(w)
		},
	},
	{
		name: "identity_cloud", job: "users", aside: pulled,
		prepare: func(w *world) {
			w.addCloud()
			w.nameUsers("Abramowicz", "Bielowicz", "Czarnowicz", "Danowicz")
			w.run("users")
			w.nameUsers("Abramowicz-Lee", "Bielowicz-Lee", "Czarnowicz", "Danowicz", "Elowicz")
		},
		later: func(w *world) { w.nameUsers("Abramowicz", "Bielowicz-Lee", "Czarnowicz-Park") },
	},
	{
		name: "requests", job: "requests", aside: delivered("requests/"),
		prepare: func(w *world) {
			loadVendor(w)
			w.must(submit(w.sound(), "Sakowicz"))
		},
		later: func(w *world) { w.must(submit(w.sound(), "Tomkowicz")) },
	},
	{
		name: "profiles", job: "profiles", later: changeBack,
		prepare: func(w *world) {
			w.run("profiles")
			loadChanges(w)
			w.must(errorOf(erasure.Erase(w.t.Context(), w.sound().Desk, "crm:HCP:4")))
		},
		aside: func(w *world) string {
			return w.profiles(w.bucket, "people/") + w.profiles(w.exchange, "outbound/people/")
		},
	},
	{name: "submit", prepare: loadVendor, command: func(p *process) error { return submit(p, "Sakowicz") }},
	{
		name: "respond", repeatable: true,
		prepare: func(w *world) {
			loadVendor(w)
			w.must(submit(w.sound(), "Sakowicz"))
		},
		command: func(p *process) error {
			return errorOf(dcr.Respond(p.ctx, p.Desk, dcrFile("DCR ID,RESULT\n1,CHANGE_ACCEPTED\n")))
		},
	},
	{name: "table_load", repeatable: true, keepsRecords: true, aside: tables, command: loadVisits},
	{
		name: "new_ranks",
		prepare: func(w *world) {
			w.load("vendor", header+"1,Adamowicz-Lee,1003000126,\n")
			w.configure(strings.Replace(settings, "crm: {rank: 1}", "crm: {rank: 3}", 1))
		},
		command: func(p *process) error {
			head, err := p.Engine.Current(p.ctx, p.Desk.Config)
			if err == nil && head.Stale() {
				// On a full disk a reader goes on with the records as they were.
				return job.ErrStale
			}
			return err
		},
	},
	{name: "merge", command: merge},
	{
		name: "unmerge", prepare: func(w *world) { w.must(merge(w.sound())) },
		command: func(p *process) error { return errorOf(p.Unmerge(p.ctx, "crm:HCP:2", "crm:HCP:3")) },
	},
	{name: "set", repeatable: true, command: func(p *process) error {
		return errorOf(p.Set(p.ctx, "crm:HCP:4", steward.Correction{Field: "last_name__v", Value: "Urbanowicz"}))
	}},
	{
		name: "undo",
		prepare: func(w *world) {
			loadChanges(w)
			w.run("delta")
		},
		command: func(p *process) error { return errorOf(undo.Revision(p.ctx, p.Desk, 4)) },
	},
	{
		name: "erase", repeatable: true, aside: noTraceOf("Adamowicz"),
		prepare: func(w *world) {
			w.load("vendor", header+"1,Adamowicz,1003000126,1 Elm St\n")
			w.must(submit(w.sound(), "Adamowicz-Lee"))
			w.load("claims", "id,last_name__v\n1,Adamowicz\n")
			w.must(errorOf(w.sound().Merge(w.t.Context(), "crm:HCP:1", "claims:HCP:1")))
			w.must(table.Drop(w.t.Context(), w.state, "claimants__ct", w.now()))
		},
		command: func(p *process) error { return errorOf(erasure.Erase(p.ctx, p.Desk, "crm:HCP:1")) },
	},
	{
		name: "sweep", repeatable: true, keepsRecords: true,
		prepare: func(w *world) {
			loadChanges(w)
			w.pass(1000 * 24 * time.Hour)
		},
		command: func(p *process) error { return errorOf(upkeep.Sweep(p.ctx, p.Desk.Ports, p.Desk.Config)) },
	},
}
