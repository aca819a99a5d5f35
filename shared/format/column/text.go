// Package column holds rows as column batches and moves them to and from
// Parquet. Every value is text or an integer; blank text and NULL are the same.
package column

import (
	"bytes"
	"slices"
	"unsafe"
)

// Text is a column of strings packed end to end. The zero value is empty and
// ready to use. A nil *Text reads as blank at every row, so a column with no
// values costs nothing.
type Text struct {
	// Data holds the values. Bytes already written must never change, because
	// At returns strings that point into them.
	Data []byte
	// Offsets has one entry more than there are values, or none when empty.
	Offsets []uint32
}

// NewText returns an empty column with room for the given rows and bytes.
func NewText(rows, bytes int) *Text {
	return &Text{Data: make([]byte, 0, bytes), Offsets: make([]uint32, 1, rows+1)}
}

// TextOf returns a column of the given values.
func TextOf(values ...string) *Text {
	t := NewText(len(values), 0)
	for _, v := range values {
		t.Append(v)
	}
	return t
}

// Repeated returns a column that has one value in all of its rows.
func Repeated(value string, rows int) *Text {
	t := &Text{Data: bytes.Repeat([]byte(value), rows), Offsets: make([]uint32, rows+1)}
	for row := range t.Offsets {
		t.Offsets[row] = uint32(row * len(value))
	}
	return t
}

// Len returns the number of values.
func (t *Text) Len() int {
	if t == nil || len(t.Offsets) == 0 {
		return 0
	}
	return len(t.Offsets) - 1
}

// At returns one value without copying it. The string keeps the whole column
// in memory, so clone any that must outlive it.
func (t *Text) At(row int) string {
	if t == nil {
		return ""
	}
	value := t.Data[t.Offsets[row]:t.Offsets[row+1]]
	return unsafe.String(unsafe.SliceData(value), len(value))
}

// Fetch reads the start of a value, to bring it into the processor's cache.
func (t *Text) Fetch(row int) byte {
	if t == nil || int(t.Offsets[row]) >= len(t.Data) {
		return 0
	}
	return t.Data[t.Offsets[row]]
}

// Bytes returns the total length of the values.
func (t *Text) Bytes() int {
	if t.Len() == 0 {
		return 0
	}
	return int(t.Offsets[len(t.Offsets)-1] - t.Offsets[0])
}

// Blank reports whether every value is blank.
func (t *Text) Blank() bool { return t.Bytes() == 0 }

// Constant reports whether every value is the same.
func (t *Text) Constant() bool {
	if t.Blank() {
		return true
	}
	width := t.Offsets[1] - t.Offsets[0]
	data := t.Data[t.Offsets[0]:t.Offsets[t.Len()]]
	if len(data) != int(width)*t.Len() || !bytes.Equal(data[width:], data[:len(data)-int(width)]) {
		return false
	}
	for row, end := range t.Offsets[1:] {
		if end-t.Offsets[row] != width {
			return false
		}
	}
	return true
}

// Equal reports whether two columns have the same bytes and offsets, and so the same values.
func (t *Text) Equal(other *Text) bool {
	if t == other || t == nil || other == nil {
		return t == other
	}
	return bytes.Equal(t.Data, other.Data) && slices.Equal(t.Offsets, other.Offsets)
}

// Reserve makes room for so many more rows and bytes.
func (t *Text) Reserve(rows, bytes int) {
	t.Data = Reserve(t.Data, bytes)
	t.Offsets = Reserve(t.Offsets, rows+1)
}

// Append adds a value.
func (t *Text) Append(value string) {
	t.Data = append(t.Data, value...)
	t.EndValue()
}

// EndValue adds, as one value, the bytes appended to Data since the last one.
func (t *Text) EndValue() {
	if len(t.Offsets) == 0 {
		t.Offsets = append(t.Offsets, 0)
	}
	t.Offsets = append(t.Offsets, uint32(len(t.Data)))
}

// Pad adds blanks until the column has the given number of rows.
func (t *Text) Pad(rows int) {
	t.Offsets = slices.Grow(t.Offsets, max(0, rows+1-len(t.Offsets)))
	for len(t.Offsets) <= rows {
		t.Offsets = append(t.Offsets, uint32(len(t.Data)))
	}
}

// AppendRange adds rows [from, to) of another column, which may be nil.
func (t *Text) AppendRange(source *Text, from, to int) {
	if source == nil || from == to {
		t.Pad(t.Len() + to - from)
		return
	}
	if len(t.Offsets) == 0 {
		t.Pad(0)
	}
	if to == from+1 {
		t.AppendBytes(source.Data, int(source.Offsets[from]), int(source.Offsets[to]))
		return
	}
	shift := uint32(len(t.Data)) - source.Offsets[from]
	t.Data = append(t.Data, source.Data[source.Offsets[from]:source.Offsets[to]]...)
	first := len(t.Offsets)
	t.Offsets = append(t.Offsets, source.Offsets[from+1:to+1]...)
	added := t.Offsets[first:]
	for i := range added {
		added[i] += shift
	}
}

// Take returns the given rows as a new column; nil stays nil.
func (t *Text) Take(rows []int32) *Text {
	if t == nil {
		return nil
	}
	// The test reads every row, which only taking most of them makes up for.
	if 2*len(rows) > t.Len() && t.Constant() {
		return Repeated(t.At(0), len(rows))
	}
	size := 0
	for _, row := range rows {
		size += int(t.Offsets[row+1] - t.Offsets[row])
	}
	taken := NewText(len(rows), size)
	for _, row := range rows {
		taken.AppendBytes(t.Data, int(t.Offsets[row]), int(t.Offsets[row+1]))
	}
	return taken
}

// Ints is a column of integers. Nil reads as zero at every row.
type Ints []int64

// At returns one value.
func (c Ints) At(row int) int64 {
	if c == nil {
		return 0
	}
	return c[row]
}

// Take returns the given rows as a new column; nil stays nil.
func (c Ints) Take(rows []int32) Ints {
	if c == nil {
		return nil
	}
	taken := make(Ints, len(rows))
	for i, row := range rows {
		taken[i] = c[row]
	}
	return taken
}

// Touched is make, for a slice that will be read before it is written, as a hash table is. It writes the
// zeros at once, because the kernel would otherwise fault each page in twice: to read, and then to write.
func Touched[T comparable](length int) []T {
	zeros := make([]T, length)
	clear(zeros)
	return zeros
}

// Reserve makes room for more elements by doubling. The smaller steps of append would copy a large slice five
// times over.
func Reserve[T any](list []T, more int) []T {
	if len(list)+more <= cap(list) {
		return list
	}
	return append(make([]T, 0, 2*len(list)+more), list...)
}
