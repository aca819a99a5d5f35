package column

import (
	"encoding/binary"
	"errors"

	"github.com/zeebo/xxh3"
)

// pageRows is how many rows WriteSorted puts in a page. Fewer would make one row
// quicker to read, and whole files larger and slower.
const pageRows = 2048

const (
	// directoryMark ends a directory. Its digit rises with any change to the directory or the encodings.
	directoryMark = "TRB1"
	// directoryEnd is the size of what follows a directory: its length, its checksum and the mark.
	directoryEnd = 4 + 4 + len(directoryMark)
)

var errDamaged = errors.New("the file is damaged: restore it from a backup")

// directory says where a sorted file's pages are. It lies just before the footer, where other readers of Parquet
// never look, and repeats what little of the footer and the page headers a reader needs. Those are far slower to parse.
type directory struct {
	rows int
	// keys has the first and the last key of each page.
	keys    [][2]int64
	columns []storedColumn
}

// valueType is what a stored column holds.
type valueType uint8

const (
	intValues valueType = iota
	textValues
	binaryValues
)

// intLayout is how a page holds integers, unless they have a dictionary.
type intLayout uint8

const (
	asDeltas intLayout = iota
	// zerosAsNull starts with a bit for each row, and has the deltas of the values that are not zero.
	zerosAsNull
	// asPlain has eight bytes for each.
	asPlain
)

// storedColumn is one column's place in the file.
type storedColumn struct {
	name   string
	values valueType
	ints   intLayout
	// textBytes is the total length of the values, if they are not integers.
	textBytes int
	// distinct counts the values of the dictionary. It is 0 if the pages hold values, and not their numbers.
	distinct   int
	dictionary extent
	pages      []extent
}

// extent is the bytes of a page, without its header.
type extent struct {
	from, to int64
	checksum uint32
}

func checksumOf(data []byte) uint32 { return uint32(xxh3.Hash(data)) }

// page returns the rows of a page.
func (d *directory) page(number int) run {
	return run{from: number * pageRows, to: min(d.rows, (number+1)*pageRows)}
}

func pagesFor(rows int) int { return (rows + pageRows - 1) / pageRows }

// appendTo encodes the directory. Numbers are varints, and each extent starts from the end of the one before.
func (d *directory) appendTo(file []byte) []byte {
	start := len(file)
	put := func(numbers ...int64) {
		for _, n := range numbers {
			file = binary.AppendVarint(file, n)
		}
	}
	var end int64
	putExtent := func(e extent) {
		put(e.from-end, e.to-e.from)
		file = binary.LittleEndian.AppendUint32(file, e.checksum)
		end = e.to
	}
	put(int64(d.rows), int64(len(d.columns)))
	for _, keys := range d.keys {
		put(keys[0], keys[1])
	}
	for _, c := range d.columns {
		put(int64(len(c.name)))
		file = append(file, c.name...)
		put(int64(c.values), int64(c.ints), int64(c.textBytes), int64(c.distinct))
		if c.distinct > 0 {
			putExtent(c.dictionary)
		}
		for _, page := range c.pages {
			putExtent(page)
		}
	}
	encoded := file[start:]
	file = binary.LittleEndian.AppendUint32(file, uint32(len(encoded)))
	file = binary.LittleEndian.AppendUint32(file, checksumOf(encoded))
	return append(file, directoryMark...)
}

// directoryParser reads what appendTo wrote, once its checksum has been found right.
type directoryParser struct {
	rest []byte
	// end is that of the last extent.
	end int64
}

func parseDirectory(encoded []byte) directory {
	p := directoryParser{rest: encoded}
	d := directory{rows: int(p.number())}
	d.columns = make([]storedColumn, p.number())
	d.keys = make([][2]int64, pagesFor(d.rows))
	for i := range d.keys {
		d.keys[i] = [2]int64{p.number(), p.number()}
	}
	pages := make([]extent, len(d.columns)*len(d.keys))
	for i := range d.columns {
		c := &d.columns[i]
		c.name = string(p.bytes(int(p.number())))
		c.values = valueType(p.number())
		c.ints = intLayout(p.number())
		c.textBytes = int(p.number())
		c.distinct = int(p.number())
		if c.distinct > 0 {
			c.dictionary = p.extent()
		}
		c.pages = pages[i*len(d.keys):][:len(d.keys)]
		for number := range c.pages {
			c.pages[number] = p.extent()
		}
	}
	return d
}

func (p *directoryParser) number() int64 {
	n, size := binary.Varint(p.rest)
	p.rest = p.rest[size:]
	return n
}

func (p *directoryParser) bytes(n int) []byte {
	taken := p.rest[:n]
	p.rest = p.rest[n:]
	return taken
}

func (p *directoryParser) extent() extent {
	from := p.end + p.number()
	p.end = from + p.number()
	return extent{from: from, to: p.end, checksum: binary.LittleEndian.Uint32(p.bytes(4))}
}
