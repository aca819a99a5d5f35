// Package ledger remembers what a receiver was sent: a fingerprint of each
// entity, and the job that last sent it.
//
// Each VID range has its own ledger: a base file and a few small layers, all
// immutable Parquet. A layer replaces every entry of the entities that it has.
package ledger

import (
	"context"
	"io"
	"slices"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/port/files"
)

// Fingerprints with a special meaning.
const (
	// Gone marks a record whose removal was sent.
	Gone int64 = 0
	// Unknown marks a record that the receiver may hold in any version, or not at all.
	Unknown int64 = 1
)

// Fingerprint turns a hash of a record's values into a fingerprint, which is never Gone or Unknown.
func Fingerprint(hash int64) int64 { return hash | 2 }

const (
	// maxLayers bounds the files that reading one range opens.
	maxLayers = 5
	// baseShare makes the upper layers join the base when they reach a quarter of it.
	baseShare = 4
)

// Entry is one record as it was sent.
type Entry struct {
	// Owner is the entity's VID. Child is 0 in the entity's own entry, whose
	// fingerprint covers its children too.
	Owner, Child     int64
	Fingerprint, Job int64
	// Object is a child's object.
	Object string
}

// Ledger is one range's entries. Lists of entries are in order of Owner, then Child.
type Ledger struct {
	keys   []string
	layers []layer
}

type layer struct {
	owner, child, fingerprint, job column.Ints
	object                         *column.Text
	// stored counts the file's entries, of which perhaps only some were read.
	stored int
}

// Load reads the files that the last Save returned. With none, the ledger is empty.
func Load(ctx context.Context, store files.Store, keys []string) (*Ledger, error) {
	return LoadSome(ctx, store, keys, nil)
}

// LoadSome is Load for a ledger that knows only the entities with some sorted VIDs, or all if those are nil.
// Saving it loses nothing of the others.
func LoadSome(ctx context.Context, store files.Store, keys []string, owners []int64) (*Ledger, error) {
	l := &Ledger{keys: keys, layers: make([]layer, len(keys))}
	for i, key := range keys {
		err := column.UseSorted(ctx, store, key, func(file *column.Sorted) error {
			return l.layers[i].read(file, owners)
		})
		if err != nil {
			return nil, err
		}
	}
	return l, nil
}

func (y *layer) read(file *column.Sorted, owners []int64) error {
	b, err := file.ReadKeys(owners, nil)
	if err != nil {
		return err
	}
	*y = layer{
		owner: b.Ints("owner"), child: b.Ints("child"), object: b.Text("object"),
		fingerprint: b.Ints("fingerprint"), job: b.Ints("job"), stored: file.Rows(),
	}
	return nil
}

// Of returns the entries of the entities with the given sorted VIDs.
func (l *Ledger) Of(owners []int64) []Entry {
	entries := make([]Entry, 0, len(owners))
	next := make([]int, len(l.layers))
	for _, owner := range owners {
		for i := range slices.Backward(l.layers) {
			before := len(entries)
			entries, next[i] = l.layers[i].appendOf(entries, owner, next[i])
			if len(entries) > before {
				break
			}
		}
	}
	return entries
}

// appendOf appends an entity's entries, which start no earlier than row, and
// returns the row after them.
func (y *layer) appendOf(entries []Entry, owner int64, row int) ([]Entry, int) {
	if row < len(y.owner) && y.owner[row] < owner {
		skipped, _ := slices.BinarySearch(y.owner[row:], owner)
		row += skipped
	}
	for ; row < len(y.owner) && y.owner[row] == owner; row++ {
		entries = append(entries, Entry{owner, y.child.At(row), y.fingerprint[row], y.job[row], y.object.At(row)})
	}
	return entries, row
}

// Received returns those of the sorted VIDs whose entities the receiver may have.
func (l *Ledger) Received(owners []int64) []int64 {
	var received []int64
	for _, e := range l.Of(owners) {
		if e.Child == 0 && e.Fingerprint != Gone {
			received = append(received, e.Owner)
		}
	}
	return received
}

// All returns every entry.
func (l *Ledger) All() []Entry {
	const beforeEveryJob = -1
	return l.Of(l.Doubtful(beforeEveryJob))
}

// Doubtful returns, sorted, the entities that may have an entry that is Unknown
// or was sent after a job.
func (l *Ledger) Doubtful(after int64) []int64 {
	var owners []int64
	for _, y := range l.layers {
		for row, owner := range y.owner {
			if y.job[row] > after || y.fingerprint[row] == Unknown {
				owners = append(owners, owner)
			}
		}
	}
	slices.Sort(owners)
	return slices.Compact(owners)
}

// Save writes new entries for some entities under key, and returns the files of
// the ledger that has them. Small changes cost a small file: layers are merged
// when there are too many, and join the base once they are a quarter of it.
func (l *Ledger) Save(ctx context.Context, store files.Store, key string, changes []Entry) ([]string, error) {
	if len(changes) == 0 {
		return l.keys, nil
	}
	keep := l.layersToKeep(len(changes))
	if keep < len(l.layers) {
		merged, err := Load(ctx, store, l.keys[keep:])
		if err != nil {
			return nil, err
		}
		changes = replaceEntities(merged.All(), changes)
	}
	err := files.Write(ctx, store, key, func(w io.Writer) error { return column.WriteSorted(w, batchOf(changes)) })
	return append(slices.Clone(l.keys[:keep]), key), err
}

// layersToKeep returns how many layers, from the base up, stay as they are when so many entries are added.
func (l *Ledger) layersToKeep(added int) int {
	if len(l.layers) == 0 {
		return 0
	}
	aboveBase := added
	for _, y := range l.layers[1:] {
		aboveBase += y.stored
	}
	switch {
	case aboveBase > l.layers[0].stored/baseShare:
		return 0
	case len(l.layers) >= maxLayers:
		return 1
	}
	return len(l.layers)
}

// replaceEntities returns the newer entries, and the older ones of other entities.
func replaceEntities(older, newer []Entry) []Entry {
	merged := make([]Entry, 0, len(older)+len(newer))
	for entity := range ByEntity(newer) {
		for len(older) > 0 && older[0].Owner <= entity[0].Owner {
			if older[0].Owner < entity[0].Owner {
				merged = append(merged, older[0])
			}
			older = older[1:]
		}
		merged = append(merged, entity...)
	}
	return append(merged, older...)
}

func batchOf(entries []Entry) *column.Batch {
	b := &column.Batch{Rows: len(entries)}
	add := func(name string, of func(*Entry) int64) {
		values := make(column.Ints, len(entries))
		for i := range entries {
			values[i] = of(&entries[i])
		}
		b.AddInts(name, values)
	}
	add("owner", func(e *Entry) int64 { return e.Owner })
	add("fingerprint", func(e *Entry) int64 { return e.Fingerprint })
	add("job", func(e *Entry) int64 { return e.Job })
	if slices.ContainsFunc(entries, func(e Entry) bool { return e.Child != 0 }) {
		add("child", func(e *Entry) int64 { return e.Child })
		objects := column.NewText(len(entries), 0)
		for _, e := range entries {
			objects.Append(e.Object)
		}
		b.AddText("object", objects)
	}
	return b
}
