package job

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/port/files"
	"github.com/tributary-mdm/tributary/shared/port/lease"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// Master returns the hub's master store under a configuration.
func (p Ports) Master(cfg *config.Config) master.Store {
	return master.Store{
		Data: p.Data, State: p.State, Config: cfg, Protector: p.Protector, Cache: p.Cache, JobCache: p.JobCache,
	}
}

// Current returns the head for a reader that does not hold the hub lease. If
// it is Stale it first derives the records again. It never waits: while
// a writer has the hub, or its disk cannot be written, the snapshot that it returns is still Stale.
func (p Ports) Current(ctx context.Context, cfg *config.Config) (*master.Snapshot, error) {
	head, err := p.Master(cfg).Head(ctx)
	if err != nil || !head.Stale() {
		return head, err
	}
	holder := "reader-" + rand.Text()
	if err := p.Leases.Acquire(ctx, lease.Hub, holder); errors.Is(err, lease.ErrHeld) || files.IsUnwritable(err) {
		return head, nil
	} else if err != nil {
		return nil, err
	}
	fresh, err := p.Master(cfg).Fresh(ctx, 0, p.Now())
	if files.IsUnwritable(err) {
		fresh = head
		err = nil
	}
	return fresh, errors.Join(err, p.Leases.Release(context.WithoutCancel(ctx), lease.Hub, holder))
}

// ErrStale reports that the records wait to be derived again. A stage answers Again.
var ErrStale = errors.New("the records are waiting to be derived again")

// Settled returns the head, or ErrStale.
func (r *Run) Settled(ctx context.Context) (*master.Snapshot, error) {
	head, err := r.Current(ctx, r.Config)
	if err == nil && head.Stale() {
		return nil, ErrStale
	}
	return head, err
}

// Edit is Once for a step that may change a draft. A call that passes over the step gets the draft as the step left it.
func Edit[T any](ctx context.Context, s *Steps, draft *master.Draft, do func() (T, error)) (T, error) {
	type edited struct {
		Draft master.SavedDraft
		Value T
	}
	passedOver := true
	result, err := Once(ctx, s, func() (edited, error) {
		passedOver = false
		value, err := do()
		if err != nil {
			return edited{}, err
		}
		return edited{draft.Save(), value}, nil
	})
	if err == nil && passedOver {
		*draft = *s.run.Master(s.run.Config).Resume(result.Draft)
	}
	return result.Value, err
}

// Begin is the step that starts the job's draft. The stage must hold the hub lease.
func (s *Steps) Begin(ctx context.Context) (*master.Draft, error) {
	draft := &master.Draft{}
	return draft, s.Edit(ctx, draft, func() error {
		head, err := s.run.Master(s.run.Config).Fresh(ctx, s.run.Job.ID, s.run.Job.Started)
		if err == nil {
			*draft = *head.Begin(s.run.Job.Started)
		}
		return err
	})
}

// Edit is the package's, for a step with no result.
func (s *Steps) Edit(ctx context.Context, draft *master.Draft, do func() error) error {
	_, err := Edit(ctx, s, draft, func() (struct{}, error) { return struct{}{}, do() })
	return err
}
