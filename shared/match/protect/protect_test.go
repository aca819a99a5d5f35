package protect_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine"
	"github.com/tributary-mdm/tributary/shared/query"
	"github.com/tributary-mdm/tributary/shared/steward/erasure"
	"github.com/tributary-mdm/tributary/shared/steward/undo"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

func TestAnOptOutThatIsNotOnALiveRecordProtectsThePerson(t *testing.T) {
	for name, c := range map[string]struct {
		system string
		row    row
	}{
		"deleted":             {"crm", zeb.with(state, model.Deleted)},
		"invalid":             {"crm", zeb.with(state, model.Invalid)},
		"deleted with no NPI": {"crm", zeb.with(state, model.Deleted, npi, "")},
		"directory":           {"npi", zeb},
		"bad cell":            {"crm", zeb.with(gender, "??")},
		"rule":                {"crm", zeb.with(gender, "M")},
		"no country":          {"crm", zeb.with(country, "")},
	} {
		forEachFlag(t, name+" first", settings, func(h hub) {
			h.load(c.system, c.row.with(h.flag, "Y"), mei)
			h.load("claims", zeb)
			h.expectProtected()
			h.load(c.system, zeb.with(h.flag, "N"))
			h.expectReleased()
		})
		forEachFlag(t, name+" last", settings, func(h hub) {
			h.load(c.system, c.row, mei)
			h.load("claims", zeb)
			h.sent("delta")
			h.load(c.system, c.row.with(h.flag, "Y"), mei)
			h.expectProtected()
		})
	}
}

func TestARetiredCopyOfThePersonIsProtected(t *testing.T) {
	forEachFlag(t, "", settings, func(h hub) {
		h.load("crm", zeb.with(state, model.Deleted))
		h.load("claims", zeb.with(h.flag, "Y"))
		h.expectProtected()
	})
}

func TestADuplicateThatNoLoadHasMatchedIsProtected(t *testing.T) {
	noDedupe := strings.Replace(settings, "system: crm\n", "system: crm\n    dedupe: false\n", 1)
	twin := zeb.with("id", "9")
	forEachFlag(t, "at once", noDedupe, func(h hub) {
		h.load("crm", zeb.with(h.flag, "Y"), twin, mei)
		h.expectProtected()
		hubtest.Contains(h.t, h.sent("full"), "lindqvist")
		h.load("crm", zeb.with(h.flag, "N"))
		h.expectReleased()
	})
	forEachFlag(t, "later", noDedupe, func(h hub) {
		h.load("crm", zeb, twin, mei)
		h.Must(h.set("crm:HCP:1", "Y"))
		h.expectProtected()
		h.Must(h.set("crm:HCP:9", "N"))
		h.expectReleased()
	})
	noRematch := strings.Replace(settings, "system: crm\n", "system: crm\n    rematch: off\n", 1)
	forEachFlag(t, "once it changes", noRematch, func(h hub) {
		h.load("crm", zeb.with(h.flag, "Y"), row{"id": "9", country: "US"})
		h.load("crm", twin)
		h.expectProtected()
	})
}

func TestAMergeLoserKeepsNothingOfSomeoneWhoWasUnmerged(t *testing.T) {
	forEachFlag(t, "", settings, func(h hub) {
		h.load("claims", mei, mei.with("id", "3", first, "May", last, "Berg", npi, ""))
		h.load("crm", zeb)
		// The better-ranked system's name shows on the record when it loses the second merge.
		h.ok(h.Desk().Merge(h.t.Context(), "claims:HCP:2", "crm:HCP:1"))
		h.ok(h.Desk().Merge(h.t.Context(), "claims:HCP:3", "claims:HCP:2"))
		h.ok(h.Desk().Unmerge(h.t.Context(), "claims:HCP:3", "crm:HCP:1"))
		h.load("crm", zeb.with(h.flag, "Y"))
		h.expectProtected()
	})
}

