package pack

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/model"
)

// Type is the type of a column in a Parquet file. Values come as the hub's text for that type.
type Type uint8

// The types.
const (
	Text Type = iota
	// VID is text that is never NULL. It comes as integers, which a reader that takes numbers as doubles would round.
	VID
	Integer
	Number
	Boolean
	Date
	Timestamp
)

const (
	// valuesPerWrite is how many values the library is handed at a time: few enough to stay in the nearest cache.
	valuesPerWrite = 512
	secondsPerDay  = 24 * 60 * 60
	// maxExactWhole is the size up to which a double holds every whole number.
	maxExactWhole = 1 << 53
	// The definition levels of an optional column.
	levelNull, levelPresent = 0, 1
)

// typeAt returns the type of a file's column. Columns past the end of types are Text.
func typeAt(types []Type, position int) Type {
	if position < len(types) {
		return types[position]
	}
	return Text
}

func (t Type) node() parquet.Node {
	switch t {
	case Integer:
		return parquet.Int(64)
	case Number:
		return parquet.Leaf(parquet.DoubleType)
	case Boolean:
		return parquet.Leaf(parquet.BooleanType)
	case Date:
		return parquet.Date()
	case Timestamp:
		return parquet.Timestamp(parquet.Millisecond)
	default:
		return parquet.Encoded(column.UnboundedText(), &parquet.DeltaLengthByteArray)
	}
}

// parse reads a value of any type but Text and VID. Its errors do not quote the value.
func (t Type) parse(text string) (parquet.Value, error) {
	switch t {
	case Integer:
		whole, err := strconv.ParseInt(text, 10, 64)
		return parquet.Int64Value(whole), unless(err == nil, "a whole number")
	case Number:
		number, err := strconv.ParseFloat(text, 64)
		exact := math.Abs(number) < maxExactWhole || strconv.FormatFloat(number, 'f', -1, 64) == text
		return parquet.DoubleValue(number), unless(err == nil && exact, "a number that a double can hold")
	case Boolean:
		return parquet.BooleanValue(text == model.Yes), unless(text == model.Yes || text == model.No, "Y or N")
	case Date:
		day, err := time.Parse(time.DateOnly, text)
		return parquet.Int32Value(int32(day.Unix() / secondsPerDay)), unless(err == nil, "a date")
	default:
		at, err := time.Parse(time.RFC3339, text)
		return parquet.Int64Value(at.UnixMilli()), unless(err == nil, "a time")
	}
}

func unless(ok bool, expected string) error {
	if ok {
		return nil
	}
	return errors.New("is not " + expected)
}

// ValueError reports a value that its column's type cannot hold.
type ValueError struct {
	Column string
	// Row is the position in the batch.
	Row   int
	cause error
}

func (e *ValueError) Error() string { return fmt.Sprintf("%s %v", e.Column, e.cause) }

func newParquetWriter(w io.Writer, names []string, types []Type) *parquet.GenericWriter[any] {
	// More readers know version 1 of the pages.
	options := []parquet.WriterOption{parquet.DataPageVersion(1), parquet.DataPageStatistics(false)}
	nodes := make([]parquet.Node, len(names))
	for i, name := range names {
		kind := typeAt(types, i)
		nodes[i] = kind.node()
		if kind != VID {
			nodes[i] = parquet.Optional(nodes[i])
		}
		if kind == Text || kind == VID {
			// Finding the bounds of text would take a tenth of the whole export.
			options = append(options, parquet.SkipPageBounds(name))
		}
	}
	return column.NewParquetWriter(w, names, nodes, options...)
}

// encodeParquet returns a segment that is a Parquet file of its own, with one row group.
func (p *Package) encodeParquet(b *column.Batch, types []Type) (Segment, []byte, error) {
	e, _ := encoders.Get().(*encoder)
	defer encoders.Put(e)
	e.stored.Reset()
	writer := newParquetWriter(&e.stored, b.Names(), types)
	buffer := make([]parquet.Value, valuesPerWrite)
	for i, out := range writer.ColumnWriters() {
		source := valueSource{Column: b.Columns[i], position: i, kind: typeAt(types, i), mask: p.Mask}
		if err := source.writeTo(out, b.Rows, buffer); err != nil {
			return Segment{}, nil, err
		}
	}
	if err := writer.Close(); err != nil {
		return Segment{}, nil, err
	}
	content := bytes.Clone(e.stored.Bytes())
	size := int64(len(content))
	return Segment{Rows: int64(b.Rows), Size: size, CRC: crc32.ChecksumIEEE(content), Stored: size}, content, nil
}

