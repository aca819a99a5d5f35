package feed

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
)

// delimited reads a delimited or fixed-width file.
type delimited struct {
	*Reader
	scanner scanner
	// A row may have as many cells as the header or as most rows do, provided
	// that those past the last named column are blank.
	headerCells, usualCells int
	rawHeader               []byte
	// buffers take turns: one is filled while the other is laid out.
	buffers [2]*scanned
}

func readDelimited(f source, options Options, visit func(*Reader) error) error {
	r, err := newDelimited(f, options)
	if err != nil {
		return inFile(f.name, err)
	}
	return visit(r)
}

func newDelimited(f source, options Options) (*Reader, error) {
	in, err := newInput(f, options.Encoding)
	if err != nil {
		return nil, err
	}
	d := &delimited{Reader: &Reader{Name: f.name}, buffers: [2]*scanned{{}, {}}}
	d.rows = d
	d.scanner = scanner{input: in, qualifier: cmp.Or(options.Qualifier, '"')}
	if len(options.Widths) > 0 {
		d.scanner.widths = options.Widths
	}
	l := findLayout(&d.scanner, options)
	d.scanner.setDelimiter(l.delimiter)
	d.usualCells = l.cells
	if options.NoHeader {
		d.nameColumns(l.cells, options)
		d.headerCells = len(d.Header)
	} else if err := d.readHeader(l, options); err != nil {
		return nil, err
	}
	return d.Reader, d.chooseColumns(options, textHint(d.Header))
}

// readHeader passes the rows above the data, and names the columns.
func (d *delimited) readHeader(l layout, options Options) error {
	s := &d.scanner
	for row := 0; row <= l.header || s.blankFrom(0); row++ {
		if err := s.next(); errors.Is(err, io.EOF) {
			return errEmpty
		} else if err != nil {
			return err
		}
	}
	if bytes.IndexByte(s.raw, 0) >= 0 {
		return &lineError{s.rowLine,
			"the header holds NUL bytes; if the file is UTF-16, set its encoding option to utf-16le or utf-16be"}
	}
	if s.flaw != "" {
		return &lineError{s.rowLine, "in the header, " + s.flaw + "; check the delimiter and qualifier options"}
	}
	d.headerCells = len(s.cells)
	err := d.setHeader(s.rowLine, s.values(), options)
	if len(d.Header) > 1 {
		d.rawHeader = slices.Clone(s.raw)
	}
	return err
}

// textHint says what to check when a text file lacks a column.
func textHint(header []string) string {
	if len(header) == 1 && bytes.ContainsAny([]byte(header[0]), delimiters) {
		return "; check the delimiter option"
	}
	return fmt.Sprintf("; check the file's header, which must be within its first %d rows, "+
		"and its delimiter, qualifier and header options", sampleRows)
}

func (d *delimited) rowText(line int64) (string, error) {
	for d.scanner.rowLine < line {
		if err := d.scanner.next(); err != nil {
			return "", err
		}
	}
	return string(d.scanner.raw), nil
}

func (d *delimited) place() place { return d.scanner.place() }

func (d *delimited) seek(to place) error { return d.scanner.seek(to) }

// misfit says why the current row does not fit the header, if it does not.
func (d *delimited) misfit() string {
	s := &d.scanner
	cells := len(s.cells)
	named := len(d.Header)
	if s.flaw != "" || cells == named {
		return s.flaw
	}
	if cells < named {
		return fmt.Sprintf("the row has values for only %d of the %d columns", cells, named)
	}
	if (cells == d.headerCells || cells == d.usualCells) && s.blankFrom(named) {
		return ""
	}
	return fmt.Sprintf("the row has %d values for %d columns; a value that holds the delimiter must be in quotes",
		cells, named)
}
