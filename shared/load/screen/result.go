package screen

import (
	"context"
	"errors"
	"io"

	"github.com/tributary-mdm/tributary/shared/format/pack"
	"github.com/tributary-mdm/tributary/shared/job"
)

// Result is the outcome of a list's completed job.
type Result struct {
	List List
	Job  *job.Job
	// Earlier, unless it is nil, leaves only the hits that it lacks.
	Earlier Earlier
}

// Each passes on the result's lines.
func (r Result) Each(ctx context.Context, visit func(Line) error) error {
	return r.List.Lines(ctx, r.Job, func(line Line) error {
		if r.Earlier != nil && !r.Earlier.IsNew(line) {
			return nil
		}
		return visit(line)
	})
}

// WriteCSV writes the result for a spreadsheet, and for ReadEarlier.
func (r Result) WriteCSV(ctx context.Context, w io.Writer) error {
	out := pack.NewWriter(w, pack.Format{Spreadsheet: true})
	if err := out.Row(Header()...); err != nil {
		return err
	}
	err := r.Each(ctx, func(line Line) error { return out.Row(line.Cells()...) })
	return errors.Join(err, out.Flush())
}
