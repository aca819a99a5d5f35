package score

import (
	"cmp"
	"context"
	"math/bits"
	"runtime"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/match/compare"
	"github.com/tributary-mdm/tributary/shared/match/table"
)

// Census says which rows are plainly one entity, before anything has been learned. Values are counted by these
// entities and not by rows, so that one doctor's 300 rows do not make her name common.
//
// People are plainly one if their names start alike and they share a building, a phone or something personal.
// Organisations are if they are in one area and have one name, or alike names in one building. Each start of a name,
// or area, is settled on its own, so shards that divide the rows by it make counts that add up.
type Census struct {
	// IDs orders rows whatever their position.
	IDs []uint64
	// Original is false for a row that only repeats others' values, and that is left out.
	Original func(row int32) bool
	// Same gives, for each row, the identical one with the lowest ID.
	Same []int32
	// leaders gives each row's entity as its row with the lowest ID, and sizes counts each leader's distinct rows.
	leaders, sizes []int32
}

// Distinct reports whether a row stands for all that are identical to it.
func (c *Census) Distinct(row int32) bool { return c.Same[row] == row && c.Original(row) }

// Leads reports whether a row stands for its entity.
func (c *Census) Leads(row int32) bool { return c.leaders[row] == row && c.Original(row) }

// Size counts the distinct rows of a row's entity.
func (c *Census) Size(row int32) int32 { return c.sizes[c.leaders[row]] }

func (c *Census) before(a, b int32) int { return cmp.Compare(c.IDs[a], c.IDs[b]) }

// TakeCensus finds the identical rows, and those that are plainly one entity.
func (s *Scorer) TakeCensus(ctx context.Context, ids []uint64, original func(row int32) bool) (*Census, error) {
	rows := s.table.Rows
	c := &Census{
		IDs: ids, Original: original, Same: table.Upto(rows), leaders: table.Upto(rows), sizes: make([]int32, rows),
	}
	byName := s.sortRows(c)
	bounds := make([]int, pieces+1)
	for i := 1; i <= pieces; i++ {
		at := max(bounds[i-1], i*len(byName)/pieces)
		for at > 0 && at < len(byName) && byName[at].Hash == byName[at-1].Hash {
			at++
		}
		bounds[i] = at
	}
	return c, parallel.Each(ctx, pieces, func(ctx context.Context, i int) error {
		taker := censusTaker{Scorer: s, Census: c}
		rest := byName[bounds[i]:bounds[i+1]]
		for unfetched := len(rest); len(rest) > 0 && ctx.Err() == nil; {
			if len(rest) <= unfetched {
				unfetched = len(rest) - s.prefetchSome(rest)
			}
			taker.rows = taker.rows[:0]
			for name := rest[0].Hash; len(rest) > 0 && rest[0].Hash == name; rest = rest[1:] {
				taker.rows = append(taker.rows, int32(rest[0].Entities))
			}
			taker.settle()
		}
		return ctx.Err()
	})
}

// prefetchSome is Prefetch for the first of some sorted rows and for their buildings, and returns how many it took.
func (s *Scorer) prefetchSome(sorted []Count) int {
	const rowsAtOnce = 128
	sorted = sorted[:min(len(sorted), rowsAtOnce)]
	var sum uint32
	for _, entry := range sorted {
		sum += s.table.Fetch(int32(entry.Entities))
	}
	if lines := s.lineField(); lines != nil {
		for _, entry := range sorted {
			sum += s.buildings[s.table.First(int32(entry.Entities), lines.Column)]
		}
	}
	runtime.KeepAlive(sum)
	return len(sorted)
}

// sortRows lists the original rows, in the place of counts, under their census keys.
func (s *Scorer) sortRows(c *Census) []Count {
	byName := make([]Count, 0, s.table.Rows)
	for row, key := range CensusKeys(s.table, s.names, s.model.listed()) {
		if c.Original(int32(row)) {
			byName = append(byName, Count{key, uint32(row)})
		}
	}
	sortByHash(byName)
	return byName
}