func TestProtectionOutlastsAChangeOfValues(t *testing.T) {
	forEachFlag(t, "", settings+byRules, func(h hub) {
		h.load("npi", zeb.with(h.flag, "Y"))
		h.load("claims", zeb)
		h.load("npi", zeb.with(npi, "", last, "Other"))
		h.Must(h.set("claims:HCP:1", "Y"))
		h.ok(h.Desk().Withdraw(h.t.Context(), "claims:HCP:1", h.flag))
		h.expectProtected()
	})
}

func TestOnlyALaterNEndsAnOptOut(t *testing.T) {
	withDefault := "{object: hcp, from: P, key: id, defaults: {data_privacy_opt_out__v: N, data_privacy_opt_out__c: N}}"
	for name, yaml := range map[string]string{
		"no default":   settings,
		"default of N": strings.Replace(settings, "{object: hcp, from: P, key: id}", withDefault, 1),
	} {
		forEachFlag(t, name, yaml, func(h hub) {
			yes, no := zeb.with(h.flag, "Y"), zeb.with(h.flag, "N")
			for _, rows := range [][]row{
				{yes, zeb}, {zeb.with(h.flag, "")}, {zeb}, {yes, no}, {no, yes.with(gender, "??")}, {no.with(gender, "??"), mei},
			} {
				h.load("crm", rows...)
				h.load("claims", no)
				h.expectProtected()
			}
			h.load("crm", no)
			h.expectReleased()
		})
	}
}

func TestADefaultOfNStillFillsBlanks(t *testing.T) {
	yaml := strings.Replace(settings, "key: id}", "key: id, defaults: {data_privacy_opt_out__v: N}}", 1)
	h := newHub(t, yaml, model.OptOut)
	h.load("crm", zeb.with(h.flag, ""))
	hubtest.Equal(t, h.Records("hcp")[0].Master.Value(h.flag), "N")
}

func TestALaterFileOfTheSameJobEndsAnOptOut(t *testing.T) {
	forEachFlag(t, "", settings, func(h hub) {
		h.Put("inbound/crm/people_1.csv", csvOf([]row{zeb.with(h.flag, "Y"), zeb.with(h.flag, "Y", gender, "??")}))
		h.Put("inbound/crm/people_2.csv", csvOf([]row{zeb.with(h.flag, "N")}))
		h.Run("crm")
		h.expectReleased()
	})
}

func TestARefusedFeedStillOptsOut(t *testing.T) {
	for name, bad := range map[string]row{
		"known key": zeb.with(gender, "??"),
		"new key":   zeb.with("id", "9", gender, "??"),
		"misfit":    zeb.with("postal_code__v", "45402,stray"),
		"no key":    zeb.with("id", ""),
	} {
		forEachFlag(t, name, settings, func(h hub) {
			h.load("crm", zeb, mei)
			refused := h.load("crm", bad.with(h.flag, "Y"))
			hubtest.Equal(h.t, refused.Status, job.Failed)
			hubtest.Contains(h.t, refused.Error, "opt-outs count all the same")
			h.expectProtected()
			revision := h.Head().Commit
			h.load("crm", bad.with(h.flag, "Y"))
			hubtest.Equal(h.t, h.Head().Commit, revision)
			// A row that does not fit its header may be read with more than one key.
			hubtest.Equal(h.t, h.undo(refused, undo.ReverseOptOuts).OptOutsReversed > 0, true)
			h.expectReleased()
		})
	}
}

func TestASkippedRowStillOptsOut(t *testing.T) {
	forEachFlag(t, "", strings.Replace(settings, "system: crm\n", "system: crm\n    unmatched: skip\n", 1), func(h hub) {
		h.load("crm", zeb.with(h.flag, "Y"))
		h.load("claims", zeb)
		h.expectProtected()
	})
}

