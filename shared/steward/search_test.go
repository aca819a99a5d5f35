package steward_test

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/store/record"
	"github.com/tributary-mdm/tributary/shared/testkit/generate"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

// scoredHub leaves matching to the built-in scorer.
const scoredHub = `
model: {hcp: {fields: {data_privacy_opt_out__c: {type: boolean}}}}
systems: {crm: {}, claims: {}, npi: {directory: true}}
sources:
  crm:
    system: crm
    mode: save
    files: &files {P: {name: people, optional: true}, O: {name: orgs, optional: true}}
    map: &map
      - {object: hcp, from: P, key: id, defaults: {primary_country__v: US}}
      - {object: hco, from: O, key: id, defaults: {primary_country__v: US}}
      - {object: address, from: P, owner: {object: hcp, key: id}}
  claims: {system: claims, mode: save, files: *files, map: *map}
  npi: {system: npi, mode: save, files: *files, map: *map}
`

const peopleHeader = "id,first_name__v,last_name__v,npi_num__v,address_line_1__v,locality__v,email_1__v,phone_1__v," +
	"primary_country__v,data_privacy_opt_out__c,data_privacy_opt_out__v\n"

const people = peopleHeader + `K1,Karen,Porter-Smith,,4 Oak St,Dayton,,,,,
K2,Karen,Porter,,9 Elm St,Toledo,,,,,
K3,Karen,Porter,1003000126,12 Pine Rd,Urbana,kp@example.org,217-555-0142 x12,,,
K4,Robert,Okafor,,77 Lake Ave,Urbana,,,,,
K5,Karin,Müller,,Lindenstr. 4,Bonn,,0228 1234567,DE,,
K6,太郎,山田,,,松本市,,,JP,,
zquixotte,Zebulon,Quixotte,1417956202,418 Alder St,Akron,zq@example.org,330-555-0177,,Y,
K8,Wilhelmina,Hidden,1234567893,5 Birch Ln,Akron,wh@example.org,330-555-0188,,,Y
`

func newScoredHub(t *testing.T) *hub {
	h := &hub{Hub: hubtest.New(t, scoredHub), t: t}
	h.desk = h.Desk()
	h.Put("inbound/crm/people.csv", people)
	h.Put("inbound/crm/orgs.csv", "id,corporate_name__v\nH1,Porter Clinic\n")
	h.Run("crm")
	return h
}

// searchBothWays returns what a query finds, which must be the same by command and through a server's indexes.
func (h *hub) searchBothWays(desk steward.Desk, query steward.Query) []steward.Summary {
	h.t.Helper()
	marked, _, err := desk.Search(h.t.Context(), query, steward.Page{})
	h.Must(err)
	if h.cache == nil {
		h.cache = steward.NewCache()
	}
	desk.Cache = h.cache
	indexed, _, err := desk.Search(h.t.Context(), query, steward.Page{})
	h.Must(err)
	if diff := cmp.Diff(marked, indexed); diff != "" {
		h.t.Errorf("%+v (-marked +indexed):\n%s", query, diff)
	}
	return marked
}

// wantFound checks the records that a query finds, in order, by their keys in the CRM.
func (h *hub) wantFound(desk steward.Desk, query steward.Query, keys ...string) {
	h.t.Helper()
	found := h.searchBothWays(desk, query)
	var got, want []string
	for _, summary := range found {
		got = append(got, record.VIDText(summary.VID))
	}
	for _, key := range keys {
		want = append(want, h.vid("crm:"+key))
	}
	if !slices.Equal(got, want) {
		h.t.Errorf("%+v found %+v, want %q", query, found, keys)
	}
}

