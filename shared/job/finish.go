package job

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/tributary-mdm/tributary/shared/port/lease"
	"github.com/tributary-mdm/tributary/shared/port/state"
)

// The reasons for an end that had nothing to do with the job itself.
const (
	// Interruption is the reason to give Cancel when the command that runs a job is stopped.
	Interruption = "the command was interrupted"
	orphaned     = "the process that was running the job stopped"
)

// Interrupted reports whether the job ended only because its process did.
func (j *Job) Interrupted() bool { return j.Reason == Interruption || j.Error == orphaned }

// ErrSealed reports that it is too late to cancel a job.
var ErrSealed = errors.New("it has already saved its work and is about to complete")

// Finish ends a job, frees what it held, stops its queries, starts the jobs
// that follow it and sends its mail. The status is Completed when the stages
// ran out or one said skip, and otherwise Failed or Cancelled, with a reason to
// use if no stage recorded one. A job that has already ended keeps its status,
// and one whose work was sealed completes. It is safe to repeat, and should be
// after an error.
func (e *Engine) Finish(ctx context.Context, id int64, status Status, reason string) error {
	j, err := e.end(ctx, id, status, reason)
	if err == nil {
		// Tidying may need the hub lease for itself.
		err = errors.Join(e.followUp(ctx, j), e.Leases.Release(ctx, lease.Hub, holder(id)), e.tidy(ctx, j))
	}
	// If that failed, freeing the leases lets Resume take the job up.
	return errors.Join(err, e.Leases.Release(ctx, lease.Hub, holder(id)), e.Leases.Release(ctx, holder(id), holder(id)))
}

// tidy only warns of a failure, since the job's own work is done.
func (e *Engine) tidy(ctx context.Context, j *Job) error {
	if j.Status != Completed || e.Pipeline.Tidy == nil || j.Screens() {
		return nil
	}
	cfg, err := e.Pinned(ctx, j)
	if err == nil {
		err = e.Pipeline.Tidy(ctx, e.Ports, cfg)
	}
	if err == nil {
		return nil
	}
	return Amend(ctx, e.State, j.ID, func(j *Job) {
		j.Warn("old files could not be deleted; try `tributary sweep`: %v", err)
	})
}

// Cancel ends a job at once and stops its work. It returns ErrEnded or
// ErrSealed when it is too late.
func (e *Engine) Cancel(ctx context.Context, id int64, reason string) (*Job, error) {
	// This comes first, because the job's end may start the next one.
	if err := e.hold(ctx, id, reason); err != nil {
		return nil, err
	}
	j, err := update(ctx, e.State, id, func(j *Job) ([]state.Change, error) {
		if j.Status.Ended() {
			return nil, ErrEnded
		}
		sealed, err := exists(ctx, e.State, sealKey(id))
		if sealed {
			err = ErrSealed
		}
		j.close(Cancelled, reason, e.Now().UTC())
		return ending(j, false), err
	})
	if errors.Is(err, ErrEnded) || errors.Is(err, ErrSealed) {
		return nil, fmt.Errorf("cannot cancel job %d: %w", id, err)
	}
	if err != nil {
		return nil, err
	}
	return j, e.Runner.Stop(ctx, j)
}

// hold sets a job's uploads apart, unless only its process is being stopped: then the next job should load them.
func (e *Engine) hold(ctx context.Context, id int64, reason string) error {
	if reason == Interruption || e.Pipeline.Hold == nil {
		return nil
	}
	j, err := Get(ctx, e.State, id)
	if err != nil || j.Status.Ended() {
		return err
	}
	cfg, err := e.Pinned(ctx, j)
	if err != nil {
		return err
	}
	return e.Pipeline.Hold(ctx, e.Ports, cfg, j)
}

