package source_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/testkit/generate"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

// generated returns a header and rows of made-up doctors, a fifth of them duplicates.
func generated(t *testing.T, rows int) (string, []string) {
	var file strings.Builder
	if err := (generate.Feed{Seed: 7, Rows: rows, Duplicates: 20}).WriteHCPs(&file); err != nil {
		t.Fatal(err)
	}
	lines := slices.Collect(strings.Lines(file.String()))
	return lines[0], lines[1:]
}

func TestSixteenWriteShardsGiveWhatOneDoes(t *testing.T) {
	header, rows := generated(t, 400)
	var described [][]string
	for _, shards := range []int{1, 16} {
		h := twoSources(t)
		for some := range slices.Chunk(rows[:320], 20) {
			h.load("crm", header+strings.Join(some, ""))
			h.CloseRanges()
		}
		if h.MinShards = shards; shards > 1 {
			h.Memory = 0
		}
		h.load("claims", header+strings.Join(rows, ""))
		h.Verify()
		described = append(described, h.describe("hcp"))
	}
	hubtest.Equal(t, described[1], described[0])
}

func comparisons(j *job.Job) (pairs int64) {
	for _, group := range j.DataGroups {
		pairs += group.Pairs
	}
	return pairs
}

func TestSourcesWithTheirOwnMatchSettingsEachKeepAnIndex(t *testing.T) {
	h := newHub(t, source("crm", askOnName, person), source("claims", onNPI, person))
	h.load("crm", numbered("id\n", "x%d\n", 3_000))
	h.load("claims", names+robert)
	var bases []master.Part
	for i := range 2 {
		h.load("crm", names+fmt.Sprint(i)+mei)
		h.load("claims", names+fmt.Sprint(i)+robert)
		bases = append(bases, h.Head().Ranges["hcp"][0].Parts[0])
	}
	hubtest.Equal(t, len(bases[0].Indexes), 3) // The third is of custom keys.
	hubtest.Equal(t, bases[1], bases[0])
}

func TestASmallLoadComparesOnlyItsOwnBlocks(t *testing.T) {
	header, rows := generated(t, 8_000)
	h := twoSources(t)
	first := h.load("crm", header+strings.Join(rows, ""))
	before := h.Records("hcp")

	small := h.load("claims", header+strings.Join(rows[:40], ""))
	hubtest.Equal(t, small.Matches["hcp"], job.MatchCounts{Act: 40})
	if comparisons(small) == 0 || 10*comparisons(small) > comparisons(first) {
		t.Errorf("the small load made %d comparisons, and the first %d", comparisons(small), comparisons(first))
	}
	for i, e := range h.Records("hcp") {
		hubtest.Equal(t, e.VID, before[i].VID)
	}
	for _, r := range h.Head().Ranges["hcp"] {
		if overlay := r.Parts[len(r.Parts)-1]; overlay.Entities > 40 {
			t.Errorf("the commit wrote %d entities", overlay.Entities)
		}
	}
}

func TestMatchLogsAreTheSameWhenRowsPassAsFiles(t *testing.T) {
	header, rows := generated(t, 600)
	var logs []string
	for _, memory := range []int{0, staging.LocalMemory} {
		h := newHub(t, source("crm", "logs: {match: [hcp]}, ", person, address))
		h.Memory = memory
		h.load("crm", header+strings.Join(rows[:300], ""))
		for name, content := range h.Outputs(h.load("crm", header+strings.Join(rows[200:], ""))) {
			if strings.Contains(name, "MATCH") {
				logs = append(logs, content)
			}
		}
	}
	if len(logs) != 2 || logs[0] != logs[1] || strings.Count(logs[0], "\n") <= 400 {
		t.Errorf("the %d logs differ, or lack lines", len(logs))
	}
}
