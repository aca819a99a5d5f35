package erasure

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/table"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// While a person was wrongly merged with someone else, their name showed under
// that record's VID. Merge losers and tables can keep it there after an unmerge.

// clearFormerCompany takes the person's values from other people's merge losers.
func (f *subject) clearFormerCompany(ctx context.Context, draft *master.Draft) error {
	others, err := f.recordsLike(ctx, draft.Snapshot)
	if err != nil {
		return err
	}
	merges, err := draft.Merges(ctx)
	if err != nil {
		return err
	}
	var losers, survivors []int64
	for _, e := range others {
		if e.MergedInto != 0 {
			losers = append(losers, e.VID)
			survivors = append(survivors, merges.Survivor(e.VID))
		}
	}
	object := f.record.Object.Name
	if err := draft.RefreshLosers(ctx, object, survivors); err != nil {
		return err
	}
	return draft.Compact(ctx, object, losers)
}

// scrubTables removes the rows that mention the person from the tables that queries filled from the hub's records.
// A row with the VID of a namesake is that record's, and stays.
func (f *subject) scrubTables(ctx context.Context, ports job.Ports, s *master.Snapshot, traces *traces) error {
	tables, err := table.List(ctx, ports.State)
	if err != nil || len(tables) == 0 {
		return err
	}
	others, err := f.recordsLike(ctx, s)
	if err != nil {
		return err
	}
	var namesakes []string
	for _, e := range others {
		if e.MergedInto == 0 {
			namesakes = append(namesakes, record.VIDText(e.VID))
		}
	}
	keep := func(row column.Row) bool {
		cells := row.Texts()
		isNamesakes := slices.ContainsFunc(cells, func(cell string) bool { return slices.Contains(namesakes, cell) })
		return isNamesakes || !traces.in(strings.Join(cells, " "))
	}
	for _, t := range tables {
		if err := scrubTable(ctx, ports, t, keep); err != nil {
			return err
		}
	}
	return nil
}

func scrubTable(ctx context.Context, ports job.Ports, t *table.Table, keep func(column.Row) bool) error {
	var removed int64
	for _, contents := range t.AllContents() {
		if len(contents.Concealed) == 0 {
			continue
		}
		for i, file := range contents.Files {
			// The erasure's purge deletes whichever of the two files the table is left without.
			scrubbed := table.Root + strings.ToLower(rand.Text()) + ".parquet"
			dropped, err := column.CopyRows(ctx, ports.Data, file, scrubbed, keep)
			if err != nil {
				return err
			}
			contents.Files[i] = scrubbed
			contents.Rows -= dropped
			removed += dropped
		}
	}
	if removed == 0 {
		return nil
	}
	return t.SaveContents(ctx, ports.State)
}
