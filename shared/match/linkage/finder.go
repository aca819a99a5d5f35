package linkage

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Finder says which stored records a load of some rows would match, and writes nothing. It keeps what it has read
// or learned from one call to the next, for any snapshots of one hub. It is safe for concurrent use.
type Finder struct {
	*Linker
	fields    []match.Field
	selection master.Selection

	mu     sync.Mutex
	latest *knowledge
}

// knowledge is what matching needs of one snapshot, besides its records. It is never changed once it is shared.
type knowledge struct {
	pin   master.Pin
	apart [][2]int64
	// file is the stored model's, and learned that model with whatever the Finder has added to it.
	file    master.File
	learned *match.Model
	indexer master.Indexer
	// trainedAt has the hub's size when the Finder last trained for each country.
	trainedAt map[string]int
}

// Finder returns one that follows the linker's settings.
func (l *Linker) Finder() *Finder {
	fields := slices.Concat(l.Matcher.Fields(), l.Matcher.FilterFields())
	return &Finder{Linker: l, fields: fields, selection: Selection(fields)}
}

// trainsEachTime is the size of hub up to which a call trains wherever a load would, and so agrees with it to the
// last digit. For a larger one that takes too long, so a model is trained once, without the rows, and kept.
const trainsEachTime = 2000

// Find returns the matches of some incoming rows, by row and then best first. A single row is matched as a load of it
// would be, so it may join several records. In a list, no row affects another by joining records.
// Whatever privacy conceals is left out before anything is compared, so that no answer depends on it.
func (f *Finder) Find(ctx context.Context, s *master.Snapshot, rows match.Rows, privacy record.Privacy) ([]Hit, error) {
	hub := s.Size(f.Object.Name)
	if hub == 0 || !f.Matcher.Enabled() {
		return nil, nil
	}
	alone := rows.Entity.Rows == 1
	working := ctx
	if alone {
		working = parallel.Serial(ctx)
	}
	input := f.Matcher.NewInput()
	if err := input.Add(working, rows); err != nil {
		return nil, err
	}
	known, err := f.knowledgeOf(ctx, s, input.Countries())
	if err != nil {
		return nil, err
	}
	options := match.Options{Mode: match.LoadWithoutDedupe, Model: known.learned, Entities: hub + rows.Entity.Rows}
	if alone {
		options.Mode = match.Load
		options.Rematch = true
		options.Apart = known.apart
	}
	options.Train = hub <= trainsEachTime && f.Matcher.Outdates(known.learned, hub, rows.Entity.Rows)
	var vids []int64
	if !options.Train {
		keys := master.UnpackKeys(nil, f.Matcher.BlockKeys(known.learned, rows))
		vids, err = s.WithBlockKeys(ctx, f.Object.Name, known.indexer, keys)
		if err != nil || len(vids) == 0 {
			return nil, err
		}
	}
	stored, err := f.read(ctx, s, vids, privacy)
	if err != nil {
		return nil, err
	}
	outcome, err := compareWith(working, input, stored, options)
	if err != nil {
		return nil, err
	}
	return outcome.hits(), nil
}

// compareWith adds stored records to the incoming rows, and takes them through all of a load's steps at once.
func compareWith(
	ctx context.Context, input *match.Input, stored []StoredRows, options match.Options,
) (*Outcome, error) {
	origins := Origins{Incoming: input.Len()}
	if err := origins.add(ctx, input, stored...); err != nil {
		return nil, err
	}
	prepared, err := input.Prepare(ctx, options)
	if err != nil {
		return nil, err
	}
	pairs, err := prepared.Score(ctx, 0, 1)
	if err != nil {
		return nil, err
	}
	result, err := prepared.Cluster(ctx, pairs)
	if err != nil {
		return nil, err
	}
	return newOutcome(result, origins), nil
}

