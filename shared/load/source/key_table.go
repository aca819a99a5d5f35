package source

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/match/wire"
)

// keyTable is the entity keys that a feed names, numbered from zero, and the rows under each. An entity's own rows
// and its children's are all under its key.
type keyTable struct {
	// These have an entry for each key. Spaces are positions in the load's keySpaces.
	Values *column.Text
	Spaces column.Ints
	// Ends says where in RowRefs each key's rows end.
	Ends  column.Ints
	Flags column.Ints
	// VIDs has 0 for a key that has no record yet.
	VIDs column.Ints
	// Digests are hashes of each key's rows.
	Digests column.Ints

	// These have an entry for each row, by key and then in file order.
	RowRefs column.Ints
	// Parents has the number of a relationship's parent key, plus one.
	Parents column.Ints
}

// Pass writes or reads the table.
func (t *keyTable) Pass(s *wire.Stream) {
	if t.Values == nil {
		t.Values = &column.Text{}
	}
	wire.Text(s, t.Values)
	for _, ints := range []*column.Ints{&t.Spaces, &t.Ends, &t.Flags, &t.VIDs, &t.Digests, &t.RowRefs, &t.Parents} {
		wire.Ints(s, ints)
	}
}

// keyFlag is one fact about a key.
type keyFlag int64

const (
	// hasOwnRow: the feed has a row for the entity itself, not only children or references.
	hasOwnRow keyFlag = 1 << iota
	// rowRejected: one of its rows was rejected, so what the feed lacks for it proves nothing.
	rowRejected
	// inHub: its entity has a master record.
	inHub
	// loadedBefore: this system has loaded it before.
	loadedBefore
	// sourceDeactivated: an earlier full feed lacked it.
	sourceDeactivated
	// unchanged: it came with the same rows as last time.
	unchanged
	// missingFromFeed: the entry is no key, but an entity of which a full feed lacks something.
	missingFromFeed
	// candidate: it has no ACT match, in a source that adds those as candidates.
	candidate
	// erased: it belongs to someone who has been erased, so its rows are skipped.
	erased
	// waiting: it has only an ASK match, in a source that adds no records, so it waits outside the hub.
	waiting
	// departed: the entry takes its key out of a record, because the key now describes someone else.
	departed
	// leftBehind: with departed, what the key said of the former person stays in the record.
	leftBehind
	// newPerson: it keeps its record but now describes someone else, so what it said before is dropped.
	newPerson
	// provisional: it is new, and nothing but the hub's scorer has placed it.
	provisional
)

func (t *keyTable) len() int { return len(t.Spaces) }

// has reports whether a key has any of the flags.
func (t *keyTable) has(key int, flags keyFlag) bool { return keyFlag(t.Flags[key])&flags != 0 }

func (t *keyTable) mark(key int, flags keyFlag) { t.Flags[key] |= int64(flags) }

func (t *keyTable) unmark(key int, flags keyFlag) { t.Flags[key] &^= int64(flags) }

// setRecord ties a key to a record, or with the VID 0 makes it new, and replaces what was known of its last one.
func (t *keyTable) setRecord(key int, vid int64, flags keyFlag) {
	t.VIDs[key] = vid
	t.unmark(key, inHub|loadedBefore|sourceDeactivated|waiting)
	t.mark(key, flags)
}

// rows returns the positions in RowRefs of a key's rows.
func (t *keyTable) rows(key int) (from, to int) {
	if key > 0 {
		from = int(t.Ends[key-1])
	}
	return from, int(t.Ends[key])
}

func (t *keyTable) rowRef(position int) rowRef { return rowRef(t.RowRefs[position]) }

// addRowless adds an entry with no rows, which brings a stored entity to Write.
func (t *keyTable) addRowless(space int, value string, vid int64, flags keyFlag) {
	t.Values.Append(value)
	t.Spaces = append(t.Spaces, int64(space))
	t.Ends = append(t.Ends, int64(len(t.RowRefs)))
	t.Flags = append(t.Flags, int64(flags))
	t.VIDs = append(t.VIDs, vid)
	t.Digests = append(t.Digests, 0)
}

// needsWriting reports whether a key can change its entity.
func (t *keyTable) needsWriting(key int) bool {
	from, to := t.rows(key)
	return !t.has(key, unchanged) && (from < to || t.has(key, missingFromFeed|departed|rowRejected))
}

// sortLength is a key's length as far as key order heeds it: as much as fits a byte.
func sortLength(value string) byte { return byte(min(len(value), 255)) }

// compare defines key order. Shorter keys come first, so that numbers sort as numbers.
func (t *keyTable) compare(a, b int) int {
	return cmp.Or(cmp.Compare(t.Spaces[a], t.Spaces[b]), compareValues(t.Values.At(a), t.Values.At(b)))
}

func compareValues(x, y string) int {
	if order := cmp.Compare(sortLength(x), sortLength(y)); order != 0 {
		return order
	}
	return strings.Compare(x, y)
}

// newKeys returns an object's new keys in key order, which decides the order
// of VIDs and makes matching independent of the order of rows.
func (l *load) newKeys(t *keyTable, object string) []int32 {
	return t.inKeyOrder(func(key int) bool {
		return t.VIDs[key] == 0 && t.has(key, hasOwnRow) && l.objectOf(t, key) == object
	})
}

// inKeyOrder returns the keys that chosen accepts.
func (t *keyTable) inKeyOrder(chosen func(key int) bool) []int32 {
	// Most comparisons are settled by a key's length and first bytes, packed as one number.
	type sortable struct {
		prefix     uint64
		space, key int32
	}
	keys := make([]sortable, 0, t.len())
	for key := range t.len() {
		if chosen(key) {
			value := t.Values.At(key)
			prefix := [8]byte{sortLength(value)}
			copy(prefix[1:], value)
			keys = append(keys, sortable{binary.BigEndian.Uint64(prefix[:]), int32(t.Spaces[key]), int32(key)})
		}
	}
	slices.SortFunc(keys, func(a, b sortable) int {
		if a.space == b.space && a.prefix != b.prefix {
			return cmp.Compare(a.prefix, b.prefix)
		}
		return t.compare(int(a.key), int(b.key))
	})
	ordered := make([]int32, len(keys))
	for i, k := range keys {
		ordered[i] = k.key
	}
	return ordered
}
