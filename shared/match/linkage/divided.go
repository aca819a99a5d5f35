package linkage

import (
	"context"
	"errors"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/match"
)

// divided takes rows that are too many for one process through the steps of a match.Division.
type divided struct {
	*matching
	division match.Division
	// keyParts is among how many parts the block keys are divided.
	keyParts int
	// bundles has the home of each bundle of blocks, and its position there.
	bundles [][2]int

	// homes has each home's rows, and latest the newest of the models that the steps have left.
	homes  job.Exchange[*match.Part]
	latest job.Exchange[*match.Model]
}

func (m *matching) matchInParts(ctx context.Context) (Matched, error) {
	d := &divided{matching: m, homes: m.rows("homes")}
	d.division = match.Division{Matcher: m.Matcher, Options: m.options(), Parts: m.Parts}
	phases := []func(context.Context) error{
		d.standardise, d.takeCensus, d.learn, d.makeKeys, d.block, d.bundle, d.fetch, d.train, d.score, d.connect,
	}
	for _, phase := range phases {
		if err := phase(ctx); err != nil {
			return Matched{}, err
		}
	}
	return d.cluster(ctx)
}

func (m *matching) rows(name string) job.Exchange[*match.Part] {
	return exchange(m, name, Wire[match.Part]())
}

// gob is for values that are no more than a few megabytes for each part.
func gob[T any](d *divided, name string) job.Exchange[T] {
	return exchange(d.matching, name, staging.Gob[T](nil))
}

// each is a step whose parts work with the latest model.
func (d *divided) each(ctx context.Context, parts int, do func(part int) error) error {
	return d.steps.Each(ctx, parts, func(part int) error {
		if err := d.readModel(ctx); err != nil {
			return err
		}
		return do(part)
	})
}

func (d *divided) readModel(ctx context.Context) (err error) {
	d.division.Model, err = d.latest.Take(ctx, d.steps)
	return err
}

// standardised is what a source's rows are like.
type standardised struct {
	Extents match.Extents
	// Masters has the master rows of the records that must be Together with another.
	Masters map[int64]int32
}

// standardise turns each source's rows into numbers, and sends them to their homes.
func (d *divided) standardise(ctx context.Context) error {
	toSniff, sources := d.rows("to-sniff"), gob[standardised](d, "standardised")
	err := d.steps.Each(ctx, d.sources(), func(source int) error {
		part, found, err := d.readSource(ctx, source)
		if err != nil {
			return err
		}
		return errors.Join(
			d.rows("sent-home").SendEach(ctx, d.steps, source, d.Parts, d.division.Homes(part).To),
			toSniff.Send(ctx, d.steps, source, 0, d.division.ToSniff(part)),
			sources.Send(ctx, d.steps, source, 0, found))
	})
	if err != nil {
		return err
	}
	d.latest = exchange(d.matching, "first-model", modelCodec)
	d.division.Extents, err = job.Once(ctx, d.steps, func() (match.Extents, error) {
		d.division.Extents = match.Extents{}
		err := sources.Receive(ctx, d.steps, d.sources(), 0, func(found standardised) error {
			d.division.Extents.Add(found.Extents)
			return nil
		})
		samples, samplesErr := toSniff.All(ctx, d.steps, d.sources(), 0)
		if err := errors.Join(err, samplesErr); err != nil {
			return nil, err
		}
		if err := d.division.Begin(ctx, samples); err != nil {
			return nil, err
		}
		return d.division.Extents, d.latest.Put(ctx, d.steps, d.division.Model)
	})
	return err
}

func (d *divided) readSource(ctx context.Context, source int) (*match.Part, standardised, error) {
	input, origins := d.Matcher.NewInput(), &Origins{}
	if err := d.addSource(ctx, input, origins, source); err != nil {
		return nil, standardised{}, err
	}
	part := input.Part(d.division.Options, int32(d.firstRow(source)), origins.contributions)
	if d.request.Everyone {
		part.KeepAll()
	}
	found := standardised{Extents: part.Extents()}
	if len(origins.vids) == 0 {
		return part, found, nil
	}
	pairs, err := d.together()
	vids := map[int64]bool{}
	for _, pair := range pairs {
		vids[pair[0]] = true
		vids[pair[1]] = true
	}
	found.Masters = part.Masters(vids)
	return part, found, err
}

