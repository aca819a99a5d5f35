// Package reject accounts for the rows that a load leaves out. It counts them,
// writes the rejected-rows file, and fails a job that has too many.
package reject

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/format/feed"
	"github.com/tributary-mdm/tributary/shared/format/pack"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/load/parsed"
	"github.com/tributary-mdm/tributary/shared/port/files"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// Rejection is the reason why a row of a chunk is not loaded.
type Rejection struct {
	Chunk int
	Row   int
	// Column is the file's column, or the field if no column fed it.
	Column string
	Reason string
}

// The columns of staged rejections.
const (
	rowColumn    = "row"
	columnColumn = "column"
	reasonColumn = "reason"
)

// Stage keeps a chunk's rejections for Write, and notes them in the chunk.
func Stage(ctx context.Context, area *staging.Area, chunk *parsed.Chunk, rejections []Rejection) error {
	if len(rejections) == 0 {
		return nil
	}
	var rows column.Ints
	var columns, reasons column.Text
	for _, rejection := range rejections {
		rows = append(rows, int64(rejection.Row))
		columns.Append(rejection.Column)
		reasons.Append(rejection.Reason)
	}
	batch := &column.Batch{Rows: len(rejections)}
	batch.AddInts(rowColumn, rows)
	batch.AddText(columnColumn, &columns)
	batch.AddText(reasonColumn, &reasons)
	chunk.Rejected = chunk.Batch + "-rejected"
	chunk.RejectedRows = batch.Rows
	return area.Put(ctx, chunk.Rejected, batch)
}

// Write writes the rejected-rows file from a feed's bad rows, its staged rejections
// and the later ones, which may come in any order and name a row twice. It counts
// them in the job, and fails if there are more than max_rejected allows.
func Write(ctx context.Context, run *job.Run, read *parsed.Feed, later []Rejection) error {
	w := &writer{run: run, read: read, later: map[int][]Rejection{}, inputs: slices.Clone(run.Job.Inputs)}
	for _, rejection := range later {
		w.later[rejection.Chunk] = append(w.later[rejection.Chunk], rejection)
	}
	chunks := make([][]int, len(read.Inputs))
	for i, chunk := range read.Chunks {
		if chunk.BadRows+chunk.RejectedRows+len(w.later[i]) > 0 {
			chunks[chunk.Input] = append(chunks[chunk.Input], i)
		}
	}
	if len(slices.Concat(chunks...)) == 0 {
		return nil
	}
	var err error
	if w.erased, err = loadErased(ctx, run); err != nil {
		return err
	}
	key := w.key()
	err = files.Write(ctx, run.Exchange, key, func(out io.Writer) error { return w.write(ctx, out, chunks) })
	if err != nil {
		return err
	}
	rows := total(read, w.inputs)
	err = run.Update(ctx, func(j *job.Job) {
		j.Inputs = w.inputs
		j.Rows = rows
		j.AddFiles(key)
	})
	if err != nil || !exceedsLimit(run.Source(), rows) {
		return err
	}
	cause := fmt.Sprintf("%d of %d rows were rejected, more than max_rejected (%s) allows",
		rows.Rejected, rows.Read, run.Source().MaxRejected)
	if rows.Rejected == rows.Read {
		cause = "every row was rejected, which max_rejected never allows"
	}
	return fmt.Errorf("%s, so nothing was saved. The first is %s. All are in %s", cause, w.first, key)
}

// writer writes the rejected-rows file.
type writer struct {
	run  *job.Run
	read *parsed.Feed
	// later is by chunk.
	later  map[int][]Rejection
	erased master.Erased
	out    *pack.Writer
	inputs []job.Input
	// first describes the first row that was written.
	first string
}

// rejectedRow is a line of the file. It is row number row of cells.
type rejectedRow struct {
	column, reason string
	line           int64
	cells          *column.Batch
	row            int
	// misfit rows do not fit the header, so their cells may be under the wrong columns.
	misfit bool
}

func (w *writer) key() string {
	source := w.run.Source()
	folder := config.OutboundFolder + "/" + source.System
	if slices.ContainsFunc(w.read.Inputs, func(in parsed.Input) bool { return in.Private }) {
		// A query has put the hub's own values in the rows, and the system may not see them.
		folder = config.LogsFolder
	}
	return folder + "/" + source.Name + fileSuffix(w.run.Job.ID)
}

