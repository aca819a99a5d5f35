// Package erasure removes people who ask to be forgotten from the hub, its history and its reports.
package erasure

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/load/table"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/steward/dcr"
	"github.com/tributary-mdm/tributary/shared/steward/upkeep"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Result says what Erase did.
type Result struct {
	// Revision is 0 if the record had already been erased.
	Revision int64 `json:"revision"`
	// VIDs are the record, the person's other records, and their merge losers.
	VIDs []string `json:"vids"`
	// Similar lists the records that stay, but may be the person's too.
	Similar []Similar `json:"similar"`
	// Scrubbed lists the logs and rejected-row files from which rows were removed.
	Scrubbed []string `json:"scrubbed"`
	// Remaining is where the record may still be.
	Remaining Remaining `json:"cannot_recall"`
}

// Remaining lists the places that the hub cannot take a record back from.
type Remaining struct {
	// Packages are the files that targets have written since the record was added.
	Packages []string `json:"packages"`
	Tables   []string `json:"tables"`
	// Uploads are the inbound folders of the record's sources.
	Uploads []string `json:"uploads"`
}

// Erase removes a record, and the person's others, from the store, its history,
// the suspects and the reports, and keeps loads from adding them again. It cannot
// be undone. If it is interrupted, asking again finishes it.
func Erase(ctx context.Context, d steward.Desk, ref string) (*Result, error) {
	e := &eraser{Desk: d, Result: Result{
		VIDs: []string{}, Similar: []Similar{}, Scrubbed: []string{},
		Remaining: Remaining{Packages: []string{}, Tables: []string{}, Uploads: []string{}},
	}}
	var err error
	e.Revision, err = d.Commit(ctx, master.ActionErase, func(draft *master.Draft, _ *master.Author) error {
		return e.remove(ctx, draft, ref)
	})
	if err != nil {
		return nil, err
	}
	if err := errors.Join(d.WithHub(ctx, e.purge), e.listRemaining(ctx)); err != nil {
		return nil, fmt.Errorf("the record has left the hub, but its old files may remain; "+
			"run the same command again: %w", err)
	}
	return &e.Result, nil
}

type eraser struct {
	steward.Desk
	Result
	// since is when the record was added, and systems those that sent it. Both
	// are zero when an earlier erasure is being finished.
	since   time.Time
	systems map[string]bool
}

func (e *eraser) remove(ctx context.Context, draft *master.Draft, ref string) error {
	erased, err := draft.Erased(ctx)
	if err != nil {
		return err
	}
	if vid := erasedAs(erased, ref); vid != 0 {
		e.VIDs = append(e.VIDs, record.VIDText(vid))
		return nil
	}
	queue, err := suspect.Load(ctx, draft.Snapshot)
	if err != nil {
		return err
	}
	found, err := findSubject(ctx, draft.Snapshot, queue, ref)
	if err != nil {
		return err
	}
	traces, err := found.traces(ctx, draft.Snapshot)
	if err != nil {
		return err
	}
	// Reports go first, because only the record can say what to look for.
	if err := e.scrub(ctx, traces); err != nil {
		return err
	}
	if err := found.scrubTables(ctx, e.Ports, draft.Snapshot, traces); err != nil {
		return err
	}
	if err := found.clearFormerCompany(ctx, draft); err != nil {
		return err
	}
	e.noteOrigins(found)
	if e.Similar, err = found.protectSimilar(ctx, draft, queue); err != nil {
		return err
	}
	object := found.record.Object.Name
	erased.SetRevision(object, draft.Number())
	erased.AddPerson(found.record.VID, object, found.person)
	for _, entity := range found.entities {
		erased.AddEntity(found.record.VID, entity)
	}
	queue.Forget(func(vid int64) bool { return found.entities[vid] != nil })
	queue.ForgetKeys(func(key record.Key) bool { return erased.Key(key) != 0 })
	return errors.Join(
		queue.Save(ctx, draft),
		dcr.Forget(ctx, draft, found.vids(), traces.in),
		steward.ForgetInJournal(ctx, draft, found.vids(), traces.in),
		draft.SetErased(ctx, erased),
		draft.Erase(ctx, object, found.vids()))
}

// Preview returns the hub's live records that Erase would remove.
func Preview(ctx context.Context, d steward.Desk, ref string) ([]steward.Summary, error) {
	head, err := d.Current(ctx, d.Config)
	if err != nil {
		return nil, err
	}
	queue, err := suspect.Load(ctx, head)
	if err != nil {
		return nil, err
	}
	found, err := findSubject(ctx, head, queue, ref)
	if err != nil {
		return nil, err
	}
	var summaries []steward.Summary
	for _, e := range found.sorted() {
		if e.InHub() && e.MergedInto == 0 {
			summaries = append(summaries, steward.SummaryOf(e))
		}
	}
	return summaries, nil
}

