package mapping_test

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/load/extract"
	"github.com/tributary-mdm/tributary/shared/load/mapping"
	"github.com/tributary-mdm/tributary/shared/load/reject"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

func TestMapping(t *testing.T) {
	for name, c := range map[string]struct {
		files, source, content string
		want, rejected         []string
	}{
		"types and codes": {
			source: "map: [" + hcp + "]",
			content: "ID;since__c;visits__c;flag__c;languages__c;specialty_1__v;middle_name__v\n" +
				" 007 ;25.03.2021;1.234,50;true;en, es,en;Cardio;x\n2;3.4.2021;1.000;0;;PD;\n",
			want: []string{
				"hcp $key=007 flag=Y languages=en+es since=2021-03-25 specialty_1=CD visits=1234.5",
				"hcp $key=2 flag=N languages= since=2021-04-03 specialty_1=PD visits=1000"},
		},
		"bad values": {
			source: "map: [{object: hcp, from: PEOPLE, key: id, defaults: {primary_country__v: US}}]",
			content: "id,Visits__c,specialty_1__v,record_state__v\n1,many,,\n2,,astrology,\n3,,GP,\n" +
				"4,,,MERGED_INTO\n,1,,\n1.00300E+09,,,\n" +
				"8\n9,,,\nTotal,1,,\n",
			want: []string{"hcp $key=9 primary_country?=US record_state= specialty_1= visits="},
			rejected: []string{"2 Visits__c", "3 specialty_1__v", "4 specialty_1__v", "5 record_state__v", "6 id",
				"7 id", "8 ", "10 id"},
		},
		"identifiers that a tool took for numbers, and a footer": {
			source: "map: [" + hcp + "]",
			content: "id,npi_num__v,last_name__v\n1,1003000126.0,2.0\n2,=\"0417956202\",\n3,1.003E+09,\n4,v1.0,\n" +
				"Made on 2 January,,\n",
			want: []string{"hcp $key=1 last_name=2.0 npi_num=1003000126",
				"hcp $key=2 last_name= npi_num=0417956202", "hcp $key=4 last_name= npi_num=v1.0"},
			rejected: []string{"4 npi_num__v", "6 id"},
		},
		"placeholders are blank keys": {
			source:  "map: [" + hcp + ", {object: parenthco, " + owner + ", parent: {object: hco, key: org}}]",
			content: "id,org\nNULL,A\n#N/A,A\nn/a,A\n1,NULL\nNULLA,A\n",
			want: []string{"hcp $key=1", "hcp $key=NULLA", "no parenthco for 1",
				"parenthco $owner=NULLA $parent=A"},
			rejected: []string{"2 id", "3 id", "4 id"},
		},
		"placeholders in a composite key": {
			source:   "map: [{object: hcp, from: PEOPLE, key: [a, last_name__v]}]",
			content:  "a,last_name__v\n1,Null\nNULL,#N/A\nNA,Li\n",
			want:     []string{"hcp $key=1: last_name=Null", "hcp $key=NA:Li last_name=Li"},
			rejected: []string{"3 a"},
		},
		"a hospital or a child that is NULL throughout is left out": {
			source: "map: [" + hcp + ", {object: hco, from: PEOPLE, key: org}, {object: license, key: n, " +
				"children: upsert, " + owner + "}]",
			content: "id,org,corporate_name__v,n,license_number__v\n1,NULL,NULL,NULL,NULL\n",
			want:    []string{"hcp $key=1"},
		},
		"one key for two people": {
			source: "map: [{object: hcp, from: PEOPLE, key: id, when: kind != 'x'}]",
			content: "id,first_name__v,last_name__v,kind\n1,Ada,Okafor,\n2,Ada,Okafor,\n1,Piet,Diaz,\n2,Ada,Diaz,\n" +
				"2,Piet,Wu,x\n",
			want: []string{"hcp $key=2 first_name=Ada last_name=Okafor",
				"hcp $key=2 first_name=Ada last_name=Diaz"},
			rejected: []string{"2 id", "4 id"},
		},
		"one hashed key for two people": {
			source:   "map: [{object: hcp, from: PEOPLE, key: {value: id, hash: true}, when: id == '1'}]",
			content:  "id,first_name__v,last_name__v\n1,Ada,Okafor\n1,Piet,Diaz\n2,,\n",
			rejected: []string{"2 id", "3 id"},
		},
		"one key for two organisations": {
			source:   "map: [{object: hco, from: PEOPLE, key: npi_num__v}]",
			content:  "npi_num__v,corporate_name__v\n1003000126,Mercy Clinic\n2,Elm\n1003000126,Lakeside Clinic\n",
			want:     []string{"hco $key=2 corporate_name=Elm npi_num=2"},
			rejected: []string{"2 npi_num__v", "4 npi_num__v"},
		},
		"an NPI with thousands marks": {
			source:  "map: [" + hcp + "]",
			content: "id;npi_num__v\n1;1,003,000,126\n2;1\u00a0417\u00a0956\u00a0202\n",
			want:    []string{"hcp $key=1 npi_num=1003000126", "hcp $key=2 npi_num=1417956202"},
		},
		"a total above notes": {
			source:   "map: [" + hcp + "]",
			content:  "id,last_name__v\n1,Li\nTotal,1\nMade on 2 January,\nPage 1,\n",
			want:     []string{"hcp $key=1 last_name=Li"},
			rejected: []string{"3 id", "4 id", "5 id"},
		},
		"totals and notes under a key that hides them": {
			source: "map: [{object: hco, from: PEOPLE, key: [corporate_name__v, phone_1__v]}]",
			content: "corporate_name__v,phone_1__v\nElm Clinic,1\nOak Clinic,\nSumme,1\nClinics: 2,\n" +
				"Printed on 2 May 2027,\n",
			want: []string{"hco $key=Elm Clinic:1 corporate_name=Elm Clinic phone_1=1",
				"hco $key=Oak Clinic: corporate_name=Oak Clinic phone_1="},
			rejected: []string{"4 corporate_name__v", "5 corporate_name__v", "6 corporate_name__v"},
		},
		"a record that is named Total, and a key with a year": {
			source:  "map: [" + hcp + "]",
			content: "id,last_name__v\nMay 2027 1,Total\nMay 2027 2,\n",
			want:    []string{"hcp $key=May 2027 1 last_name=Total", "hcp $key=May 2027 2 last_name="},
		},
		"opt-outs as people mark them": {
			source:  "map: [" + hcp + "]",
			content: "id,data_privacy_opt_out__v,flag__c\n1,x,\n2,Opted out,\n3,✓,\n4,Opted in,\n5,,x\n",
			want: []string{"hcp $key=1 data_privacy_opt_out=Y flag=", "hcp $key=2 data_privacy_opt_out=Y flag=",
				"hcp $key=3 data_privacy_opt_out=Y flag="},
			rejected: []string{"5 data_privacy_opt_out__v", "6 flag__c"},
		},
		"keys with spaces": {
			source:  "map: [" + hcp + "]",
			content: "id,last_name__v\nA 1,Li\nA 2,\n",
			want:    []string{"hcp $key=A 1 last_name=Li", "hcp $key=A 2 last_name="},
		},
		"defaults and composite keys": {
			source: "map: [{object: hcp, from: PEOPLE, key: [a, b], fields: {last_name__v: Surname}, " +
				"defaults: {last_name__v: X, flag__c: 'yes'}}]",
			content: "a,b,surname\n1:2,3,\n1,2:3,Li\n",
			want:    []string{`hcp $key=1\:2:3 flag?=Y last_name=X`, `hcp $key=1:2\:3 flag?=Y last_name=Li`},
		},
		"a shared name goes to the entity, and a blank child empties the list": {
			source:  "map: [" + hcp + ", {object: address, " + owner + "}, {object: license, " + owner + "}]",
			content: "id,record_state__v,locality__v\n1,VALID,Salem\n2,,\n",
			want: []string{"hcp $key=1 record_state=VALID", "hcp $key=2 record_state=",
				"address $owner=1 locality=Salem", "no address for 2"},
		},
		"a blank child with a key is passed on, so that its cells can clear": {
			source:  "map: [{object: address, key: a, " + owner + "}]",
			content: "id,a,address_line_2__v\n1,x,\n2,,\n3,,Suite 1\n",
			want:    []string{"no address for 1"}, rejected: []string{"4 a"},
		},
		"a row that fails when empties a list only if it loads the owner": {
			source: "map: [{object: hcp, from: PEOPLE, key: id, when: kind != 'org'}, {object: address, " + owner +
				", when: kind == 'office'}]",
			content: "id,kind,locality__v\n1,home,Salem\n2,org,Salem\n",
			want:    []string{"hcp $key=1", "no address for 1"},
		},
		"names as words, and keys as text": {
			source:  "map: [" + hcp + "]",
			content: "Id,First Name V,Last Name V,last_name__v\n1.0,Al,X,Li\n1,Bo,X,Oh\n",
			want:    []string{"hcp $key=1.0 first_name=Al last_name=Li", "hcp $key=1 first_name=Bo last_name=Oh"},
		},
		"keys with a point, vouched for": {
			source:  "map: [" + hcp + "]",
			files:   "files: {PEOPLE: {decimal: '.'}}\n",
			content: "id\n1.0\n",
			want:    []string{"hcp $key=1.0"},
		},
		"columns shared with other records make no child": {
			source: "map: [{object: hcp, from: PEOPLE, key: id, fields: {primary_country__v: c}}, " +
				"{object: address, " + owner + ", children: upsert, fields: {country__v: c, locality__v: city}}]",
			content: "id,c,city\n1,us,\n",
			want:    []string{"hcp $key=1 primary_country=US"},
		},
		"one row, several records, all or none": {
			source: "map: [" + hcp + `, {object: hco, from: PEOPLE, key: org, when: "!ISEMPTY(Org)", ` +
				`fields: {specialty_1__v: specialty_1__v}}, ` +
				"{object: parenthco, " + owner + ", parent: {object: hco, key: org}}]",
			content: "id,org,specialty_1__v\n1,A,CD\n2,,nonsense\n3,B,nonsense\n",
			want: []string{"hcp $key=1", "hcp $key=2", "hco $key=A specialty_1=CD",
				"parenthco $owner=1 $parent=A", "no parenthco for 2"},
			rejected: []string{"4 specialty_1__v"},
		},
		"rules run in order, and can repair a value": {
			source: "map: [" + hcp + ", {object: address, " + owner + `}]
rules:
- {object: hcp, field: visits__c, value: "IF(visits__c == 'n/a', null, visits__c)"}
- {object: hcp, field: last_name__v, value: "UPPERCASE(last_name__v)"}
- {object: hcp, reject_if: "last_name__v == 'LI'"}
- {object: hcp, delete_if: "COUNT(addresses__v WHERE locality__v == 'Salem') == 0"}
- {object: address, field: locality__v, value: "LEFT(locality__v, 2)"}`,
			content: "id,last_name__v,visits__c,locality__v\n1,Oh,n/a,Salem\n2,Li,1,\n3,Ng,lots,\n4,Wu,2,\n",
			want: []string{"hcp $key=1 last_name=OH record_state= visits=",
				"hcp $key=4 last_name=WU record_state=DELETED visits=2",
				"address $owner=1 locality=Sa", "no address for 4"},
			rejected: []string{"3 last_name__v", "4 visits__c"},
		},
		"a rule over absent columns clears and deletes nothing": {
			source: "map: [" + hcp + `]
rules:
- {object: hcp, field: last_name__v, value: "UPPERCASE(last_name__v)"}
- {object: hcp, field: hcp_type__v, value: "IF(first_name__v == 'Bo', 'D', hcp_type__v)"}
- {object: hcp, field: flag__c, value: "true"}
- {object: hcp, delete_if: "hcp_status__v != 'A'"}`,
			content: "id,first_name__v\n1,Al\n",
			want:    []string{"hcp $key=1 first_name=Al flag=Y hcp_type~= last_name?="},
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHub(t, cmp.Or(c.files, people)+c.source)
			j := h.load(c.content, job.Completed)
			hubtest.Lists(t, h.pieces, c.want...)
			hubtest.Lists(t, h.rejected(j), c.rejected...)
		})
	}
}

