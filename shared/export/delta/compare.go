package delta

import (
	"context"
	"iter"

	"github.com/tributary-mdm/tributary/shared/export/delta/ledger"
	"github.com/tributary-mdm/tributary/shared/export/render"
	"github.com/tributary-mdm/tributary/shared/port/files"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// Baseline is what a job takes its receiver to hold.
type Baseline struct {
	// Index is as the job found it.
	Index Index
	// Inputs is the job's own result of HashInputs.
	Inputs string
	Trust  ledger.Trust
}

// InputsChanged reports whether an entity that has not changed may now be exported differently.
func (b Baseline) InputsChanged() bool { return b.Inputs != b.Index.Inputs }

// Watermark returns the commit after which an entity of the range must have
// changed to be due, unless it is in doubt. With 0, any entity may be due.
func (b Baseline) Watermark(r master.Range) int64 {
	if b.InputsChanged() || b.Trust.StartOver {
		return 0
	}
	return b.Index.Ranges[r.From].Watermark
}

// Ledger returns what was sent of a range's entities with some sorted VIDs, or of all if those are nil.
func (b Baseline) Ledger(ctx context.Context, data files.Store, r master.Range, vids []int64) (*ledger.Ledger, error) {
	return ledger.LoadSome(ctx, data, b.Index.Ranges[r.From].Ledger, vids)
}

func (b Baseline) inDoubt(r master.Range) bool {
	known := b.Index.Ranges[r.From]
	return known.HasUnknown || known.Job > b.Trust.Through
}

// Candidates are the entities of a range that are worth comparing: those that
// changed after a commit, those in doubt, and some more by VID.
type Candidates struct {
	Range        master.Range
	ChangedAfter int64
	Also         []int64
}

// HasAny reports whether there may be any candidates, without opening a file.
func (b Baseline) HasAny(c Candidates) bool {
	return c.Range.Commit() > c.ChangedAfter || b.inDoubt(c.Range) || len(c.Also) > 0
}

// Comparer compares a snapshot with a baseline. It is safe for concurrent use.
type Comparer struct {
	Baseline
	Data     files.Store
	Snapshot *master.Snapshot
	Renderer *render.Renderer
}

// Comparison is some entities of a range, as they were sent and as they are now.
type Comparison struct {
	// Ledger knows only those entities.
	Ledger  *ledger.Ledger
	Records *render.Records
	// Scope is what was read of the range.
	Scope render.Scope

	sent  []ledger.Entry
	trust ledger.Trust
}

// Compare renders the candidates, and looks them up in their ledger.
func (c Comparer) Compare(ctx context.Context, candidates Candidates) (*Comparison, error) {
	scope, err := c.scopeOf(ctx, candidates)
	if err != nil {
		return nil, err
	}
	return c.CompareScope(ctx, candidates.Range, scope)
}

// CompareScope is Compare for a caller that knows which entities to read.
func (c Comparer) CompareScope(ctx context.Context, r master.Range, scope render.Scope) (*Comparison, error) {
	records, err := c.Renderer.Read(ctx, r, scope)
	if err != nil {
		return nil, err
	}
	vids := scope.VIDs
	if byCommit(scope) {
		vids = append([]int64{}, records.VIDs()...)
	}
	sent, err := c.Ledger(ctx, c.Data, r, vids)
	if err != nil {
		return nil, err
	}
	return &Comparison{Ledger: sent, Records: records, Scope: scope, sent: sent.All(), trust: c.Trust}, nil
}

func byCommit(scope render.Scope) bool { return scope.VIDs == nil && scope.ChangedAfter > 0 }

// IsOfChanges reports whether the comparison is of the entities that changed after some commit, and knows no others.
func (c *Comparison) IsOfChanges() bool { return byCommit(c.Scope) }

// Size returns roughly how many bytes the comparison keeps in memory.
func (c *Comparison) Size() int {
	// The stored rows stay too, and are about as large as the pages.
	const copies = 2
	size := 0
	for _, page := range c.Records.Pages {
		size += copies * page.Batch.Size()
	}
	return size
}

// scopeOf names the candidates by commit where it can, since the range's older files then stay closed.
func (c Comparer) scopeOf(ctx context.Context, candidates Candidates) (render.Scope, error) {
	if candidates.ChangedAfter == 0 {
		return render.Scope{}, nil
	}
	unchanged := candidates.Also
	if c.inDoubt(candidates.Range) {
		sent, err := c.Ledger(ctx, c.Data, candidates.Range, nil)
		if err != nil {
			return render.Scope{}, err
		}
		unchanged = Union(unchanged, sent.Doubtful(c.Trust.Through))
	}
	if len(unchanged) == 0 {
		return render.Scope{ChangedAfter: candidates.ChangedAfter}, nil
	}
	changed, err := c.Snapshot.Read(ctx, candidates.Range, master.Selection{ChangedAfter: candidates.ChangedAfter})
	if err != nil {
		return render.Scope{}, err
	}
	return render.Scope{VIDs: Union(unchanged, changed.Entity().Owner)}, nil
}

// Changes yields each entity, changed or not. With children, each is followed by its children.
func (c *Comparison) Changes(children bool) iter.Seq[ledger.Change] {
	return func(yield func(ledger.Change) bool) {
		for change := range c.trust.Compare(c.sent, c.Records.Fingerprints(children)) {
			// The ledger may still list children from when they were asked for.
			if (children || !change.IsChild()) && !yield(change) {
				return
			}
		}
	}
}
