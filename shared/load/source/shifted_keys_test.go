package source_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/steward/undo"
	"github.com/tributary-mdm/tributary/shared/testkit/generate"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

// byRowNumber returns a file whose keys are its row numbers.
func byRowNumber(header string, rows ...string) string {
	for i, row := range rows {
		header += fmt.Sprintf("%d,%s\n", i+1, row)
	}
	return header
}

// vidsByKey returns the record of each active key.
func (h hub) vidsByKey(object string) map[string]int64 {
	vids := map[string]int64{}
	for _, e := range h.Records(object) {
		for _, c := range e.Sources {
			if c.KeyStatus == model.Active {
				vids[c.Key.Value] = e.VID
			}
		}
	}
	return vids
}

func TestPeopleKeepTheirVIDsWhenRowNumbersShift(t *testing.T) {
	const robert, mei, ana = "Robert,Okafor,,,1 Elm St", "Mei,Lindqvist,1417956202,,", "Ana,Garay,,ag@example.com,"
	for name, options := range map[string]string{"changes": "", "full": "feed: full, "} {
		t.Run(name, func(t *testing.T) {
			h := newHub(t, source("crm", options, person, address))
			h.load("crm", byRowNumber(withEmail, robert, mei))
			h.Memory = 0
			j := h.load("crm", byRowNumber(withEmail, ana, robert, mei))
			h.expect("2: Robert Okafor [1 Elm St]", "3: Mei Lindqvist 1417956202", "1: Ana Garay ag@example.com")
			h.Verify()

			_, err := undo.Job(t.Context(), h.Desk(), j)
			h.Must(err)
			h.expect("1: Robert Okafor [1 Elm St]", "2: Mei Lindqvist 1417956202")
			h.Verify()
		})
	}
}

func TestOrganisationsKeepTheirVIDsWhenRowNumbersShift(t *testing.T) {
	const (
		header = "id,corporate_name__v,phone_1__v\n"
		north  = "Lakeside Hospital,937-555-0142"
		south  = "Meridian Clinic,253-555-0177"
	)
	h := newHub(t, source("crm", "", "{object: hco, from: P, key: id, defaults: {primary_country__v: US}}"))
	h.load("crm", byRowNumber(header, north, south))
	before := h.vidsByKey(model.HCO)
	h.load("crm", byRowNumber(header, south, north))
	hubtest.Equal(t, h.vidsByKey(model.HCO), map[string]int64{"1": before["2"], "2": before["1"]})
	h.Verify()
}

func TestBareNamesThatShiftMakeNoDuplicates(t *testing.T) {
	h := newHub(t, source("crm", "", person))
	h.load("crm", byRowNumber(names, "Robert,Okafor,", "Mei,Lindqvist,"))
	h.load("crm", byRowNumber(names, "Mei,Lindqvist,", "Robert,Okafor,"))
	h.expect("1: Mei Lindqvist", "2: Robert Okafor")
}

func TestACorrectionStaysWithItsPersonWhenTheirOnlyKeyMovesOn(t *testing.T) {
	h := newHub(t, source("crm", "", person, address))
	h.load("crm", withEmail+robertAsOne)
	_, err := h.Desk().Set(t.Context(), "crm:HCP:1", steward.Correction{Field: "email_1__v", Value: "bob@example.com"})
	h.Must(err)
	h.load("crm", withEmail+meiAsOne)
	hubtest.Equal(t, h.Records(model.HCP)[0].Master.Value("hcp_status__v"), model.Inactive)
	h.load("crm", withEmail+"7"+robertAsOne[1:])
	h.expect("/+7: Robert Okafor 1003000126 bob@example.com [1 Elm St]", "1: Mei Lindqvist 1417956202 [9 Quarry Rd]")
	h.Verify()
}

