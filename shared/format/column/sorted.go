package column

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"
)

// wholeFileBytes is the size up to which one read of a file is quicker than several of its parts.
const wholeFileBytes = 64 << 10

// Sorted is an open Parquet file whose first column holds rising integers, the keys. If WriteSorted wrote
// it, a read decodes little more than the rows that it wants. It is safe for concurrent use.
type Sorted struct {
	directory
	source io.ReaderAt
	// tail is the end of the file, or all of it.
	tail window
	// other reads a file that has no directory, as those of earlier versions do not.
	other *Parquet
	// kept has, for a file from OpenKept, each column's decoded pages followed by its dictionary.
	kept      [][]atomic.Pointer[Column]
	keptBytes atomic.Int64
}

// run is the rows from one up to, but not including, another.
type run struct{ from, to int }

func (r run) len() int { return r.to - r.from }

// window is some of a file's bytes.
type window struct {
	from int64
	data []byte
}

func (w *window) holds(e extent) bool { return e.from >= w.from && e.to <= w.from+int64(len(w.data)) }

func (w *window) bytes(e extent) []byte { return w.data[e.from-w.from : e.to-w.from] }

// fill reads other bytes into the window's memory.
func (w *window) fill(source io.ReaderAt, from, to int64) error {
	w.from = from
	w.data = slices.Grow(w.data[:0], int(to-from))[:to-from]
	n, err := source.ReadAt(w.data, from)
	if n == len(w.data) {
		return nil
	}
	w.data = w.data[:0]
	return err
}

// OpenSorted reads a file's directory.
func OpenSorted(source io.ReaderAt, size int64) (*Sorted, error) {
	s := &Sorted{source: source}
	from := size - footerGuess
	if size <= wholeFileBytes {
		from = 0
	}
	if err := s.tail.fill(source, from, size); err != nil {
		return nil, err
	}
	return s, s.open(size)
}

// OpenKept opens a file in memory, which the caller has found sound, and keeps every page that it decodes.
func OpenKept(file []byte) (*Sorted, error) {
	s := &Sorted{source: bytes.NewReader(file), tail: window{data: file}}
	if err := s.open(int64(len(file))); err != nil {
		return nil, err
	}
	if s.other != nil {
		return keepRewritten(s.other)
	}
	s.kept = make([][]atomic.Pointer[Column], len(s.columns))
	for i := range s.kept {
		s.kept[i] = make([]atomic.Pointer[Column], len(s.keys)+1)
	}
	// A column's description, and a page's extent and pointer, take about this much.
	const columnBytes, pageBytes = 160, 32
	s.keptBytes.Store(int64(cap(file) + len(s.columns)*(columnBytes+pageBytes*len(s.keys))))
	return s, nil
}

func keepRewritten(p *Parquet) (*Sorted, error) {
	batch, err := p.ReadAll(nil)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	if err := WriteSorted(&file, batch); err != nil {
		return nil, err
	}
	return OpenKept(bytes.Clone(file.Bytes()))
}

// Memory returns roughly how many bytes a file from OpenKept occupies now.
func (s *Sorted) Memory() int64 { return s.keptBytes.Load() }

// Rows returns the number of rows in the file.
func (s *Sorted) Rows() int { return s.rows }

var errNoDirectory = errors.New("the file has no directory")

func (s *Sorted) open(size int64) error {
	encoded, err := s.findDirectory(size)
	if err == nil {
		s.directory = parseDirectory(encoded)
	}
	if !errors.Is(err, errNoDirectory) {
		return err
	}
	s.other, err = OpenParquet(s.source, size)
	if err == nil {
		s.rows = int(s.other.Rows())
	}
	return err
}

func (s *Sorted) findDirectory(size int64) ([]byte, error) {
	// before returns the bytes that end at an offset.
	before := func(end, length int64) ([]byte, error) {
		wanted := extent{from: end - length, to: end}
		if wanted.from < 0 {
			return nil, errNoDirectory
		}
		if !s.tail.holds(wanted) {
			if err := s.tail.fill(s.source, wanted.from, size); err != nil {
				return nil, err
			}
		}
		return s.tail.bytes(wanted), nil
	}
	const fileEnd = int64(4 + len(parquetMark))
	last, err := before(size, fileEnd)
	if err != nil {
		return nil, err
	}
	footerAt := size - fileEnd - int64(binary.LittleEndian.Uint32(last))
	last, err = before(footerAt, int64(directoryEnd))
	if err != nil {
		return nil, err
	}
	if !bytes.HasSuffix(last, []byte(directoryMark)) {
		return nil, errNoDirectory
	}
	checksum := binary.LittleEndian.Uint32(last[4:])
	encoded, err := before(footerAt-int64(directoryEnd), int64(binary.LittleEndian.Uint32(last)))
	if err == nil && checksumOf(encoded) != checksum {
		return nil, errDamaged
	}
	return encoded, err
}

// ReadKeys returns the rows that have one of some sorted keys, or all rows if those are nil. It reads the columns
// that want accepts, or all of them if it is nil.
func (s *Sorted) ReadKeys(keys []int64, want func(name string) bool) (*Batch, error) {
	if want == nil {
		want = func(string) bool { return true }
	}
	if s.other != nil {
		return s.readOther(keys, want)
	}
	r := s.newReader()
	defer r.release()
	found, err := r.choose(keys)
	if err != nil {
		return nil, fmt.Errorf("column %s: %w", s.columns[0].name, err)
	}
	batch := &Batch{Rows: r.rows}
	if keys != nil && r.rows == 0 {
		return batch, nil
	}
	batch.Columns = make([]Column, 0, len(s.columns))
	for i := range s.columns {
		name := s.columns[i].name
		if !want(name) {
			continue
		}
		if i == 0 && keys != nil {
			batch.AddInts(name, found)
			continue
		}
		c, err := r.read(i)
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", name, err)
		}
		batch.Columns = append(batch.Columns, c)
	}
	return batch, nil
}

func (s *Sorted) readOther(keys []int64, want func(name string) bool) (*Batch, error) {
	if keys == nil {
		return s.other.ReadAll(want)
	}
	first, err := s.other.ReadAll(func(name string) bool { return name == s.other.names[0] })
	if err != nil {
		return nil, err
	}
	var rows []int32
	for _, r := range appendRuns(nil, first.Columns[0].Ints, 0, keys) {
		for row := r.from; row < r.to; row++ {
			rows = append(rows, int32(row))
		}
	}
	if len(rows) == 0 {
		return &Batch{}, nil
	}
	batch, err := s.other.ReadAll(want)
	if err != nil {
		return nil, err
	}
	return batch.Take(rows), nil
}

// appendRuns adds the rows that have one of the keys, given the stored keys from some row on. Both are sorted.
// It joins none of them to the runs that were there.
func appendRuns(runs []run, stored Ints, first int, keys []int64) []run {
	earlier := len(runs)
	row := 0
	for _, key := range keys {
		if row < len(stored) && stored[row] < key {
			skipped, _ := slices.BinarySearch(stored[row:], key)
			row += skipped
		}
		if row == len(stored) {
			break
		}
		for ; row < len(stored) && stored[row] == key; row++ {
			if last := len(runs) - 1; last >= earlier && runs[last].to == first+row {
				runs[last].to++
			} else {
				runs = append(runs, run{from: first + row, to: first + row + 1})
			}
		}
	}
	return runs
}
