package score

import "github.com/tributary-mdm/tributary/shared/match/compare"

// Thresholds are the scores from which a pair is merged, and put to a steward.
type Thresholds struct {
	ActFrom, AskFrom Score
	// AskNamesakes makes every pair of one name notable.
	AskNamesakes bool
}

// Verdict is what the scorer makes of two profiles.
type Verdict struct {
	Score  Score
	Guards Guards
	Sign   Sign
}

// Sign is something about a pair that counts whatever its score.
type Sign uint8

// The signs, from the weakest.
const (
	NoSign Sign = iota
	// SameName pairs are notable only under AskNamesakes.
	SameName
	// Notable pairs are at least put to a steward.
	Notable
	// SameNPI pairs merge unless a guard stops them.
	SameNPI
	// Identical rows that hold more than a name are one record.
	Identical
)

// Act reports whether the profiles may merge automatically.
func (t Thresholds) Act(v Verdict) bool {
	return v.Guards == 0 && (v.Sign >= SameNPI || v.Score >= t.ActFrom)
}

// Ask reports whether they are alike enough for a steward to look.
func (t Thresholds) Ask(v Verdict) bool { return t.notes(v.Sign) || v.Score >= t.AskFrom }

// notes reports whether a sign is reason enough to ask.
func (t Thresholds) notes(s Sign) bool { return s >= Notable || s == SameName && t.AskNamesakes }

// keepFrom is the score from which a pair is kept, in case its clusters turn out alike.
func (t Thresholds) keepFrom() Score { return t.AskFrom - 2*Bit }

// Compare scores two profiles and looks for reasons not to merge them.
func (c *Comparer) Compare(a, b *Profile) Verdict {
	v, found := c.score(a, b)
	return c.guarded(v, &found)
}

// Keep is Compare for a pair that is of no interest unless it comes near a threshold. Most do not, and are spared
// the guards.
func (c *Comparer) Keep(a, b *Profile, t Thresholds) (Verdict, bool) {
	v, found := c.score(a, b)
	if !t.notes(v.Sign) && v.Score < t.keepFrom() {
		return Verdict{}, false
	}
	return c.guarded(v, &found), true
}

func (c *Comparer) score(a, b *Profile) (Verdict, findings) {
	c.gather(a, b)
	r, found := c.weigh(&c.comparison, c.ratios), c.findings(&c.comparison)
	v := Verdict{Score: scoreOf(1 / r.total())}
	switch {
	case !found.differs && a.Equal(b) && c.Distinctive(a):
		v.Sign = Identical
	case found.of[NPI] == exact:
		v.Sign = SameNPI
	case c.notable(&found):
		v.Sign = Notable
	case found.sameName():
		v.Sign = SameName
	}
	return v, found
}

// Distinctive reports whether a profile holds a name and more, so that its copies are one record.
func (s *Scorer) Distinctive(p *Profile) bool {
	name, more := false, len(p.addresses) > 0
	for i, f := range s.fields {
		if len(p.field(i)) > 0 {
			name = name || f.Role.name() && f.Role != Middle
			more = more || !f.Role.name() && f.Role != Gender
		}
	}
	return name && more
}

// notable reports whether a steward should see a pair whatever counts against it: one name at one place, a person
// who keeps her email and one of her names, or two names at an address and a phone that no other organisation has.
func (c *Comparer) notable(found *findings) bool {
	place := found.of[Place]
	if !c.ofOrganisations {
		together := place.SameBuilding() || place == sameLineElsewhere || found.of[Phone].Equal()
		namesakes := together && found.sameName()
		otherName := !found.nameAlike() && (found.of[Given].Differs() || found.of[Family].Differs())
		return namesakes || found.of[Email] == exact && c.hasName && !otherName
	}
	if found.of[Organisation].Equal() {
		return place != compare.Blank && place <= sameStreet
	}
	return place.SameBuilding() && found.of[Phone].Equal() && found.of[Organisation] == different &&
		c.evidence[c.first[Place]].others < 1 && c.evidence[c.first[Phone]].others < 1
}

// findings sums up the levels of a comparison.
type findings struct {
	// of gives the level of each role: the closest, if several fields have it.
	of [Street]compare.Level
	// closest is the closest that the addresses may be.
	closest compare.Level
	// personal counts the equal fields that tell colleagues apart.
	personal int
	// differs is set if any field plainly does, and differences counts those that neither move nor are codes.
	differs     bool
	differences int
}

func (s *Scorer) findings(c *comparison) findings {
	var found findings
	for i, f := range s.fields {
		e := &c.evidence[i]
		if e.level == compare.Blank {
			continue
		}
		if found.of[f.Role] == compare.Blank || e.level < found.of[f.Role] {
			found.of[f.Role] = e.level
		}
		switch {
		case f.Role == Place:
			found.closest = e.closest
		case e.level.Equal() && f.Role.personal():
			found.personal++
		case e.level.Differs():
			found.differs = true
			if !f.Role.Moves() && !f.Role.coded() {
				found.differences++
			}
		}
	}
	return found
}

// sameName reports whether both of a person's names agree, or an organisation's is equal.
func (f *findings) sameName() bool {
	return f.of[Given].Agrees() && f.of[Family].Agrees() || f.of[Organisation].Equal()
}

// nameAlike reports whether some name other than the middle one is at all alike.
func (f *findings) nameAlike() bool {
	alike := func(level compare.Level) bool { return level != compare.Blank && !level.Differs() }
	return alike(f.of[Organisation]) || alike(f.of[Family]) || alike(f.of[Given]) && f.of[Given] != partial
}

// near reports whether the phones agree, or the addresses at least share a town.
func (f *findings) near() bool {
	place := f.of[Place]
	return f.of[Phone].Agrees() || place != compare.Blank && place <= sameTown || place == sameLineElsewhere
}

// farApart reports whether the addresses contradict each other.
func (f *findings) farApart() bool { return f.of[Place] == elsewhere && f.closest >= sameRegion }
