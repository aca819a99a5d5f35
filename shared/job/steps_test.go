package job_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

// summing adds up the numbers below a hundred, by sending each to the part that its remainder names.
type summing struct {
	parts               int
	seeds, sends, total atomic.Int64
	failed              atomic.Bool
}

func (s *summing) run(ctx context.Context, run *job.Run) (job.Next, error) {
	steps := run.Steps()
	numbers := job.Exchange[[]int]{Name: "numbers", Codec: staging.JSON[[]int]()}
	below, err := job.Once(ctx, steps, func() (int, error) {
		s.seeds.Add(1)
		return 100, nil
	})
	if err != nil {
		return job.Next{}, err
	}
	err = steps.Each(ctx, 2, func(from int) error {
		s.sends.Add(1)
		return numbers.SendEach(ctx, steps, from, s.parts, func(to int) (some []int) {
			for n := from; n < below; n += 2 {
				if n%s.parts == to {
					some = append(some, n)
				}
			}
			return some
		})
	})
	if err != nil {
		return job.Next{}, err
	}
	sums, err := job.Collect(ctx, steps, s.parts, func(part int) (int, error) {
		sent, err := numbers.All(ctx, steps, 2, part)
		return sum(slices.Concat(sent...)), err
	})
	if err == nil {
		err = steps.Discard(ctx, numbers.Name)
	}
	if err != nil {
		return job.Next{}, err
	}
	return job.Continue(), steps.Do(ctx, func() error {
		if !s.failed.Swap(true) {
			return problem.Mark(problem.Transient, errors.New("throttled"))
		}
		all, err := sums.All(ctx)
		s.total.Store(int64(sum(all)))
		return err
	})
}

func sum(numbers []int) (total int) {
	for _, n := range numbers {
		total += n
	}
	return total
}

func TestAStageDividesItsStepsAndGoesOn(t *testing.T) {
	for _, memory := range []int{0, staging.LocalMemory} {
		for _, parts := range []int{1, 3, job.MaxStepShards + 3} {
			s := &summing{parts: parts}
			f := newFixture(t, job.Stage{Name: "sum", Divides: true, Run: s.run})
			f.Memory = memory
			f.Run("other")
			hubtest.Equal(t, [3]int64{s.seeds.Load(), s.sends.Load(), s.total.Load()}, [3]int64{1, 2, 4950})
		}
	}
}
