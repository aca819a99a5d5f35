package mapping

import (
	"context"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/format/feed"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/load/parsed"
	"github.com/tributary-mdm/tributary/shared/match/identity"
)

// A key is renamed if its rows in one input do not all spell one name. Most files have none, and hashes show it.

var (
	// nameHashes go from each part of the feed to the part of the keys that each belongs to.
	nameHashes = job.Exchange[[]namedKeys]{Name: "mapping/names", Codec: staging.Gob[[]namedKeys](nil)}
	// renamedKeys are the hashes that come back.
	renamedKeys = job.Exchange[[]uint64]{Name: "mapping/renamed", Codec: staging.Gob[[]uint64](nil)}
)

// namedKeys are the hashes of some rows' keys, and of their names.
type namedKeys struct{ Keys, Names []uint64 }

// keyParts is into how many parts the hashes are divided. They take far less room than rows do.
func (mp *mapper) keyParts() int {
	const partsPerKeyPart = 4
	return min(len(mp.parts), 1+len(mp.parts)/partsPerKeyPart)
}

// partOfKey uses other bits of a hash than hashBits does.
func partOfKey(hash uint64, parts int) int { return int(hash >> 32 * uint64(parts) >> 32) }

// hashKey differs from one input, and one entry, to another.
func (p *plan) hashKey(e *entryPlan, key string) uint64 {
	return xxh3.HashStringSeed(key, uint64(p.index)<<32|uint64(e.index))
}

func (p *plan) namedEntities() []*entryPlan {
	unnamed := func(e *entryPlan) bool { return e.Owner != nil || len(e.nameColumns()) == 0 }
	return slices.DeleteFunc(slices.Clone(p.entries), unnamed)
}

func (e *entryPlan) nameColumns() (columns []string) {
	if e.split != nil {
		return append([]string{e.split.column}, e.split.given...)
	}
	for _, name := range identity.NameFields {
		if f := e.field(name); f != nil && f.column != "" {
			columns = append(columns, f.column)
		}
	}
	return columns
}

func (p *plan) hashNames(raw *column.Batch) (hashed namedKeys) {
	for _, e := range p.namedEntities() {
		var parts []*column.Text
		for _, name := range e.keys[ownKey] {
			parts = append(parts, feed.TrimColumn(raw.Text(name)))
		}
		keys := parsed.KeyValues(e.Key, parts, raw.Rows)
		first := len(hashed.Keys)
		hashed.Keys = append(hashed.Keys, make([]uint64, raw.Rows)...)
		hashed.Names = append(hashed.Names, make([]uint64, raw.Rows)...)
		for row := range raw.Rows {
			hashed.Keys[first+row] = p.hashKey(e, keys.At(row))
		}
		for _, name := range e.nameColumns() {
			names := raw.Text(name)
			for row := range raw.Rows {
				hashed.Names[first+row] = xxh3.HashStringSeed(names.At(row), hashed.Names[first+row])
			}
		}
	}
	return hashed
}

// shareOf returns the rows that belong to one of some parts of the keys.
func shareOf(hashed []namedKeys, part, parts int) []namedKeys {
	if parts == 1 {
		return hashed
	}
	var share namedKeys
	for _, rows := range hashed {
		for row, key := range rows.Keys {
			if partOfKey(key, parts) == part {
				share.Keys = append(share.Keys, key)
				share.Names = append(share.Names, rows.Names[row])
			}
		}
	}
	return []namedKeys{share}
}

// findRenamedKeys counts those in one part of the keys. If there are none in the whole feed, nobody reads its answers.
func (mp *mapper) findRenamedKeys(ctx context.Context, part int) (int, error) {
	sent, err := nameHashes.All(ctx, mp.steps, len(mp.parts), part)
	if err != nil {
		return 0, err
	}
	renamed := keysWithSeveralNames(slices.Concat(sent...))
	return len(renamed), renamedKeys.SendEach(ctx, mp.steps, part, len(sent), func(to int) (keys []uint64) {
		for i := 0; i < len(sent[to]) && len(renamed) > 0; i++ {
			for _, key := range sent[to][i].Keys {
				if renamed[key] {
					keys = append(keys, key)
				}
			}
		}
		return keys
	})
}

func keysWithSeveralNames(hashed []namedKeys) map[uint64]bool {
	repeats := mayRepeat(hashed)
	firstNames := map[uint64]uint64{}
	several := map[uint64]bool{}
	for _, rows := range hashed {
		for row, key := range rows.Keys {
			if !repeats.has(key) {
				continue
			}
			if first, seen := firstNames[key]; !seen {
				firstNames[key] = rows.Names[row]
			} else if first != rows.Names[row] {
				several[key] = true
			}
		}
	}
	return several
}

// hashBits is a set of hashes that may also claim to hold a few others. Its length is a power of two.
type hashBits []uint64

func (b hashBits) has(hash uint64) bool { return b[hash/64&uint64(len(b)-1)]&(1<<(hash%64)) != 0 }
func (b hashBits) add(hash uint64)      { b[hash/64&uint64(len(b)-1)] |= 1 << (hash % 64) }

// mayRepeat returns the keys that come twice, and a few in a hundred of the
// others. It spares a file of distinct keys from a map of them all.
func mayRepeat(hashed []namedKeys) hashBits {
	const keysPerWord = 2
	count := 0
	for _, rows := range hashed {
		count += len(rows.Keys)
	}
	words := 1
	for words*keysPerWord < count {
		words *= 2
	}
	seen := make(hashBits, words)
	again := make(hashBits, words)
	for _, rows := range hashed {
		for _, key := range rows.Keys {
			if seen.has(key) {
				again.add(key)
			}
			seen.add(key)
		}
	}
	return again
}
