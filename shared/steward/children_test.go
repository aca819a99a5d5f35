package steward_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/steward/undo"
	"github.com/tributary-mdm/tributary/shared/store/record"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

const (
	lakeside = "crm:HCO:1"
	meridian = "crm:HCO:2"
)

// newPractice has Ann at Lakeside, and Bob with no affiliation.
func newPractice(t *testing.T) *hub {
	h := newHub(t)
	h.desk.Cache = steward.NewCache()
	h.loadOrganisations()
	h.load("crm", "1,Ann,Abara,,,1", "2,Bob,Bello")
	return h
}

func (h *hub) affiliate(ref, parent string) (steward.Outcome, error) {
	return h.desk.AddChild(h.t.Context(), ref, steward.NewChild{Object: "parenthco", Parent: parent})
}

func (h *hub) firstChild(ref string) string {
	return strconv.FormatInt(h.show(ref).Children[0].VID, 10)
}

func (h *hub) doctorsAt(ref string) []string {
	h.t.Helper()
	members, total, err := h.desk.Members(h.t.Context(), ref, "hcp", steward.Page{})
	h.Must(err)
	var names []string
	for _, member := range members {
		names = append(names, member.Name)
	}
	hubtest.Equal(h.t, total, len(names))
	return names
}

func TestAnAddedAffiliationOutlastsLoadsAndFollowsItsParent(t *testing.T) {
	h := newPractice(t)
	h.done(h.affiliate("crm:HCP:2", meridian))
	hubtest.Refused(t, "already has that one")(h.affiliate("crm:HCP:2", meridian))
	h.load("crm", "1,Ann,Abara,,,1", "2,Rob,Bello,,,1")
	hubtest.Equal(t, h.describe("crm:HCP:2"), "Rob Bello [Lakeside Hospital] [Meridian Group, A] crm:HCP:2")

	h.done(h.desk.Merge(t.Context(), lakeside, meridian))
	hubtest.Equal(t, len(h.show("crm:HCP:2").Children), 1)
	h.done(h.desk.Unmerge(t.Context(), lakeside, meridian))
	hubtest.Lists(t, h.doctorsAt(meridian), "Rob Bello")
}

func TestAMoveEndsOneAffiliationWhateverItsSourceSays(t *testing.T) {
	h := newPractice(t)
	old := h.firstChild("crm:HCP:1")
	h.done(h.desk.MoveAffiliation(t.Context(), old, meridian))
	h.load("crm", "1,Anne,Abara,,,1")
	hubtest.Equal(t, h.describe("crm:HCP:1"), "Anne Abara [Lakeside Hospital, I] [Meridian Group, A] crm:HCP:1")
	hubtest.Equal(t, len(h.doctorsAt(lakeside)), 0)
	hubtest.Refused(t, "already ended")(h.desk.EndAffiliation(t.Context(), old))

	added := strconv.FormatInt(h.show("crm:HCP:1").Children[1].VID, 10)
	h.done(h.desk.MoveAffiliation(t.Context(), added, lakeside))
	hubtest.Equal(t, h.describe("crm:HCP:1"), "Anne Abara [Lakeside Hospital, A] [Meridian Group, I] crm:HCP:1")
	h.done(h.desk.EndAffiliation(t.Context(), old))
	hubtest.Equal(t, len(h.doctorsAt(lakeside)), 0)
}

func TestAnAddedChildIsUndoneEvenAfterOtherChanges(t *testing.T) {
	h := newPractice(t)
	street := []steward.Correction{{Field: "address_line_1__v", Value: "9 Elm Road"}}
	address := h.done(h.desk.AddChild(t.Context(), "crm:HCP:2", steward.NewChild{Object: "address", Values: street}))
	affiliation := h.done(h.affiliate("crm:HCP:2", meridian))
	h.load("crm", "2,Rob,Bello")
	hubtest.Equal(t, h.describe("crm:HCP:2"), "Rob Bello [9 Elm Road, A] [Meridian Group, A] crm:HCP:2")
	for _, outcome := range []steward.Outcome{address, affiliation} {
		_, err := undo.Decision(t.Context(), h.desk, outcome.Revision)
		h.Must(err)
	}
	h.Verify()
	hubtest.Equal(t, h.describe("crm:HCP:2"), "Rob Bello crm:HCP:2")
}

func TestAnAddedChildGoesWithItsRecordInAnUnmerge(t *testing.T) {
	h := newPractice(t)
	h.done(h.affiliate("crm:HCP:2", meridian))
	h.done(h.desk.Merge(t.Context(), "crm:HCP:1", "crm:HCP:2"))
	h.done(h.desk.Unmerge(t.Context(), "crm:HCP:1", "crm:HCP:2"))
	hubtest.Lists(t, h.doctorsAt(meridian), "Bob Bello")
}

func TestUndoingALoadKeepsTheRecordThatAStewardAddedAChildTo(t *testing.T) {
	h := newPractice(t)
	load := h.load("web", "7,Cy,Costa")
	h.done(h.affiliate("web:HCP:7", meridian))
	_, err := undo.Job(t.Context(), h.desk, load)
	h.Must(err)
	h.Verify()
	hubtest.Lists(t, h.doctorsAt(meridian), "Cy Costa")
}

func TestTheHierarchyHasEveryAncestorAndNoCycle(t *testing.T) {
	h := newPractice(t)
	h.done(h.affiliate(lakeside, meridian))
	hubtest.Refused(t, "cannot also be above")(h.affiliate(meridian, lakeside))
	hubtest.Refused(t, "its own parent")(h.affiliate(lakeside, lakeside))
	hubtest.Refused(t, "not an organisation")(h.affiliate(lakeside, "crm:HCP:1"))
	for ref, want := range map[string][]string{
		"crm:HCP:1": {"Ann Abara 0 0", "Lakeside Hospital 1 0", "Meridian Group 0 1"},
		meridian:    {"Meridian Group 0 1", "Lakeside Hospital 1 0"},
	} {
		hierarchy, err := h.desk.Hierarchy(t.Context(), ref)
		h.Must(err)
		var got []string
		for _, node := range hierarchy.Nodes {
			got = append(got, fmt.Sprint(node.Name, " ", node.Members["hcp"], node.Members["hco"]))
		}
		hubtest.Equal(t, got, want)
		hubtest.Equal(t, len(hierarchy.Links), len(want)-1)
	}
}

func TestAReaderIsNotToldOfAMemberWhoOptedOut(t *testing.T) {
	h := newPractice(t)
	h.done(h.affiliate("crm:HCP:2", lakeside))
	h.done(h.set("crm:HCP:1", "data_privacy_opt_out__v=Y"))
	hubtest.Lists(t, h.doctorsAt(lakeside), "Ann Abara", "Bob Bello")
	h.desk.Privacy = record.MaskOptOuts
	hubtest.Lists(t, h.doctorsAt(lakeside), "Bob Bello")
}
