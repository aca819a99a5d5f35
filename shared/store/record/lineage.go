package record

import (
	"slices"

	"github.com/tributary-mdm/tributary/shared/model"
)

// Verdict says why a contribution's value is, or is not, the master value.
type Verdict string

// The verdicts on the value that won.
const (
	OnlyValue    Verdict = "only value"
	Corrected    Verdict = "steward's correction"
	RealValue    Verdict = "the others are placeholders"
	KeptZeros    Verdict = "has its leading zeros"
	Newest       Verdict = "newest"
	MostFrequent Verdict = "most frequent"
	Longest      Verdict = "longest"
	BestRank     Verdict = "best rank"
	ChangedLast  Verdict = "equal rank, changed last"
	MergeWinner  Verdict = "equal rank and age, the merge winner's"
	AddedLast    Verdict = "equal rank and age, added last"
	OptOutWins   Verdict = "an opt-out always wins"
	Kept         Verdict = "kept since the last key became inactive"
)

// The verdicts on the others.
const (
	Agrees          Verdict = "agrees"
	Outvoted        Verdict = "outvoted"
	Placeholder     Verdict = "placeholder"
	OtherPrimary    Verdict = "another affiliation is primary"
	KeyInactive     Verdict = "key is not active"
	DeletedAtSource Verdict = "deleted at its source"
)

// Claim is one contribution's value for a field.
type Claim struct {
	*Contribution
	// Won is true of at most one claim for a field. None wins when the master
	// value is the hub's own, as is the status of a record with no active key.
	Won     bool
	Verdict Verdict
}

// Lineage returns, by field index, every value that a contribution has for one
// of an entity's records, with survivorship's verdict on it. A winner is first.
func (d *Deriver) Lineage(e *Entity, r *Record) [][]Claim {
	claims := make([][]Claim, len(r.Values))
	sources := e.SourcesOf(r)
	if len(sources) == 0 {
		return claims
	}
	voters, active := d.votersAmong(e, sources)
	for field, value := range r.Values {
		winner, why := d.explain(voters, r.Object.Fields[field], value, active)
		if value == model.Yes && r.Object.Fields[field].IsOptOut() {
			winner = holderOf(sources, field, value)
			why = OptOutWins
		}
		for i := range sources {
			switch c := &sources[i]; {
			case c == winner:
				claims[field] = slices.Insert(claims[field], 0, Claim{c, true, why})
			case c.Values[field] != "":
				claims[field] = append(claims[field], Claim{c, false, e.whyLost(c, voters, r, field)})
			}
		}
	}
	return claims
}

func holderOf(sources []Contribution, field int, value string) *Contribution {
	for i := range sources {
		if sources[i].Values[field] == value {
			return &sources[i]
		}
	}
	return nil
}

// explain names the voter whose value is the master's, and what put it ahead of the next.
func (d *Deriver) explain(voters []voter, field *model.Field, value string, active bool) (*Contribution, Verdict) {
	best := d.ballot.winner(voters, field)
	switch {
	case best == nil:
		return nil, ""
	case best.System == Steward && (best.Values[field.Index] == value || best.Values[field.Index] == Cleared):
		return best.Contribution, Corrected
	case !active:
		at := slices.IndexFunc(voters, func(v voter) bool { return value != "" && v.Values[field.Index] == value })
		if at >= 0 {
			return voters[at].Contribution, Kept
		}
		return nil, ""
	case best.Values[field.Index] != value:
		return nil, ""
	}
	next := bestExcept(voters, field, func(v voter) bool { return v.ID == best.ID })
	if next == nil {
		return best.Contribution, OnlyValue
	}
	// The field's rule is the reason if it beat the best other value, though rank chose among those that agree.
	rival := bestExcept(voters, field, func(v voter) bool { return v.Values[field.Index] == value || v.agrees(best) })
	if rival != nil && rival.worth == best.worth && rival.score != best.score {
		next = rival
	}
	return best.Contribution, best.advantageOver(next, field)
}

func bestExcept(voters []voter, field *model.Field, leftOut func(voter) bool) *voter {
	return bestVoter(slices.DeleteFunc(slices.Clone(voters), leftOut), field.Index)
}

var ruleVerdicts = map[model.Survive]Verdict{
	model.Newest: Newest, model.MostFrequent: MostFrequent, model.Longest: Longest,
}

// advantageOver gives the step of voter.beats at which the voter beat another.
func (v *voter) advantageOver(other *voter, field *model.Field) Verdict {
	switch {
	case v.worth != other.worth && other.worth == lostZeros:
		return KeptZeros
	case v.worth != other.worth:
		return RealValue
	case v.score != other.score:
		return ruleVerdicts[field.Survive]
	case v.ranks[field.Index] != other.ranks[field.Index]:
		return BestRank
	case v.ChangedAt(field.Index) != other.ChangedAt(field.Index):
		return ChangedLast
	case v.Former == 0 && other.Former != 0:
		return MergeWinner
	}
	return AddedLast
}

// whyLost gives the verdict on a contribution's value that did not win a field of a record.
func (e *Entity) whyLost(c *Contribution, voters []voter, r *Record, field int) Verdict {
	at := slices.IndexFunc(voters, func(v voter) bool { return v.ID == c.ID })
	switch {
	case c.System != Steward && e.deactivated(c):
		return KeyInactive
	case at < 0:
		return DeletedAtSource
	case c.Values[field] == r.Values[field]:
		return Agrees
	case voters[at].worth < lostZeros:
		return Placeholder
	case r.Object.Fields[field] == r.Object.Primary && c.Values[field] == model.Yes &&
		bestVoter(voters, field).Values[field] == model.Yes:
		return OtherPrimary
	}
	return Outvoted
}
