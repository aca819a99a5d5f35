package match

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/lang/normal"
	"github.com/tributary-mdm/tributary/shared/match/block"
	"github.com/tributary-mdm/tributary/shared/match/score"
	"github.com/tributary-mdm/tributary/shared/match/table"
)

// keysVersion must rise whenever key hashes or the untrained choice of groups change.
const keysVersion = 3

// Model is what was learned about one object: weights, data groups and common values.
type Model struct{ stored storedModel }

type storedModel struct {
	Fingerprint uint64
	Countries   []*learned
}

// learned is one country's part of a Model.
type learned struct {
	Country string
	Scorer  *score.Model
	// Groups were chosen for PlannedRows rows, or are the untrained ones if that is zero.
	Groups      []block.Group
	PlannedRows int
	// Entities is how large the whole hub was, counting the incoming rows.
	Entities int
}

// fits reports whether a model, which may be nil, was trained under the Matcher's settings.
func (m *Matcher) fits(stored *Model) bool {
	return stored != nil && stored.stored.Fingerprint == m.fingerprint
}

// find returns what the model knows of a country, or nil.
func (m *Model) find(code string) *learned {
	if at := slices.IndexFunc(m.stored.Countries, func(l *learned) bool { return l.Country == code }); at >= 0 {
		return m.stored.Countries[at]
	}
	return nil
}

// learnedFor returns what a model knows of a country, or else what is assumed.
func (m *Matcher) learnedFor(stored *Model, code string) *learned {
	if m.fits(stored) && stored.find(code) != nil {
		return stored.find(code)
	}
	return &learned{Country: code, Groups: m.untrainedGroups(m.policy(code))}
}

// Outdates reports whether a load of that many unkeyed rows, into a hub of that
// many entities, should train whatever the Model, which may be nil, knows.
func (m *Matcher) Outdates(stored *Model, hub, incoming int) bool {
	// A hub may be so many times the size of a load that trains. A modest one can afford more, and its model
	// has more to gain.
	const smallHub, modestHub, times, timesIfModest = 2000, 200_000, 10, 32
	switch {
	case !m.fits(stored), hub <= times*incoming, hub <= min(modestHub, timesIfModest*incoming):
		return true
	case incoming == 1:
		// A lookup must agree with a load of its row, and cannot wait for training. So single rows add up.
		return hub <= smallHub && hub <= timesIfModest*(hub+1-stored.trainedFor())
	}
	return hub <= smallHub
}

// trainedFor returns how large the hub was when the model was last trained.
func (m *Model) trainedFor() (entities int) {
	for _, l := range m.stored.Countries {
		entities = max(entities, l.Entities)
	}
	return entities
}

// Countries returns those that the model was trained for.
func (m *Model) Countries() []string {
	codes := make([]string, len(m.stored.Countries))
	for i, l := range m.stored.Countries {
		codes[i] = l.Country
	}
	return codes
}

// Suits reports whether a country was trained for, and a hub of so many entities has not grown by a quarter since.
func (m *Model) Suits(country string, hub int) bool {
	known := m.find(country)
	return known != nil && 4*hub < 5*known.Entities
}

// KeyFields lists the fields that BlockKeys reads.
func (m *Matcher) KeyFields(stored *Model) []Field {
	fields := m.Fields()[:1]
	add := func(p *policy, groups []block.Group) {
		for _, term := range slices.Concat(groups...) {
			fields = appendNew(fields, p.fields[term.Field])
		}
	}
	for _, p := range m.sortedPolicies() {
		add(p, m.untrainedGroups(p))
	}
	if m.fits(stored) {
		for _, l := range stored.stored.Countries {
			add(m.policy(l.Country), l.Groups)
		}
	}
	return fields
}

// BlockKeys returns each row's keys as little-endian uint32s; rows that could match
// share one. It reads only Entity and Children, and runs on the caller's goroutine.
func (m *Matcher) BlockKeys(stored *Model, rows Rows) *column.Text {
	var entries []block.Entry
	for code, chunk := range rows.byCountry() {
		groups := m.learnedFor(stored, code).Groups
		builder := table.NewBuilder(code, usedBy(groups, m.policy(code).columns), false)
		for _, task := range builder.Add(chunk) {
			task()
		}
		own := table.Upto(len(chunk.Rows))
		from, salt := len(entries), uint32(xxh3.HashString(code))
		entries = slices.Grow(entries, len(groups)*len(own))
		for _, keys := range block.NewKeyer(builder.Table(), m.names(code)).All(groups) {
			entries = keys.AppendEntries(entries, own)
		}
		for i := from; i < len(entries); i++ {
			entries[i].Low, entries[i].Row = entries[i].Low^salt, chunk.Rows[entries[i].Row]
		}
	}
	return packByRow(entries, rows.Entity.Rows)
}

func packByRow(entries []block.Entry, rows int) *column.Text {
	const size = 4
	data, next := make([]byte, size*len(entries)), make([]uint32, rows+2)
	for _, e := range entries {
		next[e.Row+2] += size
	}
	for row := range rows {
		next[row+2] += next[row+1]
	}
	for _, e := range entries {
		binary.LittleEndian.PutUint32(data[next[e.Row+1]:], e.Low)
		next[e.Row+1] += size
	}
	return &column.Text{Data: data, Offsets: next[:rows+1]}
}

// usedBy hides the columns that no group uses, to save normalising them.
func usedBy(groups []block.Group, columns []table.Field) []table.Field {
	used := make([]table.Field, len(columns))
	for _, term := range slices.Concat(groups...) {
		used[term.Field] = columns[term.Field]
		used[term.Field].Dictionary = term.Field // so that only its own values are hashed
	}
	return used
}

// Signature changes only when BlockKeys would give different keys.
func (m *Matcher) Signature(stored *Model) string {
	hash := xxh3.New()
	describe := func(code string) {
		groups := m.learnedFor(stored, code).Groups
		_, _ = fmt.Fprintln(hash, code, groups, usedBy(groups, m.policy(code).columns))
	}
	_, _ = fmt.Fprintln(hash, m.added)
	for _, code := range slices.Sorted(maps.Keys(m.policies)) {
		describe(code)
	}
	if m.fits(stored) {
		for _, l := range stored.stored.Countries {
			if l.PlannedRows > 0 {
				describe(l.Country)
			}
		}
	}
	return fmt.Sprintf("%d-%016x", keysVersion+normal.Version, hash.Sum64())
}
