package feed

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

const bufferSize = 256 << 10

// input is a window of valid UTF-8 that moves through a file.
type input struct {
	text     source
	stream   stream
	encoding string
	// decoded is true if a decoder marks invalid bytes with U+FFFD.
	decoded bool
	// buffer[pos:] is not yet scanned, and buffer[checked:] not yet validated.
	buffer       []byte
	pos, checked int
	ended        bool
	// offset is where the buffer starts in the text.
	offset int64
	// line is the line at pos.
	line int64
}

func newInput(f source, encodingName string) (input, error) {
	declared, err := findEncoding(encodingName)
	if err != nil {
		return input{}, err
	}
	in := input{
		text:     f.decoded(declared),
		encoding: cmp.Or(encodingName, "UTF-8"),
		decoded:  declared != encoding.Nop,
		buffer:   make([]byte, 0, bufferSize),
	}
	err = in.rewind()
	return in, err
}

// rewind moves to the start of the text, past any byte-order mark.
func (in *input) rewind() error {
	err := in.seek(place{Line: 1})
	if err == nil && bytes.HasPrefix(in.buffer, []byte(byteOrderMark)) {
		in.pos = len(byteOrderMark)
		err = in.fill()
	}
	return err
}

func (in *input) place() place {
	return place{Line: in.line, Text: in.stream.markAt(in.offset + int64(in.pos))}
}

func (in *input) seek(to place) error {
	content, err := in.text.open(to.Text)
	if err != nil {
		return err
	}
	*in = input{
		text: in.text, stream: content, encoding: in.encoding, decoded: in.decoded,
		buffer: in.buffer[:0], offset: to.Text.Offset, line: to.Line,
	}
	return in.fill()
}

// fill drops what has been scanned and reads more, growing for a long row.
func (in *input) fill() error {
	rest := in.buffer[in.pos:]
	if len(rest) == cap(in.buffer) {
		in.buffer = make([]byte, 0, 2*len(rest))
	}
	in.buffer = append(in.buffer[:0], rest...)
	in.checked -= in.pos
	in.offset += int64(in.pos)
	in.pos = 0
	// Not io.ReadFull, which makes a cut-off archive look like a short last read.
	for len(in.buffer) < cap(in.buffer) && !in.ended {
		n, err := in.stream.Read(in.buffer[len(in.buffer):cap(in.buffer)])
		in.buffer = in.buffer[:len(in.buffer)+n]
		in.ended = errors.Is(err, io.EOF)
		if err != nil && !in.ended {
			return unreadable(err)
		}
	}
	return in.check()
}

func unreadable(err error) error { return fmt.Errorf("the file cannot be read to its end: %w", err) }

func (in *input) check() error {
	fresh := in.buffer[in.checked:]
	// The last character may be incomplete, so it waits for the next read.
	for back := 1; !in.ended && back <= min(utf8.UTFMax, len(fresh)); back++ {
		if start := len(fresh) - back; utf8.RuneStart(fresh[start]) {
			if !utf8.FullRune(fresh[start:]) {
				fresh = fresh[:start]
			}
			break
		}
	}
	replaced := in.decoded && bytes.Contains(fresh, []byte("\ufffd"))
	if !replaced && utf8.Valid(fresh) {
		in.checked += len(fresh)
		return nil
	}
	at := in.checked + bytes.IndexRune(fresh, utf8.RuneError)
	return &EncodingError{&lineError{in.line + countLines(in.buffer[:at]), fmt.Sprintf(
		"the text is not valid %s; set the file's encoding option, or --encoding for init and table load "+
			"(Excel on Windows saves windows-1252), or save it as UTF-8", in.encoding)}}
}

// EncodingError reports bytes that are not in a file's encoding.
type EncodingError struct{ *lineError }

// Unwrap gives the line.
func (e *EncodingError) Unwrap() error { return e.lineError }

// countLines counts line ends, each of which is LF, CRLF or CR.
func countLines(text []byte) int64 {
	lines := bytes.Count(text, []byte{'\n'})
	if returns := bytes.Count(text, []byte{'\r'}); returns > 0 {
		lines += returns - bytes.Count(text, []byte("\r\n"))
	}
	return int64(lines)
}

// lineEnd returns the position of the first CR or LF, or -1. It is many times quicker than bytes.IndexAny.
func lineEnd(text []byte) int {
	// Looking a stretch at a time, it does not search all of a file that has only one of the two.
	const stretch = 512
	for from := 0; from < len(text); from += stretch {
		part := text[from:min(len(text), from+stretch)]
		lineFeed := bytes.IndexByte(part, '\n')
		if lineFeed >= 0 {
			part = part[:lineFeed]
		}
		if carriageReturn := bytes.IndexByte(part, '\r'); carriageReturn >= 0 {
			return from + carriageReturn
		}
		if lineFeed >= 0 {
			return from + lineFeed
		}
	}
	return -1
}
