package linkage

import (
	"context"
	"errors"
	"maps"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/match"
)

func (d *divided) edges(name string) job.Exchange[match.Edges] { return gob[match.Edges](d, name) }

// score compares the pairs of each bundle.
func (d *divided) score(ctx context.Context) error {
	fetched, bundles := d.rows("fetched"), d.blocks("bundles")
	err := d.each(ctx, len(d.bundles), func(i int) error {
		bundle, bundleErr := bundles.Get(ctx, d.steps, d.bundles[i][0], d.bundles[i][1])
		rows, rowsErr := fetched.All(ctx, d.steps, d.Parts, i)
		if err := errors.Join(bundleErr, rowsErr); err != nil {
			return err
		}
		edges, found, err := d.division.Score(ctx, bundle, rows)
		if err != nil {
			return err
		}
		return errors.Join(
			d.edges("edges").Send(ctx, d.steps, i, 0, edges),
			gob[[]int32](d, "ends").Send(ctx, d.steps, i, 0, edges.Ends()),
			d.findings("scores").Send(ctx, d.steps, i, 0, found))
	})
	if err != nil {
		return err
	}
	return d.steps.Discard(ctx, fetched.Name, bundles.Name)
}

// connect finds the connected components, and sends the rows and edges of each to its batch.
func (d *divided) connect(ctx context.Context) error {
	batches := exchange(d.matching, "batches", Wire[match.Batches]())
	err := d.steps.Do(ctx, func() error {
		components := match.NewComponents(d.Rows)
		err := gob[[]int32](d, "ends").Receive(ctx, d.steps, len(d.bundles), 0, func(ends []int32) error {
			components.Connect(ends)
			return nil
		})
		if err := errors.Join(err, d.connectTogether(ctx, components)); err != nil {
			return err
		}
		return batches.Put(ctx, d.steps, new(d.division.Batches(components)))
	})
	if err != nil {
		return err
	}
	return d.steps.Each(ctx, d.Parts, func(home int) error {
		batchOf, batchesErr := batches.Take(ctx, d.steps)
		rows, rowsErr := d.homes.Get(ctx, d.steps, home, home)
		edges, edgesErr := d.edgesOf(ctx, home)
		if err := errors.Join(batchesErr, rowsErr, edgesErr); err != nil {
			return err
		}
		byBatch := d.division.EdgesByBatch(edges, *batchOf)
		return errors.Join(
			d.edges("batch-edges").SendEach(ctx, d.steps, home, d.Parts, func(to int) match.Edges { return byBatch[to] }),
			d.rows("batch-rows").SendEach(ctx, d.steps, home, d.Parts, d.division.RowsByBatch(rows, *batchOf).To))
	})
}

// edgesOf returns those of a home's bundles.
func (d *divided) edgesOf(ctx context.Context, home int) ([]match.Edges, error) {
	var all []match.Edges
	for i, bundle := range d.bundles {
		if bundle[0] != home {
			continue
		}
		edges, err := d.edges("edges").Get(ctx, d.steps, i, 0)
		if err != nil {
			return nil, err
		}
		all = append(all, edges)
	}
	return all, nil
}

func (d *divided) connectTogether(ctx context.Context, components *match.Components) error {
	masters := map[int64]int32{}
	err := gob[standardised](d, "standardised").Receive(ctx, d.steps, d.sources(), 0, func(found standardised) error {
		maps.Copy(masters, found.Masters)
		return nil
	})
	if err != nil || len(masters) == 0 {
		return err
	}
	pairs, err := d.together()
	for _, pair := range pairs {
		a, comparedA := masters[pair[0]]
		b, comparedB := masters[pair[1]]
		if comparedA && comparedB {
			components.Connect([]int32{a, b})
		}
	}
	return err
}

// cluster solves each batch, and passes it on.
func (d *divided) cluster(ctx context.Context) (Matched, error) {
	rows, edges, matches := d.rows("batch-rows"), d.edges("batch-edges"), gob[*match.GroupCounts](d, "matches")
	err := d.steps.Discard(ctx, d.homes.Name, d.edges("edges").Name)
	if err != nil {
		return Matched{}, err
	}
	err = d.each(ctx, d.Parts, func(index int) error {
		ownRows, rowsErr := rows.All(ctx, d.steps, d.Parts, index)
		ownEdges, edgesErr := edges.All(ctx, d.steps, d.Parts, index)
		if err := errors.Join(rowsErr, edgesErr); err != nil {
			return err
		}
		batch, err := d.division.Cluster(ctx, ownRows, ownEdges)
		if err != nil {
			return err
		}
		outcome := newOutcome(batch.Result, Origins{batch.Incoming, batch.VIDs, batch.Contributions, batch.Sides})
		outcome.numbers = append([]int32{}, batch.Numbers...)
		return errors.Join(matches.Send(ctx, d.steps, index, 0, batch.Matches()), d.pass(index, d.Rows, outcome))
	})
	if err == nil {
		err = d.steps.Discard(ctx, rows.Name, edges.Name)
	}
	if err != nil {
		return Matched{}, err
	}
	return job.Once(ctx, d.steps, func() (Matched, error) {
		groups, err := d.dataGroups(ctx, matches)
		return Matched{Batches: d.Parts, Rows: d.Rows, DataGroups: groups}, err
	})
}

func (d *divided) dataGroups(ctx context.Context, matches job.Exchange[*match.GroupCounts]) ([]match.DataGroup, error) {
	found := match.Findings{}
	err := errors.Join(
		d.addFindings(ctx, found, "training", 1), d.addFindings(ctx, found, "scores", len(d.bundles)), d.readModel(ctx))
	if err != nil {
		return nil, err
	}
	counts := d.division.GroupCounts(found)
	err = matches.Receive(ctx, d.steps, d.Parts, 0, func(more *match.GroupCounts) error {
		counts.Add(more)
		return nil
	})
	return counts.DataGroups(), err
}