func TestFailuresNameTheCause(t *testing.T) {
	h := newHub(t, people+"map: ["+hcp+"]")
	hubtest.Contains(t, h.load("id,Since__c\n1,\n2,03/04/2021\n", job.Failed).Error,
		"people.csv, column Since__c, line 3", "03/04/2021", "date_format")
	hubtest.Contains(t, h.load("id\n1.0\n2.0\n", job.Failed).Error, `column id, line 2: every key ends in .0`)
	hubtest.Contains(t, h.load("idd,last_name__v\n1,Li\n", job.Failed).Error, "people.csv", `no column "id"`, `"idd"`)

	h = newHub(t, people+"map: ["+hcp+", {object: hco, from: PEOPLE, key: org}]")
	hubtest.Contains(t, h.load("last_name__v\nLi\n", job.Failed).Error, `no column "id" or "org"`)
	hubtest.Contains(t, h.load("id,org,npi_num__v\n1,A,1\n", job.Failed).Error,
		`"npi_num__v" could fill map[0] (hcp) or map[1] (hco)`)

	h = newHub(t, people+"map: ["+hcp+"]\nrules: [{refuse_if: 'rows.read < 2', message: too short}]")
	hubtest.Contains(t, h.load("id\n1\n", job.Failed).Error, "too short")
	h.load("id\n1\n2\n", job.Completed)
}

