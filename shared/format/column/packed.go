package column

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// packedGroup is how many numbers Parquet packs at a time.
const packedGroup = 8

// widthFor returns how many bits the numbers of so many distinct values take.
func widthFor(distinct int) int { return max(1, bits.Len(uint(distinct-1))) }

// appendPacked appends small numbers as one run of Parquet's RLE hybrid: repeated if they are all
// the same, and otherwise bit-packed. Either way, any one of them can be read without the others.
func appendPacked(page []byte, numbers []int32, width int) []byte {
	if !slices.ContainsFunc(numbers, func(n int32) bool { return n != numbers[0] }) {
		page = binary.AppendUvarint(page, uint64(len(numbers))<<1)
		end := len(page) + (width+7)/8
		return binary.LittleEndian.AppendUint32(page, uint32(numbers[0]))[:end]
	}
	groups := (len(numbers) + packedGroup - 1) / packedGroup
	page = binary.AppendUvarint(page, uint64(groups)<<1|1)
	end := len(page) + groups*width
	var pending uint64
	filled := 0
	for _, n := range numbers {
		pending |= uint64(n) << filled
		filled += width
		if filled >= 32 {
			page = binary.LittleEndian.AppendUint32(page, uint32(pending))
			pending >>= 32
			filled -= 32
		}
	}
	for ; len(page) < end; pending >>= 8 {
		page = append(page, byte(pending))
	}
	return page
}

// packed is what appendPacked wrote.
type packed struct {
	data []byte
	// step is the bits from one number to the next, which is 0 if they are all the same.
	step int
	mask uint64
}

// unpack returns the numbers that start a page, and the bytes after them.
func unpack(page []byte, width int) (packed, []byte) {
	header, headerSize := binary.Uvarint(page)
	p := packed{data: page[headerSize:], mask: 1<<width - 1}
	if header&1 == 0 {
		return p, p.data[(width+7)/8:]
	}
	p.step = width
	return p, p.data[int(header>>1)*width:]
}

func (p packed) at(i int) int {
	bit := uint(i * p.step)
	from := p.data[bit/8:]
	if len(from) >= 8 {
		return int(binary.LittleEndian.Uint64(from) >> (bit % 8) & p.mask)
	}
	var word [8]byte
	copy(word[:], from)
	return int(binary.LittleEndian.Uint64(word[:]) >> (bit % 8) & p.mask)
}