// valueSource turns one column of a batch into Parquet values.
type valueSource struct {
	column.Column
	position int
	kind     Type
	mask     string
	// digits holds the text of the integers in the last values.
	digits []byte
	cache  digitCache
}

func (s *valueSource) writeTo(out *parquet.ColumnWriter, rows int, buffer []parquet.Value) error {
	// Most columns are blank or constant, and then the first values serve for all the rows.
	constant := s.kind != VID && s.Text.Constant()
	for first := 0; first < rows; first += len(buffer) {
		values := buffer[:min(len(buffer), rows-first)]
		if first == 0 || !constant {
			if err := s.fill(values, first); err != nil {
				return err
			}
		}
		if _, err := out.WriteRowValues(values); err != nil {
			return err
		}
	}
	// Closing the column now lets the next one use its buffers.
	return out.Close()
}

// fill sets values to those of the rows from first on.
func (s *valueSource) fill(values []parquet.Value, first int) error {
	null := parquet.NullValue().Level(0, levelNull, s.position)
	switch {
	case s.kind == VID:
		s.fillWithDigits(values, first)
	case s.kind == Text && !s.Text.Blank():
		s.fillWithText(values, first, null)
	default:
		return s.fillWithParsed(values, first, null)
	}
	return nil
}

func (s *valueSource) present(value parquet.Value) parquet.Value {
	return value.Level(0, levelPresent, s.position)
}

func (s *valueSource) fillWithDigits(values []parquet.Value, first int) {
	if s.digits == nil {
		s.digits = make([]byte, valuesPerWrite*stride)
	}
	end := 0
	for i := range values {
		start := end
		end = s.cache.put(s.digits, start, s.Ints[first+i])
		values[i] = parquet.ByteArrayValue(s.digits[start:end])
	}
}

func (s *valueSource) fillWithText(values []parquet.Value, first int, null parquet.Value) {
	offsets := s.Text.Offsets[first:]
	for i := range values {
		if text := s.Text.Data[offsets[i]:offsets[i+1]]; len(text) > 0 {
			values[i] = s.present(parquet.ByteArrayValue(text))
		} else {
			values[i] = null
		}
	}
}

// fillWithParsed parses a run of equal values once, since a load gives all its records one time.
func (s *valueSource) fillWithParsed(values []parquet.Value, first int, null parquet.Value) error {
	for i := range values {
		row := first + i
		switch text := s.Text.At(row); {
		case text == "" || text == s.mask:
			values[i] = null
		case i > 0 && text == s.Text.At(row-1):
			values[i] = values[i-1]
		default:
			value, err := s.kind.parse(text)
			if err != nil {
				return &ValueError{Column: s.Name, Row: row, cause: err}
			}
			values[i] = s.present(value)
		}
	}
	return nil
}

// parquetMember joins the file's segments twice: an archive needs a file's size
// before its bytes, and a file may be too large to hold. Joining only copies.
func (p *Package) parquetMember(ctx context.Context, file File) (member, error) {
	write := func(ctx context.Context, w io.Writer) (Segment, error) {
		return p.frame(w, func(plain io.Writer) error { return joinParquet(ctx, plain, file) })
	}
	measured, err := write(ctx, io.Discard)
	m := member{File: file, total: measured}
	for _, segment := range file.Segments {
		m.total.Rows += segment.Rows
	}
	m.copyTo = func(ctx context.Context, w io.Writer) error {
		written, err := write(ctx, w)
		if err == nil && written != measured {
			err = fmt.Errorf("%s changed while it was being written; run the job again", file.Name)
		}
		return err
	}
	return m, err
}

// joinParquet writes the row groups of all the segments as one file.
func joinParquet(ctx context.Context, w io.Writer, file File) error {
	writer := newParquetWriter(w, file.Columns, file.Types)
	err := file.eachSegment(ctx, func(content []byte) error {
		segment, err := parquet.OpenFile(bytes.NewReader(content), int64(len(content)))
		if err != nil {
			return err
		}
		for _, group := range segment.RowGroups() {
			if _, err := writer.WriteRowGroup(group); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return writer.Close()
}
