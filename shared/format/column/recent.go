package column

import (
	"encoding/binary"
	"math/bits"
)

// Recent remembers a number for values that were met lately. Most columns repeat a few values often, and whatever
// the number stands for is then worked out once.
type Recent struct {
	// short is by hash. long has the last two other values, since a stored record's rows repeat one another's.
	short []remembered[shortValue]
	long  [2]remembered[string]
}

type remembered[Value comparable] struct {
	value  Value
	number uint32
}

// shortValue is a value of up to 15 bytes, padded with zeros and followed by its length.
type shortValue struct{ head, tail uint64 }

// shortMasks[n] keeps the first n bytes of a window, and clears the rest.
var shortMasks = func() (masks [shortWindow]shortValue) {
	for n := range masks {
		masks[n] = shortValue{1<<(8*n) - 1, 1<<(8*max(0, n-8)) - 1}
	}
	return masks
}()

// NewRecent returns a Recent for a column of so many rows.
func NewRecent(rows int) *Recent {
	const fitsCache = 1 << 13
	return &Recent{short: make([]remembered[shortValue], min(fitsCache, 1<<bits.Len(uint(rows))))}
}

// Entry returns where the number of a row's value is kept, until the next call. It is 0 for a value not remembered.
func (r *Recent) Entry(t *Text, row int) *uint32 {
	from := t.Offsets[row]
	length := t.Offsets[row+1] - from
	if length >= shortWindow || int(from)+shortWindow > len(t.Data) {
		return r.longEntry(t.At(row))
	}
	const lastByte, goldenRatio = 56, 0x9e3779b97f4a7c15
	bytes := (*[shortWindow]byte)(t.Data[from:])
	mask := &shortMasks[length]
	value := shortValue{
		head: binary.LittleEndian.Uint64(bytes[:8]) & mask.head,
		tail: binary.LittleEndian.Uint64(bytes[8:])&mask.tail | uint64(length)<<lastByte,
	}
	high, low := bits.Mul64(value.head^bits.RotateLeft64(value.tail, 29), goldenRatio)
	known := &r.short[(high^low)&uint64(len(r.short)-1)]
	if known.value != value {
		*known = remembered[shortValue]{value: value}
	}
	return &known.number
}

func (r *Recent) longEntry(value string) *uint32 {
	for i := range r.long {
		if r.long[i].value == value {
			return &r.long[i].number
		}
	}
	r.long[1] = r.long[0]
	r.long[0] = remembered[string]{value: value}
	return &r.long[0].number
}
