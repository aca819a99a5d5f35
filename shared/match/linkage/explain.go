package linkage

import (
	"context"
	"errors"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/numbers"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// ErrUnmatchable reports a record that matching leaves out.
var ErrUnmatchable = errors.New("only valid records of one object can be compared")

// Explain says how two stored entities compare. It matches their rows again, with those of the records that stewards
// are asked to choose between, and so gives the advice of a load. Unless a side names one contribution it tries
// every source's values, and reports the pair that comes closest.
func (l *Linker) Explain(ctx context.Context, snapshot *master.Snapshot, a, b Origin) (match.Explanation, error) {
	learned, _, err := l.Model(ctx, snapshot)
	if err != nil {
		return match.Explanation{}, err
	}
	vids, err := withRivals(ctx, snapshot, a.VID, b.VID)
	if err != nil {
		return match.Explanation{}, err
	}
	waiting, err := l.waitingRows(ctx, snapshot, vids)
	if err != nil {
		return match.Explanation{}, err
	}
	input := l.Matcher.NewInput()
	origins := &Origins{}
	if err := origins.add(ctx, input, markChanged(waiting)...); err != nil {
		return match.Explanation{}, err
	}
	choice := storedChoice{ranges: snapshot.Ranges[l.Object.Name], vids: vids, replaced: numbers.Set(origins.vids)}
	if err := l.addStored(ctx, input, origins, snapshot, choice); err != nil {
		return match.Explanation{}, err
	}
	var rows [2][]int32
	for row, vid := range origins.vids {
		for i, side := range [2]Origin{a, b} {
			if vid == side.VID && (side.Contribution == 0 || side.Contribution == origins.contributions[row]) {
				rows[i] = append(rows[i], int32(row))
			}
		}
	}
	if len(rows[0]) == 0 || len(rows[1]) == 0 {
		return match.Explanation{}, ErrUnmatchable
	}
	prepared, err := input.Prepare(ctx, match.Options{Mode: match.Replay, Model: learned})
	if err != nil {
		return match.Explanation{}, err
	}
	pairs, err := prepared.Score(ctx, 0, 1)
	if err != nil {
		return match.Explanation{}, err
	}
	result, err := prepared.Cluster(ctx, pairs)
	if err != nil {
		return match.Explanation{}, err
	}
	return result.Explain(rows[0], rows[1]), nil
}

// withRivals returns, sorted, two VIDs and those of the open tasks that name either.
func withRivals(ctx context.Context, snapshot *master.Snapshot, a, b int64) ([]int64, error) {
	if a == b {
		return []int64{a}, nil
	}
	queue, err := suspect.Shared(ctx, snapshot)
	if err != nil {
		return nil, err
	}
	vids := []int64{a, b}
	for _, task := range queue.Naming(slices.Values([]int64{a, b})) {
		vids = append(vids, task.VIDs()...)
	}
	slices.Sort(vids)
	return slices.Compact(vids), nil
}
