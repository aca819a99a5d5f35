package match

import (
	"context"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/match/table"
	"github.com/tributary-mdm/tributary/shared/match/wire"
)

// Part is some standardised rows of a job that is too large for one process, with all that is known of each.
type Part struct{ countries []*partRows }

// partRows is one country's rows in a Part, in the order of their numbers.
type partRows struct {
	code  string
	table *table.Table
	// numbers are the rows' in the whole job.
	numbers []int32
	ids     []uint64
	passes  [][]bool
	facts   []uint16
	holds   []byte
	// vids and contributions say where stored rows came from.
	vids, contributions []int64
	// anchors has the number of the row that each must be clustered with: its master row, its original or itself.
	anchors []int32
	// sizes are those of the census.
	sizes []int32
}

// The facts of a row.
const (
	isStored uint16 = 1 << iota
	inDirectory
	isMaster
	isSeeking
	// isOriginal is unset for a master row that only repeats its sources' rows.
	isOriginal
	// needsDeciding marks a row that must be clustered even if it is in no pair.
	needsDeciding
	// The rest come from the census.
	isDistinct
	leadsEntity
	countsInBlocks
	isAside
	isRepeat
	isCopy
)

func (r *partRows) is(fact uint16) func(row int32) bool {
	return func(row int32) bool { return r.facts[row]&fact != 0 }
}

func (r *partRows) note(row int32, fact uint16, holds bool) {
	if holds {
		r.facts[row] |= fact
	}
}

// where lists the rows that pass a test.
func (r *partRows) where(test func(row int32) bool) []int32 {
	return slices.DeleteFunc(table.Upto(len(r.numbers)), func(row int32) bool { return !test(row) })
}

// find returns the position of the row with a number, which must be there.
func (r *partRows) find(number int32) int32 {
	at, _ := slices.BinarySearch(r.numbers, number)
	return int32(at)
}

// Pass writes or reads the Part.
func (p *Part) Pass(s *wire.Stream) { wire.Each(s, &p.countries, wire.Pointer) }

// Pass writes or reads the rows.
func (r *partRows) Pass(s *wire.Stream) {
	wire.String(s, &r.code)
	wire.Pointer(s, &r.table)
	wire.List(s, &r.numbers)
	wire.List(s, &r.ids)
	wire.Each(s, &r.passes, wire.List)
	wire.List(s, &r.facts)
	wire.List(s, &r.holds)
	wire.List(s, &r.vids)
	wire.List(s, &r.contributions)
	wire.List(s, &r.anchors)
	wire.List(s, &r.sizes)
}

// Part uses up the Input. Its rows are numbered from first on, and contributions has that of each, or is nil.
func (in *Input) Part(options Options, first int32, contributions column.Ints) *Part {
	part, p := &Part{}, &Prepared{matcher: in.matcher, options: options}
	for _, g := range config.Sorted(in.countries) {
		c, count := g.country, len(g.ids)
		r := &partRows{
			code: c.code, table: g.builder.Table(), ids: c.ids, passes: c.passes, numbers: make([]int32, count),
			facts: make([]uint16, count), holds: make([]byte, count), vids: make([]int64, count),
			contributions: make([]int64, count), anchors: make([]int32, count), sizes: make([]int32, count),
		}
		for _, s := range c.stored {
			r.note(s.row, isStored, true)
			r.note(s.row, inDirectory, s.directory)
			r.note(s.row, isMaster, s.master)
			// Only a changed record is seeking yet.
			r.note(s.row, needsDeciding, c.seeking[s.row])
			r.vids[s.row] = s.vid
			r.holds[s.row] = byte(s.hold)
		}
		c.whole = options.trains(c.code)
		c.gatherEntities()
		p.markSeeking(c)
		for row := range int32(count) {
			r.numbers[row] = first + c.numbers[row]
			r.anchors[row] = first + c.numbers[c.entities.Leader(row)]
			r.contributions[row] = contributions.At(int(c.numbers[row]))
			r.note(row, isSeeking, c.seeking[row])
			r.note(row, isOriginal, c.original(row))
			r.note(row, needsDeciding, len(c.entities.Others(row)) > 0)
		}
		part.countries = append(part.countries, r)
	}
	in.countries = nil
	return part
}

// KeepAll has every row clustered, even one that is in no pair, so that each is in some Batch.
func (p *Part) KeepAll() {
	for _, r := range p.countries {
		for row := range r.facts {
			r.facts[row] |= needsDeciding
		}
	}
}

