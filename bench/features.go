package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/steward"
)

// trial is the features suite at one size. Its folder is the hub that most steps share.
type trial struct {
	*folder
	grid *grid
	size int
	// The rest are printed for the largest size.
	quality, wear [][]string
	findings      []string
}

// features times everything that the headline does not.
func (b *bench) features() {
	g := &grid{bench: b}
	var t *trial
	for _, size := range b.sizes() {
		g.addSize(size)
		t = &trial{folder: b.newHub("wide"), grid: g, size: size}
		t.writePeople(size)
		t.firstLoads()
		t.awkwardLoads()
		t.directory()
		t.deduplication()
		t.laterLoads()
		t.exports()
		t.wholeFiles()
		t.stewardship()
		t.api()
		if size == b.rows {
			t.alone(t.manyCommits)
		}
		t.upkeep()
		t.remove(".")
	}
	g.print()
	b.table("Reads after 450 corrections and 50 loads of 100 rows, at "+count(b.rows), t.wear)
	headings := [][]string{{"Automatic merges", "Precision", "Recall", "F1"}}
	b.table("Accuracy on awkward data, at "+count(b.rows), append(headings, t.quality...))
	for _, finding := range t.findings {
		b.paragraph("%s", finding)
	}
}

// job times a subscription as a step.
func (t *trial) job(step string, h *folder, name string, options ...string) job.Job {
	c, j := h.run(name, options...)
	t.grid.add(step, c)
	h.remove("outbound")
	return j
}

// reading times a command that changes nothing.
func (t *trial) reading(step string, args ...string) {
	t.grid.add(step, median(func() cost { return t.do(args...) }))
}

// alone gives a step an empty hub with the doctors waiting to be loaded.
func (t *trial) alone(work func(*folder)) {
	h := t.newHub("wide")
	defer h.remove(".")
	h.share(t.folder, peopleFile)
	work(h)
}

func (t *trial) firstLoads() {
	t.grid.section("First loads")
	t.job("Simulation", t.folder, "load", "--mode", "simulate")
	plain := t.job("Doctors, each with an address", t.folder, "load")
	t.alone(func(h *folder) { t.job("With three load rules", h, "load_ruled") })
	t.alone(func(h *folder) { t.job("With match and data group logs", h, "load_logged") })
	t.alone(func(h *folder) { t.job("With a child log", h, "load_child_logged") })
	t.alone(func(h *folder) {
		j := t.job("With a query that passes every row through", h, "load_queried")
		if t.size == t.rows && t.has("duckdb") {
			added := untilMapped(j) - untilMapped(plain)
			p := h.runPeer("duckdb_copy.py", "parquet", h.path(peopleFile))
			t.findings = append(t.findings, fmt.Sprintf(
				"The pass-through query adds %s before matching begins: "+
					"%.1f times the %s that %s alone takes to turn the file into Parquet.",
				seconds(added), added/p.Wall, seconds(p.Wall), p.Name))
		}
	})
}

// untilMapped is the seconds that a load took to read, transform and map its files.
func untilMapped(j job.Job) float64 {
	mapped := j.Stages[slices.IndexFunc(j.Stages, func(s job.StageRun) bool { return s.Name == "map" })]
	return mapped.Ended.Sub(j.Stages[0].Started).Seconds()
}

func (t *trial) awkwardLoads() {
	scored := func(step, source string, write func(*folder)) {
		h := t.newHub("wide")
		defer h.remove(".")
		write(h)
		t.job(step, h, source)
		if t.size == t.rows {
			h.loadTruth()
			t.quality = append(t.quality, append([]string{step}, h.score(hubClusters).cells()...))
		}
	}
	edited := func(change edit) func(*folder) {
		return func(h *folder) {
			h.derive(t.folder, peopleFile, change)
			h.share(t.folder, "truth.csv")
		}
	}
	scored("A surname that 5% share", "load", edited(commonSurname))
	scored("30% of names blank", "load", edited(blankNames))
	scored("Organisations", "load_sites", func(h *folder) { h.writeSites(t.size) })
}

func (t *trial) directory() {
	h := t.newHub("directory")
	defer h.remove(".")
	h.writeNPPES(t.size)
	t.job("A directory with the 330 columns of NPPES", h, "load_directory")
	h.derive(t.folder, peopleFile, claimant)
	j := t.job("A fifth as many rows, matched with that directory", h, "load")
	expect(j.Matches["hcp"].Act > 0, "nothing matched the directory")
}

func (t *trial) deduplication() {
	t.alone(func(h *folder) {
		t.job("With `dedupe: false`", h, "load_unmatched")
		t.grid.section("Deduplicating a hub")
		t.job("Report", h, "report_duplicates")
		t.job("Review", h, "review_duplicates")
		list, printed := h.output("--json", "suspect", "list")
		t.grid.add("`suspect list`, with a task for each duplicate", list)
		var tasks []steward.Suspect
		check(json.Unmarshal(printed.Bytes(), &tasks))
		expect(len(tasks) > 1, "the review opened %d tasks", len(tasks))
		t.grid.add("`suspect accept`", h.do("suspect", "accept", strconv.FormatInt(tasks[0].ID, 10)))
		t.grid.add("`suspect reject`", h.do("suspect", "reject", strconv.FormatInt(tasks[len(tasks)-1].ID, 10)))
		j := t.job("Merge", h, "merge_duplicates")
		t.grid.add("`undo` of that job", h.do("undo", strconv.FormatInt(j.ID, 10)))
	})
}

