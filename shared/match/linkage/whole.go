package linkage

import (
	"context"
	"errors"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/match"
)

// comparisonsPerShard is well under a minute's work, which is long enough to
// be worth a shard's reading of the prepared rows.
const comparisonsPerShard = 100_000_000

// matchWhole matches rows that fit in one process. Only their scoring may need shards, for its time.
func (m *matching) matchWhole(ctx context.Context) (Matched, error) {
	prepared := exchange(m, "prepared", m.preparedCodec())
	origins := exchange(m, "origins", Wire[Origins]())
	pairs := exchange(m, "pairs", pairsCodec)
	shards, err := job.Edit(ctx, m.steps, m.draft, func() (int, error) {
		rows, from, err := m.prepare(ctx)
		if err != nil {
			return 0, err
		}
		shards := int(1 + rows.Comparisons()/comparisonsPerShard)
		return shards, errors.Join(prepared.Put(ctx, m.steps, rows), origins.Put(ctx, m.steps, from))
	})
	if err != nil {
		return Matched{}, err
	}
	err = m.steps.Each(ctx, shards, func(shard int) error {
		rows, err := prepared.Take(ctx, m.steps)
		if err != nil {
			return err
		}
		scored, err := rows.Score(ctx, shard, shards)
		if err != nil {
			return err
		}
		return pairs.Send(ctx, m.steps, shard, 0, scored)
	})
	if err != nil {
		return Matched{}, err
	}
	matched, err := job.Once(ctx, m.steps, func() (Matched, error) {
		rows, rowsErr := prepared.Take(ctx, m.steps)
		from, originsErr := origins.Take(ctx, m.steps)
		scored, pairsErr := pairs.All(ctx, m.steps, shards, 0)
		if err := errors.Join(rowsErr, originsErr, pairsErr); err != nil {
			return Matched{}, err
		}
		return m.cluster(ctx, rows, scored, from)
	})
	if err != nil {
		return Matched{}, err
	}
	return matched, m.steps.Discard(ctx, prepared.Name, origins.Name, pairs.Name)
}

func (m *matching) prepare(ctx context.Context) (*match.Prepared, *Origins, error) {
	input, origins := m.Matcher.NewInput(), &Origins{}
	for source := range m.sources() {
		if err := m.addSource(ctx, input, origins, source); err != nil {
			return nil, nil, err
		}
	}
	prepared, err := input.Prepare(ctx, m.options())
	if err == nil && prepared.LearnedMore() {
		err = m.keep(ctx, prepared.Model())
	}
	return prepared, origins, err
}

func (m *matching) cluster(
	ctx context.Context, prepared *match.Prepared, pairs []*match.Pairs, origins *Origins,
) (Matched, error) {
	result, err := prepared.Cluster(ctx, pairs...)
	if err != nil {
		return Matched{}, err
	}
	matched := Matched{Batches: 1, Rows: len(result.Roots), DataGroups: result.DataGroups()}
	return matched, m.pass(0, matched.Rows, newOutcome(result, *origins))
}
