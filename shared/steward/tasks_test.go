package steward_test

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/steward/erasure"
	"github.com/tributary-mdm/tributary/shared/steward/undo"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

var families = []string{"Abara", "Bello", "Costa", "Dietz", "Eze", "Ferro", "Gupta", "Horvat"}

// newQueue has a task for each of the families, in their order: is web:HCP:N the same as crm:HCP:N?
func newQueue(t *testing.T) *hub {
	h := newHub(t)
	// A server keeps the queue between requests, and must still see each change.
	h.desk.Cache = steward.NewCache()
	for _, system := range []string{"crm", "web"} {
		var rows []string
		for i, family := range families {
			rows = append(rows, fmt.Sprintf("%d,Ann,%s", i+1, family))
		}
		h.load(system, rows...)
	}
	return h
}

func (h *hub) as(name string) steward.Desk {
	desk := h.desk
	desk.Actor = name
	return desk
}

func (h *hub) taskIDs(desk steward.Desk, filter steward.TaskFilter) []int64 {
	h.t.Helper()
	found, err := desk.FindSuspects(h.t.Context(), filter, steward.Page{})
	h.Must(err)
	var ids []int64
	for _, task := range found.Suspects {
		ids = append(ids, task.ID)
	}
	return ids
}

func (h *hub) next(desk steward.Desk, filter steward.TaskFilter, step steward.Step) int64 {
	h.t.Helper()
	id, err := desk.ClaimNext(h.t.Context(), filter, step)
	h.Must(err)
	return id
}

func (h *hub) history(ref string) []steward.Revision {
	h.t.Helper()
	revisions, err := h.desk.History(h.t.Context(), ref, steward.Page{})
	h.Must(err)
	return revisions
}

func TestStewardsInSeparateProcessesAreNeverHandedOneTask(t *testing.T) {
	h := newQueue(t)
	handed := make([]int64, len(families)+2)
	var stewards sync.WaitGroup
	for i := range handed {
		desk := hubtest.Open(t, h.Dir).Desk()
		desk.Actor = strconv.Itoa(i)
		stewards.Go(func() {
			var err error
			if handed[i], err = desk.ClaimNext(t.Context(), steward.TaskFilter{}, steward.Step{}); err != nil {
				t.Error(err)
			}
		})
	}
	stewards.Wait()
	slices.Sort(handed)
	hubtest.Lists(t, handed, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8)
}

func TestAClaimLapsesAndAnAssignmentDoesNot(t *testing.T) {
	h := newQueue(t)
	ctx, ada, bo := t.Context(), h.as("ada"), h.as("bo")
	_, err := ada.Claim(ctx, 1)
	h.Must(err)
	_, err = ada.Assign(ctx, steward.Assignment{Tasks: []int64{2, 3}, Steward: "Cy"})
	h.Must(err)
	hubtest.Refused(t, "ada has task 1")(bo.Claim(ctx, 4, 1))
	hubtest.Refused(t, "ada has task 1")(bo.Accept(ctx, 1, 0))
	hubtest.Refused(t, "Cy has task 2")(bo.Assign(ctx, steward.Assignment{Tasks: []int64{2}}))
	hubtest.Lists(t, h.taskIDs(bo, steward.TaskFilter{Steward: steward.Nobody}), 4, 5, 6, 7, 8)
	hubtest.Lists(t, h.taskIDs(h.as("cy"), steward.TaskFilter{Steward: steward.Me}), 2, 3)

	bo.Now = func() time.Time { return h.Now().Add(steward.ClaimLasts + time.Minute) }
	hubtest.Equal(t, h.next(bo, steward.TaskFilter{}, steward.Step{}), 1)
	hubtest.Equal(t, h.next(bo, steward.TaskFilter{}, steward.Step{From: 1}), 4)
	_, err = bo.Assign(ctx, steward.Assignment{Tasks: []int64{2}, Steward: steward.Me, Take: true})
	h.Must(err)
	hubtest.Lists(t, h.taskIDs(bo, steward.TaskFilter{Steward: steward.Me}), 2, 4)
	h.done(bo.Reject(ctx, 2, 0))
}

