package dataquality_test

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/steward/dataquality"
	"github.com/tributary-mdm/tributary/shared/store/record"
	"github.com/tributary-mdm/tributary/shared/testkit/doctorhub"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

const privateYAML = `
model: {hcp: {fields: {data_privacy_opt_out__c: {type: boolean}}}}
systems: {crm: {}}
sources:
  crm:
    system: crm
    mode: save
    dedupe: false
    files: {P: {}}
    map:
      - {object: hcp, from: P, key: id, defaults: {primary_country__v: US}}
      - {object: parenthco, from: P, owner: {object: hcp, key: id}, parent: {object: hco, key: at}}
`

func list(t *testing.T, desk steward.Desk, subject dataquality.Subject, figure dataquality.Figure) []string {
	t.Helper()
	listing, err := new(dataquality.Meter).List(t.Context(), desk, subject, figure, steward.Page{Limit: 100})
	if err != nil {
		t.Fatal(err)
	}
	hubtest.Equal(t, listing.Total, int64(len(listing.Items)))
	var found []string
	for _, item := range listing.Items {
		found = append(found, strings.Join(strings.Fields(item.Record.Name+" "+item.Key+" "+item.Value), " "))
	}
	return found
}

func TestEachFigureListsWhatItCounts(t *testing.T) {
	h := doctorhub.New(t)
	h.Load("crm", doctorhub.Robert, "2,Mei,Lindqvist,1417956203,2 Oak St", "3,N/A,Oh,,")
	h.Load("claims", "A,,Okafor,1003000126,1 Elm St")
	report, err := new(dataquality.Meter).Measure(t.Context(), h.Desk())
	h.Must(err)
	size := func(subject dataquality.Subject, figure dataquality.Figure) int64 {
		return int64(len(list(t, h.Desk(), subject, figure)))
	}
	for name, object := range report.Objects {
		bySource := map[string]*dataquality.Counts{"": &object.Counts}
		maps.Copy(bySource, object.Sources)
		for system, counts := range bySource {
			subject := dataquality.Subject{Object: name, Source: system}
			hubtest.Equal(t, size(subject, dataquality.AllRecords), counts.Records)
			for _, f := range counts.Fields[:8] {
				subject.Field = f.Field
				hubtest.Equal(t, size(subject, dataquality.Filled), f.Filled)
				hubtest.Equal(t, size(subject, dataquality.Missing), counts.Records-f.Filled)
				hubtest.Equal(t, size(subject, dataquality.Invalid), f.Invalid)
			}
		}
	}
	npis := dataquality.Subject{Object: "hcp", Field: "npi_num__v"}
	hubtest.Equal(t, list(t, h.Desk(), npis, dataquality.Invalid), []string{"Mei Lindqvist 1417956203"})
	hubtest.Equal(t, list(t, h.Desk(), npis, dataquality.Resolved), []string{"Robert Okafor claims:HCP:A"})
}

func TestAReadersFiguresLeaveOutProtectedRecords(t *testing.T) {
	h := hubtest.New(t, privateYAML)
	h.Put("inbound/crm/p.csv", "id,last_name__v,npi_num__v,at,data_privacy_opt_out__c\n"+
		"1,Open,1003000126,h1,\n2,Masked,1417956202,h2,Y\n3,Twin,1003000126,,\n")
	h.Run("crm")
	reader := h.Desk()
	reader.Privacy = record.MaskOptOuts
	doctors := dataquality.Subject{Object: "hcp"}
	affiliations := dataquality.Subject{Object: "parenthco"}
	hubtest.Equal(t, list(t, reader, doctors, dataquality.AllRecords), []string{"Open", "Twin"})
	hubtest.Equal(t, list(t, reader, doctors, dataquality.SharedNPI), []string{"Open", "Twin"})
	hubtest.Equal(t, list(t, reader, affiliations, dataquality.UnresolvedParents), []string{"Open"})
	hubtest.Equal(t, list(t, h.Desk(), affiliations, dataquality.UnresolvedParents),
		[]string{"Open crm:HCO:h1", "Masked crm:HCO:h2"})

	for want, desk := range map[int64]steward.Desk{2: reader, 3: h.Desk()} {
		report, err := new(dataquality.Meter).Measure(t.Context(), desk)
		h.Must(err)
		history, err := dataquality.History(t.Context(), desk, doctors)
		h.Must(err)
		hubtest.Equal(t, []int64{report.Objects["hcp"].Records, history[0].Records}, []int64{want, want})
	}
}

func TestPagesOfAFigureSpanRanges(t *testing.T) {
	h := hubtest.New(t, privateYAML)
	var meter dataquality.Meter
	for _, rows := range []string{"1,,\n2,Oh,\n3,,\n", "4,Ek,\n", "5,,\n6,,\n7,,\n"} {
		h.Put("inbound/crm/p.csv", "id,last_name__v,at\n"+rows)
		h.Run("crm")
		h.CloseRanges()
		_, err := meter.Measure(t.Context(), h.Desk())
		h.Must(err)
	}
	subject := dataquality.Subject{Object: "hcp", Source: "crm", Field: "last_name__v"}
	listing, err := meter.List(t.Context(), h.Desk(), subject, dataquality.Missing, steward.Page{Offset: 1, Limit: 3})
	h.Must(err)
	var keys []string
	for _, item := range listing.Items {
		keys = append(keys, item.Key)
	}
	hubtest.Equal(t, keys, []string{"crm:HCP:3", "crm:HCP:5", "crm:HCP:6"})
	hubtest.Equal(t, listing.Total, 5)
}

func TestHistoryKeepsRecentPointsAndThenOneADay(t *testing.T) {
	h := doctorhub.New(t)
	h.Load("crm", doctorhub.Robert)
	var meter dataquality.Meter
	desk := h.Desk()
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	desk.Now = func() time.Time { return now }
	// There are four changes a day for ten days, and each is measured twice.
	for i := range 40 {
		h.OK(h.Desk().Set(t.Context(), doctorhub.RobertKey, steward.Correction{
			Field: "first_name__v", Value: []string{"Bob", "N/A"}[i%2],
		}))
		for range 2 {
			h.OK(meter.Measure(t.Context(), desk))
			now = now.Add(3 * time.Hour)
		}
	}
	history, err := dataquality.History(t.Context(), desk, dataquality.Subject{Object: "hcp", Field: "first_name__v"})
	h.Must(err)
	hubtest.Equal(t, len(history), 24+4)
	hubtest.Equal(t, history[0].Time.Hour(), 18)
	hubtest.Equal(t, []int64{history[26].Invalid, history[27].Invalid, history[27].Possible}, []int64{0, 1, 1})
}
