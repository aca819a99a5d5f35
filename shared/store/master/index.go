package master

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/format/hashindex"
)

// Indexer gives entities the block keys under which a load finds them.
type Indexer struct {
	// Signature changes whenever Keys would give other keys.
	Signature string
	// Keys returns rows of keys, at four bytes each, and the VID that each row belongs to.
	Keys func(*Chunk) (column.Ints, *column.Text)
}

// UnpackKeys appends the keys of all rows of a column such as Indexer.Keys returns.
func UnpackKeys(keys []uint32, packed *column.Text) []uint32 { return hashindex.Unpack(keys, packed) }

// Index finds a part's entities by hashed keys. It is made from the part alone, and is deleted with it.
type Index struct {
	Signature string `json:"signature"`
	// An index is either a File or, if it is small, Inline.
	File   File   `json:"file,omitzero"`
	Inline []byte `json:"inline,omitempty"`
}

const (
	// maxBlockIndexes lets sources with match settings of their own take turns without
	// each indexing the hub again, and bounds the indexes that retraining outdates.
	maxBlockIndexes = 3
	// inlineIndexBytes covers a few entities, in about twice the room that naming a file takes.
	inlineIndexBytes = 256
)

// obsolete is true of format 1's indexes, which could only be scanned.
func (x Index) obsolete() bool { return strings.HasSuffix(x.File.Key, ".parquet") }

func (p Part) index(signature string) (Index, bool) {
	at := slices.IndexFunc(p.Indexes, func(x Index) bool { return x.Signature == signature && !x.obsolete() })
	if at < 0 {
		return Index{}, false
	}
	return p.Indexes[at], true
}

// addIndex puts an index first among the part's, and drops those that are obsolete or too many.
func (p *Part) addIndex(added Index) {
	var kept []Index
	blocks := 0
	for _, x := range append([]Index{added}, p.Indexes...) {
		if x.Signature == keyIndexer.Signature {
			kept = append(kept, x)
		} else if !x.obsolete() && blocks < maxBlockIndexes {
			kept = append(kept, x)
			blocks++
		}
	}
	p.Indexes = kept
}

