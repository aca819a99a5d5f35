package column

import (
	"context"
	"errors"
	"io"

	"github.com/parquet-go/parquet-go"

	"github.com/tributary-mdm/tributary/shared/port/files"
)

// Row is one row of a file of text columns, while CopyRows copies it.
type Row struct {
	schema *parquet.Schema
	values parquet.Row
}

// Texts returns every value, with blanks for NULL.
func (r Row) Texts() []string {
	texts := make([]string, len(r.values))
	for i, value := range r.values {
		texts[i] = string(value.ByteArray())
	}
	return texts
}

// Text returns a column's value. It is blank for NULL, and if the file has no such column.
func (r Row) Text(name string) string {
	leaf, ok := r.schema.Lookup(name)
	if !ok {
		return ""
	}
	return string(r.values[leaf.ColumnIndex].ByteArray())
}

// Set replaces a column's value, if the file has that column.
func (r Row) Set(name, text string) {
	if leaf, ok := r.schema.Lookup(name); ok {
		value := parquet.ByteArrayValue([]byte(text))
		r.values[leaf.ColumnIndex] = value.Level(0, leaf.MaxDefinitionLevel, leaf.ColumnIndex)
	}
}

// CopyRows copies the rows of a stored file that keep accepts, and may have
// changed, and counts the others. Unlike a Batch, it tells NULL from blank.
func CopyRows(ctx context.Context, store files.Store, from, to string, keep func(Row) bool) (dropped int64, err error) {
	in, err := store.Open(ctx, from)
	if err != nil {
		return 0, err
	}
	defer in.Close()
	file, err := parquet.OpenFile(in, in.Info().Size)
	if err != nil {
		return 0, err
	}
	err = files.Write(ctx, store, to, func(w io.Writer) error {
		rows := parquet.NewReader(file)
		defer rows.Close()
		out := parquet.NewWriter(w, file.Schema(), parquet.Compression(&parquet.Snappy))
		kept := parquet.FilterRowWriter(out, func(values parquet.Row) bool {
			keeps := keep(Row{file.Schema(), values})
			if !keeps {
				dropped++
			}
			return keeps
		})
		_, err := parquet.CopyRows(kept, rows)
		return errors.Join(err, out.Close())
	})
	return dropped, err
}
