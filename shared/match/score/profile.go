package score

import (
	"runtime"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/match/table"
)

// Profile is the distinct values of a row or cluster. The zero value is ready to be set.
type Profile struct {
	// The values of field i are values[ends[i]:ends[i+1]].
	values    []held[uint32]
	ends      []int32
	addresses []held[address]
	// npis is kept even where the NPI is no evidence.
	npis []held[uint32]
}

// held is a value and how many of a profile's rows have it.
type held[T comparable] struct {
	value T
	rows  uint32
}

func (p *Profile) field(i int) []held[uint32] { return p.values[p.ends[i]:p.ends[i+1]] }

func (p *Profile) reset() {
	p.values = p.values[:0]
	p.ends = append(p.ends[:0], 0)
	p.addresses = p.addresses[:0]
	p.npis = p.npis[:0]
}

func (p *Profile) endField() { p.ends = append(p.ends, int32(len(p.values))) }

// Equal reports whether two profiles hold the same values.
func (p *Profile) Equal(other *Profile) bool {
	return slices.Equal(p.values, other.values) && slices.Equal(p.ends, other.ends) &&
		slices.Equal(p.addresses, other.addresses) && slices.Equal(p.npis, other.npis)
}

// hold adds a value to those of a list from some position on. It keeps only so many, which bounds the time that
// the largest cluster takes to compare.
func hold[T comparable](list []held[T], from int, value T, rows uint32) []held[T] {
	for i := from; i < len(list); i++ {
		if list[i].value == value {
			list[i].rows += rows
			return list
		}
	}
	if len(list)-from >= table.MaxValues {
		return list
	}
	return append(list, held[T]{value, max(rows, 1)})
}

// Describe sets a profile to one row.
func (s *Scorer) Describe(p *Profile, row int32) {
	p.reset()
	for _, f := range s.fields {
		if f.Role != Place {
			p.values = s.appendValues(p.values, f, row)
		}
		p.endField()
	}
	if s.npi != nil {
		p.npis = s.appendValues(p.npis, s.npi, row)
	}
	p.addresses = s.appendAddresses(p.addresses, row)
}

func (s *Scorer) appendValues(list []held[uint32], f *field, row int32) []held[uint32] {
	from := len(list)
	for _, id := range s.table.Values(row, f.Column) {
		if f.usable(id) {
			list = hold(list, from, id, 0)
		}
	}
	return list
}

// Prefetch reads the rows of some pairs in one go. They are scattered in memory, and the reads then overlap where
// comparisons would wait for them one by one.
func (s *Scorer) Prefetch(pairs [][2]int32) {
	var sum uint32
	for _, rows := range pairs {
		sum += s.table.Fetch(rows[0]) + s.table.Fetch(rows[1])
	}
	runtime.KeepAlive(sum)
}

// Join sets a profile to the rows of two others.
func (s *Scorer) Join(p, a, b *Profile) { s.join(p, a, b, 1) }

// Extend is Join for a b that repeats what others said: it adds the values that a lacks, but confirms none.
func (s *Scorer) Extend(p, a, b *Profile) { s.join(p, a, b, 0) }

func (s *Scorer) join(p, a, b *Profile, weight uint32) {
	p.reset()
	for i, f := range s.fields {
		p.values = appendUnion(p.values, a.field(i), b.field(i), weight)
		if f.Role.personName() {
			p.dropInitials(f)
		}
		p.endField()
	}
	p.npis = appendUnion(p.npis, a.npis, b.npis, weight)
	p.addresses = appendUnion(p.addresses, a.addresses, b.addresses, weight)
}

func appendUnion[T comparable](list, as, bs []held[T], weight uint32) []held[T] {
	from := len(list)
	list = append(list, as...)
	for _, b := range bs {
		list = hold(list, from, b.value, b.rows*weight)
	}
	return list
}

// dropInitials forgets an initial once the name is known, so that J cannot join John to Jane.
func (p *Profile) dropInitials(f *field) {
	from := int(p.ends[len(p.ends)-1])
	for i := len(p.values) - 1; i >= from && len(p.values) > from+1; i-- {
		letter := f.text(p.values[i].value)
		spellsOut := func(other held[uint32]) bool {
			name := f.text(other.value)
			return name != letter && strings.HasPrefix(name, letter)
		}
		if f.initials[p.values[i].value] && slices.ContainsFunc(p.values[from:], spellsOut) {
			p.values = slices.Delete(p.values, i, i+1)
		}
	}
}
