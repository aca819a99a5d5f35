package target

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tributary-mdm/tributary/shared/export/delta"
	"github.com/tributary-mdm/tributary/shared/export/render"
	"github.com/tributary-mdm/tributary/shared/format/pack"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/query"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// extracted is what one range adds to the package.
type extracted struct {
	From int64
	// Segments are by sheet.
	Segments map[string]pack.Segment
	// Removed and Children are the lengths of the range's staged removalList.
	Removed, Children int
	// Named counts the entities named with --vids that were exported.
	Named int
	// Ledger is the range's ledger after this job.
	Ledger        []string
	LedgerChanged bool
	// Deferred says that the limit left entities due.
	Deferred bool
}

// extractor renders and encodes the entities that are sent.
type extractor struct {
	*dataJob
	linked
	choice
	comparer delta.Comparer
	pack     *pack.Package
	// queried has the names of the sheets that a query reads.
	queried map[string]bool
}

func (d *dataJob) extractor(ctx context.Context) (x *extractor, err error) {
	x = &extractor{dataJob: d, pack: d.newPackage(), queried: map[string]bool{}}
	if x.linked, err = get[linked](ctx, d, stagedLinked); err != nil {
		return nil, err
	}
	for _, sheet := range d.layout.Sheets {
		x.queried[sheet.Name] = d.isQueried(sheet.Name)
	}
	x.comparer = d.comparer(ctx, x.Pulled)
	x.choice, err = get[choice](ctx, d, stagedChoice)
	return x, err
}

func (d *dataJob) isQueried(file string) bool { return query.Reads(d.Config, d.target.Queries, file) }

// extract stages each range's rows as segments of the package's files.
func (d *dataJob) extract(ctx context.Context) (job.Next, error) {
	x, err := d.extractor(ctx)
	if err != nil {
		return job.Continue(), err
	}
	return eachTask(ctx, d, extractStage, func(ctx context.Context, t task) (extracted, error) {
		result, pages, err := x.renderRange(ctx, t)
		if err != nil {
			return result, err
		}
		for _, page := range pages {
			if result.Segments[page.Sheet.Name], err = x.stagePage(ctx, t.From, page); err != nil {
				return result, err
			}
		}
		return result, nil
	})
}

// renderRange returns a range's rows that are sent, and writes its next ledger.
func (x *extractor) renderRange(ctx context.Context, t task) (extracted, []*render.Page, error) {
	r := x.rangeOf(t)
	scope, deferred, err := x.scopeOf(ctx, t)
	if err != nil {
		return extracted{}, nil, err
	}
	comparison, err := x.comparisonOf(ctx, r, scope)
	if err != nil {
		return extracted{}, nil, err
	}
	result := extracted{From: t.From, Segments: map[string]pack.Segment{}, Deferred: len(deferred) > 0}
	for _, vid := range delta.Within(x.named, r) {
		if comparison.Records.Entity(vid).Absence == render.Present {
			result.Named++
		}
	}
	if x.Tracks {
		err = x.track(ctx, r, comparison, deferred, &result)
	}
	return result, comparison.Records.Pages, err
}

// comparisonOf compares some of a range's entities, unless the compare stage has left just those.
func (x *extractor) comparisonOf(ctx context.Context, r master.Range, scope render.Scope) (*delta.Comparison, error) {
	earlier, left := staging.Take[*delta.Comparison](x.Staging, stagedName("comparison", r.From))
	if left && slices.Equal(scope.VIDs, earlier.Records.VIDs()) {
		return earlier, nil
	}
	return x.comparer.CompareScope(ctx, r, scope)
}

// scopeOf returns a range's entities that are sent, and those that the limit defers.
func (x *extractor) scopeOf(ctx context.Context, t task) (scope render.Scope, deferred []int64, err error) {
	if x.SendsAll {
		return scope, nil, nil
	}
	var due dueList
	if x.Compared[t.From].Due > 0 {
		if due, err = x.dueIn(ctx, t.From); err != nil {
			return scope, nil, err
		}
	}
	picked := delta.Within(x.Picked, x.rangeOf(t))
	if x.Limited {
		deferred = delta.Without(due.VIDs, picked)
	}
	// An entity that is not due is in the selection only if the receiver has it.
	unchanged := delta.Without(picked, due.VIDs)
	if len(unchanged) > 0 {
		sent, err := x.Ledger(ctx, x.Data, x.rangeOf(t), unchanged)
		if err != nil {
			return scope, nil, err
		}
		unchanged = sent.Received(unchanged)
	}
	if len(unchanged) == 0 {
		scope.ChangedAfter = t.After
	}
	// Nil would mean the whole range.
	scope.VIDs = append([]int64{}, delta.Union(delta.Without(due.VIDs, deferred), unchanged)...)
	return scope, deferred, nil
}

func segmentName(sheet string, from int64) string { return stagedName("segment/"+sheet, from) }
func batchName(sheet string, from int64) string   { return stagedName("rows/"+sheet, from) }

func (x *extractor) stagePage(ctx context.Context, from int64, page *render.Page) (pack.Segment, error) {
	segment, content, err := x.pack.Encode(page.Batch, x.typesOf(page.Sheet)...)
	if unfit, ok := errors.AsType[*pack.ValueError](err); ok {
		return segment, fmt.Errorf("%s %d: %w; correct it, or send the field as text with a rule",
			page.Sheet.Name, page.VID[unfit.Row], err)
	}
	if err != nil {
		return segment, err
	}
	if x.queried[page.Sheet.Name] {
		if err := x.Staging.Put(ctx, batchName(page.Sheet.Name, from), page.Text()); err != nil {
			return segment, err
		}
	}
	return segment, staging.Put(ctx, x.Staging, segmentName(page.Sheet.Name, from), staging.Bytes, content)
}
