package column

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/port/files"
)

// Save writes batches to a store as one Parquet file.
func Save(ctx context.Context, store files.Store, key string, batches ...*Batch) error {
	return files.Write(ctx, store, key, func(w io.Writer) error { return WriteParquet(w, batches...) })
}

// Load reads the wanted columns of a stored Parquet file as one batch.
func Load(ctx context.Context, store files.Store, key string, want func(name string) bool) (*Batch, error) {
	var batch *Batch
	err := Use(ctx, store, key, func(p *Parquet) (err error) {
		batch, err = p.ReadAll(want)
		return err
	})
	return batch, err
}

// Use opens a stored Parquet file for the length of a call.
func Use(ctx context.Context, store files.Store, key string, use func(*Parquet) error) error {
	return useAs(ctx, store, key, OpenParquet, use)
}

// UseSorted is Use for a sorted file.
func UseSorted(ctx context.Context, store files.Store, key string, use func(*Sorted) error) error {
	return useAs(ctx, store, key, OpenSorted, use)
}

func useAs[T any](
	ctx context.Context, store files.Store, key string, open func(io.ReaderAt, int64) (T, error), use func(T) error,
) error {
	f, err := store.Open(ctx, key)
	if err != nil {
		return err
	}
	opened, err := open(f, f.Info().Size)
	if err == nil {
		err = use(opened)
	}
	if err != nil {
		err = fmt.Errorf("reading %s: %w", key, err)
	}
	return errors.Join(err, f.Close())
}

// Each passes a stored Parquet file's row groups to visit, in order. It
// decodes the next few meanwhile.
func Each(
	ctx context.Context, store files.Store, key string, want func(name string) bool, visit func(*Batch) error,
) error {
	var visitErr error
	err := Use(ctx, store, key, func(p *Parquet) error {
		read := func(_ context.Context, group int) (*Batch, error) { return p.Read(group, want) }
		return parallel.InOrder(ctx, p.Groups(), read, func(batch *Batch) error {
			visitErr = visit(batch)
			return visitErr
		})
	})
	if visitErr != nil {
		return visitErr
	}
	return err
}
