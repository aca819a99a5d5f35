package match

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/match/block"
	"github.com/tributary-mdm/tributary/shared/match/score"
)

// Census is what a home's rows show by themselves.
type Census struct {
	// Home has the rows, and Sample those that training looks at.
	Home, Sample *Part
	// Extents only count the incoming rows.
	Extents Extents
	// Counted and Holders are for the part that deals with each value: its counts, and the rows that have it
	// as an identifier.
	Counted []Counted
	Holders *Spread
}

// Counted is what some values show, by country. Those of other rows, or of other values, add up.
type Counted struct {
	Counts      map[string]*score.Counts
	Identifiers map[string]*score.Identifiers
}

// NewCounted returns one that shows nothing yet.
func NewCounted() Counted {
	return Counted{map[string]*score.Counts{}, map[string]*score.Identifiers{}}
}

// Add includes what others show.
func (c Counted) Add(other Counted) {
	for code, counts := range other.Counts {
		if c.Counts[code] == nil {
			c.Counts[code] = &score.Counts{}
		}
		c.Counts[code].Add(counts)
	}
	for code, found := range other.Identifiers {
		if c.Identifiers[code] == nil {
			c.Identifiers[code] = &score.Identifiers{}
		}
		c.Identifiers[code].Add(found)
	}
}

// TakeCensus takes that of the rows that were sent to one home.
func (d *Division) TakeCensus(ctx context.Context, sent []*Part) (*Census, error) {
	rows, err := d.join(ctx, sent)
	if err != nil {
		return nil, err
	}
	taken := &Census{Home: &Part{rows.filled()}, Sample: &Part{}, Extents: Extents{}, Holders: &Spread{}}
	for range d.Parts {
		taken.Counted = append(taken.Counted, NewCounted())
	}
	for _, r := range taken.Home.countries {
		if !d.Matcher.policy(r.code).learns {
			continue
		}
		if err := d.takeCensus(ctx, r, taken); err != nil {
			return nil, err
		}
	}
	return taken, nil
}

func (d *Division) takeCensus(ctx context.Context, r *partRows, taken *Census) error {
	c := d.withEntities(r)
	census, err := c.scorer.TakeCensus(ctx, c.ids, r.is(isOriginal))
	if err != nil {
		return err
	}
	r.noteCensus(c, census, c.setCopiesAside(census, d.Options.Mode))
	taken.Extents[r.code] = Extent{Incoming: c.incoming()}
	taken.Holders.countries = append(taken.Holders.countries, d.byIdentifier(c, r))
	if !c.whole {
		return nil
	}
	taken.Sample.add(r, slices.Sorted(slices.Values(r.sample(isDistinct))))
	counts, err := c.scorer.Count(ctx, census)
	if err != nil {
		return err
	}
	for part, some := range counts.Divide(d.Parts) {
		taken.Counted[part].Counts[r.code] = &some
	}
	return nil
}

func (r *partRows) noteCensus(c *country, census *score.Census, aside []bool) {
	for row := range int32(len(r.facts)) {
		r.note(row, isDistinct, census.Distinct(row))
		r.note(row, leadsEntity, census.Leads(row))
		r.note(row, countsInBlocks, c.countsIn(census, row))
		r.note(row, isAside, aside[row])
		r.note(row, isRepeat, c.entities.IsRepeat(row))
		r.sizes[row] = census.Size(row)
	}
	for i, row := range c.copies {
		r.note(row, isCopy|needsDeciding, true)
		r.note(c.originals[i], needsDeciding, true)
		r.anchors[row] = r.numbers[c.originals[i]]
	}
}

// byIdentifier lists each distinct row for the parts that deal with its identifiers.
func (d *Division) byIdentifier(c *country, r *partRows) spreadRows {
	byPart := make([][]int32, d.Parts)
	var hashes []uint32
	for _, row := range r.where(r.is(isDistinct)) {
		hashes = c.scorer.AppendIdentifiers(hashes[:0], row)
		for _, hash := range hashes {
			if rows := &byPart[score.PartOf(hash, d.Parts)]; len(*rows) == 0 || (*rows)[len(*rows)-1] != row {
				*rows = append(*rows, row)
			}
		}
	}
	return spreadRows{r, byPart, c.learned.Scorer.IdentityColumns()}
}

// Count settles the sum of what every home has counted for one part, and adds what the holders of its identifiers show.
func (d *Division) Count(ctx context.Context, part int, counted Counted, holders []*Part) error {
	for _, counts := range counted.Counts {
		counts.Settle()
	}
	rows, err := join(ctx, holders)
	if err != nil {
		return err
	}
	for _, r := range rows.countries {
		own := score.Holders{Rows: r.where(r.is(isDistinct)), IDs: r.ids, Part: part, Parts: d.Parts}
		counted.Identifiers[r.code] = d.country(r).scorer.Identify(own)
	}
	return nil
}

// Lesson is what Train needs from Learn.
type Lesson struct {
	// Probed has, by country, the values whose witnesses the homes must find.
	Probed map[string]score.Probed
	// Shared is set if a stored model has gained an identifier that strangers share.
	Shared bool
}

// Learn puts the sum of every part's counts in the model, and chooses the data groups. It returns the homes' samples
// as one.
func (d *Division) Learn(ctx context.Context, counted Counted, samples []*Part) (*Part, Lesson, error) {
	lesson := Lesson{Probed: map[string]score.Probed{}}
	sample, err := d.join(ctx, samples)
	if err != nil {
		return nil, lesson, err
	}
	for _, r := range sample.countries {
		known, found := d.Model.find(r.code), counted.Identifiers[r.code]
		if found == nil {
			found = &score.Identifiers{}
		}
		if counted.Counts[r.code] == nil {
			lesson.Shared = known.Scorer.NoteShared(found) && d.keepsStored(r.code) || lesson.Shared
			continue
		}
		known.Scorer.Learn(counted.Counts[r.code], found)
		c, training := d.country(r), r.training()
		c.chooseGroups(block.NewKeyer(c.table, d.Matcher.names(c.code)), training.Sample)
		*known = c.learned
		lesson.Probed[r.code] = c.scorer.Probed(training)
	}
	return sample, lesson, nil
}

// keepsStored reports whether a country's model started as the stored one.
func (d *Division) keepsStored(code string) bool {
	return !d.Options.trains(code) && d.Matcher.learnedFor(d.Options.Model, code).Scorer != nil
}

// training returns what training needs to know of the rows.
func (r *partRows) training() *score.Training {
	return &score.Training{
		IDs: r.ids, Leads: r.is(leadsEntity), Size: func(row int32) int32 { return r.sizes[row] },
		Sample: r.sample(isDistinct),
	}
}
