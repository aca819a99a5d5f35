package source_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/steward/undo"
	"github.com/tributary-mdm/tributary/shared/store/record"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

// Two sisters share a practice. A row with only an initial passes for Ana, until Alba arrives with its email.
const (
	sisters    = "id,first_name__v,last_name__v,email_1__v,address_line_1__v,postal_code__v\n"
	ana        = "1,Ana,Garay,,6 Elm St,80202\n"
	initialled = "2,A,Garay,ag@example.com,6 Elm St,80202\n"
	alba       = "3,Alba,Garay,ag@example.com,6 Elm St,80202\n"
)

func sistersSettings(claimsOptions string) string {
	return settings(source("crm", "logs: {match: [hcp]}, ", person, address),
		source("claims", claimsOptions, person, address)) + doctorsAndTargets
}

// hubWithAWrongMerge has the initialled row, from claims, in Ana's record.
func hubWithAWrongMerge(t *testing.T, claimsOptions string) hub {
	h := hub{hubtest.New(t, sistersSettings(claimsOptions)), t}
	h.load("crm", sisters+ana)
	h.load("claims", sisters+initialled)
	h.expectKeys("1+2")
	return h
}

// expectKeys compares the keys of the hub's records, in order of VID. A merge loser has none.
func (h hub) expectKeys(want ...string) {
	h.t.Helper()
	var got []string
	for _, e := range h.Records(model.HCP) {
		var keys []string
		for _, c := range e.Sources {
			keys = append(keys, c.Key.Value)
		}
		slices.Sort(keys)
		if e.InHub() {
			got = append(got, strings.Trim(strings.Join(keys, "+"), "+"))
		}
	}
	hubtest.Equal(h.t, got, want)
	h.Verify()
}

func TestAMergeIsTakenBackWhenItsKeyFindsABetterHome(t *testing.T) {
	for name, memory := range map[string]int{"in memory": 1 << 20, "through files": 0} {
		t.Run(name, func(t *testing.T) {
			h := hubWithAWrongMerge(t, "")
			h.Memory = memory
			h.Run("delta")
			j := h.load("crm", sisters+alba)
			h.expect("1: Ana Garay [6 Elm St 80202]", "2+3: Alba Garay ag@example.com [6 Elm St 80202]")
			h.Verify()
			hubtest.Equal(t, j.Objects["hcp"], job.ObjectCounts{Added: 1, Unmerged: 1})
			hubtest.Equal(t, len(h.exported("delta")), 2)

			log := h.Rows(h.Read(j.Files[0]))
			line := log[slices.IndexFunc(log, func(line map[string]string) bool { return line["Advice"] == "Unmerged" })]
			hubtest.Equal(t, line["Source Value"], "2")
			hubtest.Equal(t, line["Numeric Match ID"], record.VIDText(h.Records(model.HCP)[0].VID))

			_, err := undo.Job(t.Context(), h.Desk(), j)
			h.Must(err)
			h.expectKeys("1+2")
		})
	}
}

func TestAKeyThatIsTakenBackReturnsToItsVID(t *testing.T) {
	h := hub{hubtest.New(t, sistersSettings("")), t}
	h.load("crm", sisters+ana)
	h.load("claims", "id\n2\n")
	h.load("claims", sisters+initialled)
	h.expectKeys("1+2", "")
	j := h.load("crm", sisters+alba)
	h.expect("1: Ana Garay [6 Elm St 80202]", "2+3: Alba Garay ag@example.com [6 Elm St 80202]")
	h.Verify()

	// A later change keeps the undo from simply restoring the earlier versions.
	h.load("crm", "id,medical_degree_1__v\n1,MD\n")
	_, err := undo.Job(t.Context(), h.Desk(), j)
	h.Must(err)
	h.expectKeys("1+2", "")
}

func TestAKeyThatIsTakenBackBringsItsMergeLoserToItsNewRecord(t *testing.T) {
	h := hub{hubtest.New(t, sistersSettings("")), t}
	h.load("crm", sisters+ana+"3,,,,,\n")
	h.load("claims", "id\n2\n")
	h.load("claims", sisters+initialled)
	h.load("crm", sisters+alba)
	h.expectKeys("1", "2+3", "")
	records := h.Records(model.HCP)
	hubtest.Equal(t, records[2].MergedInto, records[1].VID)
}

func TestASimulationShowsAMergeTakenBackAndSavesNothing(t *testing.T) {
	h := hubWithAWrongMerge(t, "")
	h.put("crm", sisters+alba)
	j := h.RunWith("crm", job.Options{Mode: config.ModeSimulate}, job.Completed)
	hubtest.Equal(t, j.Objects["hcp"].Unmerged, 1)
	var emails []string
	for _, line := range h.Rows(h.Read(j.Files[len(j.Files)-1])) {
		if line["field"] == "email_1__v" {
			emails = append(emails, line["old"]+">"+line["new"])
		}
	}
	hubtest.Lists(t, emails, "ag@example.com>", ">ag@example.com")
	h.expectKeys("1+2")
}

