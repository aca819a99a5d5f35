package erasure_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/port/files"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/steward/erasure"
	"github.com/tributary-mdm/tributary/shared/steward/undo"
	"github.com/tributary-mdm/tributary/shared/steward/upkeep"
	"github.com/tributary-mdm/tributary/shared/testkit/doctorhub"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

// mentions lists the files of the data store and the reports that have any of the words.
func mentions(h doctorhub.Hub, words ...string) (keys []string) {
	stored, err := h.Data.List(h.T.Context(), "")
	h.Must(err)
	texts := map[string]string{}
	for _, f := range stored {
		content, err := files.ReadBytes(h.T.Context(), h.Data, f.Key)
		h.Must(err)
		texts[f.Key] = string(content)
		if path.Ext(f.Key) == ".parquet" {
			batch, err := column.Load(h.T.Context(), h.Data, f.Key, nil)
			h.Must(err)
			for _, c := range batch.Columns {
				if c.Text != nil {
					texts[f.Key] += string(c.Text.Data)
				}
			}
		}
	}
	jobs, err := job.List(h.T.Context(), h.State, job.Page{})
	h.Must(err)
	for _, j := range jobs {
		texts[fmt.Sprint("job ", j.ID)] = j.Error
		if j.Subscription != "delta" {
			maps.Copy(texts, h.Outputs(j))
		}
	}
	for key, text := range texts {
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) }) {
			keys = append(keys, key)
		}
	}
	return keys
}

func TestEraseLeavesNoTrace(t *testing.T) {
	h, ctx := doctorhub.New(t), t.Context()
	h.Load("crm", doctorhub.Mei)
	h.Run("delta")
	// Enough others that the person's old versions stay in a base part.
	var others []string
	for i := range 30 {
		others = append(others, fmt.Sprintf("x%d,Other,Name%[1]d", i))
	}
	crowd := h.Load("crm", append(others, "1,Roberto,Okafor,,9 Ash St", "7,Bobby,Okafor-Li,,1 Elm St")...)
	h.Load("crm", doctorhub.Robert)
	h.Load("npi", "N,Robert,Okafor,1003000126,4 Fir St")
	h.Load("claims", "A,Bob,Okafor,1003000126,1 Elm St", "B,Robin,Okafor", "C,May,Berg,,,bad", "A,,,,5 Yew St,bad")
	h.Put("inbound/claims/people.csv", "id,gender__v\nA,Robert Okafor\n")
	h.RunWith("claims", job.Options{}, job.Failed)
	// A mistaken merge leaves the person's values in another record's history.
	h.OK(h.Desk().Merge(ctx, "crm:HCP:2", "crm:HCP:7"))
	h.OK(h.Desk().Unmerge(ctx, "crm:HCP:2", "crm:HCP:7"))
	h.OK(h.Desk().Merge(ctx, doctorhub.RobertKey, "crm:HCP:7"))
	sent := h.Run("delta")
	profile, err := h.Desk().Show(ctx, doctorhub.RobertKey)
	h.Must(err)

	result := h.Erase("crm:HCP:7")
	hubtest.Equal(t, mentions(h, "Robert", "Bob", "1003000126", "Okafor-Li", "Elm St", "Ash St", "Fir St", "Yew St"), nil)
	uploads := []string{"inbound/claims", "inbound/crm", "inbound/npi"}
	hubtest.Equal(t, result.Remaining, erasure.Remaining{Packages: sent.Files, Uploads: uploads})
	if len(mentions(h, "Berg")) == 0 {
		t.Error("someone else's rejected row was removed")
	}
	hubtest.Equal(t, h.Suspects(), 0)
	removed := h.Delta("removed.csv", "vid__v")
	if len(removed) != 2 || !slices.Contains(removed, strconv.FormatInt(profile.VID, 10)) {
		t.Errorf("the delta removes %q, want the record and its merge loser", removed)
	}

	// Other records keep their history, and earlier loads can still be undone.
	revisions, err := h.Desk().History(ctx, "crm:HCP:2", steward.Page{})
	h.Must(err)
	hubtest.Equal(t, len(revisions), 3)
	h.OK(h.Undo(crowd))
	h.Wait(2 * doctorhub.Day)
	h.Sweep()
	h.Expect("Mei, 2 Oak St", "Robin")
}

