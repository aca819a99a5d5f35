package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tributary-mdm/tributary/shared/steward"
)

// changing gives a command a steward's change to make, and a flag to say why.
func (a *app) changing(
	cmd *cobra.Command, change func(context.Context, steward.Desk, []string) (steward.Outcome, error),
) *cobra.Command {
	why := whyFlag(cmd)
	cmd.RunE = a.atDesk(func(ctx context.Context, desk steward.Desk, args []string) error {
		desk.Note = *why
		outcome, err := change(ctx, desk, args)
		if err != nil {
			return err
		}
		defer a.noteWarnings(outcome)
		return a.print(outcome, func(r *report) {
			if outcome.Revision == 0 {
				r.line("Nothing needed to change.\n")
			} else {
				r.line("Saved as revision %d.\n", outcome.Revision)
			}
			describeSummaries(r, outcome.Records)
		})
	})
	return cmd
}

func whyFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("why", "", "keep this `reason` in the records' history")
}

func (a *app) noteWarnings(outcome steward.Outcome) {
	for _, id := range outcome.Skipped {
		a.note("Task %d was left, because an earlier one changed its records.", id)
	}
	for _, warning := range outcome.Warnings {
		a.note("Warning: %s", warning)
	}
	if len(outcome.Warnings) > 0 {
		a.note("If it was a mistake, run `tributary undo --revision %d`.", outcome.Revision)
	}
}

// corrections reads arguments of the form FIELD=VALUE.
func corrections(args []string) ([]steward.Correction, error) {
	var all []steward.Correction
	for _, arg := range args {
		field, value, err := cutAssignment(arg)
		if err != nil {
			return nil, err
		}
		all = append(all, steward.Correction{Field: field, Value: value})
	}
	return all, nil
}

func (a *app) recordSetCommand() *cobra.Command {
	return a.changing(&cobra.Command{
		Use:     "set VID-OR-KEY FIELD=VALUE...",
		Short:   "Correct a record or a child, outranking every source; FIELD= clears a value",
		Example: "  tributary record set crm:HCP:17 first_name__v=Robert middle_name__v=",
		Args:    cobra.MinimumNArgs(2),
	}, func(ctx context.Context, desk steward.Desk, args []string) (steward.Outcome, error) {
		values, err := corrections(args[1:])
		if err != nil {
			return steward.Outcome{}, err
		}
		return desk.Set(ctx, args[0], values...)
	})
}

func (a *app) recordWithdrawCommand() *cobra.Command {
	return a.changing(&cobra.Command{
		Use:   "withdraw VID-OR-KEY FIELD...",
		Short: "Take corrections back, so that the sources' values show again",
		Args:  cobra.MinimumNArgs(2),
	}, func(ctx context.Context, desk steward.Desk, args []string) (steward.Outcome, error) {
		return desk.Withdraw(ctx, args[0], args[1:]...)
	})
}

func (a *app) recordKeyCommand(name, short string, active bool) *cobra.Command {
	return a.changing(&cobra.Command{
		Use:   name + " KEY",
		Short: short,
		Args:  cobra.ExactArgs(1),
	}, func(ctx context.Context, desk steward.Desk, args []string) (steward.Outcome, error) {
		return desk.SetKeyActive(ctx, args[0], active)
	})
}

func (a *app) mergeCommand() *cobra.Command {
	return a.changing(&cobra.Command{
		Use:   "merge WINNER LOSER",
		Short: "Merge two records of one object and country, each named by VID or key",
		Args:  cobra.ExactArgs(2),
	}, func(ctx context.Context, desk steward.Desk, args []string) (steward.Outcome, error) {
		return desk.Merge(ctx, args[0], args[1])
	})
}

func (a *app) unmergeCommand() *cobra.Command {
	return a.changing(&cobra.Command{
		Use:   "unmerge VID KEY...",
		Short: "Take keys out of a record, back to their former VID or to a new one",
		Args:  cobra.MinimumNArgs(2),
	}, func(ctx context.Context, desk steward.Desk, args []string) (steward.Outcome, error) {
		return desk.Unmerge(ctx, args[0], args[1:]...)
	})
}
