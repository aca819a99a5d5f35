package job

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/port/state"
)

// Run is what a stage works with. Its methods are safe for concurrent use.
type Run struct {
	Ports
	// Config is the configuration that the job began with. It must not be changed.
	Config *config.Config
	// Job is the record as this stage found it, with the stage's own updates.
	Job *Job
	// Shard counts from 0. Outside a fan-out it is 0, and Shards is the size of the latest fan-out.
	Shard, Shards int
	// MinShards is the fewest shards to ask for, if there is work for each.
	MinShards int
	Staging   *staging.Area

	// stage is the position of the stage that is being run.
	stage int
	// step and divided are the Message's, and wholeRows and memory are the Engine's.
	step, wholeRows, memory int
	divided                 bool
	// turnEnds is zero if a call may take any time.
	turnEnds time.Time
	mu       sync.Mutex
	percent  atomic.Int64
}

// Source returns the job's subscription, or nil if it is of another kind.
func (r *Run) Source() *config.Source { return r.Config.Sources[r.Job.Subscription] }

// Target returns the job's subscription, or nil if it is of another kind.
func (r *Run) Target() *config.Target { return r.Config.Targets[r.Job.Subscription] }

// Progress says how far the stage has got, in any unit. It costs nearly nothing.
func (r *Run) Progress(done, total int64) {
	if total > 0 {
		r.percent.Store(min(100, 100*done/total))
	}
}

// errOvertaken stops a worker whose stage another has completed. No runner waits for it.
var errOvertaken = errors.New("the job has gone on to a later stage")

// Update saves an edit of the job's details, unless the job has ended (ErrEnded)
// or left the stage. Edit is called more than once, and so is the stage: assign, never add.
func (r *Run) Update(ctx context.Context, edit func(*Job)) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, err := update(ctx, r.State, r.Job.ID, func(j *Job) ([]state.Change, error) {
		if err := j.admits(r.stage); err != nil {
			return nil, err
		}
		edit(j)
		return nil, nil
	})
	if err == nil {
		edit(r.Job)
	}
	return err
}

// admits reports whether the stage at a position may still work on the job.
func (j *Job) admits(stage int) error {
	switch {
	case j.Status.Ended():
		return ErrEnded
	case stage < j.stageIndex(j.Stage):
		return errOvertaken
	}
	return nil
}

// CheckLive returns ErrEnded if the job has ended.
func (r *Run) CheckLive(ctx context.Context) error { return CheckLive(ctx, r.State, r.Job.ID) }

// CheckLive returns ErrEnded if a job has ended.
func CheckLive(ctx context.Context, store state.Store, id int64) error {
	live, err := exists(ctx, store, liveKey(id))
	if err == nil && !live {
		return ErrEnded
	}
	return err
}

// Guard returns the change that makes a transaction fail with
// state.ErrConflict if the job has ended.
func (r *Run) Guard() state.Change {
	return state.Change{Action: state.Check, Key: liveKey(r.Job.ID), Expect: 1}
}

// Seal returns the changes that belong in the one transaction that makes the
// job's work last. They include Guard. Once they apply, the job cannot be
// cancelled, and it ends as completed even if its process dies.
func (r *Run) Seal() []state.Change {
	return []state.Change{r.Guard(), {Action: state.Put, Key: sealKey(r.Job.ID), Value: mark, Expect: state.Absent}}
}

// Sealed reports whether a transaction with Seal has applied, as it has when
// a stage runs again after its reply was lost.
func (r *Run) Sealed(ctx context.Context) (bool, error) {
	return Sealed(ctx, r.State, r.Job.ID)
}

// Sealed reports whether a job has made its work last.
func Sealed(ctx context.Context, store state.Store, id int64) (bool, error) {
	return exists(ctx, store, sealKey(id))
}

// ShardsFor returns how many shards to ask for, given how many the work needs.
func (r *Run) ShardsFor(needed int) int { return min(max(needed, r.MinShards), MaxShards) }