func TestUndoKeepsOptOutsUnlessAskedNotTo(t *testing.T) {
	for name, earlier := range map[string]struct {
		system string
		row    row
	}{"known key": {"crm", zeb}, "new key": {"claims", zeb}, "new record": {"crm", mei}} {
		forEachFlag(t, name+" kept", settings, func(h hub) {
			h.load(earlier.system, earlier.row)
			bad := h.load("crm", zeb.with(h.flag, "Y"))
			hubtest.Equal(h.t, h.undo(bad).OptOutsKept, 1)
			h.load("claims", zeb)
			h.expectProtected()
			hubtest.Equal(h.t, h.undo(bad, undo.ReverseOptOuts).OptOutsReversed, 1)
			h.expectReleased()
		})
		forEachFlag(t, name+" reversed", settings, func(h hub) {
			h.load(earlier.system, earlier.row)
			h.undo(h.load("crm", zeb.with(h.flag, "Y")), undo.ReverseOptOuts)
			h.load("claims", zeb)
			h.expectReleased()
		})
	}
}

func TestAKeptOptOutOutlastsTheUndoOfAnEarlierLoad(t *testing.T) {
	forEachFlag(t, "", settings, func(h hub) {
		added := h.load("crm", zeb)
		h.undo(h.load("crm", zeb.with(h.flag, "Y")))
		h.undo(added, undo.ReverseOptOuts)
		h.load("crm", zeb)
		h.expectProtected()
	})
}

func TestInheritedProtectionDoesNotKeepALoadFromBeingUndone(t *testing.T) {
	forEachFlag(t, "", settings, func(h hub) {
		added := h.load("claims", zeb)
		h.load("npi", zeb.with(h.flag, "Y"))
		hubtest.Equal(h.t, h.undo(added).Removed, 1)
	})
}

func TestASuspectIsProtectedUntilItIsRejected(t *testing.T) {
	for _, system := range []string{"crm", "claims"} {
		forEachFlag(t, system+" opts out", settings+byRules, func(h hub) {
			h.load("crm", zeb)
			h.load("claims", zeb.with(npi, ""))
			h.expectReleased()
			h.load(system, row{"id": "1", h.flag: "Y"})
			file := map[string]string{model.OptOut: "removed.csv", model.CustomerOptOut: "hcp.csv"}[h.flag]
			hubtest.Equal(h.t, len(h.Rows(h.Outputs(h.Run("delta"))[file])), 2)
			h.expectProtected()
			rejection, err := h.Desk().Reject(h.t.Context(), 1, 0)
			h.Must(err)
			h.expectReleased()
			h.ok(undo.Revision(h.t.Context(), h.Desk(), rejection.Revision))
			h.expectProtected()
		})
	}
}

func TestAStewardCanLiftOnlyADoubtfulLink(t *testing.T) {
	forEachFlag(t, "doubtful", settings+byRules, func(h hub) {
		h.load("npi", zeb.with(h.flag, "Y"))
		h.load("claims", zeb.with(npi, ""))
		h.expectProtected()
		h.Must(h.set("claims:HCP:1", "N"))
		h.expectReleased()
	})
	forEachFlag(t, "sure", settings+byRules, func(h hub) {
		h.load("crm", zeb.with(h.flag, "Y", state, model.Deleted))
		h.load("claims", zeb)
		h.Must(h.set("claims:HCP:1", "N"))
		h.expectProtected()
	})
}

func TestAStewardsOptOutGoesWithBothHalvesOfAnUnmerge(t *testing.T) {
	forEachFlag(t, "", settings, func(h hub) {
		h.load("crm", zeb)
		h.load("claims", zeb)
		h.Must(h.set("crm:HCP:1", "Y"))
		hubtest.Refused(h.t, "blank")(nil, h.set("crm:HCP:1", ""))
		h.ok(h.Desk().Unmerge(h.t.Context(), "crm:HCP:1", "claims:HCP:1"))
		h.expectProtected()
		h.ok(h.Desk().Merge(h.t.Context(), "crm:HCP:1", "claims:HCP:1"))
		h.Must(h.set("crm:HCP:1", "N"))
		h.expectReleased()
	})
}

