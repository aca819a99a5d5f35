// Package local runs jobs in this process, with shards on all cores.
package local

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/job"
)

const (
	maxAttempts = 5
	// firstPause is the wait before a first retry or a first repeat. Asking
	// again is cheap here, so it stays far below an Outcome's WaitSeconds.
	firstPause = 20 * time.Millisecond
	maxPause   = time.Second
	// cancelPoll is how often a job looks for a cancellation by another process.
	cancelPoll = 500 * time.Millisecond
	// stopGrace is how long a cancelled job's stage has to return before the job ends without it.
	stopGrace = 250 * time.Millisecond
)

// Runner is the in-process job.Runner.
type Runner struct {
	engine *job.Engine

	mu      sync.Mutex
	running map[int64]*execution
	faults  error
	// walks counts the goroutines that run jobs' stages, which can outlast a cancelled job.
	walks sync.WaitGroup
}

type execution struct {
	cancel context.CancelFunc
	done   chan struct{}
	// abandoned says that the job ended while a stage still ran. It may be read once done is closed.
	abandoned bool
}

// New returns a runner, and makes it the engine's.
func New(engine *job.Engine) *Runner {
	r := &Runner{engine: engine, running: map[int64]*execution{}}
	engine.Runner = r
	return r
}

// Start runs the job in the background. The job outlives ctx.
func (r *Runner) Start(ctx context.Context, j *job.Job) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.running[j.ID] != nil {
		return nil
	}
	lasting := context.WithoutCancel(ctx)
	stoppable, cancel := context.WithCancel(lasting)
	run := &execution{cancel: cancel, done: make(chan struct{})}
	r.running[j.ID] = run
	walked := make(chan error, 1)
	r.walks.Go(func() {
		walked <- r.walk(stoppable, j)
		<-run.done
		if run.abandoned {
			// The stage may have staged files or taken a lease since. The next command retries what fails here.
			_ = r.finish(lasting, j.ID, job.ErrEnded)
		}
	})
	go func() {
		defer close(run.done)
		defer cancel()
		err := r.finish(lasting, j.ID, r.await(stoppable, j.ID, run, walked))
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.running, j.ID)
		r.faults = errors.Join(r.faults, err)
	}()
	return nil
}

// await returns the result of a job's stages. A stage that is deep in a loop or a query may be slow to notice a
// cancellation, so it is then abandoned. That is safe, because an ended job cannot commit.
func (r *Runner) await(ctx context.Context, id int64, run *execution, walked <-chan error) error {
	stopPolling := job.Every(ctx, cancelPoll, func(ctx context.Context) {
		if errors.Is(job.CheckLive(ctx, r.engine.State, id), job.ErrEnded) {
			run.cancel()
		}
	})
	defer stopPolling()
	select {
	case err := <-walked:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-walked:
		return err
	case <-time.After(stopGrace):
		run.abandoned = true
		return job.ErrEnded
	}
}

// Stop interrupts the job if this process is running it. Any other process
// notices the cancellation by itself.
func (r *Runner) Stop(_ context.Context, j *job.Job) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if run := r.running[j.ID]; run != nil {
		run.cancel()
	}
	return nil
}

// Running lists the jobs that this process is running, oldest first.
func (r *Runner) Running() []int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Sorted(maps.Keys(r.running))
}

// Wait returns when no job is running here, those started meanwhile included.
// Once ctx is done it cancels them. Its error is that of jobs that could not
// be finished; a job that failed says so in its record.
func (r *Runner) Wait(ctx context.Context) error {
	for run := r.oneRunning(); run != nil; run = r.oneRunning() {
		select {
		case <-run.done:
		case <-ctx.Done():
			r.Interrupt(ctx)
			<-run.done
		}
	}
	return r.TakeFaults()
}

// Interrupt cancels the jobs that this process is running.
func (r *Runner) Interrupt(ctx context.Context) {
	for _, id := range r.Running() {
		// A job that cannot be cancelled is left to reach its end.
		_, _ = r.engine.Cancel(context.WithoutCancel(ctx), id, job.Interruption)
	}
}

// WaitForAbandoned returns once the stages of cancelled jobs have returned too. Call it after Wait, and
// only before removing the hub's folder: a process that is about to exit need not.
func (r *Runner) WaitForAbandoned() { r.walks.Wait() }

// TakeFaults returns, once, the errors of jobs that could not be finished.
func (r *Runner) TakeFaults() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	faults := r.faults
	r.faults = nil
	return faults
}

func (r *Runner) oneRunning() *execution {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, run := range r.running {
		return run
	}
	return nil
}

func (r *Runner) walk(ctx context.Context, j *job.Job) error {
	return job.Walk(ctx, j.ID, r.engine.Pipeline.Stages[j.Kind], job.Walker{Call: r.execute, Shards: eachShard})
}

// eachShard runs a fan-out on all cores. Shards of divided work each use every core and much memory, so only
// as many run at once as it takes to fill one another's pauses.
func eachShard(ctx context.Context, shards []job.Message, call func(context.Context, job.Message) error) error {
	const dividedAtOnce = 2
	each := func(ctx context.Context, i int) error { return call(ctx, shards[i]) }
	if shards[0].Divided {
		return parallel.AtMost(ctx, len(shards), dividedAtOnce, each)
	}
	return parallel.Each(ctx, len(shards), each)
}

// execute calls a stage until it no longer asks to be called again.
func (r *Runner) execute(ctx context.Context, m job.Message) (outcome job.Outcome, err error) {
	for {
		err = retry(ctx, func() (err error) {
			outcome, err = r.engine.Execute(ctx, m)
			return err
		})
		if err != nil || outcome.Action != job.ActionAgain {
			return outcome, err
		}
		m.Tries = outcome.Tries
		if err := job.Sleep(ctx, min(firstPause*time.Duration(m.Tries), maxPause)); err != nil {
			return outcome, err
		}
	}
}

func (r *Runner) finish(ctx context.Context, id int64, failure error) error {
	if stage, ok := errors.AsType[*job.StageError](failure); ok {
		failure = stage.Cause
	}
	status := job.Completed
	reason := ""
	if failure != nil {
		status = job.Failed
		reason = failure.Error()
	}
	return retry(ctx, func() error { return r.engine.Finish(ctx, id, status, reason) })
}

func retry(ctx context.Context, try func() error) error {
	for attempt, pause := 1, firstPause; ; attempt, pause = attempt+1, pause*4 {
		err := try()
		if problem.ClassOf(err) != problem.Transient || attempt == maxAttempts || job.Sleep(ctx, pause) != nil {
			return err
		}
	}
}
