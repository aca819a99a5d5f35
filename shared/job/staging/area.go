// Package staging is a job's scratch space, through which its stages pass
// rows. Where stages share a process, values stay in memory until they must
// spill; on AWS every value is a file in the data store.
package staging

import (
	"context"
	"errors"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/port/files"
)

// Root is the data store's folder for all jobs' scratch files.
const Root = "staging/"

// LocalMemory is how many bytes an in-process job keeps before it spills.
const LocalMemory = 1 << 30

// Area is one job's scratch space. It is safe for concurrent use.
type Area struct {
	store     files.Store
	prefix    string
	inProcess bool
	// under, unless nil, is the area that this one is a view of.
	under *Area

	mu   sync.Mutex
	free int
	held map[string]heldValue
	// offered has the values from Offer, and offeredBytes counts all that it ever had.
	offered      map[string]any
	offeredBytes int
}

type heldValue struct {
	value  any
	size   int
	encode func(io.Writer) error
}

// New returns a job's area, which keeps up to memory bytes unwritten. Stages
// that run in separate processes must pass 0.
func New(store files.Store, job int64, memory int) *Area {
	return &Area{
		store:     store,
		prefix:    Root + strconv.FormatInt(job, 10) + "/",
		inProcess: memory > 0,
		free:      memory,
		held:      map[string]heldValue{},
	}
}

// Direct returns a view of the area that keeps nothing more in memory.
func (a *Area) Direct() *Area { return &Area{store: a.store, prefix: a.prefix, under: a} }

// Deferred returns a view of the area that keeps everything in memory until Flush. That of a Direct view is itself.
func (a *Area) Deferred() *Area {
	if a.under != nil {
		return a
	}
	return &Area{
		store: a.store, prefix: a.prefix, under: a, inProcess: true, free: math.MaxInt, held: map[string]heldValue{},
	}
}

// Flush writes what a Deferred view has kept.
func (a *Area) Flush(ctx context.Context) error {
	return a.writeOut(ctx, func(heldValue) bool { return true })
}

// Spill writes the values that count towards the area's memory, and frees them.
func (a *Area) Spill(ctx context.Context) error {
	return a.writeOut(ctx, func(v heldValue) bool { return v.size > 0 })
}

func (a *Area) writeOut(ctx context.Context, chosen func(heldValue) bool) error {
	a.mu.Lock()
	names := slices.DeleteFunc(slices.Collect(maps.Keys(a.held)), func(name string) bool { return !chosen(a.held[name]) })
	a.mu.Unlock()
	return parallel.Each(ctx, len(names), func(ctx context.Context, i int) error {
		_, err := a.Key(ctx, names[i])
		if err == nil {
			a.Drop(names[i])
		}
		return err
	})
}

// Store returns the data store that the area writes to.
func (a *Area) Store() files.Store { return a.store }

// Path returns the data store key for a scratch file that the caller writes.
func (a *Area) Path(name string) string { return a.prefix + name }

// Codec says how a kind of value is written when it cannot stay in memory.
type Codec[T any] struct {
	// Size is nil for values that an in-process job never spills.
	Size   func(T) int
	Encode func(io.Writer, T) error
	Decode func(files.File) (T, error)
}

// Put stages a value, replacing any of that name. The value must not change afterwards.
func Put[T any](ctx context.Context, a *Area, name string, codec Codec[T], value T) error {
	encode := func(w io.Writer) error { return codec.Encode(w, value) }
	size := 0
	if codec.Size != nil {
		size = codec.Size(value)
	}
	if a.inProcess && a.hold(name, heldValue{value, size, encode}) {
		return nil
	}
	return files.Write(ctx, a.store, a.Path(name), encode)
}

// Get returns a staged value, which must not be changed, or files.ErrNotFound.
func Get[T any](ctx context.Context, a *Area, name string, codec Codec[T]) (T, error) {
	if value, ok := a.find(name).value.(T); ok {
		return value, nil
	}
	file, err := a.store.Open(ctx, a.Path(name))
	if err != nil {
		var zero T
		return zero, err
	}
	value, err := codec.Decode(file)
	return value, errors.Join(err, file.Close())
}

func (a *Area) hold(name string, v heldValue) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.forget(name)
	if v.size > a.free {
		return false
	}
	a.free -= v.size
	a.held[name] = v
	return true
}

func (a *Area) find(name string) heldValue {
	a.mu.Lock()
	defer a.mu.Unlock()
	if v, held := a.held[name]; held || a.under == nil {
		return v
	}
	return a.under.find(name)
}

func (a *Area) forget(name string) {
	a.free += a.held[name].size
	delete(a.held, name)
}

// Drop frees the memory of values that only earlier stages read. A stage must
// not drop its own inputs, because it may run again.
func (a *Area) Drop(names ...string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, name := range names {
		a.forget(name)
	}
}

// DropFolder is Drop for every name that starts with a folder's.
func (a *Area) DropFolder(folder string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for name := range a.held {
		if strings.HasPrefix(name, folder) {
			a.forget(name)
		}
	}
}

// Remove deletes the values in a folder, whether in memory or in files.
func (a *Area) Remove(ctx context.Context, folder string) error {
	a.DropFolder(folder)
	staged, err := a.store.List(ctx, a.Path(folder))
	failures := make([]error, len(staged))
	stopped := parallel.Overlap(ctx, len(staged), func(ctx context.Context, i int) error {
		failures[i] = a.store.Delete(ctx, staged[i].Key)
		return nil
	})
	return errors.Join(err, stopped, errors.Join(failures...))
}

// Clear removes everything that the job staged.
func (a *Area) Clear(ctx context.Context) error { return a.Remove(ctx, "") }
