package feed

import (
	"context"
	"errors"
	"io"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/format/column"
)

// chunkBytes ends a chunk early when its rows are very long.
const chunkBytes = 32 << 20

// Reader reads the rows of one table: a file, a member of an archive, or a sheet.
type Reader struct {
	// Name is the file's name, followed by a slash and the member's or the sheet's.
	Name string
	// Sheet is empty unless the table is in a workbook.
	Sheet string
	// Header names every column as the file does.
	Header []string
	// HeaderLine is 0 if the file has no header row.
	HeaderLine int64
	// Columns are the folded names of the columns that batches have.
	Columns []string
	// Resumed is true if an earlier reader has given the table's first rows. See Resume.
	Resumed bool

	// kept gives the position in Header of each of Columns.
	kept []int
	rows rowSource
	// stop, if set, says after each chunk whether to leave the rest for later.
	stop func() bool
}

// rowSource is what each format gives a Reader.
type rowSource interface {
	// nextChunk reads some rows, and returns a function that makes a chunk of them. That
	// may run beside the next call. With the last rows, if any, it returns io.EOF.
	nextChunk() (func() Chunk, error)
	// rowText is as Reader.RowText.
	rowText(line int64) (string, error)
}

// Chunk is a run of a file's rows. Empty rows and repeated headers are left out.
type Chunk struct {
	// Good holds the rows that fit the header, and Lines the line where each
	// starts. In a sheet or a Parquet file, that is the row's number.
	Good  *column.Batch
	Lines column.Ints
	// Bad holds the others, with their values taken by position. It may be nil.
	Bad      *column.Batch
	BadLines column.Ints
	Reasons  *column.Text
	// Shifted has other readings of Bad's rows, with every value moved as stray or lost delimiters, or a
	// line break, would have moved it. ShiftedRows gives each one's position in Bad. It may be nil.
	Shifted     *column.Batch
	ShiftedRows column.Ints
	// Fractions names the columns in which the file itself typed a value as a
	// number with a fraction. Its decimal mark is then a point.
	Fractions []string
}

// Chunks passes the rows to visit in order. An error of its own means that the
// file's structure is broken, and names the file and line. The next chunk is
// read while this one is visited.
func (r *Reader) Chunks(visit func(Chunk) error) error {
	ready := make(chan func() Chunk)
	var broken error
	read := func(ctx context.Context) error {
		defer close(ready)
		for ended := false; !ended; {
			finish, err := r.rows.nextChunk()
			ended = errors.Is(err, io.EOF)
			if err != nil && !ended {
				broken = inFile(r.Name, err)
				return nil
			}
			select {
			case <-ctx.Done():
				return nil
			case ready <- finish:
			}
			ended = ended || (r.stop != nil && r.stop())
		}
		return nil
	}
	return parallel.All(context.Background(), read, func(context.Context) error {
		for finish := range ready {
			chunk := finish()
			if chunk.Good.Rows == 0 && chunk.Bad == nil {
				continue
			}
			if err := visit(chunk); err != nil {
				return err
			}
		}
		// The chunks before the break come first, since visit may find an earlier fault.
		return broken
	})
}

// FirstBadRow returns the chunk's first bad row as an error, or nil.
func (r *Reader) FirstBadRow(chunk Chunk) error {
	if chunk.Bad == nil {
		return nil
	}
	return inFile(r.Name, &lineError{chunk.BadLines[0], chunk.Reasons.At(0)})
}

// RowText reads on to the row that starts at a line, and returns it as the file has
// it, or as CSV if the file is not text. It is for a reader whose Chunks is not
// called, with rising lines.
func (r *Reader) RowText(line int64) (string, error) {
	text, err := r.rows.rowText(line)
	if err != nil {
		return "", inFile(r.Name, err)
	}
	return text, nil
}

// newBatch returns an empty batch with the reader's columns.
func (r *Reader) newBatch() *column.Batch {
	batch := &column.Batch{}
	for _, name := range r.Columns {
		batch.AddText(name, &column.Text{})
	}
	return batch
}