// CensusKeys gives each row a hash of its area, or of the starts of its names. A census joins only rows with one key.
func CensusKeys(t *table.Table, names compare.Names, fields []Field) []uint32 {
	lists := func(role Role) bool {
		return slices.ContainsFunc(fields, func(f Field) bool { return f.Role == role && !f.NotEvidence })
	}
	roles, hash := []Role{Given, Family}, func(name string) uint32 { return nameStart(names, name) }
	if lists(Organisation) && !lists(Family) {
		roles, hash = []Role{Postal}, hashOf
	}
	keys := make([]uint32, t.Rows)
	hashes := map[*column.Text][]uint32{}
	for _, f := range fields {
		if f.NotEvidence || !slices.Contains(roles, f.Role) || !t.Filled(f.Column) {
			continue
		}
		texts := t.Dictionary(f.Column)
		if hashes[texts] == nil {
			hashes[texts] = make([]uint32, texts.Len())
			for id := 1; id < texts.Len(); id++ {
				hashes[texts][id] = hash(texts.At(id))
			}
		}
		byID := hashes[texts]
		for row := range keys {
			keys[row] += byID[t.First(int32(row), f.Column)]
		}
	}
	return keys
}

// HasName reports whether some fields have a name as evidence. Without one, a census joins no rows.
func HasName(fields []Field) bool {
	return slices.ContainsFunc(fields, func(f Field) bool { return f.Role.name() && !f.NotEvidence })
}

func nameStart(names compare.Names, name string) uint32 {
	const letters = 4
	name = names.Nicknames.Formal(name)
	count := 0
	for at := range name {
		count++
		if count > letters {
			return hashOf(name[:at])
		}
	}
	return hashOf(name)
}

// censusTaker settles the rows of one name after another, reusing its memory.
type censusTaker struct {
	*Scorer
	*Census
	rows  []int32
	clues []clue
	// firsts is a hash table of each distinct clue, with its first row.
	firsts   []clue
	profile  Profile
	observer *observer
}

// clue is a hash that a row has in common with others of its entity.
type clue struct {
	hash uint64
	row  int32
}

func (t *censusTaker) settle() {
	if len(t.rows) == 1 {
		t.sizes[t.rows[0]] = 1
		return
	}
	t.clues = t.clues[:0]
	for _, row := range t.rows {
		t.noteClues(row)
	}
	t.uniteByClues()
	if t.ofOrganisations && t.field(Organisation) != nil {
		t.uniteAlikeNames()
	}
	for _, row := range t.rows {
		t.leaders[row] = t.leader(row)
		if t.Same[row] == row {
			t.sizes[t.leaders[row]]++
		}
	}
}

// wholeRow marks the clue that only identical rows share.
const wholeRow = 1

func (t *censusTaker) noteClues(row int32) {
	p := &t.profile
	t.Describe(p, row)
	var whole, name uint64
	if t.ofOrganisations {
		name = uint64(hashOf(t.nameOf(row, Organisation)))
	}
	note := func(field int, value uint32, isClue bool) {
		hash := table.Mix(uint64(field+1)<<32 | uint64(value))
		whole = table.Mix(whole + hash)
		if isClue && t.hasName {
			t.clues = append(t.clues, clue{table.Mix(hash+name) &^ wholeRow, row})
		}
	}
	for i, f := range t.fields {
		for _, h := range p.field(i) {
			note(i, h.value, f.Role == Phone || f.Role.personal())
		}
	}
	for _, npi := range p.npis {
		note(len(t.fields), npi.value, false)
	}
	for _, a := range p.addresses {
		for part, id := range a.value {
			note(len(t.fields)+1+part, id, false)
		}
		// A town alone is no clue, or all of its namesakes would count as one.
		note(-1, t.building(&a.value), t.house(&a.value) != 0 || a.value.part(Postal) != 0)
	}
	if t.Distinctive(p) {
		t.clues = append(t.clues, clue{whole | wholeRow, row})
	}
}

