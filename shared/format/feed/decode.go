package feed

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// CheckEncoding reports a name that is not an encoding's.
func CheckEncoding(name string) error {
	_, err := findEncoding(name)
	return err
}

func findEncoding(name string) (encoding.Encoding, error) {
	found, err := htmlindex.Get(cmp.Or(name, "utf-8"))
	if err != nil {
		return nil, fmt.Errorf("unknown encoding %q; use a name such as utf-8, utf-16, windows-1252 or shift_jis", name)
	}
	if found == unicode.UTF8 {
		// Its decoder would hide invalid bytes by replacing them.
		return encoding.Nop, nil
	}
	return found, nil
}

// byteOrderMark is U+FEFF in UTF-8.
const byteOrderMark = "\ufeff"

// markedEncodings are those that a file can announce in its first bytes, whatever its options say.
var markedEncodings = map[string]encoding.Encoding{
	byteOrderMark: encoding.Nop,
	"\xff\xfe":    unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"\xfe\xff":    unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

// decoded returns a source's text in UTF-8, with any byte-order mark. It must first be opened at its start.
func (s source) decoded(declared encoding.Encoding) source {
	actual := declared
	return source{name: s.name, open: func(from mark) (stream, error) {
		below := from
		if actual != encoding.Nop {
			below = from.below()
		}
		raw, err := s.open(below)
		if err != nil {
			return raw, err
		}
		buffered := bufio.NewReaderSize(raw.Reader, bufferSize)
		raw.Reader = buffered
		if from.Offset == 0 {
			actual, err = markedEncoding(buffered, declared)
		}
		if err != nil || actual == encoding.Nop {
			return raw, err
		}
		d := &decoder{Transformer: newDecoder(actual), at: from.Restart, restarts: restarts{from.Restart}}
		d.hasModes = actual == japanese.ISO2022JP
		return derive(transform.NewReader(buffered, d), &d.restarts, raw, from)
	}}
}

func markedEncoding(content *bufio.Reader, declared encoding.Encoding) (encoding.Encoding, error) {
	start, err := content.Peek(len(byteOrderMark))
	if err != nil && !errors.Is(err, io.EOF) {
		return declared, unreadable(err)
	}
	for prefix, marked := range markedEncodings {
		if strings.HasPrefix(string(start), prefix) {
			return marked, nil
		}
	}
	return declared, nil
}

// decoder is a transform.Transformer that notes where it could start again.
type decoder struct {
	transform.Transformer
	// hasModes is true if bytes mean what earlier ones have said, so that decoding can start only at the beginning.
	hasModes bool
	at       restart
	restarts restarts
}

func (d *decoder) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	written, read, err = d.Transformer.Transform(dst, src, atEOF)
	d.at.In += int64(read)
	d.at.Out += int64(written)
	if !d.hasModes && d.restarts.due(d.at.Out) {
		d.restarts.add(d.at)
	}
	return written, read, err
}
