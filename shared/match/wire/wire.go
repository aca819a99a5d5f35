// Package wire passes the matcher's work between stages. A type lists its fields once, in a method that takes a
// Stream, and that method both writes and reads it. Lists with an item per row go in pieces, since gob would hold
// each in memory several times over.
package wire

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"io"
	"slices"
)

// Stream is being either written or read. After an error it does nothing more.
type Stream struct {
	writer io.Writer
	reader io.Reader
	err    error
}

// Writing returns a Stream that writes what it is given.
func Writing(w io.Writer) *Stream { return &Stream{writer: w} }

// Reading returns a Stream that fills what it is given.
func Reading(r io.Reader) *Stream { return &Stream{reader: r} }

// Err returns the first error.
func (s *Stream) Err() error { return s.err }

// Number is an item of a List.
type Number interface {
	bool | byte | uint16 | int32 | uint32 | int64 | uint64
}

// piece is how many items are converted at a time.
const piece = 1 << 16

// List passes a list of numbers.
func List[T Number](s *Stream, list *[]T) {
	// A longer list is damage, and must not be allocated.
	const longest = 1 << 34
	length := int64(len(*list))
	s.fixed(&length)
	if s.err == nil && (length < 0 || length > longest) {
		s.err = errors.New("a list has an impossible length")
	}
	if s.err != nil {
		return
	}
	if s.reader != nil && length > 0 {
		*list = make([]T, length)
	}
	for some := range slices.Chunk(*list, piece) {
		s.fixed(some)
	}
}

// Int passes a number.
func Int(s *Stream, value *int) {
	wide := int64(*value)
	s.fixed(&wide)
	if s.reader != nil {
		*value = int(wide)
	}
}

// Pointer passes a value that passes itself, making it first if it is being read.
func Pointer[T any, P Passer[T]](s *Stream, value *P) {
	if *value == nil {
		*value = new(T)
	}
	(*value).Pass(s)
}

// Passer is a pointer to a type that passes itself.
type Passer[T any] interface {
	*T
	Pass(*Stream)
}

// Value passes a small value through gob.
func Value[T any](s *Stream, value *T) {
	var data []byte
	if s.err == nil && s.writer != nil {
		var buffer bytes.Buffer
		s.err = gob.NewEncoder(&buffer).Encode(value)
		data = buffer.Bytes()
	}
	List(s, &data)
	if s.err == nil && s.reader != nil {
		s.err = gob.NewDecoder(bytes.NewReader(data)).Decode(value)
	}
}

// Each passes a list whose items pass themselves.
func Each[T any](s *Stream, list *[]T, pass func(*Stream, *T)) {
	length := len(*list)
	Int(s, &length)
	if s.err == nil && s.reader != nil {
		*list = make([]T, length)
	}
	for i := range *list {
		pass(s, &(*list)[i])
	}
}

func (s *Stream) fixed(data any) {
	switch {
	case s.err != nil:
	case s.writer != nil:
		s.err = binary.Write(s.writer, binary.LittleEndian, data)
	default:
		s.err = binary.Read(s.reader, binary.LittleEndian, data)
	}
}

// Write writes a value that passes itself.
func Write[T any, P Passer[T]](w io.Writer, value P) error {
	buffered := bufio.NewWriterSize(w, piece)
	s := Writing(buffered)
	value.Pass(s)
	return errors.Join(s.Err(), buffered.Flush())
}

// Read is the reverse of Write.
func Read[T any, P Passer[T]](r io.Reader) (P, error) {
	s, value := Reading(bufio.NewReaderSize(r, piece)), P(new(T))
	value.Pass(s)
	return value, s.Err()
}
