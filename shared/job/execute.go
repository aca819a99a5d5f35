package job

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/port/lease"
	"github.com/tributary-mdm/tributary/shared/port/state"
)

const (
	// heartbeat is how often a running stage reports progress and looks for a cancellation.
	heartbeat      = 500 * time.Millisecond
	maxWaitSeconds = 30
	// shardReports is how many of a fan-out's shards report its progress.
	shardReports = 10
)

// StageError reports that a stage failed. Its text holds no record values, so
// it is safe to log; the cause, which may, is in the job's record.
type StageError struct {
	Message Message
	Cause   error
}

func (s *StageError) Error() string {
	return fmt.Sprintf("job %d failed in stage %s: see `tributary job show %[1]d`", s.Message.Job, s.Message.Stage)
}

func (s *StageError) Unwrap() error { return s.Cause }

// Execute runs one stage, or one shard of it. After a problem.Transient error
// the runner may call it again; after any other, such as ErrEnded, it calls
// Finish. No error's text holds record values.
func (e *Engine) Execute(ctx context.Context, m Message) (Outcome, error) {
	run, stage, err := e.prepare(ctx, m)
	if err != nil {
		return Outcome{}, err
	}
	next, err := e.attempt(ctx, run, stage)
	if err != nil {
		return Outcome{}, e.fault(ctx, m, err)
	}
	outcome := Outcome{Job: m.Job, Action: ActionDone, Shards: []int{}}
	shards := run.Job.Shards
	switch {
	case next.step > 0:
		outcome.Action = ActionDivide
		outcome.Step = next.step
		shards = next.shards
	case next.again:
		outcome.Action = ActionAgain
		outcome.Step = m.Step
		outcome.Tries = m.Tries + 1
		outcome.WaitSeconds = min(m.Tries+1, maxWaitSeconds)
	case next.resume:
		outcome.Action = ActionAgain
		outcome.Step = m.Step
	case next.skip != "":
		outcome.Action = ActionSkip
		err = run.Update(ctx, func(j *Job) { j.Reason = clip(next.skip) })
	case next.fanOut:
		err = run.Update(state.AsProgress(ctx), func(j *Job) { j.Shards = next.shards })
		shards = next.shards
	}
	if !stage.FanOut && !m.Divided {
		for shard := range shards {
			outcome.Shards = append(outcome.Shards, shard)
		}
	}
	return outcome, err
}

func (e *Engine) prepare(ctx context.Context, m Message) (*Run, Stage, error) {
	j, err := Get(ctx, e.State, m.Job)
	if err != nil {
		return nil, Stage{}, err
	}
	stages := e.Pipeline.Stages[j.Kind]
	i := slices.IndexFunc(stages, func(s Stage) bool { return s.Name == m.Stage })
	if i < 0 || j.stageIndex(m.Stage) < 0 {
		return nil, Stage{}, fmt.Errorf(
			"job %d has no stage %.40q: if the hub was upgraded while it ran, run it again", m.Job, m.Stage)
	}
	if err := j.admits(j.stageIndex(m.Stage)); err != nil {
		return nil, Stage{}, err
	}
	if j.VIDsVersion != "" {
		j.Options.VIDs, err = getBlob[[]int64](ctx, e.State, j.VIDsVersion)
		if err != nil {
			return nil, Stage{}, err
		}
	}
	cfg, err := e.Pinned(ctx, j)
	run := &Run{
		Ports: e.Ports, Config: cfg, Job: j, Shard: m.Shard, Shards: j.Shards, MinShards: e.MinShards,
		Staging: e.area(j.ID), stage: j.stageIndex(m.Stage), step: m.Step, divided: m.Divided,
		wholeRows: e.WholeRows, memory: e.Memory,
	}
	if m.Divided {
		// Work is divided because it does not fit in memory.
		run.memory = 0
		run.Staging = run.Staging.Direct()
	}
	return run, stages[i], err
}

