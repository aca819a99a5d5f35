package block

import (
	"slices"
	"sync"
)

const (
	// alternatives is in how many ways an oversized block is split, so that a
	// pair is lost only if it differs on that many further fields.
	alternatives = 3
	// stride is half the window over rows in order.
	stride = 3
)

// splitters gives the keys of further fields. Few jobs need them, so they are made on demand.
type splitters struct {
	terms []Term
	keys  func() []*Keys
}

func newSplitters(keyer *Keyer, terms []Term) *splitters {
	terms = slices.DeleteFunc(slices.Clone(terms), func(t Term) bool { return !keyer.table.Filled(t.Field) })
	return &splitters{terms: terms, keys: sync.OnceValue(func() []*Keys {
		keys := make([]*Keys, len(terms))
		for i, term := range terms {
			keys[i] = keyer.Keys(Group{term})
		}
		return keys
	})}
}

// beyond returns the splitters that a group has not used up.
func (s *splitters) beyond(group Group) []*Keys {
	var further []*Keys
	for i, term := range s.terms {
		if !slices.Contains(group, term) && !slices.Contains(group, Term{term.Field, Whole}) {
			further = append(further, s.keys()[i])
		}
	}
	return further
}

// divide covers an oversized block with small ones. Splitting finds the rows that share a further field, and the
// chain joins up those that need none, such as one doctor's rows at many addresses.
func (b *builder) divide(rows []int32, further []*Keys) {
	b.splitting = true
	b.split(rows, further, alternatives)
	b.chain(rows, further)
	b.splitting = false
}

// split divides rows by each of the next few fields that tell any of them apart.
func (b *builder) split(rows []int32, further []*Keys, ways int) {
	var g gatherer
	tried := 0
	for i := 0; i < len(further) && tried < ways; i++ {
		var blanks []int32
		g.add(further[i], rows, func(row int32) { blanks = append(blanks, row) })
		var parts [][]int32
		g.each(func(part []int32) { parts = append(parts, slices.Clone(part)) })
		if len(parts) == 0 || slices.ContainsFunc(parts, func(part []int32) bool { return len(part) == len(rows) }) {
			continue
		}
		tried++
		for _, part := range append(parts, blanks) {
			if seekers := b.countSeekers(part); b.oversized(part, seekers) {
				b.split(part, further[i+1:], 1)
			} else {
				b.keep(part, seekers)
			}
		}
	}
	if tried == 0 && ways < alternatives {
		b.chain(rows, nil)
	}
}

// chain sorts rows by the first few of some further fields, and covers them with overlapping windows.
func (b *builder) chain(rows []int32, further []*Keys) {
	type sorted struct {
		// keys ends with the row's ID.
		keys [alternatives + 1]uint64
		row  int32
	}
	all := make([]sorted, len(rows))
	var keys []uint64
	for i, row := range rows {
		all[i].row = row
		all[i].keys[alternatives] = b.IDs[row]
		for j, field := range further[:min(len(further), alternatives)] {
			keys = append(field.Append(keys[:0], row), 0)
			all[i].keys[j] = keys[0]
		}
	}
	slices.SortFunc(all, func(x, y sorted) int { return slices.Compare(x.keys[:], y.keys[:]) })
	ordered := make([]int32, len(all))
	for i := range all {
		ordered[i] = all[i].row
	}
	for from := 0; from+stride < len(ordered); from += stride {
		window := ordered[from:min(len(ordered), from+2*stride)]
		b.keep(window, b.countSeekers(window))
	}
}
