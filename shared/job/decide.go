package job

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/tributary-mdm/tributary/shared/port/state"
)

// decisions gives the staged name of each value that a job has decided.
type decisions map[string]string

func loadDecisions(ctx context.Context, run *Run) (decisions, int64, error) {
	made, version, err := state.Load[decisions](ctx, run.State, numbered(kindDecided, run.Job.ID))
	if errors.Is(err, state.ErrNotFound) {
		return decisions{}, version, nil
	}
	return made, version, err
}

// Unique returns a staging name that no other attempt at a stage will use.
func Unique(name string) string { return name + "-" + strings.ToLower(rand.Text()) }

// Decide computes a named value once per job. It is for what depends on the moment, such as the waiting
// uploads or the head. If several workers run decide, the first to finish wins, and all get its value.
func Decide[T any](ctx context.Context, run *Run, name string, decide func() (T, error)) (T, error) {
	value, _, err := InTurns(ctx, run, name, func(value *T) (finished bool, err error) {
		*value, err = decide()
		return true, err
	})
	return value, err
}

// Decided returns a value that an earlier stage had from Decide or InTurns.
func Decided[T any](ctx context.Context, run *Run, name string) (T, error) {
	return Decide(ctx, run, name, func() (value T, err error) {
		return value, fmt.Errorf("job %d has no %s", run.Job.ID, name)
	})
}

// propose records a staged value under a label, unless the name has been decided. It then returns that value instead.
func (r *Run) propose(ctx context.Context, name, label, staged string) (string, error) {
	for {
		made, version, err := loadDecisions(ctx, r)
		if first, ok := made[name]; ok || err != nil {
			return first, err
		}
		made[label] = staged
		change, err := state.Saving(numbered(kindDecided, r.Job.ID), made, version)
		if err != nil {
			return "", err
		}
		if err := r.State.Apply(ctx, change, r.Guard()); !errors.Is(err, state.ErrConflict) {
			return staged, err
		}
		if err := r.CheckLive(ctx); err != nil {
			return "", err
		}
	}
}