// end gives a job its final status, and frees the hub and its staging area.
func (e *Engine) end(ctx context.Context, id int64, status Status, reason string) (*Job, error) {
	j, err := e.settle(ctx, id, status, reason)
	// Staging is cleared even so: on a full disk, that is what makes room.
	cleared := e.area(id).Clear(ctx)
	e.areas.Delete(id)
	if err != nil {
		return nil, err
	}
	return j, errors.Join(cleared, e.Leases.Release(ctx, lease.Hub, holder(id)))
}

// settle gives a job its final status, unless it has one.
func (p Ports) settle(ctx context.Context, id int64, status Status, reason string) (*Job, error) {
	j, err := update(ctx, p.State, id, func(j *Job) ([]state.Change, error) {
		if j.Status.Ended() {
			return nil, ErrEnded
		}
		sealed, err := exists(ctx, p.State, sealKey(id))
		j.conclude(status, reason, sealed, p.Now().UTC())
		return ending(j, sealed), err
	})
	if errors.Is(err, ErrEnded) {
		err = nil
	}
	return j, err
}

// ending returns the changes that go with a job's end. They conflict with a
// Seal that the caller has not seen.
func ending(j *Job, sealed bool) []state.Change {
	changes := []state.Change{remove(liveKey(j.ID)), remove(activeKey(j.Code)), remove(numbered(kindDecided, j.ID))}
	if !sealed {
		changes = append(changes, state.Change{Action: state.Check, Key: sealKey(j.ID), Expect: state.Absent})
	}
	return changes
}

// conclude settles the status from what the runner saw and what the stages recorded.
func (j *Job) conclude(status Status, reason string, sealed bool, now time.Time) {
	if stage := j.Current(); stage != nil && status == Failed {
		reason = cmp.Or(stage.Fault, reason)
	}
	switch {
	case status == Completed && j.Reason != "":
		status = Skipped
		reason = j.Reason
	case status != Completed && sealed:
		j.Warn("the job's work was saved, and then: %s", reason)
		status = Completed
	}
	j.close(status, reason, now)
}

func (j *Job) close(status Status, reason string, now time.Time) {
	j.Status = status
	j.Ended = now
	switch status {
	case Failed:
		j.Error = clip(reason)
	case Skipped, Cancelled:
		j.Reason = clip(reason)
	default:
	}
	for i := range j.Stages {
		j.Stages[i].end(status, now)
	}
}

func (s *StageRun) end(status Status, now time.Time) {
	switch {
	case s.Status.Ended():
	case s.Started.IsZero():
		s.Status = Skipped
	default:
		s.Status = status
		s.Ended = now
		s.Percent = 0
		s.Fault = ""
	}
}

// Recover ends the jobs whose process has died. It starts nothing and sends
// nothing, so any command can call it.
func (e *Engine) Recover(ctx context.Context) error {
	return e.eachOrphan(ctx, kindLive, func(context.Context, *Job) error { return nil })
}

// Resume does what Recover does, and then what Finish would have done next
// for any job whose process died: its queries, its triggers and its mail.
func (e *Engine) Resume(ctx context.Context) error {
	return e.eachOrphan(ctx, kindOpen, e.followUp)
}

// eachOrphan ends the listed jobs whose lease nobody holds, and then visits them.
func (e *Engine) eachOrphan(ctx context.Context, kind string, visit func(context.Context, *Job) error) error {
	ids, err := state.LoadAll[int64](ctx, e.State, state.Range{Kind: kind})
	if err != nil {
		return err
	}
	for _, id := range ids {
		err := e.ifOrphan(ctx, id, func() error {
			j, err := e.end(ctx, id, Failed, orphaned)
			if err != nil {
				return err
			}
			return visit(ctx, j)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// ifOrphan calls rescue under a job's lease, unless somebody holds that.
func (p Ports) ifOrphan(ctx context.Context, id int64, rescue func() error) error {
	rescuer := "recovery-" + rand.Text()
	if err := p.Leases.Acquire(ctx, holder(id), rescuer); errors.Is(err, lease.ErrHeld) {
		return nil
	} else if err != nil {
		return err
	}
	return errors.Join(rescue(), p.Leases.Release(ctx, holder(id), rescuer))
}
