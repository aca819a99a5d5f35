package match

import (
	"context"
	"slices"
	"sync"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/match/block"
	"github.com/tributary-mdm/tributary/shared/match/score"
)

// Mode says which sides are compared.
type Mode uint8

// The modes.
const (
	// Load compares incoming rows with the hub, the directory and each other.
	Load Mode = iota
	// LoadWithoutDedupe is Load without comparing incoming rows with each other.
	LoadWithoutDedupe
	// Deduplicate compares hub entities with each other and with the directory.
	Deduplicate
	// Replay matches the sources' rows of stored records as if they were one load, to explain what became of them.
	Replay
)

// Thresholds are the scores from which a pair is merged, and put to a steward.
type Thresholds = score.Thresholds

// Options say how to match an Input.
type Options struct {
	Mode Mode
	// Rematch lets a load's clusters hold several of the hub's entities. They meet through an incoming row, through
	// rows that were added as Changed or, in a country that is trained, directly.
	Rematch bool
	// Model is the stored model, or nil if there is none.
	Model *Model
	// Train learns a new model, for which the Input must hold the whole hub. If Only
	// lists countries it need hold only those, and the others keep what they have.
	Train bool
	Only  []string
	// Entities is the size of hub that the model is then for.
	Entities int
	// Apart lists pairs of hub VIDs that must not end in one cluster.
	Apart [][2]int64
}

func (o Options) trains(country string) bool {
	return o.Train && (o.Only == nil || slices.Contains(o.Only, country))
}

// Prepared is rows ready to score. It is safe for concurrent use.
type Prepared struct {
	matcher   *Matcher
	options   Options
	rows      int
	countries []*country
	// learnedMore is set if the model differs from the stored one.
	learnedMore bool
}

// Prepare trains or reuses the model and plans the blocks. It uses up the Input.
func (in *Input) Prepare(ctx context.Context, options Options) (*Prepared, error) {
	p := &Prepared{matcher: in.matcher, options: options, rows: in.rows, learnedMore: options.Train}
	for _, g := range config.Sorted(in.countries) {
		g.table = g.builder.Table()
		g.whole = options.trains(g.code)
		g.gatherEntities()
		if err := p.prepare(ctx, g.country); err != nil {
			return nil, err
		}
		p.countries = append(p.countries, g.country)
	}
	in.countries = nil
	if p.learnedMore {
		p.options.Model = p.updatedModel()
	}
	return p, nil
}

// updatedModel returns the stored model with what the rows have taught.
func (p *Prepared) updatedModel() *Model {
	byCountry := map[string]*learned{}
	if earlier := p.options.Model; (!p.options.Train || p.options.Only != nil) && p.matcher.fits(earlier) {
		for _, known := range earlier.stored.Countries {
			byCountry[known.Country] = known
		}
	}
	for _, c := range p.countries {
		if c.whole {
			c.learned.Entities = p.options.Entities
		}
		if c.whole || byCountry[c.code] != nil {
			byCountry[c.code] = new(c.learned)
		}
	}
	return &Model{storedModel{Fingerprint: p.matcher.fingerprint, Countries: config.Sorted(byCountry)}}
}

// Model returns the model in use.
func (p *Prepared) Model() *Model { return p.options.Model }

// LearnedMore reports whether the model in use should replace the stored one. A load that does not train may still
// add to it.
func (p *Prepared) LearnedMore() bool { return p.learnedMore }

// WithThresholds returns the same rows, to score and cluster at other thresholds than the configured ones.
func (p *Prepared) WithThresholds(thresholds Thresholds) *Prepared {
	return p.withEachCountry(func(c *country) {
		c.thresholds.ActFrom = thresholds.ActFrom
		c.thresholds.AskFrom = thresholds.AskFrom
	})
}

// withEachCountry returns a copy whose countries have been changed.
func (p *Prepared) withEachCountry(change func(*country)) *Prepared {
	copied := *p
	copied.countries = make([]*country, len(p.countries))
	for i, c := range p.countries {
		copied.countries[i] = new(*c)
		change(copied.countries[i])
	}
	return &copied
}

func (p *Prepared) prepare(ctx context.Context, c *country) error {
	stored := p.begin(c, func() []int32 { return sample(c.table, c.ids, c.original) })
	p.bind(c)
	p.markSeeking(c)
	if p.options.Mode == Replay {
		return p.plan(ctx, c, nil, c.dissolveEntities())
	}
	if !c.policy.learns {
		return p.plan(ctx, c, nil, nil)
	}
	census, err := c.scorer.TakeCensus(ctx, c.ids, c.original)
	if err != nil {
		return err
	}
	aside := c.setCopiesAside(census, p.options.Mode)
	training := &score.Training{IDs: c.ids, Leads: census.Leads, Size: census.Size}
	plan := func(ctx context.Context) error { return p.plan(ctx, c, training.Sample, aside) }
	if c.whole {
		training.Sample = sample(c.table, c.ids, census.Distinct)
		return c.train(ctx, census, training, plan)
	}
	changed, err := c.adapt(ctx, census, training, plan)
	p.learnedMore = p.learnedMore || changed && stored
	return err
}