// read returns the records with some sorted VIDs, or for nil all of them, as one StoredRows for each side that has any.
func (f *Finder) read(
	ctx context.Context, s *master.Snapshot, vids []int64, privacy record.Privacy,
) ([]StoredRows, error) {
	selection := f.selection
	selection.VIDs = vids
	chunks, err := s.ReadSelected(ctx, f.Object.Name, selection)
	if err != nil {
		return nil, err
	}
	sides := []match.Side{match.Hub, match.Directory}
	if privacy != record.ShowAll {
		// No target sees a directory's records.
		sides = sides[:1]
		for i, chunk := range chunks {
			chunks[i] = concealed(chunk, privacy)
		}
	}
	var all []StoredRows
	for _, side := range sides {
		var parts []StoredRows
		for _, chunk := range chunks {
			if side == match.Directory && len(chunk.Entity().Where(master.Directory)) == 0 {
				continue
			}
			if part := Stored(chunk, side, f.fields); len(part.Groups) > 0 {
				parts = append(parts, part)
			}
		}
		if len(parts) > 0 {
			all = append(all, joinStored(parts))
		}
	}
	return all, nil
}

// concealed returns a chunk without the entities that privacy withholds, or the values that it masks.
func concealed(chunk *master.Chunk, privacy record.Privacy) *master.Chunk {
	visible := &master.Chunk{Tables: make([]*master.Table, len(chunk.Tables))}
	for i, t := range chunk.Tables {
		var shown []int32
		for row := range t.Rows {
			if !privacy.Withholds(t.Protection(row)) {
				shown = append(shown, int32(row))
			}
		}
		visible.Tables[i] = t.Take(shown)
		if privacy.Masks(record.Mask) {
			visible.Tables[i] = visible.Tables[i].WithoutMasked()
		}
	}
	return visible
}

// knowledgeOf returns what is known of a snapshot, with a model that suits some countries unless the hub is small.
func (f *Finder) knowledgeOf(ctx context.Context, s *master.Snapshot, countries []string) (*knowledge, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.latest == nil || f.latest.pin != s.Pin {
		known, err := f.catchUp(ctx, s)
		if err != nil {
			return nil, err
		}
		f.latest = known
	}
	hub := s.Size(f.Object.Name)
	untrained := slices.DeleteFunc(countries, func(code string) bool { return f.suits(f.latest, code, hub) })
	if hub > trainsEachTime && len(untrained) > 0 {
		known, err := f.train(ctx, s, *f.latest, untrained)
		if err != nil {
			return nil, err
		}
		f.latest = known
	}
	return f.latest, nil
}

// catchUp reads what a snapshot has that the last one did not.
func (f *Finder) catchUp(ctx context.Context, s *master.Snapshot) (known *knowledge, err error) {
	known = &knowledge{file: s.Attachments[f.attachment]}
	if f.latest != nil && f.latest.file == known.file {
		*known = *f.latest
	} else {
		known.learned, _, err = f.Model(ctx, s)
		if err != nil {
			return nil, err
		}
		known.indexer = f.indexer(known.learned)
	}
	known.pin = s.Pin
	known.apart, err = suspect.Apart(ctx, s)
	return known, err
}

// suits reports whether there is no reason to train for a country.
func (f *Finder) suits(known *knowledge, country string, hub int) bool {
	// A country with no records never enters a model. It is looked at again when the hub has grown by a hundredth.
	const share = 100
	if size, tried := known.trainedAt[country]; tried && hub-size <= size/share {
		return true
	}
	return !f.Matcher.Outdates(known.learned, hub, 1) && known.learned.Suits(country, hub)
}

// train adds some countries to a model. That is needed where no load has matched with these settings, as in a hub
// that holds only a directory, or just after they have changed.
func (f *Finder) train(
	ctx context.Context, s *master.Snapshot, known knowledge, countries []string,
) (*knowledge, error) {
	vids, err := residents(ctx, s, f.Object, countries)
	if err != nil {
		return nil, err
	}
	input := f.Matcher.NewInput()
	chosen := storedChoice{ranges: s.Ranges[f.Object.Name], vids: vids}
	if err := f.addStored(ctx, input, &Origins{}, s, chosen); err != nil {
		return nil, err
	}
	hub := s.Size(f.Object.Name)
	prepared, err := input.Prepare(ctx, match.Options{Model: known.learned, Train: true, Only: countries, Entities: hub})
	if err != nil {
		return nil, err
	}
	known.learned = prepared.Model()
	known.indexer = f.indexer(known.learned)
	trainedAt := map[string]int{}
	maps.Copy(trainedAt, known.trainedAt)
	for _, code := range countries {
		trainedAt[code] = hub
	}
	known.trainedAt = trainedAt
	return &known, nil
}
