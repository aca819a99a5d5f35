package linkage_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/testkit/generate"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

const settings = `
systems: {crm: {}}
sources:
  load: &load
    system: crm
    mode: save
    files: {PEOPLE: {}}
    map:
      - {object: hcp, from: PEOPLE, key: id}
      - {object: address, from: PEOPLE, owner: {object: hcp, key: id}}
  unmatched: {<<: *load, dedupe: false}
maintenance:
  merge: {object: hcp, action: merge}
`

// doctors is one file of made-up people, to be loaded under any keys and countries.
type doctors struct {
	*hubtest.Hub
	t      *testing.T
	header string
	rows   []string
	keys   int
}

func newDoctors(t *testing.T, rows, duplicates int) *doctors {
	var file strings.Builder
	d := &doctors{Hub: hubtest.New(t, settings), t: t}
	d.Must(generate.Feed{Seed: 3, Rows: rows, Duplicates: duplicates}.WriteHCPs(&file))
	for line := range strings.Lines(file.String()) {
		_, values, _ := strings.Cut(line, ",")
		d.rows = append(d.rows, values)
	}
	d.header, d.rows = "id,primary_country__v,"+d.rows[0], d.rows[1:]
	return d
}

// load loads the same rows for each of some countries, under new keys.
func (d *doctors) load(source string, from, to int, countries ...string) *job.Job {
	d.t.Helper()
	file := []byte(d.header)
	for _, country := range countries {
		for _, row := range d.rows[from:to] {
			d.keys++
			file = fmt.Appendf(file, "%d,%s,%s", d.keys, country, row)
		}
	}
	d.Put("inbound/crm/people.csv", string(file))
	return d.Run(source)
}

func (d *doctors) model() *match.Model {
	d.t.Helper()
	object, _ := d.Configuration().Model().Object("hcp")
	linker, err := linkage.New(d.Configuration(), object, nil, "load")
	d.Must(err)
	learned, _, err := linker.Model(d.t.Context(), d.Head())
	d.Must(err)
	return learned
}

// suited returns the countries whose part of the model suits the hub as it is.
func (d *doctors) suited() []string {
	learned, size := d.model(), d.Head().Size("hcp")
	return slices.DeleteFunc(learned.Countries(), func(country string) bool { return !learned.Suits(country, size) })
}

func TestALargeHubTrainsOnlyTheCountriesOfALoad(t *testing.T) {
	linkage.SetLargeHub(t, 2000)
	d := newDoctors(t, 2500, 0)
	d.load("load", 0, 2500, "US")
	hubtest.Equal(t, d.load("load", 0, 2500, "DE").Matches["hcp"].Act, 0)
	hubtest.Lists(t, d.model().Countries(), "DE", "US")
	hubtest.Lists(t, d.suited(), "DE")

	// One country is outgrown, one is not and one is new. The first two still find their records.
	hubtest.Equal(t, d.load("load", 0, 20, "US", "DE", "FR").Matches["hcp"].Act, 40)
	hubtest.Lists(t, d.suited(), "DE", "FR", "US")

	before := d.Head().Attachments["scorer-hcp.bin"]
	hubtest.Equal(t, d.load("load", 10, 20, "US", "DE", "FR").Matches["hcp"].Act, 30)
	hubtest.Equal(t, d.Head().Attachments["scorer-hcp.bin"], before)

	// A large load of one country compares with all of it.
	hubtest.Equal(t, d.load("load", 1000, 2000, "US").Matches["hcp"].Act, 1000)
	hubtest.Lists(t, d.model().Countries(), "DE", "FR", "US")
	d.Verify()
}

func TestMergeLosersDoNotMakeEveryLoadTrain(t *testing.T) {
	d := newDoctors(t, 4000, 40)
	d.load("unmatched", 0, 4000, "US")
	d.Run("merge")
	d.load("unmatched", 0, 1000, "US")
	before := d.Head().Attachments["scorer-hcp.bin"]
	hubtest.Equal(t, d.load("load", 2000, 2001, "US").Matches["hcp"].Unmatched, 0)
	hubtest.Equal(t, d.Head().Attachments["scorer-hcp.bin"], before)
}

func TestSmallLoadsThatAddNoRecordsStillAddUpToATraining(t *testing.T) {
	d := newDoctors(t, 4000, 0)
	d.load("load", 0, 4000, "US")
	var trained []int
	for load := range 9 {
		before := d.Head().Attachments["scorer-hcp.bin"]
		hubtest.Equal(t, d.load("load", 100*load, 100*load+100, "US").Matches["hcp"].Act, 100)
		if d.Head().Attachments["scorer-hcp.bin"] != before && d.Head().Unlearned["scorer-hcp.bin"] == 0 {
			trained = append(trained, load)
		}
	}
	hubtest.Lists(t, trained, 3, 7)
}
