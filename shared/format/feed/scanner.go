package feed

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
	"unsafe"
)

// errShort reports that a row runs past the end of the buffer.
var errShort = errors.New("the row is incomplete")

// cell locates a value in the buffer, without its qualifiers.
type cell struct {
	start, end int32
	// doubled is true if the value holds doubled qualifiers.
	doubled bool
}

// scanner splits text into rows and cells. encoding/csv does not serve: it
// knows only double quotes, and rewrites CRLF inside values.
type scanner struct {
	input
	qualifier byte
	delimiter byte
	widths    []int
	// stops marks the bytes that end an unquoted value.
	stops [256]bool

	// The current row, valid until the next call of next.
	cells   []cell
	raw     []byte
	rowLine int64
	// rowStart is where raw is in the buffer.
	rowStart int32
	// flaw says why the row is bad whatever the header is.
	flaw string
	// breaks counts the line ends inside the row's values.
	breaks int64
}

func (s *scanner) setDelimiter(delimiter byte) {
	s.delimiter = delimiter
	s.stops = [256]bool{'\r': true, '\n': true}
	s.stops[delimiter] = true
}

// next moves to the next row, reading as needed, or returns io.EOF.
func (s *scanner) next() error {
	for {
		err := s.scanRow()
		if !errors.Is(err, errShort) {
			return err
		}
		if len(s.buffer)-s.pos >= MaxRowBytes {
			return s.tooLong()
		}
		if err := s.fill(); err != nil {
			return err
		}
	}
}

func (s *scanner) tooLong() error {
	return &lineError{s.line, pastRowLimit + "; look for a quote that is never closed"}
}

// scanRow moves to the next row within the buffer.
func (s *scanner) scanRow() error {
	if s.pos == len(s.buffer) && s.ended {
		return io.EOF
	}
	s.cells = s.cells[:0]
	s.flaw = ""
	s.breaks = 0
	var end int
	var err error
	if s.widths != nil {
		end = s.scanFixed()
	} else if end, err = s.scanDelimited(); err != nil {
		return err
	}
	// One byte more must be in view to tell CR from CRLF.
	if end+1 >= len(s.buffer) && !s.ended {
		return errShort
	}
	if end-s.pos > MaxCellBytes && s.hasLongCell() {
		return s.tooLong()
	}
	if s.line > MaxLines {
		return tooManyLines(s.line)
	}
	s.raw = s.buffer[s.pos:end]
	s.rowLine = s.line
	s.rowStart = int32(s.pos)
	if end+1 < len(s.buffer) && s.buffer[end] == '\r' && s.buffer[end+1] == '\n' {
		end++
	}
	s.pos = min(end+1, len(s.buffer))
	s.line += s.breaks + 1
	return nil
}

func (s *scanner) hasLongCell() bool {
	for _, c := range s.cells {
		if c.end-c.start > MaxCellBytes {
			return true
		}
	}
	return false
}

// scanDelimited finds the row's cells, and returns where the row ends.
func (s *scanner) scanDelimited() (int, error) {
	// Local copies stay in registers.
	buffer, stops, cells := s.buffer, &s.stops, s.cells
	for i := s.pos; ; i++ {
		start := i
		for i < len(buffer) && buffer[i] == ' ' {
			i++
		}
		switch {
		case i+2 < len(buffer) && buffer[i] == s.qualifier && buffer[i+1] == s.qualifier && buffer[i+2] == s.delimiter:
			// Most cells of a wide file that quotes everything are empty.
			cells = append(cells, cell{start: int32(i + 1), end: int32(i + 1)})
			i += 2
		case i < len(buffer) && buffer[i] == s.qualifier:
			c, end, err := s.scanQuoted(i + 1)
			if err != nil {
				return 0, err
			}
			cells = append(cells, c)
			i = end
		default:
			for i < len(buffer) && !stops[buffer[i]] {
				i++
			}
			cells = append(cells, cell{start: int32(start), end: int32(i)})
		}
		if i == len(buffer) || buffer[i] != s.delimiter {
			s.cells = cells
			return i, nil
		}
		if len(cells) >= MaxColumns {
			return 0, &lineError{s.line, fmt.Sprintf("the row has more than %d columns", MaxColumns)}
		}
	}
}

// scanQuoted reads a value from just after its opening qualifier. It returns
// the position of the delimiter or line end that follows.
func (s *scanner) scanQuoted(start int) (c cell, end int, err error) {
	buffer := s.buffer
	opened := s.line + s.breaks
	for end = start; ; end += 2 {
		n := bytes.IndexByte(buffer[end:], s.qualifier)
		if n < 0 {
			if !s.ended {
				return c, 0, errShort
			}
			return c, 0, &lineError{opened, "a quote is never closed; the file may be cut off"}
		}
		end += n
		if end+1 == len(buffer) || buffer[end+1] != s.qualifier {
			break
		}
		c.doubled = true
	}
	c.start, c.end = int32(start), int32(end)
	var breaks int64
	for _, b := range buffer[start:end] {
		if b <= '\r' {
			breaks = countLines(buffer[start:end])
			break
		}
	}
	s.breaks += breaks
	for end++; end < len(buffer) && !s.stops[buffer[end]]; end++ {
		if buffer[end] == ' ' {
			continue
		}
		if breaks > 0 {
			// The quote that seemed to close it opens a value of a later row.
			return c, 0, &lineError{opened, "a quote is never closed, or a quote inside the value is not doubled"}
		}
		s.flaw = "text follows a closing quote; a quote inside a quoted value must be doubled"
	}
	return c, end, nil
}

// scanFixed cuts a line by character counts, and returns where it ends.
func (s *scanner) scanFixed() int {
	end := len(s.buffer)
	if n := lineEnd(s.buffer[s.pos:]); n >= 0 {
		end = s.pos + n
	}
	i := s.pos
	for _, width := range s.widths {
		start := i
		for ; width > 0 && i < end; width-- {
			_, size := utf8.DecodeRune(s.buffer[i:end])
			i += size
		}
		padded := s.buffer[start:i]
		start += len(padded) - len(bytes.TrimLeft(padded, " "))
		s.cells = append(s.cells, cell{start: int32(start), end: int32(start + len(bytes.Trim(padded, " ")))})
	}
	if Trim(view(s.buffer[i:end])) != "" {
		s.flaw = "the line is longer than the widths add up to"
	}
	return end
}

// appendCell appends a cell's value to dst.
func (s *scanner) appendCell(dst []byte, c cell) []byte {
	value := s.buffer[c.start:c.end]
	for c.doubled {
		i := bytes.IndexByte(value, s.qualifier)
		if i < 0 {
			break
		}
		dst = append(dst, value[:i+1]...)
		value = value[i+2:]
	}
	return append(dst, value...)
}

// values returns a copy of the row's values, trimmed.
func (s *scanner) values() []string {
	values := make([]string, len(s.cells))
	for i, c := range s.cells {
		values[i] = Trim(string(s.appendCell(nil, c)))
	}
	return values
}

// blankFrom reports whether the row has no value from the given cell on.
func (s *scanner) blankFrom(first int) bool {
	for _, c := range s.cells[first:] {
		if Trim(view(s.buffer[c.start:c.end])) != "" {
			return false
		}
	}
	return true
}

// view returns bytes as a string that lasts only as long as they stay the same.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
