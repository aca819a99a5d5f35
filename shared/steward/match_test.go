package steward_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/port/lease"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/steward/erasure"
	"github.com/tributary-mdm/tributary/shared/store/record"
	"github.com/tributary-mdm/tributary/shared/testkit/generate"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

// lookup takes assignments of values for a doctor in the US.
func lookup(assignments ...string) steward.Lookup {
	fields := map[string]string{"primary_country__v": "us"}
	for _, assignment := range assignments {
		field, value, _ := strings.Cut(assignment, "=")
		fields[field] = value
	}
	return steward.Lookup{Fields: fields}
}

func (h *hub) matches(desk steward.Desk, assignments ...string) []steward.Found {
	h.t.Helper()
	found, err := desk.Match(h.t.Context(), lookup(assignments...))
	h.Must(err)
	return found.Matches
}

// keepWarm makes the desk that of a server.
func (h *hub) keepWarm() {
	h.desk.Cache = steward.NewCache()
	h.desk.Lookups = &steward.Lookups{}
}

func advised(matches []steward.Found) string {
	var each []string
	for _, m := range matches {
		each = append(each, fmt.Sprintf("%s %s", m.Advice, m.Name))
	}
	return strings.Join(each, "; ")
}

const (
	zebulon     = "formatted_name__v=Dr. Zebulon Quixotte, MD"
	alderStreet = "addresses__v.formatted_address__v=418 Alder Street, Akron, OH"
)

func TestALookupSeesEachCommitAndNeedsNoLease(t *testing.T) {
	h := newScoredHub(t)
	h.keepWarm()
	asked := []string{"First_Name__v= Mei ", "last_name__v=Lindqvist", "npi_num__v=1245319599.0"}
	hubtest.Equal(t, advised(h.matches(h.desk, asked...)), "")
	h.Put("inbound/claims/people.csv", peopleHeader+"A,Mei,Lindqvist,1245319599,,,,,,,\n")
	h.Run("claims")
	h.Must(h.Leases.Acquire(t.Context(), lease.Hub, "a long load"))
	before, err := h.Data.List(t.Context(), "")
	h.Must(err)
	hubtest.Equal(t, advised(h.matches(h.desk, asked...)), "ACT Mei Lindqvist")
	hubtest.Equal(t, advised(h.matches(h.desk, zebulon, alderStreet, "phone_1__v=330.555.0177")), "ACT Zebulon Quixotte")
	after, err := h.Data.List(t.Context(), "")
	h.Must(err)
	hubtest.Equal(t, after, before)
}

func TestAWarmDeskNeverFindsSomeoneErased(t *testing.T) {
	h := newScoredHub(t)
	h.keepWarm()
	asked := []string{"formatted_name__v=Karen Porter", "npi_num__v=1003000126", "email_1__v=kp@example.org"}
	erased := h.matches(h.desk, asked...)[0].VID
	_, err := erasure.Erase(t.Context(), h.Desk(), "crm:HCP:K3")
	h.Must(err)
	if slices.ContainsFunc(h.matches(h.desk, asked...), func(m steward.Found) bool { return m.VID == erased }) {
		t.Error("the erased record was found")
	}
}

func TestALookupRefusesWhatALoadWould(t *testing.T) {
	h := newScoredHub(t)
	for assignment, want := range map[string]string{
		"surname=Porter":            "unknown hcp field",
		"vid__v=1":                  "unknown hcp field",
		"primary_country__v=":       "primary_country__v is required",
		"primary_country__v=Narnia": `primary_country__v: "Narnia" is not`,
		"PRIMARY_COUNTRY__V=DE":     "given twice",
		"npi_num__v=1.00E+09":       "rounded by a spreadsheet",
		"last_name__v=\xff":         "UTF-8",

		"licenses__v.effective_date__v=soon": "licenses__v.effective_date__v:",
	} {
		_, err := h.desk.Match(t.Context(), lookup(assignment))
		if problem.ClassOf(err) != problem.Usage || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", assignment, err, want)
		}
	}
}

