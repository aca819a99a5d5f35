package source

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// Stored records are read and written by range, and the keys of one record may be in any parts of the feed. So before
// such a step, each part ships its keys, with their rows, to the group of ranges that they fall in.

// rangeRows counts the rows that fall in one range of the store.
type rangeRows struct {
	Object      string
	Range, Rows int
}

// keysByRange returns the keys to write in each of an object's ranges.
func (l *load) keysByRange(t *keyTable, object string) [][]int32 {
	ranges := l.draft.Ranges[object]
	keys := make([][]int32, len(ranges))
	at := 0
	for key, vid := range t.VIDs {
		if vid == 0 || !t.needsWriting(key) || l.objectOf(t, key) != object {
			continue
		}
		// Neighbouring keys are mostly in one range.
		if vid < ranges[at].From || vid > ranges[at].To {
			at, _ = l.draft.RangeOf(object, vid)
		}
		keys[at] = append(keys[at], int32(key))
	}
	return keys
}

// keysIn returns the keys to write in each of some ranges.
func (l *load) keysIn(t *keyTable, ranges []rangeRows) [][]int32 {
	byObject, keys := map[string][][]int32{}, make([][]int32, len(ranges))
	for i, r := range ranges {
		if byObject[r.Object] == nil {
			byObject[r.Object] = l.keysByRange(t, r.Object)
		}
		keys[i] = byObject[r.Object][r.Range]
	}
	return keys
}

// countByRange lists, in order, the ranges that have keys to write.
func (l *load) countByRange(t *keyTable) []rangeRows {
	var all []rangeRows
	for _, object := range l.objects() {
		for i, keys := range l.keysByRange(t, object.Name) {
			counted := rangeRows{Object: object.Name, Range: i}
			for _, key := range keys {
				from, to := t.rows(int(key))
				counted.Rows += to - from
			}
			if len(keys) > 0 {
				all = append(all, counted)
			}
		}
	}
	return all
}

// sumByRange adds up the counts of several parts.
func (l *load) sumByRange(counts []rangeRows) []rangeRows {
	var sums []rangeRows
	for _, object := range l.objects() {
		rows := map[int]int{}
		for _, counted := range counts {
			if counted.Object == object.Name {
				rows[counted.Range] += counted.Rows
			}
		}
		for _, i := range slices.Sorted(maps.Keys(rows)) {
			sums = append(sums, rangeRows{object.Name, i, rows[i]})
		}
	}
	return sums
}

// rangeGroups divides some ranges among the parts of a step.
type rangeGroups struct {
	Ranges []rangeRows
	// Ends says where each group's end.
	Ends []int
}

// rowsPerGroup take up to about a minute on one core.
const rowsPerGroup = 5_000_000

// groupRanges makes groups of about equal work, none with many more rows than a part of the feed has.
func (l *load) groupRanges(ranges []rangeRows) rangeGroups {
	// Reading a range costs about as much as writing half of one.
	const perRange = master.DefaultRangeSize / 2
	feedRows, work := 0, 0
	for _, p := range l.mapped.Pieces {
		feedRows += p.Rows
	}
	for _, r := range ranges {
		work += r.Rows + perRange
	}
	groups, wanted := rangeGroups{Ranges: ranges}, l.run.ShardsFor(1+work/rowsPerGroup)
	mostRows, mostWork := math.MaxInt, (work+wanted-1)/wanted
	if l.parts > 1 {
		mostRows = max(feedRows/l.parts, master.DefaultRangeSize)
	}
	rows, done := 0, 0
	for i, r := range ranges {
		rows += r.Rows
		done += r.Rows + perRange
		if rows >= mostRows || done >= mostWork*(len(groups.Ends)+1) || i == len(ranges)-1 {
			groups.Ends = append(groups.Ends, i+1)
			rows = 0
		}
	}
	return groups
}

// bounds returns where a group's ranges start and end.
func (g rangeGroups) bounds(group int) (from, to int) {
	if group > 0 {
		from = g.Ends[group-1]
	}
	return from, g.Ends[group]
}

