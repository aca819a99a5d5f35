package master

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// errLocated stops a search early.
var errLocated = errors.New("located")

// WithKey returns the entity that holds a key, as its own or a child's, or else its notice, or nil.
func (s *Snapshot) WithKey(ctx context.Context, key record.Key) (*record.Entity, error) {
	var tables []*Table
	for _, object := range s.Entities() {
		var err error
		selection := allKeys()
		if selection.VIDs, err = s.MayHold(ctx, object.Name, slices.Values([]record.Key{key})); err != nil {
			return nil, err
		}
		chunks, err := s.readAll(ctx, rangesWith(s.Ranges[object.Name], selection.VIDs), selection)
		if err != nil {
			return nil, err
		}
		for _, chunk := range chunks {
			tables = append(tables, chunk.Tables...)
		}
	}
	// The item is usually the object's name, so that object is tried first.
	unnamed := func(t *Table) bool { return !strings.EqualFold(t.Object.Name, key.Item) }
	for _, t := range append(slices.DeleteFunc(slices.Clone(tables), unnamed), tables...) {
		for row, owner := range t.Owner {
			if t.Key(row) == key && !t.Is(row, Notice) {
				found, err := s.Get(ctx, owner)
				return found[owner], err
			}
		}
	}
	return s.noticeWithKey(ctx, key)
}

// WithRecord returns the entity that has a VID, or whose child has it, or nil.
func (s *Snapshot) WithRecord(ctx context.Context, vid int64) (*record.Entity, error) {
	found, err := s.Get(ctx, vid)
	if e, ok := found[vid]; ok || err != nil || vid >= s.NextVID {
		return e, err
	}
	var owner atomic.Int64
	ranges := s.AllRanges()
	err = parallel.Each(ctx, len(ranges), func(ctx context.Context, i int) error {
		parent, err := s.parentIn(ctx, ranges[i], vid)
		if parent == 0 {
			return err
		}
		owner.Store(parent)
		return errLocated
	})
	if !errors.Is(err, errLocated) {
		return nil, err
	}
	found, err = s.Get(ctx, owner.Load())
	return found[owner.Load()], err
}

// parentIn returns the entity in a range that has a child with a VID, or 0.
func (s *Snapshot) parentIn(ctx context.Context, r Range, child int64) (int64, error) {
	if stored, err := s.storesChild(ctx, r, child); !stored || err != nil {
		return 0, err
	}
	chunk, err := s.Read(ctx, r, Selection{Children: AllChildren, Detail: VIDs})
	if err != nil {
		return 0, err
	}
	for _, t := range chunk.Tables[1:] {
		for row, vid := range t.VID {
			if vid == child && t.Is(row, Master) {
				return t.Owner[row], nil
			}
		}
	}
	return 0, nil
}

// storesChild rules out most ranges by a single column.
func (s *Snapshot) storesChild(ctx context.Context, r Range, child int64) (bool, error) {
	for _, part := range r.Parts {
		for object, file := range part.Files {
			if object == r.Object {
				continue
			}
			var batch *column.Batch
			err := s.store.useTable(ctx, file, false, func(sorted *column.Sorted) (err error) {
				batch, err = sorted.ReadKeys(nil, func(name string) bool { return name == vidColumn })
				return err
			})
			if err != nil || slices.Contains(batch.Ints(vidColumn), child) {
				return true, err
			}
		}
	}
	return false, nil
}