// attempt runs a stage, unless it has to queue for the hub.
func (e *Engine) attempt(ctx context.Context, run *Run, stage Stage) (Next, error) {
	err := e.holdLeases(ctx, run.Job.ID, stage)
	if errors.Is(err, lease.ErrHeld) {
		return Again(), e.enter(ctx, run, stage, Queued)
	}
	if err == nil {
		err = e.enter(ctx, run, stage, Running)
	}
	if err != nil {
		return Next{}, err
	}
	if e.Turn > 0 {
		run.turnEnds = time.Now().Add(e.Turn)
	}
	watched, stop := e.watch(ctx, run, stage)
	defer stop()
	next, err := call(watched, run, stage)
	if errors.Is(context.Cause(watched), ErrEnded) {
		return Next{}, ErrEnded
	}
	switch handed, ok := errors.AsType[*handover](err); {
	case ok && run.divided:
		next = Continue()
	case ok:
		next = Next{step: handed.step, shards: handed.shards}
	case err != nil:
		return Next{}, err
	}
	return next, next.check(stage)
}

func call(ctx context.Context, run *Run, stage Stage) (next Next, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
		}
	}()
	return stage.Run(ctx, run)
}

// holdLeases renews the job's own lease, and takes or frees the hub's.
func (e *Engine) holdLeases(ctx context.Context, id int64, stage Stage) error {
	if err := e.Leases.Acquire(ctx, holder(id), holder(id)); err != nil {
		return err
	}
	if stage.NeedsHub {
		return e.Leases.Acquire(ctx, lease.Hub, holder(id))
	}
	return e.Leases.Release(ctx, lease.Hub, holder(id))
}

// enter records that a stage has begun, and so that those before it are done.
func (e *Engine) enter(ctx context.Context, run *Run, stage Stage, status Status) error {
	i := run.Job.stageIndex(stage.Name)
	percent := 0
	if stage.FanOut {
		percent = 100 * run.Shard / max(1, run.Shards)
	}
	seen := run.Job.Stages[i]
	if run.Job.Stage == stage.Name && seen.Status == status && percent < seen.Percent+100/shardReports {
		return nil
	}
	now := e.Now().UTC()
	return run.Update(state.AsProgress(ctx), func(j *Job) {
		for before := range i {
			j.Stages[before].end(Completed, now)
		}
		j.Status = Running
		j.Stage = stage.Name
		j.Stages[i].Status = status
		j.Stages[i].Percent = max(percent, j.Stages[i].Percent)
		if j.Stages[i].Started.IsZero() {
			j.Stages[i].Started = now
		}
	})
}

// watch renews leases and reports progress while a stage runs. The context
// that it returns is cancelled with ErrEnded if the job ends meanwhile.
func (e *Engine) watch(ctx context.Context, run *Run, stage Stage) (context.Context, func()) {
	watched, cancel := context.WithCancelCause(ctx)
	id := run.Job.ID
	i := run.Job.stageIndex(stage.Name)
	reported := 0
	renewed := time.Now()
	// Errors are dropped: the next beat tries again, and commits are conditional.
	stop := Every(watched, heartbeat, func(ctx context.Context) {
		if errors.Is(run.CheckLive(ctx), ErrEnded) {
			cancel(ErrEnded)
			return
		}
		if time.Since(renewed) >= renewEvery && e.holdLeases(ctx, id, stage) == nil {
			renewed = time.Now()
		}
		if percent := int(run.percent.Load()); percent != reported && !stage.FanOut && !run.divided {
			reported = percent
			_ = updateLive(ctx, e.State, id, func(j *Job) { j.Stages[i].Percent = percent })
		}
	})
	return watched, func() {
		stop()
		cancel(nil)
	}
}

// fault records why a stage failed in the job, and returns an error whose text holds no record values.
func (e *Engine) fault(ctx context.Context, m Message, cause error) error {
	if ctx.Err() != nil || errors.Is(cause, errOvertaken) {
		return &StageError{m, cause}
	}
	err := updateLive(ctx, e.State, m.Job, func(j *Job) {
		// One shard's passing fault must not hide another's lasting one.
		if s := &j.Stages[j.stageIndex(m.Stage)]; s.Fault == "" || problem.ClassOf(cause) != problem.Transient {
			s.Fault = clip(cause.Error())
		}
	})
	if errors.Is(err, ErrEnded) {
		// The job may have been finished before this stage took its leases.
		return errors.Join(ErrEnded, e.Leases.Release(ctx, lease.Hub, holder(m.Job)))
	}
	return &StageError{m, cause}
}
