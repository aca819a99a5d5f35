// Package wire passes the matcher's work between stages. A type lists its fields once, in a method that takes a
// Stream, and that method both writes and reads it. Lists with an item per row go as they lie in memory, since gob
// would hold each several times over. So a stream is only for the machines of one job.
package wire

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"errors"
	"io"
	"unsafe"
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
	~bool | ~byte | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64
}

const bufferBytes = 1 << 16

// List passes a list of numbers.
func List[T Number](s *Stream, list *[]T) {
	// A longer list is damage, and must not be allocated.
	const longest = 1 << 34
	length := len(*list)
	Int(s, &length)
	if s.err == nil && (length < 0 || length > longest) {
		s.err = errors.New("a list has an impossible length")
	}
	if s.err != nil {
		return
	}
	if s.reader != nil && length > 0 {
		*list = make([]T, length)
	}
	fixed(s, *list)
}

// Int passes a number.
func Int(s *Stream, value *int) {
	wide := []int64{int64(*value)}
	fixed(s, wide)
	if s.reader != nil {
		*value = int(wide[0])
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

// fixed passes a list whose length both ends know.
func fixed[T Number](s *Stream, list []T) {
	var item T
	data := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(list))), len(list)*int(unsafe.Sizeof(item)))
	switch {
	case s.err != nil:
	case s.writer != nil:
		_, s.err = s.writer.Write(data)
	default:
		_, s.err = io.ReadFull(s.reader, data)
	}
}

// Write writes a value that passes itself.
func Write[T any, P Passer[T]](w io.Writer, value P) error {
	buffered := bufio.NewWriterSize(w, bufferBytes)
	s := Writing(buffered)
	value.Pass(s)
	return errors.Join(s.Err(), buffered.Flush())
}

// Read is the reverse of Write.
func Read[T any, P Passer[T]](r io.Reader) (P, error) {
	s, value := Reading(bufio.NewReaderSize(r, bufferBytes)), P(new(T))
	value.Pass(s)
	return value, s.Err()
}
