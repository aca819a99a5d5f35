package folder

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/port/files"
)

// sampleBytes is how much of each end of an upload goes into its version.
const sampleBytes = 16 << 10

var errBeingWritten = errors.New("another program still has it open for writing: try again when it has finished")

type file struct {
	handle *os.File
	info   files.Info
	// shared says that other programs may write into the file.
	shared bool
}

// Open implements files.Store.
func (s *Store) Open(_ context.Context, key string) (files.File, error) {
	s = s.holder(key)
	top, name, err := s.locate(key)
	if err != nil {
		return nil, err
	}
	root, err := s.openRoot(top)
	if err != nil {
		return nil, openError(key, err)
	}
	defer root.Close()
	f, err := s.openIn(root, key, name)
	if err != nil {
		return nil, openError(key, err)
	}
	if s.isUpload(key) && openForWriting(f.handle) {
		return nil, errors.Join(problem.Mark(problem.Transient, openError(key, errBeingWritten)), f.Close())
	}
	return f, nil
}

func openError(key string, err error) error {
	if absent(err) {
		err = files.ErrNotFound
	} else if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return &fs.PathError{Op: "open", Path: key, Err: err}
}

func (s *Store) openIn(root *os.Root, key, name string) (*file, error) {
	handle, err := s.openRegular(root, name)
	if err != nil {
		return nil, err
	}
	f := &file{handle: handle, shared: s.exchange}
	stat, err := handle.Stat()
	if err == nil && !stat.Mode().IsRegular() {
		err = files.ErrNotFound
	}
	if err == nil {
		f.info = describe(key, stat)
	}
	if err == nil && s.isUpload(key) {
		err = f.addSample()
	}
	if err != nil {
		return nil, errors.Join(err, handle.Close())
	}
	return f, nil
}

// openRegular never waits, as opening a pipe would. Where other programs write, it does not open a pipe at all.
func (s *Store) openRegular(root *os.Root, name string) (*os.File, error) {
	if isTemporary(name) {
		return nil, files.ErrNotFound
	}
	if s.exchange {
		stat, err := root.Stat(name)
		if err != nil {
			return nil, err
		}
		if !stat.Mode().IsRegular() {
			return nil, files.ErrNotFound
		}
	}
	return root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// describe leaves the inode out of the version, so that a hub can be moved or
// restored without every upload becoming new.
func describe(key string, stat fs.FileInfo) files.Info {
	version := fmt.Sprintf("%x-%x", stat.ModTime().UnixNano(), stat.Size())
	return files.Info{Key: key, Size: stat.Size(), Modified: stat.ModTime(), Stored: storedAt(stat), Version: version}
}

func (s *Store) isUpload(key string) bool { return s.exchange && strings.HasPrefix(key, inbound+"/") }

// addSample tells uploads apart when the tool that copied them kept their time.
func (f *file) addSample() error {
	sum := crc32.NewIEEE()
	for _, offset := range []int64{0, max(sampleBytes, f.info.Size-sampleBytes)} {
		if _, err := io.Copy(sum, io.NewSectionReader(f.handle, offset, sampleBytes)); err != nil {
			return err
		}
	}
	f.info.Version += fmt.Sprintf("-%x", sum.Sum32())
	return nil
}

func (f *file) Info() files.Info { return f.info }
func (f *file) Close() error     { return f.handle.Close() }

func (f *file) Read(p []byte) (int, error) { return f.ifUnchanged(f.handle.Read(p)) }

func (f *file) ReadAt(p []byte, offset int64) (int, error) {
	return f.ifUnchanged(f.handle.ReadAt(p, offset))
}

// ifUnchanged passes on a read's result, unless another program has written
// into the file since it was opened.
func (f *file) ifUnchanged(n int, readErr error) (int, error) {
	if !f.shared {
		return n, readErr
	}
	stat, err := f.handle.Stat()
	if err != nil {
		return 0, err
	}
	if stat.Size() != f.info.Size || !stat.ModTime().Equal(f.info.Modified) {
		return 0, fmt.Errorf("%s changed while it was being read: try again once it is complete", f.info.Key)
	}
	return n, readErr
}
