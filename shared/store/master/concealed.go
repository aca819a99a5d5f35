package master

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/model"
)

// Concealed returns a snapshot for SQL views alone, whose files are copies in a folder. They hold only current
// records and keys, with opt-outs left out or masked, so whoever may read the views may also read the files.
// A range is copied only if its files are not among those stored.
func (s *Snapshot) Concealed(ctx context.Context, folder string, stored map[string]bool) (*Snapshot, error) {
	concealed := &Snapshot{Manifest: s.Manifest, Model: s.Model, store: s.store}
	concealed.Ranges = map[string][]Range{}
	for object, ranges := range s.Ranges {
		copies, err := parallel.Map(ctx, ranges, func(ctx context.Context, r Range) (Range, error) {
			return s.concealRange(ctx, r, folder, stored)
		})
		if err != nil {
			return nil, err
		}
		concealed.Ranges[object] = copies
	}
	return concealed, nil
}

func (s *Snapshot) concealRange(ctx context.Context, r Range, folder string, stored map[string]bool) (Range, error) {
	// Parts never change, so their files and the model decide all that a copy holds.
	shown := shownFields(s.store.Config.Model())
	origins := slices.Concat(shown, maskedFields(s.store.Config.Model()))
	for _, part := range r.Parts {
		origins = append(origins, part.Files[r.Object].Key)
	}
	prefix := fmt.Sprintf("%s%.16x-", folder, sha256.Sum256(fmt.Append(nil, origins)))
	part := Part{Files: map[string]File{}}
	complete := true
	for _, original := range r.Parts {
		for object := range original.Files {
			part.Files[object] = File{Key: prefix + object + ".parquet"}
			complete = complete && stored[part.Files[object].Key]
		}
	}
	copied := r
	copied.Parts = []Part{part}
	if complete {
		return copied, nil
	}
	chunk, err := s.Read(ctx, r, Whole())
	if err != nil {
		return r, err
	}
	for object, file := range part.Files {
		rows := &column.Batch{}
		rows.AddInts(ownerColumn, column.Ints{})
		at := slices.IndexFunc(chunk.Tables, func(t *Table) bool { return t.Object.Name == object })
		if at >= 0 && chunk.Tables[at].Rows > 0 {
			rows = chunk.Tables[at].concealed(shown)
		}
		if err := column.Save(ctx, s.store.Data, file.Key, rows); err != nil {
			return r, err
		}
	}
	return copied, nil
}

// shownFields lists the fields that views show. The store may have others, of which nobody says whether to mask them.
func shownFields(m *model.Model) []string {
	var names []string
	for _, object := range m.Objects {
		for _, field := range object.Fields {
			if !field.Inactive {
				names = append(names, object.Name+"."+field.Name)
			}
		}
	}
	return names
}

// concealed returns the table's master records and keys in their stored form, as a masking target may see them.
func (t *Table) concealed(shown []string) *column.Batch {
	masked := *t
	masked.Fields = slices.Clone(t.Fields)
	// A parent's key may be one that is masked.
	masked.ParentKey = nil
	masked.KeyValue = t.Mask(&model.Field{Name: model.KeyValue}, t.KeyValue)
	for i, field := range t.Object.Fields {
		masked.Fields[i] = nil
		if slices.Contains(shown, t.Object.Name+"."+field.Name) {
			masked.Fields[i] = t.Mask(field, t.Fields[i])
		}
	}
	rows := slices.DeleteFunc(t.Where(Master|Source), func(row int32) bool { return t.Is(int(row), OptedOut) })
	return masked.batch().Take(rows)
}
