package feed

import (
	"bytes"
	"io"
	"slices"

	"github.com/klauspost/compress/flate"
)

// source is a file, or what another source unpacks or decodes to.
type source struct {
	name string
	// open reads it from a mark, as often as it is called. The zero mark is its start.
	open func(from mark) (stream, error)
	// file is nil unless the source is a file itself.
	file io.ReaderAt
	size int64
}

// stream is a source's content, as it is being read.
type stream struct {
	io.Reader
	// markAt returns the mark of an offset that has been read.
	markAt func(offset int64) mark
}

// mark is a place in a source, with what lets a later reader start there without reading all that comes before.
type mark struct {
	Offset int64
	// A source that is made from another starts again at Restart, with the other opened at Below.
	Restart restart `json:",omitzero"`
	Below   *mark   `json:",omitempty"`
}

func (m mark) below() mark {
	if m.Below == nil {
		return mark{}
	}
	return *m.Below
}

// restart is a point from which unpacking or decoding can start again. The zero value is the beginning.
type restart struct {
	// In and Out are its offsets in what is read, and in what is made of that.
	In, Out int64
	// Member is set inside a member of an archive.
	Member memberState `json:",omitzero"`
}

// memberState is how far a member of a gzip or zip file has been unpacked.
type memberState struct {
	// Block is the end of a block at or before Size.
	Block flate.InflateCheckpoint
	// Size and CRC are those of the bytes before the restart.
	Size int64
	CRC  uint32
}

const (
	// restartSpacing is about how much is read a second time after a restart.
	restartSpacing = 1 << 20
	// keptRestarts reach further back than any reader buffers, even with the longest row in UTF-16.
	keptRestarts = 32
)

// restarts are a stream's latest, in order.
type restarts []restart

func (r restarts) due(out int64) bool { return out >= r[len(r)-1].Out+restartSpacing }

func (r *restarts) add(point restart) {
	*r = append((*r)[max(0, len(*r)+1-keptRestarts):], point)
}

// derive returns the stream that a reader makes from another stream. The reader begins at from.Restart.
func derive(made io.Reader, points *restarts, below stream, from mark) (stream, error) {
	_, err := io.CopyN(io.Discard, made, from.Offset-from.Restart.Out)
	return stream{made, func(offset int64) mark {
		for _, point := range slices.Backward(*points) {
			if point.Out <= offset {
				return mark{Offset: offset, Restart: point, Below: new(below.markAt(point.In))}
			}
		}
		return mark{Offset: offset}
	}}, err
}

// newSource reads a file. It uses start once, if that is not nil: a file's own Read may fetch ahead.
func newSource(name string, start io.Reader, file io.ReaderAt, size int64) source {
	return source{name: name, file: file, size: size, open: func(from mark) (stream, error) {
		content := start
		if content == nil || from.Offset > 0 {
			content = io.NewSectionReader(file, from.Offset, size-from.Offset)
		}
		start = nil
		return stream{content, func(offset int64) mark { return mark{Offset: offset} }}, nil
	}}
}

// whole returns the content for a format that is not read from start to end.
func (s source) whole() (io.ReaderAt, int64, error) {
	if s.file != nil {
		return s.file, s.size, nil
	}
	content, err := s.open(mark{})
	if err != nil {
		return nil, 0, err
	}
	unpacked, err := io.ReadAll(io.LimitReader(content, MaxPacked+1))
	if len(unpacked) > MaxPacked {
		err = errTooLargePacked
	}
	return bytes.NewReader(unpacked), int64(len(unpacked)), err
}
