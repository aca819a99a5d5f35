package job

import (
	"context"
	"time"

	"github.com/tributary-mdm/tributary/shared/job/staging"
)

// TurnIsOver reports whether the stage has had its time in this call. It should then keep what it has done,
// as InTurns does, and return Resume. It must do some work before it asks, or it may never finish.
func (r *Run) TurnIsOver() bool { return !r.turnEnds.IsZero() && time.Now().After(r.turnEnds) }

// InTurns is Decide for a value that may take several calls of a stage. advance gets the value as the last turn left
// it, or else the zero value, and works until it has finished or TurnIsOver. Until then the stage returns Resume.
//
// Two workers may take the same turn, and the next goes on from either. So a value must survive JSON, and whatever
// it names in the staging area must have a Unique name, or the same content whoever writes it.
func InTurns[T any](
	ctx context.Context, run *Run, name string, advance func(soFar *T) (finished bool, err error),
) (value T, finished bool, err error) {
	made, _, err := loadDecisions(ctx, run)
	if err != nil {
		return value, false, err
	}
	if staged, ok := made[name]; ok {
		value, err = staging.GetJSON[T](ctx, run.Staging, staged)
		return value, true, err
	}
	unfinished := name + "-so-far"
	if staged, ok := made[unfinished]; ok {
		if value, err = staging.GetJSON[T](ctx, run.Staging, staged); err != nil {
			return value, false, err
		}
	}
	if finished, err = advance(&value); err != nil {
		return value, false, err
	}
	own := Unique(name)
	if err := staging.PutJSON(ctx, run.Staging, own, value); err != nil {
		return value, false, err
	}
	if !finished {
		_, err = run.propose(ctx, name, unfinished, own)
		return value, false, err
	}
	first, err := run.propose(ctx, name, name, own)
	if err == nil && first != own {
		value, err = staging.GetJSON[T](ctx, run.Staging, first)
	}
	return value, true, err
}