func (t *trial) laterLoads() {
	t.grid.section("Later loads")
	t.upload("people_new.csv", "crm")
	j := t.job(count(fewRows)+" new rows", t.folder, "load")
	var pairs int64
	for _, group := range j.DataGroups {
		pairs += group.Pairs
	}
	t.findings = append(t.findings,
		fmt.Sprintf("Loading %s new rows into a hub of %s compared %d pairs.", count(fewRows), count(t.size), pairs))

	t.derive(t.folder, "inbound/claims/people.csv", claimant)
	t.job("A second source, with a fifth of the doctors", t.folder, "load_claims")

	t.shareSites()
	t.job("A tenth as many organisations", t.folder, "load_sites")
	t.writeLinks(t.size, t.sites())
	t.job("A parent for every record", t.folder, "load_links")
}

func (t *trial) sites() int { return t.size / 10 }

// shareSites uploads organisations. They are made in another hub, which takes their labels.
func (t *trial) shareSites() {
	h := t.newHub("wide")
	defer h.remove(".")
	h.writeSites(t.sites())
	t.share(h, "inbound/crm/sites.csv")
}

var featuredExports = []struct{ step, target string }{
	{"Full export, zip", "export"},
	{"Uncompressed", "export_plain"},
	{"As Parquet", "export_parquet"},
	{"With two transformation rules", "export_ruled"},
	{"With source views", "export_sources"},
	{"With a query that joins two files", "export_queried"},
	{"Filtered to two specialties and their parents", "export_filtered"},
	{"Profile export", "profiles"},
	{"First delta", "delta"},
	{"Delta with no changes", "delta"},
}

func (t *trial) exports() {
	t.grid.section("Exports and SQL, on the hub that those loads made")
	for _, e := range featuredExports {
		t.job(e.step, t.folder, e.target)
	}
	t.grid.add("`sql`: doctors by specialty", t.do("sql", bySpecialty))
	t.grid.add("`sql`: all of `hcp`", t.do("sql", "SELECT * FROM hcp"))
	t.grid.add("`sql`: `flat_hierarchy` by distance",
		t.do("sql", "SELECT path_distance, count(*) AS n FROM flat_hierarchy GROUP BY 1"))
	t.grid.add("`sql`: a row of 9,999 columns", t.do("sql", "SELECT 1"+strings.Repeat(", 1", 9998)))
}

// wholeFiles times the commands that read a file of many rows, or every record, and change no record.
func (t *trial) wholeFiles() {
	t.grid.section("Commands that read whole files")
	t.grid.add("`quality`", t.do("quality"))
	t.grid.add("`init --from` the doctors' file", t.do("init", t.path("proposed"), "--from", t.path(peopleFile)))
	t.grid.add("`table load` of it", t.do("table", "load", "people__ct", t.path(peopleFile)))
	t.derive(t.folder, "lists/people.csv", claimant)
	t.grid.add("`match file`, with a fifth of the doctors",
		t.do("match", "file", t.path("lists/people.csv"), "--as", "load_claims"))
	t.writeLabels("labels.csv")
	t.grid.add("`match evaluate`, with a label for every row", t.do("match", "evaluate", t.path("labels.csv")))
}

const (
	bySpecialty = "SELECT specialty_1__v, count(*) AS n FROM hcp GROUP BY 1"
	someName    = "maria halson"
)

func (t *trial) stewardship() {
	t.grid.section("Stewards' commands")
	one := key(0)
	other := key(t.size - 1)
	t.reading("Start-up: `version`", "version")
	t.reading("`validate`", "validate")
	t.reading("`status`", "status")
	t.reading("`record search`", "record", "search", someName)
	t.reading("`record show`", "record", "show", other)
	t.reading("`record hierarchy`", "record", "hierarchy", other)
	t.reading("`record members`", "record", "members", "crm:HCO:0")
	t.reading("`match explain`", "match", "explain", one, other)
	t.grid.add("`record set`", t.do("record", "set", one, "middle_name__v=Quill"))
	t.grid.add("`merge`", t.do("merge", one, other))
	t.grid.add("`unmerge`", t.do("unmerge", one, other))
	t.reading("`record history`", "record", "history", one)
}

func (t *trial) upkeep() {
	t.grid.section("Changes to the whole hub")
	t.grid.add("`verify`", t.do("verify"))

	settings := must(os.ReadFile(t.path("tributary.yaml")))
	t.write("tributary.yaml", bytes.Replace(settings, []byte("crm: {rank: 1}"), []byte("crm: {rank: 3}"), 1))
	t.grid.add("The first read after a rank changes", t.do("record", "show", key(0)))
	t.grid.add("`record erase`", t.do("record", "erase", key(t.size/2)))

	t.alone(func(h *folder) {
		h.run("load_full")
		h.derive(t.folder, "inbound/crm/people_2.csv", withoutOnePercent)
		j := t.job("A full feed that lacks 1% of its keys", h, "load_full")
		expect(j.Objects["hcp"].Deactivated > 0, "the full feed deactivated nothing")
		t.grid.add("`undo` of that load", h.do("undo", strconv.FormatInt(j.ID, 10)))
	})
}