// write takes, for each input, its chunks that have rejected rows.
func (w *writer) write(ctx context.Context, out io.Writer, chunks [][]int) error {
	w.out = pack.NewWriter(out, pack.Format{Spreadsheet: true})
	if err := w.out.Row(header...); err != nil {
		return err
	}
	for i, input := range w.read.Inputs {
		w.inputs[i].Rejected = 0
		if len(chunks[i]) == 0 {
			continue
		}
		err := w.reread(ctx, input, func(original *feed.Reader) error { return w.writeInput(ctx, i, chunks[i], original) })
		if err != nil {
			return err
		}
	}
	return w.out.Flush()
}

// reread opens an input again, since its chunks hold only the columns in use.
// It passes nil for a query's output, or an upload that has changed since.
func (w *writer) reread(ctx context.Context, input parsed.Input, use func(*feed.Reader) error) (err error) {
	if input.Upload == nil {
		return use(nil)
	}
	file, err := w.run.Exchange.Open(ctx, input.Upload.Key)
	if errors.Is(err, files.ErrNotFound) {
		return use(nil)
	} else if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if file.Info().Version != input.Upload.Version {
		return use(nil)
	}
	options := w.read.Options[input.Alias]
	options.Member = func(name string) bool { return strings.Contains(input.Name+"/", "/"+name+"/") }
	return feed.Each(path.Base(input.Upload.Key), file, input.Upload.Size, options, func(original *feed.Reader) error {
		if original.Name != input.Name {
			return nil
		}
		return use(original)
	})
}

func (w *writer) writeInput(ctx context.Context, index int, chunks []int, original *feed.Reader) error {
	input := w.read.Inputs[index]
	erased := newErasedRows(w.run, w.erased, input)
	for _, chunk := range chunks {
		rows, err := w.gather(ctx, chunk)
		if err != nil {
			return err
		}
		w.inputs[index].Rejected += int64(len(rows))
		for _, row := range rows {
			text, err := row.text(original)
			if err != nil {
				return err
			}
			if erased.has(row, text) {
				text = ""
				row.reason = withoutValues(row.reason)
			}
			if w.first == "" {
				w.first = row.describe(input.Name)
			}
			if err := w.out.Row(input.Name, strconv.FormatInt(row.line, 10), row.column, row.reason, text); err != nil {
				return err
			}
		}
	}
	return nil
}

// gather returns a chunk's rejected rows in order, each with its first reason.
func (w *writer) gather(ctx context.Context, index int) ([]rejectedRow, error) {
	chunk := w.read.Chunks[index]
	good, err := w.run.Staging.Get(ctx, chunk.Batch)
	if err != nil {
		return nil, err
	}
	bad, err := chunk.BadBatch(ctx, w.run.Staging)
	if err != nil {
		return nil, err
	}
	staged := &column.Batch{}
	if chunk.Rejected != "" {
		if staged, err = w.run.Staging.Get(ctx, chunk.Rejected); err != nil {
			return nil, err
		}
	}
	var rows []rejectedRow
	add := func(cells *column.Batch, row int, column, reason string) {
		rows = append(rows, rejectedRow{column, reason, parsed.Line(cells, row), cells, row, cells == bad})
	}
	for row := range bad.Rows {
		add(bad, row, "", bad.Text(parsed.ReasonColumn).At(row))
	}
	for i := range staged.Rows {
		add(good, int(staged.Ints(rowColumn).At(i)), staged.Text(columnColumn).At(i), staged.Text(reasonColumn).At(i))
	}
	for _, later := range w.later[index] {
		add(good, later.Row, later.Column, later.Reason)
	}
	slices.SortStableFunc(rows, func(a, b rejectedRow) int { return cmp.Compare(a.line, b.line) })
	return slices.CompactFunc(rows, func(a, b rejectedRow) bool { return a.line == b.line }), nil
}

func (row rejectedRow) describe(file string) string {
	place := fmt.Sprintf("%s, line %d", file, row.line)
	if row.column != "" {
		place += ", column " + row.column
	}
	return place + ": " + row.reason
}

// text returns the row as its file has it or, without the file, its staged cells.
func (row rejectedRow) text(original *feed.Reader) (string, error) {
	if original != nil {
		return original.RowText(row.line)
	}
	var cells []string
	for _, c := range row.cells.Columns {
		if c.Name != parsed.LineColumn && c.Name != parsed.ReasonColumn {
			cells = append(cells, c.Text.At(row.row))
		}
	}
	return strings.TrimSuffix(string(pack.Format{}.AppendRow(nil, cells...)), "\n"), nil
}
