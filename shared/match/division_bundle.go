package match

import (
	"cmp"
	"slices"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/match/wire"
)

// Blocks are some that have pairs to score. Many are only such a pair.
type Blocks struct{ countries []*countryBlocks }

type countryBlocks struct {
	code string
	// members has the rows of each block in turn, in the order of their numbers.
	members       []rowRef
	groups, sizes []int32
}

func (b *countryBlocks) add(group int32, rows []rowRef) {
	b.members = append(column.Reserve(b.members, len(rows)), rows...)
	b.groups = append(b.groups, group)
	b.sizes = append(b.sizes, int32(len(rows)))
}

// Pass writes or reads the blocks.
func (b *Blocks) Pass(s *wire.Stream) { wire.Each(s, &b.countries, wire.Pointer) }

// Pass writes or reads one country's blocks.
func (b *countryBlocks) Pass(s *wire.Stream) {
	wire.String(s, &b.code)
	wire.List(s, &b.members)
	wire.List(s, &b.groups)
	wire.List(s, &b.sizes)
}

// listedBlock is where a block is among some that were sent.
type listedBlock struct {
	in       *countryBlocks
	first    int32
	at, from int32
}

// Bundle divides the blocks that were sent to one home into bundles of about so many rows. Those with the same first
// row stay together, so that a pair which many groups have found is fetched and scored once.
func Bundle(sent []*Blocks, rows int) []*Blocks {
	var all []listedBlock
	for _, blocks := range sent {
		for _, in := range blocks.countries {
			from := int32(0)
			for at, size := range in.sizes {
				all = append(all, listedBlock{in, int32(in.members[from]), int32(at), from})
				from += size
			}
		}
	}
	slices.SortStableFunc(all, func(a, b listedBlock) int { return cmp.Compare(a.first, b.first) })
	var bundles []*Blocks
	held := map[int32]struct{}{}
	for i, b := range all {
		if i == 0 || len(held) >= rows && b.first != all[i-1].first {
			bundles = append(bundles, &Blocks{})
			clear(held)
		}
		members := b.in.members[b.from:][:b.in.sizes[b.at]]
		for _, ref := range members {
			held[int32(ref)] = struct{}{}
		}
		bundles[len(bundles)-1].of(b.in.code).add(b.in.groups[b.at], members)
	}
	return bundles
}

// of returns a country's blocks, adding an empty list if need be.
func (b *Blocks) of(code string) *countryBlocks {
	for _, own := range b.countries {
		if own.code == code {
			return own
		}
	}
	b.countries = append(b.countries, &countryBlocks{code: code})
	return b.countries[len(b.countries)-1]
}

// Wanted lists, for each of so many homes, the sorted numbers of the blocks' rows.
func (b *Blocks) Wanted(homes int) [][]int32 {
	wanted := make(wantedRows, homes)
	for _, own := range b.countries {
		wanted.add(own.members...)
	}
	return wanted.sorted()
}

// wantedRows has the numbers of some rows, by home.
type wantedRows [][]int32

func (w wantedRows) add(refs ...rowRef) {
	for _, ref := range refs {
		w[homeOf(ref)] = append(w[homeOf(ref)], int32(ref))
	}
}

func (w wantedRows) sorted() [][]int32 {
	for home := range w {
		slices.Sort(w[home])
		w[home] = slices.Clone(slices.Compact(w[home]))
	}
	return w
}
