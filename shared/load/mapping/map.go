package mapping

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/lang/nex"
	"github.com/tributary-mdm/tributary/shared/load/parsed"
	"github.com/tributary-mdm/tributary/shared/load/reject"
	"github.com/tributary-mdm/tributary/shared/load/table"
)

const stagedMap = "mapping/mapped"

// Map is the stage that turns the chunks, and the queries' outputs, into pieces. It divides its work.
func Map(ctx context.Context, run *job.Run) (job.Next, error) {
	read, err := parsed.Load(ctx, run)
	if err != nil {
		return job.Continue(), err
	}
	mp, err := newMapper(ctx, run)
	if err != nil {
		return job.Continue(), err
	}
	if err := mp.addOutputs(ctx, read); err != nil {
		return job.Continue(), err
	}
	m := &Mapped{Feed: *read}
	if err := mp.planInputs(m); err != nil {
		return job.Continue(), err
	}
	waves := mp.divide(m)
	mp.parts = slices.Concat(waves...)
	if err := mp.survey(ctx, m); err != nil {
		return job.Continue(), err
	}
	if err := mp.mapWaves(ctx, m, waves); err != nil {
		return job.Continue(), err
	}
	if err := m.count(ctx, run, mp.plans); err != nil {
		return job.Continue(), err
	}
	return job.Continue(), staging.PutJSON(ctx, run.Staging, stagedMap, m)
}

// count puts the rows in the job. If too many are rejected already, it fails the
// job, which saves the work of the later stages.
func (m *Mapped) count(ctx context.Context, run *job.Run, plans []*plan) error {
	unused := make([][]string, len(plans))
	for i, p := range plans {
		unused[i] = p.unusedColumns()
	}
	tooMany, err := reject.Count(ctx, run, &m.Feed, unused)
	// A feed's opt-outs count even if it is refused, and only a later stage can save them.
	if err != nil || !tooMany || m.HasOptOuts() {
		return err
	}
	return reject.Write(ctx, run, &m.Feed, nil)
}

// Load returns what the job's map stage left.
func Load(ctx context.Context, run *job.Run) (*Mapped, error) {
	return staging.GetJSON[*Mapped](ctx, run.Staging, stagedMap)
}

// mapper holds what all of a job's inputs share.
type mapper struct {
	*definition
	run     *job.Run
	rules   []rule
	codes   *codeBook
	lookups *nex.Lookups
	steps   *job.Steps
	// plans has one for each input, or nil where the map reads none.
	plans []*plan
	// earlier has the earlier values that rules need in the part being mapped.
	earlier []*earlierValues
	// parts are those of all the waves, in order.
	parts []part
	// mayShareKeys is true if shared keys have been looked for, and sharedKeys are those of the part being mapped.
	mayShareKeys bool
	sharedKeys   map[inputKey]string
	chunksDone   atomic.Int64
}

func newMapper(ctx context.Context, run *job.Run) (mp *mapper, err error) {
	mp = &mapper{
		definition: &definition{Source: run.Source(), cfg: run.Config},
		run:        run,
		steps:      run.Steps(),
		codes:      newCodeBook(run.Config.Reference(), run.Source().System),
		lookups:    table.ReaderFor(run, nil).Lookups(ctx),
	}
	mp.rules, err = mp.compileRules()
	return mp, err
}

func (mp *mapper) planInputs(m *Mapped) error {
	m.Entries = make([]Entry, len(mp.Map))
	for i, mapping := range mp.Map {
		m.Entries[i] = newEntry(mp.Map, mapping)
	}
	mp.plans = make([]*plan, len(m.Inputs))
	for i, input := range m.Inputs {
		if !input.Mapped {
			continue
		}
		p, err := mp.plan(i, input)
		if err != nil {
			return fmt.Errorf("%s: %w", input.Name, err)
		}
		for _, e := range p.entries {
			m.Entries[e.index].Read = true
		}
		mp.plans[i] = p
	}
	mp.earlier = mp.planEarlierValues(m)
	return nil
}

