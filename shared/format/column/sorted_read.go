package column

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/parquet-go/parquet-go/encoding/delta"
)

// readAheadBytes makes reads few, and yet small enough to stay in a core's cache.
const readAheadBytes = 192 << 10

// sortedReader is one call's reading of a Sorted. Its buffers serve the next call too.
type sortedReader struct {
	file *Sorted
	// runs are the rows to read, of which each lies within a page. They have so many rows, in so many pages.
	runs        []run
	rows, pages int

	window           window
	page, dictionary pageBuffers
	// marks has those of each row, and dictionaryMarks those of a column's distinct values.
	marks, dictionaryMarks []Marks
}

// pageBuffers is the memory that a page is decoded into.
type pageBuffers struct {
	ints, nonZero Ints
	lengths       []int32
	text          Text
}

var sortedReaders = sync.Pool{New: func() any { return new(sortedReader) }}

func (s *Sorted) newReader() *sortedReader {
	r, _ := sortedReaders.Get().(*sortedReader)
	r.file = s
	r.runs = r.runs[:0]
	r.rows = 0
	r.pages = 0
	r.window.data = r.window.data[:0]
	return r
}

func (r *sortedReader) release() {
	r.file = nil
	r.page.text.Data = nil
	sortedReaders.Put(r)
}

// choose sets the runs to the rows with some keys, and returns each row's key. With nil it chooses all rows.
func (r *sortedReader) choose(keys []int64) (Ints, error) {
	if keys == nil {
		r.rows = r.file.rows
		r.pages = len(r.file.keys)
		for number := range r.pages {
			r.runs = append(r.runs, r.file.page(number))
		}
		return nil, nil
	}
	var found Ints
	for number, bounds := range r.file.keys {
		from, _ := slices.BinarySearch(keys, bounds[0])
		if from == len(keys) || keys[from] > bounds[1] {
			continue
		}
		page := r.file.page(number)
		stored, err := r.keysIn(number)
		if err != nil {
			return nil, err
		}
		earlier := len(r.runs)
		r.runs = appendRuns(r.runs, stored, page.from, keys[from:])
		for _, rows := range r.runs[earlier:] {
			found = append(found, stored[rows.from-page.from:rows.to-page.from]...)
		}
		r.pages += min(1, len(r.runs)-earlier)
	}
	r.rows = len(found)
	return found, nil
}

func (r *sortedReader) keysIn(number int) (Ints, error) {
	if r.file.columns[0].distinct == 0 {
		c, err := r.decoded(0, number)
		return c.Ints, err
	}
	var keys Column
	dictionary, err := r.decoded(0, len(r.file.keys))
	if err == nil {
		err = r.appendNumbered(&keys, dictionary, 0, []run{r.file.page(number)})
	}
	return keys.Ints, err
}

// read returns the chosen rows of the column at a position.
func (r *sortedReader) read(i int) (Column, error) {
	stored := &r.file.columns[i]
	var dictionary Column
	var err error
	if stored.distinct > 0 {
		dictionary, err = r.decoded(i, len(stored.pages))
	}
	if err != nil {
		return Column{}, err
	}
	c := Column{Name: stored.name, Binary: stored.values == binaryValues}
	switch {
	case stored.distinct == 1:
		c.repeat(dictionary, r.rows)
		return c, nil
	case stored.values == intValues:
		c.Ints = make(Ints, 0, r.rows)
	default:
		c.Text = NewText(r.rows, r.expectedBytes(stored))
	}
	for runs := r.runs; len(runs) > 0 && err == nil; {
		n := 1
		for n < len(runs) && runs[n].from/pageRows == runs[0].from/pageRows {
			n++
		}
		if stored.distinct > 0 {
			err = r.appendNumbered(&c, dictionary, i, runs[:n])
		} else {
			err = r.appendValues(&c, i, runs[:n])
		}
		runs = runs[n:]
	}
	return c, err
}

// expectedBytes returns the room that the chosen rows of a text column are likely to need.
func (r *sortedReader) expectedBytes(stored *storedColumn) int {
	// Some rows may be an eighth longer than the average.
	const margin = 8
	average := stored.textBytes * r.rows / max(1, r.file.rows)
	return min(stored.textBytes, average+average/margin) + shortWindow
}

// repeat makes the column so many rows of another's only value.
func (c *Column) repeat(one Column, rows int) {
	if one.Text == nil {
		c.Ints = slices.Repeat(one.Ints, rows)
		return
	}
	c.Text = Repeated(one.Text.At(0), rows)
}

// appendValues appends some runs of one page.
func (r *sortedReader) appendValues(c *Column, i int, runs []run) error {
	number := runs[0].from / pageRows
	values, err := r.decoded(i, number)
	if err != nil {
		return err
	}
	first := number * pageRows
	for _, rows := range runs {
		if c.Text != nil {
			c.Text.AppendRange(values.Text, rows.from-first, rows.to-first)
		} else {
			c.Ints = append(c.Ints, values.Ints[rows.from-first:rows.to-first]...)
		}
	}
	return nil
}

// appendNumbered is appendValues for a column with a dictionary.
func (r *sortedReader) appendNumbered(c *Column, dictionary Column, i int, runs []run) error {
	number := runs[0].from / pageRows
	page, err := r.fetch(i, r.file.columns[i].pages[number])
	if err != nil {
		return err
	}
	numbers, _ := unpack(page[1:], int(page[0]))
	first := number * pageRows
	for _, rows := range runs {
		if text := dictionary.Text; text != nil {
			// A value near the dictionary's end is copied as quickly as the others, if there is room beyond it.
			data := text.Data[:cap(text.Data)]
			for row := rows.from - first; row < rows.to-first; row++ {
				n := numbers.at(row)
				c.Text.AppendBytes(data, int(text.Offsets[n]), int(text.Offsets[n+1]))
			}
			continue
		}
		for row := rows.from - first; row < rows.to-first; row++ {
			c.Ints = append(c.Ints, dictionary.Ints[numbers.at(row)])
		}
	}
	return nil
}

