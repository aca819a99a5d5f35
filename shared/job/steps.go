package job

import (
	"context"
	"errors"
	"fmt"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/job/staging"
)

const (
	// PartRows is how many rows a part of divided work should have. They take under a gigabyte in any step.
	PartRows = 750_000
	// MaxStepShards keeps a stage's steps within an execution's history. A shard then takes several parts in turn.
	MaxStepShards = 40
	// mostForcedParts bounds what MinShards does to small work, since every part sends a file to every other.
	mostForcedParts = 4
)

// PartsFor returns into how many parts to divide so many rows: one, if a process has the memory for them all.
func (r *Run) PartsFor(rows int) int {
	parts := 1
	if rows > max(r.wholeRows, 2*PartRows) {
		parts = (rows + PartRows - 1) / PartRows
	}
	return max(parts, min(r.MinShards, mostForcedParts, rows))
}

// workingMemory is what the pieces of a call's work may take together, besides any that its process has for staging.
const workingMemory = 600 << 20

// Within returns a context under which only so many pieces of work run at once as fit in memory, given the largest.
func (r *Run) Within(ctx context.Context, pieceBytes int64) context.Context {
	return parallel.WithCores(ctx, int((workingMemory+int64(r.memory))/max(1, pieceBytes)))
}

// Steps lets a stage that Divides read as one function, although it runs as many calls.
//
// The stage's own call runs steps until one has several parts. It then ends, the runner calls the stage once for each
// shard of that step, and then once more to go on. Every call runs the function from its start and passes over the
// steps that are done. So code between steps must be cheap and repeatable, and must return the steps' errors.
type Steps struct {
	run *Run
	// next numbers the next step.
	next int
	// held has what this call's own steps have left for later ones. It is written only if the call has to end.
	held *staging.Area
}

// Steps starts the stage's steps.
func (r *Run) Steps() *Steps { return &Steps{run: r, held: r.Staging.Deferred()} }

// handover ends a call whose stage goes on in another.
type handover struct {
	// step is how many steps have begun. The last of them needs so many shards, or none if this call was one.
	step, shards int
}

func (*handover) Error() string { return "the stage goes on in another call" }

// IsHandover reports whether an error only ends one of a stage's calls.
func IsHandover(err error) bool {
	_, is := errors.AsType[*handover](err)
	return is
}

// Each is a step that does each of some parts, in any order and in any process.
func (s *Steps) Each(ctx context.Context, parts int, do func(part int) error) error {
	s.next++
	switch {
	case s.run.divided && s.next == s.run.step:
		for part := s.run.Shard; part < parts; part += MaxStepShards {
			if err := do(part); err != nil {
				return err
			}
		}
		return &handover{step: s.next}
	case s.next <= s.run.step, parts == 0:
		return nil
	case parts == 1:
		return do(0)
	}
	// The shards need the memory of what the job has staged so far, if they share this process.
	if err := errors.Join(s.held.Flush(ctx), s.run.Staging.Spill(ctx)); err != nil {
		return err
	}
	return &handover{step: s.next, shards: min(parts, MaxStepShards)}
}

// Do is a step of one part.
func (s *Steps) Do(ctx context.Context, do func() error) error {
	return s.Each(ctx, 1, func(int) error { return do() })
}

// Once is a step of one part whose result later steps need. The result is small, and must survive JSON.
func Once[T any](ctx context.Context, s *Steps, do func() (T, error)) (T, error) {
	results, err := Collect(ctx, s, 1, func(int) (T, error) { return do() })
	if err != nil {
		var zero T
		return zero, err
	}
	return results.Get(ctx, 0)
}

// Results are those of a step's parts.
type Results[T any] struct {
	steps  *Steps
	passed Exchange[T]
	parts  int
	// only is set if this call has just done the step's one part.
	only *T
}

// Collect is Each for parts that have a result, which must survive JSON. Read the results inside a later step.
func Collect[T any](ctx context.Context, s *Steps, parts int, do func(part int) (T, error)) (*Results[T], error) {
	name := fmt.Sprintf("steps/%d-%d", s.run.stage, s.next)
	results := &Results[T]{steps: s, passed: Exchange[T]{name, staging.JSON[T]()}, parts: parts}
	return results, s.Each(ctx, parts, func(part int) error {
		result, err := do(part)
		if err != nil {
			return err
		}
		if parts == 1 {
			results.only = &result
		}
		return results.passed.Send(ctx, s, part, 0, result)
	})
}

// Get returns one part's result.
func (r *Results[T]) Get(ctx context.Context, part int) (T, error) {
	if r.only != nil {
		return *r.only, nil
	}
	return r.passed.Get(ctx, r.steps, part, 0)
}

// All returns every part's result, in order.
func (r *Results[T]) All(ctx context.Context) ([]T, error) {
	all := make([]T, r.parts)
	return all, parallel.Overlap(ctx, r.parts, func(ctx context.Context, part int) (err error) {
		all[part], err = r.Get(ctx, part)
		return err
	})
}

// Exchange passes values from the parts of one step to those of a later step of the same stage.
type Exchange[T any] struct {
	Name  string
	Codec staging.Codec[T]
}

func (e Exchange[T]) name(from, to int) string { return fmt.Sprintf("%s/%d-%d", e.Name, to, from) }

// Send leaves a value, which must not change afterwards. A part that runs twice must send the same.
func (e Exchange[T]) Send(ctx context.Context, s *Steps, from, to int, value T) error {
	return staging.Put(ctx, s.held, e.name(from, to), e.Codec, value)
}

// SendEach makes and sends a value for each receiver, a few at a time.
func (e Exchange[T]) SendEach(ctx context.Context, s *Steps, from, receivers int, value func(to int) T) error {
	return parallel.Each(ctx, receivers, func(ctx context.Context, to int) error {
		return e.Send(ctx, s, from, to, value(to))
	})
}

// Get returns what one part has sent another.
func (e Exchange[T]) Get(ctx context.Context, s *Steps, from, to int) (T, error) {
	return staging.Get(ctx, s.held, e.name(from, to), e.Codec)
}

// Put is Send for a value that one step leaves for every part of a later one.
func (e Exchange[T]) Put(ctx context.Context, s *Steps, value T) error {
	return e.Send(ctx, s, 0, 0, value)
}

// Take returns what Put left.
func (e Exchange[T]) Take(ctx context.Context, s *Steps) (T, error) { return e.Get(ctx, s, 0, 0) }

// Receive passes to use what each sender has sent a part, in order, with only a few in memory at a time.
func (e Exchange[T]) Receive(ctx context.Context, s *Steps, senders, to int, use func(T) error) error {
	return parallel.InOrder(ctx, senders, func(ctx context.Context, from int) (T, error) {
		return e.Get(ctx, s, from, to)
	}, use)
}

// All returns what each sender has sent a part, in order.
func (e Exchange[T]) All(ctx context.Context, s *Steps, senders, to int) ([]T, error) {
	all := make([]T, senders)
	return all, parallel.Each(ctx, senders, func(ctx context.Context, from int) (err error) {
		all[from], err = e.Get(ctx, s, from, to)
		return err
	})
}

// Discard frees what was sent through the Exchanges of some names. It belongs straight after the last step that reads
// them.
func (s *Steps) Discard(ctx context.Context, names ...string) (err error) {
	for _, name := range names {
		s.held.DropFolder(name + "/")
		// Files must outlast any step that this call runs itself, because the call may be repeated.
		if !s.run.divided && s.next == s.run.step {
			err = errors.Join(err, s.run.Staging.Remove(ctx, name+"/"))
		}
	}
	return err
}
