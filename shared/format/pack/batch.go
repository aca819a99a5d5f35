package pack

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/tributary-mdm/tributary/shared/format/column"
)

// stride is how many bytes the row loop copies at once. Copying a fixed size
// and then stepping back over the excess beats a call per short value.
const stride = 32

// cellKind says how the row loop writes a column.
type cellKind uint8

const (
	verbatim cellKind = iota // text that needs no escaping
	escaped
	integer
	lineEnd // no column: only the literal that ends the line
)

// step writes a literal, then one column's cell. Delimiters and whole runs of
// blank or constant columns are folded into the literals.
type step struct {
	literal []byte
	kind    cellKind
	text    *column.Text
	ints    column.Ints
	digits  digitCache
}

// lines encodes the rows of one batch.
type lines struct {
	format Format
	steps  []step
	// fixed bounds the bytes of a line other than its text values.
	fixed int
}

func (f Format) lines(b *column.Batch) *lines {
	l := &lines{format: f}
	var literal []byte
	for i, c := range b.Columns {
		if i > 0 {
			literal = append(literal, f.delimiter())
		}
		switch {
		case c.Ints != nil:
			l.add(step{literal: literal, kind: integer, ints: c.Ints})
		case c.Text.Constant():
			if !c.Text.Blank() {
				literal = f.appendCell(literal, c.Text.At(0))
			}
			continue
		case f.Spreadsheet || bytes.IndexByte(c.Text.Data, f.qualifier()) >= 0:
			l.add(step{literal: literal, kind: escaped, text: c.Text})
		default:
			l.add(step{literal: literal, kind: verbatim, text: c.Text})
		}
		literal = nil
	}
	l.add(step{literal: append(literal, '\n'), kind: lineEnd})
	return l
}

func (l *lines) add(s step) {
	const longestInteger = len(`"-9223372036854775808"`)
	s.literal = slices.Grow(s.literal, stride)
	l.fixed += len(s.literal) + longestInteger
	l.steps = append(l.steps, s)
}

// bound returns a size that rows [from, to) cannot exceed.
func (l *lines) bound(from, to int) int {
	size := (to-from)*l.fixed + stride
	for _, s := range l.steps {
		if s.text != nil {
			size += 2 * int(s.text.Offsets[to]-s.text.Offsets[from])
		}
	}
	return size
}

// appendRows appends rows [from, to).
func (l *lines) appendRows(dst []byte, from, to int) []byte {
	dst = slices.Grow(dst, l.bound(from, to))
	out := dst[:cap(dst)]
	at := len(dst)
	qualifier := l.format.qualifier()
	for row := from; row < to; row++ {
		start := at
		for i := range l.steps {
			s := &l.steps[i]
			at = put(out, at, s.literal[:cap(s.literal)], len(s.literal))
			switch s.kind {
			case verbatim:
				if begin, end := s.text.Offsets[row], s.text.Offsets[row+1]; begin < end {
					out[at] = qualifier
					at = put(out, at+1, s.text.Data[begin:], int(end-begin))
					out[at] = qualifier
					at++
				}
			case escaped:
				at = len(l.format.appendCell(out[:at], s.text.At(row)))
			case integer:
				out[at] = qualifier
				at = s.digits.put(out, at+1, s.ints[row])
				out[at] = qualifier
				at++
			case lineEnd:
			}
		}
		if at == start+1 {
			// The line is empty, and AppendRow knows how to keep it from being skipped.
			at = len(l.format.AppendRow(out[:start], ""))
		}
	}
	return out[:at]
}

// put copies the first n bytes of src to out[at:] and returns where they end.
// It may overwrite up to stride bytes from at.
func put(out []byte, at int, src []byte, n int) int {
	if n <= stride && len(src) >= stride {
		*(*[stride]byte)(out[at:]) = [stride]byte(src)
	} else {
		copy(out[at:], src[:n])
	}
	return at + n
}

// digitCache formats integers. Neighbouring VIDs differ only in their last
// digits, so it keeps the text of the rest.
type digitCache struct {
	hundreds int64
	length   int
	text     [stride]byte
}

func (d *digitCache) put(out []byte, at int, value int64) int {
	hundreds := value / 100
	if hundreds <= 0 {
		return len(strconv.AppendInt(out[:at], value, 10))
	}
	if hundreds != d.hundreds {
		d.hundreds = hundreds
		d.length = len(strconv.AppendInt(d.text[:0], hundreds, 10))
	}
	at = put(out, at, d.text[:], d.length)
	rest := byte(value - 100*hundreds)
	out[at], out[at+1] = '0'+rest/10, '0'+rest%10
	return at + 2
}
