package table

import (
	"slices"
	"sync"

	"github.com/tributary-mdm/tributary/shared/format/column"
)

// MaxValues is how many children, or parts of a multi-valued field, of one row are compared.
const MaxValues = 64

// Children is one child object's rows. Those of row i are Offsets[i] up to Offsets[i+1].
type Children struct {
	Batch   *column.Batch
	Offsets []int32
}

// Chunk is some rows of a batch, with their children by object name.
type Chunk struct {
	Entity   *column.Batch
	Children map[string]Children
	Rows     []int32
}

// Builder makes a Table from chunks.
type Builder struct {
	country      string
	fields       []Field
	dictionaries []*dictionary
	// chunks holds each chunk's cells by field; nil where a field has no values.
	chunks [][][]uint32
	sizes  []int
	lists  [][]uint32
}

// NewBuilder returns an empty Builder. Unless distinct, equal values may get
// different ids, which is quicker where only their text is wanted.
func NewBuilder(country string, fields []Field, distinct bool) *Builder {
	b := &Builder{country: country, fields: fields, lists: make([][]uint32, len(fields))}
	for _, f := range fields {
		for len(b.dictionaries) <= f.Dictionary {
			b.dictionaries = append(b.dictionaries, newDictionary(distinct))
		}
	}
	return b
}

// Add returns the tasks that add a chunk. They may run at the same time, and
// must all end before the next call. The longest come first, so that they end together.
func (b *Builder) Add(chunk Chunk) []func() {
	cells := make([][]uint32, len(b.fields))
	b.chunks = append(b.chunks, cells)
	b.sizes = append(b.sizes, len(chunk.Rows))
	order := make([]int, len(b.dictionaries))
	for d := range order {
		order[d] = d
	}
	slices.SortStableFunc(order, func(x, y int) int { return b.dictionaries[y].work - b.dictionaries[x].work })
	tasks := make([]func(), len(order))
	for at, d := range order {
		dictionary := b.dictionaries[d]
		tasks[at] = func() {
			dictionary.work = 0
			for i, field := range b.fields {
				if field.Dictionary == d {
					e := encoder{Field: field, dictionary: dictionary, lists: b.lists[i]}
					e.normaliser.Country = b.country
					cells[i] = e.cells(chunk)
					b.lists[i] = e.lists
				}
			}
		}
	}
	return tasks
}

// Table returns the rows added, and uses up the Builder.
func (b *Builder) Table() *Table {
	t := &Table{Fields: b.fields, lists: b.lists, columns: make([]int, len(b.fields))}
	for i := range b.fields {
		t.columns[i] = -1
		if slices.ContainsFunc(b.chunks, func(cells [][]uint32) bool { return cells[i] != nil }) {
			t.columns[i] = t.width
			t.width++
		}
	}
	for _, d := range b.dictionaries {
		t.texts = append(t.texts, *d.texts)
	}
	for _, size := range b.sizes {
		t.Rows += size
	}
	t.Whole = t.Rows
	chunks, sizes := b.chunks, b.sizes
	*b = Builder{}
	t.Reclaim()
	t.cells = make([]uint32, t.Rows*t.width)
	var workers sync.WaitGroup
	rest := t.cells
	for c, chunk := range chunks {
		into := rest[:sizes[c]*t.width]
		workers.Go(func() { t.interleave(into, chunk, sizes[c]) })
		rest, chunks[c] = rest[len(into):], nil
	}
	workers.Wait()
	return t
}

// interleave lays out a chunk's cells by row, a few rows at a time so that they stay in the processor's cache.
func (t *Table) interleave(into []uint32, fields [][]uint32, rows int) {
	const run = 256
	for from := 0; from < rows; from += run {
		for i, cells := range fields {
			if cells == nil {
				continue
			}
			place := into[from*t.width+t.columns[i]:]
			for row, cell := range cells[from:min(rows, from+run)] {
				place[row*t.width] = cell
			}
		}
	}
}
