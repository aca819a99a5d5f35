package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

func (a *app) recordAddCommand() *cobra.Command {
	var parent string
	cmd := a.changing(&cobra.Command{
		Use:     "add VID-OR-KEY OBJECT [FIELD=VALUE...]",
		Short:   "Add an affiliation, an address or another child that no source has sent",
		Example: "  tributary record add crm:HCP:17 parenthco --parent crm:HCO:3 is_primary_relationship__v=Y",
		Args:    cobra.MinimumNArgs(2),
	}, func(ctx context.Context, desk steward.Desk, args []string) (steward.Outcome, error) {
		values, err := corrections(args[2:])
		if err != nil {
			return steward.Outcome{}, err
		}
		return desk.AddChild(ctx, args[0], steward.NewChild{Object: args[1], Parent: parent, Values: values})
	})
	cmd.Flags().StringVar(&parent, "parent", "", "the VID or key of the `record` that an affiliation is with")
	return cmd
}

func (a *app) recordMoveCommand() *cobra.Command {
	return a.changing(&cobra.Command{
		Use:   "move AFFILIATION PARENT",
		Short: "End an affiliation, named by its own VID, and add its like with another parent",
		Args:  cobra.ExactArgs(2),
	}, func(ctx context.Context, desk steward.Desk, args []string) (steward.Outcome, error) {
		return desk.MoveAffiliation(ctx, args[0], args[1])
	})
}

func (a *app) recordEndCommand() *cobra.Command {
	return a.changing(&cobra.Command{
		Use:   "end AFFILIATION",
		Short: "Make an affiliation, named by its own VID, inactive",
		Args:  cobra.ExactArgs(1),
	}, func(ctx context.Context, desk steward.Desk, args []string) (steward.Outcome, error) {
		return desk.EndAffiliation(ctx, args[0])
	})
}

func (a *app) recordHierarchyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hierarchy VID-OR-KEY",
		Short: "List the organisations above a record, and the first of those directly below it",
		Args:  cobra.ExactArgs(1),
		RunE: a.atDesk(func(ctx context.Context, desk steward.Desk, args []string) error {
			hierarchy, err := desk.Hierarchy(ctx, args[0])
			if err != nil {
				return err
			}
			return a.print(hierarchy, func(r *report) { describeHierarchy(r, hierarchy) })
		}),
	}
}

func describeHierarchy(r *report, h steward.Hierarchy) {
	if len(h.Links) == 0 {
		r.line("No organisation is above or below it.")
		return
	}
	names := map[int64]string{}
	for _, node := range h.Nodes {
		names[node.VID] = node.Name
	}
	r.row("RECORD", "NAME", "PARENT", "NAME")
	for _, link := range h.Links {
		r.row(record.VIDText(link.Child), names[link.Child], record.VIDText(link.Parent), names[link.Parent])
	}
}

func (a *app) recordMembersCommand() *cobra.Command {
	var page steward.Page
	var object string
	cmd := paged(&cobra.Command{
		Use:   "members VID-OR-KEY",
		Short: "List an organisation's doctors, or the other records directly below it",
		Args:  cobra.ExactArgs(1),
		RunE: a.atDesk(func(ctx context.Context, desk steward.Desk, args []string) error {
			members, total, err := desk.Members(ctx, args[0], object, page)
			if err != nil {
				return err
			}
			summaries := make([]steward.Summary, len(members))
			for i, member := range members {
				summaries[i] = member.Summary
			}
			defer a.noteMore(page, len(members), total)
			return a.print(members, func(r *report) { describeSummaries(r, summaries) })
		}),
	}, &page, 100)
	cmd.Flags().StringVar(&object, "object", "hcp", "list the records of this `object`")
	return cmd
}
