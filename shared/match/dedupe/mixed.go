package dedupe

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/match/identity"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Mixed returns, sorted, the live records that hold two people, unless a steward has said that they are one.
// It looks at all of an object's records or, unless vids is nil, at only those, which are sorted.
func Mixed(ctx context.Context, snapshot *master.Snapshot, object string, vids []int64) ([]int64, error) {
	decisions, err := suspect.LoadDecisions(ctx, snapshot)
	if err != nil {
		return nil, err
	}
	joined := map[record.Key]bool{}
	for _, member := range slices.Concat(decisions.Joined()...) {
		joined[member.Key] = true
	}
	noneJoined := func(keys []record.Key) bool {
		return !slices.ContainsFunc(keys, func(key record.Key) bool { return joined[key] })
	}
	whole := master.Whole()
	if whole.VIDs, err = withSeveralSources(ctx, snapshot, object, vids); err != nil {
		return nil, err
	}
	comparer := &identity.Comparer{Nicknames: snapshot.Store().Config.Nicknames}
	found := make([][]int64, len(snapshot.Ranges[object]))
	err = snapshot.Scan(ctx, object, whole, func(i int, chunk *master.Chunk) error {
		for _, e := range chunk.Entities() {
			if people := comparer.People(e); len(people) > 1 && slices.ContainsFunc(people, noneJoined) {
				found[i] = append(found[i], e.VID)
			}
		}
		return nil
	})
	return slices.Concat(found...), err
}

// withSeveralSources returns, sorted and not nil, the live records among vids that have more than one contribution.
func withSeveralSources(ctx context.Context, snapshot *master.Snapshot, object string, vids []int64) ([]int64, error) {
	selection := master.Selection{
		Fields: func(_ *model.Object, f *model.Field) bool { return f.Name == model.RecordState },
		VIDs:   vids,
	}
	found := make([][]int64, len(snapshot.Ranges[object]))
	err := snapshot.Scan(ctx, object, selection, func(i int, chunk *master.Chunk) error {
		t := chunk.Entity()
		sources := map[int64]int{}
		for _, row := range t.Where(master.Source) {
			sources[t.Owner[row]]++
		}
		for row, vid := range t.Owner {
			if t.Is(row, master.Master) && t.Live(row) && sources[vid] > 1 {
				found[i] = append(found[i], vid)
			}
		}
		return nil
	})
	return append([]int64{}, slices.Concat(found...)...), err
}

// AskToSplit opens a task for each of some records that holds two people.
func AskToSplit(ctx context.Context, draft *master.Draft, object string, vids []int64, jobID int64) error {
	mixed, err := Mixed(ctx, draft.Snapshot, object, vids)
	if err != nil || len(mixed) == 0 {
		return err
	}
	queue, err := suspect.Load(ctx, draft.Snapshot)
	if err != nil {
		return err
	}
	for _, vid := range mixed {
		queue.OpenSplit(object, vid, jobID)
	}
	return queue.Save(ctx, draft)
}
