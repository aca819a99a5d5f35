package source

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/match/matchlog"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// resolver builds the key table.
type resolver struct {
	*load
	*keyTable
	part *part
	// pieces are the accepted ones. Those in which the part has no rows are empty.
	pieces []*piece
	// last is the latest piece to be numbered.
	last *piece
	// numbers gives each key its number, with its key space as the namespace.
	numbers *column.Dictionary
	gone    master.Erased
	// likeErased has, by piece, the rows that may be about someone who has been erased.
	likeErased [][]int
	// entityKeys and parentKeys give, by piece and row, the number of the row's entity's
	// key, or dropped, and that of its parent's.
	entityKeys, parentKeys [][]int32
	hashes                 [][]uint64
	// storedDigests has, by key, the digest of the rows last loaded under it.
	storedDigests column.Ints
	// named has, by object and range, the stored contributions with the part's keys. Only a full feed needs them.
	named map[string][][]storedKey
}

type objectField struct{ Object, Field string }

// givenFields returns those that the part has a column or a default for.
func (r *resolver) givenFields() []objectField {
	var given []objectField
	for _, p := range r.pieces {
		for _, name := range p.batch.Names() {
			if field := (objectField{p.entry.Object, name}); !slices.Contains(given, field) {
				given = append(given, field)
			}
		}
	}
	return given
}

// dropped stands for the key of a row that will not be loaded.
const dropped = -1

// newResolver reads a part's pieces, numbers their keys and hashes their rows.
func (l *load) newResolver(ctx context.Context, number int) (*resolver, error) {
	gone, err := l.draft.Erased(ctx)
	if err != nil {
		return nil, err
	}
	r := &resolver{load: l, part: &part{}, gone: gone, named: map[string][][]storedKey{}}
	if err := l.readPieces(ctx, number, r.part, func(int) bool { return true }); err != nil {
		return nil, err
	}
	entities := 0
	for i, mapped := range l.allPieces() {
		if r.part.pieces[i] == nil {
			r.part.pieces[i] = l.newPiece(mapped, &column.Batch{})
		}
		if p := r.part.pieces[i]; !p.isChild() {
			entities += p.Rows
		}
	}
	count := len(l.mapped.Pieces)
	r.pieces = r.part.pieces[:count]
	r.numbers = column.NewDictionary(entities)
	r.part.keyTable = keyTable{Values: r.numbers.Values(), Spaces: make(column.Ints, 0, entities)}
	r.keyTable = &r.part.keyTable
	r.hashes = make([][]uint64, count)
	r.likeErased = make([][]int, count)
	err = parallel.InOrder(ctx, count, func(_ context.Context, i int) (p *piece, err error) {
		if p = r.pieces[i]; p.Rows > 0 {
			r.likeErased[i] = p.rowsLikeErased(gone)
			r.hashes[i], err = l.hashRows(p)
		}
		return p, err
	}, func(p *piece) error {
		r.number(p)
		return nil
	})
	if err != nil {
		return nil, err
	}
	var rejected []int32
	for _, p := range r.part.pieces[count:] {
		rejected = append(rejected, r.addKeys(p.entry.space, p.entityKey, p.Rows)...)
	}
	r.Flags = make(column.Ints, r.len())
	r.VIDs = make(column.Ints, r.len())
	r.storedDigests = make(column.Ints, r.len())
	for _, key := range rejected {
		r.mark(int(key), rowRejected)
	}
	return r, nil
}

// addKeys returns the numbers of a column's keys, adding those that are new.
func (r *resolver) addKeys(space int, values *column.Text, rows int) []int32 {
	keys := make([]int32, rows)
	r.numbers.AddAll(space, values, keys)
	for r.len() < r.numbers.Len() {
		r.Spaces = append(r.Spaces, int64(space))
	}
	return keys
}

// number gives each of the next piece's keys its number.
func (r *resolver) number(p *piece) {
	var keys, parents []int32
	if p.hasKeysOf(r.last) {
		keys = slices.Clone(r.entityKeys[len(r.entityKeys)-1])
	} else {
		keys = r.addKeys(p.entry.space, p.entityKey, p.Rows)
	}
	if p.entry.Parent != nil {
		parents = r.addKeys(p.entry.parentSpace, p.parent, p.Rows)
	}
	r.last = p
	r.entityKeys = append(r.entityKeys, keys)
	r.parentKeys = append(r.parentKeys, parents)
}

// hasKeysOf reports whether a piece repeats another's keys, as children in their owner's file do.
func (p *piece) hasKeysOf(other *piece) bool {
	return other != nil && other.entry.space == p.entry.space && other.Rows == p.Rows && other.entityKey.Equal(p.entityKey)
}

// groupRows lists the rows under each key, by a counting sort, and hashes them into its digest.
func (r *resolver) groupRows() {
	next := make(column.Ints, r.len()+1)
	for _, keys := range r.entityKeys {
		for _, key := range keys {
			if key != dropped {
				next[key+1]++
			}
		}
	}
	for key := range r.len() {
		next[key+1] += next[key]
	}
	r.RowRefs = make(column.Ints, next[r.len()])
	r.Digests = make(column.Ints, r.len())
	if r.namesParents() {
		r.Parents = make(column.Ints, len(r.RowRefs))
	}
	for i, keys := range r.entityKeys {
		for row, key := range keys {
			if key == dropped {
				continue
			}
			ref := newRowRef(i, row)
			if r.pieces[i].isEmpty(row) {
				ref |= emptyRow
			}
			r.RowRefs[next[key]] = int64(ref)
			if r.parentKeys[i] != nil {
				r.Parents[next[key]] = int64(r.parentKeys[i][row]) + 1
			}
			r.Digests[key] = int64(mix(uint64(r.Digests[key]), r.hashes[i][row]))
			next[key]++
		}
	}
	r.Ends = next[:r.len()]
}

// markUnchanged marks the keys whose rows are as they were last time.
func (r *resolver) markUnchanged() {
	// A child log lists every row, so Write must see them all.
	logged := matchlog.NewChildren(r.run.Config.Model(), r.source.Logs).Wanted()
	for key, digest := range r.Digests {
		if r.has(key, rowRejected) {
			r.Digests[key] = 0
		} else if digest != 0 && digest == r.storedDigests[key] && !r.has(key, sourceDeactivated) && !logged {
			r.mark(key, unchanged)
		}
	}
}
