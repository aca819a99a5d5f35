package hashindex

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"sync"
)

// ErrDamaged reports an index that is not as it was written.
var ErrDamaged = errors.New("the index is damaged")

const (
	// filterBits suits the few dozen keys that a load of thousands of rows wants from one bucket.
	filterBits = 12
	// bytesPerRead is how much could be copied in the time that one more read takes.
	bytesPerRead = 8 << 10
	// readAheadBytes makes the reads for many keys few, and yet small enough to stay in a core's cache.
	readAheadBytes = 192 << 10
	// directoryShare is how many times larger than its directory an index is, at least, unless it is tiny.
	directoryShare = 32
)

// Keys is a set of keys to look for. It is safe for concurrent use.
type Keys struct {
	// sorted has them spread.
	sorted []uint32
}

// NewKeys returns the set of some keys, which may repeat.
func NewKeys(keys []uint32) *Keys {
	sorted := make([]uint32, len(keys))
	for i, key := range keys {
		sorted[i] = spread(key)
	}
	slices.Sort(sorted)
	return &Keys{sorted: slices.Compact(sorted)}
}

// Index is an open index. One from Decode is safe for concurrent use.
type Index struct {
	layout
	directory []byte
	size      int64
	// window has some of the file's bytes, from an offset. Unless there is a source, it has them all.
	window   []byte
	windowAt int
	source   io.ReaderAt
	// readAhead is the least to read from the source at a time.
	readAhead int
}

// Decode opens an index that is in memory, and keeps the bytes. It checks them all.
func Decode(file []byte) (*Index, error) {
	x := &Index{size: int64(len(file)), window: file}
	if err := x.readHeader(file); err != nil {
		return nil, err
	}
	if err := x.readDirectory(file); err != nil {
		return nil, err
	}
	for bucket := range x.buckets() {
		if !x.isSound(bucket, file[x.entriesAt()+x.endOf(bucket-1):x.entriesAt()+x.endOf(bucket)]) {
			return nil, ErrDamaged
		}
	}
	return x, nil
}

// Memory returns how many bytes an index from Decode occupies.
func (x *Index) Memory() int64 { return x.size }

// probeBuffers is the memory of one call of Probe.
type probeBuffers struct{ head, window []byte }

var buffers = sync.Pool{New: func() any { return new(probeBuffers) }}

// Probe is Index.Find for an index in a file, of which it reads only what the keys need.
func Probe(source io.ReaderAt, size int64, keys *Keys) (ids []int64, err error) {
	b, _ := buffers.Get().(*probeBuffers)
	defer buffers.Put(b)
	x := &Index{source: source, size: size, window: b.window[:0]}
	defer func() { b.window = x.window }()
	if size <= int64(len(keys.sorted))*bytesPerRead {
		x.readAhead = readAheadBytes
	}
	b.head, err = readAt(source, b.head, 0, int(min(size, headerSize+slotSize+size/directoryShare)))
	if err != nil {
		return nil, err
	}
	if err := x.readHeader(b.head); err != nil {
		return nil, err
	}
	if len(b.head) < x.entriesAt() {
		b.head, err = readAt(source, b.head, 0, x.entriesAt())
	}
	if err != nil {
		return nil, err
	}
	if err := x.readDirectory(b.head); err != nil {
		return nil, err
	}
	return x.Find(keys)
}

func readAt(source io.ReaderAt, buffer []byte, offset, size int) ([]byte, error) {
	buffer = slices.Grow(buffer[:0], size)[:size]
	n, err := source.ReadAt(buffer, int64(offset))
	switch {
	case n == size:
		return buffer, nil
	case errors.Is(err, io.EOF):
		return nil, ErrDamaged
	}
	return nil, err
}

func (x *Index) readHeader(head []byte) error {
	if len(head) < headerSize {
		return ErrDamaged
	}
	x.bucketBits = int(head[bucketBitsAt])
	x.idBits = int(head[idBitsAt])
	x.lowest = int64(binary.LittleEndian.Uint64(head[lowestAt:]))
	if x.bucketBits >= keyBits || int64(x.entriesAt()) > x.size {
		return ErrDamaged
	}
	return nil
}

