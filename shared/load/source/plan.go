package source

import (
	"context"
	"errors"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/numbers"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// planner gives the new keys their records.
type planner struct {
	*load
	plan    plan
	matches map[string]job.MatchCounts
}

// assigned is what a planner leaves.
type assigned struct {
	Plan    plan
	Matches map[string]job.MatchCounts
}

// Plan gives every new key its record, and divides the keys among the ranges
// that Write will change. Test mode ends here.
func Plan(ctx context.Context, run *job.Run) (job.Next, error) {
	l, resolved, err := afterResolve(ctx, run, stagedMatching)
	if err != nil {
		return job.Next{}, err
	}
	result, err := job.Edit(ctx, l.steps, l.draft, func() (assigned, error) { return l.assignAll(ctx, resolved) })
	if err != nil {
		return job.Next{}, err
	}
	counted, err := l.placeAll(ctx)
	if err != nil {
		return job.Next{}, err
	}
	p := result.Plan
	p.Writes = l.groupRanges(l.sumByRange(result.add(counted)))
	for _, r := range p.Writes.Ranges {
		p.FirstIDs = append(p.FirstIDs, l.draft.Reserve(r.Rows*record.IDsPerContribution))
	}
	p.Draft = l.draft.Save()
	if err := run.Update(ctx, func(j *job.Job) { j.Matches = result.Matches }); err != nil {
		return job.Next{}, err
	}
	return job.Continue(), stagedPlan.Put(ctx, run.Staging, p)
}

func (l *load) assignAll(ctx context.Context, resolved resolution) (assigned, error) {
	p := &planner{
		load:    l,
		plan:    plan{Parts: l.parts, Earlier: resolved.Earlier, Counts: counts{}, Merges: record.Merges{}},
		matches: map[string]job.MatchCounts{},
	}
	for _, object := range l.objects() {
		input := resolved.Objects[object.Name]
		placed, err := p.assign(ctx, object.Name, input)
		if err != nil {
			return assigned{}, err
		}
		err = placements(object.Name).SendEach(ctx, l.steps, 0, l.parts, func(to int) *placement {
			from := numbers.Sum(input.New[:to])
			return &placement{placed.vids[from:][:input.New[to]], placed.flags[from:][:input.New[to]]}
		})
		if err != nil {
			return assigned{}, err
		}
	}
	return assigned{p.plan, p.matches}, nil
}

// add includes the parts' counts, and returns their ranges. All rows but a new key's first are key matches.
func (a *assigned) add(parts []partCounts) (ranges []rangeRows) {
	for object, m := range a.Matches {
		m.Key -= m.Act + m.Ask + m.Unmatched
		a.Matches[object] = m
	}
	for _, counted := range parts {
		a.Plan.Counts.add(counted.Counts)
		for object, rows := range counted.OwnRows {
			m := a.Matches[object]
			m.Key += rows
			a.Matches[object] = m
		}
		ranges = append(ranges, counted.Ranges...)
	}
	return ranges
}

func placements(object string) job.Exchange[*placement] {
	return job.Exchange[*placement]{Name: "source/placements-" + object, Codec: linkage.Wire[placement]()}
}

// placeAll is the steps in which each part takes in its keys' records, and counts its rows.
func (l *load) placeAll(ctx context.Context) ([]partCounts, error) {
	tables := job.Exchange[*keyTable]{Name: "source/placed", Codec: linkage.Wire[keyTable]()}
	err := l.steps.Each(ctx, l.parts, func(number int) error {
		t, err := l.place(ctx, number)
		if err != nil {
			return err
		}
		return errors.Join(
			l.answerAboutParents(ctx, number, t), l.sendWritten(ctx, number, t), tables.Send(ctx, l.steps, number, number, t))
	})
	if err != nil {
		return nil, err
	}
	counted, err := job.Collect(ctx, l.steps, l.parts, func(number int) (partCounts, error) {
		t, err := tables.Get(ctx, l.steps, number, number)
		if err != nil {
			return partCounts{}, err
		}
		if err := errors.Join(l.learnAboutParents(ctx, number, t), l.keepEntitiesWhole(ctx, t)); err != nil {
			return partCounts{}, err
		}
		return l.count(t), plannedTable(number).Put(ctx, l.run.Staging, t)
	})
	if err == nil {
		err = l.steps.Discard(ctx, tables.Name)
	}
	if err != nil {
		return nil, err
	}
	return counted.All(ctx)
}

// place returns a part's keys, the new ones with their records.
func (l *load) place(ctx context.Context, number int) (*keyTable, error) {
	p, err := l.stagedPart(ctx, resolvedTable(number))
	if err != nil {
		return nil, err
	}
	// A second run of this stage must find them as Resolve left them.
	p.VIDs = slices.Clone(p.VIDs)
	p.Flags = slices.Clone(p.Flags)
	for _, object := range l.objects() {
		keys, keysErr := stagedNewKeys(object.Name, number).Get(ctx, l.run.Staging)
		placed, placedErr := placements(object.Name).Get(ctx, l.steps, 0, number)
		if err := errors.Join(keysErr, placedErr); err != nil {
			return nil, err
		}
		for row, key := range keys {
			p.VIDs[key] = int64(placed.vids[row])
			p.mark(int(key), keyFlag(placed.flags[row]))
		}
	}
	return &p.keyTable, nil
}