func TestAReadersLookupConfirmsNothingConcealed(t *testing.T) {
	h := newScoredHub(t)
	h.Put("inbound/npi/people.csv", peopleHeader+"N,Mei,Lindqvist,1245319599,,,,,,,\n")
	h.Run("npi")
	reader := h.desk
	reader.Privacy = record.MaskOptOuts
	for want, asked := range map[string][]string{
		"ACT Zebulon Quixotte":  {zebulon, "email_1__v=zq@example.org", "phone_1__v=330-555-0177"},
		"ACT Wilhelmina Hidden": {"formatted_name__v=Wilhelmina Hidden", "npi_num__v=1234567893"},
		"ACT Mei Lindqvist":     {"formatted_name__v=Mei Lindqvist", "npi_num__v=1245319599"},
	} {
		hubtest.Equal(t, advised(h.matches(h.desk, asked...)), want)
		hubtest.Equal(t, advised(h.matches(reader, asked...)), "")
	}
	const npi = "npi_num__v=1417956202"
	right := h.matches(reader, npi, zebulon, "email_1__v=zq@example.org")
	wrong := h.matches(reader, npi, "formatted_name__v=Dr. Barnaby Tolliver, MD", "email_1__v=bt@example.org")
	hubtest.Equal(t, advised(right), "ACT "+record.MaskText)
	hubtest.Equal(t, right, wrong)
	answer, err := json.Marshal(right)
	h.Must(err)
	hubtest.Equal(t, strings.Contains(strings.ToLower(string(answer)), "quixotte"), false)
}

var generatedFields = []string{
	"id", "first_name__v", "middle_name__v", "last_name__v", "gender__v", "npi_num__v", "specialty_1__v", "email_1__v",
	"phone_1__v", "address_line_1__v", "locality__v", "administrative_area__v", "postal_code__v",
}

func (h *hub) loadGenerated(system string, rows ...[]string) {
	h.t.Helper()
	var text strings.Builder
	h.Must(csv.NewWriter(&text).WriteAll(append([][]string{generatedFields}, rows...)))
	h.Put("inbound/"+system+"/people.csv", text.String())
	h.Run(system)
}

func assignmentsOf(row []string) (assignments []string) {
	for i, field := range generatedFields[1:] {
		if i+1 >= slices.Index(generatedFields, "address_line_1__v") {
			field = "addresses__v." + field
		}
		assignments = append(assignments, field+"="+row[i+1])
	}
	return assignments
}

func generated(count, duplicates int) (rows [][]string) {
	for cells := range (generate.Feed{Seed: 7, Rows: count, Duplicates: duplicates}).HCPs() {
		rows = append(rows, slices.Clone(cells[:len(generatedFields)]))
	}
	return rows[1:]
}

// Some of the loads into a small hub train. The others use the stored model and the index.
func TestALookupAgreesWithALoadOfItsRow(t *testing.T) {
	const asked = 16
	for _, size := range []int{30, 300, 3000} {
		h := &hub{Hub: hubtest.New(t, scoredHub), t: t}
		h.desk = h.Desk()
		h.keepWarm()
		rows := generated(size+asked, 40)
		h.loadGenerated("crm", rows[:size/2]...)
		h.CloseRanges()
		h.loadGenerated("crm", rows[size/2:size]...)
		joined := 0
		for _, row := range rows[size:] {
			if h.wantAgreement(row) {
				joined++
			}
		}
		if joined == 0 || joined == asked {
			t.Errorf("%d of %d rows matched, so only one verdict was tried", joined, asked)
		}
	}
}

// wantAgreement looks a row up and then loads it. It reports whether the row joined a record.
func (h *hub) wantAgreement(row []string) bool {
	h.t.Helper()
	matches := h.matches(h.desk, assignmentsOf(row)...)
	next := h.Head().NextVID
	h.loadGenerated("claims", row)
	vid := h.show("claims:HCP:" + row[0]).VID
	joined := vid < next
	joins := slices.ContainsFunc(matches, func(m steward.Found) bool { return m.Advice == config.Act && m.VID == vid })
	suspected := slices.ContainsFunc(h.suspects(), func(s steward.Suspect) bool { return s.Record.VID == vid })
	asks := len(matches) > 0 && matches[0].Advice == config.Ask
	if joins != joined || (!joined && (asks != suspected || (len(matches) > 0 && !asks))) {
		h.t.Errorf("%q: the lookup said %q, and the load joined: %t, asked: %t", row, advised(matches), joined, suspected)
	}
	return joined
}

func TestALookupInALargeDirectoryThatNoLoadHasMatched(t *testing.T) {
	h := &hub{Hub: hubtest.New(t, scoredHub), t: t}
	h.desk = h.Desk()
	h.keepWarm()
	rows := generated(2500, 0)
	h.loadGenerated("npi", rows...)
	for _, row := range rows[:3] {
		isOwn := func(m steward.Found) bool { return m.Directory && slices.Contains(m.Keys, "npi:HCP:"+row[0]) }
		if matches := h.matches(h.desk, assignmentsOf(row)...); !slices.ContainsFunc(matches, isOwn) {
			t.Errorf("%q found %+v", row, matches)
		}
	}
	hubtest.Equal(t, advised(h.matches(h.desk, "primary_country__v=FR", zebulon)), "")
}