func TestTheWholeColumnSettlesItsDates(t *testing.T) {
	h := newHub(t, people+"map: ["+hcp+"]")
	j := h.load("id,since__c,notes\n"+strings.Repeat("1,3/4/2021,\n", column.BatchRows)+"2,3/25/2021,\n", job.Completed)
	hubtest.Lists(t, h.pieces[column.BatchRows-1:], "hcp $key=1 since=2021-03-04", "hcp $key=2 since=2021-03-25")
	hubtest.Lists(t, j.Inputs, job.Input{File: "people.csv", Alias: "PEOPLE", Rows: column.BatchRows + 1,
		UnusedColumns: []string{"notes"}})
}

func TestRejectedRowsFile(t *testing.T) {
	h := newHub(t, people+"map: ["+hcp+"]")
	h.later = []reject.Rejection{{Row: 2, Column: "id", Reason: "later"},
		{Row: 0, Column: "id", Reason: "second reason"}}
	j := h.load("Title\n\nid,flag__c,unused\n=1,maybe,\"two\nlines\"\n2,Y,\n3\n4,N,x\n", job.Completed)
	hubtest.Lists(t, j.Files, "outbound/crm/crm-REJECTED-job-1.csv")
	var got []string
	for _, row := range h.Rows(h.Read(j.Files[0])) {
		got = append(got, fmt.Sprintf("%s %s %.9s %s", row["file"], row["line"], row["reason"], row["row"]))
	}
	hubtest.Lists(t, got, "people.csv 4 \"maybe\" i '=1,maybe,\"two\nlines\"", "people.csv 7 the row h 3",
		"people.csv 8 later 4,N,x")
	hubtest.Lists(t, []job.Rows{j.Rows}, job.Rows{Read: 4, Rejected: 3})
	hubtest.Lists(t, h.withheld, "hcp $key==1", "hcp $key=3")
}