func TestSearchAsPeopleType(t *testing.T) {
	h := newScoredHub(t)
	for text, keys := range map[string][]string{
		"Dr. Karen Porter, MD":  {"HCP:K2", "HCP:K3", "HCP:K1"},
		"Karen A. Porter":       {"HCP:K2", "HCP:K3", "HCP:K1"},
		"Karen Portr":           {"HCP:K1", "HCP:K2", "HCP:K3"},
		"Karen Porter Urbana":   {"HCP:K3"},
		"Karen Porter Chicago":  nil,
		"Karen Portersmith":     {"HCP:K1"},
		"Urbana":                nil,
		"Bob Okafor":            {"HCP:K4"},
		"Dr. med. Karin Muller": {"HCP:K5"},
		"山田太郎":                  {"HCP:K6"},
		"KP@Example.org":        {"HCP:K3"},
		"+1 (217) 555-0142":     {"HCP:K3"},
		"+49 228 1234567":       {"HCP:K5"},
		"0142":                  nil,
		"crm:hcp:k4":            {"HCP:K4"},
		"k4":                    {"HCP:K4"},
		"crm:hco:k4":            nil,
	} {
		h.wantFound(h.desk, steward.Query{Text: text}, keys...)
	}
}

func TestNarrowingASearch(t *testing.T) {
	h := newScoredHub(t)
	h.wantFound(h.desk, steward.Query{Text: "porter", Object: "HCO"}, "HCO:H1")
	h.wantFound(h.desk, steward.Query{Text: "karen", Country: "de"}, "HCP:K5")
	h.wantFound(h.desk, steward.Query{Text: "crm:HCP:K4", Country: "DE"})
	for _, query := range []steward.Query{{Text: "porter", Object: "address"}, {Text: "porter", Country: "Narnia"}} {
		_, _, err := h.desk.Search(t.Context(), query, steward.Page{})
		hubtest.Equal(t, problem.ClassOf(err), problem.Usage)
	}
}

func TestAReaderCannotConfirmAMaskedValueBySearching(t *testing.T) {
	h := newScoredHub(t)
	reader := h.desk
	reader.Privacy = record.MaskOptOuts
	for key, texts := range map[string][]string{
		"HCP:zquixotte": {"Quixotte", "Quixote Akron", "zq@example.org", "330 555 0177", "ZQUIXOTTE", "crm:hcp:zquixotte"},
		"HCP:K8":        {"Wilhelmina", "1234567893", "wh@example.org", "330 555 0188", "k8"},
	} {
		for _, text := range texts {
			h.wantFound(h.desk, steward.Query{Text: text}, key)
			h.wantFound(reader, steward.Query{Text: text})
		}
	}
	h.wantFound(reader, steward.Query{Text: "1417956202"}, "HCP:zquixotte")
}

func TestAServersIndexesFindWhatACommandDoesAndFollowChanges(t *testing.T) {
	const first, last, npi, email, phone, city, postal = 1, 3, 5, 7, 8, 10, 12
	h := newScoredHub(t)
	var rows [][]string
	for cells := range (generate.Feed{Seed: 1, Rows: 600, Duplicates: 20}).HCPs() {
		rows = append(rows, slices.Clone(cells))
	}
	var file strings.Builder
	h.Must(csv.NewWriter(&file).WriteAll(rows))
	h.Put("inbound/claims/people.csv", file.String())
	h.Run("claims")
	found := 0
	for i := 1; i < len(rows); i += 40 {
		row := rows[i]
		for _, text := range []string{
			row[first] + " " + row[last], "Dr " + row[last] + "x " + row[city], row[last][:2] + " " + row[postal],
			"Bill " + row[last][:1], row[npi], strings.ToUpper(row[email]), row[phone], row[0], row[first] + " 山",
		} {
			if strings.TrimSpace(text) != "" {
				found += min(1, len(h.searchBothWays(h.desk, steward.Query{Text: text})))
			}
		}
	}
	if found < 60 {
		t.Errorf("only %d searches found anyone", found)
	}
	h.Put("inbound/crm/people.csv", "id,last_name__v\nK4,Vandeleur\n")
	h.Run("crm")
	h.wantFound(h.desk, steward.Query{Text: "Bob Vandeleur"}, "HCP:K4")
	h.wantFound(h.desk, steward.Query{Text: "Bob Okafor Urbana"})
}
