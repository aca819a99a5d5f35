package score

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/lang/normal"
	"github.com/tributary-mdm/tributary/shared/match/compare"
	"github.com/tributary-mdm/tributary/shared/match/table"
)

// Scorer applies a Model to a table. It is safe for concurrent use, except while it learns.
type Scorer struct {
	table  *table.Table
	names  compare.Names
	model  *Model
	priors *Priors
	// all has the fields that some row fills. The first of them are fields, which are evidence, and the rest are
	// the parts of addresses.
	all, fields []*field
	// first gives the position in all of the first field in each role, or -1.
	first [Unknown]int
	// addresses says which columns make each of a row's addresses, and buildings gives each street line's building.
	addresses []addressColumns
	buildings []uint32
	// npi is the NPI, whether or not it is evidence, or nil.
	npi *field
	// These say what the listed fields can show, whether or not any row fills them.
	ofOrganisations, hasName, hasMore bool
	// wariness is the opposite of trust.
	prior, wariness float64
	sketches        func() []sketch
}

// field is one field's weights in the form that comparisons use.
type field struct {
	*Weights
	*values
	// index is the field's position in the model.
	index int
	// shared has a bit for each identifier that strangers share, which counts as blank. It is nil if there is none.
	shared     []uint64
	vocabulary *vocabulary

	// A value that n other entities have is as likely as n*perEntity + unseen.
	perEntity, unseen float64
	// assumedShare is how much of each frequency is assumed rather than counted.
	assumedShare  float64
	match, chance byLevel
	// parents has the most strongly coupled first.
	parents []parent
}

// values is what is known of each id of a dictionary, which several fields may share.
type values struct {
	texts  *column.Text
	hashes []uint32
	// The rest are for people's names.
	known             []normal.KnownName
	initials, aliased []bool
}

func (v *values) text(id uint32) string { return v.texts.At(int(id)) }

func (v *values) name(id uint32) compare.Name {
	return compare.Name{Text: v.text(id), Known: v.known[id]}
}

// parent is an earlier field whose agreement explains some of a later one's.
type parent struct {
	field    int
	coupling float64
}

// New returns a Scorer.
func New(t *table.Table, names compare.Names, model *Model) *Scorer {
	s := &Scorer{
		table: t, names: names, model: model, priors: model.priors(), ofOrganisations: model.ofOrganisations(),
		hasName: model.lists(Role.name), hasMore: model.lists(func(r Role) bool { return !r.name() }),
	}
	for role := range s.first {
		s.first[role] = -1
	}
	filledPart := func(w Weights) bool { return w.Role.addressPart() && t.Filled(w.Column) }
	hasAddress := slices.ContainsFunc(model.Fields, filledPart)
	dictionaries := map[*column.Text]*values{}
	for i := range model.Fields {
		f := &field{Weights: &model.Fields[i], index: i}
		switch {
		case f.Role == Place && hasAddress:
			s.add(f)
		case f.Role != Place && t.Filled(f.Column):
			texts := t.Dictionary(f.Column)
			if dictionaries[texts] == nil {
				dictionaries[texts] = s.newValues(f.Role, texts)
			}
			f.values = dictionaries[texts]
			s.add(f)
		}
	}
	s.findAddresses()
	s.sketches = sync.OnceValue(s.sketchRows)
	s.ReadCounts()
	s.refresh()
	return s
}

func (s *Scorer) newValues(role Role, texts *column.Text) *values {
	v := &values{texts: texts, hashes: make([]uint32, texts.Len())}
	for id := 1; id < len(v.hashes); id++ {
		v.hashes[id] = hashOf(texts.At(id))
	}
	if role.personName() {
		v.known = make([]normal.KnownName, texts.Len())
		v.initials = make([]bool, texts.Len())
		for id := 1; id < len(v.known); id++ {
			v.initials[id] = compare.IsInitial(texts.At(id))
			v.known[id] = s.names.Nicknames.Find(texts.At(id))
		}
	}
	return v
}

func (s *Scorer) add(f *field) {
	if f.Role == NPI {
		s.npi = f
	}
	if f.NotEvidence {
		return
	}
	if f.Role.wordy() {
		f.vocabulary = newVocabulary(f, s.names.Country)
	}
	if s.first[f.Role] < 0 {
		s.first[f.Role] = len(s.all)
	}
	s.all = append(s.all, f)
	if !f.Role.addressPart() {
		s.fields = s.all
	}
}

