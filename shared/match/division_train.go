package match

import (
	"context"

	"github.com/tributary-mdm/tributary/shared/match/block"
	"github.com/tributary-mdm/tributary/shared/match/score"
)

// Findings are what the steps on parts have found for the job as a whole, by country. They add up.
type Findings map[string]*Finding

// Finding is one country's. Its rows are known by home and number.
type Finding struct {
	// Statistics are by data group.
	Statistics []block.Statistics
	Witnesses  []score.Witness
	Draw       draw
}

// Add includes other findings.
func (f Findings) Add(other Findings) {
	for code, more := range other {
		if f[code] == nil {
			f[code] = &Finding{Statistics: make([]block.Statistics, len(more.Statistics))}
		}
		sum := f[code]
		for group, statistics := range more.Statistics {
			sum.Statistics[group].Add(statistics)
		}
		if len(more.Witnesses) > 0 {
			sum.Witnesses = score.FirstWitnesses(append(sum.Witnesses, more.Witnesses...))
		}
		sum.Draw.add(&more.Draw)
	}
}

// ToTrainOn thins the pairs of all the findings, and lists in order each home's rows that Train needs.
func (d *Division) ToTrainOn(findings Findings) [][]int32 {
	wanted := make(wantedRows, d.Parts)
	for _, found := range findings {
		found.Draw.thin()
		for _, pair := range found.Draw.Pairs {
			wanted.add(pair.Rows[:]...)
		}
		for _, w := range found.Witnesses {
			wanted.add(w.Row)
		}
	}
	return wanted.sorted()
}

// Train finishes the Division's model, from the sample and the rows that ToTrainOn listed. It returns the model that
// should replace the stored one, or nil if none should.
func (d *Division) Train(ctx context.Context, lesson Lesson, findings Findings, parts []*Part) (*Model, error) {
	rows, err := d.join(ctx, parts)
	if err != nil {
		return nil, err
	}
	p, learnedMore := d.prepared(), d.Options.Train || lesson.Shared
	for _, r := range rows.countries {
		c := d.country(r)
		p.countries = append(p.countries, c)
		if !d.draws(c) {
			continue
		}
		adapted, err := d.train(ctx, c, r, findings[r.code])
		if err != nil {
			return nil, err
		}
		learnedMore = learnedMore || adapted && d.keepsStored(r.code)
	}
	if !learnedMore {
		return nil, nil //nolint:nilnil // no model is no fault
	}
	return p.updatedModel(), nil
}

func (d *Division) train(ctx context.Context, c *country, r *partRows, found *Finding) (changed bool, err error) {
	training := r.training()
	found.Draw.give(training, func(ref int64) int32 { return r.find(int32(ref)) })
	if !c.whole {
		return c.scorer.Adapt(ctx, training, d.Extents[c.code].Incoming)
	}
	if err := c.scorer.Survey(ctx, training); err != nil {
		return false, err
	}
	return true, c.scorer.Train(ctx, training)
}
