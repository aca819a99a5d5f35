package screen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/load/screen"
	"github.com/tributary-mdm/tributary/shared/load/table"
	"github.com/tributary-mdm/tributary/shared/port/lease"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine/duckdb"
	"github.com/tributary-mdm/tributary/shared/store/record"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

const settings = `
systems: {crm: {}, oig: {}}
sources:
  crm:
    system: crm
    mode: save
    files: {P: {name: "people*"}}
    map: &map
      - {object: hcp, from: P, key: id, defaults: {primary_country__v: US}}
      - {object: address, from: P, owner: {object: hcp, key: id}}
  queried:
    system: oig
    enabled: false
    files: {RAW: {name: "raw*"}}
    queries: [keep, name]
    map: [{object: hcp, from: named, key: id, defaults: {primary_country__v: US}}]
  ruled:
    system: crm
    files: {P: {name: "people*"}}
    map: [{object: hcp, from: P, key: id, defaults: {primary_country__v: US}}]
    rules: [{object: hcp, reject_if: "last_name__v == 'Lindqvist'"}]
queries:
  keep: {type: inbound, sql: SELECT * FROM raw__csv, table: excluded}
  name: {type: inbound, sql: "SELECT id, who AS formatted_name__v, npi AS npi_num__v FROM excluded__ct", csv: named}
`

const header = "id,first_name__v,last_name__v,npi_num__v,address_line_1__v,locality__v,phone_1__v,primary_country__v\n"

type hub struct {
	*hubtest.Hub
	t *testing.T
}

func newHub(t *testing.T) hub {
	h := hub{hubtest.New(t, settings), t}
	h.Put("inbound/crm/people.csv", header+"1,Mei,Lindqvist,1245319599,4 Oak St,Dayton,,\n"+
		"2,Zebulon,Quixotte,,418 Alder St,Akron,330-555-0177,\n")
	h.Run("crm")
	return h
}

// screen returns a list's result, with each VID replaced by the record's family name.
func (h hub) screen(source, content string) (lines []string) {
	h.t.Helper()
	names := map[string]string{}
	for _, e := range h.Records("hcp") {
		names[record.VIDText(e.VID)] = e.Master.Value("last_name__v")
	}
	list, err := screen.Put(h.t.Context(), h.Data, "any name.csv", strings.NewReader(content))
	h.Must(err)
	j := h.Try(list.Request(source, "admin"))
	hubtest.Equal(h.t, string(j.Status)+j.Error, string(job.Completed))
	h.Must(list.Lines(h.t.Context(), j, func(line screen.Line) error {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(line.Key, " ", line.Advice, " ", names[line.VID])))
		return nil
	}))
	h.Must(list.Close(h.t.Context()))
	return lines
}

func (h hub) allFiles() string {
	data, err := h.Data.List(h.t.Context(), "")
	h.Must(err)
	outbound, err := h.Exchange.List(h.t.Context(), "outbound/")
	h.Must(err)
	return fmt.Sprint(data, outbound)
}

func TestScreeningChangesNothing(t *testing.T) {
	// Key 1 is another person's in the hub, and z has an address on each of its rows.
	const list = header + `z,Zebulon,Quixote,,9 Elm St,Toledo,330-555-0177,
1,Ottoline,Nobodyhere,,,,,
bad,Mei,Lindqvist,,,,,Narnia
z,Zebulon,Quixote,,418 Alder Street,Akron,330-555-0177,
m,Mei,Lindqvist,1245319599,,,,
again,Mei,Lindqvist,1245319599,,,,
`
	for _, memory := range []int{staging.LocalMemory, 0} {
		h := newHub(t)
		h.Memory = memory
		h.Put("inbound/crm/people_2.csv", header+"3,Robert,Okafor,,,,,\n")
		h.Must(h.Leases.Acquire(t.Context(), lease.Hub, "a long load"))
		before := h.allFiles()
		hubtest.Equal(t, h.screen("crm", list),
			[]string{"z ACT Quixotte", "1 Unmatched", "m ACT Lindqvist", "again ACT Lindqvist", "bad Rejected"})
		hubtest.Equal(t, h.screen("crm", header+"bad,A,B,,,,,Narnia\n"), []string{"bad Rejected"})
		hubtest.Equal(t, h.screen("crm", header), nil)
		hubtest.Equal(t, h.allFiles(), before)
		h.Must(h.Leases.Release(t.Context(), lease.Hub, "a long load"))
		hubtest.Equal(t, h.Run("crm").Objects["hcp"].Added, 1)
	}
}

func TestAListWithNothingToCompareIsNotCleared(t *testing.T) {
	h := newHub(t)
	list, err := screen.Put(t.Context(), h.Data, "list.csv", strings.NewReader("id,given,surname\n1,Mei,Lindqvist\n"))
	h.Must(err)
	if j := h.Try(list.Request("crm", "admin")); j.Status != job.Failed || !strings.Contains(j.Error, "header") {
		t.Errorf("the screening is %s: %s", j.Status, j.Error)
	}
}

func TestAScreeningsQueriesFillNoTable(t *testing.T) {
	h := newHub(t)
	h.SQL = duckdb.New(h.DataDir, duckdb.Limits{})
	hubtest.Equal(t, h.screen("queried", "id,who,npi\nx,\"LINDQVIST, MEI\",1245319599\n"), []string{"x ACT Lindqvist"})
	tables, err := table.List(t.Context(), h.State)
	h.Must(err)
	hubtest.Equal(t, len(tables), 0)
}

func TestRulesDoNotSeeTheRecordThatHasAListsKey(t *testing.T) {
	hubtest.Equal(t, newHub(t).screen("ruled", "id,first_name__v\n1,Ottoline\n"), []string{"1 Unmatched"})
}

func TestALongListIsSharedAmongShards(t *testing.T) {
	const strangers = 100_001
	var list strings.Builder
	list.WriteString(header)
	for i := range strangers {
		fmt.Fprintf(&list, "s%d,,,,,,,FR\n", i)
	}
	list.WriteString("m,Mei,Lindqvist,1245319599,,,,\n")
	h := newHub(t)
	h.Memory = 0
	lines := h.screen("crm", list.String())
	hubtest.Equal(t, lines[strangers-1:], []string{"s100000 Unmatched", "m ACT Lindqvist"})
}

func TestNewHits(t *testing.T) {
	earlier, err := screen.ReadEarlier(strings.NewReader("\ufeffkey,advice,score,vid__v,reason\r\n" +
		"a,ACT,9.0,11,\r\nb,ASK,1.0,12,\r\nc,Unmatched,,,\r\n'=d,ACT,9.0,14,\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range map[screen.Line]bool{
		{Key: "a", Advice: screen.Act, VID: "11"}:  false,
		{Key: "a", Advice: screen.Ask, VID: "11"}:  false,
		{Key: "a", Advice: screen.Ask, VID: "12"}:  true,
		{Key: "b", Advice: screen.Act, VID: "12"}:  true,
		{Key: "c", Advice: screen.Ask, VID: "13"}:  true,
		{Key: "=d", Advice: screen.Act, VID: "14"}: false,
		{Key: "e", Advice: screen.Unmatched}:       false,
	} {
		if earlier.IsNew(line) != want {
			t.Errorf("%+v is new: %t", line, !want)
		}
	}
	for _, wrong := range []string{"", "id,name\n", "key,advice,vid__v\na,ACT,1E+17\n"} {
		if _, err := screen.ReadEarlier(strings.NewReader(wrong)); err == nil {
			t.Errorf("%q was taken for a result", wrong)
		}
	}
}
