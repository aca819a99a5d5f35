package source

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/mapping"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/match/wire"
)

// A feed that is too large for one process is divided by key into parts, which follow one another in key order. So the
// parts' new keys, one part after another, are in the order that decides their VIDs.

// usualRowBytes and usualRows are what a key's mapped rows may take, and how many they may be, before it counts as more
// than one towards the size of a part.
const usualRowBytes, usualRows = 250, 3

func partsFor(run *job.Run, mapped *mapping.Mapped) int {
	entities, rows := 0, 0
	for _, p := range mapped.Pieces {
		rows += p.Rows
		if mapped.Entries[p.Entry].Owner == nil {
			entities += p.Rows
		}
	}
	return run.PartsFor(max(entities, rows/usualRows, mapped.Bytes()/usualRowBytes))
}

// part is some of a feed's keys, with the rows under them.
type part struct {
	keyTable
	// pieces are by their number in the feed, and have only the part's rows. Those that are not at hand are nil.
	pieces []*piece
}

// allPieces returns the feed's accepted pieces, and after them the withheld ones.
func (l *load) allPieces() []mapping.Piece { return slices.Concat(l.mapped.Pieces, l.mapped.Withheld) }

// bound is a key, and bounds has the first of each part but the first.
type (
	bound struct {
		Space int
		Value string
	}
	bounds []bound
)

func (b bound) compare(other bound) int {
	return cmp.Or(cmp.Compare(b.Space, other.Space), compareValues(b.Value, other.Value))
}

func (b bounds) partOf(key bound) int {
	return sort.Search(len(b), func(i int) bool { return b[i].compare(key) > 0 })
}

// sampledKey stands for the rows of a piece that follow it, up to the next.
type sampledKey struct {
	Key   bound
	Bytes int
}

// eachOwn visits a sender's share of the pieces, in order.
func (l *load) eachOwn(ctx context.Context, sender int, visit func(number int, p *piece) error) error {
	all := l.allPieces()
	number := sender * len(all) / l.parts
	own := all[number : (sender+1)*len(all)/l.parts]
	read := func(ctx context.Context, i int) (*piece, error) { return l.readPiece(ctx, own[i]) }
	return parallel.InOrder(ctx, len(own), read, func(p *piece) error {
		number++
		return visit(number-1, p)
	})
}

// divide is the steps that find the bounds of the parts, and send each its rows.
func (l *load) divide(ctx context.Context) (bounds, error) {
	if l.parts == 1 {
		return nil, nil
	}
	samples, err := job.Collect(ctx, l.steps, l.parts, func(sender int) (sample []sampledKey, err error) {
		err = l.eachOwn(ctx, sender, func(number int, p *piece) error {
			sample = p.appendSample(sample, number)
			return nil
		})
		return sample, err
	})
	if err != nil {
		return nil, err
	}
	found, err := job.Once(ctx, l.steps, func() (bounds, error) {
		all, err := samples.All(ctx)
		return boundsOf(slices.Concat(all...), l.parts), err
	})
	if err != nil {
		return nil, err
	}
	return found, l.steps.Each(ctx, l.parts, func(sender int) error {
		byPart := make([]parcels, l.parts)
		err := l.eachOwn(ctx, sender, func(number int, p *piece) error {
			p.divide(number, found, byPart)
			return nil
		})
		if err != nil {
			return err
		}
		return partsRows.SendEach(ctx, l.steps, sender, l.parts, func(to int) *parcels { return &byPart[to] })
	})
}

// appendSample picks rows at random, since keys can follow a pattern that every nth row would fall in step with.
func (p *piece) appendSample(sample []sampledKey, number int) []sampledKey {
	const perPiece = 32
	random := rand.New(rand.NewPCG(uint64(number), 0))
	every := max(1, p.Rows/perPiece)
	for from := 0; from < p.Rows; from += every {
		rows := min(every, p.Rows-from)
		key := bound{p.entry.space, strings.Clone(p.entityKey.At(from + random.IntN(rows)))}
		sample = append(sample, sampledKey{key, rows * max(p.Bytes/p.Rows, usualRowBytes/usualRows)})
	}
	return sample
}

// boundsOf divides a sample evenly.
func boundsOf(sample []sampledKey, parts int) bounds {
	slices.SortFunc(sample, func(a, b sampledKey) int { return a.Key.compare(b.Key) })
	total, before := 0, 0
	for _, key := range sample {
		total += key.Bytes
	}
	var found bounds
	for _, key := range sample {
		if before*parts >= total*(len(found)+1) {
			found = append(found, key.Key)
		}
		before += key.Bytes
	}
	return found
}

func (p *piece) divide(number int, found bounds, byPart []parcels) {
	rows := make([][]int32, len(byPart))
	for row := range p.Rows {
		to := found.partOf(bound{p.entry.space, p.entityKey.At(row)})
		rows[to] = append(rows[to], int32(row))
	}
	for to, own := range rows {
		switch len(own) {
		case 0:
		case p.Rows:
			// A file in key order is hardly copied at all.
			byPart[to] = append(byPart[to], parcel{number: number})
		default:
			byPart[to] = append(byPart[to], parcel{number, p.batch.Take(own)})
		}
	}
}

// parcel is some rows of the piece with a number. Its batch is nil for all of them.
type parcel struct {
	number int
	batch  *column.Batch
}

type parcels []parcel

// Pass writes or reads the parcels.
func (all *parcels) Pass(s *wire.Stream) {
	wire.Each(s, (*[]parcel)(all), func(s *wire.Stream, p *parcel) {
		wire.Int(s, &p.number)
		wire.Batch(s, &p.batch)
	})
}

// partsRows has each part's rows for as long as the job runs.
var partsRows = job.Exchange[*parcels]{Name: "source/rows", Codec: linkage.Wire[parcels]()}

// parcelsOf returns all of a part's.
func (l *load) parcelsOf(ctx context.Context, number int) (parcels, error) {
	var own parcels
	if l.parts == 1 {
		for i := range len(l.mapped.Pieces) + len(l.mapped.Withheld) {
			own = append(own, parcel{number: i})
		}
		return own, nil
	}
	err := partsRows.Receive(ctx, l.steps, l.parts, number, func(sent *parcels) error {
		own = append(own, *sent...)
		return nil
	})
	return own, err
}

// readPieces gives a part those of its pieces that wanted accepts, and that are not at hand.
func (l *load) readPieces(ctx context.Context, number int, p *part, wanted func(piece int) bool) error {
	all := l.allPieces()
	if p.pieces == nil {
		p.pieces = make([]*piece, len(all))
	}
	own, err := l.parcelsOf(ctx, number)
	if err != nil {
		return err
	}
	return parallel.Each(ctx, len(own), func(ctx context.Context, i int) (err error) {
		switch at := own[i].number; {
		case p.pieces[at] != nil || !wanted(at):
		case own[i].batch == nil:
			p.pieces[at], err = l.readPiece(ctx, all[at])
		default:
			p.pieces[at] = l.newPiece(all[at], own[i].batch)
		}
		return err
	})
}

// readRows is readPieces for those that hold the rows of some keys.
func (l *load) readRows(ctx context.Context, number int, p *part, keys ...[]int32) error {
	wanted := make([]bool, len(l.mapped.Pieces)+len(l.mapped.Withheld))
	for _, some := range keys {
		for _, key := range some {
			for position, end := p.rows(int(key)); position < end; position++ {
				wanted[p.rowRef(position).piece()] = true
			}
		}
	}
	if !slices.Contains(wanted, true) {
		return nil
	}
	return l.readPieces(ctx, number, p, func(piece int) bool { return wanted[piece] })
}
