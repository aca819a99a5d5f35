package erasure_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/steward/erasure"
	"github.com/tributary-mdm/tributary/shared/store/record"
	"github.com/tributary-mdm/tributary/shared/testkit/doctorhub"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

const robert = "1,Robert,Okafor,1003000126,ro@example.org,937-555-0142,418 Alder Street,45402"

// unmatchedHub keeps every key in a record of its own.
func unmatchedHub(t *testing.T) doctorhub.Hub {
	h := doctorhub.New(t)
	h.Configure(strings.Replace(doctorhub.Settings, "system: crm\n", "system: crm\n    dedupe: false\n", 1))
	return h
}

// load takes rows of id, first name, last name, NPI, email, phone, street, postal code and opt-out.
func load(h doctorhub.Hub, system string, rows ...string) *job.Job {
	h.T.Helper()
	const header = "id,first_name__v,last_name__v,npi_num__v,email_1__v,phone_1__v," +
		"address_line_1__v,postal_code__v,data_privacy_opt_out__v"
	lines := []string{header}
	for _, row := range rows {
		lines = append(lines, row+strings.Repeat(",", strings.Count(header, ",")-strings.Count(row, ",")))
	}
	h.Put("inbound/"+system+"/people.csv", strings.Join(lines, "\n"))
	return h.Run(system)
}

// keys lists the key values that the hub holds, with a star if the record is withheld.
func keys(h doctorhub.Hub) []string {
	h.T.Helper()
	h.Verify()
	var found []string
	for _, e := range h.Records("hcp") {
		mark := map[bool]string{true: "*"}[e.Protection().Has(record.Withhold)]
		for _, c := range e.Keyed() {
			found = append(found, c.Key.Value+mark)
		}
	}
	slices.Sort(found)
	return found
}

func TestANewKeyOfAnErasedPersonIsSkipped(t *testing.T) {
	for _, memory := range []bool{true, false} {
		h := unmatchedHub(t)
		if !memory {
			h.Memory = 0
		}
		load(h, "crm", robert)
		h.Erase(doctorhub.RobertKey)
		var rows []string
		for i, values := range []string{
			"Bob,Okafor,1003-000-126", ",,NPI 1003 000 126", ",,１００３０００１２６", ",,01003000126.0",
			"RÓBERT,okafor,,RO@Example.org", "Robert,Okafor,,,+1 (937) 555 0142", "Robert,Okafor,,,,418 Alder St,45402-1234",
		} {
			rows = append(rows, fmt.Sprint("x", i, ",", values))
		}
		load(h, "crm", append(rows,
			"namesake,Robert,Okafor,,,,9 Quarry Road,98402",
			"colleague,Mei,Lindqvist,,ro@example.org,937-555-0142,418 Alder Street,45402",
			"son,Robert,Okafor,1417956202,ro@example.org,937-555-0142,418 Alder Street,45402")...)
		hubtest.Equal(t, keys(h), []string{"colleague", "namesake", "son"})

		// A key that was surely theirs stays out without its identifiers.
		load(h, "crm", "x4,Robert,Okafor")
		hubtest.Equal(t, len(keys(h)), 3)
		h.OK(erasure.Readmit(t.Context(), h.Desk(), doctorhub.RobertKey))
		load(h, "crm", "x4,Robert,Okafor,,ro@example.org")
		hubtest.Equal(t, len(keys(h)), 4)
	}
}

func TestErasureCoversThePersonsOtherRecords(t *testing.T) {
	h := unmatchedHub(t)
	load(h, "crm", robert,
		"dashes,Rob,Okafor,1003-000-126,robert@example.net",
		"email,Robert,Okafor,,ro@example.org",
		"chain,Rob,Okafor,,robert@example.net",
		"nickname,Bob,Okafor,1003000126",
		"place,Robert,Okafor,,,937 555 0142",
		"namesake,Robert,Okafor,,,,9 Quarry Road,98402",
		"colleague,Mei,Lindqvist,,ro@example.org,937-555-0142")
	preview, err := erasure.Preview(t.Context(), h.Desk(), doctorhub.RobertKey)
	h.Must(err)
	result := h.Erase(doctorhub.RobertKey)
	hubtest.Equal(t, []int{len(preview), len(result.VIDs), len(result.Similar)}, []int{4, 4, 2})
	// The namesake is not opted out, but is withheld for being an ASK match of two records that are.
	hubtest.Equal(t, keys(h), []string{"colleague", "namesake*", "nickname*", "place*"})
	hubtest.Equal(t, mentions(h, "robert@", "1003-000-126"), nil)
}

