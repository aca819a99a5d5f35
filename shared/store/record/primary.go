package record

import "github.com/tributary-mdm/tributary/shared/model"

// primaryClaim is an affiliation that survivorship has made primary.
type primaryClaim struct {
	record *Record
	// voter gave the Y. It has no Contribution if the Y has outlived its source.
	voter voter
}

// keepOnePrimary says N in all but the best of the entity's primary affiliations.
func (d *Deriver) keepOnePrimary(e *Entity) {
	var best primaryClaim
	for i := range e.Children {
		claim := primaryClaim{record: &e.Children[i]}
		field := claim.record.Object.Primary
		if field == nil || claim.record.Values[field.Index] != model.Yes {
			continue
		}
		if best.record == nil {
			best = claim
			continue
		}
		d.findVoter(e, &best)
		d.findVoter(e, &claim)
		if claim.beats(&best) {
			best, claim = claim, best
		}
		// A record with one source shares that source's values.
		claim.record.Values = e.copyValues(claim.record.Object, claim.record.Values)
		claim.record.Values[field.Index] = model.No
	}
}

func (d *Deriver) findVoter(e *Entity, claim *primaryClaim) {
	if claim.voter.Contribution != nil {
		return
	}
	field := claim.record.Object.Primary
	voters, _ := d.votersAmong(e, e.SourcesOf(claim.record))
	if winner := d.ballot.winner(voters, field); winner != nil {
		claim.voter = *winner
		claim.voter.merit = d.ballot.meritOf(winner, field)
	}
}

// beats prefers an affiliation that is in use, and then compares the two as it would one record's values.
func (c *primaryClaim) beats(other *primaryClaim) bool {
	switch {
	case c.record.InUse() != other.record.InUse():
		return c.record.InUse()
	case c.voter.Contribution == nil || other.voter.Contribution == nil:
		return c.voter.Contribution != nil
	}
	return c.voter.beats(&other.voter, c.record.Object.Primary.Index)
}
