package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

func (a *app) suspectCommand() *cobra.Command {
	return group("suspect", "Review the matches that need a steward", a.suspectListCommand(), a.suspectShowCommand(),
		a.suspectDecision("accept", "Say that a task's two sides are the same: merge them, or keep them together",
			"merge into the match with this `VID` instead", steward.Desk.AcceptAll),
		a.suspectDecision("reject", "Say that a task's sides are different: keep them apart, or split them",
			"reject only the match with this `VID`", steward.Desk.RejectAll),
		a.suspectNextCommand(), a.suspectClaimCommand(), a.suspectAssignCommand(),
		a.assigning("release", "Free tasks for any steward", &steward.Assignment{}))
}

func (a *app) suspectListCommand() *cobra.Command {
	var page steward.Page
	var filter steward.TaskFilter
	return paged(filtered(&cobra.Command{
		Use:   "list",
		Short: "List the open tasks",
		Args:  cobra.NoArgs,
		RunE: a.atDesk(func(ctx context.Context, desk steward.Desk, _ []string) error {
			found, err := desk.FindSuspects(ctx, filter, page)
			if err != nil {
				return err
			}
			defer a.noteMore(page, len(found.Suspects), found.Total)
			return a.print(found.Suspects, func(r *report) { describeSuspects(r, found.Suspects) })
		}),
	}, &filter), &page, 100)
}

func describeSuspects(r *report, suspects []steward.Suspect) {
	if len(suspects) == 0 {
		r.line("No suspects.")
		return
	}
	r.row("ID", "OBJECT", "RECORD", "NAME", "MATCH", "NAME", "RULE", "SCORE", "JOB", "STEWARD")
	for _, s := range suspects {
		rec := []any{strconv.FormatInt(s.ID, 10), s.Object, record.VIDText(s.Record.VID), s.Record.Name}
		for _, m := range s.Matches {
			score := ""
			if m.Score != nil {
				score = fmt.Sprintf("%.1f", *m.Score)
			}
			r.row(append(rec, record.VIDText(m.VID), m.Name, m.Rule, score, jobID(m.Job), s.Steward)...)
			s.Steward = ""
			rec = []any{"", "", "", ""}
		}
	}
}

func (a *app) suspectShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show ID",
		Short: "Show a task's record beside its matches",
		Args:  cobra.ExactArgs(1),
		RunE: a.atDesk(func(ctx context.Context, desk steward.Desk, args []string) error {
			id, err := taskID(args[0])
			if err != nil {
				return err
			}
			return a.showSuspect(ctx, desk, id)
		}),
	}
}

func (a *app) showSuspect(ctx context.Context, desk steward.Desk, id int64) error {
	comparison, err := desk.Suspect(ctx, id)
	if err != nil {
		return err
	}
	return a.print(comparison, func(r *report) { describeComparison(r, comparison) })
}

func describeComparison(r *report, c steward.Comparison) {
	describeSuspects(r, []steward.Suspect{c.Suspect})
	headings := []any{"FIELD", record.VIDText(c.Record.VID)}
	for _, m := range c.Matches {
		headings = append(headings, record.VIDText(m.VID))
	}
	r.table(headings...)
	for _, field := range c.Fields {
		cells := []any{field.Name}
		for _, value := range field.Values {
			cells = append(cells, value)
		}
		r.row(cells...)
	}
	for _, pair := range c.Pairs {
		for _, warning := range pair.Warnings {
			r.line("\n%s", warning)
		}
	}
	if c.Kind == steward.KindSplit {
		r.line("\nThis one record may hold two people: %s, and %s.",
			strings.Join(c.Record.Keys, " "), strings.Join(c.Matches[0].Keys, " "))
		r.line("`suspect reject %d` splits them, and `suspect accept %[1]d` keeps them together.", c.ID)
	}
}

func taskID(arg string) (int64, error) {
	id, err := strconv.ParseInt(arg, 10, 64)
	if err != nil || id <= 0 {
		return 0, problem.Usagef("%.40q is not a task's ID: see `tributary suspect list`", arg)
	}
	return id, nil
}

func taskIDs(args []string) (ids []int64, err error) {
	ids = make([]int64, len(args))
	for i, arg := range args {
		if ids[i], err = taskID(arg); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

func (a *app) suspectDecision(
	name, short, matchUsage string,
	decide func(steward.Desk, context.Context, ...steward.Choice) (steward.Outcome, error),
) *cobra.Command {
	var match int64
	cmd := a.changing(&cobra.Command{
		Use:   name + " ID...",
		Short: short,
		Args:  cobra.MinimumNArgs(1),
	}, func(ctx context.Context, desk steward.Desk, args []string) (steward.Outcome, error) {
		ids, err := taskIDs(args)
		if err != nil {
			return steward.Outcome{}, err
		}
		choices := make([]steward.Choice, len(ids))
		for i, id := range ids {
			choices[i] = steward.Choice{Task: id, Match: match}
		}
		return decide(desk, ctx, choices...)
	})
	cmd.Flags().Int64Var(&match, "match", 0, matchUsage)
	return cmd
}
