package master_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

func TestMergesThatAreMadeInBatchesLoseNoKey(t *testing.T) {
	f := newFixture(t, crmFirst)
	vids := f.fill(120, 10)
	random := rand.New(rand.NewPCG(1, 0))
	order := random.Perm(len(vids))
	winners, losers := order[:50], order[50:]
	merges, keys := record.Merges{}, map[int64][]string{}
	for _, winner := range winners {
		keys[vids[winner]] = []string{numberedKey(winner).Value}
	}
	for _, loser := range losers {
		winner := vids[winners[random.IntN(len(winners))]]
		merges[vids[loser]] = winner
		keys[winner] = append(keys[winner], numberedKey(loser).Value)
	}
	f.commit(func(d *master.Draft) {
		// Batches are a multiple of this.
		d.RangeSize = 1
		f.must(d.Merge(t.Context(), merges, nil))
	})
	f.expectSound()
	head := f.head()
	for _, vid := range vids {
		e := f.get(head, vid)
		var got []string
		for _, c := range e.Sources {
			got = append(got, c.Key.Value)
		}
		hubtest.Equal(t, e.MergedInto, merges[vid])
		hubtest.Equal(t, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(keys[vid])))
	}
}
