package undo_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/steward/undo"
	"github.com/tributary-mdm/tributary/shared/store/record"
	"github.com/tributary-mdm/tributary/shared/testkit/doctorhub"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

func TestUndoReachesTheNextDelta(t *testing.T) {
	h := doctorhub.New(t)
	h.Load("crm", doctorhub.Robert, doctorhub.Mei)
	bad := h.Load("crm", "1,XXX,Okafor,1003000126,9 Ash St", "3,May,Lindqvist")
	h.Run("delta")
	undone, err := h.Undo(bad)
	h.Must(err)
	hubtest.Equal(t, undone, undo.Result{Revision: 3, Undoes: 2, Restored: 1, Removed: 1, Suspects: 1})
	h.Expect("Mei, 2 Oak St", "Robert, 1 Elm St")
	hubtest.Equal(t, h.Suspects(), 0)
	outputs := h.Outputs(h.Run("delta"))
	hubtest.Equal(t, []int{len(h.Rows(outputs["hcp.csv"])), len(h.Rows(outputs["removed.csv"]))}, []int{1, 1})
	hubtest.Equal(t, h.Rows(outputs["hcp.csv"])[0]["first_name__v"], "Robert")
	hubtest.Refused(t, "already undone")(h.Undo(bad))

	// The same rows are not mistaken for ones that the hub already has.
	h.RunWith("crm", job.Options{Reload: true}, job.Completed)
	h.Expect("May", "Mei, 2 Oak St", "XXX, 9 Ash St")
}

func TestUndoNamesTheLaterLoadsThatMayHaveRepeatedItsRows(t *testing.T) {
	h := doctorhub.New(t)
	bad := h.Load("crm", doctorhub.Robert, doctorhub.Mei)
	h.Load("claims", "A,Ed,Brandt")
	h.OK(h.Undo(h.Load("crm", "5,Lu,Farouk")))
	repeat := h.Load("crm", doctorhub.Mei)
	undone, err := h.Undo(bad)
	h.Must(err)
	hubtest.Equal(t, undone.LaterLoads, []int64{repeat.ID})
	h.Expect("Ed")

	h.RunWith("crm", job.Options{Files: []string{repeat.Inputs[0].File}}, job.Completed)
	h.Expect("Ed", "Mei, 2 Oak St")
}

// kept undoes a job, and lists what stays.
func kept(h doctorhub.Hub, j *job.Job) (lines []string) {
	h.T.Helper()
	undone, err := h.Undo(j)
	h.Must(err)
	for _, k := range undone.Kept {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(k.Key, " ", k.What, " ", k.Revision)))
	}
	return lines
}

func set(h doctorhub.Hub, ref, field, value string) int64 {
	h.T.Helper()
	outcome, err := h.Desk().Set(h.T.Context(), ref, steward.Correction{Field: field, Value: value})
	h.Must(err)
	return outcome.Revision
}

func TestOtherWorkOnARecordDoesNotSaveABadValue(t *testing.T) {
	h := doctorhub.New(t)
	h.Load("crm", doctorhub.Robert)
	bad := h.Load("crm", "1,XXX,Okafor,1003000126,9 Bad St", doctorhub.Mei)
	h.Load("claims", "A,Bob,Okafor,1003000126,3 Ash St", "B,May,Lindqvist,1417956202")
	set(h, doctorhub.RobertKey, "gender__v", "M")
	h.Configure(strings.Replace(doctorhub.Settings, "claims: {rank: 2}", "claims: {rank: 3}", 1))

	hubtest.Lists(t, kept(h, bad), "correction 4")
	h.Expect("May", "Robert, 1 Elm St, 3 Ash St")
	hubtest.Equal(t, h.Records("hcp")[0].Master.Value("gender__v"), "M")
	hubtest.Refused(t, "no change")(h.Undo(h.Load("crm", doctorhub.Robert)))
}

func TestUndoKeepsTheNewKeysThatStewardsHaveWorkedOn(t *testing.T) {
	h := doctorhub.New(t)
	bad := h.Load("crm", doctorhub.Robert, doctorhub.Mei, "3,Bob,Okafor,1003000126", "4,Ed,Brandt,,4 Fir St",
		"5,Lu,Farouk")
	h.OK(h.Desk().Unmerge(t.Context(), doctorhub.RobertKey, "crm:HCP:3"))
	corrected := set(h, "crm:HCP:2", "first_name__v", "May")
	for _, e := range h.Records("hcp") {
		if e.Master.Value("first_name__v") == "Ed" {
			set(h, fmt.Sprint(e.Children[0].VID), "address_line_1__v", "44 Fir St")
		}
	}
	hubtest.Lists(t, kept(h, bad), "crm:HCP:1 key 2", "crm:HCP:2 key 3", "crm:HCP:4 key 4", "crm:HCP:3 key 2")
	h.Expect("Bob", "Ed, 44 Fir St", "May, 2 Oak St", "Robert, 1 Elm St")

	h.OK(undo.Revision(t.Context(), h.Desk(), corrected))
	h.Expect("Bob", "Ed, 44 Fir St", "Robert, 1 Elm St")
}

