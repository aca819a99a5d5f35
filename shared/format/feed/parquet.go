package feed

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/format/column"
)

const (
	// parquetStep is how many rows are read between looks at a chunk's size.
	parquetStep = 8192
	// parquetBuffer is each column's share of the file in memory. It keeps the reads of a remote file few.
	parquetBuffer = 512 << 10
	// MaxParquetExpansion is how many times its size a Parquet file's text may be, besides
	// maxColumnBytes. A value that every row repeats takes next to no room in the file.
	MaxParquetExpansion = 2_000
	// maxColumnBytes bounds one column's text in a chunk.
	maxColumnBytes = 256 << 20
)

// parquetRows reads a Parquet file. A field of a group is the column outer.inner, and a list's values are joined.
type parquetRows struct {
	*Reader
	// columns has one for each name in Header.
	columns []*parquetColumn
	// done counts the rows that have been read, of total.
	done, total int64
	// groupRows counts the rows of each row group that has any.
	groupRows []int64
	// allowance is how much more text the file may give.
	allowance int64
}

func readParquet(f source, options Options, visit func(*Reader) error) error {
	p := &parquetRows{Reader: &Reader{Name: f.name}}
	p.rows = p
	if err := p.open(f, options); err != nil {
		return fmt.Errorf("%s cannot be read as a Parquet file: %w", f.name, err)
	}
	defer func() {
		for _, c := range p.columns {
			c.close()
		}
	}()
	err := p.setHeader(0, p.Header, options)
	if err == nil {
		err = p.chooseColumns(options, "")
	}
	if err != nil {
		return inFile(f.name, err)
	}
	return visit(p.Reader)
}

// recoverDamage turns a panic into an error, since the library trusts the offsets and lengths in a file.
func recoverDamage(err *error) {
	if recover() != nil {
		*err = errors.New("the file is damaged")
	}
}

func (p *parquetRows) open(f source, options Options) (err error) {
	defer recoverDamage(&err)
	content, size, err := f.whole()
	if err != nil {
		return err
	}
	file, err := parquet.OpenFile(content, size,
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(parquetBuffer))
	if err != nil {
		return err
	}
	for _, group := range file.RowGroups() {
		p.total += group.NumRows()
		if group.NumRows() > 0 {
			p.groupRows = append(p.groupRows, group.NumRows())
		}
	}
	p.allowance = maxColumnBytes + MaxParquetExpansion*size
	for _, field := range file.Root().Columns() {
		p.addColumns(file, field, []string{field.Name()}, options)
	}
	switch {
	case p.total > MaxLines:
		return fmt.Errorf("it has more than %d rows; split it", MaxLines)
	case len(p.columns) == 0 || len(p.columns) > MaxColumns:
		return fmt.Errorf("it must have 1 to %d columns, not %d", MaxColumns, len(p.columns))
	}
	return nil
}

// addColumns adds the leaves below a field, which has a path of names.
func (p *parquetRows) addColumns(file *parquet.File, field *parquet.Column, path []string, options Options) {
	if field.Leaf() {
		p.Header = append(p.Header, Trim(strings.Join(path, ".")))
		p.columns = append(p.columns, newParquetColumn(file, field, options.listSeparator()))
		return
	}
	children := field.Columns()
	// A list wraps its element in two levels whose names say nothing.
	if _, isList := logicalType(field).(*format.ListType); isList && len(children) == 1 {
		element := children[0]
		if len(element.Columns()) == 1 {
			element = element.Columns()[0]
		}
		p.addColumns(file, element, path, options)
		return
	}
	// So does a map, in one level above its key and value.
	if _, isMap := logicalType(field).(*format.MapType); isMap && len(children) == 1 {
		children = children[0].Columns()
	}
	for _, child := range children {
		p.addColumns(file, child, append(path[:len(path):len(path)], child.Name()), options)
	}
}

func (p *parquetRows) nextChunk() (func() Chunk, error) {
	rows := int(min(column.BatchRows, p.total-p.done))
	chunk := Chunk{Good: &column.Batch{}, Lines: make(column.Ints, 0, rows)}
	finish := func() Chunk { return chunk }
	for i, position := range p.kept {
		chunk.Good.AddText(p.Columns[i], p.columns[position].newText(rows))
		if p.columns[position].hasFractions {
			chunk.Fractions = append(chunk.Fractions, p.Columns[i])
		}
	}
	size := 0
	for chunk.Good.Rows < rows && size < chunkBytes {
		step := min(parquetStep, rows-chunk.Good.Rows)
		err := parallel.Each(context.Background(), len(p.kept), func(_ context.Context, i int) error {
			return p.readColumn(p.kept[i], chunk.Good.Columns[i].Text, step)
		})
		if err != nil {
			return finish, err
		}
		for range step {
			p.done++
			chunk.Lines = append(chunk.Lines, p.done)
		}
		chunk.Good.Rows += step
		size = 0
		for _, c := range chunk.Good.Columns {
			size += c.Text.Bytes() + chunk.Good.Rows
		}
	}
	p.allowance -= int64(size)
	switch {
	case p.allowance < 0:
		return finish, errParquetExpansion
	case p.done >= p.total:
		return finish, io.EOF
	}
	return finish, nil
}

var errParquetExpansion = fmt.Errorf("the file expands to more than %d times its size, "+
	"or %d MiB in a column of %d rows",
	MaxParquetExpansion, maxColumnBytes>>20, parquetStep)

func (p *parquetRows) readColumn(position int, text *column.Text, rows int) error {
	if err := p.columns[position].read(text, rows); err != nil {
		return fmt.Errorf("rows %d to %d, column %s: %w", p.done+1, p.done+int64(rows), Excerpt(p.Header[position]), err)
	}
	return nil
}

func (p *parquetRows) place() place { return place{Line: p.done + 1} }

// seek passes whole row groups unread, and reads its way into the last.
func (p *parquetRows) seek(to place) error {
	for _, rows := range p.groupRows {
		if p.done+rows >= to.Line {
			break
		}
		p.done += rows
		for _, c := range p.columns {
			c.chunks = c.chunks[1:]
		}
	}
	for p.done+1 < to.Line {
		step := int(min(parquetStep, to.Line-p.done-1))
		for _, position := range p.kept {
			if err := p.readColumn(position, p.columns[position].newText(step), step); err != nil {
				return err
			}
		}
		p.done += int64(step)
	}
	return nil
}

func (p *parquetRows) rowText(line int64) (string, error) {
	values := make([]string, len(p.columns))
	for p.done < line {
		step := int(min(parquetStep, line-p.done))
		for i, c := range p.columns {
			text := column.NewText(step, 0)
			// A column that cannot be text was not loaded either.
			if c.failed == nil && c.read(text, step) == nil {
				values[i] = text.At(step - 1)
			} else if !errors.Is(c.failed, errNotText) {
				return "", c.failed
			}
		}
		p.done += int64(step)
	}
	return csvText(values), nil
}
