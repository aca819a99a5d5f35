package feed

const (
	// maxStray is how many of a row's stray delimiters are tried one at a time. More are tried only all together.
	maxStray = 4
	// maxLost is how many delimiters a row may have lost. A shorter one has been cut off, and its cells are in place.
	maxLost = 2
)

// brokenRow is the short lines just read, which may be one row with a line break in a value that has no quotes.
type brokenRow struct {
	// first is the first line's position among the chunk's bad rows.
	first int
	// cells counts the values of all the lines. It is 0 if the last line was not short.
	cells int
}

// addShifted adds the other ways to read the current row, which does not fit the header.
func (d *delimited) addShifted(c *scanned, broken brokenRow) brokenRow {
	add := func(badRow, shift int) {
		c.shifted.add(&d.scanner, d.shiftedCells(shift), d.kept)
		c.ShiftedRows = append(c.ShiftedRows, int64(badRow))
	}
	surplus := d.surplus()
	for shift := 1; shift <= surplus; shift++ {
		if shift <= maxStray || shift == surplus {
			add(c.bad.count, shift)
		}
	}
	if surplus >= 0 {
		return brokenRow{}
	}
	for shift := surplus; shift < 0 && surplus >= -maxLost; shift++ {
		add(c.bad.count, shift)
	}
	// The value with the line break is a cell of both lines.
	cells := len(d.scanner.cells)
	joined := broken.cells + cells - 1
	if broken.cells == 0 || joined > max(len(d.Header), d.usualCells) {
		return brokenRow{first: c.bad.count, cells: cells}
	}
	add(broken.first, 1-broken.cells)
	return brokenRow{first: broken.first, cells: joined}
}

// surplus counts the current row's stray delimiters, and is negative if it lacks some.
// Those that end every row of the file are not stray.
func (d *delimited) surplus() int {
	cells := len(d.scanner.cells)
	trailing := max(d.headerCells, d.usualCells) - len(d.Header)
	if trailing > 0 && cells > len(d.Header)+trailing && d.scanner.blankFrom(cells-trailing) {
		cells -= trailing
	}
	return cells - len(d.Header)
}

// shiftedCells returns a cell of the current row for each column: the one so many places to its right, or a blank.
func (d *delimited) shiftedCells(shift int) []cell {
	s := &d.scanner
	cells := make([]cell, len(d.Header))
	for i := range cells {
		cells[i] = cell{start: s.rowStart, end: s.rowStart}
		if at := i + shift; at >= 0 && at < len(s.cells) {
			cells[i] = s.cells[at]
		}
	}
	return cells
}
