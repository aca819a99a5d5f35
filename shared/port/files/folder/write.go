package folder

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/tributary-mdm/tributary/shared/port/files"
)

const (
	// Temporary files lie beside their destination, which may be on its own disk.
	temporaryPrefix = ".tributary-tmp-"
	// abandonedAfter is how long a temporary file may go unwritten.
	abandonedAfter = time.Hour
	// sweptAtWrite is how many of a folder's files a writer looks through for abandoned ones, so that a write costs
	// no more in a large folder. List looks through all.
	sweptAtWrite = 256
	// createAttempts covers a Delete that drops a folder just after it is made.
	createAttempts = 20
	executeBits    = 0o111
	// writebackBytes is how much of a file goes to the disk at a time while the rest is being written.
	writebackBytes = 4 << 20
)

func isTemporary(name string) bool { return strings.HasPrefix(path.Base(name), temporaryPrefix) }

// removeIfAbandoned removes a temporary file that a killed process left behind.
func (s *Store) removeIfAbandoned(root *os.Root, name string) {
	stat, err := root.Lstat(name)
	if err != nil {
		return
	}
	// A writer locks its file before the first byte. Other machines may share an exchange folder but not its locks.
	wasLocked := !s.exchange && stat.Mode().IsRegular() && stat.Size() > 0
	if time.Since(stat.ModTime()) > abandonedAfter || (wasLocked && isUnlocked(root, name)) {
		_ = root.Remove(name)
	}
}

func isUnlocked(root *os.Root, name string) bool {
	f, err := root.Open(name)
	if err != nil {
		return false
	}
	defer f.Close()
	return tryLock(f)
}

type writer struct {
	file                 *os.File
	root                 *os.Root
	key, temporary, name string
	// written counts the file's bytes, and sent those of them that the disk has been given.
	written, sent int64
	// lasting is unset for a scratch file.
	lasting, closed bool
}

// Create implements files.Store.
func (s *Store) Create(ctx context.Context, key string) (files.Writer, error) {
	s = s.holder(key)
	top, name, err := s.locate(key)
	if err := errors.Join(err, ctx.Err()); err != nil {
		return nil, err
	}
	w, err := s.create(top, key, name)
	if err != nil {
		return nil, fmt.Errorf("write %s: %w", key, err)
	}
	return w, nil
}

func (s *Store) create(top, key, name string) (*writer, error) {
	mode := privateFolder
	if s.exchange {
		mode = sharedFolder
	}
	if err := os.MkdirAll(filepath.Join(s.dir, top), mode); err != nil {
		return nil, err
	}
	if strings.HasPrefix(key, logs) {
		mode = privateFolder
	}
	root, err := s.openRoot(top)
	if err != nil {
		return nil, err
	}
	dir := path.Dir(name)
	s.sweepOnce(root, top, dir)
	w := &writer{root: root, key: key, name: name, temporary: path.Join(dir, temporaryPrefix+rand.Text())}
	w.lasting = s.lasts(key)
	for range createAttempts {
		w.file, err = root.OpenFile(w.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode&^executeBits)
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
		folderErr := w.makeFolders(dir, mode)
		raced := errors.Is(folderErr, fs.ErrNotExist) || errors.Is(folderErr, fs.ErrExist)
		if folderErr != nil && !raced {
			err = folderErr
			break
		}
	}
	if errors.Is(err, syscall.ENOTDIR) {
		err = fmt.Errorf("%s is not a folder: move the file that is in its way", path.Dir(key))
	}
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	if !s.exchange {
		tryLock(w.file)
	}
	return w, nil
}

func (s *Store) sweepOnce(root *os.Root, top, dir string) {
	if _, done := s.swept.LoadOrStore(path.Join(top, dir), true); done {
		return
	}
	folder, err := root.Open(dir)
	if err != nil {
		return
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(sweptAtWrite)
	for _, name := range names {
		if isTemporary(name) {
			s.removeIfAbandoned(root, path.Join(dir, name))
		}
	}
}

func (w *writer) makeFolders(dir string, mode fs.FileMode) error {
	err := w.root.MkdirAll(dir, mode)
	for err == nil && w.lasting && dir != "." {
		dir = path.Dir(dir)
		err = syncFolder(w.root, dir)
	}
	return err
}

func syncFolder(root *os.Root, dir string) error {
	folder, err := root.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// Write keeps the disk busy with a large file, so that Commit has little left to wait for.
func (w *writer) Write(data []byte) (int, error) {
	n, err := w.file.Write(data)
	w.written += int64(n)
	for ; w.lasting && w.written-w.sent >= writebackBytes; w.sent += writebackBytes {
		startWriteback(w.file, w.sent, writebackBytes)
	}
	return n, err
}

func (w *writer) Commit() error { return w.commit(w.root.Rename) }

// CommitNew links the file, since a link never replaces another file.
func (w *writer) CommitNew() error { return w.commit(w.root.Link) }

func (w *writer) commit(publish func(temporary, name string) error) error {
	defer w.Abort()
	// The kernel's own stamp is too coarse to tell quick rewrites apart.
	err := w.root.Chtimes(w.temporary, time.Time{}, time.Now())
	if err == nil && w.lasting {
		err = w.file.Sync()
	}
	if err == nil {
		// It is still open, and so still locked.
		err = publish(w.temporary, w.name)
	}
	if err == nil && w.lasting {
		err = syncFolder(w.root, path.Dir(w.name))
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", w.key, err)
	}
	return nil
}

func (w *writer) Abort() {
	if !w.closed {
		w.closed = true
		_ = w.file.Close()
		_ = w.root.Remove(w.temporary)
		_ = w.root.Close()
	}
}
