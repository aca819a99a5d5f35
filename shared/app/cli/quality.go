package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/steward/dataquality"
)

func (a *app) qualityCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "quality",
		Short: "Show how complete and valid the records are, and what waits for a steward",
		Args:  cobra.NoArgs,
		RunE: a.atDesk(func(ctx context.Context, desk steward.Desk, _ []string) error {
			measured, err := new(dataquality.Meter).Measure(ctx, desk)
			if err != nil {
				return err
			}
			return a.print(measured, func(r *report) { describeQuality(r, measured) })
		}),
	}
}

func describeQuality(r *report, measured dataquality.Report) {
	r.line("Open tasks: %s about matches, %s about records to split",
		humanize.Comma(measured.Backlog.Matches), humanize.Comma(measured.Backlog.Splits))
	names := slices.Sorted(maps.Keys(measured.Objects))
	r.table("OBJECT", "RECORDS", "DUPLICATES RESOLVED", "SHARED NPI", "UNRESOLVED PARENTS")
	for _, name := range names {
		o := measured.Objects[name]
		r.row(name, o.Records, o.Duplicates.Resolved, o.Duplicates.SharedNPI, o.UnresolvedParents)
	}
	for _, name := range names {
		describeCompleteness(r, name, measured.Objects[name])
	}
}

// describeCompleteness leaves out the fields that no record has.
func describeCompleteness(r *report, name string, o *dataquality.Object) {
	systems := slices.Sorted(maps.Keys(o.Sources))
	headings := []any{name, "FILLED", "INVALID"}
	for _, system := range systems {
		headings = append(headings, "FILLED BY "+system)
	}
	r.table(headings...)
	for i, field := range o.Fields {
		if field.Filled == 0 {
			continue
		}
		cells := []any{field.Field, filledShare(&o.Counts, i), field.Invalid}
		for _, system := range systems {
			cells = append(cells, filledShare(o.Sources[system], i))
		}
		r.row(cells...)
	}
}

// filledShare rounds down, so that 100% means all.
func filledShare(counts *dataquality.Counts, field int) string {
	return fmt.Sprintf("%d%%", 100*counts.Fields[field].Filled/counts.Records)
}
