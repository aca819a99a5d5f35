package feed

import (
	"bytes"

	"github.com/tributary-mdm/tributary/shared/format/column"
)

// scanned is a chunk whose values are still in rows.
type scanned struct {
	Chunk
	good, bad, shifted scannedRows
}

// scannedRows is the text of some rows, and where in it each of their kept values is.
type scannedRows struct {
	text   []byte
	values []extent
	count  int
}

type extent struct{ from, to int32 }

// nextChunk only scans, since that alone must be done in sequence.
func (d *delimited) nextChunk() (func() Chunk, error) {
	d.buffers[0], d.buffers[1] = d.buffers[1], d.buffers[0]
	c := d.buffers[0]
	return func() Chunk { return c.layOut(d.Columns) }, d.scanChunk(c)
}

func (d *delimited) scanChunk(c *scanned) error {
	s := &d.scanner
	c.Chunk = Chunk{Lines: make(column.Ints, 0, c.good.count)}
	c.good = scannedRows{text: c.good.text[:0], values: c.good.values[:0]}
	c.bad = scannedRows{}
	c.shifted = scannedRows{}
	var broken brokenRow
	for size := 0; (c.good.count+c.bad.count < column.BatchRows || broken.cells > 0) && size < chunkBytes; {
		if err := s.next(); err != nil {
			return err
		}
		if (s.flaw == "" && s.blankFrom(0)) || (d.rawHeader != nil && bytes.Equal(s.raw, d.rawHeader)) {
			continue
		}
		size += len(s.raw) + len(d.kept)
		reason := d.misfit()
		if reason == "" {
			c.good.add(s, s.cells, d.kept)
			c.Lines = append(c.Lines, s.rowLine)
			broken.cells = 0
			continue
		}
		if c.Reasons == nil {
			c.Reasons = &column.Text{}
		}
		broken = d.addShifted(c, broken)
		c.bad.add(s, d.shiftedCells(0), d.kept)
		c.BadLines = append(c.BadLines, s.rowLine)
		c.Reasons.Append(reason)
	}
	return nil
}

// add adds the scanner's row, as some of its cells.
func (rows *scannedRows) add(s *scanner, cells []cell, kept []int) {
	shift := int32(len(rows.text)) - s.rowStart
	rows.text = append(rows.text, s.raw...)
	rows.count++
	for _, position := range kept {
		c := cells[position]
		value := extent{c.start + shift, c.end + shift}
		if c.doubled {
			value.from = int32(len(rows.text))
			rows.text = s.appendCell(rows.text, c)
			value.to = int32(len(rows.text))
		}
		rows.values = append(rows.values, value)
	}
}

// layOut copies the values into columns.
func (c *scanned) layOut(names []string) Chunk {
	chunk := c.Chunk
	chunk.Good = c.good.batch(names)
	if c.bad.count > 0 {
		chunk.Bad = c.bad.batch(names)
	}
	if c.shifted.count > 0 {
		chunk.Shifted = c.shifted.batch(names)
	}
	return chunk
}

func (rows *scannedRows) batch(names []string) *column.Batch {
	batch := &column.Batch{Rows: rows.count}
	sizes := make([]int, len(names))
	for row := range rows.count {
		for i, value := range rows.values[row*len(names):][:len(names)] {
			sizes[i] += int(value.to - value.from)
		}
	}
	for i, name := range names {
		batch.AddText(name, column.NewText(rows.count, sizes[i]))
	}
	for row := range rows.count {
		for i, value := range rows.values[row*len(names):][:len(names)] {
			batch.Columns[i].Text.AppendBytes(rows.text, int(value.from), int(value.to))
		}
	}
	return batch
}