// writeIndex stores the index of a part whose entities are the chunk's.
func (d *Draft) writeIndex(ctx context.Context, indexer Indexer, chunk *Chunk) (Index, error) {
	data := hashindex.Encode(indexer.Keys(chunk))
	if len(data) <= inlineIndexBytes {
		return Index{Signature: indexer.Signature, Inline: data}, nil
	}
	file, err := d.store.writeFile(ctx, newKey("parts", d.Number(), "index.bin"), func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	return Index{Signature: indexer.Signature, File: file}, err
}

// readToIndex reads what an indexer needs of a part.
func (s *Snapshot) readToIndex(ctx context.Context, object string, part Part, indexer Indexer) (*Chunk, error) {
	if indexer.Signature == keyIndexer.Signature {
		return s.readPart(ctx, object, part, allKeys())
	}
	return s.readPart(ctx, object, part, Whole())
}

// completeIndex indexes each of an object's parts that has no index with the indexer's signature.
func (d *Draft) completeIndex(ctx context.Context, object string, indexer Indexer) error {
	ranges := d.Ranges[object]
	return parallel.Each(ctx, len(ranges), func(ctx context.Context, i int) error {
		ranges[i].Parts = slices.Clone(ranges[i].Parts)
		for j, part := range ranges[i].Parts {
			if _, ok := part.index(indexer.Signature); ok {
				continue
			}
			chunk, err := d.readToIndex(ctx, object, part, indexer)
			if err != nil {
				return err
			}
			index, err := d.writeIndex(ctx, indexer, chunk)
			if err != nil {
				return err
			}
			ranges[i].Parts[j].addIndex(index)
		}
		return nil
	})
}

// Candidates is WithBlockKeys under the object's Indexer. It first stores the indexes that parts lack.
func (d *Draft) Candidates(ctx context.Context, object string, keys []uint32) ([]int64, error) {
	if err := d.completeIndex(ctx, object, d.Indexers[object]); err != nil {
		return nil, err
	}
	return d.WithBlockKeys(ctx, object, d.Indexers[object], keys)
}

// WithBlockKeys returns, sorted and not nil, the VIDs of an object's entities that have any of the keys, and
// perhaps some that once had one. It writes nothing: a part that lacks the index is indexed in memory.
func (s *Snapshot) WithBlockKeys(ctx context.Context, object string, indexer Indexer, keys []uint32) ([]int64, error) {
	p := probe{Snapshot: s, object: object, indexer: indexer, keys: hashindex.NewKeys(keys)}
	each := parallel.Overlap
	var bytes int64
	for _, r := range s.Ranges[object] {
		for _, part := range r.Parts {
			index, ok := part.index(indexer.Signature)
			bytes += index.File.Size
			if !ok {
				each = parallel.Each
			}
		}
	}
	// Every probe visits every index, so indexes that overfilled the cache would each be gone before their next use.
	// So unless all fit, an index is cached only if that pushes nothing out.
	p.keepAll = s.store.Cache.HasRoomFor(bytes)
	found := make([][]int64, len(s.Ranges[object]))
	err := each(ctx, len(found), func(ctx context.Context, i int) error {
		for _, part := range s.Ranges[object][i].Parts {
			vids, err := p.find(ctx, part)
			if err != nil {
				return err
			}
			found[i] = append(found[i], vids...)
		}
		slices.Sort(found[i])
		return nil
	})
	// Nil would select every entity.
	return append([]int64{}, slices.Compact(slices.Concat(found...))...), err
}

// probe is one search of an object's indexes.
type probe struct {
	*Snapshot
	object  string
	indexer Indexer
	keys    *hashindex.Keys
	keepAll bool
}

func (p probe) find(ctx context.Context, part Part) ([]int64, error) {
	stored, ok := part.index(p.indexer.Signature)
	var index *hashindex.Index
	var err error
	switch {
	case !ok:
		index, err = p.indexInMemory(ctx, part)
	case stored.Inline != nil:
		index, err = hashindex.Decode(stored.Inline)
	case p.keepAll || p.store.Cache.admits(stored.File):
		index, err = p.keptIndex(ctx, stored.File)
	default:
		return p.findInFile(ctx, stored.File)
	}
	if err != nil {
		return nil, err
	}
	return index.Find(p.keys)
}

func (p probe) indexInMemory(ctx context.Context, part Part) (*hashindex.Index, error) {
	key := part.Files[p.object].Key + derivedFrom + p.indexer.Signature
	return cached(p.store.Cache, key, func() (*hashindex.Index, error) {
		chunk, err := p.readToIndex(ctx, p.object, part, p.indexer)
		if err != nil {
			return nil, err
		}
		return hashindex.Decode(hashindex.Encode(p.indexer.Keys(chunk)))
	})
}

func (p probe) keptIndex(ctx context.Context, file File) (*hashindex.Index, error) {
	return cached(p.store.Cache, file.Key, func() (*hashindex.Index, error) {
		data, err := p.store.ReadFile(ctx, file)
		if err != nil {
			return nil, err
		}
		return hashindex.Decode(data)
	})
}

func (p probe) findInFile(ctx context.Context, file File) ([]int64, error) {
	f, err := p.store.Data.Open(ctx, file.Key)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", file.Key, err)
	}
	vids, err := hashindex.Probe(f, f.Info().Size, p.keys)
	if errors.Is(err, hashindex.ErrDamaged) {
		err = fmt.Errorf("%s is damaged: restore it from a backup", file.Key)
	} else if err != nil {
		err = fmt.Errorf("reading %s: %w", file.Key, err)
	}
	return vids, errors.Join(err, f.Close())
}
