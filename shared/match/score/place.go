package score

import (
	"cmp"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/lang/normal"
	"github.com/tributary-mdm/tributary/shared/match/compare"
	"github.com/tributary-mdm/tributary/shared/match/table"
)

const (
	addressParts = int(Region-Street) + 1
	addressLines = int(Thoroughfare-Street) + 1
)

// address holds the id of each part, by role from Street on. The lines share a dictionary, and so do all the
// columns of each other part.
type address [addressParts]uint32

func (a *address) part(role Role) uint32 { return a[role-Street] }

// addressColumns lists the fields that make an address.
type addressColumns []*field

// findAddresses makes an address of the first field in each role, another of the second, and so on.
func (s *Scorer) findAddresses() {
	var seen [Unknown]int
	for _, f := range s.all[len(s.fields):] {
		if seen[f.Role] == len(s.addresses) {
			s.addresses = append(s.addresses, nil)
		}
		s.addresses[seen[f.Role]] = append(s.addresses[seen[f.Role]], f)
		seen[f.Role]++
	}
	lines := s.lineField()
	if lines == nil {
		return
	}
	s.buildings = make([]uint32, lines.texts.Len())
	parallel.Spans(len(s.buildings), func(from, to int) {
		for id := from; id < to; id++ {
			if line := s.names.Country.Street(lines.texts.At(id)); line.Number != "" && line.Street != "" {
				s.buildings[id] = combine(hashOf(line.Number), hashOf(line.Name))
			}
		}
	})
}

func combine(a, b uint32) uint32 { return uint32(table.Mix(uint64(a)<<32|uint64(b))) | 1 }

// lineField returns a field that holds street lines, or nil.
func (s *Scorer) lineField() *field {
	return cmp.Or(s.field(Street), s.field(Thoroughfare), s.field(SecondLine))
}

func (s *Scorer) appendAddresses(list []held[address], row int32) []held[address] {
	for _, columns := range s.addresses {
		for i, count := 0, 1; i < count; i++ {
			var a address
			for _, f := range columns {
				ids := s.table.Values(row, f.Column)
				a[f.Role-Street] = table.At(ids, i)
				count = max(count, len(ids))
			}
			if a != (address{}) {
				list = hold(list, 0, a, 0)
			}
		}
	}
	return list
}

func (s *Scorer) partText(a *address, role Role) string {
	if a.part(role) == 0 {
		return ""
	}
	return s.field(role).text(a.part(role))
}

func (s *Scorer) partHash(a *address, role Role) uint32 {
	if a.part(role) == 0 {
		return 0
	}
	return s.field(role).hashes[a.part(role)]
}

// house hashes an address's house number and street, or returns zero if it has no number.
func (s *Scorer) house(a *address) uint32 {
	for _, line := range a[:addressLines] {
		if line != 0 && s.buildings[line] != 0 {
			return s.buildings[line]
		}
	}
	if line := cmp.Or(a[:addressLines]...); line != 0 && a.part(Premise) != 0 {
		return combine(s.partHash(a, Premise), s.lineField().hashes[line])
	}
	return 0
}

// building hashes an address's building. All the addresses of an area that have no house number count as one.
func (s *Scorer) building(a *address) uint32 {
	house, area := s.house(a), cmp.Or(s.partHash(a, Postal), s.partHash(a, Locality))
	if house == 0 && area == 0 {
		return 0
	}
	return combine(house, area)
}

func (s *Scorer) area(a *address) compare.Area {
	return compare.Area{Postal: s.partText(a, Postal), Town: s.partText(a, Locality), Region: s.partText(a, Region)}
}

func (s *Scorer) appendLines(lines []normal.StreetLine, a *address) []normal.StreetLine {
	premise := s.partText(a, Premise)
	for _, id := range a[:addressLines] {
		if id != 0 {
			line := s.names.Country.Street(s.lineField().text(id))
			line.Number = cmp.Or(line.Number, premise)
			lines = append(lines, line)
		}
	}
	return lines
}

// streets compares two addresses' lines.
func (s *Scorer) streets(a, b *address, area compare.Closeness) compare.Level {
	house := s.house(a)
	if house != 0 && slices.Equal(a[:Postal-Street], b[:Postal-Street]) {
		return sameAddress
	}
	// Most pairs are far apart, where looking for slips would be wasted.
	if area.Closest == elsewhere && house != s.house(b) {
		return different
	}
	var linesA, linesB [addressLines]normal.StreetLine
	return compare.Streets(s.appendLines(linesA[:0], a), s.appendLines(linesB[:0], b))
}

// nothingInCommon reports whether two addresses are of two regions, and have no other part in common. Most pairs
// are, and this tells without reading their text.
func (s *Scorer) nothingInCommon(a, b *address) bool {
	if a.part(Region) == 0 || b.part(Region) == 0 {
		return false
	}
	for i, id := range a {
		if id != 0 && id == b[i] {
			return false
		}
	}
	house := s.house(a)
	return house == 0 || house != s.house(b)
}

// weighAddresses compares two addresses as wholes, and finds how many entities are as close.
func (s *Scorer) weighAddresses(a, b *address) evidence {
	if s.nothingInCommon(a, b) {
		return evidence{level: elsewhere, closest: elsewhere, counted: uncounted}
	}
	area := compare.Closeness{Closest: sameAddress, Farthest: samePostal}
	if a.part(Postal) == 0 || a.part(Postal) != b.part(Postal) {
		area = compare.Areas(s.area(a), s.area(b))
	}
	closeness := compare.Addresses(area, s.streets(a, b, area))
	e := evidence{level: closeness.Farthest, closest: closeness.Closest, counted: uncounted}
	countBy := func(role Role) {
		if e.counted == uncounted && a.part(role) != 0 && a.part(role) == b.part(role) {
			e.counted = int8(s.first[role])
			e.others = s.field(role).Values.others(s.partHash(a, role))
		}
	}
	switch {
	case e.level == sameLineElsewhere, e.level.SameBuilding() && area.Closest == compare.Blank:
		lines := s.lineField()
		e.counted = int8(slices.Index(s.all, lines))
		e.others = max(lines.Values.others(s.lineHash(a)), lines.Values.others(s.lineHash(b)))
	case e.level.SameBuilding():
		buildings := &s.field(Place).Values
		e.counted = int8(s.first[Place])
		e.others = max(buildings.others(s.building(a)), buildings.others(s.building(b)))
	case e.level <= samePostal:
		countBy(Postal)
		countBy(Locality)
	case e.level == sameTown:
		countBy(Locality)
	case e.level == sameRegion:
		countBy(Region)
	}
	return e
}

func (s *Scorer) lineHash(a *address) uint32 {
	return s.lineField().hashes[cmp.Or(a[:addressLines]...)]
}

// appendPlace appends the texts of a profile's first addresses, whose words say nothing new in its name.
func (s *Scorer) appendPlace(texts []string, p *Profile) []string {
	const mostAddresses = 4
	for _, a := range p.addresses[:min(len(p.addresses), mostAddresses)] {
		for _, role := range [...]Role{Postal, Locality} {
			if text := s.partText(&a.value, role); text != "" {
				texts = append(texts, text)
			}
		}
		for _, id := range a.value[:addressLines] {
			// A line with no number is often the organisation's own name.
			if id != 0 && s.buildings[id] != 0 {
				texts = append(texts, s.names.Country.Street(s.lineField().text(id)).Street)
			}
		}
	}
	return texts
}
