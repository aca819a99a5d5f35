package linkage

import (
	"context"
	"maps"
	"slices"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// Pair is two entities that may be one person.
type Pair struct {
	VID, Other int64
	// Sure is true of an ACT match, and false of an ASK.
	Sure bool
}

// Comparison matches chosen entities with one another, whatever their state,
// and changes nothing. Opt-outs use it to reach past what loads compare.
type Comparison struct {
	*Linker
	// learned is nil if no job has trained one.
	learned *match.Model
	fields  []match.Field
}

// Comparison returns one that uses a snapshot's model.
func (l *Linker) Comparison(ctx context.Context, snapshot *master.Snapshot) (*Comparison, error) {
	learned, _, err := l.Model(ctx, snapshot)
	fields := slices.Concat(l.Matcher.Fields(), l.Matcher.FilterFields())
	return &Comparison{Linker: l, learned: learned, fields: fields}, err
}

// Trained reports whether any job has matched with these settings.
func (c *Comparison) Trained() bool { return c.learned != nil }

// Read returns the entities with some sorted VIDs, with the columns that matching needs.
func (c *Comparison) Read(ctx context.Context, snapshot *master.Snapshot, vids []int64) ([]*master.Chunk, error) {
	selection := Selection(c.fields)
	selection.VIDs = append([]int64{}, vids...)
	chunks := make([]*master.Chunk, len(snapshot.Ranges[c.Object.Name]))
	return chunks, snapshot.Scan(ctx, c.Object.Name, selection, func(i int, chunk *master.Chunk) error {
		chunks[i] = chunk
		return nil
	})
}

// Candidates returns a test of whether a live record is worth comparing with any of some entities.
func (c *Comparison) Candidates(
	ctx context.Context, draft *master.Draft, chunks []*master.Chunk,
) (func(int64) bool, error) {
	if !c.Trained() {
		return func(int64) bool { return true }, nil
	}
	var keys []uint32
	for _, rows := range c.rows(chunks) {
		keys = master.UnpackKeys(keys, c.Matcher.BlockKeys(c.learned, rows))
	}
	c.index(draft, c.learned)
	vids, err := draft.Candidates(ctx, c.Object.Name, keys)
	return func(vid int64) bool {
		_, found := slices.BinarySearch(vids, vid)
		return found
	}, err
}

// Pairs compares the chunks' entities, none of which is there twice. It returns
// the matches of those that wanted accepts. Pairs that are apart never match.
func (c *Comparison) Pairs(
	ctx context.Context, chunks []*master.Chunk, apart [][2]int64, wanted func(int64) bool,
) ([]Pair, error) {
	input := c.Matcher.NewInput()
	var vids column.Ints
	for _, rows := range c.rows(chunks) {
		vids = append(vids, rows.Groups...)
		if err := input.Add(ctx, rows); err != nil {
			return nil, err
		}
	}
	if len(vids) == 0 {
		return nil, nil
	}
	options := match.Options{
		Mode: match.Deduplicate, Model: c.learned, Train: !c.Trained(), Entities: len(vids), Apart: apart,
	}
	prepared, err := input.Prepare(ctx, options)
	if err != nil {
		return nil, err
	}
	scored, err := prepared.Score(ctx, 0, 1)
	if err != nil {
		return nil, err
	}
	result, err := prepared.Cluster(ctx, scored)
	if err != nil {
		return nil, err
	}
	return pairsIn(result, vids, wanted), nil
}

// pairsIn pairs each wanted entity with the rest of its cluster, and with the clusters that it is in doubt about.
func pairsIn(result *match.Result, vids column.Ints, wanted func(int64) bool) []Pair {
	members := map[int32][]int64{}
	for row, root := range result.Roots {
		if row == 0 || vids[row] != vids[row-1] || root != result.Roots[row-1] {
			members[root] = append(members[root], vids[row])
		}
	}
	var pairs []Pair
	add := func(from, to int32, sure bool) {
		for _, vid := range members[from] {
			if !wanted(vid) {
				continue
			}
			for _, other := range members[to] {
				if other != vid {
					pairs = append(pairs, Pair{VID: vid, Other: other, Sure: sure})
				}
			}
		}
	}
	for _, root := range slices.Sorted(maps.Keys(members)) {
		add(root, root, true)
	}
	for _, link := range result.Suspects() {
		add(result.Roots[link.Row], result.Roots[link.Other], false)
		add(result.Roots[link.Other], result.Roots[link.Row], false)
	}
	return pairs
}

// rows returns the chunks' entities as if all were in the hub. One with no
// country, as from a row rejected for that, is tried in every country.
func (c *Comparison) rows(chunks []*master.Chunk) []match.Rows {
	var all []match.Rows
	for _, chunk := range chunks {
		own := chunk.Entity()
		country, _ := own.Object.Field(model.PrimaryCountry)
		hasCountry := func(row int) bool { return own.Fields[country.Index].At(row) != "" }
		all = append(all, storedWhere(chunk, match.Hub, c.fields, hasCountry).Rows)
		if !c.Trained() {
			continue
		}
		for _, code := range c.learned.Countries() {
			rows := storedWhere(chunk, match.Hub, c.fields, func(row int) bool { return !hasCountry(row) }).Rows
			at := slices.Index(rows.Entity.Names(), country.Name)
			rows.Entity.Columns[at].Text = column.TextOf(slices.Repeat([]string{code}, rows.Entity.Rows)...)
			all = append(all, rows)
		}
	}
	return slices.DeleteFunc(all, func(rows match.Rows) bool { return rows.Entity.Rows == 0 })
}
