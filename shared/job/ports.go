package job

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/port/credential"
	"github.com/tributary-mdm/tributary/shared/port/files"
	"github.com/tributary-mdm/tributary/shared/port/lease"
	"github.com/tributary-mdm/tributary/shared/port/mail"
	"github.com/tributary-mdm/tributary/shared/port/sqlengine"
	"github.com/tributary-mdm/tributary/shared/port/state"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// Ports is everything that a stage or a command may touch.
type Ports struct {
	// Exchange holds inbound/ and outbound/.
	Exchange files.Store
	// Data is private to the hub: .tributary/ or the data bucket.
	Data   files.Store
	State  state.Store
	Leases lease.Keeper
	SQL    sqlengine.Engine
	Mail   mail.Sender
	Remote credential.Remote
	Now    func() time.Time
	// Protector is protect.Extend, which needs the matcher and so lies above this package.
	Protector master.Protector
	// Cache is nil, except in a long-lived process that looks records up.
	Cache *master.Cache
	// JobCache is nil unless a job's stages run in one process.
	JobCache *master.Cache
	// Sweep, unless nil, follows a steward's change, so that a hub with many of those and no jobs does not fill its disk.
	Sweep func(context.Context, Ports, *config.Config) error
}

const (
	// renewEvery is far below the time that a lease lasts on AWS.
	renewEvery = time.Minute
	hubPoll    = 200 * time.Millisecond
)

// errHubBusy reports a wait for the hub lease that was given up.
var errHubBusy = problem.Mark(problem.Transient,
	errors.New("a job is changing the hub's records, so nothing was saved: try again in a moment"))

// WithHub runs work under the hub lease, waiting its turn first. It is for
// commands that change master records; a stage sets NeedsHub instead.
// Under a deadline it waits for half the time at most, which leaves the rest for the work.
func (p Ports) WithHub(ctx context.Context, work func(context.Context) error) error {
	holder := "command-" + rand.Text()
	acquire := func(ctx context.Context) error { return p.Leases.Acquire(ctx, lease.Hub, holder) }
	began := time.Now()
	deadline, hurried := ctx.Deadline()
	err := acquire(ctx)
	for errors.Is(err, lease.ErrHeld) {
		if hurried && time.Since(began) > time.Until(deadline) {
			return errHubBusy
		}
		err = Sleep(ctx, hubPoll)
		if err == nil {
			err = acquire(ctx)
		}
	}
	if err != nil {
		return err
	}
	// A lease that is not renewed or released costs time, never data.
	defer func() { _ = p.Leases.Release(context.WithoutCancel(ctx), lease.Hub, holder) }()
	defer Every(ctx, renewEvery, func(ctx context.Context) { _ = acquire(ctx) })()
	return work(ctx)
}

// Sleep waits for the duration, or returns the context's error sooner.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Every calls tick in the background until stop, which waits for it.
func Every(ctx context.Context, interval time.Duration, tick func(context.Context)) (stop func()) {
	waiting, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for Sleep(waiting, interval) == nil {
			tick(ctx)
		}
	}()
	return func() {
		cancel()
		<-done
	}
}