// begin gives a country the model to start from, and reports whether that is the stored one. A new one takes the roles
// of unknown fields from a sample.
func (p *Prepared) begin(c *country, sample func() []int32) (stored bool) {
	c.learned = *p.matcher.learnedFor(p.options.Model, c.code)
	stored = !c.whole && c.learned.Scorer != nil
	switch {
	case stored:
		c.learned.Scorer = c.learned.Scorer.Clone()
	case c.policy.sniffs():
		c.learned.Scorer = score.NewModel(score.Sniff(c.table, c.policy.scored, sample()))
	default:
		c.learned.Scorer = score.NewModel(c.policy.scored)
	}
	return stored
}

func (c *country) identify(census *score.Census) *score.Identifiers {
	return c.scorer.Identify(score.Holders{Rows: census.DistinctRows(), IDs: c.ids, Parts: 1})
}

// adapt adds to a model what the rows at hand can teach without the whole hub, and reports whether there was any.
func (c *country) adapt(
	ctx context.Context, census *score.Census, training *score.Training, plan func(context.Context) error,
) (bool, error) {
	var shared bool
	err := parallel.All(ctx, plan, func(context.Context) error {
		shared = c.learned.Scorer.NoteShared(c.identify(census))
		if shared {
			c.scorer.ReadCounts()
		}
		// Scoring needs the prefilter, which is quicker made beside the blocks.
		c.scorer.Prefilter()
		return nil
	})
	if err != nil || c.incoming() == 0 || !c.learned.Scorer.Tentative() {
		return shared, err
	}
	if err := c.drawPairs(ctx, census, training); err != nil {
		return false, err
	}
	adapted, err := c.scorer.Adapt(ctx, training, c.incoming())
	return shared || adapted, err
}

// incoming counts the incoming rows that are in the blocks.
func (c *country) incoming() int { return c.table.Rows - len(c.entities.Rows()) - len(c.copies) }

// train learns a country's model. What needs no pairs is learned while plan makes the blocks.
func (c *country) train(
	ctx context.Context, census *score.Census, training *score.Training, plan func(context.Context) error,
) error {
	err := parallel.All(ctx, plan, func(ctx context.Context) error {
		counts, err := c.scorer.Count(ctx, census)
		if err != nil {
			return err
		}
		c.learned.Scorer.Learn(counts, c.identify(census))
		c.scorer.ReadCounts()
		return c.scorer.Survey(ctx, training)
	})
	if err != nil {
		return err
	}
	if err := c.drawPairs(ctx, census, training); err != nil {
		return err
	}
	return c.scorer.Train(ctx, training)
}

// markSeeking adds the hub's rows to those that look for a match, where all of their pairs are to be decided.
func (p *Prepared) markSeeking(c *country) {
	if p.options.Mode == Deduplicate || p.options.Rematch && c.whole {
		for _, row := range c.entities.Rows() {
			c.seeking[row] = c.side(row) == Hub
		}
	}
}

// plan makes the blocks.
func (p *Prepared) plan(ctx context.Context, c *country, sample []int32, aside []bool) (err error) {
	keyer := block.NewKeyer(c.table, p.matcher.names(c.code))
	c.chooseGroups(keyer, sample)
	request := c.blockRequest(p.options.Mode)
	request.Aside = aside
	c.plan, err = block.NewPlan(ctx, keyer, request)
	return err
}

// chooseGroups chooses data groups for the scorer's fields, if it is time to.
func (c *country) chooseGroups(keyer *block.Keyer, sample []int32) {
	const fewestToPlanFor = 2000
	// New groups mean new keys for every stored row, so the old ones stay until the hub has doubled.
	if rows := c.table.Whole; c.whole && c.policy.chooses && rows >= max(fewestToPlanFor, 2*c.learned.PlannedRows) {
		fields := c.learned.Scorer.Sniffed(c.policy.scored)
		c.learned.Groups = block.Choose(keyer, sample, candidates(fields), c.policy.groups)
		c.learned.PlannedRows = rows
	}
}

func (c *country) blockRequest(mode Mode) block.Request {
	return block.Request{
		Groups: c.learned.Groups, Splitters: c.policy.splitters(), Limit: c.policy.blockLimit(c.learned.PlannedRows),
		IDs: c.ids, Seeking: c.seeking, Among: mode != LoadWithoutDedupe, Idle: c.whole && c.policy.learns,
	}
}

// bind makes the parts of a country that are derived rather than passed between stages.
func (p *Prepared) bind(c *country) {
	c.scorer = score.New(c.table, p.matcher.names(c.code), c.learned.Scorer)
	c.thresholds = c.policy.thresholds
	c.explainers = &sync.Pool{}
	for _, field := range c.policy.scored {
		if !field.NotEvidence && c.table.Filled(field.Column) {
			c.evidence = append(c.evidence, c.policy.fields[field.Column].Path)
		}
	}
}