// erasedAs returns the VID of the erased record that a reference named, or 0.
func erasedAs(erased master.Erased, ref string) int64 {
	ref = strings.TrimSpace(ref)
	if key, err := record.ParseKey(ref); err == nil {
		return erased.Key(key)
	}
	vid, _ := steward.ParseVID(ref)
	return erased.VID(vid)
}

func (e *eraser) scrub(ctx context.Context, traces *traces) error {
	jobs, err := job.List(ctx, e.State, job.Page{})
	if err := errors.Join(err, refuseIfRunning(jobs)); err != nil {
		return err
	}
	reports, err := upkeep.Reports(ctx, e.Exchange)
	if err != nil {
		return err
	}
	if e.Scrubbed, err = traces.scrubReports(ctx, e.Exchange, reports); err != nil {
		return err
	}
	return traces.scrubJobs(ctx, e.State, jobs)
}

// noteOrigins records what is erased, and since when and from which systems the hub has had it.
func (e *eraser) noteOrigins(found *subject) {
	created := found.record.Master.Created
	e.systems = map[string]bool{}
	for _, entity := range found.sorted() {
		e.VIDs = append(e.VIDs, record.VIDText(entity.VID))
		if entity.InHub() {
			created = min(created, entity.Master.Created)
		}
		for _, c := range slices.Concat(entity.Sources, entity.ChildSources) {
			e.systems[c.System] = true
			if c.KeyStamp.Created != 0 {
				created = min(created, c.KeyStamp.Created)
			}
		}
	}
	e.since = time.UnixMilli(created)
}

// purge deletes, without the usual grace, every old file that could hold an erased record.
func (e *eraser) purge(ctx context.Context) error {
	head, err := e.Master(e.Config).Head(ctx)
	if err != nil {
		return err
	}
	garbage, err := head.Purge(ctx)
	if err != nil {
		return err
	}
	if err := upkeep.Delete(ctx, e.Data, garbage); err != nil {
		return err
	}
	// Listed first, so that a job which starts meanwhile keeps its files.
	staged, stagedErr := e.Data.List(ctx, staging.Root)
	spilled, spilledErr := e.Data.List(ctx, sqlengine.Spill)
	results, resultsErr := table.Unused(ctx, e.Ports)
	active, activeErr := job.Active(ctx, e.State)
	if err := errors.Join(stagedErr, spilledErr, resultsErr, activeErr, refuseIfRunning(active)); err != nil {
		return err
	}
	return upkeep.Delete(ctx, e.Data, slices.Concat(staged, spilled, results))
}

var errJobRunning = errors.New("may still write the record out: try again when it has ended")

func refuseIfRunning(jobs []*job.Job) error {
	if at := slices.IndexFunc(jobs, func(j *job.Job) bool { return !j.Status.Ended() }); at >= 0 {
		return fmt.Errorf("job %d (%s) is running, and %w", jobs[at].ID, jobs[at].Subscription, errJobRunning)
	}
	return nil
}

func (e *eraser) listRemaining(ctx context.Context) error {
	jobs, jobsErr := job.List(ctx, e.State, job.Page{})
	for _, j := range slices.Backward(jobs) {
		if j.Kind == config.KindTarget && !j.Ended.Before(e.since) {
			e.Remaining.Packages = append(e.Remaining.Packages, j.Files...)
		}
	}
	tables, tablesErr := table.List(ctx, e.State)
	for _, t := range tables {
		e.Remaining.Tables = append(e.Remaining.Tables, t.Name)
	}
	folders := map[string]bool{}
	for _, source := range e.Config.Sources {
		if e.systems == nil || e.systems[source.System] {
			folders[source.Folder] = true
		}
	}
	e.Remaining.Uploads = append(e.Remaining.Uploads, slices.Sorted(maps.Keys(folders))...)
	return errors.Join(jobsErr, tablesErr)
}

// Readmit lets loads add an erased record again, given its VID or one of its
// keys. It restores nothing, and returns the revision.
func Readmit(ctx context.Context, d steward.Desk, ref string) (int64, error) {
	return d.Commit(ctx, "readmit", func(draft *master.Draft, _ *master.Author) error {
		erased, err := draft.Erased(ctx)
		if err != nil {
			return err
		}
		record := erasedAs(erased, ref)
		if record == 0 {
			return fmt.Errorf("no erased record had the VID or key %.80q", ref)
		}
		erased.Readmit(record)
		return draft.SetErased(ctx, erased)
	})
}
