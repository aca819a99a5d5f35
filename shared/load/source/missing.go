package source

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/load/mapping"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// storedKey is a stored contribution, and the number of its key in a part of the feed.
type storedKey struct {
	id  int64
	key int
}

func storedKeys(t *master.Table, keys []int) []storedKey {
	var stored []storedKey
	for row, key := range keys {
		if key >= 0 && t.Is(row, master.Contributed) {
			stored = append(stored, storedKey{t.ID[row], key})
		}
	}
	return stored
}

// namedKeys says, by object and range, what a full feed has for the stored contributions whose keys it names. Each
// number is a contribution's ID above sentBits.
type namedKeys map[string][][]int64

const (
	// sentOwnRow: the feed has the contribution's own row, or had until it was rejected.
	sentOwnRow = 1 << iota
	// sentAnyRow: the same, of any row under its key.
	sentAnyRow
	sentBits = iota
)

func (k resolvedKeys) named() job.Exchange[namedKeys] {
	return job.Exchange[namedKeys]{Name: k.exchange("named"), Codec: staging.Gob[namedKeys](nil)}
}

// sendNamed sends each part the namedKeys of the ranges that it will look through: every so manyth.
func (r *resolver) sendNamed(ctx context.Context, number int, keys resolvedKeys) error {
	if !r.full() {
		return nil
	}
	return keys.named().SendEach(ctx, r.steps, number, r.parts, func(to int) namedKeys {
		named := namedKeys{}
		for object, ranges := range r.named {
			named[object] = make([][]int64, len(ranges))
			for i := to; i < len(ranges); i += r.parts {
				for _, stored := range ranges[i] {
					named[object][i] = append(named[object][i], stored.id<<sentBits|r.sentUnder(stored.key))
				}
			}
		}
		return named
	})
}

func (r *resolver) sentUnder(key int) (sent int64) {
	if r.has(key, hasOwnRow|rowRejected) {
		sent |= sentOwnRow
	}
	if from, to := r.rows(key); from < to || r.has(key, rowRejected) {
		sent |= sentAnyRow
	}
	return sent
}

// missing counts, by object, what a full feed no longer sends of some ranges.
type missing struct {
	// Keys are those that it lacks, and Earlier the active contributions that it sent before.
	Keys, Earlier map[string]int64
}

func newMissing() missing { return missing{map[string]int64{}, map[string]int64{}} }

func (m missing) add(other missing) {
	for object, n := range other.Keys {
		m.Keys[object] += n
	}
	for object, n := range other.Earlier {
		m.Earlier[object] += n
	}
}

// lackingVIDs has, by object, the entities that lack a key or a child.
var lackingVIDs = job.Exchange[map[string][]int64]{Name: "source/lacking", Codec: staging.Gob[map[string][]int64](nil)}

// findMissing is the steps that find every entity of which a full feed lacks something. It returns how many active
// contributions the feed sent before, by object.
func (l *load) findMissing(ctx context.Context, keys resolvedKeys) (map[string]int64, error) {
	results, err := job.Collect(ctx, l.steps, l.parts, func(number int) (missing, error) {
		named, err := keys.named().All(ctx, l.steps, l.parts, number)
		found, vids := newMissing(), map[string][]int64{}
		for _, object := range l.objects() {
			if err == nil {
				vids[object.Name], err = l.missingOf(ctx, object.Name, number, named, found)
			}
		}
		if err != nil {
			return found, err
		}
		return found, lackingVIDs.Send(ctx, l.steps, number, number, vids)
	})
	if err == nil {
		err = l.steps.Discard(ctx, keys.named().Name)
	}
	if err != nil {
		return nil, err
	}
	return job.Once(ctx, l.steps, func() (map[string]int64, error) {
		all, err := results.All(ctx)
		total := newMissing()
		for _, found := range all {
			total.add(found)
		}
		for _, object := range l.objects() {
			if err == nil {
				err = l.checkMissing(object.Name, total.Keys[object.Name], total.Earlier[object.Name])
			}
		}
		return total.Earlier, err
	})
}

// missingOf looks through one part's share of an object's ranges. It adds to the counts, and returns the entities.
func (l *load) missingOf(
	ctx context.Context, object string, number int, named []namedKeys, total missing,
) (vids []int64, err error) {
	type inRange struct {
		missing
		vids []int64
	}
	ranges := l.draft.Ranges[object]
	selection := master.Selection{
		Children: master.AllChildren,
		Detail:   master.Keys | master.Origins | master.Loads | master.Lineage,
	}
	share := (len(ranges) - number + l.parts - 1) / l.parts
	err = parallel.InOrder(ctx, share, func(ctx context.Context, i int) (inRange, error) {
		at := number + i*l.parts
		chunk, err := l.draft.Read(ctx, ranges[at], selection)
		if err != nil {
			return inRange{}, err
		}
		sent := make(map[int64]int64, chunk.Entity().Rows)
		for _, some := range named {
			for _, packed := range some[object][at] {
				sent[packed>>sentBits] |= packed
			}
		}
		found := inRange{missing: newMissing()}
		found.vids = l.missingIn(chunk, sent, found.missing)
		return found, nil
	}, func(found inRange) error {
		total.add(found.missing)
		vids = append(vids, found.vids...)
		return nil
	})
	return vids, err
}

func (l *load) missingIn(chunk *master.Chunk, sent map[int64]int64, counts missing) (vids []int64) {
	own := chunk.Entity()
	// rowless holds the IDs of contributions under whose keys the feed has no rows.
	// This system's deactivated keys are left out, since their children stay with them.
	rowless := map[int64]bool{}
	for row := range own.Rows {
		deactivated := own.KeyStatus.At(row) != model.Active && own.System.At(row) == l.source.System
		if !own.Is(row, master.Contributed) || deactivated {
			continue
		}
		if sent[own.ID[row]]&sentAnyRow == 0 {
			rowless[own.ID[row]] = true
		}
		if l.expects(own, row) {
			counts.Earlier[own.Object.Name]++
			if sent[own.ID[row]]&sentOwnRow == 0 {
				counts.Keys[own.Object.Name]++
				vids = append(vids, own.Owner[row])
			}
		}
	}
	for _, t := range chunk.Tables[1:] {
		for row := range t.Rows {
			if l.expects(t, row) {
				counts.Earlier[t.Object.Name]++
				if rowless[t.Via[row]] {
					vids = append(vids, t.Owner[row])
				}
			}
		}
	}
	slices.Sort(vids)
	return slices.Compact(vids)
}

// expects reports whether this run should have sent a stored contribution again.
func (l *load) expects(t *master.Table, row int) bool {
	status := t.KeyStatus.At(row)
	active := status == "" || status == model.Active
	return active && t.Feed.At(row) == l.source.Code && l.covers(t.Object.Name, t.Slot.At(row))
}

// addMissing brings to Write the entities that a part has found to lack something.
func (l *load) addMissing(ctx context.Context, number int, t *keyTable) error {
	if !l.full() {
		return nil
	}
	lacking, err := lackingVIDs.Get(ctx, l.steps, number, number)
	for _, object := range l.objects() {
		space := slices.IndexFunc(l.keySpaces, func(s mapping.KeySpace) bool { return s.Object == object.Name })
		for _, vid := range lacking[object.Name] {
			t.addRowless(space, "", vid, missingFromFeed)
		}
	}
	return err
}
