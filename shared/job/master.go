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