func TestASourceMayCatchUpWithACorrectedName(t *testing.T) {
	h := newHub(t, source("crm", "", person))
	h.load("crm", names+"1,Front,Desk,\n")
	_, err := h.Desk().Set(t.Context(), "crm:HCP:1",
		steward.Correction{Field: "first_name__v", Value: "Mei"},
		steward.Correction{Field: "last_name__v", Value: "Lindqvist"})
	h.Must(err)
	h.load("crm", names+"1,Mei,Lindqvist,\n")
	h.expect("/+1: Mei Lindqvist")
}

func TestARowThatNamesTheVIDReplacesAFormerKey(t *testing.T) {
	h := newHub(t, source("crm", "", person, address))
	h.load("crm", withEmail+robertAsOne)
	_, err := h.Desk().Set(t.Context(), "crm:HCP:1", steward.Correction{Field: "middle_name__v", Value: "Lee"})
	h.Must(err)
	h.load("crm", withEmail+meiAsOne)
	robert := h.Records(model.HCP)[0].VID
	h.load("crm", fmt.Sprintf("id,first_name__v,last_name__v,vid__v\n7,Emeka,Nwosu,%d\n", robert))
	hubtest.Equal(t, h.vidsByKey(model.HCP)["7"], robert)
	h.Verify()
}

func TestAnUnmergeOutlastsAShiftOfKeys(t *testing.T) {
	const father, son = "Robert,Okafor,,ro@example.com,1 Elm St", "Robert,Okafor,,rob@example.com,1 Elm St"
	const mei, ana = "Mei,Lindqvist,1417956202,,", "Ana,Garay,,ag@example.com,"
	h := newHub(t, source("crm", "", person, address))
	h.load("crm", byRowNumber(withEmail, father, mei, son, ana))
	_, err := h.Desk().Unmerge(t.Context(), "crm:HCP:1", "crm:HCP:3")
	h.Must(err)
	before := h.vidsByKey(model.HCP)
	h.load("crm", byRowNumber(withEmail, ana, father, mei, son))
	hubtest.Equal(t, h.vidsByKey(model.HCP),
		map[string]int64{"1": before["4"], "2": before["1"], "3": before["2"], "4": before["3"]})
	hubtest.Equal(t, len(h.suspects()), 0)
	h.Verify()
}

func TestAnotherKeyCannotEndTheOptOutOfOneThatShifted(t *testing.T) {
	h := newHub(t, source("crm", "", person))
	h.load("crm", byRowNumber(withOptOut, "Robert,Okafor,1003000126,Y", "Mei,Lindqvist,1417956202,"))
	h.load("crm", byRowNumber(withOptOut, "Mei,Lindqvist,1417956202,", "Robert,Okafor,1003000126,N"))
	hubtest.Lists(t, h.withheld(), "Okafor")
	h.Verify()
}

// A file keyed by row number is sent in a new order each time, and those loads are then undone in any order.
func TestNoOrderOfRowNumbersGivesAVIDToSomeoneElse(t *testing.T) {
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 0))
		var rows [][]string
		for row := range (generate.Feed{Seed: seed, Rows: 40}).HCPs() {
			rows = append(rows, slices.Clone(row))
		}
		header, rows := rows[0], rows[1:]
		h := hub{hubtest.New(t, settings(source("crm", "", person, address))+doctorsAndTargets), t}
		received := map[string]string{}
		var first map[string]string
		check := func() {
			t.Helper()
			h.Verify()
			maps.Copy(received, h.exported("delta"))
			hubtest.Equal(t, received, first)
			hubtest.Equal(t, h.exported("full"), first)
		}
		var shuffles []*job.Job
		for range 4 {
			random.Shuffle(len(rows), func(a, b int) { rows[a], rows[b] = rows[b], rows[a] })
			for i, row := range rows {
				row[slices.Index(header, "id")] = strconv.Itoa(i)
			}
			if j := h.load("crm", csvOf(header, rows)); first == nil {
				first = h.exported("full")
			} else {
				shuffles = append(shuffles, j)
			}
			check()
		}
		for _, at := range random.Perm(len(shuffles)) {
			_, err := undo.Job(t.Context(), h.Desk(), shuffles[at])
			h.Must(err)
			check()
		}
	}
}
