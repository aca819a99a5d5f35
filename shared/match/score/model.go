package score

import (
	"cmp"
	"math"
	"slices"

	"github.com/tributary-mdm/tributary/shared/match/compare"
)

// Model is what is known or assumed about one country's rows. Its fields are exported for encoding only.
type Model struct {
	// Fields is in the order of their roles.
	Fields []Weights
	// Rows counts the distinct rows that were trained on, and Entities the entities that they plainly make.
	Rows, Entities float64
	// Duplicates is how many rows seemed to repeat another's entity, and Partners how many duplicates a row has.
	Duplicates, Partners float64
	// Swapped and KeepsPhone are as in Priors.
	Swapped, KeepsPhone float64
	Kin                 [kinds]KinWeights
	// Branches says, by the levels of their addresses and names, how many times as many organisations look alike
	// without being one as the priors expect. Zero means that nothing is known.
	Branches [compare.Levels]byLevel
	// FullNames counts the entities that share both a given and a family name.
	FullNames Frequencies
	// Aliases holds the sorted hashes of pairs of given names that proved to be one.
	Aliases []uint64
}

// Weights is what is known about one field.
type Weights struct {
	Field
	// Match is how often duplicates compare at each level.
	Match byLevel
	// Chance is how often strangers do, and RareChance how often when one's value is rare.
	Chance, RareChance byLevel
	// Coupling is how often strangers share this field because they share each earlier one.
	Coupling []float64
	// Filled counts the entities that have a value, and Letters those whose value starts with each letter.
	Filled  float64
	Letters [26]float64
	// Unseen is as in FieldPriors.
	Unseen float64
	// Unreliable marks a name that often differs between rows known by other fields to be duplicates.
	Unreliable bool
	// Values counts the entities that have each common value. Of an identifier it lists those that strangers share.
	Values, Words Frequencies
}

// KinWeights is what is known about one kind of Kin.
type KinWeights struct {
	Each float64
	// Shares is by field.
	Shares []float64
}

// NewModel returns the assumptions about some fields, none of which may be Unknown.
func NewModel(fields []Field) *Model {
	fields = slices.Clone(fields)
	if at := slices.IndexFunc(fields, func(f Field) bool { return f.Role.addressPart() }); at >= 0 {
		fields = append(fields, Field{Column: fields[at].Column, Role: Place})
	}
	slices.SortStableFunc(fields, func(a, b Field) int { return cmp.Compare(a.Role, b.Role) })
	m := &Model{Fields: make([]Weights, len(fields))}
	for i, field := range fields {
		m.Fields[i].Field = field
	}
	priors := m.priors()
	m.Partners = priors.Partners
	m.Swapped = priors.Swapped
	m.KeepsPhone = priors.KeepsPhone
	for i, field := range fields {
		w, assumed := &m.Fields[i], &priors.Fields[field.Role]
		w.Match = assumed.match(field.Role)
		w.Unseen = assumed.Unseen
		for _, earlier := range fields[:i] {
			w.Coupling = append(w.Coupling, assumedCoupling(earlier.Role, field.Role))
		}
		for k := range m.Kin {
			m.Kin[k].Each = priors.Kin[k].Each
			m.Kin[k].Shares = append(m.Kin[k].Shares, priors.Kin[k].Shares[field.Role])
		}
	}
	return m
}

// Clone returns a copy that a Scorer may change.
func (m *Model) Clone() *Model {
	clone := *m
	clone.Fields = slices.Clone(m.Fields)
	clone.Aliases = slices.Clone(m.Aliases)
	for i := range clone.Fields {
		clone.Fields[i].Coupling = slices.Clone(m.Fields[i].Coupling)
	}
	for k := range clone.Kin {
		clone.Kin[k].Shares = slices.Clone(m.Kin[k].Shares)
	}
	return &clone
}

// listed returns the model's fields.
func (m *Model) listed() []Field {
	fields := make([]Field, len(m.Fields))
	for i := range fields {
		fields[i] = m.Fields[i].Field
	}
	return fields
}

// Sniffed returns some of the model's fields with the roles that it has for them.
func (m *Model) Sniffed(fields []Field) []Field {
	sniffed, known := slices.Clone(fields), m.listed()
	for i, field := range fields {
		at := slices.IndexFunc(known, func(f Field) bool { return f.Column == field.Column && f.Role != Place })
		sniffed[i].Role = known[at].Role
	}
	return sniffed
}

// lists reports whether some field that is evidence passes a test of its role, whether or not any row fills it.
func (m *Model) lists(test func(Role) bool) bool {
	return slices.ContainsFunc(m.Fields, func(w Weights) bool { return !w.NotEvidence && test(w.Role) })
}

func is(role Role) func(Role) bool { return func(other Role) bool { return other == role } }

func (m *Model) ofOrganisations() bool { return m.lists(is(Organisation)) && !m.lists(is(Family)) }

func (m *Model) priors() *Priors {
	if m.ofOrganisations() {
		return &organisations
	}
	return &people
}

// trust is how far to rely on what was learned, from 0 to 1.
func (m *Model) trust() float64 { return m.Duplicates / (m.Duplicates + m.priors().Convincing) }

// Tentative reports whether the rows were counted, but had few duplicates to learn from.
func (m *Model) Tentative() bool {
	const settled = 0.9
	return m.Rows > 0 && m.trust() < settled
}

// imagined is how many typical entities stand beside the counted ones: the whole Population when nothing is
// trusted, and almost none when all is.
func (m *Model) imagined(trust float64) float64 { return math.Pow(m.priors().Population, 1-trust) }

// prior returns the odds that two rows picked at random are duplicates.
func (m *Model) prior() float64 {
	// Agreement on every listed field must be enough, however few they are, with this much to spare.
	const spare = 0.85
	var place, rest float64
	for _, w := range m.Fields {
		switch bits := w.Role.Bits(); {
		case w.NotEvidence, w.Role == Place:
		case w.Role.Moves():
			place = max(place, bits)
		default:
			rest += bits
		}
	}
	imagined := min(m.imagined(m.trust()), m.priors().Partners*math.Exp2(spare*(place+rest)))
	return m.Partners / (m.Entities + imagined)
}
