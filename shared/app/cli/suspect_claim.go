package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tributary-mdm/tributary/shared/steward"
)

// filtered gives a command the flags that fill filter.
func filtered(cmd *cobra.Command, filter *steward.TaskFilter) *cobra.Command {
	flags := cmd.Flags()
	flags.StringVar(&filter.Text, "search", "", "only the tasks of records that a search for this `text` finds")
	flags.StringVar(&filter.Object, "object", "", "only the tasks of this `object`, such as hcp")
	flags.StringVar((*string)(&filter.Kind), "kind", "", "only the tasks of this `kind`: match or split")
	flags.StringVar(&filter.Rule, "rule", "", "only the tasks with a match by this `rule`")
	flags.Int64Var(&filter.Job, "job", 0, "only the tasks with a match that this `job` found")
	flags.Var(&filter.MinScore, "min-score", "only the tasks whose best match scores at least this")
	flags.Var(&filter.MaxScore, "max-score", "only the tasks whose best match scores at most this")
	flags.StringVar(&filter.Steward, "steward", "", "only the tasks that this `name` has; it may be me or nobody")
	flags.StringVar((*string)(&filter.Order), "order", "oldest", "which come `first`: oldest, newest, highest or lowest")
	return cmd
}

func (a *app) suspectNextCommand() *cobra.Command {
	var filter steward.TaskFilter
	var step steward.Step
	cmd := filtered(&cobra.Command{
		Use:   "next",
		Short: "Claim the first task that no other steward has, and show it",
		Args:  cobra.NoArgs,
		RunE: a.atDesk(func(ctx context.Context, desk steward.Desk, _ []string) error {
			id, err := desk.ClaimNext(ctx, filter, step)
			if err != nil {
				return err
			}
			if id == 0 {
				return a.print((*steward.Comparison)(nil), func(r *report) { r.line("No task is free.") })
			}
			return a.showSuspect(ctx, desk, id)
		}),
	}, &filter)
	cmd.Flags().Int64Var(&step.From, "after", 0, "give up the task with this `ID`, and claim the one after it")
	return cmd
}

// handing makes a command's RunE from a change to who has the tasks that it names.
func (a *app) handing(hand func(context.Context, steward.Desk, []int64) (steward.Holding, error)) runE {
	return a.atDesk(func(ctx context.Context, desk steward.Desk, args []string) error {
		ids, err := taskIDs(args)
		if err != nil {
			return err
		}
		holding, err := hand(ctx, desk, ids)
		if err != nil {
			return err
		}
		return a.print(holding, func(r *report) { r.line("%s", describeHolding(holding)) })
	})
}

func describeHolding(h steward.Holding) string {
	switch {
	case h.Steward == "":
		return "Free for any steward."
	case h.Until.IsZero():
		return "Assigned to " + h.Steward + "."
	}
	return "Claimed by " + h.Steward + " until " + cellText(h.Until) + "."
}

func (a *app) suspectClaimCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "claim ID...",
		Short: "Keep other stewards from some tasks for half an hour",
		Args:  cobra.MinimumNArgs(1),
		RunE: a.handing(func(ctx context.Context, desk steward.Desk, ids []int64) (steward.Holding, error) {
			return desk.Claim(ctx, ids...)
		}),
	}
}

func (a *app) suspectAssignCommand() *cobra.Command {
	var assignment steward.Assignment
	cmd := a.assigning("assign", "Give tasks to a steward until they are decided", &assignment)
	cmd.Flags().StringVar(&assignment.Steward, "to", steward.Me, "the steward's email address or token `name`")
	return cmd
}

func (a *app) assigning(name, short string, assignment *steward.Assignment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name + " ID...",
		Short: short,
		Args:  cobra.MinimumNArgs(1),
		RunE: a.handing(func(ctx context.Context, desk steward.Desk, ids []int64) (steward.Holding, error) {
			assignment.Tasks = ids
			return desk.Assign(ctx, *assignment)
		}),
	}
	cmd.Flags().BoolVar(&assignment.Take, "take", false, "do so even if another steward has them")
	return cmd
}
