package linkage

import (
	"context"
	"encoding"
	"io"
	"slices"
	"strconv"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/port/files"
)

// comparisonsPerShard is well under a minute's work, which is long enough to
// be worth a shard's reading of the prepared rows.
const comparisonsPerShard = 100_000_000

// Shards returns how many shards should score that many comparisons.
func Shards(comparisons int64) int { return int(1 + comparisons/comparisonsPerShard) }

// Score compares one shard's pairs of the rows that Prepare staged.
func (l *Linker) Score(ctx context.Context, area *staging.Area, shard, shards int) error {
	prepared, err := staging.Get(ctx, area, l.staged("prepared"), l.preparedCodec())
	if err != nil {
		return err
	}
	pairs, err := prepared.Score(ctx, shard, shards)
	if err != nil {
		return err
	}
	return staging.Put(ctx, area, l.stagedPairs(shard), pairsCodec, pairs)
}

// Outcome is who matched whom, and where the rows came from.
type Outcome struct {
	*match.Result
	Origins
	// Asks are the result's Suspects, which are costly to list.
	Asks []match.Link
	// Retrained is set if the model was trained again under Rematch, so that all the pairs of stored records were
	// decided again. In a very large hub that holds only for the countries of the load.
	Retrained bool
}

// Origins says where rows came from.
type Origins struct {
	// Incoming is how many rows, the first ones, came from the load.
	Incoming                   int
	vids, contributions, sides column.Ints
}

// Origin is the stored record behind a row.
type Origin struct {
	Side match.Side
	// VID is 0 for an incoming row. Contribution is also 0 for master values alone.
	VID, Contribution int64
}

// Origin returns where a row came from.
func (o *Origins) Origin(row int32) Origin {
	stored := int(row) - o.Incoming
	if stored < 0 {
		return Origin{Side: match.Incoming}
	}
	return Origin{match.Side(o.sides[stored]), o.vids[stored], o.contributions[stored]}
}

// Cluster joins the pairs of every shard into entities.
func (l *Linker) Cluster(ctx context.Context, area *staging.Area, shards int) (*Outcome, error) {
	prepared, err := staging.Get(ctx, area, l.staged("prepared"), l.preparedCodec())
	if err != nil {
		return nil, err
	}
	pairs := make([]*match.Pairs, shards)
	for shard := range pairs {
		if pairs[shard], err = staging.Get(ctx, area, l.stagedPairs(shard), pairsCodec); err != nil {
			return nil, err
		}
	}
	result, err := prepared.Cluster(ctx, pairs...)
	if err != nil {
		return nil, err
	}
	origins, err := area.Get(ctx, l.staged("origins"))
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{Result: result, Asks: result.Suspects(), Retrained: result.Rematched(), Origins: Origins{
		Incoming: len(result.Roots) - origins.Rows, vids: origins.Ints("vid"),
		contributions: origins.Ints("contribution"), sides: origins.Ints("side"),
	}}
	outcome.markFreed()
	return outcome, nil
}

// markFreed gives the Freed rows their side.
func (o *Outcome) markFreed() {
	if len(o.Freed) > 0 {
		// A second run of this stage must find the staged sides as they were.
		o.sides = slices.Clone(o.sides)
	}
	for _, row := range o.Freed {
		o.sides[int(row)-o.Incoming] = int64(match.Freed)
	}
}

// Release frees the memory of what Cluster read. Only a later stage may call it.
func (l *Linker) Release(area *staging.Area, shards int) {
	area.Drop(l.staged("prepared"), l.staged("origins"))
	for shard := range shards {
		area.Drop(l.stagedPairs(shard))
	}
}

func (l *Linker) staged(name string) string { return "match/" + l.Object.Name + "/" + name }

func (l *Linker) stagedPairs(shard int) string { return l.staged("pairs-" + strconv.Itoa(shard)) }

// These have no Size: the next stage needs them whole, so spilling would save no memory.
var pairsCodec = staging.Codec[*match.Pairs]{
	Encode: marshal[*match.Pairs],
	Decode: func(f files.File) (*match.Pairs, error) { return match.DecodePairs(f) },
}

func (l *Linker) preparedCodec() staging.Codec[*match.Prepared] {
	return staging.Codec[*match.Prepared]{
		Encode: func(w io.Writer, prepared *match.Prepared) error { return prepared.Encode(w) },
		Decode: func(f files.File) (*match.Prepared, error) { return l.Matcher.DecodePrepared(f) },
	}
}

func marshal[T encoding.BinaryMarshaler](w io.Writer, value T) error {
	data, err := value.MarshalBinary()
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}
