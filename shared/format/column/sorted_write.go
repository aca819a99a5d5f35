package column

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"sync"

	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

const (
	parquetMark = "PAR1"
	// flushBytes makes writes few, and yet small enough to stay in a core's cache.
	flushBytes = 256 << 10
	// rowsPerDistinct is how often values must repeat, on average, to be worth a dictionary.
	rowsPerDistinct = 4
	// A text column is given up early if, beyond its first earlyDistinct values, every other row is a new one.
	earlyDistinct = 1024
	// mostDistinctInts keeps the search of an integer dictionary short. It suits dates of loads, and flags.
	mostDistinctInts = 32
)

// WriteSorted writes a batch whose first column holds rising integers, the keys, for a Sorted to read.
//
// The file is plain Parquet with one row group. Its pages are small and not compressed, since a read of rows that
// are spread evenly would otherwise have to decompress them all. Dictionaries and deltas keep it small instead.
func WriteSorted(w io.Writer, b *Batch) error {
	s, _ := sortedWriters.Get().(*sortedWriter)
	defer sortedWriters.Put(s)
	s.pending.Reset()
	s.flushed = 0
	s.pending.WriteString(parquetMark)
	d := directory{rows: b.Rows, columns: make([]storedColumn, len(b.Columns))}
	for number := range pagesFor(b.Rows) {
		rows := d.page(number)
		d.keys = append(d.keys, [2]int64{b.Columns[0].Ints[rows.from], b.Columns[0].Ints[rows.to-1]})
	}
	chunks := make([]format.ColumnChunk, len(b.Columns))
	for i, c := range b.Columns {
		var err error
		d.columns[i], chunks[i].MetaData, err = s.writeColumn(w, c, &d)
		if err != nil {
			return err
		}
	}
	s.pending.Write(d.appendTo(s.pending.AvailableBuffer()))
	footerAt := s.pending.Len()
	if err := s.thrift.Encode(footerOf(&d, chunks)); err != nil {
		return err
	}
	s.pending.Write(binary.LittleEndian.AppendUint32(nil, uint32(s.pending.Len()-footerAt)))
	s.pending.WriteString(parquetMark)
	return s.flush(w)
}

// sortedWriter holds the buffers for writing one file at a time.
type sortedWriter struct {
	// pending is what follows the flushed bytes of the file. The thrift encoder writes to it.
	pending bytes.Buffer
	flushed int64
	thrift  *thrift.Encoder
	header  format.PageHeader
	// numbers has each row's place in the dictionary, or whether it is not null.
	numbers []int32
	nonZero Ints
	// A page is its levels followed by its values.
	levels, values []byte
}

var sortedWriters = sync.Pool{New: func() any {
	s := &sortedWriter{}
	s.thrift = thrift.NewEncoder(new(thrift.CompactProtocol).NewWriter(&s.pending))
	return s
}}

func (s *sortedWriter) offset() int64 { return s.flushed + int64(s.pending.Len()) }

func (s *sortedWriter) flush(w io.Writer) error {
	n, err := s.pending.WriteTo(w)
	s.flushed += n
	return err
}

func (s *sortedWriter) writeColumn(w io.Writer, c Column, d *directory) (storedColumn, format.ColumnMetaData, error) {
	stored := storedColumn{name: c.Name, values: c.valueType(), textBytes: c.Text.Bytes()}
	meta := format.ColumnMetaData{PathInSchema: []string{c.Name}, NumValues: int64(d.rows)}
	err := c.checkSize(d.rows)
	if err != nil {
		return stored, meta, err
	}
	if stored.values != intValues && c.Text == nil {
		c.Text = &Text{}
		c.Text.Pad(d.rows)
	}
	start := s.offset()
	stored.distinct = s.encodeDictionary(c, d.rows)
	if stored.distinct > 0 {
		meta.DictionaryPageOffset = start
		stored.dictionary, err = s.writePage(w, dictionaryHeader(stored.distinct))
	} else {
		stored.ints = layoutOf(c.Ints)
	}
	meta.DataPageOffset = s.offset()
	stored.pages = make([]extent, len(d.keys))
	for number := 0; number < len(stored.pages) && err == nil; number++ {
		var header format.DataPageHeaderV2
		header, err = s.encodePage(c, &stored, d.page(number))
		if err == nil {
			meta.Statistics.NullCount += int64(header.NumNulls)
			stored.pages[number], err = s.writePage(w, dataHeader(header))
		}
	}
	describeColumn(&meta, &stored, c.Ints, s.offset()-start)
	return stored, meta, err
}

// writePage writes the levels and the values, after a header that lacks only their size.
func (s *sortedWriter) writePage(w io.Writer, header format.PageHeader) (extent, error) {
	size := len(s.levels) + len(s.values)
	s.header = header
	s.header.UncompressedPageSize = int32(size)
	s.header.CompressedPageSize = int32(size)
	if err := s.thrift.Encode(&s.header); err != nil {
		return extent{}, err
	}
	page := extent{from: s.offset(), to: s.offset() + int64(size)}
	s.pending.Write(s.levels)
	s.pending.Write(s.values)
	page.checksum = checksumOf(s.pending.Bytes()[s.pending.Len()-size:])
	if s.pending.Len() < flushBytes {
		return page, nil
	}
	return page, s.flush(w)
}