func TestMaxRejected(t *testing.T) {
	h := newHub(t, people+"map: ["+hcp+"]")
	feed := func(good, bad int) string {
		return "id,flag__c\n" + strings.Repeat("1,Y\n", good) + strings.Repeat("2,?\n", bad)
	}
	h.load(feed(1, 98), job.Completed)
	h.load(feed(90, 10), job.Completed)
	h.load(feed(0, 0), job.Completed)
	h.load(feed(0, 1), job.Failed)
	j := h.load(feed(89, 11), job.Failed)
	hubtest.Contains(t, j.Error, "11 of 100", "max_rejected", "line 91, column flag__c")
	if len(h.rejected(j)) != 11 {
		t.Errorf("the failed job lists %v", h.rejected(j))
	}
}

const withQuery = people + "queries: [q]\nmap: [{object: hcp, from: OUT, key: id}]\n\n" +
	"queries: {q: {type: inbound, csv: out, sql: 'SELECT id, flag__c FROM People__csv'}}"

func TestQueriesReadEveryColumnAndFeedTheMap(t *testing.T) {
	h := newHub(t, withQuery)
	h.transform = func(ctx context.Context, run *job.Run) error {
		tables, err := extract.Tables(ctx, run)
		if err != nil {
			return err
		}
		hubtest.Lists(t, tables[0].Columns, "id", "flag__c", "2nd")
		if rows, err := run.Staging.Get(ctx, tables[0].Batches[0]); err != nil || rows.Text("2nd").At(0) != "a" {
			t.Errorf("the query's input is not trimmed: %v", err)
		}
		tables[0].Name = "out"
		return mapping.SetOutputs(ctx, run, []staging.Table{{Name: "out"}, tables[0].Table})
	}
	j := h.load("Exported,today\nID,flag__c,2nd\n1,yes, a \n2,?,b\n3\n", job.Completed)
	hubtest.Lists(t, h.pieces, "hcp $key=1 flag=Y")
	hubtest.Contains(t, h.Read(j.Files[0]), `"people.csv","5"`, `"out.csv","3","flag__c"`)
	hubtest.Lists(t, []job.Rows{j.Rows}, job.Rows{Read: 3, Rejected: 2})
	if !h.mapped.Incomplete {
		t.Error("a row that the query never saw leaves the feed incomplete")
	}
}