func (x *Index) readDirectory(head []byte) error {
	x.directory = head[headerSize:x.entriesAt()]
	sound := checksum(head[bucketBitsAt:x.entriesAt()]) == binary.LittleEndian.Uint32(head)
	if !sound || int64(x.entriesAt()+x.endOf(x.buckets()-1)) != x.size {
		return ErrDamaged
	}
	return nil
}

// endOf returns how many bytes of entries there are up to a bucket's end.
func (x *Index) endOf(bucket int) int {
	if bucket < 0 {
		return 0
	}
	return x.entrySize() * int(binary.LittleEndian.Uint32(x.directory[slotSize*bucket:]))
}

// Find returns the IDs that have any of the keys, in no order and perhaps more than once.
func (x *Index) Find(keys *Keys) ([]int64, error) {
	var ids []int64
	restBits := x.restBits()
	for rest := keys.sorted; len(rest) > 0; {
		bucket := uint64(rest[0]) >> restBits
		n := 1
		for n < len(rest) && uint64(rest[n])>>restBits == bucket {
			n++
		}
		entries, err := x.entries(int(bucket))
		if err != nil {
			return nil, err
		}
		ids = x.appendMatches(ids, entries, rest[:n])
		rest = rest[n:]
	}
	return ids, nil
}

// entries returns a bucket's, which last until the next call.
func (x *Index) entries(bucket int) (entries []byte, err error) {
	from := x.entriesAt() + x.endOf(bucket-1)
	to := x.entriesAt() + x.endOf(bucket)
	if x.source == nil {
		return x.window[from:to], nil
	}
	if from < x.windowAt || to > x.windowAt+len(x.window) {
		x.windowAt = from
		x.window, err = readAt(x.source, x.window, from, max(to-from, min(x.readAhead, int(x.size)-from)))
		if err != nil {
			return nil, err
		}
	}
	entries = x.window[from-x.windowAt : to-x.windowAt]
	if !x.isSound(bucket, entries) {
		return nil, ErrDamaged
	}
	return entries, nil
}

func (x *Index) isSound(bucket int, entries []byte) bool {
	return checksum(entries) == binary.LittleEndian.Uint32(x.directory[slotSize*bucket+slotSize/2:])
}

// appendMatches appends the IDs of a bucket's entries that have one of the keys wanted from it.
func (x *Index) appendMatches(ids []int64, entries []byte, wanted []uint32) []int64 {
	size := x.entrySize()
	restBits := x.restBits()
	restMask := uint32(uint64(1)<<restBits - 1)
	leading := wanted[0] &^ restMask
	// An entry starts with the last bits of its key, which rule out nearly all before the exact test.
	var filter [1 << filterBits / wordBits]uint64
	filterMask := restMask & (1<<filterBits - 1)
	for _, key := range wanted {
		filter[key&filterMask/wordBits] |= 1 << (key & filterMask % wordBits)
	}
	for at := 0; at+1 < len(entries); at += size {
		bits := (uint32(entries[at]) | uint32(entries[at+1])<<8) & filterMask
		if filter[bits/wordBits]>>(bits%wordBits)&1 == 0 {
			continue
		}
		entry := wordAt(entries[at:])
		if _, found := slices.BinarySearch(wanted, leading|uint32(entry)&restMask); found {
			ids = append(ids, x.lowest+int64(entry>>restBits&(1<<x.idBits-1)))
		}
	}
	return ids
}

// wordAt returns the first eight bytes, or as many as there are.
func wordAt(data []byte) uint64 {
	var word [wordBits / 8]byte
	if len(data) >= len(word) {
		return binary.LittleEndian.Uint64(data)
	}
	copy(word[:], data)
	return binary.LittleEndian.Uint64(word[:])
}