// Names returns what the Scorer compares names with.
func (s *Scorer) Names() compare.Names { return s.names }

// field returns the first field in a role, or nil.
func (s *Scorer) field(role Role) *field {
	if s.first[role] < 0 {
		return nil
	}
	return s.all[s.first[role]]
}

// ReadCounts looks the table's values up in the model's counts, as it must whenever those change.
func (s *Scorer) ReadCounts() {
	s.markAliases()
	for _, f := range s.fields {
		if f.vocabulary != nil {
			f.vocabulary.weigh(f)
		}
		if f.Role.identifies() {
			f.markShared()
		}
	}
}

func (f *field) markShared() {
	f.shared = nil
	for id := 1; id < len(f.hashes) && len(f.Values.Slots) > 0; id++ {
		if f.Values.count(f.hashes[id]) == 0 {
			continue
		}
		if f.shared == nil {
			f.shared = make([]uint64, len(f.hashes)/64+1)
		}
		f.shared[id/64] |= 1 << (id % 64)
	}
}

// usable reports whether an id is a value that counts.
func (f *field) usable(id uint32) bool {
	return id != 0 && (f.shared == nil || f.shared[id/64]>>(id%64)&1 == 0)
}

// refresh derives what comparisons use from the model's weights.
func (s *Scorer) refresh() {
	s.prior = s.model.prior()
	s.wariness = 1 - s.model.trust()
	for _, f := range s.all {
		s.blend(f)
	}
	for i, f := range s.fields {
		f.parents = f.parents[:0]
		for j, earlier := range s.fields[:i] {
			// Too few duplicates leave the assumption standing as a floor.
			floor := s.wariness * assumedCoupling(earlier.Role, f.Role)
			if coupling := max(f.Coupling[earlier.index], floor); coupling > 0 {
				f.parents = append(f.parents, parent{j, coupling})
			}
		}
		slices.SortStableFunc(f.parents, func(a, b parent) int { return cmp.Compare(b.coupling, a.coupling) })
	}
}

// blend mixes a field's counted entities with the imagined ones.
func (s *Scorer) blend(f *field) {
	// Numbers are issued in sequence, so even a rare one often has a stranger one digit away.
	const inSequence = 1.0 / (1 << 14)
	// No level short of a plain difference is assumed to be commoner by chance than this, nor that one rarer.
	const usual = 0.1
	imagined := s.model.imagined(s.model.trust() * f.Filled / (f.Filled + s.priors.Convincing))
	typical := math.Exp2(-s.priors.Fields[f.Role].Bits)
	f.perEntity = 1 / (f.Filled + imagined)
	f.assumedShare = imagined * f.perEntity
	counted := 1 - f.assumedShare
	f.unseen = counted*f.Unseen*f.perEntity + f.assumedShare*typical
	for level := exact; level < compare.Levels; level++ {
		measured := f.Chance[level]
		if level <= slip {
			measured = f.RareChance[level]
		}
		assumed := min(usual, typical*nearby[level])
		f.chance[level] = counted*(measured+f.perEntity*min(1, nearby[level])) + f.assumedShare*assumed
	}
	if f.Role == Phone || f.Role.identifies() {
		f.chance[slip] = max(f.chance[slip], inSequence)
		f.chance[alike] = max(f.chance[alike], 10*inSequence)
	}
	for _, level := range [...]compare.Level{different, elsewhere} {
		f.chance[level] = max(usual, counted*f.Chance[level]+f.assumedShare*(1-typical))
	}
	// These places are known only by their postal codes' starts, or else they are counted by name.
	for level, role := range map[compare.Level]Role{sameTown: Locality, sameRegion: Region} {
		f.chance[level] += f.perEntity + f.assumedShare*math.Exp2(-s.priors.Fields[role].Bits)
	}
	f.match = f.Match
	f.match[initial] = 1 - f.Match[different]
}

// common returns the chance that a stranger has a value which so many other entities have.
func (f *field) common(others float32) float64 { return float64(others)*f.perEntity + f.unseen }
