package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/steward/erasure"
	"github.com/tributary-mdm/tributary/shared/steward/undo"
	"github.com/tributary-mdm/tributary/shared/steward/upkeep"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

func (a *app) verifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "verify",
		Short: "Check the checksums of the hub's files, and that its records agree with one another",
		Args:  cobra.NoArgs,
		RunE: a.atDesk(func(ctx context.Context, desk steward.Desk, _ []string) error {
			audit, err := upkeep.Verify(ctx, desk.Ports, desk.Config)
			if err != nil {
				return err
			}
			if err := a.print(audit, func(r *report) { describeAudit(r, audit) }); err != nil || len(audit.Faults) == 0 {
				return err
			}
			return fmt.Errorf("the hub is damaged (faults found: %d); files are named from the root of its data store",
				len(audit.Faults))
		}),
	}
}

func describeAudit(r *report, audit master.Audit) {
	const fewFaults = 50
	for _, fault := range audit.Faults[:min(fewFaults, len(audit.Faults))] {
		r.line("%s", fault)
	}
	switch {
	case len(audit.Faults) > fewFaults:
		r.line("Add --json for the other %d.", len(audit.Faults)-fewFaults)
	case len(audit.Faults) == 0:
		r.line("The hub is sound: %s records in %s files.", cellText(audit.Entities), cellText(audit.Files))
	}
	for _, note := range audit.Notes[:min(fewFaults, len(audit.Notes))] {
		r.line("Note: %s.", note)
	}
	if len(audit.Notes) > 0 {
		r.line("Notes in all: %d. A deduplication job with `action: review` opens a task for each.", len(audit.Notes))
	}
}

func (a *app) undoCommand() *cobra.Command {
	var revision int64
	var optOuts bool
	var why *string
	cmd := &cobra.Command{
		Use:   "undo JOB",
		Short: "Reverse a load or a deduplication with a new commit",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.atDesk(func(ctx context.Context, desk steward.Desk, args []string) error {
			desk.Note = *why
			var options []undo.Option
			if optOuts {
				options = append(options, undo.ReverseOptOuts)
			}
			undone, err := a.undo(ctx, desk, args, revision, options)
			if err != nil {
				return err
			}
			return a.print(undone, func(r *report) {
				r.line("Saved as revision %d, which the next deltas will carry.\n", undone.Revision)
				r.row("Records restored", undone.Restored)
				r.row("Records removed", undone.Removed)
				r.row("Suspects closed", undone.Suspects)
				if undone.Reopened > 0 {
					r.row("Suspects opened again", undone.Reopened)
				}
				if optOuts {
					r.row("Opt-outs reversed", undone.OptOutsReversed)
				} else if undone.OptOutsKept > 0 {
					r.row("Opt-outs kept", undone.OptOutsKept)
					r.line("\nTo reverse those too, repeat the command with --opt-outs.")
				}
				describeKept(r, undone.Kept)
				describeLaterLoads(r, undone.LaterLoads)
			})
		}),
	}
	cmd.Flags().Int64Var(&revision, "revision", 0, "instead of a job, undo this `revision` from a record's history")
	why = whyFlag(cmd)
	cmd.Flags().BoolVar(&optOuts, "opt-outs", false, "also reverse the opt-outs that the load brought")
	return cmd
}

func describeKept(r *report, kept []undo.Kept) {
	if len(kept) == 0 {
		return
	}
	r.table("RECORD", "KEPT", "KEY", "WHY")
	for _, k := range kept {
		r.row(record.VIDText(k.VID), string(k.What), k.Key, k.Why)
	}
}

func describeLaterLoads(r *report, jobs []int64) {
	if len(jobs) == 0 {
		return
	}
	r.line("\nThe source has loaded since, and the rows that it sent again unchanged are undone too.")
	r.line("To get them back, give the uploads of these jobs to `tributary run NAME --mode save --file`, in order.")
	r.table("LATER LOADS")
	for _, id := range jobs {
		r.row(fmt.Sprint("job ", id))
	}
}

func (a *app) undo(
	ctx context.Context, desk steward.Desk, args []string, revision int64, options []undo.Option,
) (undo.Result, error) {
	switch {
	case len(args) == 0 && revision > 0:
		return undo.Revision(ctx, desk, revision, options...)
	case len(args) == 0 || revision != 0:
		return undo.Result{}, problem.Usagef("name either a job or, with --revision, a revision")
	}
	j, err := a.findJob(ctx, args[0])
	if err != nil {
		return undo.Result{}, err
	}
	return undo.Job(ctx, desk, j, options...)
}

func (a *app) sweepCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "sweep",
		Short: "Delete superseded files and expired history now; jobs also do so every few hours",
		Args:  cobra.NoArgs,
		RunE: a.atDesk(func(ctx context.Context, desk steward.Desk, _ []string) error {
			if a.local != nil {
				a.local.FreeReserve()
			}
			swept, err := upkeep.Sweep(ctx, desk.Ports, desk.Config)
			if err := errors.Join(err, erasure.FinishPending(ctx, desk.Ports, desk.Config)); err != nil {
				return err
			}
			return a.print(swept, func(r *report) {
				r.line("Deleted %s files (%s) and %s old jobs.",
					cellText(swept.Files), humanize.Bytes(uint64(swept.Bytes)), cellText(swept.Jobs))
			})
		}),
	}
}
