package dataquality_test

import (
	"slices"
	"testing"

	"github.com/tributary-mdm/tributary/shared/steward/dataquality"
	"github.com/tributary-mdm/tributary/shared/testkit/doctorhub"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

func field(counts *dataquality.Counts, name string) dataquality.Field {
	return counts.Fields[slices.IndexFunc(counts.Fields, func(f dataquality.Field) bool { return f.Field == name })]
}

func TestTheReportCountsLiveRecordsByFieldAndSource(t *testing.T) {
	h := doctorhub.New(t)
	// Mei's NPI has the wrong check digit, and the third row may be a duplicate of hers.
	h.Load("crm", doctorhub.Robert, "2,Mei,Lindqvist,1417956203,2 Oak St", "3,N/A,Lindqvist,,", "4,Bo,Oh,,", "5,Bo,Ek,,")
	h.Load("claims", "A,,Okafor,1003000126,1 Elm St")
	h.Load("npi", "N,Hana,Villalobos,1588667638,")
	h.OK(h.Desk().Merge(t.Context(), "crm:HCP:4", "crm:HCP:5"))

	report, err := new(dataquality.Meter).Measure(t.Context(), h.Desk())
	h.Must(err)
	doctors := report.Objects["hcp"]
	hubtest.Equal(t, doctors.Records, 4)
	hubtest.Equal(t, field(&doctors.Counts, "npi_num__v"), dataquality.Field{Field: "npi_num__v", Filled: 2, Invalid: 1})
	hubtest.Equal(t, field(&doctors.Counts, "first_name__v").Invalid, 1)
	hubtest.Equal(t, []int64{doctors.Sources["crm"].Records, doctors.Sources["claims"].Records}, []int64{5, 1})
	hubtest.Equal(t, field(doctors.Sources["claims"], "first_name__v").Filled, 0)
	hubtest.Equal(t, doctors.Duplicates, dataquality.Duplicates{Resolved: 2})
	hubtest.Equal(t, report.Objects["address"].Records, 2)
	hubtest.Equal(t, report.Backlog, dataquality.Backlog{Matches: 1})
	hubtest.Equal(t, len(report.Objects), 2)
}

func TestTheReportCountsSharedNPIsAndUnresolvedParents(t *testing.T) {
	h := hubtest.New(t, `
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
`)
	h.Put("inbound/crm/p.csv", "id,npi_num__v,email_1__v,at\n1,1003000126,a@example.com,h\n2,1003000126,a at example,\n")
	h.Run("crm")
	report, err := new(dataquality.Meter).Measure(t.Context(), h.Desk())
	h.Must(err)
	hubtest.Equal(t, report.Objects["hcp"].Duplicates.SharedNPI, 2)
	hubtest.Equal(t, field(&report.Objects["hcp"].Counts, "email_1__v").Invalid, 1)
	hubtest.Equal(t, report.Objects["parenthco"].UnresolvedParents, 1)
}