func TestAKeyThatWasKeptForAnEarlierCorrectionGoesWithIt(t *testing.T) {
	h := doctorhub.New(t)
	first := h.Load("crm", doctorhub.Robert)
	corrected := set(h, doctorhub.RobertKey, "first_name__v", "Rob")
	second := h.Load("claims", "A,Bob,Okafor,1003000126,3 Ash St")
	h.OK(h.Undo(first))
	hubtest.Lists(t, kept(h, second), "claims:HCP:A key 2")
	h.OK(undo.Revision(t.Context(), h.Desk(), corrected))
	h.Expect()
}

func TestUndoingALaterLoadDoesNotBringAnUndoneOneBack(t *testing.T) {
	h := doctorhub.New(t)
	h.Load("crm", doctorhub.Robert)
	bad := h.Load("crm", "1,XXX,Okafor,1003000126,9 Bad St", doctorhub.Mei)
	later := h.Load("crm", "1,Rob,Okafor,1003000126,3 Ash St", "2,May,Lindqvist,1417956202,2 Oak St")
	hubtest.Lists(t, kept(h, bad), "crm:HCP:1 key 3", "crm:HCP:2 key 3")
	h.Expect("May, 2 Oak St", "Rob, 3 Ash St")
	h.OK(h.Undo(later))
	h.Expect("Robert, 1 Elm St")
}

func TestUndoReturnsAKeyThatChangedPerson(t *testing.T) {
	h := doctorhub.New(t)
	h.Load("crm", doctorhub.Robert, doctorhub.Mei)
	h.Load("claims", "A,Bob,Okafor,1003000126,3 Ash St")
	bad := h.Load("claims", "A,May,Lindqvist,1417956202,4 Fir St")
	h.Expect("Mei, 2 Oak St, 4 Fir St", "Robert, 1 Elm St")
	set(h, doctorhub.RobertKey, "first_name__v", "Rob")
	hubtest.Lists(t, kept(h, bad), "correction 4")
	h.Expect("Mei, 2 Oak St", "Rob, 1 Elm St, 3 Ash St")
}

func TestAStewardsLaterOptOutGoesWithBothHalvesOfAnUndoneMerge(t *testing.T) {
	h := doctorhub.New(t)
	h.Load("crm", doctorhub.Robert, doctorhub.Mei)
	merge, err := h.Desk().Merge(t.Context(), doctorhub.RobertKey, "crm:HCP:2")
	h.Must(err)
	set(h, doctorhub.RobertKey, model.OptOut, model.Yes)
	h.OK(undo.Revision(t.Context(), h.Desk(), merge.Revision))
	h.Expect("Mei, 2 Oak St", "Robert, 1 Elm St")
	for _, e := range h.Records("hcp") {
		hubtest.Equal(t, e.Own, record.Withhold)
	}
}

func TestUndoNamesWhatKeepsAStewardsChange(t *testing.T) {
	h := doctorhub.New(t)
	h.Load("crm", doctorhub.Robert, doctorhub.Mei, "3,Lu,Farouk")
	h.OK(h.Desk().Merge(t.Context(), doctorhub.RobertKey, "crm:HCP:2"))
	h.OK(h.Desk().Merge(t.Context(), "crm:HCP:3", doctorhub.RobertKey))
	hubtest.Refused(t, "undo --revision 3")(undo.Revision(t.Context(), h.Desk(), 2))
	first := set(h, doctorhub.RobertKey, "first_name__v", "Rob")
	set(h, doctorhub.RobertKey, "first_name__v", "Bob")
	hubtest.Refused(t, "undo --revision 5")(undo.Revision(t.Context(), h.Desk(), first))
}

func TestUndoReturnsADirectoryRecord(t *testing.T) {
	h := doctorhub.New(t)
	h.Load("npi", doctorhub.Robert)
	h.OK(h.Undo(h.Load("crm", "A,,Okafor,1003000126")))
	h.Expect()
	h.Load("claims", "B,,Okafor,1003000126")
	h.Expect("Robert, 1 Elm St")
}

func TestUndoReversesADeduplication(t *testing.T) {
	h := doctorhub.New(t)
	withoutDedupe := strings.Replace(doctorhub.Settings, "system: crm\n", "system: crm\n    dedupe: false\n", 1)
	h.Configure(withoutDedupe + "maintenance: {sweep: {object: hcp, action: merge}}")
	h.Load("crm", doctorhub.Robert, "3,Bob,Okafor,1003000126,3 Ash St", "4,Rob,Okafor,1003000126")
	merged := h.Run("sweep")
	h.Expect("Robert, 1 Elm St, 3 Ash St")
	h.OK(h.Undo(merged))
	h.Expect("Bob, 3 Ash St", "Rob", "Robert, 1 Elm St")

	// Unlike an undo, an unmerge keeps the next run from merging them again.
	h.Run("sweep")
	h.OK(h.Desk().Unmerge(t.Context(), doctorhub.RobertKey, "crm:HCP:3"))
	h.Run("sweep")
	h.Expect("Bob, 3 Ash St", "Robert, 1 Elm St")
}