func TestNextFollowsTheListFromATaskThatHasBeenDecided(t *testing.T) {
	h := newQueue(t)
	newest := steward.TaskFilter{Order: steward.NewestFirst}
	h.done(h.desk.Reject(t.Context(), 5, 0))
	hubtest.Equal(t, h.next(h.desk, newest, steward.Step{From: 5}), 4)
	hubtest.Equal(t, h.next(h.desk, newest, steward.Step{From: 4, Back: true}), 6)
	hubtest.Equal(t, h.next(h.desk, newest, steward.Step{From: 1}), 8)
	hubtest.Lists(t, h.taskIDs(h.desk, newest), 8, 7, 6, 4, 3, 2, 1)
	hubtest.Lists(t, h.taskIDs(h.desk, steward.TaskFilter{Text: "costa", Object: "HCP", Rule: "name", Job: 2}), 3)
	hubtest.Equal(t, len(h.taskIDs(h.desk, steward.TaskFilter{Kind: steward.KindSplit})), 0)
}

func TestSeveralTasksAreDecidedAndUndoneAsOne(t *testing.T) {
	h := newQueue(t)
	ctx := t.Context()
	_, err := h.as("bo").Claim(ctx, 3)
	h.Must(err)
	hubtest.Refused(t, "bo has task 3")(h.desk.AcceptAll(ctx, steward.Choice{Task: 1}, steward.Choice{Task: 3}))
	hubtest.Equal(t, len(h.suspects()), len(families))

	outcome := h.done(h.desk.AcceptAll(ctx, steward.Choice{Task: 1}, steward.Choice{Task: 2}, steward.Choice{Task: 4}))
	hubtest.Equal(t, h.vid("web:HCP:4"), h.vid("crm:HCP:4"))
	hubtest.Lists(t, h.taskIDs(h.desk, steward.TaskFilter{}), 3, 5, 6, 7, 8)
	_, err = undo.Decision(ctx, h.desk, outcome.Revision)
	h.Must(err)
	hubtest.Lists(t, h.taskIDs(h.desk, steward.TaskFilter{}), 1, 2, 3, 4, 5, 6, 7, 8)
	hubtest.Refused(t, "not a steward's change")(undo.Decision(ctx, h.desk, 1))
}

func TestATaskWhoseRecordAnEarlierOneMergedIsLeft(t *testing.T) {
	h := newQueue(t)
	h.load("claims", "1,Bea,Abara")
	outcome := h.done(h.desk.AcceptAll(t.Context(), steward.Choice{Task: 1}, steward.Choice{Task: 9}))
	hubtest.Lists(t, outcome.Skipped, 9)
	hubtest.Lists(t, h.taskIDs(h.desk, steward.TaskFilter{Text: "abara"}), 9)
}

func TestHistoryHasEachDecisionWithTheOtherRecordAndTheReason(t *testing.T) {
	h := newQueue(t)
	ctx, ada := t.Context(), h.as("ada")
	ada.Note = "They are twins"
	rejection := h.done(ada.Reject(ctx, 1, 0)).Revision
	_, err := undo.Decision(ctx, h.as("bo"), rejection)
	h.Must(err)
	ada.Note = ""
	h.done(ada.Accept(ctx, 1, 0))
	h.done(ada.Unmerge(ctx, "crm:HCP:1", "web:HCP:1"))
	for ref, other := range map[string]string{"crm:HCP:1": "web:HCP:1", "web:HCP:1": "crm:HCP:1"} {
		var got []string
		for _, r := range h.history(ref)[:4] {
			got = append(got, fmt.Sprint(r.Action, " ", r.Actor, " ", r.Others[0].Keys, r.Undoable, r.Note))
		}
		hubtest.Lists(t, got, "unmerge ada ["+other+"] true", "accept ada ["+other+"] true",
			"undo bo ["+other+"] false", "reject ada ["+other+"] falseThey are twins")
	}
}