// fetch returns the bytes of one of a column's pages, which last until the next call.
func (r *sortedReader) fetch(i int, page extent) ([]byte, error) {
	from := &r.file.tail
	if !from.holds(page) {
		from = &r.window
	}
	if !from.holds(page) {
		to := page.to
		if pages := r.file.columns[i].pages; 2*r.pages > len(pages) {
			to = max(to, min(page.from+readAheadBytes, pages[len(pages)-1].to))
		}
		if err := from.fill(r.file.source, page.from, to); err != nil {
			return nil, err
		}
	}
	data := from.bytes(page)
	if r.file.kept == nil && checksumOf(data) != page.checksum {
		return nil, errDamaged
	}
	return data, nil
}

// decoded returns the values of a column's page or, for the number after the last page, of its dictionary.
// Unless the file keeps them, they last until the next page or the next dictionary is decoded.
func (r *sortedReader) decoded(i, number int) (Column, error) {
	if r.file.kept == nil && number == len(r.file.keys) {
		return r.decode(i, number, &r.dictionary)
	}
	if r.file.kept == nil {
		return r.decode(i, number, &r.page)
	}
	kept := &r.file.kept[i][number]
	if c := kept.Load(); c != nil {
		return *c, nil
	}
	into := &pageBuffers{nonZero: r.page.nonZero, lengths: r.page.lengths}
	c, err := r.decode(i, number, into)
	r.page.nonZero = into.nonZero
	r.page.lengths = into.lengths
	into.nonZero = nil
	into.lengths = nil
	if err == nil && kept.CompareAndSwap(nil, new(c)) {
		size := c.size()
		if c.Text != nil && number < len(r.file.keys) {
			// Its data is part of the file.
			size -= cap(c.Text.Data)
		}
		r.file.keptBytes.Add(int64(size))
	}
	return c, err
}

func (r *sortedReader) decode(i, number int, into *pageBuffers) (Column, error) {
	stored := &r.file.columns[i]
	if number == len(stored.pages) {
		page, err := r.fetch(i, stored.dictionary)
		if err != nil {
			return Column{}, err
		}
		return into.decodeDictionary(page, stored), nil
	}
	page, err := r.fetch(i, stored.pages[number])
	switch {
	case err != nil:
		return Column{}, err
	case stored.values != intValues:
		return Column{Text: &into.text}, into.decodeText(page)
	case stored.ints == asPlain:
		into.decodePlain(page)
	case stored.ints == zerosAsNull:
		err = into.decodeWithZeros(page, r.file.page(number).len())
	default:
		into.ints, err = new(delta.BinaryPackedEncoding).DecodeInt64(into.ints, page)
	}
	return Column{Ints: into.ints}, err
}

func (b *pageBuffers) decodeDictionary(page []byte, stored *storedColumn) Column {
	if stored.values == intValues {
		b.decodePlain(page)
		return Column{Ints: b.ints}
	}
	b.text.Data = slices.Grow(b.text.Data[:0], len(page)+shortWindow)
	b.text.Offsets = append(slices.Grow(b.text.Offsets[:0], stored.distinct+1), 0)
	for at := 0; at < len(page); {
		from := at + 4
		at = from + int(binary.LittleEndian.Uint32(page[at:]))
		b.text.AppendBytes(page, from, at)
	}
	return Column{Text: &b.text}
}

func (b *pageBuffers) decodePlain(page []byte) {
	b.ints = b.ints[:0]
	for ; len(page) > 0; page = page[8:] {
		b.ints = append(b.ints, int64(binary.LittleEndian.Uint64(page)))
	}
}

// decodeText reads the lengths that start a page. The values end it, and are not copied.
func (b *pageBuffers) decodeText(page []byte) (err error) {
	b.lengths, err = new(delta.BinaryPackedEncoding).DecodeInt32(b.lengths, page)
	if err != nil {
		return err
	}
	b.text.Offsets = slices.Grow(b.text.Offsets[:0], len(b.lengths)+1)[:len(b.lengths)+1]
	b.text.Offsets[0] = 0
	ends := b.text.Offsets[1:]
	var end uint32
	for row, length := range b.lengths {
		end += uint32(length)
		ends[row] = end
	}
	b.text.Data = page[len(page)-int(end):]
	return nil
}

func (b *pageBuffers) decodeWithZeros(page []byte, rows int) (err error) {
	present, values := unpack(page, 1)
	b.nonZero, err = new(delta.BinaryPackedEncoding).DecodeInt64(b.nonZero, values)
	if err != nil {
		return err
	}
	b.ints = slices.Grow(b.ints[:0], rows)[:rows]
	if present.step == 0 {
		clear(b.ints[copy(b.ints, b.nonZero):])
		return nil
	}
	// The spare value lets every row be set without a branch.
	b.nonZero = append(b.nonZero, 0)
	ints := b.ints
	nonZero := b.nonZero
	next := 0
	for row := range ints {
		bit := int(present.data[uint(row)/8] >> (uint(row) % 8) & 1)
		ints[row] = nonZero[next] * int64(bit)
		next += bit
	}
	return nil
}
