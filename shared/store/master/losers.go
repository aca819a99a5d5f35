package master

import (
	"context"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Merges returns the merges of every object. It reads only ranges with losers.
func (s *Snapshot) Merges(ctx context.Context) (record.Merges, error) {
	return s.mergesIn(ctx, s.AllRanges())
}

func (s *Snapshot) mergesIn(ctx context.Context, ranges []Range) (record.Merges, error) {
	ranges = slices.DeleteFunc(slices.Clone(ranges), func(r Range) bool {
		return !slices.ContainsFunc(r.Parts, func(p Part) bool { return p.Losers > 0 })
	})
	found, err := parallel.Map(ctx, ranges, func(ctx context.Context, r Range) (rangeMerges, error) {
		return FromRange(s, r, "merges", func() (rangeMerges, error) { return s.readMerges(ctx, r) })
	})
	merges := record.Merges{}
	for _, some := range found {
		maps.Copy(merges, some)
	}
	return merges, err
}

// rangeMerges has the winner of each of one range's losers.
type rangeMerges record.Merges

func (m rangeMerges) Memory() int64 {
	const bytesPerEntry = 40
	return int64(len(m)) * bytesPerEntry
}

func (s *Snapshot) readMerges(ctx context.Context, r Range) (rangeMerges, error) {
	chunk, err := s.Read(ctx, r, Selection{})
	if err != nil {
		return nil, err
	}
	merges := rangeMerges{}
	for row, winner := range chunk.Entity().MergedInto {
		if winner != 0 {
			merges[chunk.Entity().Owner[row]] = winner
		}
	}
	return merges, nil
}

// AllRanges returns the ranges of every object, by object and then VID.
func (m *Manifest) AllRanges() []Range {
	var ranges []Range
	for _, object := range slices.Sorted(maps.Keys(m.Ranges)) {
		ranges = append(ranges, m.Ranges[object]...)
	}
	return ranges
}
