package linkage

import (
	"context"
	"errors"
	"slices"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/match"
)

func (d *divided) entries() job.Exchange[*match.Entries] {
	return exchange(d.matching, "entries", Wire[match.Entries]())
}

func (d *divided) blocks(name string) job.Exchange[*match.Blocks] {
	return exchange(d.matching, name, Wire[match.Blocks]())
}

func (d *divided) findings(step string) job.Exchange[match.Findings] {
	return gob[match.Findings](d, "findings-"+step)
}

func (d *divided) addFindings(ctx context.Context, sum match.Findings, step string, parts int) error {
	return d.findings(step).Receive(ctx, d.steps, parts, 0, func(found match.Findings) error {
		sum.Add(found)
		return nil
	})
}

// makeKeys sends each home's block keys to the parts that deal with them.
func (d *divided) makeKeys(ctx context.Context) error {
	return d.each(ctx, d.Parts, func(home int) error {
		rows, rowsErr := d.homes.Get(ctx, d.steps, home, home)
		lesson, lessonErr := d.lesson().Take(ctx, d.steps)
		if err := errors.Join(rowsErr, lessonErr); err != nil {
			return err
		}
		keys, err := d.division.Keys(ctx, home, rows, lesson)
		if err != nil {
			return err
		}
		return errors.Join(
			d.entries().SendEach(ctx, d.steps, home, d.keyParts, keys.To),
			d.findings("keys").Send(ctx, d.steps, home, 0, keys.Findings))
	})
}

// block makes the blocks of each part's keys, and sends homes those that have pairs to score.
func (d *divided) block(ctx context.Context) error {
	err := d.each(ctx, d.keyParts, func(part int) error {
		all := &match.Entries{}
		err := d.entries().Receive(ctx, d.steps, d.Parts, part, func(sent *match.Entries) error {
			all.Add(sent, d.Parts)
			return nil
		})
		if err != nil {
			return err
		}
		byHome, found, err := d.division.Block(ctx, all)
		if err != nil {
			return err
		}
		return errors.Join(
			d.blocks("blocks").SendEach(ctx, d.steps, part, d.Parts, func(home int) *match.Blocks { return byHome[home] }),
			d.findings("blocks").Send(ctx, d.steps, part, 0, found))
	})
	if err != nil {
		return err
	}
	return d.steps.Discard(ctx, d.entries().Name)
}

// wanted has, for each of a sender's bundles, the numbers of the rows that it needs from a home. The sender after the
// last home is training, with one bundle.
func (d *divided) wanted() job.Exchange[[][]int32] { return gob[[][]int32](d, "wanted") }

// bundle divides each home's blocks, and asks for their rows and for those that training needs.
func (d *divided) bundle(ctx context.Context) error {
	sent := d.blocks("blocks")
	counts, err := job.Collect(ctx, d.steps, d.Parts, func(home int) (int, error) {
		blocks, err := sent.All(ctx, d.steps, d.keyParts, home)
		if err != nil {
			return 0, err
		}
		bundles := match.Bundle(blocks, job.PartRows)
		return len(bundles), d.sendBundles(ctx, home, bundles)
	})
	if err == nil {
		err = d.steps.Discard(ctx, sent.Name)
	}
	if err != nil {
		return err
	}
	d.bundles, err = job.Once(ctx, d.steps, func() (bundles [][2]int, err error) {
		byHome, err := counts.All(ctx)
		for home, count := range byHome {
			for at := range count {
				bundles = append(bundles, [2]int{home, at})
			}
		}
		return bundles, errors.Join(err, d.askForTraining(ctx))
	})
	return err
}

func (d *divided) sendBundles(ctx context.Context, home int, bundles []*match.Blocks) error {
	byHome := make([][][]int32, d.Parts)
	for _, bundle := range bundles {
		for other, numbers := range bundle.Wanted(d.Parts) {
			byHome[other] = append(byHome[other], numbers)
		}
	}
	return errors.Join(
		d.blocks("bundles").SendEach(ctx, d.steps, home, len(bundles), func(at int) *match.Blocks { return bundles[at] }),
		d.wanted().SendEach(ctx, d.steps, home, d.Parts, func(other int) [][]int32 { return byHome[other] }))
}

func (d *divided) askForTraining(ctx context.Context) error {
	sum := match.Findings{}
	err := errors.Join(d.addFindings(ctx, sum, "keys", d.Parts), d.addFindings(ctx, sum, "blocks", d.keyParts))
	if err != nil {
		return err
	}
	byHome := d.division.ToTrainOn(sum)
	return errors.Join(
		d.findings("training").Put(ctx, d.steps, sum),
		d.wanted().SendEach(ctx, d.steps, d.Parts, d.Parts, func(home int) [][]int32 { return byHome[home : home+1] }))
}

// fetch has each home send the rows that were asked for: to each bundle, and after the last to training.
func (d *divided) fetch(ctx context.Context) error {
	return d.steps.Each(ctx, d.Parts, func(home int) error {
		rows, rowsErr := d.homes.Get(ctx, d.steps, home, home)
		bySender, wantedErr := d.wanted().All(ctx, d.steps, d.Parts+1, home)
		if err := errors.Join(rowsErr, wantedErr); err != nil {
			return err
		}
		wanted := slices.Concat(bySender...)
		pick := func(bundle int) *match.Part { return rows.Pick(wanted[bundle]) }
		return d.rows("fetched").SendEach(ctx, d.steps, home, len(wanted), pick)
	})
}

// train finishes the model, and gives it to the draft if it should be kept.
func (d *divided) train(ctx context.Context) error {
	trained := exchange(d.matching, "trained-model", modelCodec)
	err := d.steps.Edit(ctx, d.draft, func() error {
		rows, rowsErr := d.rows("fetched").All(ctx, d.steps, d.Parts, len(d.bundles))
		sample, sampleErr := d.rows("sample").Take(ctx, d.steps)
		lesson, lessonErr := d.lesson().Take(ctx, d.steps)
		found, foundErr := d.findings("training").Take(ctx, d.steps)
		if err := errors.Join(rowsErr, sampleErr, lessonErr, foundErr, d.readModel(ctx)); err != nil {
			return err
		}
		learned, err := d.division.Train(ctx, lesson, found, append(rows, sample))
		if err == nil && learned != nil {
			err = d.keep(ctx, learned)
		}
		return errors.Join(err, trained.Put(ctx, d.steps, d.division.Model))
	})
	d.latest = trained
	return err
}