// encodeDictionary numbers the rows, and encodes the distinct values as a page. It returns how many there are,
// or 0 if they are too many.
func (s *sortedWriter) encodeDictionary(c Column, rows int) int {
	s.numbers = slices.Grow(s.numbers[:0], rows)[:rows]
	s.levels = s.levels[:0]
	s.values = s.values[:0]
	if rows < rowsPerDistinct {
		return 0
	}
	if c.Ints != nil {
		distinct := numberInts(c.Ints, s.numbers)
		s.values = appendPlain(s.values, distinct)
		return len(distinct)
	}
	distinct := numberText(c.Text, s.numbers)
	for i := range distinct.Len() {
		s.values = binary.LittleEndian.AppendUint32(s.values, uint32(len(distinct.At(i))))
		s.values = append(s.values, distinct.At(i)...)
	}
	return distinct.Len()
}

// numberInts returns the distinct values, and sets each row's place among them. It returns nil if they are too many.
func numberInts(values Ints, numbers []int32) Ints {
	most := min(mostDistinctInts, len(values)/rowsPerDistinct)
	distinct := make(Ints, 0, most)
	for row, value := range values {
		number := slices.Index(distinct, value)
		if number < 0 {
			if len(distinct) == most {
				return nil
			}
			number = len(distinct)
			distinct = append(distinct, value)
		}
		numbers[row] = int32(number)
	}
	return distinct
}

// numberText is numberInts for text.
func numberText(values *Text, numbers []int32) *Text {
	if values.Constant() {
		clear(numbers)
		return TextOf(values.At(0))
	}
	distinct := NewDictionary(0)
	recent := NewRecent(len(numbers))
	for row := range numbers {
		// An entry has a value's number plus one, since a new one has 0.
		entry := recent.Entry(values, row)
		if *entry == 0 {
			*entry = uint32(distinct.Add(0, values.At(row))) + 1
			if distinct.Len() > min(len(numbers)/rowsPerDistinct, earlyDistinct+row/2) {
				return nil
			}
		}
		numbers[row] = int32(*entry - 1)
	}
	return distinct.Values()
}

// encodePage sets the levels and the values to those of some rows.
func (s *sortedWriter) encodePage(c Column, stored *storedColumn, rows run) (format.DataPageHeaderV2, error) {
	count := int32(rows.len())
	header := format.DataPageHeaderV2{NumValues: count, NumRows: count, Encoding: stored.encoding()}
	s.levels = s.levels[:0]
	var err error
	switch {
	case stored.distinct > 0:
		width := widthFor(stored.distinct)
		s.values = appendPacked(append(s.values[:0], byte(width)), s.numbers[rows.from:rows.to], width)
	case stored.ints == asPlain:
		s.values = appendPlain(s.values[:0], c.Ints[rows.from:rows.to])
	case stored.ints == zerosAsNull:
		s.leaveOutZeros(c.Ints[rows.from:rows.to])
		header.NumNulls = count - int32(len(s.nonZero))
		header.Statistics.NullCount = int64(header.NumNulls)
		header.DefinitionLevelsByteLength = int32(len(s.levels))
		s.values, err = new(delta.BinaryPackedEncoding).EncodeInt64(s.values, s.nonZero)
	case c.Ints != nil:
		s.values, err = new(delta.BinaryPackedEncoding).EncodeInt64(s.values, c.Ints[rows.from:rows.to])
	default:
		offsets := c.Text.Offsets[rows.from : rows.to+1]
		data := c.Text.Data[offsets[0]:offsets[count]]
		s.values, err = new(delta.LengthByteArrayEncoding).EncodeByteArray(s.values, data, offsets)
	}
	return header, err
}

func layoutOf(values Ints) intLayout {
	// Deltas are packed 32 at a time, so that a few wide ones take more room than their values.
	const fewestForDeltas = 16
	switch {
	case len(values) > 1 && len(values) < fewestForDeltas:
		return asPlain
	case slices.Contains(values, 0):
		return zerosAsNull
	}
	return asDeltas
}

func appendPlain(page []byte, values Ints) []byte {
	for _, value := range values {
		page = binary.LittleEndian.AppendUint64(page, uint64(value))
	}
	return page
}

// leaveOutZeros sets the levels, and nonZero. A zero among large numbers would make every delta near it as wide.
func (s *sortedWriter) leaveOutZeros(values Ints) {
	s.nonZero = s.nonZero[:0]
	present := s.numbers[:len(values)]
	clear(present)
	for row, value := range values {
		if value != 0 {
			s.nonZero = append(s.nonZero, value)
			present[row] = 1
		}
	}
	s.levels = appendPacked(s.levels, present, 1)
}

func (c Column) valueType() valueType {
	switch {
	case c.Ints != nil:
		return intValues
	case c.Binary:
		return binaryValues
	}
	return textValues
}