// shipping takes the keys of a feed's parts to groups of ranges.
type shipping struct {
	*load
	groups rangeGroups
	name   string
	// partAt returns a part's keys as they are to be shipped.
	partAt func(number int) (*part, error)
}

func (s shipping) exchange() job.Exchange[*shipment] {
	return job.Exchange[*shipment]{Name: "source/shipped-" + s.name, Codec: linkage.Wire[shipment]()}
}

// ship is the step in which each part sends its keys. A feed of one part need not.
func (s shipping) ship(ctx context.Context) error {
	if s.parts == 1 || len(s.groups.Ends) == 0 {
		return nil
	}
	return s.steps.Each(ctx, s.parts, func(number int) error {
		p, err := s.partAt(number)
		if err != nil {
			return err
		}
		keys := s.keysIn(&p.keyTable, s.groups.Ranges)
		if err := s.readRows(ctx, number, p, keys...); err != nil {
			return err
		}
		return s.exchange().SendEach(ctx, s.steps, number, len(s.groups.Ends), func(group int) *shipment {
			from, to := s.groups.bounds(group)
			return p.ship(number, slices.Concat(keys[from:to]...))
		})
	})
}

// group is the keys of some ranges, with their rows.
type group struct {
	*part
	// keys has those of each range, and origins says where each came from, or is nil if the feed has one part.
	keys    [][]int32
	origins column.Ints
}

// keyRef is a key's part above its number there.
type keyRef int64

func (r keyRef) part() int { return int(r >> 32) }
func (r keyRef) key() int  { return int(int32(r)) }

func (g *group) refOf(key int) keyRef {
	if g.origins == nil {
		return keyRef(key)
	}
	return keyRef(g.origins[key])
}

// receive returns one group's keys.
func (s shipping) receive(ctx context.Context, number int) (*group, error) {
	from, to := s.groups.bounds(number)
	if s.parts == 1 {
		p, err := s.partAt(0)
		if err != nil {
			return nil, err
		}
		g := &group{part: p, keys: s.keysIn(&p.keyTable, s.groups.Ranges[from:to])}
		return g, s.readRows(ctx, 0, p, g.keys...)
	}
	shipments, err := s.exchange().All(ctx, s.steps, s.parts, number)
	if err != nil {
		return nil, err
	}
	g := s.unpack(shipments)
	g.keys = s.keysIn(&g.keyTable, s.groups.Ranges[from:to])
	return g, nil
}

// inOrder returns the keys of one of the group's ranges, by VID and then in key order.
func (g *group) inOrder(i int, r master.Range) column.Ints {
	keys := slices.Clone(g.keys[i])
	g.sortByVID(keys, r)
	wide := make(column.Ints, len(keys))
	for at, key := range keys {
		wide[at] = int64(key)
	}
	return wide
}

// sortByVID sorts the keys of one range by VID and then in key order. Plain integers sort fastest, so it first
// sorts numbers that hold the leading bits of a key's VID above the key, and then each run that ties on those bits.
func (t *keyTable) sortByVID(keys []int32, in master.Range) {
	const vidBits = 31
	droppedBits := max(0, bits.Len64(uint64(in.To-in.From))-vidBits)
	packed := make([]int64, len(keys))
	for i, key := range keys {
		leading := (t.VIDs[key] - in.From) >> droppedBits
		packed[i] = leading<<32 | int64(key)
	}
	slices.Sort(packed)
	runStart := 0
	for i := range packed {
		keys[i] = int32(packed[i])
		if i+1 < len(packed) && packed[i+1]>>32 == packed[i]>>32 {
			continue
		}
		if runStart < i {
			slices.SortFunc(keys[runStart:i+1], func(a, b int32) int {
				return cmp.Or(cmp.Compare(t.VIDs[a], t.VIDs[b]), t.compare(int(a), int(b)))
			})
		}
		runStart = i + 1
	}
}
