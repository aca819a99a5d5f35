package master

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/model"
)

// Selection says which rows and columns of a range to read.
type Selection struct {
	// Children accepts the child objects to read; nil reads none.
	Children func(*model.Object) bool
	// Fields accepts the fields to read; nil reads none.
	Fields func(*model.Object, *model.Field) bool
	Detail Detail
	// ChangedAfter keeps only entities changed by a later commit.
	ChangedAfter int64
	// VIDs, unless nil, keeps only those entities. It is sorted, and may reach
	// beyond the range.
	VIDs []int64
}

// Whole returns the selection of every column of every entity.
func Whole() Selection {
	return Selection{Children: AllChildren, Fields: AllFields, Detail: Everything}
}

// AllChildren accepts every child object.
func AllChildren(*model.Object) bool { return true }

// AllFields accepts every field.
func AllFields(*model.Object, *model.Field) bool { return true }

// Read returns the latest version of a range's selected entities, with rows of
// every role. It opens no file that cannot hold one of them.
func (s *Snapshot) Read(ctx context.Context, r Range, selection Selection) (*Chunk, error) {
	var layers []*Chunk
	for _, part := range r.Parts {
		if !selection.reaches(part) {
			continue
		}
		layer, err := s.readPart(ctx, r.Object, part, selection)
		if err != nil {
			return nil, err
		}
		layers = append(layers, layer)
	}
	return s.overlay(r.Object, layers, selection.ChangedAfter), nil
}

// fewVIDs is the most entities whose reading is mostly waiting, and whose pages are worth a place in the cache.
const fewVIDs = 4096

func (s Selection) few() bool { return s.VIDs != nil && len(s.VIDs) <= fewVIDs }

// readAll reads some ranges, on all cores.
func (s *Snapshot) readAll(ctx context.Context, ranges []Range, selection Selection) ([]*Chunk, error) {
	chunks := make([]*Chunk, len(ranges))
	return chunks, s.scan(ctx, ranges, selection, func(i int, chunk *Chunk) error {
		chunks[i] = chunk
		return nil
	})
}

// Scan reads all of an entity object's ranges, on all cores. It passes each to
// visit with its position among them.
func (s *Snapshot) Scan(
	ctx context.Context, object string, selection Selection, visit func(position int, chunk *Chunk) error,
) error {
	return s.scan(ctx, s.Ranges[object], selection, visit)
}

func (s *Snapshot) scan(ctx context.Context, ranges []Range, selection Selection, visit func(int, *Chunk) error) error {
	each := parallel.Each
	if selection.few() {
		each = parallel.Overlap
	}
	return each(ctx, len(ranges), func(ctx context.Context, i int) error {
		chunk, err := s.Read(ctx, ranges[i], selection)
		if err != nil {
			return err
		}
		return visit(i, chunk)
	})
}

// rangesWith returns the ranges that hold any of some sorted VIDs.
func rangesWith(ranges []Range, vids []int64) []Range {
	return slices.DeleteFunc(slices.Clone(ranges), func(r Range) bool { return len(between(vids, r.From, r.To)) == 0 })
}

func (s *Snapshot) readPart(ctx context.Context, entity string, part Part, selection Selection) (*Chunk, error) {
	chunk := s.newChunk(entity)
	var reads []func(context.Context) error
	for i, table := range chunk.Tables {
		if i > 0 && (selection.Children == nil || !selection.Children(table.Object)) {
			continue
		}
		want := func(name string) bool { return selection.wants(table.Object, name) }
		if inline, ok := part.Inline[table.Object.Name]; ok {
			table.fill(inline.batch(selection.VIDs).Select(want))
		}
		if file, ok := part.Files[table.Object.Name]; ok {
			reads = append(reads, func(ctx context.Context) error {
				return s.store.useTable(ctx, file, selection.few(), func(p *column.Sorted) error {
					batch, err := p.ReadKeys(selection.VIDs, want)
					if err == nil {
						table.fill(batch)
					}
					return err
				})
			})
		}
	}
	return chunk, parallel.All(ctx, reads...)
}

// useTable opens a part's file for the length of a call, from the cache if it should be kept there.
func (s Store) useTable(ctx context.Context, file File, keep bool, use func(*column.Sorted) error) error {
	if !keep || !s.Cache.admits(file) {
		return column.UseSorted(ctx, s.Data, file.Key, use)
	}
	p, err := cached(s.Cache, file.Key, func() (*column.Sorted, error) {
		data, err := s.ReadFile(ctx, file)
		if err != nil {
			return nil, err
		}
		return column.OpenKept(data)
	})
	if err != nil {
		return err
	}
	// The pages that the call decodes count too.
	defer s.Cache.use(file.Key, nil)
	return use(p)
}

// reaches reports whether a part could hold any of the selected entities.
func (s Selection) reaches(part Part) bool {
	return part.Commit > s.ChangedAfter && (s.VIDs == nil || len(between(s.VIDs, part.From, part.To)) > 0)
}

func (s Selection) wants(object *model.Object, name string) bool {
	if c, ok := findOwnColumn(name); ok {
		return c.detail&^s.Detail == 0
	}
	field, ok := object.Field(name)
	return ok && s.Fields != nil && s.Fields(object, field)
}

// between returns the sorted values that lie from low to high.
func between(sorted []int64, low, high int64) []int64 {
	from, _ := slices.BinarySearch(sorted, low)
	to, _ := slices.BinarySearch(sorted, high+1)
	return sorted[from:to]
}

// has reports whether some sorted values include one.
func has(sorted []int64, value int64) bool {
	_, found := slices.BinarySearch(sorted, value)
	return found
}
