package cli

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

func (a *app) recordCommand() *cobra.Command {
	return group("record", "Find, inspect, correct and erase records",
		a.recordSearchCommand(), a.recordShowCommand(), a.recordHistoryCommand(),
		a.recordHierarchyCommand(), a.recordMembersCommand(),
		a.recordSetCommand(), a.recordWithdrawCommand(), a.recordAddCommand(), a.recordMoveCommand(), a.recordEndCommand(),
		a.recordKeyCommand("deactivate",
			"Make a custom key inactive, so that its source's values no longer count", false),
		a.recordKeyCommand("activate", "Make a custom key active again", true),
		a.recordEraseCommand(), a.recordReadmitCommand())
}

// atDesk makes a command's RunE from work that needs the steward's desk.
func (a *app) atDesk(work func(ctx context.Context, desk steward.Desk, args []string) error) runE {
	return func(cmd *cobra.Command, args []string) error {
		engine, cfg, err := a.openWithConfig(cmd.Context())
		if err != nil {
			return err
		}
		return work(cmd.Context(), steward.Desk{Ports: engine.Ports, Config: cfg, Actor: actor()}, args)
	}
}

// paged gives a command the flags that fill page.
func paged(cmd *cobra.Command, page *steward.Page, limit int) *cobra.Command {
	cmd.Flags().IntVar(&page.Limit, "limit", limit, "list at most this many; 0 lists all")
	cmd.Flags().IntVar(&page.Offset, "offset", 0, "skip this many first")
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if page.Limit < 0 || page.Offset < 0 {
			return problem.Usagef("--limit and --offset cannot be negative")
		}
		return run(cmd, args)
	}
	return cmd
}

func (a *app) noteMore(page steward.Page, listed, total int) {
	if next := page.Offset + listed; listed > 0 && next < total {
		a.note("These are %d to %d of %d. For more, add --offset %d.", page.Offset+1, next, total, next)
	}
}

func (a *app) recordSearchCommand() *cobra.Command {
	var page steward.Page
	var query steward.Query
	cmd := paged(&cobra.Command{
		Use:   "search TEXT",
		Short: "Find records by name and place, NPI, email, phone, custom key or VID",
		Args:  cobra.MinimumNArgs(1),
		RunE: a.atDesk(func(ctx context.Context, desk steward.Desk, args []string) error {
			query.Text = strings.Join(args, " ")
			found, total, err := desk.Search(ctx, query, page)
			if err != nil {
				return err
			}
			defer a.noteMore(page, len(found), total)
			return a.print(found, func(r *report) { describeSummaries(r, found) })
		}),
	}, &page, 25)
	cmd.Flags().StringVar(&query.Object, "object", "", "find only records of this `object`, such as hcp")
	cmd.Flags().StringVar(&query.Country, "country", "", "find only records whose primary country has this `code`")
	return cmd
}

func describeSummaries(r *report, records []steward.Summary) {
	if len(records) == 0 {
		r.line("No records.")
		return
	}
	r.row("VID", "OBJECT", "NAME", "NPI", "COUNTRY", "PLACE", "STATE", "KEYS")
	for _, s := range records {
		const fewKeys = 3
		keys := strings.Join(s.Keys[:min(fewKeys, len(s.Keys))], " ")
		if more := len(s.Keys) - fewKeys; more > 0 {
			keys += " and " + strconv.Itoa(more) + " more"
		}
		if s.MergedInto != 0 {
			s.State += " " + record.VIDText(s.MergedInto)
		}
		r.row(record.VIDText(s.VID), s.Object, s.Name, s.NPI, s.Country, s.Place, s.State, keys)
	}
}

func (a *app) recordShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show VID-OR-KEY",
		Short: "Show a record's master values, every source's value, and why one won",
		Args:  cobra.ExactArgs(1),
		RunE: a.atDesk(func(ctx context.Context, desk steward.Desk, args []string) error {
			profile, err := desk.Show(ctx, args[0])
			if err != nil {
				return err
			}
			return a.print(profile, func(r *report) { describeProfile(r, profile) })
		}),
	}
}