func TestErasureLiftsNoProtection(t *testing.T) {
	forEachFlag(t, "", settings+byRules, func(h hub) {
		h.load("crm", zeb.with(h.flag, "Y", state, model.Deleted))
		h.load("claims", row{"id": "1", last: "Quixotte", country: "US"})
		h.ok(erasure.Erase(h.t.Context(), h.Desk(), "crm:HCP:1"))
		h.expectProtected()
	})
}

func TestErasureTakesThePersonsNotices(t *testing.T) {
	for _, ref := range []string{"crm:HCP:1", "claims:HCP:1"} {
		h := newHub(t, settings, model.OptOut)
		h.load("crm", zeb.with(h.flag, "Y", gender, "??", npi, ""), mei)
		h.load("claims", zeb)
		h.ok(erasure.Erase(t.Context(), h.Desk(), ref))
		h.load("crm", zeb.with(h.flag, "Y", gender, "??", npi, ""), mei)
		protected, err := h.Head().Protected(t.Context())
		h.Must(err)
		for _, p := range protected {
			if len(p.OptOuts) > 0 && p.OptOuts[0].Notice {
				t.Errorf("erasing %s left the notice %d", ref, p.VID)
			}
		}
		h.expectProtected()
		h.Verify()
	}
}

func TestOnlyKeysThatNameAMaskedPersonAreMasked(t *testing.T) {
	h := newHub(t, settings, model.CustomerOptOut)
	byEmail := zeb.with("id", "zq@example.org")
	h.load("crm", byEmail, zeb.with("id", "ZQUIXOTTE-2"), zeb.with("id", "M17"), mei.with("id", "lindqvist"))
	h.Run("snapshot")
	h.load("crm", byEmail.with(h.flag, "Y", last, "Married"))
	for _, target := range []string{"full", "sql", "tables"} {
		sent := h.sent(target)
		hubtest.Contains(t, sent, "m17", "lindqvist")
		if strings.Contains(sent, "zq@") || strings.Contains(sent, "quixotte") {
			t.Errorf("%s sent a personal key:\n%s", target, sent)
		}
	}
}

func TestKeysFollowAChangeOfMaskedFields(t *testing.T) {
	h := newHub(t, settings, model.CustomerOptOut)
	h.load("crm", zeb.with("id", zeb[npi], h.flag, "Y"))
	hubtest.Contains(t, h.sent("full"), zeb[npi])
	h.Configure(strings.Replace(settings, "fields: {", "fields: {npi_num__v: {masked: true}, ", 1))
	if sent := h.sent("full"); strings.Contains(sent, zeb[npi]) {
		t.Errorf("the NPI has been sent:\n%s", sent)
	}
}

func TestNoRequestNamesAProtectedPerson(t *testing.T) {
	add := row{first: zeb[first], last: zeb[last], npi: zeb[npi], country: "US", "notes": "Dr Quixotte"}
	change := row{"key": "claims:HCP:1", last: "Quixotte-Ames"}
	forEachFlag(t, "", settings, func(h hub) {
		h.load("claims", zeb)
		h.Must(h.submit(add))
		h.Must(h.submit(change))
		h.load("npi", zeb.with(h.flag, "Y"))
		for _, request := range []row{add, change} {
			if err := h.submit(request); (err != nil) != (h.flag == model.OptOut) {
				h.t.Errorf("submitting gave %v", err)
			}
		}
		if sent := h.sent("requests"); strings.Contains(sent, "quixotte") {
			h.t.Fatalf("the person has been sent:\n%s", sent)
		}
		if h.flag == model.OptOut {
			h.load("npi", zeb.with(h.flag, "N"))
			hubtest.Contains(h.t, h.sent("requests"), "dr quixotte", "quixotte-ames")
		}
	})
}