func TestReadValue(t *testing.T) {
	cfg := newHub(t, people).Configuration()
	object, _ := cfg.Model().Object("hcp")
	for _, c := range [][3]string{
		{"since__c", " 4 Mar 2021 ", "2021-03-04"}, {"since__c", "03/04/21", "error"},
		{"specialty_1__v", "cardiology", "CD"}, {"specialty_1__v", "cardio", "error"}, {"specialty_1__v", "GP",
			"error"},
		{"last_name__v", "\xff", "error"},
	} {
		field, _ := object.Field(c[0])
		got, err := mapping.ReadValue(cfg, field, c[1], "US")
		if err != nil {
			got = "error"
		}
		hubtest.Lists(t, []string{c[0], c[1], got}, c[:]...)
	}
}

func TestAWorkbooksNumbersNeedNoDecimalOptionAndItsRejectionsNameTheSheet(t *testing.T) {
	book := excelize.NewFile()
	h := newHub(t, people+"map: ["+hcp+"]")
	h.Must(book.SetSheetName("Sheet1", "Guests"))
	for cell, row := range map[string][]any{
		"A1": {"Spring congress"}, "A3": {"id", "visits__c", "unused"}, "A4": {1, 1.234}, "A6": {2, "many", "a,b"},
	} {
		h.Must(book.SetSheetRow("Guests", cell, &row))
	}
	content, err := book.WriteToBuffer()
	h.Must(err)
	h.Put("inbound/crm/people.xlsx", content.String())
	j := h.Run("crm")
	hubtest.Lists(t, h.pieces, "hcp $key=1 visits=1.234")
	rejected := h.Rows(h.Read(j.Files[0]))[0]
	got := []string{rejected["file"], rejected["line"], rejected["row"]}
	hubtest.Lists(t, got, "people.xlsx/Guests", "6", `2,many,"a,b"`)
}
