// Package parsed describes a source job's rows between reading and mapping:
// chunks of text columns in the staging area, and the inputs that they came from.
package parsed

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/format/feed"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/load/upload"
	"github.com/tributary-mdm/tributary/shared/port/files"
)

const stagedFeed = "extract/feed"

// The columns that staged chunks have besides the file's. A folded name never
// starts with a capital, so no file's column can clash with them.
const (
	// LineColumn (integers) holds the line of its file on which each row starts.
	LineColumn = "Line$"
	// ReasonColumn says why a row does not fit the header.
	ReasonColumn = "Reason$"
	// BadRowColumn (integers) holds the position among a chunk's Bad rows of each of its Shifted rows.
	BadRowColumn = "BadRow$"
)

// Feed is all that a job has read.
type Feed struct {
	Inputs []Input
	Chunks []Chunk
	// Options says how the uploads under each alias were read.
	Options map[string]feed.Options
	// Incomplete is true if rows were rejected before a query could read them.
	// Their keys are unknown, so a full feed must deactivate nothing.
	Incomplete bool
	// Receipts lists the uploads that the job has dealt with.
	Receipts []upload.Receipt
}

// Input is one file, member of an archive, sheet or query output.
type Input struct {
	// Name is the name within the source's folder, or the query's csv.
	Name  string
	Alias string
	// Upload is nil for a query's output.
	Upload *files.Info
	// Header names every column as the file does.
	Header []string
	// Columns are the folded names of those that its chunks have.
	Columns []string
	// SQLColumns are the same as queries name them, if any reads the input.
	SQLColumns []string
	// Fractions are the columns whose decimal mark is known to be a point, as in feed.Chunk.
	Fractions []string
	// Mapped is true if a map entry reads the input, and Queried if a query does.
	Mapped, Queried bool
	// Private is as in staging.Table.
	Private bool
}

// Chunk is a run of rows of one input, as they were read.
type Chunk struct {
	// Input is a position in the feed's Inputs.
	Input int
	// Batch names the staged rows that fit the header.
	Batch string
	Rows  int
	// Bad names the staged rows that do not, if there are any.
	Bad     string
	BadRows int
	// Shifted names other readings of them, as in feed.Chunk, if there are any.
	Shifted string
	// Rejected names the map stage's reasons for leaving out rows of Batch, if it has any.
	Rejected     string
	RejectedRows int
}

// outcome is the extract stage's work: its progress until it has finished, and then the feed.
type outcome[Progress any] struct {
	Progress Progress
	Feed     *Feed
}

// InTurns is job.InTurns for the job's feed, which advance returns once it has finished.
func InTurns[Progress any](
	ctx context.Context, run *job.Run, advance func(*Progress) (read *Feed, finished bool, err error),
) (read *Feed, finished bool, err error) {
	o, finished, err := job.InTurns(ctx, run, stagedFeed, func(o *outcome[Progress]) (bool, error) {
		read, finished, err := advance(&o.Progress)
		if finished {
			*o = outcome[Progress]{Feed: read}
		}
		return finished, err
	})
	return o.Feed, finished, err
}

// Load returns the feed that the job's extract stage read.
func Load(ctx context.Context, run *job.Run) (*Feed, error) {
	o, err := job.Decided[outcome[struct{}]](ctx, run, stagedFeed)
	return o.Feed, err
}

// ChunksOf returns the chunks of one input.
func (f *Feed) ChunksOf(input int) (chunks []Chunk) {
	for _, chunk := range f.Chunks {
		if chunk.Input == input {
			chunks = append(chunks, chunk)
		}
	}
	return chunks
}

// Append adds the inputs and chunks of another feed.
func (f *Feed) Append(other *Feed) {
	for _, chunk := range other.Chunks {
		chunk.Input += len(f.Inputs)
		f.Chunks = append(f.Chunks, chunk)
	}
	f.Inputs = append(f.Inputs, other.Inputs...)
	f.Incomplete = f.Incomplete || other.Incomplete
}

// AddChunk stages rows of the feed's last input under a name.
func (f *Feed) AddChunk(ctx context.Context, area *staging.Area, name string, rows feed.Chunk) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	chunk := Chunk{Input: len(f.Inputs) - 1, Batch: name, Rows: rows.Good.Rows}
	input := &f.Inputs[chunk.Input]
	for _, name := range rows.Fractions {
		if !slices.Contains(input.Fractions, name) {
			input.Fractions = append(input.Fractions, name)
		}
	}
	if rows.Bad != nil {
		chunk.Bad = name + "-bad"
		chunk.BadRows = rows.Bad.Rows
		f.Incomplete = f.Incomplete || input.Queried
		rows.Bad.AddInts(LineColumn, rows.BadLines)
		rows.Bad.AddText(ReasonColumn, rows.Reasons)
		if err := area.Put(ctx, chunk.Bad, rows.Bad); err != nil {
			return err
		}
	}
	if rows.Shifted != nil && input.Mapped {
		chunk.Shifted = name + "-shifted"
		rows.Shifted.AddInts(BadRowColumn, rows.ShiftedRows)
		if err := area.Put(ctx, chunk.Shifted, rows.Shifted); err != nil {
			return err
		}
	}
	f.Chunks = append(f.Chunks, chunk)
	rows.Good.AddInts(LineColumn, rows.Lines)
	return area.Put(ctx, name, rows.Good)
}

// BadBatch returns the chunk's rows that do not fit the header. It may have none.
func (c Chunk) BadBatch(ctx context.Context, area *staging.Area) (*column.Batch, error) {
	if c.Bad == "" {
		return &column.Batch{}, nil
	}
	return area.Get(ctx, c.Bad)
}

// Line returns the line of its file on which a staged row starts.
func Line(rows *column.Batch, row int) int64 { return rows.Ints(LineColumn).At(row) }
