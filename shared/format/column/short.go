package column

import (
	"encoding/binary"
	"math/bits"
)

// shortWindow is how many bytes are copied or compared at once. Most values are shorter, and handling a fixed
// number of bytes is quicker than a loop whose length the processor cannot predict.
const shortWindow = 16

// Short is a value of up to 15 bytes, padded with zeros and followed by its length.
type Short struct{ Head, Tail uint64 }

// Hash scrambles the value, well enough for a cache.
func (s Short) Hash() uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	high, low := bits.Mul64(s.Head^bits.RotateLeft64(s.Tail, 29), goldenRatio)
	return high ^ low
}

// shortMasks[n] keeps the first n bytes of a window, and clears the rest.
var shortMasks = func() (masks [shortWindow]Short) {
	for n := range masks {
		masks[n] = Short{1<<(8*n) - 1, 1<<(8*max(0, n-8)) - 1}
	}
	return masks
}()

// Short returns a row's value, unless it is too long or too near the column's end.
func (t *Text) Short(row int) (Short, bool) {
	from := t.Offsets[row]
	length := t.Offsets[row+1] - from
	if length >= shortWindow || int(from)+shortWindow > len(t.Data) {
		return Short{}, false
	}
	bytes := (*[shortWindow]byte)(t.Data[from:])
	mask := &shortMasks[length]
	head := binary.LittleEndian.Uint64(bytes[:8]) & mask.Head
	tail := binary.LittleEndian.Uint64(bytes[8:]) & mask.Tail
	const lastByte = 56
	return Short{head, tail | uint64(length)<<lastByte}, true
}

// AppendBytes adds source[from:to] as a value, to a column from NewText.
func (t *Text) AppendBytes(source []byte, from, to int) {
	if end := len(t.Data); to-from <= shortWindow && from+shortWindow <= len(source) && end+shortWindow <= cap(t.Data) {
		*(*[shortWindow]byte)(t.Data[end : end+shortWindow]) = *(*[shortWindow]byte)(source[from:])
		t.Data = t.Data[:end+to-from]
	} else {
		t.Data = append(t.Data, source[from:to]...)
	}
	t.Offsets = append(t.Offsets, uint32(len(t.Data)))
}