func TestEraseClearsAMergeLoserThatOnceShowedThePerson(t *testing.T) {
	h := doctorhub.New(t)
	h.Load("crm", doctorhub.Robert, doctorhub.Mei)
	h.Load("claims", "A,Robert,Okafor,1003000126")
	h.OK(h.Desk().Merge(t.Context(), "crm:HCP:2", doctorhub.RobertKey))
	h.Load("crm", "3,Ines,Varga")
	h.OK(h.Desk().Merge(t.Context(), "crm:HCP:3", "crm:HCP:2"))
	h.OK(h.Desk().Unmerge(t.Context(), "crm:HCP:3", doctorhub.RobertKey, "claims:HCP:A"))
	h.Erase(doctorhub.RobertKey)
	hubtest.Equal(t, mentions(h, "Okafor", "1003000126"), nil)
	h.Verify()
}

func TestLoadsDoNotBringTheErasedBack(t *testing.T) {
	h := doctorhub.New(t)
	h.Load("crm", doctorhub.Robert, doctorhub.Mei)
	h.Erase(doctorhub.RobertKey)
	for system, row := range map[string]string{
		"crm": "1,Robert,Okafor,,1 Elm St", "claims": "A,Bob,Okafor,1003000126", "npi": doctorhub.Robert,
	} {
		j := h.Load(system, row)
		hubtest.Equal(t, []int64{j.Rows.Rejected, j.Objects["hcp"].Skipped}, []int64{0, 1})
	}
	h.Expect("Mei, 2 Oak St")
	hubtest.Equal(t, mentions(h, "Okafor"), nil)

	h.OK(erasure.Readmit(t.Context(), h.Desk(), doctorhub.RobertKey))
	h.Load("claims", "A,Bob,Okafor,1003000126")
	h.Expect("Bob", "Mei, 2 Oak St")
}

func TestAPlaceholderOrSharedNPIBlocksNobody(t *testing.T) {
	h := doctorhub.New(t)
	h.Load("crm", "1,Ed,Brandt,0000000000", doctorhub.Mei)
	h.Load("claims", "A,Lu,Farouk,1417956202")
	h.OK(h.Desk().Set(t.Context(), doctorhub.RobertKey, steward.Correction{Field: "npi_num__v", Value: "1417956202"}))
	h.Erase(doctorhub.RobertKey)
	h.Load("claims", "B,Hana,Villalobos,0000000000", "C,Mei,Lindqvist,1417956202")
	h.OK(h.Desk().Show(t.Context(), "claims:HCP:B"))
	h.OK(h.Desk().Show(t.Context(), "claims:HCP:C"))
}

type undeletable struct{ files.Store }

func (undeletable) Delete(context.Context, string) error { return errors.New("access denied") }

func TestAnInterruptedErasureIsFinishedByAskingAgain(t *testing.T) {
	h := doctorhub.New(t)
	h.Load("crm", doctorhub.Robert, doctorhub.Mei)
	broken := h.Desk()
	broken.Data = undeletable{broken.Data}
	hubtest.Refused(t, "run the same command again")(erasure.Erase(t.Context(), broken, doctorhub.RobertKey))
	h.Expect("Mei, 2 Oak St")
	hubtest.Equal(t, h.Erase(doctorhub.RobertKey).Revision, 0)
	hubtest.Equal(t, mentions(h, "Okafor"), nil)
	h.Expect("Mei, 2 Oak St")
}

func TestEraseIsRefusedWhileAJobRuns(t *testing.T) {
	h := doctorhub.New(t)
	h.Load("crm", doctorhub.Robert)
	eraseMeanwhile := func(ctx context.Context, _ *job.Run) (job.Next, error) {
		hubtest.Refused(t, "job 2 (delta) is running")(erasure.Erase(ctx, h.Desk(), doctorhub.RobertKey))
		return job.Continue(), nil
	}
	h.Pipeline.Stages[config.KindTarget] = []job.Stage{{Name: "export", Run: eraseMeanwhile}}
	h.Run("delta")
	h.Expect("Robert, 1 Elm St")
}

func TestEraseReachesThoseWhoAreNotInTheHub(t *testing.T) {
	h := doctorhub.New(t)
	h.Load("crm", doctorhub.Mei)
	_, err := undo.Job(t.Context(), h.Desk(), h.Load("crm", doctorhub.Robert))
	h.Must(err)
	h.Load("npi", "N,Ines,Varga,1234567893,4 Fir St")
	h.Erase(doctorhub.RobertKey)
	h.Erase("npi:HCP:N")
	h.Load("crm", doctorhub.Robert)
	hubtest.Equal(t, mentions(h, "Okafor", "1 Elm St", "Varga"), nil)
	audit, err := upkeep.Verify(t.Context(), h.Ports, h.Configuration())
	h.Must(err)
	hubtest.Equal(t, audit.Faults, nil)
}
