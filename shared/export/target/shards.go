package target

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/export/render"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

const (
	// shardSize is about how many entities one shard reads.
	shardSize = 256 << 10
	// openingCost is what opening a range costs, in entities read.
	openingCost = 2048
)

// task is one range's share of a fan-out stage.
type task struct {
	Object string
	From   int64
	// After limits the work to entities changed after that commit.
	After int64
}

func taskFor(r master.Range, after int64) task { return task{r.Object, r.From, after} }

func (d *dataJob) rangeOf(t task) master.Range {
	at, _ := d.snapshot.RangeOf(t.Object, t.From)
	return d.snapshot.Ranges[t.Object][at]
}

// stagedName names something that a stage made for a range or a shard.
func stagedName[N int | int64](what string, n N) string { return fmt.Sprintf("target/%s/%d", what, n) }

func stagedTasks(stage string) string { return "target/" + stage + "-tasks" }

// spread divides a stage's tasks, in order, among as many shards as they need.
func (d *dataJob) spread(ctx context.Context, stage string, tasks []task) (job.Next, error) {
	total := 0
	for _, t := range tasks {
		total += d.costOf(t)
	}
	size := min(shardSize, total/max(1, d.MinShards))
	size = max(size, total/job.MaxShards+1)
	var shards [][]task
	room := 0
	for _, t := range tasks {
		if room <= 0 {
			shards = append(shards, nil)
			room = size
		}
		last := len(shards) - 1
		shards[last] = append(shards[last], t)
		room -= d.costOf(t)
	}
	return job.FanOut(len(shards)), staging.PutJSON(ctx, d.Staging, stagedTasks(stage), shards)
}

// costOf estimates a task's work, in entities read.
func (d *dataJob) costOf(t task) int {
	cost := openingCost
	for _, part := range d.rangeOf(t).Parts {
		if part.Commit > t.After {
			cost += part.Entities
		}
	}
	return cost
}

// eachTask does this shard's tasks on all cores, and stages their results. Small ones also wait for storage.
func eachTask[T any](
	ctx context.Context, d *dataJob, stage string, work func(context.Context, task) (T, error),
) (job.Next, error) {
	shards, err := staging.GetJSON[[][]task](ctx, d.Staging, stagedTasks(stage))
	if err != nil {
		return job.Continue(), err
	}
	tasks := shards[d.Shard]
	each := parallel.Staggered
	if slices.ContainsFunc(tasks, func(t task) bool { return d.costOf(t) > 2*openingCost }) {
		each = parallel.Each
	}
	results, ranges := make([]T, len(tasks)), make([]master.Range, len(tasks))
	for i, t := range tasks {
		ranges[i] = d.rangeOf(t)
	}
	err = each(d.Within(ctx, render.Memory(ranges)), len(tasks), func(ctx context.Context, i int) (err error) {
		results[i], err = work(ctx, tasks[i])
		return err
	})
	if err != nil {
		return job.Continue(), err
	}
	return job.Continue(), staging.PutJSON(ctx, d.Staging, stagedName(stage, d.Shard), results)
}

// resultsOf returns the results of all of a stage's tasks, in order.
func resultsOf[T any](ctx context.Context, d *dataJob, stage string) ([]T, error) {
	shards, err := staging.GetJSON[[][]task](ctx, d.Staging, stagedTasks(stage))
	if err != nil {
		return nil, err
	}
	results := make([][]T, len(shards))
	err = parallel.Each(ctx, len(shards), func(ctx context.Context, shard int) (err error) {
		results[shard], err = staging.GetJSON[[]T](ctx, d.Staging, stagedName(stage, shard))
		return err
	})
	return slices.Concat(results...), err
}

// sized is a staged value that may be too large for JSON, and so knows roughly how much memory it takes.
type sized interface{ bytes() int }

func sizeOf[T any](list []T) int { return cap(list) * int(reflect.TypeFor[T]().Size()) }

func put[T sized](ctx context.Context, d *dataJob, name string, value T) error {
	return staging.Put(ctx, d.Staging, name, staging.Gob(T.bytes), value)
}

func get[T sized](ctx context.Context, d *dataJob, name string) (T, error) {
	return staging.Get(ctx, d.Staging, name, staging.Gob(T.bytes))
}
