package cli

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/upload"
)

func (a *app) uploadCommand() *cobra.Command {
	return group("upload", "See which files are waiting or loaded, and set one aside or put it back",
		a.uploadListCommand(), a.uploadSkipCommand(), a.uploadRestoreCommand())
}

func (a *app) uploadListCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list NAME",
		Short: "List a source's uploads in the order in which they are read",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, source, err := a.openSource(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			folder, err := upload.List(cmd.Context(), a.engine.Ports, cfg, source)
			if err != nil {
				return err
			}
			return a.print(folder.Uploads, func(r *report) { describeUploads(r, source, folder.Uploads) })
		},
	}
}

func (a *app) uploadSkipCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "skip NAME PATH",
		Short: "Set a file aside until it is written again, or put back",
		Args:  cobra.ExactArgs(2),
		RunE:  a.changeUpload(upload.Skip, "%s will pass over %s until it is written again, or named with --file."),
	}
}

func (a *app) uploadRestoreCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "restore NAME PATH",
		Short: "Put back a file that was set aside, or held when its job was cancelled",
		Args:  cobra.ExactArgs(2),
		RunE:  a.changeUpload(upload.Restore, "The next job of %s will read %s."),
	}
}

// changeUpload takes a source and a file as its arguments, and names both in the outcome.
func (a *app) changeUpload(change upload.Change, outcome string) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		cfg, source, err := a.openSource(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		changed, err := change(cmd.Context(), a.engine.Ports, cfg, source, args[1])
		if err != nil {
			return err
		}
		return a.print(changed, func(r *report) { r.line(outcome, source.Name, changed.Path) })
	}
}

// openSource opens the hub, and returns the source that an argument names.
func (a *app) openSource(ctx context.Context, name string) (*config.Config, *config.Source, error) {
	_, cfg, err := a.openWithConfig(ctx)
	if err != nil {
		return nil, nil, err
	}
	source, ok := cfg.Sources[name]
	if !ok {
		return nil, nil, config.Unknown("source", name, slices.Sorted(maps.Keys(cfg.Sources)))
	}
	return cfg, source, nil
}

func describeUploads(r *report, source *config.Source, uploads []upload.Upload) {
	if len(uploads) == 0 {
		r.line("No file in %s fits the names that %s reads.", source.Folder, source.Name)
		return
	}
	r.row("PATH", "ALIAS", "SIZE", "WRITTEN", "STATUS")
	for _, u := range uploads {
		status := string(u.Status)
		if u.Job != 0 {
			status += " by job " + jobID(u.Job)
		}
		if u.Status == upload.Held {
			status += " since job " + jobID(u.CancelledJob) + " was cancelled"
		}
		r.row(u.Path, u.Alias, humanize.Bytes(uint64(max(0, u.Size))), u.Modified, status)
	}
}

// describeInputs is the part of a job's summary that lists what it read, and what it did not.
func describeInputs(r *report, j *job.Job) {
	const shown = 8
	for i, input := range j.Inputs {
		if i == 0 {
			r.table("FILES READ", "ROWS", "REJECTED", "UNUSED COLUMNS")
		}
		unused := strings.Join(input.UnusedColumns[:min(shown, len(input.UnusedColumns))], ", ")
		if more := len(input.UnusedColumns) - shown; more > 0 {
			unused += " and " + humanize.Comma(int64(more)) + " more"
		}
		r.row(input.File, input.Rows, input.Rejected, unused)
	}
	for i, passed := range j.PassedOver {
		if i == 0 {
			r.table("PASSED OVER", "WHY")
		}
		r.row(passed.File, passed.Reason)
	}
}
