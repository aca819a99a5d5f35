package match

import (
	"context"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/match/score"
	"github.com/tributary-mdm/tributary/shared/match/table"
)

// Division matches rows that are too many for one process. Its methods are the steps of Prepare, Score and Cluster,
// each on a part of the rows, and together they give exactly what those give on the whole. In order:
//
//	Homes, Begin       send each row to the home that has all the rows which a census could join it with
//	TakeCensus, Count  count values at each home, and add the counts up by value
//	Learn              puts the counts in the model, and chooses the data groups
//	Keys, Block        find the blocks by key, and dismiss the pairs that a sketch of each row can
//	Bundle             divides what is left so that each bundle's rows fit in memory
//	Train, Score       learn from a few rows, and then score each bundle
//	Components         connects the pairs
//	Cluster            solves a batch of components
type Division struct {
	Matcher *Matcher
	// Options need their Model only for Begin and Train.
	Options Options
	// Parts is the number of homes, and of batches.
	Parts int
	// Extents are those of all the rows, once Homes has seen them.
	Extents Extents
	// Model is what has been learned so far, of every country that has rows.
	Model *Model
}

// Extent describes a country's rows. Those of parts add up.
type Extent struct {
	Rows, Seeking int
	// Filled says, by field, whether any row has a value.
	Filled []bool
	// Incoming counts the incoming rows that are in the blocks, once there has been a census.
	Incoming int
}

// Extents has the Extent of each country.
type Extents map[string]Extent

// Add includes other rows.
func (e Extents) Add(other Extents) {
	for code, more := range other {
		sum := e[code]
		sum.Rows += more.Rows
		sum.Seeking += more.Seeking
		sum.Incoming += more.Incoming
		if sum.Filled == nil {
			sum.Filled = make([]bool, len(more.Filled))
		}
		for field, filled := range more.Filled {
			sum.Filled[field] = sum.Filled[field] || filled
		}
		e[code] = sum
	}
}

// Extents describes the Part's rows.
func (p *Part) Extents() Extents {
	extents := Extents{}
	for _, r := range p.countries {
		filled := make([]bool, len(r.table.Fields))
		for field := range filled {
			filled[field] = r.table.Filled(field)
		}
		extents[r.code] = Extent{Rows: r.table.Rows, Seeking: len(r.where(r.is(isSeeking))), Filled: filled}
	}
	return extents
}

func (d *Division) prepared() *Prepared { return &Prepared{matcher: d.Matcher, options: d.Options} }

func (d *Division) codes() []string { return slices.Sorted(maps.Keys(d.Extents)) }

// Homes lists each row for its home.
func (d *Division) Homes(p *Part) *Spread {
	spread := &Spread{}
	for _, r := range p.countries {
		policy, byHome := d.Matcher.policy(r.code), make([][]int32, d.Parts)
		var keys []uint32
		if score.HasName(policy.scored) {
			keys = score.CensusKeys(r.table, d.Matcher.names(r.code), policy.scored)
		}
		for row, id := range r.ids {
			key := uint32(table.Mix(id))
			if keys != nil {
				key = keys[row]
			}
			home := score.PartOf(key, d.Parts)
			byHome[home] = append(byHome[home], int32(row))
		}
		spread.countries = append(spread.countries, spreadRows{partRows: r, byReceiver: byHome})
	}
	return spread
}

// sample returns the rows that are, or in a larger whole could be, in their country's sample.
func (r *partRows) sample(eligible uint16) []int32 { return sample(r.table, r.ids, r.is(eligible)) }

// ToSniff returns the rows that Begin may need.
func (d *Division) ToSniff(p *Part) *Part {
	some := &Part{}
	for _, r := range p.countries {
		if d.Matcher.policy(r.code).sniffs() {
			some.add(r, slices.Sorted(slices.Values(r.sample(isOriginal))))
		}
	}
	return some
}

// join is the package's, for rows of the job. They then have the shape of the whole, so that a part compares its rows
// as the whole would.
func (d *Division) join(ctx context.Context, parts []*Part) (*Part, error) {
	empty := &Part{}
	for _, code := range d.codes() {
		policy := d.Matcher.policy(code)
		blank := table.Blank(policy.columns, d.Extents[code].Filled, d.Extents[code].Rows)
		empty.countries = append(empty.countries,
			&partRows{code: code, table: blank, passes: make([][]bool, len(policy.filters))})
	}
	all := append([]*Part{empty}, parts...)
	clear(parts)
	return join(ctx, all)
}

// Begin gives the Division the model to start from.
func (d *Division) Begin(ctx context.Context, toSniff []*Part) error {
	rows, err := d.join(ctx, toSniff)
	if err != nil {
		return err
	}
	d.Model = &Model{}
	for _, r := range rows.countries {
		c := &country{code: r.code, table: r.table, policy: d.Matcher.policy(r.code), whole: d.Options.trains(r.code)}
		d.prepared().begin(c, func() []int32 { return r.sample(isOriginal) })
		d.Model.stored.Countries = append(d.Model.stored.Countries, &c.learned)
	}
	return nil
}

// settings returns a country without its rows.
func (d *Division) settings(code string) *country {
	return &country{
		code: code, policy: d.Matcher.policy(code), learned: *d.Model.find(code), whole: d.Options.trains(code),
	}
}

// country returns some rows with their scorer, but not their entities.
func (d *Division) country(r *partRows) *country {
	c := d.settings(r.code)
	c.table = r.table
	c.numbers = r.numbers
	c.ids = r.ids
	c.passes = r.passes
	c.seeking = marks(r.facts, isSeeking)
	d.prepared().bind(c)
	return c
}

func marks(facts []uint16, fact uint16) []bool {
	marked := make([]bool, len(facts))
	for row, own := range facts {
		marked[row] = own&fact != 0
	}
	return marked
}

// withEntities is country for a step that must know which rows are of one stored record.
func (d *Division) withEntities(r *partRows) *country {
	c := d.country(r)
	for _, row := range r.where(r.is(isStored)) {
		c.stored = append(c.stored, storedRow{
			row: row, directory: r.is(inDirectory)(row), master: r.is(isMaster)(row), vid: r.vids[row],
			hold: Hold(r.holds[row]),
		})
	}
	c.gatherEntities()
	return c
}

// filled returns those of a Part's countries that have rows.
func (p *Part) filled() []*partRows {
	return slices.DeleteFunc(slices.Clone(p.countries), func(r *partRows) bool { return len(r.numbers) == 0 })
}
