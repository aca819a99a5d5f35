// Package folder keeps files in a local folder. Nothing outside the folder can
// be reached, even through a symbolic link.
package folder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/tributary-mdm/tributary/shared/port/files"
)

const (
	inbound  = "inbound"
	outbound = "outbound"
	// logs show every source's values, so only the owner may read them.
	logs = outbound + "/logs/"

	privateFolder fs.FileMode = 0o700
	sharedFolder  fs.FileMode = 0o777
)

// Store is a files.Store. It makes its folders when they are first written to.
type Store struct {
	dir      string
	exchange bool
	swept    sync.Map
	// elsewhere holds the keys that have one of the redirected prefixes.
	elsewhere  *Store
	redirected []string
	// scratch, if set, starts the keys that need not outlast a power cut.
	scratch string
}

// Private returns a store that only its owner can read.
func Private(dir string) *Store { return &Store{dir: dir} }

// WithScratch is Private for a store whose keys under a prefix are of no use after a power cut. Writing those does
// not wait for the disk.
func WithScratch(dir, prefix string) *Store { return &Store{dir: dir, scratch: prefix} }

func (s *Store) lasts(key string) bool { return s.scratch == "" || !strings.HasPrefix(key, s.scratch) }

// Exchange returns the store of a hub's inbound and outbound folders, which
// other programs use too. The rest of the hub's folder is out of its reach.
func Exchange(hub string) *Store { return &Store{dir: hub, exchange: true} }

// Redirect keeps a private store's files with some prefixes in another folder. It must precede any use.
func (s *Store) Redirect(dir string, prefixes ...string) {
	s.elsewhere = WithScratch(dir, s.scratch)
	s.redirected = prefixes
}

// holder returns the store whose folder has a key.
func (s *Store) holder(key string) *Store {
	if slices.ContainsFunc(s.redirected, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) {
		return s.elsewhere
	}
	return s
}

// Path returns where on the disk a key is kept.
func (s *Store) Path(key string) string { return filepath.Join(s.holder(key).dir, key) }

// locate splits a key into the top folder that confines it, and the rest.
func (s *Store) locate(key string) (top, name string, err error) {
	if err := files.CheckKey(key); err != nil || !s.exchange {
		return "", key, err
	}
	top, name, _ = strings.Cut(key, "/")
	if name == "" || top != inbound && top != outbound {
		return "", "", fmt.Errorf("%.200q is %w", key, files.ErrBadKey)
	}
	return top, name, nil
}

func (s *Store) openRoot(top string) (*os.Root, error) { return os.OpenRoot(filepath.Join(s.dir, top)) }

// absent also covers a path that leads through a file.
func absent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }

// List implements files.Store.
func (s *Store) List(ctx context.Context, prefix string) ([]files.Info, error) {
	if err := files.CheckPrefix(prefix); err != nil {
		return nil, err
	}
	s = s.holder(prefix)
	tops := []string{""}
	if s.exchange {
		tops = []string{inbound + "/", outbound + "/"}
	}
	var found []files.Info
	for _, top := range tops {
		rest, inside := strings.CutPrefix(prefix, top)
		if !inside && !strings.HasPrefix(top, prefix) {
			continue
		}
		if !inside {
			rest = ""
		}
		more, err := s.walk(ctx, top, rest)
		if err != nil {
			return nil, fmt.Errorf("list %s: %w", prefix, err)
		}
		found = append(found, more...)
	}
	slices.SortFunc(found, func(a, b files.Info) int { return strings.Compare(a.Key, b.Key) })
	return found, nil
}

func (s *Store) walk(ctx context.Context, top, prefix string) (found []files.Info, err error) {
	root, err := s.openRoot(top)
	if err != nil {
		return nil, unlessAbsent(err)
	}
	defer root.Close()
	start := path.Dir(prefix + "x")
	err = fs.WalkDir(root.FS(), start, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return unlessAbsent(err)
		case entry.IsDir() && name != start && !strings.HasPrefix(name, prefix):
			return fs.SkipDir
		case entry.IsDir() || !strings.HasPrefix(name, prefix):
			return ctx.Err()
		case isTemporary(name):
			s.removeIfAbandoned(root, name)
			return nil
		}
		info, listed, err := s.describeEntry(root, top, name, entry)
		if listed {
			found = append(found, info)
		}
		return unlessAbsent(err)
	})
	return found, err
}

// describeEntry lists a link that leads nowhere or outside as the link itself,
// so that whoever wants that file is told why it cannot be opened.
func (s *Store) describeEntry(root *os.Root, top, name string, entry fs.DirEntry) (files.Info, bool, error) {
	stat, err := entry.Info()
	if err != nil {
		return files.Info{}, false, err
	}
	if stat.Mode()&fs.ModeSymlink != 0 {
		target, err := root.Stat(name)
		if err != nil {
			return describe(top+name, stat), true, nil //nolint:nilerr // Open reports it
		}
		stat = target
	}
	if !stat.Mode().IsRegular() {
		return files.Info{}, false, nil
	}
	if s.isUpload(top + name) {
		if f, err := s.openIn(root, top+name, name); err == nil {
			return f.info, true, f.Close()
		}
	}
	return describe(top+name, stat), true, nil
}

func unlessAbsent(err error) error {
	if absent(err) {
		return nil
	}
	return err
}

// Delete implements files.Store. A private store also drops the folders that
// this leaves empty.
func (s *Store) Delete(_ context.Context, key string) error {
	s = s.holder(key)
	top, name, err := s.locate(key)
	if err != nil {
		return err
	}
	root, err := s.openRoot(top)
	if err != nil {
		return unlessAbsent(err)
	}
	defer root.Close()
	if stat, err := root.Lstat(name); err != nil || stat.IsDir() {
		return unlessAbsent(err)
	}
	if err := root.Remove(name); err != nil {
		return unlessAbsent(err)
	}
	for dir := path.Dir(name); !s.exchange && dir != "." && root.Remove(dir) == nil; {
		dir = path.Dir(dir)
	}
	return nil
}