func TestAnalystsSeeWhatATargetSees(t *testing.T) {
	forEachFlag(t, "", settings, func(h hub) {
		h.load("claims", zeb, mei)
		h.Run("snapshot")
		h.publish()
		hubtest.Contains(h.t, h.analystsFiles(), "Quixotte")
		h.load("npi", zeb.with(h.flag, "Y"))
		catalog := h.publish()
		if text := h.analystsFiles(); strings.Contains(text, "Quixotte") || strings.Contains(text, zeb[email]) {
			h.t.Errorf("the files that analysts may read have the person:\n%s", text)
		}
		for _, table := range []string{"hcp", "kept__ct"} {
			sql := "SELECT 1 AS one FROM " + table + " WHERE last_name__v IN ('Quixotte', 'Lindqvist')"
			request := sqlengine.Request{ID: table, SQL: sql, Sources: catalog.Sources, Views: catalog.Views, Output: table}
			result, err := h.SQL.Run(h.t.Context(), request)
			h.Must(err)
			hubtest.Equal(h.t, result.Rows, 1)
		}
	})
}

// publish does what follows a commit on AWS, and checks that the views read only what analysts may.
func (h hub) publish() query.Catalog {
	h.t.Helper()
	catalog, err := query.CatalogOf(h.t.Context(), h.Head())
	h.Must(err)
	h.Must(catalog.DeleteOtherCopies(h.t.Context(), h.Data, h.Now()))
	for _, source := range catalog.Sources {
		for _, file := range source.Files {
			hubtest.Equal(h.t, strings.HasPrefix(file, query.CopiesRoot), true)
		}
	}
	return catalog
}

// analystsFiles returns all the text in the files that analysts may read.
func (h hub) analystsFiles() string {
	h.t.Helper()
	stored, err := h.Data.List(h.t.Context(), query.CopiesRoot)
	h.Must(err)
	var all strings.Builder
	for _, file := range stored {
		h.Must(column.Each(h.t.Context(), h.Data, file.Key, nil, func(batch *column.Batch) error {
			for _, c := range batch.Columns {
				for row := range batch.Rows {
					all.WriteString(c.Text.At(row) + " ")
				}
			}
			return nil
		}))
	}
	return all.String()
}

func TestErasureFindsANameThatAWrongMergeLeftInATable(t *testing.T) {
	h := newHub(t, settings, model.OptOut)
	h.load("claims", mei, row{"id": "3", first: zeb[first], last: zeb[last], npi: "1234567893", country: "US"})
	h.load("crm", zeb)
	h.ok(h.Desk().Merge(t.Context(), "claims:HCP:2", "crm:HCP:1"))
	h.Run("snapshot")
	h.ok(h.Desk().Unmerge(t.Context(), "claims:HCP:2", "crm:HCP:1"))
	h.ok(erasure.Erase(t.Context(), h.Desk(), "crm:HCP:1"))
	kept := h.Rows(h.Outputs(h.Run("tables"))["kept.csv"])
	hubtest.Equal(t, len(kept), 1)
	hubtest.Equal(t, kept[0][npi], "1234567893")
	h.Verify()
}

// The sample was written by the last build of format 1. It has a record each that matches a
// deleted opt-out, matches a directory's, is a suspect of one, and is masked under its email address.
func TestAHubInFormat1IsProtectedAsSoonAsItOpens(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, ".tributary"), os.DirFS("testdata/format-1")); err != nil {
		t.Fatal(err)
	}
	h := hub{Hub: hubtest.Open(t, dir), t: t}
	stored, err := h.Master(h.Configure(settings + byRules)).Head(t.Context())
	h.Must(err)
	catalog, err := query.CatalogOf(t.Context(), stored)
	h.Must(err)
	hubtest.Equal(t, len(catalog.Tables), 0)
	h.Verify()
	delta := h.Outputs(h.Run("delta"))
	hubtest.Equal(t, len(h.Rows(delta["removed.csv"])), 3)
	hubtest.Equal(t, h.Rows(delta["customkey.csv"])[0][model.KeyValue], "Data Privacy")
	sent := h.sent("full")
	hubtest.Contains(t, sent, "lindqvist")
	for _, word := range []string{"quixotte", "okafor", "haddad", "varga"} {
		if strings.Contains(sent, word) {
			t.Errorf("%s has been sent", word)
		}
	}
	h.Verify()
}
