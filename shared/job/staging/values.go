package staging

import (
	"context"
	"encoding/gob"
	"encoding/json"
	"io"
	"slices"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/port/files"
)

var batches = Codec[*column.Batch]{
	Size:   (*column.Batch).Size,
	Encode: func(w io.Writer, b *column.Batch) error { return column.WriteParquet(w, b) },
	Decode: func(f files.File) (*column.Batch, error) {
		file, err := column.OpenParquet(f, f.Info().Size)
		if err != nil {
			return nil, err
		}
		return file.ReadAll(nil)
	},
}

// Bytes stages raw bytes.
var Bytes = Codec[[]byte]{
	Size: func(data []byte) int { return cap(data) },
	Encode: func(w io.Writer, data []byte) error {
		_, err := w.Write(data)
		return err
	},
	Decode: files.ReadAll,
}

// Gob stages a value that is too large for JSON. size is as in Codec.
func Gob[T any](size func(T) int) Codec[T] {
	return Codec[T]{
		Size:   size,
		Encode: func(w io.Writer, value T) error { return gob.NewEncoder(w).Encode(value) },
		Decode: func(f files.File) (value T, err error) {
			err = gob.NewDecoder(f).Decode(&value)
			return value, err
		},
	}
}

// JSON stages a value that, unlike with PutJSON, is encoded only if it must be written.
func JSON[T any]() Codec[T] {
	return Codec[T]{
		Encode: func(w io.Writer, value T) error { return json.NewEncoder(w).Encode(value) },
		Decode: func(f files.File) (value T, err error) {
			err = json.NewDecoder(f).Decode(&value)
			return value, err
		},
	}
}

// Put stages a batch, which has at least one column and must not change afterwards.
func (a *Area) Put(ctx context.Context, name string, batch *column.Batch) error {
	return Put(ctx, a, name, batches, batch)
}

// Keep is Put for a batch that a later stage needs in memory together with all
// its kind. Spilling it would save nothing, so an in-process job never does.
func (a *Area) Keep(ctx context.Context, name string, batch *column.Batch) error {
	return Put(ctx, a, name, Codec[*column.Batch]{Encode: batches.Encode}, batch)
}

// Get returns a staged batch, which must not be changed.
func (a *Area) Get(ctx context.Context, name string) (*column.Batch, error) {
	return Get(ctx, a, name, batches)
}

// GetColumns is Get for a caller that needs only the named columns. The batch may have others.
func (a *Area) GetColumns(ctx context.Context, name string, columns []string) (*column.Batch, error) {
	if batch, held := a.find(name).value.(*column.Batch); held {
		return batch, nil
	}
	return column.Load(ctx, a.store, a.Path(name), func(name string) bool { return slices.Contains(columns, name) })
}

// Key makes sure that a staged value is a file, and returns its key in the
// data store. A batch's file is Parquet, with blanks as empty strings.
func (a *Area) Key(ctx context.Context, name string) (string, error) {
	if held := a.find(name); held.encode != nil {
		return a.Path(name), files.Write(ctx, a.store, a.Path(name), held.encode)
	}
	return a.Path(name), nil
}

// PutJSON stages a small value.
func PutJSON[T any](ctx context.Context, a *Area, name string, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return Put(ctx, a, name, Bytes, data)
}

// GetJSON returns a copy of a value staged by PutJSON, or files.ErrNotFound.
func GetJSON[T any](ctx context.Context, a *Area, name string) (value T, err error) {
	data, err := Get(ctx, a, name, Bytes)
	if err != nil {
		return value, err
	}
	err = json.Unmarshal(data, &value)
	return value, err
}

// Table is a file's or a query's rows, all text, as they pass between stages.
// Its rows are those of Batches, then those of Files.
type Table struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	Rows    int64    `json:"rows"`
	// Absent marks an optional file that did not arrive, as opposed to an empty one.
	Absent bool `json:"absent,omitempty"`
	// Private marks rows that may show someone who has opted out.
	Private bool `json:"private,omitempty"`
	// Batches are names in the area.
	Batches []string `json:"batches,omitempty"`
	// Files are keys of Parquet files in the data store.
	Files []string `json:"files,omitempty"`
}

// Each passes a table's rows to visit, in order, a batch at a time.
func (a *Area) Each(ctx context.Context, table Table, visit func(*column.Batch) error) error {
	for _, name := range table.Batches {
		batch, err := a.Get(ctx, name)
		if err != nil {
			return err
		}
		if err := visit(batch); err != nil {
			return err
		}
	}
	for _, key := range table.Files {
		if err := column.Each(ctx, a.store, key, nil, visit); err != nil {
			return err
		}
	}
	return nil
}