// uniteAlikeNames joins an organisation's names in one building, which would otherwise pass for a crowd.
func (t *censusTaker) uniteAlikeNames() {
	// A building with more names than this is a crowd whatever they are.
	const mostNames = 12
	t.clues = t.clues[:0]
	for _, row := range t.rows {
		t.Describe(&t.profile, row)
		if len(t.profile.addresses) > 0 && t.Same[row] == row {
			t.clues = append(t.clues, clue{uint64(t.building(&t.profile.addresses[0].value)), row})
		}
	}
	eachRun(t.clues, func(run []clue) {
		if len(run) < 2 || len(run) > mostNames {
			return
		}
		for i, a := range run {
			for _, b := range run[:i] {
				if t.leader(a.row) != t.leader(b.row) && t.alikeNames(a.row, b.row) {
					t.unite(a.row, b.row)
				}
			}
		}
	})
}

// alikeNames reports whether two organisations' names agree or, given one phone, are at all alike.
func (t *censusTaker) alikeNames(a, b int32) bool {
	if t.observer == nil {
		t.observer = t.newObserver()
	}
	found := t.observer.observe(a, b, 0).found
	return found.of[Organisation].Agrees() || found.of[Phone].Equal() && found.nameAlike()
}

// eachRun sorts clues, and visits each run of equal ones.
func eachRun(clues []clue, visit func([]clue)) {
	slices.SortFunc(clues, func(a, b clue) int { return cmp.Compare(a.hash, b.hash) })
	for len(clues) > 0 {
		end := 1
		for end < len(clues) && clues[end].hash == clues[0].hash {
			end++
		}
		visit(clues[:end])
		clues = clues[end:]
	}
}

// uniteByClues joins the rows that share a clue, and notes those that are identical.
func (t *censusTaker) uniteByClues() {
	const noRow = -1
	slots := 2 << bits.Len(uint(len(t.clues)))
	t.firsts = slices.Grow(t.firsts[:0], slots)[:slots]
	for i := range t.firsts {
		t.firsts[i].row = noRow
	}
	slotOf := func(c clue) *clue {
		for at := int(c.hash >> 33); ; at++ {
			if slot := &t.firsts[at&(slots-1)]; slot.row == noRow || slot.hash == c.hash {
				return slot
			}
		}
	}
	hasCopies := false
	for _, c := range t.clues {
		first := slotOf(c)
		if first.row != noRow {
			t.unite(first.row, c.row)
			hasCopies = hasCopies || c.hash&wholeRow != 0
		}
		if first.row == noRow || t.before(c.row, first.row) < 0 {
			*first = c
		}
	}
	for i := 0; hasCopies && i < len(t.clues); i++ {
		if c := t.clues[i]; c.hash&wholeRow != 0 {
			t.Same[c.row] = slotOf(c).row
		}
	}
}

func (c *Census) leader(row int32) int32 {
	for c.leaders[row] != row {
		c.leaders[row] = c.leaders[c.leaders[row]]
		row = c.leaders[row]
	}
	return row
}

func (c *Census) unite(a, b int32) {
	a, b = c.leader(a), c.leader(b)
	if c.before(a, b) > 0 {
		a, b = b, a
	}
	c.leaders[b] = a
}

// DistinctRows lists them, in order.
func (c *Census) DistinctRows() []int32 {
	return slices.DeleteFunc(table.Upto(len(c.Same)), func(row int32) bool { return !c.Distinct(row) })
}

// byEntity lists the distinct rows, those of each entity together.
func (c *Census) byEntity() []int32 {
	next := make([]int32, len(c.sizes)+1)
	for leader, size := range c.sizes {
		next[leader+1] = next[leader] + size
	}
	rows := make([]int32, next[len(c.sizes)])
	for row, leader := range c.leaders {
		if c.Distinct(int32(row)) {
			rows[next[leader]] = int32(row)
			next[leader]++
		}
	}
	return rows
}