func TestSomeMergesAreNeverTakenBack(t *testing.T) {
	const onAddress = "match: {hcp: {default: {features: {line: {fields: [addresses__v.address_line_1__v]}}, " +
		"rules: [{name: line, features: [line], advice: ACT}]}}}, "
	nothing := func(hub) {}
	for name, c := range map[string]struct {
		options string
		then    func(hub)
	}{
		"rematch is off": {"rematch: off, ", nothing},
		"a rule made it": {onAddress, func(h hub) { h.Configure(sistersSettings("")) }},
		"its rows have changed": {"", func(h hub) {
			h.load("crm", sisters+strings.Replace(ana, "6 Elm St", "6 Elm Street Suite 2", 1))
		}},
		"a row names the VID": {"", func(h hub) {
			h.load("claims", "id,vid__v\n2,"+record.VIDText(h.Records(model.HCP)[0].VID)+"\n")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			h := hubWithAWrongMerge(t, c.options)
			c.then(h)
			h.load("crm", sisters+alba)
			h.expectKeys("1+2", "3")
			hubtest.Equal(t, len(h.splitTasks()), 0)
		})
	}
}

func (h hub) splitTasks() []steward.Suspect {
	return slices.DeleteFunc(h.suspects(), func(task steward.Suspect) bool { return task.Kind != steward.KindSplit })
}

func TestSomeMergesAreForAStewardToTakeBack(t *testing.T) {
	for name, c := range map[string]struct {
		options string
		then    func(hub)
	}{
		"rematch is review": {"rematch: review, ", func(hub) {}},
		"it has opted out":  {"", func(h hub) { h.load("claims", "id,data_privacy_opt_out__v\n2,Y\n") }},
		"it was corrected": {"", func(h hub) {
			_, err := h.Desk().Set(h.t.Context(), "crm:HCP:1", steward.Correction{Field: "middle_name__v", Value: "Sol"})
			h.Must(err)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			h := hubWithAWrongMerge(t, c.options)
			h.Memory = 0
			c.then(h)
			h.load("crm", sisters+alba)
			h.expectKeys("1+2", "3")
			task := h.splitTasks()[0]
			hubtest.Lists(t, task.Matches[0].Keys, "claims:HCP:2")
			h.load("crm", names+"4,Mei,Lindqvist,\n")
			_, err := h.Desk().Reject(t.Context(), task.ID, 0)
			h.Must(err)
			h.expectKeys("1", "3", "4", "2")
		})
	}
}

func TestAnOptOutInTheSameLoadKeepsBothHalvesWithheld(t *testing.T) {
	h := hubWithAWrongMerge(t, "")
	h.load("crm", "data_privacy_opt_out__v,"+sisters+"Y,"+ana+","+alba)
	h.expectKeys("1+2", "3")
	hubtest.Equal(t, len(h.splitTasks()), 1)
}

func TestADoubtEndsWithAStewardsWordOrWithItsCause(t *testing.T) {
	for _, accepted := range []bool{true, false} {
		h := hubWithAWrongMerge(t, "rematch: review, ")
		h.load("crm", sisters+alba)
		if accepted {
			_, err := h.Desk().Accept(t.Context(), h.splitTasks()[0].ID, 0)
			h.Must(err)
			h.Configure(sistersSettings(""))
			h.load("crm", names+"4,Mei,Lindqvist,\n")
			h.expectKeys("1+2", "3", "4")
		} else {
			h.load("crm", sisters+"3,Alba,Garay,alba@example.org,90 Pine Rd,10001\n")
		}
		hubtest.Equal(t, len(h.splitTasks()), 0)
	}
}

func TestARuleOrAVIDThatJoinsTwoPeopleOpensATask(t *testing.T) {
	const (
		header = "id,first_name__v,last_name__v,email_1__v\n"
		first  = "1,Robert,Okafor,desk@example.com\n"
		second = "2,Mei,Lindqvist,desk@example.com\n"
	)
	for name, join := range map[string]func(hub){
		"a new key": func(h hub) { h.load("crm", header+second) },
		"a merge": func(h hub) {
			h.load("crm", header+"2,Mei,Lindqvist,\n")
			h.load("crm", header+second)
		},
		"a VID": func(h hub) {
			vid := record.VIDText(h.Records(model.HCP)[0].VID)
			h.load("claims", "id,first_name__v,last_name__v,vid__v\n2,Mei,Lindqvist,"+vid+"\n")
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := hubWithRules(t, "")
			h.load("crm", header+first)
			join(h)
			hubtest.Equal(t, len(h.live()), 1)
			hubtest.Equal(t, len(h.splitTasks()), 1)
		})
	}
}
