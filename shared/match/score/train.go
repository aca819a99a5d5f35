package score

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
)

// Training is the unlabelled rows and pairs to learn from.
type Training struct {
	// IDs, Leads and Size are those of a Census.
	IDs   []uint64
	Leads func(row int32) bool
	Size  func(row int32) int32
	// Sample is a random choice of rows, in random order.
	Sample []int32
	// Pairs is a random share, Rate, of the pairs of distinct rows that share a block, in random order.
	Pairs [][2]int32
	Rate  float64

	// Survey leaves each field's probes here.
	probes []probes
}

const (
	rounds = 12
	// pieces divides work the same way on any number of cores, so that sums round alike.
	pieces = 16
)

// observation is a compared pair, and how many pairs it stands for.
type observation struct {
	comparison
	found  findings
	weight float64
}

// observer compares pairs of rows, and keeps their evidence.
type observer struct {
	*Comparer
	x, y Profile
}

func (s *Scorer) newObserver() *observer { return &observer{Comparer: s.Comparer()} }

func (o *observer) observe(a, b int32, weight float64) observation {
	o.Describe(&o.x, a)
	o.Describe(&o.y, b)
	o.gather(&o.x, &o.y)
	return observation{comparison{slices.Clone(o.evidence), o.swapped}, o.findings(&o.comparison), weight}
}

// Train fits the Scorer's new model, after Survey, by expectation-maximisation. It starts from the priors, and
// leaves them only as far as duplicates are found.
func (s *Scorer) Train(ctx context.Context, training *Training) error {
	return s.fit(ctx, training, s.model.Rows)
}

// Adapt learns from a small load what a Tentative model could not, such as that of a hub with one clean source.
// The pairs must each include one of so many incoming rows, and the Scorer's model must be a Clone. It reports
// whether the model changed, which it does only if the load shows far more duplicates than the hub had.
func (s *Scorer) Adapt(ctx context.Context, training *Training, incoming int) (bool, error) {
	const timesMore, fewest = 2, 10
	wanted := max(fewest, timesMore*s.model.Duplicates)
	if float64(len(training.Pairs)) < wanted*training.Rate {
		return false, nil
	}
	stored := s.model.Clone()
	// Each pair has only one incoming row, where in training both of its rows count.
	err := s.fit(ctx, training, float64(pair*incoming))
	if err != nil || s.model.Duplicates >= wanted {
		return true, err
	}
	copy(s.model.Fields, stored.Fields)
	stored.Fields = s.model.Fields
	*s.model = *stored
	s.refresh()
	return false, nil
}

// fit alternates between weighing the pairs and learning from their weights. The pairs are those of so many rows.
func (s *Scorer) fit(ctx context.Context, training *Training, rows float64) error {
	observed, err := s.observeAll(ctx, training)
	if err != nil {
		return err
	}
	for round := range rounds {
		s.refresh()
		// What strangers share settles sooner than the rest.
		if round%3 == 0 {
			if err := s.learnFromProbes(ctx, training.probes); err != nil {
				return err
			}
		}
		tallies := make([]*tally, pieces)
		err := parallel.Each(ctx, pieces, func(_ context.Context, i int) error {
			tallies[i], observed[i] = s.tally(observed[i], round > 1)
			return nil
		})
		if err != nil {
			return err
		}
		for _, other := range tallies[1:] {
			tallies[0].add(other)
		}
		s.learn(tallies[0], training.Rate, rows)
	}
	s.refresh()
	return nil
}

// observeAll compares the pairs, in pieces. The pairs of an entity with many rows weigh less, so that it teaches
// no more than its rows would as separate duplicates.
func (s *Scorer) observeAll(ctx context.Context, training *Training) ([][]observation, error) {
	observed := make([][]observation, pieces)
	return observed, parallel.Each(ctx, pieces, func(_ context.Context, i int) error {
		o, count := s.newObserver(), len(training.Pairs)
		for _, rows := range training.Pairs[i*count/pieces : (i+1)*count/pieces] {
			weight := pair / float64(max(training.Size(rows[0]), training.Size(rows[1]), pair))
			observed[i] = append(observed[i], o.observe(rows[0], rows[1], weight))
		}
		return nil
	})
}

// estimate blends what was observed with what was assumed.
func (s *Scorer) estimate(hits, trials, assumed float64) float64 {
	return (hits + s.priors.Convincing*assumed) / (trials + s.priors.Convincing)
}