func TestAnErasureTakesTheReasonsThatMayNameThePerson(t *testing.T) {
	h := newQueue(t)
	ctx, ada := t.Context(), h.as("ada")
	for id, note := range map[int64]string{1: "She has moved", 2: "Married to Ann Abara", 3: "Another town"} {
		ada.Note = note
		h.done(ada.Reject(ctx, id, 0))
	}
	_, err := erasure.Erase(ctx, h.desk, "crm:HCP:1")
	h.Must(err)
	hubtest.Equal(t, h.history("web:HCP:1")[0].Action, "load")
	hubtest.Equal(t, h.history("web:HCP:2")[0].Note, "")
	hubtest.Equal(t, h.history("web:HCP:3")[0].Note, "Another town")
}

func TestACautiousDeskAsksBeforeALikelyMistake(t *testing.T) {
	h := newHub(t)
	h.load("crm", "1,Ann,Abara,1003000126", "2,Bob,Bello,1417956202", "3,Cy,Costa")
	h.desk.Cautious = true
	hubtest.Refused(t, `"abc" is not an NPI`)(h.set("crm:HCP:3", "npi_num__v=abc"))
	hubtest.Refused(t, "Ann Abara ("+h.vid("crm:HCP:1")+") already has")(h.set("crm:HCP:3", "npi_num__v=1003000126"))
	_, err := h.desk.Merge(t.Context(), "crm:HCP:1", "crm:HCP:2")
	if asked, _ := errors.AsType[steward.WarningsError](err); len(asked.Warnings) != 1 {
		t.Fatalf("merging two NPIs gave %v", err)
	}
	hubtest.Equal(t, h.Head().Commit, 1)
	h.done(h.set("crm:HCP:3", "npi_num__v=1234567893"))
	h.desk.Cautious = false
	hubtest.Contains(t, h.done(h.desk.Merge(t.Context(), "crm:HCP:1", "crm:HCP:2")).Warnings[0], "The NPIs differ")
}

func TestAPreviewSaysWhoKeepsTheVID(t *testing.T) {
	h := newHub(t)
	h.load("crm", "1,Ann,Abara", "2,Bob,Bello")
	h.done(h.desk.Merge(t.Context(), "crm:HCP:1", "crm:HCP:2"))
	for key, want := range map[string]string{
		"crm:HCP:1": "true Bob Bello same, Ann Abara new", "crm:HCP:2": "false Ann Abara same, Bob Bello former",
	} {
		p, err := h.desk.PreviewUnmerge(t.Context(), "crm:HCP:1", key)
		h.Must(err)
		stays, leaves := p.Parts[0], p.Parts[1]
		got := fmt.Sprintf("%t %s %s, %s %s", p.FirstKeyLeaves, stays.Name, stays.Gets, leaves.Name, leaves.Gets)
		hubtest.Equal(t, got, want)
	}
	hubtest.Equal(t, h.Head().Commit, 2)
}

func TestAComparisonPairsChildrenAndNamesEmployers(t *testing.T) {
	h := newHub(t)
	h.loadOrganisations()
	h.load("crm", "1,Ann,Abara,,9 Elm Road,1", "1,Ann,Abara,,12 Main Street,1", "2,Bea,Bello,,12 Main St,2")
	pair, err := h.desk.Compare(t.Context(), "crm:HCP:1", "crm:HCP:2")
	h.Must(err)
	var got []string
	for _, section := range pair.Sections[1:] {
		got = append(got, fmt.Sprintf("%t %q %t", section.Same, section.Fields[0].Values, section.Fields[0].Same))
	}
	hubtest.Lists(t, got, `true ["12 Main Street" "12 Main St"] true`, `false ["9 Elm Road" ""] false`,
		`false ["Lakeside Hospital" "Meridian Group"] false`)
}
