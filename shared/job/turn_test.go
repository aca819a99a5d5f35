package job_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/job"
)

func TestShardsGoOnFromTheirLastTurn(t *testing.T) {
	const steps = 4
	var calls [3]atomic.Int32
	count := func(ctx context.Context, run *job.Run) (job.Next, error) {
		call := calls[run.Shard].Add(1)
		counted, finished, err := job.InTurns(ctx, run, fmt.Sprint("count-", run.Shard), func(soFar *[]int) (bool, error) {
			for len(*soFar) < steps {
				*soFar = append(*soFar, len(*soFar))
				if run.TurnIsOver() {
					break
				}
			}
			if call == 2 {
				return false, problem.Mark(problem.Transient, errors.New("throttled"))
			}
			return len(*soFar) == steps, nil
		})
		if err != nil || !finished {
			return job.Resume(), err
		}
		if !slices.Equal(counted, []int{0, 1, 2, 3}) {
			t.Errorf("shard %d counted %v", run.Shard, counted)
		}
		return job.Continue(), nil
	}
	f := newFixture(t,
		stage("plan", func(context.Context, *job.Run) (job.Next, error) { return job.FanOut(len(calls)), nil }),
		job.Stage{Name: "count", FanOut: true, Run: count})
	f.Memory = 0
	f.Turn = time.Nanosecond
	f.Run("other")
	for shard := range calls {
		if got := calls[shard].Load(); got != steps+1 {
			t.Errorf("shard %d took %d calls, want one for each step and one for the turn that failed", shard, got)
		}
	}
}
