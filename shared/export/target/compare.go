package target

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/export/delta"
	"github.com/tributary-mdm/tributary/shared/export/delta/ledger"
	"github.com/tributary-mdm/tributary/shared/export/render"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// compared is what comparing one range found. Every entity that is due
// changed after the task's After.
type compared struct {
	task
	// Due counts the entities that differ from what the receiver has.
	Due int
	// Watermark is the one to keep if a limit defers some of them.
	Watermark int64
}

// dueList is a range's entities that differ from what the receiver has.
type dueList struct {
	VIDs []int64
	// Links are theirs, in order.
	Links []render.Link
	// Lost and Gained are their children that are due. They are listed only where
	// a limit could part the two entities between which a child has moved.
	Lost, Gained []ledger.Entry
}

func (l dueList) bytes() int {
	return sizeOf(l.VIDs) + sizeOf(l.Links) + sizeOf(l.Lost) + sizeOf(l.Gained)
}

// compareTasks returns a task for each range that can have an entity due.
func (d *dataJob) compareTasks(links linked) []task {
	if d.SendsAll {
		return nil
	}
	var tasks []task
	for _, r := range d.ranges() {
		if candidates := d.candidates(links, r); d.HasAny(candidates) {
			tasks = append(tasks, taskFor(r, candidates.ChangedAfter))
		}
	}
	return tasks
}

func (d *dataJob) candidates(links linked, r master.Range) delta.Candidates {
	candidates := delta.Candidates{Range: r, ChangedAfter: d.Watermark(r)}
	if d.layout.Filters(r.Object) {
		candidates.Also = delta.Within(links.PulledChanges, r)
	}
	return candidates
}

// compare fingerprints the entities that may have changed, and lists those that have.
func (d *dataJob) compare(ctx context.Context) (job.Next, error) {
	links, err := get[linked](ctx, d, stagedLinked)
	if err != nil {
		return job.Continue(), err
	}
	comparer := d.comparer(ctx, links.Pulled)
	return eachTask(ctx, d, compareStage, func(ctx context.Context, t task) (compared, error) {
		return d.compareRange(ctx, comparer, d.candidates(links, d.rangeOf(t)))
	})
}

func (d *dataJob) compareRange(ctx context.Context, comparer delta.Comparer, c delta.Candidates) (compared, error) {
	comparison, err := comparer.Compare(ctx, c)
	if err != nil {
		return compared{}, err
	}
	due := d.listDue(comparison)
	result := compared{task: taskFor(c.Range, comparison.Scope.ChangedAfter), Due: len(due.VIDs)}
	// The next job will not know which entities were added by VID, so it must then compare them all.
	if len(c.Also) == 0 {
		result.Watermark = c.ChangedAfter
	}
	if result.Due == 0 {
		return result, nil
	}
	// Usually all that has changed is due, and then extract would read and render just the same.
	if comparison.IsOfChanges() && slices.Equal(due.VIDs, comparison.Records.VIDs()) {
		d.Staging.Offer(stagedName("comparison", result.From), comparison, comparison.Size())
	}
	return result, put(ctx, d, stagedName("due", result.From), due)
}

func (d *dataJob) listDue(comparison *delta.Comparison) dueList {
	var due dueList
	listsMoves := d.target.UpdatedChildrenOnly && d.target.Limit > 0
	// An entity's fingerprint covers its children, so it alone decides whether they are sent.
	entityIsDue := false
	for change := range comparison.Changes(listsMoves) {
		switch {
		case !change.IsChild():
			entityIsDue = change.Due
			if entityIsDue {
				due.VIDs = append(due.VIDs, change.Is.Owner)
			}
		case !entityIsDue:
		case change.Due && change.IsGone():
			due.Lost = append(due.Lost, change.Is)
		case change.Due || d.SendsAllChildren:
			due.Gained = append(due.Gained, change.Is)
		}
	}
	for _, link := range comparison.Records.Links() {
		if delta.Has(due.VIDs, link.From) {
			due.Links = append(due.Links, link)
		}
	}
	return due
}

func (d *dataJob) dueIn(ctx context.Context, rangeFrom int64) (dueList, error) {
	return get[dueList](ctx, d, stagedName("due", rangeFrom))
}
