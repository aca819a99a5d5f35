package column

import (
	"fmt"
	"io"
	"math"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/snappy"
)

// valuesPerWrite is how many values the library is handed at a time: few enough to stay in the nearest cache.
const valuesPerWrite = 512

// WriteParquet writes one or more batches, which have the same columns in the
// same order, as a Parquet file with a row group for each. Columns are
// required, so blank text is stored as the empty string.
func WriteParquet(w io.Writer, batches ...*Batch) error {
	options := []parquet.WriterOption{parquet.Compression(&fastSnappy{}), parquet.DataPageStatistics(false)}
	var schema orderedGroup
	for _, c := range batches[0].Columns {
		schema.add(c.Name, c.node())
		if c.Ints == nil {
			// Bounds would copy values into the footer, and nothing prunes by them.
			options = append(options, parquet.SkipPageBounds(c.Name))
		}
	}
	writer := parquet.NewGenericWriter[any](w, append(options, schema.schema())...)
	values := make([]parquet.Value, valuesPerWrite)
	for _, b := range batches {
		for i, out := range writer.ColumnWriters() {
			isInts := batches[0].Columns[i].Ints != nil
			if err := writeColumn(out, b.Columns[i], isInts, b.Rows, values); err != nil {
				return err
			}
		}
		if err := writer.Flush(); err != nil {
			return err
		}
	}
	return writer.Close()
}

// NewParquetWriter returns the library's writer for columns of any type, which keeps their order and
// compresses them as WriteParquet does.
func NewParquetWriter(
	w io.Writer, names []string, nodes []parquet.Node, more ...parquet.WriterOption,
) *parquet.GenericWriter[any] {
	var schema orderedGroup
	for i, name := range names {
		schema.add(name, nodes[i])
	}
	return parquet.NewGenericWriter[any](w, append(more, schema.schema(), parquet.Compression(&fastSnappy{}))...)
}

// node returns the column's Parquet type and encoding.
func (c Column) node() parquet.Node {
	switch {
	case c.Ints != nil:
		return parquet.Encoded(parquet.Leaf(parquet.Int64Type), &parquet.DeltaBinaryPacked)
	case c.Binary:
		return parquet.Encoded(parquet.Leaf(parquet.ByteArrayType), &parquet.DeltaLengthByteArray)
	}
	return parquet.Encoded(UnboundedText(), &parquet.DeltaLengthByteArray)
}

// checkSize fails if a column of so many rows has more text than its offsets can tell.
func (c Column) checkSize(rows int) error {
	if c.Text != nil && uint64(len(c.Text.Data)) > math.MaxUint32 {
		return fmt.Errorf("%d rows hold more than 4 GiB of %s, which is more than can be stored together", rows, c.Name)
	}
	return nil
}

// writeColumn writes a column of so many rows, through a buffer of values.
func writeColumn(out *parquet.ColumnWriter, c Column, isInts bool, rows int, buffer []parquet.Value) error {
	if err := c.checkSize(rows); err != nil {
		return err
	}
	for first := 0; first < rows; first += len(buffer) {
		values := buffer[:min(len(buffer), rows-first)]
		if isInts {
			c.Ints.toValues(first, values)
		} else {
			c.Text.toValues(first, values)
		}
		if _, err := out.WriteRowValues(values); err != nil {
			return err
		}
	}
	// Closing the column now lets the next one use its buffers.
	return out.Close()
}

// toValues fills values with the rows from first on.
func (c Ints) toValues(first int, values []parquet.Value) {
	for i := range values {
		values[i] = parquet.Int64Value(c.At(first + i))
	}
}

// toValues fills values with the rows from first on. They share the column's memory.
func (t *Text) toValues(first int, values []parquet.Value) {
	if t == nil {
		for i := range values {
			values[i] = parquet.ByteArrayValue(nil)
		}
		return
	}
	data := t.Data
	offsets := t.Offsets[first : first+len(values)+1]
	for i := range values {
		values[i] = parquet.ByteArrayValue(data[offsets[i]:offsets[i+1]])
	}
}

// UnboundedText returns the node for a text column that is written with parquet.SkipPageBounds.
func UnboundedText() parquet.Node { return parquet.Leaf(unboundedText{parquet.String().Type()}) }

// unboundedText is a parquet.Type whose page index rules no value out. With SkipPageBounds
// alone the index says that every page is blank, and Athena's filters believe it.
type unboundedText struct{ parquet.Type }

func (t unboundedText) NewColumnIndexer(sizeLimit int) parquet.ColumnIndexer {
	return unboundedIndexer{t.Type.NewColumnIndexer(sizeLimit)}
}

type unboundedIndexer struct{ parquet.ColumnIndexer }

func (i unboundedIndexer) IndexPage(values, nulls int64, _, _ parquet.Value) {
	// No UTF-8 text sorts after this byte.
	i.ColumnIndexer.IndexPage(values, nulls, parquet.ByteArrayValue(nil), parquet.ByteArrayValue([]byte{0xff}))
}

// orderedGroup is a parquet.Node that keeps its columns in the order added, where parquet.Group sorts them.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g *orderedGroup) add(name string, node parquet.Node) {
	if g.Group == nil {
		g.Group = parquet.Group{}
	}
	g.Group[name] = node
	g.fields = append(g.fields, parquet.Group{name: node}.Fields()...)
}

func (g *orderedGroup) Fields() []parquet.Field { return g.fields }

func (g *orderedGroup) schema() *parquet.Schema { return parquet.NewSchema("rows", g) }

// fastSnappy is a compress.Codec that writes standard Snappy with the fast encoder.
// The library's own uses the "better" one, at about half the speed.
type fastSnappy struct{ snappy.Codec }

func (*fastSnappy) Encode(dst, src []byte) ([]byte, error) {
	return s2.EncodeSnappy(dst[:cap(dst)], src), nil
}
