package feed

import (
	"archive/zip"
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
)

// unpacker reads the members of a gzip file, or one of a zip file. The libraries' own readers of those
// cannot start part way, as their inflater can.
type unpacker struct {
	packed *bufio.Reader
	// fetched counts the bytes that packed has taken, and out those that the unpacker has given.
	fetched *counter
	out     int64
	// entry describes a zip file's member, and is nil for gzip.
	entry *zip.FileHeader

	// member is nil between members. It began at start in the packed bytes, and has given size bytes with that crc.
	member      io.Reader
	start, size int64
	crc         uint32
	// block, if set, becomes a restart once the bytes before it have been given.
	block    *flate.InflateCheckpoint
	restarts restarts
	header   gzip.Reader
	// err ends the reading.
	err error
}

// unpacked returns the source that a gzip file unpacks to or, given its entry, the bytes of a zip file's member.
func (s source) unpacked(name string, entry *zip.FileHeader) source {
	return source{name: name, open: func(from mark) (stream, error) {
		packed, err := s.open(from.below())
		if err != nil {
			return stream{}, err
		}
		at := from.Restart
		u := &unpacker{fetched: &counter{packed, at.In}, out: at.Out, entry: entry, restarts: restarts{at}}
		u.packed = bufio.NewReaderSize(u.fetched, bufferSize)
		if at.Member.Size > 0 || entry != nil {
			err = u.enterMember(at.Member)
		} else if err = u.nextGzipMember(); err != nil {
			err = fmt.Errorf("it cannot be read as a gzip file: %w", err)
		}
		if err != nil {
			return stream{}, err
		}
		return derive(u, &u.restarts, packed, from)
	}}
}

func (u *unpacker) consumed() int64 { return u.fetched.bytes - int64(u.packed.Buffered()) }

func (u *unpacker) isStored() bool { return u.entry != nil && u.entry.Method == zip.Store }

// nextGzipMember returns io.EOF if there is none.
func (u *unpacker) nextGzipMember() error {
	if u.restarts.due(u.out) {
		u.restarts.add(restart{In: u.consumed(), Out: u.out})
	}
	// Given an io.ByteReader, the library reads the header and no further.
	if err := u.header.Reset(u.packed); err != nil {
		return err
	}
	return u.enterMember(memberState{})
}

// enterMember goes on from a state, whose block ends where the packed bytes now are.
func (u *unpacker) enterMember(state memberState) error {
	u.start = u.consumed() - state.Block.CompressedOffset
	u.size = state.Size
	u.crc = state.CRC
	u.block = nil
	u.member = u.packed
	if !u.isStored() {
		u.member = flate.NewReaderOpts(u.packed, flate.WithResumeFrom(state.Block), flate.WithEobCallback(u.noteBlock))
	}
	_, err := io.CopyN(io.Discard, u.member, state.Size-state.Block.UncompressedOffset)
	return err
}

func (u *unpacker) noteBlock(end flate.InflateCheckpoint) {
	if u.block == nil && !end.Final && u.restarts.due(u.out) {
		end.Window = slices.Clone(end.Window)
		u.block = new(end)
	}
}

func (u *unpacker) Read(p []byte) (n int, err error) {
	for n == 0 && u.err == nil && len(p) > 0 {
		n, u.err = u.member.Read(p)
		u.out += int64(n)
		u.size += int64(n)
		u.crc = crc32.Update(u.crc, crc32.IEEETable, p[:n])
		if tooLarge := u.checkSize(); tooLarge != nil {
			u.err = tooLarge
		} else if errors.Is(u.err, io.EOF) {
			u.err = u.endMember()
		} else {
			u.noteRestart()
		}
	}
	return n, u.err
}

func (u *unpacker) noteRestart() {
	if u.isStored() {
		u.noteBlock(flate.InflateCheckpoint{CompressedOffset: u.size, UncompressedOffset: u.size})
	}
	if u.block != nil && u.size > 0 && u.block.UncompressedOffset <= u.size {
		state := memberState{Block: *u.block, Size: u.size, CRC: u.crc}
		u.restarts.add(restart{In: u.start + u.block.CompressedOffset, Out: u.out, Member: state})
		u.block = nil
	}
}

func (u *unpacker) checkSize() error {
	switch {
	case u.entry == nil:
		return checkExpansion(float64(u.out), u.fetched.bytes)
	case uint64(u.size) > u.entry.UncompressedSize64:
		return zip.ErrFormat
	}
	return nil
}

// endMember checks a member that has been read, and starts the next. It returns io.EOF after the last.
func (u *unpacker) endMember() error {
	if u.entry != nil {
		return u.endZipMember()
	}
	var trailer struct{ CRC, Size uint32 }
	switch err := binary.Read(u.packed, binary.LittleEndian, &trailer); {
	case errors.Is(err, io.EOF):
		return io.ErrUnexpectedEOF
	case err != nil:
		return err
	case trailer.CRC != u.crc || trailer.Size != uint32(u.size):
		return gzip.ErrChecksum
	}
	return u.nextGzipMember()
}

func (u *unpacker) endZipMember() error {
	switch {
	case uint64(u.size) != u.entry.UncompressedSize64:
		return io.ErrUnexpectedEOF
	// Some programs leave the checksum out.
	case u.entry.CRC32 != 0 && u.entry.CRC32 != u.crc:
		return zip.ErrChecksum
	}
	return io.EOF
}

// counter counts the bytes read.
type counter struct {
	io.Reader
	bytes int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes += int64(n)
	return n, err
}
