// Package parallel spreads numbered pieces of work over all cores.
package parallel

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls work for 0 to n-1, starting them in order, and returns the first
// error. A panic becomes an error, so that it fails the job, not the process.
func Each(ctx context.Context, n int, work func(ctx context.Context, i int) error) error {
	return run(ctx, n, cores(ctx), work)
}

// AtMost is Each for work that takes much memory, of which only so many pieces run at once.
func AtMost(ctx context.Context, n, atOnce int, work func(ctx context.Context, i int) error) error {
	return run(ctx, n, min(atOnce, cores(ctx)), work)
}

// Staggered is Each for work that computes and then waits for storage. Twice as many pieces run at once.
func Staggered(ctx context.Context, n int, work func(ctx context.Context, i int) error) error {
	return run(ctx, n, 2*cores(ctx), work)
}

// All runs a few tasks at once, however many cores there are, so that their waits for storage overlap.
func All(ctx context.Context, tasks ...func(context.Context) error) error {
	return run(ctx, len(tasks), len(tasks), func(ctx context.Context, i int) error { return tasks[i](ctx) })
}

// Overlap is Each for small pieces of work that mostly wait for storage, of which more run at once.
func Overlap(ctx context.Context, n int, work func(ctx context.Context, i int) error) error {
	const requestsAtOnce = 16
	return run(ctx, n, max(requestsAtOnce, runtime.GOMAXPROCS(0)), work)
}

// Spans calls work on all cores for runs of the numbers below n. It is for a loop that is too quick to cancel.
func Spans(n int, work func(from, to int)) {
	const span = 32 << 10
	if n <= span {
		work(0, n)
		return
	}
	err := Each(context.Background(), (n+span-1)/span, func(_ context.Context, i int) error {
		work(i*span, min(n, (i+1)*span))
		return nil
	})
	if err != nil {
		panic(err) // one of work's, which the caller can now recover
	}
}

type coresKey struct{}

// WithCores returns a context under which work is spread over at most so many cores, and at least one.
func WithCores(ctx context.Context, most int) context.Context {
	return context.WithValue(ctx, coresKey{}, max(1, min(most, cores(ctx))))
}

func cores(ctx context.Context) int {
	if most, ok := ctx.Value(coresKey{}).(int); ok {
		return most
	}
	return runtime.GOMAXPROCS(0)
}

type serialKey struct{}

// Serial returns a context under which this package does all work on the caller's goroutine, in order.
// It is for work so small that handing it over would take longer than doing it.
func Serial(ctx context.Context) context.Context { return context.WithValue(ctx, serialKey{}, true) }

func run(ctx context.Context, n, limit int, work func(ctx context.Context, i int) error) error {
	var next atomic.Int64
	// Each worker takes the next piece until there are none, since many pieces are smaller than starting a goroutine.
	take := func(ctx context.Context) (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
			}
		}()
		for err == nil && ctx.Err() == nil {
			i := int(next.Add(1)) - 1
			if i >= n {
				break
			}
			err = work(ctx, i)
		}
		return err
	}
	if n <= 1 || ctx.Value(serialKey{}) != nil {
		return cmp.Or(take(ctx), ctx.Err())
	}
	group, inner := errgroup.WithContext(ctx)
	for range min(n, limit) {
		group.Go(func() error { return take(inner) })
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// Map returns work's result for each item, in order.
func Map[In, Out any](ctx context.Context, items []In, work func(context.Context, In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(items))
	err := Each(ctx, len(items), func(ctx context.Context, i int) (err error) {
		results[i], err = work(ctx, items[i])
		return err
	})
	return results, err
}

// InOrder builds n values and uses them in order, one at a time. Building goes
// on meanwhile, but only a few ahead, so that only a few are in memory at once.
func InOrder[T any](ctx context.Context, n int, build func(context.Context, int) (T, error), use func(T) error) error {
	// turns[i] is closed once the values before i have been used.
	turns := make([]chan struct{}, n+1)
	for i := range turns {
		turns[i] = make(chan struct{})
	}
	close(turns[0])
	return run(ctx, n, 2*cores(ctx), func(ctx context.Context, i int) error {
		value, err := build(ctx, i)
		if err != nil {
			return err
		}
		select {
		case <-turns[i]:
		case <-ctx.Done():
			return ctx.Err()
		}
		err = use(value)
		if err == nil {
			close(turns[i+1])
		}
		return err
	})
}
