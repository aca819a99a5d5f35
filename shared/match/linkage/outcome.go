package linkage

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/wire"
)

// Outcome is who matched whom, and where the rows came from.
type Outcome struct {
	*match.Result
	Origins
	// Asks are the result's Suspects, which are costly to list.
	Asks []match.Link
	// Retrained is set if the model was trained again under Rematch, so that all the pairs of stored records were
	// decided again. In a very large hub that holds only for the countries of the load.
	Retrained bool
	// numbers has each row's number in the whole job if these are only a batch of its rows, and is nil otherwise.
	numbers []int32
	// changed is where, by those numbers, the rows of changed records start and end.
	changed [2]int32
}

func newOutcome(result *match.Result, origins Origins) *Outcome {
	o := &Outcome{Result: result, Origins: origins, Asks: result.Suspects(), Retrained: result.Rematched()}
	if len(o.Freed) > 0 {
		// A second run of the step must find the staged sides as they were.
		o.sides = slices.Clone(o.sides)
	}
	for _, row := range o.Freed {
		o.sides[int(row)-o.Incoming] = int64(match.Freed)
	}
	return o
}

// Number returns a row's number in the whole job. They are in the order of the rows, and those of incoming rows are
// their positions in the Request.
func (o *Outcome) Number(row int32) int32 {
	if o.numbers == nil {
		return row
	}
	return o.numbers[row]
}

// Row is the reverse of Number, and reports whether the row is in this batch.
func (o *Outcome) Row(number int32) (int32, bool) {
	if o.numbers == nil {
		return number, true
	}
	row, found := slices.BinarySearch(o.numbers, number)
	return int32(row), found
}

// IsChanged reports whether a row is of one of the Request's changed records.
func (o *Outcome) IsChanged(row int32) bool {
	return o.changed[0] <= o.Number(row) && o.Number(row) < o.changed[1]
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

// add notes where some stored rows came from, and gives them to the matcher.
func (o *Origins) add(ctx context.Context, input *match.Input, all ...StoredRows) error {
	for _, stored := range all {
		if len(stored.Groups) == 0 {
			continue
		}
		o.vids = append(column.Reserve(o.vids, len(stored.Groups)), stored.Groups...)
		o.contributions = column.Reserve(o.contributions, len(stored.Groups))
		o.sides = column.Reserve(o.sides, len(stored.Groups))
		for row := range stored.Groups {
			o.contributions = append(o.contributions, stored.Contributions.At(row))
			o.sides = append(o.sides, int64(stored.Side))
		}
		if err := input.Add(ctx, stored.Rows); err != nil {
			return err
		}
	}
	return nil
}

// Pass writes or reads the origins.
func (o *Origins) Pass(s *wire.Stream) {
	wire.Int(s, &o.Incoming)
	wire.Ints(s, &o.vids)
	wire.Ints(s, &o.contributions)
	wire.Ints(s, &o.sides)
}
