package profile

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/export/delta"
	"github.com/tributary-mdm/tributary/shared/export/delta/ledger"
	"github.com/tributary-mdm/tributary/shared/export/render"
	"github.com/tributary-mdm/tributary/shared/export/target"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/table"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// ownPlan is what a job over the hub's own records decides once.
type ownPlan struct {
	Pin   master.Pin
	Index delta.Index
	// Inputs joins each type's delta.HashInputs.
	Inputs string
	// Types are by position in the target's entities.
	Types []ownType
}

// ownType says which entities of a type are sent.
type ownType struct {
	Trust ledger.Trust
	// SendsDue sends those that differ from the ledger.
	SendsDue bool
	// ChangedAfter sends those that a later commit changed.
	ChangedAfter int64
}

// own takes profiles from the hub's records, and keeps ledgers as a delta does.
type own struct {
	*profileJob
	ownPlan
	snapshot *master.Snapshot
	sheets   []*sheet
	// named are the VIDs given with --vids, sorted.
	named []int64

	mu         sync.Mutex
	nextRanges map[int64]delta.Range
}

func (o *own) prepare(ctx context.Context) (result outcome, err error) {
	o.nextRanges = map[int64]delta.Range{}
	o.named = delta.Union(o.Job.Options.VIDs)
	result.Date = o.Job.Started
	for _, entity := range o.target.Entities {
		s, err := newSheet(o.Config, o.target, entity)
		if err != nil {
			return result, err
		}
		o.sheets = append(o.sheets, s)
		result.Definition += delta.HashDefinition(o.Config, s.layout.Target)
	}
	makePlan := func() (ownPlan, error) { return o.plan(ctx, result.Definition) }
	if o.ownPlan, err = job.Decide(ctx, o.Run, decidedOwn, makePlan); err != nil {
		return result, err
	}
	o.snapshot, err = o.Master(o.Config).At(ctx, o.Pin)
	return result, err
}

func (o *own) plan(ctx context.Context, definition string) (p ownPlan, err error) {
	snapshot, err := o.Settled(ctx)
	if err != nil {
		return p, err
	}
	p.Pin = snapshot.Pin
	if p.Index, err = delta.LoadIndex(ctx, o.Data, o.Checkpoint.Index); err != nil {
		return p, err
	}
	for _, s := range o.sheets {
		inputs, err := delta.HashInputs(ctx, o.Run, s.layout, snapshot)
		if err != nil {
			return p, err
		}
		p.Inputs += inputs
		t, err := o.planType(ctx, s.entity, definition, p.Pin.Commit)
		if err != nil {
			return p, err
		}
		p.Types = append(p.Types, t)
	}
	return p, nil
}

func (o *own) planType(ctx context.Context, entityType, definition string, head int64) (t ownType, err error) {
	t = ownType{Trust: o.Checkpoint.Trust(o.Job.Options), SendsDue: true, ChangedAfter: math.MaxInt64}
	switch {
	case o.startsOver(entityType, definition):
		t.Trust.StartOver = true
	case o.dateIsHandWritten(entityType):
		// A date after the last run's asks to pass over what changed before it.
		date := o.LastRuns.dateOf(entityType)
		written := o.Checkpoint.Profiles.Dates[entityType]
		t.SendsDue = len(written) > 0 && date.UnixMilli() <= slices.Max(written)
		t.ChangedAfter, err = o.commitAt(ctx, date, head)
	}
	return t, err
}

// commitAt returns the commit before the first that is later than a date. A
// commit has its job's start time, so they are not quite in order of time.
func (o *own) commitAt(ctx context.Context, date time.Time, head int64) (int64, error) {
	at := head
	for commit, err := range o.Master(o.Config).Log(ctx, 0, head) {
		if err != nil {
			return 0, err
		}
		if commit.Time.After(date) {
			at = commit.Commit - 1
		}
	}
	return at, nil
}

func (o *own) rules() []job.RuleRun {
	var rules []job.RuleRun
	for _, s := range o.sheets {
		for _, rule := range target.RulesOf(s.layout) {
			if !slices.Contains(rules, rule) {
				rules = append(rules, rule)
			}
		}
	}
	return rules
}

