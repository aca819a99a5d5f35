package match

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/match/table"
	"github.com/tributary-mdm/tributary/shared/model"
)

// Side says where rows come from.
type Side uint8

// The sides.
const (
	Incoming Side = iota
	Hub
	Directory
	// Freed is no side of an Input. It is for a Result's Freed rows, which came from the hub.
	Freed
)

// Rows is a chunk of rows from one side.
type Rows struct {
	Side Side
	// Entity has a text column per field, under the field's name. Absent columns are blank.
	// All rows of a group must carry the country of its master row.
	Entity *column.Batch
	// Children holds child rows by object name, such as model.Address.
	Children map[string]Children
	// IDs break ties, so that results do not depend on row order: a hash of each row's key.
	IDs []uint64
	// Groups holds the VID of each row's entity, and is nil for incoming rows.
	// Hub and directory VIDs are separate series.
	Groups column.Ints
	// Master marks the one row of each group that holds its master values. Nil marks every row.
	Master []bool
	// Changed marks hub rows whose values a load has changed. They look for a match as incoming rows do.
	Changed bool
	// Holds has the hold on each hub row's record. Nil holds all of them firm.
	Holds []Hold
}

// Children is one child object's rows. Those of row i are Offsets[i] up to Offsets[i+1].
type Children = table.Children

// byCountry divides the rows, since matching never crosses a border.
func (r Rows) byCountry() map[string]table.Chunk {
	chunks, codes := map[string]table.Chunk{}, r.Entity.Text(model.PrimaryCountry)
	for from, to := 0, 0; from < r.Entity.Rows; from = to {
		code := codes.At(from)
		chosen := chunks[code].Rows
		for ; to < r.Entity.Rows && codes.At(to) == code; to++ {
			chosen = append(chosen, int32(to))
		}
		chunks[code] = table.Chunk{Entity: r.Entity, Children: r.Children, Rows: chosen}
	}
	return chunks
}

// Countries returns, sorted, those of the rows.
func (r Rows) Countries() []string {
	var codes []string
	countries := r.Entity.Text(model.PrimaryCountry)
	for row := range r.Entity.Rows {
		if code := countries.At(row); !slices.Contains(codes, code) {
			codes = append(codes, strings.Clone(code))
		}
	}
	slices.Sort(codes)
	return codes
}

// Input gathers rows. They are numbered from zero in the order added.
type Input struct {
	matcher   *Matcher
	rows      int
	expected  int
	countries map[string]*gathering
}

// gathering is a country that is still being added to.
type gathering struct {
	*country
	builder *table.Builder
}

// NewInput returns an empty Input.
func (m *Matcher) NewInput() *Input { return &Input{matcher: m, countries: map[string]*gathering{}} }

// Expect says about how many more rows will be added, which saves growing lists as they are.
func (in *Input) Expect(rows int) { in.expected = rows }

// Countries returns, sorted, those of the rows added.
func (in *Input) Countries() []string { return slices.Sorted(maps.Keys(in.countries)) }

// Len returns the number of rows added.
func (in *Input) Len() int { return in.rows }

// Add normalises rows on all cores and keeps no reference to them. Calls must not overlap.
func (in *Input) Add(ctx context.Context, rows Rows) error {
	switch count := rows.Entity.Rows; {
	case len(rows.IDs) != count, rows.Side != Incoming && len(rows.Groups) != count:
		return errors.New("match: every row needs an ID, and every existing row a group")
	case in.rows+count > math.MaxInt32:
		return errors.New("too many rows to match in one job; load them in parts")
	}
	var tasks []func()
	for code, chunk := range rows.byCountry() {
		c, first := in.country(code), int32(in.rows)
		// Most loads are mostly of one country.
		if 2*len(chunk.Rows) > rows.Entity.Rows {
			c.makeRoom(in.expected, rows.Side)
			in.expected = 0
		}
		tasks = append(append(tasks, c.builder.Add(chunk)...), func() { c.note(rows, chunk.Rows, first) })
	}
	in.rows += rows.Entity.Rows
	return parallel.Each(ctx, len(tasks), func(_ context.Context, i int) error {
		tasks[i]()
		return nil
	})
}

func (in *Input) country(code string) *gathering {
	if in.countries[code] == nil {
		code = strings.Clone(code)
		p := in.matcher.policy(code)
		c := &country{code: code, policy: p, passes: make([][]bool, len(p.filters))}
		in.countries[code] = &gathering{country: c, builder: table.NewBuilder(code, p.columns, true)}
	}
	return in.countries[code]
}

func (c *country) makeRoom(rows int, side Side) {
	c.numbers, c.ids = slices.Grow(c.numbers, rows), slices.Grow(c.ids, rows)
	if side != Incoming {
		c.stored = slices.Grow(c.stored, rows)
	}
}

// note records what is known of rows besides their values.
func (c *country) note(rows Rows, chosen []int32, first int32) {
	c.numbers, c.ids = column.Reserve(c.numbers, len(chosen)), column.Reserve(c.ids, len(chosen))
	for _, row := range chosen {
		if rows.Side != Incoming {
			master := rows.Master == nil || rows.Master[row]
			stored := storedRow{row: int32(len(c.ids)), directory: rows.Side == Directory, master: master}
			stored.vid = rows.Groups[row]
			if rows.Holds != nil {
				stored.hold = rows.Holds[row]
			}
			c.stored = append(c.stored, stored)
		}
		c.numbers = append(c.numbers, first+row)
		c.ids = append(c.ids, rows.IDs[row])
		c.seeking = append(c.seeking, rows.Side == Incoming || rows.Changed)
	}
	for i, filter := range c.policy.filters {
		c.passes[i] = appendPasses(c.passes[i], filter, rows, chosen)
	}
}
