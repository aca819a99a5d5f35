package column

import (
	"encoding/binary"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// This file has what a sorted file tells other readers of Parquet, such as the SQL engines.

func dictionaryHeader(distinct int) format.PageHeader {
	header := format.DictionaryPageHeader{NumValues: int32(distinct), Encoding: format.Plain}
	return format.PageHeader{Type: format.DictionaryPage, DictionaryPageHeader: thrift.New(header)}
}

func dataHeader(header format.DataPageHeaderV2) format.PageHeader {
	header.IsCompressed = thrift.New(false)
	return format.PageHeader{Type: format.DataPageV2, DataPageHeaderV2: thrift.New(header)}
}

// encoding returns that of the values in the column's data pages.
func (c *storedColumn) encoding() format.Encoding {
	switch {
	case c.distinct > 0:
		return format.RLEDictionary
	case c.ints == asPlain:
		return format.Plain
	case c.values == intValues:
		return format.DeltaBinaryPacked
	}
	return format.DeltaLengthByteArray
}

func (c *storedColumn) physicalType() format.Type {
	if c.values == intValues {
		return format.Int64
	}
	return format.ByteArray
}

// describeColumn completes a column's metadata. Text gets no bounds, which would copy values into the footer,
// and nor does a file too small to be worth skipping.
func describeColumn(meta *format.ColumnMetaData, c *storedColumn, ints Ints, size int64) {
	meta.Type = c.physicalType()
	meta.Codec = format.Uncompressed
	meta.TotalCompressedSize = size
	meta.TotalUncompressedSize = size
	meta.Encoding = []format.Encoding{c.encoding()}
	switch {
	case c.distinct > 0:
		meta.Encoding = append(meta.Encoding, format.Plain)
	case c.ints == zerosAsNull:
		meta.Encoding = append(meta.Encoding, format.RLE)
	case len(ints) > pageRows:
		meta.Statistics.MinValue = binary.LittleEndian.AppendUint64(nil, uint64(slices.Min(ints)))
		meta.Statistics.MaxValue = binary.LittleEndian.AppendUint64(nil, uint64(slices.Max(ints)))
	}
}

func footerOf(d *directory, chunks []format.ColumnChunk) *format.FileMetaData {
	// The delta encodings came with the second version of Parquet.
	const version = 2
	footer := &format.FileMetaData{Version: version, NumRows: int64(d.rows), CreatedBy: "tributary version 1"}
	footer.Schema = make([]format.SchemaElement, 1, 1+len(chunks))
	footer.Schema[0] = format.SchemaElement{Name: "rows", NumChildren: thrift.New(int32(len(chunks)))}
	group := format.RowGroup{Columns: chunks, NumRows: footer.NumRows}
	for i := range d.columns {
		footer.Schema = append(footer.Schema, d.columns[i].schemaElement())
		group.TotalByteSize += chunks[i].MetaData.TotalUncompressedSize
	}
	if d.rows > pageRows {
		footer.ColumnOrders = slices.Repeat([]format.ColumnOrder{*parquet.Int64Type.ColumnOrder()}, len(chunks))
	}
	if d.rows > 0 {
		footer.RowGroups = []format.RowGroup{group}
	}
	return footer
}

func (c *storedColumn) schemaElement() format.SchemaElement {
	element := format.SchemaElement{
		Name: c.name, Type: thrift.New(c.physicalType()), RepetitionType: thrift.New(format.Required),
	}
	if c.ints == zerosAsNull {
		element.RepetitionType = thrift.New(format.Optional)
	}
	if c.values == textValues {
		element.ConvertedType = thrift.New(deprecated.UTF8)
		element.LogicalType = format.LogicalType{Value: &format.StringType{}}
	}
	return element
}
