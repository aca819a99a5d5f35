package column

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// footerGuess is how much of a file's end is fetched in the hope of getting
// the whole footer in one read.
const footerGuess = 16 << 10

// valuesPerRead is how many values the library hands over at a time.
const valuesPerRead = 256

// Parquet is an open Parquet file of flat text and int64 columns. It is
// safe for concurrent use.
type Parquet struct {
	file   *parquet.File
	source *spanReader
	names  []string
}

// OpenParquet reads a file's footer.
func OpenParquet(r io.ReaderAt, size int64) (*Parquet, error) {
	source := &spanReader{source: r, footer: span{max(0, size-footerGuess), size, new([]byte)}}
	if err := source.fill(source.footer); err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(source, size,
		parquet.SkipMagicBytes(true), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	p := &Parquet{file: file, source: source}
	for _, c := range file.Root().Columns() {
		p.names = append(p.names, c.Name())
	}
	return p, nil
}

// Names returns the file's column names in order.
func (p *Parquet) Names() []string { return slices.Clone(p.names) }

// Rows returns the number of rows in the file.
func (p *Parquet) Rows() int64 { return p.file.NumRows() }

// Groups returns the number of row groups.
func (p *Parquet) Groups() int { return len(p.file.RowGroups()) }

// GroupRows returns the number of rows in one of them.
func (p *Parquet) GroupRows(group int) int { return int(p.file.RowGroups()[group].NumRows()) }

// Read returns one row group, with the columns that want accepts, or all of
// them if it is nil. NULL reads as blank or zero.
func (p *Parquet) Read(group int, want func(name string) bool) (*Batch, error) {
	batch := &Batch{Rows: int(p.file.RowGroups()[group].NumRows()), Columns: make([]Column, 0, len(p.names))}
	var wanted []int
	for i, name := range p.names {
		if want == nil || want(name) {
			wanted = append(wanted, i)
		}
	}
	err := p.source.with(p.spans(group, wanted), func() error {
		for _, i := range wanted {
			c, err := p.readColumn(group, i, batch.Rows)
			if err != nil {
				return fmt.Errorf("column %s: %w", p.names[i], err)
			}
			c.Name = p.names[i]
			batch.Columns = append(batch.Columns, c)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return batch, nil
}

// spans returns the bytes of the wanted columns.
func (p *Parquet) spans(group int, wanted []int) []span {
	spans := make([]span, len(wanted))
	for at, i := range wanted {
		meta := &p.file.Metadata().RowGroups[group].Columns[i].MetaData
		from := meta.DataPageOffset
		if meta.DictionaryPageOffset != 0 {
			from = meta.DictionaryPageOffset
		}
		spans[at] = span{from: from, to: from + meta.TotalCompressedSize}
	}
	return spans
}

// ReadAll returns every row group as one batch.
func (p *Parquet) ReadAll(want func(name string) bool) (*Batch, error) {
	if p.Groups() == 0 {
		empty := &Batch{}
		for _, name := range p.Names() {
			if want == nil || want(name) {
				empty.AddText(name, nil)
			}
		}
		return empty, nil
	}
	batches := make([]*Batch, p.Groups())
	for i := range batches {
		var err error
		batches[i], err = p.Read(i, want)
		if err != nil {
			return nil, err
		}
	}
	return Concat(batches...), nil
}

// readColumn returns the column at a position, which has so many rows.
func (p *Parquet) readColumn(group, i, rows int) (c Column, err error) {
	chunk := p.file.RowGroups()[group].ColumnChunks()[i]
	switch columnType := chunk.Type(); columnType.Kind() {
	case parquet.Int64:
		c.Ints = make(Ints, 0, rows)
	case parquet.ByteArray:
		c.Text = NewText(rows, int(p.file.Metadata().RowGroups[group].Columns[i].MetaData.TotalUncompressedSize))
		c.Binary = columnType.LogicalType() == nil
	default:
		return c, fmt.Errorf("type %s is neither text nor int64", columnType.Kind())
	}
	pages := chunk.Pages()
	defer func() { err = errors.Join(err, pages.Close()) }()
	for c.Text.Len()+len(c.Ints) < rows {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return c, err
		}
		if c.Text != nil {
			c.Text.AppendRange(textOf(page), 0, int(page.NumValues()))
		} else {
			c.Ints = append(c.Ints, intsOf(page)...)
		}
		parquet.Release(page)
	}
	return c, nil
}

// textOf returns a page's values, which may share its memory. Page.Data has them as Parquet encodes them:
// without the nulls, and as indexes if the page has a dictionary.
func textOf(page parquet.Page) *Text {
	var indexes []int32
	values := &Text{}
	data := page.Data()
	if dictionary := page.Dictionary(); dictionary != nil {
		indexes = data.Int32()
		data = dictionary.Page().Data()
	}
	values.Data, values.Offsets = data.ByteArray()
	if indexes == nil && page.NumNulls() == 0 {
		return values
	}
	rows := int(page.NumValues())
	t := NewText(rows, len(values.Data))
	levels := page.DefinitionLevels()
	next := 0
	for row := range rows {
		switch {
		case len(levels) > 0 && levels[row] == 0:
			t.EndValue()
			continue
		case indexes != nil:
			t.Append(values.At(int(indexes[next])))
		default:
			t.Append(values.At(next))
		}
		next++
	}
	return t
}

// intsOf returns a page's values, which may share its memory.
func intsOf(page parquet.Page) Ints {
	if data := page.Data(); page.Dictionary() == nil && page.NumNulls() == 0 {
		return data.Int64()
	}
	c := make(Ints, 0, page.NumValues())
	values := make([]parquet.Value, valuesPerRead)
	reader := page.Values()
	for {
		// A page in memory can only fail by ending.
		n, err := reader.ReadValues(values)
		for _, v := range values[:n] {
			c = append(c, v.Int64())
		}
		if err != nil {
			return c
		}
	}
}
