package source_test

import (
	"encoding/csv"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/steward/undo"
	"github.com/tributary-mdm/tributary/shared/testkit/generate"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

const doctorsAndTargets = `
targets:
  delta:
    system: crm
    extract: delta
    objects: &objects {hcp: {fields: [vid__v, record_state__v, last_name__v, email_1__v]}}
  full: {system: crm, objects: *objects}
`

// Rows arrive in any order and over several loads. Some come first as a bare name, and are corrected later.
func TestTheOrderOfArrivalHardlyChangesTheClusters(t *testing.T) {
	for seed := range uint64(3) {
		var rows [][]string
		for row := range (generate.Feed{Seed: seed, Rows: 600, Duplicates: 30}).HCPs() {
			rows = append(rows, slices.Clone(row))
		}
		loadInAnyOrder(t, seed, rows[0], rows[1:])
	}
}

// In this guest list colleagues have names that look alike, and the first loads merge some of them.
func TestEarlyMergesThatProveWrongAreTakenBackAndCanBeUndone(t *testing.T) {
	sets := generate.Sets()
	guests := sets[slices.IndexFunc(sets, func(set generate.Set) bool { return set.Name == "guests-KR" })]
	var unmerged int64
	for seed := range uint64(2) {
		rows := generate.Table(guests.Records(seed + 2))
		h, loads := loadInAnyOrder(t, seed, rows[0], rows[1:])
		for _, j := range loads {
			unmerged += j.Objects[model.HCP].Unmerged
		}
		for _, at := range rand.New(rand.NewPCG(seed, 1)).Perm(len(loads))[:len(loads)/2] {
			_, err := undo.Job(t.Context(), h.Desk(), loads[at])
			h.Must(err)
			h.Verify()
		}
	}
	if unmerged == 0 {
		t.Error("no merge was taken back")
	}
}

// loadInAnyOrder wants several loads of some rows to end close to one, and their deltas to add up to a full export.
func loadInAnyOrder(t *testing.T, seed uint64, header []string, rows [][]string) (hub, []*job.Job) {
	t.Helper()
	const (
		loads = 6
		// An early merge stays if it ends close to the threshold.
		mostDifferent = 0.02
	)
	atOnce := newHub(t, source("crm", "", person, address))
	atOnce.load("crm", csvOf(header, rows))

	h := hub{hubtest.New(t, settings(source("crm", "", person, address))+doctorsAndTargets), t}
	var jobs []*job.Job
	received := map[string]string{}
	for _, load := range scatter(rand.New(rand.NewPCG(seed, 0)), header, rows, loads) {
		jobs = append(jobs, h.load("crm", csvOf(header, load)))
		maps.Copy(received, h.exported("delta"))
	}
	hubtest.Equal(t, received, h.exported("full"))
	h.Verify()

	want, got := atOnce.matchedPairs(), h.matchedPairs()
	either := maps.Clone(want)
	maps.Copy(either, got)
	different := 2*len(either) - len(want) - len(got)
	t.Logf("seed %d: one load matches %d pairs, and several differ from it in %d", seed, len(want), different)
	if len(want) < len(rows)/10 || float64(different) > mostDifferent*float64(len(want)) {
		t.Error("that is too few pairs, or too many differences")
	}
	return h, jobs
}

// scatter puts each row in one of so many loads, and one in five also in an earlier load with only its name.
func scatter(random *rand.Rand, header []string, rows [][]string, loads int) [][][]string {
	scattered := make([][][]string, loads)
	for _, row := range rows {
		at := random.IntN(loads)
		scattered[at] = append(scattered[at], row)
		if at == 0 || random.IntN(5) > 0 {
			continue
		}
		bare := slices.Clone(row)
		for i, name := range header {
			if !slices.Contains([]string{"id", "first_name__v", "last_name__v", model.PrimaryCountry}, name) {
				bare[i] = ""
			}
		}
		earlier := random.IntN(at)
		scattered[earlier] = append(scattered[earlier], bare)
	}
	return scattered
}

func csvOf(header []string, rows [][]string) string {
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(append([][]string{header}, rows...))
	return text.String()
}

// exported runs a target, and returns its doctors by VID.
func (h hub) exported(target string) map[string]string {
	records := map[string]string{}
	for _, row := range h.Rows(h.Outputs(h.Run(target))["hcp.csv"]) {
		records[row[model.VID]] = fmt.Sprint(row)
	}
	return records
}

// matchedPairs returns each pair of keys that share a record.
func (h hub) matchedPairs() map[[2]string]bool {
	pairs := map[[2]string]bool{}
	for _, e := range h.Records(model.HCP) {
		for _, a := range e.Sources {
			for _, b := range e.Sources {
				if a.Key.Value < b.Key.Value {
					pairs[[2]string{a.Key.Value, b.Key.Value}] = true
				}
			}
		}
	}
	return pairs
}