func newEntry(all []*config.Mapping, m *config.Mapping) Entry {
	space := func(object string, key *config.Key) *KeySpace {
		return &KeySpace{Object: object, Source: key.Source, Item: key.Item}
	}
	e := Entry{Object: m.Object, Replace: m.Children == config.ChildrenReplace, Dedupe: m.Dedupe == config.On}
	peers := slices.DeleteFunc(slices.Clone(all), func(other *config.Mapping) bool { return other.Object != m.Object })
	e.Only = len(peers) == 1
	peers = slices.DeleteFunc(peers, func(other *config.Mapping) bool { return other.From != m.From })
	e.Slot = int64(xxh3.HashStringSeed(strings.ToLower(m.From), uint64(slices.Index(peers, m))) >> 32)
	if m.Key != nil {
		e.Key = space(m.Object, m.Key)
	}
	if m.Owner != nil {
		e.Owner = space(m.Owner.Object, m.Owner.Key)
	}
	if m.Parent != nil {
		e.Parent = space(m.Parent.Object, m.Parent.Key)
	}
	return e
}

// mappedChunk is what mapping has made of a chunk.
type mappedChunk struct {
	// Index is its position in the feed, and Chunk has its rejections.
	Index int
	Chunk parsed.Chunk
	// These join Mapped's lists.
	Accepted, Withheld, OptOuts []Piece
}

// mappedWaves are the results of the waves so far, by part.
type mappedWaves []*job.Results[[]mappedChunk]

func (waves mappedWaves) chunks(ctx context.Context) (chunks []mappedChunk, err error) {
	for _, wave := range waves {
		parts, err := wave.All(ctx)
		if err != nil {
			return nil, err
		}
		chunks = append(chunks, slices.Concat(parts...)...)
	}
	return chunks, nil
}

func (mp *mapper) mapWaves(ctx context.Context, m *Mapped, waves [][]part) error {
	var done mappedWaves
	firstPart := 0
	for _, wave := range waves {
		results, err := job.Collect(ctx, mp.steps, len(wave), func(i int) ([]mappedChunk, error) {
			return mp.mapPart(ctx, m, firstPart+i, done)
		})
		if err != nil {
			return err
		}
		done = append(done, results)
		firstPart += len(wave)
	}
	chunks, err := done.chunks(ctx)
	slices.SortFunc(chunks, func(a, b mappedChunk) int { return a.Index - b.Index })
	for _, c := range chunks {
		m.Chunks[c.Index] = c.Chunk
		m.Pieces = append(m.Pieces, c.Accepted...)
		m.Withheld = append(m.Withheld, c.Withheld...)
		if len(c.OptOuts) > 0 {
			m.OptOuts = append(m.OptOuts, c.OptOuts)
		}
	}
	return err
}

func (mp *mapper) mapPart(
	ctx context.Context, m *Mapped, number int, before mappedWaves,
) (all []mappedChunk, err error) {
	if mp.sharedKeys, err = mp.receiveSharedKeys(ctx, number); err != nil {
		return nil, err
	}
	// unseen are the chunks that have been mapped, and that the earlier values do not show yet.
	var unseen []mappedChunk
	if len(mp.earlier) > 0 {
		if err := mp.readEarlierValues(ctx, m, mp.parts[number]); err != nil {
			return nil, err
		}
		if unseen, err = before.chunks(ctx); err != nil {
			return nil, err
		}
	}
	for _, round := range mp.parts[number].rounds {
		if err := mp.addEarlierValues(ctx, m, unseen); err != nil {
			return nil, err
		}
		unseen, err = parallel.Map(ctx, round, func(ctx context.Context, i int) (mappedChunk, error) {
			return mp.mapChunk(ctx, m, i)
		})
		if err != nil {
			return nil, err
		}
		all = append(all, unseen...)
	}
	return all, nil
}

func (mp *mapper) mapChunk(ctx context.Context, m *Mapped, i int) (mappedChunk, error) {
	chunk := m.Chunks[i]
	raw, err := mp.run.Staging.Get(ctx, chunk.Batch)
	if err != nil {
		return mappedChunk{}, err
	}
	cm := newChunkMapper(mp, mp.plans[chunk.Input], raw)
	endsFile := i+1 == len(m.Chunks) || m.Chunks[i+1].Input != chunk.Input
	if err := cm.fill(endsFile); err != nil {
		return mappedChunk{}, err
	}
	mp.run.Progress(mp.chunksDone.Add(1), int64(len(m.Chunks)))
	return cm.stage(ctx, i, chunk)
}
