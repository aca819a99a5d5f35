package match

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/match/block"
	"github.com/tributary-mdm/tributary/shared/match/score"
	"github.com/tributary-mdm/tributary/shared/match/wire"
)

// rowRef says where a row is: its home above its number.
type rowRef = int64

func refOf(home int, number int32) rowRef { return int64(home)<<32 | int64(number) }

func homeOf(ref rowRef) int { return int(ref >> 32) }

// entriesPerRow is how many keys a part of the blocks takes for each row that a home has.
const entriesPerRow = 6

// KeyParts returns among how many parts to divide the keys.
func (d *Division) KeyParts() int {
	rows, entries := 0, 0
	for code, extent := range d.Extents {
		rows += extent.Rows
		for _, group := range d.Model.find(code).Groups {
			if !slices.ContainsFunc(group, func(t block.Term) bool { return !extent.Filled[t.Field] }) {
				entries += extent.Rows
			}
		}
	}
	return 1 + d.Parts*entries/(entriesPerRow*max(1, rows))
}

// Keys are those of a home's rows.
type Keys struct {
	countries []*homeKeys
	Findings  Findings
}

type homeKeys struct {
	*partRows
	home      int
	prefilter score.Prefilter
	// entries has them by part and group.
	entries [][][]block.Entry
}

// Keys works out the keys of a home's rows, and finds the witnesses among them.
func (d *Division) Keys(ctx context.Context, home int, rows *Part, lesson Lesson) (*Keys, error) {
	keys, parts := &Keys{Findings: Findings{}}, d.KeyParts()
	for _, r := range rows.countries {
		c := d.country(r)
		own := &homeKeys{partRows: r, home: home, prefilter: c.newPrefilter(), entries: make([][][]block.Entry, parts)}
		for part := range own.entries {
			own.entries[part] = make([][]block.Entry, len(c.learned.Groups))
		}
		found := &Finding{Statistics: make([]block.Statistics, len(c.learned.Groups))}
		keyer := block.NewKeyer(c.table, d.Matcher.names(c.code))
		placed := r.where(func(row int32) bool { return !r.is(isAside)(row) })
		err := parallel.Each(ctx, len(c.learned.Groups), func(_ context.Context, group int) error {
			entries := keyer.Keys(c.learned.Groups[group]).AppendEntries(make([]block.Entry, 0, len(placed)), placed)
			found.Statistics[group].Placed = block.Placed(entries, c.seeking)
			own.divide(group, entries)
			return nil
		})
		if err != nil {
			return nil, err
		}
		if probed := lesson.Probed[r.code]; probed != nil {
			found.Witnesses = c.scorer.Witnesses(probed, r.training())
			for i, w := range found.Witnesses {
				found.Witnesses[i].Row = refOf(home, r.numbers[w.Row])
			}
		}
		keys.countries = append(keys.countries, own)
		keys.Findings[r.code] = found
	}
	return keys, nil
}

func (k *homeKeys) divide(group int, entries []block.Entry) {
	// Parts differ a little in size.
	const spare = 16
	usual := len(entries) / len(k.entries)
	for part := range k.entries {
		k.entries[part][group] = make([]block.Entry, 0, usual+usual/spare)
	}
	for _, e := range entries {
		own := &k.entries[score.PartOf(e.Low, len(k.entries))][group]
		*own = append(*own, e)
	}
}

// Entries are some keys, with as much about their rows as it takes to dismiss most pairs.
type Entries struct{ countries []*keyedRows }

type keyedRows struct {
	code      string
	refs      []rowRef
	ids       []uint64
	anchors   []int32
	facts     []uint16
	prefilter score.Prefilter
	// keys and rows have each group's entries.
	keys [][]uint64
	rows [][]int32
}

// Pass writes or reads the entries.
func (e *Entries) Pass(s *wire.Stream) { wire.Each(s, &e.countries, wire.Pointer) }

// Pass writes or reads one country's entries.
func (r *keyedRows) Pass(s *wire.Stream) {
	wire.String(s, &r.code)
	wire.List(s, &r.refs)
	wire.List(s, &r.ids)
	wire.List(s, &r.anchors)
	wire.List(s, &r.facts)
	r.prefilter.Pass(s)
	wire.Each(s, &r.keys, wire.List)
	wire.Each(s, &r.rows, wire.List)
}

// To returns one part's entries. Calls may overlap.
func (k *Keys) To(part int) *Entries {
	all := &Entries{}
	for _, own := range k.countries {
		if sent := own.to(part); len(sent.refs) > 0 {
			all.countries = append(all.countries, sent)
		}
	}
	return all
}

func (k *homeKeys) to(part int) *keyedRows {
	// places numbers the rows that are sent, from 1.
	places := make([]int32, len(k.numbers))
	for _, entries := range k.entries[part] {
		for _, e := range entries {
			places[e.Row] = 1
		}
	}
	rows := k.where(func(row int32) bool { return places[row] != 0 })
	sent := &keyedRows{
		code: k.code, refs: make([]rowRef, len(rows)), ids: take(k.ids, rows), anchors: take(k.anchors, rows),
		facts: take(k.facts, rows), prefilter: k.prefilter.Take(rows),
	}
	for i, row := range rows {
		places[row] = int32(i + 1)
		sent.refs[i] = refOf(k.home, k.numbers[row])
	}
	for _, entries := range k.entries[part] {
		keys, own := make([]uint64, len(entries)), make([]int32, len(entries))
		for i, e := range entries {
			keys[i] = uint64(e.High)<<32 | uint64(e.Low)
			own[i] = places[e.Row] - 1
		}
		sent.keys = append(sent.keys, keys)
		sent.rows = append(sent.rows, own)
	}
	return sent
}

// Add includes the entries from one of so many homes.
func (e *Entries) Add(other *Entries, homes int) {
	for _, more := range other.countries {
		at := slices.IndexFunc(e.countries, func(r *keyedRows) bool { return r.code == more.code })
		if at < 0 {
			at = len(e.countries)
			e.countries = append(e.countries, more.roomFor(homes))
		}
		e.countries[at].append(more)
	}
}

// roomFor returns no rows, with room for those of so many homes that are like this one.
func (r *keyedRows) roomFor(homes int) *keyedRows {
	// Homes differ a little in size.
	const spare = 8
	room := func(usual int) int { return (usual + usual/spare) * homes }
	rows := room(len(r.refs))
	all := &keyedRows{
		code: r.code, refs: make([]rowRef, 0, rows), ids: make([]uint64, 0, rows), anchors: make([]int32, 0, rows),
		facts: make([]uint16, 0, rows),
	}
	all.prefilter.Reserve(&r.prefilter, rows)
	for _, keys := range r.keys {
		all.keys = append(all.keys, make([]uint64, 0, room(len(keys))))
		all.rows = append(all.rows, make([]int32, 0, room(len(keys))))
	}
	return all
}

func (r *keyedRows) append(other *keyedRows) {
	before := int32(len(r.refs))
	r.refs = append(r.refs, other.refs...)
	r.ids = append(r.ids, other.ids...)
	r.anchors = append(r.anchors, other.anchors...)
	r.facts = append(r.facts, other.facts...)
	r.prefilter.Append(&other.prefilter)
	for group, rows := range other.rows {
		r.keys[group] = append(r.keys[group], other.keys[group]...)
		for _, row := range rows {
			r.rows[group] = append(r.rows[group], before+row)
		}
	}
}