func (d *divided) together() ([][2]int64, error) {
	if d.request.Together == nil {
		return nil, nil
	}
	return d.request.Together()
}

// takeCensus settles each home's rows, and sends what it counts to the parts that deal with the values.
func (d *divided) takeCensus(ctx context.Context) error {
	sent := d.rows("sent-home")
	err := d.each(ctx, d.Parts, func(home int) error {
		parts, err := sent.All(ctx, d.steps, d.sources(), home)
		if err != nil {
			return err
		}
		census, err := d.division.TakeCensus(ctx, parts)
		if err != nil {
			return err
		}
		counted := func(part int) match.Counted { return census.Counted[part] }
		return errors.Join(
			d.homes.Send(ctx, d.steps, home, home, census.Home),
			d.rows("samples").Send(ctx, d.steps, home, 0, census.Sample),
			gob[match.Extents](d, "incoming").Send(ctx, d.steps, home, 0, census.Extents),
			gob[match.Counted](d, "counts").SendEach(ctx, d.steps, home, d.Parts, counted),
			d.rows("holders").SendEach(ctx, d.steps, home, d.Parts, census.Holders.To))
	})
	if err != nil {
		return err
	}
	return d.steps.Discard(ctx, sent.Name)
}

func (d *divided) addUp(ctx context.Context, counts job.Exchange[match.Counted], to int) (match.Counted, error) {
	sum := match.NewCounted()
	return sum, counts.Receive(ctx, d.steps, d.Parts, to, func(counted match.Counted) error {
		sum.Add(counted)
		return nil
	})
}

// learn adds up the counts of each value, and puts them in the model.
func (d *divided) learn(ctx context.Context) error {
	counts, totals, holders := gob[match.Counted](d, "counts"), gob[match.Counted](d, "totals"), d.rows("holders")
	err := d.each(ctx, d.Parts, func(part int) error {
		sum, err := d.addUp(ctx, counts, part)
		rows, rowsErr := holders.All(ctx, d.steps, d.Parts, part)
		if err := errors.Join(err, rowsErr); err != nil {
			return err
		}
		if err := d.division.Count(ctx, part, sum, rows); err != nil {
			return err
		}
		return totals.Send(ctx, d.steps, part, 0, sum)
	})
	if err == nil {
		err = d.steps.Discard(ctx, counts.Name, holders.Name)
	}
	if err != nil {
		return err
	}
	type learned struct {
		Extents  match.Extents
		KeyParts int
	}
	counted := exchange(d.matching, "counted-model", modelCodec)
	result, err := job.Once(ctx, d.steps, func() (learned, error) {
		if err := d.learnTotals(ctx, totals); err != nil {
			return learned{}, err
		}
		return learned{d.division.Extents, d.division.KeyParts()}, counted.Put(ctx, d.steps, d.division.Model)
	})
	d.division.Extents = result.Extents
	d.keyParts = result.KeyParts
	d.latest = counted
	return err
}

func (d *divided) learnTotals(ctx context.Context, totals job.Exchange[match.Counted]) error {
	sum, sumErr := d.addUp(ctx, totals, 0)
	samples, samplesErr := d.rows("samples").All(ctx, d.steps, d.Parts, 0)
	err := gob[match.Extents](d, "incoming").Receive(ctx, d.steps, d.Parts, 0, func(more match.Extents) error {
		d.division.Extents.Add(more)
		return nil
	})
	if err := errors.Join(sumErr, samplesErr, err, d.readModel(ctx)); err != nil {
		return err
	}
	sample, lesson, err := d.division.Learn(ctx, sum, samples)
	if err != nil {
		return err
	}
	return errors.Join(d.rows("sample").Put(ctx, d.steps, sample), d.lesson().Put(ctx, d.steps, lesson))
}

func (d *divided) lesson() job.Exchange[match.Lesson] { return gob[match.Lesson](d, "lesson") }
