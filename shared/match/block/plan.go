package block

import (
	"runtime"
	"slices"

	"github.com/tributary-mdm/tributary/shared/match/wire"
)

// Plan is the blocks of one table.
type Plan struct {
	// Block b is Members[Starts[b]:Starts[b+1]], of which the first Seekers[b] are seeking.
	Members, Starts, Seekers []int32
	// Split marks the blocks that are parts of an oversized one.
	Split []bool
	// GroupEnds gives the block after each group's last.
	GroupEnds  []int32
	Among      bool
	Statistics []Statistics

	// Row r is in the blocks held[ends[r]:ends[r+1]], in rising order.
	held, ends []int32
}

// Pass writes or reads the plan.
func (p *Plan) Pass(s *wire.Stream) {
	wire.List(s, &p.Members)
	wire.List(s, &p.Starts)
	wire.List(s, &p.Seekers)
	wire.List(s, &p.Split)
	wire.List(s, &p.GroupEnds)
	wire.Value(s, &p.Among)
	wire.Value(s, &p.Statistics)
}

// Index works out which blocks each row is in. A decoded Plan needs it before use.
func (p *Plan) Index(rows int) {
	p.held, p.ends = make([]int32, len(p.Members)), make([]int32, rows+2)
	for _, row := range p.Members {
		p.ends[row+2]++
	}
	for i := 2; i < len(p.ends); i++ {
		p.ends[i] += p.ends[i-1]
	}
	for block := range p.Len() {
		for _, row := range p.Rows(block) {
			p.held[p.ends[row+1]] = int32(block)
			p.ends[row+1]++
		}
	}
}

// Memberships returns a Plan that knows which blocks each row is in, but not which rows each block has.
func (p *Plan) Memberships() *Plan {
	return &Plan{GroupEnds: p.GroupEnds, Among: p.Among, Statistics: p.Statistics, held: p.held, ends: p.ends}
}

// Len returns the number of blocks.
func (p *Plan) Len() int { return len(p.Seekers) }

// Rows returns a block's rows, the seeking ones first.
func (p *Plan) Rows(block int) []int32 { return p.Members[p.Starts[block]:p.Starts[block+1]] }

// Partners returns the rows that the seeking row at some position in a block is compared with.
func (p *Plan) Partners(block, at int) []int32 {
	if p.Among {
		return p.Rows(block)[at+1:]
	}
	return p.Rows(block)[p.Seekers[block]:]
}

// Pairs returns how many pairs of a block are to be compared.
func (p *Plan) Pairs(block int) int64 {
	return pairs(len(p.Rows(block)), int(p.Seekers[block]), p.Among)
}

func pairs(rows, seekers int, among bool) int64 {
	count := int64(seekers) * int64(rows-seekers)
	if among {
		count += int64(seekers) * int64(seekers-1) / 2
	}
	return count
}

// First reports whether a block is the first that holds both rows. Only there are they compared.
func (p *Plan) First(block int, a, b int32) bool {
	for i, j := p.ends[a], p.ends[b]; ; {
		switch x, y := p.held[i], p.held[j]; {
		case x == y:
			return int(x) == block
		case x < y:
			i++
		default:
			j++
		}
	}
}

// Pair is two rows of a block.
type Pair struct{ A, B, Block int32 }

// fetch reads which blocks some pairs' rows are in, so that the reads overlap.
func (p *Plan) fetch(pairs []Pair) {
	var fetched int32
	for _, pair := range pairs {
		fetched += p.held[p.ends[pair.A]] + p.held[p.ends[pair.B]]
	}
	runtime.KeepAlive(fetched)
}

// AppendFirsts appends the rows of the pairs whose block is their first.
func (p *Plan) AppendFirsts(dst [][2]int32, pairs []Pair) [][2]int32 {
	p.fetch(pairs)
	for _, pair := range pairs {
		if p.First(int(pair.Block), pair.A, pair.B) {
			dst = append(dst, [2]int32{pair.A, pair.B})
		}
	}
	return dst
}

// Shared appends the groups in which two rows share a block.
func (p *Plan) Shared(dst []int, a, b int32) []int {
	group, others := 0, p.held[p.ends[b]:p.ends[b+1]]
	for _, block := range p.held[p.ends[a]:p.ends[a+1]] {
		for len(others) > 0 && others[0] < block {
			others = others[1:]
		}
		if len(others) > 0 && others[0] == block {
			for p.GroupEnds[group] <= block {
				group++
			}
			dst = append(dst, group)
		}
	}
	return slices.Compact(dst)
}

// CountShared counts, by group, the pairs that share one of its blocks. Each pair must share some block.
func (p *Plan) CountShared(pairs []Pair) []int {
	const run = 64
	counts := make([]int, len(p.GroupEnds))
	var shared []int
	for pairs := range slices.Chunk(pairs, run) {
		p.fetch(pairs)
		for _, pair := range pairs {
			shared = p.Shared(shared[:0], pair.A, pair.B)
			for _, group := range shared {
				counts[group]++
			}
		}
	}
	return counts
}

// Divide cuts the blocks from..to into n runs of about equal work, and returns their n+1 bounds.
func (p *Plan) Divide(from, to, n int) []int {
	var total, done int64
	for block := from; block < to; block++ {
		total += p.Pairs(block)
	}
	bounds := []int{from}
	for block := from; block < to; block++ {
		done += p.Pairs(block)
		for len(bounds) < n && done*int64(n) >= total*int64(len(bounds)) {
			bounds = append(bounds, block+1)
		}
	}
	return append(bounds, slices.Repeat([]int{to}, n+1-len(bounds))...)
}
