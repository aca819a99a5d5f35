package score

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"
)

func hashOf(text string) uint32 { return uint32(xxh3.HashString(text)) }

// Count is how many entities have the value with some hash.
type Count struct{ Hash, Entities uint32 }

// Frequencies keeps the counts of the commonest values. Its fields are exported for encoding only.
type Frequencies struct {
	// Slots is an open-addressed table, so that a stored model is ready once it is read. Each slot is a little-endian
	// word that has a hash above a count.
	Slots []byte
	// Rest is how many further entities typically share a value that is not listed.
	Rest float32
}

const (
	// pair is the two entities being compared, which are left out of every count.
	pair     = 2
	slotSize = 8
	// mostValues bounds the size of a model.
	mostValues = 3<<14 - 1
)

// Totals are counts on their way to being Frequencies. They add up, in any order.
type Totals struct {
	Counts []Count
	// Entities sums the counts that were too small to keep, and Others sums those beyond a pair for each such entity.
	Entities, Others float64
}

func (t *Totals) add(other *Totals) {
	t.Counts = append(t.Counts, other.Counts...)
	t.Entities += other.Entities
	t.Others += other.Others
}

// settle adds up the counts of each value, and keeps the commonest. No more may be added for those values.
func (t *Totals) settle() {
	counts := t.Counts
	sortByHash(counts)
	var common []Count
	for len(counts) > 0 {
		total := Count{Hash: counts[0].Hash}
		for ; len(counts) > 0 && counts[0].Hash == total.Hash; counts = counts[1:] {
			total.Entities += counts[0].Entities
		}
		if total.Entities > pair {
			common = append(common, total)
		} else {
			t.Entities += float64(total.Entities)
		}
	}
	if len(common) > mostValues {
		slices.SortFunc(common, func(a, b Count) int {
			return cmp.Or(cmp.Compare(b.Entities, a.Entities), cmp.Compare(a.Hash, b.Hash))
		})
		for _, count := range common[mostValues:] {
			t.Entities += float64(count.Entities)
			t.Others += float64(count.Entities) * float64(count.Entities-pair)
		}
		common = slices.Clone(common[:mostValues])
	}
	t.Counts = common
}

func (t *Totals) frequencies() Frequencies {
	t.settle()
	sortByHash(t.Counts)
	return Frequencies{Slots: slotsOf(t.Counts), Rest: float32(t.Others / max(t.Entities, 1))}
}

// NewFrequencies adds up counts, which may come in any order. It reorders them.
func NewFrequencies(counts []Count) Frequencies { return (&Totals{Counts: counts}).frequencies() }

func slotsOf(counts []Count) []byte {
	if len(counts) == 0 {
		return nil
	}
	slots := make([]byte, slotSize<<bits.Len(uint(len(counts)*4/3)))
	for _, count := range counts {
		at := int(count.Hash)
		for binary.LittleEndian.Uint64(slotAt(slots, at)) != 0 {
			at++
		}
		binary.LittleEndian.PutUint64(slotAt(slots, at), uint64(count.Hash)<<32|uint64(count.Entities))
	}
	return slots
}

// slotAt returns the bytes from a slot on. Positions wrap around.
func slotAt(slots []byte, at int) []byte { return slots[at*slotSize&(len(slots)-1):] }

// count returns how many entities have a listed value, or else zero.
func (f *Frequencies) count(hash uint32) uint32 {
	for at := int(hash); len(f.Slots) > 0; at++ {
		slot := binary.LittleEndian.Uint64(slotAt(f.Slots, at))
		if slot == 0 || uint32(slot>>32) == hash {
			return uint32(slot)
		}
	}
	return 0
}

// others returns how many entities have a value, besides the two being compared.
func (f *Frequencies) others(hash uint32) float32 {
	if count := f.count(hash); count > 0 {
		return float32(count - pair)
	}
	return f.Rest
}

// counts lists what the table holds.
func (f *Frequencies) counts() []Count {
	var counts []Count
	for at := range len(f.Slots) / slotSize {
		if slot := binary.LittleEndian.Uint64(slotAt(f.Slots, at)); slot != 0 {
			counts = append(counts, Count{uint32(slot >> 32), uint32(slot)})
		}
	}
	return counts
}

// sortByHash is a stable radix sort, several times as quick as the library's for a list with an item per row.
func sortByHash(counts []Count) {
	const digitBits, digits = 8, 1 << 8
	from, to := counts, make([]Count, len(counts))
	for shift := 0; shift < 32; shift += digitBits {
		var next [digits + 1]int
		for _, count := range from {
			next[count.Hash>>shift%digits+1]++
		}
		for digit := range digits {
			next[digit+1] += next[digit]
		}
		for _, count := range from {
			digit := count.Hash >> shift % digits
			to[next[digit]] = count
			next[digit]++
		}
		from, to = to, from
	}
}