func TestAGroupsNPIErasesOnlyThePerson(t *testing.T) {
	h := unmatchedHub(t)
	load(h, "crm", robert, "2,Robert,Okafor,1003000126", "3,Robert,Berg,1003000126", "4,Mei,Lindqvist,1003000126")
	h.Erase(doctorhub.RobertKey)
	load(h, "crm", "4,May,Lindqvist,1003000126", "5,Lu,Farouk,1003000126", "6,Robert,Okafor,1003000126")
	hubtest.Equal(t, keys(h), []string{"3", "4", "5"})
}

func TestANamesakeThatAStewardPartedStays(t *testing.T) {
	h := unmatchedHub(t)
	const namesake = "2,Robert,Okafor,,ro@example.org"
	load(h, "crm", robert, namesake)
	h.OK(h.Desk().Merge(t.Context(), doctorhub.RobertKey, "crm:HCP:2"))
	h.OK(h.Desk().Unmerge(t.Context(), doctorhub.RobertKey, "crm:HCP:2"))
	h.Erase(doctorhub.RobertKey)
	hubtest.Equal(t, load(h, "crm", namesake+",253-555-0177").Objects["hcp"].Updated, 1)
	hubtest.Equal(t, keys(h), []string{"2"})
}

func TestARecordThatGainsAnErasedIdentifier(t *testing.T) {
	for _, memory := range []bool{true, false} {
		h := unmatchedHub(t)
		if !memory {
			h.Memory = 0
		}
		load(h, "crm", robert)
		h.Erase(doctorhub.RobertKey)
		load(h, "crm", "npi,Rob,Okafor", "email,Robert,Okafor", "nickname,Bob,Okafor", "typo,Mei,Lindqvist", "reused,Lu,Berg")
		j := load(h, "crm", "npi,,,1003-000-126", "email,,,,ro@example.org", "nickname,Bob,Okafor,1003000126",
			"typo,Mei,Lindqvist,1003000126", "reused,Robert,Okafor,1003000126")
		hubtest.Equal(t, len(j.Warnings), 3)
		hubtest.Equal(t, keys(h), []string{"nickname*", "reused", "typo"})
		hubtest.Equal(t, mentions(h, "Rob", "1003000126", "1003-000-126", "ro@example"), nil)
		correction := steward.Correction{Field: model.NPI, Value: "1003 000 126"}
		hubtest.Refused(t, "has been erased")(h.Desk().Set(t.Context(), "crm:HCP:typo", correction))
	}
}

func TestARecordIsOptedOutUntilItCanBeErased(t *testing.T) {
	h := unmatchedHub(t)
	load(h, "crm", robert)
	h.Erase(doctorhub.RobertKey)
	load(h, "crm", "2,Robert,Okafor")
	tidy := h.Pipeline.Tidy
	h.Pipeline.Tidy = nil
	load(h, "crm", "2,Robert,Okafor,1003000126")
	h.Pipeline.Tidy = tidy
	tryMeanwhile := func(ctx context.Context, run *job.Run) (job.Next, error) {
		err := erasure.FinishPending(ctx, run.Ports, run.Config)
		hubtest.Equal(t, keys(h), []string{"2*"})
		return job.Continue(), err
	}
	h.Pipeline.Stages[config.KindTarget] = []job.Stage{{Name: "export", Run: tryMeanwhile}}
	h.Run("delta")
	hubtest.Equal(t, keys(h), nil)
}

func TestASuspectOfAnOptedOutPersonStaysProtected(t *testing.T) {
	for optOut, want := range map[string]string{"Y": "A*", "N": "A"} {
		h := doctorhub.New(t)
		load(h, "crm", robert+","+optOut)
		load(h, "claims", "A,Robin,Okafor")
		hubtest.Equal(t, len(h.Erase(doctorhub.RobertKey).Similar), 1)
		hubtest.Equal(t, keys(h), []string{want})
	}
}

func TestErasureReachesTheHistoryOfARecordWhoseKeyOnceDescribedThePerson(t *testing.T) {
	h := doctorhub.New(t)
	load(h, "crm", robert)
	load(h, "crm", "1,Mei,Lindqvist,1417956202")
	load(h, "crm", "2"+robert[1:])
	h.Erase("crm:HCP:2")
	hubtest.Equal(t, len(mentions(h, "Okafor", "Alder", "ro@example.org")), 0)
	hubtest.Equal(t, keys(h), []string{"1"})
	_, err := h.Desk().History(t.Context(), "crm:HCP:1", steward.Page{})
	h.Must(err)
}
