package record_test

import (
	"testing"

	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

func TestAPlaceholderStandsOnlyWhereNothingIsReal(t *testing.T) {
	for _, c := range []struct{ field, better, worse, want string }{
		{model.NPI, "0000000000", "1003000126", "1003000126"},
		{"email_1__v", "N/A", "zq@example.org", "zq@example.org"},
		{"phone_1__v", "999-999-9999", "937-555-0142", "937-555-0142"},
		{gender, "U", "M", "M"},
		{gender, "X", "M", "X"},
		{"specialty_1__v", "n/a", "CD", "CD"},
		{lastName, "NULL", "Ames", "Ames"},
		{lastName, "Na", "Ames", "Na"},
		{lastName, "Null", "", "Null"},
		{lastName, "N/A", "Null", "Null"},
		{lastName, "N/A", "unknown", "N/A"},
		{"consent__c", "Declined", "Granted", "Declined"},
		{"consent__c", "N/A", "None", "None"},
	} {
		b := newBench(t)
		e := b.entity("crm", c.field, c.better)
		b.send(e, "claims", c.field, c.worse)
		expect(t, e.Master.Value(c.field), c.want)
	}

	b := newBench(t)
	e := b.entity("crm", gender, "U")
	b.send(e, "claims", gender, "F")
	b.expectWinner(e, gender, "F", record.RealValue)
	expect(t, b.deriver.Lineage(e, &e.Master)[b.field(e, gender).Index][1].Verdict, record.Placeholder)
	b.correct(e, gender, "U")
	b.expectWinner(e, gender, "U", record.Corrected)
}

func TestAPostalCodeKeepsItsLeadingZeros(t *testing.T) {
	for _, c := range []struct {
		better, worse, want string
		why                 record.Verdict
	}{
		{"2134", "02134", "02134", record.KeptZeros},
		{"2134", "02134-0001", "02134-0001", record.KeptZeros},
		{"02134", "2134", "02134", record.KeptZeros},
		{"80202", "80202-1234", "80202", record.BestRank},
	} {
		b := newBench(t)
		e := b.entity("crm", model.PrimaryCountry, "US")
		b.addAddressIn(e, "crm", "1 Elm St", c.better)
		b.addAddressIn(e, "claims", "1 Elm St", c.worse)
		expect(t, len(e.Children), 1)
		address := &e.Children[0]
		field, _ := address.Object.Field("postal_code__v")
		index := field.Index
		expect(t, address.Values[index], c.want)
		expect(t, b.deriver.Lineage(e, address)[index][0].Verdict, c.why)
	}
}

func TestEachSurviveRule(t *testing.T) {
	for _, c := range []struct {
		rule model.Survive
		// values are sent in this order by crm, which ranks best, claims, web and npi.
		values []string
		want   string
		why    record.Verdict
	}{
		{model.Newest, []string{"Ames", "Bell", "N/A"}, "Bell", record.Newest},
		{model.Longest, []string{"Øyê", "Bell", "not available"}, "Bell", record.Longest},
		{model.Longest, []string{"Ames", "Bell"}, "Ames", record.BestRank},
		{model.MostFrequent, []string{"Ames", "O'BELL", "O'Bell"}, "O'Bell", record.MostFrequent},
		{model.MostFrequent, []string{"Ames", "N/A", "N/A"}, "Ames", record.RealValue},
		{model.MostFrequent, []string{"Ames", "Bell", "Bell", "Ames"}, "Ames", record.BestRank},
	} {
		b := newBench(t)
		e := b.entity("crm")
		b.field(e, lastName).Survive = c.rule
		for i, value := range c.values {
			b.send(e, []string{"crm", "claims", "web", "npi"}[i], lastName, value)
		}
		b.expectWinner(e, lastName, c.want, c.why)
		b.correct(e, lastName, "Li")
		b.send(e, "claims", lastName, "Longfellow")
		b.expectWinner(e, lastName, "Li", record.Corrected)
	}
}

func TestNoSurviveRuleEndsAnOptOut(t *testing.T) {
	b := newBench(t)
	e := b.entity("claims", model.OptOut, model.Yes)
	b.field(e, model.OptOut).Survive = model.Newest
	b.send(e, "crm", model.OptOut, model.No)
	b.expectWinner(e, model.OptOut, model.Yes, record.OptOutWins)
}

func TestOneAffiliationIsPrimary(t *testing.T) {
	b := newBench(t)
	e := b.entity("crm")
	affiliation, _ := b.model.Object(model.ParentHCO)
	primary := affiliation.Primary
	affiliate := func(system string, parent int64) {
		c := e.Add(affiliation, b.Reserve(record.IDsPerContribution), system, b.commit)
		c.SetParent(parent, b.commit)
		c.Values[primary.Index] = model.Yes
		b.derive(e)
	}
	flags := func() (all string) {
		for _, child := range e.Children {
			all += child.Values[primary.Index]
		}
		return all
	}
	affiliate("crm", 901)
	affiliate("claims", 902)
	expect(t, flags(), "YN")
	expect(t, b.deriver.Lineage(e, &e.Children[1])[primary.Index][0].Verdict, record.OtherPrimary)
	affiliate("crm", 903)
	expect(t, flags(), "NNY")

	e.ChildSources[2].Set(affiliation.Status.Index, model.Inactive, b.commit)
	b.derive(e)
	expect(t, flags(), "YNN")
	e.Correct(&e.Children[1], map[*model.Field]string{primary: model.Yes}, b)
	b.derive(e)
	expect(t, flags(), "NYN")
}
