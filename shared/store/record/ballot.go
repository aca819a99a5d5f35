package record

import (
	"strings"
	"unicode/utf8"

	"github.com/tributary-mdm/tributary/shared/lang/normal"
	"github.com/tributary-mdm/tributary/shared/model"
)

// voter is a contribution that takes part in survivorship, with its rank for each field.
type voter struct {
	*Contribution
	ranks []int
	merit
}

// merit is how a voter's value compares with the others', in the field that a ballot last decided.
type merit struct {
	worth worth
	// score is the value's measure under the field's survive rule. Higher is better.
	score int64
	// standard is the value's standard form, if the rule counts how many share it.
	standard string
}

// corrects reports whether the voter is a steward's correction of a field.
func (v *voter) corrects(field int) bool { return v.System == Steward && v.Values[field] != "" }

// agrees reports whether two voters' values were counted as one.
func (v *voter) agrees(other *voter) bool { return v.standard != "" && v.standard == other.standard }

// beats prefers a steward's value to a real one and that to a placeholder, and then applies the field's rule.
// Among equals it takes the best rank, then the last changed, then a merge winner's own, and then the last added.
func (v *voter) beats(other *voter, field int) bool {
	switch {
	case v.worth != other.worth:
		return v.worth > other.worth
	case v.score != other.score:
		return v.score > other.score
	case v.ranks[field] != other.ranks[field]:
		return v.ranks[field] < other.ranks[field]
	case v.ChangedAt(field) != other.ChangedAt(field):
		return v.ChangedAt(field) > other.ChangedAt(field)
	case (v.Former == 0) != (other.Former == 0):
		return v.Former == 0
	}
	return v.ID > other.ID
}

// bestVoter returns the voter whose value beats the others', or nil if all are blank. A ballot has set their merits.
func bestVoter(voters []voter, field int) *voter {
	var best *voter
	for i := range voters {
		v := &voters[i]
		if v.Values[field] != "" && (best == nil || v.beats(best, field)) {
			best = v
		}
	}
	return best
}

// ballot chooses among the values that voters have for a field.
type ballot struct{ normaliser normal.Normaliser }

// setCountry has values read as in the country that the voters give, or else in their entity's.
func (b *ballot) setCountry(voters []voter, e *Entity) {
	b.normaliser.Country = e.Country()
	field := voters[0].Object.Country
	if field == nil {
		return
	}
	if best := b.winner(voters, field); best != nil && best.Values[field.Index] != Cleared {
		b.normaliser.Country = best.Values[field.Index]
	}
}

// firstValue returns the first value that a voter has for a field, and whether another has a different one.
func firstValue(voters []voter, field int) (first string, disputed bool) {
	for i := range voters {
		if value := voters[i].Values[field]; first == "" {
			first = value
		} else if value != "" && value != first {
			return first, true
		}
	}
	return first, false
}

// winner sets the voters' merits for a field and returns the best, or nil if all are blank.
func (b *ballot) winner(voters []voter, field *model.Field) *voter {
	first, disputed := firstValue(voters, field.Index)
	if first == "" {
		return nil
	}
	for i := range voters {
		v := &voters[i]
		v.merit = merit{worth: realValue}
		// Where all agree, as most do, rank alone says whose value it is, and nothing is standardised.
		if disputed && v.Values[field.Index] != "" {
			v.merit = b.meritOf(v, field)
		}
	}
	if disputed && field.Survive == model.MostFrequent {
		scoreByFrequency(voters)
	}
	if disputed && field.Name == postalCode {
		b.findLostZeros(voters, field.Index)
	}
	return bestVoter(voters, field.Index)
}

// findLostZeros lowers the worth of each postal code that agrees with another but for that one's leading zeros.
func (b *ballot) findLostZeros(voters []voter, field int) {
	standard := func(v *voter) string { return string(b.normaliser.Normal(normal.Postal, v.Values[field])) }
	hasZero := func(v *voter) bool { return strings.HasPrefix(v.Values[field], "0") }
	whole := map[string]bool{}
	for i := range voters {
		if v := &voters[i]; hasZero(v) {
			whole[standard(v)] = true
		}
	}
	for i := 0; len(whole) > 0 && i < len(voters); i++ {
		v := &voters[i]
		// A code such as D-01067 has kept its zero.
		isBare := strings.IndexAny(v.Values[field], "123456789") == 0
		if v.worth == realValue && isBare && whole[standard(v)] {
			v.worth = lostZeros
		}
	}
}

func (b *ballot) meritOf(v *voter, field *model.Field) merit {
	if v.System == Steward {
		return merit{worth: stewardsValue}
	}
	value := v.Values[field.Index]
	m := merit{worth: worthOf(&b.normaliser, field, value)}
	switch field.Survive {
	case model.Newest:
		m.score = v.ChangedAt(field.Index)
	case model.Longest:
		m.score = int64(utf8.RuneCountInString(value))
	case model.MostFrequent:
		m.standard = strings.ToLower(value)
		if kind, known := kindOf(field); known && m.worth == realValue {
			m.standard = string(b.normaliser.Normal(kind, value))
		}
	default:
	}
	return m
}

// scoreByFrequency scores each source's value by how many have its standard form.
func scoreByFrequency(voters []voter) {
	counts := map[string]int64{}
	for _, v := range voters {
		if v.standard != "" {
			counts[v.standard]++
		}
	}
	for i := range voters {
		voters[i].score = counts[voters[i].standard]
	}
}
