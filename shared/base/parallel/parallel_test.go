package parallel_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
)

func TestInOrderBuildsOnlyAFewAhead(t *testing.T) {
	const n = 1000
	var built atomic.Int64
	used := 0
	err := parallel.InOrder(t.Context(), n, func(_ context.Context, i int) (int, error) {
		built.Add(1)
		return i, nil
	}, func(value int) error {
		runtime.Gosched()
		if ahead := int(built.Load()) - used; value != used || ahead > 2*runtime.GOMAXPROCS(0) {
			t.Errorf("value %d came at position %d, with %d in memory", value, used, ahead)
		}
		used++
		return nil
	})
	if err != nil || used != n {
		t.Fatalf("used %d values, with error %v", used, err)
	}
}

func TestInOrderUsesNothingAfterAFailure(t *testing.T) {
	const failing = 7
	broken := errors.New("broken")
	for _, how := range []string{"build", "use", "panic"} {
		err := parallel.InOrder(t.Context(), 100, func(_ context.Context, i int) (int, error) {
			if i == failing && how == "build" {
				return i, broken
			}
			return i, nil
		}, func(value int) error {
			switch {
			case value < failing:
				return nil
			case value > failing || how == "build":
				t.Errorf("%s: value %d was used", how, value)
			case how == "panic":
				panic(broken)
			}
			return broken
		})
		if err == nil || !strings.Contains(err.Error(), "broken") {
			t.Errorf("%s: the error is %v", how, err)
		}
	}
}

func TestWithCoresBoundsTheWorkInProgress(t *testing.T) {
	var running atomic.Int64
	// A wider limit inside a narrower one does not lift it.
	ctx := parallel.WithCores(parallel.WithCores(t.Context(), 0), 8)
	err := parallel.Each(ctx, 1000, func(context.Context, int) error {
		defer running.Add(-1)
		running.Add(1)
		runtime.Gosched()
		if running.Load() > 1 {
			return errors.New("two pieces ran at once")
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func TestSpansCoverEachNumberOnceAndPassOnAPanic(t *testing.T) {
	const large = 100_001
	for _, n := range []int{0, 5, large} {
		times := make([]int, n)
		parallel.Spans(n, func(from, to int) {
			for i := from; i < to; i++ {
				times[i]++
			}
		})
		if at := slices.IndexFunc(times, func(count int) bool { return count != 1 }); at >= 0 {
			t.Errorf("%d of %d came %d times", at, n, times[at])
		}
	}
	defer func() {
		if recover() == nil {
			t.Error("the panic was lost")
		}
	}()
	parallel.Spans(large, func(int, int) { panic("broken") })
}
