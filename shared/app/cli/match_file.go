package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/screen"
)

func (a *app) matchFileCommand() *cobra.Command {
	var source, earlierFile string
	cmd := &cobra.Command{
		Use:     "file FILE --as SOURCE",
		Short:   "Screen a list against the hub, change nothing, and print each row's matches as CSV",
		Example: "  tributary match file exclusions.csv --as exclusions --new-since june.csv",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if source == "" {
				return problem.Usagef("say with --as which source's map describes the file")
			}
			var earlier screen.Earlier
			if cmd.Flags().Changed("new-since") {
				earlier, err = readEarlier(earlierFile)
			}
			if err != nil {
				return problem.Usagef("--new-since %s: %w", earlierFile, err)
			}
			return a.screen(cmd.Context(), args[0], source, earlier)
		},
	}
	cmd.Flags().StringVar(&source, "as", "", "use the map and match settings of the source with this `NAME`")
	cmd.Flags().StringVar(&earlierFile, "new-since", "", "print only the hits that this earlier result, a `file`, lacks")
	return cmd
}

func readEarlier(path string) (screen.Earlier, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return screen.ReadEarlier(f)
}

// screen prints a list's result or, unless earlier is nil, its new hits.
func (a *app) screen(ctx context.Context, path, source string, earlier screen.Earlier) (err error) {
	file, err := os.Open(path)
	if err != nil {
		return problem.Usagef("%w", err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return problem.Usagef("%s is a folder: name one file", path)
	}
	engine, err := a.open(ctx)
	if err != nil {
		return err
	}
	list, err := screen.Put(ctx, engine.Data, filepath.Base(path), file)
	if err != nil {
		return err
	}
	defer func() {
		if err := list.Close(context.WithoutCancel(ctx)); err != nil {
			a.note("warning: the hub's copy of the list stays until the next sweep: %v", err)
		}
	}()
	j, err := a.runJob(ctx, list.Request(source, actor()))
	if err != nil {
		return err
	}
	if j.Status != job.Completed {
		return fmt.Errorf("job %d %s: %s", j.ID, j.Status, cmp.Or(j.Error, j.Reason))
	}
	for _, warning := range j.Warnings {
		a.note("warning: %s", warning)
	}
	for _, input := range j.Inputs {
		if len(input.UnusedColumns) > 0 {
			a.note("The map does not use these columns: %s", strings.Join(input.UnusedColumns, ", "))
		}
	}
	if err := a.printScreening(ctx, screen.Result{List: list, Job: j, Earlier: earlier}); err != nil {
		return err
	}
	if j.Rows.Rejected > 0 {
		a.note("%d of %d rows were rejected, and so were not screened. Without --new-since, the result says why.",
			j.Rows.Rejected, j.Rows.Read)
	}
	return a.exitStatusOf(j)
}

func (a *app) printScreening(ctx context.Context, result screen.Result) error {
	if !a.json {
		return result.WriteCSV(ctx, a.stdout)
	}
	var lines []screen.Line
	err := result.Each(ctx, func(line screen.Line) error {
		lines = append(lines, line)
		return nil
	})
	if err != nil {
		return err
	}
	return a.print(lines, nil)
}