// part is one range's share of a file.
type part struct {
	written
	text []byte
}

func (o *own) write(ctx context.Context, position int, out io.Writer) (result written, err error) {
	s := o.sheets[position]
	if err := o.writeHeader(out, s.names()); err != nil {
		return result, err
	}
	lookups := table.ReaderFor(o.Run, o.snapshot).Lookups(ctx)
	comparer := delta.Comparer{
		Baseline: delta.Baseline{Index: o.Index, Inputs: o.Inputs, Trust: o.Types[position].Trust},
		Data:     o.Data,
		Snapshot: o.snapshot,
		Renderer: s.layout.NewRenderer(o.snapshot, render.Options{Now: o.Job.Started, Lookups: lookups, Named: o.named}),
	}
	ranges := o.snapshot.Ranges[s.entity]
	// InOrder has two ranges in hand for each core.
	ctx = o.Within(ctx, 2*render.Memory(ranges))
	err = parallel.InOrder(ctx, len(ranges), func(ctx context.Context, i int) (part, error) {
		return o.exportRange(ctx, comparer, position, ranges[i])
	}, func(p part) error {
		result.rows += p.rows
		result.removed = append(result.removed, p.removed...)
		_, err := out.Write(p.text)
		return err
	})
	return result, err
}

// exportRange encodes a range's entities that are sent, and writes its next ledger.
func (o *own) exportRange(ctx context.Context, comparer delta.Comparer, position int, r master.Range) (part, error) {
	t := o.Types[position]
	known := o.Index.Ranges[r.From]
	next := delta.Range{Ledger: known.Ledger, Job: known.Job, Watermark: o.Pin.Commit}
	candidates := delta.Candidates{
		Range: r, ChangedAfter: min(comparer.Watermark(r), t.ChangedAfter), Also: delta.Within(o.named, r),
	}
	if !comparer.HasAny(candidates) {
		o.setNext(r, next)
		return part{}, nil
	}
	comparison, err := comparer.Compare(ctx, candidates)
	if err != nil {
		return part{}, err
	}
	vids, removed, entries := o.choose(t, r, comparison)
	if next.Ledger, err = comparison.Ledger.Save(ctx, o.Data, delta.LedgerKey(o.Run, r), entries); err != nil {
		return part{}, err
	}
	if len(entries) > 0 {
		next.Job = o.Job.ID
	}
	o.setNext(r, next)
	var text bytes.Buffer
	if len(vids) > 0 {
		w := o.newWriter(&text)
		err = errors.Join(w.Batch(o.sheets[position].rows(comparison.Records, vids)), w.Flush())
	}
	return part{written{rows: int64(len(vids)), removed: removed}, text.Bytes()}, err
}

// choose returns the entities to send and to remove, and the ledger's new entries.
func (o *own) choose(
	t ownType, r master.Range, comparison *delta.Comparison,
) (vids []int64, removed []render.Removal, entries []ledger.Entry) {
	for change := range comparison.Changes(false) {
		entry := change.Is
		switch {
		case change.IsGone() && change.Due:
			removed = append(removed, comparison.Records.RemovalOf(r.Object, entry))
			entry.Job = o.Job.ID
		case !change.IsGone() && o.sends(t, comparison.Records.Entity(entry.Owner), change.Due):
			vids = append(vids, entry.Owner)
			entry.Job = o.Job.ID
		case !change.Due:
			continue
		}
		// A change that a hand-written date passes over counts as sent, by no job.
		entries = append(entries, entry)
	}
	return vids, removed, entries
}

func (o *own) sends(t ownType, e render.Entity, due bool) bool {
	return (due && t.SendsDue) || e.Commit > t.ChangedAfter || delta.Has(o.named, e.VID)
}

func (o *own) setNext(r master.Range, next delta.Range) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.nextRanges[r.From] = next
}

func (o *own) remember(ctx context.Context, next *delta.Checkpoint) (err error) {
	index := delta.Index{Inputs: o.Inputs, Commit: o.Pin.Commit, Ranges: o.nextRanges}
	next.Index, err = index.Save(ctx, o.Run)
	return err
}
