// Package feed reads delimited and fixed-width files, workbooks, Parquet and JSON
// Lines, as people and programs really save them, into batches of text columns.
// It also reads the dates and numbers in those columns.
//
// ReadAll suits a file that fits in memory. Each streams one of any size.
package feed

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/tributary-mdm/tributary/shared/format/column"
)

// The limits on a file. Input past one is refused as soon as it is seen.
const (
	MaxCellBytes = 1 << 20
	MaxRowBytes  = 4 << 20
	MaxColumns   = 2_000
	MaxLines     = 250_000_000
)

// Options describe a file. The zero value suits UTF-8 with a header row.
type Options struct {
	// Delimiter separates values. If it is 0, it is found from the header.
	Delimiter byte
	// Qualifier encloses values. The default is a double quote.
	Qualifier byte
	// NoHeader says that the first row is data.
	NoHeader bool
	// Columns names the columns, in place of those in the header row.
	Columns []string
	// Widths makes the file fixed-width. They count characters.
	Widths []int
	// Encoding is used unless the file has a byte-order mark. The default is UTF-8.
	Encoding string
	// Sheet names a workbook's sheet, or is a pattern for several. The default is the one with the needed columns.
	Sheet string
	// ListSeparator joins the values of a list in Parquet or JSON. The default is a comma.
	ListSeparator byte

	// Required columns must exist. With Wanted, they mark the header row.
	Required []string
	// Wanted columns may exist.
	Wanted []string
	// SkipOthers leaves out the columns that are neither required nor wanted.
	SkipOthers bool
	// Member chooses among the files in a zip archive by name. If it chooses
	// none, or is nil, all are read.
	Member func(name string) bool `json:"-"`
}

func (o Options) listSeparator() byte { return cmp.Or(o.ListSeparator, ',') }

// File is an open file.
type File interface {
	io.Reader
	io.ReaderAt
}

// Each passes a reader for each of a file's tables to visit. The end of the name gives
// the format, and a file that is in none of the others is delimited or of fixed widths.
func Each(name string, file File, size int64, options Options, visit func(*Reader) error) error {
	_, err := Resume(&Bookmark{}, never, name, file, size, options, visit)
	return err
}

func never() bool { return false }

func (r *reading) read(s source) error {
	if strings.EqualFold(path.Ext(s.name), ".zip") {
		return r.readZip(s)
	}
	return r.readFile(s)
}

func (r *reading) readFile(s source) error {
	name, packed := strings.CutSuffix(strings.ToLower(s.name), ".gz")
	if packed {
		s = s.unpacked(s.name, nil)
	}
	switch path.Ext(name) {
	case ".xlsx", ".xlsm":
		return r.readWorkbook(s)
	case ".parquet":
		return readParquet(s, r.Options, r.visit)
	case ".jsonl", ".ndjson", ".json":
		return r.readJSONLines(s)
	case ".xls", ".xlsb", ".ods", ".numbers":
		return fmt.Errorf("%s is a spreadsheet in a format that cannot be read; save it as .xlsx or CSV", s.name)
	}
	return readDelimited(s, r.Options, r.visit)
}

// ReadAll returns a whole file as one batch, with its column names folded and
// its values exact. A bad row is an error.
func ReadAll(name string, r io.Reader, options Options) (*column.Batch, error) {
	content, err := io.ReadAll(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var whole *column.Batch
	err = Each(name, bytes.NewReader(content), int64(len(content)), options, func(r *Reader) error {
		if whole != nil {
			return fmt.Errorf("%s holds several files; give one at a time", name)
		}
		whole = r.newBatch()
		return r.Chunks(func(chunk Chunk) error {
			for i, c := range chunk.Good.Columns {
				whole.Columns[i].Text.AppendRange(c.Text, 0, chunk.Good.Rows)
			}
			whole.Rows += chunk.Good.Rows
			return r.FirstBadRow(chunk)
		})
	})
	if err != nil {
		return nil, err
	}
	return whole, nil
}

// Fold returns the form in which column names are compared: lower case, with
// composed accents and no surrounding spaces.
func Fold(name string) string {
	return strings.ToLower(norm.NFC.String(Trim(name)))
}

// Trim removes the spaces and invisible characters around a value.
func Trim(value string) string {
	if value == "" || (isVisible(value[0]) && isVisible(value[len(value)-1])) {
		return value
	}
	return strings.TrimFunc(value, func(r rune) bool {
		return r == 0 || r == endOfFileMark || r == '\u200b' || r == '\ufeff' || unicode.IsSpace(r)
	})
}

// endOfFileMark is the Ctrl-Z with which some Windows tools end a file.
const endOfFileMark = 0x1a

func isVisible(b byte) bool { return b > ' ' && b < 0x7f }

// TrimColumn trims every value. It returns the same column if none changes.
func TrimColumn(values *column.Text) *column.Text {
	rows := values.Len()
	for row := range rows {
		if v := values.At(row); len(Trim(v)) != len(v) {
			trimmed := column.NewText(rows, len(values.Data))
			trimmed.AppendRange(values, 0, row)
			for ; row < rows; row++ {
				trimmed.Append(Trim(values.At(row)))
			}
			return trimmed
		}
	}
	return values
}

// Excerpt quotes the start of a value for a message.
func Excerpt(value string) string {
	return fmt.Sprintf("%.40q", value)
}

// lineError is a fault in a file's structure.
type lineError struct {
	line    int64
	message string
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %s", e.line, e.message) }

func tooManyLines(line int64) error {
	return &lineError{line, fmt.Sprintf("the file has more than %d lines; split it", MaxLines)}
}

func inFile(name string, err error) error {
	if _, ok := errors.AsType[*lineError](err); ok {
		return fmt.Errorf("%s, %w", name, err)
	}
	return fmt.Errorf("%s: %w", name, err)
}
