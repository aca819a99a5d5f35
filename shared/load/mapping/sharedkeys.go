package mapping

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/load/parsed"
	"github.com/tributary-mdm/tributary/shared/match/identity"
)

// maxSpellings is how many of a key's earlier names a row is compared with. It keeps the work linear.
const maxSpellings = 8

var (
	// sightings go from each part of the feed to the part that compares their keys' identities.
	sightings = job.Exchange[[]sighting]{Name: "mapping/sightings", Codec: staging.Gob[[]sighting](nil)}
	// sharedKeys come back to the parts that have them.
	sharedKeys = job.Exchange[[]sharedKey]{Name: "mapping/shared", Codec: staging.Gob[[]sharedKey](nil)}
)

// inputKey is a key that an input gives under one map entry.
type inputKey struct {
	Input, Entry int
	Value        string
}

// sighting is a line on which a key has some identity.
type sighting struct {
	Key      inputKey
	Identity identity.Identity
	Line     int64
}

// sharedKey is a key that two lines give to plainly different names.
type sharedKey struct {
	Key   inputKey
	Lines [2]int64
}

// findSharedKeys finds, among the renamed keys, those that one input gives to plainly different people
// or organisations. Loaded, their rows would blend into one record.
func (mp *mapper) findSharedKeys(ctx context.Context, m *Mapped) error {
	mp.mayShareKeys = true
	err := mp.steps.Each(ctx, len(mp.parts), func(part int) error { return mp.sendSightings(ctx, m, part) })
	if err == nil {
		err = mp.steps.Each(ctx, len(mp.parts), func(part int) error { return mp.compareSightings(ctx, part) })
	}
	if err != nil {
		return err
	}
	return mp.steps.Discard(ctx, sightings.Name)
}

func (mp *mapper) sendSightings(ctx context.Context, m *Mapped, part int) error {
	renamed := map[uint64]bool{}
	err := renamedKeys.Receive(ctx, mp.steps, mp.keyParts(), part, func(keys []uint64) error {
		for _, key := range keys {
			renamed[key] = true
		}
		return nil
	})
	if err != nil {
		return err
	}
	shares := make([][]sighting, len(mp.parts))
	chunks := mp.parts[part].chunks()
	err = parallel.InOrder(ctx, len(chunks), func(ctx context.Context, n int) ([]sighting, error) {
		return mp.sightingsIn(ctx, m.Chunks[chunks[n]], renamed)
	}, func(seen []sighting) error {
		for _, s := range seen {
			to := partOfKey(xxh3.HashString(s.Key.Value), len(shares))
			shares[to] = append(shares[to], s)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return sightings.SendEach(ctx, mp.steps, part, len(shares), func(to int) []sighting { return shares[to] })
}

// sightingsIn returns the first of each identity that a chunk gives a renamed key.
func (mp *mapper) sightingsIn(ctx context.Context, chunk parsed.Chunk, renamed map[uint64]bool) ([]sighting, error) {
	raw, err := mp.run.Staging.Get(ctx, chunk.Batch)
	if err != nil {
		return nil, err
	}
	p := mp.plans[chunk.Input]
	cm := newChunkMapper(mp, p, raw)
	var found []sighting
	seen := map[sighting]bool{}
	for _, e := range p.namedEntities() {
		d := &draft{entryPlan: e, key: cm.keys(e)}
		if err := cm.chooseRows(d); err != nil {
			return nil, err
		}
		for row, use := range d.uses {
			key := d.key[ownKey].At(row)
			if use != taken || key == "" || !renamed[p.hashKey(e, key)] {
				continue
			}
			s := sighting{Key: inputKey{p.index, e.index, strings.Clone(key)}, Identity: cm.identity(e, row)}
			if !seen[s] {
				seen[s] = true
				s.Line = parsed.Line(raw, row)
				found = append(found, s)
			}
		}
	}
	return found, nil
}

func (mp *mapper) compareSightings(ctx context.Context, part int) error {
	sent, err := sightings.All(ctx, mp.steps, len(mp.parts), part)
	if err != nil {
		return err
	}
	shared := mp.sharedAmong(sent)
	return sharedKeys.SendEach(ctx, mp.steps, part, len(sent), func(to int) (keys []sharedKey) {
		for _, s := range sent[to] {
			if lines, ok := shared[s.Key]; ok {
				keys = append(keys, sharedKey{s.Key, lines})
			}
		}
		return keys
	})
}

// sharedAmong returns the shared keys among sightings that are in order, each with the first two lines that show it.
func (mp *mapper) sharedAmong(sent [][]sighting) map[inputKey][2]int64 {
	comparer := &identity.Comparer{Nicknames: mp.cfg.Nicknames}
	firsts := map[inputKey][]*sighting{}
	shared := map[inputKey][2]int64{}
	for _, some := range sent {
		for n := range some {
			this := &some[n]
			earlier := firsts[this.Key]
			_, settled := shared[this.Key]
			if settled || slices.ContainsFunc(earlier, func(o *sighting) bool { return o.Identity == this.Identity }) {
				continue
			}
			differs := func(o *sighting) bool { return comparer.PlainlyDifferent(o.Identity, this.Identity) }
			if i := slices.IndexFunc(earlier, differs); i >= 0 {
				shared[this.Key] = [2]int64{earlier[i].Line, this.Line}
			} else if len(earlier) < maxSpellings {
				firsts[this.Key] = append(earlier, this)
			}
		}
	}
	return shared
}

// receiveSharedKeys returns the reason to reject the rows of each shared key that a part has.
func (mp *mapper) receiveSharedKeys(ctx context.Context, part int) (map[inputKey]string, error) {
	reasons := map[inputKey]string{}
	if !mp.mayShareKeys {
		return reasons, nil
	}
	return reasons, sharedKeys.Receive(ctx, mp.steps, len(mp.parts), part, func(keys []sharedKey) error {
		for _, shared := range keys {
			reasons[shared.Key] = fmt.Sprintf("lines %d and %d give this key to plainly different names; "+
				"give each its own key", shared.Lines[0], shared.Lines[1])
		}
		return nil
	})
}

// identity leaves out a field that is the key itself, on which the key's rows are bound to agree.
func (cm *chunkMapper) identity(e *entryPlan, row int) identity.Identity {
	return identity.Of(func(name string) string {
		f := e.field(name)
		if f == nil || slices.Equal(e.keys[ownKey], []string{f.column}) {
			return ""
		}
		// An invalid value comes back as it is.
		value, _ := f.fromFile.append(nil, cm.cells.Text(f.column).At(row))
		return cmp.Or(string(value), f.fallback)
	})
}