func describeProfile(r *report, p *steward.Profile) {
	if p.MergedFrom != 0 {
		r.line("%d has been merged into %d.\n", p.MergedFrom, p.VID)
	}
	r.row(strings.ToUpper(p.Object)+" "+record.VIDText(p.VID), p.Name, p.State)
	r.line("Added %s; last changed %s, in revision %d.", cellText(p.Created), cellText(p.Modified), p.Revision)
	r.table("FIELD", "VALUE", "SOURCE", "WHY", "SINCE")
	describeFields(r, "", p.Fields)
	for _, child := range p.Children {
		r.row("", "", "", "", "")
		r.row(child.Object, record.VIDText(child.VID), "", "", "")
		describeFields(r, "  ", child.Fields)
	}
	if len(p.Keys) > 0 {
		r.table("KEY", "STATUS", "RECORD", "FORMERLY")
	}
	for _, key := range p.Keys {
		former := ""
		if key.FormerVID != 0 {
			former = record.VIDText(key.FormerVID)
		}
		r.row(key.Key, key.Status, key.Object+" "+record.VIDText(key.VID), former)
	}
	if len(p.Awaiting) > 0 {
		r.line("\nParents that have not arrived: %s", strings.Join(p.Awaiting, ", "))
	}
	reason := "it has opted out"
	if p.Inherited {
		reason = "it may be the same person as a record or row that has opted out"
	}
	if p.Withheld {
		r.line("\nThis record is withheld from exports, because %s.", reason)
	} else if p.Masked {
		r.line("\nThis record is masked in exports, because %s.", reason)
	}
}

func whyNoSourceWon(field steward.Field) string {
	switch {
	case field.Value != "":
		return "no key is active"
	case field.Name == model.Candidate:
		return "no source that counts keeps it a candidate"
	}
	return "no source that counts has a value"
}

// describeFields gives the master value a row, and each other source's value one beneath it.
func describeFields(r *report, indent string, fields []steward.Field) {
	for _, field := range fields {
		if len(field.Sources) == 0 || !field.Sources[0].Won {
			r.row(indent+field.Name, field.Value, "(hub)", whyNoSourceWon(field), "")
		}
		for _, source := range field.Sources {
			name := indent + field.Name
			value := source.Value
			from := cmp.Or(source.Key, source.Via, source.System)
			why := string(source.Why)
			if !source.Won {
				name = ""
			}
			if value == "" {
				value = "(cleared)"
			}
			if source.Rank != nil && (source.Why == record.BestRank || source.Why == record.Outvoted) {
				why += " (rank " + strconv.Itoa(*source.Rank) + ")"
			}
			r.row(name, value, from, why, author(source.Changed))
		}
	}
}

func author(origin steward.Origin) string {
	if origin.Job != 0 {
		return "job " + jobID(origin.Job) + " (" + origin.Actor + ")"
	}
	return origin.Action + " by " + origin.Actor
}

func (a *app) recordHistoryCommand() *cobra.Command {
	var page steward.Page
	return paged(&cobra.Command{
		Use:   "history VID-OR-KEY",
		Short: "List a record's revisions, newest first, with who made each and what changed",
		Args:  cobra.ExactArgs(1),
		RunE: a.atDesk(func(ctx context.Context, desk steward.Desk, args []string) error {
			revisions, err := desk.History(ctx, args[0], page)
			if err != nil {
				return err
			}
			if page.Limit > 0 && len(revisions) == page.Limit {
				defer a.note("For older revisions, add --offset %d.", page.Offset+page.Limit)
			}
			return a.print(revisions, func(r *report) { describeRevisions(r, revisions) })
		}),
	}, &page, 100)
}

func describeRevisions(r *report, revisions []steward.Revision) {
	for i, revision := range revisions {
		if i > 0 {
			r.line("")
		}
		r.line("Revision %d, %s, %s", revision.Revision, cellText(revision.Time), author(revision.Origin))
		describeDecision(r, revision)
		switch {
		case revision.Expired:
			r.line("  Its changes, and earlier revisions, are past the hub's retention.")
		case len(revision.Changes) == 0 && len(revision.Others) == 0:
			r.line("  What a source says changed, and no master value did.")
		}
		for _, c := range revision.Changes {
			change := c.Old + " -> " + c.New
			if c.Change != record.Updated {
				change = c.Old + c.New
			}
			r.row("  "+string(c.Change), c.Object+" "+record.VIDText(c.VID), c.Field, change)
		}
	}
}

func describeDecision(r *report, revision steward.Revision) {
	if revision.Undoes != 0 {
		r.line("  It undid revision %d.", revision.Undoes)
	}
	if revision.UndoneIn != 0 {
		r.line("  It was undone in revision %d.", revision.UndoneIn)
	}
	for _, other := range revision.Others {
		r.line("  Other record: %d %s", other.VID, other.Name)
	}
	if revision.Note != "" {
		r.line("  Why: %s", revision.Note)
	}
}