// Masters returns the numbers of the master rows of those of some VIDs that the Part has.
func (p *Part) Masters(vids map[int64]bool) map[int64]int32 {
	numbers := map[int64]int32{}
	for _, r := range p.countries {
		for row, vid := range r.vids {
			if vid != 0 && vids[vid] {
				numbers[vid] = r.anchors[row]
			}
		}
	}
	return numbers
}

func take[T any](list []T, rows []int32) []T {
	taken := make([]T, len(rows))
	for i, row := range rows {
		taken[i] = list[row]
	}
	return taken
}

// take returns some rows, whose values are in the given table.
func (r *partRows) take(rows []int32, values *table.Table) *partRows {
	taken := &partRows{
		code: r.code, table: values, numbers: take(r.numbers, rows), ids: take(r.ids, rows), facts: take(r.facts, rows),
		holds: take(r.holds, rows), vids: take(r.vids, rows), contributions: take(r.contributions, rows),
		anchors: take(r.anchors, rows), sizes: take(r.sizes, rows),
	}
	for _, passes := range r.passes {
		taken.passes = append(taken.passes, take(passes, rows))
	}
	return taken
}

// add puts some of a country's rows, which are in order, in the Part.
func (p *Part) add(r *partRows, rows []int32) {
	if len(rows) > 0 {
		p.countries = append(p.countries, r.take(rows, r.table.Take(rows)))
	}
}

// Pick returns the rows that the Part has of some sorted numbers.
func (p *Part) Pick(numbers []int32) *Part {
	picked := &Part{}
	for _, r := range p.countries {
		var rows []int32
		for _, number := range numbers {
			if row, found := slices.BinarySearch(r.numbers, number); found {
				rows = append(rows, int32(row))
			}
		}
		picked.add(r, rows)
	}
	return picked
}

// Spread is a Part's rows, each listed for any number of receivers.
type Spread struct{ countries []spreadRows }

type spreadRows struct {
	*partRows
	byReceiver [][]int32
	// fields, unless nil, are the only ones to send.
	fields []int
}

// To returns one receiver's rows. Calls may overlap.
func (s *Spread) To(receiver int) *Part {
	part := &Part{}
	for _, r := range s.countries {
		switch rows := r.byReceiver[receiver]; {
		case r.fields == nil:
			part.add(r.partRows, rows)
		case len(rows) > 0:
			part.countries = append(part.countries, r.take(rows, r.table.TakeFields(rows, r.fields)))
		}
	}
	return part
}

// join makes one list of each country's rows in some parts, which it empties. A row may be in several.
func join(ctx context.Context, parts []*Part) (*Part, error) {
	byCountry := map[string][]*partRows{}
	for _, part := range parts {
		for _, r := range part.countries {
			byCountry[r.code] = append(byCountry[r.code], r)
		}
	}
	clear(parts)
	joined := &Part{}
	for _, code := range slices.Sorted(maps.Keys(byCountry)) {
		r, err := joinRows(ctx, byCountry[code])
		if err != nil {
			return nil, err
		}
		delete(byCountry, code)
		joined.countries = append(joined.countries, r)
	}
	return joined, nil
}

func joinRows(ctx context.Context, parts []*partRows) (*partRows, error) {
	all := &partRows{code: parts[0].code, passes: make([][]bool, len(parts[0].passes))}
	tables := make([]*table.Table, len(parts))
	for i, r := range parts {
		tables[i] = r.table
		all.append(r)
	}
	// Each of these has a row's number above its position.
	sorted := make([]int64, len(all.numbers))
	for at, number := range all.numbers {
		sorted[at] = int64(number)<<32 | int64(at)
	}
	slices.Sort(sorted)
	order, places := make([]int32, 0, len(sorted)), make([]int32, len(sorted))
	for i, packed := range sorted {
		if i == 0 || packed>>32 != sorted[i-1]>>32 {
			order = append(order, int32(packed))
		}
		places[int32(packed)] = int32(len(order) - 1)
	}
	values, err := table.Join(ctx, tables, places, len(order))
	return all.take(order, values), err
}

// append adds all but the values of other rows.
func (r *partRows) append(other *partRows) {
	r.numbers = append(r.numbers, other.numbers...)
	r.ids = append(r.ids, other.ids...)
	r.facts = append(r.facts, other.facts...)
	r.holds = append(r.holds, other.holds...)
	r.vids = append(r.vids, other.vids...)
	r.contributions = append(r.contributions, other.contributions...)
	r.anchors = append(r.anchors, other.anchors...)
	r.sizes = append(r.sizes, other.sizes...)
	for i, passes := range other.passes {
		r.passes[i] = append(r.passes[i], passes...)
	}
}
